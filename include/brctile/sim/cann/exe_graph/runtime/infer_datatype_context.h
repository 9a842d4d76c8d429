#pragma once

#include <cstddef>
#include <vector>

#include "extended_kernel_context.h"

namespace gert {

struct InferDataTypeContext {
  /// DT_UNDEFINED, whose name a kernel's headers take for a macro.
  static constexpr auto undefined = static_cast<ge::DataType>(28);

  std::vector<ge::DataType> inputs{};  ///< Those that are present.
  std::vector<ge::DataType> outputs{};
  RuntimeAttrs attributes{};
  std::vector<std::size_t> omitted{};
  std::vector<Tensor> tensors{};  ///< The inputs again, for code that asks for their description.
  const char* node_type = "simulated";

  BRCTILE_DETAIL_NODE_GETTERS
  [[nodiscard]] ge::DataType GetInputDataType(std::size_t i) const {
    return i < inputs.size() ? inputs[i] : undefined;
  }
  [[nodiscard]] const Tensor* GetInputDesc(std::size_t i) const { return item_or_null(tensors, i); }
  BRCTILE_DETAIL_BY_POSITION(DataType)
  [[nodiscard]] ge::DataType GetOutputDataType(std::size_t i) const {
    return i < outputs.size() ? outputs[i] : undefined;
  }

  ge::graphStatus SetOutputDataType(std::size_t i, ge::DataType dtype) {
    if (i >= outputs.size()) {
      return ge::GRAPH_PARAM_INVALID;
    }
    outputs[i] = dtype;
    return ge::GRAPH_SUCCESS;
  }
};

}  // namespace gert
