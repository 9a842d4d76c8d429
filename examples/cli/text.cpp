#include "text.hpp"

#include <algorithm>
#include <cstddef>

#include "encoding.hpp"

namespace cli {
namespace {

bool is_one_of(char32_t code, std::u32string_view set) { return set.find(code) != set.npos; }

/// 0 for a character that has no width.
char32_t as_ascii(char32_t code) {
  if (code >= 0xFF01 && code <= 0xFF5E) {
    return code - 0xFEE0;
  }
  const std::pair<std::u32string_view, char32_t> forms[] = {
      {U"\u00D7\u2715\u2716\u2A2F", U'x'},
      {U"\t\r\n\u00A0\u2007\u2009\u202F\u3000", U' '},
      {U"\u2010\u2011\u2013\u2212", U'-'},
      {U"\u3001", U','},
      {U"\u3010", U'['},
      {U"\u3011", U']'},
      {U"\u200B\u200E\u200F\uFEFF", 0}};
  for (const auto& form : forms) {
    if ((code < U' ' || code > U'~') && is_one_of(code, form.first)) {
      return form.second;
    }
  }
  return code;
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

constexpr std::size_t longest_echo = 60;

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == text.npos ? std::string_view()
                            : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
    parts.push_back(trim(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  parts.push_back(trim(text));
  return parts;
}

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!starts_with(text, prefix)) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
}

std::string plain(std::string_view text) {
  std::u32string result;
  for (const char32_t typed : characters_of(text)) {
    const char32_t code = as_ascii(typed);
    if (code != 0 || typed == 0) {
      result += code >= U'A' && code <= U'Z' ? static_cast<char32_t>(code - U'A' + U'a') : code;
    }
  }
  return std::string(trim(utf8_of(result)));
}

std::string plain_name(std::string_view text) {
  std::string name = plain(text);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

std::string as_flag(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  return "--" + name;
}

std::string closest(std::string_view typed, const std::vector<std::string>& known) {
  const std::string name = plain_name(typed);
  if (name.size() < 3 || name.size() > longest_echo) {
    return "";
  }
  std::string best;
  std::size_t best_distance = name.size() < 7 ? 2 : 3;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(name, plain_name(candidate));
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& known,
                    std::string_view otherwise) {
  std::string best = closest(typed, known);
  const std::string name = plain_name(typed);
  for (const std::string& candidate : known) {  // Such as 910b2 for Ascend910B2.
    if (best.empty() && name.size() >= 3 && plain_name(candidate).find(name) != std::string::npos) {
      best = candidate;
    }
  }
  return best.empty() ? "; " + std::string(otherwise) : "; did you mean " + best + "?";
}

std::string printable(std::string_view text) {
  std::u32string result = characters_of(text);
  for (char32_t& code : result) {
    const bool is_hidden = code < U' ' || (code >= 0x7F && code <= 0xA0) || code > 0x10FFFF ||
                           is_one_of(code, U"\u2028\u2029");
    if (is_hidden) {
      code = U' ';
    }
  }
  return utf8_of(result);
}

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_echo);
  while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) {
    --length;
  }
  return "'" + printable(text.substr(0, length)) + (length < text.size() ? "...'" : "'");
}

std::string table_cell(std::string_view text) {
  std::string cell = is_utf8(text) ? printable(text) : std::string(text);
  std::replace_if(
      cell.begin(), cell.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  cell = std::string(trim(cell));
  const std::string start = plain(std::string_view(cell).substr(0, longest_echo));
  const bool risky =
      !start.empty() && std::string_view("=+-@\"").find(start[0]) != std::string_view::npos;
  return risky ? "'" + cell : cell;
}

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : printable(text)) {
    result += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return result + '"';
}

std::string html_text(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    const bool markup = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    result += markup ? "&#" + std::to_string(int{c}) + ";" : std::string{c};
  }
  return result;
}

}  // namespace cli
