// Whole operators, built by brctile_add_operator from their folders and found by their names.

#include <brctile/sim/check_registered.hpp>

#include "../support/catch.hpp"

namespace registered {
namespace {

using namespace brctile;
using sim::check_registered;

double scaled_sum(double x, double y) { return x + 2 * y; }
double decayed(double weight, double bias, double rate) { return (weight * rate + bias) * 3; }

void check_says(const sim::Checked& checked, Verdict verdict, const std::string& words) {
  CAPTURE(checked.message, words);
  CHECK(checked.verdict == verdict);
  CHECK(test::contains(checked.message, words));
}

void check_passes(const sim::Checked& checked) {
  check_says(checked, Verdict::pass, "");
  CHECK(checked.compared > 0);
}

sim::RegisteredOptions decay_options(const char* fault = "none") {
  sim::RegisteredOptions options;
  options.special_values = false;
  options.attributes = {{"gain", 3.0}, {"fault", fault}};
  return options;
}

sim::Checked check_decay(std::int64_t elems, const sim::RegisteredOptions& options) {
  return check_registered("Decay", {{elems}, {elems}, {1}}, decayed, options);
}

}  // namespace

TEST_CASE("The registration macros give an operator's functions and definition", "[registered]") {
  CHECK(sim::find_operator("NoSuchOperator") == nullptr);
  CHECK(sim::find_operator("ScaledAdd", Arch::dav_3510) == nullptr);
  const sim::RegisteredOperator& found = *sim::find_operator("ScaledAdd");
  CHECK(found.tiling != nullptr);
  CHECK(found.definition->inputs.at(1).name == "y");
  CHECK(found.definition->outputs.at(0).types.size() == 2);
  CHECK(found.definition->ai_core.configs.count("ascend910b") == 1);
  gert::InferShapeContext shapes{{{7, 3}, {7, 3}}, {{}}};
  CHECK(found.infer_shape(&shapes) == ge::GRAPH_SUCCESS);
  CHECK(shapes.outputs[0] == gert::Shape{7, 3});
  const auto int32 = static_cast<ge::DataType>(3);
  gert::InferDataTypeContext types{{int32}, {{}}};
  CHECK(found.infer_data_type(&types) == ge::GRAPH_SUCCESS);
  CHECK(types.outputs[0] == int32);
}

TEST_CASE("The tiling key chooses the instantiation of a templated entry", "[registered]") {
  // A tile is 16 KiB, so with 2 cores the larger tensor gets two buffers.
  sim::RegisteredOptions options;
  options.chips = {SocSpec{Arch::dav_2201, 2}};
  options.types = {DType::float32};
  const sim::Checked one = check_registered("ScaledAdd", {{999}, {999}}, scaled_sum, options);
  const sim::Checked two = check_registered("ScaledAdd", {{9999}, {9999}}, scaled_sum, options);
  check_passes(one);
  check_passes(two);
  CHECK(one.counters.ub_peak_bytes == 3 * 16384);
  CHECK(two.counters.ub_peak_bytes == 6 * 16384);
  CHECK(one.on_3510 == Verdict::skipped);
}

TEST_CASE("Each type of a registered operator is checked", "[registered]") {
  sim::RegisteredOptions options;
  options.attributes = {{"alpha", -0.5}};
  const auto halved = [](double x, double y) { return x - y / 2; };
  const sim::Checked both = check_registered("ScaledAdd", {{3, 7}, {3, 7}}, halved, options);
  check_passes(both);
  options.types = {DType::float16};
  const sim::Checked one = check_registered("ScaledAdd", {{3, 7}, {3, 7}}, halved, options);
  CHECK(one.compared < both.compared);
  check_says(check_registered("ScaledAdd", {{3, 7}, {3, 7}}, scaled_sum, options), Verdict::fail,
             "float16,float16,float16, shapes 3x7 3x7: element");
}

TEST_CASE("A logged error shows in the message of a check", "[registered]") {
  check_says(check_registered("ScaledAdd", {{3, 7}, {7}}, scaled_sum), Verdict::refused,
             "the tiling function failed; the host logged: y has the shape [7], and not [3, 7]");
  check_says(check_decay(9000, decay_options()), Verdict::refused, "no registered tiling class");
}

TEST_CASE("An operator with a formula is checked on both chips, and compared", "[registered]") {
  const sim::Checked broadcast = check_registered("ScaledAddV2", {{9, 1}, {37}}, scaled_sum);
  check_passes(broadcast);
  CHECK(broadcast.on_2201 == Verdict::pass);
  CHECK(broadcast.on_3510 == Verdict::pass);

  const std::vector<Shape> shapes{{100, 333}, {100, 333}};
  sim::RegisteredOptions options;
  options.chips = {soc::ascend910b2};
  options.types = {DType::float16};
  const sim::Checked before = sim::check_registered("ScaledAdd", shapes, scaled_sum, options);
  const sim::Checked after = sim::check_registered("ScaledAddV2", shapes, scaled_sum, options);
  CHECK(after.counters.busiest_core_elems < before.counters.busiest_core_elems);
  check_passes(after);
  CHECK(before.counters.busiest_core_elems == 8192);
  // With TYPES float16, y is float16 too, although its list starts with float32.
  CHECK(after.counters.gm_read_bytes == 2 * 2 * 33300);
}

TEST_CASE("A registered operator's reference may see whole rows", "[registered]") {
  const auto with_alpha = [](double alpha) {
    return sim::whole_rows([=](std::vector<double> x, const std::vector<double>& y) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] += alpha * y[i];
      }
      return x;
    });
  };
  check_passes(check_registered("ScaledAddV2", {{9, 1}, {37}}, with_alpha(2)));
  check_says(check_registered("ScaledAddV2", {{9, 1}, {37}}, with_alpha(3)), Verdict::fail,
             "in a row of 37 with x = [");
}

