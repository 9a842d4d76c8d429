#pragma once

#include <cstdint>

#include "../shared/rows.hpp"
#include "branch.hpp"
#include "shape/collapse.hpp"
#include "shape/validate.hpp"
#include "strategy.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The tensors that every tile moves in full: the outputs, and the inputs that are never broadcast.
struct Streams {
  std::uint32_t count = 0;
  std::uint32_t bytes_per_elem = 0;
  std::uint32_t narrowest_bytes = 8;

  constexpr void add(DType dtype) {
    const auto bytes = static_cast<std::uint32_t>(size_of(dtype));
    ++count;
    bytes_per_elem += bytes;
    narrowest_bytes = bytes < narrowest_bytes ? bytes : narrowest_bytes;
  }
};

/// The checked, collapsed problem with its chip and its options. No later stage changes it. It
/// is a view of a call's arguments or of a plan, because copying those would cost the host time.
struct Task {
  const Collapsed& shape;
  const Signature& signature;
  const SocSpec& soc;
  const Options& options;
  const Chip& chip;
  Attempt attempt = Attempt::plain;
  bool stacks = false;  ///< Its tiles are cut on two axes, or have whole rows.
  Strategy strategy{};
  Reason reason = Reason::empty_output;
  Branch branch = Branch::one_dim;
  BitSet scalars = 0;  ///< The inputs that are kept as one value.
  /// The widest and the narrowest element in the computation. The caller may give them.
  std::int64_t widest_bytes = 0;
  std::int64_t narrowest_bytes = 0;
  /// Each row is padded to a multiple of this many elements, for the caller's kernel or for a step
  /// that needs whole rows.
  std::int64_t row_granule = 1;
  /// UB that is set aside, by the caller and by a formula.
  std::int64_t reserved_bytes = 0;
  /// What a cycle weighs in `Cost`: the memory's rate, as a whole number so that every compiler
  /// computes the same costs.
  Count bytes_per_cycle = 0;
  std::int64_t usable_bytes = 0;  ///< The UB that the kernel's buffers may take.
  std::int64_t cores = 1;         ///< Those that are worth launching, for the search.
  Streams streams{};
  BitSet pairs = 0;      ///< The even parts that travel together with their odd parts.
  BitSet hoisted = 0;    ///< The inputs whose stage of the formula runs before the broadcast.
  Cycles step_cycles{};  ///< Of a formula's other calls, for one tile.

  [[nodiscard]] constexpr std::int64_t row_pitch() const {
    const Count padded = whole_units(shape.dims.back(), row_granule);
    // A row that is too long for this is cut into pieces, so its pitch is never used.
    return padded > int64_max ? int64_max : static_cast<std::int64_t>(padded);
  }
  [[nodiscard]] constexpr bool is_per_row(int operand) const {
    return contains(signature.roles.per_row, operand);
  }
  /// The inputs that have an intermediate result.
  [[nodiscard]] constexpr BitSet prepared() const { return signature.prepared | hoisted; }
  /// Those and the indices. No load can expand them straight from global memory.
  [[nodiscard]] constexpr BitSet computed() const { return prepared() | signature.roles.indices; }
  /// Of an element of an input's tile.
  [[nodiscard]] constexpr int tile_bytes(int input) const {
    return contains(hoisted, input) ? signature.work.input_stages[input].bytes
                                    : size_of(signature.in_tile[input]);
  }
  /// The inputs that `Attempt::hoisting` would hoist.
  [[nodiscard]] constexpr BitSet hoistable() const {
    const BitSet candidates = signature.work.hoistable & shape.pattern.stretched;
    return strategy.may_hoist ? candidates & ~(pairs | odd_parts()) : 0;
  }
  /// The parts that come with those in `pairs`.
  [[nodiscard]] constexpr BitSet odd_parts() const { return pairs << 1; }
  /// The outputs that need more than one plain copy for each tile.
  [[nodiscard]] constexpr BitSet output_views() const {
    const BitSet views = shape.pattern.views | pairs | odd_parts();
    return (stacks ? operands_of(shape, signature) : views) & all_outputs;
  }
  /// The inputs that are broadcast along some axis, and still need a tile.
  [[nodiscard]] constexpr BitSet stretched() const { return shape.pattern.stretched & ~scalars; }
  /// What one element of an input takes of global memory's traffic.
  [[nodiscard]] constexpr int read_bytes(int input) const {
    return contains(signature.roles.indices, input) ? 0 : size_of(signature.inputs[input]);
  }
  [[nodiscard]] constexpr bool has_one_element(int input) const {
    bool is_always_broadcast = true;
    for (const int axis : below(shape.dims.size())) {
      is_always_broadcast = is_always_broadcast && is_broadcast(input, axis);
    }
    return is_always_broadcast && !contains(pairs, input);
  }
  [[nodiscard]] constexpr bool is_broadcast(int input, int axis) const {
    return contains(shape.pattern.broadcast_on[axis], input);
  }
};

