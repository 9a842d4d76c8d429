// y = sqrt(x), or 3 where x is not positive. The entry has the name of a C function.

#include <cmath>

#include "brctile/device/kernel.hpp"
#include "sqrt_tiling.h"

struct SqrtStep {
  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    // Widely copied kernels have this line, although the name needs its namespace.
    ASSERT(GetBlockNum() != 0 && "block dim can not be zero!");
    const auto count = static_cast<std::uint32_t>(tile.count());
    const auto bits = tile.temporary<std::uint8_t>(0);
    const auto y = tile.output<float>(0);
    AscendC::Compares(bits, tile.input<float>(0), 0.0F, AscendC::CMPMODE::GT,
                      (count + 63) / 64 * 64);
    AscendC::Sqrt(y, tile.input<float>(0), count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Select(y, bits, y, std::sqrt(4.0F) + sqrt(1.0),
                    AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  }
};

extern "C" __global__ __aicore__ void sqrt(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                           GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(SqrtTiling, data, tiling);
  if (data.plan.elems == 0) {
    return;
  }
  AscendC::TPipe pipe;
  if (TILING_KEY_IS(10)) {
    brctile::device::for_each_tile(pipe, data.plan, {x}, {y}, SqrtStep{});
  }
}
