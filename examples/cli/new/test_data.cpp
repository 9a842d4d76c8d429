#include "test_data.hpp"

#include <algorithm>
#include <brctile/check/formula_model.hpp>
#include <brctile/check/samples.hpp>
#include <cmath>
#include <cstdlib>
#include <iterator>

namespace cli {
namespace {

namespace checks = brctile::detail;

/// Many floating attributes are rates or probabilities, so with an `offset` of 0 they lie between 0
/// and 1.
std::vector<double> attribute_values(const Project& project, int offset) {
  std::vector<double> values;
  double gap = 0.625;
  int integer = 2;
  for (const Attribute& attribute : project.attributes) {
    const std::string& given = attribute.default_value;
    if (attribute.is_bool) {
      values.push_back(given == "false" ? 0 : 1);
    } else if (!given.empty()) {
      values.push_back(std::strtod(given.c_str(), nullptr));
    } else if (attribute.is_integer) {
      values.push_back(offset + integer++);
    } else {
      values.push_back(offset + 1 - gap);
      gap /= 2;
    }
  }
  return values;
}

/// Whether at least a sixteenth of each output's elements are finite.
bool is_defined_for(const TestData& data, const checks::formula::Written& graph,
                    const checks::Specification& types) {
  constexpr int rows = 16;
  constexpr int row_length = 8;
  const checks::FormulaModel model(graph, types, {data.attributes.begin(), data.attributes.end()});
  brctile::sim::CheckOptions options;
  options.low = data.low;
  options.high = data.high;
  const checks::Sampler sampler(types.inputs, options, {});
  checks::RandomBits random = sampler.random_for(0, 0);
  std::vector<int> finite(types.outputs.size());
  for (int row = 0; row < rows; ++row) {
    std::vector<checks::Exact> numbers(row_length * graph.inputs);
    for (int i = 0; i < row_length * graph.inputs; ++i) {
      numbers[i] = sampler.values(i % graph.inputs, 1, {}, random)[0];
    }
    for (const auto& terms : model.terms_for({numbers.data(), row_length}, model.readings()[0])) {
      for (std::size_t output = 0; output < finite.size(); ++output) {
        finite[output] += std::isfinite(model.result(terms, output).number) ? 1 : 0;
      }
    }
  }
  return *std::min_element(finite.begin(), finite.end()) >= rows * row_length / 16;
}

}  // namespace

TestData test_data(const Project& project, const checks::formula::Written& graph,
                   const checks::formula::ElementTypes& types) {
  const auto element = [](checks::formula::Type type) {
    return *checks::element_type_for(checks::formula::dtype_for(type));
  };
  checks::Specification elements;
  std::transform(types.inputs, types.inputs + graph.inputs, std::back_inserter(elements.inputs),
                 element);
  std::transform(types.outputs, types.outputs + graph.outputs, std::back_inserter(elements.outputs),
                 element);
  for (const auto& range : test_ranges) {
    for (const int offset : {0, 2}) {
      TestData data{range.first, range.second, attribute_values(project, offset)};
      if (is_defined_for(data, graph, elements)) {
        return data;
      }
    }
  }
  return {test_ranges[0].first, test_ranges[0].second, attribute_values(project, 0)};
}

}  // namespace cli
