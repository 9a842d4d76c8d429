#pragma once

#include <cstdint>

#include "version.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Element types. `none` means "not given"; `int4` is named only so that it can be refused.
enum class DType : std::uint8_t {
  none,
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  float16,
  bfloat16,
  int32,
  uint32,
  float32,
  int64,
  uint64,
  float64,
  hifloat8,
  float8_e5m2,
  float8_e4m3fn,
  float8_e8m0,
  complex32,
  complex64,
  int4,
};

namespace detail {

struct DTypeFacts {
  const char* name;
  int bytes;
  int cann_code;  ///< The value of ge::DataType.
};

/// In the order of `DType`.
inline constexpr DTypeFacts dtype_facts[] = {
    {"none", 0, -1},          {"bool", 1, 12},        {"int8", 1, 2},       {"uint8", 1, 4},
    {"int16", 2, 6},          {"uint16", 2, 7},       {"float16", 2, 1},    {"bfloat16", 2, 27},
    {"int32", 4, 3},          {"uint32", 4, 8},       {"float32", 4, 0},    {"int64", 8, 9},
    {"uint64", 8, 10},        {"float64", 8, 11},     {"hifloat8", 1, 34},  {"float8_e5m2", 1, 35},
    {"float8_e4m3fn", 1, 36}, {"float8_e8m0", 1, 37}, {"complex32", 4, 33}, {"complex64", 8, 16},
    {"int4", 0, 29},
};

}  // namespace detail

/// The enumerators of `DType` are the numbers below this.
inline constexpr int dtype_count = sizeof(detail::dtype_facts) / sizeof(detail::dtype_facts[0]);

namespace detail {

constexpr const DTypeFacts& facts_of(DType dtype) {
  const int index = static_cast<int>(dtype);
  return dtype_facts[index < dtype_count ? index : 0];
}

}  // namespace detail

/// Bytes in one element, or 0 for a type that cannot be planned.
constexpr int size_of(DType dtype) { return detail::facts_of(dtype).bytes; }

constexpr const char* name_of(DType dtype) { return detail::facts_of(dtype).name; }

BRCTILE_END_NAMESPACE
