#pragma once

#include <cstdint>

#include "../function.hpp"

// The type that an output has if the problem names none. Kernels are built for these types, so the
// rule stays as it is. It has no effect on how a formula is computed.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// How much say a term has in the type of an output, from the most to the least.
enum class Say : std::uint8_t {
  tensor,
  count,  ///< A sum of bools. It takes the other operand's type, and by itself it is a bool.
  literal,
};

struct OwnType {
  Type type;
  Say say;
};

constexpr OwnType promote(OwnType a, OwnType b) {
  if (is_truth(a.type) || is_truth(b.type)) {
    return is_truth(a.type) ? b : a;
  }
  const Say most = a.say < b.say ? a.say : b.say;
  const Say least = a.say < b.say ? b.say : a.say;
  if (is_float(a.type) != is_float(b.type)) {
    return {is_float(a.type) ? a.type : b.type, most == Say::count ? Say::literal : most};
  }
  if (most == Say::tensor && least != Say::tensor) {
    return a.say == Say::tensor ? a : b;
  }
  return {!is_float(a.type)  ? common_integer(a.type, b.type)
          : a.type == b.type ? a.type
                             : float32,
          least};
}

constexpr OwnType own_type_of_leaf(const Node& node, const ElementTypes& types) {
  if (node.op == Op::input || node.op == Op::scalar) {
    return {types.inputs[node.integer], Say::tensor};
  }
  if (node.op == Op::integer && node.type == boolean) {
    return {boolean, Say::tensor};
  }
  return {node.op == Op::real || node.op == Op::attribute ? float32 : int64, Say::literal};
}

/// `earlier` has the own types of the node's operands.
constexpr OwnType own_type_of(const Node& node, const OwnType* earlier) {
  const Primitive& primitive = primitive_of[node.op];
  if (primitive.typing == Typing::comparison || primitive.typing == Typing::logical) {
    return {boolean, Say::tensor};
  }
  const Id* operands = node.operands + (primitive.typing == Typing::choice ? 1 : 0);
  const OwnType both = promote(earlier[operands[0]], earlier[operands[operands[1] != 0 ? 1 : 0]]);
  if (primitive.typing == Typing::real ||
      (node.op == Op::function && node.function->on_integers == nullptr)) {
    return is_float(both.type) ? both : OwnType{float32, both.say};
  }
  if (is_truth(both.type) && primitive.on_bools == Op::none) {
    return {int64, node.op == Op::add ? Say::count : Say::literal};
  }
  return both;
}

/// `types`, with the formula's own type for each output that has none.
constexpr ElementTypes with_own_outputs(const Written& graph, ElementTypes types) {
  OwnType own[max_nodes]{};
  for (int id = 1; id < graph.count; ++id) {
    const Node& node = graph.nodes[id];
    own[id] = node.operands[0] == 0 ? own_type_of_leaf(node, types) : own_type_of(node, own);
  }
  for (int i = 0; i < graph.outputs; ++i) {
    const OwnType result = own[graph.results[i]];
    if (types.outputs[i].kind == Kind::other) {
      types.outputs[i] = result.say == Say::count && !is_float(result.type) ? boolean : result.type;
    }
  }
  return types;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
