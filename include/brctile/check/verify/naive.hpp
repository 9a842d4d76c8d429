#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "../../problem.hpp"

// The oracle: broadcasting of the original shapes, sharing nothing with the planner.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline std::vector<std::int64_t> naive_output(const Problem& problem) {
  int rank = (*problem.output_shape).size();
  for (const Input& input : problem.inputs) {
    rank = std::max(rank, std::max(input.first_axis, 0) + input.shape.size());
  }
  std::vector<std::int64_t> output(rank, 1);
  const auto widen = [&](const Shape& shape, int first_axis) {
    for (int i = 0; i < shape.size(); ++i) {
      std::int64_t& extent = output[(first_axis >= 0 ? first_axis : rank - shape.size()) + i];
      extent = shape[i] == 1 ? extent : shape[i];
    }
  };
  widen(*problem.output_shape, -1);
  for (const Input& input : problem.inputs) {
    widen(input.shape, input.first_axis);
  }
  return output;
}

/// Such as [1,0,2].
inline std::string position_text(const std::vector<std::int64_t>& shape, std::int64_t index) {
  std::string text;
  for (auto extent = shape.rbegin(); extent != shape.rend(); ++extent) {
    text.insert(0, (extent + 1 == shape.rend() ? "" : ",") + std::to_string(index % *extent));
    index /= *extent;
  }
  return "[" + text + "]";
}

/// One input laid over the output, as an extent and a stride for each axis, innermost first.
class NaiveInput {
 public:
  NaiveInput(const Input& input, const std::vector<std::int64_t>& output) {
    std::int64_t dense = 1;
    int axis = input.first_axis >= 0 ? static_cast<int>(output.size()) - 1 - input.first_axis
                                     : input.shape.size() - 1;
    for (auto extent = output.rbegin(); extent != output.rend(); ++extent, --axis) {
      const bool varies = axis >= 0 && axis < input.shape.size() && input.shape[axis] != 1;
      if (*extent != 1) {
        extents_.push_back(*extent);
        strides_.push_back(!varies ? 0 : input.strides.empty() ? dense : input.strides[axis]);
      }
      dense *= varies ? *extent : 1;
    }
    if (extents_.empty()) {
      extents_.push_back(1);
      strides_.push_back(0);
    }
  }

  /// Elements from the input's first to its last.
  [[nodiscard]] std::int64_t reach() const {
    std::int64_t reach = 1;
    for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
      reach += (extents_[axis] - 1) * strides_[axis];
    }
    return reach;
  }

  /// Calls `visit(position, offset, stride, count)` for each stretch of the last axis among `count`
  /// output elements from `first`. `position` counts from `first`.
  template <class Visit>
  void for_each_run(std::int64_t first, std::int64_t count, Visit visit) const {
    std::int64_t indices[max_rank] = {};
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
      indices[axis] = first % extents_[axis];
      first /= extents_[axis];
      offset += indices[axis] * strides_[axis];
    }
    for (std::int64_t position = 0; position < count;) {
      const std::int64_t run = std::min(extents_[0] - indices[0], count - position);
      visit(position, offset, strides_[0], run);
      position += run;
      offset -= indices[0] * strides_[0];
      indices[0] = 0;
      for (std::size_t axis = 1; axis < extents_.size(); ++axis) {
        offset += strides_[axis];
        if (++indices[axis] < extents_[axis]) {
          break;
        }
        offset -= extents_[axis] * strides_[axis];
        indices[axis] = 0;
      }
    }
  }

 private:
  std::vector<std::int64_t> extents_;
  std::vector<std::int64_t> strides_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
