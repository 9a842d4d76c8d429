#pragma once

#include <cstdint>
#include <string>

#include "../make_plan.hpp"
#include "formatters.hpp"

// The arithmetic of the UB split and the core split, with its numbers filled in.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline bool has_rows_in_pieces(const Plan& plan) {
  return plan.internal.attempt == Attempt::in_pieces;
}

inline std::string explain_buffers(const Plan& plan) {
  const Task task = task_of(plan);
  std::string text = fmt::format("  buffer_num    = {} ({}), extra_size = {}", plan.buffer_num,
                                 task.strategy.derived ? "derived" : "given", plan.extra_size);
  if (plan.extra_size != task.reserved_bytes) {
    text += fmt::format(" ({} reserved, the rest so that the loads fit)", task.reserved_bytes);
  }
  return text + fmt::format("; types of {} to {} B\n", task.narrowest_bytes, task.widest_bytes);
}

inline std::string explain_capacity(const Plan& plan) {
  const Task task = task_of(plan);
  const std::int64_t capacity = buffer_capacity(task, {plan.buffer_num, plan.extra_size});
  std::string text = fmt::format(
      "  max_elem_num  = ({} - {}) / ({} * {}), down to a multiple of {} = {}\n", plan.soc.ub_bytes,
      plan.extra_size, plan.buffer_num, task.widest_bytes, capacity_granule(task), capacity);
  if (plan.max_elem_num != capacity) {
    text += fmt::format("                  prefer_multi_core moves it in steps of 128 to {}\n",
                        plan.max_elem_num);
  }
  if (task.row_granule != 1) {
    text +=
        fmt::format("  row_pitch     = {}, up to a multiple of {} / {} = {}\n", plan.dims.back(),
                    plan.options.row_align, task.narrowest_bytes, plan.row_pitch);
  }
  return text;
}

inline std::string explain_one_dim_former(const Plan& plan) {
  const Task task = task_of(plan);
  const std::int64_t width = task.widest_bytes;
  if (plan.ub_former == plan.max_elem_num) {
    return fmt::format("  ub_former     = max_elem_num = {}\n", plan.ub_former);
  }
  if (plan.options.one_dim_align == 512) {
    return fmt::format(
        "  ub_former     = max({} / {} cores, down to a multiple of {}; 512 / {}) = {}\n",
        plan.elems, plan.soc.cores, capacity_granule(task), task.narrowest_bytes, plan.ub_former);
  }
  return fmt::format(
      "  Tiles of {} would keep under half of the {} cores busy, so they shrink:\n"
      "  ub_former     = max(2 * {} / {} * {} B, up to 128; 8192 / {} B, down to 128; 128) / {} = "
      "{}\n",
      plan.max_elem_num, plan.soc.cores, plan.elems, plan.soc.cores, width, plan.buffer_num, width,
      plan.ub_former);
}

inline std::string explain_reference_former(const Plan& plan) {
  const int axis = plan.ub_split_axis;
  const std::int64_t after = padded_elems_after(task_of(plan), axis);
  const std::int64_t from_axis = saturating_mul(after, plan.dims[axis]);
  return fmt::format("  ub_split_axis = {}: {} * {} = {} elements {}\n", axis, plan.dims[axis],
                     after, from_axis, from_axis > plan.max_elem_num ? "do not fit" : "all fit") +
         fmt::format("  ub_former     = {} / {} = {}\n", plan.max_elem_num, after, plan.ub_former);
}

inline std::string explain_stack(const Plan& plan) {
  const Task task = task_of(plan);
  const Stack stack = stack_of(plan.dims, tile_shape_of(plan));
  return fmt::format(
      "  The tensors lie in different orders, so the search over {} cores chose a tile on two "
      "axes\n"
      "  tile_dims     = {}: in UB, {} row{} of {} elements, {} apart\n"
      "  ub_split_axis = {}, ub_former = {}\n",
      task.cores, plan.tile_dims(), stack.rows(), stack.rows() == 1 ? "" : "s",
      stack.elems_in(stack.first_row_axis, stack.rank), stack.pitch(), plan.ub_split_axis,
      plan.ub_former);
}

