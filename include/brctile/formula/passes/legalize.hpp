#pragma once

#include "../legalize/floats.hpp"
#include "../legalize/shifts.hpp"

// The last pass. It gives a graph in which every node is one call of a chip, a step on its scalar
// unit, or a view of another node's bits.
//
// A value of the typed graph may be held in any type that holds it exactly. So a conversion that
// loses nothing makes no call, and each recipe converts its operands to the type that it needs.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// `type` is that of the operands in the typed graph. `b` is no node for an operation of one.
using Recipe = Lane (*)(Op op, Type type, Lane a, Lane b);

constexpr Lane exclusive_or(Op /*op*/, Type type, Lane a, Lane b) {
  return convert(a, type) ^ convert(b, type);
}

constexpr Lane mask_comparison(Op op, Type /*type*/, Lane a, Lane b) {
  return op == Op::less ? ~a & b : op == Op::less_equal ? ~a | b : ~(a ^ b);
}

/// For a kind of type that has no recipe, the primitive is the chip's own call.
struct RecipeRow {
  Op op = Op::none;
  Recipe on_floats = float_call;
  Recipe on_integers = plain_call;
  Recipe on_masks = plain_call;
};

inline constexpr RecipeRow recipe_rows[] = {
    {Op::add, float_call, integer_arithmetic},
    {Op::subtract, float_call, integer_arithmetic},
    {Op::multiply, float_call, integer_arithmetic},
    {Op::exact_divide, exact_division},
    {Op::negate, float_negation, integer_negation},
    {Op::minimum, float_call, integer_extreme},
    {Op::maximum, float_call, integer_extreme},
    {Op::abs, float_abs, integer_abs},
    {Op::floor, float_rounding},
    {Op::ceil, float_rounding},
    {Op::trunc, float_rounding},
    {Op::round, float_rounding},
    {Op::quotient, float_call, integer_division},
    {Op::floored_quotient, float_call, integer_division},
    {Op::remainder, float_call, integer_division},
    {Op::less, float_comparison, integer_comparison, mask_comparison},
    {Op::less_equal, float_comparison, integer_comparison, mask_comparison},
    {Op::equal, float_comparison, integer_comparison, mask_comparison},
    {Op::not_equal, float_comparison, integer_comparison},
    {Op::shift_left, float_call, integer_shift},
    {Op::shift_right, float_call, integer_shift},
    {Op::bit_xor, float_call, exclusive_or, exclusive_or},
};

inline constexpr ByOp<RecipeRow> recipes_for{recipe_rows};

/// In UB a bool is a bit of a mask, and in global memory it is a byte.
constexpr Type in_ub(Type type) { return type == boolean ? mask : type; }
constexpr Type in_memory(Type type) { return type == boolean ? uint8 : type; }

template <int Capacity>
class Legalizer {
 public:
  constexpr Legalizer(const GraphOf<Capacity>& typed, Draft& legal, const Target& target)
      : typed_(typed), legal_(legal), builder_(legal, target) {}

  constexpr void run() {
    const Live live(typed_);
    for (int id = 1; id < typed_.count && legal_.ok(); ++id) {
      if (live[id]) {
        const Node& node = typed_.nodes[id];
        legal_.origin = node.origin;
        if (is_float8(node.type) && builder_.target().cast(node.type, float32) == Op::none) {
          return legal_.refuse(Errc::formula_float8, node.type);
        }
        terms_[id] = (node.operands[0] == 0 ? leaf(node) : operation(node)).term;
      }
    }
    legal_.origin = 0;
    Id holders[max_outputs]{};
    for (int i = 0; i < typed_.outputs && legal_.ok(); ++i) {
      const Id result = typed_.results[i];
      Term term = convert(lane(result), in_memory(typed_.nodes[result].type)).as_vector().term;
      // Each output needs a call of its own that writes it.
      bool is_taken = legal_.nodes[term.id].op == Op::input;
      for (const Id holder : holders) {
        is_taken = is_taken || holder == term.id;
      }
      if (is_taken) {
        Node copy = make_node(Op::copy, term.held, builder_.node_of(term));
        copy.integer = i;
        term = builder_.add(copy, false);
      }
      holders[i] = term.id;
      legal_.results[i] = builder_.node_of(term);
    }
  }

