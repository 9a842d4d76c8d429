#include "../../examples/formulas/optimizers.hpp"

#include "../support/operator_checks.hpp"

using namespace test;

namespace {

using NoBrain = Each<half, float>;

/// Gives a reference its inputs as an array, in the operator's order.
template <class Reference>
auto by_position(Reference reference) {
  return [=](auto... inputs) {
    const double x[] = {inputs...};
    return reference(x);
  };
}

std::tuple<double, double, double> adam(const double* x, double decay, double epsilon) {
  const double v = x[7] * x[1] + x[8] * std::pow(x[0], 2);
  const double m = x[5] * x[2] + x[6] * x[0];
  return {v, m, x[3] - x[4] * (m / (epsilon + std::sqrt(v)) + decay * x[3])};
}

std::tuple<double, double, double, double> next_m_v(const double* x, double last_decay) {
  const double v = x[9] * x[1] + x[10] * x[0];
  const double m = x[7] * x[4] + x[8] * x[3];
  return {x[6] * x[11] + m / x[5] / std::sqrt(v / x[2] + x[12]), m, v,
          last_decay * x[6] + m / x[5] / (std::sqrt(v / x[2]) + x[12])};
}

/// The betas and the rate of an optimiser are fractions, and `v` is a mean of squares.
const CheckOptions fractions = between(0.1, 0.9);

}  // namespace

TEST_CASE("The steps of Adam pass", "[formula_optimizers]") {
  check_all<formulas::adam_apply_one>(
      "adam", Floats{}, by_position([](const double* x) { return adam(x, 0, x[9]); }), fractions);
  check_all<formulas::adam_with_decay>(
      "adam_with_decay", Floats{},
      by_position([](const double* x) { return adam(x, x[9], x[10]); }), fractions);
}

TEST_CASE("The steps of LAMB pass", "[formula_optimizers]") {
  // A norm is finite. The references' std::min and std::max would not pass a NaN on.
  const CheckOptions finite = between(-3, 5);
  check_all<formulas::lamb_apply_optimizer_assign>(
      "optimizer_assign", NoBrain{}, by_position([](const double* x) {
        const double v = x[6] * x[1] + x[7] * x[0] * x[0];
        const double m = x[4] * x[2] + x[5] * x[0];
        return std::tuple(
            m / (1 - std::pow(x[4], x[9])) / (std::sqrt(v / (1 - std::pow(x[6], x[9]))) + x[8]) +
                x[3] * x[10] * x[11],
            v, m);
      }),
      fractions);
  check_all<formulas::lamb_apply_weight_assign>(
      "weight_assign", NoBrain{}, by_position([](const double* x) {
        return x[4] - x[2] * x[3] * (x[0] > 0 ? (x[1] > 0 ? x[0] / x[1] : 1) : 1);
      }),
      finite);
  check_all<formulas::lamb_next_m_v>("next_m_v", NoBrain{},
                                     by_position([](const double* x) { return next_m_v(x, 0); }),
                                     fractions);
  check_all<formulas::lamb_next_m_v_with_decay>(
      "next_m_v_with_decay", NoBrain{},
      by_position([](const double* x) { return next_m_v(x, x[11]); }), fractions);
  check_all<formulas::lamb_next_right>("next_right", NoBrain{}, by_position([](const double* x) {
                                         const double v = x[1] * x[2] + x[0] * x[0] * x[3];
                                         return std::pair(v, std::sqrt(v * x[4]) + x[5]);
                                       }),
                                       fractions);
  check_all<formulas::lamb_update_with_lr>(
      "update_with_lr", NoBrain{}, by_position([](const double* x) {
        const double ratio = x[1] > x[6] ? (x[0] > x[6] ? x[1] / x[2] : x[7]) : x[7];
        return x[5] - std::max(std::min(ratio, x[8]), x[6]) * x[3] * x[4];
      }),
      finite);
  check_all<formulas::lamb_update_with_lr_v2>(
      "update_with_lr_v2", NoBrain{}, by_position([](const double* x) {
        return x[4] - x[2] * x[3] * (x[0] > x[5] ? (x[1] > x[5] ? x[0] / x[1] : x[6]) : x[6]);
      }),
      finite);
}