inline std::string explain_whole_rows(const Plan& plan) {
  const Stack stack = stack_of(plan.dims, tile_shape_of(plan));
  return fmt::format(
      "  The search over {} cores chose a tile of whole rows, as it does under either policy\n"
      "  tile_dims     = {}: in UB, {} row{} of {} elements, {} apart\n"
      "  ub_split_axis = {}, ub_former = {}\n",
      task_of(plan).cores, plan.tile_dims(), stack.rows(), stack.rows() == 1 ? "" : "s",
      plan.dims.back(), stack.pitch(), plan.ub_split_axis, plan.ub_former);
}

inline std::string explain_pieces(const Plan& plan) {
  return fmt::format(
      "  A row of {} elements does not fit UB, so a tile is a piece of one row\n"
      "  passes        = {}: {}\n"
      "  ub_split_axis = {}, ub_former = {}: the largest power of two that fits\n",
      plan.dims.back(), plan.passes,
      plan.passes == 1 ? "a core goes along each row once"
                       : "a core goes along each row that often, and each pass runs only the calls "
                         "that it needs",
      plan.ub_split_axis, plan.ub_former);
}

inline std::string explain_ub_split(const Plan& plan) {
  const Task task = task_of(plan);
  std::string text = explain_buffers(plan);
  const bool balanced = task.strategy.balanced;
  if (!balanced || !task.strategy.derived) {
    text += explain_capacity(plan);
  }
  if (plan.reason == Reason::whole_rows) {
    text += has_rows_in_pieces(plan) ? explain_pieces(plan) : explain_whole_rows(plan);
  } else if (task.stacks) {
    text += explain_stack(plan);
  } else if (balanced) {
    text += fmt::format(
        "  The search over {} cores chose ub_split_axis = {} and ub_former = {}: tiles of {} "
        "elements\n",
        task.cores, plan.ub_split_axis, plan.ub_former, tile_shape_of(plan).elems);
  } else {
    text += plan.branch == Branch::one_dim ? explain_one_dim_former(plan)
                                           : explain_reference_former(plan);
  }
  const std::int64_t extent = plan.dims[plan.ub_split_axis];
  return text +
         fmt::format("  ub_outer      = ceil({} / {}) = {}\n", extent, plan.ub_former,
                     plan.ub_outer) +
         fmt::format("  ub_tail       = {} - {} * {} = {}\n", extent, plan.ub_outer - 1,
                     plan.ub_former, plan.ub_tail);
}

/// All pieces of a row go to one core.
inline std::string explain_row_shares(const Plan& plan) {
  return fmt::format(
      "  block_former  = ceil({} rows / {}) * {} pieces = {}, because a core takes whole rows\n",
      plan.fused_product / plan.ub_outer, task_of(plan).cores, plan.ub_outer, plan.block_former);
}

inline std::string explain_core_split(const Plan& plan) {
  const Task task = task_of(plan);
  const std::int64_t tiles = plan.fused_product;
  std::string text =
      fmt::format("  fused_product = {} * {} = {}\n", tiles / plan.ub_outer, plan.ub_outer, tiles);
  std::int64_t cores = plan.soc.cores;
  if (task.strategy.balanced) {
    cores = task.cores;
  } else if (plan.sch_mode == 202) {
    text += fmt::format(
        "  At least two tiles a core: ceil({0} / max(2, ceil({0} / {1}))) = {2} cores\n", tiles,
        cores, plan.used_cores());
    cores = plan.used_cores();
  }
  text += has_rows_in_pieces(plan) ? explain_row_shares(plan)
                                   : fmt::format("  block_former  = ceil({} / {}) = {}\n", tiles,
                                                 cores, plan.block_former);
  return text +
         fmt::format("  block_num     = ceil({} / {}) = {}\n", tiles, plan.block_former,
                     plan.used_cores()) +
         fmt::format("  block_tail    = {} - {} * {} = {}\n", tiles, plan.used_cores() - 1,
                     plan.block_former, plan.block_tail);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
