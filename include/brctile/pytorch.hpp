#pragma once

#include <c10/core/DeviceGuard.h>
#include <torch/csrc/autograd/autograd_not_implemented_fallback.h>
#include <torch/library.h>

#include <cstdint>
#include <string>
#include <vector>

#include "cann.hpp"
#include "formula.hpp"

// Opt-in: binds the kernel of a formula to PyTorch. It needs torch_npu and the vendor's compiler.
// With BRCTILE_PYTORCH_ON_CPU it needs neither, and runs tensors of the CPU on the simulator.

#ifdef BRCTILE_PYTORCH_ON_CPU
#include "pytorch/on_simulator.hpp"
#else
#include "pytorch/on_npu.hpp"
#endif

BRCTILE_BEGIN_NAMESPACE

namespace pytorch {

/// The arguments for one BRCTILE_LAUNCH.
template <class Tiling>
struct Launch {
  DType dtype = DType::none;  ///< That of the build to launch.
  std::int64_t cores = 0;
  void* stream = nullptr;
  std::uint8_t* inputs[max_inputs]{};
  std::uint8_t* outputs[max_outputs]{};
  Tiling tiling{};
};

/// Checks the arguments, allocates the new outputs, plans, and has `launcher` called with a
/// `Launch`. Gives a tensor for each output. Any mistake is raised before the launch.
///
/// `builds` has the types that the kernel is built for. The table of an `AtRow` is the last
/// argument. The launcher runs later and on another thread, so it has to capture by value.
template <auto Formula, class Launcher>
std::vector<at::Tensor> call(const char* name, c10::ArrayRef<DType> builds,
                             c10::ArrayRef<Argument> arguments, c10::ArrayRef<Output> outputs,
                             const Launcher& launcher) {
  namespace inner = detail::for_pytorch;
  constexpr const detail::Outline& outline = detail::StepOf<Formula>::outline;
  const std::size_t wanted = outline.input_tensors() + (outline.writes_table() ? 1 : 0);
  TORCH_CHECK(arguments.size() == wanted && outputs.size() == outline.output_tensors(), name,
              ": the formula needs ", wanted, " arguments and ", outline.output_tensors(),
              " outputs");
  Launch<device::TilingFor<Formula>> launch;
  launch.dtype = inner::choose_build(name, builds, arguments);
  const c10::OptionalDeviceGuard guard(arguments[0].tensor.device());
  std::vector<at::Tensor> results =
      inner::make_outputs(name, outline, launch.dtype, arguments, outputs);
  if (arguments[0].tensor.is_meta()) {
    return results;
  }
  for (const Argument& argument : arguments) {
    inner::require_plain_format(name, argument);
  }

  const inner::Call tensors{name, arguments, outputs, results};
  const Result<SocSpec> chip = inner::find_chip();
  inner::require_ok(tensors, chip.error());
  const Result<Plan> plan = cann::plan<Formula>(inner::problem_of(tensors, outline), *chip);
  inner::require_ok(tensors, plan.error());
  if (plan->elems == 0) {
    return results;
  }
  inner::require_ok(tensors, detail::fill_tiling(launch.tiling, *plan));
  inner::require_no_overlap(tensors, outline, detail::view_of(launch.tiling));

  launch.cores = plan->used_cores();
  for (const int i : detail::below(outline.input_tensors())) {
    launch.inputs[i] = static_cast<std::uint8_t*>(arguments[i].tensor.data_ptr());
  }
  for (const int i : detail::below(outline.output_tensors())) {
    launch.outputs[i] = static_cast<std::uint8_t*>(results[i].data_ptr());
    if (outputs[i].updates >= 0) {  // So autograd notices if it has saved the old values.
      results[i].unsafeGetTensorImpl()->bump_version();
    }
  }
  inner::submit(tensors, *chip, launch, launcher);
  return results;
}

/// Registers `function` for the NPU, and as the `Meta` function that torch.compile needs. A
/// backward pass through the operator raises an error, because it has no gradient.
template <class Function>
void define(torch::Library& library, const std::string& schema, Function* function) {
  const std::string name = schema.substr(0, schema.find('('));
  library.def(schema.c_str());
  library.impl(name.c_str(), detail::for_pytorch::dispatch_key, function);
  library.impl(name.c_str(), c10::DispatchKey::Meta, function);
  library.impl(name.c_str(), c10::DispatchKey::Autograd,
               torch::autograd::autogradNotImplementedFallback());
}

}  // namespace pytorch

BRCTILE_END_NAMESPACE
