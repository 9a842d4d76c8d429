#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../../base/roles.hpp"
#include "../../problem.hpp"

// The oracle: broadcasting of the original shapes, without the planner's code. `Roles` only says
// which operand is which part of which tensor.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

template <class Range>
std::int64_t elems_in(const Range& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
}

inline std::vector<std::int64_t> naive_output(const Problem& problem) {
  int rank = (*problem.output_shape).size();
  for (const Input& input : problem.inputs) {
    rank = std::max(rank, std::max(input.first_axis, 0) + input.shape.size());
  }
  std::vector<std::int64_t> output(rank, 1);
  const auto widen = [&](const Shape& shape, int first_axis) {
    for (int i = 0; i < shape.size(); ++i) {
      std::int64_t& extent = output[(first_axis >= 0 ? first_axis : rank - shape.size()) + i];
      if (shape[i] != 1) {
        extent = shape[i];
      }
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

/// The output's axes in the order in which its elements are counted, outermost first. Empty means
/// the order that the shape has.
using CountingOrder = std::vector<int>;

/// One input laid over the output, as an extent and a stride for each axis, innermost first.
class NaiveInput {
 public:
  NaiveInput(const Input& input, const std::vector<std::int64_t>& output,
             const CountingOrder& order = {}) {
    std::vector<std::int64_t> strides(output.size());
    std::int64_t dense = 1;
    int axis = input.first_axis >= 0 ? static_cast<int>(output.size()) - 1 - input.first_axis
                                     : input.shape.size() - 1;
    for (std::size_t at = output.size(); at-- > 0; --axis) {
      if (axis >= 0 && axis < input.shape.size() && input.shape[axis] != 1) {
        strides[at] = input.strides.empty() ? dense : input.strides[axis];
        dense *= output[at];
      }
    }
    for (std::size_t position = output.size(); position-- > 0;) {
      const std::size_t at = order.empty() ? position : order[position];
      if (output[at] != 1) {
        extents_.push_back(output[at]);
        strides_.push_back(strides[at]);
      }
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

/// A tensor over its own shape.
inline NaiveInput alone(const Input& tensor) {
  return {{tensor.shape, {}, tensor.strides}, {tensor.shape.begin(), tensor.shape.end()}};
}

/// Elements from the first of a tensor to its last.
inline std::int64_t reach_of(const Input& tensor) {
  return std::count(tensor.shape.begin(), tensor.shape.end(), 0) != 0 ? 0 : alone(tensor).reach();
}

inline Input entry_of(const Input& table) {
  const auto rest = [](const Shape& all) {
    return Shape(std::vector<std::int64_t>(all.begin() + (all.empty() ? 0 : 1), all.end()));
  };
  return {rest(table.shape), table.dtype, rest(table.strides)};
}

/// For each input tensor that is a `RowIndex`, its numbers as they lie in memory.
using IndexData = std::vector<std::vector<std::int64_t>>;

/// Which entry of its table each element of an operand lies in.
struct NaiveLookup {
  int tensor;       ///< The input that has the indices.
  NaiveInput walk;  ///< Of that input.
  std::int64_t entries;
  std::int64_t entry_stride;
};

/// A tensor, a part of one, or an index.
struct NaiveOperand {
  static constexpr std::int64_t nowhere = -1;  ///< The offset of an element that has no entry.

  int tensor;          ///< -1 for an index, whose offsets are its values.
  std::int64_t start;  ///< Of its first element in the tensor, or in an entry.
  NaiveInput walk;
  std::optional<NaiveLookup> lookup{};

  /// Like `NaiveInput::for_each_run`, with the offsets in the whole tensor.
  template <class Visit>
  void for_each_run(std::int64_t first, std::int64_t count, const IndexData& indices,
                    Visit visit) const {
    using Number = std::int64_t;
    walk.for_each_run(first, count, [&](Number position, Number offset, Number stride, Number run) {
      if (!lookup) {
        return visit(position, start + offset, stride, run);
      }
      lookup->walk.for_each_run(first + position, run, [&](Number, Number at, Number step, Number) {
        const Number same = step == 0 ? run : 1;  // So many elements share their entry.
        for (Number i = 0; i < run; i += same) {
          const Number entry = indices[lookup->tensor][at + i * step];
          if (entry < 0 || entry >= lookup->entries) {
            visit(position + i, nowhere, Number{0}, same);
          } else {
            visit(position + i, entry * lookup->entry_stride + start + offset + i * stride, stride,
                  same);
          }
        }
      });
    });
  }

  /// Calls `visit(position, offset)` for the first `count` elements of the shape that it lies over.
  /// It leaves out those that have no entry.
  template <class Visit>
  void for_each_element(std::int64_t count, const IndexData& indices, Visit visit) const {
    if (count != 0) {
      for_each_run(
          0, count, indices,
          [&](std::int64_t position, std::int64_t offset, std::int64_t stride, std::int64_t run) {
            for (std::int64_t i = 0; offset != nowhere && i < run; ++i) {
              visit(position + i, offset + i * stride);
            }
          });
    }
  }
};

/// Calls `visit(position, offset)` for each element of a tensor.
template <class Visit>
void for_each_element_of(const Input& tensor, Visit visit) {
  if (reach_of(tensor) != 0) {
    NaiveOperand{0, 0, alone(tensor)}.for_each_element(elems_in(tensor.shape), {}, visit);
  }
}

/// How the operands of one call lie in its tensors.
struct NaiveCall {
  std::vector<std::int64_t> shape;  ///< What the operands broadcast to.
  CountingOrder order;
  std::vector<Input> input_tensors;
  /// The caller's outputs, each with its whole shape and its strides.
  std::vector<Input> output_tensors{};
  std::vector<NaiveOperand> inputs{};
  std::vector<NaiveOperand> outputs{};
  Roles roles;

  /// `problem` is valid, and has `output_count` output tensors.
  NaiveCall(const Problem& problem, const Roles& of_operands, int output_count,
            CountingOrder counting = {})
      : shape(naive_output(operand_extents(problem, of_operands))),
        order(std::move(counting)),
        input_tensors(problem.inputs.begin(), problem.inputs.end()),
        roles(of_operands) {
    for (int i = 0; i < output_count; ++i) {
      Shape extents(shape);
      if (roles.writes_table()) {
        extents = *problem.output_shape;
      } else if (contains(roles.parts(), output_operand(0))) {
        extents[extents.size() - 1] *= 2;
      } else if (contains(roles.per_row, output_operand(i)) && !extents.empty()) {
        extents[extents.size() - 1] = 1;
      }
      output_tensors.push_back(
          {extents, {}, problem.output_strides.empty() ? Shape{} : problem.output_strides[i]});
    }
    add_operands(inputs, input_tensors.size(), 0, max_inputs);
    add_operands(outputs, output_tensors.size(), output_operand(0), max_operands);
  }

  /// The same call for the first element of each row. Only its outputs per row have a meaning.
  [[nodiscard]] NaiveCall first_column() const {
    NaiveCall column = *this;
    if (!shape.empty()) {
      column.shape.back() = 1;
    }
    for (const int output : Members(roles.per_row)) {
      column.outputs[output - max_inputs] = column.operand_for(output);
    }
    return column;
  }

  [[nodiscard]] bool is_empty() const { return std::count(shape.begin(), shape.end(), 0) != 0; }

  [[nodiscard]] std::int64_t row_length() const { return shape.empty() ? 1 : shape.back(); }

  /// Such as "element [1,0,2]", for the element that is counted as number `index`.
  [[nodiscard]] std::string name_of_element(std::int64_t index) const {
    std::int64_t in_shape = 0;
    walk_of({Shape(shape)}).for_each_run(index, 1, [&](auto, std::int64_t offset, auto, auto) {
      in_shape = offset;
    });
    return "element " + position_text(shape, in_shape);
  }

 private:
  /// The problem with the shape of one part, and of one entry, in place of each whole tensor.
  static Problem operand_extents(Problem problem, const Roles& roles) {
    if (contains(roles.parts(), output_operand(0)) && !problem.output_shape) {
      problem.output_shape = {2};
    }
    for (const int operand : Members(roles.tables & ~roles.seconds())) {
      if (operand < max_inputs) {
        problem.inputs[roles.tensor_of(operand)] =
            entry_of(problem.inputs[roles.tensor_of(operand)]);
      } else {
        problem.output_shape = entry_of({*problem.output_shape}).shape;
      }
    }
    for (const int operand : Members(roles.seconds())) {
      Shape whole = operand < max_inputs ? problem.inputs[roles.tensor_of(operand)].shape
                                         : *problem.output_shape;
      whole[whole.size() - 1] /= 2;
      if (operand < max_inputs) {
        problem.inputs[roles.tensor_of(operand)].shape = whole;
      } else {
        problem.output_shape = whole;
      }
    }
    return problem;
  }

  void add_operands(std::vector<NaiveOperand>& operands, std::size_t tensors, int first,
                    int end) const {
    for (int operand = first; operand < end; ++operand) {
      if (operand < max_inputs && contains(roles.indices, operand)) {
        operands.push_back(index_on(roles.axes[operand]));
      } else if (roles.tensor_of(operand) < static_cast<int>(tensors)) {
        operands.push_back(operand_for(operand));
      }
    }
  }

  [[nodiscard]] NaiveOperand operand_for(int operand) const {
    const Input& tensor =
        (operand < max_inputs ? input_tensors : output_tensors)[roles.tensor_of(operand)];
    if (!contains(roles.tables, operand)) {
      return part_of(tensor, operand);
    }
    const Input entry = entry_of(tensor);
    const int index = roles.tensor_of(roles.index_of(operand));
    NaiveOperand made = part_of(entry, operand);
    made.lookup = NaiveLookup{index, walk_of(input_tensors[index]), tensor.shape[0],
                              tensor.strides.empty() ? elems_in(entry.shape) : tensor.strides[0]};
    return made;
  }

  /// An empty output may have extents of any size, and addresses nothing.
  [[nodiscard]] NaiveInput walk_of(const Input& input) const {
    return is_empty() ? NaiveInput({}, {}) : NaiveInput(input, shape, order);
  }

  [[nodiscard]] NaiveOperand index_on(int axis) const {
    Input counter;
    counter.first_axis = axis < 0 ? static_cast<int>(shape.size()) + axis : axis;
    counter.shape = {shape[counter.first_axis]};
    return {-1, 0, walk_of(counter)};
  }

  /// Element j of part p is element 2j + p of the last axis for pairs, and p * half + j for halves.
  [[nodiscard]] NaiveOperand part_of(Input part, int operand) const {
    const int tensor = roles.tensor_of(operand);
    if (!contains(roles.parts(), operand) || is_empty()) {
      return {tensor, 0, walk_of(part)};
    }
    const int last = part.shape.size() - 1;
    if (part.strides.empty()) {
      part.strides = part.shape;
      for (int axis = last; axis >= 0; --axis) {
        part.strides[axis] = axis == last ? 1 : part.strides[axis + 1] * part.shape[axis + 1];
      }
    }
    const std::int64_t step = part.strides[last];
    const std::int64_t second = contains(roles.seconds(), operand) ? 1 : 0;
    part.shape[last] /= 2;
    part.strides[last] = roles.is_in_pairs(operand) ? 2 * step : step;
    return {tensor, second * step * (roles.is_in_pairs(operand) ? 1 : part.shape[last]),
            walk_of(part)};
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
