#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "brctile.hpp"
#include "cann/context.hpp"
#include "cann/infer_shape.hpp"

// Opt-in: templates over gert::TilingContext and platform_ascendc::PlatformAscendC. They include
// no CANN header, and leave the tiling key and the workspace to the operator.

BRCTILE_BEGIN_NAMESPACE

namespace cann {

/// How the operator's definition declares its inputs. The context reports a view's strides either
/// way, and does not say whether the kernel gets the view or a dense copy.
enum class Declared : std::uint8_t {
  unknown,            ///< The strides are applied, but a formula refuses any that are not dense.
  auto_contiguous,    ///< `.AutoContiguous()`: the kernel gets a dense copy.
  ignore_contiguous,  ///< `.IgnoreContiguous()`: the kernel gets the view, so its strides apply.
};

/// Every input that is present, in order; an omitted optional input moves later ones down, as it
/// does in the context. The outputs' shape is declared, so that the planner checks it.
template <class Context>
Result<Problem> read_problem(const Context& context, Declared declared = Declared::unknown) {
  Result<Problem> problem;
  const std::size_t count = context.GetComputeNodeInputNum();
  if (count < 1 || count > max_inputs) {
    problem.error() =
        detail::refuse(Errc::input_count, static_cast<std::int64_t>(count), max_inputs);
    return problem;
  }
  problem->inputs.resize(static_cast<int>(count));
  for (const int i : detail::below(problem->inputs.size())) {
    if (const Error error = detail::read_tensor<true>(context, i, problem->inputs[i]);
        !error.ok()) {
      problem.error() = error;
      return problem;
    }
    if (declared == Declared::auto_contiguous) {
      problem->inputs[i].strides.resize(0);
    }
  }
  problem.error() = detail::read_outputs(context, *problem);
  return problem;
}

/// The chip that a platform_ascendc::PlatformAscendC describes.
template <class Platform>
Result<SocSpec> read_soc(const Platform& platform) {
  const std::int64_t arch = detail::arch_number(platform);
  if (!detail::is_known_arch(arch)) {
    return detail::refuse(Errc::unknown_arch, arch);
  }
  const detail::MemorySizes sizes = detail::memory_sizes(platform, &Platform::GetCoreMemSize);
  Result<SocSpec> spec;
  spec->arch = static_cast<Arch>(arch);
  spec->cores = platform.GetCoreNumAiv();
  spec->ub_bytes = static_cast<std::int64_t>(sizes.ub);
  spec->l2_bytes = static_cast<std::int64_t>(sizes.l2);
  spec.error() = detail::check_soc(*spec);
  return spec;
}

/// The same for what `PlatformAscendCManager::GetInstance()` gives, which may be null.
template <class Platform>
Result<SocSpec> read_soc(Platform* platform) {
  return platform == nullptr ? Error{Errc::no_platform} : cann::read_soc(*platform);
}

/// The same for a tiling context. `Platform` would abort on a null platform info, so that is an
/// error here; fill a `SocSpec` from the operator's compile info instead.
template <class Platform, class Context>
Result<SocSpec> read_soc(const Context& context) {
  auto* info = context.GetPlatformInfo();
  return info == nullptr ? Error{Errc::no_platform} : cann::read_soc(Platform(info));
}

/// Zeroes the operator's tiling struct, writes the plan into `member` and sets the block count.
/// Returns the struct, for the operator's own fields.
template <class Context, class Tiling, int Inputs>
Result<Tiling*> write_tiling(Context& context, const Plan& plan,
                             device::TilingData<Inputs> Tiling::*member) {
  return detail::write_data(context, make_tiling_data<Inputs>(plan), plan.used_cores(), member);
}

template <class Context, class Tiling, int Inputs>
Result<Tiling*> write_tiling(Context& context, const Plan& plan,
                             device::OneAxisTilingData<Inputs> Tiling::*member) {
  return detail::write_data(context, make_one_axis_data<Inputs>(plan), plan.used_cores(), member);
}

/// For a gert::InferShapeContext: gives every output the inputs' broadcast shape. As in CANN, -1
/// is an unknown extent and {-2} an unknown rank. `first_axes` has the `Input::first_axis` of the
/// first inputs.
template <class Context>
Error infer_shape(Context& context, std::initializer_list<int> first_axes = {}) {
  const std::size_t count = context.GetComputeNodeInputNum();
  if (count > max_inputs) {
    return detail::refuse(Errc::input_count, static_cast<std::int64_t>(count), max_inputs);
  }
  Problem problem;
  problem.inputs.resize(static_cast<int>(count));
  for (std::size_t i = 0; i < count; ++i) {
    const auto* given = context.GetInputShape(i);
    if (given == nullptr) {
      return Error{Errc::missing_tensor, static_cast<int>(i), -1, static_cast<std::int64_t>(i)};
    }
    Input& input = problem.inputs[static_cast<int>(i)];
    detail::read_shape(input.shape, *given);
    input.first_axis = i < first_axes.size() ? first_axes.begin()[i] : -1;
  }
  const Result<Shape> inferred = detail::infer_output(problem);
  for (std::size_t i = 0; inferred.ok() && i < context.GetComputeNodeOutputNum(); ++i) {
    auto* output = context.GetOutputShape(i);
    if (output == nullptr) {
      return detail::refuse(Errc::missing_tensor, static_cast<std::int64_t>(i));
    }
    output->SetDimNum(0);
    for (const std::int64_t extent : *inferred) {
      output->AppendDim(extent);
    }
  }
  return inferred.error();
}

}  // namespace cann

