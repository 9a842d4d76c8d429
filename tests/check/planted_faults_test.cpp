// Example formulas with a wrong sign, scale or bound. The checker must catch each, at every size.

#include "../../examples/formulas/activations.hpp"
#include "../../examples/formulas/arithmetic.hpp"
#include "../../examples/formulas/losses.hpp"
#include "../support/operator_checks.hpp"

using namespace test;

namespace {

// Each example takes the planted number as an attribute, so one kernel serves for all faults.

constexpr brctile::Value gelu_with_gain(brctile::Value x, brctile::Value bias,
                                        brctile::Attribute gain) {
  return gain * formulas::bias_gelu(x, bias);
}

constexpr brctile::Value inclusive_threshold(brctile::Value dy, brctile::Value x,
                                             brctile::Attribute threshold) {
  return where(x >= threshold, dy, 0);
}

constexpr double sizes[] = {1e-12, 1e-4, 1, 1e4, 1e12};

/// `right` is the attribute's value for which the formula equals the reference.
template <auto Formula, class T, class Reference>
void catch_sign_and_scale(const char* name, Reference reference, double right) {
  for (const double size : sizes) {
    CAPTURE(name, size);
    const auto with = [&](double planted) {
      return check_in<Formula, T>(reference, between(-size, size), planted);
    };
    CHECK(pass_or_why(with(right)) == "pass");
    CHECK(fails(with(-right)));
    CHECK(fails(with(right * (sizeof(T) == 2 ? 1.02 : 1.001))));
  }
}

template <class T>
void catch_signs_and_scales() {
  catch_sign_and_scale<formulas::axpy, T>(
      "axpy", [](double x, double y) { return x + 0.01 * y; }, 0.01);
  catch_sign_and_scale<formulas::leaky_relu_grad, T>(
      "leaky_relu_grad", [](double dy, double x) { return x > 0 ? dy : 0.01 * dy; }, 0.01);
  catch_sign_and_scale<formulas::mse_loss_grad, T>(
      "mse_loss_grad", [](double x, double y, double dy) { return (x - y) * dy / 512; }, 0x1p-10);
  catch_sign_and_scale<gelu_with_gain, T>(
      "bias_gelu",
      [](double x, double bias) { return (x + bias) * std::erfc(-(x + bias) / std::sqrt(2)) / 2; },
      1);
}

}  // namespace

TEST_CASE("A wrong sign and a wrong scale are caught", "[planted_faults]") {
  catch_signs_and_scales<float>();
  catch_signs_and_scales<bfloat16_t>();
}

TEST_CASE("A wrong bound is caught", "[planted_faults]") {
  for (const double size : sizes) {
    CAPTURE(size);
    const CheckOptions options = between(-size, size);
    const auto bound = static_cast<float>(size / 3);
    const auto above = [=](double dy, double x) { return x > bound ? dy : 0; };
    CHECK(pass_or_why(check_in<formulas::threshold_grad, float>(above, options, bound)) == "pass");
    CHECK(fails(check_in<inclusive_threshold, float>(above, options, bound)));
    for (const float direction : {-HUGE_VALF, HUGE_VALF}) {
      CHECK(fails(check_in<formulas::threshold_grad, float>(above, options,
                                                            std::nextafter(bound, direction))));
    }
    const auto smooth = [=](double x, double y, double dy) {
      return std::clamp((x - y) / bound, -1.0, 1.0) * dy;
    };
    CHECK(pass_or_why(check_in<formulas::smooth_l1_loss_grad, float>(smooth, options, bound, 1)) ==
          "pass");
    CHECK(fails(check_in<formulas::smooth_l1_loss_grad, float>(smooth, options, bound * 1.01, 1)));
  }
  for (const int32_t bound : {3, 1 << 30}) {
    const auto above = [=](int32_t dy, int32_t x) { return x > bound ? dy : 0; };
    for (const int32_t planted : {bound - 1, bound, bound + 1}) {
      CHECK(check_in<formulas::threshold_grad_of_integers, int32_t>(above, planted).ok() ==
            (planted == bound));
    }
  }
}
