#pragma once

#include <brctile/brctile.hpp>
#include <brctile/check/verify/probe.hpp>
#include <stdexcept>
#include <vector>

#include "../../examples/formulas/rows.hpp"
#include "launch_program.hpp"

// The vector cycles of formulas with rows, as docs/performance.md has them.

namespace test::row_cycles {

using namespace brctile;

constexpr Values<2> add_rms_norm_by_rsqrt(Value x, Value residual, Value gain, Attribute epsilon) {
  return {formulas::rms_norm(x + residual, gain, epsilon), x + residual};
}

struct Case {
  const char* name;
  const detail::formula::Written* graph;
  std::int64_t length;
  Arch arch;      ///< DAV_3510 has register loops here.
  double target;  ///< 0 if there is none.
  int gains = 0;  ///< So many of the last inputs are one row. The others have all elements.
  FixedList<DType, max_outputs> outputs{};
};

inline std::vector<Case> cases() {
  using detail::formula::Recorded;
  const auto* rms_norm = &Recorded<formulas::rms_norm>::graph;
  const auto* quantize = &Recorded<formulas::quantize_tokens>::graph;
  constexpr Arch older = Arch::dav_2201;
  return {{"RMSNorm", rms_norm, 4096, older, 11.5, 1},
          {"RMSNorm", rms_norm, 128, older, 18, 1},
          {"RMSNorm", rms_norm, 197, older, 0, 1},
          {"RMSNorm", rms_norm, 32000, older, 0, 1},
          {"Add and RMSNorm", &Recorded<formulas::add_rms_norm>::graph, 4096, older, 16, 1},
          {"The same with rsqrt", &Recorded<add_rms_norm_by_rsqrt>::graph, 4096, older, 0, 1},
          {"LayerNorm", &Recorded<formulas::layer_norm>::graph, 4096, older, 18, 2},
          {"Log-softmax", &Recorded<formulas::log_softmax>::graph, 4096, older, 0},
          {"Quantisation", quantize, 4096, older, 12, 0, {DType::int8, DType::float32}},
          {"RMSNorm to int8", rms_norm, 8192, Arch::dav_3510, 8.2, 1, {DType::int8}}};
}

/// For 64 elements.
struct Counted {
  double memory;
  double vector_unit;
};

/// One core takes 64 rows, or 2^18 elements if that is more.
inline Counted count(const Case& row, DType dtype) {
  const Shape all{detail::larger(64, (1 << 18) / row.length), row.length};
  Problem problem;
  for (int left = row.graph->inputs; left > 0; --left) {
    problem.inputs.push_back({left > row.gains ? all : Shape{row.length}, dtype});
  }
  problem.outputs = row.outputs;
  SocSpec soc = row.arch == Arch::dav_2201 ? soc::dav_2201 : soc::dav_3510;
  soc.cores = 1;
  const Plan plan = *detail::plan_tensors(
      problem, row.graph->outline, soc, FormulaOptions{},
      [&](const detail::CallTypes& types) { return needs_for(*row.graph, types); });

  const std::int64_t bytes = 2 * plan.elems;
  const detail::Memory zeros(bytes);
  const detail::Memory results[] = {detail::Memory(bytes), detail::Memory(bytes)};
  sim::Device chip(soc.arch, soc.ub_bytes);
  ProgramLaunch launch{1, row.arch == Arch::dav_3510};
  std::fill_n(launch.inputs, max_inputs, chip.input(zeros.as<std::uint8_t>(), bytes));
  for (const int i : {0, 1}) {
    launch.outputs[i] = chip.partial_output(results[i].as<std::uint8_t>(), bytes);
  }
  const sim::Report report = launch_program(chip, plan, launch);
  if (!report.ok()) {
    throw std::runtime_error(report.message);
  }
  return {measure(plan).memory_cycles, 64.0 * static_cast<double>(report.counters.vector_cycles) /
                                           static_cast<double>(plan.elems)};
}

}  // namespace test::row_cycles
