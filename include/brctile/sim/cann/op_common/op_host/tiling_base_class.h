#pragma once

#include <cstdint>

#include "../../register/op_impl_registry.h"
#include "../log/log.h"

namespace Ops::Base {

/// A tiling that is written as steps. It gives GRAPH_PARAM_INVALID if it does not suit the call.
class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;
  virtual void Reset(gert::TilingContext* context) { context_ = context; }

  ge::graphStatus DoTiling() {
    using Self = TilingBaseClass;
    for (const auto step :
         {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::capability, &Self::DoOpTiling,
          &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
      if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) {
        return status;
      }
    }
    return context_->SetTilingKey(GetTilingKey());
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  [[nodiscard]] virtual std::uint64_t GetTilingKey() const = 0;
  virtual void DumpTilingInfo() {}

  gert::TilingContext* context_;
  std::uint32_t blockDim_ = 0;
  std::uint64_t workspaceSize_ = 0;
  std::uint64_t tilingKey_ = 0;

 private:
  ge::graphStatus capability() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace Ops::Base
