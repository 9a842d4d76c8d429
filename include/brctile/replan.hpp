#pragma once

#include <cstdint>

#include "brctile.hpp"
#include "formula.hpp"
#include "planner/soundness.hpp"

// Opt-in: a new plan from tiling data that was stored.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// What sound tiling data says of its operands. The stored axes are the collapsed ones, so each
/// operand becomes a view of those.
struct StoredCall {
  Operands operands{};
  Origin origins[max_operands]{};
  std::uint8_t bytes[max_operands]{};  ///< Of an element; 0 if the data does not say.
  std::uint8_t looked_up_by[max_operands]{};
  int outputs = 0;
  bool whole_rows = false;
  BitSet per_row = 0;
};

template <int Inputs, int Outputs>
constexpr StoredCall stored_call(const device::ViewTilingData<Inputs, Outputs>& stored,
                                 int /*formula_inputs*/) {
  const WalkData& walk = stored.walk;
  StoredCall call;
  call.whole_rows = walk.row_passes != 0;
  // A call without rows is empty, but one with an empty row would be refused.
  const bool has_no_rows = call.whole_rows && walk.fused_product == 0;
  const Shape output = has_no_rows ? Shape{0, 1} : Shape(walk.dims, walk.rank);
  Problem& problem = call.operands.problem;
  problem.output_shape = output;
  call.outputs = stored.layout.outputs;
  const OperandData* record = stored.operands;
  for (const int operand : Members(Outline{{}, walk.inputs, call.outputs}.operands())) {
    Shape strides(record->strides, output.size());
    if (record->looked_up_by != 0) {  // The planner numbers the indices again.
      for (const int axis : below(walk.rank)) {
        strides[axis] %= std::int64_t{1} << (walk.entry_shift % 63);
      }
      call.operands.starts.entries[operand] = {record->entries.value(),
                                               record->entry_stride.value()};
    }
    call.looked_up_by[operand] = record->looked_up_by;
    if (operand >= max_inputs) {
      problem.output_strides.push_back(strides);
    } else if (walk.fused_product == 0) {
      problem.inputs.push_back({});  // One element broadcasts to any empty output.
    } else {
      Input input{output, {}, strides};
      for (const int axis : below(walk.rank)) {
        if (strides[axis] == 0) {
          input.shape[axis] = 1;
        }
      }
      problem.inputs.push_back(input);
    }
    call.operands.starts.of[operand] = record->start;
    call.origins[operand] = record->origin;
    call.bytes[operand] = record->steps.source_bytes;
    call.per_row |= record->is_per_row != 0 ? only(operand) : 0;
    ++record;
  }
  return call;
}

/// For an empty output, this form does not say how many inputs there are.
template <int Inputs>
constexpr StoredCall stored_call(const device::OneAxisTilingData<Inputs>& stored,
                                 int formula_inputs) {
  StoredCall call;
  Problem& problem = call.operands.problem;
  problem.output_shape = Shape{stored.elems};
  for (const int i : below(Inputs)) {
    const OneAxisInput& input = stored.inputs[i];
    if (stored.elems == 0 ? i < formula_inputs : input.bytes != 0) {
      const bool is_dense = input.load == Load::copy && stored.elems != 0;
      problem.inputs.push_back({is_dense ? Shape{stored.elems} : Shape{}});
      call.bytes[i] = input.bytes;
    }
  }
  call.outputs = stored.layout.outputs;
  for (const int i : below(call.outputs)) {
    call.bytes[output_operand(i)] = stored.layout.output_bytes[i];
  }
  return call;
}

constexpr Error other_operands(const char* what, std::int64_t stored, std::int64_t of_formula) {
  Error error = refuse(Errc::stored_formula, stored, of_formula);
  error.operation = what;
  return error;
}

