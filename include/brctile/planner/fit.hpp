#pragma once

#include <cstdint>

#include "evaluate.hpp"
#include "split/balanced.hpp"
#include "split/reference.hpp"

// A load depends on the tile, and its buffers take UB, so the split and the loads are settled
// together.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The split and the loads of a task, with the buffer figures that CANN's formulas use.
struct Tiling {
  TileShape tile{};
  Loads loads{};
  Buffers buffers{};
  std::int64_t max_elem_num = 0;
  double cost = 0;  ///< Set by the search only.
};

/// The caller's `buffer_num`. Else two buffers for each tensor, and enough for the temporaries and
/// the intermediate results.
constexpr Buffers first_buffers(const Task& task) {
  if (!task.strategy.fits_layout) {
    return Buffers{task.options.buffer_num, task.reserved_bytes};
  }
  const Signature& signature = task.signature;
  std::uint32_t tensors = signature.outputs.size();
  std::uint32_t other_bytes = 0;
  for (const int i : below(task.shape.input_count)) {
    tensors += contains(task.scalars, i) ? 0 : 1;
    other_bytes += contains(task.prepared(), i) ? task.tile_bytes(i) : 0;
  }
  for (const DType dtype : signature.temporaries) {
    other_bytes += size_of(dtype);
  }
  return Buffers{
      2 * tensors + units_for(other_bytes, static_cast<std::uint32_t>(task.widest_bytes)),
      task.reserved_bytes};
}

constexpr Error too_small_for(const Task& task, const Buffers& buffers) {
  return refuse(Errc::ub_too_small, task.soc.ub_bytes - buffers.extra_size,
                saturating_mul(buffers.count, capacity_granule(task) * task.widest_bytes));
}

/// The next tile size to try, after a tile needed more than `budget`. Fixed costs make a step in
/// proportion too short, so each attempt steps a little further.
constexpr std::int64_t smaller_tile(std::int64_t elems, std::int64_t needed, std::int64_t budget,
                                    std::int64_t attempt) {
  const std::int64_t in_proportion = elems * budget / needed;
  return in_proportion - in_proportion * smaller(2 * attempt + 1, 32) / 64;
}

/// CANN's formulas, or the lightest split that fits the same buffers.
constexpr Result<Tiling> fit_given_buffers(const Task& task) {
  const Buffers buffers = first_buffers(task);
  const std::int64_t capacity = buffer_capacity(task, buffers);
  if (capacity == 0) {
    return too_small_for(task, buffers);
  }
  SizedTile sized = split_reference(task, buffers);
  if (task.strategy.searches) {
    sized.max_elem_num = larger(sized.max_elem_num, capacity);
    sized.tile = lightest_split(task, sized.max_elem_num, sized.tile);
  }
  return Tiling{sized.tile, evaluate(task, sized.tile).loads, buffers, sized.max_elem_num};
}

/// What the loads need beyond `buffer_num` buffers is reported in `extra_size`, so that CANN's
/// formulas give the same split from the two.
constexpr Result<Tiling> fit_reference(const Task& task) {
  Buffers buffers = first_buffers(task);
  if (buffer_capacity(task, buffers) == 0) {
    return too_small_for(task, buffers);
  }
  const std::int64_t granule = capacity_granule(task);
  const std::int64_t budget = kernel_budget(task);
  for (std::int64_t attempt = 0;; ++attempt) {
    const SizedTile sized = split_reference(task, buffers);
    const Evaluation evaluation = evaluate(task, sized.tile);
    const std::int64_t needed = evaluation.ub_bytes;
    if (needed <= budget) {
      return Tiling{sized.tile, evaluation.loads, buffers, sized.max_elem_num};
    }
    if (buffer_capacity(task, buffers) == granule) {
      return refuse(Errc::ub_too_small, budget, needed);
    }
    const std::int64_t next =
        task.strategy.saves_ub
            ? smaller(buffer_capacity(task, buffers) - granule, max_tile_elems(task) + granule)
            : smaller_tile(sized.tile.elems, needed, budget, attempt);
    const std::int64_t capacity = larger(align_down(next, granule), granule);
    buffers.extra_size = task.soc.ub_bytes - capacity * task.widest_bytes * buffers.count;
  }
}

