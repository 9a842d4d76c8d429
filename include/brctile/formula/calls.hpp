#pragma once

#include <cstdint>

#include "../detail/chip.hpp"
#include "types.hpp"

// The vector calls that each architecture has, as far as formulas use them. The simulator has a
// table of its own, and checks this one.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

using TypeSet = std::uint32_t;

template <class... Types>
constexpr TypeSet set_of(Types... types) {
  return (0U | ... | (TypeSet{types.bytes} << 4 * static_cast<unsigned>(types.kind)));
}

inline constexpr TypeSet floats = set_of(float16, float32);
inline constexpr TypeSet byte_integers = set_of(int8, uint8);
inline constexpr TypeSet middle_integers = set_of(int16, uint16, int32, uint32);
inline constexpr TypeSet long_integers = set_of(int64, uint64);
inline constexpr TypeSet integers = byte_integers | middle_integers | long_integers;
inline constexpr TypeSet numbers = integers | floats | set_of(bfloat16);
inline constexpr TypeSet basic = floats | set_of(int16, int32);
inline constexpr TypeSet extended = basic | set_of(bfloat16) | long_integers;
inline constexpr TypeSet any_type = ~TypeSet{0};

/// The types that a call takes with tensors only, and with a number as its second operand.
struct Forms {
  TypeSet tensors;
  TypeSet with_number;
};

struct CallRow {
  const char* name;
  const char* name_with_number;
  Forms on_2201;
  Forms on_3510;
};

/// A function, because a kernel may have no strings at namespace scope. Casts have their own table.
constexpr CallRow row_of(Call call) {
  switch (call) {
    case Call::add:
      return {"Add", "Adds", {basic, basic}, {numbers, extended | byte_integers}};
    case Call::sub:
      return {"Sub", "", {basic, 0}, {numbers, 0}};
    case Call::mul:
      return {"Mul", "Muls", {basic, basic}, {numbers & ~byte_integers, extended}};
    case Call::div:
      return {"Div", "Divs", {floats, 0}, {floats | middle_integers | long_integers, floats}};
    case Call::max:
      return {"Max", "Maxs", {basic, basic}, {numbers, extended | byte_integers}};
    case Call::min:
      return {"Min", "Mins", {basic, basic}, {numbers, extended | byte_integers}};
    case Call::compare:
      return {"Compare", "Compares", {floats, floats | set_of(int32)}, {numbers, numbers}};
    case Call::select:
      return {"Select", "Select", {floats, floats}, {numbers, numbers}};
    case Call::abs:
      return {"Abs", "", {floats, 0}, {floats | set_of(int8, int16, int32, int64), 0}};
    case Call::sqrt:
      return {"Sqrt", "", {floats, 0}, {floats, 0}};
    case Call::exp:
      return {"Exp", "", {floats, 0}, {floats, 0}};
    case Call::ln:
      return {"Ln", "", {floats, 0}, {floats, 0}};
    case Call::shift_left:
      return {"", "ShiftLeft", {middle_integers, middle_integers}, {integers, integers}};
    case Call::shift_right:
      return {"", "ShiftRight", {middle_integers, middle_integers}, {integers, integers}};
    case Call::bit_and:
      return {"And", "", {any_type, 0}, {any_type, 0}};
    case Call::bit_not:
      return {"Not", "", {any_type, 0}, {any_type, 0}};
    case Call::bit_or:
    case Call::copy:
      return {"Or", "", {any_type, 0}, {any_type, 0}};
    case Call::cast:
      return {"Cast", "", {any_type, 0}, {any_type, 0}};
    default:
      return {"Duplicate", "", {any_type, 0}, {any_type, 0}};
  }
}

/// Casts from any type in `from` to any type in `to`. The mode is the one that both chips take.
struct CastRow {
  TypeSet from;
  TypeSet to;
  Rounding mode;
  bool on_2201;
};

inline constexpr CastRow cast_rows[] = {
    {set_of(float16, bfloat16, int16), set_of(float32), exact, true},
    {set_of(float32), set_of(float16, bfloat16, int16, int32, int64), to_nearest, true},
    {byte_integers, set_of(float16), exact, true},
    {set_of(float16), byte_integers | set_of(int16, int32), to_nearest, true},
    {set_of(int16), set_of(float16), to_nearest, true},
    {set_of(int32, int64), set_of(float32), to_nearest, true},
    {set_of(int32), set_of(int16, int64), exact, true},
    {set_of(int64), set_of(int32), exact, true},
    {set_of(int8, int16), set_of(int16, int32), exact, false},
    {set_of(int16, int32), set_of(uint8), exact, false},
};

/// The UB that Select needs on DAV_2201, where it keeps its mask in the top 8 KiB.
inline constexpr std::int32_t select_reserve_bytes = 8192;

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
