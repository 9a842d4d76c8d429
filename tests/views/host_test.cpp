// Planning with parts, indices and strided outputs: shapes, errors, formats and the adapter.

#include <brctile/cann.hpp>
#include <brctile/format.hpp>
#include <brctile/replan.hpp>
#include <cstring>
#include <set>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"
#include "register/op_def_registry.h"

namespace view_planning {
namespace {

using namespace brctile;
using platform_ascendc::PlatformAscendC;
using test::contains;
using test::problem_of;
using test::text_of;

constexpr Value gated(Value bias, Halves x) { return x[0] * x[1] + bias; }
constexpr Pairs turned(Pairs x, Value c) { return {x[1] * c, x[0]}; }
constexpr Pairs woven(Halves x, Value c) { return {x[1] * c, x[0]}; }
constexpr Value ramp(Index<1> position, Value x) { return x + position; }
constexpr Pairs labelled(Value x, Index<0> position) { return {position, x}; }
constexpr Values<2> step(Value w, Value m, Value g) { return {{w - m, m + g}}; }

// By number, as the build may define CANN's names as macros.
constexpr auto float32_code = static_cast<ge::DataType>(0);

template <auto Formula>
std::string refusal(const Problem& problem) {
  return text_of(make_plan<Formula>(problem, soc::dav_2201).error());
}

constexpr Problem writing(Problem problem, const FixedList<Shape, max_outputs>& strides) {
  problem.output_strides = strides;
  return problem;
}

std::string output_refusal(const Shape& strides) {
  return text_of(make_plan(writing(problem_of({{4, 8}}), {strides}), soc::dav_2201).error());
}

template <auto Formula>
std::string inferred(std::vector<gert::Shape> inputs) {
  gert::InferShapeContext context{std::move(inputs), {{}}};
  const Error error = cann::infer_shape<Formula>(context);
  return error.ok() ? fmt::format("{}", fmt::join(context.outputs[0].dims, ",")) : text_of(error);
}

}  // namespace

TEST_CASE("A part is a view, and the plan's output is the whole tensor", "[parts]") {
  constexpr Plan plan = *make_plan<turned>(problem_of({{8, 32, 128}, {8, 1, 64}}), soc::dav_3510);
  STATIC_REQUIRE(plan.output == Shape{8, 32, 128});
  STATIC_REQUIRE(plan.elems == 8 * 32 * 64);
  STATIC_REQUIRE(plan.strides(1) == Dims{4096, 128, 2});
  STATIC_REQUIRE(plan.loads[1] == Load::paired);
  CHECK((make_plan<gated>(problem_of({{5}, {3, 10}}), soc::dav_2201)->output == Shape{3, 5}));
  CHECK((make_plan<turned>(problem_of({{4, 0}, {1}}), soc::dav_2201)->output == Shape{4, 0}));
}

TEST_CASE("The two parts of an output get one type", "[parts]") {
  const Plan plan = *make_plan<labelled>(problem_of({{4}}, DType::float16), soc::dav_2201);
  for (const OperandText& operand : explain_operands(plan)) {
    CHECK(operand.dtype == (operand.tensor < 0 ? DType::int32 : DType::float16));
  }
}

TEST_CASE("The axis of an index survives the collapse, and the others merge", "[parts]") {
  const Plan plan = *make_plan<ramp>(problem_of({{2, 3, 4, 5}}), soc::dav_2201);
  CHECK((plan.dims == Dims{2, 3, 20}));
  CHECK((plan.strides(0) == Dims{0, 1, 0}));
}

TEST_CASE("Axes merge only where a strided output goes on without a gap", "[views]") {
  const Problem slice = writing(problem_of({{2, 3, 4, 5}}), {{120, 40, 5, 1}});
  CHECK((collapse(slice)->dims == Dims{6, 20}));
  CHECK(is_one_axis(test::planned(writing(slice, {{60, 20, 5, 1}}), soc::dav_2201)));
  CHECK(is_one_axis(test::planned(writing(slice, {Shape{}}), soc::dav_2201)));
}

TEST_CASE("Errors about parts and indices name the caller's tensor and value", "[errors]") {
  CHECK(refusal<gated>(problem_of({{1}, {4, 7}})) ==
        "input 1, axis 1: the last extent is 7; Halves needs an even one");
  CHECK(refusal<turned>(problem_of({Shape{}, {1}})) ==
        "input 0: the last extent is 1; Pairs needs an even one");
  Problem declared = problem_of({{4, 8}, {4}});
  declared.output_shape = {4, 9};
  CHECK(refusal<turned>(declared) ==
        "output 0, axis 1: the last extent is 9; Pairs needs an even one");
  CHECK(refusal<turned>(problem_of({{4, 8}, {8}})) ==
        "input 1, axis 0: extent 8 must be 1 or 4, after Pairs has halved a last extent");
  CHECK(refusal<turned>(problem_of({{4, 8}})) == "1 inputs; the formula takes 2");
  CHECK(refusal<turned>({{{{4, 8}}, {{4}, DType::float64}}}).find("input 1: dtype float64") == 0);
  CHECK(refusal<turned>({{{{4, 8}, DType::float32, {8, -1}}, {{4}}}}) ==
        "input 0, axis 1: stride -1 is negative; make the input contiguous");
  CHECK(refusal<turned>(problem_of({{4, 8}, {3, 4}})) ==
        "input 1, axis 0: extent 3 must be 1 or 4");
  CHECK(contains(refusal<turned>(problem_of({{2}, {INT64_MAX / 2 + 5}}, DType::int8)), "overflow"));
  CHECK(contains(inferred<turned>({{{2}}, {{INT64_MAX / 2 + 5}}}), "overflow"));
  CHECK(refusal<ramp>(problem_of({{9}})) ==
        "Index<1> names an axis that the broadcast shape lacks; its rank is 1");
  CHECK(refusal<ramp>(problem_of({{1, 2147483648}})) ==
        "output, axis 1: extent 2147483648 is too long for an Index, which is an int32; expected "
        "at most 2147483647, so split the axis in two");
}

TEST_CASE("Errors about an output's strides name the output and the value", "[errors]") {
  CHECK(output_refusal({1}) == "output 0: 1 strides; expected one for each of its 2 axes");
  CHECK(output_refusal({-8, 1}) ==
        "output 0, axis 0: stride -8 is negative; make the output contiguous");
  CHECK(output_refusal({0, 1}) ==
        "output 0, axis 0: stride 0 makes two elements overlap; give each its own place");
  CHECK(contains(output_refusal({7, 1}), "output 0, axis 0: stride 7 makes two elements overlap"));
  CHECK(contains(output_refusal({INT64_MAX, 1}), "spreads the view over 1099511627776 bytes"));
  CHECK(collapse(writing(problem_of({{20000, 20000}}), {{20001, 20000}})).error().code ==
        Errc::output_may_overlap);
  const Problem three = problem_of({{4}, {4}, {4}});
  CHECK(refusal<step>(writing(three, {{2}})) ==
        "output_strides has 1 entries; expected none, or 2");
  CHECK(contains(refusal<step>(writing(three, {{2}, {0}})), "output 1, axis 0: stride 0"));
  // Each part alone would do, but the odd elements of one row are the even ones of the next.
  CHECK(contains(refusal<turned>(writing(problem_of({{2, 8}, {1}}), {{1, 1}})), "overlap"));
}

TEST_CASE("An output is refused exactly if two of its elements overlap", "[views]") {
  int interleaved = 0;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    test::Random random(seed);
    Shape shape;
    Shape strides;
    std::vector<std::int64_t> offsets = {0};
    for (std::int64_t rank = random.between(1, 4); rank > 0; --rank) {
      shape.push_back(random.between(1, 4));
      strides.push_back(random.between(0, 24));
      for (std::size_t i = 0, count = offsets.size() * (shape.back() - 1); i < count; ++i) {
        offsets.push_back(offsets[i] + strides.back());
      }
    }
    const bool overlaps =
        std::set<std::int64_t>(offsets.begin(), offsets.end()).size() != offsets.size();
    CAPTURE(seed);
    REQUIRE(collapse(writing(problem_of({shape}), {strides})).error().code ==
            (overlaps ? Errc::output_overlap : Errc::none));
    interleaved += !overlaps && shape.size() == 4 ? 1 : 0;
  }
  CHECK(interleaved > 100);
}

