#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>

#include "encoding.hpp"

namespace cli {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

/// Lines as UTF-8, from a stream in UTF-16 or an `Encoding`, with any line ending. It holds one
/// line, and at most 64 KiB that it has read ahead.
class LineReader {
 public:
  explicit LineReader(std::istream& stream, Encoding encoding = Encoding::automatic);

  /// False at the end. Throws `BadInput` as soon as a line is too long or is not text.
  bool next(std::string& line);
  /// Of the line last read, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  enum class Units { bytes, utf16_little, utf16_big };

  int next_byte();
  int next_unit();
  void append_utf16(std::string& line, int unit);
  void decode_bytes(std::string& line);

  std::streambuf& source_;
  std::string read_ahead_;
  std::size_t taken_ = 0;  ///< Of `read_ahead_`.
  Units units_ = Units::bytes;
  Encoding encoding_;
  std::int64_t number_ = 0;
  bool after_return_ = false;
};

}  // namespace cli
