// What the adapter and explain make of whole rows.

#include <brctile/cann.hpp>
#include <brctile/format.hpp>
#include <brctile/formula.hpp>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"
#include "register/op_def_registry.h"

namespace rows_on_host {
namespace {

using namespace brctile;
using platform_ascendc::PlatformAscendC;
using test::contains;
using Extents = std::vector<std::int64_t>;

/// Its first output is the one per row.
constexpr Values<2> centred(Value x, Value y) { return {row_max(x), y - row_max(x)}; }
constexpr Value dot(Value x, Value y) { return row_sum(x * y); }

// By number, as the build may define CANN's names as macros.
constexpr auto float_code = static_cast<ge::DataType>(0);

template <auto Formula>
Result<Plan> plan_in(gert::TilingContext context,
                     cann::Declared declared = cann::Declared::ignore_contiguous) {
  fe::PlatFormInfos platform;
  context.platform = &platform;
  return cann::plan<PlatformAscendC, Formula>(context, declared);
}

gert::TilingContext call(const std::vector<Extents>& inputs, const std::vector<Extents>& outputs) {
  gert::TilingContext context;
  for (const Extents& shape : inputs) {
    context.input(shape, float_code);
  }
  for (const Extents& shape : outputs) {
    context.output(shape, float_code);
  }
  return context;
}

std::string shown(const Result<Plan>& plan) {
  return plan.ok() ? fmt::format("{}", plan->output) : test::text_of(plan.error());
}

}  // namespace

TEST_CASE("An output per row is inferred with the last extent 1", "[cann]") {
  const auto inferred = [](const Extents& x, const Extents& y) {
    gert::InferShapeContext context{{{x}, {y}}, {{}, {}}};
    REQUIRE(cann::infer_shape<centred>(context).ok());
    return std::vector<Extents>{context.outputs[0].dims, context.outputs[1].dims};
  };
  CHECK(inferred({8}, {3, 1}) == std::vector<Extents>{{3, 1}, {3, 8}});
  CHECK(inferred({-1, -1}, {1}) == std::vector<Extents>{{-1, 1}, {-1, -1}});
  CHECK(inferred({-2}, {8}) == std::vector<Extents>{{-2}, {-2}});
  CHECK(inferred({}, {}) == std::vector<Extents>{{}, {}});
}

TEST_CASE("The broadcast shape comes from all tensors but the outputs per row", "[cann]") {
  CHECK(shown(plan_in<dot>(call({{8}, {3, 1}}, {{3, 1}}))) == "3x8");
  CHECK(shown(plan_in<dot>(call({{}, {}}, {{1}}))) == "scalar");
  CHECK(shown(plan_in<centred>(call({{8}, {1}}, {{3, 1}, {3, 8}}))) == "3x8");
  // Without outputs, the operator updates its inputs.
  CHECK(shown(plan_in<centred>(call({{3, 1}, {3, 8}}, {}))) == "3x8");
}

TEST_CASE("An output per row of a wrong shape is refused with the cause", "[cann]") {
  const auto refusal = [](const Extents& output) {
    return shown(plan_in<dot>(call({{3, 8}, {8}}, {output})));
  };
  CHECK(refusal({3, 8}) ==
        "output 0, axis 1: extent 8; expected 1, because this output has one element for each row, "
        "so it has the broadcast shape with a last extent of 1");
  CHECK(contains(refusal({3}), "output 0: rank 1; expected 2, because"));
  CHECK(contains(refusal({1, 1}), "output 0, axis 0: extent 1; expected 3, because"));
  CHECK(plan_in<centred>(call({{3, 8}, {3, 8}}, {})).error().code == Errc::per_row_shape);
  CHECK(plan_in<dot>(call({{3, 8}, {7}}, {{3, 1}})).error().code == Errc::shape_mismatch);
}

TEST_CASE("An output per row may be a view, unless CANN may have copied it", "[cann]") {
  const auto with_view_of = [](const Extents& input) {
    gert::TilingContext context;
    context.view(input, {9, 1}, float_code)
        .input({8}, float_code)
        .output_view({3, 1}, {9, 1}, float_code);
    return plan_in<dot>(context, cann::Declared::auto_contiguous);
  };
  CHECK(explain_operands(*with_view_of({3, 8})).at(2).strides == Dims{9, 0});
  CHECK(with_view_of({3, 1}).error().code == Errc::output_may_be_copy);
}

TEST_CASE("explain says how many rows a tile has, or how many passes a row takes", "[format]") {
  const auto explained = [](const Shape& shape, std::int64_t cores) {
    const Problem problem = test::problem_of({shape, shape});
    return explain(*make_plan<centred>(problem, test::with_cores(soc::dav_2201, cores)));
  };
  const std::string whole = explained({3, 37}, 1);
  CHECK(contains(whole, "the formula reduces along each row"));
  CHECK(contains(whole, "3 rows of 37 elements, 64 apart"));
  CHECK(contains(whole, "output 0: 1 run of 12 B"));
  // Two inputs and an output have two buffers each, and 6 * 8192 floats are more than UB holds.
  // 100000 / 4096 is 24.4.
  const std::string pieces = explained({5, 100000}, 2);
  CHECK(contains(pieces, "passes        = 2"));
  CHECK(contains(pieces, "block_former  = ceil(5 rows / 2) * 25 pieces = 75"));
  CHECK(contains(pieces, "needed in 1 of the 2 passes"));
  CHECK(contains(pieces, "output 0: 1 run of 4 B (DataCopyPad), once for each row"));
  CHECK(!contains(whole + pieces, "two axes"));
}

}  // namespace rows_on_host