/// The stored operands with a formula's types, if they can be that formula's.
constexpr Result<Operands> typed_operands(const StoredCall& call, const Outline& outline,
                                          const formula::ElementTypes& types) {
  Result<Operands> operands = call.operands;
  Problem& problem = operands->problem;
  if (problem.inputs.size() != outline.inputs) {
    return other_operands("the number of inputs", problem.inputs.size(), outline.inputs);
  }
  if (call.outputs != outline.outputs) {
    return other_operands("the number of outputs", call.outputs, outline.outputs);
  }
  if (call.whole_rows != outline.whole_rows) {
    return other_operands("whether it has whole rows", call.whole_rows ? 1 : 0,
                          outline.whole_rows ? 1 : 0);
  }
  for (const int operand : Members(outline.operands())) {
    const bool is_input = operand < max_inputs;
    const formula::Type type =
        is_input ? types.inputs[operand] : types.outputs[operand - max_inputs];
    const auto stored_origin = static_cast<int>(call.origins[operand]);
    const auto origin = static_cast<int>(origin_of(outline, operand));
    if (stored_origin != origin) {
      return other_operands("an operand's kind (0 a tensor, 1 a second part, 2 an Index)",
                            stored_origin, origin);
    }
    const int index = contains(outline.tables, operand) ? outline.index_of(operand) : -1;
    if (call.looked_up_by[operand] - 1 != index) {
      return in_tensor_of(
          other_operands("the operand that has its indices", call.looked_up_by[operand] - 1, index),
          outline, operand);
    }
    if (contains(call.per_row ^ outline.per_row, operand)) {
      return in_tensor_of(other_operands("whether it is per row", call.per_row >> operand & 1,
                                         outline.per_row >> operand & 1),
                          outline, operand);
    }
    if (call.bytes[operand] != 0 && call.bytes[operand] != type.bytes) {
      return in_tensor_of(other_operands("the element size", call.bytes[operand], type.bytes),
                          outline, operand);
    }
    if (is_input) {
      problem.inputs[operand].dtype = formula::dtype_for(type);
    } else {
      problem.outputs.push_back(formula::dtype_for(type));
    }
  }
  return operands;
}

}  // namespace detail

/// A plan for the tensors that `stored` was made for, with the buffers and the hash that this
/// release's kernel needs. `stored` is tiling data in either form, as `read_tiling` gives it.
/// `Inputs` is an `In` and `Outputs` an `Out`, as the kernel has them. Stored bytes lack the
/// original shapes, so the plan's `output` has the right number of elements but other axes.
template <auto Formula, class Inputs, class Outputs, class Stored>
constexpr Result<Plan> replan(const Stored& stored, const SocSpec& spec,
                              const detail::GivenOptions& options = {}) {
  namespace formula = detail::formula;
  using InputTypes = formula::TypesOf<Inputs>;
  using OutputTypes = formula::TypesOf<Outputs>;
  static_assert(formula::has_known_types<InputTypes, OutputTypes>(),
                "brctile: a formula takes bool, the integers, and floats of up to 32 bits; for "
                "the vendor's own floats, include brctile/device/kernel.hpp first");
  constexpr detail::Outline outline = formula::Recorded<Formula>::outline;
  if constexpr (InputTypes::count != outline.input_tensors()) {
    return detail::refuse(Errc::formula_inputs, InputTypes::count, outline.input_tensors());
  } else if constexpr (OutputTypes::count != outline.output_tensors()) {
    return detail::refuse(Errc::formula_outputs, OutputTypes::count, outline.output_tensors());
  } else {
    if (const Error error = detail::check_stored(stored); !error.ok()) {
      return error;
    }
    const Result<detail::Operands> operands =
        detail::typed_operands(detail::stored_call(stored, outline.inputs), outline,
                               formula::KernelTypes<Formula, InputTypes, OutputTypes>::given);
    if (!operands.ok()) {
      return operands.error();
    }
    return detail::plan_operands(operands->problem, operands->starts, outline, spec, options,
                                 detail::StepOf<Formula>::needs);
  }
}

BRCTILE_END_NAMESPACE
