#pragma once

#include <string>

#include "project.hpp"

// The file in which a project keeps what all its operators share. `--into` reads it.

namespace cli {

inline constexpr const char* settings_file = "brctile_project.txt";

std::string settings_text(const Project& project);

/// Gives a layout, a package and the chips. Throws `BadInput`, whose text leaves out the path.
GivenOptions read_settings(const std::string& path);

}  // namespace cli
