// z = condition ? x : y, with a bool condition. The definition declares the inputs
// .AutoContiguous().

#include <cstdio>

#include "../op_kernel/where_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus where_custom_tiling(gert::TilingContext* context) {
  brctile::Options options;
  options.policy = brctile::Policy::balanced;
  options.extra_size = 8192;  // Select's own scratch on DAV_2201.
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC>(
      *context, &WhereTiling::broadcast, brctile::cann::Declared::auto_contiguous, options,
      [](brctile::Problem& problem) {
        problem.temporaries = {brctile::DType::float16, brctile::DType::uint8};
        problem.expand_scalars = true;  // The compute step wants three tensors.
      });
  if (!tiling.ok()) {
    std::fprintf(stderr, "Where: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}
