#include "../support/catch.hpp"

using namespace brctile;
using test::problem_of;

namespace {

/// How `source` is loaded beside a dense input of the shape `target`.
constexpr Load load_of(const Shape& source, const Shape& target, DType dtype,
                       const SocSpec& spec = soc::dav_2201, const Options& options = {}) {
  const auto plan = make_plan(problem_of({source, target}, dtype), spec, options);
  return plan && plan->loads[1] == Load::copy ? plan->loads[0] : static_cast<Load>(255);
}

}  // namespace

TEST_CASE("A column on DAV_2201 follows the published rule on M", "[loads]") {
  STATIC_REQUIRE(load_of({16, 1}, {16, 16}, DType::float16) == Load::broadcast_api);  // 32 B
  STATIC_REQUIRE(load_of({8, 1}, {8, 37}, DType::float32) == Load::broadcast_api);
  STATIC_REQUIRE(load_of({13, 1}, {13, 37}, DType::float32) == Load::fill_copy);
  STATIC_REQUIRE(load_of({3, 1}, {3, 16}, DType::float16) == Load::fill_copy);
  STATIC_REQUIRE(load_of({2, 1}, {2, 16}, DType::float16) == Load::duplicate);
}

TEST_CASE("A row on DAV_2201 follows the published rule on N", "[loads]") {
  STATIC_REQUIRE(load_of({1, 40}, {13, 40}, DType::float32) == Load::broadcast_api);  // 160 B
  STATIC_REQUIRE(load_of({1, 37}, {13, 37}, DType::float32) == Load::row_copy);
}

TEST_CASE("The rule looks at the tile, not at the tensor", "[loads]") {
  // A tile holds 8128 floats: part of one row, then 8 rows of 1000.
  STATIC_REQUIRE(load_of({1, 10000}, {13, 10000}, DType::float32) == Load::copy);
  STATIC_REQUIRE(load_of({13, 1}, {13, 10000}, DType::float32) == Load::duplicate);
  STATIC_REQUIRE(load_of({13, 1}, {13, 1000}, DType::float32) == Load::broadcast_api);
}

TEST_CASE("Elsewhere on DAV_2201, long rows go by blocks and short ones are woven", "[loads]") {
  STATIC_REQUIRE(load_of({4, 1, 100}, {4, 5, 100}, DType::float32) == Load::block_copy);
  STATIC_REQUIRE(load_of({20, 1}, {20, 301}, DType::int8) == Load::block_copy);
  STATIC_REQUIRE(load_of({20, 1}, {20, 100}, DType::int64) == Load::block_copy);
  STATIC_REQUIRE(load_of({400, 1, 3}, {400, 5, 3}, DType::float32) == Load::weave);
}

TEST_CASE("Rows that no layout could pad are woven under a given buffer_num", "[loads]") {
  // 8127 rows of 2 halves would take 64 B each: 520128 B.
  STATIC_REQUIRE(load_of({8127, 1}, {8127, 2}, DType::float16, soc::dav_2201, test::buffers(6)) ==
                 Load::weave);
}

TEST_CASE("A scalar stays one value, unless the operator wants a tile", "[loads]") {
  STATIC_REQUIRE(load_of(Shape{}, {4, 8}, DType::float32) == Load::scalar);
  Problem problem = problem_of({Shape{}, {4, 8}});
  problem.expand_scalars = true;
  CHECK(test::planned(problem, soc::dav_3510).loads[0] == Load::duplicate);
}

TEST_CASE("NDDMA loops only if more than five axes are left after FuseAxis", "[loads]") {
  constexpr auto plan = make_plan(
      problem_of({{2, 2, 3, 2, 3, 2, 3, 2}, {2, 1, 3, 1, 3, 1, 3, 1}, {2, 2, 3, 1, 1, 2, 1, 2}}),
      soc::dav_3510);
  STATIC_REQUIRE(plan->sch_mode == 2);
  STATIC_REQUIRE(plan->loads[0] == Load::copy);
  STATIC_REQUIRE(plan->loads[1] == Load::nddma_loop);  // 8 axes
  STATIC_REQUIRE(plan->loads[2] == Load::nddma);       // 12, 6, 2, 3, 2
}

TEST_CASE("The dynamic Broadcast is used up to its limit of 65535", "[loads]") {
  Options options = test::buffers(1);
  options.force = Force::ub;
  CHECK(load_of({2, 1}, {2, 65535}, DType::int8, soc::dav_3510, options) == Load::ub_dynamic);
  CHECK(load_of({2, 1}, {2, 65536}, DType::int8, soc::dav_3510, options) == Load::nddma);
}

TEST_CASE("Under balanced, columns and short rows are read in one burst", "[loads]") {
  for (const Shape& source : {Shape{40000, 1}, Shape{1, 3}}) {
    CHECK(load_of(source, {40000, 3}, DType::float32, soc::dav_3510) == Load::nddma);
    CHECK(load_of(source, {40000, 3}, DType::float32, soc::dav_3510, test::balanced) ==
          Load::ub_dynamic);
    CHECK(load_of(source, {40000, 3}, DType::float32, soc::dav_2201, test::balanced) ==
          Load::weave);
  }
}
