#pragma once

#include <cstdint>

#include "../base/step_needs.hpp"
#include "listing.hpp"

// What a formula asks of the planner. A kernel includes this file, so it includes no planner.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

// Only a host calls these functions. They are templates, so that a kernel does not compile them.

template <int Capacity = max_nodes>
constexpr Result<StepNeeds> needs_of(const Written& graph, const ElementTypes& types,
                                     const Resources& program, const Error& error) {
  Result<StepNeeds> needs = error;
  if (!needs.ok()) {
    return needs;
  }
  for (const int i : below(graph.outputs)) {
    needs->outputs.push_back(dtype_for(types.outputs[i]));
  }
  for (const int i : below(program.temporaries)) {
    needs->temporaries.push_back(dtype_for({Kind::unsigned_integer, program.temporary_bytes[i]}));
  }
  needs->declared_scalars = graph.scalar_inputs;
  needs->expand_scalars = true;
  needs->formula_hash = hash_of(graph, types);
  needs->reserved_bytes = program.reserved_bytes;
  needs->work = program.work;
  needs->formula_identity = graph.hash;
  needs->formula = &graph;
  needs->list_formula = list_formula<Capacity>;
  return needs;
}

/// Most formulas fit this many nodes.
inline constexpr int usual_nodes = 128;

/// Lowers the formula at run time. `types` has a type for each output.
template <int Capacity = usual_nodes>
constexpr Result<StepNeeds> needs_on(Arch arch, const Written& graph, const ElementTypes& types) {
  const LoweredOf<Capacity> lowered = lower<Capacity>(graph, types, arch);
  if (Capacity < max_nodes && lowered.error.code == Errc::formula_too_large) {
    return needs_on<max_nodes>(arch, graph, types);
  }
  return needs_of(graph, types, lowered.program, lowered.error);
}

/// The same for the types that a caller has given.
template <int Capacity = usual_nodes>
constexpr Result<StepNeeds> needs_for(const Written& graph, const CallTypes& call) {
  const ElementTypes given = element_types(graph, call);
  for (const int i : below(graph.inputs)) {
    if (given.inputs[i].kind == Kind::other) {
      return Error{Errc::formula_dtype, i, -1, static_cast<int>(call.inputs[i])};
    }
  }
  for (const int i : below(graph.outputs)) {
    if (call.outputs[i] != DType::none && given.outputs[i].kind == Kind::other) {
      return refuse(Errc::formula_dtype, static_cast<int>(call.outputs[i]));
    }
  }
  return needs_on<Capacity>(call.arch, graph, with_own_outputs(graph, given, call.of_rank_0));
}

/// Input tensors that all have one type, and outputs of the formula's own types.
constexpr ElementTypes all_inputs(DType dtype, BitSet indices = 0) {
  ElementTypes types;
  for (const int i : below(max_inputs)) {
    types.inputs[i] = contains(indices, i) ? int32 : type_for(dtype);
  }
  return types;
}

template <DType Inputs, BitSet Indices = 0>
struct AllInputs {
  static constexpr ElementTypes given = all_inputs(Inputs, Indices);
};

}  // namespace detail::formula

namespace detail {

/// Most calls have inputs of one floating type. For those, the compiler lowers the formula.
template <auto Formula>
struct StepOf {
  static constexpr Outline outline = formula::Recorded<Formula>::outline;
  static constexpr std::uint64_t identity = formula::Recorded<Formula>::graph.hash;

  static constexpr Result<StepNeeds> needs(const CallTypes& call) {
    static_cast<void>(sizeof(formula::Mistakes<Formula>));
    const DType dtype = call.inputs[lowest(~outline.indices)];
    const Result<StepNeeds>& known = chip_of(call.arch).has_3510_calls
                                         ? known_for<Arch::dav_3510>(dtype)
                                         : known_for<Arch::dav_2201>(dtype);
    bool suits = known.ok();
    for (const int i : Members(first_bits(outline.inputs) & ~outline.indices)) {
      suits = suits && call.inputs[i] == dtype;
    }
    for (const int i : below(outline.outputs)) {
      suits = suits && (call.outputs[i] == DType::none || call.outputs[i] == known->outputs[i]);
    }
    return suits ? known : formula::needs_for(formula::Recorded<Formula>::graph, call);
  }

 private:
  template <DType Inputs, Arch Calls>
  struct Known {
    using Passes = formula::Compiled<Formula, formula::AllInputs<Inputs, outline.indices>>;
    using OnChip = typename Passes::template For<Calls>;
    static constexpr auto needs =
        formula::needs_of(Passes::written, Passes::types, OnChip::program, OnChip::error);
  };

  static constexpr Result<StepNeeds> not_known = Error{Errc::formula_dtype};

  template <Arch Calls>
  static constexpr const Result<StepNeeds>& known_for(DType dtype) {
    return dtype == DType::float32    ? Known<DType::float32, Calls>::needs
           : dtype == DType::float16  ? Known<DType::float16, Calls>::needs
           : dtype == DType::bfloat16 ? Known<DType::bfloat16, Calls>::needs
                                      : not_known;
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
