#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "../../brctile.hpp"
#include "../../formula.hpp"
#include "experiment.hpp"

// The launches with which `sim::check` tries a formula.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Two shapes that broadcast. The inputs take them in turn.
struct CheckCase {
  Shape first;
  Shape second;
  Shape second_strides{};
  Force force = Force::automatic;
};

/// Between them, on the two chips and under the two policies, these reach every load, tails, kept
/// tiles, inputs of one element and an empty output.
inline std::vector<CheckCase> check_cases() {
  return {{{2500}, {2500}},
          {{333}, {}},
          {{1}, {70}},
          {{}, {}},
          {{4, 0}, {1}},
          {{23, 64}, {64}},
          {{13, 1}, {1, 37}},
          {{2, 1}, {2, 37}},
          {{3, 2, 1100}, {2, 1100}},
          {{4, 1, 130}, {3, 1}},
          {{40, 1, 3}, {7, 1}},
          {{100, 1}, {100, 3}},
          {{8, 1, 7, 1}, {9, 1, 3}},
          {{2, 1, 2, 1, 2, 1}, {2, 1, 3, 1, 2}, {}, Force::nddma},
          {{40, 4}, {40, 4}, {1, 1}}};
}

/// `flipped` swaps the two shapes, so that each input is broadcast in some run.
inline Problem problem_for(const CheckCase& shapes, const Specification& specification,
                           const formula::Graph& graph, bool flipped) {
  Problem problem;
  bool second = flipped;
  for (const ElementType& type : specification.inputs) {
    const bool scalar = contains(graph.scalar_inputs, problem.inputs.size());
    problem.inputs.push_back({scalar   ? Shape{}
                              : second ? shapes.second
                                       : shapes.first,
                              type.dtype, second && !scalar ? shapes.second_strides : Shape{}});
    second = scalar ? second : !second;
  }
  for (const ElementType& type : specification.outputs) {
    problem.outputs.push_back(type.dtype);
  }
  problem.output_shape = brctile::collapse(Problem{{{shapes.first}, {shapes.second}}})->output;
  return problem;
}

/// Whether the formula may divide integers.
inline bool divides(const formula::Graph& graph) {
  return std::any_of(
      graph.nodes.items, graph.nodes.items + graph.nodes.count, [](const formula::Node& node) {
        return node.op == formula::Op::fmod || node.op == formula::Op::floor_divide ||
               node.op == formula::Op::trunc_divide;
      });
}

/// C++ could crash on these in a reference that divides: 0, and the lowest int32 or int64 over -1.
inline bool is_unsafe_to_divide(const ElementType& type, Exact number) {
  return !type.is_floating() && type.dtype != DType::boolean &&
         (sim::detail::equal(number, Exact{0}) ||
          (type.bytes() >= 4 && number < 0 && number <= type.lowest));
}

/// A real chip with few cores and just enough UB for tiles of about a thousand elements, so that
/// small tensors take several tiles on a core.
inline SocSpec shrunk(SocSpec chip, const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  chip.cores = 2;
  chip.ub_bytes = std::min(
      chip.ub_bytes, signature.reserved_bytes + 512 * plan.buffer_num * plan.max_dtype_bits / 8);
  return chip;
}

struct FormulaUnderTest {
  const formula::Graph& graph;
  Specification specification;
  std::function<void(const device::TilingData<max_inputs>& tiling, std::uint8_t* const* addresses)>
      kernel;

  [[nodiscard]] Result<Plan> plan(const Problem& problem, const SocSpec& chip,
                                  const Options& options) const {
    return run_stages(problem,
                      formula::with_formula(signature_of(problem), graph, problem, chip.arch), chip,
                      options);
  }
};

/// Calls `visit(problem, plan, run)` for each launch on one chip, until it returns false.
template <class Visit>
void for_each_launch(const FormulaUnderTest& formula, const SocSpec& chip, Visit visit) {
  std::uint64_t run = 0;
  for (const CheckCase& shapes : check_cases()) {
    for (const Policy policy : {Policy::reference, Policy::balanced}) {
      const Problem problem =
          problem_for(shapes, formula.specification, formula.graph, policy == Policy::balanced);
      Options options{Policy::reference};
      options.force = chip_of(chip.arch).has_nddma ? shapes.force : Force::automatic;
      const Result<Plan> roomy = formula.plan(problem, chip, options);
      options.policy = policy;
      const Result<Plan> tight =
          roomy.ok() ? formula.plan(problem, shrunk(chip, *roomy), options) : roomy;
      if (!visit(problem, tight.ok() ? tight : formula.plan(problem, chip, options), run++)) {
        return;
      }
    }
  }
}

inline sim::Checked check_formula(const FormulaUnderTest& formula, const sim::CheckOptions& options,
                                  int built_for) {
  sim::Checked checked;
  const bool may_divide = divides(formula.graph);
  for (const SocSpec& chip : chips_for(built_for)) {
    for_each_launch(
        formula, chip, [&](const Problem& problem, const Result<Plan>& plan, std::uint64_t run) {
          if (!plan.ok()) {
            record(checked, chip.arch, Verdict::refused,
                   std::string("refused: ") + ErrorText(plan.error()).c_str());
            return false;
          }
          Sampler sampler(options, run);
          Experiment experiment(formula.specification, problem, [&](int input) {
            const ElementType& type = formula.specification.inputs[input];
            // Each policy gets special values in every second case.
            const Exact number = sampler.next(type, (run + run / 2) % 2 == 0);
            return may_divide && is_unsafe_to_divide(type, number) ? 1 : number;
          });
          const device::TilingData<max_inputs> tiling = *make_tiling_data<max_inputs>(*plan);
          const std::string fault = experiment.run(
              plan->soc, options.rules, plan->block_num, 0,
              [&](std::uint8_t* const* addresses) { formula.kernel(tiling, addresses); });
          record(checked, chip.arch, fault.empty() ? Verdict::pass : Verdict::fail,
                 std::string(name_of(plan->options.policy)) + ", " + shapes_text(problem) + ": " +
                     fault);
          return fault.empty();
        });
  }
  return checked;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
