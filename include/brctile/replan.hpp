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

}  // namespace detail

/// A plan for the tensors that `stored` was made for, with the buffers that this release's kernel
/// needs. `stored` is a `TilingData` or a `OneAxisTilingData` of any release. `Inputs` is an `In`
/// and `Outputs` an `Out`, as the kernel has them. Stored bytes lack the original shapes, so the
/// plan's `output` has the right number of elements but other axes.
template <auto Formula, class Inputs, class Outputs, class Stored>
constexpr Result<Plan> replan(const Stored& stored, const SocSpec& spec,
                              const Options& options = FormulaOptions{}) {
  using InputTypes = detail::formula::TypesOf<Inputs>;
  using OutputTypes = detail::formula::TypesOf<Outputs>;
  static_assert(detail::formula::has_known_types<InputTypes, OutputTypes>(),
                "brctile: a formula takes bool, the integers, and floats of up to 32 bits; for "
                "the vendor's own floats, include brctile/device/kernel.hpp first");
  Result<Problem> problem = detail::stored_problem(stored, InputTypes::count);
  if (!problem.ok()) {
    return problem.error();
  }
  for (const int i : detail::below(InputTypes::count)) {
    problem->inputs[i].dtype = detail::formula::dtype_for(InputTypes::types[i]);
  }
  for (const int i : detail::below(OutputTypes::count)) {
    problem->outputs.push_back(detail::formula::dtype_for(OutputTypes::types[i]));
  }
  const std::uint16_t hash =
      detail::formula::hash_of(detail::formula::Recorded<Formula>::graph,
                               detail::formula::KernelTypes<InputTypes, OutputTypes>::given);
  if (detail::formula_hash_in(stored) != hash) {
    return detail::refuse(Errc::stored_formula, detail::formula_hash_in(stored), hash);
  }
  return make_plan<Formula>(*problem, spec, options);
}

BRCTILE_END_NAMESPACE
