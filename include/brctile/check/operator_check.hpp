#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "../sim/detail/host/log.hpp"
#include "driver.hpp"
#include "operator_call.hpp"

// The body of `sim::check_operator`, which is compiled once for all operators.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct OperatorUnderTest : OperatorForm {
  std::function<ge::graphStatus(gert::TilingContext*)> tiling{};
  /// Gets the context as the tiling function has left it.
  std::function<void(std::uint8_t* const* addresses, gert::TilingContext& context)> kernel{};
  /// If set, does what CANN does between filling the context and calling the tiling function.
  std::function<ChipOutcome(gert::TilingContext& context, const std::vector<TensorBytes>& inputs)>
      prepare{};
};

/// Small tensors are launched more often, so that a verdict does not rest on a few numbers, and so
/// that all of the user's data is used.
inline std::vector<Draw> draws_for(const OperatorCall& call, const Inquiry& inquiry) {
  const Problem& problem = call.tensors.problem;
  const std::int64_t elems = call.tensors.elems;
  if (elems == 0 || call.is_extra) {
    return {{Data::ordinary}};
  }
  const std::int64_t affordable = ceil_div(100000, elems);
  std::int64_t turns = ceil_div(256, elems);
  for (const int i : below(problem.inputs.size())) {
    const std::int64_t holds = std::max<std::int64_t>(elems_in(problem.inputs[i].shape), 1);
    turns = std::max({turns, std::min(ceil_div(32, holds), affordable),
                      ceil_div(inquiry.sampler.inputs[i].data().size(), holds)});
  }
  std::vector<Draw> draws;
  for (std::int64_t turn = 0; turn < turns; ++turn) {
    draws.insert(draws.end(), {{Data::ordinary, -1, turn}, {Data::special, -1, turn}});
  }
  if (inquiry.sampler.has_rows) {
    // However long the rows are, one has only zeros, one has only -inf, and one has a NaN.
    const std::int64_t rows = std::max<std::int64_t>(inquiry.sampler.most_rows_in(problem), 1);
    const std::int64_t for_all_kinds = ceil_div(std::size(special_rows), rows);
    const std::int64_t special = std::max(ceil_div(3, rows), std::min(for_all_kinds, affordable));
    for (std::int64_t turn = turns; turn < special; ++turn) {
      draws.push_back({Data::special, -1, turn});
    }
  }
  for (const Data data : {Data::large, Data::bounds}) {
    const std::vector<Draw> singled = inquiry.sampler.each_singled_out(data, problem, affordable);
    draws.insert(draws.end(), singled.begin(), singled.end());
  }
  if (inquiry.model) {
    draws.push_back({Data::bounds});
  }
  return draws;
}

/// CANN gives the kernel only `GetDataSize()` bytes. Zeros behind those may come from a memset.
inline std::string cut_tiling_data(gert::TilingData& raw) {
  const gert::TilingData untouched;
  for (std::size_t at = raw.size; at < raw.bytes.size(); ++at) {
    if (raw.bytes[at] != untouched.bytes[0] && raw.bytes[at] != 0) {
      return "the tiling function has written byte " + std::to_string(at) +
             " of the tiling data, but the kernel gets only " + std::to_string(raw.size) +
             " bytes; call SetDataSize with the size of the data";
    }
    raw.bytes[at] = untouched.bytes[0];
  }
  return "";
}

/// The tiling function runs for each launch, because it may read the values of an input.
inline ChipOutcome tile_and_launch(const SocSpec& chip, const OperatorUnderTest& tested,
                                   gert::TilingContext context, const sim::OperatorOptions& options,
                                   Experiment& experiment) {
  fe::PlatFormInfos platform{
      static_cast<NpuArch>(chip.arch), static_cast<std::uint32_t>(chip.cores),
      static_cast<std::uint64_t>(chip.ub_bytes), static_cast<std::uint64_t>(chip.l2_bytes)};
  context.platform = &platform;
  if (options.prepare_context) {
    options.prepare_context(context);
  }
  const std::vector<TensorBytes> inputs = input_bytes(experiment, tested.types);
  if (ChipOutcome outcome = tested.prepare ? tested.prepare(context, inputs) : outcome_of("");
      outcome.verdict != Verdict::pass) {
    return outcome;
  }
  if (tested.tiling(&context) != ge::GRAPH_SUCCESS) {
    return {Verdict::refused, "the tiling function failed"};
  }
  if (const std::string fault = cut_tiling_data(context.raw); !fault.empty()) {
    return outcome_of(fault);
  }
  const std::int64_t system_bytes =
      platform_ascendc::PlatformAscendC(&platform).GetLibApiWorkSpaceSize();
  const auto asked =
      static_cast<std::int64_t>(context.workspace_sizes.empty() ? 0 : context.workspace_sizes[0]);
  if (asked < 0 || asked > std::int64_t{1} << 32) {
    return outcome_of("a workspace of " + std::to_string(asked) +
                      " bytes; a check takes up to 4 GiB");
  }
  const auto kernel = [&](std::uint8_t* const* addresses) { tested.kernel(addresses, context); };
  ChipOutcome outcome = run({kernel, context.block_dim, context.tiling_key,
                             std::max<std::int64_t>(asked - system_bytes, 0), context.notes},
                            chip, options.rules, tested.types, experiment);
  if (outcome.report.fault == sim::Fault::out_of_bounds && asked > 0 && asked < system_bytes) {
    outcome.message +=
        ". The kernel has no workspace, because the " + std::to_string(asked) +
        " bytes that the tiling function asks for go to the system; add GetLibApiWorkSpaceSize()";
  }
  return outcome;
}

inline CheckCall as_check_call(const OperatorCall& call, const OperatorUnderTest& tested,
                               const sim::OperatorOptions& options, const Inquiry& inquiry) {
  const auto launch = [&call, &tested, &options](const SocSpec& chip, Experiment& experiment) {
    std::string& log = sim::detail::logged_errors;
    log.clear();
    ChipOutcome outcome = tile_and_launch(chip, tested, call.context, options, experiment);
    outcome.message += log.empty() ? "" : "; the host logged: " + log;
    return outcome;
  };
  const char* views =
      call.is_extra ? " as views (cann::Declared has to agree with the definition)" : "";
  return {shapes_text(call.tensors.problem) + views,
          call.tensors,
          draws_for(call, inquiry),
          launch,
          true,
          call.is_extra};
}

/// The last two arguments are those of `run_check`.
inline sim::Checked check_operator(const OperatorUnderTest& tested,
                                   const std::vector<Shape>& shapes,
                                   const sim::OperatorOptions& options,
                                   const std::vector<SocSpec>& socs, const std::string& label = "",
                                   const sim::Checked& checked = {}) {
  const std::vector<OperatorCall> calls = calls_for(tested, shapes, options);
  for (const OperatorCall& call : calls) {
    if (!call.mistake.empty()) {
      return {Verdict::fail, label + call.mistake};
    }
  }
  const auto make_calls = [&](const Inquiry& inquiry) {
    std::vector<CheckCall> made;
    made.reserve(calls.size());
    for (const OperatorCall& call : calls) {
      made.push_back(as_check_call(call, tested, options, inquiry));
    }
    return made;
  };
  return run_check(tested, options, make_calls, socs, label, checked);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
