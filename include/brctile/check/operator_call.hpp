#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "../brctile.hpp"
#include "../cann/types.hpp"
#include "../sim/check_operator_options.hpp"
#include "experiment.hpp"
#include "verify/valid_shapes.hpp"

// From the shapes and the options of `sim::check_operator` to the tensors of a call.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// What an operator's kernel and its reference take.
struct OperatorForm : Subject {
  bool declares_outputs = true;
  BitSet takes_views = 0;   ///< The inputs that are declared with IgnoreContiguous.
  BitSet copies_views = 0;  ///< Those with AutoContiguous.

  /// Whether each output element has its own element or row in each input.
  [[nodiscard]] bool broadcasts() const { return !reference.of_tensors || graph != nullptr; }
};

struct OperatorCall {
  Arrangement tensors;  ///< As the kernel gets them.
  std::string mistake;  ///< Empty, or why the shapes make no call.
  gert::TilingContext context{};
  bool is_extra = false;  ///< It has views that the user did not ask for, so it may be refused.
};

inline std::string list_mistake(const OperatorForm& form, const std::vector<Shape>& shapes,
                                const sim::OperatorOptions& options) {
  const std::size_t inputs = form.types.inputs.size();
  const std::size_t outputs = form.types.outputs.size();
  const auto optional = [](const auto& list, const char* what, std::size_t wanted,
                           const char* tensors) {
    return list.empty() ? "" : count_mistake(list.size(), what, wanted, tensors);
  };
  const bool names_inputs =
      std::all_of(options.in_place.begin(), options.in_place.end(), [&](int input) {
        return input >= (form.declares_outputs ? -1 : 0) && input < static_cast<int>(inputs);
      });
  const bool lacks_table = form.outline.writes_table() && options.output_shapes.empty();
  return first_mistake(
      {count_mistake(shapes.size(), "shapes", inputs, "inputs"),
       lacks_table ? "the output of an AtRow is a table; pass its shape after those of the inputs"
                   : "",
       optional(options.first_axes, "first axes", inputs, "inputs"),
       optional(options.input_strides, "lists of strides", inputs, "inputs"),
       optional(options.output_shapes, "shapes", outputs, "outputs"),
       optional(options.output_strides, "lists of strides", outputs, "outputs"),
       optional(options.in_place, "entries of in_place", outputs, "outputs"),
       names_inputs ? "" : "an entry of in_place is not the number of an input"});
}

inline Problem problem_with(const OperatorForm& form, const std::vector<Shape>& shapes,
                            const sim::OperatorOptions& options) {
  Problem problem;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    problem.inputs.push_back({shapes[i], form.types.inputs[i].dtype,
                              options.input_strides.empty() ? Shape{} : options.input_strides[i],
                              DType::none, false,
                              options.first_axes.empty() ? -1 : options.first_axes[i]});
  }
  for (std::size_t i = 0; i < form.types.outputs.size(); ++i) {
    const int input = options.in_place.empty() ? -1 : options.in_place[i];
    problem.outputs.push_back(form.types.outputs[i].dtype);
    problem.output_strides.push_back(input >= 0 ? problem.inputs[input].strides
                                     : options.output_strides.empty() ? Shape{}
                                                                      : options.output_strides[i]);
  }
  // An output that is per row does not say how long a row is.
  const BitSet whole = first_bits(static_cast<int>(options.output_shapes.size())) &
                       ~(form.outline_with_rows().per_row_tensors() >> max_inputs);
  if (whole != 0) {
    problem.output_shape = options.output_shapes[lowest(whole)];
  }
  return problem;
}

inline std::string output_mistake(const Input& output) {
  Problem problem;
  problem.inputs.push_back({});
  problem.output_shape = output.shape;
  problem.output_strides.push_back(output.strides);
  return shape_mistake(problem);
}

