// The example operators, from their tiling functions to their kernels' results.

#include <brctile/sim/check_operator.hpp>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

#include "../../examples/operators/add/op_kernel/add_custom_tiling.h"
#include "../../examples/operators/rms_norm/op_kernel/rms_norm_custom_tiling.h"
#include "../../examples/operators/swiglu/op_kernel/swiglu_custom_tiling.h"
#include "../support/catch.hpp"
#include "../support/oracles.hpp"
#include "register/op_def_registry.h"

ge::graphStatus add_custom_tiling(gert::TilingContext* context);
ge::graphStatus add_custom_infer_shape(gert::InferShapeContext* context);
ge::graphStatus addcmul_custom_tiling(gert::TilingContext* context);
ge::graphStatus bce_grad_custom_tiling(gert::TilingContext* context);
ge::graphStatus where_custom_tiling(gert::TilingContext* context);
ge::graphStatus rms_scale_custom_tiling(gert::TilingContext* context);
ge::graphStatus rms_norm_custom_tiling(gert::TilingContext* context);
ge::graphStatus rms_norm_custom_infer_shape(gert::InferShapeContext* context);
ge::graphStatus swiglu_custom_tiling(gert::TilingContext* context);
ge::graphStatus swiglu_custom_infer_shape(gert::InferShapeContext* context);

// Built for half.
extern "C" void swiglu_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void add_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void addcmul_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void bce_grad_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void rms_norm_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void rms_scale_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void where_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);

using brctile::In;
using brctile::Out;
using brctile::Shape;
using brctile::sim::check_operator;
using brctile::sim::Checked;
using brctile::sim::OperatorOptions;
using brctile::sim::Samples;

namespace {

/// Requires that `check(first shape, second shape)` passes for shapes of every kind.
template <class Check>
void require_for_each_pair(Check check) {
  const std::vector<std::vector<Shape>> pairs = {
      {{2000, 37}, {2000, 1}}, {{70, 768}, {768}}, {{9, 1, 7, 3}, {11, 1, 3}}, {{70000}, Shape{}},
      {Shape{}, {333}},        {{4, 0}, {1}},      {{5, 1}, {5, 64}},          {Shape{}, Shape{}}};
  for (const std::vector<Shape>& pair : pairs) {
    const Checked checked = check(pair[0], pair[1]);
    CAPTURE(checked.message);
    REQUIRE(checked.verdict == brctile::Verdict::pass);
  }
}

}  // namespace

TEST_CASE("The guide's Add adds, and infers its shape", "[operators]") {
  require_for_each_pair([](const Shape& first, const Shape& second) {
    return check_operator<In<half, half>, Out<half>>(add_custom_tiling, add_custom, {first, second},
                                                     std::plus<>());
  });
  gert::InferShapeContext context{{{{4, 1}}, {{3}}}, {{}}};
  REQUIRE(add_custom_infer_shape(&context) == ge::GRAPH_SUCCESS);
  CHECK(context.outputs[0].dims == std::vector<std::int64_t>{4, 3});
}

TEST_CASE("A wrong result is reported with its element", "[operators]") {
  const Checked checked = check_operator<In<half, half>, Out<half>>(add_custom_tiling, add_custom,
                                                                    {{2, 3}, {3}}, std::minus<>());
  CHECK(checked.verdict == brctile::Verdict::fail);
  CHECK(test::contains(checked.message, "element"));
}

TEST_CASE("Addcmul takes the one-axis form or the general one, by tiling key", "[operators]") {
  require_for_each_pair([](const Shape& first, const Shape& second) {
    return check_operator<In<half, half, half, half>, Out<half>>(
        addcmul_custom_tiling, addcmul_custom, {first, second, first, Shape{}},
        [](double x, double a, double b, double scale) { return x + scale * a * b; });
  });
}

TEST_CASE("An optional input chooses between two formulas", "[operators]") {
  OperatorOptions options;
  options.inputs[0] = Samples::between(0.1, 0.9);  // BCE is defined for probabilities.
  options.prepare_context = [](gert::TilingContext& context) { context.attribute("sum"); };
  const auto gradient = [](double x, double target, double dy) {
    return dy * (x - target) / (x * (1 - x));
  };
  const auto without_weight = [](GM_ADDR x, GM_ADDR target, GM_ADDR dy, GM_ADDR dx,
                                 GM_ADDR workspace, GM_ADDR tiling) {
    bce_grad_custom(x, target, dy, nullptr, dx, workspace, tiling);
  };
  require_for_each_pair([&](const Shape& first, const Shape& second) {
    return check_operator<In<half, half, half>, Out<half>>(
        bce_grad_custom_tiling, without_weight, {first, first, second}, gradient, options);
  });
  require_for_each_pair([&](const Shape& first, const Shape& second) {
    return check_operator<In<half, half, half, half>, Out<half>>(
        bce_grad_custom_tiling, bce_grad_custom, {first, first, first, second},
        [&](double x, double target, double dy, double weight) {
          return weight * gradient(x, target, dy);
        },
        options);
  });
}

