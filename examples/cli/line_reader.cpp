#include "line_reader.hpp"

#include <fmt/format.h>

#include "text.hpp"

namespace cli {
namespace {

constexpr int end_of_file = std::char_traits<char>::eof();
constexpr std::size_t look_ahead_bytes = 65536;

}  // namespace

LineReader::LineReader(std::istream& stream, Encoding encoding)
    : source_(*stream.rdbuf()), encoding_(encoding) {
  while (read_ahead_.size() < 4 && source_.sgetc() != end_of_file) {
    read_ahead_ += static_cast<char>(source_.sbumpc());
  }
  const auto has_mark = [this](const std::string& mark) {
    const bool found = read_ahead_.compare(0, mark.size(), mark) == 0;
    read_ahead_.erase(0, found ? mark.size() : 0);
    return found;
  };
  if (has_mark("PK\x03\x04") || has_mark("\xD0\xCF\x11\xE0")) {
    throw BadInput("this is a workbook or an archive; save the sheet as CSV or tab-separated text");
  }
  // Without a mark, UTF-16 shows in the zero half of its first character.
  const std::size_t zero = read_ahead_.find('\0');
  if (has_mark("\xFF\xFE") || zero == 1) {
    units_ = Units::utf16_little;
  } else if (has_mark("\xFE\xFF") || zero == 0) {
    units_ = Units::utf16_big;
  } else if (has_mark("\xEF\xBB\xBF")) {
    encoding_ = Encoding::utf8;
  }
}

int LineReader::next_byte() {
  return taken_ < read_ahead_.size() ? static_cast<unsigned char>(read_ahead_[taken_++])
                                     : source_.sbumpc();
}

/// The first line that is not ASCII decides for the whole file, together with what follows it.
void LineReader::decode_bytes(std::string& line) {
  if (encoding_ == Encoding::automatic) {
    // A pipe of UTF-8 is not made to wait for more rows.
    const bool may_wait = !is_utf8(line);
    while (read_ahead_.size() < look_ahead_bytes && (may_wait || source_.in_avail() > 0) &&
           source_.sgetc() != end_of_file) {
      read_ahead_ += static_cast<char>(source_.sbumpc());
    }
    const std::string ahead = read_ahead_.substr(taken_);
    const bool cut_short = read_ahead_.size() == look_ahead_bytes;
    encoding_ = guess_encoding(line + '\n' +
                               (cut_short ? ahead.substr(0, ahead.find_last_of("\r\n")) : ahead));
  }
  if (!decode(line, encoding_)) {
    throw BadInput(fmt::format("line {}: the text is not valid GBK; see --encoding", number_));
  }
}

int LineReader::next_unit() {
  const int first = next_byte();
  if (units_ == Units::bytes || first == end_of_file) {
    return first;
  }
  const int second = next_byte();
  if (second == end_of_file) {
    throw BadInput(fmt::format("line {}: the UTF-16 text ends inside a character", number_));
  }
  return units_ == Units::utf16_little ? second << 8 | first : first << 8 | second;
}

void LineReader::append_utf16(std::string& line, int unit) {
  if (unit >= 0xD800 && unit <= 0xDFFF) {
    const int low = unit < 0xDC00 ? next_unit() : 0;
    if (low < 0xDC00 || low > 0xDFFF) {
      throw BadInput(fmt::format("line {}: the text is not valid UTF-16", number_));
    }
    unit = 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
  }
  append_utf8(line, static_cast<char32_t>(unit));
}

bool LineReader::next(std::string& line) {
  line.clear();
  ++number_;
  int unit = next_unit();
  unit = after_return_ && unit == '\n' ? next_unit() : unit;
  if (unit == end_of_file) {
    return false;
  }
  for (; unit != end_of_file && unit != '\n' && unit != '\r'; unit = next_unit()) {
    if (unit == 0) {
      throw BadInput(
          fmt::format("line {}: a NUL character; expected UTF-8 or UTF-16 text", number_));
    }
    if (units_ == Units::bytes) {
      line += static_cast<char>(unit);
    } else {
      append_utf16(line, unit);
    }
    if (line.size() > max_line_bytes) {
      throw BadInput(fmt::format("line {} is longer than 1 MiB", number_));
    }
  }
  after_return_ = unit == '\r';
  if (units_ == Units::bytes && !is_ascii(line)) {
    decode_bytes(line);
  }
  return true;
}

}  // namespace cli
