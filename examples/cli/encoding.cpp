#include "encoding.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "text.hpp"

namespace cli {
namespace {

bool is_letter(unsigned byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

/// Positive if the line looks like GBK, and negative if it looks like UTF-8 or Latin-1.
int evidence_for_gbk(std::string_view line) {
  const auto byte = [&](std::size_t at) -> unsigned {
    return at < line.size() ? static_cast<unsigned char>(line[at]) : 0;
  };
  const bool utf8 = is_utf8(line);
  int evidence = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (byte(at) < 0x80) {
      continue;
    }
    // Both bytes of a common Chinese character are high. So are two accented letters in a row, as
    // in the German word for size, but those stand inside a word.
    const bool inside_word = byte(at) >= 0xC0 && byte(at + 1) >= 0xC0 && is_letter(byte(at - 1)) &&
                             is_letter(byte(at + 2));
    evidence += !utf8 && byte(at) >= 0xA1 && byte(at + 1) >= 0xA1 && !inside_word ? 1 : -1;
    ++at;
  }
  return evidence;
}

Converter& from_utf8() {
  static Converter converter("UTF-8", "UCS-4LE");
  return converter;
}

}  // namespace

Charset charset_of(Encoding encoding) {
  // GB18030 is GBK with more characters.
  return encoding == Encoding::gbk      ? Charset{"GBK", "GB18030"}
         : encoding == Encoding::latin1 ? Charset{"Latin-1", "ISO-8859-1"}
                                        : Charset{"UTF-8", "UTF-8"};
}

Encoding guess_encoding(std::string_view sample) {
  std::string text(sample);
  std::replace(text.begin(), text.end(), '\r', '\n');
  const std::vector<std::string_view> lines = split(text, '\n');
  int evidence = 0;
  for (const std::string_view line : lines) {
    evidence += evidence_for_gbk(line);
  }
  return evidence > 0 ? Encoding::gbk : is_utf8(lines[0]) ? Encoding::utf8 : Encoding::latin1;
}

Converter::Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
  if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
    throw BadInput(std::string("this system's iconv cannot convert ") + from + " to " + to);
  }
}

Converter::~Converter() { iconv_close(handle_); }

std::string Converter::take(std::string_view& bytes) {
  std::string converted(4 * bytes.size(), '\0');
  char* source = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* target = converted.data();
  std::size_t unread = bytes.size();
  std::size_t room = converted.size();
  iconv(handle_, &source, &unread, &target, &room);
  bytes.remove_prefix(bytes.size() - unread);
  converted.resize(converted.size() - room);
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
