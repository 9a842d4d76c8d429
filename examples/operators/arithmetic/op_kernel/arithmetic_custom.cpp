#include "arithmetic_custom_tiling.h"
#include "brctile/device/kernel.hpp"

template <class T>
struct ArithmeticStep {
  std::int64_t operation;

  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    if (operation == operation_add) {
      brctile::device::add(tile.output<T>(0), tile, 0, 1);
    } else if (operation == operation_sub) {
      brctile::device::sub(tile.output<T>(0), tile, 0, 1);
    } else {
      brctile::device::mul(tile.output<T>(0), tile, 0, 1);
    }
  }
};

extern "C" __global__ __aicore__ void arithmetic_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                                        GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ArithmeticTiling);
  GET_TILING_DATA(data, tiling);
  static_cast<void>(workspace);
  AscendC::TPipe pipe;
  brctile::device::for_each_tile(pipe, data.broadcast, {x, y}, {z},
                                 ArithmeticStep<DTYPE_X>{data.operation});
}
