#pragma once

#include <cstdint>
#include <type_traits>

#include "../device/detail/program.hpp"

// What calling a formula on placeholders records.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

enum class Op : std::uint8_t {
  none,
  // Leaves.
  input,
  scalar,
  attribute,
  integer_attribute,
  real,
  integer,
  // Operations.
  add,
  subtract,
  multiply,
  divide,
  negate,
  less,
  less_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  logical_not,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  where,
  minimum,
  maximum,
  abs,
  sqrt,
  exp,
  log,
  floor,
  ceil,
  trunc,
  fmod,
  floor_divide,
  trunc_divide,
  erf,
  tanh,
  sigmoid,
  pow,
};

constexpr const char* op_name(Op op) {
  constexpr const char* names[] = {"converting the result",
                                   "an input",
                                   "a scalar",
                                   "an attribute",
                                   "an attribute",
                                   "a literal",
                                   "a literal",
                                   "+",
                                   "-",
                                   "*",
                                   "/",
                                   "-",
                                   "a comparison",
                                   "a comparison",
                                   "==",
                                   "!=",
                                   "&&",
                                   "||",
                                   "!",
                                   "&",
                                   "|",
                                   "^",
                                   "~",
                                   "where",
                                   "minimum",
                                   "maximum",
                                   "abs",
                                   "sqrt",
                                   "exp",
                                   "log",
                                   "floor",
                                   "ceil",
                                   "trunc",
                                   "fmod",
                                   "floor_divide",
                                   "trunc_divide",
                                   "erf",
                                   "tanh",
                                   "sigmoid",
                                   "pow"};
  return names[static_cast<int>(op)];
}

struct Node {
  Op op = Op::none;
  std::uint8_t arity = 0;
  std::uint8_t operands[3]{};  ///< Earlier nodes.
  Number number{};  ///< A literal's value, or in `integer` the index of an input or an attribute.
  double written = 0;  ///< A floating literal before it was rounded to float32, for `sim::check`.
};

constexpr bool same_number(const Number& a, const Number& b) {
  // GCC cannot order a NaN in a constant expression.
  if (__builtin_isnan(a.real) || __builtin_isnan(b.real)) {
    return __builtin_isnan(a.real) && __builtin_isnan(b.real);
  }
  const bool same_real = a.real <= b.real && b.real <= a.real &&
                         __builtin_copysignf(1, a.real) * __builtin_copysignf(1, b.real) > 0;
  return a.integer == b.integer && same_real;
}

/// One field at a time. An optimising GCC 7.3 merges comparisons of neighbouring bytes that are
/// joined by &&, and then evaluates them wrongly in a constant expression.
constexpr bool same_node(const Node& a, const Node& b) {
  if (a.op != b.op) {
    return false;
  }
  for (int i = 0; i < 3; ++i) {
    if (a.operands[i] != b.operands[i]) {
      return false;
    }
  }
  return same_number(a.number, b.number);
}

template <int Capacity>
struct Nodes {
  Node items[Capacity]{};
  int count = 0;
  bool overflowed = false;

  /// Equal subexpressions share a node.
  constexpr std::uint8_t add(const Node& node) {
    for (int i = 0; i < count; ++i) {
      if (same_node(items[i], node)) {
        return static_cast<std::uint8_t>(i);
      }
    }
    if (count == Capacity) {
      overflowed = true;
      return 0;
    }
    items[count] = node;
    return static_cast<std::uint8_t>(count++);
  }

  /// Adds a node of another list, with all that it depends on.
  template <int Other>
  constexpr std::uint8_t import(const Nodes<Other>& other, int index) {
    overflowed = overflowed || other.overflowed;
    Node node = other.items[index];
    for (int i = 0; i < node.arity; ++i) {
      node.operands[i] = import(other, node.operands[i]);
    }
    return add(node);
  }
};

inline constexpr int max_nodes = 160;

struct Graph {
  Nodes<max_nodes> nodes{};
  int inputs = 0;
  int attributes = 0;
  int outputs = 0;
  std::uint32_t scalar_inputs = 0;  ///< A bit for each.
  std::uint32_t integer_attributes = 0;
  std::uint8_t results[max_outputs]{};
  bool used[max_nodes]{};  ///< Whether some output depends on the node.
  std::uint64_t hash = 0;
};

/// A node of a graph. An expression of literals alone has met no graph yet, so it carries its
/// nodes.
struct Expression {
  Graph* graph = nullptr;
  std::uint8_t node = 0;
  Nodes<8> own{};
};

template <class Literal>
constexpr Expression literal_expression(Literal literal) {
  Node node;
  node.op = std::is_integral_v<Literal> ? Op::integer : Op::real;
  if constexpr (std::is_integral_v<Literal>) {
    node.number.integer = static_cast<std::int64_t>(literal);
  } else {
    node.written = static_cast<double>(literal);
    node.number.real = literal > 0x1.ffffffp127    ? __builtin_inff()
                       : literal < -0x1.ffffffp127 ? -__builtin_inff()
                                                   : static_cast<float>(literal);
  }
  Expression expression;
  expression.own.add(node);
  return expression;
}

constexpr std::uint8_t node_in(Graph& graph, const Expression& expression) {
  return expression.graph != nullptr ? expression.node
                                     : graph.nodes.import(expression.own, expression.node);
}

template <class... Operands>
constexpr Expression combine(Op op, const Operands&... operands) {
  const Expression* const all[] = {&operands...};
  Expression result;
  for (const Expression* operand : all) {
    result.graph = operand->graph != nullptr ? operand->graph : result.graph;
  }
  Node node;
  node.op = op;
  for (const Expression* operand : all) {
    node.operands[node.arity++] = result.graph != nullptr
                                      ? node_in(*result.graph, *operand)
                                      : result.own.import(operand->own, operand->node);
  }
  result.node = result.graph != nullptr ? result.graph->nodes.add(node) : result.own.add(node);
  return result;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
