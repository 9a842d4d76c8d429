#pragma once

#include <iterator>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "catch.hpp"
#include "commands.hpp"

namespace test {

using Record = std::map<std::string, std::string>;

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

/// Reads a clean tab-separated table, without the product's reader.
inline std::vector<Record> records_of(const std::string& table) {
  const std::vector<std::string> lines = split(table, '\n');
  const std::vector<std::string> headings = split(lines[0], '\t');
  std::vector<Record> records;
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    const std::vector<std::string> cells = split(lines[line], '\t');
    REQUIRE(cells.size() == headings.size());
    records.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      records.back()[headings[i]] = cells[i];
    }
  }
  return records;
}

struct Ran {
  int status = 0;
  std::string out;
  std::string errors;
};

/// Runs the brctile command, with `input` as its standard input.
inline Ran command(const std::vector<std::string>& words, const std::string& input = "",
                   bool terminal = false) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream errors;
  const int status = cli::run(words, {in, out, errors, terminal});
  return Ran{status, out.str(), errors.str()};
}

}  // namespace test
