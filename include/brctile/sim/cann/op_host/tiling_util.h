#pragma once

#include "../op_common/log/log.h"
#include "../op_common/op_host/tiling_base_util.h"

// ops-nn and older releases of ops-math have these helpers under their own names.

// NOLINTBEGIN(misc-unused-using-decls)
namespace Ops::NN::OpTiling {
using Base::EnsureNotScalar;
using Base::IsRegbaseSocVersion;
}  // namespace Ops::NN::OpTiling

namespace Ops::Math::OpTiling {
using Base::EnsureNotScalar;
using Base::IsRegbaseSocVersion;
}  // namespace Ops::Math::OpTiling
// NOLINTEND(misc-unused-using-decls)
