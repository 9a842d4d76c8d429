#pragma once

#include <cstdint>

#include "evaluate.hpp"
#include "split/balanced.hpp"

// The search for a tile that is cut on two axes.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// How far a tile reaches in one operand's order: it holds the operand's innermost axes whole, and
/// cuts the next one.
struct Reach {
  int axis = 0;
  Count extent = 1;     ///< Of that axis.
  Count inner = 1;      ///< The elements in one index of it.
  Count granule = 1;    ///< This many indices make whole blocks.
  Count per_burst = 1;  ///< And this many make whole bursts.

  /// The size of equal pieces with at most `most` indices. Whole bursts are best, and whole blocks
  /// need no padding.
  [[nodiscard]] constexpr Count piece_within(Count most) const {
    if (most >= extent) {
      return extent;
    }
    const bool keeps_bursts = extent % per_burst == 0 && most >= per_burst;
    const Count unit = keeps_bursts ? per_burst : most >= 2 * granule ? granule : 1;
    const Count largest = at_least(most / unit * unit, 1);
    return piece_for((extent + largest - 1) / largest, unit);
  }
  /// The smallest size that needs no more than `pieces`.
  [[nodiscard]] constexpr Count piece_for(Count pieces, Count unit) const {
    const Count size = whole_units((extent + pieces - 1) / pieces, unit);
    return size < extent ? size : extent;
  }
};

/// The tile has runs in the order of the first output, and in that of its rival. The search tries
/// each number of whole axes in both orders, and a few proportions for the two axes that are cut.
class StackSearch {
 public:
  constexpr StackSearch(Layout& layout, const Task& task)
      : layout_(layout),
        task_(task),
        rival_(rival_of(task)),
        // Besides its two buffers, the rival has a tile and at least as much scratch.
        most_elems_(task.usable_bytes / (task.usable_bytes / larger(max_tile_elems(task), 1) +
                                         std::int64_t{2} * task.signature.element_bytes(rival_))) {}

  /// The cost is `no_score` if no tile fits.
  constexpr ScoredTile run() {
    const Dims& dims = task_.shape.dims;
    const Run own = innermost_first(task_.shape, output_operand(0));
    const Run other = innermost_first(task_.shape, rival_);
    if (const int third = rival_of(task_, only(own.axes[0]) | only(other.axes[0])); third >= 0) {
      third_axis_ = innermost_first(task_.shape, third).axes[0];
    }
    Run own_whole{};
    for (const int i : below(static_cast<int>(own.count))) {
      Run other_whole{};
      for (const int j : below(static_cast<int>(other.count))) {
        const BitSet whole = own_whole.set | other_whole.set;
        const Reach row = reach_of(own_whole, own.axes[i], output_operand(0));
        // If the rival's axes are all inside the row, the tile is cut on one axis only.
        const bool rival_is_inside = (only(other.axes[j]) & whole) != 0;
        const bool is_last = j + 1 == static_cast<int>(other.count);
        if (!contains(whole, row.axis) && (!rival_is_inside || is_last)) {
          try_cuts(whole, row,
                   rival_is_inside ? row : reach_of(other_whole, other.axes[j], rival_));
        }
        other_whole.add(other.axes[j]);
      }
      own_whole.add(own.axes[i]);
    }
    if (best_.cost < no_score) {
      spread_over_cores(dims);
      evaluate(layout_, task_, best_.tile);
    }
    return best_;
  }

 private:
  [[nodiscard]] constexpr Count elems_of(BitSet axes) const {
    Count elems = 1;
    for (const int axis : Members(axes)) {
      elems *= task_.shape.dims[axis];
    }
    return elems;
  }

  [[nodiscard]] constexpr Reach reach_of(const Run& whole, int axis, int operand) const {
    const Count inner = elems_of(whole.set);
    return {axis, static_cast<Count>(task_.shape.dims[axis]), inner,
            steps_to_align(inner, at_least(turn_runs, stack_row_granule(task_))),
            steps_to_align(inner, Rates::burst_bytes / task_.signature.element_bytes(operand))};
  }

  constexpr void try_cuts(BitSet whole, const Reach& row, const Reach& column) {
    const Count whole_elems = elems_of(whole);
    if (whole_elems > most_elems_) {
      return;
    }
    if (row.axis == column.axis) {
      try_proportion(whole, row, column, row.extent);
      return;
    }
    const Count burst = Rates::burst_bytes / task_.signature.element_bytes(output_operand(0));
    Count tried = 0;
    for (const Count halves : {2, 3, 4, 8}) {  // Rows of 1, 1.5, 2 and 4 bursts.
      // The row is longer still, if the whole of the other axis leaves room for that.
      const Count indices = at_least((halves * burst / 2 + row.inner - 1) / row.inner,
                                     most_elems_ / whole_elems / column.extent);
      if (indices != tried && tried < row.extent) {
        try_proportion(whole, row, column, indices);
      }
      tried = indices;
    }
  }

