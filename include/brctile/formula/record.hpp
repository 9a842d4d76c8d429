#pragma once

#include <cstdint>
#include <type_traits>

#include "graph.hpp"

// From a formula's function to its graph, at compile time.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Where a parameter of this type comes from; formula.hpp names the types.
template <class T>
inline constexpr Op source_of = Op::none;

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

/// The digits and the exponent of a float, since C++17 cannot read its bits in a constant
/// expression.
constexpr std::uint64_t digits_of(float real) {
  if (!(real > -__builtin_inff() && real < __builtin_inff())) {
    return real > 0 ? 1 : real < 0 ? 2 : 3;
  }
  double size = real < 0 ? -real : real;
  std::uint64_t exponent = 200;
  for (; size >= 0x1p24; size /= 2) {
    ++exponent;
  }
  for (; size > 0 && size < 0x1p23; size *= 2) {
    --exponent;
  }
  return (real < 0 ? std::uint64_t{1} << 40 : 0) | exponent << 24 |
         static_cast<std::uint64_t>(size);
}

/// Marks the nodes in use and hashes them. Compilers evaluate operands in different orders, and the
/// host's is not the kernel's, so the hash depends on the graph's structure alone.
constexpr void finish(Graph& graph) {
  std::uint64_t hashes[max_nodes]{};
  for (int i = 0; i < graph.nodes.count; ++i) {
    const Node& node = graph.nodes.items[i];
    hashes[i] =
        mixed(mixed(mixed(1, static_cast<std::uint64_t>(node.op)), digits_of(node.number.real)),
              static_cast<std::uint64_t>(node.number.integer));
    for (int k = 0; k < node.arity; ++k) {
      hashes[i] = mixed(hashes[i], hashes[node.operands[k]]);
    }
  }
  graph.hash = mixed(1, graph.scalar_inputs);
  for (int i = 0; i < graph.outputs; ++i) {
    graph.hash = mixed(graph.hash, hashes[graph.results[i]]);
    graph.used[graph.results[i]] = true;
  }
  for (int i = graph.nodes.count - 1; i >= 0; --i) {
    for (int k = 0; graph.used[i] && k < graph.nodes.items[i].arity; ++k) {
      graph.used[graph.nodes.items[i].operands[k]] = true;
    }
  }
}

constexpr Expression placeholder(Graph& graph, Op source) {
  const bool is_input = source == Op::input || source == Op::scalar;
  const int index = is_input ? graph.inputs++ : graph.attributes++;
  graph.scalar_inputs |= source == Op::scalar ? 1U << index : 0;
  graph.integer_attributes |= source == Op::integer_attribute ? 1U << index : 0;
  Node node;
  node.op = source;
  node.number.integer = index;
  Expression expression;
  expression.graph = &graph;
  expression.node = graph.nodes.add(node);
  return expression;
}

/// 0 for a type that is neither a `Value` nor `Values`.
template <class Result, class = void>
inline constexpr int outputs_of = source_of<Result> != Op::none ? 1 : 0;
template <class Result>
inline constexpr int outputs_of<Result, std::void_t<decltype(Result::items)>> =
    std::extent_v<decltype(Result::items)>;

/// Braces make a compiler evaluate the placeholders from left to right.
template <class Result, class... Parameters>
struct Invocation {
  template <class Function>
  constexpr Invocation(Function function, const Parameters&... arguments)
      : result(function(arguments...)) {}
  Result result;
};

template <class Function>
struct Recorder {
  static constexpr bool is_formula = false;
  static constexpr int inputs = 0;
  static constexpr int attributes = 0;
  static constexpr int outputs = 0;
};

template <class Result, class... Parameters>
struct Recorder<Result (*)(Parameters...)> {
  static constexpr int outputs = outputs_of<Result>;
  static constexpr bool is_formula =
      outputs != 0 && ((source_of<std::decay_t<Parameters>> != Op::none) && ...);
  static constexpr int inputs =
      (0 + ... + (source_of<std::decay_t<Parameters>> <= Op::scalar ? 1 : 0));
  static constexpr int attributes = static_cast<int>(sizeof...(Parameters)) - inputs;

  static constexpr Graph record(Result (*function)(Parameters...)) {
    Graph graph;
    const Invocation<Result, std::decay_t<Parameters>...> called{
        function,
        std::decay_t<Parameters>(placeholder(graph, source_of<std::decay_t<Parameters>>))...};
    if constexpr (source_of<Result> != Op::none) {
      graph.results[graph.outputs++] = node_in(graph, called.result.internal());
    } else {
      for (const auto& output : called.result.items) {
        graph.results[graph.outputs++] = node_in(graph, output.internal());
      }
    }
    finish(graph);
    return graph;
  }
};

template <class Result, class... Parameters>
struct Recorder<Result (*)(Parameters...) noexcept> : Recorder<Result (*)(Parameters...)> {};

template <class Function>
inline constexpr bool has_valid_signature =
    Recorder<Function>::is_formula&& Recorder<Function>::inputs >= 1 &&
    Recorder<Function>::inputs <= max_inputs&& Recorder<Function>::attributes <=
        max_attributes&& Recorder<Function>::outputs <= max_outputs;

template <auto Formula>
constexpr Graph record() {
  if constexpr (has_valid_signature<std::decay_t<decltype(Formula)>>) {
    return Recorder<std::decay_t<decltype(Formula)>>::record(Formula);
  } else {
    return Graph{};
  }
}

template <auto Formula>
struct Recorded {
  static constexpr Graph graph = record<Formula>();
  static constexpr bool is_valid = graph.outputs != 0 && !graph.nodes.overflowed;
};

/// One message for each mistake in a formula. Nothing else depends on this struct, so no other
/// error follows from one.
template <auto Formula>
struct Mistakes {
  using Function = Recorder<std::decay_t<decltype(Formula)>>;
  static_assert(Function::is_formula,
                "brctile: a formula is a constexpr function that takes Value, Scalar, Attribute or "
                "IntegerAttribute, and returns Value or Values");
  static_assert(!Function::is_formula || (Function::inputs >= 1 && Function::inputs <= max_inputs),
                "brctile: a formula has 1 to 16 inputs");
  static_assert(Function::attributes <= max_attributes,
                "brctile: a formula has at most 8 attributes");
  static_assert(Function::outputs <= max_outputs, "brctile: a formula has at most 4 outputs");
  static_assert(!Recorded<Formula>::graph.nodes.overflowed,
                "brctile: the formula is too large; it may have 160 terms, and 8 in an expression "
                "of literals alone");
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
