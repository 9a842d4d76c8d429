#pragma once

#include <cstdint>

#include "../dtype.hpp"
#include "../fixed_list.hpp"
#include "arch.hpp"
#include "roles.hpp"
#include "step_work.hpp"

// All that passes between the planner and a formula. The planner gives the types of a call, and
// gets back one plain value.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One entry for each operand.
struct CallTypes {
  DType inputs[max_inputs]{};
  DType outputs[max_outputs]{};  ///< `none` where the formula's own type is wanted.
  /// A bit for each input that has no axes. As in PyTorch, such an input has a lower priority when
  /// the formula's own type is chosen.
  std::uint16_t of_rank_0 = 0;
  Arch arch = Arch::dav_2201;
};

/// Takes a text piece by piece. Each function gets `text` as its first argument.
struct TextSink {
  void* text = nullptr;
  void (*add_words)(void*, const char*) = nullptr;
  void (*add_integer)(void*, std::int64_t) = nullptr;
  void (*add_real)(void*, float) = nullptr;
};

/// Writes a formula's calls and buffers, so that `explain` needs no compiler. It gives the cycles
/// that a tile takes with register loops, or 0 on a chip that has no such loops.
using ListFormula = Cycles (*)(const void* formula, const CallTypes&, BitSet hoisted,
                               const TextSink&);

/// What a compute step asks of a plan. For a hand-written step, it comes from the `Problem`.
struct StepNeeds {
  FixedList<DType, max_outputs> outputs{};
  FixedList<DType, max_temporaries> temporaries{};
  BitSet declared_scalars = 0;  ///< The inputs that are always kept as one value.
  bool expand_scalars = false;
  // The rest is 0 for a hand-written step.
  std::uint16_t formula_hash = 0;  ///< Of the formula and its types. The kernel compares it.
  std::int32_t reserved_bytes = 0;
  StepWork work{};
  /// A plan only carries these, for `make_tiling_for` and for `explain`.
  std::uint64_t formula_identity = 0;
  const void* formula = nullptr;
  ListFormula list_formula = nullptr;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
