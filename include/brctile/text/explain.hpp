#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../inspect.hpp"
#include "../measures.hpp"
#include "explain_split.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Such as "input 1", "output 0, odd elements" or "Index<-1>".
inline std::string operand_name(const Plan& plan, int operand) {
  const Roles& roles = plan.internal.signature.roles;
  if (contains(roles.indices, operand)) {
    return fmt::format("Index<{}>", int{roles.axes[operand]});
  }
  const char* const parts[] = {", first half", ", second half", ", even elements",
                               ", odd elements"};
  const int part =
      (roles.is_in_pairs(operand) ? 2 : 0) + (contains(roles.seconds(), operand) ? 1 : 0);
  return fmt::format("{} {}{}", operand < max_inputs ? "input" : "output", roles.tensor_of(operand),
                     contains(roles.parts(), operand) ? parts[part] : "");
}

inline std::string explain_shapes(const Problem& problem) {
  std::string text = "Inputs\n";
  for (int i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    text += fmt::format("  input {}: {} {}", i, input.shape, input.dtype);
    text += input.first_axis < 0 ? "" : fmt::format(", from output axis {}", input.first_axis);
    text += input.strides.empty() ? "\n" : fmt::format(", strides {}\n", input.strides);
  }
  for (int i = 0; i < problem.output_strides.size(); ++i) {
    const Shape& strides = problem.output_strides[i];
    text += strides.empty() ? "" : fmt::format("  output {}: strides {}\n", i, strides);
  }
  return text;
}

/// Empty for an operand that is not looked up.
inline std::string lookup_note(const Plan& plan, int operand) {
  const Roles& roles = plan.internal.signature.roles;
  if (!contains(roles.tables, operand)) {
    return "";
  }
  const Entries entries = plan.internal.starts.entries[operand];
  return fmt::format(", in the entry that {} names, of {} that are {} elements apart",
                     operand_name(plan, roles.index_of(operand)), entries.count, entries.stride);
}

inline std::string explain_collapse(const Plan& plan) {
  std::string text = "Collapse\n";
  if (plan.sorted.is_changed) {
    const FixedList<int, max_rank> axes = plan.axis_order();
    text += fmt::format("  The axes are taken in the order {}, in which output 0 lies in memory\n",
                        fmt::join(axes.begin(), axes.end(), ", "));
  }
  text += fmt::format("  output {} becomes dims {}\n", plan.output, plan.dims);
  const Roles& roles = plan.internal.signature.roles;
  const BitSet outputs = (plan.pattern.views | roles.parts() | roles.per_row) & all_outputs;
  for (const int i : Members(first_bits(plan.input_count) | outputs)) {
    const std::int64_t start = plan.internal.starts.of[i];
    text +=
        fmt::format("  {}: strides {}{}{}{}\n", operand_name(plan, i), plan.strides(i),
                    start == 0 ? "" : fmt::format(", from element {}", start), lookup_note(plan, i),
                    contains(roles.per_row, i) ? ", one element for each row" : "");
  }
  return text;
}

inline std::string explain_reason(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  const int first = first_of(plan.pattern.stretched);
  const int prepared = first_of(task_of(plan).computed() & plan.pattern.stretched);
  const int long_rows = long_row_input(plan, signature, plan.soc);
  switch (plan.reason) {
    case Reason::empty_output:
      return "the output is empty, so one core is launched and does nothing";
    case Reason::one_axis:
      return "one axis is left";
    case Reason::whole_rows:
      return signature.formula == nullptr ? "the compute step needs whole rows"
                                          : "the formula reduces along each row";
    case Reason::no_nddma:
      return fmt::format("{} axes are left, and {} has no NDDMA", plan.dims.size(), plan.soc.arch);
    case Reason::intermediate:
      return fmt::format(
          "{}{} is broadcast inside UB",
          !contains(task_of(plan).prepared(), prepared) ? "" : "the result computed from ",
          operand_name(plan, prepared));
    case Reason::forced:
      return "the caller forced it";
    case Reason::long_last_axis:
      return fmt::format("{} is broadcast on outer axes only, and its last axis has {} B >= {} / 2",
                         operand_name(plan, long_rows),
                         last_axis_bytes(plan, signature.inputs[long_rows]),
                         plan.soc.nddma_cache_bytes);
    case Reason::narrow_aligned:
      return fmt::format("{} is {}, and the last axis has {} B, a multiple of 32",
                         operand_name(plan, first), signature.inputs[first],
                         last_axis_bytes(plan, signature.inputs[first]));
    default:
      return fmt::format(
          "no broadcast input has rows of {} B or more, nor is the first narrow with aligned rows",
          plan.soc.nddma_cache_bytes / 2);
  }
}

