#pragma once

#include <cstdint>

#include "../options.hpp"
#include "../shared/format/tiles.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// What the policy and a given or derived `buffer_num` mean for each later stage.
struct Strategy {
  /// Tiles come from the search, and not from CANN's formulas.
  bool searches = false;
  /// Tiles shrink until brctile's own buffers fit UB.
  bool fits_layout = false;
  /// An input keeps its tile until it moves, and the loop is ordered so that it moves seldom.
  bool keeps_tiles = false;
  /// Where CANN's published flow names a load, that load is taken.
  bool published_loads = false;
  /// Loads that release 1.0 did not have may be taken.
  bool newer_loads = false;
  /// A launch that moves more than L2 holds bypasses it.
  bool spares_l2 = false;
  /// The second attempt, if no tile fits with its cheapest loads. Each input takes the load that
  /// needs the least UB, and no gaps are left. Every size of tile is tried, because a smaller tile
  /// may need more UB than a larger one.
  bool saves_ub = false;
  /// Compare and its like work on whole repeats, so derived buffers hold whole repeats. A caller's
  /// own `buffer_num` leaves no room for that.
  std::uint32_t buffer_granule = block_bytes;
};

/// The only function that tests the policy, or whether `buffer_num` is given.
constexpr Strategy strategy_for(const Options& options, bool has_formula) {
  const bool balanced = options.policy == Policy::balanced;
  const bool derived = options.buffer_num == 0;
  Strategy strategy;
  strategy.searches = balanced;
  strategy.fits_layout = derived;
  strategy.keeps_tiles = balanced;
  strategy.published_loads = !balanced;
  strategy.newer_loads = derived;
  strategy.spares_l2 = balanced;
  strategy.buffer_granule = derived || has_formula ? repeat_bytes : block_bytes;
  return strategy;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
