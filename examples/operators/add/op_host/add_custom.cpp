#include <cstdio>

#include "../op_kernel/add_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus add_custom_tiling(gert::TilingContext* context) {
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC, add_formula>(
      *context, &AddCustomTiling::broadcast, brctile::cann::Declared::auto_contiguous);
  if (!tiling.ok()) {
    std::fprintf(stderr, "AddCustom: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus add_custom_infer_shape(gert::InferShapeContext* context) {
  return brctile::cann::infer_shape(*context).ok() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
