// A step may rely only on the UB that its plan leaves free for all shapes.

#include <brctile/cann.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/sim/device.hpp>
#include <functional>

#include "../support/catch.hpp"
#include "exe_graph/runtime/tiling_context.h"

namespace extra_size {
namespace {

using namespace brctile;
using TileRef = const device::Tile&;

struct Tiling {
  device::OneAxisTilingData<1> plan;
};

struct Step {
  void (*function)(TileRef);
  void compute(TileRef tile) const { function(tile); }
};

struct Setup {
  std::int64_t extra_size = 0;
  sim::Rules rules{};
  std::int64_t own_bytes = 0;
  SocSpec planned_for = soc::dav_2201;
};

/// The message of a launch with 64 floats, which take very little of UB.
std::string message_of(void (*step)(TileRef), const Setup& setup) {
  Problem problem{{{{64}, DType::float32}}};
  problem.temporaries = {DType::uint8};
  Options options;
  options.extra_size = setup.extra_size;
  gert::TilingContext context;
  const Tiling& tiling =
      **cann::write_tiling(context, *make_plan(problem, setup.planned_for, options), &Tiling::plan);
  const float x[64] = {};
  float z[64];
  sim::Device chip(Arch::dav_2201, soc::dav_2201.ub_bytes, setup.rules);
  GM_ADDR input = chip.input(x, 64);
  GM_ADDR output = chip.output(z, 64);
  const auto kernel = [&] {
    AscendC::TPipe pipe;
    AscendC::TBuf<> own;
    if (setup.own_bytes != 0) {
      pipe.InitBuffer(own, setup.own_bytes);
    }
    device::for_each_tile(pipe, tiling.plan, {input}, {output}, Step{step});
  };
  return chip.launch(context.block_dim, kernel, context.tiling_key, context.notes).message;
}

void select_step(TileRef tile) {
  const auto bits = tile.temporary<std::uint8_t>(0);
  AscendC::Compares(bits, tile.input<float>(0), 0.0F, AscendC::CMPMODE::GT, 64);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Select(tile.output<float>(0), bits, tile.input<float>(0), 1.0F,
                  AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
}

void sin_step(TileRef tile) { AscendC::Sin(tile.output<float>(0), tile.input<float>(0), 64); }

void broadcast_step(TileRef tile) {
  const std::uint32_t from[] = {8, 1};
  const std::uint32_t to[] = {8, 8};
  AscendC::Broadcast<float, 2, 1>(tile.output<float>(0), tile.input<float>(0), to, from);
}

void abs_step(TileRef tile) { AscendC::Abs(tile.output<float>(0), tile.input<float>(0), 64); }

}  // namespace

TEST_CASE("A call that needs unallocated UB needs extra_size with small shapes too",
          "[extra_size]") {
  for (const sim::Rules rules : {sim::Rules{}, sim::Rules::standard_project()}) {
    for (const auto step : {select_step, sin_step, broadcast_step}) {
      const std::string without = message_of(step, {0, rules});
      CAPTURE(without, rules.as_on_device);
      CHECK(test::contains(without, "Options::extra_size"));
      CHECK_THAT(message_of(step, {8192, rules}), test::is_empty());
    }
    CHECK(test::contains(message_of(select_step, {4096, rules}), "Select: needs 8192 bytes"));
    CHECK_THAT(message_of(sin_step, {768, rules}), test::is_empty());
    CHECK_THAT(message_of(abs_step, {0, rules}), test::is_empty());
  }
}

TEST_CASE("A kernel's own buffers need extra_size too", "[extra_size]") {
  CHECK(test::contains(message_of(abs_step, {0, {}, 1024}), "own buffers take 1024 bytes"));
  CHECK_THAT(message_of(abs_step, {1024, {}, 1024}), test::is_empty());
  CHECK(test::contains(message_of(select_step, {8192, {}, 1024}), "Options::extra_size"));
  CHECK_THAT(message_of(select_step, {8192 + 1024, {}, 1024}), test::is_empty());
}

TEST_CASE("A plan for less UB than the chip has leaves the rest free", "[extra_size]") {
  Setup setup;
  setup.planned_for.ub_bytes -= 8192;
  CHECK_THAT(message_of(select_step, setup), test::is_empty());
}

}  // namespace extra_size
