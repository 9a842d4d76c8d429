// With its default tolerance, `sim::check` fails wrong formulas and passes right ones.

#include <brctile/formula.hpp>
#include <cstdlib>

#include "../../examples/formulas/activations.hpp"
#include "../../examples/formulas/arithmetic.hpp"
#include "../support/operator_checks.hpp"

using namespace test;

namespace checked_formulas {

using brctile::Attribute, brctile::IntegerAttribute, brctile::Scalar, brctile::Value;

constexpr Value zero_product(Value x, Value y) { return x * y * 0; }
constexpr Value masked_scale(Value x, Value mask, Attribute fill) { return x * 0.5 + mask * fill; }
constexpr Value product_less(Value a, Value b, Value c) { return a * b - c; }
constexpr Value exp_less_one(Value x) { return exp(x) - 1; }
constexpr Value gelu_by_erf(Value x) { return 0.5 * x * (1 + erf(x * 0.7071067811865476)); }
constexpr Value plain_lerp(Value a, Value b, Value w) { return a + w * (b - a); }
constexpr Value limited(Value x, IntegerAttribute low, IntegerAttribute high) {
  return clamp(x, low, high);
}
constexpr Value root(Value x) { return sqrt(x); }
constexpr Value pole(Value x) { return 1 / (x - 0.1); }
constexpr Value sum_up_to(Value x, Value y) { return 3 * x + y <= 1500000; }
constexpr Value staircase(Value x) { return floor(x * 0.1 * 100); }
constexpr Value up_to_64000(Value id) { return id <= 64000; }
constexpr Value up_to(Value x, Attribute bound) { return x <= bound; }
constexpr Value warm_up(Value x, Scalar step, IntegerAttribute last) {
  return where(step <= last, 0, x);
}
constexpr Value quantise(Value x, Attribute scale, Attribute offset) { return x * scale + offset; }
constexpr Value misguarded(Value x, Value y, IntegerAttribute fallback) {
  return where(x == 0, fallback, trunc_divide(x, y));
}
constexpr Value guarded(Value x, Value y, IntegerAttribute fallback) {
  return where(y == 0, fallback, trunc_divide(x, y));
}
constexpr Value misguarded_divisor(Value x, Value y) {
  return trunc_divide(x, where(x == 0, 1, y));
}
constexpr brctile::Values<2> guarded_and_not(Value x, Value y) {
  return {guarded(x, y, 0), fmod(x, y)};
}
constexpr Value window(Value x, IntegerAttribute first, IntegerAttribute count) {
  return x >= first && x <= first + count;
}
constexpr Value through_float(Value x, Value y) { return 1.0 * x < y; }

}  // namespace checked_formulas

namespace mine = checked_formulas;

TEST_CASE("A wrong formula fails however small its results are", "[checker]") {
  CHECK(fails(check_in<mine::zero_product, bfloat16_t>(std::multiplies<>(), between(-0.05, 0.05))));
  for (const double size : {1e-4, 1e-20}) {
    for (const bool special_values : {false, true}) {
      const CheckOptions options{-size, size, special_values};
      CHECK(fails(check_in<formulas::sub, float>(std::plus<>(), options)));
      CHECK(pass_or_why(check_in<formulas::sub, float>(std::minus<>(), options)) == "pass");
    }
  }
}

TEST_CASE("A mask's fill value does not hide the other elements' errors", "[checker]") {
  for (const double fill : {-1e4, -65504.0, -1e9}) {
    const auto with_scale = [&](double scale) {
      return brctile::sim::check<mine::masked_scale, In<float, bool>, Out<float>>(
          [=](double x, bool mask) { return x * scale + (mask ? fill : 0); }, between(-5, 5), fill);
    };
    CHECK(pass_or_why(with_scale(0.5)) == "pass");
    CHECK(fails(with_scale(0.50001)));
  }
}

