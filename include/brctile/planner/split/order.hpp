#pragma once

#include <cstdint>

#include "cuts.hpp"

// The tile loop runs over axes 0 to ub_split_axis. An input keeps its tile for as long as only
// axes that it is broadcast on advance, so those should run fastest.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The elements of an input in one index of `axis`.
constexpr double source_elems_after(const Task& task, int axis, int input) {
  Count elems = 1;
  for (const int later : starting_at(axis + 1U, task.shape.dims.size())) {
    elems *= task.is_broadcast(input, later) ? 1 : task.shape.dims[later];
  }
  return real(elems);
}

/// What a core saves for each tile if the input's broadcast axes all run fastest: the bytes that it
/// would read, and a sixteenth of those that it would expand.
constexpr double saving_if_kept(const Task& task, const AxisCuts& cuts, const Cut& cut, int input) {
  const bool varies = !task.is_broadcast(input, cuts.axis);
  Count run = varies ? 1 : cut.pieces;
  for (const int axis : below(cuts.axis)) {
    run *= task.is_broadcast(input, axis) ? task.shape.dims[axis] : 1;
  }
  const double read = source_elems_after(task, cuts.axis, input) * real(varies ? cut.rows : 1) *
                      task.read_bytes(input);
  const double bytes = read + real(cut.rows * cuts.after) * task.tile_bytes(input) / 16;
  return bytes - bytes / real(run);
}

/// From the fastest position outwards, takes the axis that keeps the most. Ties keep the
/// published order, which writes the output in sequence.
constexpr LoopOrder order_loop(const Task& task, const AxisCuts& cuts, const Cut& cut) {
  LoopOrder order = published_order(cuts.axis);
  BitSet kept = task.stretched();
  if (!task.strategy.balanced || cuts.axis == 0 || kept == 0) {
    return order;
  }
  double savings[max_inputs]{};
  for (const int i : Members(kept)) {
    savings[i] = saving_if_kept(task, cuts, cut, i);
  }
  std::uint8_t* const last = order.axes + cuts.axis;
  for (std::uint8_t* position = order.axes; position != last && kept != 0; ++position) {
    std::uint8_t* best = position;
    double best_saving = 0;
    for (std::uint8_t* axis = position; axis <= last; ++axis) {
      double saving = 0;
      for (const int i : Members(kept & task.shape.pattern.broadcast_on[*axis])) {
        saving += savings[i];
      }
      if (saving > best_saving) {
        best = axis;
        best_saving = saving;
      }
    }
    const std::uint8_t chosen = *best;
    for (; best != position; --best) {
      *best = best[-1];
    }
    *position = chosen;
    kept &= task.shape.pattern.broadcast_on[chosen];
  }
  return order;
}

/// Which tiles in a row use the same tile of an input, for any number of pieces of the split axis.
struct Sharing {
  Count before_split = 0;  ///< Along the axes that run faster than the split axis.
  Count after_split = 0;   ///< Along the slower ones; 0 if the input has moved by then.
  bool varies = false;     ///< Along the split axis.

  [[nodiscard]] constexpr Count group(Count pieces) const {
    return after_split == 0 || (varies && pieces > 1) ? before_split
                                                      : before_split * pieces * after_split;
  }
};

constexpr Sharing sharing_of(const Task& task, const LoopOrder& order, int split_axis, int input) {
  Sharing sharing;
  sharing.before_split = 1;
  sharing.varies = !task.is_broadcast(input, split_axis);
  if (!task.strategy.balanced) {
    return sharing;
  }
  for (const int position : below(split_axis + 1)) {
    const int axis = order.axes[position];
    if (axis == split_axis) {
      sharing.after_split = 1;
    } else if (task.is_broadcast(input, axis)) {
      (sharing.after_split == 0 ? sharing.before_split : sharing.after_split) *=
          task.shape.dims[axis];
    } else {
      break;
    }
  }
  return sharing;
}

/// How often a core loads an input of which `group` tiles in a row share a tile. Where groups and
/// cores do not line up, this is the mean, in sixteenths.
constexpr double loads_per_core(const Cut& cut, Count group, Count all_tiles) {
  const Count whole = (cut.tiles + group - 1) / group;
  const bool lined_up = whole * group == cut.tiles || group % cut.tiles == 0 || group == all_tiles;
  return real(whole) +
         (lined_up ? 0 : whole_part(16 * real((cut.tiles - 1) % group) / real(group)) / 16);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
