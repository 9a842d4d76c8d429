// The calls, the buffers and the barriers of small formulas, worked out with a pencil.

#include "typed_formula.hpp"

using namespace test;

namespace {

/// For float32 inputs on DAV_3510, with every input hoisted that has a stage.
template <class Lambda>
std::string hoisted_listing(Lambda lambda) {
  const compiler::Graph graph = compiler::Recorder<decltype(+lambda)>::record(lambda);
  const compiler::Written written{graph, graph.nodes};
  compiler::ElementTypes types;
  std::fill_n(types.inputs, written.inputs, compiler::float32);
  std::fill_n(types.outputs, written.outputs, compiler::float32);
  const compiler::Program program = lower(written, types, Arch::dav_3510).program;
  return "\n" + program_text(program, program.work.hoistable);
}

}  // namespace

TEST_CASE("A chain of calls stays in one temporary, with a barrier before each link",
          "[schedule]") {
  const TypedFormula chain([](Value x) { return exp(x * 2) + 1; }, {DType::float32});
  CHECK(chain.listing_on(Arch::dav_2201) == R"(
  tmp0 = Muls(in0, 2), float32
  PipeBarrier
  tmp0 = Exp(tmp0), float32
  PipeBarrier
  out0 = Adds(tmp0, 1), float32
  tmp0 has 4 B for each element
)");
  CHECK_FALSE(contains(chain.listing_on(Arch::dav_3510), "PipeBarrier"));
}

TEST_CASE("Calls that share no buffer have no barrier between them", "[schedule]") {
  const TypedFormula pair([](Value x, Value y) { return exp(x) * sqrt(y); },
                          {DType::float32, DType::float32});
  CHECK(pair.listing_on(Arch::dav_2201) == R"(
  tmp0 = Exp(in0), float32
  tmp1 = Sqrt(in1), float32
  PipeBarrier
  out0 = Mul(tmp0, tmp1), float32
  tmp0 has 4 B for each element
  tmp1 has 4 B for each element
)");
}

TEST_CASE("A buffer is written only after a barrier has ended the calls that read it",
          "[schedule]") {
  const TypedFormula twice(
      [](Value x) {
        return Values<2>{exp(x) + 1, sqrt(x) + 1};
      },
      {DType::float32});
  CHECK(twice.listing_on(Arch::dav_2201) == R"(
  tmp0 = Exp(in0), float32
  PipeBarrier
  out0 = Adds(tmp0, 1), float32
  PipeBarrier
  tmp0 = Sqrt(in0), float32
  PipeBarrier
  out1 = Adds(tmp0, 1), float32
  tmp0 has 4 B for each element
)");
}

TEST_CASE("The deeper operand goes first, so that fewer results wait", "[schedule]") {
  const TypedFormula nested([](Value x) { return exp(x) + (x * 3 + (sqrt(x) + abs(x))); },
                            {DType::float32});
  CHECK(nested.listing_on(Arch::dav_3510) == R"(
  tmp0 = Sqrt(in0), float32
  tmp1 = Abs(in0), float32
  tmp0 = Add(tmp0, tmp1), float32
  tmp1 = Muls(in0, 3), float32
  tmp0 = Add(tmp1, tmp0), float32
  tmp1 = Exp(in0), float32
  out0 = Add(tmp1, tmp0), float32
  tmp0 has 4 B for each element
  tmp1 has 4 B for each element
)");
}

TEST_CASE("Select leaves UB free on DAV_2201, and its result never overwrites its mask",
          "[schedule]") {
  const auto doubled_choice = [](Value x, Value y) { return where(x < y, x, 0) * 2; };
  CHECK(
      TypedFormula(doubled_choice, {DType::int8, DType::int8})
          .listing_on(Arch::dav_3510)
          .find("\n  tmp0 = Compare(in0, in1, LT), int8\n  tmp1 = Select(in0, 0, tmp0), int8\n") ==
      0);
  const TypedFormula of_floats(doubled_choice, {DType::float32, DType::float32});
  CHECK(contains(of_floats.listing_on(Arch::dav_2201), "8192 B of UB are left free"));
  CHECK_FALSE(contains(of_floats.listing_on(Arch::dav_3510), "left free"));
}

TEST_CASE("Each output is written by a call of its own", "[schedule]") {
  const TypedFormula repeated([](Value x) { return Values<3>{x, -x, -x}; }, {DType::float16});
  CHECK(repeated.listing_on(Arch::dav_3510) == R"(
  out0 = Or(in0), float16
  out1 = Muls(in0, -1), float16
  out2 = Or(out1), float16
  It needs no temporary
)");
}

