// `check_registered` passes views as CANN does, and so finds a `Declared` that disagrees with the
// operator's definition.

#include <brctile/cann.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/check_registered.hpp>

#include "../support/catch.hpp"
#include "register/op_def_registry.h"

namespace declared_views {
namespace {

using namespace brctile;
using cann::Declared;

constexpr Value scaled_gap(Value x, Value y, Attribute factor) { return (x - y) * factor; }
constexpr Value wrong_way_round(Value x, Value y, Attribute factor) { return (y - x) * factor; }

constexpr auto float32_code = static_cast<ge::DataType>(0);

struct Tiling {
  device::TilingFor<scaled_gap> plan;
};

bool launch(std::uint64_t /*key*/, std::uint8_t* const* addresses) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, data, addresses[4]);
  AscendC::TPipe pipe;
  device::run<scaled_gap, In<float, float>, Out<float>>(
      pipe, data.plan, {addresses[0], addresses[1]}, {addresses[2]}, 0.3F);
  return true;
}

template <Declared InTiling>
ge::graphStatus tile(gert::TilingContext* context) {
  return cann::tile<platform_ascendc::PlatformAscendC, scaled_gap>(*context, &Tiling::plan,
                                                                   InTiling)
                 .ok()
             ? ge::GRAPH_SUCCESS
             : ge::GRAPH_FAILED;
}

/// Registers an operator as its build would, and gives its name.
template <Declared InTiling>
std::string registered_with(Declared in_definition) {
  std::string name = "Gap" + std::to_string(static_cast<int>(InTiling)) +
                     std::to_string(static_cast<int>(in_definition));
  ops::OpDef definition(name.c_str());
  for (const char* input : {"left", "right"}) {
    ops::OpParamDef& tensor = definition.Input(input).DataType({float32_code});
    if (in_definition == Declared::auto_contiguous) {
      tensor.AutoContiguous();
    } else if (in_definition == Declared::ignore_contiguous) {
      tensor.IgnoreContiguous();
    }
  }
  definition.Output("gap").DataType({float32_code});
  definition.AICore().SetTiling(tile<InTiling>);
  if (sim::find_operator(name) == nullptr) {
    sim::detail::add_definition(sim::detail::registered_operators()[{name, 0}], definition);
    sim::detail::add_kernel_build({name, 2201, {float32_code, float32_code, float32_code}, launch});
  }
  return name;
}

double gap(double x, double y) { return (x - y) * 0.3; }

template <Declared InTiling>
std::string message_with(Declared in_definition, const std::vector<Shape>& shapes,
                         const sim::RegisteredOptions& options = {}) {
  return sim::check_registered(registered_with<InTiling>(in_definition), shapes, gap, options)
      .message;
}

std::string last_error;

/// `X` and `Y` are how the tiling function says that the inputs are declared.
template <Declared X, Declared Y>
ge::graphStatus tile_each(gert::TilingContext* context) {
  const auto tiling =
      cann::tile<platform_ascendc::PlatformAscendC, scaled_gap>(*context, &Tiling::plan, {X, Y});
  last_error = test::text_of(tiling.error());
  return tiling.ok() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

/// Checks x = (x - y) * 0.3 on two views. The definition has y AutoContiguous, and x as `X` says.
template <Declared X, Declared Y>
sim::Checked check_update(const std::string& name) {
  ops::OpDef definition(name.c_str());
  ops::OpParamDef& x = definition.Input("x").DataType({float32_code});
  if (X == Declared::auto_contiguous) {
    x.AutoContiguous();
  } else {
    x.IgnoreContiguous();
  }
  definition.Input("y").DataType({float32_code}).AutoContiguous();
  definition.Output("x").DataType({float32_code});
  definition.AICore().SetTiling(tile_each<X, Y>);
  sim::detail::add_definition(sim::detail::registered_operators()[{name, 0}], definition);
  sim::detail::add_kernel_build({name, 2201, {float32_code, float32_code, float32_code}, launch});
  sim::RegisteredOptions options;
  options.input_strides = {{64, 1}, {2}};
  return sim::check_registered(name, {{6, 40}, {40}}, gap, options);
}

}  // namespace

