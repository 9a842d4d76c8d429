#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project.hpp"
#include "test_data.hpp"

namespace cli {

/// The bodies of the formula's function and of its references.
struct FormulaSource {
  std::string formula;
  /// For each of the project's types. They differ where integers wrap around.
  std::vector<std::string> references;
  std::vector<std::string> reference_results;  ///< The type that each of `references` returns.
  std::string in_torch;
  std::set<std::string> used;  ///< The parameters and parts, by their names in the reference.
  std::map<std::string, std::string> lookups;  ///< For each input that is a table, its index.
  /// Whether the formula has a reduction. The reference then takes whole rows.
  bool has_rows = false;
  std::vector<bool> is_per_row;  ///< For each output, or for each part of the output.
  TestData test_data;
};

/// Compiles the formula for each of the project's types and chips, so that a mistake is reported
/// here, and not by the C++ compiler. Throws `BadInput`.
FormulaSource formula_source(const Project& project);

}  // namespace cli
