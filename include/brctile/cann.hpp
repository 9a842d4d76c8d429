#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "brctile.hpp"
#include "cann/context.hpp"
#include "cann/declared.hpp"
#include "cann/infer_shape.hpp"

// Opt-in: templates over gert::TilingContext and platform_ascendc::PlatformAscendC. They include
// no CANN header, and leave the tiling key and the workspace to the operator.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

/// `updated` is the number of outputs, for an operator that declares none.
template <class Context>
Result<Problem> read_tensors(const Context& context, const Declarations& declared, int updated) {
  Result<Problem> problem;
  problem->dense_outputs_only = true;
  Error& error = problem.error();
  const std::size_t count = context.GetComputeNodeInputNum();
  if (count < 1 || count > max_inputs) {
    error = refuse(Errc::input_count, static_cast<std::int64_t>(count), max_inputs);
    return problem;
  }
  problem->inputs.resize(static_cast<int>(count));
  for (const int i : below(problem->inputs.size())) {
    if (error = read_tensor<true>(context, i, problem->inputs[i]); !error.ok()) {
      return problem;
    }
  }
  error = read_outputs(context, *problem);
  const bool declares_outputs = !problem->outputs.empty();
  if (error.ok() && !declares_outputs) {
    error = update_in_place(*problem, updated);
  }
  if (error.ok()) {
    error = apply_declarations(*problem, declared, declares_outputs);
  }
  return problem;
}

}  // namespace detail

namespace cann {

/// Every input that is present, in order; an omitted optional input moves later ones down, as it
/// does in the context. The outputs' shape is declared, so that the planner checks it. An operator
/// that declares no output updates its first input. `declared` is one `Declared` for all inputs, or
/// a list with one for each input that is present.
template <class Context>
Result<Problem> read_problem(const Context& context, const detail::Declarations& declared = {}) {
  return detail::read_tensors(context, declared, 1);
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
                             device::OneAxisTilingData<Inputs> Tiling::*member) {
  return detail::write_data(context, make_one_axis_data<Inputs>(plan), plan, member);
}

template <class Context, class Tiling, int Inputs, int Outputs>
Result<Tiling*> write_tiling(Context& context, const Plan& plan,
                             device::ViewTilingData<Inputs, Outputs> Tiling::*member) {
  return detail::write_data(context, make_view_tiling_data<Inputs, Outputs>(plan), plan, member);
}

/// For a gert::InferShapeContext: gives every output the inputs' broadcast shape. As in CANN, -1
/// is an unknown extent and {-2} an unknown rank. `first_axes` has the `Input::first_axis` of the
/// first inputs.
template <class Context>
Error infer_shape(Context& context, std::initializer_list<int> first_axes = {}) {
  const Result<Problem> problem = detail::read_input_shapes(context, first_axes);
  return problem.ok() ? detail::write_output_shapes(context, detail::infer_output(*problem))
                      : problem.error();
}

/// The same for a formula, whose inputs and whose output may have parts.
template <auto Formula, class Context>
Error infer_shape(Context& context, std::initializer_list<int> first_axes = {}) {
  const Result<Problem> problem = detail::read_input_shapes(context, first_axes);
  constexpr detail::Outline outline = detail::formula::Host<Formula>::outline;
  return problem.ok()
             ? detail::write_output_shapes(context, detail::infer_output(*problem, outline))
             : problem.error();
}

}  // namespace cann

namespace detail {

/// Reads the problem and the chip, and gives `make(problem, spec)`.
template <class Platform, class Context, class Make>
Result<Plan> plan_context(const Context& context, const Declarations& declared, int updated,
                          Make make) {
  Result<Problem> problem = read_tensors(context, declared, updated);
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
Result<Plan> plan(const Context& context, const detail::Declarations& declared,
                  const Options& options = {}, Adjust adjust = {}) {
  return detail::plan_context<Platform>(context, declared, 1,
                                        [&](Problem& problem, const SocSpec& spec) {
                                          adjust(problem);
                                          return brctile::make_plan(problem, spec, options);
                                        });
}

/// The same for a formula. If the operator declares no output, then each output of the formula
/// updates the input at the same position.
template <class Platform, auto Formula, class Context, class Adjust = detail::LeaveProblem>
Result<Plan> plan(const Context& context, const detail::Declarations& declared,
                  const detail::GivenOptions& options = {}, Adjust adjust = {}) {
  using Host = detail::formula::Host<Formula>;
  constexpr int outputs = Host::outline.output_tensors();
  return detail::plan_context<Platform>(
      context, declared, outputs, [&](Problem& problem, const SocSpec& spec) -> Result<Plan> {
        adjust(problem);
        if (const Error error = context.GetComputeNodeOutputNum() == 0
                                    ? detail::check_updated_parts(Host::outline)
                                    : Error{};
            !error.ok()) {
          return error;
        }
        return brctile::make_plan<Formula>(problem, spec, options);
      });
}

/// The whole job: `plan`, and then `write_tiling`. The default of `Given` lets a list in braces
/// choose these two overloads, also if it is empty.
template <class Platform, class Context, class Tiling, class Data,
          class Adjust = detail::LeaveProblem, class Given = std::initializer_list<Declared>,
          class = detail::IfDeclarations<Given>>
Result<Tiling*> tile(Context& context, Data Tiling::*member, Given declared,
                     const Options& options = {}, Adjust adjust = {}) {
  const Result<Plan> made = cann::plan<Platform>(context, declared, options, [&](Problem& problem) {
    problem.dense_outputs_only = false;  // `write_tiling` refuses what the struct cannot hold.
    adjust(problem);
  });
  return made.ok() ? cann::write_tiling(context, *made, member) : made.error();
}

template <class Platform, auto Formula, class Context, class Tiling, class Data,
          class Adjust = detail::LeaveProblem, class Given = std::initializer_list<Declared>,
          class = detail::IfDeclarations<Given>>
Result<Tiling*> tile(Context& context, Data Tiling::*member, Given declared,
                     const detail::GivenOptions& options = {}, Adjust adjust = {}) {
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
          class Adjust = detail::LeaveProblem,
          class = std::enable_if_t<std::is_invocable_v<Adjust&, Problem&>>>
Result<Tiling*> tile(Context& context, Data Tiling::*member,
                     const detail::GivenOptions& options = {}, Adjust adjust = {}) {
  return cann::tile<Platform, Formula>(context, member, Declared::unknown, options, adjust);
}

}  // namespace cann

BRCTILE_END_NAMESPACE
