#pragma once

#include "convert.hpp"

// Exact integer arithmetic in `type`, whichever types the chip has calls for.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Add, Sub or Mul. They give the same bits for signed and unsigned types.
constexpr Lane integer_arithmetic(Op op, Type type, Lane a, Lane b) {
  if (a.is_number() && b.is_number()) {
    return plain_call(op, type, a, b);
  }
  if (const Type same_bits = signed_like(type); a.has(op, same_bits)) {
    return convert(a, type).view(same_bits).call(op, convert(b, type).view(same_bits)).view(type);
  }
  const Type work = working_type(a.builder->target(), op, type);
  return wrapped(plain_call(op, work, a, b), type);
}

constexpr Lane integer_extreme(Op op, Type type, Lane a, Lane b) {
  if (a.is_number() && b.is_number()) {
    return plain_call(op, type, a, b);
  }
  if (!a.has(op, type) && is_unsigned(type) && type.bytes > 1) {
    return top_bit_flipped(
               top_bit_flipped(convert(a, type)).call(op, top_bit_flipped(convert(b, type))))
        .view(type);
  }
  const Type work = working_type(a.builder->target(), op, type);
  return plain_call(op, work, a, b).with_range(type);
}

constexpr Lane integer_negation(Op /*op*/, Type type, Lane a, Lane /*none*/) {
  return integer_arithmetic(Op::multiply, type, a, convert(a.constant(-1, int32), type));
}

constexpr Lane integer_abs(Op op, Type type, Lane a, Lane none) {
  if (is_unsigned(type)) {
    return a;
  }
  if (a.has(op, type) && !a.is_number()) {
    return plain_call(op, type, a, none);
  }
  return integer_extreme(Op::maximum, type, a, integer_negation(Op::negate, type, a, none));
}

constexpr Lane integer_comparison(Op op, Type type, Lane a, Lane b) {
  const Type work = type.bytes == 1 ? working_type(a.builder->target(), op, type) : type;
  return compare(op, convert(a, work), convert(b, work));
}

/// -1 for a negative number, and else 0.
constexpr Lane negative_flag(Lane a) { return a >> (8 * a.term.held.bytes - 1); }
/// -1 for a negative number, and else 1.
constexpr Lane direction(Lane a) { return negative_flag(a) * 2 + 1; }

/// DAV_2201 divides only floats. Their quotient is near, and dividing what is left over makes it
/// the nearest whole number. One step towards zero then gives the truncated one.
constexpr Lane quotient_through_floats(Lane a, Lane b, int rounds) {
  const Lane divisor = cast_chain(b.as_vector(), float32);
  const auto nearest_quotient = [&](Lane dividend) {
    return cast_chain(cast_chain(dividend.as_vector(), float32) / divisor, int32);
  };
  Lane quotient = nearest_quotient(a);
  for (int round = 1; round < rounds; ++round) {
    quotient = quotient + nearest_quotient(a - quotient * b);
  }
  const Lane overshoots = negative_flag((a - quotient * b) * direction(a));
  return quotient + overshoots * direction(a) * direction(b);
}

/// The chip's own Div.
constexpr Lane native_quotient(Lane a, Lane b) {
  const Lane quotient = a.call(Op::quotient, b);
  const Node literal = b.builder->literal_of(b.term);
  if (!a.builder->target().quirks.misdivides_by_lowest_int64 || a.term.held != int64 ||
      (is_literal(literal) && literal.integer != INT64_MIN)) {
    return quotient;
  }
  const Lane lowest = a.constant(-0x1p63);
  return select(compare(Op::equal, b, lowest), convert(compare(Op::equal, a, lowest), int64),
                quotient);
}

/// The vendor does not say what a division by 0 gives. In a formula it gives 0.
constexpr Lane unless_by_zero(Lane result, Lane divisor) {
  if (const Node literal = divisor.builder->literal_of(divisor.term);
      is_literal(literal) && literal.integer != 0) {
    return result;
  }
  return select(compare(Op::not_equal, divisor, divisor.constant(0)), result, result.constant(0));
}

/// `Op::quotient`, `Op::floored_quotient` or `Op::remainder`.
constexpr Lane integer_division(Op op, Type type, Lane dividend, Lane divisor) {
  const Type native = working_type(dividend.builder->target(), Op::quotient, type);
  const bool is_native = dividend.has(Op::quotient, native);
  if (!is_native && !holds(int32, type)) {
    return dividend.with(dividend.builder->refuse(type, type));
  }
  const Type work = is_native ? native : int32;
  const Lane a = convert(dividend, work);
  const Lane b = convert(divisor, work);
  const Lane quotient =
      is_native ? native_quotient(a, b) : quotient_through_floats(a, b, type.bytes == 4 ? 2 : 1);
  const Lane remainder = a - quotient * b;
  if (op == Op::remainder) {
    return unless_by_zero(remainder, b).with_range(type);
  }
  const bool rounds_down = op == Op::floored_quotient && is_signed(type);
  const Lane whole = rounds_down ? quotient + negative_flag(remainder * direction(b)) : quotient;
  return wrapped(unless_by_zero(whole, b), type);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
