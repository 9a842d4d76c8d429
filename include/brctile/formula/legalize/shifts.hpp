#pragma once

#include "integers.hpp"

// Shifts by a literal, a scalar or a tensor.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The count in `type`, from 0 to `most`. A negative count becomes `most` too.
constexpr Lane limited_count(Lane count, Type type, int most) {
  const Type bits = unsigned_like(type);
  if (const Node literal = count.builder->literal_of(count.term); is_literal(literal)) {
    const bool is_inside = literal.integer >= 0 && literal.integer < most;
    return count.constant(is_inside ? static_cast<int>(literal.integer) : most, bits);
  }
  return integer_extreme(Op::minimum, bits, convert(count, type).view(bits),
                         count.constant(most, bits));
}

/// The float that is 2 to the power of an int32.
constexpr Lane power_of_two(Lane exponent) { return ((exponent + 127) << 23).view(float32); }

// DAV_2201 shifts by a scalar only. These two multiply by a power of two instead. `a` and `count`
// are int32, and `type` is the type that `a` came from.

constexpr Lane left_by_product(Lane a, Lane count, Type type) {
  // An int32 holds no power above 2^30, so the count of a wide type takes two factors.
  const Lane part = count >> 1;
  return type.bytes < 4 ? wrapped(a * cast_chain(power_of_two(count), int32), type)
                        : (a * cast_chain(power_of_two(part), int32) *
                           cast_chain(power_of_two(count - part), int32))
                              .view(type);
}

constexpr Lane right_by_product(Lane a, Lane count, Type type) {
  const Lane factor = power_of_two(count * -1);
  const auto shifted = [factor](Lane real) {
    return cast_chain((real * factor).call(Op::floor), int32);
  };
  if (type.bytes < 4) {
    return shifted(convert(a, float32)).with_range(type);
  }
  // A float holds each half exactly.
  const Lane high = convert((a.view(type) >> 16).view(int32), float32) * 0x1p16;
  const Lane sum = shifted(high) + shifted(convert(wrapped(a, uint16), float32));
  // A uint32 that is not shifted at all may be too large for the cast.
  return (type == uint32 ? select(compare(Op::equal, count, count.constant(0)), a, sum) : sum)
      .view(type);
}

constexpr Lane integer_shift(Op op, Type type, Lane a, Lane b) {
  const bool is_left = op == Op::shift_left;
  const Lane count =
      limited_count(b, type, 8 * type.bytes - (is_left || is_unsigned(type) ? 0 : 1));
  if (!count.is_number() && !a.has(op, type)) {
    return (is_left ? left_by_product : right_by_product)(convert(convert(a, type), int32),
                                                          convert(count, int32), type);
  }
  const bool has_call = a.builder->target().has_with_number(op, type);
  const Type work = has_call || type.bytes > 1 ? type : int16;
  // A signed ShiftLeft would keep the sign bit.
  const Type bits = is_left ? unsigned_like(work) : work;
  const Lane result = convert(a, work).view(bits).call(op, convert(count, bits)).view(work);
  return is_left ? wrapped(result, type) : result.with_range(type);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
