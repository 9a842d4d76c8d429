// What a formula costs, what the host refuses, and what each chip supports.

#include <brctile/cann.hpp>
#include <brctile/format.hpp>
#include <cstring>
#include <future>

#include "../../examples/formulas/arithmetic.hpp"
#include "../../examples/formulas/optimizers.hpp"
#include "../support/operator_checks.hpp"
#include "register/op_def_registry.h"

using namespace brctile;
using test::contains;
using test::problem_of;
using test::text_of;

namespace {

constexpr Value all_but_division(Value x, Value y) {
  return where(x < y || x == y, maximum(x + y, x - y), x * y) / y;
}
constexpr Value bitwise(Value x, Value y) { return (x ^ y) >> 1; }
constexpr Value divided(Value x, Value y) { return floor_divide(x, y); }

struct Tiling {
  device::TilingData<2> broadcast;
};

/// A row of the table in the docs: the types that a chip refuses.
template <auto Formula>
std::string refused_row(const std::string& operations) {
  std::string row = "| " + operations + " |";
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    std::string refused;
    for (const DType dtype : {DType::boolean, DType::int8, DType::uint8, DType::int16,
                              DType::uint16, DType::int32, DType::uint32, DType::int64,
                              DType::uint64, DType::float16, DType::bfloat16, DType::float32}) {
      if (!make_plan<Formula>(problem_of({{8}, {8}}, dtype), spec).ok()) {
        refused += (refused.empty() ? "" : ", ") + std::string(name_of(dtype));
      }
    }
    row += " " + (refused.empty() ? "-" : refused) + " |";
  }
  return row;
}

}  // namespace

TEST_CASE("A float16 Add is one call, with the tiles of a hand-written step", "[formula_host]") {
  const Problem problem = problem_of({{1 << 24}, {1 << 24}}, DType::float16);
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    const auto plan = make_plan<formulas::add>(problem, spec);
    CHECK(plan->internal.signature.temporaries.empty());
    CHECK(plan->ub_former == test::planned(problem, spec, test::balanced).ub_former);
    CAPTURE(explain(*plan));
    CHECK(contains(explain(*plan),
                   "its vector calls\n  out0 = Add(in0, in1), float16\n  It needs no temporary\n"));
  }
}

TEST_CASE("Addcmul needs two temporaries, and Adam gets large tiles", "[formula_host]") {
  const Shape large{1 << 24};
  const auto addcmul = make_plan<formulas::addcmul>(
      problem_of({large, large, large, Shape{}}, DType::float16), soc::dav_2201);
  CHECK(addcmul->internal.signature.temporaries.size() == 2);
  const Shape one{1};
  const auto adam = make_plan<formulas::adam_apply_one>(
      problem_of({large, large, large, large, one, one, one, one, one, one}), soc::dav_2201);
  REQUIRE(text_of(adam.error()) == "no error");
  CHECK(adam->ub_former >= 2600);
}

TEST_CASE("What the compiler lowers equals what the host would", "[formula_host]") {
  const auto& graph = detail::formula::Recorded<formulas::addcmul>::graph;
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32}) {
      for (const DType output : {dtype, DType::int32}) {
        Problem problem = problem_of({{1 << 20}, {1 << 20}, {1 << 20}, Shape{}}, dtype);
        problem.outputs = {output};
        const auto plan = make_plan<formulas::addcmul>(problem, spec);
        const auto at_run_time = detail::formula::needs_for(graph, detail::types_of(*plan));
        CHECK(plan->internal.signature.temporaries == at_run_time->temporaries);
        CHECK(plan->internal.signature.formula_hash == at_run_time->formula_hash);
        CHECK(plan->internal.signature.outputs[0] == output);
      }
    }
  }
}

TEST_CASE("The adapter's plan for a launch equals make_plan's, from several threads",
          "[formula_host]") {
  // The rank of an input decides the output's type too, and float64 is refused.
  const auto differences = [] {
    int count = 0;
    for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510, soc::dav_2201}) {
      for (const DType second : {DType::float16, DType::float32, DType::int64, DType::float64}) {
        for (const Shape& shape : {Shape{}, Shape{300}}) {
          const Problem problem{{{{70, 300}, DType::float16}, {shape, second}}};
          const Result<Plan> found = cann::plan<divided>(problem, spec);
          const Result<Plan> expected = make_plan<divided>(problem, spec);
          const auto bytes = *make_tiling_for<divided>(*found);
          const auto expected_bytes = *make_tiling_for<divided>(*expected);
          count += text_of(found.error()) != text_of(expected.error()) ||
                   std::memcmp(&bytes, &expected_bytes, sizeof bytes) != 0;
        }
      }
    }
    return count;
  };
  std::future<int> threads[4];
  for (std::future<int>& thread : threads) {
    thread = std::async(std::launch::async, differences);
  }
  for (std::future<int>& thread : threads) {
    CHECK(thread.get() == 0);
  }
}

