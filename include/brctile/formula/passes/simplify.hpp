#pragma once

#include <cstdint>

#include "../graph.hpp"

// Folds constants, and drops work that no output needs. It never changes the bits of a result.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A rule gives the node of `graph` that may stand for `node`, or 0 if it does not apply.
using Simplification = Id (*)(Draft& graph, const Node& node);

constexpr Id add_simplified(Draft& graph, const Node& node);

constexpr bool is_literal_of(const Node& node, int value) {
  return node.op == Op::integer ? node.integer == value
                                : node.op == Op::real && same_real(node.real, value);
}

constexpr Id fold_conversion(Draft& graph, const Node& node) {
  const Node& from = graph.nodes[node.operands[0]];
  if (node.op != Op::convert) {
    return 0;
  }
  if (from.type == node.type) {
    return node.operands[0];
  }
  if (from.op == Op::integer && (node.type == float32 || !is_float(node.type))) {
    return graph.add(converted_literal(from, node.type));
  }
  // Integers wrap, so a detour through a wider integer type changes nothing.
  const bool is_detour = from.op == Op::convert && is_integer(from.type) && is_integer(node.type) &&
                         from.type.bytes >= node.type.bytes &&
                         !is_float(graph.nodes[from.operands[0]].type);
  return is_detour ? add_simplified(graph, make_node(Op::convert, node.type, from.operands[0])) : 0;
}

constexpr Id fold_integers(Draft& graph, const Node& node) {
  const Node& first = graph.nodes[node.operands[0]];
  const Node& second = graph.nodes[node.operands[node.operands[1] != 0 ? 1 : 0]];
  if (first.op != Op::integer || second.op != Op::integer) {
    return 0;
  }
  const auto a = static_cast<std::uint64_t>(first.integer);
  const auto b = static_cast<std::uint64_t>(second.integer);
  const bool is_less = is_signed(first.type) ? first.integer < second.integer : a < b;
  const struct {
    Op op;
    std::uint64_t result;
  } results[] = {{Op::add, a + b},
                 {Op::subtract, a - b},
                 {Op::multiply, a * b},
                 {Op::negate, 0 - a},
                 {Op::less, is_less},
                 {Op::less_equal, is_less || a == b},
                 {Op::equal, a == b},
                 {Op::minimum, is_less ? a : b},
                 {Op::bit_and, a & b},
                 {Op::bit_or, a | b},
                 {Op::bit_not, node.type == boolean ? a ^ 1 : ~a}};
  for (const auto& row : results) {
    if (row.op == node.op) {
      return graph.add(make_leaf(Op::integer, node.type, wrapped_to(node.type, row.result)));
    }
  }
  return 0;
}

/// A double holds enough digits that rounding its result to float32 rounds correctly.
constexpr Id fold_reals(Draft& graph, const Node& node) {
  const Node& a = graph.nodes[node.operands[0]];
  const Node& b = graph.nodes[node.operands[node.operands[1] != 0 ? 1 : 0]];
  if (a.op != Op::real || b.op != Op::real || !__builtin_isfinite(a.real) ||
      !__builtin_isfinite(b.real)) {
    return 0;
  }
  const bool has_fraction = a.real > -0x1p23 && a.real < 0x1p23;
  const double truncated =
      !has_fraction ? a.real : __builtin_copysign(static_cast<int>(a.real), a.real);
  const struct {
    Op op;
    double result;
  } results[] = {{Op::add, a.real + b.real},
                 {Op::subtract, a.real - b.real},
                 {Op::multiply, a.real * b.real},
                 {Op::negate, -a.real},
                 {Op::trunc, truncated},
                 {Op::less, a.real < b.real ? 1. : 0.},
                 {Op::equal, a.real <= b.real && b.real <= a.real ? 1. : 0.},
                 {Op::not_equal, a.real < b.real || b.real < a.real ? 1. : 0.}};
  for (const auto& row : results) {
    if (row.op == node.op) {
      return graph.add(node.type == boolean
                           ? make_leaf(Op::integer, boolean, row.result > 0 ? 1 : 0)
                           : make_real(float32, to_float(row.result)));
    }
  }
  return 0;
}

constexpr Id drop_known_choice(Draft& graph, const Node& node) {
  const Node& condition = graph.nodes[node.operands[0]];
  return node.op == Op::where && condition.op == Op::integer
             ? node.operands[condition.integer != 0 ? 1 : 2]
             : 0;
}

