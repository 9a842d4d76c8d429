#pragma once

#include <cstdint>

#include "../../../version.hpp"

// CANN's element types, by their codes in ge::DataType. This file cannot take them from dtype.hpp,
// because a host file may get that header from another copy of brctile, in its kernel's folder.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

struct CannType {
  int code;
  const char* enumerator;
  int bits;
  const char* name;         ///< As brctile's command has it.
  const char* kernel_type;  ///< Null if the simulator does not have the type.
};

inline constexpr CannType cann_types[] = {
    {0, "DT_FLOAT", 32, "float32", "float"},
    {1, "DT_FLOAT16", 16, "float16", "half"},
    {2, "DT_INT8", 8, "int8", "int8_t"},
    {3, "DT_INT32", 32, "int32", "int32_t"},
    {4, "DT_UINT8", 8, "uint8", "uint8_t"},
    {6, "DT_INT16", 16, "int16", "int16_t"},
    {7, "DT_UINT16", 16, "uint16", "uint16_t"},
    {8, "DT_UINT32", 32, "uint32", "uint32_t"},
    {9, "DT_INT64", 64, "int64", "int64_t"},
    {10, "DT_UINT64", 64, "uint64", "uint64_t"},
    {11, "DT_DOUBLE", 64, "float64", "double"},
    {12, "DT_BOOL", 8, "bool", "bool"},
    {16, "DT_COMPLEX64", 64, "complex64", nullptr},
    {17, "DT_COMPLEX128", 128, "complex128", nullptr},
    {27, "DT_BF16", 16, "bfloat16", "bfloat16_t"},
    {29, "DT_INT4", 4, "int4", nullptr},
    {33, "DT_COMPLEX32", 32, "complex32", nullptr},
    {34, "DT_HIFLOAT8", 8, "hifloat8", "hifloat8_t"},
    {35, "DT_FLOAT8_E5M2", 8, "float8_e5m2", "fp8_e5m2_t"},
    {36, "DT_FLOAT8_E4M3FN", 8, "float8_e4m3fn", "fp8_e4m3fn_t"},
    {37, "DT_FLOAT8_E8M0", 8, "float8_e8m0", nullptr}};

constexpr CannType cann_type(int code) {
  for (const CannType& type : cann_types) {
    if (type.code == code) {
      return type;
    }
  }
  return {code, "UNDEFINED", 0, "an unknown type", nullptr};
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