  /// Gives the row about `row_indices`, and the other axis the room that is left.
  constexpr void try_proportion(BitSet whole, const Reach& row, const Reach& column,
                                Count row_indices) {
    constexpr int max_attempts = 6;
    const Dims& dims = task_.shape.dims;
    const Count fair_share = (static_cast<Count>(task_.shape.elems) - 1) / task_.cores + 1;
    Count most_elems = most_elems_ < 2 * fair_share ? most_elems_ : 2 * fair_share;
    Dims extents = dims;
    for (const int axis : Members(first_bits(dims.size()) & ~whole)) {
      const bool is_third = axis == third_axis_ && axis != row.axis && axis != column.axis;
      extents[axis] = is_third ? smaller(dims[axis], turn_runs) : 1;
    }
    const Count fixed_elems = extents[0] * elems_after(extents, 0);
    for (const int attempt : below(max_attempts)) {
      const Count room = most_elems / fixed_elems;
      if (room == 0) {
        return;
      }
      Count across = 1;
      if (column.axis != row.axis) {
        across =
            column.piece_within(room / row.piece_within(row_indices < room ? row_indices : room));
        extents[column.axis] = static_cast<std::int64_t>(across);
      }
      extents[row.axis] = static_cast<std::int64_t>(row.piece_within(room / across));
      const std::int64_t needed_bytes = try_rows(extents, column);
      if (needed_bytes <= task_.usable_bytes) {
        return;
      }
      most_elems = smaller_tile(static_cast<std::int64_t>(fixed_elems * across) * extents[row.axis],
                                needed_bytes, task_.usable_bytes, attempt);
    }
  }

  /// A shorter row has fewer axes in common with the rival's runs, and so may need fewer turns.
  /// Gives the least UB that one of the rows needs.
  constexpr std::int64_t try_rows(const Dims& extents, const Reach& column) {
    std::int64_t least_bytes = int64_max;
    for (int axes = most_row_axes(task_, extents);; --axes) {
      const TileShape tile = stacked_tile(task_, extents, axes);
      if (least_cost(tile) >= best_.cost * (1 - tie)) {
        return 0;  // Smaller tiles are no cheaper.
      }
      const double cost = evaluate(layout_, task_, tile).total();
      if (layout_.fits() && cost < best_.cost) {
        best_ = {tile, cost};
        best_column_ = column;
      }
      least_bytes = smaller(least_bytes, layout_.needed_bytes);
      const std::int64_t shorter_bytes = elems_after(extents, extents.size() - axes) *
                                         task_.signature.element_bytes(output_operand(0));
      if (layout_.routes[rival_].turns < 2 || 2 * shorter_bytes < Rates::burst_bytes) {
        return least_bytes;
      }
    }
  }

  /// The cost without the loads, but with about the least that the rival's turn and its Copy take.
  [[nodiscard]] constexpr double least_cost(const TileShape& tile) const {
    const int last = task_.shape.dims.size() - 1;
    const bool turns =
        task_.shape.all_strides.of[rival_][last] > 1 && !contains(task_.stretched(), rival_);
    const Count bytes = tile.elems * tile.block_former * task_.signature.element_bytes(rival_);
    constexpr Count cycles_for_repeat = 3;
    const Count cycles = turns ? cycles_for_repeat * repeats_for(bytes) : 0;
    return StackCost(task_, tile).at(cut_of(tile)).total() + real(cycles * task_.bytes_per_cycle);
  }

  /// Tries the smallest tiles that leave the busiest core as many tiles as it has, or one more.
  constexpr void spread_over_cores(const Dims& dims) {
    const TileShape tile = best_.tile;
    const Reach column = best_column_;
    Dims extents = dims;
    for (const int axis : below(dims.size())) {
      extents[axis] = tile.extent(dims, axis);
    }
    const Count others = tile.fused_product / ceil_div(dims[column.axis], extents[column.axis]);
    for (const Count more : {0, 1}) {
      const Count pieces = (tile.block_former + more) * task_.cores / others;
      const auto size = static_cast<std::int64_t>(column.piece_for(pieces, column.granule));
      if (size < extents[column.axis]) {
        extents[column.axis] = size;
        try_rows(extents, column);
      }
    }
  }

  Layout& layout_;
  const Task& task_;
  int rival_;
  /// The innermost axis of an operand that lies in a third order, or -1. Runs of a burst on three
  /// axes would not fit UB, so the tile has only as many indices of it as fill a turn.
  int third_axis_ = -1;
  Count most_elems_;
  ScoredTile best_{};
  Reach best_column_{};
};

}  // namespace detail
BRCTILE_END_NAMESPACE
