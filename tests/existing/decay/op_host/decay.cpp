// An operator in the older layout of msOpGen: weight = (weight * rate + bias) * gain, in place.
// The host reads `rate`, and `bias` is optional. The attribute `fault` plants a mistake.

#include "decay_tiling.h"
#include "op_host/tiling_templates_registry.h"
#include "register/op_def_registry.h"

namespace optiling {

/// Each core takes one tile of whole blocks, so the last load may pass the tensor's end.
template <int64_t MostElems, uint16_t Cores>
class DecayOnCores : public Ops::Base::TilingBaseClass {
 public:
  using TilingBaseClass::TilingBaseClass;

 protected:
  ge::graphStatus GetShapeAttrsInfo() override {
    elems_ = context_->GetInputShape(0)->GetOriginShape().GetShapeSize();
    const float factors[] = {*context_->GetRequiredInputTensor(2)->GetData<float>(),
                             *context_->GetAttrs()->GetFloat(0)};
    data_.set_factors(factors);
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus GetPlatformInfo() override { return ge::GRAPH_SUCCESS; }
  bool IsCapable() override { return elems_ <= MostElems; }
  ge::graphStatus DoOpTiling() override {
    data_.split.set_cores(Cores);
    data_.split.set_core_elems((elems_ + 8 * int64_t{Cores} - 1) / Cores / 8 * 8);
    data_.split.set_stored_elems(fault() == "tail" ? Cores * data_.split.get_core_elems() : elems_);
    data_.set_has_bias(context_->GetOptionalInputShape(1) == nullptr ? 0 : 1);
    return context_->SetSimdNumBlocks(fault() == "cores" ? Cores + 1 : Cores);
  }
  ge::graphStatus DoLibApiTiling() override { return ge::GRAPH_SUCCESS; }
  ge::graphStatus GetWorkspaceSize() override {
    context_->GetWorkspaceSizes(1)[0] = (16 << 20) + (fault() == "workspace" ? 0 : 32);
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus PostTiling() override {
    gert::TilingData& raw = *context_->GetRawTilingData();
    data_.SaveToBuffer(raw.GetData(), raw.GetCapacity());
    raw.SetDataSize(data_.GetDataSize());
    return ge::GRAPH_SUCCESS;
  }
  [[nodiscard]] uint64_t GetTilingKey() const override { return 1 + data_.get_has_bias(); }

 private:
  [[nodiscard]] std::string fault() const { return context_->GetAttrs()->GetStr(1); }

  int64_t elems_ = 0;
  DecayTiling data_;
};

using SmallDecay = DecayOnCores<1000, 1>;
using LargeDecay = DecayOnCores<8000, 4>;
REGISTER_TILING_TEMPLATE("Decay", LargeDecay, 20);
REGISTER_OPS_TILING_TEMPLATE(Decay, SmallDecay, 10);

}  // namespace optiling

namespace ops {

class Decay : public OpDef {
 public:
  explicit Decay(const char* type) : OpDef(type) {
    Input("weight").DataType({ge::DT_FLOAT});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
    Input("rate").DataType({ge::DT_FLOAT}).ValueDepend(REQUIRED);
    Output("weight").DataType({ge::DT_FLOAT});
    Attr("gain").AttrType(REQUIRED).Float();
    Attr("fault").AttrType(OPTIONAL).String("none");
    SetInferShape([](gert::InferShapeContext* context) {
      const bool errs = context->GetAttrs()->GetStr(1) == std::string("shape");
      *context->GetOutputShape(0) = *context->GetRequiredInputShape(errs ? 2 : 0);
      return ge::GRAPH_SUCCESS;
    });
    SetInferDataType([](gert::InferDataTypeContext* context) {
      const bool errs = context->GetAttrs()->GetStr(1) == std::string("type");
      return context->SetOutputDataType(0, errs ? ge::DT_INT8 : context->GetInputDataType(0));
    });
    AICore().SetTiling([](gert::TilingContext* context) {
      return Ops::NN::Optiling::TilingRegistry::GetInstance().DoTilingImpl(context);
    });
    AICore().AddConfig("ascend950");
  }
};

OP_ADD(Decay);

}  // namespace ops
