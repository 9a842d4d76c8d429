#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "../../cann/register/op_def.h"

// The combinations of element types that an operator's definition allows on one chip.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A chip's own list of types or of formats replaces that of the definition.
inline void override_for_chip(ops::OpParamDef& tensor, const ops::OpParamDef& for_chip) {
  if (!for_chip.types.empty()) {
    tensor.types = for_chip.types;
    tensor.types_combine = for_chip.types_combine;
    tensor.internal.lists.erase("DataType");
    tensor.internal.lists.erase("DataTypeList");
  }
  // Even if the chip has none of its own, CANN no longer counts the definition's formats.
  tensor.internal.lists.erase("Format");
  tensor.internal.lists.erase("FormatList");
  for (const auto& list : for_chip.internal.lists) {
    tensor.internal.lists[list.first] = list.second;
  }
  tensor.internal.is_scalar = for_chip.internal.is_scalar;
  tensor.internal.converts_scalar = for_chip.internal.converts_scalar;
  tensor.is_read_on_host = tensor.is_read_on_host || for_chip.is_read_on_host;
  tensor.takes_views = tensor.takes_views || for_chip.takes_views;
  tensor.copies_views = tensor.copies_views || for_chip.copies_views;
}

/// The inputs and then the outputs.
inline std::vector<ops::OpParamDef> tensors_of(const ops::OpDef& definition, int arch) {
  ops::OpAICoreConfig chip;
  for (const auto& config : definition.ai_core.configs) {
    const std::string& soc = config.first;
    const bool is_2201 = soc == "ascend910b" || soc == "ascend910_93";
    const bool is_3510 = soc == "ascend950" || soc == "ascend910_95";
    if (arch == 3510 ? is_3510 : is_2201) {
      chip = config.second;
    }
  }
  std::vector<ops::OpParamDef> tensors;
  const auto add = [&](const auto& declared, const auto& for_chip) {
    for (const ops::OpParamDef& tensor : declared) {
      tensors.push_back(tensor);
      if (const ops::OpParamDef* other = ops::find_named(for_chip, tensor.name)) {
        override_for_chip(tensors.back(), *other);
      }
    }
  };
  add(definition.inputs, chip.inputs);
  add(definition.outputs, chip.outputs);
  return tensors;
}

/// CANN's code for the type of each tensor.
using Combination = std::vector<int>;

/// The types that the next tensor may have in this column, after those in `earlier`.
inline std::vector<int> next_types(const std::vector<ops::OpParamDef>& tensors, std::size_t column,
                                   const Combination& earlier) {
  const ops::OpParamDef& tensor = tensors[earlier.size()];
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (tensors[i].name == tensor.follows) {
      return {earlier[i]};
    }
  }
  if (tensor.types_combine) {
    return {tensor.types.begin(), tensor.types.end()};
  }
  return column < tensor.types.size() ? std::vector<int>{tensor.types[column]} : std::vector<int>{};
}

/// Columns that differ only in their formats count once.
inline std::vector<Combination> combinations_of(const std::vector<ops::OpParamDef>& tensors) {
  std::size_t columns = 1;
  for (const ops::OpParamDef& tensor : tensors) {
    columns = std::max(columns, tensor.types_combine ? 1 : tensor.types.size());
  }
  std::vector<Combination> complete;
  for (std::size_t column = 0; column < columns; ++column) {
    std::vector<Combination> begun{{}};
    for (std::size_t next = 0; next < begun.size(); ++next) {
      const Combination earlier = begun[next];
      if (earlier.size() < tensors.size()) {
        for (const int type : next_types(tensors, column, earlier)) {
          begun.emplace_back(earlier).push_back(type);
        }
      } else if (std::count(complete.begin(), complete.end(), earlier) == 0) {
        complete.push_back(earlier);
      }
    }
  }
  return complete;
}

/// Such as "float16,float16,bool".
inline std::string text_of(const Combination& types) {
  std::string text;
  for (const int type : types) {
    text.append(text.empty() ? "" : ",").append(cann_type(type).name);
  }
  return text;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
