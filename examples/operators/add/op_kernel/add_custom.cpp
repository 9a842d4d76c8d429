#include "add_custom_tiling.h"
#include "brctile/device/kernel.hpp"

using AddFormula = brctile::device::Formula<add_formula>;

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                                 GM_ADDR /*workspace*/, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(AddCustomTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  brctile::device::run<AddFormula, brctile::In<DTYPE_X, DTYPE_X>, brctile::Out<DTYPE_X>>(
      pipe, data.broadcast, {x, y}, {z});
}
