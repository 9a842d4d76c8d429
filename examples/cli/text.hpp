#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Text as people type it, and text that is safe to show again.

namespace cli {

/// What the user wrote cannot be used; the message says why.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
bool starts_with(std::string_view text, std::string_view start);
/// Cuts `prefix` off the text, and tells whether it was there.
bool remove_prefix(std::string_view& text, std::string_view prefix);
bool is_ascii(std::string_view text);

/// Trimmed and in lower case, with full-width forms, `×` and unusual spaces as plain ASCII.
std::string plain(std::string_view text);
/// `plain`, with `_` for spaces and hyphens, so that `Core Num` and `core-num` are one name.
std::string plain_name(std::string_view text);
/// `--core-num` for `core_num`.
std::string as_flag(std::string name);

/// The known name that `typed` most likely means, or "".
std::string closest(std::string_view typed, const std::vector<std::string>& known);
/// "; did you mean X?", or else `otherwise`.
std::string suggest(std::string_view typed, const std::vector<std::string>& known,
                    std::string_view otherwise);

/// Valid UTF-8 without control characters.
std::string printable(std::string_view text);
/// Printable, shortened and in quotes, for a message.
std::string quote(std::string_view text);
/// Cannot break a tab-separated table, or run as a spreadsheet formula. Text that is not UTF-8
/// keeps its bytes, apart from the control characters of ASCII.
std::string table_cell(std::string_view text);
/// These two give valid UTF-8 for any bytes.
std::string json_string(std::string_view text);
std::string html_text(std::string_view text);

}  // namespace cli
