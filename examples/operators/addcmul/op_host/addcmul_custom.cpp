// The definition declares the inputs .IgnoreContiguous(), so the kernel reads views where they lie.

#include <cstdio>

#include "../op_kernel/addcmul_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus addcmul_custom_tiling(gert::TilingContext* context) {
  namespace cann = brctile::cann;
  const auto plan = cann::plan<platform_ascendc::PlatformAscendC, addcmul>(
      *context, cann::Declared::ignore_contiguous);
  brctile::Error error = plan.error();
  if (plan.ok() && brctile::is_one_axis(*plan)) {
    error = cann::write_tiling(*context, *plan, &AddcmulOneAxisTiling::one_axis).error();
    context->SetTilingKey(ADDCMUL_KEY_ONE_AXIS);
  } else if (plan.ok()) {
    error = cann::write_tiling(*context, *plan, &AddcmulTiling::broadcast).error();
    context->SetTilingKey(ADDCMUL_KEY_BROADCAST);
  }
  if (!error.ok()) {
    std::fprintf(stderr, "Addcmul: %s\n", brctile::ErrorText(error).c_str());
    return ge::GRAPH_FAILED;
  }
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}
