#pragma once

#include <cstdint>
#include <type_traits>

#include "function.hpp"

// From a formula's function to its graph, at compile time.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Where a parameter of this type comes from; formula.hpp names the types.
template <class T>
inline constexpr Op source_of = Op::none;

enum class Role : std::uint8_t { whole, halves, pairs, index };

/// What a parameter or a result of this type is of its tensor.
template <class T>
inline constexpr Role role_of = Role::whole;
template <class T>
inline constexpr int axis_of = 0;
/// Whether a parameter or a result of this type is a tensor whose entries are looked up.
template <class T>
inline constexpr bool is_table = false;
template <class T>
inline constexpr bool is_row_index = false;

template <class T>
inline constexpr int part_count = role_of<T> == Role::halves || role_of<T> == Role::pairs ? 2 : 1;

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

/// C++17 cannot read the bits of a float in a constant expression. So this takes it as a fraction
/// of 2^128, which has at most 280 binary places, and reads 56 of those at a time.
constexpr std::uint64_t mixed_with_float(std::uint64_t hash, float real) {
  if (!__builtin_isfinite(real)) {
    return __builtin_isnan(real) ? hash : mixed(hash, real > 0 ? 1 : 2);
  }
  double rest = real * 0x1p-128;
  for (int places = 0; places < 280; places += 56) {
    const auto digits = static_cast<std::int64_t>(rest * 0x1p56);
    hash = mixed(hash, static_cast<std::uint64_t>(digits));
    rest = rest * 0x1p56 - static_cast<double>(digits);
  }
  return hash;
}

/// Without its operands. A function counts by its name.
constexpr std::uint64_t hash_of(const Node& node) {
  std::uint64_t hash = mixed(mixed(1, static_cast<std::uint64_t>(node.op)),
                             static_cast<std::uint64_t>(node.integer));
  if (node.op == Op::function) {
    for (const char* letter = node.function->name; *letter != '\0'; ++letter) {
      hash = mixed(hash, static_cast<std::uint8_t>(*letter));
    }
  }
  return node.op == Op::real ? mixed_with_float(hash, to_float(node.real)) : hash;
}

/// It depends on the graph's structure and not on the order of its nodes, so the host's compiler
/// and the kernel's find the same hash. Another release may find another.
constexpr std::uint64_t hash_of(const Graph& graph, const Roles& roles) {
  std::uint64_t hashes[max_nodes]{};
  for (int id = 1; id < graph.count; ++id) {
    std::uint64_t hash = hash_of(graph.nodes[id]);
    for (const Id operand : graph.nodes[id].operands) {
      hash = mixed(hash, hashes[operand]);
    }
    hashes[id] = hash;
  }
  std::uint64_t hash = mixed(1, graph.scalar_inputs);
  for (int i = 0; i < graph.outputs; ++i) {
    hash = mixed(hash, hashes[graph.results[i]]);
  }
  hash = mixed(mixed(mixed(hash, roles.second_halves), roles.odd_elements), roles.indices);
  for (const int table : Members(roles.tables)) {
    hash = mixed(mixed(hash, only(table)), roles.lookup_indices[table]);
  }
  for (const int index : Members(roles.indices)) {
    hash = mixed(hash, static_cast<std::uint8_t>(roles.axes[index]));
  }
  return hash;
}

/// The formula's next parameter.
constexpr Value placeholder(Draft& graph, Op source) {
  const int index = is_input_source(source) ? graph.inputs++ : graph.attributes++;
  graph.scalar_inputs |= source == Op::scalar ? 1U << index : 0;
  graph.integer_attributes |= source == Op::integer_attribute ? 1U << index : 0;
  return Access::value_of(expression_in(graph, make_leaf(source, {}, index)));
}

template <class Parameter>
constexpr Parameter argument_for(Draft& graph) {
  if constexpr (is_table<Parameter>) {
    const BitSet operands = first_bits(part_count<Parameter>) << graph.inputs;
    graph.tables |= operands;
    return Parameter(argument_for<typename Parameter::Entry>(graph), operands);
  } else if constexpr (is_row_index<Parameter>) {
    graph.row_indices |= only(graph.inputs);
    return Parameter(placeholder(graph, Op::input));
  } else if constexpr (part_count<Parameter> == 2) {
    const Value first = placeholder(graph, Op::input);
    return Parameter(first, placeholder(graph, Op::input));
  } else {
    return Parameter(placeholder(graph, source_of<Parameter>));
  }
}

