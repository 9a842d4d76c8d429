// Plans with whole rows, for a hand-written step and for a formula.

#include <brctile/device/kernel.hpp>
#include <brctile/inspect.hpp>
#include <brctile/replan.hpp>
#include <brctile/stored.hpp>

#include "../../examples/formulas/rows.hpp"
#include "row_launch.hpp"

namespace row_tests::plans {
namespace {

using formulas::quantize_tokens;
using formulas::rms_norm;
using test::problem_of;
using test::text_of;

template <AscendC::HardEvent Event>
__aicore__ inline void wait_for() {
  const AscendC::TEventID id = GetTPipePtr()->FetchEventID(Event);
  AscendC::SetFlag<Event>(id);
  AscendC::WaitFlag<Event>(id);
}

struct DivideBySum {
  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    const auto x = tile.input<float>(0);
    const auto sum = tile.temporary<float>(0);
    for (int row = 0; row < tile.rows(); ++row) {
      const int first = row * tile.row_pitch();
      AscendC::ReduceSum(sum, x[first], sum, tile.row_length());
      wait_for<AscendC::HardEvent::V_S>();
      const float inverse = 1 / sum.GetValue(0);
      wait_for<AscendC::HardEvent::S_V>();
      AscendC::Muls(tile.output<float>(0)[first], x[first], inverse, tile.row_length());
    }
  }
};

Problem with_whole_rows(const Shape& shape) {
  Problem problem = problem_of({shape});
  problem.temporaries = {DType::float32};
  problem.whole_rows = true;
  return problem;
}

sim::Report divide_by_sums(const Plan& plan, std::vector<float>& x) {
  sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
  GM_ADDR address = chip.output(x.data(), static_cast<int64_t>(x.size()));
  const auto tiling = *make_tiling_data<1>(plan);
  return chip.launch(plan.used_cores(), [&] {
    AscendC::TPipe pipe;
    device::for_each_tile(pipe, tiling, {address}, {address}, DivideBySum{});
  });
}

constexpr Value count_positive(Value x) { return row_sum(x > 0); }
constexpr Value count_as_floats(Value x) { return row_sum(cast(x > 0, DType::float32)); }
constexpr Values<4> four_kinds(Value x, Scalar scale, Index<0> row) {
  return {row_max(x) * scale, row_max(x) + row, scale * 2.0, if_floating(x, row_sum(x), 0)};
}
constexpr Halves as_parts(Value x) { return {row_max(x), row_min(x)}; }

}  // namespace

TEST_CASE("Whole rows keep the last axis, and each starts on a block", "[rows]") {
  // Without whole rows, the three axes would become one. Five floats are padded to eight.
  constexpr Plan plan = [] {
    Problem problem = problem_of({{6, 7, 5}});
    problem.whole_rows = true;
    return *make_plan(problem, soc::dav_2201);
  }();
  STATIC_REQUIRE(plan.dims == Dims{42, 5});
  STATIC_REQUIRE(plan.row_pitch == 8);
  STATIC_REQUIRE(plan.tile_dims() == Dims{42, 5});
  STATIC_REQUIRE(plan.max_elem_num == 42 * 8);
  STATIC_REQUIRE(plan.passes == 1);
  CHECK_FALSE(is_on_two_axes(plan));
  CHECK(test::planned(with_whole_rows({5}), soc::dav_2201).dims == Dims{1, 5});
  CHECK(test::planned(with_whole_rows({5, 1}), soc::dav_2201).dims == Dims{5, 1});
  CHECK(test::planned(with_whole_rows({}), soc::dav_2201).dims == Dims{1, 1});
}

TEST_CASE("A hand-written step gets the rows of its tile", "[rows]") {
  for (SocSpec chip : {soc::dav_2201, soc::dav_3510}) {
    chip.cores = 2;
    chip.ub_bytes = 2048;
    // Row r has 1, 1 and 2^r - 2, so its sum is 2^r.
    std::vector<float> x;
    std::vector<float> expected;
    for (int row = 0; row < 69; ++row) {
      const float sum = std::ldexp(1.0F, row % 20 + 2);
      x.insert(x.end(), {1, 1, sum - 2});
      expected.insert(expected.end(), {1 / sum, 1 / sum, (sum - 2) / sum});
    }
    const Plan plan = test::planned(with_whole_rows({69, 3}), chip);
    CHECK(plan.block_former > 2);
    CHECK_THAT(divide_by_sums(plan, x).message, test::is_empty());
    CHECK(x == expected);
    Problem cut = with_whole_rows({69, 3});
    cut.whole_rows = false;
    CHECK(test::contains(divide_by_sums(test::planned(cut, chip), x).message,
                         "the plan cuts rows: set Problem::whole_rows"));
  }
}

