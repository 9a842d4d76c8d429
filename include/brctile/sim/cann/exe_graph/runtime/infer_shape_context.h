#pragma once

#include <cstddef>
#include <vector>

#include "extended_kernel_context.h"

namespace gert {

struct InferShapeContext {
  std::vector<Shape> inputs{};  ///< Those that are present.
  std::vector<Shape> outputs{};
  RuntimeAttrs attributes{};
  std::vector<std::size_t> omitted{};
  std::vector<Tensor> tensors{};  ///< The inputs again, for code that reads their types or values.
  const char* node_type = "simulated";

  BRCTILE_DETAIL_NODE_GETTERS
  [[nodiscard]] const Shape* GetInputShape(std::size_t i) const { return item_or_null(inputs, i); }
  [[nodiscard]] const Tensor* GetInputTensor(std::size_t i) const {
    return item_or_null(tensors, i);
  }
  [[nodiscard]] const Tensor* GetInputDesc(std::size_t i) const { return GetInputTensor(i); }
  BRCTILE_DETAIL_BY_POSITION(Shape)
  BRCTILE_DETAIL_BY_POSITION(Tensor)
  BRCTILE_DETAIL_BY_POSITION(Desc)
  Shape* GetOutputShape(std::size_t i) { return item_or_null(outputs, i); }
};

}  // namespace gert
