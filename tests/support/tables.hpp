#pragma once

#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "catch.hpp"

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

/// Reads a clean tab-separated table, without the product's reader. Comments may come first.
inline std::vector<Record> records_of(const std::string& table) {
  std::vector<std::string> lines = split(table, '\n');
  while (lines[0].rfind('#', 0) == 0) {
    lines.erase(lines.begin());
  }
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

/// Empty if the table is absent. CTest reads the line as a skip.
inline std::string data_table(const std::string& name) {
  std::string table = read_file(BRCTILE_DATA_DIR "/" + name);
  if (table.empty()) {
    std::cout << "skipped: " << name << " is not in BRCTILE_DATA_DIR\n";
  }
  return table;
}

}  // namespace test
