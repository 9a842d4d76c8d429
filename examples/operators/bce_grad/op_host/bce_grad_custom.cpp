// BinaryCrossEntropyGrad. The definition declares the inputs .AutoContiguous(), and has the string
// attribute `reduction`.

#include <cstdio>
#include <cstring>

#include "../op_kernel/bce_grad_custom_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ge::graphStatus bce_grad_custom_tiling(gert::TilingContext* context) {
  using brctile::cann::tile;
  using Platform = platform_ascendc::PlatformAscendC;
  constexpr auto declared = brctile::cann::Declared::auto_contiguous;
  const bool weighted = context->GetOptionalInputShape(3) != nullptr;
  const auto tiling =
      weighted ? tile<Platform, formulas::bce_grad_weighted>(*context, &BceGradTiling::broadcast,
                                                             declared)
               : tile<Platform, formulas::bce_grad>(*context, &BceGradTiling::broadcast, declared);
  if (!tiling.ok()) {
    std::fprintf(stderr, "BceGrad: %s\n", brctile::ErrorText(tiling.error()).c_str());
    return ge::GRAPH_FAILED;
  }
  const char* reduction = context->GetAttrs()->GetStr(0);
  const auto elems =
      static_cast<float>(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
  (*tiling)->scale =
      reduction != nullptr && std::strcmp(reduction, "mean") == 0 && elems > 0 ? 1 / elems : 1;
  context->SetTilingKey(weighted ? BCE_GRAD_KEY_WEIGHTED : BCE_GRAD_KEY_PLAIN);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}
