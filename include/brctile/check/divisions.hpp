#pragma once

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "formula_model.hpp"

// Inputs include zeros, and an integer division by zero has no specified result.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

#if defined(__unix__) || defined(__APPLE__)
/// On x86 such a division in the user's reference raises a signal, which must not end the test
/// program. While this object lives, the signal jumps to `escape()`.
class DivisionTrap {
 public:
  DivisionTrap() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { siglongjmp(escape(), 1); };
    sigaction(SIGFPE, &action, &previous_);
  }
  ~DivisionTrap() { sigaction(SIGFPE, &previous_, nullptr); }

  static sigjmp_buf& escape() {
    static thread_local sigjmp_buf buffer;
    return buffer;
  }

 private:
  /// All threads share a signal's handler.
  static inline std::mutex handler_mutex;
  std::lock_guard<std::mutex> lock_{handler_mutex};
  struct sigaction previous_ {};
};
#endif

/// Calls `step` with each index below `count`. A call that divides by zero is abandoned.
inline void for_each_surviving_division(std::int64_t count,
                                        const std::function<void(std::int64_t)>& step) {
  volatile std::int64_t index = 0;
#if defined(__unix__) || defined(__APPLE__)
  const DivisionTrap trap;
  if (sigsetjmp(DivisionTrap::escape(), 1) != 0) {
    index = index + 1;
  }
#endif
  for (; index < count; index = index + 1) {
    step(index);
  }
}

/// Says where a formula's integer divisions let the reference be asked.
class Divisions {
 public:
  explicit Divisions(const FormulaModel& model) : model_(model), sources_(model.graph().count) {
    const formula::Graph& graph = model.graph();
    std::vector<InputSet> tested;
    for (int id = 1; id < graph.count; ++id) {
      const formula::Node& node = graph.nodes[id];
      Sources& own = sources_[id];
      own.inputs = formula::is_input_source(node.op) ? only(static_cast<int>(node.integer)) : 0;
      for (const int i : starting_at(node.op == formula::Op::where ? 1 : 0, 3)) {
        own.inputs |= sources_[node.operands[i]].inputs;
        own.divides |= sources_[node.operands[i]].divides;
      }
      if (node.op == formula::Op::where) {
        tested.push_back(sources_[node.operands[0]].inputs);
      } else if (is_integer_division(node.op)) {
        own.divides = true;
        divisions_.push_back(node);
      }
    }
    for (const formula::Node& division : divisions_) {
      const auto is_tested = [&](int operand) {
        const InputSet inputs = sources_[division.operands[operand]].inputs;
        return std::any_of(tested.begin(), tested.end(), [&](auto set) { return set & inputs; });
      };
      guards_a_dividend_ |= is_tested(0) && !is_tested(1);
    }
  }

  /// A bit for each output that the reference has to give for these arguments. It is asked about a
  /// divisor of 0 only if the formula has a guard, because then it should have one too.
  [[nodiscard]] InputSet wanted(const Exact* arguments) const {
    const InputSet all = first_inputs(model_.graph().outputs);
    if (divisions_.empty()) {
      return all;
    }
    const std::vector<Evaluated> terms = model_.terms_for(arguments, model_.readings()[0], {});
    for (const formula::Node& division : divisions_) {
      const Exact dividend = terms[division.operands[0]].number;
      const bool is_lowest = same_exact(dividend, -0x1p31L) || same_exact(dividend, -0x1p63L);
      if (is_lowest && same_exact(terms[division.operands[1]].number, -1)) {
        return 0;  // C++ leaves this quotient undefined too.
      }
    }
    InputSet specified = 0;
    bool is_guarded = false;
    for (const int i : Members(all)) {
      if (guards_a_dividend_ || !model_.result(terms, i).divides_by_zero) {
        specified |= only(i);
        is_guarded |= sources_[model_.graph().results[i]].divides;
      }
    }
    return specified == all || is_guarded ? specified : 0;
  }

 private:
  struct Sources {
    InputSet inputs = 0;  ///< Those that a node's value comes from, apart from conditions.
    bool divides = false;
  };

  const FormulaModel& model_;
  std::vector<Sources> sources_;
  std::vector<formula::Node> divisions_;
  /// A test of the dividend alone is nearly always a guard that was meant for the divisor.
  bool guards_a_dividend_ = false;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
