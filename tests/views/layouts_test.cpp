// What the simulator counts for tensors that lie in different orders.

#include "../support/layouts.hpp"

#include <brctile/inspect.hpp>
#include <brctile/replan.hpp>

#include "../support/catch.hpp"

namespace layout_counts {
namespace {

using namespace brctile;

constexpr Value numbered(Value x, Index<0> row, Index<-1> column) {
  return x + row * 1000 + column;
}

}  // namespace

TEST_CASE("Large changes of layout move each byte once, in long runs, and wait for memory",
          "[layouts]") {
  // The planner was tuned on the seeds below 100. The benchmark runs many more problems.
  int efficient = 0;
  for (std::uint64_t seed = 1000; seed < 1010; ++seed) {
    test::Random random(seed);
    const Problem problem = test::random_layout_change(random, DType::float32);
    const SocSpec& chip = seed % 2 == 0 ? soc::dav_2201 : soc::dav_3510;
    efficient +=
        test::count_layout_change<test::copied, float>(problem, chip).is_efficient() ? 1 : 0;
  }
  CHECK(efficient >= 9);
}

TEST_CASE("An Index keeps the caller's axis when the axes are sorted", "[layouts]") {
  constexpr std::int64_t rows = 170;
  constexpr std::int64_t columns = 145;
  Problem problem{{{{rows, columns}, DType::int32}}};
  problem.output_strides = {{1, rows}};
  for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
    const SocSpec chip{arch, 2, 65536};
    const Plan plan = *make_plan<numbered>(problem, chip);
    CHECK(plan.dims == Dims{columns, rows});
    CHECK(is_on_two_axes(plan));
    // Stored bytes have the sorted axes, and a plan that is made from them has to agree.
    const auto stored = *make_tiling_for<numbered>(plan);
    const Plan again = *replan<numbered, In<std::int32_t>, Out<std::int32_t>>(stored, chip);
    CHECK(again.tile_dims() == plan.tile_dims());
    const auto tiling = *make_tiling_for<numbered>(again);

    const std::vector<std::int32_t> x(rows * columns, 5000000);
    std::vector<std::int32_t> y(x.size());
    sim::Device device(arch, chip.ub_bytes);
    GM_ADDR input = device.input(x.data(), x.size());
    GM_ADDR output = device.output(y.data(), y.size());
    REQUIRE(device.launch(again.used_cores(), [&] {
      AscendC::TPipe pipe;
      device::run<numbered, In<std::int32_t>, Out<std::int32_t>>(pipe, tiling, {input}, {output});
    }));
    for (std::int64_t i = 0; i < rows * columns; ++i) {
      REQUIRE(y[i] == 5000000 + i % rows * 1000 + i / rows);
    }
  }
}

}  // namespace layout_counts
