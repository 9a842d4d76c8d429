#pragma once

#include <cstdint>

#include "brctile.hpp"
#include "formula.hpp"
#include "shared/format/fields.hpp"

// Opt-in: a new plan from tiling data that was stored.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The stored axes are the collapsed ones, so each input becomes a view of those.
template <int Inputs>
constexpr Result<Problem> stored_problem(const device::TilingData<Inputs>& stored, int inputs) {
  const device::TileWalk<Inputs>& walk = stored.walk;
  if (walk.format != device::tiling_format || walk.rank > max_collapsed_rank) {
    return refuse(Errc::stored_format, walk.format, device::tiling_format);
  }
  if (walk.inputs != inputs || walk.inputs > Inputs) {
    return refuse(Errc::formula_inputs, walk.inputs, inputs);
  }
  Problem problem;
  const Shape output(walk.dims, walk.rank);
  problem.output_shape = output;
  for (const int i : below(inputs)) {
    Input input{output, {}, Shape(walk.strides[i], walk.rank)};
    for (const int axis : below(walk.rank)) {
      input.shape[axis] = input.strides[axis] == 0 ? 1 : input.shape[axis];
    }
    problem.inputs.push_back(input);
  }
  return problem;
}

template <int Inputs>
constexpr Result<Problem> stored_problem(const device::OneAxisTilingData<Inputs>& stored,
                                         int inputs) {
  if (stored.format != device::one_axis_format) {
    return refuse(Errc::stored_format, stored.format, device::one_axis_format);
  }
  if (inputs > Inputs) {
    return refuse(Errc::formula_inputs, Inputs, inputs);
  }
  Problem problem;
  problem.output_shape = Shape{stored.elems};
  for (const int i : below(inputs)) {
    const bool is_dense = stored.inputs[i].load == Load::copy && stored.elems != 0;
    problem.inputs.push_back({is_dense ? Shape{stored.elems} : Shape{}});
  }
  return problem;
}

template <int Inputs, int Outputs>
constexpr Result<Problem> stored_problem(const device::ViewTilingData<Inputs, Outputs>& stored,
                                         int inputs) {
  if (stored.format != device::view_format || stored.tiles.layout.outputs > Outputs) {
    return refuse(Errc::stored_format, stored.format, device::view_format);
  }
  Result<Problem> problem = stored_problem(stored.tiles, inputs);
  for (const int i : below(problem.ok() ? stored.tiles.layout.outputs : 0)) {
    problem->output_strides.push_back(Shape(stored.stores[i].strides, stored.tiles.walk.rank));
  }
  return problem;
}

template <class Stored>
constexpr Starts stored_starts(const Stored& /*stored*/) {
  return {};
}

template <int Inputs, int Outputs>
constexpr Starts stored_starts(const device::ViewTilingData<Inputs, Outputs>& stored) {
  Starts starts;
  for (const int i : below(Inputs)) {
    starts.of[i] = stored.input_starts[i];
  }
  for (const int i : below(Outputs)) {
    starts.of[output_operand(i)] = stored.stores[i].start;
  }
  return starts;
}

}  // namespace detail

/// A plan for the tensors that `stored` was made for, with the buffers that this release's kernel
/// needs. `stored` is tiling data in any format, of any release. `Inputs` is an `In` and `Outputs`
/// an `Out`, as the kernel has them. Stored bytes lack the original shapes, so the plan's `output`
/// has the right number of elements but other axes.
template <auto Formula, class Inputs, class Outputs, class Stored>
constexpr Result<Plan> replan(const Stored& stored, const SocSpec& spec,
                              const detail::GivenOptions& options = {}) {
  namespace formula = detail::formula;
  using InputTypes = formula::TypesOf<Inputs>;
  using OutputTypes = formula::TypesOf<Outputs>;
  static_assert(formula::has_known_types<InputTypes, OutputTypes>(),
                "brctile: a formula takes bool, the integers, and floats of up to 32 bits; for "
                "the vendor's own floats, include brctile/device/kernel.hpp first");
  constexpr detail::Outline outline = formula::outline_of<Formula>();
  if constexpr (InputTypes::count != outline.input_tensors()) {
    return detail::refuse(Errc::formula_inputs, InputTypes::count, outline.input_tensors());
  } else if constexpr (OutputTypes::count != outline.output_tensors()) {
    return detail::refuse(Errc::formula_outputs, OutputTypes::count, outline.output_tensors());
  } else {
    const formula::ElementTypes types =
        formula::KernelTypes<Formula, InputTypes, OutputTypes>::given;
    Result<Problem> problem = detail::stored_problem(stored, outline.inputs);
    if (!problem.ok()) {
      return problem.error();
    }
    for (const int i : detail::below(outline.inputs)) {
      problem->inputs[i].dtype = formula::dtype_for(types.inputs[i]);
    }
    for (const int i : detail::below(outline.outputs)) {
      problem->outputs.push_back(formula::dtype_for(types.outputs[i]));
    }
    const std::uint16_t hash = formula::hash_of(formula::Recorded<Formula>::graph, types);
    if (detail::formula_hash_in(stored) != hash) {
      return detail::refuse(Errc::stored_formula, detail::formula_hash_in(stored), hash);
    }
    return detail::plan_operands({*problem, detail::stored_starts(stored)}, outline, spec, options,
                                 detail::signer_of<Formula>(spec));
  }
}

BRCTILE_END_NAMESPACE
