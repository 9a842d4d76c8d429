#pragma once

#include <cstdint>

#include "rules.hpp"

// Adds the nodes of one operation to the typed graph, in the types that the rules give.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

class TypedBuilder {
 public:
  constexpr explicit TypedBuilder(Draft& graph) : graph_(graph) {}

  constexpr Typed make(const Node& node, Priority priority) {
    return any_value_of(node.type, priority, graph_.add(node));
  }

  constexpr Typed integer(Type type, std::int64_t bits) {
    const double value = type == uint64 ? static_cast<double>(static_cast<std::uint64_t>(bits))
                                        : static_cast<double>(bits);
    return {
        graph_.add(make_leaf(Op::integer, type, bits)), type, Priority::literal, {value, value}};
  }

  constexpr Typed real(double value) {
    return {graph_.add(make_real(float32, value)), float32, Priority::literal, {0, 0}};
  }

  constexpr Typed convert(const Typed& term, Type to) {
    if (term.type == to) {
      return term;
    }
    if (term.attribute != 0 && to == float32) {  // The kernel has each attribute as a float too.
      return make(make_leaf(Op::attribute, to, lowest(term.attribute)), term.priority);
    }
    return {graph_.add(make_node(Op::convert, to, term.id)), to, term.priority,
            fits(term, to) ? term.interval : interval_of(to)};
  }

  /// Computes in the operands' common type. If the operation has one operand, `b` is `a`.
  constexpr Typed apply(Op op, const Typed& a, const Typed& b, std::uint8_t marks = 0) {
    const Primitive& primitive =
        primitive_of[stays_bool(op, a, b) ? primitive_of[op].on_bools : op];
    if (primitive.op == Op::copy || (has_trait(op, keeps_integers) && !is_float(a.type))) {
      return a;
    }
    const Typed common = common_term(op, a, b);
    refuse_wrong_operands(graph_, op, common.type);
    if (!graph_.ok()) {
      return a;
    }
    const Id first = convert(a, common.type).id;
    const Id second = primitive.operands > 1 ? convert(b, common.type).id : 0;
    if (primitive.typing == Typing::comparison) {
      return make(make_node(primitive.op, boolean, first, second), common.priority);
    }
    Node node = make_node(primitive.op, common.type, first, second);
    node.marks = marks;
    return with_node(common, node);
  }

  constexpr Typed choose(const Typed& condition, const Typed& a, const Typed& b) {
    Typed common = common_term(Op::where, a, b);
    refuse_wrong_operands(graph_, Op::where, common.type);
    if (!graph_.ok()) {
      return a;
    }
    common.priority = priority_of_choice(condition, common.priority);
    const Id first = convert(a, common.type).id;
    const Id second = convert(b, common.type).id;
    return with_node(common, make_node(Op::where, common.type, condition.id, first, second));
  }

  /// A comparison, `minimum` or `maximum`, in which a number keeps its value.
  constexpr Typed by_value(Op op, const Typed& a, const Typed& b) {
    if (is_out_of_type(b, a)) {
      return by_value(primitive_of[op].mirror, b, a);
    }
    Typed result{};
    if (!is_out_of_type(a, b)) {
      result = apply(op, a, b);
    } else if (chooses(op)) {
      result = extreme_with_number(op, convert(a, type_beside_number(a)), b);
    } else {
      result = comparison_with_number(op, convert(a, type_beside_number(a)), b);
    }
    if (is_integer_tensor(result)) {
      result.widened_from = type_before_widening(a, b);
    }
    return result;
  }

  /// Computes `as_compared_with`.
  constexpr Typed rounded_for_comparison(Type type, const Typed& number) {
    if (const Node& node = graph_.nodes[number.id]; is_literal(node)) {
      return real(as_compared_with(type, converted_literal(node, float32).real));
    }
    const Typed exact = convert(number, float32);
    const Typed size = apply(Op::abs, exact, exact);
    const Typed is_small = apply(Op::less, size, real(least_normal_in(type)));
    const Typed is_large = apply(Op::less, real(highest_in(type)), size);
    return choose(apply(Op::bit_or, is_small, is_large), exact, convert(exact, type));
  }

