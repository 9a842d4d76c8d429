// The tolerances, ranges and data that a user can give to a check, and the figures in its result.

#include <brctile/formula.hpp>
#include <numeric>
#include <set>

#include "../../examples/formulas/arithmetic.hpp"
#include "../support/operator_checks.hpp"

using namespace test;
using brctile::sim::Samples;
using brctile::sim::Tolerance;

namespace {

constexpr brctile::Value normalise(brctile::Value x, brctile::Value variance) {
  return x / sqrt(variance + 1e-5);
}

/// Adds 1.5 and 1.5 in float32, against a reference that is too high by `excess`.
brctile::sim::Checked sum_with_excess(double excess, Tolerance tolerance) {
  const std::vector<float> data = {1.5F};
  CheckOptions options;
  options.inputs[0] = options.inputs[1] = Samples::of(data);
  options.tolerance = tolerance;
  return check_in<formulas::add, float>([=](double x, double y) { return x + y + excess; },
                                        options);
}

}  // namespace

TEST_CASE("The manual's options pass", "[check_options]") {
  namespace sim = brctile::sim;
  const std::vector<float> activations = {-2.5F, 0, 0.125F, 7};

  sim::CheckOptions options;
  options.inputs[0] = sim::Samples::of(activations);
  options.inputs[1] = sim::Samples::between(0, 4);  // A variance is not negative.
  options.tolerance = sim::Tolerance::ulps(3);
  const sim::Checked checked = sim::check<normalise, In<float, float>, Out<float>>(
      [](double x, double variance) { return x / std::sqrt(variance + 1e-5); }, options);

  CHECK(pass_or_why(checked) == "pass");
  CHECK(checked.worst_error.ulps > 0.5);
  CHECK(checked.worst_error.ulps <= 3);
}

TEST_CASE("Each tolerance ends where it says", "[check_options]") {
  constexpr double ulp = 0x1p-22;  // Of a float32 between 2 and 4.
  const std::pair<Tolerance, double> limits[] = {
      {Tolerance::within(0, 0.01), 0.01},          {Tolerance::within(1e-3, 0), 3e-3},
      {Tolerance::within(1e-3, 2e-3), 5e-3},       {Tolerance::ulps(4), 4 * ulp},
      {Tolerance::vendor_standard(), 4 * 0x1p-13}, {Tolerance{}, 3 * 0x1p-20}};
  for (const auto& limit : limits) {
    CAPTURE(limit.second);
    CHECK(pass_or_why(sum_with_excess(0.98 * limit.second, limit.first)) == "pass");
    CHECK(fails(sum_with_excess(1.02 * limit.second, limit.first)));
  }
}

TEST_CASE("The vendor's standard lets a few small misses through", "[check_options]") {
  CheckOptions options = between(-5, 5);
  options.tolerance = Tolerance::vendor_standard();
  const auto with_misses = [&](int one_in, double size) {
    int calls = 0;
    return check_in<formulas::add, float>(
        [&](double x, double y) { return x + y + (++calls % one_in == 0 ? size : 0); }, options);
  };
  CHECK(pass_or_why(with_misses(200, 0.009)) == "pass");
  CHECK(fails(with_misses(50, 0.009)));
  CHECK(fails(with_misses(200, 0.011)));
}

TEST_CASE("The result has the worst error, whether it passes or fails", "[check_options]") {
  for (const double allowed : {0.0, 2.0}) {
    // The kernel gives 3, and the reference 4, where a float32's ULP is 2^-21.
    const auto checked = sum_with_excess(1, Tolerance::within(0, allowed));
    CHECK(checked.ok() == (allowed > 1));
    CHECK(same(checked.worst_error.absolute, 1.0));
    CHECK(same(checked.worst_error.relative, 0.25));
    CHECK(same(checked.worst_error.ulps, 0x1p21));
    CHECK(checked.compared > 10000);
  }
  const auto rounded = check_in<formulas::mul, half>(std::multiplies<>());
  CHECK(same(rounded.worst_error.ulps, 0.5));
  CHECK(rounded.worst_error.relative <= 0x1p-11);
}

TEST_CASE("An input keeps to its own range, and gets all of its own data", "[check_options]") {
  std::vector<int32_t> data(9000);
  std::iota(data.begin(), data.end(), 100);
  CheckOptions options;
  options.inputs[0] = Samples::between(1.5, 9);
  options.inputs[1] = Samples::of(data);
  std::set<int32_t> seen[2];
  const auto recording = [&](int32_t x, int32_t y) {
    seen[0].insert(x);
    seen[1].insert(y);
    return x + y;
  };
  CHECK(pass_or_why(check_in<formulas::add, int32_t>(recording, options)) == "pass");
  CHECK(seen[0] == std::set<int32_t>{2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(seen[1] == std::set<int32_t>(data.begin(), data.end()));
}

TEST_CASE("A mistake in the options is named", "[check_options]") {
  const auto with_samples = [](int input, Samples samples) {
    CheckOptions options;
    options.inputs[input] = samples;
    return pass_or_why(
        check_in<formulas::add, int32_t>([](int64_t x, int64_t y) { return x + y; }, options));
  };
  const std::vector<double> none;
  const std::vector<double> fractions = {1, 2.5};
  CHECK(with_samples(1, Samples::between(3, 2)) == "input 1: its range from 3 to 2 is empty");
  CHECK(with_samples(0, Samples::between(0.25, 0.5)) ==
        "input 0: its range from 0.25 to 0.5 holds no int32");
  CHECK(with_samples(0, Samples::of(none)) == "input 0: its data is empty");
  CHECK(with_samples(0, Samples::of(fractions)) == "input 0: its data has 2.5, which is no int32");
  CHECK(with_samples(2, Samples::between(0, 1)) ==
        "input 2: it has samples, but there are only 2 inputs");
  CHECK(contains(pass_or_why(sum_with_excess(0, Tolerance::ulps(-1))), "-1"));
}

TEST_CASE("Options can be constants", "[check_options]") {
  constexpr CheckOptions options{-1, 1, false, 7, {}, Tolerance::ulps(2)};
  constexpr CheckOptions as_in_release_1_1{-1, 1, false, 8};
  STATIC_REQUIRE(as_in_release_1_1.seed == 8);
  STATIC_REQUIRE(options.seed == 7);
}
