#pragma once

#include <string>
#include <vector>

#include "formula_text.hpp"
#include "project.hpp"

namespace cli {

/// The body of the reference in Python. It cuts, looks up and broadcasts its tensors itself, so it
/// shares nothing with the kernel but the formula's text. Each result has its output's shape, or
/// that of a part.
std::string torch_reference(const Project& project, const FormulaText& text);

}  // namespace cli
