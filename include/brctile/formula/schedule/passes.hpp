#pragma once

#include <cstdint>

#include "../../base/arithmetic.hpp"
#include "../levels.hpp"

// A row that is longer than UB goes through the program piece by piece, once for each *pass*. A
// pass runs only the steps that its reductions need, and the last one those of the outputs. Nothing
// but the reductions' results is kept from one pass to the next.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Capacity>
class RowPasses {
 public:
  constexpr explicit RowPasses(const GraphOf<Capacity>& legal) {
    if (legal.has_rows()) {
      count_passes(legal);
      pass_needs_on(legal);
    }
  }

  [[nodiscard]] constexpr int count() const { return count_; }

  /// The passes that can do without a node.
  [[nodiscard]] constexpr BitSet idle(Id id) const {
    return count_ == 1 ? 0 : first_bits(count_) & ~needed_[id];
  }

 private:
  /// An output per row is stored after a row's last piece, so it needs no pass of its own.
  constexpr void count_passes(const GraphOf<Capacity>& legal) {
    for (int id = 1; id < legal.count; ++id) {
      const Node& node = legal.nodes[id];
      std::int64_t depth = 0;
      for (const Id operand : node.operands) {
        depth = larger(depth, depths_[operand]);
      }
      // More reductions than this have no buffers, and the formula is refused for that.
      depths_[id] = static_cast<std::uint8_t>(
          smaller(depth + (is_reduction(node.op) ? 1 : 0), max_temporaries));
    }
    for (const int i : below(legal.outputs)) {
      const int own_pass = contains(legal.per_row_outputs, i) ? 0 : 1;
      count_ = static_cast<int>(larger(count_, depths_[legal.results[i]] + own_pass));
    }
  }

  constexpr void pass_needs_on(const GraphOf<Capacity>& legal) {
    for (const int i : below(legal.outputs)) {
      needed_[legal.results[i]] = only(count_ - 1);
    }
    for (int id = legal.count - 1; id > 0; --id) {
      const Node& node = legal.nodes[id];
      const BitSet passes =
          is_reduction(node.op) && needed_[id] != 0 ? only(depths_[id] - 1) : needed_[id];
      needed_[id] = passes;
      for (const Id operand : node.operands) {
        needed_[operand] |= passes;
      }
    }
  }

  int count_ = 1;
  std::uint8_t depths_[Capacity]{};  ///< The most reductions in a chain that ends in a node.
  BitSet needed_[Capacity]{};
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
