#include "line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "text.hpp"

namespace cli {
namespace {

constexpr int end_of_file = std::char_traits<char>::eof();
constexpr std::streamsize block_bytes = 4096;
/// No character, byte-order mark or signature of a workbook is longer.
constexpr std::size_t longest_sequence = 4;

}  // namespace

LineReader::LineReader(std::istream& stream, const Encoding* encoding)
    : source_(*stream.rdbuf()), encoding_(encoding) {
  while (bytes_.size() < longest_sequence && read_block()) {
  }
  if (starts_with(bytes_, "PK\x03\x04") || starts_with(bytes_, "\xD0\xCF\x11\xE0")) {
    throw BadInput("this is a workbook or an archive; save the sheet as CSV or tab-separated text");
  }
  for (const Encoding& marked : encodings) {
    if (!marked.mark.empty() && starts_with(bytes_, marked.mark)) {
      bytes_.erase(0, marked.mark.size());
      encoding_ = &marked;
      break;
    }
  }
  if (encoding_ != nullptr) {
    converter_.emplace(encoding_->for_iconv, "UTF-8");
  }
}

/// False at the end. It waits for one byte only, because the source may be a pipe.
bool LineReader::read_block() {
  if (source_.sgetc() == end_of_file) {
    return false;
  }
  char block[block_bytes];
  const std::streamsize ready = std::clamp<std::streamsize>(source_.in_avail(), 1, block_bytes);
  bytes_.append(block, static_cast<std::size_t>(source_.sgetn(block, ready)));
  return true;
}

/// Empty at the end.
std::string LineReader::next_text() {
  while (!bytes_.empty() || read_block()) {
    if (!converter_) {
      return std::exchange(bytes_, "");
    }
    std::string_view rest = bytes_;
    std::string text = converter_->take(rest);
    bytes_.erase(0, bytes_.size() - rest.size());
    if (!text.empty()) {
      return text;
    }
    // The block may have ended inside a character.
    if (bytes_.size() >= longest_sequence || !read_block()) {
      throw BadInput(fmt::format("line {}: the text is not valid {}; see --encoding", number_,
                                 encoding_->name));
    }
  }
  return "";
}

int LineReader::next_byte() {
  if (taken_ == text_.size()) {
    text_ = next_text();
    taken_ = 0;
  }
  return text_.empty() ? end_of_file : static_cast<unsigned char>(text_[taken_++]);
}

bool LineReader::next(std::string& line) {
  line.clear();
  ++number_;
  int byte = next_byte();
  if (after_return_ && byte == '\n') {
    byte = next_byte();
  }
  if (byte == end_of_file) {
    return false;
  }
  for (; byte != end_of_file && byte != '\n' && byte != '\r'; byte = next_byte()) {
    if (byte == 0) {
      throw BadInput(
          fmt::format("line {}: a NUL character; for UTF-16 without a byte-order mark, pass "
                      "--encoding utf-16le or utf-16be",
                      number_));
    }
    if (line.size() == max_line_bytes) {
      throw BadInput(fmt::format("line {} is longer than 1 MiB", number_));
    }
    line += static_cast<char>(byte);
  }
  after_return_ = byte == '\r';
  return true;
}

}  // namespace cli
