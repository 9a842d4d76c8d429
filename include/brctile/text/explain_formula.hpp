#pragma once

#include <cstdint>
#include <string>

#include "explain.hpp"

// A formula's vector calls and buffers, and their cycles.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline TextSink sink_into(std::string& text) {
  static constexpr auto add = [](void* target, auto piece) {
    *static_cast<std::string*>(target) += fmt::to_string(piece);
  };
  return {&text, add, add, add};
}

struct FormulaText {
  std::string calls;
  Cycles with_loops;  ///< For one tile.
};

inline FormulaText formula_text(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  FormulaText text;
  text.with_loops = signature.list_formula(signature.formula, types_of(plan), task_of(plan).hoisted,
                                           sink_into(text.calls));
  return text;
}

inline std::string explain_formula(const Plan& plan) {
  return plan.internal.signature.formula == nullptr
             ? ""
             : "Formula: its vector calls\n" + formula_text(plan).calls;
}

/// `Measures::vector_cycles`, if the kernel is built with register loops.
inline double vector_cycles_with_loops(const Plan& plan) {
  Task task = task_of(plan);
  task.step_cycles = formula_text(plan).with_loops;
  return measures_of(plan, task).vector_cycles;
}

inline std::string bound_text(double vector_cycles, double memory_cycles) {
  return vector_cycles > memory_cycles
             ? fmt::format("the vector unit is the limit, at {:.2f} times the cycles of memory",
                           vector_cycles / memory_cycles)
             : fmt::format("memory is the limit, and the vector unit is busy for {:.0f}% of it",
                           100 * vector_cycles / memory_cycles);
}

inline std::string explain_cycles(const Plan& plan) {
  const Measures measures = measure(plan);
  const double memory = measures.memory_cycles;
  const std::string start = fmt::format("For 64 elements, memory takes {:.1f} cycles", memory);
  if (plan.internal.signature.formula == nullptr) {
    return start + fmt::format(
                       ". The loads and stores take {:.1f} vector cycles, and the compute "
                       "step adds its own",
                       measures.vector_cycles);
  }
  std::string text = start + fmt::format(" and the vector unit {:.1f}: {}", measures.vector_cycles,
                                         bound_text(measures.vector_cycles, memory));
  if (has_rows_in_pieces(plan)) {  // The cycles of register loops are known only for whole rows.
    return text + (plan.passes == 1 ? ""
                                    : ". The cycles of memory count each tensor once, although "
                                      "further passes read rows again");
  }
  if (const double looped = chip_of(plan.soc.arch).has_3510_calls ? vector_cycles_with_loops(plan)
                                                                  : measures.vector_cycles;
      looped < measures.vector_cycles) {
    text += fmt::format(". With register loops it takes {:.1f}: {}", looped,
                        bound_text(looped, memory));
  }
  return text;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
