#pragma once

#include <set>
#include <string>

#include "project.hpp"

namespace cli {

/// What follows `return`, in the formula's file and in the reference.
struct FormulaSource {
  std::string formula;
  std::string reference;
  std::set<std::string> used;  ///< The parameters and parts, by their names in the reference.
  /// Whether the formula has a reduction. The reference then takes whole rows.
  bool has_rows = false;
  std::vector<bool> is_per_row;  ///< For each output, or for each part of the output.
};

/// Compiles the formula for each of the project's types and chips, so that a mistake is reported
/// here, and not by the C++ compiler. Throws `BadInput`.
FormulaSource formula_source(const Project& project);

}  // namespace cli
