#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "combinations.hpp"

// The rules that CANN's metadef has for the tensors of a definition.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Empty, or what is wrong with the lists of one `kind`, which is "DataType" or "Format".
inline std::string mistake_in_lists(const ops::OpParamDef& tensor, const std::string& kind) {
  const auto& lists = tensor.internal.lists;
  const auto plain = lists.find(kind);
  const auto combining = lists.find(kind + "List");
  if (plain != lists.end() && combining != lists.end()) {
    return "has both " + kind + " and " + kind + "List; use one of them";
  }
  const auto given = plain != lists.end() ? plain : combining;
  if (given == lists.end()) {
    return "";
  }
  const std::vector<int>& values = given->second;
  if (values.empty()) {
    return "has an empty " + given->first;
  }
  if (given == combining && std::set<int>(values.begin(), values.end()).size() != values.size()) {
    return "has an entry twice in " + given->first;
  }
  if (const auto query = lists.find(kind + "ForBinQuery");
      query != lists.end() && query->second.size() != values.size()) {
    return "has " + std::to_string(query->second.size()) + " in " + query->first + ", but " +
           std::to_string(values.size()) + " in " + given->first + "; make them equally long";
  }
  return "";
}

inline std::string mistake_in_tensor(const ops::OpParamDef& tensor, const ops::OpDef& definition) {
  const std::string& followed = tensor.internal.followed;
  if (!followed.empty() && ops::find_named(definition.inputs, followed) == nullptr &&
      ops::find_named(definition.outputs, followed) == nullptr) {
    return "follows " + followed + ", but no tensor has that name";
  }
  if (tensor.internal.converts_scalar && (!tensor.internal.is_scalar || !followed.empty())) {
    return "has To, which needs Scalar or ScalarList, and no Follow";
  }
  const std::string in_types = mistake_in_lists(tensor, "DataType");
  return in_types.empty() ? mistake_in_lists(tensor, "Format") : in_types;
}

/// Entry k of each such list belongs to combination k. CANN makes the other lists by itself.
inline std::vector<std::string> aligned_lists(const ops::OpParamDef& tensor) {
  std::vector<std::string> setters;
  if (tensor.follows.empty() && !tensor.internal.converts_scalar) {
    setters.emplace_back("DataType");
  }
  if (!tensor.internal.follows_format && !tensor.internal.is_scalar && !tensor.is_read_on_host) {
    setters.emplace_back("Format");
  }
  return setters;
}

/// Empty, or why CANN would not take the definition for this chip.
inline std::string definition_mistake(const ops::OpDef& definition, int arch) {
  std::string first;
  std::size_t length = 0;
  for (const ops::OpParamDef& tensor : tensors_of(definition, arch)) {
    if (const std::string mistake = mistake_in_tensor(tensor, definition); !mistake.empty()) {
      return "the tensor " + tensor.name + " " + mistake;
    }
    for (const std::string& setter : aligned_lists(tensor)) {
      const auto list = tensor.internal.lists.find(setter);
      if (list == tensor.internal.lists.end()) {
        continue;
      }
      std::string text = tensor.name + " has " + std::to_string(list->second.size()) + " in ";
      text += setter;
      if (first.empty()) {
        first = text;
        length = list->second.size();
      } else if (list->second.size() != length) {
        return "the tensor " + text.append(", but ").append(first) +
               "; DataType and Format need one entry for each combination, in all tensors";
      }
    }
  }
  return "";
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
