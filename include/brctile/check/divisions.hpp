#pragma once

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "formula_model.hpp"

// Inputs include zeros, and C++ does not say what a reference gives if it divides an integer by 0.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

#if defined(__unix__) || defined(__APPLE__)
/// On x86 such a division in the user's reference raises a signal, which must not end the test
/// program. While this object lives, the signal jumps to `escape`.
class DivisionTrap {
 public:
  DivisionTrap() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { siglongjmp(escape, 1); };
    sigaction(SIGFPE, &action, &previous_);
  }
  ~DivisionTrap() { sigaction(SIGFPE, &previous_, nullptr); }

  static inline thread_local sigjmp_buf escape;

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
  if (sigsetjmp(DivisionTrap::escape, 1) != 0) {
    index = index + 1;
  }
#endif
  while (index < count) {
    step(index);
    index = index + 1;
  }
}

/// Says where a formula's integer divisions let the reference be asked.
class Divisions {
 public:
  explicit Divisions(const FormulaModel& model) : model_(model), behind_(model.graph().count) {
    using formula::Op;
    for (int id = 1; id < model.graph().count; ++id) {
      const formula::Node& node = model.graph().nodes[id];
      const formula::Id* from = node.operands;
      behind_[id] = formula::is_input_source(node.op)
                        ? only(static_cast<int>(node.integer))
                        : behind_[from[0]] | behind_[from[1]] | behind_[from[2]];
      if (node.op == Op::where && !contains(behind_[from[0]], a_division)) {
        tested_ |= behind_[from[0]];
      } else if (has_trait(node.op, formula::divides_integers)) {
        behind_[id] |= only(a_division);
        divisions_.push_back(id);
      }
    }
  }

  /// A divisor of 0 is allowed only if the formula has a guard, because then the reference should
  /// have one too. C++ also leaves the quotient of the lowest integer and -1 undefined.
  [[nodiscard]] bool allow(RowArguments row) const {
    if (divisions_.empty()) {
      return true;
    }
    const RowTerms<Evaluated> elements = model_.terms_for(row, model_.readings()[0]);
    return std::all_of(elements.begin(), elements.end(),
                       [&](const std::vector<Evaluated>& terms) { return allow_element(terms); });
  }

 private:
  [[nodiscard]] bool allow_element(const std::vector<Evaluated>& terms) const {
    return std::none_of(divisions_.begin(), divisions_.end(), [&](int id) {
      const formula::Id* from = model_.graph().nodes[id].operands;
      const auto has = [&](int i, Exact number) {
        return same_exact(terms[from[i]].number, number);
      };
      return has(1, 0) ? (behind_[id] & tested_) == 0
                       : has(1, -1) && (has(0, -0x1p31L) || has(0, -0x1p63L));
    });
  }

  static constexpr int a_division = max_inputs;

  const FormulaModel& model_;
  std::vector<BitSet> behind_;  ///< By node: the inputs that it comes from, and `a_division`.
  BitSet tested_ = 0;           ///< The inputs that some guard looks at.
  std::vector<int> divisions_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