/// A core is worth launching for this much output.
inline constexpr std::int64_t bytes_per_core = 4096;

/// A heavy formula also gets a core for the cycles in which an Add moves its three tensors of that
/// size.
constexpr std::int64_t worthwhile_cores(const Task& task) {
  const Count cycles_per_core = 3 * bytes_per_core / task.bytes_per_cycle;
  // A plan of one axis may go into the one-axis form, whose kernel hoists nothing.
  const Cycles cycles =
      task.shape.dims.size() == 1 ? task.signature.work.each_tile : task.step_cycles;
  const auto by_cycles =
      static_cast<std::int64_t>(cycles_per_core * slope_elems / (Count{cycles.slope} + 1));
  const std::int64_t elems = larger(smaller(bytes_per_core / task.widest_bytes, by_cycles), 64);
  return larger(1, smaller(task.shape.elems / elems, task.soc.cores));
}

constexpr Task make_task(const Collapsed& shape, const Signature& signature, const SocSpec& soc,
                         const Options& options, Attempt attempt = Attempt::plain,
                         bool stacks = false) {
  Task task{shape,
            signature,
            soc,
            options,
            chip_of(soc.arch),
            attempt,
            stacks || (signature.roles.whole_rows && shape.elems != 0),
            strategy_for(options, signature, attempt)};
  // The two elements of a pair become one more axis of the tile, so that axis has to be free.
  task.pairs = shape.dims.size() < max_collapsed_rank ? signature.adjacent_pairs : 0;
  if (attempt == Attempt::hoisting) {
    task.hoisted = task.hoistable();
  }
  task.step_cycles = attempt == Attempt::in_pieces ? signature.work.long_rows.each_piece
                                                   : signature.work.each_tile;
  for (const int i : Members(task.hoisted)) {
    task.step_cycles.fixed -= signature.work.input_stages[i].cycles.fixed;
    task.step_cycles.slope -= signature.work.input_stages[i].cycles.slope;
  }
  task.reason = find_reason(shape, signature, soc, options.force, task.computed());
  task.branch = branch_for(task.reason, options.force);
  const bool keeps_values = task.branch == Branch::one_dim && !signature.expand_scalars;
  task.scalars = signature.declared_scalars |
                 (keeps_values ? shape.pattern.stretched & ~signature.prepared : 0);
  // A width that the caller gives bounds the one that is derived.
  const Widths widths = signature.widths;
  task.widest_bytes = options.max_dtype_bits != 0
                          ? options.max_dtype_bits / 8
                          : larger(widths.widest(), options.min_dtype_bits / 8);
  task.narrowest_bytes = options.min_dtype_bits != 0
                             ? options.min_dtype_bits / 8
                             : smaller(widths.narrowest(), task.widest_bytes);
  if (signature.roles.whole_rows) {
    task.row_granule =
        signature.formula_hash != 0 ? repeat_floats : block_bytes / widths.narrowest();
  } else if (options.row_align != 0 && shape.dims.size() > 1) {
    task.row_granule = larger(options.row_align / task.narrowest_bytes, 1);
  }
  task.reserved_bytes = smaller(options.extra_size + signature.reserved_bytes, soc.ub_bytes);
  task.bytes_per_cycle =
      (static_cast<std::uint32_t>(2 * task.chip.rates.memory_bytes_per_cycle) + 1) / 2;
  task.usable_bytes = smaller(soc.ub_bytes - task.reserved_bytes, max_kernel_ub_bytes);
  task.cores = worthwhile_cores(task);
  for (const int i :
       Members(first_bits(signature.outputs.size()) & ~(signature.roles.per_row >> max_inputs))) {
    task.streams.add(signature.outputs[i]);
  }
  for (const int i :
       Members(first_bits(shape.input_count) & ~shape.pattern.stretched & ~task.scalars &
               ~signature.roles.indices & ~signature.work.unread_indices)) {
    task.streams.add(signature.inputs[i]);
  }
  return task;
}

constexpr Task attempting(const Task& task, Attempt attempt, bool stacks = false) {
  return make_task(task.shape, task.signature, task.soc, task.options, attempt, stacks);
}

/// The types that a plan was made for, with those of all outputs.
constexpr CallTypes types_of(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  CallTypes types;
  for (const int i : below(plan.input_count)) {
    types.inputs[i] = signature.inputs[i];
  }
  for (const int i : below(signature.outputs.size())) {
    types.outputs[i] = signature.outputs[i];
  }
  types.arch = plan.soc.arch;
  return types;
}

/// The task that a plan was made for.
constexpr Task task_of(const Plan& plan) {
  return make_task(plan, plan.internal.signature, plan.soc, plan.options, plan.internal.attempt,
                   plan.internal.stack.exists());
}

}  // namespace detail
BRCTILE_END_NAMESPACE
