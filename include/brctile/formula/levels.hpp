#pragma once

#include <cstdint>

#include "../base/ranges.hpp"
#include "graph.hpp"

// Decides how often each node of a legal graph is computed. A node is computed as seldom as the
// inputs behind it allow, if its value can be handed on from there to the nodes that read it.
//
// - The launch hands on numbers, and tiles that are filled with a number.
// - An input's stage hands on its results. One load broadcasts them all, so they have one width.
// - The steps of a row hand on what passes/place_rows.hpp has made a `spread` for.
//
// Any other value, such as a mask, is computed again by each stage that needs it.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A buffer that is filled with a number may be kept from tile to tile. That saves one call for
/// each tile, but takes a temporary. So there are more and smaller tiles, and each call is started
/// more often. In a formula of about this many calls, that loss is as large as the gain.
inline constexpr int most_calls_to_keep_fills = 40;

/// A reduction goes along the broadcast shape, whatever its operand is. So it counts as one more
/// input.
inline constexpr BitSet reduction_as_input = only(max_inputs);

/// The input tensors that each node depends on. A `Scalar` is no tensor.
template <int Capacity>
class InputsBehind {
 public:
  constexpr explicit InputsBehind(const GraphOf<Capacity>& graph) {
    for (int id = 1; id < graph.count; ++id) {
      const Node& node = graph.nodes[id];
      const BitSet own = node.op == Op::input    ? only(static_cast<int>(node.integer))
                         : is_reduction(node.op) ? reduction_as_input
                                                 : 0;
      const Id* from = node.operands;
      inputs_[id] = own | inputs_[from[0]] | inputs_[from[1]] | inputs_[from[2]];
    }
  }

  constexpr BitSet operator[](int id) const { return inputs_[id]; }

 private:
  BitSet inputs_[Capacity]{};
};

/// The node that holds this node's bits. A node that only reads another's bits as a new type is a
/// view, and takes no step. Any other node holds its own bits.
constexpr Id holder_of(const Node* nodes, Id id) {
  const Node& node = nodes[id];
  // On the scalar unit, every float is a float32.
  const bool is_view =
      node.op == Op::bit_cast || (node.op == Op::convert && is_float(nodes[node.operands[0]].type));
  return is_view ? holder_of(nodes, node.operands[0]) : id;
}

template <int Capacity>
class Levels {
 public:
  constexpr explicit Levels(const GraphOf<Capacity>& legal) : graph_(legal) {
    for (const int i : below(legal.outputs)) {
      Facts& output = facts_[holder_of(legal.nodes, legal.results[i])];
      output.follows_output = output.for_elements = true;
    }
    const Live live(legal);
    const InputsBehind<Capacity> inputs(legal);
    BitSet reduced = 0;
    for (int id = 1; id < legal.count; ++id) {
      if (live[id]) {
        describe(static_cast<Id>(id), inputs[id]);
        // What is reduced is seldom broadcast, and a stage for it would cut a register loop.
        reduced |= is_reduction(legal.nodes[id].op) ? inputs[legal.nodes[id].operands[0]] : 0;
      }
    }
    for (int id = legal.count - 1; id > 0; --id) {
      if (facts_[id].is_tile_call) {
        pass_need_on(static_cast<Id>(id));
      }
    }
    for (const int input : below(legal.inputs)) {
      const InputStage& stage = stages_[input];
      // All tiles of whole rows share an input that is one row, so even one cast is worth hoisting.
      const bool may_pay = stage.computes || (legal.has_rows() && stage.results != 0);
      if (may_pay && !contains(reduced, input) && !stage.is_impossible &&
          stage.results <= max_results) {
        hoistable_ |= only(input);
      }
    }
  }

  /// For a node that takes a step.
  constexpr Level operator[](Id id) const {
    const Facts& facts = facts_[id];
    const Node& node = graph_.nodes[id];
    const bool is_kept_fill = node.op == Op::duplicate && !facts.follows_output &&
                              graph_.saving == Saving::none && calls_ <= most_calls_to_keep_fills;
    if (is_kept_fill || !is_tile(node)) {
      return Level::launch;
    }
    if (is_per_row(node)) {
      return Level::row;
    }
    return facts.for_elements || (facts.for_inputs & ~hoistable_) != 0 ? Level::element
                                                                       : Level::input;
  }

