#pragma once

#include <string>
#include <vector>

#include "command.hpp"

// The files of brctile itself, for the tests that read them.

namespace test {

inline bool starts_with(const std::string& text, const std::string& start) {
  return text.rfind(start, 0) == 0;
}

/// Paths from the top of the tree.
inline std::vector<std::string> files_under(const std::string& folder) {
  std::vector<std::string> files;
  for (const std::string& path : split(read_file(BRCTILE_FILE_LIST), ';')) {
    if (starts_with(path, folder)) {
      files.push_back(path);
    }
  }
  REQUIRE(!files.empty());
  return files;
}

inline std::string source(const std::string& path) {
  return read_file(BRCTILE_SOURCE_DIR "/" + path);
}

inline std::string resolve(const std::string& from, std::string relative) {
  std::string folder = "/" + from;
  folder.erase(folder.rfind('/'));
  for (; starts_with(relative, "../"); relative.erase(0, 3)) {
    folder.erase(folder.rfind('/'));
  }
  return (folder + "/" + relative).substr(1);
}

}  // namespace test
