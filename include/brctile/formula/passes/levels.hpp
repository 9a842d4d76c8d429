#pragma once

#include "../legalize/builder.hpp"

// Takes the vector calls that depend on no tensor out of the tile loop. They run once for each core
// on a few elements, and each result that a tile needs is read back as a number. The calls are the
// same as before, so the bits are too.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Room>
class Hoister {
 public:
  constexpr explicit Hoister(const GraphOf<Room>& legal) : legal_(legal) {
    for (int id = 1; id < legal.count; ++id) {
      const Node& node = legal.nodes[id];
      bool varies = node.op == Op::input;
      for (const Id operand : node.operands) {
        varies = varies || varies_[operand];
      }
      varies_[id] = varies;
      has_work_ = has_work_ || (is_fixed_vector(id) && !is_fill(id));
    }
  }

  [[nodiscard]] constexpr bool has_work() const { return has_work_; }

  constexpr void run(Draft& graph, const Target& target) {
    Builder builder(graph, target);
    for (int id = 1; id < legal_.count && graph.ok(); ++id) {
      Node node = legal_.nodes[id];
      graph.origin = node.origin;
      node.marks |= is_fixed_vector(id) ? once : 0;
      // The node is stored in a second statement, because GCC 7.3 may otherwise lose the store.
      const Id moved = takes_number(node, varies_[id])
                           ? with_number(graph, builder, node)
                           : graph.add(with_operands(graph, node, varies_[id]));
      moved_[id] = moved;
    }
    graph.origin = 0;
    for (int i = 0; i < legal_.outputs; ++i) {
      const Id result = for_tile(graph, legal_.results[i]);
      graph.results[i] = result;
    }
  }

 private:
  [[nodiscard]] constexpr bool is_fixed_vector(int id) const {
    return id != 0 && !varies_[id] && (legal_.nodes[id].marks & uniform) == 0;
  }

  /// A tile that is filled with a number, or a view of one.
  [[nodiscard]] constexpr bool is_fill(int id) const {
    const Node& node = legal_.nodes[id];
    return node.op == Op::duplicate || (node.op == Op::bit_cast && is_fill(node.operands[0]));
  }

  /// A call that computes with the value of a hoisted result may have a scalar form.
  [[nodiscard]] constexpr bool takes_number(const Node& node, bool varies) const {
    const Typing typing = primitive_of[node.op].typing;
    const bool by_value = typing == Typing::arithmetic || typing == Typing::extreme ||
                          typing == Typing::comparison || typing == Typing::real;
    const Id fixed = node.operands[is_fixed_vector(node.operands[0]) ? 0 : 1];
    return varies && by_value && is_fixed_vector(fixed) && !is_fill(fixed);
  }

  constexpr Id read_back(Draft& graph, Id id, Type type) {
    const Id source = legal_.nodes[id].type == type
                          ? moved_[id]
                          : graph.add(marked(make_node(Op::bit_cast, type, moved_[id]), once));
    return graph.add(marked(make_node(Op::first_lane, type, source), uniform));
  }

  static constexpr Node marked(Node node, Mark mark) {
    node.marks = mark;
    return node;
  }

  constexpr Id with_number(Draft& graph, Builder& builder, const Node& node) {
    Term terms[2]{};
    for (int i = 0; i < 2; ++i) {
      const Id id = node.operands[i];
      const Type type = legal_.nodes[id].type;
      terms[i] = {is_fixed_vector(id) ? read_back(graph, id, type) : moved_[id], type, type};
    }
    return builder.apply(node.op, node.type, terms[0], terms[1]).id;
  }

  /// An operand as a whole tile. A hoisted result travels as an integer, which keeps all its bits.
  constexpr Id for_tile(Draft& graph, Id id) {
    const Node& node = legal_.nodes[id];
    if (!is_fixed_vector(id)) {
      return moved_[id];
    }
    if (is_fill(id)) {
      return graph.add(with_operands(graph, node, true));
    }
    const Type bits =
        is_float(node.type) ? Type{Kind::unsigned_integer, node.type.bytes} : node.type;
    const Id fill = graph.add(make_node(Op::duplicate, bits, read_back(graph, id, bits)));
    return bits == node.type ? fill : graph.add(make_node(Op::bit_cast, node.type, fill));
  }

  constexpr Node with_operands(Draft& graph, Node node, bool as_tiles) {
    for (Id& operand : node.operands) {
      operand = as_tiles ? for_tile(graph, operand) : moved_[operand];
    }
    return node;
  }

  const GraphOf<Room>& legal_;
  bool varies_[Room]{};  ///< From element to element.
  Id moved_[Room]{};
  bool has_work_ = false;
};

template <int Room>
constexpr GraphOf<Room> assign_levels(const GraphOf<Room>& legal, const Target& target) {
  Hoister<Room> hoister(legal);
  if (!legal.ok() || legal.saving != Saving::none || !hoister.has_work()) {
    return legal;
  }
  GraphOf<Room> hoisted;
  Draft graph(legal, hoisted.nodes, Room);
  hoister.run(graph, target);
  hoisted.finish(graph);
  // Reading numbers back adds nodes. With less than the full room, the host tries again instead.
  if (Room == max_nodes && !hoisted.ok()) {
    return legal;
  }
  return hoisted;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
