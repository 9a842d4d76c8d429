#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <tuple>
#include <vector>

#include "registered_call.hpp"

// The body of `sim::check_registered`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// An operator that has only its reference so far, with that function's counts.
struct AnyReference {
  OperatorUnderTest tested;
  std::size_t parameters;
  std::size_t results;
};

/// A kernel has been built for this type, so the simulator has it.
inline const ElementType& built_type(int cann_code) {
  return *element_type_for(from_cann_type(cann_code));
}

/// `addresses` are as in `Launch`. An input that is absent gets a null address.
inline void launch_build(const sim::detail::KernelBuild& build, const RegisteredCall& call,
                         const Specification& types, std::uint8_t* const* addresses,
                         gert::TilingContext& context) {
  std::vector<std::uint8_t*> arguments(call.definition().inputs.size());
  for (std::size_t i = 0; i < call.present().size(); ++i) {
    arguments[call.present()[i]] = addresses[i];
  }
  std::uint8_t* const* outputs = addresses + types.inputs.size();
  arguments.insert(arguments.end(), outputs, outputs + call.definition().outputs.size());
  arguments.push_back(outputs[types.outputs.size()]);
  arguments.push_back(context.raw.bytes.data());
  if (!build.launch(context.tiling_key, arguments.data())) {
    sim::detail::stop(sim::Fault::unsupported, "launch", "the host has set the tiling key ",
                      context.tiling_key,
                      ", but ASCENDC_TPL_SEL has no such kernel for these types");
  }
}

/// An operator that declares no output updates its first inputs, one for each result. The table of
/// an `AtRow` is its last input, and counts as the output here.
inline void set_output_types(OperatorForm& form, const sim::detail::KernelBuild& build,
                             const RegisteredCall& call, std::size_t results) {
  Specification& types = form.types;
  form.declares_outputs = !call.definition().outputs.empty();
  if (form.outline.writes_table()) {
    types.outputs = {types.inputs.back()};
    types.inputs.pop_back();
  } else if (form.declares_outputs) {
    for (std::size_t i = call.definition().inputs.size(); i < build.tensor_types.size(); ++i) {
      types.outputs.push_back(built_type(build.tensor_types[i]));
    }
  } else {
    std::copy_n(types.inputs.begin(), std::min(results, types.inputs.size()),
                std::back_inserter(types.outputs));
  }
}

inline sim::Checked check_build(const sim::Checked& checked, const sim::detail::KernelBuild& build,
                                const std::vector<SocSpec>& socs, const std::vector<Shape>& shapes,
                                const AnyReference& reference,
                                const sim::RegisteredOptions& options) {
  const sim::RegisteredOperator& registered =
      *sim::find_operator(build.type, static_cast<Arch>(build.arch));
  RegisteredCall call(build, registered, options);
  OperatorUnderTest tested = reference.tested;
  for (const int i : below(static_cast<int>(call.present().size()))) {
    const ops::OpParamDef& input = call.input(i);
    tested.types.inputs.push_back(built_type(build.tensor_types[call.present()[i]]));
    tested.input_names.push_back(input.name);
    tested.takes_views |= input.takes_views && !input.is_read_on_host ? only(i) : 0;
    tested.copies_views |= input.copies_views && !input.takes_views ? only(i) : 0;
  }
  set_output_types(tested, build, call, reference.results);
  const bool has_float64 = std::count(build.tensor_types.begin(), build.tensor_types.end(),
                                      cann_code_of(DType::float64)) != 0;
  const std::string mistake = first_mistake(
      {registered.tiling == nullptr ? build.type + " has registered no tiling function" : "",
       call.mistake(),
       tested.graph != nullptr && has_float64 ? "a formula does not take float64" : "",
       count_mistake(reference.parameters, "parameters of the reference",
                     tested.types.inputs.size(), "inputs"),
       count_mistake(reference.results, "results of the reference", tested.types.outputs.size(),
                     "outputs")});
  if (!mistake.empty()) {
    return {Verdict::fail, mistake};
  }
  tested.tiling = registered.tiling;
  tested.prepare = [&](gert::TilingContext& context, const std::vector<TensorBytes>& inputs) {
    return call.prepare(context, inputs);
  };
  tested.kernel = [&](std::uint8_t* const* addresses, gert::TilingContext& context) {
    launch_build(build, call, tested.types, addresses, context);
  };
  sim::OperatorOptions complete = static_cast<const sim::OperatorOptions&>(options);
  if (options.in_place.empty() && !tested.outline.writes_table()) {
    complete.in_place = call.in_place();
  }
  return check_operator(tested, shapes, complete, socs,
                        sim::detail::text_of(build.tensor_types) + ", ", checked);
}

/// None if the options leave this build out.
inline std::vector<SocSpec> chips_to_run(const sim::detail::KernelBuild& build,
                                         const sim::RegisteredOptions& options) {
  const bool has_type =
      options.types.empty() ||
      (options.typed_tensor < build.tensor_types.size() &&
       std::count(options.types.begin(), options.types.end(),
                  built_type(build.tensor_types[options.typed_tensor]).dtype) != 0);
  std::vector<SocSpec> socs;
  for (const SocSpec& chip : chips_for(build.arch, options.chips)) {
    if (has_type && static_cast<int>(chip.arch) == build.arch) {
      socs.push_back(chip);
    }
  }
  return socs;
}

inline sim::Checked check_registered(const std::string& name, const std::vector<Shape>& shapes,
                                     const AnyReference& reference,
                                     const sim::RegisteredOptions& options) {
  // The order in which libraries start depends on the linker, and the first failure must not.
  std::vector<sim::detail::KernelBuild> builds = sim::detail::kernel_builds();
  std::sort(builds.begin(), builds.end(), [](const auto& a, const auto& b) {
    return std::tie(a.type, a.arch, a.tensor_types) < std::tie(b.type, b.arch, b.tensor_types);
  });
  sim::Checked checked;
  std::string known;
  for (const sim::detail::KernelBuild& build : builds) {
    known += (known.empty() ? "" : "; ") + build.type + " for " +
             sim::detail::text_of(build.tensor_types) + " on " +
             name_of(static_cast<Arch>(build.arch));
    if (const std::vector<SocSpec> socs = chips_to_run(build, options);
        build.type == name && !socs.empty()) {
      checked = check_build(checked, build, socs, shapes, reference, options);
    }
  }
  if (checked.ok() && checked.on_2201 == Verdict::skipped && checked.on_3510 == Verdict::skipped) {
    return {Verdict::fail,
            "this program has no build of " + name +
                " for the types and chips of the check. It has " +
                (known.empty() ? "none at all; link a target of brctile_add_operator" : known)};
  }
  return checked;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
