#include "../support/catch.hpp"
#include "../support/oracles.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;
using test::problem_of;

TEST_CASE("Neighbours with one pattern merge, and axes of extent 1 go", "[collapse]") {
  // 4x1x8x2 against 1x1x8x2: the last two axes are alike for both inputs.
  constexpr auto collapsed = collapse(problem_of({{4, 1, 8, 2}, {8, 2}}));
  STATIC_REQUIRE(collapsed->output == Shape{4, 1, 8, 2});
  STATIC_REQUIRE(collapsed->dims == Dims{4, 16});
  STATIC_REQUIRE(collapsed->strides(0) == Dims{16, 1});
  STATIC_REQUIRE(collapsed->strides(1) == Dims{0, 1});
}

TEST_CASE("One element keeps one axis, with stride 1", "[collapse]") {
  constexpr auto collapsed = collapse(problem_of({Shape{}, {1, 1}}));
  STATIC_REQUIRE(collapsed->dims == Dims{1});
  STATIC_REQUIRE(collapsed->strides(0) == Dims{1});
}

TEST_CASE("An axis that every input is stretched along stays apart", "[collapse]") {
  Problem problem = problem_of({{1, 1, 4}, {1, 1, 4}});
  problem.output_shape = {3, 1, 4};
  const auto collapsed = collapse(problem);
  CHECK((collapsed->dims == Dims{3, 4}));
  CHECK((collapsed->strides(0) == Dims{0, 1}));
}

TEST_CASE("Any input can widen the output", "[collapse]") {
  STATIC_REQUIRE(collapse(problem_of({{1, 4}, {1, 4}, {3, 1}}))->output == Shape{3, 4});
}

TEST_CASE("Twenty-five axes plan if at most nine are left", "[collapse]") {
  Shape many;
  while (many.size() < max_rank) {
    many.push_back(2);
  }
  CHECK((collapse(problem_of({many, Shape{}}))->dims == Dims{1 << 25}));
  CHECK(
      collapse(problem_of({{2, 1, 2, 1, 2, 1, 2, 1, 2}, {2, 1, 2, 1, 2, 1, 2, 1}}))->dims.size() ==
      9);
}

TEST_CASE("An extent of 0 beats 1, however large the other axes are", "[collapse]") {
  STATIC_REQUIRE(collapse(problem_of({{1}, {0}}))->output == Shape{0});
  constexpr auto collapsed = collapse(problem_of({{INT64_MAX, INT64_MAX, 0}, {1}}));
  STATIC_REQUIRE(collapsed && collapsed->elems == 0);
}

TEST_CASE("A view's axes merge only where its strides continue", "[collapse]") {
  Problem problem = problem_of({{2, 4, 8}, {2, 4, 8}});
  problem.inputs[1].strides = {64, 16, 1};
  CHECK((collapse(problem)->dims == Dims{8, 8}));
  CHECK((collapse(problem)->strides(1) == Dims{16, 1}));
  problem.inputs[1].strides = {64, 16, 2};
  CHECK((collapse(problem)->dims == Dims{64}));
  CHECK((collapse(problem)->strides(1) == Dims{2}));
  problem.inputs[1].strides = {0, 0, 1};
  CHECK((collapse(problem)->strides(1) == Dims{0, 1}));
}

TEST_CASE("Views collapse in a constant expression too", "[collapse]") {
  constexpr Problem transposed{{{{4, 8}, DType::float32, {1, 4}}}};
  STATIC_REQUIRE(collapse(transposed)->strides(0) == Dims{1, 4});
}

TEST_CASE("Collapsed strides address the elements that naive broadcasting does", "[collapse]") {
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    const Problem problem = test::random_case(random, 600).problem;
    const auto collapsed = collapse(problem);
    REQUIRE(collapsed);
    std::int64_t wrong = 0;
    for (int input = 0; input < problem.inputs.size(); ++input) {
      const Dims strides = collapsed->strides(input);
      for (std::int64_t index = 0; index < collapsed->elems; ++index) {
        std::int64_t offset = 0;
        std::int64_t rest = index;
        for (int axis = strides.size() - 1; axis >= 0; --axis) {
          offset += rest % collapsed->dims[axis] * strides[axis];
          rest /= collapsed->dims[axis];
        }
        wrong +=
            offset != test::naive_offset(problem.inputs[input], collapsed->output, index) ? 1 : 0;
      }
    }
    REQUIRE(wrong == 0);
  }
}
