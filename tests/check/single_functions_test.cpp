// What a check has to know about single functions and types.

#include "../support/operator_checks.hpp"

namespace single_functions {
namespace {

using namespace test;
using brctile::Value;

constexpr Value turned(Value position, Value frequency) { return cos(position * frequency); }
constexpr Value rounded(Value x) { return round(x); }
constexpr Value passed_on(Value x) { return x; }
/// Its shared work needs too many temporaries, so the kernel has the second attempt's program.
constexpr Value twice_raised(Value x, Value y) { return pow(pow(x, y & 3), y & 3); }

/// It needs so much UB that the check's tight UB has no room even for an empty tensor's buffers.
constexpr Value many_calls(Value x) {
  const Value large = exp(log(x * 0.0 + 4294967296.0));
  return pow(where(large, large, false) / brctile::math::round(false), large);
}

}  // namespace

TEST_CASE("Edge cases past the range of cos do not fail a right formula", "[single_functions]") {
  const auto check = [](auto reference) {
    return brctile::sim::check<turned, In<int64_t, float>, Out<float>>(reference);
  };
  CHECK(pass_or_why(check([](double position, double frequency) {
          return std::cos(position * frequency);
        })) == "pass");
  CHECK(fails(
      check([](double position, double frequency) { return std::sin(position * frequency); })));
}

TEST_CASE("An empty tensor does not fail a formula that needs much UB", "[single_functions]") {
  CHECK(pass_or_why(check_in<many_calls, int8_t, bool>([](int8_t) { return true; })) == "pass");
}

TEST_CASE("A formula that rounds meets ties", "[single_functions]") {
  CHECK(pass_or_why(check_in<rounded, float>([](double x) { return std::nearbyint(x); })) ==
        "pass");
  CHECK(fails(check_in<rounded, float>([](double x) { return std::round(x); })));
}

TEST_CASE("An 8-bit input meets its infinities", "[single_functions]") {
  CHECK(check_in<passed_on, fp8_e5m2_t>([](double x) { return x; }).on_3510 ==
        brctile::Verdict::pass);
  CHECK(check_in<passed_on, fp8_e5m2_t>([](double x) { return std::isinf(x) ? 96 : x; }).on_3510 ==
        brctile::Verdict::fail);
}

TEST_CASE("Host and kernel agree on a formula that has to repeat work", "[single_functions]") {
  CHECK(pass_or_why(check_in<twice_raised, int8_t>([](int8_t x, int8_t y) {
          uint64_t power = 1;
          for (int i = 0; i < (y & 3) * (y & 3); ++i) {
            power *= wide(x);
          }
          return power;
        })) == "pass");
}

}  // namespace single_functions