TEST_CASE("Large results do not hide the errors of small ones", "[checker]") {
  CHECK(fails(check_in<mine::exp_less_one, float>(
      [](double x) { return x < -8 ? -1 : std::expm1(x); }, between(-20, 20))));
  CHECK(fails(check_in<formulas::threshold_grad, float>(
      [](double dy, double x) { return x > 0 ? dy : dy * 2e-6; }, 0)));
}

TEST_CASE("Right formulas pass where they cancel", "[checker]") {
  const auto product_less = [](double a, double b, double c) { return a * b - c; };
  const auto gelu = [](double x) { return x * std::erfc(-x / std::sqrt(2.0)) / 2; };
  const auto expm1 = [](double x) { return std::expm1(x); };
  CHECK(pass_or_why(check_in<mine::exp_less_one, float>(expm1)) == "pass");
  CHECK(pass_or_why(check_in<mine::gelu_by_erf, float>(gelu)) == "pass");
  // Here nearly all results cancel, so the formulas are right but float32 is not enough for them.
  CHECK(contains(check_in<mine::exp_less_one, float>(expm1, between(-1e-4, 1e-4)).message,
                 "Question 3"));
  CHECK(contains(check_in<mine::gelu_by_erf, float>(gelu, between(-10, -4)).message, "Question 3"));
  for (const CheckOptions& options :
       {CheckOptions{}, CheckOptions{-10, 0, true, 1}, between(-1e-4, 1e-4)}) {
    CHECK(pass_or_why(check_in<mine::product_less, float>(product_less, options)) == "pass");
    CHECK(pass_or_why(check_in<mine::plain_lerp, bfloat16_t>(
              [](double a, double b, double w) { return a + w * (b - a); }, options)) == "pass");
  }
  CHECK(pass_or_why(check_in<mine::product_less, float>(product_less, between(-1e6, 1e6))) ==
        "pass");
}

TEST_CASE("A formula fails if rounding ruins many of its results", "[checker]") {
  const auto checked = check_in<mine::pole, float>([](double x) { return 1 / (x - 0.1); },
                                                   between(0.099999, 0.100001));
  CHECK(fails(checked));
}

TEST_CASE("A tolerance that the user sets shows what cancellation loses", "[checker]") {
  CheckOptions options = between(-1e-6, 1e-6);
  options.tolerance = brctile::sim::Tolerance::within(1e-4, 0);
  CHECK(
      fails(check_in<mine::exp_less_one, float>([](double x) { return std::expm1(x); }, options)));
}

TEST_CASE("Right formulas pass where float32 cannot follow double", "[checker]") {
  CHECK(pass_or_why(check_in<mine::pole, float>([](double x) { return 1 / (x - 0.1); })) == "pass");
  CHECK(pass_or_why(check_in<mine::staircase, float>(
            [](double x) { return std::floor(x * 0.1 * 100); })) == "pass");
}

TEST_CASE("The data meets a literal and its neighbours", "[checker]") {
  const auto against = [](auto reference) {
    auto integers = check_in<mine::up_to_64000, int32_t, bool>(reference);
    CHECK(check_in<mine::up_to_64000, float, bool>(reference).verdict == integers.verdict);
    return integers;
  };
  CHECK(pass_or_why(against([](auto id) { return id <= 64000; })) == "pass");
  CHECK(contains(pass_or_why(against([](auto id) { return id < 64000; })), "for input 0 = 64000"));
  CHECK(fails(against([](auto id) { return id <= 64001; })));
}

TEST_CASE("A bound that float32 cannot hold may be written in either type", "[checker]") {
  // As floats, 0.3 is rounded up and 0.7 is rounded down.
  for (const double bound : {0.3, 0.7, -1234.56, 2.5}) {
    const double rounded = static_cast<float>(bound);
    for (const double given : {bound, rounded}) {
      for (const double meant : {bound, rounded}) {
        CAPTURE(bound, given, meant);
        CHECK(pass_or_why(check_in<mine::up_to, float, bool>([=](double x) { return x <= meant; },
                                                             given)) == "pass");
      }
      CHECK(
          fails(check_in<mine::up_to, float, bool>([=](double x) { return x < rounded; }, given)));
    }
  }
  CHECK(fails(check_in<mine::up_to, float, bool>([](double x) { return x < 0.3; }, 0.3)));
}

