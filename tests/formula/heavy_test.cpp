// Work that runs less often than once for each element, and the cycles of heavy formulas.

#include "../support/heavy_checks.hpp"

namespace heavy {
namespace {

using brctile::DType;
using brctile::make_plan;
using brctile::Value;

int calls_for_each_tile(const brctile::Plan& plan) {
  const std::string text = explain(plan);
  const std::size_t start = text.find("For each tile");
  int calls = 0;
  for (std::size_t at = start; (at = text.find(" = ", at + 1)) < text.find("Cycles, by");) {
    ++calls;
  }
  return calls;
}

/// Each input gives two results, and the first is also used as it is.
constexpr Value rotate(Value x, Value angle, Value scale) {
  return x * cos(angle) + sin(angle) * scale + exp(scale);
}

}  // namespace

TEST_CASE("Heavy formulas take few cycles on DAV_2201", "[heavy]") {
  check_cycles(brctile::soc::dav_2201, {52, 25, 15, 12, 14.5});
}

TEST_CASE("Heavy formulas agree with their references", "[heavy]") { check_values(); }

TEST_CASE("An AdamW step works out its powers once, and takes at most 16 calls for a tile",
          "[heavy]") {
  const Shape large{1 << 24};
  for (const brctile::SocSpec& soc : {brctile::soc::dav_2201, brctile::soc::dav_3510}) {
    const auto plan = make_plan<formulas::adamw>(problem_of({large, large, large, large, {}}), soc);
    CAPTURE(explain(*plan));
    CHECK(calls_for_each_tile(*plan) >= 14);
    CHECK(calls_for_each_tile(*plan) <= 16);
  }
}

TEST_CASE("Work on one input runs before its broadcast, for rows and for columns", "[heavy]") {
  for (const brctile::SocSpec& soc : {brctile::soc::dav_2201, brctile::soc::dav_3510}) {
    for (const Shape& channels : {Shape{300}, Shape{1000, 1}}) {
      const Problem problem = problem_of({{1000, 300}, channels, channels}, DType::float16);
      const auto plan = make_plan<rotate>(problem, with_cores(soc, 3));
      CAPTURE(explain(*plan));
      CHECK(contains(explain(*plan), "Before in1 is broadcast"));
      CHECK(contains(explain(*plan), "Before in2 is broadcast"));
      // Two casts, two products and two sums.
      CHECK(calls_for_each_tile(*plan) == 6);
      CHECK_THAT(verify(problem, *plan).message, test::is_empty());
    }
  }
}

TEST_CASE("explain says whether memory or the vector unit is the limit", "[heavy]") {
  const Problem problem = problem_of({{8192, 4096}, {4096}}, DType::float16);
  // 64 elements are read and written, which is 256 B. A core gets 17.7 B in a cycle.
  CHECK(contains(
      explain_bound(*make_plan<formulas::bias_gelu_by_erf>(problem, brctile::soc::dav_2201)),
      "memory takes 14.5 cycles and the vector unit 47.2: the vector unit is the limit, at "
      "3.26 times"));
  CHECK(contains(explain(*make_plan<formulas::silu_and_mul>(problem, brctile::soc::dav_2201)),
                 "memory is the limit"));
  CHECK(contains(explain(*make_plan<formulas::bias_gelu_by_erf>(problem, brctile::soc::dav_3510)),
                 "With register loops it takes"));
}

TEST_CASE("A heavy formula takes more cores for a small tensor than a light one", "[heavy]") {
  const Problem problem = problem_of({{16384}, {16384}}, DType::float16);
  CHECK(make_plan<formulas::bias_gelu_by_erf>(problem, brctile::soc::dav_2201)->used_cores() >
        planned(problem, brctile::soc::dav_2201, balanced).used_cores());
}

}  // namespace heavy
