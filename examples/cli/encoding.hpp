#pragma once

#include <string>
#include <string_view>

// The encodings in which one byte is one ASCII character. UTF-16 is told apart before these.

namespace cli {

/// In the order of the values of `--encoding`. Under `utf8`, a stray byte is read as Latin-1.
enum class Encoding { automatic, utf8, gbk, latin1 };

/// `sample` is some whole lines, starting with the first that is not ASCII.
Encoding guess_encoding(std::string_view sample);

/// Turns `line` into UTF-8. False if it is not valid in that encoding.
bool decode(std::string& line, Encoding encoding);

}  // namespace cli
