#include "brctile/device/kernel.hpp"
#include "scaled_add_v2_tiling.h"

using ScaledSumFormula = brctile::device::Formula<scaled_sum>;

extern "C" __global__ __aicore__ void scaled_add_v2(GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                                    GM_ADDR /*workspace*/, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ScaledAddV2Tiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  brctile::device::run<ScaledSumFormula, brctile::In<DTYPE_X, DTYPE_Y>, brctile::Out<DTYPE_Z>>(
      pipe, data.plan, {x, y}, {z}, data.alpha);
}
