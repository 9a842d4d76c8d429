#pragma once

#include <cstdint>

#include "../function.hpp"
#include "interval.hpp"

// All the rules for types, which docs/formulas.md states for users. passes/type.hpp applies them.
//
// A term has two types. Its own type is the one that PyTorch would give it, and an output has that
// if the problem names none. It is computed in a type that may be wider or narrower: a product of
// float16 in float32, and a sum of bools in int32. The rules for the own type come first, then
// those for the type to compute in, and then those that refuse a formula.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Of two operands, the one with the earlier priority decides the type of the result.
enum class Priority : std::uint8_t {
  tensor,
  rank_0,    ///< A tensor without axes. Only the own type tells it from other tensors.
  of_bools,  ///< An integer that is made from bools, and perhaps from literals.
  literal,   ///< It takes the type of a tensor that it meets. So does an attribute.
};

constexpr Priority higher(Priority a, Priority b) { return a < b ? a : b; }

struct OwnType {
  Type type;
  Priority priority;
};

/// The narrowest integer type that holds both. It is of kind `other` for uint64 with a signed type.
constexpr Type common_integer(Type a, Type b) {
  if (holds(a, b) || holds(b, a)) {
    return holds(a, b) ? a : b;
  }
  const int bytes = 2 * (is_unsigned(a) ? a.bytes : b.bytes);
  return bytes > 8 ? Type{} : Type{Kind::signed_integer, static_cast<std::uint8_t>(bytes)};
}

constexpr OwnType promote(OwnType a, OwnType b) {
  if (is_truth(a.type) || is_truth(b.type)) {
    return is_truth(a.type) ? b : a;
  }
  const Priority first = higher(a.priority, b.priority);
  if (is_float(a.type) != is_float(b.type)) {
    return {is_float(a.type) ? a.type : b.type,
            first == Priority::of_bools ? Priority::literal : first};
  }
  if (first <= Priority::rank_0 && a.priority != b.priority) {
    return a.priority == first ? a : b;
  }
  const Type common_float = a.type == b.type ? a.type : float32;
  return {is_float(a.type) ? common_float : common_integer(a.type, b.type),
          a.priority == first ? b.priority : a.priority};
}

/// Whether an operation converts integers to float32.
constexpr bool needs_floats(const Node& node) {
  return primitive_of[node.op].typing == Typing::real ||
         (node.op == Op::function && !calls(node, takes_integers));
}

/// The operands that decide the type of an operation. With one operand, both are that one.
struct Deciding {
  Id a;
  Id b;
};

constexpr Deciding deciding_operands(const Node& node) {
  if (node.op == Op::where) {
    return {node.operands[1], node.operands[2]};
  }
  return {node.operands[0], node.operands[node.operands[1] != 0 ? 1 : 0]};
}

/// The operand that `if_floating` or `if_floating_output` stands for. It is 0 for any other node.
/// `earlier` has the own types of the operands.
constexpr Id chosen_operand(const Node& node, const OwnType* earlier, Type first_output) {
  if (node.op == Op::if_floating) {
    return node.operands[is_float(earlier[node.operands[0]].type) ? 1 : 2];
  }
  if (node.op == Op::if_floating_output) {
    return node.operands[first_output.kind == Kind::other || is_float(first_output) ? 0 : 1];
  }
  return 0;
}

/// For a literal, an attribute or a row's length.
constexpr Type type_of_number(Op op) {
  return op == Op::real || op == Op::attribute || op == Op::row_length ? float32 : int64;
}

constexpr OwnType own_type_of(const Node& node, const OwnType* earlier, const ElementTypes& types) {
  const Primitive& primitive = primitive_of[node.op];
  if (is_input_source(node.op)) {
    return {types.inputs[node.integer], Priority::tensor};
  }
  if (primitive.typing == Typing::comparison || primitive.typing == Typing::logical ||
      node.type == boolean) {
    return {boolean, Priority::tensor};
  }
  if (primitive.typing == Typing::leaf) {
    return {type_of_number(node.op), Priority::literal};
  }
  if (primitive.typing == Typing::stated) {
    return {node.type, Priority::tensor};
  }
  if (primitive.typing == Typing::by_type) {
    return earlier[chosen_operand(node, earlier, types.outputs[0])];
  }
  const Deciding operands = deciding_operands(node);
  const OwnType both = promote(earlier[operands.a], earlier[operands.b]);
  if (needs_floats(node)) {
    return {is_float(both.type) ? both.type : float32, both.priority};
  }
  if (is_truth(both.type) && primitive.on_bools == Op::none) {
    return {int64, node.op == Op::add ? Priority::of_bools : Priority::literal};
  }
  return both;
}

/// A sum of bools counts them inside a formula. As an output it is a bool, as in PyTorch.
constexpr Type as_output(OwnType result) {
  return result.priority == Priority::of_bools && !is_float(result.type) ? boolean : result.type;
}

