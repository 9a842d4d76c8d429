#pragma once

#include "../legalize/builder.hpp"
#include "../levels.hpp"

// Lets the vector calls that depend on no tensor run at the level of the launch. They work on small
// buffers, and each result that a tile needs is read back as a number. The calls are the same as
// before, so the bits are too.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Capacity>
class ReadBack {
 public:
  constexpr explicit ReadBack(const GraphOf<Capacity>& legal) : legal_(legal), inputs_(legal) {}

  [[nodiscard]] constexpr bool has_work() const {
    for (int id = 1; id < legal_.count; ++id) {
      if (is_read_back(id)) {
        return true;
      }
    }
    return false;
  }

  constexpr void run(Draft& graph, const Target& target) {
    Builder builder(graph, target);
    for (int id = 1; id < legal_.count && graph.ok(); ++id) {
      const Node& node = legal_.nodes[id];
      graph.origin = node.origin;
      // The node is stored in a second statement, because GCC 7.3 may otherwise lose the store.
      const Id moved = inputs_[id] == 0     ? for_launch(graph, node)
                       : takes_number(node) ? with_number(graph, builder, node)
                                            : with_tiles(graph, node);
      moved_[id] = moved;
    }
    graph.origin = 0;
    for (int i = 0; i < legal_.outputs; ++i) {
      const Id result = as_tile(graph, legal_.results[i]);
      graph.results[i] = result;
    }
  }

 private:
  [[nodiscard]] constexpr bool becomes_small(int id) const {
    return id != 0 && inputs_[id] == 0 && is_tile(legal_.nodes[id]);
  }

  /// A fill is not read back, because its number is already there.
  [[nodiscard]] constexpr bool is_read_back(int id) const {
    return becomes_small(id) && legal_.nodes[holder_of(legal_.nodes, id)].op != Op::duplicate;
  }

  /// A call that computes with the value of its operands may have a scalar form.
  [[nodiscard]] constexpr bool takes_number(const Node& node) const {
    const Typing typing = primitive_of[node.op].typing;
    const bool by_value = typing == Typing::arithmetic || typing == Typing::extreme ||
                          typing == Typing::comparison || typing == Typing::real;
    return by_value && !is_reduction(node.op) &&
           (is_read_back(node.operands[0]) || is_read_back(node.operands[1]));
  }

  constexpr Id for_launch(Draft& graph, Node node) const {
    if (is_tile(node)) {
      node.marks = in_small_buffer;
    }
    for (Id& operand : node.operands) {
      operand = moved_[operand];
    }
    return graph.add(node);
  }

  constexpr Id with_tiles(Draft& graph, Node node) const {
    for (Id& operand : node.operands) {
      operand = as_tile(graph, operand);
    }
    return graph.add(node);
  }

  constexpr Id with_number(Draft& graph, Builder& builder, const Node& node) const {
    Term terms[2]{};
    for (int i = 0; i < 2; ++i) {
      const Id id = node.operands[i];
      const Type type = legal_.nodes[id].type;
      terms[i] = {becomes_small(id) ? as_number(graph, id, type) : moved_[id], type, type};
    }
    return builder.apply(node.op, node.type, terms[0], terms[1]).id;
  }

  constexpr Id as_number(Draft& graph, Id id, Type type) const {
    Node read = make_node(Op::first_lane, type, moved_[id]);
    read.marks = in_scalar_register;
    if (legal_.nodes[id].type != type) {
      read.operands[0] = for_launch(graph, make_node(Op::bit_cast, type, id));
    }
    return graph.add(read);
  }

  /// A result that is read back travels as an integer, which keeps all its bits.
  constexpr Id as_tile(Draft& graph, Id id) const {
    const Node& node = legal_.nodes[id];
    if (!is_read_back(id)) {
      return becomes_small(id) ? with_tiles(graph, node) : moved_[id];
    }
    const Type bits =
        is_float(node.type) ? Type{Kind::unsigned_integer, node.type.bytes} : node.type;
    const Id fill = graph.add(make_node(Op::duplicate, bits, as_number(graph, id, bits)));
    return bits == node.type ? fill : graph.add(make_node(Op::bit_cast, node.type, fill));
  }

  const GraphOf<Capacity>& legal_;
  InputsBehind<Capacity> inputs_;
  Id moved_[Capacity]{};  ///< For each node of `legal_`, the one in the new graph.
};

template <int Capacity>
constexpr GraphOf<Capacity> read_back(const GraphOf<Capacity>& legal, const Target& target) {
  ReadBack<Capacity> pass(legal);
  if (!legal.ok() || legal.saving != Saving::none || !pass.has_work()) {
    return legal;
  }
  GraphOf<Capacity> made;
  Draft graph(legal, made.nodes, Capacity);
  pass.run(graph, target);
  made.finish(graph);
  // Reading numbers back adds nodes. With less than the full capacity, the host tries again
  // instead.
  if (Capacity == max_nodes && !made.ok()) {
    return legal;
  }
  return made;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
