#pragma once

#include "convert.hpp"

// Exact integer arithmetic in `type`, whichever types the chip has calls for.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// An integer of `type`, held as `work`. It is not converted twice if its value already fits.
constexpr Lane integer_as(Lane value, Type type, Type work) {
  const Type range = value.term.range;
  const bool fits = range == mask || (!is_float(range) && holds(type, range));
  return convert(fits && holds(work, type) ? value : convert(value, type), work);
}

/// Add, Sub or Mul. They give the same bits for signed and unsigned types.
constexpr Lane modular(Call call, Type type, Lane a, Lane b) {
  const Builder& builder = *a.builder;
  if (a.term.is_number() && b.term.is_number()) {
    return convert(a, type).call(call, convert(b, type));
  }
  const Type work = builder.has(call, signed_like(type)) ? signed_like(type)
                                                         : working_type(builder, call, type, false);
  return wrapped(integer_as(a, type, work).call(call, integer_as(b, type, work)), type);
}

/// Max or Min.
constexpr Lane integer_extreme(Call call, Type type, Lane a, Lane b) {
  const Builder& builder = *a.builder;
  if (a.term.is_number() && b.term.is_number()) {
    return convert(a, type).call(call, convert(b, type));
  }
  if (!builder.has(call, type) && is_unsigned(type) && type.bytes > 1) {
    return top_bit_flipped(
               top_bit_flipped(convert(a, type)).call(call, top_bit_flipped(convert(b, type))))
        .view(type);
  }
  const Type work = working_type(builder, call, type, true);
  return with_range(integer_as(a, type, work).call(call, integer_as(b, type, work)), type);
}

constexpr Lane integer_abs(Type type, Lane a) {
  if (is_unsigned(type)) {
    return a;
  }
  if (a.builder->has(Call::abs, type) && !a.term.is_number()) {
    return convert(a, type).call(Call::abs);
  }
  return integer_extreme(Call::max, type, a,
                         modular(Call::mul, type, a, a.with(a.builder->constant(-1, int32))));
}

/// -1 for a negative number, and else 0.
constexpr Lane negative_flag(Lane a) { return a >> (8 * a.term.held.bytes - 1); }
/// -1 for a negative number, and else 1.
constexpr Lane direction(Lane a) { return negative_flag(a) * 2 + 1; }

/// DAV_2201 divides only floats. Their quotient is near, and dividing what is left over makes it
/// the nearest whole number. One step towards zero then gives the truncated one.
constexpr Lane quotient_through_floats(Lane a, Lane b, int rounds) {
  const Lane divisor = b.cast(float32, to_nearest);
  Lane quotient = (a.cast(float32, to_nearest) / divisor).cast(int32, to_nearest);
  for (int round = 1; round < rounds; ++round) {
    quotient =
        quotient + ((a - quotient * b).cast(float32, to_nearest) / divisor).cast(int32, to_nearest);
  }
  const Lane overshoots = negative_flag((a - quotient * b) * direction(a));
  return quotient + overshoots * direction(a) * direction(b);
}

/// `Op::trunc_divide`, `Op::floor_divide` or `Op::fmod`. A divisor of 0 gives an unspecified
/// number.
constexpr Lane integer_division(Op op, Type type, Lane dividend, Lane divisor) {
  Builder& builder = *dividend.builder;
  const Type native = working_type(builder, Call::div, type, false);
  const bool is_native = builder.has(Call::div, native);
  if (!is_native && !holds(int32, type)) {
    return dividend.with(builder.fail(Errc::formula_unsupported));
  }
  const Type work = is_native ? native : int32;
  const Lane a = integer_as(dividend, type, work);
  const Lane b = integer_as(divisor, type, work);
  const Lane quotient = is_native ? a / b : quotient_through_floats(a, b, type.bytes == 4 ? 2 : 1);
  const Lane remainder = a - quotient * b;
  if (op == Op::fmod) {
    return with_range(remainder, type);
  }
  const bool rounds_down = op == Op::floor_divide && is_signed(type);
  return wrapped(rounds_down ? quotient + negative_flag(remainder * direction(b)) : quotient, type);
}

/// By squaring, so the exponent has to be known: a literal that is not negative.
constexpr Lane integer_power(Type type, Lane base, std::int64_t exponent) {
  if (exponent <= 1) {
    return convert(exponent == 0 ? base.with(base.builder->constant(1, int32)) : base, type);
  }
  const Lane root = integer_power(type, base, exponent / 2);
  const Lane square = modular(Call::mul, type, root, root);
  return exponent % 2 == 0 ? square : modular(Call::mul, type, square, base);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
