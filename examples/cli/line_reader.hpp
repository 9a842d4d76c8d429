#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>

#include "encoding.hpp"

namespace cli {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

/// The lines of a stream, with any line ending. If a byte-order mark or the caller names an
/// encoding, they are converted to UTF-8. Otherwise their bytes stay as they are.
class LineReader {
 public:
  /// A byte-order mark overrides `encoding`, which may be null.
  LineReader(std::istream& stream, const Encoding* encoding);

  /// False at the end. Throws `BadInput` as soon as a line is too long or is not text.
  bool next(std::string& line);
  /// Of the line last read, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  bool read_block();
  std::string next_text();
  int next_byte();

  std::streambuf& source_;
  const Encoding* encoding_;
  std::optional<Converter> converter_;
  std::string bytes_;      ///< Read from the source, and not yet converted.
  std::string text_;       ///< Converted.
  std::size_t taken_ = 0;  ///< Of `text_`.
  std::int64_t number_ = 0;
  bool after_return_ = false;
};

}  // namespace cli
