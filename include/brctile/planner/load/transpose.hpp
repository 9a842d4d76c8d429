#pragma once

#include "../../shared/load/transpose.hpp"
#include "plain.hpp"

// The load and the store of every operand of a stacked tile. shared/load/transpose.hpp describes
// the method, and this file chooses the route.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Fit transpose_fits(const LoadSite& site) { return certain_if(site.task.stacks); }

/// The loops around a vector call, of which the call itself does the longest.
class Repeats {
 public:
  constexpr void add(Count count) {
    all_ *= count;
    longest_ = at_least(longest_, count);
  }
  /// The start of each call is counted as cycles, because it keeps the vector unit busy.
  [[nodiscard]] constexpr Count cycles(const Task& task, Count each_repeat) const {
    const Count calls = all_ / longest_ * ((longest_ + max_repeats - 1) / max_repeats);
    return calls * task.chip.rates.call_cycles + all_ * each_repeat;
  }

 private:
  Count all_ = 1;
  Count longest_ = 1;
};

constexpr Count turn_cycles(const Task& task, const Passage& passage, const Placement& before,
                            const Run& run) {
  Repeats rest;
  rest.add(units_for(passage.box.size_of(before.run), passage.per_block()));
  for (const int axis : below(max_box_rank)) {
    rest.add(passage.is_outside(axis, before, run) ? passage.box.extents[axis] : 1);
  }
  const Periods periods = periods_of(passage, run);
  Repeats periodic = rest;
  periodic.add(periods.count);
  const Count calls = passage.reads_high_halves(before.run) ? 2 : 1;
  const Count each_repeat = Rates::transpose_cycles / (passage.lane_bytes == 1 ? 2 : 1);
  return calls * (periods.lanes / turn_runs * periodic.cycles(task, each_repeat) +
                  units_for(periods.rest, turn_runs) * rest.cycles(task, each_repeat));
}

constexpr Count placing_cycles(const Task& task, const Passage& passage) {
  Repeats runs;
  for (const int axis : below(max_box_rank)) {
    runs.add(passage.to.run.has(axis) ? 1 : passage.box.extents[axis]);
  }
  const Count run_bytes = Count{passage.box.size_of(passage.to.run)} * passage.lane_bytes;
  const Count last_piece = passage.route.fold_size != 0 ? task.chip.rates.call_cycles : 0;
  return runs.cycles(task, repeats_for(run_bytes)) + last_piece;
}

struct PricedRoute {
  Route route{};
  Count cycles = 0;
  Count price = 0;
};

/// Scratch makes the tiles smaller and their bursts shorter. This many bytes of it weigh as much as
/// a byte of `Cost`. The figure is our own tuning.
inline constexpr Count scratch_bytes_per_cost = 8;

constexpr PricedRoute priced(const Task& task, Passage unfolded, std::uint8_t turns,
                             std::uint16_t fold_size = 0, std::uint8_t fold_axis = 0) {
  const Route route{fold_size, fold_axis, turns, unfolded.route.burst_axes};
  unfolded.route = route;
  const Passage passage = folded(unfolded);
  Count cycles = placing_cycles(task, passage);
  Count scratch_bytes = 0;
  Placement placement = passage.from;
  for (std::uint32_t turn = 1; turn <= route.turns; ++turn) {
    const Placement next = passage.turned(placement, turn);
    cycles += turn_cycles(task, passage, placement, next.run);
    scratch_bytes += Count{next.size} * passage.lane_bytes;
    placement = next;
  }
  return {route, cycles, cycles * task.bytes_per_cycle + scratch_bytes / scratch_bytes_per_cost};
}

/// A size that cuts `axis` into at most `pieces`, or 0 if it cannot be folded. Where
/// the source is broadcast, only one piece is turned, and one repeat of Copy is enough for it.
constexpr std::uint16_t fold_size_for(const Passage& unfolded, std::uint32_t axis,
                                      std::uint32_t pieces) {
  const std::uint32_t granule = axis < max_collapsed_rank ? fold_granule(unfolded, axis) : 0;
  if (granule == 0) {
    return 0;
  }
  const std::uint32_t extent = unfolded.box.extents[axis];
  const std::uint32_t wanted =
      unfolded.from.steps[axis] == 0
          ? units_for(repeat_bytes / unfolded.lane_bytes, unfolded.to.steps[axis])
          : units_for(extent, pieces);
  const std::uint32_t size = odd_pitch(wanted, granule);
  return static_cast<std::uint16_t>(size < extent ? size : 0);
}

