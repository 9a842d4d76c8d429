#pragma once

#include "fill.hpp"
#include "formula_source.hpp"
#include "project.hpp"

namespace cli {

/// All that the templates say about a project.
Fields fields_of(const Project& project, const FormulaSource& source);

}  // namespace cli