TEST_CASE("Rows that cannot be planned get an error that names the cause", "[rows]") {
  CHECK(text_of(make_plan<quantize_tokens>(problem_of({{3, 0}}), soc::dav_2201).error()) ==
        "output, axis 1: a row has 0 elements; a reduction needs at least 1");
  CHECK(make_plan<quantize_tokens>(problem_of({{0, 0}}), soc::dav_2201).ok());
  CHECK(make_plan<quantize_tokens>(problem_of({{0, 3}}), soc::dav_2201)->fused_product == 0);

  // An element takes two buffers for each tensor, and the temporary: 20 B. 196352 / 20 is 9817.
  const Error too_long = make_plan(with_whole_rows({2, 10000}), soc::dav_2201).error();
  CHECK(too_long.code == Errc::row_too_long);
  CHECK(too_long.found == 10000);
  CHECK((too_long.expected > 9500 && too_long.expected <= 9817));
  CHECK(make_plan(with_whole_rows({2, too_long.expected}), soc::dav_2201).ok());

  // If no row fits, however short, the fault is not that of the row.
  SocSpec tiny = soc::dav_2201;
  tiny.ub_bytes = 64;
  const Error no_room = make_plan(with_whole_rows({2, 10000}), tiny).error();
  CHECK(no_room.code == Errc::ub_too_small);
  tiny.ub_bytes = no_room.expected;
  CHECK(make_plan(with_whole_rows({2, 1}), tiny).ok());

  CHECK(text_of(make_plan(with_whole_rows({2, 9}), soc::dav_2201, test::buffers(4)).error()) ==
        "buffer_num 4; whole rows need brctile's own buffers, so leave it 0");
  CHECK(text_of(make_plan<count_positive>(problem_of({{2, 9}}), soc::dav_2201).error()) ==
        "row_sum or row_mean takes floats, and gets bool; cast its operand to float32");
  CHECK(make_plan<count_as_floats>(problem_of({{2, 9}}, DType::int8), soc::dav_2201).ok());

  Problem as_the_output = problem_of({{2, 9}});
  as_the_output.output_shape = {2, 1};
  CHECK(text_of(make_plan<count_as_floats>(as_the_output, soc::dav_2201).error()) ==
        "input 0, axis 1: extent 9 does not broadcast to the declared output's extent 1; "
        "output_shape is the broadcast "
        "shape, also if an output has one element for each row");

  const Plan plan = *make_plan<quantize_tokens>(problem_of({{2, 9}}), soc::dav_2201);
  CHECK(text_of(make_one_axis_data<1>(plan).error()) ==
        "this struct cannot hold a reduction; use device::TilingFor<F>");
}

TEST_CASE("An output is per row if only reductions tie it to the tensors", "[rows]") {
  STATIC_REQUIRE(graph_of<four_kinds>.per_row_outputs == 0b1001);
  STATIC_REQUIRE(graph_of<as_parts>.per_row_outputs == 0);
  const Plan plan = *make_plan<quantize_tokens>(problem_of({{4, 9}}), soc::dav_2201);
  CHECK(plan.output == Shape{4, 9});
}

TEST_CASE("A row that fits UB is read once, and a longer one once for each pass", "[rows]") {
  const auto reads = [](const Written& graph, int64_t length, int gains) {
    const Tensor x = tensor_of({2, length}, {1}, DType::float16);
    Call call{&graph, {x}, {x}, test::with_cores(soc::dav_2201, 1)};
    call.inputs.resize(1 + gains, tensor_of({length}, {1}, DType::float16));
    const int passes = call.plan()->passes;
    return std::vector<int64_t>{passes, call.run().gm_read_bytes / 2};
  };
  // Two rows, and the gain once.
  CHECK(reads(graph_of<rms_norm>, 8192, 1) == std::vector<int64_t>{1, 3 * 8192});
  // Both rows twice, and the gain for the last pass of each.
  CHECK(reads(graph_of<rms_norm>, 16384, 1) == std::vector<int64_t>{2, 6 * 16384});
  CHECK(reads(graph_of<formulas::log_softmax>, 16384, 0) == std::vector<int64_t>{3, 6 * 16384});
}

TEST_CASE("Stored rows are opened, planned again, and refused if they are damaged", "[rows]") {
  using Tiling = device::TilingFor<quantize_tokens>;
  const auto again = [](const Tiling& stored) {
    return replan<quantize_tokens, In<float>, Out<std::int8_t, float>>(stored, soc::dav_3510);
  };
  for (const Shape& shape : {Shape{3, 5, 70}, Shape{3, 90000}, Shape{1}, Shape{0, 4}}) {
    Problem problem = problem_of({shape});
    problem.outputs = {DType::int8, DType::float32};
    const Plan plan = *make_plan<quantize_tokens>(problem, soc::dav_2201);
    const Tiling stored = *make_tiling_for<quantize_tokens>(plan);
    CHECK(text_of(read_tiling<Tiling>(&stored, sizeof stored).error()) == "no error");
    REQUIRE(text_of(again(stored).error()) == "no error");
    CHECK(again(stored)->dims == plan.dims);
    if (plan.elems != 0) {
      Tiling damaged = stored;
      ++damaged.walk.row_passes;
      CHECK(read_tiling<Tiling>(&damaged, sizeof damaged).error().code == Errc::stored_format);
      damaged = stored;
      damaged.operands[2].is_per_row = 0;
      CHECK(read_tiling<Tiling>(&damaged, sizeof damaged).error().code == Errc::stored_format);
    }
  }
  // These bytes have one axis, so they no longer say where a row ends.
  Problem plain = problem_of({{3, 70}});
  plain.outputs = {DType::int8, DType::float32};
  const Tiling merged = *make_view_tiling_data<1, 2>(test::planned(plain, soc::dav_2201));
  CHECK(again(merged).error().code == Errc::stored_formula);
}

}  // namespace row_tests::plans
