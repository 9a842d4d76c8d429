#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../../../exe_graph/runtime/shape.h"

namespace Ops::Base {

inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}

inline void SetUnknownShape(std::int64_t rank, gert::Shape& shape) {
  shape.dims.assign(static_cast<std::size_t>(rank), ge::UNKNOWN_DIM);
}

inline bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(shape.dims.begin(), shape.dims.end(), ge::UNKNOWN_DIM) != 0;
}

}  // namespace Ops::Base
