#pragma once

#include "../levels.hpp"

// Gives the level of the row to the reductions, and to the calls that depend on tensors only
// through them. Those calls work on one element for each row. Where a tile needs such a value, a
// `spread` gives each of the tile's repeats one block that is filled with it.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Whether a call can read a `spread` as it is. For any other, a copy first fills a whole tile.
constexpr bool takes_spread(const Node& node) {
  const bool is_arithmetic = node.op == Op::add || node.op == Op::subtract ||
                             node.op == Op::multiply || node.op == Op::divide ||
                             primitive_of[node.op].typing == Typing::extreme;
  return is_arithmetic && node.type == float32;
}

template <int Capacity>
class RowPlacer {
 public:
  constexpr RowPlacer(const GraphOf<Capacity>& legal, Draft& graph)
      : legal_(legal), graph_(graph), live_(legal) {}

  constexpr void run() {
    for (int id = 1; id < legal_.count && graph_.ok(); ++id) {
      if (live_[id]) {
        graph_.origin = legal_.nodes[id].origin;
        // They are stored in a second statement, because GCC 7.3 may otherwise lose the store.
        const Forms forms = forms_of(legal_.nodes[id]);
        forms_[id] = forms;
      }
    }
    graph_.origin = 0;
    for (const int i : below(legal_.outputs)) {
      const Forms& forms = forms_[legal_.results[i]];
      const Id result =
          contains(legal_.per_row_outputs, i) ? as_output(forms.in_row, i) : forms.in_tile;
      graph_.results[i] = result;
    }
  }

 private:
  /// The nodes that hold one value. All that it can have are made, and the back end leaves out
  /// those that nothing reads.
  struct Forms {
    Id in_tile;
    Id in_row;  ///< 0 if it varies along the row.
    Id spread;  ///< 0 unless it comes from a reduction and has 4 bytes.
    bool follows_reduction;
  };

  constexpr Forms forms_of(const Node& node) {
    if (!is_tile(node)) {
      const Id id = for_tile(node);
      return {id, id, 0, false};
    }
    if (is_reduction(node.op)) {
      return with_spread(node, per_row(node, &Forms::in_tile));
    }
    bool varies = node.op == Op::input;
    bool follows_reduction = false;
    for (const Id operand : node.operands) {
      varies = varies || (operand != 0 && forms_[operand].in_row == 0);
      follows_reduction = follows_reduction || forms_[operand].follows_reduction;
    }
    if (varies) {
      return {for_tile(node), 0, 0, false};
    }
    const Id in_row = per_row(node, &Forms::in_row);
    return follows_reduction ? with_spread(node, in_row) : Forms{for_tile(node), in_row, 0, false};
  }

  /// Only values of 4 bytes are spread. Any other, such as a mask, is computed again from those.
  constexpr Forms with_spread(const Node& node, Id in_row) {
    if (node.type.bytes != 4) {
      return {for_tile(node), in_row, 0, true};
    }
    const Id spread = graph_.add(make_node(Op::spread, node.type, in_row));
    return {graph_.add(make_node(Op::copy, node.type, spread)), in_row, spread, true};
  }

  constexpr Id for_tile(Node node) {
    const bool reads_spreads = takes_spread(node);
    for (Id& operand : node.operands) {
      const Forms& forms = forms_[operand];
      operand = reads_spreads && forms.spread != 0 ? forms.spread : forms.in_tile;
    }
    return graph_.add(node);
  }

  constexpr Id per_row(Node node, Id Forms::*form) {
    node.marks |= for_each_row;
    for (Id& operand : node.operands) {
      operand = forms_[operand].*form;
    }
    return graph_.add(node);
  }

  /// A reduction's result has to outlast the tile, if a row is in pieces. An output's buffer does
  /// not.
  constexpr Id as_output(Id id, int output) {
    if (!is_reduction(graph_.nodes[holder_of(graph_.nodes, id)].op)) {
      return id;
    }
    Node copy = make_node(Op::copy, graph_.nodes[id].type, id);
    copy.marks = for_each_row;
    copy.integer = output;
    return graph_.add(copy);
  }

  const GraphOf<Capacity>& legal_;
  Draft& graph_;
  Live live_;
  Forms forms_[Capacity]{};  ///< For each node of `legal_`.
};

template <int Capacity>
constexpr GraphOf<Capacity> place_rows(const GraphOf<Capacity>& legal) {
  if (!legal.ok() || !legal.has_rows()) {
    return legal;
  }
  GraphOf<Capacity> placed;
  Draft graph(legal, placed.nodes, Capacity);
  RowPlacer<Capacity>(legal, graph).run();
  placed.finish(graph);
  return placed;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
