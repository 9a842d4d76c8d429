#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "../sim/detail/host/combinations.hpp"
#include "../sim/detail/host/kernel_builds.hpp"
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

/// An input that is absent gets a null address.
inline void launch_build(const sim::detail::KernelBuild& build, const RegisteredCall& call,
                         std::uint8_t* const* addresses, gert::TilingContext& context) {
  std::vector<std::uint8_t*> arguments(call.definition().inputs.size());
  for (const std::size_t position : call.present()) {
    arguments[position] = *addresses++;
  }
  arguments.insert(arguments.end(), addresses, addresses + call.definition().outputs.size() + 1);
  arguments.push_back(context.raw.bytes.data());
  if (!build.launch(context.tiling_key, arguments.data())) {
    sim::detail::stop(sim::Fault::unsupported, "launch", "the host has set the tiling key ",
                      context.tiling_key,
                      ", but ASCENDC_TPL_SEL has no such kernel for these types");
  }
}

inline void check_build(sim::Checked& checked, const sim::detail::KernelBuild& build,
                        const std::vector<SocSpec>& socs, const std::vector<Shape>& shapes,
                        const AnyReference& reference, const sim::RegisteredOptions& options) {
  const sim::RegisteredOperator& registered =
      *sim::find_operator(build.type, static_cast<Arch>(build.arch));
  RegisteredCall call(build.type, registered, options);
  OperatorUnderTest tested = reference.tested;
  for (const std::size_t position : call.present()) {
    const ops::OpParamDef& input = call.definition().inputs[position];
    const auto index = static_cast<int>(tested.input_names.size());
    tested.types.inputs.push_back(built_type(build.tensor_types[position]));
    tested.input_names.push_back(input.name);
    tested.takes_views |= input.takes_views && !call.is_read_on_host(index) ? only(index) : 0;
    tested.copies_views |= input.copies_views && !input.takes_views ? only(index) : 0;
  }
  for (std::size_t i = call.definition().inputs.size(); i < build.tensor_types.size(); ++i) {
    tested.types.outputs.push_back(built_type(build.tensor_types[i]));
  }
  const std::string mistake = first_mistake(
      {registered.tiling == nullptr ? build.type + " has registered no tiling function" : "",
       call.mistake(),
       count_mistake(reference.parameters, "parameters of the reference",
                     tested.types.inputs.size(), "inputs"),
       count_mistake(reference.results, "results of the reference", tested.types.outputs.size(),
                     "outputs")});
  if (!mistake.empty()) {
    checked = {Verdict::fail, mistake};
    return;
  }
  tested.tiling = registered.tiling;
  tested.prepare = [&](gert::TilingContext& context, const std::vector<TensorBytes>& inputs) {
    return call.prepare(context, inputs);
  };
  tested.kernel = [&](std::uint8_t* const* addresses, gert::TilingContext& context) {
    launch_build(build, call, addresses, context);
  };
  sim::OperatorOptions complete = static_cast<const sim::OperatorOptions&>(options);
  complete.in_place = options.in_place.empty() ? call.in_place() : options.in_place;
  check_operator_into(checked, tested, shapes, complete, socs,
                      sim::detail::text_of(build.tensor_types) + ", ");
}

/// None if the options leave this build out.
inline std::vector<SocSpec> chips_to_run(const sim::detail::KernelBuild& build,
                                         const sim::RegisteredOptions& options) {
  const bool has_type =
      options.types.empty() || std::count(options.types.begin(), options.types.end(),
                                          built_type(build.tensor_types[0]).dtype) != 0;
  std::vector<SocSpec> socs;
  for (const SocSpec& chip : options.chips.empty() ? chips_for(build.arch) : options.chips) {
    socs.insert(socs.end(), has_type && static_cast<int>(chip.arch) == build.arch ? 1 : 0, chip);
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
      check_build(checked, build, socs, shapes, reference, options);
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
