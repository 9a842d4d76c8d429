#pragma once

// Host files rely on the standard headers that the vendor's headers bring along.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "../../detail/host/at_start.hpp"
#include "../../detail/host/ignored.hpp"
#include "../../registry.hpp"
#include "../securec.h"

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(brctile::sim::RegisteredOperator& entry) : entry_(&entry) {}

  OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*),
                           std::size_t /*max_bytes*/ = 0) {
    entry_->tiling = function;
    return *this;
  }

  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
    entry_->internal.parse = function;
    entry_->internal.make_compile_info = []() -> std::shared_ptr<void> {
      return std::make_shared<CompileInfo>();
    };
    return *this;
  }

  OpImplRegisterV2& InferShape(ge::graphStatus (*function)(InferShapeContext*)) {
    entry_->infer_shape = function;
    return *this;
  }

  OpImplRegisterV2& InferDataType(ge::graphStatus (*function)(InferDataTypeContext*)) {
    entry_->infer_data_type = function;
    return *this;
  }

  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      context->outputs.assign(context->outputs.size(), context->GetInputDataType(0));
      return ge::GRAPH_SUCCESS;
    });
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<std::int32_t> inputs) {
    entry_->internal.value_inputs.insert(inputs.begin(), inputs.end());
    return *this;
  }

  OpImplRegisterV2& TilingInputsDataDependency(
      std::initializer_list<std::int32_t> inputs,
      std::initializer_list<TilingPlacement> /*placements*/ = {}) {
    return InputsDataDependency(inputs);
  }

  BRCTILE_DETAIL_IGNORED(InferShapeRange)
  BRCTILE_DETAIL_IGNORED(GenSimplifiedKey)

 private:
  brctile::sim::RegisteredOperator* entry_;
};

}  // namespace gert

#define IMPL_OP(Type) \
  BRCTILE_DETAIL_AT_START = ::gert::OpImplRegisterV2(BRCTILE_DETAIL_REGISTERED(#Type))
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
