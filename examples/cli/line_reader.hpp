#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>

namespace cli {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

/// Lines as UTF-8, from a stream in UTF-8 or UTF-16 with any line ending. It holds one line.
class LineReader {
 public:
  explicit LineReader(std::istream& stream);

  /// False at the end. Throws `BadInput` as soon as a line is too long or is not text.
  bool next(std::string& line);
  /// Of the line last read, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  enum class Encoding { bytes, utf16_little, utf16_big };

  int next_byte();
  int next_unit();
  void append_utf16(std::string& line, int unit);

  std::streambuf& source_;
  std::string read_ahead_;
  Encoding encoding_ = Encoding::bytes;
  std::int64_t number_ = 0;
  bool after_return_ = false;
};

}  // namespace cli
