// The public names that release 1.2 added.

#define BRCTILE_REGISTER_LOOPS

#include <brctile/cann.hpp>
#include <brctile/format.hpp>
#include <brctile/formula.hpp>
#include <brctile/inspect.hpp>
#include <brctile/sim/check.hpp>
#include <brctile/sim/check_registered.hpp>
#include <cstdio>
#include <vector>

#include "register/op_def_registry.h"

using namespace brctile;

namespace {

using Platform = platform_ascendc::PlatformAscendC;

constexpr Value gap_of(Halves x, Index<-1> column, Attribute rate) {
  return (x[0] - x[1]) * rate + column;
}

[[maybe_unused]] constexpr Pairs functions(Pairs pair, Value y) {
  const Value x = pair[0];
  return {round(x) + sign(x) + copysign(x, y) + clamp(x, 0, y) + remainder(x, y) + fast_fmod(x, y) +
              isnan(x) + isinf(x) + isfinite(x) + rsqrt(x) + hypot(x, y) + exp2(x) + expm1(x) +
              log2(x) + log10(x) + log1p(x) + logaddexp(x, y),
          sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, y) + sinh(x) + cosh(x) +
              asinh(x) + acosh(x) + atanh(x) + erfc(x) + erfinv(x) + gelu(x) + gelu_tanh(x) +
              silu(x) + softplus(x) + math::sin(1.0) + if_floating(x, x, y << 1) +
              if_floating_output(cast(x, DType::int8), bit_cast(x, DType::int32) >> y)};
}

struct Tiling {
  device::TilingFor<gap_of> data;
};

ge::graphStatus tiling_function(gert::TilingContext* context) {
  return cann::tile<Platform, gap_of>(*context, &Tiling::data, cann::Declared::ignore_contiguous)
                 .ok()
             ? ge::GRAPH_SUCCESS
             : ge::GRAPH_FAILED;
}

void kernel(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, read, tiling);
  AscendC::TPipe pipe;
  device::run<gap_of, In<float>, Out<float>>(pipe, read.data, {x}, {y}, 2.0F);
}

double expected_gap(double first, double second, int column, double rate) {
  return (first - second) * rate + column;
}

bool planner_works() {
  Problem problem{{{{4, 16}}}};
  problem.output_strides = {{9, 1}};
  const Result<Plan> plan = make_plan<gap_of>(problem, soc::dav_2201, FormulaOptions{});
  const Result<device::ViewTilingData<3, 1>> data = make_view_tiling_data<3, 1>(*plan);
  const std::vector<OperandText> operands = explain_operands(*plan);
  const OperandText& first = operands.at(0);
  const Measures measures = measure(*plan);
  const Error odd = make_plan<gap_of>({{{{4, 15}}}}, soc::dav_2201).error();
  fmt::print("{} {} {} {} {} {}\n", first.name, first.tensor, first.dtype, first.strides,
             first.moves, sizeof odd.dtypes);
  return data.ok() && make_tiling_for<gap_of>(*plan).ok() && device::tiling_format == 3 &&
         plan->used_cores() == plan->block_num && with_policy(*plan, Policy::reference).ok() &&
         !explain_bound(*plan).empty() && measures.vector_cycles > 0 &&
         measures.memory_cycles > 0 && static_cast<int>(Load::paired) == 13 && odd.input == 0 &&
         odd.output == -1 && odd.code > Errc::stored_format;
}

bool adapter_works() {
  fe::PlatFormInfos chip;
  gert::InferShapeContext shapes{{{{4, 16}}}, {{}}};
  gert::TilingContext context;
  context.output_view({4, 8}, {9, 1}, ge::DataType{});
  return cann::read_soc(Platform(&chip)).ok() && cann::infer_shape<gap_of>(shapes).ok() &&
         shapes.outputs[0].GetDim(1) == 8;
}

bool checks_work() {
  const std::vector<float> numbers = {1, 2, 3};
  sim::OperatorOptions options;
  options.inputs[0] = sim::Samples::between(0, 4);
  options.inputs[0] = sim::Samples::of(numbers);
  for (const sim::Tolerance tolerance :
       {sim::Tolerance::within(0, 1), sim::Tolerance::vendor_standard(), sim::Tolerance::ulps(1)}) {
    options.tolerance = tolerance;
  }
  options.first_axes = {-1};
  options.input_strides = {{20, 1}};
  options.output_strides = {{9, 1}};
  options.output_shapes = {{4, 8}};
  options.in_place = {-1};
  const sim::Checked checked = sim::check_operator<gap_of, In<float>, Out<float>>(
      tiling_function, kernel, {{4, 16}}, expected_gap, options, 2.0F);
  const auto copy = sim::whole_tensors([](const sim::Tensor<double>& x) {
    return std::vector<double>(x.values.begin(), x.values.begin() + x.shape[0] * 8);
  });
  const sim::Checked wrong =
      sim::check_operator<In<float>, Out<float>>(tiling_function, kernel, {{4, 16}}, copy, options);
  const sim::WorstError worst = checked.worst_error;
  return checked.ok() && checked.compared > 0 &&
         worst.absolute + worst.relative + worst.ulps <= 0 && checked.counters.vector_cycles > 0 &&
         !wrong.ok();
}

bool registry_works() {
  sim::RegisteredOptions options;
  options.attributes = {{"rate", 2.0}};
  options.omitted_inputs = {"bias"};
  options.types = {DType::float32};
  const sim::RegisteredOperator none;
  sim::Device device(Arch::dav_3510, 1024, sim::Rules::standard_project());
  std::uint8_t bytes[sizeof(fp8_e4m3fn_t) + sizeof(fp8_e5m2_t) + sizeof(hifloat8_t)] = {};
  return options.rules.as_on_device && device.workspace(bytes, 3) == bytes &&
         sim::find_operator("None", Arch::dav_2201) == nullptr && none.tiling == nullptr &&
         none.infer_shape == nullptr && none.infer_data_type == nullptr &&
         none.definition == nullptr &&
         !sim::check_registered(
              "None", {{4}}, [](double x) { return x; }, options)
              .ok() &&
         !sim::check_registered<gap_of>("None", {{4}}, expected_gap, options, 2.0F).ok();
}

}  // namespace

int main() try {
  return planner_works() && adapter_works() && checks_work() && registry_works() ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
