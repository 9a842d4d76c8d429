#pragma once

#include <cmath>
#include <cstdint>

#include "brctile/formula/functions.hpp"

// The functions and the bitwise operators of a formula, for doubles.

namespace in_double {

// Each function is that of the C library, or has PyTorch's definition. It shares no code with the
// kernel. brctile/formula/functions.hpp lists them.
#define IN_DOUBLE(name, operands, ...)                                                    \
  inline double name(BRCTILE_DETAIL_OPERANDS_##operands(double)) {                        \
    const double numbers[3] = {BRCTILE_DETAIL_OPERANDS_##operands()};                     \
    return static_cast<double>(brctile::detail::formula::bodies::name##_function.meaning( \
        numbers[0], numbers[1], numbers[2]));                                             \
  }
BRCTILE_DETAIL_FUNCTIONS(IN_DOUBLE)
#undef IN_DOUBLE

namespace detail {
inline std::int64_t bits(double whole) { return std::llrint(whole); }
/// A count outside 0 to 63 shifts all bits out.
inline int places(double count) { return count >= 0 && count < 64 ? static_cast<int>(count) : 64; }
}  // namespace detail

/// What is left of a whole number in an integer of this type.
template <class Integer>
double wrapped(double whole) {
  return static_cast<double>(static_cast<Integer>(detail::bits(whole)));
}

inline double bit_and(double a, double b) { return detail::bits(a) & detail::bits(b); }
inline double bit_or(double a, double b) { return detail::bits(a) | detail::bits(b); }
inline double bit_xor(double a, double b) { return detail::bits(a) ^ detail::bits(b); }
inline double bit_not(double a) { return -1 - a; }
inline double shift_left(double a, double count) {
  return detail::places(count) == 64 ? 0 : std::ldexp(a, detail::places(count));
}
inline double shift_right(double a, double count) {
  return floor(std::ldexp(a, -detail::places(count)));
}

}  // namespace in_double