  /// The inputs that have a stage.
  [[nodiscard]] constexpr BitSet hoistable() const { return hoistable_; }
  /// The inputs whose stages compute a node. Only a node that depends on no tensor has several.
  [[nodiscard]] constexpr BitSet stages_of(Id id) const {
    return facts_[id].for_inputs & hoistable_;
  }
  /// Whether an input's stage hands this node on. It may be that input itself.
  [[nodiscard]] constexpr bool is_result(Id id) const {
    return facts_[id].is_result && stages_of(id) != 0;
  }
  [[nodiscard]] constexpr Id holder(Id id) const { return facts_[id].holder; }

 private:
  struct Facts {
    Id holder;
    bool is_tile_call;
    /// It is an output, or depends on one. Outputs have no buffer before the broadcast.
    bool follows_output;
    BitSet only_input;  ///< Empty unless the node could be computed from one input alone.
    // The stages that need the node.
    BitSet for_inputs;
    bool for_elements;
    bool is_result;
  };

  struct InputStage {
    int result_bytes = 0;  ///< 4 if any of its nodes has that width, and else the widest.
    int results = 0;
    bool computes = false;  ///< It has more than casts, which cost no more than a wider broadcast.
    bool is_impossible = false;
  };

  constexpr void describe(Id id, BitSet inputs) {
    const Node& node = graph_.nodes[id];
    Facts& facts = facts_[id];
    facts.holder = holder_of(graph_.nodes, id);
    facts.is_tile_call = facts.holder == id && node.op != Op::input && is_tile(node);
    for (const Id operand : node.operands) {
      facts.follows_output = facts.follows_output || facts_[operand].follows_output;
    }
    if (!facts.follows_output && (inputs & (inputs - 1)) == 0 && inputs != reduction_as_input) {
      facts.only_input = inputs;
    }
    if (facts.is_tile_call && node.op != Op::duplicate) {
      ++calls_;
    }
    if (facts.is_tile_call && facts.only_input != 0 && node.type != mask) {
      int& bytes = stages_[lowest(inputs)].result_bytes;
      if (bytes != 4 && (node.type.bytes == 4 || node.type.bytes > bytes)) {
        bytes = node.type.bytes;
      }
    }
  }

  /// A stage that needs a node needs its operands too, unless another stage hands them on.
  constexpr void pass_need_on(Id id) {
    const Node& node = graph_.nodes[id];
    const Facts reader = facts_[id];
    if ((reader.for_inputs & reader.only_input) != 0 &&
        primitive_of[node.op].typing != Typing::stated) {
      stages_[lowest(reader.only_input)].computes = true;
    }
    for (const Id operand : node.operands) {
      const Id source = facts_[operand].holder;
      Facts& facts = facts_[source];
      if (reader.for_elements && facts.only_input != 0 && try_as_result(source)) {
        facts.for_inputs |= facts.only_input;
      } else {
        facts.for_inputs |= reader.for_inputs;
        facts.for_elements = facts.for_elements || reader.for_elements;
      }
    }
  }

  constexpr bool try_as_result(Id id) {
    const Node& node = graph_.nodes[id];
    Facts& facts = facts_[id];
    InputStage& stage = stages_[lowest(facts.only_input)];
    const bool suits = node.type != mask && node.type.bytes == stage.result_bytes;
    if (suits && !facts.is_result) {
      facts.is_result = true;
      ++stage.results;
    } else if (!suits && node.op == Op::input) {  // The input itself cannot be computed again.
      stage.is_impossible = true;
    }
    return suits;
  }

  const GraphOf<Capacity>& graph_;
  Facts facts_[Capacity]{};
  InputStage stages_[max_inputs]{};
  int calls_ = 0;  ///< For each tile, apart from fills.
  BitSet hoistable_ = 0;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
