// Which bytes a launch reads with the L2 cache off.

#include <brctile/verify.hpp>
#include <vector>

#include "../support/catch.hpp"

namespace l2_bypass {

using namespace brctile;
using test::problem_of;

/// On four cores, with so little UB that each takes several tiles.
Plan small_plan(const Problem& problem, SocSpec spec, L2Bypass choice) {
  spec.cores = 4;
  spec.ub_bytes = 32768;
  Options options = test::balanced;
  options.l2_bypass = choice;
  return test::planned(problem, spec, options);
}

sim::Counters counted(const Problem& problem, const SocSpec& spec, L2Bypass choice = L2Bypass::on) {
  const Verification result = verify(problem, small_plan(problem, spec, choice));
  REQUIRE(result.message.empty());
  return result.counters;
}

TEST_CASE("Dense inputs bypass L2 only if the plan says so", "[l2_bypass]") {
  const Problem problem = problem_of({{30000}, {30000}, Shape{}});
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    CHECK(counted(problem, spec).l2_bypass_bytes == 2 * 30000 * 4);
    CHECK(counted(problem, spec, L2Bypass::off).l2_bypass_bytes == 0);
  }
}

TEST_CASE("An input that a loader reads once bypasses L2", "[l2_bypass]") {
  Problem view = problem_of({{600, 50}});
  view.inputs[0].strides = {200, 1};
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    CHECK(counted(problem_of({{600, 50}, {600, 1}}), spec).l2_bypass_bytes == (600 * 50 + 600) * 4);
    CHECK(counted(view, spec).l2_bypass_bytes == 600 * 50 * 4);
    CHECK(counted(view, spec, L2Bypass::off).l2_bypass_bytes == 0);
  }
}

TEST_CASE("An input that is read again keeps the cache", "[l2_bypass]") {
  Problem windows = problem_of({{600, 64}, {600, 64}});
  windows.inputs[1].strides = {32, 1};  // Each row overlaps the next.
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    // A short row goes through a loader, and a long one is a stream. Every core reads them.
    CHECK(counted(problem_of({{600, 50}, {50}}), spec).l2_bypass_bytes == 600 * 50 * 4);
    CHECK(counted(problem_of({{8, 9000}, {9000}}), spec).l2_bypass_bytes == 8 * 9000 * 4);
    // Each element of a column is read again for every tile of its long row.
    CHECK(counted(problem_of({{8, 9000}, {8, 1}}), spec).l2_bypass_bytes == 8 * 9000 * 4);
    CHECK(counted(windows, spec).l2_bypass_bytes == 600 * 64 * 4);
  }
}

struct Sum {
  static void compute(const device::Tile& tile) { device::add(tile.output<float>(0), tile, 0, 1); }
};

TEST_CASE("The one-axis form bypasses L2 as its plan says", "[l2_bypass]") {
  for (const L2Bypass choice : {L2Bypass::on, L2Bypass::off}) {
    const Plan plan = small_plan(problem_of({{30000}, Shape{}}), soc::dav_2201, choice);
    const std::vector<float> x(30000, 1);
    std::vector<float> z(30000);
    sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
    GM_ADDR in = chip.input(x.data(), 30000);
    GM_ADDR out = chip.output(z.data(), 30000);
    const sim::Report report = chip.launch(plan.used_cores(), [&] {
      AscendC::TPipe pipe;
      device::for_each_tile(pipe, *make_one_axis_data<2>(plan), {in, in}, {out}, Sum{});
    });
    REQUIRE(report.message.empty());
    CHECK(report.counters.l2_bypass_bytes == (choice == L2Bypass::on ? 30000 * 4 : 0));
  }
}

TEST_CASE("By default, only a balanced launch that outgrows L2 bypasses it", "[l2_bypass]") {
  // The input and the output have 400,000 B each, and the row has 4,000 B.
  const Problem problem = problem_of({{100, 1000}, {1000}});
  const auto bypasses = [&](std::int64_t l2_bytes, const Options& options) {
    SocSpec spec = soc::dav_2201;
    spec.l2_bytes = l2_bytes;
    return test::planned(problem, spec, options).bypasses_l2;
  };
  CHECK(bypasses(803999, test::balanced));
  CHECK_FALSE(bypasses(804000, test::balanced));
  CHECK_FALSE(bypasses(0, test::balanced));  // The size is unknown.
  CHECK_FALSE(bypasses(803999, Options{}));
}

}  // namespace l2_bypass