/// The own type of an output. The two parts of one tensor need one type.
constexpr Type own_output_type(const Interface& graph, int output, const OwnType* own) {
  return as_output(graph.results_are_parts ? promote(own[graph.results[0]], own[graph.results[1]])
                                           : own[graph.results[output]]);
}

/// The numbers of the user's that `where`, `minimum` or `maximum` may have passed on to a term.
struct ChosenNumbers {
  Interval literals{0, 0};
  /// A bit for each attribute that is passed on even if it is very high, or very low.
  BitSet high_attributes = 0;
  BitSet low_attributes = 0;
};

/// A term with the type that it is computed in, and with what the rules below need to know of it.
struct Typed {
  Id id;  ///< Its node in the typed graph. The rules make no nodes, and leave it 0.
  Type type;
  Priority priority;
  Interval interval;
  /// The type of a tensor that `minimum` or `maximum` has widened, to hold an attribute's value.
  /// Integer arithmetic takes the term back to that type. It is of kind `other` for any other term.
  Type widened_from{};
  /// It is a float only because the user divided two integers with `/`.
  bool is_integer_quotient = false;
  BitSet attribute = 0;  ///< Its bit, if the term is an `IntegerAttribute` itself.
  ChosenNumbers chosen{};
};

/// A term that may have any value of its type.
constexpr Typed any_value_of(Type type, Priority priority, Id id = 0) {
  return {id, type, priority, interval_of(type)};
}

constexpr bool fits(const Typed& term, Type type) {
  return is_lossless(term.type, type) || lies_in(term.interval, interval_of(type));
}

constexpr bool is_integer_tensor(const Typed& term) {
  return term.priority == Priority::tensor && is_integer(term.type);
}

constexpr bool is_integer_literal(const Typed& term) {
  return term.priority == Priority::literal && is_integer(term.type);
}

constexpr Type tensor_type_of(const Typed& term) {
  return term.widened_from.kind == Kind::other ? term.type : term.widened_from;
}

constexpr bool is_in_floats(const Node& node, const Typed& a, const Typed& b) {
  return is_float(a.type) || is_float(b.type) || needs_floats(node);
}

/// The type that an operand is converted to before the operation sees it. Arithmetic on integers
/// takes a tensor back to its own type, and any other operand stays as it is.
constexpr Type operand_type(const Node& node, const Typed& operand, const Typed& other) {
  const Typing typing = primitive_of[node.op].typing;
  if (typing == Typing::logical || typing == Typing::real) {
    return typing == Typing::logical ? boolean : float32;
  }
  return is_in_floats(node, operand, other) ? operand.type : tensor_type_of(operand);
}

/// What `Typed::widened_from` is for a choice between two terms, of which one is an integer tensor.
constexpr Type type_before_widening(const Typed& a, const Typed& b) {
  return common_integer(tensor_type_of(is_integer_tensor(a) ? a : b),
                        tensor_type_of(is_integer_tensor(b) ? b : a));
}

/// Whether an operation is computed in the type of an integer tensor, and wraps in it. A tensor of
/// 32 bits decides where it can, because DAV_2201 has no wider arithmetic.
constexpr bool decides_type(const Typed& tensor, const Typed& other) {
  return is_integer_tensor(tensor) &&
         (other.type == boolean || other.priority == Priority::literal || tensor.type.bytes == 8 ||
          (tensor.type.bytes == 4 && fits(other, tensor.type)));
}

/// Where no tensor decides, PyTorch computes in int64. An int32 does if it holds the exact result.
constexpr Typed exact_result(Op op, const Typed& a, const Typed& b) {
  Type type = fits(a, int32) && fits(b, int32) ? int32 : int64;
  if (a.type == uint64 || b.type == uint64) {
    type = uint64;
  }
  const Interval interval = interval_after(op, type, a.interval, b.interval);
  if (type == int32 && !lies_in(interval, interval_of(int32))) {
    type = int64;
  }
  const bool is_literal = higher(a.priority, b.priority) == Priority::literal;
  return {0, type, is_literal ? Priority::literal : Priority::of_bools,
          lies_in(interval, interval_of(type)) ? interval : interval_of(type)};
}

constexpr bool stays_bool(Op op, const Typed& a, const Typed& b) {
  return a.type == boolean && b.type == boolean && primitive_of[op].on_bools != Op::none;
}

