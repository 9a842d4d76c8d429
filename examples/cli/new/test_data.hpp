#pragma once

#include <brctile/formula/graph.hpp>
#include <brctile/formula/types.hpp>
#include <utility>
#include <vector>

#include "project.hpp"

namespace cli {

/// A generated test draws its inputs from one of these ranges. It takes the first range in which
/// the formula is defined.
inline constexpr std::pair<int, int> test_ranges[] = {{-5, 5}, {0, 5}, {0, 1}, {1, 5}, {5, 100}};

/// The numbers with which a generated test runs the formula.
struct TestData {
  int low = 0;  ///< The inputs lie from here to `high`.
  int high = 0;
  std::vector<double> attributes;  ///< An attribute that has a default gets that.
};

/// The usual numbers, unless the formula has hardly any finite result for those. No two attributes
/// of one type get the same number, so that a test notices if they are swapped.
TestData test_data(const Project& project, const brctile::detail::formula::Written& graph,
                   const brctile::detail::formula::ElementTypes& types);

}  // namespace cli
