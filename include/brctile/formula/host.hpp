#pragma once

#include <cstdint>

#include "../base/arithmetic.hpp"
#include "lower.hpp"

// What a formula adds to a problem before it is planned. The planner's types are template
// parameters, because a kernel includes this file and must not include the planner.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <class Problem>
constexpr Error check_problem(const Written& graph, const Problem& problem) {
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
    const bool is_scalar = input.scalar || contains(graph.scalar_inputs, i);
    std::int64_t elems = 1;
    for (const int axis : below(is_scalar ? input.shape.size() : 0)) {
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

/// All that the planner needs to know of a program.
struct Needs {
  DType outputs[max_outputs]{};
  DType temporaries[max_temporaries]{};
  int temporary_count = 0;
  std::int32_t reserved_bytes = 0;
  std::uint16_t hash = 0;
  StepWork work{};
};

constexpr Result<Needs> needs_of(const Written& graph, const ElementTypes& types,
                                 const Resources& program, const Error& error) {
  if (!error.ok()) {
    return error;
  }
  Needs needs;
  for (const int i : below(graph.outputs)) {
    needs.outputs[i] = dtype_for(types.outputs[i]);
  }
  for (const int i : below(program.temporaries)) {
    needs.temporaries[i] = dtype_for(Type{Kind::unsigned_integer, program.temporary_bytes[i]});
  }
  needs.temporary_count = program.temporaries;
  needs.reserved_bytes = program.reserved_bytes;
  needs.work = program.work;
  needs.hash = hash_of(graph, types);
  return needs;
}

/// Most formulas fit this many nodes.
inline constexpr int usual_nodes = 128;

template <int Room = usual_nodes>
constexpr Result<Needs> needs_on(Arch arch, const Written& graph, const ElementTypes& types) {
  const LoweredOf<Room> lowered = lower<Room>(graph, types, arch);
  return Room < max_nodes && lowered.error.code == Errc::formula_too_large
             ? needs_on<max_nodes>(arch, graph, types)
             : needs_of(graph, types, lowered.program, lowered.error);
}

/// With `own_outputs`, the outputs take the formula's own types.
template <class Signature>
constexpr ElementTypes types_in(const Written& graph, const Signature& signature,
                                bool own_outputs) {
  ElementTypes types;
  for (const int i : below(graph.inputs)) {
    types.inputs[i] = type_for(signature.inputs[i]);
  }
  for (const int i : below(own_outputs ? 0 : graph.outputs)) {
    types.outputs[i] = type_for(signature.outputs[i]);
  }
  return types;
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

/// `signature` is that of `problem`. `find_needs()` runs only if the problem suits the formula.
template <class Signature, class Problem, class FindNeeds>
constexpr Result<Signature> with_needs(Result<Signature> signature, const Written& graph,
                                       const Problem& problem, FindNeeds find_needs) {
  signature.error() = signature.ok() ? check_problem(graph, problem) : signature.error();
  if (!signature.ok()) {
    return signature;
  }
  const Result<Needs>& needs = find_needs();
  if (!needs.ok()) {
    return needs.error();
  }
  signature->outputs = {needs->outputs, static_cast<unsigned>(graph.outputs)};
  signature->temporaries = {needs->temporaries, static_cast<unsigned>(needs->temporary_count)};
  signature->widths = {};
  for (const int i : below(graph.inputs)) {
    signature->widths.bits |= size_of(signature->inputs[i]);
  }
  signature->widths = with_own_widths(*signature, signature->widths);
  signature->declared_scalars = graph.scalar_inputs;
  signature->expand_scalars = true;
  signature->formula_hash = needs->hash;
  signature->reserved_bytes = needs->reserved_bytes;
  signature->work = needs->work;
  signature->formula = &graph;
  return signature;
}

/// Lowers the formula at run time.
template <class Signature, class Problem>
constexpr Result<Signature> with_formula(const Result<Signature>& signature, const Written& graph,
                                         const Problem& problem, Arch arch) {
  return with_needs(signature, graph, problem, [&] {
    BitSet of_rank_0 = 0;
    for (const int i : below(graph.inputs)) {
      of_rank_0 |= problem.inputs[i].shape.empty() ? only(i) : 0;
    }
    const ElementTypes given = types_in(graph, *signature, problem.outputs.empty());
    return needs_on(arch, graph, with_own_outputs(graph, given, of_rank_0));
  });
}

/// Most calls have inputs of one floating type. For those, the compiler lowers the formula.
template <auto Formula>
struct Host {
  static constexpr Outline outline = outline_of<Formula>();

  /// `problem` has an input for each operand.
  template <class Signature, class Problem>
  static constexpr Result<Signature> complete(const Result<Signature>& signature,
                                              const Problem& problem, Arch arch) {
    static_cast<void>(sizeof(Mistakes<Formula>));
    const Written& graph = Recorded<Formula>::graph;
    const Result<Needs>& known = known_needs(problem, arch);
    return known.ok() ? with_needs(
                            signature, graph, problem, [&known]() -> auto& { return known; })
                      : with_formula(signature, graph, problem, arch);
  }

 private:
  template <DType Inputs, Arch Calls>
  struct Known {
    using Passes = Compiled<Formula, AllInputs<Inputs, outline.indices>>;
    using OnChip = typename Passes::template For<Calls>;
    static constexpr auto needs =
        needs_of(Passes::written, Passes::types, OnChip::program, OnChip::error);
  };

  static constexpr Result<Needs> not_known = Error{Errc::formula_dtype};

  template <Arch Calls>
  static constexpr const Result<Needs>& for_inputs(DType dtype) {
    return dtype == DType::float32    ? Known<DType::float32, Calls>::needs
           : dtype == DType::float16  ? Known<DType::float16, Calls>::needs
           : dtype == DType::bfloat16 ? Known<DType::bfloat16, Calls>::needs
                                      : not_known;
  }

  /// An error if the problem has other types, or if the formula is refused.
  template <class Problem>
  static constexpr const Result<Needs>& known_needs(const Problem& problem, Arch arch) {
    const DType dtype = problem.inputs[lowest(~outline.indices)].dtype;
    const Result<Needs>& known = chip_of(arch).has_3510_calls ? for_inputs<Arch::dav_3510>(dtype)
                                                              : for_inputs<Arch::dav_2201>(dtype);
    bool suits = true;
    for (const int i : Members(first_bits(problem.inputs.size()) & ~outline.indices)) {
      suits = suits && problem.inputs[i].dtype == dtype;
    }
    for (const int i : below(problem.outputs.size())) {
      suits = suits && problem.outputs[i] == known->outputs[i];
    }
    return suits ? known : not_known;
  }
};

template <auto Formula>
struct OperandsOf {
  // A formula with a mistake has its own message, and gets no second one from its tiling data.
  static constexpr int inputs = static_cast<int>(larger(outline_of<Formula>().inputs, 1));
  static constexpr int outputs = static_cast<int>(larger(outline_of<Formula>().outputs, 1));

  template <class Signature>
  static constexpr bool is_planned_in(const Signature& signature) {
    return signature.formula_hash != 0 && signature.formula->hash == Recorded<Formula>::graph.hash;
  }
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