namespace detail {

/// Reads the problem and the chip, and gives `make(problem, spec)`.
template <class Platform, class Context, class Make>
Result<Plan> plan_context(const Context& context, cann::Declared declared, Make make) {
  Result<Problem> problem = cann::read_problem(context, declared);
  const Result<SocSpec> spec = cann::read_soc<Platform>(context);
  if (!problem.ok() || !spec.ok()) {
    return problem.ok() ? spec.error() : problem.error();
  }
  return make(*problem, *spec);
}

}  // namespace detail

namespace cann {

/// `read_problem`, `adjust(problem)`, `read_soc` and `make_plan`. `adjust` adds what the context
/// cannot know, such as temporaries or an input's first axis.
template <class Platform, class Context, class Adjust = detail::LeaveProblem>
Result<Plan> plan(const Context& context, Declared declared, const Options& options = {},
                  Adjust adjust = {}) {
  return detail::plan_context<Platform>(context, declared,
                                        [&](Problem& problem, const SocSpec& spec) {
                                          adjust(problem);
                                          return brctile::make_plan(problem, spec, options);
                                        });
}

/// The same for a formula.
template <class Platform, auto Formula, class Context, class Adjust = detail::LeaveProblem>
Result<Plan> plan(const Context& context, Declared declared,
                  const Options& options = FormulaOptions{}, Adjust adjust = {}) {
  return detail::plan_context<Platform>(
      context, declared, [&](Problem& problem, const SocSpec& spec) -> Result<Plan> {
        if (const Error error =
                declared == Declared::unknown ? detail::refuse_views(problem) : Error{};
            !error.ok()) {
          return error;
        }
        adjust(problem);
        return brctile::make_plan<Formula>(problem, spec, options);
      });
}

/// The whole job: `plan`, and then `write_tiling`.
template <class Platform, class Context, class Tiling, class Data,
          class Adjust = detail::LeaveProblem>
Result<Tiling*> tile(Context& context, Data Tiling::*member, Declared declared,
                     const Options& options = {}, Adjust adjust = {}) {
  const Result<Plan> made = cann::plan<Platform>(context, declared, options, adjust);
  return made.ok() ? cann::write_tiling(context, *made, member) : made.error();
}

template <class Platform, auto Formula, class Context, class Tiling, class Data,
          class Adjust = detail::LeaveProblem>
Result<Tiling*> tile(Context& context, Data Tiling::*member, Declared declared,
                     const Options& options = FormulaOptions{}, Adjust adjust = {}) {
  const Result<Plan> made = cann::plan<Platform, Formula>(context, declared, options, adjust);
  return made.ok() ? cann::write_tiling(context, *made, member) : made.error();
}

// The same two, with `Declared::unknown`.

template <class Platform, class Context, class Tiling, class Data,
          class Adjust = detail::LeaveProblem>
Result<Tiling*> tile(Context& context, Data Tiling::*member, const Options& options = {},
                     Adjust adjust = {}) {
  return cann::tile<Platform>(context, member, Declared::unknown, options, adjust);
}

template <class Platform, auto Formula, class Context, class Tiling, class Data,
          class Adjust = detail::LeaveProblem>
Result<Tiling*> tile(Context& context, Data Tiling::*member,
                     const Options& options = FormulaOptions{}, Adjust adjust = {}) {
  return cann::tile<Platform, Formula>(context, member, Declared::unknown, options, adjust);
}

}  // namespace cann

BRCTILE_END_NAMESPACE
