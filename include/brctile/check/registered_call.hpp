#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "../sim/detail/host/combinations.hpp"
#include "../sim/detail/host/kernel_builds.hpp"
#include "operator_check.hpp"

// What CANN does with a registered operator before it calls the tiling function.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

class RegisteredCall {
 public:
  RegisteredCall(const sim::detail::KernelBuild& build, const sim::RegisteredOperator& registered,
                 const sim::RegisteredOptions& options)
      : type_(build.type),
        registered_(registered),
        options_(options),
        tensors_(sim::detail::tensors_of(definition(), build.arch)) {
    for (std::size_t position = 0; position < definition().inputs.size(); ++position) {
      const std::vector<std::string>& names = options.omitted_inputs;
      const bool is_omitted = std::count(names.begin(), names.end(), tensors_[position].name) != 0;
      (is_omitted ? omitted_ : present_).push_back(position);
      tensors_[position].is_read_on_host |= registered.internal.value_inputs.count(position) != 0;
    }
  }

  [[nodiscard]] const ops::OpDef& definition() const { return *registered_.definition; }
  /// The declared position of each input that is present.
  [[nodiscard]] const std::vector<std::size_t>& present() const { return present_; }
  /// `index` counts those that are present.
  [[nodiscard]] const ops::OpParamDef& input(std::size_t index) const {
    return tensors_[present_[index]];
  }

  /// Empty, or why the options do not suit the definition.
  [[nodiscard]] std::string mistake() const {
    for (const std::string& name : options_.omitted_inputs) {
      if (const auto* declared = ops::find_named(definition().inputs, name);
          declared == nullptr || declared->option != ops::OPTIONAL) {
        return type_ + " has no optional input named " + name;
      }
    }
    for (const auto& given : options_.attributes) {
      if (ops::find_named(definition().attributes, given.first) == nullptr) {
        return type_ + " has no attribute named " + given.first;
      }
    }
    for (std::size_t i = 0; i < std::min(options_.input_strides.size(), present_.size()); ++i) {
      if (!options_.input_strides[i].empty() && !input(i).takes_views && !input(i).copies_views) {
        return input(i).name +
               " is not declared with IgnoreContiguous or AutoContiguous, so CANN refuses a view";
      }
    }
    return "";
  }

  /// An output that has the name of an input updates that input.
  [[nodiscard]] std::vector<int> in_place() const {
    std::vector<int> inputs;
    for (const ops::OpParamDef& output : definition().outputs) {
      const auto found = std::find_if(present_.begin(), present_.end(), [&](std::size_t position) {
        return definition().inputs[position].name == output.name;
      });
      inputs.push_back(found == present_.end() ? -1 : static_cast<int>(found - present_.begin()));
    }
    return inputs;
  }

  ChipOutcome prepare(gert::TilingContext& context, const std::vector<TensorBytes>& inputs) {
    context.node_type = type_.c_str();
    context.omitted = omitted_;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (input(i).is_read_on_host) {
        context.inputs[i].data = inputs[i].data();
      }
    }
    for (const auto step : {&RegisteredCall::add_attributes, &RegisteredCall::infer_shapes,
                            &RegisteredCall::infer_types, &RegisteredCall::parse}) {
      if (ChipOutcome outcome = (this->*step)(context); outcome.verdict != Verdict::pass) {
        return outcome;
      }
    }
    return outcome_of("");
  }

 private:
  /// `prepare_context` may have added the first ones.
  ChipOutcome add_attributes(gert::TilingContext& context) {
    for (std::size_t i = context.attributes.GetAttrNum(); i < definition().attributes.size(); ++i) {
      const ops::OpAttrDef& declared = definition().attributes[i];
      const auto given = options_.attributes.find(declared.name);
      const bool is_given = given != options_.attributes.end();
      const gert::AttributeValue& value = is_given ? given->second : declared.value;
      if (!is_given && !declared.has_default) {
        return outcome_of("the attribute " + declared.name + " has no default, and was not given");
      }
      if (value.value.index() != declared.value.value.index()) {
        return outcome_of("the attribute " + declared.name + " is declared as " +
                          declared.value.kind() + ", but was given as " + value.kind());
      }
      context.attributes.add(value);
    }
    return outcome_of("");
  }

  ChipOutcome infer_shapes(gert::TilingContext& context) {
    gert::InferShapeContext shapes{
        {}, {}, context.attributes, omitted_, context.inputs, context.node_type};
    for (const gert::Tensor& tensor : context.inputs) {
      shapes.inputs.push_back(tensor.GetShape());
    }
    shapes.outputs.resize(registered_.infer_shape == nullptr ? 0 : context.outputs.size());
    if (!shapes.outputs.empty() && registered_.infer_shape(&shapes) != ge::GRAPH_SUCCESS) {
      return {Verdict::refused, "the shape inference failed"};
    }
    for (std::size_t i = 0; i < shapes.outputs.size(); ++i) {
      if (const gert::Shape& expected = context.outputs[i].GetShape();
          shapes.outputs[i] != expected) {
        return wrong_inference(i, shape_text(shapes.outputs[i].dims), shape_text(expected.dims));
      }
    }
    return outcome_of("");
  }

  ChipOutcome infer_types(gert::TilingContext& context) {
    gert::InferDataTypeContext types{
        {}, {}, context.attributes, omitted_, context.inputs, context.node_type};
    for (const gert::Tensor& tensor : context.inputs) {
      types.inputs.push_back(tensor.dtype);
    }
    types.outputs.resize(registered_.infer_data_type == nullptr ? 0 : context.outputs.size(),
                         gert::InferDataTypeContext::undefined);
    if (!types.outputs.empty() && registered_.infer_data_type(&types) != ge::GRAPH_SUCCESS) {
      return {Verdict::refused, "the type inference failed"};
    }
    // The function may leave an output's type to the definition.
    for (std::size_t i = 0; i < types.outputs.size(); ++i) {
      if (const ge::DataType inferred = types.outputs[i];
          inferred != context.outputs[i].dtype &&
          inferred != gert::InferDataTypeContext::undefined) {
        return wrong_inference(i, sim::detail::cann_type(inferred).name,
                               sim::detail::cann_type(context.outputs[i].dtype).name);
      }
    }
    return outcome_of("");
  }

  ChipOutcome parse(gert::TilingContext& context) {
    if (registered_.internal.parse != nullptr) {
      compile_info_ = registered_.internal.make_compile_info();
      context.compile_info = compile_info_.get();
      gert::TilingParseContext parsing{context.platform, compile_info_.get(), context.node_type};
      if (registered_.internal.parse(&parsing) != ge::GRAPH_SUCCESS) {
        return {Verdict::refused, "the function of TilingParse failed"};
      }
    }
    return outcome_of("");
  }

  [[nodiscard]] ChipOutcome wrong_inference(std::size_t output, const std::string& inferred,
                                            const std::string& expected) const {
    return outcome_of("the operator infers " + inferred + " for its output " +
                      definition().outputs[output].name + "; expected " + expected);
  }

  const std::string& type_;
  const sim::RegisteredOperator& registered_;
  const sim::RegisteredOptions& options_;
  std::vector<ops::OpParamDef> tensors_;  ///< As they are declared for this chip.
  std::vector<std::size_t> present_;
  std::vector<std::size_t> omitted_;
  std::shared_ptr<void> compile_info_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
