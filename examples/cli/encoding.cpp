#include "encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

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

bool decode_gbk(std::string& line) {
  std::string decoded(2 * line.size(), '\0');
  // GB18030 is GBK with more characters.
  iconv_t converter = iconv_open("UTF-8", "GB18030");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw BadInput("this system cannot decode GBK; save the table as UTF-8");
  }
  char* source = line.data();
  char* target = decoded.data();
  std::size_t unread = line.size();
  std::size_t room = decoded.size();
  iconv(converter, &source, &unread, &target, &room);
  iconv_close(converter);
  decoded.resize(decoded.size() - room);
  line = std::move(decoded);
  return unread == 0;
}

}  // namespace

Encoding guess_encoding(std::string_view sample) {
  std::string lines(sample);
  std::replace(lines.begin(), lines.end(), '\r', '\n');
  int evidence = 0;
  for (const std::string_view line : split(lines, '\n')) {
    evidence += evidence_for_gbk(line);
  }
  return evidence > 0 ? Encoding::gbk : Encoding::utf8;
}

bool decode(std::string& line, Encoding encoding) {
  if (encoding == Encoding::latin1) {
    for (const char byte : std::exchange(line, {})) {
      append_utf8(line, static_cast<unsigned char>(byte));
    }
  }
  return encoding != Encoding::gbk || decode_gbk(line);
}

}  // namespace cli
