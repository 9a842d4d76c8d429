#include "bce_grad_custom_tiling.h"
#include "brctile/device/kernel.hpp"

using PlainFormula = brctile::device::Formula<formulas::bce_grad>;
using WeightedFormula = brctile::device::Formula<formulas::bce_grad_weighted>;

extern "C" __global__ __aicore__ void bce_grad_custom(GM_ADDR x, GM_ADDR target, GM_ADDR dy,
                                                      GM_ADDR weight, GM_ADDR dx,
                                                      GM_ADDR /*workspace*/, GM_ADDR tiling) {
  using brctile::In;
  using brctile::Out;
  using T = DTYPE_X;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(BceGradTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  if (TILING_KEY_IS(BCE_GRAD_KEY_PLAIN)) {
    brctile::device::run<PlainFormula, In<T, T, T>, Out<T>>(pipe, data.broadcast, {x, target, dy},
                                                            {dx}, data.scale);
  } else if (TILING_KEY_IS(BCE_GRAD_KEY_WEIGHTED)) {
    brctile::device::run<WeightedFormula, In<T, T, T, T>, Out<T>>(
        pipe, data.broadcast, {x, target, dy, weight}, {dx}, data.scale);
  }
}
