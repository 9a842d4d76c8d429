#include "add_custom_tiling.h"
#include "brctile/device/kernel.hpp"

template <class T>
struct AddStep {
  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    brctile::device::add(tile.output<T>(0), tile, 0, 1);
  }
};

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(AddCustomTiling);
  GET_TILING_DATA(data, tiling);
  static_cast<void>(workspace);
  AscendC::TPipe pipe;
  brctile::device::for_each_tile(pipe, data.broadcast, {x, y}, {z}, AddStep<DTYPE_X>{});
}
