#include "../support/catch.hpp"

using namespace brctile;
using test::problem_of;

namespace {

constexpr bool decides(const Problem& problem, const SocSpec& spec, Branch branch, Reason reason,
                       Force force = Force::automatic) {
  Options options;
  options.force = force;
  const auto plan = make_plan(problem, spec, options);
  return plan && plan->branch == branch && plan->reason == reason;
}

constexpr bool on_3510(const Problem& problem, Reason reason) {
  return decides(problem, soc::dav_3510,
                 reason == Reason::otherwise ? Branch::nddma : Branch::ub_broadcast, reason);
}

}  // namespace

TEST_CASE("One axis is OneDim, whatever is forced", "[branch]") {
  STATIC_REQUIRE(decides(problem_of({{4, 8}, {1}}), soc::dav_2201, Branch::one_dim,
                         Reason::one_axis, Force::nddma));
}

TEST_CASE("An empty output is a plan of no tiles on one core", "[branch]") {
  constexpr auto plan = make_plan(problem_of({{0, 8}, {1, 8}}), soc::dav_2201);
  STATIC_REQUIRE(plan->reason == Reason::empty_output);
  STATIC_REQUIRE(plan->fused_product == 0);
  STATIC_REQUIRE(plan->block_num == 1);
}

TEST_CASE("DAV_2201 always broadcasts in UB", "[branch]") {
  STATIC_REQUIRE(
      decides(problem_of({{4, 8}, {8}}), soc::dav_2201, Branch::ub_broadcast, Reason::no_nddma));
}

TEST_CASE("An intermediate result is broadcast in UB, even if NDDMA is forced", "[branch]") {
  Problem problem = problem_of({{4, 7}, {4, 1}});
  problem.inputs[1].intermediate = DType::float32;
  CHECK(decides(problem, soc::dav_3510, Branch::ub_broadcast, Reason::intermediate, Force::nddma));
}

TEST_CASE("A forced branch overrides the rules after it", "[branch]") {
  STATIC_REQUIRE(decides(problem_of({{4, 1024}, {1024}}), soc::dav_3510, Branch::nddma,
                         Reason::forced, Force::nddma));
  STATIC_REQUIRE(decides(problem_of({{4, 7}, {7}}), soc::dav_3510, Branch::ub_broadcast,
                         Reason::forced, Force::ub));
}

TEST_CASE("Dense rows of half the NDDMA cache go to UB", "[branch]") {
  STATIC_REQUIRE(on_3510(problem_of({{4, 1024}, {1024}}), Reason::long_last_axis));  // 4096 B
  STATIC_REQUIRE(on_3510(problem_of({{4, 1023}, {1023}}), Reason::otherwise));
  STATIC_REQUIRE(on_3510(problem_of({{4, 1024}, {4, 1}}), Reason::otherwise));
  constexpr SocSpec large_cache{Arch::dav_3510, 64, 253952, 32768};
  STATIC_REQUIRE(
      decides(problem_of({{4, 1024}, {1024}}), large_cache, Branch::nddma, Reason::otherwise));
}

TEST_CASE("A narrow type with aligned rows goes to UB", "[branch]") {
  STATIC_REQUIRE(on_3510(problem_of({{2, 1}, {2, 16}}, DType::float16), Reason::narrow_aligned));
  STATIC_REQUIRE(on_3510(problem_of({{2, 1}, {2, 17}}, DType::float16), Reason::otherwise));
  STATIC_REQUIRE(on_3510(problem_of({{2, 1}, {2, 32}}, DType::boolean), Reason::otherwise));
  // Only the first stretched input counts.
  STATIC_REQUIRE(
      on_3510(Problem{{{{2, 1}, DType::float32}, {{1, 32}, DType::int8}}}, Reason::otherwise));
}

TEST_CASE("The schedule number follows the axes in a tile", "[branch]") {
  constexpr Problem six_axes = problem_of({{2, 2, 2, 2, 2, 2}, {2, 1, 2, 1, 2, 1}});
  STATIC_REQUIRE(make_plan(problem_of({{4, 7}, {7}}), soc::dav_3510)->sch_mode == 1);
  STATIC_REQUIRE(make_plan(six_axes, soc::dav_3510)->sch_mode == 2);
  STATIC_REQUIRE(make_plan(problem_of({{4, 7}, {7}}), soc::dav_2201)->sch_mode == 102);
  STATIC_REQUIRE(make_plan(six_axes, soc::dav_2201)->sch_mode == 109);
  STATIC_REQUIRE(make_plan(problem_of({{7}}), soc::dav_2201)->sch_mode == 201);
}
