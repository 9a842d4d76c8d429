#pragma once

#include <memory>

#include "op_def.h"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A definition may bring the operator's functions, or leave them to the IMPL_OP macros.
inline bool add_definition(RegisteredOperator& entry, const ops::OpDef& definition) {
  const auto take = [](auto& function, auto given) {
    if (given != nullptr) {
      function = given;
    }
  };
  take(entry.tiling, definition.ai_core.tiling);
  take(entry.infer_shape, definition.infer_shape);
  take(entry.infer_data_type, definition.infer_data_type);
  entry.definition = std::make_shared<ops::OpDef>(definition);
  return true;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

#define BRCTILE_DETAIL_OP_ADD(Type, ...) \
  BRCTILE_DETAIL_AT_START =              \
      ::brctile::sim::detail::add_definition(BRCTILE_DETAIL_REGISTERED(#Type), Type(#Type))
#undef OP_ADD
#define OP_ADD(...) BRCTILE_DETAIL_OP_ADD(__VA_ARGS__, 0)