TEST_CASE("A plan that is given to the wrong struct says which to use", "[errors]") {
  const Plan strided = test::planned(writing(problem_of({{8}}), {{2}}), soc::dav_2201);
  CHECK_FALSE(is_one_axis(strided));
  CHECK(make_tiling_data<1>(strided).ok());
  CHECK(make_tile_walk<1>(strided).error().code == Errc::output_view);
  CHECK(make_one_axis_data<1>(strided).error().code == Errc::output_view);

  // Both halves are dense here, and only their addresses differ.
  const Plan halves = *make_plan<gated>(problem_of({{4}, {8}}), soc::dav_2201);
  CHECK_FALSE(is_one_axis(halves));
  CHECK(text_of(make_one_axis_data<3>(halves).error()) ==
        "input 1: this struct cannot hold Halves; use device::TilingFor<F>");
  const Plan indexed = *make_plan<ramp>(problem_of({{4, 8}}), soc::dav_2201);
  CHECK(contains(text_of(make_tile_walk<2>(indexed).error()), "cannot hold Index"));

  const Plan pairs = *make_plan<turned>(problem_of({{8}, {4}}), soc::dav_2201);
  CHECK(text_of(make_tiling_for<woven>(pairs).error()) ==
        "the plan was not made for this formula; name the same formula in make_plan");
  CHECK(make_tiling_for<woven>(strided).error().code == Errc::other_formula);
  CHECK(make_tiling_for<woven>(Plan{}).error().code == Errc::not_a_plan);
  CHECK(text_of(make_view_tiling_data<3, 1>(pairs).error()) ==
        "the plan has 2 outputs; the tiling struct holds 1, so use a ViewTilingData with more");
}

TEST_CASE("A formula's tiling data has a record for each part", "[views]") {
  STATIC_REQUIRE(std::is_same_v<device::TilingFor<turned>, device::ViewTilingData<3, 2>>);
}

