#include "register/op_def_registry.h"

namespace ops {

/// z = x + alpha * y, for tensors of one shape.
class ScaledAdd : public OpDef {
 public:
  explicit ScaledAdd(const char* type) : OpDef(type) {
    for (OpParamDef* tensor : {&Input("x"), &Input("y"), &Output("z")}) {
      tensor->ParamType(REQUIRED)
          .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
          .Format({ge::FORMAT_ND, ge::FORMAT_ND})
          .AutoContiguous();
    }
    Attr("alpha").AttrType(OPTIONAL).Float(2);
    OpAICoreConfig config;
    config.DynamicShapeSupportFlag(true).ExtendCfgInfo("opFile.value", "scaled_add");
    AICore().AddConfig("ascend910b", config);
  }
};

OP_ADD(ScaledAdd);

}  // namespace ops
