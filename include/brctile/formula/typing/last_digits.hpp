#pragma once

#include "../graph.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The terms of a written formula whose last digit in float32 can change an output: by being that
/// output, or by deciding a comparison or a rounding.
class LastDigits {
 public:
  constexpr LastDigits(const Written& graph, const ElementTypes& types, const Live& live) {
    for (int i = 0; i < graph.outputs; ++i) {
      if (keeps_last_digit(types.outputs[i])) {
        shown_[graph.results[i]] = true;
      }
    }
    for (int id = graph.count - 1; id > 0; --id) {
      const Node& node = graph.nodes[id];
      const Typing typing = primitive_of[node.op].typing;
      const bool decides = typing == Typing::comparison || has_trait(node.op, keeps_integers) ||
                           (typing == Typing::stated && keeps_last_digit(node.type));
      const bool passes_on = typing == Typing::by_type || has_trait(node.op, never_rounds);
      if (live[id] && (decides || (passes_on && shown_[id]))) {
        mark_operands(shown_, node);
      }
    }
    if (graph.has_rows()) {
      leave_out_quotients_by_sums(graph);
    }
  }

  constexpr bool operator[](int id) const { return shown_[id]; }

 private:
  static constexpr bool keeps_last_digit(Type type) { return type == float32 || !is_float(type); }

  /// The last digit of a sum depends on the order of its terms, so no Div can make it exact.
  constexpr void leave_out_quotients_by_sums(const Written& graph) {
    bool has_sum[max_nodes]{};
    for (int id = 1; id < graph.count; ++id) {
      const Node& node = graph.nodes[id];
      const Id* from = node.operands;
      has_sum[id] =
          node.op == Op::row_sum || has_sum[from[0]] || has_sum[from[1]] || has_sum[from[2]];
      if (has_sum[from[1]]) {
        shown_[id] = false;
      }
    }
  }

  bool shown_[max_nodes]{};
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