TEST_CASE("x / sqrt(v) takes the root before it broadcasts", "[operators]") {
  OperatorOptions options;
  options.inputs[1] = Samples::between(0, 9);  // A mean of squares is not negative.
  require_for_each_pair([&](const Shape& first, const Shape& second) {
    return check_operator<In<half, half>, Out<half>>(
        rms_scale_custom_tiling, rms_scale_custom, {first, second},
        [](double x, double v) { return x / std::sqrt(v); }, options);
  });
}

TEST_CASE("Where selects by a broadcast bool mask", "[operators]") {
  require_for_each_pair([](const Shape& first, const Shape& second) {
    return check_operator<In<bool, half, half>, Out<half>>(
        where_custom_tiling, where_custom, {second, first, Shape{}},
        [](bool condition, double x, double y) { return condition ? x : y; });
  });
}

TEST_CASE("SwiGLU halves the last axis, also from a view into a view", "[operators]") {
  OperatorOptions options;
  options.input_strides = {{700, 1}};
  options.output_strides = {{301, 1}};
  const Checked checked = check_operator<swiglu_formula, In<half>, Out<half>>(
      swiglu_custom_tiling, swiglu_custom, {{90, 600}},
      [](double gate, double up) { return gate / (1 + std::exp(-gate)) * up; }, options);
  CHECK(checked.message.empty());
  for (const Shape& shape : {Shape{3, 5, 2}, Shape{9000}, Shape{4, 0}}) {
    const auto swapped = [](double up, double gate) { return gate / (1 + std::exp(-gate)) * up; };
    CHECK(test::contains(check_operator<swiglu_formula, In<half>, Out<half>>(
                             swiglu_custom_tiling, swiglu_custom, {shape}, swapped)
                             .message,
                         "of output 0 is"));
  }
  gert::InferShapeContext context{{{{-1, 22016}}}, {{}}};
  REQUIRE(swiglu_custom_infer_shape(&context) == ge::GRAPH_SUCCESS);
  CHECK(context.outputs[0].dims == std::vector<std::int64_t>{-1, 11008});
}

TEST_CASE("RMSNorm gives each row and its factor, also for rows longer than UB", "[operators]") {
  constexpr float epsilon = 1e-5F;
  const auto reference = [](const std::vector<double>& x, std::vector<double> y, double added) {
    const double squares = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
    const double rstd = 1 / std::sqrt(squares / static_cast<double>(x.size()) + added);
    for (std::size_t i = 0; i < y.size(); ++i) {
      y[i] *= x[i] * rstd;
    }
    return std::make_tuple(y, rstd);
  };
  OperatorOptions options;
  options.prepare_context = [=](gert::TilingContext& context) {
    context.attribute(float{epsilon});
  };
  for (const Shape& shape : {Shape{70, 37}, Shape{1, 16001}}) {
    const Checked checked = check_operator<rms_norm_formula, In<half, half>, Out<half, float>>(
        rms_norm_custom_tiling, rms_norm_custom, {shape, {shape.back()}},
        brctile::sim::whole_rows(reference), options, epsilon);
    CAPTURE(checked.message);
    CHECK(checked.verdict == brctile::Verdict::pass);
  }
  gert::InferShapeContext context{{{{-1, 4096}}, {{4096}}}, {{}, {}}};
  REQUIRE(rms_norm_custom_infer_shape(&context) == ge::GRAPH_SUCCESS);
  CHECK(context.outputs[0].dims == std::vector<std::int64_t>{-1, 4096});
  CHECK(context.outputs[1].dims == std::vector<std::int64_t>{-1, 1});
}

TEST_CASE("A kernel runs from a plan alone, without CANN's context", "[operators]") {
  const brctile::SocSpec soc = brctile::soc::dav_2201;
  const auto plan = brctile::make_plan<add_formula>(
      test::problem_of({{2, 3}, {3}}, brctile::DType::float16), soc);
  auto tiling = *brctile::make_tiling_data<2>(*plan);
  const std::vector<half> x = {1, 2, 3, 4, 5, 6};
  const std::vector<half> y = {10, 20, 30};
  std::vector<half> z(6);
  brctile::sim::Device device(soc.arch, soc.ub_bytes);
  GM_ADDR x_address = device.input(x.data(), 6);
  GM_ADDR y_address = device.input(y.data(), 3);
  GM_ADDR z_address = device.output(z.data(), 6);
  const brctile::sim::Report report = device.launch(plan->block_num, [&] {
    add_custom(x_address, y_address, z_address, nullptr, reinterpret_cast<GM_ADDR>(&tiling));
  });
  CHECK(report.message.empty());
  CHECK(std::vector<int>(z.begin(), z.end()) == std::vector<int>{11, 22, 33, 14, 25, 36});
}
