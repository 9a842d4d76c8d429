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

}  // namespace

TEST_CASE("A formula of 600 steps compiles, and runs", "[long_formula]") {
  const sim::Checked checked =
      sim::check<relaxed<Value>, In<float, float>, Out<float>>(relaxed<double>);
  CAPTURE(checked.message);
  CHECK(checked.verdict == Verdict::pass);
}

}  // namespace long_formula
