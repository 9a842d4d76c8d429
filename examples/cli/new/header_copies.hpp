#pragma once

#include <string>
#include <vector>

#include "files.hpp"

// A project's own copy of brctile's headers.

namespace cli {

/// The folders of a project that get a folder `brctile`. Each is empty, or ends with `/`.
struct HeaderHomes {
  std::string kernel;  ///< It gets only what a kernel includes, unless it is the host's too.
  std::string host;
  std::string test;
  bool has_pytorch = false;
};

std::vector<File> header_copies(const HeaderHomes& homes);

/// Throws `BadInput` unless the project in `folder` has the headers of this release.
void require_this_release(const std::string& folder, const HeaderHomes& homes);

}  // namespace cli