/// Records that `index` names the entries of some operands. A table has one place in the tiling
/// data, so it can have only one index.
constexpr void look_up(BitSet operands, const Value& index) {
  const Expression& expression = Access::expression_of(index);
  Draft& graph = *expression.graph;
  const Node& node = graph.nodes[expression.node];
  const auto input = static_cast<std::uint8_t>(node.integer);
  if (node.op != Op::input || !contains(graph.row_indices, input)) {
    return graph.refuse(Errc::formula_lookup, {});
  }
  for (const int operand : Members(operands)) {
    if (contains(graph.looked_up, operand) && graph.lookup_indices[operand] != input) {
      graph.refuse(Errc::formula_lookup, {});
    }
    graph.lookup_indices[operand] = input;
  }
  graph.looked_up |= operands;
}

/// Adds the operands of a parameter or of a result. The first of them has the number `operand`.
template <class T>
constexpr void add_roles(Roles& roles, int operand) {
  roles.second_halves |= role_of<T> == Role::halves ? only(operand + 1) : 0;
  roles.odd_elements |= role_of<T> == Role::pairs ? only(operand + 1) : 0;
  if (role_of<T> == Role::index) {
    roles.indices |= only(operand);
    roles.axes[operand] = static_cast<std::int8_t>(axis_of<T>);
  }
}

template <class Parameter>
inline constexpr int inputs_of = is_input_source(source_of<Parameter>) ? part_count<Parameter> : 0;

constexpr void add_result(Draft& graph, const Value& value) {
  graph.results[graph.outputs++] = node_in(graph, Access::expression_of(value));
}

/// Call it after the last `add_result`. An output is per row if it contains a reduction, and if it
/// depends on tensors and indices only through reductions. The parts of a tensor never are.
constexpr void find_rows(Draft& graph) {
  constexpr std::uint8_t varies = 1;
  constexpr std::uint8_t is_reduced = 2;
  std::uint8_t facts[max_nodes]{};
  for (int id = 1; id < graph.count; ++id) {
    const Node& node = graph.nodes[id];
    const Id* from = node.operands;
    // `if_floating` takes only the type of its first operand.
    const int behind =
        (node.op == Op::if_floating ? 0 : facts[from[0]]) | facts[from[1]] | facts[from[2]];
    facts[id] = static_cast<std::uint8_t>(node.op == Op::input    ? varies
                                          : is_reduction(node.op) ? is_reduced
                                                                  : behind);
  }
  for (const int i : below(graph.outputs)) {
    const std::uint8_t of_result = facts[graph.results[i]];
    graph.reduced_outputs |= of_result >= is_reduced ? only(i) : 0;
    if (of_result == is_reduced && !graph.results_are_parts) {
      graph.per_row_outputs |= only(i);
    }
  }
}

/// Adds what the parameters' types do not show, and only the graph does.
constexpr Outline with_rows(Outline outline, const Interface& graph) {
  outline.whole_rows = graph.has_rows();
  outline.row_indices = graph.row_indices;
  outline.tables = graph.looked_up;
  for (const int table : Members(graph.looked_up)) {
    outline.lookup_indices[table] = graph.lookup_indices[table];
  }
  outline.per_row = graph.per_row_outputs << max_inputs;
  return outline;
}

/// 0 for a type that a formula cannot return.
template <class Result, class = void>
inline constexpr int outputs_of = source_of<Result> != Op::none ? 1 : 0;
template <class Result>
inline constexpr int outputs_of<Result, std::void_t<decltype(Result::items)>> =
    std::extent_v<decltype(Result::items)>;

template <class Result>
constexpr void add_results(Draft& graph, const Result& result) {
  if constexpr (is_table<Result>) {
    add_results(graph, result.value);
    look_up(first_bits(graph.outputs) << max_inputs, result.index);
  } else if constexpr (source_of<Result> != Op::none && part_count<Result> == 1) {
    add_result(graph, result);
  } else {
    for (const auto& output : result.items) {
      add_result(graph, output);
    }
  }
}

/// Braces make a compiler evaluate the placeholders from left to right.
template <class Result, class... Parameters>
struct Invocation {
  template <class Callable>
  constexpr Invocation(Callable function, const Parameters&... arguments)
      : result(function(arguments...)) {}
  Result result;
};

template <class Callable>
struct Recorder {
  static constexpr bool is_formula = false;
  static constexpr int inputs = 0;
  static constexpr int indices = 0;
  static constexpr int attributes = 0;
  static constexpr int outputs = 0;
};

template <class Result, class... Parameters>
struct Recorder<Result (*)(Parameters...)> {
  static constexpr int outputs = outputs_of<Result>;
  static constexpr bool is_formula =
      outputs != 0 && ((source_of<std::decay_t<Parameters>> != Op::none) && ...);
  static constexpr int inputs = (0 + ... + inputs_of<std::decay_t<Parameters>>);
  static constexpr int indices =
      (0 + ... + (role_of<std::decay_t<Parameters>> == Role::index ? 1 : 0));
  static constexpr int attributes = (0 + ... + (inputs_of<std::decay_t<Parameters>> == 0 ? 1 : 0));

