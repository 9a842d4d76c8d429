#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>

#include "../formula/types.hpp"
#include "../sim/kernel_operator.h"

// A kernel's element types as values, so that the code of a check is compiled once for all of them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Holds every element of a checked type exactly.
using Exact = long double;

/// An element as it lies in memory, with zeros above it. A truth value is 0 or 1.
using Bits = std::uint64_t;

/// Two NaNs are the same number here.
inline bool same_exact(Exact a, Exact b) {
  return sim::detail::equal(a, b) || (std::isnan(a) && std::isnan(b));
}

inline std::string number_text(Exact number, int digits = 9) {
  char text[48];
  std::snprintf(text, sizeof text, "%.*Lg", digits, number);
  return text;
}

struct ElementType {
  DType dtype;
  int digits;        ///< Of a floating type, in bits; 0 for an integer or bool.
  int max_exponent;  ///< Of a floating type: its numbers lie below 2 to this power.
  Exact lowest;      ///< Of the finite numbers.
  Exact highest;
  Exact (*read)(const std::uint8_t* bytes);
  void (*write)(std::uint8_t* bytes, Exact number);
  /// Of an 8-bit float, whose digits may depend on the exponent: the exponent of the last digit.
  int (*last_digit)(int exponent) = nullptr;

  [[nodiscard]] bool is_floating() const { return digits != 0; }
  [[nodiscard]] bool is_float8() const { return last_digit != nullptr; }
  [[nodiscard]] std::int64_t bytes() const { return size_of(dtype); }
  [[nodiscard]] std::string text(Exact element) const {
    return number_text(element, is_floating() ? 9 : 20);
  }

  [[nodiscard]] Exact number_in(Bits bits) const {
    return read(reinterpret_cast<const std::uint8_t*>(&bits));
  }

  /// The nearest element. An integer saturates, and is 0 for a NaN. An 8-bit float saturates too.
  [[nodiscard]] Exact nearest(Exact number) const {
    if (!is_floating()) {
      return std::isnan(number) ? 0 : std::clamp(std::nearbyint(number), lowest, highest);
    }
    return converted(is_float8() ? std::clamp(number, lowest, highest) : number);
  }

  /// What C++'s conversion gives. Unlike `nearest`, it keeps an infinity if the type has one.
  [[nodiscard]] Exact converted(Exact number) const {
    std::uint8_t element[8];
    write(element, number);
    return read(element);
  }

  /// The ULP: the distance between the elements that have the size of this finite number.
  [[nodiscard]] Exact last_place(Exact number) const {
    if (is_float8()) {
      return std::ldexp(Exact{1}, last_digit(std::clamp(std::ilogb(number), -30, max_exponent)));
    }
    return is_floating()
               ? std::ldexp(Exact{1}, std::max(std::ilogb(number), 2 - max_exponent) + 1 - digits)
               : 1;
  }

  /// The element next to a finite one. `direction` is 1 or -1.
  [[nodiscard]] Exact neighbour(Exact element, int direction) const {
    return element + direction * last_place(element + direction * last_place(element) / 2);
  }
};

template <class T>
ElementType element_type() {
  // In the order of the simulator's `ElementTypes`.
  constexpr DType dtypes[] = {
      DType::int8,    DType::uint8,         DType::int16,       DType::uint16,
      DType::float16, DType::bfloat16,      DType::int32,       DType::uint32,
      DType::float32, DType::int64,         DType::uint64,      DType::float64,
      DType::boolean, DType::float8_e4m3fn, DType::float8_e5m2, DType::hifloat8};
  static_assert(
      (sim::detail::set_of<T> & sim::detail::any_type) != 0,
      "a check takes bool, the integers, half, bfloat16_t, float, double and the 8-bit floats");
  static_assert(!std::is_integral_v<T> ||
                    std::numeric_limits<T>::digits <= std::numeric_limits<Exact>::digits,
                "a check of 64-bit integers needs a long double that holds them");
  using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
  ElementType type{dtypes[sim::detail::type_index<T>],
                   0,
                   0,
                   0,
                   0,
                   [](const std::uint8_t* bytes) {
                     return static_cast<Exact>(static_cast<sim::detail::Computed<Stored>>(
                         sim::detail::read_struct<Stored>(bytes)));
                   },
                   [](std::uint8_t* bytes, Exact number) {
                     const auto element = static_cast<Stored>(number);
                     std::memcpy(bytes, &element, sizeof element);
                   }};
  if constexpr (std::is_integral_v<T>) {
    type.lowest = std::numeric_limits<T>::lowest();
    type.highest = std::numeric_limits<T>::max();
  } else if constexpr (sizeof(T) == 1) {
    type.last_digit = T::last_place;
    type.digits = 1 - T::last_place(0);
    type.highest = formula::highest_of(formula::type_for(type.dtype));
    type.max_exponent = std::ilogb(type.highest) + 1;
    type.lowest = -type.highest;
  } else {
    type.digits = sim::detail::format_of<T>.digits;
    type.max_exponent = sim::detail::format_of<T>.max_exponent;
    type.highest = std::ldexp(1 - std::ldexp(Exact{1}, -type.digits), type.max_exponent);
    type.lowest = -type.highest;
  }
  return type;
}

/// In the order of `DType`. A type that a check does not take has `DType::none`.
template <class... Types>
std::array<ElementType, dtype_count> by_dtype(const std::tuple<Types...>& /*list*/) {
  std::array<ElementType, dtype_count> table{};
  for (const ElementType& type : {element_type<Types>()...}) {
    table[static_cast<int>(type.dtype)] = type;
  }
  return table;
}

/// Null if a check does not take this type. The interpreter asks for each operand of each step, so
/// this does not search.
inline const ElementType* element_type_for(DType dtype) {
  static const auto table = by_dtype(sim::detail::ElementTypes{});
  const ElementType& type = table[static_cast<int>(dtype)];
  return type.dtype == DType::none ? nullptr : &type;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