/// A floating x + 0 is not among these, because it turns -0 into 0.
constexpr Id drop_identity(Draft& graph, const Node& node) {
  for (int side = 0; side < 2 && node.operands[1] != 0; ++side) {
    const Node& literal = graph.nodes[node.operands[side]];
    const bool is_zero = !is_float(node.type) && is_literal_of(literal, 0);
    const bool is_true = node.type == boolean && is_literal_of(literal, 1);
    if ((node.op == Op::multiply && is_literal_of(literal, 1)) ||
        ((node.op == Op::add || node.op == Op::bit_or) && is_zero) ||
        ((node.op == Op::subtract || node.op == Op::shift_left || node.op == Op::shift_right) &&
         is_zero && side == 1) ||
        (node.op == Op::bit_and && is_true)) {
      return node.operands[1 - side];
    }
    if (((node.op == Op::multiply || node.op == Op::bit_and) && is_zero) ||
        (node.op == Op::bit_or && is_true)) {
      return node.operands[side];
    }
  }
  return 0;
}

/// Adding 0 changes only a -0. No square, size or power of e is -0, and so no sum of those is.
constexpr Id drop_zero_after_sum(Draft& graph, const Node& node) {
  const Node& sum = graph.nodes[node.operands[0]];
  if (node.op != Op::add || sum.op != Op::row_sum ||
      !is_literal_of(graph.nodes[node.operands[1]], 0)) {
    return 0;
  }
  const Node& term = graph.nodes[sum.operands[0]];
  const bool is_square = term.op == Op::multiply && term.operands[0] == term.operands[1];
  return is_square || term.op == Op::abs || term.op == Op::exp ? node.operands[0] : 0;
}

/// The product is exact, and it is faster than any Div.
constexpr Id multiply_for_power_of_two(Draft& graph, const Node& node) {
  const Node& divisor = graph.nodes[node.operands[1]];
  if ((node.op != Op::divide && node.op != Op::exact_divide) || divisor.op != Op::real) {
    return 0;
  }
  if (!is_normal_in(float32, divisor.real) ||
      !same_real(rounded_to_digits(divisor.real, 1), divisor.real)) {
    return 0;
  }
  const Id inverse = graph.add(make_real(float32, 1 / divisor.real));
  return add_simplified(graph, make_node(Op::multiply, float32, node.operands[0], inverse));
}

inline constexpr Simplification simplifications[] = {
    multiply_for_power_of_two, fold_conversion, fold_integers,      fold_reals,
    drop_known_choice,         drop_identity,   drop_zero_after_sum};

constexpr Id add_simplified(Draft& graph, const Node& node) {
  // Every rule but that for conversions needs a literal.
  if (node.op == Op::convert || is_literal(graph.nodes[node.operands[0]]) ||
      is_literal(graph.nodes[node.operands[1]])) {
    for (const Simplification rule : simplifications) {
      if (const Id simpler = rule(graph, node); simpler != 0) {
        return simpler;
      }
    }
  }
  return graph.add(node);
}

/// The `widened` nodes of which only the low 32 bits reach an output. DAV_2201 can compute those.
class Narrowable {
 public:
  template <int Capacity>
  constexpr Narrowable(const GraphOf<Capacity>& graph, const Live& live) : nodes_(graph.nodes) {
    for (int i = 0; i < graph.outputs; ++i) {
      needs_all_bits_[graph.results[i]] = true;
    }
    for (int id = graph.count - 1; id > 0; --id) {
      const Node& node = graph.nodes[id];
      const bool drops_bits =
          node.op == Op::convert && is_integer(node.type) && node.type.bytes <= 4;
      if (live[id] && !drops_bits && !(*this)[id]) {
        mark_operands(needs_all_bits_, node);
      }
    }
  }

  constexpr bool operator[](int id) const {
    const Node& node = nodes_[id];
    return (node.marks & widened) != 0 && has_trait(node.op, modular) && !needs_all_bits_[id];
  }

 private:
  const Node* nodes_;
  bool needs_all_bits_[max_nodes]{};
};

template <int Capacity>
constexpr GraphOf<Capacity> simplify(const GraphOf<Capacity>& typed) {
  GraphOf<Capacity> simplified;
  Draft graph(typed, simplified.nodes, Capacity);
  const Live live(typed);
  const Narrowable narrowable(typed, live);
  Id moved[Capacity]{};
  for (int id = 1; id < typed.count && graph.ok(); ++id) {
    if (live[id]) {
      Node node = typed.nodes[id];
      graph.origin = node.origin;
      const bool narrows = narrowable[id];
      for (Id& operand : node.operands) {
        const bool is_long = typed.nodes[operand].type == int64;
        operand = moved[operand];
        if (narrows && is_long) {
          operand = add_simplified(graph, make_node(Op::convert, int32, operand));
        }
      }
      if (narrows) {
        node.type = int32;
      }
      node.marks &= ~widened;
      moved[id] = add_simplified(graph, node);
    }
  }
  for (int i = 0; i < typed.outputs; ++i) {
    graph.results[i] = moved[typed.results[i]];
  }
  simplified.finish(graph);
  return simplified;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
