#pragma once

#include <cstdint>

#include "../dtype.hpp"
#include "arch.hpp"
#include "ranges.hpp"
#include "step_work.hpp"

// How `explain` gets the calls of a formula without including the compiler. A plan carries a
// pointer to the function that lists them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A formula as a plan runs it.
struct PlannedFormula {
  const void* graph = nullptr;  ///< The formula as it was written, which only the compiler reads.
  const DType* inputs = nullptr;
  const DType* outputs = nullptr;
  Arch arch{};
  BitSet hoisted = 0;
};

/// Takes a text piece by piece. Each function gets `text` as its first argument.
struct TextSink {
  void* text = nullptr;
  void (*add_words)(void*, const char*) = nullptr;
  void (*add_integer)(void*, std::int64_t) = nullptr;
  void (*add_real)(void*, float) = nullptr;
};

/// Writes a formula's calls and buffers. Gives the cycles that a tile takes with register loops.
/// They are 0 on a chip that has no such loops.
using ListFormula = Cycles (*)(const PlannedFormula&, const TextSink&);

}  // namespace detail
BRCTILE_END_NAMESPACE