TEST_CASE("An operator of the older layout runs with its own tiling struct", "[registered]") {
  check_passes(check_decay(997, decay_options()));
  sim::RegisteredOptions options = decay_options();
  const sim::Checked large = check_decay(1020, options);
  check_passes(large);
  CHECK(large.counters.busiest_core_elems == 256);
  options.omitted_inputs = {"bias"};
  const auto without_bias = [](const sim::Tensor<double>& weight, const sim::Tensor<double>& rate) {
    std::vector<double> results;
    results.reserve(weight.values.size());
    for (const double each : weight.values) {
      results.push_back(each * rate.values[0] * 3);
    }
    return results;
  };
  check_passes(check_registered("Decay", {{997}, {1}}, sim::whole_tensors(without_bias), options));
}

TEST_CASE("A registered operator's mistakes are named", "[registered]") {
  const std::pair<const char*, const char*> planted[] = {
      {"cores", "the assertion GetBlockNum() == data.split.cores failed: the split is for 1 cores"},
      {"tail", "dst reaches byte 4000 of a 3988-byte tensor"},
      {"workspace", "dst is in no buffer"},
      {"shape", "the operator infers 1 for its output weight; expected 997"},
      {"type", "the operator infers int8 for its output weight; expected float32"}};
  for (const auto& fault : planted) {
    check_says(check_decay(997, decay_options(fault.first)), Verdict::fail, fault.second);
  }
  sim::RegisteredOptions strict = decay_options();
  strict.rules = {};
  check_says(check_decay(997, strict), Verdict::fail, "src reaches byte 4000 of a 3988-byte");
}

TEST_CASE("A test's own mistakes are named", "[registered]") {
  const auto with = [](auto change) {
    sim::RegisteredOptions options = decay_options();
    change(options);
    return check_decay(8, options);
  };
  const std::pair<sim::Checked, const char*> mistakes[] = {
      {check_registered("Scaled", {{8}, {8}}, scaled_sum), "no build of Scaled"},
      {check_registered("Scaled", {{8}, {8}}, scaled_sum), "Decay for float32,"},
      {check_registered("ScaledAdd", {{8}}, scaled_sum), "1 shapes for 2 inputs"},
      {check_registered("ScaledAdd", {{8}, {8}}, decayed), "3 parameters of the reference for 2"},
      {check_registered("ScaledAdd", {{8}, {8}},
                        [](double x, double y) { return std::pair(x, y); }),
       "2 results of the reference for 1 outputs"},
      {with([](auto& options) { options.attributes.erase("gain"); }), "gain has no default"},
      {with([](auto& options) { options.attributes.at("gain") = 3; }),
       "declared as Float, but was given as Int"},
      {with([](auto& options) { options.attributes.emplace("gian", 3.0); }),
       "no attribute named gian"},
      {with([](auto& options) { options.omitted_inputs = {"rate"}; }),
       "no optional input named rate"},
      {with([](auto& options) {
         options.input_strides = {{}, {2}, {}};
       }),
       "bias is not declared with IgnoreContiguous or AutoContiguous"},
      {with([](auto& options) { options.chips = {soc::dav_2201}; }), "no build of Decay"}};
  for (const auto& mistake : mistakes) {
    check_says(mistake.first, Verdict::fail, mistake.second);
  }
}

}  // namespace registered