TEST_CASE("Literals are folded, equal terms are shared, and numbers take no vector call",
          "[schedule]") {
  const TypedFormula folded(
      [](Value x, Scalar s, Attribute a) {
        return where(Value(1) < 2, x * 1, log(x)) * (Value(0.5) + 2) + (s * a + 1);
      },
      {DType::float32, DType::float32});
  const std::string listing = folded.listing_on(Arch::dav_3510);
  CAPTURE(listing);
  CHECK(listing.find("\n  tmp0 = Muls(in0, 2.5), float32\n  out0 = Adds(tmp0, number") == 0);
  CHECK(TypedFormula([](Value x) { return exp(x) * exp(x); }, {DType::float32})
            .listing_on(Arch::dav_3510)
            .find("\n  tmp0 = Exp(in0), float32\n  out0 = Mul(tmp0, tmp0)") == 0);
}

TEST_CASE("Each call runs as seldom as its inputs allow", "[schedule]") {
  CHECK(hoisted_listing([](Value x, Value y, Scalar s) { return x * (exp(y) + sqrt(s)); }) == R"(
 Once for each core
  small0 = Duplicate(in2), float32
  small0 = Sqrt(small0), float32
  number2 = the first element of small0
 Before in1 is broadcast
  tmp0 = Exp(in1), float32
  in1.result0 = Adds(tmp0, number2), float32
 For each tile
  out0 = Mul(in0, in1.result0), float32
  tmp0 has 4 B for each element
)");
}

TEST_CASE("A stage hands on its input too if a tile reads that", "[schedule]") {
  CHECK(hoisted_listing([](Value x, Value y) { return x * exp(y) + y; }) == R"(
 Before in1 is broadcast
  in1.result0 = Or(in1), float32
  in1.result1 = Exp(in1), float32
 For each tile
  tmp0 = Mul(in0, in1.result1), float32
  out0 = Add(tmp0, in1.result0), float32
  tmp0 has 4 B for each element
)");
}

TEST_CASE("A mask is not broadcast, but computed again from a result", "[schedule]") {
  CHECK(hoisted_listing([](Value x, Value y) { return where(exp(y) < 2, x, 0); }) == R"(
 Before in1 is broadcast
  in1.result0 = Exp(in1), float32
 For each tile
  tmp1 = Compares(in1.result0, 2, LT), float32
  out0 = Select(in0, 0, tmp1), float32
  tmp0 has 4 B for each element
  tmp1 has 1 B for each element
)");
}

TEST_CASE("An input has no stage if its work is an output, or gives more than 4 results",
          "[schedule]") {
  const auto as_output = [](Value x, Value y) { return Values<2>{exp(y), x * sqrt(exp(y))}; };
  CHECK_FALSE(contains(hoisted_listing(as_output), "Before"));
  const auto four = [](Value x, Value y) { return ((x * (y + 1) + (y + 2)) * (y + 3)) + (y + 4); };
  CHECK(contains(hoisted_listing(four), "in1.result3 = Adds(in1, 4)"));
  const auto five = [](Value x, Value y) {
    return (((x * (y + 1) + (y + 2)) * (y + 3)) + (y + 4)) * (y + 5);
  };
  CHECK_FALSE(contains(hoisted_listing(five), "Before"));
}

TEST_CASE("A formula that needs too many temporaries or steps is refused", "[schedule]") {
  // All terms are made for the first output, and each waits for the second.
  const auto waiting = [](Value x) {
    Values<2> sums{x, x};
    for (int i = 2; i < 20; ++i) {
      sums = {sums[0] + x * i, sums[1] - x * i};
    }
    return sums;
  };
  CHECK(TypedFormula(waiting, {DType::float32}).listing_on(Arch::dav_3510) ==
        "the formula needs more than 16 temporaries; split it into two operators");
  const auto long_chain = [](Value x) {
    for (int i = 0; i < 100; ++i) {
      x = tanh(x);
    }
    return x;
  };
  CHECK(TypedFormula(long_chain, {DType::float32}).listing_on(Arch::dav_3510) ==
        "the formula needs more than 2047 steps; split it into two operators");
}

TEST_CASE("A formula's needs do not depend on the room in which the host lowers it", "[schedule]") {
  // The lengths lie on both sides of the room that the host tries first.
  for (int length = 1; length < 80; ++length) {
    std::vector<compiler::Node> nodes(compiler::max_nodes);
    compiler::Draft draft({}, nodes.data(), compiler::max_nodes);
    const Value x = placeholder(draft, compiler::Op::input);
    Value chain = x;
    for (int i = 0; i < length; ++i) {
      chain = chain * x + 1;
    }
    add_result(draft, length % 2 == 0 ? chain + x : tanh(chain) + x);
    const compiler::Written written{draft, nodes.data(), 0};
    const auto types = with_own_outputs(written, compiler::all_inputs(DType::float16));
    const auto needs = needs_on(Arch::dav_2201, written, types);
    CAPTURE(length);
    REQUIRE(needs.ok());
    CHECK(needs->temporaries.size() == lower(written, types, Arch::dav_2201).program.temporaries);
  }
}
