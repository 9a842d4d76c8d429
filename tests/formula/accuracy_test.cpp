// Each function's largest error in float32, against the C library in double, on both chips.

#include <algorithm>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/device.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <vector>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

namespace accuracy {
namespace {

using brctile::Value;
using Floats = std::vector<float>;

constexpr float endless = std::numeric_limits<float>::infinity();

struct Range {
  float low = 0;
  float high = 0;
};

constexpr Range everything{-endless, endless};

struct Row {
  const char* name;
  Floats (*kernel)(const brctile::SocSpec& chip, const Floats& x, const Floats& y);
  double (*exact)(double x, double y);
  double ulps;
  Range x = everything;
  Range y{};
};

template <auto Function>
constexpr Value of_two(Value x, [[maybe_unused]] Value y) {
  if constexpr (std::is_invocable_v<decltype(Function), Value>) {
    return Function(x);
  } else {
    return Function(x, y);
  }
}

template <auto Function>
Floats kernel(const brctile::SocSpec& chip, const Floats& x, const Floats& y) {
  const auto count = static_cast<std::int64_t>(x.size());
  const auto plan =
      brctile::make_plan<of_two<Function>>(test::problem_of({{count}, {count}}), chip);
  const auto tiling = *brctile::make_tiling_data<2>(*plan);
  Floats z(x.size());
  brctile::sim::Device device(chip.arch, chip.ub_bytes);
  GM_ADDR inputs[] = {device.input(x.data(), count), device.input(y.data(), count)};
  GM_ADDR outputs[] = {device.output(z.data(), count)};
  const auto report = device.launch(plan->used_cores(), [&] {
    AscendC::TPipe pipe;
    brctile::device::run<of_two<Function>, brctile::In<float, float>, brctile::Out<float>>(
        pipe, tiling, inputs, outputs);
  });
  CAPTURE(report.message);
  REQUIRE(report.ok());
  return z;
}

#define FUNCTION(name, exact)     \
#name, kernel < brctile::name>, \
      [](double x, [[maybe_unused]] double y) -> double { return exact; }

constexpr Range moderate{-1e3F, 1e3F};

const Row rows[] = {
    {FUNCTION(abs, std::fabs(x)), 0},
    {FUNCTION(floor, std::floor(x)), 0},
    {FUNCTION(ceil, std::ceil(x)), 0},
    {FUNCTION(trunc, std::trunc(x)), 0},
    {FUNCTION(sqrt, std::sqrt(x)), 0.5},
    {FUNCTION(exp, std::exp(x)), 1},
    {FUNCTION(log, std::log(x)), 1},
    {FUNCTION(sigmoid, 1 / (1 + std::exp(-x))), 3, {-87, endless}},
    {FUNCTION(erf, std::erf(x)), 8},
    {FUNCTION(tanh, std::tanh(x)), 7},
    {FUNCTION(fmod, std::fmod(x, y)), 0, moderate, {0x1p-12F, endless}},
    {FUNCTION(floor_divide, std::floor(x / y)), 0, moderate, {0x1p-12F, 1e30F}},
    {FUNCTION(trunc_divide, std::trunc(static_cast<float>(x / y))), 0, everything, everything},
    {FUNCTION(pow, std::pow(x, y)), 160, moderate, {-10, 10}},
};

#undef FUNCTION

/// The floats in order, as integers.
std::int64_t rank_of(float number) {
  std::int32_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits < 0 ? std::int64_t{std::numeric_limits<std::int32_t>::min()} - bits : bits;
}

float at_rank(std::int64_t rank) {
  const auto bits = static_cast<std::uint32_t>(std::abs(rank));
  float number = 0;
  std::memcpy(&number, &bits, sizeof number);
  return rank < 0 ? -number : number;
}

/// The range's ends and its special values come first, `repeat` times each. Of the others, a third
/// is spread over all exponents, a third over the sizes that are common, and a third is whole.
Floats samples_of(Range range, std::size_t repeat, std::size_t count, test::Random& random) {
  const bool is_everything = std::isinf(range.low) && std::isinf(range.high);
  const float special[] = {range.low,
                           range.high,
                           0.0F,
                           -0.0F,
                           1,
                           -1,
                           0.5,
                           -0.5,
                           2,
                           -2,
                           3,
                           -3,
                           is_everything ? std::nanf("") : range.low};
  Floats samples;
  while (samples.size() < count) {
    const std::size_t at = samples.size();
    const float common =
        at_rank(random.between(rank_of(0x1p-4F), rank_of(16))) * random.pick({1.F, -1.F});
    const float any = at_rank(random.between(rank_of(range.low), rank_of(range.high)));
    const float sample = at < std::size(special) * std::size(special)
                             ? special[at / repeat % std::size(special)]
                             : random.pick({any, common, std::round(common)});
    const bool is_subnormal = std::fpclassify(sample) == FP_SUBNORMAL;
    samples.push_back(sample < range.low || sample > range.high || is_subnormal ? range.high
                                                                                : sample);
  }
  return samples;
}

/// A zero, an infinity and a NaN have to be the C library's. Results below 1e-30 are not measured.
double ulps_between(float result, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (std::fpclassify(exact) == FP_ZERO || !std::isfinite(rounded)) {
    const bool is_same = std::isnan(exact) ? std::isnan(result)
                                           : rank_of(result) == rank_of(rounded) &&
                                                 std::signbit(result) == std::signbit(exact);
    return is_same ? 0 : endless;
  }
  const double unit = std::fabs(exact) < 1e-30 ? 1e-30 : std::ldexp(1.0, std::ilogb(exact) - 23);
  return std::isnan(result) ? endless : std::fabs(result - exact) / unit;
}

}  // namespace

TEST_CASE("Each function stays within its error, over its range", "[accuracy]") {
  const char* wanted = std::getenv("BRCTILE_ACCURACY_SAMPLES");
  const std::size_t count = wanted != nullptr ? std::stoul(wanted) : 20000;
  for (const Row& row : rows) {
    test::Random random(1);
    const Floats x = samples_of(row.x, 1, count, random);
    const Floats y = samples_of(row.y, 13, count, random);
    for (const brctile::SocSpec& chip : {brctile::soc::dav_2201, brctile::soc::dav_3510}) {
      const Floats z = row.kernel(chip, x, y);
      std::vector<double> errors;
      for (std::size_t i = 0; i < count; ++i) {
        errors.push_back(ulps_between(z[i], row.exact(x[i], y[i])));
      }
      const auto worst = std::max_element(errors.begin(), errors.end()) - errors.begin();
      CAPTURE(row.name, name_of(chip.arch), x[worst], y[worst], z[worst]);
      CHECK(errors[worst] <= row.ulps);
    }
  }
}

}  // namespace accuracy
