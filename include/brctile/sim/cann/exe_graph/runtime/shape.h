#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../graph/types.h"

// Test doubles of CANN's shapes and tensor descriptions.

namespace gert {

/// Serves as a Stride too.
struct Shape {
  std::vector<std::int64_t> dims{};

  [[nodiscard]] std::size_t GetDimNum() const { return dims.size(); }
  /// Past the rank, CANN gives leftover storage.
  [[nodiscard]] std::int64_t GetDim(std::size_t axis) const {
    return axis < dims.size() ? dims[axis] : 77;
  }
  [[nodiscard]] std::int64_t GetStride(std::size_t axis) const { return GetDim(axis); }
  std::int64_t operator[](std::size_t axis) const { return GetDim(axis); }
  [[nodiscard]] bool IsScalar() const { return dims.empty(); }

  [[nodiscard]] std::int64_t GetShapeSize() const {
    std::int64_t size = 1;
    for (const std::int64_t extent : dims) {
      size *= extent;
    }
    return size;
  }

  void SetDimNum(std::size_t rank) { dims.resize(rank); }
  /// As in CANN, this does not raise the rank.
  void SetDim(std::size_t axis, std::int64_t extent) {
    if (axis < dims.size()) {
      dims[axis] = extent;
    }
  }
  Shape& AppendDim(std::int64_t extent) {
    dims.push_back(extent);
    return *this;
  }

  friend bool operator==(const Shape& a, const Shape& b) { return a.dims == b.dims; }
  friend bool operator!=(const Shape& a, const Shape& b) { return a.dims != b.dims; }
};

/// Serves as a StorageShape and as a tensor description. `logical` and `strides` are for a view.
struct Tensor {
  Shape storage{};
  ge::DataType dtype{};
  bool view = false;
  Shape logical{};
  Shape strides{};

  [[nodiscard]] const Shape& GetStorageShape() const { return storage; }
  [[nodiscard]] const Shape& GetShape() const { return view ? logical : storage; }
  [[nodiscard]] const Shape& GetOriginShape() const { return GetShape(); }
  [[nodiscard]] std::int64_t GetShapeSize() const { return storage.GetShapeSize(); }
  [[nodiscard]] ge::DataType GetDataType() const { return dtype; }
};

using Stride = Shape;
using StorageShape = Tensor;
using CompileTimeTensorDesc = Tensor;

}  // namespace gert
