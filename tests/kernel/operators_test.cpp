// The example operators, from their tiling functions to their kernels' results.

#include <brctile/sim/device.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "../support/catch.hpp"
#include "../support/oracles.hpp"
#include "register/op_def_registry.h"

namespace optiling {
ge::graphStatus add_custom_tiling(gert::TilingContext* context);
ge::graphStatus add_custom_infer_shape(gert::InferShapeContext* context);
ge::graphStatus arithmetic_custom_tiling(gert::TilingContext* context);
ge::graphStatus where_custom_tiling(gert::TilingContext* context);
ge::graphStatus rms_scale_custom_tiling(gert::TilingContext* context);
}  // namespace optiling

// Built for half.
extern "C" void add_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void arithmetic_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void rms_scale_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void where_custom(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);

namespace {

using brctile::Shape;

/// One call of an operator on one architecture.
class Call {
 public:
  Call(const brctile::SocSpec& spec, const Shape& output)
      : platform_{static_cast<NpuArch>(spec.arch), 3, static_cast<std::uint64_t>(spec.ub_bytes)},
        chip_(spec.arch, spec.ub_bytes),
        output_(output),
        result_(elems(output)),
        z_(chip_.output(result_.data(), elems(output))) {
    context.outputs.push_back({{{output.begin(), output.end()}}, ge::float16_code});
    context.platform = &platform_;
  }

  /// Adds an input of 1 to 13 or, for a condition, of 0 and 1.
  std::uint8_t* input(const Shape& shape, bool condition = false) {
    context.inputs.push_back(
        {{{shape.begin(), shape.end()}}, condition ? ge::bool_code : ge::float16_code});
    shapes_.push_back(shape);
    numbers_.emplace_back();
    for (std::int64_t i = 0; i < elems(shape); ++i) {
      const auto number =
          static_cast<int>((i * 5 + 3 * static_cast<std::int64_t>(shapes_.size())) % 13);
      numbers_.back().emplace_back(condition ? number % 2 : number + 1);
      conditions_.insert(conditions_.end(), condition ? 1 : 0,
                         static_cast<std::uint8_t>(number % 2));
    }
    return condition ? chip_.input(conditions_.data(), elems(shape))
                     : chip_.input(numbers_.back().data(), elems(shape));
  }

  /// Tiles, launches, and requires that each element is `expected(value)`, where `value(i)` is that
  /// of input i.
  template <class Tiling, class Kernel, class Expected>
  void require(Tiling tiling, Kernel kernel, Expected expected) {
    REQUIRE(tiling(&context) == ge::GRAPH_SUCCESS);
    REQUIRE(context.workspace == 0);
    const auto report =
        chip_.launch(context.block_dim, [&] { kernel(z_, context.raw.bytes.data()); });
    CAPTURE(report.message);
    REQUIRE(report);
    std::int64_t wrong = 0;
    for (std::int64_t index = 0; index < elems(output_); ++index) {
      const auto value = [&](int i) -> float {
        return numbers_[i][test::naive_offset({shapes_[i]}, output_, index)];
      };
      wrong += std::equal_to<float>()(result_[index], half(expected(value))) ? 0 : 1;
    }
    REQUIRE(wrong == 0);
  }

  gert::TilingContext context;

 private:
  static std::int64_t elems(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
  }

  fe::PlatFormInfos platform_;
  brctile::sim::Device chip_;
  Shape output_;
  std::vector<half> result_;
  std::uint8_t* z_;
  std::vector<Shape> shapes_;
  std::vector<std::vector<half>> numbers_;
  std::vector<std::uint8_t> conditions_;
};

/// Calls `check(call, first shape, second shape)` for each pair of shapes on each architecture.
template <class Check>
void for_each_call(Check check) {
  const std::vector<std::vector<Shape>> pairs = {
      {{2000, 37}, {2000, 1}}, {{70, 768}, {768}}, {{9, 1, 7, 3}, {11, 1, 3}}, {{70000}, Shape{}},
      {Shape{}, {333}},        {{4, 0}, {1}},      {{5, 1}, {5, 64}},          {Shape{}, Shape{}}};
  for (const brctile::SocSpec& spec : {brctile::soc::dav_2201, brctile::soc::dav_3510}) {
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      CAPTURE(name_of(spec.arch), pair);
      Call call(spec,
                brctile::collapse(test::problem_of({pairs[pair][0], pairs[pair][1]}))->output);
      check(call, pairs[pair][0], pairs[pair][1]);
    }
  }
}

template <class Tiling, class Kernel, class Expected>
void require_binary(Tiling tiling, Kernel kernel, std::int64_t attribute, Expected expected) {
  for_each_call([&](Call& call, const Shape& first, const Shape& second) {
    std::uint8_t* x = call.input(first);
    std::uint8_t* y = call.input(second);
    call.context.attributes.value = attribute;
    call.require(
        tiling, [&](GM_ADDR z, GM_ADDR data) { kernel(x, y, z, nullptr, data); },
        [&](auto value) { return expected(value(0), value(1)); });
  });
}

}  // namespace

TEST_CASE("The guide's Add adds, and infers its shape", "[operators]") {
  require_binary(optiling::add_custom_tiling, add_custom, 0, std::plus<>());
  gert::InferShapeContext context{{{{4, 1}}, {{3}}}, {{}}};
  REQUIRE(optiling::add_custom_infer_shape(&context) == ge::GRAPH_SUCCESS);
  CHECK(context.outputs[0].dims == std::vector<std::int64_t>{4, 3});
}

TEST_CASE("An attribute chooses Add, Sub or Mul", "[operators]") {
  require_binary(optiling::arithmetic_custom_tiling, arithmetic_custom, 0, std::plus<>());
  require_binary(optiling::arithmetic_custom_tiling, arithmetic_custom, 1, std::minus<>());
  require_binary(optiling::arithmetic_custom_tiling, arithmetic_custom, 2, std::multiplies<>());
}

TEST_CASE("x * rsqrt(v) takes the root before it broadcasts", "[operators]") {
  require_binary(optiling::rms_scale_custom_tiling, rms_scale_custom, 0,
                 [](float x, float v) { return x * (1 / std::sqrt(v)); });
}

TEST_CASE("Where selects by a broadcast bool mask", "[operators]") {
  for_each_call([](Call& call, const Shape& first, const Shape& second) {
    std::uint8_t* condition = call.input(second, true);
    std::uint8_t* x = call.input(first);
    std::uint8_t* y = call.input(Shape{});
    call.require(
        optiling::where_custom_tiling,
        [&](GM_ADDR z, GM_ADDR data) { where_custom(condition, x, y, z, nullptr, data); },
        [](auto value) { return value(0) > 0 ? value(1) : value(2); });
  });
}

TEST_CASE("A kernel runs from a plan alone, without CANN's context", "[operators]") {
  const brctile::SocSpec soc = brctile::soc::dav_2201;
  const auto plan =
      brctile::make_plan(test::problem_of({{2, 3}, {3}}, brctile::DType::float16), soc);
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
