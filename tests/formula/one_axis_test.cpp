// A plan of one axis whose formula works on an input of one element.

#include <brctile/brctile.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/device.hpp>
#include <cmath>
#include <vector>

#include "../support/catch.hpp"

namespace one_axis {
namespace {

using namespace brctile;

constexpr Value swung(Value x, Value angle) { return x * sin(angle); }

/// Gives the vector cycles for 64 elements.
template <class Tiling>
double run_and_compare(const Result<Tiling>& tiling, const Plan& plan) {
  REQUIRE(test::text_of(tiling.error()) == "no error");
  std::vector<float> x(plan.elems);
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<float>(i % 100);
  }
  const float angle = 0.5F;
  std::vector<float> z(plan.elems);
  sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
  GM_ADDR inputs[] = {chip.input(x.data(), plan.elems), chip.input(&angle, 1)};
  GM_ADDR outputs[] = {chip.output(z.data(), plan.elems)};
  const sim::Report report = chip.launch(plan.used_cores(), [&] {
    AscendC::TPipe pipe;
    device::run<swung, In<float, float>, Out<float>>(pipe, *tiling, inputs, outputs);
  });
  REQUIRE(report.message.empty());
  double worst = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    worst = std::max(worst, std::fabs(z[i] - x[i] * std::sin(0.5)));
  }
  CHECK(worst < 1e-4);
  return static_cast<double>(report.counters.vector_cycles) * 64 / static_cast<double>(plan.elems);
}

}  // namespace

TEST_CASE("Work on one element runs once, also in a plan of one axis", "[one_axis]") {
  for (SocSpec spec : {soc::dav_2201, soc::dav_3510}) {
    spec.cores = 2;
    const Plan plan = *make_plan<swung>(test::problem_of({{120001}, {1}}), spec);
    // One Mul takes 1 cycle on DAV_2201 and 2.1 on DAV_3510. The sine would take dozens.
    CHECK(run_and_compare(make_tiling_for<swung>(plan), plan) < 4);
    // The one-axis form has no place for the sine, and still takes the plan.
    REQUIRE(is_one_axis(plan));
    CHECK(run_and_compare(make_one_axis_data<2>(plan), plan) > 10);
  }
}

}  // namespace one_axis
