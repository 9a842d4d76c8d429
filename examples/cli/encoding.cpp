#include "encoding.hpp"

#include <iconv.h>

#include <cstdint>
#include <cstring>

#include "text.hpp"

namespace cli {
namespace {

Converter& from_utf8() {
  static Converter converter("UTF-8", "UCS-4LE");
  return converter;
}

}  // namespace

Converter::Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
  if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
    throw BadInput(std::string("this system's iconv cannot convert ") + from + " to " + to);
  }
}

Converter::~Converter() { iconv_close(static_cast<iconv_t>(handle_)); }

std::string Converter::take(std::string_view& bytes) {
  std::string converted(4 * bytes.size(), '\0');
  char* source = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* target = converted.data();
  std::size_t unread = bytes.size();
  std::size_t unwritten = converted.size();
  iconv(static_cast<iconv_t>(handle_), &source, &unread, &target, &unwritten);
  bytes.remove_prefix(bytes.size() - unread);
  converted.resize(converted.size() - unwritten);
  return converted;
}

std::u32string characters_of(std::string_view utf8) {
  std::u32string characters;
  while (!utf8.empty()) {
    const std::string valid = from_utf8().take(utf8);
    const std::size_t start = characters.size();
    characters.resize(start + valid.size() / sizeof(char32_t));
    std::memcpy(&characters[start], valid.data(), valid.size());
    if (!utf8.empty()) {
      characters += U'\uFFFD';
      utf8.remove_prefix(1);
    }
  }
  return characters;
}

std::string utf8_of(std::u32string_view characters) {
  static Converter converter("UCS-4LE", "UTF-8");
  std::string_view bytes(reinterpret_cast<const char*>(characters.data()),
                         characters.size() * sizeof(char32_t));
  return converter.take(bytes);
}

bool is_utf8(std::string_view bytes) {
  from_utf8().take(bytes);
  return bytes.empty();
}

}  // namespace cli
