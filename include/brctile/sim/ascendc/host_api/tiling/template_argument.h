#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "../../../../version.hpp"
#include "../../../graph/c_types.h"

// The declarations of a kernel's template parameters. A test names the kernel's instantiation
// itself, so only the host's GET_TPL_TILING_KEY uses them.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

struct TemplateParameter {
  int bits = 0;
  /// If there are any, the key holds the index of a value among them, and not the value.
  std::vector<std::uint64_t> values{};
};

enum TemplateList : int { listed_values, value_ranges };

/// `given` has the bits, a `TemplateList` and the values. With `value_ranges`, the values are a
/// count, that many pairs of bounds, and then single values.
inline TemplateParameter number_parameter(const std::vector<std::uint64_t>& given) {
  const std::size_t listed_from = given.at(1) == value_ranges ? 3 + 2 * given.at(2) : 2;
  TemplateParameter parameter{static_cast<int>(given[0])};
  for (std::size_t i = 3; i < listed_from; i += 2) {
    for (std::uint64_t value = given.at(i); value <= given.at(i + 1); ++value) {
      parameter.values.push_back(value);
    }
  }
  parameter.values.insert(parameter.values.end(),
                          given.begin() + static_cast<std::ptrdiff_t>(listed_from), given.end());
  return parameter;
}

/// The first parameter takes the lowest bits. A value that was not declared gives all ones.
template <class... Numbers>
std::uint64_t template_key(const std::vector<TemplateParameter>& parameters, Numbers... chosen) {
  std::uint64_t key = 0;
  int shift = 0;
  std::size_t index = 0;
  for (const std::uint64_t number : {static_cast<std::uint64_t>(chosen)...}) {
    const TemplateParameter& parameter = parameters.at(index++);
    std::uint64_t field = parameter.values.empty() ? number : 0;
    while (field < parameter.values.size() && parameter.values[field] != number) {
      ++field;
    }
    if (!parameter.values.empty() && field == parameter.values.size()) {
      return ~std::uint64_t{0};
    }
    key |= field << shift;
    shift += parameter.bits;
  }
  return key;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_LIST ::brctile::sim::detail::listed_values
#define ASCENDC_TPL_UI_RANGE ::brctile::sim::detail::value_ranges
#define ASCENDC_TPL_UI_MIX ::brctile::sim::detail::value_ranges

#define ASCENDC_TPL_UINT_DECL(name, ...) ::brctile::sim::detail::number_parameter({__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(...) \
  ::brctile::sim::detail::TemplateParameter { 1 }
#define ASCENDC_TPL_DTYPE_DECL(...) \
  ::brctile::sim::detail::TemplateParameter { 8 }
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#ifdef __NPU_ARCH__
#define ASCENDC_TPL_ARGS_DECL(...)
#else
#define ASCENDC_TPL_ARGS_DECL(name, ...)                                         \
  [[maybe_unused]] static std::vector<::brctile::sim::detail::TemplateParameter> \
  brctile_template_parameters() {                                                \
    return {__VA_ARGS__};                                                        \
  }
#endif

// The selections tell CANN's build which instantiations to compile.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) \
  ::brctile::sim::detail::template_key(brctile_template_parameters(), __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