/// What an operation is computed in. The type is of kind `other` if none holds both operands.
constexpr Typed common_term(Op op, const Typed& a, const Typed& b) {
  if (stays_bool(op, a, b)) {
    return any_value_of(boolean, higher(a.priority, b.priority));
  }
  if (is_float(a.type) || is_float(b.type)) {
    return any_value_of(float32, higher(a.priority, b.priority));
  }
  if (is_integer_tensor(a) && is_integer_tensor(b)) {
    return any_value_of(common_integer(a.type, b.type), Priority::tensor);
  }
  if (decides_type(a, b) || decides_type(b, a)) {
    return any_value_of(is_integer_tensor(a) ? a.type : b.type, Priority::tensor);
  }
  return exact_result(op, a, b);
}

/// Two literals that a tensor chooses between are no literal.
constexpr Priority priority_of_choice(const Typed& condition, Priority of_operands) {
  const bool varies = of_operands == Priority::literal && condition.priority != Priority::literal;
  return varies ? Priority::of_bools : of_operands;
}

/// As in PyTorch, a number that is compared with a tensor of 16-bit floats is first rounded to that
/// type. One outside the type's normal range keeps its value, so that `x < 1e-8` is still a guard.
constexpr bool is_rounded_for(const Typed& tensor, const Typed& number) {
  return (tensor.type == float16 || tensor.type == bfloat16) &&
         number.priority == Priority::literal;
}

/// Whether a comparison, `minimum` or `maximum` is computed in the type of `term`, although that
/// may not hold `number`. The number must keep its value there, and not wrap around.
constexpr bool is_out_of_type(const Typed& term, const Typed& number) {
  if (is_float(term.type) || term.attribute != 0 || !is_integer(number.type) ||
      is_integer_tensor(number)) {
    return false;
  }
  const bool decides = term.type == uint64 || decides_type(term, number) ||
                       (is_integer_tensor(term) && term.type.bytes >= 4);
  return number.attribute != 0 || (decides && !fits(number, term.type));
}

/// The type that `term` is computed in, if `is_out_of_type` holds.
constexpr Type type_beside_number(const Typed& term) {
  return is_integer_tensor(term) || term.type == uint64 ? term.type : int64;
}

/// The same for `minimum` or `maximum`, whose result may leave the type of a narrow tensor. Such a
/// result gets 32 bits, and saturates beyond those.
constexpr Type type_of_extreme(Op op, Type tensor, const Typed& number) {
  const Interval own = interval_of(tensor);
  const bool may_leave =
      op == Op::maximum ? number.interval.high > own.high : number.interval.low < own.low;
  return may_leave && tensor.bytes < 4 ? int32 : tensor;
}

/// The type whose bits `bit_cast` takes. A term may be computed in more bits than its own type has,
/// and a literal has no size.
constexpr Type type_of_bits(const Typed& term, Type own, Type to) {
  if (term.type.bytes == to.bytes) {
    return term.type;
  }
  return term.priority != Priority::tensor && is_integer(term.type) ? signed_like(to) : own;
}

/// The type that a function's body sees on its operands, for arithmetic that has to wrap in one
/// type.
constexpr Type type_for_body(const Typed& a, const Typed& b) {
  const auto type_of = [](const Typed& term) {
    return is_integer_tensor(term) ? term.type : int64;
  };
  const auto can_decide = [](const Typed& term) {
    return is_integer(term.type) && !is_integer_literal(term);
  };
  return common_integer(type_of(can_decide(a) ? a : b), type_of(can_decide(b) ? b : a));
}

/// A choice between terms, which passes one of them on unchanged.
constexpr bool chooses(Op op) {
  return op == Op::where || primitive_of[op].typing == Typing::extreme;
}

/// The numbers that a choice may pass on if it takes this term.
constexpr ChosenNumbers numbers_in(const Typed& term) {
  if (term.attribute != 0) {
    return {{0, 0}, term.attribute, term.attribute};
  }
  // Only its type limits arithmetic on an attribute.
  const bool is_unknown =
      term.interval.low < term.interval.high && largest_size(term.interval) > 0x1p62;
  if (term.priority == Priority::literal && !is_unknown) {
    return {hull(term.interval, {0, 0})};
  }
  return term.chosen;
}

constexpr ChosenNumbers chosen_by(Op op, const ChosenNumbers& a, const ChosenNumbers& b) {
  ChosenNumbers either{hull(a.literals, b.literals), a.high_attributes | b.high_attributes,
                       a.low_attributes | b.low_attributes};
  // A minimum is too high only if both operands are, so it is enough to watch one of them.
  // A literal of at most 127 fits every integer type, and so it keeps any attribute in range.
  if (op == Op::minimum) {
    const bool watches_a = b.high_attributes != 0 || b.literals.high > a.literals.high;
    either.literals.high = (watches_a ? a : b).literals.high;
    const bool is_kept_in_range = b.high_attributes == 0 && b.literals.high <= 127;
    either.high_attributes = watches_a && !is_kept_in_range ? a.high_attributes : 0;
  } else if (op == Op::maximum) {
    const bool watches_a = b.low_attributes != 0 || b.literals.low < a.literals.low;
    either.literals.low = (watches_a ? a : b).literals.low;
    either.low_attributes = watches_a ? a.low_attributes : 0;
  }
  return either;
}

