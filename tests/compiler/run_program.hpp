#pragma once

#include <brctile/brctile.hpp>
#include <brctile/format.hpp>
#include <brctile/formula.hpp>
#include <brctile/formula/listing.hpp>
#include <cstring>
#include <string>
#include <vector>

#include "../support/launch_program.hpp"

// Runs a formula that is recorded at run time on some elements.

namespace test {

namespace compiler = brctile::detail::formula;
using brctile::Value;
using brctile::detail::Arguments;
using brctile::detail::Bits;
using brctile::detail::Exact;

/// The calls and the buffers as `explain` lists them.
inline std::string program_text(const compiler::Program& program,
                                brctile::detail::BitSet hoisted = 0) {
  std::string text;
  compiler::Listing(program, hoisted, brctile::detail::sink_into(text)).run();
  return text;
}

/// How to run a formula. The elements are a matrix, row by row.
struct Way {
  brctile::Arch arch;
  bool with_loops = false;
  bool hoists = false;  ///< Every input's stage that can run before its broadcast does.
  std::int64_t rows = 1;
  brctile::detail::BitSet one_row = 0;     ///< These inputs are taken from the first row.
  brctile::detail::BitSet one_column = 0;  ///< These are taken from the first column.
  std::int64_t ub_bytes = 0;               ///< 0 for the chip's own.
  brctile::sim::Rules rules{};
};

struct Simulated {
  std::string fault;  ///< The planner's refusal, or what the simulator stopped at.
  std::vector<std::vector<Bits>> outputs{};  ///< By output, and then by element.
  bool has_hoisted = false;
  std::int64_t vector_cycles = 0;
};

inline brctile::Result<brctile::Plan> plan_for(const compiler::Written& formula,
                                               const brctile::Problem& problem, const Way& way) {
  using namespace brctile::detail;
  brctile::SocSpec spec =
      way.arch == brctile::Arch::dav_2201 ? brctile::soc::dav_2201 : brctile::soc::dav_3510;
  spec.ub_bytes = way.ub_bytes != 0 ? way.ub_bytes : spec.ub_bytes;
  spec.cores = 2;
  const Outline whole_tensors{{}, formula.inputs, formula.outputs};
  auto plan = plan_tensors(problem, whole_tensors, spec, brctile::FormulaOptions{},
                           [&](const CallTypes& types) { return needs_for(formula, types); });
  if (plan.ok() && task_of(*plan).hoistable() != 0) {
    const Attempt attempt = way.hoists ? Attempt::hoisting : Attempt::plain;
    try_instead(*plan, attempting(task_of(*plan), attempt), no_score);
  }
  return plan;
}

/// `types` has a type for each output. Scalars and attributes are those of the first element.
inline Simulated run_program(const compiler::Written& formula, const compiler::ElementTypes& types,
                             const Way& way, const std::vector<Arguments>& elements) {
  const auto count = static_cast<std::int64_t>(elements.size());
  const std::int64_t columns = count / way.rows;
  brctile::Problem problem;
  problem.output_shape = brctile::Shape{way.rows, columns};
  std::vector<std::vector<std::uint8_t>> memory;
  for (int i = 0; i < formula.inputs; ++i) {
    using brctile::detail::contains;
    const brctile::Shape shape{contains(formula.scalar_inputs | way.one_row, i) ? 1 : way.rows,
                               contains(formula.scalar_inputs | way.one_column, i) ? 1 : columns};
    problem.inputs.push_back({shape, dtype_for(types.inputs[i])});
    std::vector<std::uint8_t>& input = memory.emplace_back();
    for (std::int64_t k = 0; k < shape[0] * shape[1]; ++k) {
      const Bits& bits = elements[k / shape[1] * columns + k % shape[1]].inputs[i];
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(&bits);
      input.insert(input.end(), bytes, bytes + types.inputs[i].bytes);
    }
  }
  for (int i = 0; i < formula.outputs; ++i) {
    problem.outputs.push_back(dtype_for(types.outputs[i]));
    memory.emplace_back(count * types.outputs[i].bytes);
  }
  const brctile::Result<brctile::Plan> plan = plan_for(formula, problem, way);
  if (!plan.ok()) {
    return {brctile::ErrorText(plan.error()).c_str()};
  }

  brctile::sim::Device chip(way.arch, plan->soc.ub_bytes, way.rules);
  ProgramLaunch launch{plan->used_cores(), way.with_loops};
  std::copy_n(elements[0].attributes, formula.attributes, launch.attributes);
  for (int i = 0; i < formula.inputs; ++i) {
    launch.inputs[i] = chip.input(memory[i].data(), static_cast<std::int64_t>(memory[i].size()));
  }
  for (int i = 0; i < formula.outputs; ++i) {
    launch.outputs[i] =
        chip.output(memory[formula.inputs + i].data(), count * types.outputs[i].bytes);
  }
  const brctile::sim::Report report = launch_program(chip, *plan, launch);
  Simulated simulated{report.message,
                      {},
                      brctile::detail::task_of(*plan).hoisted != 0,
                      report.counters.vector_cycles};
  for (int i = 0; i < formula.outputs; ++i) {
    std::vector<Bits>& output = simulated.outputs.emplace_back(elements.size());
    for (std::int64_t k = 0; k < count; ++k) {
      std::memcpy(&output[k], launch.outputs[i] + k * types.outputs[i].bytes,
                  types.outputs[i].bytes);
    }
  }
  return simulated;
}

}  // namespace test