TEST_CASE("The refusal of an update of a copied view leads to a right operator",
          "[declared_views]") {
  constexpr Declared copied = Declared::auto_contiguous;
  constexpr Declared viewed = Declared::ignore_contiguous;
  CHECK(check_update<copied, copied>("UpdateOfCopy").verdict == Verdict::refused);
  CHECK(test::contains(last_error,
                       "declare that input IgnoreContiguous, and pass a list with the "
                       "cann::Declared of each input"));

  const sim::Checked advised = check_update<viewed, copied>("UpdateOfView");
  CHECK_THAT(advised.message, test::is_empty());
  CHECK(advised.verdict == Verdict::pass);
  CHECK(last_error == "no error");  // The launch that the check adds was not refused either.
  CHECK(check_update<viewed, viewed>("UpdateWithOneDeclared").verdict == Verdict::fail);
}

TEST_CASE("A Declared has to agree with the definition", "[declared_views]") {
  constexpr Declared copied = Declared::auto_contiguous;
  constexpr Declared viewed = Declared::ignore_contiguous;
  for (const std::vector<Shape>& shapes : {std::vector<Shape>{{1, 6, 40}, {40}}, {{99}, {1}}}) {
    CHECK_THAT(message_with<copied>(copied, shapes), test::is_empty());
    CHECK_THAT(message_with<viewed>(viewed, shapes), test::is_empty());
    CHECK(test::contains(message_with<copied>(viewed, shapes), "as views (cann::Declared"));
    CHECK(test::contains(message_with<viewed>(copied, shapes), "as views (cann::Declared"));
    // A refusal is no wrong result, and CANN itself refuses a view that nothing is declared for.
    CHECK_THAT(message_with<Declared::unknown>(copied, shapes), test::is_empty());
    CHECK_THAT(message_with<copied>(Declared::unknown, shapes), test::is_empty());
  }
}

TEST_CASE("The user's view reaches the kernel as a dense copy under AutoContiguous",
          "[declared_views]") {
  sim::RegisteredOptions options;
  options.input_strides = {{64, 1}, {}};
  const std::vector<Shape> shapes{{6, 40}, {40}};
  CHECK_THAT(message_with<Declared::auto_contiguous>(Declared::auto_contiguous, shapes, options),
             test::is_empty());
  CHECK(test::contains(
      message_with<Declared::ignore_contiguous>(Declared::auto_contiguous, shapes, options),
      "undefined data reaches byte 640 of output 0"));
}

TEST_CASE("A registered operator's kernel has to compute the formula that is named",
          "[declared_views]") {
  const std::string name = registered_with<Declared::auto_contiguous>(Declared::auto_contiguous);
  const std::vector<Shape> shapes{{50, 300}, {300}};
  const sim::Checked right = sim::check_registered<scaled_gap>(name, shapes, gap, {}, 0.3F);
  CHECK_THAT(right.message, test::is_empty());
  CHECK(right.cores ==
        make_plan<scaled_gap>(test::problem_of({{50, 300}, {300}}, DType::float32), soc::dav_2201)
            ->used_cores());
  CHECK(right.cores > 1);
  // The next float32 is within every tolerance, but it does not give the same bits.
  const std::string by_a_bit =
      sim::check_registered<scaled_gap>(name, shapes, gap, {}, std::nextafter(0.3F, 1.0F)).message;
  CHECK(test::contains(by_a_bit, "Question 1 failed"));
  CHECK(test::contains(by_a_bit, ", for left = "));
  CHECK(test::contains(by_a_bit, ", right = "));
  // These two differ only in the sign of a zero.
  CHECK(test::contains(sim::check_registered<wrong_way_round>(name, shapes, gap, {}, -0.3F).message,
                       " is 0; expected -0,"));
}

TEST_CASE("A registered formula takes a reference that sees whole tensors", "[declared_views]") {
  const auto whole = sim::whole_tensors(
      [](const sim::Tensor<double>& x, const sim::Tensor<double>& y, float factor) {
        std::vector<double> gaps = x.values;
        for (std::size_t i = 0; i < gaps.size(); ++i) {
          gaps[i] = (gaps[i] - y.values[i % y.values.size()]) * factor;
        }
        return gaps;
      });
  const std::string name =
      registered_with<Declared::ignore_contiguous>(Declared::ignore_contiguous);
  CHECK_THAT(sim::check_registered<scaled_gap>(name, {{6, 40}, {40}}, whole, {}, 0.3F).message,
             test::is_empty());
}

}  // namespace declared_views
