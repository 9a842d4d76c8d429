#pragma once

#include <cstdint>

#include "../plan.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// UB's banks repeat with this period. Two sources that lie a multiple of it apart collide on every
/// access, and the vendor advises putting them half a period out of step.
inline constexpr std::uint32_t bank_period_bytes = 512;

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
  /// `weave`, `span_gather` and the copy by blocks may be taken. With a given `buffer_num` they may
  /// not, because the loads of such a plan have to stay the same in every release.
  bool all_loads = false;
  /// A launch that moves more than L2 holds bypasses it.
  bool spares_l2 = false;
  /// The second attempt, if no tile fits with its cheapest loads. Each input takes the load that
  /// needs the least UB, and no gaps are left. Every size of tile is tried, because a smaller tile
  /// may need more UB than a larger one.
  bool saves_ub = false;
  /// A formula's work on one input may run before the broadcast. That changes the branch and the
  /// loads, so it is left out where the caller has asked for those.
  bool may_hoist = false;
  /// Every buffer gets the phase in UB's banks that the formula asks for.
  bool follows_phases = false;
  /// Compare and its like work on whole repeats, so derived buffers hold whole repeats. A caller's
  /// own `buffer_num` leaves no room for that. Both slots of a buffer have one phase only if they
  /// are whole periods.
  std::uint32_t buffer_granule = block_bytes;
};

/// The only function that tests the policy, or whether `buffer_num` is given.
constexpr Strategy strategy_for(const Options& options, bool has_formula, Attempt attempt) {
  const bool balanced = options.policy == Policy::balanced;
  const bool derived = options.buffer_num == 0;
  Strategy strategy;
  strategy.searches = balanced;
  strategy.fits_layout = derived;
  strategy.keeps_tiles = balanced;
  strategy.published_loads = !balanced;
  strategy.all_loads = derived;
  strategy.spares_l2 = balanced;
  strategy.saves_ub = attempt == Attempt::saving_ub;
  strategy.may_hoist = balanced && derived && options.force == Force::automatic;
  strategy.follows_phases = has_formula && derived && !strategy.saves_ub;
  strategy.buffer_granule = strategy.follows_phases  ? bank_period_bytes
                            : derived || has_formula ? repeat_bytes
                                                     : block_bytes;
  return strategy;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
