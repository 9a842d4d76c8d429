#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime_attrs.h"
#include "shape.h"

// What all of CANN's contexts have. Tests fill the doubles as aggregates, so they share this
// through a macro and not through a base class.

namespace gert {

template <class Items>
auto* item_or_null(Items& items, std::size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

/// From an input's declared position to its index among those that are present. An absent input
/// gets an index that no list has.
inline std::size_t index_of_present(const std::vector<std::size_t>& omitted, std::size_t position) {
  const auto earlier = std::count_if(omitted.begin(), omitted.end(),
                                     [=](std::size_t each) { return each < position; });
  const bool absent = std::count(omitted.begin(), omitted.end(), position) != 0;
  return absent ? SIZE_MAX : position - static_cast<std::size_t>(earlier);
}

}  // namespace gert

/// For a context with the members `inputs`, `outputs`, `attributes` and `node_type`.
#define BRCTILE_DETAIL_NODE_GETTERS                                                    \
  [[nodiscard]] const char* GetNodeName() const { return node_type; }                  \
  [[nodiscard]] const char* GetNodeType() const { return node_type; }                  \
  [[nodiscard]] std::size_t GetComputeNodeInputNum() const { return inputs.size(); }   \
  [[nodiscard]] std::size_t GetComputeNodeOutputNum() const { return outputs.size(); } \
  [[nodiscard]] const RuntimeAttrs* GetAttrs() const { return &attributes; }

/// From a getter that counts the inputs that are present, the two that go by declared position.
#define BRCTILE_DETAIL_BY_POSITION(What)                                  \
  [[nodiscard]] auto GetOptionalInput##What(std::size_t position) const { \
    return GetInput##What(index_of_present(omitted, position));           \
  }                                                                       \
  [[nodiscard]] auto GetRequiredInput##What(std::size_t position) const { \
    return GetOptionalInput##What(position);                              \
  }
