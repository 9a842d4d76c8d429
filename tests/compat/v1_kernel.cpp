#include <brctile/cann.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/sim/device.hpp>
#include <brctile/verify.hpp>
#include <cstdio>
#include <vector>

#include "register/op_def_registry.h"

namespace {

struct Tiling {
  brctile::device::TilingData<2> broadcast;
};

/// Outputs x + 2y, x - 2y and x * 2y.
struct Step {
  __aicore__ inline void prepare(const brctile::device::Intermediate& step) const {
    AscendC::Muls(step.result<int>(), step.source<int>(), step.input() + 1, step.count());
  }
  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    const int unused = tile.is_scalar(0) ? tile.scalar<int>(0) : static_cast<int>(tile.offset());
    AscendC::Adds(tile.temporary<int>(0), tile.input<int>(1), unused, tile.count());
    brctile::device::add(tile.output<int>(0), tile, 0, 1);
    brctile::device::sub(tile.output<int>(1), tile, 0, 1);
    brctile::device::mul(tile.output<int>(2), tile, 0, 1);
  }
};

void adjust(brctile::Problem& problem) {
  problem.inputs[1].intermediate = brctile::DType::int32;
  problem.temporaries = {brctile::DType::int32};
}

bool runs_on_the_simulator(const Tiling& tiling, std::int64_t cores) {
  const std::vector<int> x = {1, 2, 3, 4, 5, 6};
  const std::vector<int> y = {10, 20};
  std::vector<int> z[3] = {x, x, x};
  brctile::sim::Device device(brctile::Arch::dav_2201, 196352);
  GM_ADDR inputs[] = {device.input(x.data(), 6), device.input(y.data(), 2)};
  GM_ADDR outputs[] = {device.output(z[0].data(), 6), device.output(z[1].data(), 6),
                       device.output(z[2].data(), 6)};
  const brctile::sim::Report report = device.launch(cores, [&] {
    AscendC::TPipe pipe;
    brctile::device::for_each_tile(pipe, tiling.broadcast, inputs, outputs, Step{});
  });
  std::puts(report.message.c_str());
  const brctile::sim::Counters& counted = report.counters;
  return report && report.fault == brctile::sim::Fault::none && z[0][5] == 46 && z[1][0] == -19 &&
         z[2][3] == 160 && counted.gm_read_bytes == 32 && counted.gm_write_bytes == 72 &&
         counted.busiest_core_elems == 6 && counted.gm_bursts > 0 && counted.calls > 0 &&
         counted.expand_cycles > 0 && counted.scalar_reads >= 0 && counted.ub_peak_bytes > 0;
}

bool walks(const brctile::Plan& plan) {
  const brctile::device::TileWalk<2> walk = *brctile::make_tile_walk<2>(plan);
  brctile::device::TileCursor<2> cursor(walk, 0);
  const bool one_tile = cursor.remaining() == 1 && cursor.rows() == 2 && cursor.elems() == 6 &&
                        cursor.output_offset() + cursor.input_offset(1) == 0;
  cursor.next();
  return one_tile && cursor.done() && walk.format == brctile::device::tiling_format;
}

}  // namespace

int main() try {
  using Platform = platform_ascendc::PlatformAscendC;
  const auto int32 = static_cast<ge::DataType>(3);
  const gert::Tensor full{{{2, 3}}, int32};
  fe::PlatFormInfos platform;
  gert::TilingContext context{{full, {{{2, 1}}, int32}}, {full, full, full}, &platform};

  brctile::Problem problem = *brctile::cann::read_problem(context);
  adjust(problem);
  const auto plan = brctile::make_plan(problem, *brctile::cann::read_soc<Platform>(context));
  brctile::VerifyOptions options;
  options.limit_elems = 6;
  options.progress = [](double /*share*/) {};
  const brctile::Verification verified = brctile::verify(problem, *plan, options);

  gert::InferShapeContext shapes{{{{2, 3}}, {{2, 1}}}, {{}}};
  const bool written = brctile::cann::write_tiling(context, *plan, &Tiling::broadcast) &&
                       brctile::make_tiling_data<2>(*plan) && !brctile::cann::infer_shape(shapes);
  const brctile::Result<Tiling*> tiling =
      brctile::cann::tile<Platform>(context, &Tiling::broadcast, brctile::Options{}, adjust);
  return written && tiling && verified.verdict == brctile::Verdict::pass &&
                 verified.message.empty() && verified.counters.calls > 0 && walks(*plan) &&
                 runs_on_the_simulator(**tiling, context.block_dim)
             ? 0
             : 1;
} catch (const std::exception&) {
  return 1;
}
