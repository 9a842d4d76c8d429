// The definition declares both inputs .IgnoreContiguous(), so the kernel reads a view where it
// lies. Its one attribute is epsilon, and its second output is float32.

#include <cstdio>

#include "../op_kernel/rms_norm_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus rms_norm_custom_tiling(gert::TilingContext* context) {
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC, rms_norm_formula>(
      *context, &RmsNormTiling::plan, brctile::cann::Declared::ignore_contiguous);
  if (!tiling.ok()) {
    std::fprintf(stderr, "RmsNorm: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  (*tiling)->epsilon = *context->GetAttrs()->GetFloat(0);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus rms_norm_custom_infer_shape(gert::InferShapeContext* context) {
  const brctile::Error error = brctile::cann::infer_shape<rms_norm_formula>(*context);
  return error.ok() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
