#pragma once

#include <cstdint>

#include "../base/chip.hpp"
#include "primitives.hpp"
#include "types.hpp"

// The vector calls, the casts and the quirks of each chip, as far as formulas use them. The
// simulator has tables of its own, and checks these.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

inline constexpr TypeSet floats = set_of(float16, float32);
inline constexpr TypeSet byte_integers = set_of(int8, uint8);
inline constexpr TypeSet middle_integers = set_of(int16, uint16, int32, uint32);
inline constexpr TypeSet long_integers = set_of(int64, uint64);
inline constexpr TypeSet integers = byte_integers | middle_integers | long_integers;
inline constexpr TypeSet numbers = integers | floats | set_of(bfloat16);
inline constexpr TypeSet basic = floats | set_of(int16, int32);
inline constexpr TypeSet extended = basic | set_of(bfloat16) | long_integers;
inline constexpr TypeSet any_type = ~TypeSet{0};

/// The types for which a chip has a primitive's call. A primitive without a row has no call.
struct CallRow {
  Op op;
  TypeSet types;
  /// Those for which the last operand may be a number. And and Or have no such form, but one truth
  /// value for a whole mask either fills the mask or leaves it as it is.
  TypeSet with_number;
};

inline constexpr CallRow calls_of_2201[] = {
    {Op::add, basic, basic},
    {Op::subtract, basic, 0},
    {Op::multiply, basic, basic},
    {Op::divide, floats, 0},
    {Op::maximum, basic, basic},
    {Op::minimum, basic, basic},
    {Op::less, floats, floats},
    {Op::less_equal, floats, floats},
    {Op::greater, floats, floats},
    {Op::greater_equal, floats, floats},
    {Op::equal, floats | set_of(int32), floats | set_of(int32)},
    {Op::not_equal, floats, floats},
    {Op::where, floats, floats},
    {Op::abs, floats, 0},
    {Op::sqrt, floats, 0},
    {Op::exp, floats, 0},
    {Op::log, floats, 0},
    {Op::floor, set_of(float32), 0},
    {Op::ceil, set_of(float32), 0},
    {Op::trunc, set_of(float32), 0},
    {Op::round, set_of(float32), 0},
    {Op::shift_left, 0, middle_integers},
    {Op::shift_right, 0, middle_integers},
    {Op::bit_and, any_type, set_of(mask)},
    {Op::bit_or, any_type, set_of(mask)},
    {Op::bit_not, any_type, 0},
    {Op::row_sum, set_of(float32), 0},
    {Op::row_max, set_of(float32), 0},
    {Op::row_min, set_of(float32), 0},
    {Op::duplicate, any_type, 0},
    {Op::copy, any_type, 0},
};

inline constexpr CallRow calls_of_3510[] = {
    {Op::add, numbers, extended | byte_integers},
    {Op::subtract, numbers, 0},
    {Op::multiply, numbers & ~byte_integers, extended},
    {Op::divide, floats, floats},
    {Op::exact_divide, set_of(float32), 0},
    {Op::quotient, middle_integers | long_integers, 0},
    {Op::maximum, numbers, extended | byte_integers},
    {Op::minimum, numbers, extended | byte_integers},
    {Op::less, numbers, numbers},
    {Op::less_equal, numbers, numbers},
    {Op::greater, numbers, numbers},
    {Op::greater_equal, numbers, numbers},
    {Op::equal, numbers, numbers},
    {Op::not_equal, numbers, numbers},
    {Op::where, numbers, numbers},
    {Op::abs, floats | set_of(int8, int16, int32, int64), 0},
    {Op::sqrt, floats, 0},
    {Op::exp, floats, 0},
    {Op::log, floats, 0},
    {Op::floor, set_of(float32), 0},
    {Op::ceil, set_of(float32), 0},
    {Op::trunc, set_of(float32), 0},
    {Op::round, set_of(float32), 0},
    {Op::shift_left, integers, integers},
    {Op::shift_right, integers, integers},
    {Op::bit_and, any_type, set_of(mask)},
    {Op::bit_or, any_type, set_of(mask)},
    {Op::bit_not, any_type, 0},
    {Op::row_sum, set_of(float32), 0},
    {Op::row_max, set_of(float32), 0},
    {Op::row_min, set_of(float32), 0},
    {Op::duplicate, any_type, 0},
    {Op::copy, any_type, 0},
};

