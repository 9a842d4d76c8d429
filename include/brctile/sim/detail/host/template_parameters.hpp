#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "../../host_notes.hpp"

// The template parameters of a kernel's entry, and the tiling key that stands for their values.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A parameter with the values that it is declared with, or with those of one selection.
struct TemplateParameter {
  /// For a `listed` one, the key holds the index of a value among `values`, and not the value.
  enum Kind : std::uint8_t { number, listed, type };

  std::string name{};
  Kind kind = number;
  int bits = 0;
  std::vector<std::uint64_t> values{};
};

using TemplateParameters = std::vector<TemplateParameter>;

/// A declaration has these among its values to say which tensor has that type.
inline constexpr std::uint64_t first_input_mark = 100000000;
inline constexpr std::uint64_t first_output_mark = 900000000;

enum TemplateList : int { value_ranges, listed_values, ranges_and_values };

/// `given` has a `TemplateList` and the values. With ranges, the values are a count, that many
/// pairs of bounds, and then single values.
inline TemplateParameter listed_parameter(const char* name, int bits,
                                          const std::vector<std::uint64_t>& given) {
  const std::size_t listed_from = given.at(0) == listed_values ? 1 : 2 + 2 * given.at(1);
  TemplateParameter parameter{name, TemplateParameter::listed, bits};
  for (std::size_t i = 2; i < listed_from; i += 2) {
    for (std::uint64_t value = given.at(i); value <= given.at(i + 1); ++value) {
      parameter.values.push_back(value);
    }
  }
  parameter.values.insert(parameter.values.end(),
                          given.begin() + static_cast<std::ptrdiff_t>(listed_from), given.end());
  return parameter;
}

/// The first parameter takes the lowest bits. A value that was not declared gives all ones.
inline std::uint64_t key_of(const TemplateParameters& parameters,
                            const std::vector<std::uint64_t>& chosen) {
  std::uint64_t key = 0;
  int shift = 0;
  for (std::size_t i = 0; i < std::min(parameters.size(), chosen.size()); ++i) {
    const std::vector<std::uint64_t>& values = parameters[i].values;
    const auto found = std::find(values.begin(), values.end(), chosen[i]);
    const bool is_listed = parameters[i].kind == TemplateParameter::listed;
    if ((is_listed && found == values.end()) || shift + parameters[i].bits > 64) {
      return ~std::uint64_t{0};
    }
    key |= (is_listed ? static_cast<std::uint64_t>(found - values.begin()) : chosen[i]) << shift;
    shift += parameters[i].bits;
  }
  return key;
}

template <class... Numbers>
std::uint64_t template_key(const TemplateParameters& parameters, Numbers... chosen) {
  made_template_key = key_of(parameters, {static_cast<std::uint64_t>(chosen)...});
  return *made_template_key;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
