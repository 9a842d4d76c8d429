// Add, Sub or Mul, chosen by an attribute that travels beside brctile's tiling data.

#include <cstdio>

#include "../op_kernel/arithmetic_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

ge::graphStatus arithmetic_custom_tiling(gert::TilingContext* context) {
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC>(
      *context, &ArithmeticTiling::broadcast);
  if (!tiling) {
    std::fprintf(stderr, "Arithmetic: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  (*tiling)->operation = *context->GetAttrs()->GetInt(0);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling
