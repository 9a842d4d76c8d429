#include "brctile/device/kernel.hpp"
#include "where_custom_tiling.h"

template <class T>
struct WhereStep {
  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    const auto count = static_cast<std::uint32_t>(tile.count());
    const auto condition = tile.temporary<half>(0);
    const auto bits = tile.temporary<std::uint8_t>(1);
    AscendC::Cast(condition, tile.input<std::uint8_t>(0), AscendC::RoundMode::CAST_NONE, count);
    AscendC::PipeBarrier<PIPE_V>();
    // Compares takes whole repeats of 256 B, and a temporary has room for them.
    AscendC::Compares(bits, condition, static_cast<half>(0.0F), AscendC::CMPMODE::NE,
                      (count + 127) / 128 * 128);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Select(tile.output<T>(0), bits, tile.input<T>(1), tile.input<T>(2),
                    AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
  }
};

extern "C" __global__ __aicore__ void where_custom(GM_ADDR condition, GM_ADDR x, GM_ADDR y,
                                                   GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(WhereTiling);
  GET_TILING_DATA(data, tiling);
  static_cast<void>(workspace);
  AscendC::TPipe pipe;
  brctile::device::for_each_tile(pipe, data.broadcast, {condition, x, y}, {z},
                                 WhereStep<DTYPE_X>{});
}
