#pragma once

#include <cstdint>

#include "../plan.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// UB's banks repeat with this period. Two sources that lie a multiple of it apart collide on every
/// access, and the vendor advises putting them half a period out of step.
inline constexpr std::uint32_t bank_period_bytes = 512;

/// What the options mean for the later stages.
struct Strategy {
  /// Tiles and loads are chosen by their cost, and not by CANN's published flow. An input keeps its
  /// tile until it moves, and the loop is ordered so that it moves seldom.
  bool balanced = false;
  /// No `buffer_num` is given, so tiles shrink until brctile's own buffers fit UB.
  bool derived = false;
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

/// CANN's formulas would cut a row, so whole rows get the search under either policy.
constexpr bool is_balanced(const Options& options, const Signature& signature) {
  return options.policy == Policy::balanced || signature.roles.whole_rows;
}

/// Whether the axes may be sorted, and a tile cut on two of them. With a given `buffer_num`, or
/// under `reference`, the plan may go to a kernel that reads only CANN's fields. A lookup needs
/// the axes of an entry inside those of its index.
constexpr bool may_reorder(const Options& options, const Signature& signature) {
  return signature.any_order && is_balanced(options, signature) && options.buffer_num == 0 &&
         signature.roles.tables == 0;
}

constexpr Strategy strategy_for(const Options& options, const Signature& signature,
                                Attempt attempt) {
  const bool has_formula = signature.formula_hash != 0;
  Strategy strategy;
  strategy.balanced = is_balanced(options, signature);
  strategy.derived = options.buffer_num == 0;
  strategy.saves_ub = attempt == Attempt::saving_ub;
  strategy.may_hoist = strategy.balanced && strategy.derived && options.force == Force::automatic;
  strategy.follows_phases = has_formula && strategy.derived && !strategy.saves_ub;
  if (strategy.follows_phases) {
    strategy.buffer_granule = bank_period_bytes;
  } else if (strategy.derived || has_formula) {
    strategy.buffer_granule = repeat_bytes;
  }
  return strategy;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
