#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "brctile.hpp"
#include "cann/context.hpp"
#include "cann/declared.hpp"
#include "cann/infer_shape.hpp"
#include "cann/known_needs.hpp"
#include "cann/per_row.hpp"

// Opt-in: templates over gert::TilingContext and platform_ascendc::PlatformAscendC. They include
// no CANN header, and leave the tiling key and the workspace to the operator.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

/// Fills an empty problem.
template <class Context>
Error read_tensors(Problem& problem, const Context& context, const Declarations& declared,
                   const OutputForm& form) {
  problem.dense_outputs_only = true;
  const std::size_t count = context.GetComputeNodeInputNum();
  if (count < 1 || count > max_inputs) {
    return refuse(Errc::input_count, static_cast<std::int64_t>(count), max_inputs);
  }
  problem.inputs.resize(static_cast<int>(count));
  for (const int i : below(problem.inputs.size())) {
    if (const Error error = read_tensor<true>(context, i, problem.inputs[i]); !error.ok()) {
      return error;
    }
  }
  Error error = read_outputs(context, problem, form.per_row);
  const bool declares_outputs = !problem.outputs.empty();
  if (error.ok() && !declares_outputs) {
    error = update_in_place(problem, form);
  }
  error = error.ok() ? apply_declarations(problem, declared, declares_outputs, form) : error;
  return error.ok() && form.table >= 0 ? drop_written_table(problem, form.table) : error;
}

}  // namespace detail

namespace cann {

/// Every input that is present, in order; an omitted optional input moves later ones down, as it
/// does in the context. The outputs' shape is declared, so that the planner checks it. An operator
/// that declares no output updates its first input. `declared` is one `Declared` for all inputs, or
/// a list with one for each input that is present.
template <class Context>
Result<Problem> read_problem(const Context& context, const detail::Declarations& declared = {}) {
  Result<Problem> problem;
  problem.error() = detail::read_tensors(*problem, context, declared, {});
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
template <class Context, class Tiling, class Data>
Result<Tiling*> write_tiling(Context& context, const Plan& plan, Data Tiling::*member) {
  return detail::write_data(context, plan, member);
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

/// The same for a formula, whose inputs and whose output may have parts. An output that has one
/// element for each row gets the last extent 1. That of an `AtRow` gets the shape of the last
/// input.
template <auto Formula, class Context>
Error infer_shape(Context& context, std::initializer_list<int> first_axes = {}) {
  const Result<Problem> problem = detail::read_input_shapes(context, first_axes);
  constexpr detail::Outline outline = detail::StepOf<Formula>::outline;
  return problem.ok()
             ? detail::write_output_shapes(context, detail::infer_output(*problem, outline),
                                           outline.per_row_tensors())
             : problem.error();
}

}  // namespace cann

namespace detail {

/// Reads the problem and the chip, and gives `make(problem, spec)`.
template <class Platform, class Context, class Make>
Result<Plan> plan_context(const Context& context, const Declarations& declared,
                          const OutputForm& form, Make make) {
  Problem problem;
  const Error error = read_tensors(problem, context, declared, form);
  const Result<SocSpec> spec = cann::read_soc<Platform>(context);
  if (!error.ok() || !spec.ok()) {
    return error.ok() ? spec.error() : error;
  }
  return make(problem, *spec);
}

}  // namespace detail

namespace cann {

/// Gives what `make_plan<Formula>` does, for a direct launch. It remembers the formula's steps for
/// each combination of types, so only the first call with those works them out. Threads may share
/// it.
template <auto Formula>
Result<Plan> plan(const Problem& problem, const SocSpec& spec,
                  const detail::GivenOptions& options = {}) {
  return detail::plan_tensors(problem, detail::StepOf<Formula>::outline, spec, options,
                              detail::KnownNeeds<Formula>{});
}

/// `read_problem`, `adjust(problem)`, `read_soc` and `make_plan`. `adjust` adds what the context
/// cannot know, such as temporaries or an input's first axis.
template <class Platform, class Context, class Adjust = detail::LeaveProblem>
Result<Plan> plan(const Context& context, const detail::Declarations& declared,
                  const Options& options = {}, Adjust adjust = {}) {
  return detail::plan_context<Platform>(context, declared, {},
                                        [&](Problem& problem, const SocSpec& spec) {
                                          adjust(problem);
                                          return brctile::make_plan(problem, spec, options);
                                        });
}

/// The same for a formula. If the operator declares no output, then each output of the formula
/// updates the input at the same position. The output of an `AtRow` is always one more input, after
/// those of the formula.
template <class Platform, auto Formula, class Context, class Adjust = detail::LeaveProblem>
Result<Plan> plan(const Context& context, const detail::Declarations& declared,
                  const detail::GivenOptions& options = {}, Adjust adjust = {}) {
  constexpr detail::Outline outline = detail::StepOf<Formula>::outline;
  constexpr detail::OutputForm form = detail::output_form(outline);
  const Error in_place =
      context.GetComputeNodeOutputNum() == 0 ? detail::check_updated_parts(outline) : Error{};
  return detail::plan_context<Platform>(
      context, declared, form, [&](Problem& problem, const SocSpec& spec) {
        adjust(problem);
        Error error = in_place;
        if (error.ok() && form.per_row != 0) {
          error = detail::check_per_row_shapes(context, problem, detail::StepOf<Formula>::outline);
        }
        return error.ok() ? cann::plan<Formula>(problem, spec, options) : error;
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
