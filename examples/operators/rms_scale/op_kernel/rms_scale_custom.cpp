#include "brctile/device/kernel.hpp"
#include "rms_scale_custom_tiling.h"

template <class T>
struct RmsScaleStep {
  __aicore__ inline void prepare(const brctile::device::Intermediate& step) const {
    const auto root = step.result<float>();
    AscendC::Cast(root, step.source<T>(), AscendC::RoundMode::CAST_NONE, step.count());
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Sqrt(root, root, step.count());
  }

  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    const auto wide = tile.temporary<float>(0);
    AscendC::Cast(wide, tile.input<T>(0), AscendC::RoundMode::CAST_NONE, tile.count());
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Div(wide, wide, tile.input<float>(1), tile.count());
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Cast(tile.output<T>(0), wide, AscendC::RoundMode::CAST_RINT, tile.count());
  }
};

extern "C" __global__ __aicore__ void rms_scale_custom(GM_ADDR x, GM_ADDR v, GM_ADDR z,
                                                       GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(RmsScaleTiling);
  GET_TILING_DATA(data, tiling);
  static_cast<void>(workspace);
  AscendC::TPipe pipe;
  brctile::device::for_each_tile(pipe, data.broadcast, {x, v}, {z}, RmsScaleStep<DTYPE_X>{});
}
