// Permuted tensors: the order of the axes, and tiles on two axes.

#include <brctile/format.hpp>
#include <brctile/inspect.hpp>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

namespace layouts {
namespace {

using namespace brctile;
using Axes = FixedList<int, max_rank>;
using test::balanced;
using test::contains;
using test::planned;

constexpr DType f16 = DType::float16;

constexpr Problem in_any_order(Input x, Input y, Shape output_strides = {}) {
  Problem problem{{x, y}};
  problem.output_strides = {output_strides};
  problem.any_order = true;
  return problem;
}

constexpr Problem plus_transpose(std::int64_t rows, std::int64_t columns) {
  return in_any_order({{rows, columns}, f16}, {{rows, columns}, f16, {1, rows}});
}

constexpr Shape channels_last(const Shape& nchw) {
  return {nchw[1] * nchw[2] * nchw[3], 1, nchw[3] * nchw[1], nchw[1]};
}

/// All that a kernel gets.
std::string tiling_bytes(const Plan& plan) {
  const device::TilingData<2> tiling = *make_tiling_data<2>(plan);
  return {reinterpret_cast<const char*>(&tiling), sizeof tiling};
}

/// The cost, over that of dense tensors of the same shapes.
double cost_ratio(Problem problem, const SocSpec& chip) {
  const double cost = measure(planned(problem, chip, balanced)).cost.total();
  problem.inputs[0].strides = problem.inputs[1].strides = problem.output_strides[0] = {};
  return cost / measure(planned(problem, chip, balanced)).cost.total();
}

}  // namespace

TEST_CASE("Tensors that share a permutation get the plan of dense ones", "[layouts]") {
  const Shape nchw{32, 64, 56, 56};
  const Shape square{4096, 4096};
  for (const SocSpec& chip : {soc::dav_2201, soc::dav_3510}) {
    const Plan image = planned(
        in_any_order({nchw, f16, channels_last(nchw)}, {{64, 1, 1}, f16}, channels_last(nchw)),
        chip, balanced);
    CHECK(image.output == nchw);
    CHECK(image.axis_order() == Axes{0, 2, 3, 1});
    CHECK(image.dims == Dims{32 * 56 * 56, 64});
    const Plan nhwc = planned(test::problem_of({{32, 56, 56, 64}, {64}}, f16), chip, balanced);
    CHECK(nhwc.axis_order() == Axes{0, 1, 2, 3});
    CHECK((tiling_bytes(image) == tiling_bytes(nhwc)));

    const Input transposed{square, f16, {1, 4096}};
    const Plan matrix = planned(in_any_order(transposed, transposed, {1, 4096}), chip, balanced);
    CHECK(is_one_axis(matrix));
    CHECK((tiling_bytes(matrix) ==
           tiling_bytes(planned(test::problem_of({square, square}, f16), chip, balanced))));
  }
}

TEST_CASE("The axes are sorted before they are counted against the limit of nine", "[layouts]") {
  Shape shape;
  Shape reversed;
  for (int axis = 0; axis < 12; ++axis) {
    shape.push_back(2);
    reversed.push_back(std::int64_t{1} << axis);
  }
  const Problem problem = in_any_order({shape, f16, reversed}, {{}, f16}, reversed);
  CHECK(planned(problem, soc::dav_2201, balanced).dims == Dims{4096});
  CHECK(make_plan(problem, soc::dav_2201).error().code == Errc::collapsed_rank);
}

TEST_CASE("An axis of extent 1 keeps its place, whatever its stride is", "[layouts]") {
  const Problem problem = in_any_order({{5, 1, 7}, f16}, {{}, f16}, {1, 99, 5});
  const Plan plan = planned(problem, soc::dav_2201, balanced);
  CHECK(plan.axis_order() == Axes{2, 1, 0});
  CHECK(plan.dims == Dims{7, 5});
  CHECK(plan.strides(0) == Dims{1, 7});
}

TEST_CASE("Only a step that allows any order, under balanced with derived buffers, gets one",
          "[layouts]") {
  const Problem allowed = in_any_order({{300, 500}, f16}, {{300, 500}, f16, {1, 300}}, {1, 300});
  const auto is_reordered = [](const Problem& problem, const Options& options) {
    const Plan plan = planned(problem, soc::dav_2201, options);
    CHECK(is_on_two_axes(plan) == (plan.axis_order() == Axes{1, 0}));
    return is_on_two_axes(plan);
  };
  CHECK(is_reordered(allowed, balanced));
  CHECK(!is_reordered(allowed, {}));
  CHECK(!is_reordered(allowed, {Policy::balanced, 12}));
  Problem in_order = allowed;
  in_order.any_order = false;
  CHECK(!is_reordered(in_order, balanced));
}

TEST_CASE("A TileWalk refuses a plan that it cannot describe", "[layouts]") {
  const Input transposed{{300, 500}, f16, {1, 300}};
  for (const Problem& problem :
       {plus_transpose(300, 500), in_any_order(transposed, transposed, {1, 300})}) {
    CHECK(test::text_of(make_tile_walk<2>(planned(problem, soc::dav_2201, balanced)).error()) ==
          "the plan has whole rows, or follows permuted tensors in their own order, which a "
          "TileWalk cannot "
          "describe; plan with a given buffer_num");
  }
}

TEST_CASE("A transposed input costs at most 1.5 times a dense one", "[layouts]") {
  for (const SocSpec& chip : {soc::dav_2201, soc::dav_3510}) {
    CHECK(cost_ratio(plus_transpose(4096, 4096), chip) <= 1.5);
    CHECK(cost_ratio(plus_transpose(1001, 3003), chip) <= 1.5);
  }
}

TEST_CASE("The tile serves the transposed input, and not one whose outer axes are swapped",
          "[layouts]") {
  const Input swapped{{32, 256, 256}, f16, {256, 8192, 1}};
  const Input transposed{{32, 256, 256}, f16, {65536, 1, 256}};
  for (const SocSpec& chip : {soc::dav_2201, soc::dav_3510}) {
    CHECK(cost_ratio(in_any_order(swapped, transposed), chip) <= 1.5);
    CHECK(cost_ratio(in_any_order(transposed, swapped), chip) <= 1.5);
  }
}

TEST_CASE("With three innermost axes, no tensor moves element by element", "[layouts]") {
  const Problem problem =
      in_any_order({{32, 256, 256}, f16, {65536, 1, 256}}, {{32, 256, 256}, f16, {1, 8192, 32}});
  for (const SocSpec& chip : {soc::dav_2201, soc::dav_3510}) {
    const Dims tile = planned(problem, chip, balanced).tile_dims();
    CHECK(*std::min_element(tile.begin(), tile.end()) >= 4);
    CHECK(cost_ratio(problem, chip) <= 7);
  }
}

TEST_CASE("A change between NHWC and NCHW costs at most twice as much as none", "[layouts]") {
  for (const SocSpec& chip : {soc::dav_2201, soc::dav_3510}) {
    for (const Shape& nchw : {Shape{32, 3, 224, 224}, Shape{1, 3, 1080, 1920},
                              Shape{32, 64, 56, 56}, Shape{1, 64, 56, 56}}) {
      CAPTURE(chip.arch, nchw[0], nchw[1]);
      const Input bias{{nchw[1], 1, 1}, f16};
      CHECK(cost_ratio(in_any_order({nchw, f16, channels_last(nchw)}, bias), chip) <= 2);
      CHECK(cost_ratio(in_any_order({nchw, f16}, bias, channels_last(nchw)), chip) <= 2);
    }
  }
}

TEST_CASE("A span of memory is not read eight times to save a transpose", "[layouts]") {
  // A piece of one row has every eighth element of its span.
  Problem problem{{{{448, 8, 3000}, DType::float32, {24000, 1, 8}}}};
  problem.any_order = true;
  const Plan plan = planned(problem, soc::dav_2201, balanced);
  CHECK(plan.loads[0] == Load::transpose);
  // In the caller's order, the plan's cost has at least the 8 * 4 B that each element then takes.
  problem.any_order = false;
  const Plan in_order = planned(problem, {Arch::dav_2201, 1, 65536}, balanced);
  REQUIRE(in_order.loads[0] == Load::span_gather);
  REQUIRE(in_order.ub_split_axis == 2);
  CHECK(measure(in_order).cost.total() >= 448.0 * 8 * 3000 * (32 + 4));
}

TEST_CASE("A tile on two axes is planned at compile time", "[layouts]") {
  constexpr auto plan = make_plan(plus_transpose(4096, 4096), soc::dav_2201, {Policy::balanced});
  STATIC_REQUIRE(plan->loads[0] == Load::copy);
  STATIC_REQUIRE(plan->loads[1] == Load::transpose);
  // Both operands move in runs of 128 B or more.
  STATIC_REQUIRE(plan->tile_dims()[0] >= 64);
  STATIC_REQUIRE(plan->tile_dims()[1] >= 64);
  // This one sorts the axes, folds one, and turns twice.
  constexpr Shape nchw{8, 3, 224, 224};
  constexpr Problem image = in_any_order({nchw, f16}, {{3, 1, 1}, f16}, channels_last(nchw));
  constexpr auto folded = make_plan(image, soc::dav_2201, {Policy::balanced});
  CHECK((tiling_bytes(*folded) == tiling_bytes(planned(image, soc::dav_2201, balanced))));
}

TEST_CASE("The work of the cores is that of their tiles, counted one by one", "[layouts]") {
  const Plan plan = planned(plus_transpose(1001, 3003), soc::dav_2201, balanced);
  const Dims tile = plan.tile_dims();
  REQUIRE(1001 % tile[0] != 0);
  REQUIRE(3003 % tile[1] != 0);
  std::vector<std::int64_t> work(plan.block_num);
  std::int64_t number = 0;
  for (std::int64_t row = 0; row < 1001; row += tile[0]) {
    for (std::int64_t column = 0; column < 3003; column += tile[1]) {
      work.at(core_of_tile(plan, number++)) +=
          std::min(tile[0], 1001 - row) * std::min(tile[1], 3003 - column) * 2 + 1536;
    }
  }
  CHECK(number == plan.fused_product);
  for (std::int64_t core = 0; core < plan.block_num; ++core) {
    CHECK(work_of_core(plan, core) == work[core]);
  }
}

TEST_CASE("with_policy sorts the axes, or puts them back, as make_plan does", "[layouts]") {
  int sorted = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    const Shape shape = test::random_shape(random, 100000);
    Input y = test::random_input(random, shape);
    y.strides = test::random_permutation(random, y.shape);
    const Shape strides = test::random_permutation(random, shape);
    const Problem problem = in_any_order({shape, f16, strides}, y, strides);
    const Plan plans[] = {planned(problem, soc::dav_2201, {}),
                          planned(problem, soc::dav_2201, balanced)};
    REQUIRE((tiling_bytes(*with_policy(plans[0], Policy::balanced)) == tiling_bytes(plans[1])));
    REQUIRE((tiling_bytes(*with_policy(plans[1], Policy::reference)) == tiling_bytes(plans[0])));
    sorted += plans[0].axis_order() != plans[1].axis_order() ? 1 : 0;
  }
  CHECK(sorted > 100);
}

