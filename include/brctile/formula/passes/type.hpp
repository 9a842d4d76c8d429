#pragma once

#include <cstdint>

#include "../typing/builder.hpp"
#include "../typing/last_digits.hpp"

// The first pass, which applies the rules in typing/rules.hpp. It finds the own type of each term.
// Then it replaces each function with its body, and gives each node the type that it is computed
// in. After it, the operands of an operation have one type, and every conversion is a node.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The own type of each node of a written formula. They come first, because they decide the types
/// of the outputs and the operand of `if_floating`.
class OwnTypes {
 public:
  constexpr OwnTypes(const Written& graph, const ElementTypes& types, BitSet of_rank_0 = 0)
      : first_output_(types.outputs[0]) {
    for (int id = 1; id < graph.count; ++id) {
      // The type is stored in a second statement, because GCC 7.3 may otherwise lose the store.
      const OwnType own = own_type_of(graph.nodes[id], own_, types);
      own_[id] = own;
      if (of_rank_0 != 0) {
        settle_rank(graph.nodes[id], id, of_rank_0);
      }
    }
  }

  constexpr const OwnType& operator[](Id id) const { return own_[id]; }

  [[nodiscard]] constexpr Type of_output(const Interface& graph, int output) const {
    return own_output_type(graph, output, own_);
  }

  [[nodiscard]] constexpr Id chosen(const Node& node) const {
    return chosen_operand(node, own_, first_output_);
  }

 private:
  /// A term has no axes if none of the inputs behind it has any.
  constexpr void settle_rank(const Node& node, int id, BitSet of_rank_0) {
    const Id* from = node.operands;
    const BitSet inputs = is_input_source(node.op)
                              ? only(static_cast<int>(node.integer))
                              : inputs_[from[0]] | inputs_[from[1]] | inputs_[from[2]];
    inputs_[id] = static_cast<std::uint16_t>(inputs);
    if (own_[id].priority <= Priority::rank_0 && inputs != 0) {
      own_[id].priority = (inputs & ~of_rank_0) == 0 ? Priority::rank_0 : Priority::tensor;
    }
  }

  Type first_output_;
  OwnType own_[max_nodes]{};
  std::uint16_t inputs_[max_nodes]{};  ///< A bit for each input behind a node.
};

/// `types`, with the formula's own type for each output that has none. Only the host knows
/// which inputs are `of_rank_0`.
constexpr ElementTypes with_own_outputs(const Written& graph, ElementTypes types,
                                        BitSet of_rank_0 = 0) {
  const OwnTypes own(graph, types, of_rank_0);
  for (int i = 0; i < graph.outputs; ++i) {
    if (types.outputs[i].kind == Kind::other) {
      types.outputs[i] = own.of_output(graph, i);
    }
  }
  return types;
}

/// What becomes of a formula's floating terms.
enum class FloatTerms : std::uint8_t {
  as_computed,
  /// For the checks, which evaluate them in double: a function stays one node, a literal is not
  /// rounded, and no result is converted to its output's type.
  as_written,
};

class Typer {
 public:
  /// `terms` and `body_nodes` each have `room` elements.
  constexpr Typer(Draft& graph, const OwnTypes& own, FloatTerms float_terms, Typed* terms,
                  Node* body_nodes, int room)
      : graph_(graph),
        builder_(graph),
        own_(own),
        is_as_written_(float_terms == FloatTerms::as_written),
        terms_(terms),
        body_nodes_(body_nodes),
        room_(room) {}

