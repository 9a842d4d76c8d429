#include "brctile/device/kernel.hpp"
#include "swiglu_custom_tiling.h"

using SwigluFormula = brctile::device::Formula<swiglu_formula>;

extern "C" __global__ __aicore__ void swiglu_custom(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                                    GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(SwigluTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  brctile::device::run<SwigluFormula, brctile::In<DTYPE_X>, brctile::Out<DTYPE_X>>(pipe, data.plan,
                                                                                   {x}, {y});
}
