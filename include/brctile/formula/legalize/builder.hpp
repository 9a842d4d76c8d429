#pragma once

#include <cstdint>

#include "../graph.hpp"
#include "../targets.hpp"

// Adds one chip's calls to a graph. It keeps numbers on the scalar unit, and uses a call's scalar
// form where the chip has one.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A value in the graph that is being made.
struct Term {
  Id id;      ///< The node that holds its bits.
  Type held;  ///< What those bits are taken as.
  /// A type that holds its value exactly. It is narrower than `held` for a widened integer.
  Type range;
};

/// The same bits as another type of the same size.
constexpr Term viewed(Term term, Type type) { return Term{term.id, type, type}; }

class Builder {
 public:
  constexpr Builder(Draft& graph, const Target& chip) : graph_(graph), target_(chip) {}

  [[nodiscard]] constexpr const Target& target() const { return target_; }
  [[nodiscard]] constexpr bool is_number(const Term& term) const {
    return formula::is_number(graph_.nodes[term.id]);
  }

  /// The literal that a term is. It has `Op::none` if the term is no literal.
  [[nodiscard]] constexpr Node literal_of(const Term& term) const {
    const Node& node = graph_.nodes[term.id];
    return is_literal(node) ? converted_literal(node, term.held) : Node{};
  }

  /// For what the chip cannot do. The result is no node, but has the type that was wanted.
  constexpr Term refuse(Type operands, Type result) {
    graph_.refuse(Errc::formula_unsupported, operands);
    return Term{0, result, result};
  }

  /// Adds a node as it is.
  constexpr Term add(Node node, bool on_numbers) {
    node.marks = on_numbers ? in_scalar_register : 0;
    return Term{graph_.add(node), node.type, node.type};
  }

  constexpr Term constant(double value, Type type) {
    return add(is_float(type) ? make_real(type, value)
                              : make_leaf(Op::integer, type, static_cast<std::int64_t>(value)),
               true);
  }

  /// A node that has the term's value and its type. The back end makes no call for such a view.
  constexpr Id node_of(const Term& term) {
    const Type stored = graph_.nodes[term.id].type;
    if (term.id == 0 || stored == term.held) {
      return term.id;
    }
    const Op view = is_float(stored) && is_number(term) ? Op::convert : Op::bit_cast;
    return add(make_node(view, term.held, term.id), is_number(term)).id;
  }

  /// A number becomes a tile that is filled with it.
  constexpr Term as_vector(const Term& term) {
    return is_number(term) ? Term{add(make_node(Op::duplicate, term.held, node_of(term)), false).id,
                                  term.held, term.range}
                           : term;
  }

  /// One call of one operand.
  constexpr Term apply(Op op, Type result, const Term& a) {
    const bool on_numbers = is_number(a) && has_trait(op, on_scalar_unit);
    if (!on_numbers && primitive_of[op].typing != Typing::stated && !target_.has(op, a.held)) {
      return refuse(a.held, result);
    }
    return add(make_node(op, result, node_of(on_numbers ? a : as_vector(a))), on_numbers);
  }

  /// One call on two operands of one type.
  constexpr Term apply(Op op, Type result, const Term& a, const Term& b) {
    if (is_number(a) && is_number(b) && has_trait(op, on_scalar_unit)) {
      return add(make_node(op, result, node_of(a), node_of(b)), true);
    }
    if (op == Op::subtract && is_number(b)) {  // x - c is x + (-c), exactly.
      return apply(Op::add, result, a, apply(Op::multiply, b.held, b, constant(-1, b.held)));
    }
    if (is_number(a) && primitive_of[op].mirror != Op::none &&
        target_.has_with_number(op, a.held)) {
      return apply(primitive_of[op].mirror, result, b, a);
    }
    if (!target_.has(op, a.held) && !(is_number(b) && target_.has_with_number(op, a.held))) {
      return refuse(a.held, result);
    }
    return add(make_node(op, result, node_of(as_vector(a)), last_operand(op, b)), false);
  }

  /// One Select, on `a` and `b` of one type.
  constexpr Term choose(const Term& condition, const Term& a, const Term& b) {
    if (is_number(condition) && is_number(a) && is_number(b)) {
      return add(make_node(Op::where, a.held, node_of(condition), node_of(a), node_of(b)), true);
    }
    if (!target_.has(Op::where, a.held)) {
      return refuse(a.held, a.held);
    }
    return add(make_node(Op::where, a.held, node_of(as_vector(condition)), node_of(as_vector(a)),
                         last_operand(Op::where, b)),
               false);
  }

 private:
  constexpr Id last_operand(Op op, const Term& term) {
    return node_of(target_.has_with_number(op, term.held) ? term : as_vector(term));
  }

  Draft& graph_;
  const Target& target_;
};

/// A term with its builder, so that a recipe reads as arithmetic. Both operands have one type,
/// which the chip has the call for.
struct Lane {
  Builder* builder;
  Term term;

  [[nodiscard]] constexpr bool is_number() const { return builder->is_number(term); }
  [[nodiscard]] constexpr bool has(Op op, Type type) const {
    return builder->target().has(op, type);
  }
  [[nodiscard]] constexpr Lane with(Term other) const { return Lane{builder, other}; }
  [[nodiscard]] constexpr Lane constant(double value) const { return constant(value, term.held); }
  [[nodiscard]] constexpr Lane constant(double value, Type type) const {
    return with(builder->constant(value, type));
  }
  [[nodiscard]] constexpr Lane call(Op op) const {
    return with(builder->apply(op, term.held, term));
  }
  [[nodiscard]] constexpr Lane call(Op op, Lane other) const {
    return with(builder->apply(op, term.held, term, other.term));
  }
  [[nodiscard]] constexpr Lane as_vector() const { return with(builder->as_vector(term)); }
  /// A float's bits are reached in UB only.
  [[nodiscard]] constexpr Lane view(Type type) const {
    return with(viewed(
        (is_float(type) || is_float(term.held)) && type != term.held ? as_vector().term : term,
        type));
  }
  [[nodiscard]] constexpr Lane with_range(Type range) const {
    return with(Term{term.id, term.held, range});
  }
};

constexpr Lane operator+(Lane a, Lane b) { return a.call(Op::add, b); }
constexpr Lane operator-(Lane a, Lane b) { return a.call(Op::subtract, b); }
constexpr Lane operator*(Lane a, Lane b) { return a.call(Op::multiply, b); }
constexpr Lane operator/(Lane a, Lane b) { return a.call(Op::divide, b); }
constexpr Lane operator&(Lane a, Lane b) { return a.call(Op::bit_and, b); }
constexpr Lane operator|(Lane a, Lane b) { return a.call(Op::bit_or, b); }
constexpr Lane operator~(Lane a) { return a.call(Op::bit_not); }
constexpr Lane operator^(Lane a, Lane b) { return (a | b) & ~(a & b); }
constexpr Lane operator+(Lane a, double b) { return a + a.constant(b); }
constexpr Lane operator*(Lane a, double b) { return a * a.constant(b); }
constexpr Lane operator>>(Lane a, int places) {
  return a.call(Op::shift_right, a.constant(places));
}

/// A signed ShiftLeft would keep the sign bit, so this one is unsigned.
constexpr Lane operator<<(Lane a, int places) {
  const Lane bits = a.view(unsigned_like(a.term.held));
  return bits.call(Op::shift_left, bits.constant(places)).view(a.term.held);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
