#pragma once

#include <cstdint>

#include "../../../exe_graph/runtime/tiling_context.h"
#include "../../../exe_graph/runtime/tiling_parse_context.h"
#include "../../log/log.h"

// The chip's figures, from a tiling context or a parse context. Without a platform they are 0.

#define BRCTILE_DETAIL_FIGURE(Name, value)                      \
  template <class Context>                                      \
  std::uint32_t Name([[maybe_unused]] const Context* context) { \
    return value;                                               \
  }
#define BRCTILE_DETAIL_ASKED(figure)                           \
  (context == nullptr || context->GetPlatformInfo() == nullptr \
       ? 0                                                     \
       : static_cast<std::uint32_t>(context->GetPlatformInfo()->figure))

namespace Ops::Base {

BRCTILE_DETAIL_FIGURE(GetAivCoreNum, BRCTILE_DETAIL_ASKED(cores))
BRCTILE_DETAIL_FIGURE(GetAicCoreNum, BRCTILE_DETAIL_ASKED(cores) / 2)
BRCTILE_DETAIL_FIGURE(GetUbSize, BRCTILE_DETAIL_ASKED(ub_bytes))
BRCTILE_DETAIL_FIGURE(GetWorkspaceSize, BRCTILE_DETAIL_ASKED(cores) == 0 ? 0 : 16 << 20)
BRCTILE_DETAIL_FIGURE(GetUbBlockSize, 32)
BRCTILE_DETAIL_FIGURE(GetVRegSize, 256)
BRCTILE_DETAIL_FIGURE(GetCacheLineSize, 256)
BRCTILE_DETAIL_FIGURE(GetSectorCacheLineSize, 128)
BRCTILE_DETAIL_FIGURE(GetNddmaDcacheSize, 8192)

}  // namespace Ops::Base
