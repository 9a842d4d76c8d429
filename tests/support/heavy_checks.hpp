#pragma once

#include <brctile/format.hpp>
#include <brctile/verify.hpp>

#include "../../examples/formulas/heavy.hpp"
#include "operator_checks.hpp"

// The checks of the heavy formulas. Two files include this one, and only one has register loops.

namespace heavy {
namespace {  // NOLINT(cert-dcl59-cpp,google-build-namespaces): each file needs its own kernels.

using namespace test;
using brctile::Problem;
using brctile::Shape;

/// The vector cycles for 64 elements in float16, on the first core of the real kernel.
template <auto Formula, int Inputs, class... Attributes>
double cycles_on(const brctile::SocSpec& soc, std::initializer_list<Shape> shapes, double& estimate,
                 Attributes... attributes) {
  const auto plan = brctile::make_plan<Formula>(problem_of(shapes, brctile::DType::float16), soc);
  REQUIRE(text_of(plan.error()) == "no error");
  const brctile::detail::Memory input(2 * plan->elems);
  const brctile::detail::Memory output(2 * plan->elems);
  brctile::sim::Device chip(soc.arch, soc.ub_bytes);
  GM_ADDR inputs[Inputs] = {};
  std::fill_n(inputs, Inputs, chip.input(input.as<half>(), plan->elems));
  GM_ADDR outputs[1] = {chip.partial_output(output.as<half>(), plan->elems)};
  const auto tiling = *brctile::make_tiling_data<Inputs>(*plan);
  const brctile::sim::Report report = chip.launch(plan->used_cores(), [&] {
    if (AscendC::GetBlockIdx() != 0) {
      return;
    }
    AscendC::TPipe pipe;
    brctile::device::run<Formula, Repeated<In, half, Inputs>, Out<half>>(pipe, tiling, inputs,
                                                                         outputs, attributes...);
  });
  REQUIRE_THAT(report.message, is_empty());
  CHECK(report.counters.bank_conflicts == 0);
  estimate = BRCTILE_DETAIL_WANTS_LOOPS ? brctile::detail::vector_cycles_with_loops(*plan)
                                        : measure(*plan).vector_cycles;
  return 64.0 * static_cast<double>(report.counters.vector_cycles) /
         static_cast<double>(report.counters.busiest_core_elems);
}

/// `limits` has the most cycles for each row of the table in docs/performance.md.
inline void check_cycles(const brctile::SocSpec& soc, const std::vector<double>& limits) {
  const Shape all{8192, 4096};
  const Shape row{4096};
  const Shape column{8192, 1};
  double estimates[5] = {};
  const double counted[] = {
      cycles_on<formulas::bias_gelu_by_erf, 2>(soc, {all, row}, estimates[0]),
      cycles_on<formulas::fast_gelu, 1>(soc, {all}, estimates[1]),
      cycles_on<formulas::silu_and_mul, 2>(soc, {all, all}, estimates[2]),
      cycles_on<formulas::channel_norm, 4>(soc, {all, row, row, row}, estimates[3], 1e-5F),
      cycles_on<formulas::channel_norm, 4>(soc, {all, column, column, column}, estimates[4],
                                           1e-5F)};
  for (std::size_t i = 0; i < limits.size(); ++i) {
    CAPTURE(i, counted[i], estimates[i]);
    CHECK(counted[i] <= limits[i]);
    CHECK(std::fabs(estimates[i] / counted[i] - 1) < 0.1);
  }
}

inline void check_values() {
  check_all<formulas::bias_gelu_by_erf>(
      "bias_gelu_by_erf", Each<half>{},
      [](double x, double bias) { return (x + bias) / 2 * std::erfc(-(x + bias) / std::sqrt(2)); });
  check_all<formulas::fast_gelu>("fast_gelu", Each<half>{}, [](double x) {
    return x / 2 * (1 + std::tanh(std::sqrt(2 / std::acos(-1.0)) * (x + 0.044715 * x * x * x)));
  });
  check_all<formulas::silu_and_mul>("silu_and_mul", Each<half>{},
                                    [](double a, double b) { return a * logistic(a) * b; });
  check_all<formulas::channel_norm>(
      "channel_norm", Each<half>{},
      [](double x, double variance, double gain, double bias, double epsilon) {
        return x / std::sqrt(variance + epsilon) * (1 + gain) + bias;
      },
      1e-5F);
}

}  // namespace
}  // namespace heavy
