// The tiling function of an Add whose kernel is written by hand. It takes only the plan from
// brctile.

#include <cstdio>

#include "../op_kernel/own_add_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus refuse(const char* reason) {
  std::fprintf(stderr, "OwnAdd: %s\n", reason);
  return ge::GRAPH_FAILED;
}

}  // namespace

ge::graphStatus own_add_tiling(gert::TilingContext* context) {
  brctile::Options options;
  options.policy = brctile::Policy::balanced;
  options.buffer_num = 8;     // Two in each of three queues, and one for each input's broadcast.
  options.row_align = 32;     // DataCopyPad starts each row on a 32 B block.
  options.extra_size = 8192;  // Broadcast takes its scratch from the UB that is left.
  const auto plan = brctile::cann::plan<platform_ascendc::PlatformAscendC>(
      *context, brctile::cann::Declared::auto_contiguous, options);
  if (!plan.ok()) {
    return refuse(brctile::ErrorText(plan.error()).c_str());
  }
  if (plan->dims.size() > 2) {
    return refuse("the shapes collapse to more than two axes, and the kernel handles only two");
  }
  if (plan->elems > 1 && plan->strides(0).back() == 0 && plan->strides(1).back() == 0) {
    return refuse("the output is larger than the broadcast of the inputs");
  }

  const auto written = brctile::cann::write_tiling(*context, *plan, &OwnAddTiling::walk);
  if (!written.ok()) {
    return refuse(brctile::ErrorText(written.error()).c_str());
  }
  OwnAddTiling& tiling = **written;
  tiling.max_elem_num = static_cast<std::uint32_t>(plan->max_elem_num);
  tiling.row_pitch = static_cast<std::uint32_t>(plan->row_pitch);
  // 0 is OneDim, 1 is UB Broadcast, and 2 is NDDMA.
  context->SetTilingKey(static_cast<std::uint64_t>(plan->branch));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}