 private:
  constexpr Lane lane(Id id) { return Lane{&builder_, terms_[id]}; }

  constexpr Lane leaf(Node node) {
    const Type type = node.type;
    if (node.op == Op::scalar && is_float8(type)) {  // The scalar unit only moves its bits.
      node.type = uint8;
      return Lane{&builder_, builder_.add(node, true)}.view(type);
    }
    node.type = is_literal(node) ? in_ub(type) : in_memory(type);
    return convert(Lane{&builder_, builder_.add(node, node.op != Op::input)}, in_ub(type));
  }

  constexpr Lane operation(const Node& node) {
    const Lane a = lane(node.operands[0]);
    const Lane b = lane(node.operands[1]);
    if (node.op == Op::where) {
      const Lane c = lane(node.operands[2]);
      const Type work = is_float(node.type) ? float_type_for(Op::where, b, c) : in_ub(node.type);
      return select(a, convert(b, work), convert(c, work));
    }
    const Type type = in_ub(typed_.nodes[node.operands[0]].type);
    if (node.op == Op::convert) {
      return conversion(typed_.nodes[node.operands[0]], a, in_ub(node.type));
    }
    if (node.op == Op::bit_cast) {
      return convert(a, type).view(node.type);
    }
    if (primitive_of[node.op].typing == Typing::stated) {
      return a.with(builder_.apply(node.op, node.type, convert(a, type).term));
    }
    if ((node.marks & any_zero) != 0) {  // The plain call does, though it loses the sign of a zero.
      return float_call(node.op, type, a, b);
    }
    if ((node.marks & shows_last_digit) != 0 && a.has(Op::exact_divide, float32)) {
      return exact_division(Op::exact_divide, type, a, b);
    }
    const RecipeRow& row = recipes_for[node.op];
    const Recipe recipe = is_float(type) ? row.on_floats
                          : type == mask ? row.on_masks
                                         : row.on_integers;
    return recipe(node.op, type, a, b);
  }

  /// `value` is that of the node `from`.
  constexpr Lane conversion(const Node& from, Lane value, Type to) {
    // The 8-bit floats have casts to and from float32, and no other call.
    if (is_float8(from.type)) {
      value = cast_chain(value, float32);
    }
    if (is_float8(to)) {
      return saturated_float8(convert(value, float32), to);
    }
    if (is_lossless(in_ub(from.type), to)) {
      return value;
    }
    if (is_float(from.type) && is_integer(to)) {  // It saturates, even if an integer type holds it.
      return float_to_integer(convert(value, float32).with_range(float32), to);
    }
    if (!is_float(to) || to == float32 || value.term.held == to) {
      return convert(value, to);
    }
    if (value.is_number()) {  // The scalar unit cannot round to 16 bits.
      return convert(convert(value, float32).as_vector(), to);
    }
    return rounded_to_16_bits(from, value, to);
  }

  /// One sum or product of 16-bit floats has the same bits if it is computed in 16 bits. Only this
  /// pass can tell, because it depends on the chip's calls and on how the operands are held.
  constexpr Lane rounded_to_16_bits(const Node& from, Lane value, Type to) {
    const Lane a = lane(from.operands[0]);
    const Lane b = lane(from.operands[1]);
    if (is_float(from.type) &&
        (from.op == Op::add || from.op == Op::subtract || from.op == Op::multiply) &&
        float_type_for(from.op, a, b) == to) {
      return plain_call(from.op, to, a, b);
    }
    return convert(value, to);
  }

  const GraphOf<Capacity>& typed_;
  Draft& legal_;
  Builder builder_;
  Term terms_[Capacity]{};  ///< For each node of the typed graph.
};

template <int Capacity>
constexpr GraphOf<Capacity> legalize(const GraphOf<Capacity>& typed, const Target& target) {
  GraphOf<Capacity> legal;
  Draft graph(typed, legal.nodes, Capacity);
  Legalizer<Capacity>(typed, graph, target).run();
  legal.finish(graph);
  return legal;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