  constexpr void run(const Written& written, const ElementTypes& types) {
    if (written.count >= room_) {
      return graph_.refuse(Errc::formula_too_large, {});
    }
    written_count_ = written.count;
    Typed inputs[max_inputs]{};
    for (int i = 0; i < written.inputs; ++i) {
      const Op source = contains(written.scalar_inputs, i) ? Op::scalar : Op::input;
      inputs[i] = builder_.make(make_leaf(source, types.inputs[i], i), Priority::tensor);
    }
    const Live live(written, own_);
    const LastDigits last_digits(written, types, live);
    for (int id = 1; id < written.count && graph_.ok(); ++id) {
      if (live[id]) {
        graph_.origin = static_cast<Id>(id);
        // The term is stored in a second statement, because GCC 7.3 may otherwise lose the store.
        const Typed term = written_term(written.nodes[id], inputs, last_digits[id]);
        terms_[id] = term;
      }
    }
    graph_.origin = 0;
    for (int i = 0; i < written.outputs && graph_.ok(); ++i) {
      const Typed& result = terms_[written.results[i]];
      const Type output = is_as_written_ ? result.type : types.outputs[i];
      refuse_rounded_quotient(graph_, result, output);
      refuse_wrapping_choice(graph_, result, output);
      const Id converted = builder_.convert(result, output).id;
      graph_.results[i] = converted;
    }
  }

 private:
  /// Adds the rules that hold for what the user wrote, and not for the body of a function.
  constexpr Typed written_term(Node node, const Typed* inputs, bool is_last_digit_shown) {
    if (node.operands[0] == 0) {
      return leaf(node, inputs);
    }
    if (const Id chosen = own_.chosen(node); chosen != 0) {
      return terms_[chosen];
    }
    const Deciding operands = deciding_operands(node);
    const Typed& a = terms_[operands.a];
    const Typed& b = terms_[operands.b];
    refuse_wrapping_operand(graph_, node, a, b);
    refuse_negative_exponent(graph_, node, a, b);
    refuse_integer_reduction(graph_, node, a);
    if (node.op == Op::divide && is_last_digit_shown) {
      node.marks |= shows_last_digit;
    }
    Typed result = operation(node, terms_);
    if (chooses(node.op) && is_integer(result.type)) {
      result.chosen = chosen_by(node.op, numbers_in(a), numbers_in(b));
      refuse_wrapping_choice(graph_, result, result.type);
    }
    result.is_integer_quotient = is_float(result.type) && is_integer_quotient(node.op, a, b);
    return result;
  }

  constexpr Typed leaf(const Node& node, const Typed* inputs) {
    if (is_input_source(node.op)) {
      return inputs[node.integer];
    }
    if (node.op == Op::integer) {
      return builder_.integer(node.type, node.integer);
    }
    if (node.op == Op::real) {
      return builder_.real(is_as_written_ ? node.real : to_float(node.real));
    }
    Typed term =
        builder_.make(make_leaf(node.op, type_of_number(node.op), node.integer), Priority::literal);
    if (node.op == Op::integer_attribute) {
      term.attribute = only(static_cast<int>(node.integer));
    }
    return term;
  }

  /// `typed` has the terms of the node's graph.
  constexpr Typed operation(const Node& node, const Typed* typed) {
    const Deciding operands = deciding_operands(node);
    const Typed& a = typed[operands.a];
    const Typed& b = typed[operands.b];
    const Typing typing = primitive_of[node.op].typing;
    if (typing == Typing::stated) {
      return cast(node, a);
    }
    if (typing == Typing::comparison) {
      const Typed left = compared_with(b, a);
      return builder_.by_value(node.op, left, compared_with(a, b));
    }
    if (typing == Typing::extreme) {
      return builder_.by_value(node.op, a, b);
    }
    const Typed x = builder_.convert(a, operand_type(node, a, b));
    const Typed y = builder_.convert(b, operand_type(node, b, a));
    if (typing == Typing::function) {
      return call(*node.function, x, y, is_in_floats(node, a, b));
    }
    if (typing == Typing::choice) {
      return builder_.choose(builder_.convert(typed[node.operands[0]], boolean), x, y);
    }
    if (node.op == Op::shift_left || node.op == Op::shift_right) {
      return builder_.shift(node.op, x, y);
    }
    return builder_.apply(node.op, x, y, node.marks);
  }