/// Casts from any type in `from` to any type in `to`.
struct CastRow {
  TypeSet from;
  TypeSet to;
  Op op;
};

/// Every chip has these.
inline constexpr CastRow common_casts[] = {
    {set_of(float16, bfloat16, int16), set_of(float32), Op::exact_cast},
    {set_of(float32), set_of(float16, bfloat16, int16, int32, int64), Op::rounding_cast},
    {byte_integers, set_of(float16), Op::exact_cast},
    {set_of(float16), byte_integers | set_of(int16, int32), Op::rounding_cast},
    {set_of(int16), set_of(float16), Op::rounding_cast},
    {set_of(int32, int64), set_of(float32), Op::rounding_cast},
    {set_of(int32), set_of(int16, int64), Op::exact_cast},
    {set_of(int64), set_of(int32), Op::exact_cast},
};

template <int Count>
constexpr Op cast_in(const CastRow (&rows)[Count], Type from, Type to) {
  for (const CastRow& row : rows) {
    if ((row.from & set_of(from)) != 0 && (row.to & set_of(to)) != 0) {
      return row.op;
    }
  }
  return Op::none;
}

struct Quirks {
  /// There are no calls that compute with 64-bit integers, apart from the bitwise ones and Cast.
  bool lacks_int64 = false;
  /// Div gives a wrong int64 if the divisor is the lowest int64.
  bool misdivides_by_lowest_int64 = false;
  /// Compare with NE gives 0 if an operand is a NaN.
  bool not_equal_misses_nan = false;
  /// Vector calls may overlap, so one that depends on another needs a barrier.
  bool needs_barriers = false;
  /// Select keeps its mask in this many bytes at the top of UB.
  std::int32_t select_reserve_bytes = 0;
};

struct Target {
  ByOp<CallRow> calls;
  CastRow own_casts[5];
  Quirks quirks;
  Rates rates;

  [[nodiscard]] constexpr bool has(Op op, Type type) const {
    return (calls[op].types & set_of(type)) != 0;
  }
  [[nodiscard]] constexpr bool has_with_number(Op op, Type type) const {
    return (calls[op].with_number & set_of(type)) != 0;
  }

  /// `Op::none` if the chip has no such cast.
  [[nodiscard]] constexpr Op cast(Type from, Type to) const {
    const Op common = cast_in(common_casts, from, to);
    return common != Op::none ? common : cast_in(own_casts, from, to);
  }
};

constexpr Quirks quirks_of_2201() {
  Quirks quirks;
  quirks.lacks_int64 = true;
  quirks.not_equal_misses_nan = true;
  quirks.needs_barriers = true;
  quirks.select_reserve_bytes = 8192;
  return quirks;
}

constexpr Quirks quirks_of_3510() {
  Quirks quirks;
  quirks.misdivides_by_lowest_int64 = true;
  return quirks;
}

inline constexpr Target target_2201{
    ByOp<CallRow>(calls_of_2201), {}, quirks_of_2201(), rates_2201()};

inline constexpr Target target_3510{
    ByOp<CallRow>(calls_of_3510),
    {{set_of(int8, int16), set_of(int16, int32), Op::exact_cast},
     {set_of(int16, int32), set_of(uint8), Op::exact_cast},
     {set_of(float8_e4m3, float8_e5m2, hifloat8), set_of(float32), Op::exact_cast},
     {set_of(float32), set_of(float8_e4m3, float8_e5m2), Op::rounding_cast},
     {set_of(float32), set_of(hifloat8), Op::away_cast}},
    quirks_of_3510(),
    rates_3510()};

constexpr const Target& target_of(Arch arch) {
  return chip_of(arch).has_3510_calls ? target_3510 : target_2201;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
