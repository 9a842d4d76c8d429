#include "../op_kernel/scaled_add_tiling_data.h"
#include "../op_kernel/scaled_add_tiling_key.h"
#include "graph/utils/type_utils.h"
#include "log/log.h"
#include "op_host/tiling_util.h"
#include "register/op_impl_registry.h"
#include "securec.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace {

namespace base = Ops::Base;

struct ScaledAddChip {
  int64_t cores;
  int64_t ub_bytes;
};

ge::graphStatus read_chip(gert::TilingParseContext* context) {
  auto* chip = context->GetCompiledInfo<ScaledAddChip>();
  OP_CHECK_NULL_WITH_CONTEXT(context, chip);
  *chip = {base::GetAivCoreNum(context), base::GetUbSize(context)};
  return ge::GRAPH_SUCCESS;
}

/// Gives each core 16 KiB or more. A core that has several tiles gets two buffers for each tensor.
ge::graphStatus tile_by_hand(gert::TilingContext* context) {
  const gert::Shape& x = base::EnsureNotScalar(context->GetInputShape(0)->GetStorageShape());
  const gert::Shape& y = base::EnsureNotScalar(context->GetInputShape(1)->GetStorageShape());
  OP_CHECK_IF(x != y,
              OP_LOGE(context, "y has the shape %s, and not %s", base::ToString(y).c_str(),
                      base::ToString(x).c_str()),
              return ge::GRAPH_FAILED);
  const ge::DataType dtype = context->GetInputDesc(0)->GetDataType();
  uint32_t width = 1;
  ge::TypeUtils::GetDataTypeLength(dtype, width);

  auto* tiling = context->GetTilingData<ScaledAddTilingData>();
  OP_CHECK_NULL_WITH_CONTEXT(context, tiling);
  OP_CHECK_IF(memset_s(tiling, sizeof *tiling, 0, sizeof *tiling) != EOK,
              OP_LOGE(context, "the tiling data could not be cleared"), return ge::GRAPH_FAILED);
  const auto* chip = context->GetCompileInfo<ScaledAddChip>();
  const int64_t unit = 16384 / width;
  tiling->elems = x.GetShapeSize();
  tiling->core_elems =
      std::max(unit, base::CeilAlign(base::CeilDiv(tiling->elems, chip->cores), unit));
  tiling->tile_elems = base::FloorAlign(chip->ub_bytes / 6 / width, unit);
  tiling->alpha = *context->GetAttrs()->GetFloat(0);
  OP_LOGD(context, "each core takes %" PRId64 " elements", tiling->core_elems);

  context->SetBlockDim(std::max<int64_t>(1, base::CeilDiv(tiling->elems, tiling->core_elems)));
  context->GetWorkspaceSizes(1)[0] = 0;
  ASCENDC_TPL_SEL_PARAM(context, dtype, tiling->core_elems > tiling->tile_elems ? 2 : 1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_OPTILING(ScaledAdd).Tiling(tile_by_hand).TilingParse<ScaledAddChip>(read_chip);
