#pragma once

#include <cstdint>

#include "../passes/simplify.hpp"

// Arithmetic on 64-bit integers that are held as two int32, as nodes of a typed graph.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A node with its graph, so that a recipe reads as arithmetic. Unlike a `Value`, it has a type and
/// is simplified at once, so the passes before this one need not run again. Both operands of an
/// operation have one type, which a number takes too.
struct Word {
  Draft* graph;
  Id id;

  [[nodiscard]] constexpr Type type() const { return graph->nodes[id].type; }
  [[nodiscard]] constexpr Word with(const Node& node) const {
    return {graph, add_simplified(*graph, node)};
  }
  [[nodiscard]] constexpr Word as(Type to) const { return with(make_node(Op::convert, to, id)); }
  [[nodiscard]] constexpr Word number(std::int64_t value) const {
    return with(is_float(type()) ? make_real(float32, static_cast<double>(value))
                                 : make_leaf(Op::integer, type(), value));
  }
  [[nodiscard]] constexpr Word apply(Op op, Word other) const {
    const bool compares = primitive_of[op].typing == Typing::comparison;
    return with(make_node(op, compares ? boolean : type(), id, other.id));
  }
};

constexpr Word operator+(Word a, Word b) { return a.apply(Op::add, b); }
constexpr Word operator-(Word a, Word b) { return a.apply(Op::subtract, b); }
constexpr Word operator*(Word a, Word b) { return a.apply(Op::multiply, b); }
constexpr Word operator&(Word a, Word b) { return a.apply(Op::bit_and, b); }
constexpr Word operator|(Word a, Word b) { return a.apply(Op::bit_or, b); }
constexpr Word operator~(Word a) { return a.apply(Op::bit_not, {}); }
constexpr Word operator==(Word a, Word b) { return a.apply(Op::equal, b); }
constexpr Word operator<(Word a, Word b) { return a.apply(Op::less, b); }
constexpr Word operator<<(Word a, Word count) { return a.apply(Op::shift_left, count); }
constexpr Word operator>>(Word a, Word count) { return a.apply(Op::shift_right, count); }
constexpr Word operator<(Word a, int b) { return a < a.number(b); }
constexpr Word operator<<(Word a, int count) { return a << a.number(count); }
constexpr Word operator>>(Word a, int count) { return a >> a.number(count); }

constexpr Word where(Word condition, Word a, Word b) {
  return a.with(make_node(Op::where, a.type(), condition.id, a.id, b.id));
}

/// Shifts an int32 right, and fills it with zeros.
constexpr Word down(Word a, Word count) { return (a.as(uint32) >> count.as(uint32)).as(int32); }
constexpr Word down(Word a, int count) { return down(a, a.number(count)); }
constexpr Word low_16_bits(Word a) { return down(a << 16, 16); }

struct Long {
  Word low;
  Word high;
};

constexpr Long where(Word condition, const Long& a, const Long& b) {
  return {where(condition, a.low, b.low), where(condition, a.high, b.high)};
}

/// The int64. No call interleaves two tiles, so it is put together from three pieces, each of which
/// a float holds exactly at its place.
constexpr Word joined(const Long& a) {
  const auto placed = [](Word piece, int place) {
    const Word real = piece.as(float32);
    return (real * real.number(std::int64_t{1} << place)).as(int64);
  };
  return placed(a.high >> 8, 40) | placed(down(a.high << 24, 8) | down(a.low, 16), 16) |
         low_16_bits(a.low).as(int64);
}

constexpr Long operator+(const Long& a, const Long& b) {
  const Word low = a.low + b.low;
  const Word carry = down((a.low & b.low) | ((a.low | b.low) & ~low), 31);
  return {low, a.high + b.high + carry};
}

constexpr Long operator-(const Long& a, const Long& b) {
  const Word low = a.low - b.low;
  const Word borrow = down((~a.low & b.low) | ((~a.low | b.low) & low), 31);
  return {low, a.high - b.high - borrow};
}

constexpr Long operator-(const Long& a) { return Long{a.low.number(0), a.low.number(0)} - a; }

/// The high half of the low halves' product comes from products of 16 bits, which cannot overflow.
constexpr Long operator*(const Long& a, const Long& b) {
  const Long x{low_16_bits(a.low), down(a.low, 16)};
  const Long y{low_16_bits(b.low), down(b.low, 16)};
  const Word first = x.high * y.low + down(x.low * y.low, 16);
  const Word second = x.low * y.high + low_16_bits(first);
  return {a.low * b.low,
          x.high * y.high + down(first, 16) + down(second, 16) + a.low * b.high + a.high * b.low};
}

// In the recipes below, `type` is int64 or uint64.

constexpr Word long_comparison(Op op, Type type, const Long& a, const Long& b) {
  const Word highs_agree = a.high == b.high;
  if (op == Op::equal || op == Op::not_equal) {
    const Word is_equal = highs_agree & (a.low == b.low);
    return op == Op::equal ? is_equal : ~is_equal;
  }
  const Type top{type.kind, 4};
  return (a.high.as(top) < b.high.as(top)) |
         (highs_agree & a.low.as(uint32).apply(op, b.low.as(uint32)));
}

/// It relies on the shifts of a half, in which a count outside 0 to 31 shifts all bits out.
constexpr Long long_shift(Op op, Type type, const Long& a, const Long& b) {
  const Word zero = b.low.number(0);
  const Word width = b.low.number(32);
  const Word count = where((b.high == zero) & (b.low.as(uint32) < 64), b.low, b.low.number(64));
  const Word is_short = count < width;
  const Word rest = where(is_short, count, count - width);
  if (op == Op::shift_left) {
    const Word low = a.low << rest;
    return where(is_short, {low, a.high << rest | down(a.low, width - rest)}, Long{zero, low});
  }
  const Word high = is_signed(type) ? a.high >> rest : down(a.high, rest);
  return where(is_short, {down(a.low, rest) | a.high << (width - rest), high},
               Long{high, is_signed(type) ? a.high >> 31 : zero});
}

/// Any operation that gives `type`, apart from `where` and the divisions. `b` has no nodes for an
/// operation of one operand.
constexpr Long long_result(Op op, Type type, const Long& a, const Long& b) {
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::negate:
      return -a;
    case Op::abs:
      return is_unsigned(type) ? a : where(a.high < 0, -a, a);
    case Op::minimum:
      return where(long_comparison(Op::less_equal, type, a, b), a, b);
    case Op::maximum:
      return where(long_comparison(Op::less_equal, type, a, b), b, a);
    case Op::shift_left:
    case Op::shift_right:
      return long_shift(op, type, a, b);
    default:  // A bitwise operation.
      return {a.low.apply(op, b.low), a.high.apply(op, b.high)};
  }
}

/// What `unsigned_to_float` in legalize/convert.hpp does, for a number that no call can shift.
constexpr Word uint64_as_float(const Long& a) {
  const Word is_large = a.high < 0;
  const Long halved{down(a.low, 1) | a.high << 31 | (a.low & a.low.number(1)), down(a.high, 1)};
  const Word real = joined(where(is_large, halved, a)).as(float32);
  return where(is_large, real * real.number(2), real);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
