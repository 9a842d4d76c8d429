// One launch on the simulator, for compiled.py to size and to time. With BRCTILE_BENCH_TILING it
// runs a float32 Add formula from that struct, and without it an empty kernel.

#include <brctile/sim/device.hpp>

#ifdef BRCTILE_BENCH_TILING

#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>

constexpr brctile::Value sum(brctile::Value x, brctile::Value y) { return x + y; }

static void kernel(const void* tiling, GM_ADDR x, GM_ADDR y, GM_ADDR z) {
  AscendC::TPipe pipe;
  brctile::device::run<sum, brctile::In<float, float>, brctile::Out<float>>(
      pipe, *static_cast<const brctile::device::BRCTILE_BENCH_TILING<2>*>(tiling), {x, y}, {z});
}

#else

static void kernel(const void* /*tiling*/, GM_ADDR /*x*/, GM_ADDR /*y*/, GM_ADDR /*z*/) {}

#endif

bool launch(brctile::sim::Device& chip, const void* tiling, GM_ADDR x, GM_ADDR y, GM_ADDR z) {
  return chip.launch(1, [&] { kernel(tiling, x, y, z); }).ok();
}
