#include "../../examples/formulas/arithmetic.hpp"

#include "../support/operator_checks.hpp"

using namespace test;

TEST_CASE("Add, Sub and Mul pass in every type", "[formula_arithmetic]") {
  const auto sum = [](auto x, auto y) { return wide(x) + wide(y); };
  const auto difference = [](auto x, auto y) { return wide(x) - wide(y); };
  const auto product = [](auto x, auto y) { return wide(x) * wide(y); };
  using Types = Each<int8_t, half, bfloat16_t, float, uint8_t, int16_t, int32_t, int64_t, bool>;
  check_all<formulas::add>("add", Types{}, sum);
  check_all<formulas::sub>("sub", Types{}, difference);
  check_all<formulas::mul>("mul", Types{}, product);
}

TEST_CASE("The fused sums and products pass", "[formula_arithmetic]") {
  using WithInt32 = Each<half, bfloat16_t, float, int32_t>;
  using NoBrain = Each<half, float, int32_t>;
  check_all<formulas::addcmul>("addcmul", WithInt32{}, [](auto x, auto a, auto b, auto s) {
    return wide(x) + wide(s) * (wide(a) * wide(b));
  });
  check_all<formulas::addcdiv>(
      "addcdiv", Floats{}, [](double x, double a, double b, double s) { return x + s * (a / b); });
  check_all<formulas::addr>("addr", Each<half, bfloat16_t, float, int8_t, uint8_t, bool>{},
                            [](auto x, auto u, auto v, auto beta, auto alpha) {
                              const auto outer = wide(alpha) * (wide(u) * wide(v));
                              return same(beta, decltype(beta){}) ? outer
                                                                  : wide(beta) * wide(x) + outer;
                            });
  check_all<formulas::axpy>(
      "axpy", Floats{}, [](double x, double y) { return x + 1.7 * y; }, 1.7);
  check_all<formulas::axpy>(
      "axpy", Each<int32_t>{},
      [](int32_t x, int32_t y) {
        return std::trunc(static_cast<float>(x) + 1.5F * static_cast<float>(y));
      },
      1.5);
  check_all<formulas::axpy_of_integers>(
      "axpy", Each<int32_t>{}, [](int32_t x, int32_t y) { return wide(x) - 3 * wide(y); }, -3);
  check_all<formulas::axpy_v2>(
      "axpy_v2", Each<half, bfloat16_t, float, int32_t, uint8_t, int8_t, int64_t, bool>{},
      [](auto x, auto y, auto a) { return wide(x) + wide(a) * wide(y); });
  check_all<formulas::fused_mul_add>("fused_mul_add", NoBrain{}, [](auto a, auto b, auto c) {
    return wide(a) * wide(b) + wide(c);
  });
  check_all<formulas::fused_mul_add_add>(
      "fused_mul_add_add", NoBrain{},
      [](auto a, auto b, auto c, auto d) { return wide(a) * wide(b) + wide(c) + wide(d); });
  check_all<formulas::squared_difference>(
      "squared_difference", Each<half, bfloat16_t, float, int32_t, int64_t>{},
      [](auto x, auto y) { return (wide(x) - wide(y)) * (wide(x) - wide(y)); });
  check_all<formulas::mul_no_nan>("mul_no_nan", WithInt32{}, [](auto x, auto y) {
    return same(y, decltype(y){}) ? 0 : wide(x) * wide(y);
  });
}

TEST_CASE("Lerp, Pow, Atan2 and LogAddExp pass", "[formula_arithmetic]") {
  // The formula measures from the nearer end, so it meets inf - inf at other inputs.
  check_all<formulas::lerp>(
      "lerp", Floats{}, [](double a, double b, double w) { return a + w * (b - a); },
      between(-5, 5));
  check_all<formulas::power>("pow", Floats{}, [](double x, double y) { return std::pow(x, y); });
  check_all<formulas::power>(
      "pow", Each<int32_t, int8_t, uint8_t, int16_t>{}, [](int64_t x, int64_t y) {
        uint64_t result = y < 0 && x != 1 && x != -1 ? 0 : 1;
        for (uint64_t square = x, bits = y; bits != 0; bits /= 2, square *= square) {
          result *= bits % 2 != 0 ? square : 1;
        }
        return result;
      });
  check_all<formulas::atan2>("atan2", Floats{},
                             [](double y, double x) { return std::atan2(y, x); });
  check_all<formulas::log_add_exp>(
      "log_add_exp", Floats{},
      [](double x, double y) {
        return largest(x, y) +
               std::log2(1 + std::exp2(0.5 - (same(x, y) ? 0 : 2 * std::fabs(x - y))));
      },
      std::log(2.0), 2, 0.5);
}
