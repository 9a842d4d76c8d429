#pragma once

#include <cstdint>

#include "evaluate.hpp"
#include "row_search.hpp"
#include "split/balanced.hpp"
#include "split/reference.hpp"
#include "stack_search.hpp"

// A load depends on the tile, and its buffers take UB, so the split and the loads are settled
// together. Each `fit_` function leaves the layout of the tile that it chooses in `layout`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The split of a task, with the buffer figures that CANN's formulas use.
struct Tiling {
  TileShape tile{};
  Buffers buffers{};
  std::int64_t max_elem_num = 0;
  double cost = 0;  ///< Set by the search only.
};

/// The caller's `buffer_num`. Else two buffers for each tensor, and enough for the temporaries and
/// the intermediate results.
constexpr Buffers first_buffers(const Task& task) {
  if (!task.strategy.derived) {
    return Buffers{task.options.buffer_num, task.reserved_bytes};
  }
  const Signature& signature = task.signature;
  std::uint32_t tensors = signature.outputs.size();
  std::uint32_t other_bytes = 0;
  for (const int i : below(task.shape.input_count)) {
    tensors += contains(task.scalars | signature.work.unread_indices, i) ? 0 : 1;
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

/// CANN's formulas, or the lightest split that fits the same buffers.
constexpr Result<Tiling> fit_given_buffers(Layout& layout, const Task& task) {
  const Buffers buffers = first_buffers(task);
  const std::int64_t capacity = buffer_capacity(task, buffers);
  if (capacity == 0) {
    return too_small_for(task, buffers);
  }
  SizedTile sized = split_reference(task, buffers);
  if (task.strategy.balanced) {
    sized.max_elem_num = larger(sized.max_elem_num, capacity);
    sized.tile = lightest_split(task, sized.max_elem_num, sized.tile);
  }
  evaluate(layout, task, sized.tile);
  return Tiling{sized.tile, buffers, sized.max_elem_num};
}

/// What the loads need beyond `buffer_num` buffers is reported in `extra_size`, so that CANN's
/// formulas give the same split from the two.
constexpr Result<Tiling> fit_reference(Layout& layout, const Task& task) {
  Buffers buffers = first_buffers(task);
  if (buffer_capacity(task, buffers) == 0) {
    return too_small_for(task, buffers);
  }
  const std::int64_t granule = capacity_granule(task);
  const std::int64_t budget = task.usable_bytes;
  for (std::int64_t attempt = 0;; ++attempt) {
    const SizedTile sized = split_reference(task, buffers);
    evaluate(layout, task, sized.tile);
    const std::int64_t needed = layout.needed_bytes;
    if (needed <= budget) {
      return Tiling{sized.tile, buffers, sized.max_elem_num};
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

/// Each buffer is as large as what it holds. `buffer_num` and `extra_size` describe their total.
constexpr Tiling searched_tiling(const Layout& layout, const Task& task, const ScoredTile& best) {
  const std::int64_t buffer_bytes = best.tile.elems * task.widest_bytes;
  Buffers buffers = first_buffers(task);
  buffers.count = larger(1, smaller(buffers.count, layout.needed_bytes / buffer_bytes));
  buffers.extra_size += larger(0, layout.needed_bytes - buffers.count * buffer_bytes);
  return Tiling{best.tile, buffers, best.tile.elems, best.cost};
}

constexpr ScoredTile search_stack(Layout& layout, const Task& task) {
  if (!task.signature.roles.whole_rows) {
    return StackSearch(layout, task).run();
  }
  return task.attempt == Attempt::in_pieces ? search_pieces(layout, task)
                                            : search_whole_rows(layout, task);
}

constexpr Result<Tiling> fit_stack(Layout& layout, const Task& task) {
  const ScoredTile best = search_stack(layout, task);
  if (best.cost >= no_score) {
    return refuse(Errc::ub_too_small, task.usable_bytes, layout.needed_bytes);
  }
  return searched_tiling(layout, task, best);
}

/// The search for the cheapest tile that fits UB, over all axes.
class TileSearch {
 public:
  constexpr TileSearch(Layout& layout, const Task& task)
      : layout_(layout),
        task_(task),
        most_elems_(max_tile_elems(task)),
        streams_alone_{static_cast<double>(task.shape.elems) *
                           (task.streams.bytes_per_elem + step_cost_per_elem(task)) /
                           static_cast<double>(task.cores),
                       cost_of_one_tile(task)} {}

  constexpr Result<Tiling> run() {
    // Outer axes come first, so that ties go to tiles of whole rows.
    for (const int axis : below(task_.shape.dims.size())) {
      try_axis(cuts_of(task_, axis));
    }
    if (least_cost_ >= no_score) {
      return refuse(Errc::ub_too_small, task_.usable_bytes, layout_.needed_bytes);
    }
    if (!layout_is_of_best_) {
      evaluate(layout_, task_, best_);
    }
    return searched_tiling(layout_, task_, {best_, least_cost_});
  }

 private:
  constexpr void try_axis(const AxisCuts& cuts) {
    const Count least = cuts.granule < cuts.extent ? cuts.granule : cuts.extent;
    Count most = cuts.most_rows(most_elems_);
    if (most == 0 && cuts.after == 1) {
      most = least;
    }
    if (most == 0 || streams_alone_.rules_out(cuts.at(most), least_cost_)) {
      return;
    }
    const bool saves_ub = task_.strategy.saves_ub;
    const SplitCost split(task_, cuts, order_loop(task_, cuts, cuts.at(most)));
    for (std::int64_t attempt = 0;; ++attempt) {
      const Scored cut = saves_ub ? Scored{most, split.at(cuts.at(most)).total()}
                                  : cheapest_cut(task_, split, most, least_cost_);
      if (cut.rows == 0) {
        return;
      }
      const TileShape tile = tile_shape(task_, cuts, cut.rows, split.order());
      const double cost =
          cut.score + place_steps(layout_, task_, tile, split, !saves_ub).cost.total();
      layout_is_of_best_ = layout_.fits() && cost < least_cost_;
      if (layout_is_of_best_) {
        best_ = tile;
        least_cost_ = cost;
      }
      if (layout_.fits() || cut.rows <= least) {
        return;
      }
      const std::int64_t next =
          saves_ub ? tile.elems - 1
                   : smaller_tile(tile.elems, layout_.needed_bytes, layout_.usable_bytes, attempt);
      most = at_least(cuts.most_rows(next), least);
    }
  }

  Layout& layout_;
  const Task& task_;
  std::int64_t most_elems_;
  Bound streams_alone_;
  TileShape best_{};
  double least_cost_ = no_score;
  bool layout_is_of_best_ = false;
};

constexpr Result<Tiling> fit_tiles(Layout& layout, const Task& task) {
  if (task.shape.elems == 0) {  // It has no tiles, and its operands have no buffers.
    Placer(layout, task, {}, false).finish();
    return Tiling{{}, first_buffers(task)};
  }
  if (task.stacks) {
    return fit_stack(layout, task);
  }
  if (!task.strategy.derived) {
    return fit_given_buffers(layout, task);
  }
  return task.strategy.balanced ? TileSearch(layout, task).run() : fit_reference(layout, task);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
