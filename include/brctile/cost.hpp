#pragma once

#include "version.hpp"

BRCTILE_BEGIN_NAMESPACE

/// What a plan asks of its busiest core, term by term. The unit is a byte of global memory traffic:
/// each term is weighed by how many bytes a core could move instead. It is not a time.
struct Cost {
  /// The core's share of all inputs and outputs, and the surcharge for starting off a 512 B line.
  double transfers = 0;
  /// Bytes of broadcast inputs that are read again, by this core or by another.
  double rereads = 0;
  /// The calls and the short bursts that load broadcast inputs and views.
  double calls = 0;
  /// The vector work that expands those inputs.
  double vector_cycles = 0;
  /// Each tile's fixed cost.
  double tiles = 0;

  [[nodiscard]] constexpr double total() const {
    return transfers + rereads + calls + vector_cycles + tiles;
  }
};

BRCTILE_END_NAMESPACE
