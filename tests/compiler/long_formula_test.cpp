// A long formula has to compile within each compiler's default limits on constant expressions.

#include <brctile/sim/check.hpp>

#include "../support/catch.hpp"

namespace long_formula {
namespace {

using namespace brctile;

constexpr int rounds = 200;

/// Each round is three calls.
template <class Number>
constexpr Number relaxed(Number x, Number y) {
  for (int round = 0; round < rounds; ++round) {
    x = (x + y) * 0.5 + round / 64.0;
  }
  return x;
}

/// Each round is three calls, and it would take a fourth node to read the root back as a number.
Value series(Value x, Scalar start) {
  Value sum = x;
  Value root = start;
  for (int round = 0; round < 520; ++round) {
    root = sqrt(root);
    sum = sum * x + root;
  }
  return sum;
}

}  // namespace

TEST_CASE("A formula is planned without reading numbers back if that would make it too long",
          "[long_formula]") {
  // At run time, because a formula of this length passes Clang's default limit.
  namespace formula = detail::formula;
  const formula::Graph graph = formula::Recorder<decltype(&series)>::record(series);
  const formula::Written written{graph, graph.nodes};
  const auto types = with_own_outputs(written, formula::all_inputs(DType::float32));
  CHECK(formula::needs_on(Arch::dav_2201, written, types).ok());
}

TEST_CASE("A formula of 600 steps compiles, and runs", "[long_formula]") {
  const sim::Checked checked =
      sim::check<relaxed<Value>, In<float, float>, Out<float>>(relaxed<double>);
  CAPTURE(checked.message);
  CHECK(checked.verdict == Verdict::pass);
}

}  // namespace long_formula
