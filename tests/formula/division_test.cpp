#include "../../examples/formulas/arithmetic.hpp"
#include "../support/operator_checks.hpp"

using namespace test;

namespace {

int64_t floored_quotient(int64_t x, int64_t y) {
  return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0);
}

uint64_t floored_rest(int64_t x, int64_t y) {
  return wide(x) - wide(floored_quotient(x, y)) * wide(y);
}

}  // namespace

TEST_CASE("The quotients of floats pass", "[formula_division]") {
  const auto quotient = [](double x, double y) { return x / y; };
  check_all<formulas::div>("div", Floats{}, quotient);
  check_all<formulas::real_div>("real_div", Floats{}, quotient);
  check_all<formulas::real_div, float>("real_div", Each<int32_t, bool>{}, quotient);
  check_all<formulas::div_no_nan>("div_no_nan", Floats{},
                                  [](double x, double y) { return same(y, 0.0) ? 0 : x / y; });
  check_all<formulas::floor_div>("floor_div", Floats{},
                                 [](double x, double y) { return std::floor(x / y); });
  check_all<formulas::truncate_div>("truncate_div", Floats{},
                                    [](double x, double y) { return std::trunc(x / y); });
}

TEST_CASE("The quotients of integers are exact", "[formula_division]") {
  const auto truncated = [](int64_t x, int64_t y) { return x / y; };
  check_all<formulas::div>("div", Each<int32_t, uint8_t, int8_t>{}, floored_quotient);
  check_all<formulas::real_div>("real_div", Each<int32_t>{}, truncated);
  check_all<formulas::div_no_nan>("div_no_nan", Each<int32_t, uint8_t, int8_t>{},
                                  [](int64_t x, int64_t y) { return y == 0 ? 0 : x / y; });
  check_all<formulas::truncate_div>("truncate_div", Each<int8_t, int32_t, uint8_t, int16_t>{},
                                    truncated);
  check_all<formulas::floor_div>("floor_div", Each<int32_t, uint8_t, int8_t>{}, floored_quotient);
}

TEST_CASE("The remainders pass", "[formula_division]") {
  check_all<formulas::mod>("mod", Floats{}, [](double x, double y) { return std::fmod(x, y); });
  check_all<formulas::mod>("mod", Each<int32_t, uint8_t, int8_t>{},
                           [](int64_t x, int64_t y) { return x % y; });
  check_all<formulas::floor_mod>("floor_mod", Floats{}, [](double x, double y) {
    const double rest = std::fmod(x, y);
    return (rest < 0 && y > 0) || (rest > 0 && y < 0) ? rest + y : rest;
  });
  check_all<formulas::floor_mod>("floor_mod", Each<int32_t>{}, floored_rest);
}

TEST_CASE("DAV_3510 divides int64, and DAV_2201 refuses to", "[formula_division]") {
  for (const brctile::sim::Checked& checked :
       {check_in<formulas::truncate_div, int64_t>(std::divides<>()),
        check_in<formulas::mod, int64_t>(std::modulus<>()),
        check_in<formulas::floor_div, int64_t>(floored_quotient),
        check_in<formulas::floor_mod, int64_t>(floored_rest)}) {
    CAPTURE(checked.message);
    CHECK(checked.on_3510 == brctile::Verdict::pass);
    CHECK(checked.on_2201 == brctile::Verdict::refused);
  }
}
