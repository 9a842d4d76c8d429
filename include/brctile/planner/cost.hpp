#pragma once

#include <cstdint>

#include "../cost.hpp"
#include "split/order.hpp"

// The weights of `Cost`, and the terms that follow from the split alone. The numbers are whole or
// quotients of whole numbers, so every compiler computes the same doubles.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// `tile_cost_bytes` is fitted to the vendor's Add without double buffering, for one tensor. Each
/// stream pays this share of it. The share is tuned for balance on real shapes; no vendor figure
/// gives it.
inline constexpr double tile_cost_share = 0.5;

constexpr Cost sum_of(const Cost& a, const Cost& b) {
  return {a.transfers + b.transfers, a.rereads + b.rereads, a.calls + b.calls,
          a.vector_cycles + b.vector_cycles, a.tiles + b.tiles};
}

/// What a load does, counted.
struct Effort {
  std::uint64_t calls = 0;
  std::uint64_t bursts = 0;  ///< Those that move nothing that is needed, or too little.
  std::uint64_t cycles = 0;

  constexpr Effort& operator+=(const Effort& more) {
    calls += more.calls;
    bursts += more.bursts;
    cycles += more.cycles;
    return *this;
  }

  /// A short burst costs as much as a whole one.
  [[nodiscard]] constexpr double call_bytes(const Task& task) const {
    return real(calls * task.chip.rates.call_cycles * task.bytes_per_cycle +
                bursts * Rates::burst_bytes);
  }
  [[nodiscard]] constexpr double vector_bytes(const Task& task) const {
    return real(cycles * task.bytes_per_cycle);
  }
};

/// A core's work: its elements in the widest type, and the fixed cost of its tiles.
constexpr std::int64_t work_bytes(const Task& task, std::int64_t elems, std::int64_t tiles) {
  return saturating_add(saturating_mul(elems, task.widest_bytes),
                        saturating_mul(tiles, task.options.tile_cost_bytes));
}

// A formula's own calls.
constexpr double step_cost_per_tile(const Task& task) {
  return real(task.step_cycles.fixed * task.bytes_per_cycle);
}
constexpr double step_cost_per_elem(const Task& task) {
  return real(task.step_cycles.slope * task.bytes_per_cycle) / slope_elems;
}

constexpr double cost_of_one_tile(const Task& task) {
  return static_cast<double>(task.options.tile_cost_bytes) * tile_cost_share * task.streams.count +
         step_cost_per_tile(task);
}

/// How many output elements each element of an input serves.
constexpr double times_repeated(const Task& task, int input) {
  double times = 1;
  for (const int axis : below(task.shape.dims.size())) {
    times *= task.is_broadcast(input, axis) ? static_cast<double>(task.shape.dims[axis]) : 1;
  }
  return times;
}

/// The bytes of all inputs and outputs, each once.
constexpr double tensor_bytes(const Task& task) {
  const auto elems = static_cast<double>(task.shape.elems);
  double bytes = elems * task.streams.bytes_per_elem;
  for (const int i : Members(task.stretched())) {
    bytes += elems * task.read_bytes(i) / times_repeated(task, i);
  }
  for (const int output : Members(task.signature.roles.per_row)) {
    bytes += elems * task.signature.element_bytes(output) / times_repeated(task, output);
  }
  return bytes;
}

/// What the streams pay for tiles that do not start on a line, for any cut of one axis.
class LineCost {
 public:
  constexpr LineCost(const Task& task, const AxisCuts& cuts)
      : rows_per_line_(
            steps_to_align(cuts.after, Rates::line_bytes / task.streams.narrowest_bytes)),
        row_bytes_(cuts.after * task.streams.bytes_per_elem),
        surcharge_(Count{task.chip.rates.off_line_bytes} * task.streams.count),
        axis_starts_on_lines_(cuts.before == 1 || (cuts.extent & (rows_per_line_ - 1)) == 0) {}

  [[nodiscard]] constexpr Count per_tile(const Cut& cut) const {
    return axis_starts_on_lines_ && (cut.pieces == 1 || rows_to_next_line(cut.rows) == 0)
               ? 0
               : surcharge_;
  }

