#include "../../examples/formulas/activations.hpp"

#include "../support/operator_checks.hpp"

using namespace test;

namespace {

double gelu(double x) { return x * std::erfc(-x / std::sqrt(2.0)) / 2; }
double tanh_gelu(double x) {
  return x * (1 + std::tanh(std::sqrt(2 / std::acos(-1.0)) * (x + 0.044715 * x * x * x))) / 2;
}

/// By central differences, so that the reference does not repeat the formula's calculus.
double slope(double (*function)(double), double x) {
  return (function(x + 1e-5) - function(x - 1e-5)) / 2e-5;
}

}  // namespace

TEST_CASE("GELU and its gradients pass", "[formula_activations]") {
  // At an infinity, the reference's differences are NaN, while the formula gives the limit.
  const CheckOptions finite = between(-5, 5);
  check_all<formulas::bias_gelu>("bias_gelu", Floats{},
                                 [](double x, double bias) { return gelu(x + bias); });
  check_all<formulas::gelu_grad_v2>("gelu_grad_v2", Floats{},
                                    [](double dy, double x) { return dy * slope(gelu, x); });
  check_all<formulas::gelu_grad_v2_tanh>(
      "gelu_grad_v2", Floats{}, [](double dy, double x) { return dy * slope(tanh_gelu, x); },
      finite);
  check_all<formulas::gelu_grad>("gelu_grad", Floats{}, [](double dy, double x, double) {
    return dy * (std::isinf(x) ? (x > 0 ? 1 : 0) : slope(tanh_gelu, x));
  });
}

TEST_CASE("Mish and ELU pass, and GELU keeps its digits in the tail", "[formula_activations]") {
  check_all<formulas::mish>("mish", Floats{},
                            [](double x) { return x * std::tanh(std::log1p(std::exp(x))); });
  check_all<formulas::elu>(
      "elu", Floats{}, [](double x) { return 1.5 * (x > 0 ? x : 0.75 * std::expm1(2 * x)); }, 0.75,
      1.5, 2);
  CheckOptions tail = between(-5.5, -1);
  tail.tolerance = brctile::sim::Tolerance::within(0x1p-14, 0);
  check_all<formulas::bias_gelu>(
      "bias_gelu", Each<float>{}, [](double x, double bias) { return gelu(x + bias); }, tail);
}

TEST_CASE("The rectifiers and their gradients pass", "[formula_activations]") {
  const auto above_two = [](auto dy, auto x) { return x <= 2 ? 0 : dy; };
  check_all<formulas::leaky_relu_grad>(
      "leaky_relu_grad", Floats{}, [](double dy, double x) { return x > 0 ? dy : 0.1 * dy; }, 0.1);
  check_all<formulas::logsigmoid_grad>("logsigmoid_grad", Floats{}, [](double dy, double x) {
    const double z = std::exp(-std::fabs(x));
    return dy * (x < 0 ? 1 : z) / (1 + z);
  });
  check_all<formulas::softplus_grad>("softplus_grad", Floats{},
                                     [](double dy, double x) { return dy / (1 + std::exp(-x)); });
  check_all<formulas::relu_grad>("relu_grad",
                                 Each<half, bfloat16_t, float, int8_t, int32_t, uint8_t, int64_t>{},
                                 [](auto dy, auto x) { return dy * (x <= 0 ? 0 : 1); });
  check_all<formulas::relu6_grad>("relu6_grad", Floats{},
                                  [](double dy, double x) { return x > 0 && x < 6 ? dy : 0; });
  check_all<formulas::threshold_grad>("threshold_grad", Floats{}, above_two, 2.0);
  check_all<formulas::threshold_grad_of_integers>("threshold_grad",
                                                  Each<int32_t, int8_t, uint8_t>{}, above_two, 2);
  check_all<formulas::p_relu>("p_relu", Floats{},
                              [](double x, double w) { return x > 0 ? x : w * x; });
  check_all<formulas::p_relu_grad_update>(
      "p_relu_grad_update", Floats{}, [](double dy, double x, double w) {
        return x > 0 ? std::pair(dy, 0.0) : std::pair(dy * w, dy * x);
      });
}
