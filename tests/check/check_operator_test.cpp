// What `check_operator` catches, and the operators whose shapes do not simply broadcast.

#include <brctile/cann.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/check_operator.hpp>
#include <cmath>
#include <vector>

#include "../support/catch.hpp"
#include "register/op_def_registry.h"

namespace checked_operators {

using namespace brctile;

constexpr Value plus(Value x, Value y) { return x + y; }
constexpr Value soft_sum(Value x, Value y) { return x + log(1 + exp(y)); }
constexpr Value quantised(Value x, Value y) { return x * 0.1 + y; }

struct Tiling {
  device::TilingData<2> data;
};

/// A tiling function that takes the shapes from the context, and then lets `adjust` change them.
template <auto Formula, class Adjust>
auto tiling_with(Adjust adjust) {
  return [=](gert::TilingContext* context) {
    Problem problem = *cann::read_problem(*context, cann::Declared::auto_contiguous);
    adjust(problem);
    const SocSpec chip = *cann::read_soc<platform_ascendc::PlatformAscendC>(*context);
    const Result<Plan> plan = make_plan<Formula>(problem, chip);
    return plan.ok() && cann::write_tiling(*context, *plan, &Tiling::data).ok() ? ge::GRAPH_SUCCESS
                                                                                : ge::GRAPH_FAILED;
  };
}

template <auto Formula, class T, class Result = T>
void kernel(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, read, tiling);
  AscendC::TPipe pipe;
  device::run<Formula, In<T, T>, Out<Result>>(pipe, read.data, {x, y}, {z});
}

template <class T, class Reference>
sim::Checked check_plus(const std::vector<Shape>& shapes, Reference reference,
                        const sim::OperatorOptions& options = {}) {
  return sim::check_operator<In<T, T>, Out<T>>(tiling_with<plus>([](Problem&) {}), kernel<plus, T>,
                                               shapes, reference, options);
}

TEST_CASE("An operator's tolerance follows the size of its results", "[check_operator]") {
  for (const double size : {1e-20, 1e-4, 1e9}) {
    sim::OperatorOptions options{{-size, size, false}};
    for (const Shape& shape : {Shape{}, Shape{900}}) {
      CHECK(check_plus<float>({shape, shape}, std::plus<>(), options).ok());
      CHECK(check_plus<float>({shape, shape}, std::minus<>(), options).verdict == Verdict::fail);
    }
    options.tolerance = sim::Tolerance::within(0, 3 * size);
    CHECK(check_plus<float>({{900}, {900}}, std::minus<>(), options).ok());
  }
}

TEST_CASE("The default tolerance of an operator ends where the manual says", "[check_operator]") {
  const std::vector<float> data = {1.5F};
  sim::OperatorOptions threes;
  threes.inputs[0] = threes.inputs[1] = sim::Samples::of(data);
  const auto plus_and = [](double excess) {
    return [=](double x, double y) { return x + y + excess; };
  };
  const std::vector<Shape> shapes{{900}, {900}};
  const double allowed = 3 * 0x1p-13 + 3 * 0x1p-20;
  CHECK(check_plus<float>(shapes, plus_and(0.98 * allowed), threes).ok());
  CHECK(!check_plus<float>(shapes, plus_and(1.02 * allowed), threes).ok());
  // Some sums are near 0. There only the second term is left, which for float16 is 2^-10 times a
  // size from 2 to 4.
  CHECK(!check_plus<float>(shapes, plus_and(2e-5)).ok());
  CHECK(check_plus<half>(shapes, plus_and(2 * 0x1p-10)).ok());
  CHECK(!check_plus<half>(shapes, plus_and(5 * 0x1p-10)).ok());
}

TEST_CASE("An operator without a formula may not overflow on large inputs", "[check_operator]") {
  const sim::Checked checked = sim::check_operator<In<float, float>, Out<float>>(
      tiling_with<soft_sum>([](Problem&) {}), kernel<soft_sum, float>, {{900}, Shape{}},
      [](double x, double y) { return x + std::log1p(std::exp(y)); });
  CHECK(test::contains(checked.message, "input 1 = 100. The kernel does not agree"));
}

TEST_CASE("An operator never passes with nothing compared", "[check_operator]") {
  const sim::Checked checked =
      check_plus<std::int32_t>({{70}, {70}}, [](int, int) { return std::nan(""); });
  CHECK(test::contains(checked.message, "nothing was compared"));
  CHECK(check_plus<float>({{4, 0}, {1}}, std::minus<>()).verdict == Verdict::fail);
  const sim::Checked empty = check_plus<float>({{4, 0}, {1}}, std::plus<>());
  CHECK(empty.ok());
  CHECK(empty.compared > 0);
}

TEST_CASE("An input of one element gets many values", "[check_operator]") {
  const auto unless_zero = [](double x, double y) { return std::fabs(y) > 0 ? x + y : 7; };
  // Half of the values give nothing to compare.
  const auto for_positives = [](int x, int y) { return y > 0 ? x + y : std::nan(""); };
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const sim::OperatorOptions options{{-5, 5, false, seed}};
    CHECK(check_plus<std::int32_t>({{40000}, Shape{}}, for_positives, options).message.empty());
    CHECK(check_plus<std::int32_t>({{900}, Shape{}}, unless_zero, {{-2, 2, false, seed}}).verdict ==
          Verdict::fail);
  }
}

TEST_CASE("An operator's large results do not hide the errors of small ones", "[check_operator]") {
  const std::vector<float> mask = {0, -1e4};
  sim::OperatorOptions options{{-1, 1}};
  options.inputs[1] = sim::Samples::of(mask);
  CHECK(check_plus<float>(
            {{900}, {900}}, [](double x, double y) { return y - x; }, options)
            .verdict == Verdict::fail);
}

