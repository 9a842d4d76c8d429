#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../tiling/platform/platform_ascendc.h"

// Test doubles with the signatures, and the traps, of CANN's contexts.

namespace ge {
using graphStatus = std::uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
// Not the real names, DT_FLOAT and so on: the tests also run with those defined as macros.
enum DataType {
  float_code = 0,
  float16_code = 1,
  bool_code = 12,
  bfloat16_code = 27,
  int4_code = 29
};
}  // namespace ge

namespace gert {

/// Serves as a Stride too.
struct Shape {
  std::vector<std::int64_t> dims{};

  [[nodiscard]] std::size_t GetDimNum() const { return dims.size(); }
  /// Past the rank there is leftover storage.
  [[nodiscard]] std::int64_t GetDim(std::size_t axis) const {
    return axis < dims.size() ? dims[axis] : 77;
  }
  [[nodiscard]] std::int64_t GetStride(std::size_t axis) const { return GetDim(axis); }
  void SetDimNum(std::size_t rank) { dims.resize(rank); }
  void AppendDim(std::int64_t extent) { dims.push_back(extent); }
};

/// Serves as a StorageShape and as a tensor description.
struct Tensor {
  Shape storage{};
  ge::DataType dtype = ge::float_code;
  bool view = false;
  Shape logical{};
  Shape strides{};

  [[nodiscard]] const Shape& GetStorageShape() const { return storage; }
  [[nodiscard]] const Shape& GetShape() const { return logical; }
  [[nodiscard]] ge::DataType GetDataType() const { return dtype; }
};

struct RawTiling {
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(8192, 0xAA);
  [[nodiscard]] std::size_t GetCapacity() const { return bytes.size(); }
};

struct Attributes {
  std::int64_t value = 0;
  [[nodiscard]] const std::int64_t* GetInt(std::size_t /*index*/) const { return &value; }
};

template <class Items>
auto* item_or_null(Items& items, std::size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

struct TilingContext {
  std::vector<Tensor> inputs{};
  std::vector<Tensor> outputs{};
  fe::PlatFormInfos* platform = nullptr;
  Attributes attributes{};
  RawTiling raw{};
  std::size_t tiling_bytes = 0;
  std::uint32_t block_dim = 0;
  std::uint32_t block_dim_limit = 65535;
  std::size_t workspace = 99;
  std::size_t missing_inputs = 0;

  [[nodiscard]] std::size_t GetComputeNodeInputNum() const {
    return inputs.size() + missing_inputs;
  }
  [[nodiscard]] std::size_t GetComputeNodeOutputNum() const { return outputs.size(); }
  [[nodiscard]] const Tensor* GetInputShape(std::size_t i) const { return item_or_null(inputs, i); }
  [[nodiscard]] const Tensor* GetInputDesc(std::size_t i) const { return item_or_null(inputs, i); }
  [[nodiscard]] const Tensor* GetOutputShape(std::size_t i) const {
    return item_or_null(outputs, i);
  }
  [[nodiscard]] const Tensor* GetOutputDesc(std::size_t i) const {
    return item_or_null(outputs, i);
  }
  [[nodiscard]] bool InputIsView(std::size_t i) const { return inputs[i].view; }
  [[nodiscard]] bool OutputIsView(std::size_t i) const { return outputs[i].view; }
  [[nodiscard]] const Shape* GetInputStride(std::size_t i) const { return &inputs[i].strides; }
  [[nodiscard]] const Shape* GetOutputStride(std::size_t i) const { return &outputs[i].strides; }
  [[nodiscard]] fe::PlatFormInfos* GetPlatformInfo() const { return platform; }
  [[nodiscard]] const Attributes* GetAttrs() const { return &attributes; }
  RawTiling* GetRawTilingData() { return &raw; }
  std::size_t* GetWorkspaceSizes(std::size_t /*count*/) { return &workspace; }

  /// Runs no constructor, and clears nothing.
  template <class T>
  T* GetTilingData() {
    tiling_bytes = sizeof(T);
    return raw.bytes.size() < sizeof(T) ? nullptr : reinterpret_cast<T*>(raw.bytes.data());
  }

  ge::graphStatus SetBlockDim(std::uint32_t count) {
    block_dim = count;
    return count >= 1 && count <= block_dim_limit ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }
};

struct InferShapeContext {
  std::vector<Shape> inputs{};
  std::vector<Shape> outputs{};

  [[nodiscard]] std::size_t GetComputeNodeInputNum() const { return inputs.size(); }
  [[nodiscard]] std::size_t GetComputeNodeOutputNum() const { return outputs.size(); }
  [[nodiscard]] const Shape* GetInputShape(std::size_t i) const { return item_or_null(inputs, i); }
  Shape* GetOutputShape(std::size_t i) { return item_or_null(outputs, i); }
};

}  // namespace gert
