#pragma once

#include <cstdint>

#include "../function.hpp"

// The type that PyTorch would give each term. An output has it if the problem names none. Kernels
// are built for these types, so the rule stays as it is. Only `if_floating` and `bit_cast` let it
// affect how a formula is computed.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// How much say a term has in the type of an output, from the most to the least.
enum class Say : std::uint8_t {
  tensor,
  rank_0,  ///< A tensor without axes.
  count,   ///< A sum of bools. It takes the other operand's type, and by itself it is a bool.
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
  if (most <= Say::rank_0 && least != most) {
    return a.say == most ? a : b;
  }
  return {!is_float(a.type)  ? common_integer(a.type, b.type)
          : a.type == b.type ? a.type
                             : float32,
          least};
}

constexpr OwnType own_type_of_leaf(const Node& node, const ElementTypes& types) {
  if (is_input_source(node.op)) {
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
  if (primitive.typing == Typing::stated) {
    return {node.type, Say::tensor};
  }
  const Id* operands = node.operands + (primitive.typing == Typing::choice ? 1 : 0);
  const OwnType both = promote(earlier[operands[0]], earlier[operands[operands[1] != 0 ? 1 : 0]]);
  if (primitive.typing == Typing::real ||
      (node.op == Op::function && !calls(node, takes_integers))) {
    return is_float(both.type) ? both : OwnType{float32, both.say};
  }
  if (is_truth(both.type) && primitive.on_bools == Op::none) {
    return {int64, node.op == Op::add ? Say::count : Say::literal};
  }
  return both;
}

class OwnTypes {
 public:
  constexpr OwnTypes(const Written& graph, const ElementTypes& types, BitSet of_rank_0 = 0)
      : has_floating_output_(types.outputs[0].kind == Kind::other || is_float(types.outputs[0])) {
    for (int id = 1; id < graph.count; ++id) {
      const Node& node = graph.nodes[id];
      own_[id] = node.operands[0] == 0 ? own_type_of_leaf(node, types)
                 : chosen(node) != 0   ? own_[chosen(node)]
                                       : own_type_of(node, own_);
      if (of_rank_0 != 0) {
        settle_rank(node, own_[id], of_rank_0, id);
      }
    }
  }

  constexpr const OwnType& operator[](Id id) const { return own_[id]; }

  /// The operand that a node of `Typing::by_type` stands for. It is 0 for any other node.
  [[nodiscard]] constexpr Id chosen(const Node& node) const {
    if (node.op == Op::if_floating) {
      return node.operands[is_float(own_[node.operands[0]].type) ? 1 : 2];
    }
    return node.op == Op::if_floating_output ? node.operands[has_floating_output_ ? 0 : 1] : 0;
  }

 private:
  /// A term has no axes if none of the inputs behind it has any.
  constexpr void settle_rank(const Node& node, OwnType& own, BitSet of_rank_0, int id) {
    const Id* from = node.operands;
    const BitSet inputs = is_input_source(node.op)
                              ? only(static_cast<int>(node.integer))
                              : inputs_[from[0]] | inputs_[from[1]] | inputs_[from[2]];
    inputs_[id] = static_cast<std::uint16_t>(inputs);
    if (own.say <= Say::rank_0 && inputs != 0) {
      own.say = (inputs & ~of_rank_0) == 0 ? Say::rank_0 : Say::tensor;
    }
  }

  bool has_floating_output_;
  OwnType own_[max_nodes]{};
  std::uint16_t inputs_[max_nodes]{};  ///< A bit for each input behind a node.
};

/// `types`, with the formula's own type for each output that has none. Only the host knows
/// which inputs are `of_rank_0`.
constexpr ElementTypes with_own_outputs(const Written& graph, ElementTypes types,
                                        BitSet of_rank_0 = 0) {
  const OwnTypes own(graph, types, of_rank_0);
  for (int i = 0; i < graph.outputs; ++i) {
    const OwnType result = graph.results_are_parts
                               ? promote(own[graph.results[0]], own[graph.results[1]])
                               : own[graph.results[i]];
    if (types.outputs[i].kind == Kind::other) {
      types.outputs[i] = result.say == Say::count && !is_float(result.type) ? boolean : result.type;
    }
  }
  return types;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
