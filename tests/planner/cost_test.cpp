// Cost, order and layout, each on an example that a pencil can check.

#include <brctile/inspect.hpp>
#include <cmath>

#include "../support/catch.hpp"

using namespace brctile;
using test::problem_of;
using test::with_cores;

TEST_CASE("The cost of a dense Add is its traffic and its tiles", "[cost]") {
  // Six buffers hold 8128 floats each, so one core has two full tiles, and both start on lines.
  Options options = test::buffers(6);
  options.one_dim_align = 512;
  const Plan plan =
      test::planned(problem_of({{16128}, {16128}}), with_cores(soc::dav_2201, 1), options);
  REQUIRE(plan.fused_product == 2);
  REQUIRE(plan.ub_former == 8064);
  const Cost cost = measure(plan).cost;
  CHECK(std::lround(cost.transfers) == 3 * 16128 * 4);
  CHECK(std::lround(cost.tiles) == 2 * 3 * 1536 / 2);  // Two tiles of three tensors.
  CHECK(std::lround(cost.total()) == 3 * 16128 * 4 + 4608);
}

TEST_CASE("A row that every tile reads again counts as a re-read, unless it is kept", "[cost]") {
  // Each of the four tiles is one row of 32 KiB.
  const Problem problem = problem_of({{4, 8192}, {8192}});
  const SocSpec spec{Arch::dav_3510, 1, 6 * 32768};
  const auto rereads = [&](Policy policy) {
    return std::lround(
        measure(test::planned(problem, spec, test::buffers(6, policy))).cost.rereads);
  };
  CHECK(rereads(Policy::reference) == 3 * 32768);
  CHECK(rereads(Policy::balanced) == 0);
}

TEST_CASE("The loop runs fastest along the axis on which an input is broadcast", "[cost]") {
  // Three heads share a mask of two rows, and a tile is a row. Core 0 takes row 0 of every head.
  const Problem problem = problem_of({{3, 2, 8192}, {2, 8192}});
  const SocSpec spec{Arch::dav_3510, 2, 6 * 32768};
  const auto cores = [&](Policy policy) {
    const Plan plan = test::planned(problem, spec, test::buffers(6, policy));
    std::string text;
    for (std::int64_t tile = 0; tile < plan.fused_product; ++tile) {
      text += std::to_string(core_of_tile(plan, tile));
    }
    return text;
  };
  CHECK(cores(Policy::reference) == "000111");
  CHECK(cores(Policy::balanced) == "010101");
}

TEST_CASE("The layout puts the second dense input half a bank period out of step", "[cost]") {
  // One tile of 4096 B. The output and each input have two buffers.
  const Plan plan = test::planned(problem_of({{1024}, {1024}}), with_cores(soc::dav_2201, 1));
  CHECK(measure(plan).ub_bytes == 6 * 4096 + 256);
}
