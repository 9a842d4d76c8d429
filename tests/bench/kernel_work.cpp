// brctile_kernel_work dense|scalar|bias step|formula|one_axis TILES: one core's launch of a float32
// Add on DAV_2201, for callgrind to count.

#include <brctile/brctile.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/device.hpp>
#include <cstdio>
#include <string>
#include <vector>

namespace {

using brctile::device::OneAxisTilingData;
using brctile::device::TilingData;

constexpr brctile::Value sum(brctile::Value x, brctile::Value y) { return x + y; }

struct AddStep {
  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    brctile::device::add(tile.output<float>(0), tile, 0, 1);
  }
};

// Out of line, so that callgrind can count them by name.

template <class Tiling>
[[gnu::noinline]] void counted_step(const Tiling& tiling, GM_ADDR x, GM_ADDR y, GM_ADDR z) {
  AscendC::TPipe pipe;
  brctile::device::for_each_tile(pipe, tiling, {x, y}, {z}, AddStep{});
}

[[gnu::noinline]] void counted_formula(const TilingData<2>& tiling, GM_ADDR x, GM_ADDR y,
                                       GM_ADDR z) {
  AscendC::TPipe pipe;
  brctile::device::run<sum, brctile::In<float, float>, brctile::Out<float>>(pipe, tiling, {x, y},
                                                                            {z});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) {
    throw std::invalid_argument(
        "usage: brctile_kernel_work dense|scalar|bias step|formula|one_axis TILES");
  }
  const std::string shapes = argv[1];
  const std::string form = argv[2];
  const std::int64_t rows = 8 * std::stoll(argv[3]);
  const brctile::Shape second = shapes == "dense"  ? brctile::Shape{rows, 768}
                                : shapes == "bias" ? brctile::Shape{768}
                                                   : brctile::Shape{};
  const brctile::Problem problem{{{{rows, 768}}, {second}}};
  const brctile::SocSpec soc{brctile::Arch::dav_2201, 1};
  const brctile::Options options{brctile::Policy::balanced};
  const auto plan = form == "formula" ? brctile::make_plan<sum>(problem, soc)
                                      : brctile::make_plan(problem, soc, options);
  const auto tiling = brctile::make_tiling_data<2>(*plan);
  const auto small_tiling = brctile::make_one_axis_data<2>(*plan);

  const std::vector<float> ones(plan->elems, 1);
  std::vector<float> result(plan->elems);
  brctile::sim::Device chip(soc.arch, soc.ub_bytes);
  GM_ADDR x = chip.input(ones.data(), plan->elems);
  GM_ADDR z = chip.output(result.data(), plan->elems);
  const brctile::sim::Report report = chip.launch(1, [&] {
    form == "formula" ? counted_formula(*tiling, x, x, z)
    : form == "step"  ? counted_step(*tiling, x, x, z)
                      : counted_step(*small_tiling, x, x, z);
  });
  std::printf("%d tiles %s\n", static_cast<int>(plan->fused_product), report.message.c_str());
  return report.ok() && result.back() > 1.5F ? 0 : 1;
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_kernel_work: %s\n", bad.what());
  return 2;
}
