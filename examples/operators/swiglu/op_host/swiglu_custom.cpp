// The definition declares the input .IgnoreContiguous(), so the kernel reads a view where it lies.

#include <cstdio>

#include "../op_kernel/swiglu_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus swiglu_custom_tiling(gert::TilingContext* context) {
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC, swiglu_formula>(
      *context, &SwigluTiling::plan, brctile::cann::Declared::ignore_contiguous);
  if (!tiling.ok()) {
    std::fprintf(stderr, "Swiglu: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus swiglu_custom_infer_shape(gert::InferShapeContext* context) {
  const brctile::Error error = brctile::cann::infer_shape<swiglu_formula>(*context);
  return error.ok() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