TEST_CASE("A function of the library is a formula too", "[formula_host]") {
  CHECK(make_plan<brctile::sigmoid<>>(problem_of({{8}}), soc::dav_2201).ok());
}

TEST_CASE("The host names what does not suit a formula", "[formula_host]") {
  const SocSpec spec = soc::dav_2201;
  CHECK(make_plan<formulas::add>(problem_of({{8}}), spec).error().code == Errc::formula_inputs);
  CHECK(make_plan<bitwise>(problem_of({{8}, {8}}), spec).error().code == Errc::formula_operation);
  CHECK(make_plan<formulas::add>(problem_of({{8}, {8}}, DType::float64), spec).error().code ==
        Errc::formula_dtype);
  CHECK(make_plan<formulas::addcmul>(problem_of({{8}, {8}, {8}, {8}}), spec).error().code ==
        Errc::not_a_scalar);
  const std::string refusal =
      text_of(make_plan<formulas::mod>(problem_of({{8}, {8}}, DType::int64), spec).error());
  CAPTURE(refusal);
  CHECK(contains(refusal, "fmod"));
  CHECK(contains(refusal, "int64"));
  CHECK(contains(refusal, "2201"));
}

TEST_CASE("FormulaOptions keep a formula's policy, and explain says so", "[formula_host]") {
  const Problem problem = problem_of({{128, 768}, {768}}, DType::float16);
  const SocSpec soc = soc::dav_2201;
  brctile::FormulaOptions options;
  options.l2_bypass = brctile::L2Bypass::off;
  const auto plan = brctile::make_plan<formulas::add>(problem, soc, options);
  CHECK(plan->used_cores() == 43);
  CHECK(plan->options.l2_bypass == L2Bypass::off);
  CHECK_FALSE(contains(explain(*plan), "would do better"));

  const auto plain = make_plan<formulas::add>(problem, soc, Options{});
  CHECK(plain->used_cores() == 7);
  CHECK(contains(explain(*plain), "would do better: 43 cores"));
  CHECK(contains(explain(*plain), "FormulaOptions"));
}

TEST_CASE("Empty braces are a formula's default options", "[formula_host]") {
  const Problem problem = problem_of({{128, 768}, {768}}, DType::float16);
  CHECK(make_plan<formulas::add>(problem, soc::dav_2201, {})->used_cores() == 43);
  CHECK(make_plan<formulas::add>(problem, soc::dav_2201, {Policy::reference})->used_cores() == 7);
  CHECK(make_plan<formulas::add>(problem, soc::dav_2201, {Policy::balanced, 0, 512})
            ->options.extra_size == 512);

  using Platform = platform_ascendc::PlatformAscendC;
  constexpr auto float16_code = static_cast<ge::DataType>(1);
  constexpr auto declared = cann::Declared::auto_contiguous;
  const auto adjust = [](Problem& /*problem*/) {};
  fe::PlatFormInfos platform;
  gert::TilingContext context;
  context.input({128, 768}, float16_code).input({768}, float16_code).platform = &platform;
  const auto cores_of = [&](const Result<Tiling*>& tiling) {
    return tiling.ok() ? context.block_dim : 0;
  };
  constexpr auto member = &Tiling::broadcast;
  CHECK(cann::plan<Platform, formulas::add>(context, declared, {}, adjust)->used_cores() == 43);
  CHECK(cores_of(cann::tile<Platform, formulas::add>(context, member, declared, {}, adjust)) == 43);
  CHECK(cores_of(cann::tile<Platform, formulas::add>(context, member, {}, adjust)) == 43);
  CHECK(cores_of(cann::tile<Platform, formulas::add>(context, member, {})) == 43);
  CHECK(cores_of(cann::tile<Platform, formulas::add>(context, member, {}, Options{})) == 7);
  CHECK(cores_of(cann::tile<Platform, formulas::add>(context, member, Options{}, adjust)) == 7);
  CHECK(cores_of(cann::tile<Platform, formulas::add>(context, member, {Policy::reference})) == 7);
}