  constexpr Typed compared_with(const Typed& tensor, const Typed& number) {
    if (!is_rounded_for(tensor, number)) {
      return number;
    }
    if (!is_as_written_) {
      return builder_.rounded_for_comparison(tensor.type, number);
    }
    Node rounding = make_node(Op::rounding_cast, float32, builder_.convert(number, float32).id);
    rounding.integer = static_cast<int>(dtype_for(tensor.type));
    return builder_.make(rounding, Priority::literal);
  }

  /// The result counts as a tensor of the node's type.
  constexpr Typed cast(const Node& node, const Typed& term) {
    const Type to = node.type;
    const bool takes_bits = node.op == Op::bit_cast;
    const Type from = takes_bits ? type_of_bits(term, own_[node.operands[0]].type, to) : to;
    refuse_wrong_cast(graph_, node.op, from, to);
    if (!graph_.ok()) {
      return term;
    }
    const Id id = builder_.convert(term, from).id;
    return any_value_of(to, Priority::tensor,
                        takes_bits ? graph_.add(make_node(Op::bit_cast, to, id)) : id);
  }

  /// An operand as a body gets it. A literal stays one, so that the body can see it.
  constexpr Value parameter(Draft& body, const Typed& operand, const Node& input, bool as_float) {
    Node node = graph_.nodes[operand.id];
    if (!is_literal(node) || operand.priority != Priority::literal) {
      node = input;
    } else if (as_float) {
      node = converted_literal(node, float32);
    }
    return Access::value_of(expression_in(body, node));
  }

  constexpr Typed call(const Function& function, const Typed& a, const Typed& b, bool as_float) {
    const Typed operands[] = {as_float ? builder_.convert(a, float32) : a,
                              as_float ? builder_.convert(b, float32) : b};
    const Priority priority = higher(a.priority, b.priority);
    if (as_float && is_as_written_) {
      Node node = make_node(Op::function, float32, operands[0].id, operands[1].id);
      node.function = &function;
      return builder_.make(node, priority);
    }
    Draft body({}, body_nodes_, room_ - written_count_);
    const Type type = as_float ? float32 : type_for_body(a, b);
    const Value x = parameter(body, a, make_leaf(Op::input, type, 0), as_float);
    const Value y = parameter(body, b, make_leaf(Op::input, type, 1), as_float);
    const Value value = as_float ? function.body(x, y, y) : function.integer_body(x, y);
    body.results[body.outputs++] = node_in(body, Access::expression_of(value));
    if (!body.ok()) {
      graph_.refuse(body.refusal.code, a.type);
      return a;
    }
    Typed result = result_of(body, operands);
    // A body may take the bits of an attribute, and that must not make a tensor of it.
    if (is_float(result.type)) {
      result.priority = priority;
    }
    return result;
  }

  /// A body calls no `Function`, so this is never entered twice.
  constexpr Typed result_of(const Draft& body, const Typed* operands) {
    const Live live(body);
    Typed* typed = terms_ + written_count_;
    for (int id = 1; id < body.count && graph_.ok(); ++id) {
      if (live[id]) {
        const Node& node = body.nodes[id];
        const Typed term = node.operands[0] == 0 ? leaf(node, operands) : operation(node, typed);
        typed[id] = term;
      }
    }
    return typed[body.results[0]];
  }

  Draft& graph_;
  TypedBuilder builder_;
  const OwnTypes& own_;  ///< Of the written formula. No body has a node that needs them.
  bool is_as_written_;
  /// Those of the written formula, and after them those of the body that is being typed.
  Typed* terms_;
  Node* body_nodes_;
  int room_;
  int written_count_ = 0;
};

/// `types` has a type for each output.
template <int Capacity = max_nodes>
constexpr GraphOf<Capacity> type_pass(const Written& written, const ElementTypes& types,
                                      FloatTerms float_terms = FloatTerms::as_computed) {
  GraphOf<Capacity> typed;
  Draft graph(written, typed.nodes, Capacity);
  Typed terms[Capacity]{};
  Node body_nodes[Capacity]{};
  const OwnTypes own(written, types);
  Typer(graph, own, float_terms, terms, body_nodes, Capacity).run(written, types);
  typed.finish(graph);
  return typed;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