TEST_CASE("Bytes with parts that are planned again stay the same", "[replan]") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    test::Random random(seed);
    Shape shape = test::random_shape(random, 100000);
    const Shape other = test::random_input(random, shape).shape;
    shape[shape.size() - 1] *= 2;
    const Problem problem =
        writing({{{shape, DType::float32, test::random_strides(random, shape)}, {other}}},
                {test::random_output_strides(random, shape)});
    const SocSpec spec = seed % 2 == 0 ? soc::dav_2201 : soc::dav_3510;
    const auto stored = *make_tiling_for<turned>(*make_plan<turned>(problem, spec));
    const Result<Plan> again = replan<turned, In<float, float>, Out<float>>(stored, spec);
    CAPTURE(seed);
    REQUIRE(text_of(again.error()) == "no error");
    const auto bytes = *make_tiling_for<turned>(*again);
    REQUIRE(std::memcmp(&bytes, &stored, sizeof stored) == 0);
    REQUIRE(replan<turned, In<float, half>, Out<float>>(stored, spec).error().code ==
            Errc::stored_formula);
  }
}

TEST_CASE("explain names the parts, the indices and the stores", "[parts]") {
  const Problem problem = writing(problem_of({{6, 20}, {10}}), {{24, 1}});
  const std::string text = explain(problem, *make_plan<woven>(problem, soc::dav_2201));
  CAPTURE(text);
  CHECK(contains(text, "  input 0, second half: strides 20x1, from element 10\n"));
  CHECK(contains(text, "  input 1: strides 0x1\n"));
  CHECK(contains(text, "  output 0, even elements: 6 runs of 80 B (Gather joins the pairs"));
  CHECK(contains(explain(*make_plan<ramp>(problem_of({{4, 8}}), soc::dav_3510)),
                 "Index<1> is broadcast inside UB"));
}

TEST_CASE("The output's shape is inferred from the formula", "[cann]") {
  CHECK(inferred<gated>({{{1}}, {{4, 10}}}) == "4,5");
  CHECK(inferred<gated>({{{1}}, {{4, -1}}}) == "4,-1");
  CHECK(inferred<turned>({{{4, -1}}, {{7, 1, 3}}}) == "7,4,6");
  CHECK(inferred<turned>({{{4, -1}}, {{1}}}) == "4,-1");
  CHECK(inferred<turned>({{{-2}}, {{3}}}) == "-2");
  CHECK(inferred<ramp>({{{-2}}}) == "-2");
  CHECK(inferred<step>({{{4, 1}}, {{3}}, {{1}}}) == "4,3");
  CHECK(contains(inferred<ramp>({{{5}}}), "Index<1> names an axis"));
  CHECK(contains(inferred<gated>({{{1}}, {{4, 9}}}), "input 1, axis 1: the last extent is 9"));
  CHECK(contains(inferred<turned>({{{4, 8}}, {{8}}}), "input 1, axis 0: extent 8 must be 1 or 4"));
}

TEST_CASE("The adapter reads an output's strides, unless CANN may have copied it", "[cann]") {
  gert::TilingContext context;
  context.input({4, 8}, float32_code)
      .output({4, 8}, float32_code)
      .output_view({4, 8}, {9, 1}, float32_code);
  for (const auto declared : {cann::Declared::unknown, cann::Declared::auto_contiguous}) {
    const Result<Problem> problem = cann::read_problem(context, declared);
    CHECK((problem->output_strides == FixedList<Shape, max_outputs>{{}, {9, 1}}));
  }
  context.inputs[0] = context.outputs[1];
  CHECK(cann::read_problem(context, cann::Declared::ignore_contiguous).ok());
  CHECK(text_of(cann::read_problem(context, cann::Declared::auto_contiguous).error())
            .find("output 1: it is a view with the strides of input 0") == 0);
}

TEST_CASE("An operator without outputs updates its first inputs", "[cann]") {
  fe::PlatFormInfos platform;
  gert::TilingContext context;
  context.platform = &platform;
  context.view({4, 8}, {16, 1}, float32_code).input({4}, float32_code);
  const auto declared = cann::Declared::ignore_contiguous;
  CHECK((cann::read_problem(context, declared)->output_strides[0] == Shape{16, 1}));
  CHECK((cann::plan<PlatformAscendC, turned>(context, declared)->output == Shape{4, 8}));
  CHECK(text_of(cann::plan<PlatformAscendC, woven>(context, declared).error()) ==
        "input 0: it is updated in place, so it must be cut into the same parts as output 0");
  CHECK(cann::read_problem(context, cann::Declared::auto_contiguous).error().code ==
        Errc::output_may_be_copy);

  context.inputs.pop_back();
  context.view({4, 8}, {1, 4}, float32_code).input({8}, float32_code);
  const auto tiling = make_tiling_for<step>(*cann::plan<PlatformAscendC, step>(context, declared));
  CHECK(tiling->operands[3].strides[0] == 16);
  CHECK(tiling->operands[4].strides[1] == 4);
}

}  // namespace view_planning
