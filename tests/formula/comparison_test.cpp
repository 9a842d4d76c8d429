#include "../../examples/formulas/selection.hpp"
#include "../support/operator_checks.hpp"

using namespace test;

TEST_CASE("The six comparisons pass in every type", "[formula_comparison]") {
  using Types = Each<int32_t, half, bfloat16_t, float, int8_t, uint8_t, int64_t, uint64_t, bool>;
  check_all<formulas::equal, bool>("equal", Types{}, std::equal_to<>());
  check_all<formulas::not_equal, bool>("not_equal", Floats{}, std::not_equal_to<>());
  check_all<formulas::not_equal, bool>("not_equal",
                                       Each<int32_t, int8_t, uint8_t, int64_t, uint64_t, bool>{},
                                       std::not_equal_to<>());
  check_all<formulas::less, bool>("less", Types{}, std::less<>());
  check_all<formulas::less_equal, bool>("less_equal", Types{}, std::less_equal<>());
  check_all<formulas::greater, bool>("greater", Types{}, std::greater<>());
  check_all<formulas::greater_equal, bool>("greater_equal", Types{}, std::greater_equal<>());
  check_all<formulas::greater_equal, bool>("greater_equal", Each<uint32_t, uint16_t, int16_t>{},
                                           std::greater_equal<>());
}

TEST_CASE("IsClose passes, with and without equal NaNs", "[formula_comparison]") {
  for (const int equal_nan : {0, 1}) {
    const auto close = [=](double x, double y) {
      const double distance = std::fabs(x - y);
      return same(x, y) || (std::isfinite(y) && distance <= 0.5 + 0.25 * std::fabs(y)) ||
             (equal_nan != 0 && std::isnan(x) && std::isnan(y));
    };
    check_all<formulas::is_close, bool>("is_close", Each<half, bfloat16_t, float, int32_t, bool>{},
                                        close, 0.25, 0.5, equal_nan);
  }
}
