#pragma once

#include "project.hpp"

namespace cli {

/// Throws `BadInput` if the options do not fit together. It does not read the formula.
void require_consistent(const Project& project);

}  // namespace cli