TEST_CASE("The data meets a bound that is computed from attributes", "[checker]") {
  for (const int32_t last : {39999, 40000}) {
    CHECK(check_in<mine::window, int32_t, bool>([=](int32_t x) { return x >= 32000 && x <= last; },
                                                32000, 8000)
              .ok() == (last == 40000));
  }
}

TEST_CASE("The data meets a bound that is computed from the inputs", "[checker]") {
  const auto up_to = [](int most) {
    return check_in<mine::sum_up_to, int32_t, bool>([=](int x, int y) { return 3 * x + y <= most; },
                                                    between(-1e6, 1e6));
  };
  CHECK(pass_or_why(up_to(1500000)) == "pass");
  CHECK(fails(up_to(1499999)));
  CHECK(fails(up_to(1500001)));
}

TEST_CASE("A scalar input meets an attribute", "[checker]") {
  const auto against = [](int first_live) {
    return brctile::sim::check<mine::warm_up, In<float, int32_t>, Out<float>>(
        [=](double x, int32_t step) { return step < first_live ? 0 : x; }, 2000);
  };
  CHECK(pass_or_why(against(2001)) == "pass");
  CHECK(fails(against(2000)));
  CHECK(fails(against(2002)));
}

TEST_CASE("A division's guard is tried with zeros", "[checker]") {
  for (const int fallback : {0, -1}) {
    const auto safe = [=](int32_t x, int32_t y) { return y == 0 ? fallback : x / y; };
    CHECK(pass_or_why(check_in<mine::guarded, int32_t>(safe, fallback)) == "pass");
    CHECK(fails(check_in<mine::guarded, int32_t>(safe, 7)));
    // A division by 0 gives 0, so with that fallback the guard does not matter.
    CHECK(fails(check_in<mine::misguarded, int32_t>(safe, fallback)) == (fallback != 0));
    // Without a guard in the formula, the reference is not asked about a divisor of 0.
    CHECK(pass_or_why(check_in<formulas::truncate_div, int32_t>(safe)) == "pass");
  }
}

TEST_CASE("A kernel traps if an attribute would wrap in a choice", "[checker]") {
  const auto with_fallback = [](int fallback) {
    return pass_or_why(check_in<mine::guarded, uint8_t>(
        [=](uint8_t x, uint8_t y) { return y == 0 ? fallback : x / y; }, fallback));
  };
  CHECK(with_fallback(255) == "pass");
  CHECK(contains(with_fallback(300), "an IntegerAttribute does not fit"));
  CHECK(contains(with_fallback(-1), "an IntegerAttribute does not fit"));

  const auto between_bounds = [](int low, int high) {
    return pass_or_why(check_in<mine::limited, int8_t>(
        [=](int8_t x) { return std::clamp<int>(x, low, high); }, low, high));
  };
  CHECK(between_bounds(-300, 300) == "pass");
  CHECK(contains(between_bounds(200, 300), "an IntegerAttribute does not fit"));
  CHECK(contains(between_bounds(-300, -200), "an IntegerAttribute does not fit"));
}

TEST_CASE("A formula can be checked against the least exact chip", "[checker]") {
  const auto worst_ulps = [](bool least_exact) {
    brctile::sim::CheckOptions options;
    options.rules.least_exact = least_exact;
    const auto checked =
        check_in<mine::root, float>([](double x) { return std::sqrt(x); }, options);
    CHECK(pass_or_why(checked) == "pass");
    return checked.worst_error.ulps;
  };
  CHECK(worst_ulps(false) <= 0.5);
  CHECK(std::fabs(worst_ulps(true) - 1) < 0.05);
}

