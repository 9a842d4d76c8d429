#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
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
  void use(Charset charset);
  int next_byte();
  /// Adds a byte or a 16-bit unit to `line`, and gives its value.
  int next_unit(std::string& line);
  Encoding guess_from(const std::string& line);

  std::streambuf& source_;
  std::string read_ahead_;
  std::size_t taken_ = 0;  ///< Of `read_ahead_`.
  std::size_t unit_bytes_ = 1;
  bool is_big_endian_ = false;
  const char* charset_name_ = "";
  std::optional<Converter> converter_;  ///< Empty until the encoding is known.
  std::int64_t number_ = 0;
  bool after_return_ = false;
};

}  // namespace cli