inline const char* steps_text(Load load) {
  for (const LoadKind& kind : load_kinds) {
    if (kind.load == load) {
      return kind.steps;
    }
  }
  return "unknown";
}

/// The bursts and the vector calls that move an operand of a full tile that is a stack.
inline std::string stacked_text(const Plan& plan, int operand) {
  const Task task = task_of(plan);
  const TileShape tile = tile_shape_of(plan);
  const Stack stack = stack_of(plan.dims, tile);
  const Route& route = plan.internal.layout.routes[operand];
  StackedOperand stacked = stacked_operand(load_site(task, tile, operand), stack);
  stacked.set_route(route);
  Geometry bursts{};
  std::uint32_t stage_strides[max_collapsed_rank] = {};
  describe_bursts(bursts, stage_strides, stacked);
  std::string calls = "DataCopyPad";
  if (route.turns != 0) {
    calls += fmt::format("; {} turn{} by TransDataTo5HD", route.turns, route.turns == 1 ? "" : "s");
  }
  if (route.fold_size != 0) {
    calls += fmt::format(", with axis {} in pieces of {}", route.fold_axis, route.fold_size);
  }
  const std::uint32_t runs = bursts.source_elems / bursts.run_elems;
  return fmt::format("{} run{} of {} B ({}{})", runs, runs == 1 ? "" : "s",
                     bursts.run_elems * bursts.source_bytes, calls,
                     plan.internal.layout.steps[operand].load == Load::copy ? "" : "; Copy");
}

inline std::string explain_load(const Plan& plan, int input) {
  const Task task = task_of(plan);
  const Load load = plan.loads[input];
  std::string note = contains(task.signature.roles.indices, input)
                         ? "; it is counted in UB, and not read"
                     : contains(task.pairs, input) ? "; it brings whole pairs"
                                                   : "";
  if (contains(task.signature.roles.tables, input) && load != Load::paired) {
    note += "; one entry at a time";
  }
  if (load == Load::indices) {
    return steps_text(load);
  }
  if (task.stacks) {
    const bool is_staged = load == Load::copy || load == Load::transpose;
    return (is_staged              ? stacked_text(plan, input)
            : load == Load::paired ? "with the even elements"
                                   : steps_text(load)) +
           note;
  }
  const TileShape tile = tile_shape_of(plan);
  const Geometry geometry = load_site(task, tile, input).geometry;
  Dims source;
  Dims target;
  for (const int axis : down_from(static_cast<int>(geometry.rank))) {
    source.push_back(geometry.broadcast_on(axis) ? 1 : geometry.extents[axis]);
    target.push_back(geometry.extents[axis]);
  }
  return fmt::format("{}{} ({}{})", source,
                     geometry.is_broadcast ? fmt::format(" to {}", target) : "", steps_text(load),
                     note);
}

/// For a row in several passes, says how many of them need an input.
inline std::string passes_note(const Plan& plan, int input) {
  const bool moves_along_row = plan.strides(input).back() != 0;
  if (plan.passes == 1 || !moves_along_row) {
    return "";
  }
  return fmt::format(", needed in {} of the {} passes",
                     int{plan.internal.signature.work.long_rows.reads[input]}, plan.passes);
}