/// Whether the floating result of an operation still is a quotient of integers with its fraction.
constexpr bool is_integer_quotient(Op op, const Typed& a, const Typed& b) {
  if (chooses(op)) {
    return a.is_integer_quotient || b.is_integer_quotient;
  }
  const bool keeps_fraction =
      op == Op::divide || has_trait(op, modular) || has_trait(op, never_rounds);
  return keeps_fraction && (a.is_integer_quotient || !is_float(a.type)) &&
         (b.is_integer_quotient || !is_float(b.type));
}

/// `common` is the type of `common_term`.
constexpr void refuse_wrong_operands(Draft& graph, Op op, Type common) {
  if (common.kind == Kind::other) {
    graph.refuse(Errc::formula_mixed_signs, uint64);
  } else if (is_float(common) && primitive_of[op].typing == Typing::bitwise) {
    graph.refuse(Errc::formula_operation, float32);
  }
}

/// For `bit_cast`, `from` is the `type_of_bits`.
constexpr void refuse_wrong_cast(Draft& graph, Op op, Type from, Type to) {
  const bool has_same_bits = from.bytes == to.bytes && from != boolean && to != boolean;
  if (to.kind == Kind::other || (op == Op::bit_cast && !has_same_bits)) {
    graph.refuse(Errc::formula_cast, to);
  }
}

/// Refuses a literal that `type` does not hold, and makes the kernel trap at such an attribute.
constexpr void require_in(Draft& graph, const ChosenNumbers& chosen, Type type) {
  const Interval room = interval_of(type);
  // An interval is not exact at the top of a 64-bit type.
  const bool is_too_high = chosen.literals.high > room.high && type.bytes < 8;
  if (is_too_high || chosen.literals.low < room.low) {
    const double number = is_too_high ? chosen.literals.high : chosen.literals.low;
    graph.refuse(Errc::formula_literal, type,
                 number >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(number));
  }
  for (const int i : Members(chosen.high_attributes)) {
    graph.attribute_limits[i].not_above |= set_of(type);
  }
  for (const int i : Members(chosen.low_attributes)) {
    graph.attribute_limits[i].not_below |= set_of(type);
  }
}

constexpr void require_tensor_holds(Draft& graph, const Typed& tensor, const Typed& number) {
  if (is_integer_tensor(tensor) && is_integer_literal(number)) {
    // The kernel tests attributes, but not terms such as n + 1. So such a term is refused for a
    // tensor of 8 or 16 bits, in which it easily wraps.
    const Type type = tensor_type_of(tensor);
    const bool may_wrap = number.attribute == 0 && type.bytes < 4;
    require_in(graph, may_wrap ? ChosenNumbers{number.interval} : numbers_in(number), type);
  }
}

/// A number must not wrap around in a tensor's type if `where` passes it on, if it takes part in a
/// division, or if it is the base of a power. A sum has the same low bits either way.
constexpr void refuse_wrapping_operand(Draft& graph, const Node& node, const Typed& a,
                                       const Typed& b) {
  const bool needs_both = node.op == Op::where || calls(node, divides);
  if (needs_both || calls(node, is_power)) {
    require_tensor_holds(graph, b, a);
  }
  if (needs_both) {
    require_tensor_holds(graph, a, b);
  }
}

/// A power of integers has no fractions. PyTorch refuses it too.
constexpr void refuse_negative_exponent(Draft& graph, const Node& node, const Typed& base,
                                        const Typed& exponent) {
  if (calls(node, is_power) && !is_float(base.type) && is_integer(exponent.type) &&
      exponent.interval.high < 0) {
    graph.refuse(Errc::formula_exponent, base.type,
                 static_cast<std::int64_t>(exponent.interval.high));
  }
}

/// PyTorch adds integers exactly, and float32 would not. So the user has to say that it will do.
constexpr void refuse_integer_reduction(Draft& graph, const Node& node, const Typed& operand) {
  if (is_reduction(node.op) && !is_float(operand.type)) {
    graph.refuse(Errc::formula_reduction, operand.type);
  }
}

/// A number that a choice has passed on must not wrap around, in the choice or in an output.
constexpr void refuse_wrapping_choice(Draft& graph, const Typed& term, Type to) {
  if (is_integer(term.type) && is_integer(to)) {
    require_in(graph, term.chosen, to);
  }
}

/// C++ and PyTorch would truncate a quotient of integers, and an output would round it. So the user
/// has to say which is meant.
constexpr void refuse_rounded_quotient(Draft& graph, const Typed& result, Type output) {
  if (result.is_integer_quotient && is_integer(output)) {
    graph.refuse(Errc::formula_quotient, output);
  }
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
