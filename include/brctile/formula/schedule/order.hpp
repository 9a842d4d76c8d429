#pragma once

#include <cstdint>

#include "../../base/ranges.hpp"
#include "../graph.hpp"

// Puts the nodes of a legal graph in the order in which the kernel runs them.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A tile that is filled with a number may be kept from tile to tile. That saves a call, but takes
/// a temporary. So tiles get smaller, and the fixed parts of all calls weigh more. At the chips'
/// rates, the two balance at about this many calls.
inline constexpr int most_calls_to_keep_fills = 40;

/// When a node is computed. The steps of a program have this order.
enum class When : std::uint8_t { once, kept_fill, each_tile };

template <int Room>
class Order {
 public:
  struct Facts {
    Id holder;               ///< The node itself, or for a view the node whose bits it shows.
    Id sources[3];           ///< The holders of its operands, in the order of a step.
    std::uint16_t depth;     ///< The longest chain of vector calls that ends in this node.
    std::uint16_t last_use;  ///< A position in the order.
    std::uint8_t output;     ///< The output that it is, plus 1.
    When when;
    bool is_ordered;
  };

  constexpr explicit Order(const GraphOf<Room>& legal) : graph_(legal) {
    for (int id = 1; id < graph_.count; ++id) {
      describe(static_cast<Id>(id));
    }
    Id by_need[Room]{};
    for (const int i : below(graph_.outputs)) {
      const Id result = facts_[graph_.results[i]].holder;
      add_in_order(by_need, result);
      facts_[result].output = static_cast<std::uint8_t>(i + 1);
    }
    choose_kept_fills(by_need);
    sort_by_time(by_need);
  }

  [[nodiscard]] constexpr int length() const { return length_; }
  /// The position of the first node that is computed for each tile.
  [[nodiscard]] constexpr int tile_start() const { return tile_start_; }
  [[nodiscard]] constexpr Id at(int position) const { return order_[position]; }
  [[nodiscard]] constexpr const Node& node(Id id) const { return graph_.nodes[id]; }
  constexpr const Facts& operator[](Id id) const { return facts_[id]; }
  [[nodiscard]] constexpr bool is_number(Id id) const { return (node(id).marks & uniform) != 0; }

 private:
  constexpr void describe(Id id) {
    const Node& made = node(id);
    Facts& facts = facts_[id];
    // On the scalar unit, every float is a float32.
    const bool is_view = made.op == Op::bit_cast ||
                         (made.op == Op::convert && is_float(node(made.operands[0]).type));
    facts.holder = is_view ? facts_[made.operands[0]].holder : id;
    facts.when = (made.marks & (uniform | once)) != 0 ? When::once : When::each_tile;
    facts.is_ordered = made.op == Op::input;
    int deepest = 0;
    for (int i = 0; i < 3; ++i) {
      facts.sources[i] = facts_[made.operands[made.op == Op::where ? (i + 1) % 3 : i]].holder;
      deepest = facts_[facts.sources[i]].depth > deepest ? facts_[facts.sources[i]].depth : deepest;
    }
    facts.depth = static_cast<std::uint16_t>(is_number(id) || facts.is_ordered ? 0 : deepest + 1);
  }

  /// Adds a node after all that it needs. Deeper operands go first, so that fewer results wait in
  /// buffers. A constant expression may not recurse as deep as a formula is long.
  constexpr void add_in_order(Id* order, Id root) {
    Id path[Room]{root};
    for (int size = facts_[root].is_ordered ? 0 : 1; size > 0;) {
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
        order[length_++] = path[--size];
      }
    }
  }

  constexpr void choose_kept_fills(const Id* nodes) {
    int calls = 0;
    for (const int position : below(length_)) {
      const Id id = nodes[position];
      calls += facts_[id].when == When::each_tile && node(id).op != Op::duplicate ? 1 : 0;
    }
    const bool keeps = graph_.saving == Saving::none && calls <= most_calls_to_keep_fills;
    for (const int position : below(keeps ? length_ : 0)) {
      Facts& facts = facts_[nodes[position]];
      if (node(nodes[position]).op == Op::duplicate && facts.output == 0) {
        facts.when = facts.when == When::each_tile ? When::kept_fill : facts.when;
      }
    }
  }

  constexpr void sort_by_time(const Id* nodes) {
    int position = 0;
    const When times[] = {When::once, When::kept_fill, When::each_tile};
    for (const When when : times) {
      tile_start_ = position;
      for (const int i : below(length_)) {
        if (facts_[nodes[i]].when == when) {
          add_at(position++, nodes[i]);
        }
      }
    }
  }

  /// An output and a kept fill are needed after the last step.
  constexpr void add_at(int position, Id id) {
    order_[position] = id;
    for (const Id source : facts_[id].sources) {
      Facts& facts = facts_[source];
      facts.last_use =
          facts.last_use > position ? facts.last_use : static_cast<std::uint16_t>(position);
    }
    if (facts_[id].output != 0 || facts_[id].when == When::kept_fill) {
      facts_[id].last_use = static_cast<std::uint16_t>(length_);
    }
  }

  const GraphOf<Room>& graph_;
  Facts facts_[Room]{};
  Id order_[Room]{};
  int length_ = 0;
  int tile_start_ = 0;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
