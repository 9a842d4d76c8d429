#pragma once

#include <cstdint>

#include "../detail/arithmetic.hpp"
#include "lower.hpp"

// What a formula adds to a problem before it is planned. The planner's types are template
// parameters, because a kernel includes this file and must not include the planner.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <class Problem>
constexpr Error check_problem(const Graph& graph, const Problem& problem) {
  if (problem.inputs.size() != graph.inputs) {
    return refuse(Errc::formula_inputs, problem.inputs.size(), graph.inputs);
  }
  if (!problem.outputs.empty() && problem.outputs.size() != graph.outputs) {
    return refuse(Errc::formula_outputs, problem.outputs.size(), graph.outputs);
  }
  for (const int i : below(graph.inputs)) {
    const auto& input = problem.inputs[i];
    if (type_for(input.dtype).kind == Kind::other || input.intermediate != DType::none) {
      return Error{Errc::formula_dtype, i, -1, static_cast<int>(input.dtype)};
    }
    std::int64_t elems = 1;
    for (const int axis : below(contains(graph.scalar_inputs, i) ? input.shape.size() : 0)) {
      elems = saturating_mul(elems, input.shape[axis] < 0 ? 1 : input.shape[axis]);
    }
    if (elems != 1) {
      return Error{Errc::not_a_scalar, i, -1, elems, 1};
    }
  }
  for (const DType dtype : problem.outputs) {
    if (type_for(dtype).kind == Kind::other) {
      return refuse(Errc::formula_dtype, static_cast<int>(dtype));
    }
  }
  return {};
}

/// With `own_outputs`, the outputs take the formula's own types.
template <class Signature>
constexpr ElementTypes types_in(const Graph& graph, const Signature& signature, bool own_outputs) {
  ElementTypes types;
  for (const int i : below(graph.inputs)) {
    types.inputs[i] = type_for(signature.inputs[i]);
  }
  for (const int i : below(own_outputs ? 0 : graph.outputs)) {
    types.outputs[i] = type_for(signature.outputs[i]);
  }
  return types;
}

template <class Signature, class Problem>
constexpr Result<Signature> with_formula(Result<Signature> signature, const Graph& graph,
                                         const Problem& problem, Arch arch) {
  signature.error() = signature.ok() ? check_problem(graph, problem) : signature.error();
  if (!signature.ok()) {
    return signature;
  }
  const ElementTypes types = types_in(graph, *signature, problem.outputs.empty());
  const Program program = lower(graph, types, arch);
  signature.error() = program.error;
  signature->outputs.resize(graph.outputs);
  for (const int i : below(graph.outputs)) {
    signature->outputs[i] = dtype_for(program.outputs[i]);
  }
  signature->temporaries.resize(program.temporaries);
  for (const int i : below(program.temporaries)) {
    signature->temporaries[i] = dtype_for(Type{Kind::unsigned_integer, program.temporary_bytes[i]});
  }
  signature->declared_scalars = graph.scalar_inputs;
  signature->expand_scalars = true;
  signature->formula_hash = hash_of(graph, types.inputs, program.outputs);
  signature->reserved_bytes = program.reserved_bytes;
  signature->formula = &graph;
  return signature;
}

template <auto Formula>
struct Host {
  template <class Signature, class Problem>
  static constexpr Result<Signature> complete(const Result<Signature>& signature,
                                              const Problem& problem, Arch arch) {
    static_cast<void>(sizeof(Mistakes<Formula>));
    return with_formula(signature, Recorded<Formula>::graph, problem, arch);
  }
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
