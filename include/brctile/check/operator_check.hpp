#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "../brctile.hpp"
#include "../cann/types.hpp"
#include "../sim/check_operator_options.hpp"
#include "chips.hpp"
#include "judge.hpp"

// The body of `sim::check_operator`, which is compiled once for all operators.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct OperatorUnderTest {
  Specification types;
  std::function<ge::graphStatus(gert::TilingContext*)> tiling;
  std::function<void(std::uint8_t* const* addresses, std::uint8_t* tiling_data)> kernel;
  bool is_elementwise = true;  ///< Whether the reference is, so that the inputs must broadcast.
  /// Sets `Experiment::expected`.
  std::function<void(const Problem& problem, Experiment& experiment)> expect{};
};

/// The shapes of one call.
struct OperatorCall {
  Problem problem;
  std::vector<Extents> outputs;
  std::string mistake;  ///< Empty, or why the shapes make no call.
};

inline std::string count_mistake(std::size_t given, const char* what, std::size_t wanted,
                                 const char* tensors) {
  return given == wanted ? ""
                         : std::to_string(given) + " " + what + " for " + std::to_string(wanted) +
                               " " + tensors;
}

/// The planner's own rules say which shapes are valid.
inline std::string shape_mistake(const Problem& problem) {
  const Result<Collapsed> collapsed = brctile::collapse(problem);
  return collapsed.ok() ? "" : ErrorText(collapsed.error()).c_str();
}

inline OperatorCall call_for(const OperatorUnderTest& tested, const std::vector<Shape>& shapes,
                             const std::vector<int>& first_axes,
                             const std::vector<Shape>& output_shapes) {
  const std::size_t inputs = tested.types.inputs.size();
  const std::size_t outputs = tested.types.outputs.size();
  OperatorCall call;
  const auto note = [&](const std::string& mistake) {
    call.mistake = call.mistake.empty() ? mistake : call.mistake;
  };
  note(count_mistake(shapes.size(), "shapes", inputs, "inputs"));
  note(first_axes.empty() ? "" : count_mistake(first_axes.size(), "first axes", inputs, "inputs"));
  note(output_shapes.empty() ? ""
                             : count_mistake(output_shapes.size(), "shapes", outputs, "outputs"));
  if (!call.mistake.empty()) {
    return call;
  }
  for (std::size_t i = 0; i < inputs; ++i) {
    Input input{shapes[i], tested.types.inputs[i].dtype};
    note(shape_mistake(Problem{{input}}));
    input.first_axis = first_axes.empty() ? -1 : first_axes[i];
    call.problem.inputs.push_back(input);
  }
  for (const ElementType& type : tested.types.outputs) {
    call.problem.outputs.push_back(type.dtype);
  }
  for (const Shape& shape : output_shapes) {
    note(shape_mistake(Problem{{{shape}}}));
    note(tested.is_elementwise && shape != output_shapes[0]
             ? "the outputs' shapes differ, so the reference must see whole tensors"
             : "");
    call.outputs.emplace_back(shape.begin(), shape.end());
    call.problem.output_shape = shape;
  }
  if (tested.is_elementwise || output_shapes.empty()) {
    note(shape_mistake(call.problem));
    call.outputs.assign(outputs, call.mistake.empty() ? naive_output(call.problem) : Extents{});
  }
  return call;
}

/// The same shapes, with 3 for each extent of 0.
inline std::vector<Shape> filled(std::vector<Shape> shapes) {
  for (Shape& shape : shapes) {
    std::replace(shape.begin(), shape.end(), 0, 3);
  }
  return shapes;
}

inline gert::TilingContext context_for(const Problem& problem,
                                       const std::vector<Extents>& outputs) {
  gert::TilingContext context;
  for (const Input& input : problem.inputs) {
    context.input({input.shape.begin(), input.shape.end()},
                  static_cast<ge::DataType>(cann_code_of(input.dtype)));
  }
  for (const int i : below(problem.outputs.size())) {
    context.output(outputs[i], static_cast<ge::DataType>(cann_code_of(problem.outputs[i])));
  }
  return context;
}

