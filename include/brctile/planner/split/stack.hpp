#pragma once

#include <cstdint>

#include "../cost.hpp"

// Tiles that are cut on two axes, for operands that disagree on the order of the axes.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Whether an operand's strides grow towards the last axis somewhere.
constexpr bool is_out_of_order(const Collapsed& shape, int operand) {
  std::int64_t outer = int64_max;
  for (const std::int64_t stride : shape.strides(operand)) {
    if (stride > outer) {
      return true;
    }
    if (stride != 0) {
      outer = stride;
    }
  }
  return false;
}

/// The axes along which an operand varies, by rising stride.
constexpr Run innermost_first(const Collapsed& shape, int operand) {
  const std::int64_t* strides = shape.all_strides.of[operand];
  Run order{};
  for (BitSet left = first_bits(shape.dims.size()); left != 0;) {
    int next = lowest(left);
    for (const int axis : Members(left)) {
      if (strides[axis] <= strides[next]) {
        next = axis;
      }
    }
    if (strides[next] != 0) {
      order.add(next);
    }
    left &= ~only(next);
  }
  return order;
}

/// The operand that an ordinary tile serves worst, or -1 if all lie in the order of the first
/// output. That is the one with the most bursts, since a burst of one element costs as much as a
/// whole one. `served` has the axes that need no more help.
constexpr int rival_of(const Task& task, BitSet served = 0) {
  int rival = -1;
  double most_bursts = 0;
  for (const int operand : Members(task.shape.pattern.views)) {
    if (is_out_of_order(task.shape, operand)) {
      const int innermost = innermost_first(task.shape, operand).axes[0];
      const std::int64_t burst_elems =
          innermost + 1 == task.shape.dims.size() ? task.shape.dims[innermost] : 1;
      const double bursts = 1 / (times_repeated(task, operand) * static_cast<double>(burst_elems));
      if (bursts > most_bursts && !contains(served, innermost)) {
        rival = operand;
        most_bursts = bursts;
      }
    }
  }
  return rival;
}

/// A row starts on a block in each operand's buffers.
constexpr std::uint8_t stack_row_granule(const Task& task) {
  std::int64_t narrowest = task.signature.widths.narrowest();
  for (const int i : Members(task.hoisted)) {
    narrowest = smaller(narrowest, task.tile_bytes(i));
  }
  return static_cast<std::uint8_t>(larger(block_bytes / narrowest, task.row_granule));
}

/// The outermost axis of which a tile with these extents has the whole of each later axis.
constexpr int split_axis_of(const Dims& dims, const Dims& extents) {
  int axis = dims.size() - 1;
  while (axis > 0 && extents[axis] == dims[axis]) {
    --axis;
  }
  return axis;
}

/// How many of the last axes of such a tile lie together in the first output.
constexpr int most_row_axes(const Task& task, const Dims& extents) {
  const Dims& dims = task.shape.dims;
  const std::int64_t* strides = task.shape.all_strides.of[output_operand(0)];
  const int split = split_axis_of(dims, extents);
  int first = dims.size() - 1;
  while (first > split && extents[first - 1] > 1 &&
         strides[first - 1] == strides[first] * dims[first]) {
    --first;
  }
  return dims.size() - first;
}

/// The tile that has `extents` indices of each axis, and rows of the last `row_axes` axes.
constexpr TileShape stacked_tile(const Task& task, const Dims& extents, int row_axes) {
  const Dims& dims = task.shape.dims;
  const int axis = split_axis_of(dims, extents);
  StackData stack{{}, static_cast<std::uint8_t>(row_axes), stack_row_granule(task)};
  UbSplit split = split_axis(dims, axis, extents[axis]);
  split.fused_product = split.ub_outer;
  for (const int earlier : below(axis)) {
    stack.extents[earlier] = static_cast<std::uint16_t>(extents[earlier]);
    split.fused_product *= ceil_div(dims[earlier], extents[earlier]);
  }
  TileShape tile = stacked(dims, tile_shape(dims, split, task.cores), stack);
  if (tile.block_former > 1) {
    tile.order = order_loop(task, cuts_of(task, axis), cut_of(tile));
  }
  return tile;
}

/// What `SplitCost` is for other tiles: the terms of `Cost` that do not depend on the loads.
class StackCost {
 public:
  constexpr StackCost(const Task& task, const TileShape& tile) : task_(task), tile_(tile) {}

  /// The tiles of a stack seldom start on a line, so each pays the surcharge.
  [[nodiscard]] constexpr Cost at(const Cut& cut) const {
    const double tiles = real(cut.tiles);
    const auto elems = static_cast<double>(elems_in_first(task_, tile_, tile_.block_former));
    double tile_elems = 1;
    for (const int axis : below(task_.shape.dims.size())) {
      tile_elems *= static_cast<double>(tile_.extent(task_.shape.dims, axis));
    }
    const double padded_elems = whole_part(elems * static_cast<double>(tile_.elems) / tile_elems);
    Cost cost;
    cost.tiles = tiles * (cost_of_one_tile(task_) - step_cost_per_tile(task_));
    cost.vector_cycles =
        tiles * step_cost_per_tile(task_) + whole_part(padded_elems * step_cost_per_elem(task_));
    cost.transfers = elems * task_.streams.bytes_per_elem +
                     tiles * task_.chip.rates.off_line_bytes * task_.streams.count;
    for (const int i : Members(task_.stretched())) {
      const double share = whole_part(elems * task_.read_bytes(i) / times_repeated(task_, i));
      const double read = whole_part(elems * task_.read_bytes(i) / times_repeated_in_tile(i) *
                                     loads_per_core(i, cut) / tiles);
      cost.transfers += share;
      cost.rereads += read > share ? read - share : 0;
    }
    if (task_.attempt == Attempt::in_pieces) {
      cost.rereads += elems * bytes_of_further_passes();
    }
    return cost;
  }

  /// An input is loaded again when it moves, and when the tiles change their size.
  [[nodiscard]] constexpr double loads_per_core(int input, const Cut& cut) const {
    const Dims& dims = task_.shape.dims;
    Count group = 1;
    for (const int position : below(tile_.ub_split_axis + 1)) {
      const int axis = tile_.order.axes[position];
      const Count steps = tile_.loop_count(dims, axis);
      if (steps > 1 && !task_.is_broadcast(input, axis)) {
        break;
      }
      if (dims[axis] % tile_.extent(dims, axis) != 0) {
        group *= steps / 2;
        break;
      }
      group *= steps;
    }
    return detail::loads_per_core(cut, group, tile_.fused_product);
  }

 private:
  /// For each element. An input that is broadcast along the row stays in UB.
  [[nodiscard]] constexpr double bytes_of_further_passes() const {
    std::int64_t bytes = 0;
    for (const int i : below(task_.shape.input_count)) {
      if (!task_.is_broadcast(i, tile_.ub_split_axis)) {
        bytes += task_.read_bytes(i) * larger(task_.signature.work.long_rows.reads[i] - 1, 0);
      }
    }
    return static_cast<double>(bytes);
  }

  [[nodiscard]] constexpr double times_repeated_in_tile(int input) const {
    double times = 1;
    for (const int axis : below(task_.shape.dims.size())) {
      if (task_.is_broadcast(input, axis)) {
        times *= static_cast<double>(tile_.extent(task_.shape.dims, axis));
      }
    }
    return times;
  }

  const Task& task_;
  const TileShape& tile_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
