#pragma once

#include <cstdint>
#include <type_traits>

#include "graph.hpp"

// What a `Value` holds while a formula is recorded.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

inline constexpr int max_loose_nodes = 8;

/// A node of a graph. An expression of literals alone has met no graph yet, so it carries its
/// nodes, from index 1 on.
struct Expression {
  Draft* graph = nullptr;
  bool has_graph = false;  ///< GCC 7.3 cannot always compare `graph` with null at compile time.
  Id node = 0;             ///< 0 if the expression has too many nodes to carry.
  Node loose[1 + max_loose_nodes]{};
  Id loose_count = 1;
};

/// Equal nodes are shared, as in a graph. Gives 0 if there is no room.
constexpr Id add_loose(Expression& expression, const Node& node) {
  for (Id id = 1; id < expression.loose_count; ++id) {
    if (same_node(expression.loose[id], node)) {
      return id;
    }
  }
  if (expression.loose_count > max_loose_nodes) {
    return 0;
  }
  expression.loose[expression.loose_count] = node;
  return expression.loose_count++;
}

/// Adds the nodes that `from` carries to the graph of `to`, or else to those that `to` carries.
constexpr Id import(Expression& to, const Expression& from) {
  if (from.has_graph) {
    return from.node;
  }
  Id moved[1 + max_loose_nodes]{};
  bool fits = from.node != 0;
  for (Id id = 1; id < from.loose_count; ++id) {
    Node node = from.loose[id];
    for (Id& operand : node.operands) {
      operand = moved[operand];
    }
    moved[id] = to.has_graph ? to.graph->add(node) : add_loose(to, node);
    fits = fits && moved[id] != 0;
  }
  if (!fits && to.has_graph) {
    to.graph->refuse(Errc::formula_too_large, {});
  }
  return fits ? moved[from.node] : 0;
}

constexpr Expression expression_in(Draft& graph, const Node& node) {
  return {&graph, true, graph.add(node)};
}

constexpr Id node_in(Draft& graph, const Expression& expression) {
  Expression in_graph{&graph, true};
  return import(in_graph, expression);
}

template <class Literal>
constexpr Node literal_node(Literal literal) {
  if constexpr (std::is_integral_v<Literal>) {
    const auto integer = static_cast<std::int64_t>(literal);
    const Type type = std::is_same_v<Literal, bool>                ? boolean
                      : std::is_unsigned_v<Literal> && integer < 0 ? uint64
                      : wrapped_to(int32, integer) == integer      ? int32
                                                                   : int64;
    return make_leaf(Op::integer, type, integer);
  } else {
    const float single = to_float(literal);
    return make_real(float32, __builtin_isfinite(single) ? static_cast<double>(literal) : single);
  }
}

/// For a node without operands that is the same in every formula, such as a literal.
constexpr Expression leaf_expression(const Node& leaf) {
  Expression expression;
  expression.loose[1] = leaf;
  expression.node = 1;
  expression.loose_count = 2;
  return expression;
}

/// Records an operation. `node` is complete except for its operands.
template <class... Operands>
constexpr Expression combine(Node node, const Operands&... operands) {
  const Expression* const all[] = {&operands...};
  Expression result;
  for (const Expression* operand : all) {
    if (operand->has_graph) {
      result.graph = operand->graph;
      result.has_graph = true;
    }
  }
  bool fits = true;
  for (unsigned i = 0; i < sizeof...(Operands); ++i) {
    node.operands[i] = import(result, *all[i]);
    fits = fits && node.operands[i] != 0;
  }
  if (fits) {
    result.node = result.has_graph ? result.graph->add(node) : add_loose(result, node);
  }
  return result;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