TEST_CASE("Huge permuted tensors get a plan, and no count overflows", "[layouts]") {
  // Each input has just under 2^40 bytes.
  Problem problem = plus_transpose(700001, 700003);
  CHECK(is_on_two_axes(planned(problem, soc::dav_3510, balanced)));
  problem.output_shape = {4000000, 700001, 700003};
  CHECK(measure(planned(problem, soc::dav_3510, balanced)).imbalance < 1.01);
}

TEST_CASE("explain shows the order of the axes, and a tile on two axes", "[layouts]") {
  const Problem problem = in_any_order({{64, 128}, f16}, {{64, 128}, f16, {1, 64}}, {1, 64});
  const std::string text = explain(planned(problem, {Arch::dav_2201, 1, 196352}, balanced));
  // All of it fits one tile. The output's rows are the input's columns, of 64 halves.
  for (const char* line :
       {"The axes are taken in the order 1, 0", "chose a tile on two axes",
        "tile_dims     = 128x64",
        "input 0: transpose, 1 run of 16384 B (DataCopyPad; 1 turn by TransDataTo5HD; Copy)",
        "input 1: copy, 1 run of 16384 B", "output 0: 1 run of 16384 B (DataCopyPad)"}) {
    CAPTURE(text, line);
    CHECK(contains(text, line));
  }
}

}  // namespace layouts
