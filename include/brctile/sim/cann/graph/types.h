#pragma once

#include <cstdint>

#include "../../detail/host/types.hpp"

// Test doubles of CANN's status and type codes.

namespace ge {

using graphStatus = std::uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;

using char_t = char;
using float32_t = float;

inline constexpr std::int64_t UNKNOWN_DIM = -1;
inline constexpr std::int64_t UNKNOWN_DIM_NUM = -2;

enum DataType : int {
// CANN's kernel headers define these names as macros, so a file cannot have both.
#ifndef DT_FLOAT
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_COMPLEX64 = 16,
  DT_COMPLEX128 = 17,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_COMPLEX32 = 33,
  DT_HIFLOAT8 = 34,
  DT_FLOAT8_E5M2 = 35,
  DT_FLOAT8_E4M3FN = 36,
  DT_FLOAT8_E8M0 = 37,
#endif
};

enum Format : int {
#ifndef FORMAT_ND
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
  FORMAT_NC1HWC0 = 3,
  FORMAT_FRACTAL_Z = 4,
  FORMAT_HWCN = 16,
  FORMAT_C1HWNCoC0 = 25,
  FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29,
  FORMAT_NCDHW = 30,
  FORMAT_NDC1HWC0 = 32,
  FORMAT_FRACTAL_Z_3D = 33,
  FORMAT_RESERVED = 40,
  FORMAT_NCL = 47,
#endif
};

/// Bytes in one element, or -1 for a type that the doubles do not know. For a type of less than a
/// byte, it is 1000 plus the bits.
constexpr int GetSizeByDataType(DataType type) {
  const int bits = brctile::sim::detail::cann_type(type).bits;
  return bits == 0 ? -1 : bits < 8 ? 1000 + bits : bits / 8;
}

constexpr std::int64_t GetSizeInBytes(std::int64_t count, DataType type) {
  const int bits = brctile::sim::detail::cann_type(type).bits;
  return bits == 0 || count < 0 ? -1 : (count * bits + 7) / 8;
}

constexpr std::int32_t GetPrimaryFormat(std::int32_t format) { return format & 0xFF; }

}  // namespace ge
