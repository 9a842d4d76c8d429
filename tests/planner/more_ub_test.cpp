#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;

namespace {

/// The first size of UB that is refused although a smaller one was not, or 0.
std::int64_t refused_after_a_plan(test::Case made, std::int64_t step) {
  bool has_planned = false;
  for (made.soc.ub_bytes = 2080; made.soc.ub_bytes < 24000; made.soc.ub_bytes += step) {
    const Result<Plan> plan = make_plan(made.problem, made.soc, made.options);
    const bool runs = plan.ok() && make_tiling_data<max_inputs>(*plan).ok();
    if (has_planned && !runs) {
      return made.soc.ub_bytes;
    }
    has_planned = runs;
  }
  return 0;
}

}  // namespace

TEST_CASE("A view whose cheapest load is large still plans with more UB", "[more_ub]") {
  test::Case made{{{{{6, 3, 1}, DType::int8, {21, 7, 1}}}}, soc::dav_2201, {}};
  made.problem.output_shape = {6, 3, 6};
  made.soc.ub_bytes = 7072;
  CHECK(make_plan(made.problem, made.soc).ok());
  CHECK(refused_after_a_plan(made, 32) == 0);
}

TEST_CASE("A tile that fits is found even if the smallest does not fit", "[more_ub]") {
  test::Random random(239632);
  const test::Case made = test::random_case(random, random.pick({300, 5000, 200000}));
  CHECK(refused_after_a_plan(made, 32) == 0);
}

TEST_CASE("More UB never turns a plan into a refusal", "[more_ub]") {
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_case(random, 300);
    // Views of narrow elements on DAV_2201 have the most loads to choose from.
    made.soc.arch = seed % 4 == 0 ? made.soc.arch : Arch::dav_2201;
    made.options.force = Force::automatic;
    for (Input& input : made.problem.inputs) {
      input.dtype = random.pick({DType::int8, DType::float16, input.dtype});
      input.strides = test::random_strides(random, input.shape);
    }
    REQUIRE(refused_after_a_plan(made, 352) == 0);
  }
}
