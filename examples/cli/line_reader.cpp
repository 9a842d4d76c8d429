#include "line_reader.hpp"

#include <fmt/format.h>

#include "text.hpp"

namespace cli {
namespace {

constexpr int end_of_file = std::char_traits<char>::eof();
constexpr std::size_t look_ahead_bytes = 65536;

}  // namespace

LineReader::LineReader(std::istream& stream, Encoding encoding) : source_(*stream.rdbuf()) {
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
  is_big_endian_ = has_mark("\xFE\xFF") || zero == 0;
  if (is_big_endian_ || has_mark("\xFF\xFE") || zero == 1) {
    unit_bytes_ = 2;
    use(is_big_endian_ ? utf16_big : utf16_little);
  } else if (has_mark("\xEF\xBB\xBF")) {
    use(charset_of(Encoding::utf8));
  } else if (encoding != Encoding::automatic) {
    use(charset_of(encoding));
  }
}

void LineReader::use(Charset charset) {
  charset_name_ = charset.name;
  converter_.emplace(charset.for_iconv, "UTF-8");
}

int LineReader::next_byte() {
  return taken_ < read_ahead_.size() ? static_cast<unsigned char>(read_ahead_[taken_++])
                                     : source_.sbumpc();
}

/// The first line that is not ASCII decides for the whole file, together with what follows it.
Encoding LineReader::guess_from(const std::string& line) {
  // A pipe of UTF-8 is not made to wait for more rows.
  const bool may_wait = !is_utf8(line);
  while (read_ahead_.size() < look_ahead_bytes && (may_wait || source_.in_avail() > 0) &&
         source_.sgetc() != end_of_file) {
    read_ahead_ += static_cast<char>(source_.sbumpc());
  }
  const std::string ahead = read_ahead_.substr(taken_);
  const bool cut_short = read_ahead_.size() == look_ahead_bytes;
  return guess_encoding(line + '\n' +
                        (cut_short ? ahead.substr(0, ahead.find_last_of("\r\n")) : ahead));
}

int LineReader::next_unit(std::string& line) {
  int unit = 0;
  for (std::size_t i = 0; i < unit_bytes_; ++i) {
    const int byte = next_byte();
    if (byte == end_of_file) {
      return end_of_file;
    }
    line += static_cast<char>(byte);
    unit = is_big_endian_ ? unit << 8 | byte : unit | byte << 8 * i;
  }
  return unit;
}

bool LineReader::next(std::string& line) {
  line.clear();
  ++number_;
  int unit = next_unit(line);
  if (after_return_ && unit == '\n') {
    line.clear();
    unit = next_unit(line);
  }
  if (line.empty()) {
    return false;
  }
  for (; unit != end_of_file && unit != '\n' && unit != '\r'; unit = next_unit(line)) {
    if (unit == 0) {
      throw BadInput(
          fmt::format("line {}: a NUL character; expected UTF-8 or UTF-16 text", number_));
    }
    if (line.size() > max_line_bytes * unit_bytes_) {
      throw BadInput(fmt::format("line {} is longer than 1 MiB", number_));
    }
  }
  after_return_ = unit == '\r';
  line.resize(line.size() - (unit == end_of_file ? 0 : unit_bytes_));
  if (!converter_ && !is_ascii(line)) {
    use(charset_of(guess_from(line)));
  }
  if (converter_) {
    std::string_view rest = line;
    std::string decoded = converter_->take(rest);
    if (!rest.empty()) {
      throw BadInput(
          fmt::format("line {}: the text is not valid {}; see --encoding", number_, charset_name_));
    }
    line = std::move(decoded);
  }
  return true;
}

}  // namespace cli
