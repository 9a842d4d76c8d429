#pragma once

#include <cstdint>
#include <vector>

#include "../formula/graph.hpp"
#include "elements.hpp"
#include "meaning.hpp"
#include "row_walk.hpp"

// Runs a graph of any pass on the host, for one row. The passes keep the meaning if their
// graphs give the same bits here, and so does a kernel.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline const ElementType& element_type_of(formula::Type type) {
  return *element_type_for(formula::dtype_for(type));
}

inline Exact number_in(Bits bits, formula::Type type) {
  return element_type_of(type).number_in(bits);
}

inline Bits wrapped_bits(Bits bits, formula::Type type) {
  return formula::is_truth(type) ? bits & 1 : bits & ~Bits{0} >> (64 - 8 * type.bytes);
}

/// A float is rounded to even. For any other type the number is whole, and it wraps.
inline Bits bits_for(Exact number, formula::Type type) {
  if (!formula::is_float(type)) {
    return wrapped_bits(low_bits_of(number), type);
  }
  Bits bits = 0;
  element_type_of(type).write(reinterpret_cast<std::uint8_t*>(&bits), number);
  return bits;
}

/// What a kernel gets for one element.
struct Arguments {
  Bits inputs[max_inputs]{};
  Exact attributes[formula::max_attributes]{};
};

inline Bits interpret_leaf(const formula::Node& node, const Arguments& arguments) {
  using formula::Op;
  if (formula::is_input_source(node.op)) {
    return arguments.inputs[node.integer];
  }
  if (node.op == Op::integer) {
    return wrapped_bits(static_cast<Bits>(node.integer), node.type);
  }
  return bits_for(node.op == Op::real ? node.real : arguments.attributes[node.integer], node.type);
}

/// Of the two halves around a number that is none itself, the one whose last bit is set.
inline Bits odd_half_of(Exact number) {
  const Bits nearest = bits_for(number, formula::float16);
  const Exact size = std::fabs(number_in(nearest, formula::float16));
  if (nearest % 2 != 0 || same_exact(size, std::fabs(number))) {
    return nearest;
  }
  return size < std::fabs(number) ? nearest + 1 : nearest - 1;
}

/// `from` is the type of the first operand.
inline Bits interpret_operation(formula::Op op, formula::Type from, formula::Type to, Bits a,
                                Bits b, Bits c) {
  using formula::Op;
  if (op == Op::where) {
    return a != 0 ? b : c;
  }
  if (op == Op::bit_cast || op == Op::copy || op == Op::duplicate || op == Op::first_lane ||
      op == Op::spread) {
    return a;
  }
  if (op == Op::low_half || op == Op::high_half) {
    return wrapped_bits(op == Op::low_half ? a : a >> 32, to);
  }
  const Exact x = number_in(a, from);
  if (op == Op::odd_cast) {
    return odd_half_of(x);
  }
  if (op == Op::convert && formula::is_truth(to)) {
    return same_exact(x, 0) ? 0 : 1;
  }
  if (formula::primitive_of[op].typing == formula::Typing::stated) {
    const bool wraps = op == Op::convert && !formula::is_float(from) && !formula::is_float(to);
    return bits_for(wraps ? x : element_type_of(to).nearest(x), to);
  }
  // These results may have more digits than `Exact`.
  if (formula::is_integer(to) && (op == Op::add || op == Op::subtract || op == Op::multiply)) {
    return wrapped_bits(op == Op::add ? a + b : op == Op::subtract ? a - b : a * b, to);
  }
  return bits_for(meaning_of(op, x, number_in(b, from)), to);
}

/// The graph comes from the `type` pass or a later one, and has no refusal.
inline RowTerms<Bits> interpret_row(const formula::Graph& graph,
                                    const std::vector<Arguments>& row) {
  const auto length = static_cast<std::int64_t>(row.size());
  const auto compute = [&](int id, std::int64_t element, const std::vector<Bits>& values) {
    const formula::Node& node = graph.nodes[id];
    const formula::Id* from = node.operands;
    if (node.op == formula::Op::row_length) {
      return bits_for(length, node.type);
    }
    return from[0] == 0 ? interpret_leaf(node, row[element])
                        : interpret_operation(node.op, graph.nodes[from[0]].type, node.type,
                                              values[from[0]], values[from[1]], values[from[2]]);
  };
  const auto reduce = [&](int id, const std::vector<Bits>& operands) {
    const formula::Node& node = graph.nodes[id];
    return joined_in_pairs(operands, [&](Bits a, Bits b) {
      return interpret_operation(joining(node.op), node.type, node.type, a, b, 0);
    });
  };
  return walk_row<Bits>(graph, length, compute, reduce);
}

/// The value of each node, for a row of one element.
inline std::vector<Bits> interpret(const formula::Graph& graph, const Arguments& arguments) {
  return interpret_row(graph, {arguments})[0];
}

}  // namespace detail
BRCTILE_END_NAMESPACE
