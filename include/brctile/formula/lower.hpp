#pragma once

#include <cstdint>
#include <type_traits>

#include "../base/step_needs.hpp"
#include "passes/legalize.hpp"
#include "passes/place_rows.hpp"
#include "passes/read_back.hpp"
#include "passes/simplify.hpp"
#include "passes/split_int64.hpp"
#include "passes/type.hpp"
#include "record.hpp"
#include "schedule.hpp"

// From a formula and its types to a program for one chip. The host runs this to size UB, and the
// kernel runs it at compile time.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The types of the inputs that the operands of a node come from, with a bit for each `DType`. A
/// comparison counts as a bool, whatever it compares. Node 0 stands for the outputs.
constexpr std::uint32_t dtypes_behind(const Written& graph, const ElementTypes& types, Id origin) {
  bool reached[max_nodes]{};
  std::uint32_t dtypes = 0;
  const auto bit_of = [](Type type) { return only(static_cast<int>(dtype_for(type))); };
  reached[origin] = true;
  if (origin == 0) {
    for (const int i : below(graph.outputs)) {
      reached[graph.results[i]] = true;
      dtypes |= bit_of(types.outputs[i]);
    }
  }
  for (int id = graph.count - 1; id > 0; --id) {
    const Node& node = graph.nodes[id];
    const Typing typing = primitive_of[node.op].typing;
    if (reached[id] && is_input_source(node.op)) {
      dtypes |= bit_of(types.inputs[node.integer]);
    } else if (reached[id] && id != origin &&
               (typing == Typing::comparison || typing == Typing::logical)) {
      dtypes |= bit_of(boolean);
    } else if (reached[id]) {
      mark_operands(reached, node);
    }
  }
  return dtypes;
}

/// Refuses a power of 64-bit integers whose exponent is no literal, if the formula has one.
constexpr Refusal refusal_of_long_power(const Written& graph, const ElementTypes& types) {
  const OwnTypes own(graph, types);
  const Live live(graph, own);
  for (Id id = 1; id < graph.count; ++id) {
    const Node& node = graph.nodes[id];
    if (live[id] && calls(node, is_power) && own[id].type.bytes == 8 &&
        !is_literal(graph.nodes[node.operands[1]])) {
      return {Errc::formula_unsupported, id, own[id].type};
    }
  }
  return {};
}

constexpr const char* operation_at(const Written& graph, Id origin) {
  if (origin == 0) {
    return "the conversion to an output";
  }
  const Node& node = graph.nodes[origin];
  return node.op == Op::function ? node.function->name : primitive_of[node.op].name;
}

/// A refusal in the user's terms.
constexpr Error error_of(const Written& graph, const ElementTypes& types, Arch arch,
                         const Refusal& refusal) {
  const std::int64_t dtype = refusal.code == Errc::formula_cast
                                 ? graph.nodes[refusal.origin].integer
                                 : static_cast<int>(dtype_for(refusal.type));
  Error error =
      refuse(refusal.code, dtype, refusal.literal != 0 ? refusal.literal : static_cast<int>(arch));
  error.operation = operation_at(graph, refusal.origin);
  error.dtypes = dtypes_behind(graph, types, refusal.origin);
  return error;
}

/// What went wrong in the passes or in the back end, if anything did.
constexpr Error error_of(const Written& graph, const ElementTypes& types, Arch arch,
                         const Refusal& refusal, const Resources& program) {
  if (refusal.code != Errc::formula_too_large && program.has_room) {
    return refusal.code == Errc::none ? Error{} : error_of(graph, types, arch, refusal);
  }
  // Such a power needs too many temporaries by itself, so it would not help to split the formula.
  if (!program.has_room && target_of(arch).quirks.lacks_int64) {
    if (const Refusal power = refusal_of_long_power(graph, types); power.origin != 0) {
      return error_of(graph, types, arch, power);
    }
  }
  const int limit = program.has_room ? max_nodes - 1 : max_temporaries;
  Error error = refuse(Errc::formula_too_large, limit + 1, limit);
  error.operation = program.has_room ? "steps" : "temporaries";
  return error;
}