  /// The next larger tile that starts on lines, if its added rows cost less than the lines do. It
  /// has at most `most_rows` rows, and is at most a thirty-second larger, to keep the cores in
  /// balance.
  [[nodiscard]] constexpr Count rounded_up(Count rows, Count most_rows) const {
    const Count added = rows_to_next_line(rows);
    return axis_starts_on_lines_ && added <= rows / 32 && rows + added <= most_rows &&
                   added * row_bytes_ < surcharge_
               ? rows + added
               : rows;
  }

 private:
  [[nodiscard]] constexpr Count rows_to_next_line(Count rows) const {
    return (0 - rows) & (rows_per_line_ - 1);
  }

  Count rows_per_line_;  ///< A power of two.
  Count row_bytes_;
  Count surcharge_;
  bool axis_starts_on_lines_;
};

/// The terms of `Cost` that do not depend on the loads, for any cut of one axis. The loads can only
/// add to them. What is the same for every cut is worked out once.
class SplitCost {
 public:
  constexpr SplitCost(const Task& task, const AxisCuts& cuts, const LoopOrder& order)
      : task_(task),
        cuts_(cuts),
        order_(order),
        group_(tiles_on_one_piece(task.shape.dims, order, cuts.axis)),
        lines_(task, cuts),
        step_per_tile_(step_cost_per_tile(task)),
        step_per_elem_(step_cost_per_elem(task)),
        tile_cost_(cost_of_one_tile(task) - step_per_tile_) {
    for (const int i : Members(task.stretched())) {
      const double bytes = task.read_bytes(i);
      readers_[i] =
          Reader{sharing_of(task, order, cuts.axis, i),
                 bytes * source_elems_after(task, cuts.axis, i), bytes / times_repeated(task, i)};
    }
  }

  [[nodiscard]] constexpr const AxisCuts& cuts() const { return cuts_; }
  [[nodiscard]] constexpr const LoopOrder& order() const { return order_; }
  [[nodiscard]] constexpr const LineCost& lines() const { return lines_; }

  /// L2 serves a re-read four times as fast as memory, but cores that read one line wait for each
  /// other, so a re-read counts in full.
  [[nodiscard]] constexpr Cost at(const Cut& cut) const {
    const double tiles = real(cut.tiles);
    const double rows = real(cuts_.rows_in_first(cut, cut.tiles, group_));
    const double elems = rows * real(cuts_.after);
    Cost cost;
    cost.tiles = tiles * tile_cost_;
    cost.vector_cycles = tiles * step_per_tile_ + whole_part(elems * step_per_elem_);
    cost.transfers = elems * task_.streams.bytes_per_elem + tiles * real(lines_.per_tile(cut));
    for (const int i : Members(task_.stretched())) {
      const Reader& reader = readers_[i];
      const double share = whole_part(elems * reader.bytes_per_output_elem);
      // A tail reads less of an input that varies along the split axis.
      const double read = reader.bytes_per_row * loads_per_core(i, cut) *
                          (reader.sharing.varies ? rows : tiles) / tiles;
      cost.transfers += share;
      cost.rereads += read > share ? read - share : 0;
    }
    return cost;
  }

  /// No cut costs less, apart from its tiles.
  [[nodiscard]] constexpr double least_cost() const {
    const double elems = static_cast<double>(task_.shape.elems) / real(cuts_.cores);
    double bytes =
        whole_part(elems * task_.streams.bytes_per_elem) + whole_part(elems * step_per_elem_);
    for (const int i : Members(task_.stretched())) {
      const double share = whole_part(elems * readers_[i].bytes_per_output_elem);
      bytes += share > readers_[i].bytes_per_row ? share : readers_[i].bytes_per_row;
    }
    return bytes;
  }

  [[nodiscard]] constexpr double loads_per_core(int input, const Cut& cut) const {
    if (!contains(task_.stretched(), input)) {
      return real(cut.tiles);
    }
    return detail::loads_per_core(cut, readers_[input].sharing.group(cut.pieces),
                                  cuts_.before * cut.pieces);
  }

 private:
  struct Reader {
    Sharing sharing{};
    /// For a whole tile, if the input does not vary along the split axis.
    double bytes_per_row = 0;
    double bytes_per_output_elem = 0;
  };

  const Task& task_;
  AxisCuts cuts_;
  LoopOrder order_;
  Count group_;
  LineCost lines_;
  double step_per_tile_;
  double step_per_elem_;
  double tile_cost_;
  Reader readers_[max_inputs]{};
};

}  // namespace detail
BRCTILE_END_NAMESPACE
