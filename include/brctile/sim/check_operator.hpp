#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "../brctile.hpp"
#include "../detail/cann/types.hpp"
#include "../detail/check/experiment.hpp"
#include "cann/exe_graph/runtime/tiling_context.h"

// Opt-in: link brctile::sim_cann. Tests an operator's tiling function and its kernel together.

BRCTILE_BEGIN_NAMESPACE

namespace sim {

struct OperatorOptions : CheckOptions {
  /// By default both architectures, or the one that this file is built for.
  std::vector<SocSpec> chips{};
  /// If set, called before the tiling function: to add attributes, or to mark omitted inputs.
  std::function<void(gert::TilingContext&)> prepare_context{};
};

}  // namespace sim

namespace detail {

using TilingFunction = std::function<ge::graphStatus(gert::TilingContext*)>;

inline gert::TilingContext context_for(const Problem& problem, const Shape& output) {
  gert::TilingContext context;
  for (const Input& input : problem.inputs) {
    context.input({input.shape.begin(), input.shape.end()},
                  static_cast<ge::DataType>(cann_code_of(input.dtype)));
  }
  for (const DType dtype : problem.outputs) {
    context.output({output.begin(), output.end()}, static_cast<ge::DataType>(cann_code_of(dtype)));
  }
  return context;
}

inline sim::Checked check_operator(
    const Specification& specification, const TilingFunction& tiling,
    const std::function<void(std::uint8_t* const* addresses, std::uint8_t* tiling_data)>& kernel,
    const std::vector<Shape>& shapes, const sim::OperatorOptions& options, int built_for) {
  if (shapes.size() != specification.inputs.size()) {
    return sim::Checked{Verdict::fail, std::to_string(shapes.size()) + " shapes for " +
                                           std::to_string(specification.inputs.size()) + " inputs"};
  }
  Problem problem;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    problem.inputs.push_back({shapes[i], specification.inputs[i].dtype});
  }
  for (const ElementType& type : specification.outputs) {
    problem.outputs.push_back(type.dtype);
  }
  const Result<Collapsed> collapsed = brctile::collapse(problem);
  if (!collapsed.ok()) {
    return sim::Checked{Verdict::fail, ErrorText(collapsed.error()).c_str()};
  }
  sim::Checked checked;
  for (const SocSpec& chip : options.chips.empty() ? chips_for(built_for) : options.chips) {
    fe::PlatFormInfos platform{
        static_cast<NpuArch>(chip.arch), static_cast<std::uint32_t>(chip.cores),
        static_cast<std::uint64_t>(chip.ub_bytes), static_cast<std::uint64_t>(chip.l2_bytes)};
    gert::TilingContext context = context_for(problem, collapsed->output);
    context.platform = &platform;
    if (options.prepare_context) {
      options.prepare_context(context);
    }
    if (tiling(&context) != ge::GRAPH_SUCCESS) {
      record(checked, chip.arch, Verdict::refused,
             shapes_text(problem) + ": the tiling function failed");
      continue;
    }
    for (const bool special : {false, true}) {
      Sampler sampler(options, special ? 1 : 0);
      Experiment experiment(specification, problem, [&](int input) {
        return sampler.next(specification.inputs[input], special);
      });
      const std::string fault = experiment.run(
          chip, options.rules, context.block_dim, context.tiling_key,
          [&](std::uint8_t* const* addresses) { kernel(addresses, context.raw.bytes.data()); });
      record(checked, chip.arch, fault.empty() ? Verdict::pass : Verdict::fail,
             shapes_text(problem) + ": " + fault);
    }
  }
  return checked;
}

template <class... Inputs, class... Outputs>
constexpr auto tensor_indices(In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/) {
  return std::index_sequence_for<Inputs..., Outputs...>{};
}

template <class Kernel, std::size_t... Index>
auto with_address_list(Kernel kernel, std::index_sequence<Index...> /*indices*/) {
  return [kernel](std::uint8_t* const* addresses, std::uint8_t* tiling_data) {
    kernel(addresses[Index]..., nullptr, tiling_data);
  };
}

}  // namespace detail

namespace sim {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs `tiling` for inputs of these shapes, launches `kernel` with the block count and the key
/// that it set, and compares each output element with `reference`. The kernel takes its inputs, its
/// outputs, a workspace (which is null) and the tiling data, as in CANN.
template <class Inputs, class Outputs, class Tiling, class Kernel, class Reference>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       Reference reference, const OperatorOptions& options = {}) {
  namespace check = ::brctile::detail;
  return check::check_operator(
      check::specify(Inputs{}, Outputs{}, reference), tiling,
      check::with_address_list(kernel, check::tensor_indices(Inputs{}, Outputs{})), shapes, options,
      AscendC::built_for);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim

BRCTILE_END_NAMESPACE
