#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "brctile.hpp"
#include "detail/cann_types.hpp"

// Opt-in: templates over gert::TilingContext and platform_ascendc::PlatformAscendC. They include
// no CANN header, and leave the tiling key and the workspace to the operator.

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
  tensor.shape = from_cann_shape(shapes->GetStorageShape());
  if constexpr (has_views<Context>) {
    if (IsInput ? context.InputIsView(at) : context.OutputIsView(at)) {
      tensor.shape = from_cann_shape(shapes->GetShape());
      tensor.strides =
          from_cann_strides(IsInput ? context.GetInputStride(at) : context.GetOutputStride(at));
    }
  }
  return {};
}

/// Operators rewrite a scalar input to {1}, which a scalar output has to admit.
inline Shape at_least_rank_one(const Shape& shape) { return shape.empty() ? Shape{1} : shape; }

inline bool is_contiguous(const Input& tensor) {
  bool empty = false;
  for (const std::int64_t extent : tensor.shape) {
    empty = empty || extent <= 0;
  }
  return empty || tensor.strides.empty() ||
         (tensor.strides.size() == tensor.shape.size() && has_dense_strides(tensor));
}

template <class Context>
Error read_outputs(const Context& context, Problem& problem) {
  const std::size_t count = context.GetComputeNodeOutputNum();
  if (count < 1 || count > max_outputs) {
    return refuse(Errc::output_count, static_cast<std::int64_t>(count), max_outputs);
  }
  for (int i = 0; i < static_cast<int>(count); ++i) {
    Input output;
    if (const Error error = read_tensor<false>(context, i, output)) {
      return error;
    }
    if (!is_contiguous(output)) {
      return refuse(Errc::output_view, i);
    }
    if (i == 0) {
      problem.output_shape = at_least_rank_one(output.shape);
    } else if (at_least_rank_one(output.shape) != *problem.output_shape) {
      return refuse(Errc::outputs_differ, i);
    }
    problem.outputs.push_back(output.dtype);
  }
  return {};
}

struct LeaveProblem {
  void operator()(Problem& /*problem*/) const {}
};

}  // namespace detail

namespace cann {

/// Every input that is present, in order; an omitted optional input moves later ones down, as it
/// does in the context. The outputs' shape is declared, so that the planner checks it.
template <class Context>
Result<Problem> read_problem(const Context& context) {
  Result<Problem> problem;
  const std::size_t count = context.GetComputeNodeInputNum();
  if (count < 1 || count > max_inputs) {
    problem.error() =
        detail::refuse(Errc::input_count, static_cast<std::int64_t>(count), max_inputs);
  }
  for (int i = 0; problem && i < static_cast<int>(count); ++i) {
    problem->inputs.push_back(Input{});
    problem.error() = detail::read_tensor<true>(context, i, problem->inputs[i]);
  }
  if (problem) {
    problem.error() = detail::read_outputs(context, *problem);
  }
  return problem;
}

/// `Platform` is platform_ascendc::PlatformAscendC. It would abort on a null platform info, so
/// that is an error here; fill a `SocSpec` from the operator's compile info instead.
template <class Platform, class Context>
Result<SocSpec> read_soc(const Context& context) {
  auto* info = context.GetPlatformInfo();
  if (info == nullptr) {
    return Error{Errc::no_platform};
  }
  const Platform platform(info);
  const std::int64_t arch = detail::arch_number(platform);
  if (arch != static_cast<int>(Arch::dav_2201) && arch != static_cast<int>(Arch::dav_3510)) {
    return detail::refuse(Errc::unknown_arch, arch);
  }
  std::uint64_t ub_bytes = 0;  // The query reports no failure; it leaves this alone.
  platform.GetCoreMemSize(detail::ub_memory(&Platform::GetCoreMemSize), ub_bytes);
  Result<SocSpec> spec;
  spec->arch = static_cast<Arch>(arch);
  spec->cores = platform.GetCoreNumAiv();
  spec->ub_bytes = static_cast<std::int64_t>(ub_bytes);
  spec.error() = detail::check_soc(*spec);
  return spec;
}

/// Zeroes the operator's tiling struct, writes the plan into `member` and sets the block count.
/// Returns the struct, for the operator's own fields.
template <class Context, class Tiling, int Inputs>
Result<Tiling*> write_tiling(Context& context, const Plan& plan,
                             device::TilingData<Inputs> Tiling::*member) {
  static_assert(std::is_trivially_copyable_v<Tiling>, "a tiling struct is copied as bytes");
  const Result<device::TilingData<Inputs>> data = make_tiling_data<Inputs>(plan);
  if (!data) {
    return data.error();
  }
  auto* raw = context.GetRawTilingData();
  auto* tiling = raw == nullptr ? nullptr : context.template GetTilingData<Tiling>();
  if (tiling == nullptr) {
    const std::size_t capacity = raw == nullptr ? 0 : raw->GetCapacity();
    return detail::refuse(Errc::tiling_capacity, static_cast<std::int64_t>(capacity),
                          sizeof(Tiling));
  }
  std::memset(static_cast<void*>(tiling), 0, sizeof(Tiling));
  tiling->*member = *data;
  if (context.SetBlockDim(static_cast<std::uint32_t>(plan.block_num)) != 0) {
    return detail::refuse(Errc::block_dim_refused, plan.block_num);
  }
  return tiling;
}

/// For a gert::InferShapeContext: gives every output the inputs' broadcast shape. As in CANN, -1
/// is an unknown extent and {-2} an unknown rank.
template <class Context>
Error infer_shape(Context& context) {
  Shape reversed;
  bool unknown_rank = false;
  for (std::size_t i = 0; i < context.GetComputeNodeInputNum(); ++i) {
    const auto* given = context.GetInputShape(i);
    if (given == nullptr) {
      return Error{Errc::missing_tensor, static_cast<int>(i), -1, static_cast<std::int64_t>(i)};
    }
    const Shape shape = detail::from_cann_shape(*given);
    if (shape == Shape{detail::cann_unknown_rank}) {
      unknown_rank = true;
    } else if (const Error error = detail::widen_inferred(reversed, shape, static_cast<int>(i))) {
      return error;
    }
  }
  reversed = unknown_rank ? Shape{detail::cann_unknown_rank} : reversed;
  for (std::size_t i = 0; i < context.GetComputeNodeOutputNum(); ++i) {
    auto* output = context.GetOutputShape(i);
    if (output == nullptr) {
      return detail::refuse(Errc::missing_tensor, static_cast<std::int64_t>(i));
    }
    output->SetDimNum(0);
    for (int axis = reversed.size() - 1; axis >= 0; --axis) {
      output->AppendDim(reversed[axis]);
    }
  }
  return {};
}

/// The whole job: `read_problem`, `adjust(problem)`, `read_soc`, `make_plan` and `write_tiling`.
/// `adjust` adds what the context cannot know, such as temporaries.
template <class Platform, class Context, class Tiling, int Inputs,
          class Adjust = detail::LeaveProblem>
Result<Tiling*> tile(Context& context, device::TilingData<Inputs> Tiling::*member,
                     const Options& options = {}, Adjust adjust = {}) {
  Result<Problem> problem = cann::read_problem(context);
  const Result<SocSpec> spec = cann::read_soc<Platform>(context);
  if (!problem || !spec) {
    return problem ? spec.error() : problem.error();
  }
  adjust(*problem);
  const Result<Plan> plan = brctile::make_plan(*problem, *spec, options);
  if (!plan) {
    return plan.error();
  }
  return cann::write_tiling(context, *plan, member);
}

}  // namespace cann
BRCTILE_END_NAMESPACE
