#pragma once

#include "../record.hpp"
#include "convert.hpp"

// Floating operations. They are computed in float32, unless 16 bits give the same result.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Whether a value is known to be a number of the 16-bit float `type`.
constexpr bool is_exact_in(Lane value, Type type) {
  if (const Node literal = value.builder->literal_of(value.term); is_literal(literal)) {
    const auto real = static_cast<float>(converted_literal(literal, float32).real);
    if (__builtin_isnan(real)) {
      return false;
    }
    const float size = real < 0 ? -real : real;
    const std::uint64_t lost_digits = digits_of(real) & (type == float16 ? 0x1FFF : 0xFFFF);
    return size <= 0 || (lost_digits == 0 && size >= 0x1p-14F && size <= 65504);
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

/// Rounds to a whole number, and keeps the sign of a zero.
constexpr Lane float_rounding(Op op, Type type, Lane a, Lane none) {
  const Lane rounded = float_call(op, type, a, none);
  if (!a.builder->target().quirks.rounding_loses_sign_of_zero) {
    return rounded;
  }
  return (rounded.view(uint32) | convert(a, float32).view(uint32) >> 31 << 31).view(float32);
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
