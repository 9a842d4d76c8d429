#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "../brctile.hpp"
#include "types.hpp"

// Reading tensors from a gert::TilingContext, and writing tiling data to it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline constexpr Shape one_element{1};

/// A view's logical shape is `GetShape`; its storage shape is that of the tensor beneath it.
template <bool IsInput, class Context>
Error read_tensor(const Context& context, int index, Input& tensor) {
  const auto at = static_cast<std::size_t>(index);
  const auto* shapes = IsInput ? context.GetInputShape(at) : context.GetOutputShape(at);
  const auto* description = IsInput ? context.GetInputDesc(at) : context.GetOutputDesc(at);
  const int input = IsInput ? index : -1;
  if (shapes == nullptr || description == nullptr) {
    return Error{Errc::missing_tensor, input, -1, index};
  }
  const auto code = static_cast<int>(description->GetDataType());
  tensor.dtype = from_cann_type(code);
  if (tensor.dtype == DType::none) {
    return Error{Errc::cann_dtype, input, -1, code};
  }
  if constexpr (has_views<Context>) {
    if (IsInput ? context.InputIsView(at) : context.OutputIsView(at)) {
      read_shape(tensor.shape, shapes->GetShape());
      read_strides(tensor.strides,
                   IsInput ? context.GetInputStride(at) : context.GetOutputStride(at));
      return {};
    }
  }
  read_shape(tensor.shape, shapes->GetStorageShape());
  return {};
}

inline bool is_contiguous(const Input& tensor) {
  if (tensor.strides.empty()) {
    return true;
  }
  bool empty = false;
  for (const std::int64_t extent : tensor.shape) {
    empty = empty || extent <= 0;
  }
  return empty || (tensor.strides.size() == tensor.shape.size() &&
                   has_dense_strides(tensor.shape, tensor.strides));
}

/// Operators rewrite a scalar input to {1}, which an output has to admit.
inline const Shape& with_an_axis(const Shape& shape) { return shape.empty() ? one_element : shape; }

/// Outputs come in order, and `count` is their number. Dense outputs leave `output_strides` empty.
/// The outputs of `per_row` do not have the broadcast shape, so `check_per_row_shapes` tests them.
inline Error add_output(Problem& problem, const Input& output, int count, BitSet per_row) {
  const int index = problem.outputs.size();
  if (!contains(per_row, output_operand(index))) {
    if (!problem.output_shape) {
      problem.output_shape = with_an_axis(output.shape);
    } else if (with_an_axis(output.shape) != *problem.output_shape) {
      return refuse(Errc::outputs_differ, index, lowest(~(per_row >> max_inputs)));
    }
  }
  problem.outputs.push_back(output.dtype);
  if (!is_contiguous(output)) {
    problem.output_strides.resize(count);
    problem.output_strides[index] = output.strides;
  }
  return {};
}

template <class Context>
Error read_outputs(const Context& context, Problem& problem, BitSet per_row) {
  const std::size_t count = context.GetComputeNodeOutputNum();
  if (count > max_outputs) {
    return refuse(Errc::output_count, static_cast<std::int64_t>(count), max_outputs);
  }
  for (const int i : below(static_cast<int>(count))) {
    Input output;
    Error error = read_tensor<false>(context, i, output);
    error = error.ok() ? add_output(problem, output, static_cast<int>(count), per_row) : error;
    if (!error.ok()) {
      return error;
    }
  }
  return {};
}

/// What the adapter has to know of a compute step's outputs.
struct OutputForm {
  int count = 1;       ///< Of the tensors. It matters only if the operator declares no output.
  BitSet per_row = 0;  ///< As `Roles::per_row_tensors` gives them.
  /// The position at which the caller passes the output of an `AtRow` among the inputs, or -1.
  int table = -1;

  /// Without declared outputs, the outputs are the inputs from this one on.
  [[nodiscard]] constexpr int first_updated() const { return table < 0 ? 0 : table; }
};

constexpr OutputForm output_form(const Outline& outline) {
  return {outline.output_tensors(), outline.per_row_tensors(),
          outline.writes_table() ? outline.input_tensors() : -1};
}

inline Error update_in_place(Problem& problem, const OutputForm& form) {
  Error error;
  const int end = at_most(form.first_updated() + form.count, problem.inputs.size());
  for (int i = form.first_updated(); error.ok() && i < end; ++i) {
    error = add_output(problem, problem.inputs[i], form.count, form.per_row);
  }
  return error;
}

/// Takes the table that is written out of the inputs. An operator may declare it as its output
/// too, and the two are then one tensor.
inline Error drop_written_table(Problem& problem, int table) {
  if (problem.inputs.size() != table + 1) {
    return refuse(Errc::table_argument, problem.inputs.size(), table + 1);
  }
  const Input& given = problem.inputs[table];
  const bool is_same_view = problem.output_strides.empty()
                                ? is_contiguous(given)
                                : given.strides == problem.output_strides[0];
  if (given.shape != *problem.output_shape || given.dtype != problem.outputs[0] || !is_same_view) {
    return Error{Errc::table_differs, table};
  }
  problem.inputs.resize(table);
  return {};
}

/// With other parts, a tile would write elements that another tile has yet to read.
inline Error check_updated_parts(const Outline& outline) {
  if (outline.writes_table()) {
    return {};
  }
  const int output = output_operand(0);
  for (const int input : Members(first_bits(outline.inputs) & ~outline.indices)) {
    const int tensor = outline.tensor_of(input);
    if (tensor < outline.output_tensors() &&
        (contains(outline.parts(), input) != contains(outline.parts(), output) ||
         outline.is_in_pairs(input) != outline.is_in_pairs(output))) {
      return Error{Errc::in_place_parts, tensor, -1, tensor};
    }
  }
  return {};
}

/// Only the simulator's double of the context has these notes.
template <class Context, class = void>
inline constexpr bool takes_notes = false;
template <class Context>
inline constexpr bool takes_notes<Context, std::void_t<decltype(&Context::notes)>> = true;

template <class Context, class Tiling, class Data>
Result<Tiling*> write_data(Context& context, const Plan& plan, Data Tiling::*member) {
  static_assert(std::is_trivially_copyable_v<Tiling>, "a tiling struct is copied as bytes");
  auto* raw = context.GetRawTilingData();
  auto* tiling = raw == nullptr ? nullptr : context.template GetTilingData<Tiling>();
  if (tiling == nullptr) {
    const std::size_t capacity = raw == nullptr ? 0 : raw->GetCapacity();
    return refuse(Errc::tiling_capacity, static_cast<std::int64_t>(capacity), sizeof(Tiling));
  }
  std::memset(static_cast<void*>(tiling), 0, sizeof(Tiling));
  if (const Error error = fill_tiling(tiling->*member, plan); !error.ok()) {
    raw->SetDataSize(0);
    return error;
  }
  if constexpr (takes_notes<Context>) {
    context.notes.plan_ub_bytes = plan.internal.layout.usable_bytes;
  }
  const std::int64_t cores = plan.used_cores();
  if (context.SetBlockDim(static_cast<std::uint32_t>(cores)) != 0) {
    return refuse(Errc::block_dim_refused, cores);
  }
  return tiling;
}

struct LeaveProblem {
  void operator()(Problem& /*problem*/) const {}
};

}  // namespace detail
BRCTILE_END_NAMESPACE