constexpr Written with_saving(Written graph, Saving saving) {
  graph.saving = saving;
  return graph;
}

/// The `Saving` to try next. After `repeats_work` there is no other, so that is given again.
constexpr Saving after(Saving saving) {
  return saving == Saving::none ? Saving::keeps_nothing : Saving::repeats_work;
}

template <int Capacity>
struct LoweredOf {
  ProgramOf<Capacity> program;
  Error error;
};

/// `types` has a type for each output. If the temporaries do not suffice, it tries again and saves
/// more.
template <int Capacity = max_nodes>
constexpr LoweredOf<Capacity> lower(const Written& graph, const ElementTypes& types, Arch arch) {
  const Target& target = target_of(arch);
  const GraphOf<Capacity> legal = place_rows(read_back(
      legalize(split_int64(simplify(type_pass<Capacity>(graph, types)), target), target), target));
  LoweredOf<Capacity> lowered{schedule(legal, target), {}};
  lowered.error = error_of(graph, types, arch, legal.refusal, lowered.program);
  if (!lowered.program.has_room && graph.saving != Saving::repeats_work) {
    lowered = lower<Capacity>(with_saving(graph, after(graph.saving)), types, arch);
  }
  return lowered;
}

constexpr ElementTypes element_types(const Written& graph, const CallTypes& call) {
  ElementTypes types;
  for (const int i : below(graph.inputs)) {
    types.inputs[i] = type_for(call.inputs[i]);
  }
  for (const int i : below(graph.outputs)) {
    types.outputs[i] = type_for(call.outputs[i]);
  }
  return types;
}

/// The view lives as long as `graph` does.
constexpr Written as_written(const Graph& graph) { return {graph, graph.nodes}; }

/// Does at compile time what `lower` does, for the element types in `Types::given`. A C++ compiler
/// limits the work for one constant, so each pass makes a constant of its own.
template <auto Formula, class Types, Saving Tried = Saving::none>
struct Compiled {
  static constexpr const Written& written = Recorded<Formula>::graph;
  static constexpr ElementTypes types =
      with_own_outputs(as_written(own_copy(Recorded<Formula>::whole)), Types::given);
  static constexpr Graph typed =
      type_pass(with_saving(as_written(own_copy(Recorded<Formula>::whole)), Tried), types);
  static constexpr Graph simplified = simplify(own_copy(typed));

  template <Arch Chip>
  struct Attempt {
    static constexpr Graph split = split_int64(own_copy(simplified), target_of(Chip));
    static constexpr Graph legal = legalize(own_copy(split), own_copy(target_of(Chip)));
    static constexpr Graph final_graph =
        place_rows(read_back(own_copy(legal), own_copy(target_of(Chip))));
    static constexpr Program program = schedule(own_copy(final_graph), own_copy(target_of(Chip)));
    static constexpr Error error = error_of(written, types, Chip, final_graph.refusal, program);
  };

  /// The first attempt that has room, or else the last.
  template <Arch Chip,
            bool IsFinal = Tried == Saving::repeats_work || Attempt<Chip>::program.has_room>
  struct Choice {
    using type = Attempt<Chip>;
  };
  template <Arch Chip>
  struct Choice<Chip, false> : Compiled<Formula, Types, after(Tried)>::template Choice<Chip> {};

  template <Arch Chip>
  using For = typename Choice<Chip>::type;
};

/// What the tiling data carries, so that a kernel can tell that it was planned for. It is never 0.
constexpr std::uint16_t hash_of(const Written& graph, const ElementTypes& types) {
  std::uint64_t hash = graph.hash;
  for (const int i : below(graph.inputs)) {
    hash = mixed(hash, set_of(types.inputs[i]));
  }
  for (const int i : below(graph.outputs)) {
    hash = mixed(hash, set_of(types.outputs[i]));
  }
  return static_cast<std::uint16_t>(hash % 0xFFFF + 1);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