/// Tries each number of turns, without a fold, and with a fold of the outermost axis of each run.
constexpr PricedRoute cheapest_route(const Task& task, const Passage& unfolded) {
  const Run runs[] = {unfolded.to.run, unfolded.from.run};
  const std::uint8_t fewest = (runs[0].set & runs[1].set) == 0 ? 1 : 2;
  PricedRoute best = priced(task, unfolded, fewest);
  const auto consider = [&](const PricedRoute& other) {
    if (other.price < best.price) {
      best = other;
    }
  };
  if (fewest == 1 && unfolded.box.size_of(runs[0]) >= turn_runs &&
      unfolded.box.size_of(runs[1]) >= turn_runs) {
    return best;
  }
  if (fewest == 2) {
    consider(priced(task, unfolded, max_turns));
  }
  // Sixteen pieces fill a call. Single bytes need twice as many to fill the blocks of the scratch.
  const std::uint32_t most_pieces = round_up(turn_runs, unfolded.per_block());
  for (const Run& run : runs) {
    for (std::uint32_t pieces = turn_runs; run.count != 0 && pieces <= most_pieces; pieces *= 2) {
      const auto axis = static_cast<std::uint8_t>(run.outermost());
      // Pieces of an axis that varies are of use only as the run between two turns.
      const std::uint8_t turns = unfolded.from.steps[axis] == 0 ? fewest : 2;
      if (const std::uint16_t size = fold_size_for(unfolded, axis, pieces); size != 0) {
        consider(priced(task, unfolded, turns, size, axis));
      }
    }
  }
  return best;
}

/// The elements in a burst, as a mean over full tiles and tails.
constexpr std::uint32_t mean_burst_elems(const StackedOperand& operand) {
  const Run& burst = operand.burst;
  const std::uint32_t elems = operand.box().size_of(burst);
  if (burst.count == 0 || burst.outermost() == pair_axis) {
    return elems;
  }
  const std::int64_t extent = operand.stack->dims[burst.outermost()];
  const std::uint32_t piece = operand.stack->extents[burst.outermost()];
  return elems / piece * static_cast<std::uint32_t>(extent / ceil_div(extent, piece));
}

/// A stack can trade the length of one operand's bursts for that of another's. So a burst that is
/// almost long enough counts for less than a very short one, but at least for half.
constexpr Count weight_of_short_bursts(const Geometry& bursts, std::uint32_t mean_elems) {
  const std::uint32_t bytes = mean_elems * bursts.source_bytes;
  if (bytes >= Rates::burst_bytes) {
    return 0;
  }
  const Count weight =
      at_most(Rates::burst_bytes - bytes + Rates::burst_bytes / 2, Rates::burst_bytes);
  return (bursts.source_elems / bursts.run_elems - 1) * weight / Rates::burst_bytes;
}

/// For bursts of the operand's `burst_axes` innermost axes.
constexpr LoadPlan plan_bursts(const LoadSite& site, StackedOperand operand,
                               std::uint32_t burst_axes) {
  const bool is_store = site.operand >= max_inputs;
  operand.set_route({0, 0, 0, static_cast<std::uint16_t>(burst_axes)});
  const bool turns = !stages_rows(operand);
  operand.route.turns = turns ? 1 : 0;
  Geometry bursts{};
  std::uint32_t stage_strides[max_collapsed_rank] = {};
  Count stage_elems = describe_bursts(bursts, stage_strides, operand);
  const bool is_plain_copy = !turns && !bursts.is_broadcast;
  LoadPlan plan = without_buffers(site, is_plain_copy ? Load::copy : Load::transpose);
  plan.route = operand.route;
  plan.each_load = fetch_effort(bursts);
  plan.each_load.bursts = weight_of_short_bursts(bursts, mean_burst_elems(operand));
  if (is_plain_copy) {
    plan.result = site.is_prepared() ? Area::prepared : Area::stage;
  } else {
    const Passage passage = unfolded_passage(operand, is_store, block_bytes);
    const PricedRoute chosen =
        turns ? cheapest_route(site.task, passage) : priced(site.task, passage, 0);
    plan.route = operand.route = chosen.route;
    plan.each_load.cycles = chosen.cycles;
    const StackedSizes sizes = sizes_of(operand, is_store);
    stage_elems = sizes.stage_elems;
    plan.bytes[Area::tile] = (operand.has_pairs ? 2 : 1) *
                             whole_units(Count{sizes.tile_elems} * plan.tile_bytes, repeat_bytes);
    plan.bytes[Area::blocks] = sizes.scratch_bytes[0];
    plan.bytes[Area::padded] = sizes.scratch_bytes[1];
  }
  size_stage(plan, site, stage_elems);
  return plan;
}

/// The longest bursts are not always best: shorter ones may follow the rows of the tile, or have
/// fewer axes in common with them. So each length is tried, down to the first that is short.
constexpr LoadPlan plan_transpose(const LoadSite& site, Load /*load*/) {
  const Task& task = site.task;
  if (site.operand < max_inputs && !site.needs_stage && task.has_one_element(site.operand)) {
    return without_buffers(site, Load::duplicate);
  }
  const Stack stack = stack_of(task.shape.dims, site.tile);
  const StackedOperand operand = stacked_operand(site, stack);
  const Run longest = operand.longest_run();
  LoadPlan best = plan_bursts(site, operand, longest.count);
  const BitSet in_row = operand.row().set;
  for (std::uint32_t axes = longest.count; axes-- > 1;) {
    if (best.route.turns == 0 || (longest.innermost(axes + 1).set & in_row) == 0) {
      break;
    }
    const LoadPlan shorter = plan_bursts(site, operand, axes);
    if (price(site, shorter) < price(site, best)) {
      best = shorter;
    }
    if (shorter.each_load.bursts != 0) {
      break;
    }
  }
  return best;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
