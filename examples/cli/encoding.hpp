#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

// All decoding of text. iconv does it, and this file only guesses which encoding a table has.

namespace cli {

/// In the order of the values of `--encoding`. UTF-16 is told apart before these.
enum class Encoding { automatic, utf8, gbk, latin1 };

/// An encoding, by the name that people use and by iconv's.
struct Charset {
  const char* name;
  const char* for_iconv;
};

inline constexpr Charset utf16_little{"UTF-16", "UTF-16LE"};
inline constexpr Charset utf16_big{"UTF-16", "UTF-16BE"};

/// `encoding` is not `automatic`.
Charset charset_of(Encoding encoding);

/// `sample` is some whole lines, starting with the first that is not ASCII.
Encoding guess_encoding(std::string_view sample);

class Converter {
 public:
  Converter(const char* from, const char* to);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  /// Takes characters off `bytes`, up to the first that is not valid.
  std::string take(std::string_view& bytes);

 private:
  iconv_t handle_;
};

/// A byte that is not UTF-8 becomes U+FFFD.
std::u32string characters_of(std::string_view utf8);
std::string utf8_of(std::u32string_view characters);
bool is_utf8(std::string_view bytes);

}  // namespace cli
