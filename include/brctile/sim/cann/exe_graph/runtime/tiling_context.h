#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "../../../host_notes.hpp"
#include "../../tiling/platform/platform_ascendc.h"
#include "infer_datatype_context.h"
#include "infer_shape_context.h"

// Test doubles of CANN's contexts, with their signatures and their traps. The members in lower case
// are for the test, which fills a context and reads what the tiling function left in it.

namespace gert {

struct TilingData {
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(8192, 0xAA);
  std::size_t size = 0;

  [[nodiscard]] std::size_t GetCapacity() const { return bytes.size(); }
  [[nodiscard]] std::size_t GetDataSize() const { return size; }
  void SetDataSize(std::size_t new_size) { size = new_size; }
  void* GetData() { return bytes.data(); }
};

struct TilingContext {
  std::vector<Tensor> inputs{};  ///< Those that are present.
  std::vector<Tensor> outputs{};
  fe::PlatFormInfos* platform = nullptr;
  RuntimeAttrs attributes{};
  /// The declared positions of optional inputs that are absent.
  std::vector<std::size_t> omitted{};

  TilingData raw{};
  std::uint32_t block_dim = 0;
  std::uint64_t tiling_key = 0;
  std::vector<std::size_t> workspace_sizes{};
  const void* compile_info = nullptr;
  const char* node_type = "simulated";
  ::brctile::sim::HostNotes notes{};

  TilingContext& input(std::vector<std::int64_t> shape, ge::DataType dtype) {
    inputs.push_back(Tensor{{std::move(shape)}, dtype});
    return *this;
  }

  TilingContext& view(const std::vector<std::int64_t>& shape, std::vector<std::int64_t> strides,
                      ge::DataType dtype) {
    inputs.push_back(Tensor{{shape}, dtype, true, {shape}, {std::move(strides)}});
    return *this;
  }

  TilingContext& omitted_input() {
    omitted.push_back(inputs.size() + omitted.size());
    return *this;
  }

  TilingContext& output(std::vector<std::int64_t> shape, ge::DataType dtype) {
    outputs.push_back(Tensor{{std::move(shape)}, dtype});
    return *this;
  }

  TilingContext& output_view(const std::vector<std::int64_t>& shape,
                             std::vector<std::int64_t> strides, ge::DataType dtype) {
    outputs.push_back(Tensor{{shape}, dtype, true, {shape}, {std::move(strides)}});
    return *this;
  }

  template <class T>
  TilingContext& attribute(const T& value) {
    attributes.add(value);
    return *this;
  }

  BRCTILE_DETAIL_NODE_GETTERS

  // These count only the inputs that are present.
  [[nodiscard]] const Tensor* GetInputShape(std::size_t i) const { return item_or_null(inputs, i); }
  [[nodiscard]] const Tensor* GetInputDesc(std::size_t i) const { return GetInputShape(i); }
  [[nodiscard]] const Tensor* GetInputTensor(std::size_t i) const { return GetInputShape(i); }
  [[nodiscard]] bool InputIsView(std::size_t i) const {
    return i < inputs.size() && inputs[i].view;
  }
  [[nodiscard]] const Stride* GetInputStride(std::size_t i) const {
    return InputIsView(i) ? &inputs[i].strides : nullptr;
  }

  BRCTILE_DETAIL_BY_POSITION(Shape)
  BRCTILE_DETAIL_BY_POSITION(Desc)
  BRCTILE_DETAIL_BY_POSITION(Tensor)

  [[nodiscard]] const Tensor* GetOutputShape(std::size_t i) const {
    return item_or_null(outputs, i);
  }
  [[nodiscard]] const Tensor* GetOutputDesc(std::size_t i) const { return GetOutputShape(i); }
  [[nodiscard]] bool OutputIsView(std::size_t i) const {
    return i < outputs.size() && outputs[i].view;
  }
  [[nodiscard]] const Stride* GetOutputStride(std::size_t i) const {
    return OutputIsView(i) ? &outputs[i].strides : nullptr;
  }

  [[nodiscard]] fe::PlatFormInfos* GetPlatformInfo() const { return platform; }
  [[nodiscard]] const void* GetCompileInfo() const { return compile_info; }
  template <class T>
  [[nodiscard]] const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info);
  }
  TilingData* GetRawTilingData() { return &raw; }

  /// Runs no constructor, and clears nothing.
  template <class T>
  T* GetTilingData() {
    raw.size = sizeof(T);
    return raw.bytes.size() < sizeof(T) ? nullptr : reinterpret_cast<T*>(raw.bytes.data());
  }

  std::size_t* GetWorkspaceSizes(std::size_t count) {
    workspace_sizes.resize(count);
    return workspace_sizes.data();
  }

  ge::graphStatus SetBlockDim(std::uint32_t count) {
    block_dim = count;
    return count >= 1 && count <= 65535 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }

  ge::graphStatus SetTilingKey(std::uint64_t key) {
    tiling_key = key;
    notes.key_is_templated =
        std::exchange(::brctile::sim::detail::made_template_key, std::nullopt) == key;
    return ge::GRAPH_SUCCESS;
  }

  ge::graphStatus SetSimdNumBlocks(std::uint32_t count) { return SetBlockDim(count); }
  // These are for the runtime, and change nothing in a simulated launch.
  ge::graphStatus SetScheduleMode(std::uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetLocalMemorySize(std::uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }

  [[nodiscard]] std::uint32_t GetBlockDim() const { return block_dim; }
  [[nodiscard]] std::uint32_t GetSimdNumBlocks() const { return block_dim; }
  [[nodiscard]] std::uint64_t GetTilingKey() const { return tiling_key; }
};

}  // namespace gert
