#pragma once

#include "../math/basic.hpp"
#include "convert.hpp"

// Floating operations. They are computed in float32, unless 16 bits give the same result.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Whether a value is known to be a number of the 16-bit float `type`.
constexpr bool is_exact_in(Lane value, Type type) {
  if (const Node literal = value.builder->literal_of(value.term); is_literal(literal)) {
    const double real = converted_literal(literal, float32).real;
    return same_real(__builtin_fabs(real), 0) ||
           (is_normal_in(float16, real) &&
            same_real(rounded_to_digits(real, digits_in(type)), real));
  }
  return value.term.held == type || value.term.range.bytes == 1;
}

/// A 16-bit float that holds both values and has a call for `op`, or else float32.
constexpr Type float_type_for(Op op, Lane a, Lane b) {
  const Type narrow[] = {float16, bfloat16};
  for (const Type type : narrow) {
    if ((a.term.held == type || b.term.held == type) && (op == Op::where || a.has(op, type)) &&
        is_exact_in(a, type) && is_exact_in(b, type)) {
      return type;
    }
  }
  return float32;
}

/// The primitive's own call. `b` is no node if it has one operand.
constexpr Lane float_call(Op op, Type /*type*/, Lane a, Lane b) {
  const bool is_binary = primitive_of[op].operands == 2;
  const Type work =
      has_trait(op, never_rounds) ? float_type_for(op, a, is_binary ? b : a) : float32;
  return plain_call(op, work, a, b);
}

constexpr Lane float_negation(Op /*op*/, Type /*type*/, Lane a, Lane /*none*/) {
  return convert(a, float_type_for(Op::multiply, a, a)) * -1;
}

constexpr Lane float_abs(Op op, Type type, Lane a, Lane none) {
  if (!a.is_number()) {
    return float_call(op, type, a, none);
  }
  // On the scalar unit, adding 0 turns a -0 into +0.
  const Lane x = convert(a, float_type_for(op, a, a));
  return x.call(Op::maximum, x * -1) + 0;
}

constexpr Lane float_comparison(Op op, Type /*type*/, Lane a, Lane b) {
  const Type work = float_type_for(op, a, b);
  return compare(op, convert(a, work), convert(b, work));
}

// What the templates in math/basic.hpp need of a `Lane`.
constexpr Lane bits_of(Lane real) { return real.view(uint32); }
constexpr Lane real_of(Lane bits) { return bits.view(float32); }
constexpr Lane operator<(Lane a, double b) { return compare(Op::less, a, a.constant(b)); }
constexpr Lane where(Lane condition, double a, double b) {
  return select(condition, condition.constant(a, float32), condition.constant(b, float32));
}

/// Rounds to a whole number. Both chips lose the sign of a zero in that, so it is put back.
constexpr Lane float_rounding(Op op, Type type, Lane a, Lane none) {
  return real_of(bits_of(float_call(op, type, a, none)) | bits_of(convert(a, float32)) >> 31 << 31);
}

/// The exact remainder of a plain Div shows whether the quotient's neighbour is nearer. That holds
/// for quotients of 1/2 or more, which are all that the division functions need.
constexpr Lane corrected_quotient(Lane dividend, Lane divisor) {
  // The lift keeps the remainder from being subnormal, too.
  const Lane lift =
      bodies::lift_for(dividend.call(Op::abs).call(Op::maximum, divisor.call(Op::abs)));
  const Lane quotient = dividend * lift / (divisor * lift);
  const Lane b = divisor.call(Op::abs) * lift;
  const Lane q = quotient.call(Op::abs);
  const Lane b_high = bodies::leading_digits(b);
  const Lane q_high = bodies::leading_digits(q);
  const Lane rest = dividend.call(Op::abs) * lift - q_high * b_high - q_high * (b - b_high) -
                    (q - q_high) * b_high - (q - q_high) * (b - b_high);
  const Lane other = (quotient.view(int32) + ((rest.view(int32) >> 31) * 2 + 1)).view(float32);
  const Lane half_step = ((other - quotient) * b).call(Op::abs) * 0.5;
  return select(compare(Op::less, half_step, rest.call(Op::abs)), other, quotient);
}

constexpr Lane exact_division(Op op, Type type, Lane a, Lane b) {
  if (a.is_number() && b.is_number()) {  // The scalar unit follows IEEE 754.
    return float_call(Op::divide, type, a, b);
  }
  return a.has(op, float32)
             ? float_call(op, type, a, b)
             : corrected_quotient(convert(a, float32).as_vector(), convert(b, float32).as_vector());
}

/// Whether Cast itself saturates depends on a register that any code on the core may set. So the
/// value is limited first.
constexpr Lane saturated_float8(Lane value, Type to) {
  const double highest = highest_of(to);
  return cast_chain(
      value.call(Op::minimum, value.constant(highest)).call(Op::maximum, value.constant(-highest)),
      to);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
