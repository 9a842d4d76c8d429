#pragma once

#include "../../register/op_impl_registry.h"

namespace Ops::Base {

template <class Context>
bool IsRegbaseSocVersion(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCurNpuArch() ==
         NpuArch::DAV_3510;
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one_element{1};
  return shape.IsScalar() ? one_element : shape;
}

}  // namespace Ops::Base