TEST_CASE("An operator that quantises may round a tie either way", "[check_operator]") {
  const auto with_offset = [](double offset) {
    return sim::check_operator<In<half, half>, Out<std::int8_t>>(
        tiling_with<quantised>([](Problem&) {}), kernel<quantised, half, std::int8_t>,
        {{30000}, {30000}}, [=](double x, double y) { return x * 0.1 + y + offset; },
        sim::OperatorOptions{{-100, 100}});
  };
  CHECK(with_offset(0).message.empty());
  CHECK(with_offset(0.001).verdict == Verdict::fail);
}

TEST_CASE("An operator may lay an input on another axis", "[check_operator]") {
  const auto bias_add =
      tiling_with<plus>([](Problem& problem) { problem.inputs[1].first_axis = 1; });
  const auto on_axis = [&](int axis) {
    sim::OperatorOptions options;
    options.first_axes = {-1, axis};
    return sim::check_operator<In<float, float>, Out<float>>(
        bias_add, kernel<plus, float>, {{2, 5, 5}, {5}}, std::plus<>(), options);
  };
  CHECK(on_axis(1).message.empty());
  CHECK(on_axis(2).verdict == Verdict::fail);
}

TEST_CASE("An output may be wider than every input", "[check_operator]") {
  sim::OperatorOptions options;
  options.output_shapes = {{6, 4, 9}};
  const sim::Checked checked = check_plus<float>({{4, 1}, {9}}, std::plus<>(), options);
  CHECK(checked.message.empty());
  CHECK(checked.compared % (6 * 4 * 9) == 0);
}

TEST_CASE("A reference may see whole tensors", "[check_operator]") {
  // The tiling function makes the first input a view of every second row.
  const auto tiling = tiling_with<plus>([](Problem& problem) {
    problem.inputs[0] = {{5, 8}, DType::float32, {16, 1}};
  });
  const auto every_second_row = kernel<plus, float>;

  sim::OperatorOptions options;
  options.output_shapes = {{5, 8}};
  const auto reference = [](const sim::Tensor<double>& x, const sim::Tensor<double>& bias) {
    const std::int64_t width = x.shape[1];
    std::vector<double> z;
    for (std::int64_t row = 0; row < x.shape[0]; row += 2) {
      for (std::int64_t column = 0; column < width; ++column) {
        z.push_back(x.values[row * width + column] + bias.values[column]);
      }
    }
    return z;
  };
  const sim::Checked checked = sim::check_operator<In<float, float>, Out<float>>(
      tiling, every_second_row, {{10, 8}, {8}}, sim::whole_tensors(reference), options);

  CHECK(checked.message.empty());
  const auto against = [&](auto other) {
    return sim::check_operator<In<float, float>, Out<float>>(
               tiling, every_second_row, {{10, 8}, {8}}, sim::whole_tensors(other), options)
        .message;
  };
  CHECK(test::contains(against([&](const auto& x, const auto& bias) {
                         std::vector<double> z = reference(x, bias);
                         z[39] += 1;
                         return z;
                       }),
                       "element [4,7] of output 0"));
  CHECK(test::contains(against([](const auto& x, const auto&) { return x.values; }),
                       "80 results of the reference for 40 output elements"));
}

TEST_CASE("An element of a strided output that is never written fails", "[check_operator]") {
  sim::OperatorOptions options;
  options.rules = sim::Rules::standard_project();
  options.output_strides = {{128, 1}};
  const auto idle = [](GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) {};
  const auto one_core = [](gert::TilingContext* context) { return context->SetBlockDim(1); };
  const auto with_shapes = [&](const std::vector<Shape>& shapes, auto reference) {
    return sim::check_operator<In<float, float>, Out<float>>(one_core, idle, shapes, reference,
                                                             options)
        .message;
  };
  const std::vector<float> small = {1e-9F};
  options.inputs[0] = options.inputs[1] = sim::Samples::of(small);
  CHECK(
      test::contains(with_shapes({{2, 64}, {2, 64}}, std::plus<>()), "element [0,0] of output 0"));
  // An empty input beside an output with elements gets no second launch with other shapes.
  options.output_shapes = {{2, 64}};
  const auto second = [](const sim::Tensor<double>& x, const sim::Tensor<double>& y) {
    CHECK(x.values.empty());
    return y.values;
  };
  CHECK(test::contains(with_shapes({{0}, {2, 64}}, sim::whole_tensors(second)), "shapes 0 2x64: "));
}

TEST_CASE("Shapes that make no call are named", "[check_operator]") {
  sim::OperatorOptions options;
  options.first_axes = {0};
  CHECK(check_plus<float>({{4}, {4}}, std::plus<>(), options).message ==
        "1 first axes for 2 inputs");
  options = {};
  options.output_shapes = {{4}, {4}};
  CHECK(check_plus<float>({{4}, {4}}, std::plus<>(), options).message == "2 shapes for 1 outputs");
  options.output_shapes = {{5}};
  CHECK(test::contains(check_plus<float>({{4}, {4}}, std::plus<>(), options).message, "5"));
  options.output_shapes = {{-4}};
  CHECK(test::contains(check_plus<float>({{4}, {4}}, std::plus<>(), options).message,
                       "output, axis 0: extent -4"));
  CHECK(test::contains(check_plus<float>({{-4}, {4}}, std::plus<>()).message, "-4"));
}

}  // namespace checked_operators
