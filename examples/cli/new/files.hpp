#pragma once

#include <string>
#include <vector>

#include "project.hpp"

namespace cli {

struct File {
  std::string path;  ///< Relative, with `/` between its folders.
  std::string text;
};

/// The templates, brctile's headers and its licence, by their paths in the source tree. The build
/// puts them into the program, so that it needs no file beside it. embed.cmake defines this.
std::vector<File> embedded_files();

/// For a project that exists, only the files of the new operator. Throws `BadInput`.
std::vector<File> project_files(const Project& project);

/// Writes all files or none, and overwrites nothing. Without `may_have_files`, the folder has to be
/// new or empty. Throws `BadInput`.
void write_files(const std::string& folder, const std::vector<File>& files,
                 bool may_have_files = false);

}  // namespace cli