  /// A count that the tensor's type does not hold could wrap to a small one, and would then not
  /// shift all bits out. So it is limited to 64 first.
  constexpr Typed shift(Op op, const Typed& x, const Typed& count) {
    if (is_integer_tensor(x) && is_integer_literal(count) && !fits(count, x.type)) {
      const Typed most = integer(uint64, 64);
      return apply(op, x, apply(Op::minimum, convert(count, uint64), most));
    }
    return apply(op, x, count);
  }

 private:
  constexpr Typed with_node(Typed term, Node node) {
    if (node.type == int64 && term.priority == Priority::of_bools) {
      node.marks |= widened;
    }
    term.id = graph_.add(node);
    return term;
  }

  constexpr Typed both(const Typed& a, const Typed& b) { return apply(Op::bit_and, a, b); }
  constexpr Typed either(const Typed& a, const Typed& b) { return apply(Op::bit_or, a, b); }
  constexpr Typed opposite(const Typed& a) { return apply(Op::bit_not, a, a); }

  /// A number that may lie outside a type, as the nearest value of that type.
  struct Clamped {
    Typed number;
    Typed is_below;
    Typed is_above;
  };

  constexpr Clamped clamp(const Typed& number, Type type) {
    const std::uint64_t top_bit = std::uint64_t{1} << (8 * type.bytes - 1);
    const std::uint64_t lowest_bits = is_signed(type) ? top_bit : 0;
    const Typed low = integer(type, wrapped_to(type, lowest_bits));
    const Typed high = integer(type, wrapped_to(type, lowest_bits - 1));
    const bool may_be_below = number.interval.low < interval_of(type).low;
    const bool may_be_above =
        number.interval.high > interval_of(type).high && !holds(type, unsigned_like(number.type));
    Typed is_below =
        may_be_below ? apply(Op::less, number, convert(low, number.type)) : integer(boolean, 0);
    Typed is_above =
        may_be_above ? apply(Op::less, convert(high, number.type), number) : integer(boolean, 0);
    if (number.attribute != 0) {  // It may be a uint64 that its 64 signed bits show as negative.
      const Typed zero = integer(int64, 0);
      const Typed is_positive = apply(Op::less, zero, convert(number, float32));
      is_below = both(is_below, opposite(is_positive));
      if (type != uint64) {
        is_above = either(is_above, both(is_positive, apply(Op::less, number, zero)));
      }
    }
    const Id inside =
        graph_.add(make_node(Op::where, type, is_above.id, high.id, convert(number, type).id));
    return {make(make_node(Op::where, type, is_below.id, low.id, inside), number.priority),
            is_below, is_above};
  }

  /// The comparison with the clamped number is wrong only if the tensor equals the end of its type
  /// that the number has passed.
  constexpr Typed comparison_with_number(Op op, const Typed& tensor, const Typed& number) {
    const Clamped clamped = clamp(number, tensor.type);
    const bool is_mirrored = op == Op::greater || op == Op::greater_equal;
    const Typed inside = is_mirrored ? apply(primitive_of[op].mirror, clamped.number, tensor)
                                     : apply(op, tensor, clamped.number);
    Typed has_passed =
        op == Op::less || op == Op::greater_equal ? clamped.is_above : clamped.is_below;
    if (op == Op::equal || op == Op::not_equal) {
      has_passed = either(clamped.is_below, clamped.is_above);
    }
    const bool is_strict = op == Op::less || op == Op::greater || op == Op::not_equal;
    return is_strict ? either(inside, has_passed) : both(inside, opposite(has_passed));
  }

  constexpr Typed extreme_with_number(Op op, const Typed& tensor, const Typed& number) {
    const Interval own = interval_of(tensor.type);
    const bool is_always_chosen =
        op == Op::maximum ? number.interval.low > own.high : number.interval.high < own.low;
    if (is_always_chosen) {
      return {number.id, number.type, Priority::of_bools, number.interval};
    }
    const Type type = type_of_extreme(op, tensor.type, number);
    return apply(op, convert(tensor, type), clamp(number, type).number);
  }

  Draft& graph_;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
