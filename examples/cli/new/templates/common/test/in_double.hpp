#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "brctile/formula/functions.hpp"

// The functions and the bitwise operators of a formula, for doubles.

namespace in_double {

namespace detail {
template <class T>
constexpr bool exceeds_double = std::is_same_v<T, long double> ||
                                (std::is_integral_v<T> && sizeof(T) == 8);

/// The type of a result. Only a long double holds every integer of 64 bits.
template <class... Ts>
using Result =
    std::enable_if_t<(std::is_arithmetic_v<Ts> && ...),
                     std::conditional_t<(exceeds_double<Ts> || ...), long double, double>>;

/// A count outside 0 to 63 shifts all bits out.
inline int places(long double count) {
  return count >= 0 && count < 64 ? static_cast<int>(count) : 64;
}

/// The low 64 bits of a whole number. Their sum or their product loses none of its low bits.
inline std::uint64_t low_bits(long double whole) {
  const auto size =
      static_cast<std::uint64_t>(std::isfinite(whole) ? std::fmod(std::fabs(whole), 0x1p64L) : 0);
  return whole < 0 ? 0 - size : size;
}

inline long double number_in(std::uint64_t bits, bool is_signed) {
  return is_signed ? static_cast<long double>(static_cast<std::int64_t>(bits)) : bits;
}
}  // namespace detail

// Each function is that of the C library, or has PyTorch's definition. It shares no code with the
// kernel. brctile/formula/functions.hpp lists them.
#define IN_DOUBLE(name, operands, ...)                                                       \
  template <class... Ts>                                                                     \
  detail::Result<Ts...> name(Ts... given) {                                                  \
    static_assert(sizeof...(Ts) == (operands));                                              \
    const long double numbers[3] = {static_cast<long double>(given)...};                     \
    return brctile::detail::formula::bodies::name##_function.meaning(numbers[0], numbers[1], \
                                                                     numbers[2]);            \
  }
BRCTILE_DETAIL_FUNCTIONS(IN_DOUBLE)
#undef IN_DOUBLE

/// What is left of a whole number in an integer of this type.
template <class Integer>
detail::Result<Integer> wrapped(long double whole) {
  return static_cast<Integer>(detail::low_bits(whole));
}

template <class Integer>
detail::Result<Integer> wrapped_sum(long double a, long double b) {
  return static_cast<Integer>(detail::low_bits(a) + detail::low_bits(b));
}
template <class Integer>
detail::Result<Integer> wrapped_difference(long double a, long double b) {
  return wrapped_sum<Integer>(a, -b);
}
template <class Integer>
detail::Result<Integer> wrapped_product(long double a, long double b) {
  return static_cast<Integer>(detail::low_bits(a) * detail::low_bits(b));
}
template <class Integer>
detail::Result<Integer> wrapped_power(long double base, long double exponent) {
  if (exponent < 2) {
    return wrapped<Integer>(std::pow(base, exponent));
  }
  const long double root = wrapped_power<Integer>(base, std::floor(exponent / 2));
  return wrapped_product<Integer>(wrapped_product<Integer>(root, root),
                                  std::fmod(exponent, 2) > 0 ? base : 1);
}

template <class A, class B>
detail::Result<A, B> bit_and(A a, B b) {
  return detail::number_in(detail::low_bits(a) & detail::low_bits(b), a < A() && b < B());
}
template <class A, class B>
detail::Result<A, B> bit_or(A a, B b) {
  return detail::number_in(detail::low_bits(a) | detail::low_bits(b), a < A() || b < B());
}
template <class A, class B>
detail::Result<A, B> bit_xor(A a, B b) {
  return detail::number_in(detail::low_bits(a) ^ detail::low_bits(b), (a < A()) != (b < B()));
}
template <class A>
detail::Result<A> bit_not(A a) {
  return -1.0L - a;
}
template <class A, class B>
detail::Result<A, B> shift_left(A a, B count) {
  return detail::places(count) == 64 ? 0 : std::ldexp(1.0L * a, detail::places(count));
}
template <class A, class B>
detail::Result<A, B> shift_right(A a, B count) {
  return std::floor(std::ldexp(1.0L * a, -detail::places(count)));
}

}  // namespace in_double
