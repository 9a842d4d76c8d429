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
  return empty || (tensor.strides.size() == tensor.shape.size() && has_dense_strides(tensor));
}

/// Names the first input that is a view and not dense, with its innermost stride that says so.
inline Error refuse_views(const Problem& problem) {
  for (const int i : below(problem.inputs.size())) {
    const Input& input = problem.inputs[i];
    std::int64_t dense = 1;
    for (const int axis :
         down_from(is_contiguous(input) || input.strides.size() != input.shape.size()
                       ? 0
                       : input.shape.size())) {
      if (input.shape[axis] != 1 && input.strides[axis] != dense) {
        return Error{Errc::undeclared_view, i, axis, input.strides[axis], dense};
      }
      dense = saturating_mul(dense, input.shape[axis]);
    }
  }
  return {};
}

template <class Context>
Error read_outputs(const Context& context, Problem& problem) {
  const std::size_t count = context.GetComputeNodeOutputNum();
  if (count < 1 || count > max_outputs) {
    return refuse(Errc::output_count, static_cast<std::int64_t>(count), max_outputs);
  }
  for (const int i : below(static_cast<int>(count))) {
    Input output;
    if (const Error error = read_tensor<false>(context, i, output); !error.ok()) {
      return error;
    }
    if (!is_contiguous(output)) {
      return refuse(Errc::output_view, i);
    }
    // Operators rewrite a scalar input to {1}, which the output has to admit.
    if (output.shape.empty()) {
      output.shape.push_back(1);
    }
    if (i == 0) {
      problem.output_shape = output.shape;
    } else if (output.shape != *problem.output_shape) {
      return refuse(Errc::outputs_differ, i);
    }
    problem.outputs.push_back(output.dtype);
  }
  return {};
}

template <class Context, class Tiling, class Data>
Result<Tiling*> write_data(Context& context, const Result<Data>& data, std::int64_t cores,
                           Data Tiling::*member) {
  static_assert(std::is_trivially_copyable_v<Tiling>, "a tiling struct is copied as bytes");
  if (!data.ok()) {
    return data.error();
  }
  auto* raw = context.GetRawTilingData();
  auto* tiling = raw == nullptr ? nullptr : context.template GetTilingData<Tiling>();
  if (tiling == nullptr) {
    const std::size_t capacity = raw == nullptr ? 0 : raw->GetCapacity();
    return refuse(Errc::tiling_capacity, static_cast<std::int64_t>(capacity), sizeof(Tiling));
  }
  std::memset(static_cast<void*>(tiling), 0, sizeof(Tiling));
  tiling->*member = *data;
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
