#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "../../dtype.hpp"
#include "../../sim/kernel_operator.h"

// A kernel's element types as values, so that the code of a check is compiled once for all of them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Holds every element of every type exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64, "checks need a long double with 64 digits");

struct ElementType {
  DType dtype;
  int digits;  ///< Of a floating type, in bits; 0 for an integer or bool.
  Exact lowest;
  Exact highest;
  Exact (*read)(const std::uint8_t* bytes);
  void (*write)(std::uint8_t* bytes, Exact number);

  [[nodiscard]] bool is_floating() const { return digits != 0; }
  [[nodiscard]] std::int64_t bytes() const { return size_of(dtype); }
};

template <class T>
ElementType element_type() {
  // In the order of the simulator's type_index.
  constexpr DType dtypes[] = {DType::int8,    DType::uint8,    DType::int16,  DType::uint16,
                              DType::float16, DType::bfloat16, DType::int32,  DType::uint32,
                              DType::float32, DType::int64,    DType::uint64, DType::float64,
                              DType::boolean};
  static_assert((sim::detail::set_of<T> & sim::detail::any_type) != 0,
                "a check takes bool, the integers, half, bfloat16_t, float and double");
  using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
  ElementType type{dtypes[sim::detail::type_index<T>],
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
  } else {
    type.digits = std::is_same_v<T, half>         ? 11
                  : std::is_same_v<T, bfloat16_t> ? 8
                                                  : std::numeric_limits<T>::digits;
  }
  return type;
}

/// How a reference receives an element: floats as double, and the rest as they are.
template <class T>
using ReferenceArgument = std::conditional_t<std::is_integral_v<T>, T, double>;

}  // namespace detail
BRCTILE_END_NAMESPACE