TEST_CASE("A guard on the wrong operand fails in other forms too", "[checker]") {
  CHECK(fails(check_in<mine::misguarded_divisor, int32_t>(
      [](int32_t x, int32_t y) { return x / (y == 0 ? 1 : y); })));
  for (const int fallback : {0, -1}) {
    const auto both = [=](int32_t x, int32_t y) {
      return y == 0 ? std::pair(fallback, 0) : std::pair(x / y, x % y);
    };
    CHECK(check_in<mine::guarded_and_not, int32_t>(both).ok() == (fallback == 0));
  }
}

TEST_CASE("A reference that divides by zero does not end the program", "[checker]") {
  // The C library divides, so that a sanitizer does not stop the test first.
  const auto unguarded = [](int32_t x, int32_t y) { return std::div(x, y).quot; };
  const auto swapped = [](int32_t x, int32_t y) { return std::div(y, x).quot; };
  CHECK(pass_or_why(check_in<mine::guarded, int32_t>(unguarded, 0)) == "pass");
  CHECK(fails(check_in<formulas::truncate_div, int32_t>(swapped)));
}

TEST_CASE("A check that compares nothing fails", "[checker]") {
  for (const double result : {std::nan(""), 1e300, HUGE_VAL}) {
    const auto checked = check_in<formulas::add, int32_t>([=](int32_t, int32_t) { return result; });
    CHECK(contains(pass_or_why(checked), "nothing was compared"));
  }
  // Every result overflows, whatever the formula is.
  CHECK(contains(pass_or_why(check_in<mine::exp_less_one, float>(
                     [](double x) { return std::exp(2 * x); }, between(200, 300))),
                 "nothing was compared"));
}

TEST_CASE("A quantiser may round a tie either way, and nothing else", "[checker]") {
  const auto against = [](auto reference, double factor, double addend) {
    return check_in<mine::quantise, half, int8_t>(reference, CheckOptions{-120, 120}, factor,
                                                  addend);
  };
  const auto unrounded = [](double x, double scale, double offset) { return x * scale + offset; };
  const auto rounded = [](double x, double scale, double offset) {
    return std::nearbyint(x * scale + offset);
  };
  for (const double scale : {0.1, 0.3, 0.7, 1.1}) {
    CHECK(pass_or_why(against(unrounded, scale, 0.2)) == "pass");
    CHECK(pass_or_why(against(rounded, scale, 0.2)) == "pass");
    CHECK(fails(against([=](double x) { return x * scale + 0.201; }, scale, 0.2)));
    CHECK(fails(against([=](double x) { return std::trunc(x * scale + 0.2); }, scale, 0.2)));
  }
}

TEST_CASE("A quantiser passes however many of its inputs are ties", "[checker]") {
  const auto rounded = [](double x, double scale, double) { return std::nearbyint(x * scale); };
  for (const double scale : {0.3, 1.3}) {
    CHECK(pass_or_why(check_in<mine::quantise, int32_t, int8_t>(rounded, between(-90, 90), scale,
                                                                0)) == "pass");
  }
  const auto away_from_zero = [](double x) { return std::round(x * 0.5); };
  // These ties are exact, so no rounding error excuses the other neighbour.
  CHECK(fails(check_in<mine::quantise, int32_t, int8_t>(away_from_zero, between(-90, 90), 0.5, 0)));
}

TEST_CASE("A quantiser with large results has no wider ties", "[checker]") {
  const auto with_offset = [](double offset) {
    return check_in<mine::quantise, float, int32_t>([=](double x) { return x * 2e5 + offset; }, 2e5,
                                                    3);
  };
  CHECK(pass_or_why(with_offset(3)) == "pass");
  CHECK(fails(with_offset(3.25)));
}

TEST_CASE("A quantiser of integers saturates", "[checker]") {
  CHECK(pass_or_why(check_in<mine::quantise, int32_t, int8_t>(
            [](int32_t x) { return x * 0.5 + 3; }, CheckOptions{-900, 900}, 0.5, 3)) == "pass");
}

TEST_CASE("An integer that loses digits in float32 is no rounding error", "[checker]") {
  CHECK(fails(check_in<mine::through_float, int32_t, bool>(std::less<>())));
}
