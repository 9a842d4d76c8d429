// brctile_formula_cycles: the simulator's vector cycles for 64 elements of each example formula,
// beside the cycles that memory needs. It prints a tab-separated table.

#include <brctile/check/verify/probe.hpp>
#include <brctile/format.hpp>
#include <brctile/formula.hpp>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "../support/launch_program.hpp"
#include "example_formulas.hpp"

namespace {

using namespace brctile;
namespace compiler = detail::formula;

const Shape all{8192, 4096};

/// Inputs that `shapes` does not list have all elements. A `Scalar` has one.
struct Case {
  std::string name;
  const compiler::Written* graph;
  std::vector<Shape> shapes{};
};

Result<Plan> plan_in(DType dtype, const Case& row, const SocSpec& soc) {
  const compiler::Written& graph = *row.graph;
  Problem problem;
  for (const int i : detail::below(graph.inputs)) {
    const auto tensor = static_cast<std::size_t>(graph.outline.tensor_of(i));
    if (!detail::contains(graph.outline.indices | graph.outline.seconds(), i)) {
      const bool is_half =
          graph.outline.parts() != 0 && !detail::contains(graph.outline.parts(), i);
      problem.inputs.push_back({detail::contains(graph.scalar_inputs, i) ? Shape{}
                                : tensor < row.shapes.size()             ? row.shapes[tensor]
                                : is_half                                ? Shape{all[0], all[1] / 2}
                                                                         : all,
                                dtype});
    }
  }
  return detail::plan_tensors(
      problem, graph.outline, soc, FormulaOptions{},
      [&](const detail::CallTypes& types) { return compiler::needs_for(graph, types); });
}

/// In float16, or in int32 if the formula takes no floats.
Plan plan_of(const Case& row, const SocSpec& soc) {
  const Result<Plan> floating = plan_in(DType::float16, row, soc);
  const Result<Plan> plan = floating.ok() ? floating : plan_in(DType::int32, row, soc);
  if (!plan.ok()) {
    throw std::runtime_error(row.name + ": " + ErrorText(plan.error()).c_str());
  }
  return *plan;
}

/// Only the first core runs. No other has more tiles.
double counted_cycles(const Plan& plan, bool with_loops) {
  const std::int64_t bytes = all[0] * all[1] * 8;
  const detail::Memory zeros(bytes);
  std::vector<detail::Memory> outputs;
  sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
  test::ProgramLaunch launch{1, with_loops};
  std::fill_n(launch.inputs, max_inputs, chip.input(zeros.as<std::uint8_t>(), bytes));
  for (std::uint8_t*& address : launch.outputs) {
    address = chip.partial_output(outputs.emplace_back(bytes).as<std::uint8_t>(), bytes);
  }
  const sim::Report report = test::launch_program(chip, plan, launch);
  if (!report.ok()) {
    throw std::runtime_error(report.message);
  }
  // The outputs were given as bytes, so the device has counted bytes.
  const std::int64_t element_bytes = size_of(plan.internal.signature.outputs[0]);
  return 64.0 * static_cast<double>(report.counters.vector_cycles * element_bytes) /
         static_cast<double>(report.counters.busiest_core_elems);
}

std::vector<Case> cases() {
  const Shape row{all[1]};
  const Shape column{all[0], 1};
  const auto* norm = &compiler::Recorded<formulas::channel_norm>::graph;
  std::vector<Case> rows{{"bias_gelu_by_erf, with a row",
                          &compiler::Recorded<formulas::bias_gelu_by_erf>::graph,
                          {all, row}},
                         {"channel_norm, with rows", norm, {all, row, row, row}},
                         {"channel_norm, with columns", norm, {all, column, column, column}}};
  for_each_example([&](const char* name, const compiler::Written& graph) {
    // Reductions and lookups need shapes of their own, so they are counted elsewhere.
    if (!graph.has_rows() && graph.outline.tables == 0) {
      rows.push_back({name, &graph});
    }
  });
  return rows;
}

}  // namespace

int main() try {
  fmt::print("formula\tdtype\tmemory_2201\tcalls_2201\tmemory_3510\tcalls_3510\tloops_3510\n");
  for (const Case& row : cases()) {
    const Plan older = plan_of(row, soc::dav_2201);
    const Plan newer = plan_of(row, soc::dav_3510);
    fmt::print("{}\t{}\t{:.1f}\t{:.1f}\t{:.1f}\t{:.1f}\t{:.1f}\n", row.name,
               older.internal.signature.inputs[0], measure(older).memory_cycles,
               counted_cycles(older, false), measure(newer).memory_cycles,
               counted_cycles(newer, false), counted_cycles(newer, true));
  }
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_formula_cycles: %s\n", bad.what());
  return 1;
}
