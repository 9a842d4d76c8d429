#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "../../graph/types.h"

// Test doubles of CANN's shapes and tensor descriptions.

namespace gert {

/// Serves as a Stride too.
class Shape {
 public:
  static constexpr std::size_t kMaxDimNum = 25;
  static constexpr std::int64_t kInvalidDimValue = INT64_MIN;

  template <class... Extents, class = std::enable_if_t<(std::is_integral_v<Extents> && ...)>>
  Shape(Extents... extents) : dims{static_cast<std::int64_t>(extents)...} {}
  /// `Shape({1})` fits both this constructor and the move constructor. C++ prefers the one that is
  /// not a template, so making this one a template keeps the call from being ambiguous.
  template <class = void>
  Shape(std::vector<std::int64_t> extents) : dims(std::move(extents)) {}

  std::vector<std::int64_t> dims;

  [[nodiscard]] std::size_t GetDimNum() const { return dims.size(); }
  [[nodiscard]] std::int64_t GetDim(std::size_t axis) const {
    return axis < dims.size() ? dims[axis] : axis < kMaxDimNum ? leftover_[axis] : kInvalidDimValue;
  }
  [[nodiscard]] std::int64_t GetStride(std::size_t axis) const { return GetDim(axis); }
  std::int64_t operator[](std::size_t axis) const { return GetDim(axis); }
  std::int64_t& operator[](std::size_t axis) {
    return axis < dims.size() ? dims[axis] : leftover_.at(axis);
  }
  [[nodiscard]] bool IsScalar() const { return dims.empty(); }

  [[nodiscard]] std::int64_t GetShapeSize() const {
    std::int64_t size = 1;
    for (const std::int64_t extent : dims) {
      size *= extent;
    }
    return size;
  }

  void SetScalar() { SetDimNum(0); }
  void SetDimNum(std::size_t rank) {
    std::copy_n(dims.begin(), std::min(dims.size(), kMaxDimNum), leftover_.begin());
    while (dims.size() < rank) {
      dims.push_back(GetDim(dims.size()));
    }
    dims.resize(rank);
  }
  /// As in CANN, this raises the rank only to `axis`, so a new axis is still outside the shape.
  void SetDim(std::size_t axis, std::int64_t extent) {
    if (axis < kMaxDimNum) {
      (*this)[axis] = extent;
      SetDimNum(std::max(dims.size(), axis));
    }
  }
  Shape& AppendDim(std::int64_t extent) {
    dims.push_back(extent);
    return *this;
  }

  friend bool operator==(const Shape& a, const Shape& b) { return a.dims == b.dims; }
  friend bool operator!=(const Shape& a, const Shape& b) { return a.dims != b.dims; }

 private:
  /// Past the rank, CANN gives whatever its storage holds.
  std::vector<std::int64_t> leftover_ = std::vector<std::int64_t>(kMaxDimNum, 77);
};

/// Serves as a StorageShape and as a tensor description. `logical` and `strides` are for a view.
struct Tensor {
  Shape storage{};
  ge::DataType dtype{};
  bool view = false;
  Shape logical{};
  Shape strides{};
  /// The host sees an input's elements only if the operator has declared that it depends on them.
  const void* data = nullptr;

  [[nodiscard]] const Shape& GetStorageShape() const { return storage; }
  [[nodiscard]] const Shape& GetShape() const { return view ? logical : storage; }
  [[nodiscard]] const Shape& GetOriginShape() const { return GetShape(); }
  [[nodiscard]] std::int64_t GetShapeSize() const { return storage.GetShapeSize(); }
  [[nodiscard]] ge::DataType GetDataType() const { return dtype; }
  /// Every tensor has the format ND.
  [[nodiscard]] ge::Format GetStorageFormat() const { return static_cast<ge::Format>(2); }
  [[nodiscard]] ge::Format GetOriginFormat() const { return GetStorageFormat(); }
  [[nodiscard]] const void* GetAddr() const { return data; }
  template <class T>
  [[nodiscard]] const T* GetData() const {
    return static_cast<const T*>(data);
  }
};

using Stride = Shape;
using StorageShape = Tensor;
using CompileTimeTensorDesc = Tensor;

}  // namespace gert
