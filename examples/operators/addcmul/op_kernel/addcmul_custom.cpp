#include "addcmul_custom_tiling.h"
#include "brctile/device/kernel.hpp"

using AddcmulFormula = brctile::device::Formula<addcmul>;

extern "C" __global__ __aicore__ void addcmul_custom(GM_ADDR x, GM_ADDR a, GM_ADDR b, GM_ADDR scale,
                                                     GM_ADDR y, GM_ADDR /*workspace*/,
                                                     GM_ADDR tiling) {
  using Inputs = brctile::In<DTYPE_X, DTYPE_X, DTYPE_X, DTYPE_X>;
  using Outputs = brctile::Out<DTYPE_X>;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(AddcmulTiling);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", AddcmulOneAxisTiling);
  AscendC::TPipe pipe;
  if (TILING_KEY_IS(ADDCMUL_KEY_ONE_AXIS)) {
    GET_TILING_DATA_WITH_STRUCT(AddcmulOneAxisTiling, data, tiling);
    brctile::device::run<AddcmulFormula, Inputs, Outputs>(pipe, data.one_axis, {x, a, b, scale},
                                                          {y});
  } else if (TILING_KEY_IS(ADDCMUL_KEY_BROADCAST)) {
    GET_TILING_DATA_WITH_STRUCT(AddcmulTiling, data, tiling);
    brctile::device::run<AddcmulFormula, Inputs, Outputs>(pipe, data.broadcast, {x, a, b, scale},
                                                          {y});
  }
}