/// For operands that broadcast. `stated` is empty, or has the outputs as the user gave them.
inline OperatorCall broadcast_call(const Problem& problem, const Outline& outline,
                                   const std::vector<Input>& stated) {
  const Problem checked = with_dense_outputs(problem, outline.per_row_tensors());
  if (const std::string mistake = shape_mistake(checked, outline); !mistake.empty()) {
    return {{}, mistake};
  }
  Arrangement tensors = by_elements(checked, outline);
  tensors.problem = problem;
  for (const int i : Members(outline.per_row_tensors() >> max_inputs)) {
    Input& output = tensors.outputs[i];
    // Many operators leave out the last axis of such an output.
    if (!stated.empty() && elems_in(stated[i].shape) != elems_in(output.shape)) {
      return {{},
              "output " + std::to_string(i) + " has one element for each row, so its shape is " +
                  shape_text(output.shape) + ", and not " + shape_text(stated[i].shape)};
    }
    output = stated.empty() ? Input{output.shape, {}, problem.output_strides[i]} : stated[i];
    if (const std::string mistake = output_mistake(output); !mistake.empty()) {
      return {{}, mistake};
    }
    tensors.results[i] = place_of_whole(i, output, true);
  }
  return {tensors, ""};
}

inline std::string in_place_mistake(const Arrangement& tensors) {
  for (std::size_t i = 0; i < tensors.in_place.size(); ++i) {
    const int input = tensors.in_place[i];
    if (input >= 0 && (tensors.problem.inputs[input].shape != tensors.outputs[i].shape ||
                       size_of(tensors.problem.inputs[input].dtype) !=
                           size_of(tensors.problem.outputs[static_cast<int>(i)]))) {
      return "output " + std::to_string(i) + " cannot update input " + std::to_string(input) +
             ", which has another shape or element size";
    }
  }
  return "";
}

inline gert::Tensor cann_tensor(const Input& tensor, DType dtype) {
  const Extents shape(tensor.shape.begin(), tensor.shape.end());
  const auto type = static_cast<ge::DataType>(cann_code_of(dtype));
  return tensor.strides.empty()
             ? gert::Tensor{{shape}, type}
             : gert::Tensor{
                   {shape}, type, true, {shape}, {{tensor.strides.begin(), tensor.strides.end()}}};
}

inline gert::TilingContext context_for(const OperatorForm& form, const Arrangement& tensors) {
  gert::TilingContext context;
  for (const Input& input : tensors.problem.inputs) {
    context.inputs.push_back(cann_tensor(input, input.dtype));
  }
  if (form.outline.writes_table()) {
    context.inputs.push_back(cann_tensor(tensors.outputs[0], tensors.problem.outputs[0]));
  }
  if (form.declares_outputs) {
    for (const int i : below(tensors.problem.outputs.size())) {
      context.outputs.push_back(cann_tensor(tensors.outputs[i], tensors.problem.outputs[i]));
    }
  }
  return context;
}

inline OperatorCall call_for(const OperatorForm& form, const std::vector<Shape>& shapes,
                             sim::OperatorOptions options) {
  if (!form.declares_outputs && !form.outline.writes_table() && options.in_place.empty()) {
    options.in_place.resize(form.types.outputs.size());
    std::iota(options.in_place.begin(), options.in_place.end(), 0);
  }
  if (const std::string mistake = list_mistake(form, shapes, options); !mistake.empty()) {
    return {{}, mistake};
  }
  const Problem problem = problem_with(form, shapes, options);
  std::vector<std::string> mistakes;
  for (const Input& input : problem.inputs) {
    mistakes.push_back(shape_mistake(Problem{{{input.shape, input.dtype, input.strides}}}));
  }
  const Outline outline = form.outline_with_rows();
  std::vector<Input> outputs;
  for (const Shape& shape : options.output_shapes) {
    const auto i = static_cast<int>(outputs.size());
    outputs.push_back({shape, {}, problem.output_strides[i]});
    mistakes.push_back(output_mistake(outputs.back()));
    const bool differs =
        !contains(outline.per_row, output_operand(i)) && shape != *problem.output_shape;
    mistakes.emplace_back(
        form.broadcasts() && differs
            ? "the outputs' shapes differ, so the reference must see whole tensors"
            : "");
  }
  if (const std::string mistake = first_mistake(mistakes); !mistake.empty()) {
    return {{}, mistake};
  }
  OperatorCall call = form.broadcasts() || outputs.empty()
                          ? broadcast_call(problem, outline, outputs)
                          : OperatorCall{{problem, outputs}, ""};
  if (!call.mistake.empty()) {
    return call;
  }
  Arrangement tensors =
      form.broadcasts() ? call.tensors : by_tensors(problem, call.tensors.outputs);
  tensors.in_place = options.in_place;
  return {tensors, in_place_mistake(tensors), context_for(form, tensors)};
}

