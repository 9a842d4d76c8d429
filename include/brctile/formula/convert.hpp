#pragma once

#include <cstdint>

#include "builder.hpp"

// Conversions between any two types, as chains of the casts that a chip has. Comparisons and Select
// are here too, because conversions need them and they need conversions.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

constexpr Lane convert(Lane value, Type to);

constexpr Lane with_range(Lane value, Type range) {
  value.term.range = range;
  return value;
}

/// The type to go through where there is no direct cast. Each holds what both ends do.
constexpr Type stepping_stone(Type from, Type to) {
  if (from.bytes == 1 || (to.bytes == 1 && (from == int16 || from == float32))) {
    return float16;
  }
  if (from == int64 && !is_float(to)) {
    return int32;
  }
  return from == int32 && to.bytes == 1 ? int16 : float32;
}

/// Between floats, bytes and signed integers. It rounds to nearest, and integers saturate.
constexpr Lane cast_chain(Lane value, Type to) {
  const Type from = value.term.held;
  if (from == to) {
    return value;
  }
  for (const CastRow& row : cast_rows) {
    if ((row.from & set_of(from)) != 0 && (row.to & set_of(to)) != 0 &&
        (row.on_2201 || value.builder->like_3510())) {
      return value.cast(to, row.mode);
    }
  }
  const Type stone = stepping_stone(from, to);
  return stone == from ? value.with(value.builder->fail(Errc::formula_unsupported))
                       : cast_chain(cast_chain(value, stone), to);
}

/// Keeps the low bytes of an integer that `type` has, and extends them as `type` would.
constexpr Lane wrapped(Lane value, Type type) {
  const Type held = value.term.held;
  const int places = 8 * (held.bytes - type.bytes);
  if (places <= 0) {
    return value.view(type);
  }
  return with_range(
      ((value << places).view(Type{type.kind, held.bytes}) >> places).view(signed_like(held)),
      type);
}

/// The first type that has `call` and holds an integer type exactly. Floats serve only the calls
/// that cannot round.
constexpr Type working_type(const Builder& builder, Call call, Type type, bool may_be_float) {
  const Type wider[] = {float16, int16, float32, int32};
  for (const Type candidate : wider) {
    if (!builder.has(call, type) && builder.has(call, candidate) && holds(candidate, type) &&
        (may_be_float || !is_float(candidate))) {
      return candidate;
    }
  }
  return type;
}

/// Maps an unsigned integer to a signed one in the same order. It is its own inverse on the bits.
constexpr Lane top_bit_flipped(Lane value) {
  const Lane bits = value.view(signed_like(value.term.held));
  return bits + (bits.term.held == int16 ? -0x1p15 : bits.term.held == int32 ? -0x1p31 : -0x1p63);
}

/// `a` and `b` have one type. The result is a mask.
constexpr Lane compare(Comparison mode, Lane a, Lane b) {
  Builder& builder = *a.builder;
  const Type type = a.term.held;
  const bool all_numbers = a.term.is_number() && b.term.is_number();
  if (mode == not_equal && !builder.like_3510()) {  // There, NE with a NaN gives 0.
    return ~compare(equal, a, b);
  }
  if (all_numbers || builder.has(Call::compare, type) || (type == int32 && mode == equal) ||
      type.bytes == 8) {
    return a.with(builder.apply(Call::compare, mode, mask, a.term, b.term));
  }
  if (is_unsigned(type) && type.bytes > 1) {
    return mode == equal ? compare(mode, a.view(signed_like(type)), b.view(signed_like(type)))
                         : compare(mode, top_bit_flipped(a), top_bit_flipped(b));
  }
  if (type == int32) {  // a <= b if b is the larger. A float would lose bits.
    return mode == less ? ~compare(less_equal, b, a) : compare(equal, a.call(Call::max, b), b);
  }
  const Type work = working_type(builder, Call::compare, type, true);
  return compare(mode, convert(a, work), convert(b, work));
}

/// `a` and `b` have one type, and pass through unchanged.
constexpr Lane select(Lane condition, Lane a, Lane b) {
  Builder& builder = *a.builder;
  const Type type = a.term.held;
  if (type == mask) {
    return (condition & a) | (~condition & b);
  }
  const bool all_numbers = condition.term.is_number() && a.term.is_number() && b.term.is_number();
  if (all_numbers || builder.has(Call::select, type) || type.bytes == 8) {
    return a.with(builder.apply(Call::select, 0, type, a.term, b.term, condition.term));
  }
  if (type.bytes == 1) {
    return with_range(select(condition, convert(a, float16), convert(b, float16)), type);
  }
  // Select only moves bits, so any type may pass as a float of its size.
  const Type carrier = type.bytes == 2 ? float16 : float32;
  const Number* literal = builder.literal_of(b.term);
  const Lane first = a.with(viewed(builder.as_vector(a.term), carrier));
  const Lane second = literal != nullptr && same_number(*literal, Number{})
                          ? first.constant(0)
                          : b.with(viewed(builder.as_vector(b.term), carrier));
  return select(condition, first, second).view(type);
}

