#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(DecaySplit)
TILING_DATA_FIELD_DEF(uint16_t, cores);
TILING_DATA_FIELD_DEF(uint32_t, core_elems);
TILING_DATA_FIELD_DEF(uint32_t, stored_elems);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(DecaySplitOp, DecaySplit)

inline constexpr int decay_factors = 2;

BEGIN_TILING_DATA_DEF(DecayTiling)
TILING_DATA_FIELD_DEF(uint8_t, has_bias);
TILING_DATA_FIELD_DEF_STRUCT(DecaySplit, split);
TILING_DATA_FIELD_DEF_ARR(float, decay_factors, factors);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Decay, DecayTiling)

}  // namespace optiling
