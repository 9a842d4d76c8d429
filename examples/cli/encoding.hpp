#pragma once

#include <string>
#include <string_view>

// All decoding of text. iconv does it, and nothing guesses an encoding.

namespace cli {

struct Encoding {
  const char* name;
  const char* for_iconv;
  std::string_view mark;  ///< Its byte-order mark, if it has one.
};

/// GB18030 is GBK with more characters.
inline constexpr Encoding encodings[] = {{"UTF-8", "UTF-8", "\xEF\xBB\xBF"},
                                         {"UTF-16LE", "UTF-16LE", "\xFF\xFE"},
                                         {"UTF-16BE", "UTF-16BE", "\xFE\xFF"},
                                         {"GBK", "GB18030", ""},
                                         {"Latin-1", "ISO-8859-1", ""}};

class Converter {
 public:
  Converter(const char* from, const char* to);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  /// Takes characters off `bytes`, up to the first that is not valid or not complete.
  std::string take(std::string_view& bytes);

 private:
  void* handle_;  ///< An `iconv_t`. Only encoding.cpp may include iconv.h; see CMakeLists.txt.
};

/// A byte that is not UTF-8 becomes U+FFFD.
std::u32string characters_of(std::string_view utf8);
std::string utf8_of(std::u32string_view characters);
bool is_utf8(std::string_view bytes);

}  // namespace cli
