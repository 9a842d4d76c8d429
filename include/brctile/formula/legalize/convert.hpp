#pragma once

#include <cstdint>

#include "builder.hpp"

// Conversions between any two types, as chains of the casts that a chip has. Comparisons and Select
// are here too, because conversions need them and they need conversions.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

constexpr Lane convert(Lane value, Type to);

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
  Builder& builder = *value.builder;
  if (const Op cast = builder.target().cast(from, to); cast != Op::none) {
    return value.with(builder.apply(cast, to, value.term));
  }
  const Type stone = stepping_stone(from, to);
  return stone == from || stone == to ? value.with(builder.refuse(from, to))
                                      : cast_chain(cast_chain(value, stone), to);
}

/// Keeps the low bytes of an integer that `type` has, and extends them as `type` would.
constexpr Lane wrapped(Lane value, Type type) {
  const Type held = value.term.held;
  const int places = 8 * (held.bytes - type.bytes);
  if (places <= 0) {
    return value.view(type);
  }
  return ((value << places).view(Type{type.kind, held.bytes}) >> places)
      .view(signed_like(held))
      .with_range(type);
}

/// The first type that has a call for `op`, and holds an integer type exactly. Floats serve only
/// the calls that cannot round.
constexpr Type working_type(const Target& target, Op op, Type type) {
  const Type wider[] = {float16, int16, float32, int32};
  for (const Type candidate : wider) {
    if (!target.has(op, type) && target.has(op, candidate) && holds(candidate, type) &&
        (has_trait(op, never_rounds) || !is_float(candidate))) {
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

/// `op` is `less`, `less_equal`, `equal` or `not_equal`. `a` and `b` have one type, and the result
/// is a mask.
constexpr Lane compare(Op op, Lane a, Lane b) {
  Builder& builder = *a.builder;
  const Type type = a.term.held;
  if (op == Op::not_equal && builder.target().quirks.not_equal_misses_nan) {
    return ~compare(Op::equal, a, b);
  }
  if ((a.is_number() && b.is_number()) || a.has(op, type) || type.bytes == 8) {
    return a.with(builder.apply(op, mask, a.term, b.term));
  }
  if (is_unsigned(type) && type.bytes > 1) {
    return op == Op::equal ? compare(op, a.view(signed_like(type)), b.view(signed_like(type)))
                           : compare(op, top_bit_flipped(a), top_bit_flipped(b));
  }
  if (type == int32) {  // a <= b if b is the larger. A float would lose bits.
    return op == Op::less ? ~compare(Op::less_equal, b, a)
                          : compare(Op::equal, a.call(Op::maximum, b), b);
  }
  const Type work = is_float(type) ? float32 : working_type(builder.target(), op, type);
  return compare(op, convert(a, work), convert(b, work));
}

/// `a` and `b` have one type, and pass through unchanged.
constexpr Lane select(Lane condition, Lane a, Lane b) {
  Builder& builder = *a.builder;
  const Type type = a.term.held;
  if (type == mask) {
    return (condition & a) | (~condition & b);
  }
  const bool all_numbers = condition.is_number() && a.is_number() && b.is_number();
  if (all_numbers || a.has(Op::where, type) || type.bytes == 8) {
    return a.with(builder.choose(condition.term, a.term, b.term));
  }
  if (type.bytes == 1) {
    return select(condition, convert(a, float16), convert(b, float16)).with_range(type);
  }
  // Select only moves bits, so any type may pass as a float of its size.
  const Type carrier = type.bytes == 2 ? float16 : float32;
  const Node literal = builder.literal_of(b.term);
  const bool is_zero = is_literal(literal) && literal.integer == 0 && same_real(literal.real, 0);
  const Lane first = a.as_vector().view(carrier);
  return select(condition, first, is_zero ? first.constant(0) : b.as_vector().view(carrier))
      .view(type);
}

/// With the top bit set, the number is halved first. The bit that falls off is kept in the lowest
/// place, so that rounding still sees it.
constexpr Lane unsigned_to_float(Lane value) {
  const Lane bits = value.view(signed_like(value.term.held));
  const Lane halved = (value >> 1).view(bits.term.held) | (bits & bits.constant(1));
  return select(compare(Op::less, bits, bits.constant(0)), convert(halved, float32) * 2,
                convert(bits, float32));
}

constexpr Lane integer_to_integer(Lane value, Type to) {
  const Type from = value.term.held;
  if (from.bytes == to.bytes) {
    return value.view(to);
  }
  if (from == uint16 && to.bytes == 8) {  // Not every chip can shift the sign away in 64 bits.
    return convert(convert(value, int32), to);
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
  if (to.bytes == 1) {  // Only a half has a cast to these types.
    return cast_chain(value.with(value.builder->apply(Op::odd_cast, float16, value.term)), to);
  }
  if (is_signed(to)) {
    return cast_chain(value, to);
  }
  if (to == uint16) {
    const Lane wide = cast_chain(value, int32);
    return convert(
        wide.call(Op::maximum, wide.constant(0)).call(Op::minimum, wide.constant(0xFFFF)), to);
  }
  // No cast gives these types. The top bit is taken off, cast by itself, and put back. That needs
  // no arithmetic in the integer type, which DAV_2201 lacks for 64 bits.
  const double middle = to == uint32 ? 0x1p31 : 0x1p63;
  const Lane top = select(compare(Op::less_equal, value.constant(middle), value),
                          value.constant(-middle), value.constant(0));
  const Lane rest = value.call(Op::maximum, value.constant(0)) + top;
  return (cast_chain(rest, signed_like(to)) | cast_chain(top, signed_like(to))).view(to);
}

/// On the scalar unit every float is a float32, so only integers take a step.
constexpr Lane convert_number(Lane value, Type to) {
  Builder& builder = *value.builder;
  if (const Node literal = builder.literal_of(value.term); is_literal(literal)) {
    return value.with(builder.add(converted_literal(literal, to), true));
  }
  const Node step =
      make_node(Op::convert, is_float(to) ? float32 : to, builder.node_of(value.term));
  return value.with(viewed(is_float(value.term.held) ? value.term : builder.add(step, true), to));
}

/// Integers wrap. A number is converted to a 16-bit float only if that holds it exactly.
constexpr Lane convert(Lane value, Type to) {
  const Type from = value.term.held;
  const Type range = value.term.range;
  if (from == to) {
    return value;
  }
  if (to == mask) {
    return compare(Op::not_equal, value, value.constant(0));
  }
  if (from == mask) {
    const Type work = to.bytes == 8 ? int32 : to;
    return convert(select(value, value.constant(1, work), value.constant(0, work)), to);
  }
  if (value.is_number() && (!is_float(from) || is_float(to)) && !(from == uint64 && is_float(to))) {
    return convert_number(value, to).with_range(!is_float(range) && holds(to, range) ? range : to);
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
  return result.with_range(!is_float(range) && holds(to, range) ? range : to);
}

/// Converts the operands to `type`, and makes the primitive's own call. A primitive of one operand
/// ignores `b`.
constexpr Lane plain_call(Op op, Type type, Lane a, Lane b) {
  return primitive_of[op].operands == 2 ? convert(a, type).call(op, convert(b, type))
                                        : convert(a, type).call(op);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
