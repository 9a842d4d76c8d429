#pragma once

#include <cstdint>
#include <initializer_list>

#include "../levels.hpp"

// Puts the nodes of a legal graph in the order of a program's steps: those of the launch, the
// inputs that their own stages hand on, and then those of a tile.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Capacity>
class Order {
 public:
  struct Facts {
    Id sources[3];           ///< The holders of its operands, in the order of a step.
    std::uint16_t depth;     ///< The longest chain of vector calls that ends in this node.
    std::uint16_t last_use;  ///< A position in the order.
    bool is_ordered;
  };

  constexpr Order(const GraphOf<Capacity>& legal, const Levels<Capacity>& levels) {
    for (int id = 1; id < legal.count; ++id) {
      describe(facts_[id], legal.nodes[id], levels);
    }
    // An output without a reduction goes first, so that its operands need not wait for the others.
    for (const BitSet outputs :
         {first_bits(legal.outputs) & ~legal.reduced_outputs, legal.reduced_outputs}) {
      for (const int i : Members(outputs)) {
        add_in_order(levels.holder(legal.results[i]));
      }
    }
    sort_by_stage(legal, levels);
    // An output is needed after the last step.
    for (const int i : below(legal.outputs)) {
      facts_[levels.holder(legal.results[i])].last_use = static_cast<std::uint16_t>(length_);
    }
  }

  [[nodiscard]] constexpr int length() const { return length_; }
  [[nodiscard]] constexpr int launch_end() const { return launch_end_; }
  [[nodiscard]] constexpr int first_of_tile() const { return first_of_tile_; }
  [[nodiscard]] constexpr Id at(int position) const { return order_[position]; }
  constexpr const Facts& operator[](Id id) const { return facts_[id]; }

 private:
  constexpr void describe(Facts& facts, const Node& node, const Levels<Capacity>& levels) {
    if (node.op == Op::input) {
      return;
    }
    for (int i = 0; i < 3; ++i) {
      facts.sources[i] = levels.holder(node.operands[node.op == Op::where ? (i + 1) % 3 : i]);
      if (!is_number(node) && facts_[facts.sources[i]].depth >= facts.depth) {
        facts.depth = facts_[facts.sources[i]].depth + 1;
      }
    }
  }

  /// Adds a node after all that it needs. Deeper operands go first, so that fewer results wait in
  /// buffers. A constant expression may not recurse as deep as a formula is long.
  constexpr void add_in_order(Id root) {
    if (facts_[root].is_ordered) {
      return;
    }
    Id path[Capacity]{root};
    for (int size = 1; size > 0;) {
      Facts& facts = facts_[path[size - 1]];
      Id next = 0;
      for (const Id source : facts.sources) {
        if (source != 0 && !facts_[source].is_ordered &&
            (next == 0 || facts_[source].depth > facts_[next].depth)) {
          next = source;
        }
      }
      if (next != 0) {
        path[size++] = next;
      } else {
        facts.is_ordered = true;
        by_need_[needed_++] = path[--size];
      }
    }
  }

  constexpr void sort_by_stage(const GraphOf<Capacity>& legal, const Levels<Capacity>& levels) {
    for (int i = 0; i < needed_; ++i) {
      if (levels[by_need_[i]] == Level::launch) {
        append(by_need_[i]);
      }
    }
    launch_end_ = length_;
    for (int i = 0; i < needed_; ++i) {
      if (legal.nodes[by_need_[i]].op == Op::input && levels.is_result(by_need_[i])) {
        append(by_need_[i]);
      }
    }
    first_of_tile_ = length_;
    for (int i = 0; i < needed_; ++i) {
      if (legal.nodes[by_need_[i]].op != Op::input && levels[by_need_[i]] != Level::launch) {
        append(by_need_[i]);
      }
    }
    // The next tile needs the launch's fills again.
    for (const int position : below(launch_end_)) {
      if (is_tile(legal.nodes[order_[position]])) {
        facts_[order_[position]].last_use = static_cast<std::uint16_t>(length_);
      }
    }
  }

  constexpr void append(Id id) {
    for (const Id source : facts_[id].sources) {
      facts_[source].last_use = static_cast<std::uint16_t>(length_);
    }
    order_[length_++] = id;
  }

  Facts facts_[Capacity]{};
  Id by_need_[Capacity]{};
  Id order_[Capacity]{};
  int needed_ = 0;
  int length_ = 0;
  int launch_end_ = 0;
  int first_of_tile_ = 0;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
