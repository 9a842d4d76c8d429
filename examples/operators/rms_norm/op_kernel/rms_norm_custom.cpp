#include "brctile/device/kernel.hpp"
#include "rms_norm_custom_tiling.h"

using RmsNormFormula = brctile::device::Formula<rms_norm_formula>;

extern "C" __global__ __aicore__ void rms_norm_custom(GM_ADDR x, GM_ADDR gamma, GM_ADDR y,
                                                      GM_ADDR rstd, GM_ADDR /*workspace*/,
                                                      GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(RmsNormTiling);
  GET_TILING_DATA(data, tiling);
  using Inputs = brctile::In<DTYPE_X, DTYPE_X>;
  using Outputs = brctile::Out<DTYPE_X, float>;
  AscendC::TPipe pipe;
  brctile::device::run<RmsNormFormula, Inputs, Outputs>(pipe, data.plan, {x, gamma}, {y, rstd},
                                                        data.epsilon);
}