TEST_CASE("For a formula, Input::scalar only checks the shape", "[formula_host]") {
  Problem problem = problem_of({{999}, {1}});
  problem.inputs[1].scalar = true;
  CHECK(make_plan<formulas::add>(problem, soc::dav_2201)->loads[1] == Load::duplicate);
  problem.inputs[0].scalar = true;
  CHECK(make_plan<formulas::add>(problem, soc::dav_2201).error().code == Errc::not_a_scalar);
  CHECK(contains(test::read_file(BRCTILE_SOURCE_DIR "/docs/api.md"),
                 "For a formula it only checks the shape"));
}

TEST_CASE("A view is refused until its declaration is known", "[formula_host]") {
  fe::PlatFormInfos platform;
  gert::TilingContext context;
  context.view({13, 37}, {64, 1}, {}).input({37}, {}).output({13, 37}, {}).platform = &platform;
  using Platform = platform_ascendc::PlatformAscendC;
  CHECK(cann::tile<Platform, formulas::add>(context, &Tiling::broadcast).error().code ==
        Errc::undeclared_view);
  CHECK(cann::tile<Platform, formulas::add>(context, &Tiling::broadcast,
                                            cann::Declared::ignore_contiguous)
            .ok());
}

TEST_CASE("A formula takes a strided output from the adapter", "[formula_host]") {
  gert::TilingContext context;
  context.input({13, 37}, {}).input({37}, {}).output_view({13, 37}, {64, 1}, {});
  const Result<Plan> plan = make_plan<formulas::add>(*cann::read_problem(context), soc::dav_2201);
  CHECK(make_tiling_for<formulas::add>(*plan)->operands[2].strides[0] == 64);
}

TEST_CASE("A kernel traps if the host planned another formula, or other types", "[formula_host]") {
  const auto launch = [](const Result<Plan>& plan) {
    const std::vector<float> x(8, 1);
    std::vector<float> z(8);
    sim::Device chip(Arch::dav_2201, plan->soc.ub_bytes);
    GM_ADDR in = chip.input(x.data(), 8);
    GM_ADDR out = chip.output(z.data(), 8);
    return chip
        .launch(1,
                [&] {
                  AscendC::TPipe pipe;
                  device::run<formulas::add, In<float, float>, Out<float>>(
                      pipe, *make_tiling_data<2>(*plan), {in, in}, {out});
                })
        .message;
  };
  const Problem floats = problem_of({{8}, {8}});
  CHECK(launch(make_plan<formulas::add>(floats, soc::dav_2201)).empty());
  CHECK(contains(launch(make_plan<formulas::mul>(floats, soc::dav_2201)), "formula"));
  CHECK(contains(
      launch(make_plan<formulas::add>(problem_of({{8}, {8}}, DType::int32), soc::dav_2201)),
      "formula"));
}

TEST_CASE("sim::check reports a wrong element, and a refusal", "[formula_host]") {
  const auto wrong = sim::check<formulas::add, In<float, float>, Out<float>>(std::minus<>());
  CHECK(wrong.verdict == Verdict::fail);
  CHECK(contains(wrong.message, "element"));
  const auto refused = sim::check<formulas::mod, In<std::int64_t, std::int64_t>, Out<std::int64_t>>(
      std::modulus<>());
  CHECK(refused.on_2201 == Verdict::refused);
  CHECK(refused.on_3510 == Verdict::pass);
}

TEST_CASE("The docs list the types that each chip refuses", "[formula_host]") {
  const std::string page = test::read_file(BRCTILE_SOURCE_DIR "/docs/formulas.md");
  for (const std::string& row :
       {refused_row<all_but_division>("Arithmetic, comparisons, `minimum`, `maximum` and `where`"),
        refused_row<bitwise>("Bitwise operations and shifts"),
        refused_row<divided>("`floor_divide`, `trunc_divide`, `fmod`, `remainder`"),
        refused_row<formulas::power>("`pow` with an exponent that is not a literal")}) {
    CAPTURE(row);
    CHECK(contains(page, row));
  }
}