/// Under AutoContiguous the kernel gets a dense copy, while the context still shows the view.
inline OperatorCall call_as_in_cann(const OperatorForm& form, const std::vector<Shape>& shapes,
                                    sim::OperatorOptions options) {
  OperatorCall call = call_for(form, shapes, options);
  if (call.mistake.empty() && !options.input_strides.empty()) {
    for (const int input : Members(form.copies_views)) {
      options.input_strides[input] = {};
    }
    call.tensors = call_for(form, shapes, options).tensors;
  }
  return call;
}

/// The strides of a view that takes every second slice of a tensor, along its first long axis.
inline Shape spread_strides(const Shape& shape) {
  Shape strides = shape;
  std::int64_t stride = 1;
  for (const int axis : down_from(shape.size())) {
    const bool is_first = stride * shape[axis] == elems_in(shape);
    strides[axis] = is_first ? 2 * stride : stride;
    stride *= shape[axis];
  }
  return stride > 1 ? strides : Shape{};
}

/// The same shapes, with 3 for each extent of 0, or 3 for each part. `side` has the operands of the
/// inputs, or those of the outputs.
inline std::vector<Shape> filled(std::vector<Shape> shapes, const Roles& roles, BitSet side) {
  for (const int second : Members(roles.seconds() & side)) {
    const auto tensor = static_cast<std::size_t>(roles.tensor_of(second));
    if (tensor < shapes.size() && !shapes[tensor].empty() && shapes[tensor].back() == 0) {
      shapes[tensor][shapes[tensor].size() - 1] = 6;
    }
  }
  for (Shape& shape : shapes) {
    std::replace(shape.begin(), shape.end(), 0, 3);
  }
  return shapes;
}

/// The caller of an operator passes the output of an `AtRow` after the inputs. This moves its
/// shape and its strides to the options for the outputs.
inline void take_written_table(std::vector<Shape>& shapes, sim::OperatorOptions& options,
                               std::size_t inputs) {
  if (shapes.size() == inputs + 1) {
    options.output_shapes = {shapes.back()};
    shapes.pop_back();
  }
  if (options.input_strides.size() == inputs + 1) {
    options.output_strides = {options.input_strides.back()};
    options.input_strides.pop_back();
  }
  if (options.first_axes.size() == inputs + 1) {
    options.first_axes.pop_back();
  }
}

inline bool has_empty_tensor(const Arrangement& tensors) {
  const auto is_empty = [](const Input& tensor) { return elems_in(tensor.shape) == 0; };
  return std::any_of(tensors.problem.inputs.begin(), tensors.problem.inputs.end(), is_empty) ||
         std::any_of(tensors.outputs.begin(), tensors.outputs.end(), is_empty);
}

/// The user's call. An empty output or table has nothing to compare, so the operator must also pass
/// with elements. And it must pass with views, if its definition lets a caller pass those.
inline std::vector<OperatorCall> calls_for(const OperatorForm& form, std::vector<Shape> shapes,
                                           sim::OperatorOptions options) {
  if (form.outline.writes_table()) {
    take_written_table(shapes, options, form.types.inputs.size());
  }
  std::vector<OperatorCall> calls{call_as_in_cann(form, shapes, options)};
  sim::OperatorOptions dense = options;
  dense.input_strides = dense.output_strides = {};
  std::vector<Shape> larger_shapes = shapes;
  const bool has_empty_table = form.outline.tables != 0 && has_empty_tensor(calls[0].tensors);
  if (calls[0].mistake.empty() && (calls[0].tensors.elems == 0 || has_empty_table)) {
    dense.output_shapes = filled(options.output_shapes, form.outline, all_outputs);
    larger_shapes = filled(shapes, form.outline, ~all_outputs);
    calls.push_back(call_for(form, larger_shapes, dense));
  }
  if (const BitSet views = form.takes_views | form.copies_views;
      views != 0 && calls[0].mistake.empty()) {
    const auto inputs = static_cast<int>(shapes.size());
    dense.input_strides.resize(inputs);
    for (const int input : Members(views & first_bits(inputs))) {
      dense.input_strides[input] = spread_strides(larger_shapes[input]);
    }
    if (contains(form.takes_views, inputs)) {  // It is the table that is written.
      dense.output_strides = {spread_strides(dense.output_shapes[0])};
    }
    calls.emplace_back(call_as_in_cann(form, larger_shapes, dense)).is_extra = true;
  }
  return calls;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
