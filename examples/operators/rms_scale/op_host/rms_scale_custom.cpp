// z = x / sqrt(v) on 16-bit floats, computed in float32. The definition declares the inputs
// .AutoContiguous().

#include <cstdio>

#include "../op_kernel/rms_scale_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus rms_scale_custom_tiling(gert::TilingContext* context) {
  brctile::Options options;
  options.policy = brctile::Policy::balanced;
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC>(
      *context, &RmsScaleTiling::broadcast, brctile::cann::Declared::auto_contiguous, options,
      [](brctile::Problem& problem) {
        problem.inputs[1].intermediate = brctile::DType::float32;  // sqrt(v) is broadcast, not v.
        problem.temporaries = {brctile::DType::float32};
        problem.expand_scalars = true;
      });
  if (!tiling.ok()) {
    std::fprintf(stderr, "RmsScale: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}