inline std::string explain_loads(const Plan& plan) {
  const Task task = task_of(plan);
  const TileShape tile = tile_shape_of(plan);
  std::string text = "Loads, for a full tile\n";
  for (const int i : below(plan.input_count)) {
    text += fmt::format("  {}: {}, {}{}\n", operand_name(plan, i), plan.loads[i],
                        explain_load(plan, i), passes_note(plan, i));
  }
  if (task.strategy.balanced && plan.ub_split_axis > 0 && plan.block_former > 1) {
    const std::vector<int> order(tile.order.axes, tile.order.axes + plan.ub_split_axis + 1);
    text += fmt::format("  Tile loop, fastest axis first: {}\n", fmt::join(order, ", "));
  }
  return text + (plan.bypasses_l2 ? "  Inputs that are read only once bypass the L2 cache\n" : "");
}

/// The calls that store a full tile of an output that is a view.
inline std::string store_text(const Plan& plan, int operand) {
  const Task task = task_of(plan);
  const TileShape tile = tile_shape_of(plan);
  const LoadSite site = load_site(task, tile, operand);
  const LoadPlan store = plan_store(site);
  if (store.load == Load::paired) {
    return "with the even elements";
  }
  if (task.stacks && !task.is_per_row(operand)) {
    return stacked_text(plan, operand);
  }
  const char* first = store.load == Load::copy ? ""
                      : site.has_pairs()       ? "Gather joins the pairs, then "
                                               : "Gather puts each run on a 32 B block, then ";
  return fmt::format("{} run{} of {} B ({}DataCopyPad)", store.staging.runs,
                     store.staging.runs == 1 ? "" : "s",
                     std::uint64_t{store.staging.run_elems} * store.source_bytes, first);
}

/// Not every piece of a long row is followed by a store.
inline const char* store_time(const Plan& plan, int output) {
  if (has_rows_in_pieces(plan) && contains(plan.internal.signature.roles.per_row, output)) {
    return ", once for each row";
  }
  return plan.passes > 1 ? ", in the last pass" : "";
}

inline std::string explain_stores(const Plan& plan) {
  std::string text;
  for (const int output : Members(task_of(plan).output_views())) {
    const bool is_table = contains(plan.pattern.tables, output);
    text += fmt::format("  {}: {}{}{}\n", operand_name(plan, output), store_text(plan, output),
                        is_table ? ", one entry at a time" : "", store_time(plan, output));
  }
  return text.empty() ? "" : "Stores, for a full tile\n" + text;
}

/// Says so if `balanced` would take a tenth or more off the busiest core.
inline std::string explain_advice(const Plan& plan, const Measures& measures) {
  const Result<Plan> other = with_policy(plan, Policy::balanced);
  const std::int64_t work = other.ok() ? measure(*other).load_bytes : int64_max;
  if (work > measures.load_bytes - measures.load_bytes / 10) {
    return "";
  }
  return fmt::format(
      "  The balanced policy would do better: {} cores, and work of {} B\n{}", other->used_cores(),
      work,
      plan.internal.signature.formula == nullptr
          ? ""
          : "  It is a formula's default, which FormulaOptions keep and plain Options do not\n");
}

inline std::string explain_result(const Plan& plan) {
  const Measures measures = measure(plan);
  const Cost& cost = measures.cost;
  const bool fits = plan.internal.layout.fits();
  return fmt::format(
             "Result, in counts and not device times\n"
             "  {} of {} cores, imbalance {:.2f}, busiest core's work {} B\n"
             "  Cost {:.0f} B: transfers {:.0f}, re-reads {:.0f}, calls {:.0f}, vector cycles "
             "{:.0f}, tiles {:.0f}\n"
             "  UB: brctile's kernel needs {} of {} B{}\n",
             plan.used_cores(), plan.soc.cores, measures.imbalance, measures.load_bytes,
             cost.total(), cost.transfers, cost.rereads, cost.calls, cost.vector_cycles, cost.tiles,
             measures.ub_bytes, plan.soc.ub_bytes,
             fits ? "" : "; this buffer_num leaves it no room") +
         explain_advice(plan, measures);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
