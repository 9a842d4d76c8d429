// ScaledAdd with brctile's tiling, in the layout of msOpGen.

#include "../op_kernel/scaled_add_v2_tiling.h"
#include "brctile/cann.hpp"
#include "log/log.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus tile_by_formula(gert::TilingContext* context) {
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC, scaled_sum>(
      *context, &ScaledAddV2Tiling::plan, brctile::cann::Declared::auto_contiguous);
  OP_CHECK_IF(!tiling.ok(), OP_LOGE(context, "%s", brctile::ErrorText(tiling.error()).c_str()),
              return ge::GRAPH_FAILED);
  (*tiling)->alpha = *context->GetAttrs()->GetFloat(0);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_broadcast_shape(gert::InferShapeContext* context) {
  return brctile::cann::infer_shape(*context).ok() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

}  // namespace

namespace ops {

class ScaledAddV2 : public OpDef {
 public:
  explicit ScaledAddV2(const char* type) : OpDef(type) {
    Input("x")
        .DataTypeList({ge::DT_FLOAT16, ge::DT_FLOAT})
        .FormatList({ge::FORMAT_ND})
        .AutoContiguous();
    Input("y")
        .DataTypeList({ge::DT_FLOAT, ge::DT_FLOAT16})
        .FormatList({ge::FORMAT_ND})
        .AutoContiguous();
    Output("z").Follow("x");
    Attr("alpha").AttrType(OPTIONAL).Float(2);
    SetInferShape(infer_broadcast_shape);
    AICore().SetTiling(tile_by_formula).AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(ScaledAddV2);

}  // namespace ops
