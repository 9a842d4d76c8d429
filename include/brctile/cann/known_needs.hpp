#pragma once

#include <atomic>
#include <cstring>
#include <new>

#include "../base/step_needs.hpp"
#include "../error.hpp"

// Lowering a formula takes far longer than planning, and a process sees only a few combinations of
// types. So the adapter lowers each combination once.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A list that only grows, so a reader needs no lock. Its entries live as long as the process,
/// because another thread may still read them while the process ends.
template <auto Formula>
class KnownNeeds {
 public:
  /// Gives what `StepOf<Formula>::needs` does.
  Result<StepNeeds> operator()(const CallTypes& types) const {
    static_assert(sizeof(CallTypes) == max_operands + 4, "it has no padding to compare");
    for (const Entry* entry = newest_.load(std::memory_order_acquire); entry != nullptr;
         entry = entry->older) {
      if (std::memcmp(&entry->types, &types, sizeof types) == 0) {
        return entry->needs;
      }
    }
    // Two threads may both add an entry for the same types. That does no harm.
    const Result<StepNeeds> needs = StepOf<Formula>::needs(types);
    if (auto* entry = new (std::nothrow) Entry{types, needs, newest_.load()}; entry != nullptr) {
      while (!newest_.compare_exchange_weak(entry->older, entry)) {
      }
    }
    return needs;
  }

 private:
  struct Entry {
    CallTypes types;
    Result<StepNeeds> needs;
    const Entry* older;
  };

  static inline std::atomic<const Entry*> newest_{nullptr};
};

}  // namespace detail
BRCTILE_END_NAMESPACE
