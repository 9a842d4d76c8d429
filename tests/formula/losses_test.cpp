#include "../../examples/formulas/losses.hpp"

#include "../support/operator_checks.hpp"

using namespace test;

namespace {

constexpr double scale = 0.25;

double bce(double x, double y, double dy, double weight) {
  return scale * dy * weight * ((1 - y) / (1 - x) - y / x);
}

double logits(double x, double y, double weight, double pos) {
  return -weight * (pos * y * std::log(logistic(x)) + (1 - y) * std::log(logistic(-x)));
}

double logits_slope(double x, double y, double dy, double weight, double pos) {
  return scale * dy * weight * ((1 - y) * logistic(x) - pos * y * logistic(-x));
}

}  // namespace

TEST_CASE("The gradients of the losses pass", "[formula_losses]") {
  // BCE is defined for probabilities. At 0 and 1 the formula limits the divisor, as PyTorch does.
  const CheckOptions probabilities = between(0.01, 0.99);
  check_all<formulas::bce_grad>(
      "bce_grad", Floats{}, [](double x, double y, double dy) { return bce(x, y, dy, 1); },
      probabilities, scale);
  check_all<formulas::bce_grad_weighted>("bce_grad", Floats{}, bce, probabilities, scale);
  check_all<formulas::kl_div_grad>(
      "kl_div_grad", Floats{}, [](double dy, double, double y) { return -y * dy * scale; }, scale);
  check_all<formulas::kl_div_grad_of_logs>(
      "kl_div_grad", Floats{},
      [](double dy, double, double y) { return -std::exp(y) * dy * scale; }, scale);
  check_all<formulas::kl_div_target_grad>(
      "kl_div_target_grad", Floats{},
      [](double dy, double x, double y) {
        const double g = dy * scale;
        return g * (std::log(y) - x + (std::isnormal(y) ? 1 : NAN));
      },
      scale);
  check_all<formulas::kl_div_target_grad_of_logs>(
      "kl_div_target_grad", Floats{},
      [](double dy, double x, double y) { return std::exp(y) * (y + 1 - x) * dy * scale; }, scale);
  check_all<formulas::l1_loss_grad>(
      "l1_loss_grad", Floats{},
      [](double dy, double x, double y) {
        return dy * scale * ((x > y ? 1 : 0) - (x < y ? 1 : 0));
      },
      scale);
  check_all<formulas::mse_loss_grad>(
      "mse_loss_grad", Floats{},
      [](double x, double y, double dy) { return (x - y) * 2 * dy * scale; }, scale);
  check_all<formulas::smooth_l1_loss_grad>(
      "smooth_l1_loss_grad", Floats{},
      [](double x, double y, double dy) {
        return std::clamp((x - y) / 1.5, -1.0, 1.0) * dy * scale;
      },
      1.5, scale);
}

TEST_CASE("Cross entropy with logits passes with each set of optional inputs", "[formula_losses]") {
  // The references group the terms in another way, so they meet inf - inf at other inputs.
  const CheckOptions finite = between(-5, 5);
  check_all<formulas::logits_loss>(
      "loss", Floats{}, [](double x, double y) { return logits(x, y, 1, 1); }, finite);
  check_all<formulas::logits_loss_weighted>(
      "loss", Floats{}, [](double x, double y, double w) { return logits(x, y, w, 1); }, finite);
  check_all<formulas::logits_loss_pos>(
      "loss", Floats{}, [](double x, double y, double p) { return logits(x, y, 1, p); }, finite);
  check_all<formulas::logits_loss_weighted_pos>("loss", Floats{}, logits, finite);
  check_all<formulas::logits_grad>(
      "grad", Floats{}, [](double x, double y, double dy) { return logits_slope(x, y, dy, 1, 1); },
      finite, scale);
  check_all<formulas::logits_grad_weighted>(
      "grad", Floats{},
      [](double x, double y, double dy, double w) { return logits_slope(x, y, dy, w, 1); }, finite,
      scale);
  check_all<formulas::logits_grad_pos>(
      "grad", Floats{},
      [](double x, double y, double dy, double p) { return logits_slope(x, y, dy, 1, p); }, finite,
      scale);
  check_all<formulas::logits_grad_weighted_pos>("grad", Floats{}, logits_slope, finite, scale);
}