/// With the top bit set, the number is halved first. The bit that falls off is kept in the lowest
/// place, so that rounding still sees it.
constexpr Lane unsigned_to_float(Lane value) {
  const Lane bits = value.view(signed_like(value.term.held));
  const Lane halved = (value >> 1).view(bits.term.held) | (bits & bits.constant(1));
  return select(compare(less, bits, bits.constant(0)), convert(halved, float32) * 2,
                convert(bits, float32));
}

constexpr Lane integer_to_integer(Lane value, Type to) {
  const Type from = value.term.held;
  if (from.bytes == to.bytes) {
    return value.view(to);
  }
  // Casts know the unsigned types of one byte only, and they saturate.
  const Type source = from.bytes == 1 ? from : signed_like(from);
  const Type target = to.bytes == 1 ? to : signed_like(to);
  if (to.bytes < from.bytes) {
    return cast_chain(holds(target, value.term.range) ? value.view(source) : wrapped(value, target),
                      target)
        .view(to);
  }
  const Lane widened = cast_chain(value.view(source), target);
  return (source == from ? widened : wrapped(widened, from)).view(to);
}

/// Rounds to nearest, and saturates.
constexpr Lane float_to_integer(Lane value, Type to) {
  if (to.bytes == 1) {  // A half would round it a second time.
    return cast_chain(cast_chain(value, int16), to);
  }
  if (is_signed(to)) {
    return cast_chain(value, to);
  }
  if (to == uint64) {
    return value.with(value.builder->fail(Errc::formula_unsupported));
  }
  const Lane wide = cast_chain(value, to == uint16 ? int32 : int64);
  return convert(wide.call(Call::max, wide.constant(0))
                     .call(Call::min, wide.constant(to == uint16 ? 0xFFFF : 0xFFFFFFFF)),
                 to);
}

/// On the scalar unit every float is a float32, so only integers take a step.
constexpr Lane convert_number(Lane value, Type to) {
  Builder& builder = *value.builder;
  const Number* literal = builder.literal_of(value.term);
  if (is_float(value.term.held)) {
    return value.with(Term{value.term.place, to, value.term.range});
  }
  if (literal != nullptr && holds(value.term.held, int32) && is_signed(value.term.held)) {
    return value.with(builder.literal(
        is_float(to) ? Number{static_cast<float>(literal->integer), 0} : *literal, to));
  }
  return value.with(viewed(
      builder.emit(Call::cast, 0, is_float(to) ? float32 : to, Store::number, value.term), to));
}

/// Integers wrap. A number is converted to a 16-bit float only if that holds it exactly.
constexpr Lane convert(Lane value, Type to) {
  const Type from = value.term.held;
  const Type range = value.term.range;
  if (from == to) {
    return value;
  }
  if (to == mask) {
    const Lane comparable =
        from == bfloat16 && !value.builder->like_3510() ? convert(value, float32) : value;
    return compare(not_equal, comparable, comparable.constant(0));
  }
  if (from == mask) {
    const Type work = to.bytes == 8 ? int32 : to;
    const Lane chosen = select(value, value.with(value.builder->constant(1, work)),
                               value.with(value.builder->constant(0, work)));
    return convert(chosen, to);
  }
  if (value.term.is_number() && (!is_float(from) || is_float(to)) &&
      !(from == uint64 && is_float(to))) {
    return with_range(convert_number(value, to), !is_float(range) && holds(to, range) ? range : to);
  }
  if (is_float(from) && !is_float(range) && !is_float(to) &&
      !holds(to, range)) {  // An integer in a float.
    return convert(cast_chain(value, range), to);
  }
  if (is_float(from) && is_float(range) && !is_float(to)) {
    return float_to_integer(convert(value, float32), to);
  }
  if (is_unsigned(from) && from.bytes > 1 && is_float(to)) {
    return convert(from == uint16 ? convert(value, int32) : unsigned_to_float(value), to);
  }
  const Lane result =
      is_float(from) || is_float(to)
          ? cast_chain(value, is_unsigned(to) && to.bytes > 1 ? signed_like(to) : to).view(to)
          : integer_to_integer(value, to);
  return with_range(result, !is_float(range) && holds(to, range) ? range : to);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
