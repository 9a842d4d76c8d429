#pragma once

#include "catch.hpp"
#include "oracles.hpp"

namespace test {

/// If the problem is large, requires of `balanced` what it promises under a given `buffer_num`, and
/// returns its load over the best. Otherwise returns 0.
inline double require_near_best(const brctile::Problem& problem, const brctile::SocSpec& soc,
                                brctile::Options options) {
  options.policy = brctile::Policy::reference;
  const brctile::Plan reference = planned(problem, soc, options);
  if (!is_large(reference)) {
    return 0;
  }
  options.policy = brctile::Policy::balanced;
  const brctile::Plan plan = planned(problem, soc, options);
  const std::int64_t load = counted_load(plan);
  const std::int64_t best = best_load(plan, plan.max_elem_num);
  REQUIRE(plan.max_elem_num >= reference.max_elem_num);
  REQUIRE(brctile::measure(plan).load_bytes == load);
  REQUIRE(load <= counted_load(reference));
  REQUIRE(load * 100 <= best * 102);
  return static_cast<double>(load) / static_cast<double>(best);
}

}  // namespace test
