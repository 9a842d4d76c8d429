#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "context.hpp"

// Whether the strides that a context reports are those of the tensor that the kernel gets.

BRCTILE_BEGIN_NAMESPACE

namespace cann {

/// How the operator's definition declares an input. The context reports a view's strides either
/// way, and does not say whether the kernel gets the view or a dense copy. An output's strides
/// always apply.
enum class Declared : std::uint8_t {
  unknown,            ///< A view is refused, unless its strides are dense.
  auto_contiguous,    ///< `.AutoContiguous()`: the kernel gets a dense copy.
  ignore_contiguous,  ///< `.IgnoreContiguous()`: the kernel gets the view, so its strides apply.
};

}  // namespace cann

namespace detail {

/// One `Declared` for all inputs, or a list with one for each input that is present. An empty list
/// leaves all unknown.
struct Declarations {
  constexpr Declarations() = default;
  constexpr Declarations(cann::Declared of_all) : all(of_all) {}
  constexpr Declarations(std::initializer_list<cann::Declared> of_each) : each(of_each) {}
  constexpr Declarations(const FixedList<cann::Declared, max_inputs>& of_each) : each(of_each) {}

  [[nodiscard]] constexpr cann::Declared of(int input) const {
    return each.empty() ? all : each[input];
  }

  cann::Declared all = cann::Declared::unknown;
  FixedList<cann::Declared, max_inputs> each{};
};

template <class Given>
using IfDeclarations = std::enable_if_t<std::is_convertible_v<Given, Declarations>>;

/// Names the innermost stride that is not dense. The planner refuses a wrong number of strides.
inline Error refuse_view(const Input& input, int index) {
  if (is_contiguous(input) || input.strides.size() != input.shape.size()) {
    return {};
  }
  std::int64_t dense = 1;
  for (const int axis : down_from(input.shape.size())) {
    if (input.shape[axis] != 1 && input.strides[axis] != dense) {
      return Error{Errc::undeclared_view, index, axis, input.strides[axis], dense};
    }
    dense = saturating_mul(dense, input.shape[axis]);
  }
  return {};
}

/// CANN copies no output, except one that has an input's name: that gets the input's dense copy.
/// The context does not show names, so a declared output that could be this input is refused.
/// Without declared outputs, `form` says which inputs are the outputs.
inline Error refuse_copied_output(const Problem& problem, int index, bool declares_outputs,
                                  const OutputForm& form) {
  const Input& input = problem.inputs[index];
  for (const int output : below(problem.output_strides.size())) {
    const bool may_have_its_shape = contains(form.per_row, output_operand(output))
                                        ? input.shape == one_for_each_row(input.shape)
                                        : input.shape == *problem.output_shape;
    const bool looks_alike = may_have_its_shape && input.strides == problem.output_strides[output];
    if (looks_alike && (declares_outputs || form.first_updated() + output == index)) {
      return in_output(refuse(Errc::output_may_be_copy, index), output);
    }
  }
  return {};
}

/// Leaves each input with the strides of what the kernel gets.
inline Error apply_declarations(Problem& problem, const Declarations& declared,
                                bool declares_outputs, const OutputForm& form) {
  if (!declared.each.empty() && declared.each.requested_size() != problem.inputs.size()) {
    return refuse(Errc::declared_count, declared.each.requested_size(), problem.inputs.size());
  }
  for (const int i : below(problem.inputs.size())) {
    Input& input = problem.inputs[i];
    if (input.strides.empty() || declared.of(i) == cann::Declared::ignore_contiguous) {
      continue;
    }
    const bool is_copied = declared.of(i) == cann::Declared::auto_contiguous;
    const Error error = is_copied ? refuse_copied_output(problem, i, declares_outputs, form)
                                  : refuse_view(input, i);
    if (!error.ok()) {
      return error;
    }
    if (is_copied) {
      input.strides.resize(0);
    }
  }
  return {};
}

}  // namespace detail

BRCTILE_END_NAMESPACE
