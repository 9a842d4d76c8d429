#pragma once

#include <cstdint>
#include <vector>

#include "formula_source.hpp"

// The shapes with which a generated test calls its operator.

namespace cli {

using Extents = std::vector<std::int64_t>;
/// A shape for each of `Project::arguments()`.
using TestCase = std::vector<Extents>;

/// Together they give tails, many cores, broadcasts along each axis, and an empty call.
std::vector<TestCase> test_cases(const Project& project, const FormulaSource& source);

}  // namespace cli