/// Launches take ordinary data and edge cases in turn. Small tensors are launched more often, so
/// that a verdict does not rest on a few numbers, and so that all of the user's data is used.
inline std::int64_t launches_for(const OperatorCall& call, const Sampler& sampler) {
  const std::int64_t elems = elems_in(call.outputs[0]);
  std::int64_t launches = elems == 0 ? 1 : 2 * ceil_div(256, elems);
  for (int i = 0; i < call.problem.inputs.size() && elems != 0; ++i) {
    const std::int64_t holds = std::max<std::int64_t>(elems_in(call.problem.inputs[i].shape), 1);
    const std::int64_t affordable = ceil_div(100000, elems);
    launches = std::max({launches, 2 * std::min(ceil_div(32, holds), affordable),
                         ceil_div(sampler.input(i).data().size(), holds)});
  }
  return launches;
}

/// A launch has nothing to compare if an input of one element was, say, a divisor of 0.
inline bool has_a_result(const Experiment& experiment) {
  const std::vector<Expected>& results = experiment.expected[0];
  return experiment.draw.is_ordinary() &&
         (results.empty() || std::any_of(results.begin(), results.end(), [](const Expected& each) {
            return each.is_known && std::isfinite(each.number);
          }));
}

inline ChipOutcome check_operator_on(const SocSpec& chip, const OperatorUnderTest& tested,
                                     const std::vector<OperatorCall>& calls, const Sampler& sampler,
                                     const sim::OperatorOptions& options, sim::Checked& checked) {
  std::vector<Experiment> experiments;
  for (const OperatorCall& call : calls) {
    const std::string name = shapes_text(call.problem);
    fe::PlatFormInfos platform{
        static_cast<NpuArch>(chip.arch), static_cast<std::uint32_t>(chip.cores),
        static_cast<std::uint64_t>(chip.ub_bytes), static_cast<std::uint64_t>(chip.l2_bytes)};
    gert::TilingContext context = context_for(call.problem, call.outputs);
    context.platform = &platform;
    if (options.prepare_context) {
      options.prepare_context(context);
    }
    if (tested.tiling(&context) != ge::GRAPH_SUCCESS) {
      return {Verdict::refused, name + ": the tiling function failed"};
    }
    const std::int64_t planned = launches_for(call, sampler);
    bool can_judge = false;
    for (std::int64_t launch = 0; launch < planned || (!can_judge && launch < 32); ++launch) {
      Experiment& experiment =
          experiments.emplace_back(name, tested.types, call.problem, call.outputs, sampler,
                                   Draw{static_cast<std::uint64_t>(launch), launch % 2 == 1});
      std::string fault =
          experiment.launch(chip, options.rules, context.block_dim, context.tiling_key,
                            [&](std::uint8_t* const* addresses) {
                              tested.kernel(addresses, context.raw.bytes.data());
                            });
      tested.expect(call.problem, experiment);
      can_judge = can_judge || has_a_result(experiment);
      for (std::size_t i = 0; i < call.outputs.size() && fault.empty(); ++i) {
        fault = count_mistake(experiment.expected[i].size(), "results of the reference",
                              elems_in(call.outputs[i]), "output elements");
      }
      if (!fault.empty()) {
        return {Verdict::fail, std::string(name).append(": ").append(fault)};
      }
    }
  }
  return outcome_of(Judge(options.tolerance, nullptr, checked).fault_in(experiments));
}

inline sim::Checked check_operator(const OperatorUnderTest& tested,
                                   const std::vector<Shape>& shapes,
                                   const sim::OperatorOptions& options, int built_for) {
  std::vector<OperatorCall> calls{
      call_for(tested, shapes, options.first_axes, options.output_shapes)};
  // An empty output has nothing to compare, so the operator must also pass with elements.
  if (filled(shapes) != shapes || filled(options.output_shapes) != options.output_shapes) {
    calls.push_back(
        call_for(tested, filled(shapes), options.first_axes, filled(options.output_shapes)));
  }
  const Sampler sampler(tested.types.inputs, options, {});
  for (const std::string& mistake : {calls.front().mistake, calls.back().mistake, sampler.mistake(),
                                     mistake_in(options.tolerance.internal)}) {
    if (!mistake.empty()) {
      return {Verdict::fail, mistake};
    }
  }
  sim::Checked checked;
  for (const SocSpec& chip : options.chips.empty() ? chips_for(built_for) : options.chips) {
    record(checked, chip.arch, check_operator_on(chip, tested, calls, sampler, options, checked));
  }
  return checked;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
