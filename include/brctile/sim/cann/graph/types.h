#pragma once

#include <cstdint>

// Test doubles of CANN's status and type codes.

namespace ge {

using graphStatus = std::uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;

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
#endif
};

enum Format : int {
#ifndef FORMAT_ND
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
#endif
};

/// Bytes in one element, or -1 for a type that the doubles do not know.
constexpr int GetSizeByDataType(DataType type) {
  constexpr int sizes[] = {4, 2, 1, 4, 1, -1, 2, 2, 4, 8, 8, 8, 1, -1, -1, -1, 8, 16};
  return type == 27 ? 2 : type == 33 ? 4 : type >= 0 && type < 18 ? sizes[type] : -1;
}

}  // namespace ge
