#pragma once

#include <cstdint>

#include "limits.hpp"
#include "ranges.hpp"
#include "rates.hpp"

// What the planner knows of a formula's compute step. For a hand-written step, all of it is 0.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Of some vector calls.
struct Cycles {
  std::uint32_t fixed = 0;  ///< However few elements there are.
  std::uint32_t slope = 0;

  constexpr Cycles& operator+=(const Cycles& more) {
    fixed += more.fixed;
    slope += more.slope;
    return *this;
  }
};

/// The calls that depend on one input alone, and so may run before that input is broadcast.
struct StageWork {
  Cycles cycles{};
  std::uint8_t results = 0;  ///< Each is broadcast to a tile of its own.
  std::uint8_t bytes = 0;    ///< Of an element of a result.
};

/// UB's banks repeat every 512 B. Two sources of one call should start 256 B out of step, so each
/// buffer starts on one of two phases. These sets have the buffers of the second. Outputs have the
/// first.
struct Phases {
  BitSet inputs = 0;
  BitSet hoisted_inputs = 0;  ///< The same for the results of an input's stage.
  std::uint32_t temporaries = 0;
};

/// For a row that is longer than UB, and so is read in several passes.
struct PassWork {
  Cycles each_piece{};  ///< In all passes together.
  std::uint8_t passes = 1;
  std::uint8_t reductions = 0;
  std::uint8_t reads[max_inputs]{};  ///< The passes that need each input.
};

struct StepWork {
  Cycles each_tile{};  ///< If no input is hoisted.
  Phases phases{};
  /// The size of one more temporary, for the calls that run once. It does not grow with the tile,
  /// except in a formula with rows, which keeps each row's values there too.
  std::uint32_t small_bytes = 0;
  BitSet hoistable = 0;
  BitSet unread_indices = 0;  ///< Each `RowIndex` that serves only to look entries up.
  StageWork input_stages[max_inputs]{};
  PassWork long_rows{};
};

}  // namespace detail
BRCTILE_END_NAMESPACE
