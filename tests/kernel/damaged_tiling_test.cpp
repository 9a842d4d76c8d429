#include <brctile/device/kernel.hpp>
#include <brctile/verify.hpp>
#include <cstring>
#include <vector>

#include "../support/catch.hpp"

using namespace brctile;
using test::problem_of;

namespace {

struct AddStep {
  void compute(const device::Tile& tile) const { device::add(tile.output<float>(0), tile, 0, 1); }
};

template <class Tiling>
sim::Report launch(const Plan& plan, const Tiling& tiling) {
  const std::vector<float> x(4 * plan.elems, 1);
  std::vector<float> z(4 * plan.elems);
  sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
  GM_ADDR in = chip.input(x.data(), 4 * plan.elems);
  GM_ADDR out = !detail::check_whole(plan).ok() ? chip.partial_output(z.data(), 4 * plan.elems)
                                                : chip.output(z.data(), plan.elems);
  return chip.launch(plan.block_num, [&] {
    AscendC::TPipe pipe;
    device::for_each_tile(pipe, tiling, {in, in}, {out}, AddStep{});
  });
}

/// Changes each byte in several ways. To return at all is the point; counts the faults.
template <class Tiling>
int faults_after_damage(const Plan& plan, const Tiling& sound) {
  REQUIRE(launch(plan, sound).message.empty());
  int faults = 0;
  for (std::size_t at = 0; at < sizeof(Tiling); ++at) {
    for (const int flipped : {1, 2, 4, 12, 0x80, 0xFF}) {
      Tiling damaged = sound;
      reinterpret_cast<unsigned char*>(&damaged)[at] ^= flipped;
      faults += launch(plan, damaged).ok() ? 0 : 1;
    }
  }
  return faults;
}

}  // namespace

TEST_CASE("No damaged byte crashes or hangs the simulator", "[damaged_tiling]") {
  for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
    const SocSpec spec{arch, 2, 16384};
    for (const Options& options : {Options{}, test::balanced}) {
      for (const Problem& problem :
           {problem_of({{9, 37}, {9, 1}}), problem_of({{9, 1, 3}, {7, 1}}),
            problem_of({{40, 3}, {3}}), Problem{{{{9, 5}, DType::float32, {12, 1}}, {{5}}}}}) {
        const Plan plan = test::planned(problem, spec, options);
        CHECK(faults_after_damage(plan, *make_view_tiling_data<2, 1>(plan)) > 400);
      }
    }
    const Plan plan = test::planned(problem_of({{300}, Shape{}}), spec);
    CHECK(faults_after_damage(plan, *make_one_axis_data<2>(plan)) > 100);
    for (const Shape& strides : {Shape{16, 1}, Shape{2, 20}}) {
      Problem problem = problem_of({{9, 8}, {8}});
      problem.output_strides = {strides};
      const Plan strided = test::planned(problem, spec);
      CHECK(faults_after_damage(strided, *make_view_tiling_data<2, 1>(strided)) > 600);
    }
  }
}

TEST_CASE("A struct that contradicts itself traps with the cause", "[damaged_tiling]") {
  const Plan plan = test::planned(problem_of({{9, 37}, {9, 1}}), soc::dav_2201);
  const auto message = [&](auto damage) {
    auto tiling = *make_tiling_data<2>(plan);
    damage(tiling);
    const sim::Report report = launch(plan, tiling);
    CHECK(report.fault == sim::Fault::trap);
    return report.message;
  };
  using test::contains;
  CHECK(contains(message([](auto& t) { t.walk.block_former = 0; }), "block_former is 0"));
  CHECK(contains(message([](auto& t) { t.walk.rank = 12; }), "rank is 12; expected 1 to 9"));
  CHECK(contains(message([](auto& t) { t.operands[1].steps.load = static_cast<Load>(99); }),
                 "load is 99; expected 0 to 15"));
  const auto read_from = [](const device::TilingData<3>& larger) {
    return [larger](auto& t) { std::memcpy(static_cast<void*>(&t), &larger, sizeof t); };
  };
  const Plan of_three = test::planned(problem_of({{9, 37}, {9, 1}, {37}}), soc::dav_2201);
  CHECK(contains(message(read_from(*make_tiling_data<3>(of_three))),
                 "the number of inputs is 3; expected 1 to 2"));
}
