#pragma once

#include "../op_common/op_host/tiling_base_class.h"

// ops-nn and older releases of ops-math have the class under their own names.

namespace Ops::NN::Optiling {
using TilingBaseClass = Base::TilingBaseClass;
}  // namespace Ops::NN::Optiling

namespace Ops::Math::OpTiling {
using TilingBaseClass = Base::TilingBaseClass;
}  // namespace Ops::Math::OpTiling