/// A tile shape that was evaluated.
struct Candidate {
  TileShape tile{};
  Loads loads{};
  std::int64_t bytes = 0;
  double cost = no_score;  ///< Stays so if the tile does not fit.
};

/// The cheapest cut of one axis that fits UB, if it can beat `to_beat`.
constexpr Candidate fit_axis(const Task& task, const AxisCuts& cuts, double to_beat) {
  const std::int64_t budget = kernel_budget(task);
  const Count least = cuts.granule < cuts.extent ? cuts.granule : cuts.extent;
  Count most = cuts.most_rows(max_tile_elems(task));
  most = most == 0 && cuts.after == 1 ? least : most;
  const Bound streams_alone{static_cast<double>(task.shape.elems) *
                                (task.streams.bytes_per_elem + step_cost_per_elem(task)) /
                                real(cuts.cores),
                            cost_of_one_tile(task)};
  Candidate candidate;
  if (most == 0 || streams_alone.rules_out(cuts.at(most), to_beat)) {
    return candidate;
  }
  const SplitCost split(task, cuts, order_loop(task, cuts, cuts.at(most)));
  for (std::int64_t attempt = 0;; ++attempt) {
    const Scored cut = task.strategy.saves_ub ? Scored{most, split.at(cuts.at(most)).total()}
                                              : cheapest_cut(task, split, most, to_beat);
    if (cut.rows == 0) {
      return candidate;
    }
    candidate.tile = tile_shape(task, cuts, cut.rows, split.order());
    const Evaluation evaluation = evaluate_loads(task, candidate.tile, split);
    candidate.loads = evaluation.loads;
    candidate.bytes = evaluation.ub_bytes;
    candidate.cost = candidate.bytes <= budget ? cut.score + evaluation.cost.total() : no_score;
    if (candidate.bytes <= budget || cut.rows <= least) {
      return candidate;
    }
    most = cuts.most_rows(task.strategy.saves_ub ? candidate.tile.elems - 1
                                                 : smaller_tile(candidate.tile.elems,
                                                                candidate.bytes, budget, attempt));
    most = most < least ? least : most;
  }
}

/// Each buffer is as large as what it holds. `buffer_num` and `extra_size` describe their total.
constexpr Result<Tiling> fit_balanced(const Task& task) {
  Candidate best;
  // Outer axes come first, so that ties go to tiles of whole rows.
  for (const int axis : below(task.shape.dims.size())) {
    const Candidate candidate = fit_axis(task, cuts_of(task, axis), best.cost);
    if (candidate.cost < best.cost || best.cost >= no_score) {
      best = candidate;
    }
  }
  if (best.cost >= no_score) {
    return refuse(Errc::ub_too_small, kernel_budget(task), best.bytes);
  }
  const std::int64_t buffer_bytes = best.tile.elems * task.widest_bytes;
  Buffers buffers = first_buffers(task);
  buffers.count = larger(1, smaller(buffers.count, best.bytes / buffer_bytes));
  buffers.extra_size += larger(0, best.bytes - buffers.count * buffer_bytes);
  return Tiling{best.tile, best.loads, buffers, best.tile.elems, best.cost};
}

/// An empty output has no tiles.
constexpr Result<Tiling> fit_tiles(const Task& task) {
  if (task.shape.elems == 0) {
    Tiling none{{}, {}, first_buffers(task)};
    none.loads.resize(task.shape.input_count);
    return none;
  }
  if (!task.strategy.fits_layout) {
    return fit_given_buffers(task);
  }
  return task.strategy.searches ? fit_balanced(task) : fit_reference(task);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
