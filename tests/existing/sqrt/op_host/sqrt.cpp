// An operator with brctile's tiling and a step that is written by hand. Its attributes let a test
// plant mistakes in the tiling function.

#include "../op_kernel/sqrt_tiling.h"
#include "brctile/cann.hpp"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus tile_sqrt(gert::TilingContext* context) {
  brctile::Options options;
  options.extra_size = *context->GetAttrs()->GetInt(0);
  const auto tiling = brctile::cann::tile<platform_ascendc::PlatformAscendC>(
      *context, &SqrtTiling::plan, brctile::cann::Declared::auto_contiguous, options,
      [](brctile::Problem& problem) {
        problem.temporaries = {brctile::DType::uint8};
        problem.expand_scalars = true;
      });
  context->GetWorkspaceSizes(1)[0] = 0;
  context->SetTilingKey(*context->GetAttrs()->GetInt(1));
  return tiling.ok() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

}  // namespace

namespace ops {

class Sqrt : public OpDef {
 public:
  explicit Sqrt(const char* type) : OpDef(type) {
    Input("x").DataType({ge::DT_FLOAT}).AutoContiguous();
    Output("y").DataType({ge::DT_FLOAT});
    Attr("extra_size").AttrType(OPTIONAL).Int(8192);
    Attr("key").AttrType(OPTIONAL).Int(10);
    AICore().SetTiling(tile_sqrt).AddConfig("ascend910b");
  }
};

OP_ADD(Sqrt);

}  // namespace ops
