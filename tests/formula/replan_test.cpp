// Tiling data that lacks what a kernel needs, and `replan`, which mends it.

#include <brctile/device/kernel.hpp>
#include <brctile/replan.hpp>
#include <brctile/sim/device.hpp>
#include <cstring>
#include <vector>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

namespace replanning {
namespace {

using namespace brctile;
using test::contains;
using test::text_of;

/// It needs two temporaries, and on DAV_2201 free UB for Select.
constexpr Value gated(Value x, Value y) { return where(x < y, x * 2, y); }
constexpr Value other(Value x, Value y) { return x + y; }
constexpr Value negated(Value x) { return -x; }

using Inputs = In<float, float>;
using Outputs = Out<float>;

template <class Data>
bool same_bytes(const Data& a, const Data& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;
}

/// Runs `gated` on x = 1 and y = 5. Gives the simulator's message, or else the last result.
template <class Data>
std::string run_gated(const Data& tiling, const Plan& plan, std::int64_t ub_bytes) {
  const std::vector<float> x(plan.elems, 1);
  const std::vector<float> y(plan.elems, 5);
  std::vector<float> z(plan.elems);
  sim::Device chip(plan.soc.arch, ub_bytes);
  GM_ADDR inputs[] = {chip.input(x.data(), plan.elems), chip.input(y.data(), plan.elems)};
  GM_ADDR outputs[] = {chip.output(z.data(), plan.elems)};
  const sim::Report report = chip.launch(plan.used_cores(), [&] {
    AscendC::TPipe pipe;
    device::run<gated, Inputs, Outputs>(pipe, tiling, inputs, outputs);
  });
  return report.ok() ? std::to_string(static_cast<int>(z.back())) : report.message;
}

template <class Data>
void check_trap_and_mend(const Data& whole, const Plan& plan) {
  REQUIRE(whole.layout.temporaries == 2);
  CHECK(run_gated(whole, plan, plan.soc.ub_bytes) == "2");

  Data too_few = whole;
  too_few.layout.temporaries = 1;
  Data too_narrow = whole;
  too_narrow.layout.temporary_bounds[2] = whole.layout.temporary_bounds[1] + 8;
  for (Data stored : {too_few, too_narrow}) {
    if constexpr (!std::is_same_v<Data, device::OneAxisTilingData<2>>) {
      stored.walk.checksum = detail::Checksum(detail::view_of(stored)).value();
    }
    const std::string message = run_gated(stored, plan, plan.soc.ub_bytes);
    CAPTURE(message);
    CHECK(contains(message, "replan"));
    const Result<Plan> mended = replan<gated, Inputs, Outputs>(stored, plan.soc);
    REQUIRE(text_of(mended.error()) == "no error");
    CHECK(run_gated(*make_tiling_data<2>(*mended), *mended, plan.soc.ub_bytes) == "2");
  }
}

}  // namespace

TEST_CASE("A kernel traps on a plan that lacks a temporary, and replan mends it", "[replan]") {
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    const Plan rows = *make_plan<gated>(test::problem_of({{70, 300}, {300}}), spec);
    check_trap_and_mend(*make_tiling_data<2>(rows), rows);
    const Plan flat = *make_plan<gated>(test::problem_of({{21000}, {1}}), spec);
    check_trap_and_mend(*make_one_axis_data<2>(flat), flat);
  }
}

TEST_CASE("A kernel traps on a plan that leaves no UB free for Select", "[replan]") {
  const Plan plan = *make_plan<gated>(test::problem_of({{5000}, {5000}}), soc::dav_2201);
  const auto tiling = *make_tiling_data<2>(plan);
  const std::int64_t used = tiling.layout.total_blocks * 32;
  CHECK(run_gated(tiling, plan, used + 8192) == "2");
  CHECK(contains(run_gated(tiling, plan, used + 8192 - 32), "replan"));
}

TEST_CASE("A kernel traps at a damaged element size in the one-axis form", "[replan]") {
  const Plan plan = *make_plan<gated>(test::problem_of({{4}, {4}}), soc::dav_3510);
  auto tiling = *make_one_axis_data<2>(plan);
  tiling.layout.output_bytes[0] = 8;
  CHECK(contains(run_gated(tiling, plan, plan.soc.ub_bytes), "other element sizes"));
}

TEST_CASE("Bytes that are planned again stay the same", "[replan]") {
  int one_axis = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    test::Random random(seed);
    const test::Case drawn = test::random_case(random, 1000000);
    Problem problem;
    problem.inputs = {drawn.problem.inputs[0],
                      drawn.problem.inputs[drawn.problem.inputs.size() - 1]};
    for (Input& input : problem.inputs) {
      input = {input.shape, DType::float32, input.strides};
    }
    const SocSpec spec = seed % 2 == 0 ? soc::dav_2201 : soc::dav_3510;
    if (const Result<Plan> plan = make_plan<gated>(problem, spec); plan.ok()) {
      CAPTURE(seed);
      const auto stored = *make_tiling_data<2>(*plan);
      CHECK(
          same_bytes(*make_tiling_data<2>(*replan<gated, Inputs, Outputs>(stored, spec)), stored));
      if (is_one_axis(*plan)) {
        ++one_axis;
        const auto small = *make_one_axis_data<2>(*plan);
        CHECK(same_bytes(*make_one_axis_data<2>(*replan<gated, Inputs, Outputs>(small, spec)),
                         small));
      }
    }
  }
  CHECK(one_axis > 100);
}

TEST_CASE("replan refuses bytes of other operands, and damaged bytes", "[replan]") {
  const SocSpec spec = soc::dav_2201;
  const auto stored =
      *make_tiling_data<2>(*make_plan<gated>(test::problem_of({{9, 8}, {8}}), spec));
  CHECK(replan<gated, Inputs, Outputs>(stored, spec, {})->options.policy == Policy::balanced);
  CHECK(replan<other, Inputs, Outputs>(stored, spec).ok());
  CHECK(text_of(replan<gated, Inputs, Out<half>>(stored, spec).error()) ==
        "output 0: the stored tiling data is for other operands: the element size is 4; the "
        "formula has 2, so name the formula and the types that it was made for");
  CHECK(contains(text_of(replan<negated, In<float>, Outputs>(stored, spec).error()),
                 "the number of inputs is 2; the formula has 1"));
  auto damaged = stored;
  damaged.walk.format = 7;
  CHECK(text_of(replan<gated, Inputs, Outputs>(damaged, spec).error()) ==
        "the stored tiling data is damaged, or is of another struct: the format is 7; the nearest "
        "valid value is 3");
  damaged = stored;
  damaged.walk.rank = 200;
  CHECK(replan<gated, Inputs, Outputs>(damaged, spec).error().code == Errc::stored_format);
  damaged = stored;
  damaged.walk.dims[0] = -4;
  CHECK(replan<gated, Inputs, Outputs>(damaged, spec).error().code == Errc::stored_format);
}

}  // namespace replanning