  static constexpr Outline outline() {
    Outline made;
    ((add_roles<std::decay_t<Parameters>>(made, made.inputs),
      made.inputs += inputs_of<std::decay_t<Parameters>>),
     ...);
    add_roles<std::conditional_t<part_count<Result> == 2, Result, void>>(made, output_operand(0));
    made.outputs = outputs;
    return made;
  }

  static constexpr Graph record(Result (*function)(Parameters...)) {
    Graph recorded;
    Draft graph({}, recorded.nodes, max_nodes);
    const Invocation<Result, std::decay_t<Parameters>...> called{
        function, argument_for<std::decay_t<Parameters>>(graph)...};
    add_results(graph, called.result);
    graph.results_are_parts = part_count<Result> == 2;
    find_rows(graph);
    if ((graph.tables & ~graph.looked_up) != 0) {
      graph.refuse(Errc::formula_lookup, {});
    }
    recorded.finish(graph);
    return recorded;
  }
};

template <class Result, class... Parameters>
struct Recorder<Result (*)(Parameters...) noexcept> : Recorder<Result (*)(Parameters...)> {};

template <auto Formula>
using RecorderOf = Recorder<std::decay_t<decltype(Formula)>>;

template <class Callable>
constexpr bool has_valid_signature() {
  const bool has_tensor = Callable::inputs > Callable::indices;
  return Callable::is_formula && has_tensor && Callable::inputs <= max_inputs &&
         Callable::attributes <= max_attributes && Callable::outputs <= max_outputs;
}

template <auto Formula>
constexpr Graph record() {
  if constexpr (has_valid_signature<RecorderOf<Formula>>()) {
    return RecorderOf<Formula>::record(Formula);
  } else {
    return Graph{};
  }
}

/// Without what `with_rows` adds.
template <auto Formula>
constexpr Outline outline_of() {
  if constexpr (has_valid_signature<RecorderOf<Formula>>()) {
    return RecorderOf<Formula>::outline();
  } else {
    return Outline{};
  }
}

/// GCC 7.3 copies a whole constant each time that a part of it is read. So a function that reads
/// much of one gets a copy of its own.
template <class Constant>
constexpr Constant own_copy(const Constant& constant) {
  return constant;
}

template <int Count>
struct TrimmedNodes {
  Node items[Count]{};

  constexpr explicit TrimmedNodes(const Graph& graph) {
    for (int id = 0; id < Count; ++id) {
      items[id] = graph.nodes[id];
    }
  }
};

template <auto Formula>
struct Recorded {
  static constexpr Graph whole = record<Formula>();
  static constexpr TrimmedNodes<whole.count> trimmed{own_copy(whole)};
  static constexpr Outline outline = with_rows(outline_of<Formula>(), whole);
  static constexpr Written graph{whole, trimmed.items, hash_of(own_copy(whole), outline), outline};
  static constexpr bool is_valid = whole.outputs != 0 && whole.ok();
};

/// One message for each mistake in a formula. Nothing else depends on this struct, so no other
/// error follows from one.
template <auto Formula>
struct Mistakes {
  static_assert(max_inputs == 16 && max_attributes == 8 && max_outputs == 4 && max_nodes == 2048 &&
                    max_loose_nodes == 8,
                "the messages below state these limits");
  using Callable = RecorderOf<Formula>;
  static_assert(Callable::is_formula,
                "brctile: a formula is a constexpr function that takes Value, Scalar, Attribute or "
                "IntegerAttribute, and returns Value or Values; it may also take Halves, Pairs, "
                "Index, RowIndex or RowTable, and return Halves, Pairs or AtRow");
  static_assert(!Callable::is_formula ||
                    (Callable::inputs > Callable::indices && Callable::inputs <= max_inputs),
                "brctile: a formula has 1 to 16 inputs, of which one must be a tensor; each part "
                "and each Index counts as one");
  static_assert(Callable::attributes <= max_attributes,
                "brctile: a formula has at most 8 attributes");
  static_assert(Callable::outputs <= max_outputs, "brctile: a formula has at most 4 outputs");
  static_assert(
      Recorded<Formula>::graph.refusal.code != Errc::formula_lookup,
      "brctile: look each RowTable up by one RowIndex, which is a parameter; for a second "
      "index, pass the tensor once more");
  static_assert(Recorded<Formula>::graph.refusal.code != Errc::formula_too_large,
                "brctile: the formula is too large; it may have 2047 terms, and 8 in an expression "
                "of literals alone");
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
