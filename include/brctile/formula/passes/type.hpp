#pragma once

#include <cstdint>

#include "../function.hpp"
#include "../typing/chosen_numbers.hpp"
#include "../typing/last_digits.hpp"

// The first pass. It replaces each function with its definition, and gives every node a type. After
// it, the operands of an operation have one type, and every conversion is a node. The values are
// PyTorch's, and docs/formulas.md states the rules.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// How much say an integer term has in the type of an operation, from the most to the least.
enum class Weight : std::uint8_t {
  tensor,  ///< It keeps its type, and wraps in it.
  /// It comes from bools and integer literals. PyTorch makes an int64 tensor of that. Here it is an
  /// int32, unless its interval needs more.
  exact,
  literal,  ///< It takes the type of a tensor that it meets.
};

/// A node of the typed graph, with what only this pass needs to know of it.
struct Typed {
  Id id;
  Type type;
  Weight weight;
  Interval interval;
  /// The type of a tensor that `minimum` or `maximum` has widened, to hold an attribute's value.
  /// Integer arithmetic takes the term back to that type. It is of kind `other` for any other term.
  Type widened_from;
  /// It is a float only because the user divided two integers with `/`.
  bool is_integer_quotient = false;
  ChosenNumbers chosen{};
};

/// The free part of an array. A definition takes from its front, and gives that back when it ends.
template <class T>
struct Spare {
  T* first;
  int count;

  [[nodiscard]] constexpr Spare after(int taken) const { return {first + taken, count - taken}; }
};

/// What becomes of a formula's floating terms.
enum class FloatTerms : std::uint8_t {
  as_computed,
  /// For the checks, which evaluate them in double: a function stays one node, a literal is not
  /// rounded, and no result is converted to its output's type.
  as_written,
};

class Typer {
 public:
  constexpr Typer(Draft& graph, const OwnTypes& own, const LastDigits& last_digits,
                  Spare<Typed> terms, Spare<Node> definitions, FloatTerms float_terms)
      : graph_(graph),
        own_(own),
        last_digits_(last_digits),
        terms_(terms),
        definitions_(definitions),
        float_terms_(float_terms) {}

  /// Types the live nodes of a formula or of a definition, and puts its results in `results`.
  /// `given` has a term for each input.
  template <class AnyGraph>
  constexpr void type_all(const AnyGraph& from, const Typed* given, Typed* results) {
    if (from.count >= terms_.count) {
      return graph_.refuse(Errc::formula_too_large, {});
    }
    const Live live(from, own_);
    const Spare<Typed> before = terms_;
    terms_ = before.after(from.count);
    Typed* typed = before.first;
    typed[0] = Typed{};
    for (int id = 1; id < from.count && graph_.ok(); ++id) {
      if (live[id]) {
        const Node& node = from.nodes[id];
        constexpr bool is_written = std::is_same_v<AnyGraph, Written>;
        graph_.origin = is_written ? static_cast<Id>(id) : graph_.origin;
        // The term is stored in a second statement, because GCC 7.3 may otherwise lose the store.
        const Typed term = node.operands[0] == 0    ? leaf(node, given)
                           : own_.chosen(node) != 0 ? typed[own_.chosen(node)]
                           : is_written             ? written_operation(node, typed)
                                                    : operation(node, typed);
        typed[id] = term;
      }
    }
    for (int i = 0; i < from.outputs; ++i) {
      results[i] = typed[from.results[i]];
    }
    terms_ = before;
  }

  /// A term that may have any value of its type.
  constexpr Typed make(const Node& node, Weight weight) {
    return {graph_.add(node), node.type, weight, interval_of(node.type), {}};
  }

  /// For a conversion that the user asks for. C++ and PyTorch would truncate a quotient of
  /// integers, and an output would round it, so the user has to say which is meant.
  constexpr Typed convert_result(const Typed& term, Type to) {
    if (term.is_integer_quotient && is_integer(to)) {
      graph_.refuse(Errc::formula_quotient, to);
    }
    if (is_integer(term.type) && is_integer(to)) {
      require_in(graph_, term.chosen, to);
    }
    return convert(term, to);
  }

 private:
  constexpr Typed convert(const Typed& term, Type to) {
    if (term.type == to) {
      return term;
    }
    if (is_attribute(term) && to == float32) {  // The kernel has each attribute as a float too.
      return make(make_leaf(Op::attribute, to, graph_.nodes[term.id].integer), term.weight);
    }
    const Typed converted = make(make_node(Op::convert, to, term.id), term.weight);
    return {converted.id, to, term.weight, fits(term, to) ? term.interval : converted.interval, {}};
  }

  static constexpr bool fits(const Typed& term, Type type) {
    return is_lossless(term.type, type) || lies_in(term.interval, interval_of(type));
  }
  static constexpr bool is_integer_tensor(const Typed& term) {
    return term.weight == Weight::tensor && is_integer(term.type);
  }
  static constexpr Type tensor_type_of(const Typed& term) {
    return term.widened_from.kind == Kind::other ? term.type : term.widened_from;
  }
  static constexpr Weight heavier(const Typed& a, const Typed& b) {
    return a.weight < b.weight ? a.weight : b.weight;
  }

  constexpr Typed literal(const Node& node) {
    const double value = node.type == uint64
                             ? static_cast<double>(static_cast<std::uint64_t>(node.integer))
                             : static_cast<double>(node.integer);
    return {graph_.add(node), node.type, Weight::literal, {value, value}, {}};
  }

  constexpr Typed truth(bool holds) { return literal(make_leaf(Op::integer, boolean, holds)); }

  constexpr Typed leaf(const Node& node, const Typed* given) {
    if (is_input_source(node.op)) {
      return given[node.integer];
    }
    if (node.op == Op::attribute || node.op == Op::integer_attribute) {
      return make(make_leaf(node.op, node.op == Op::attribute ? float32 : int64, node.integer),
                  Weight::literal);
    }
    if (node.op == Op::integer) {
      return literal(make_leaf(Op::integer, node.type, node.integer));
    }
    return literal(make_real(
        float32, float_terms_ == FloatTerms::as_written ? node.real : to_float(node.real)));
  }

  /// Adds the rules that hold for what the user wrote, and not for the definition of a function.
  constexpr Typed written_operation(Node node, const Typed* typed) {
    const bool is_where = node.op == Op::where;
    const Typed& a = typed[node.operands[is_where ? 1 : 0]];
    const Typed& b = typed[node.operands[is_where ? 2 : 1]];
    const bool is_function = calls(node, takes_integers);
    // Of the functions of integers, only pow has no steps. It takes its exponent by value.
    const bool is_power = calls(node, formula::is_power);
    if (is_where || is_function) {
      refuse_wrapping(b, a);
    }
    if (is_where || (is_function && !is_power)) {
      refuse_wrapping(a, b);
    }
    if (is_power && !is_float(a.type) && is_integer(b.type) && b.interval.high < 0) {
      graph_.refuse(Errc::formula_exponent, a.type, static_cast<std::int64_t>(b.interval.high));
    }
    if (node.op == Op::divide && last_digits_[graph_.origin]) {
      node.marks |= shows_last_digit;
    }
    Typed result = operation(node, typed);
    const bool chooses = is_where || primitive_of[node.op].typing == Typing::extreme;
    if (chooses && is_integer(result.type)) {
      result.chosen = chosen_by(node.op, numbers_in(a), numbers_in(b));
      require_in(graph_, result.chosen, result.type);
    }
    const auto is_from_integers = [](const Typed& term) {
      return term.is_integer_quotient || !is_float(term.type);
    };
    const bool keeps_fractions =
        node.op == Op::divide || has_trait(node.op, modular) || has_trait(node.op, never_rounds);
    result.is_integer_quotient =
        is_float(result.type) &&
        (chooses ? a.is_integer_quotient || b.is_integer_quotient
                 : keeps_fractions && is_from_integers(a) && is_from_integers(b));
    return result;
  }

  /// Whether a term is arithmetic on an attribute, so that only its type limits it.
  static constexpr bool is_unknown(const Typed& number) {
    return number.interval.low < number.interval.high && largest_size(number.interval) > 0x1p62;
  }

  [[nodiscard]] constexpr ChosenNumbers numbers_in(const Typed& term) const {
    if (is_attribute(term)) {
      const std::uint32_t own = only(static_cast<int>(graph_.nodes[term.id].integer));
      return {{0, 0}, own, own};
    }
    const bool is_known = term.weight == Weight::literal && !is_unknown(term);
    return is_known ? ChosenNumbers{hull(term.interval, {0, 0})} : term.chosen;
  }

  /// Requires that the tensor's type holds `number`. A sum needs no such test, because it has the
  /// same low bits whether its number wraps first or not.
  constexpr void refuse_wrapping(const Typed& tensor, const Typed& number) {
    if (is_integer_tensor(tensor) && number.weight == Weight::literal && is_integer(number.type)) {
      // The kernel tests attributes, but not terms such as n + 1. So such a term is refused for a
      // tensor of 8 or 16 bits, in which it easily wraps.
      const Type type = tensor_type_of(tensor);
      const bool may_wrap = !is_attribute(number) && type.bytes < 4;
      require_in(graph_, may_wrap ? ChosenNumbers{number.interval} : numbers_in(number), type);
    }
  }

  /// As in PyTorch, a number that is compared with a tensor of 16-bit floats is rounded to that
  /// type. One outside the type's normal range keeps its value, so that `x < 1e-8` is still a
  /// guard.
  constexpr Typed compared_with(const Typed& tensor, const Typed& number) {
    const Type type = tensor.type;
    if ((type != float16 && type != bfloat16) || number.weight != Weight::literal) {
      return number;
    }
    const Node node = graph_.nodes[number.id];
    if (is_literal(node) && float_terms_ == FloatTerms::as_computed) {
      return literal(
          make_real(float32, as_compared_with(type, converted_literal(node, float32).real)));
    }
    const Typed real = convert(number, float32);
    if (float_terms_ == FloatTerms::as_written) {
      Node rounding = make_node(Op::rounding_cast, float32, real.id);
      rounding.integer = static_cast<int>(dtype_for(type));
      return make(rounding, Weight::literal);
    }
    const Typed size = apply(Op::abs, real, real);
    const Typed least = literal(make_real(float32, least_normal_in(type)));
    const Typed highest = literal(make_real(float32, highest_in(type)));
    const Typed is_large = apply(Op::less, highest, size);
    const Typed is_outside = apply(Op::bit_or, apply(Op::less, size, least), is_large);
    return apply(Op::where, real, convert(real, type), is_outside);
  }

  /// `typed` has the terms of the node's graph. An operand that the node lacks has the `id` 0.
  constexpr Typed operation(const Node& node, const Typed* typed) {
    const Typed& first = typed[node.operands[0]];
    const Typed& second = typed[node.operands[1]];
    const Typed& third = typed[node.operands[2]];
    const Typing typing = primitive_of[node.op].typing;
    const Typed& a = typing == Typing::choice ? second : first;
    const Typed& b = typing == Typing::choice ? third : second.id != 0 ? second : first;
    if (typing == Typing::stated) {
      return cast(node, a);
    }
    if (typing == Typing::logical || typing == Typing::real) {
      const Type type = typing == Typing::logical ? boolean : float32;
      return apply(node.op, convert(a, type), convert(b, type), {}, node.marks);
    }
    if (typing == Typing::comparison) {
      const Typed left = compared_with(b, a);
      return by_value(node.op, left, compared_with(a, b));
    }
    if (typing == Typing::extreme) {
      return by_value(node.op, a, b);
    }
    const bool as_float = is_float(a.type) || is_float(b.type) ||
                          (typing == Typing::function && !calls(node, takes_integers));
    const Typed x = as_float ? a : convert(a, tensor_type_of(a));
    const Typed y = as_float ? b : convert(b, tensor_type_of(b));
    if (typing == Typing::function) {
      return expand(*node.function, x, y, as_float);
    }
    if ((node.op == Op::shift_left || node.op == Op::shift_right) && is_integer_tensor(x) &&
        y.weight == Weight::literal && is_integer(y.type) && !fits(y, x.type)) {
      return apply(node.op, x, unwrapped_count(y));
    }
    return apply(node.op, x, y, typing == Typing::choice ? convert(first, boolean) : Typed{},
                 node.marks);
  }

  /// Limits the count of a shift to 64. A larger count could wrap to a small one in the tensor's
  /// type, and would then not shift all bits out.
  constexpr Typed unwrapped_count(const Typed& count) {
    const Typed most = literal(make_leaf(Op::integer, uint64, 64));
    return apply(Op::minimum, convert(count, uint64), most);
  }

  /// The result counts as a tensor of the node's type.
  constexpr Typed cast(const Node& node, const Typed& term) {
    const Type to = node.type;
    // A term may be computed in more bits than PyTorch gives it, and a literal has no size.
    const Type from = term.type.bytes == to.bytes                              ? term.type
                      : term.weight != Weight::tensor && is_integer(term.type) ? signed_like(to)
                      : node.op == Op::bit_cast ? own_[node.operands[0]].type
                                                : to;
    const bool has_bits = from.bytes == to.bytes && from != boolean && to != boolean;
    if (to.kind == Kind::other || (node.op == Op::bit_cast && !has_bits)) {
      graph_.refuse(Errc::formula_cast, to);
      return term;
    }
    const Id id = node.op == Op::bit_cast
                      ? graph_.add(make_node(node.op, to, convert(term, from).id))
                      : convert(term, to).id;
    return {id, to, Weight::tensor, interval_of(to), {}};
  }

  /// Computes in the operands' common type. If the operation has one operand, `b` is `a`.
  constexpr Typed apply(Op op, const Typed& a, const Typed& b, const Typed& condition = {},
                        std::uint8_t marks = 0) {
    const Op on_bools = primitive_of[op].on_bools;
    const bool stays_bool = a.type == boolean && b.type == boolean && on_bools != Op::none;
    if ((stays_bool && on_bools == Op::copy) ||
        (has_trait(op, keeps_integers) && !is_float(a.type))) {
      return a;
    }
    Typed common =
        stays_bool ? Typed{0, boolean, heavier(a, b), {0, 1}, {}} : common_term(op, a, b);
    const Primitive& primitive = primitive_of[stays_bool ? on_bools : op];
    if (common.type.kind == Kind::other ||
        (is_float(common.type) && primitive.typing == Typing::bitwise)) {
      graph_.refuse(is_float(common.type) ? Errc::formula_operation : Errc::formula_mixed_signs,
                    is_float(common.type) ? float32 : uint64);
      return a;
    }
    const Id first = convert(a, common.type).id;
    const Id second = primitive.operands > 1 ? convert(b, common.type).id : 0;
    const bool compares = primitive.typing == Typing::comparison;
    Node node = op == Op::where
                    ? make_node(op, common.type, condition.id, first, second)
                    : make_node(primitive.op, compares ? boolean : common.type, first, second);
    // Two literals that a tensor chooses between make a tensor.
    if (op == Op::where && condition.weight != Weight::literal &&
        common.weight == Weight::literal) {
      common.weight = Weight::exact;
    }
    node.marks = marks | (node.type == int64 && common.weight == Weight::exact ? widened : 0);
    return {graph_.add(node),
            node.type,
            common.weight,
            is_integer(node.type) ? common.interval : Interval{0, 1},
            {}};
  }

  /// The type, the weight and the interval of an operation's result, without a node.
  static constexpr Typed common_term(Op op, const Typed& a, const Typed& b) {
    if (is_float(a.type) || is_float(b.type)) {
      return {0, float32, heavier(a, b), {}, {}};
    }
    if (is_integer_tensor(a) && is_integer_tensor(b)) {
      const Type type = common_integer(a.type, b.type);
      return {0, type, Weight::tensor, interval_of(type), {}};
    }
    const Typed& tensor = is_integer_tensor(a) ? a : b;
    const Typed& other = is_integer_tensor(a) ? b : a;
    if (is_integer_tensor(tensor) && decides_type(tensor, other)) {
      return {0, tensor.type, Weight::tensor, interval_of(tensor.type), {}};
    }
    const Weight weight = heavier(a, b) == Weight::literal ? Weight::literal : Weight::exact;
    const Type operands = a.type == uint64 || b.type == uint64 ? uint64
                          : fits(a, int32) && fits(b, int32)   ? int32
                                                               : int64;
    const Interval interval = interval_after(op, operands, a.interval, b.interval);
    const Type type =
        operands == int32 && !lies_in(interval, interval_of(int32)) ? int64 : operands;
    return {
        0, type, weight, lies_in(interval, interval_of(type)) ? interval : interval_of(type), {}};
  }

  /// Whether an operation is computed in the type of an integer tensor. A tensor of 32 bits decides
  /// where it can, because DAV_2201 has no wider arithmetic.
  static constexpr bool decides_type(const Typed& tensor, const Typed& other) {
    return other.type == boolean || other.weight == Weight::literal || tensor.type.bytes == 8 ||
           (tensor.type.bytes == 4 && fits(other, tensor.type));
  }

  [[nodiscard]] constexpr bool is_attribute(const Typed& term) const {
    return term.weight != Weight::tensor && graph_.nodes[term.id].op == Op::integer_attribute;
  }

  /// Whether `other` is compared in the type of `term`, which may not hold it.
  [[nodiscard]] constexpr bool is_out_of_type(const Typed& term, const Typed& other) const {
    if (is_float(term.type) || is_attribute(term) || !is_integer(other.type) ||
        is_integer_tensor(other)) {
      return false;
    }
    const bool decides =
        term.type == uint64 ||
        (is_integer_tensor(term) && (term.type.bytes >= 4 || decides_type(term, other)));
    return is_attribute(other) || (decides && !fits(other, term.type));
  }

  /// A term that may lie outside a type, as the nearest value of that type.
  struct Clamped {
    Typed term;
    Typed is_below;
    Typed is_above;
  };

  constexpr Clamped clamp(const Typed& term, Type type) {
    const std::uint64_t top = std::uint64_t{1} << (8 * type.bytes - 1);
    const std::uint64_t lowest = is_signed(type) ? top : 0;
    const Typed low = literal(make_leaf(Op::integer, type, wrapped_to(type, lowest)));
    const Typed high = literal(make_leaf(Op::integer, type, wrapped_to(type, lowest - 1)));
    const bool may_be_above =
        term.interval.high > interval_of(type).high && !holds(type, unsigned_like(term.type));
    Typed is_below = term.interval.low < interval_of(type).low
                         ? apply(Op::less, term, convert(low, term.type))
                         : truth(false);
    Typed is_above = may_be_above ? apply(Op::less, convert(high, term.type), term) : truth(false);
    if (is_attribute(term)) {  // It may be a uint64 that its 64 signed bits show as negative.
      const Typed zero = literal(make_leaf(Op::integer, int64, 0));
      const Typed is_positive = apply(Op::less, zero, convert(term, float32));
      is_below = apply(Op::bit_and, is_below, apply(Op::bit_not, is_positive, is_positive));
      const Typed is_huge = apply(Op::bit_and, is_positive, apply(Op::less, term, zero));
      is_above = type == uint64 ? is_above : apply(Op::bit_or, is_above, is_huge);
    }
    const Id inside =
        graph_.add(make_node(Op::where, type, is_above.id, high.id, convert(term, type).id));
    return {make(make_node(Op::where, type, is_below.id, low.id, inside), term.weight), is_below,
            is_above};
  }

  /// A comparison, `minimum` or `maximum`, in which a literal does not wrap to a tensor's type.
  constexpr Typed by_value(Op op, const Typed& a, const Typed& b) {
    if (is_out_of_type(b, a)) {
      return by_value(primitive_of[op].mirror, b, a);
    }
    const auto in_its_type = primitive_of[op].typing == Typing::comparison
                                 ? &Typer::comparison_by_value
                                 : &Typer::extreme_by_value;
    Typed result =
        is_out_of_type(a, b)
            ? (this->*in_its_type)(
                  op, is_integer_tensor(a) || a.type == uint64 ? a : convert(a, int64), b)
            : apply(op, a, b);
    if (is_integer_tensor(result)) {
      result.widened_from = common_integer(tensor_type_of(is_integer_tensor(a) ? a : b),
                                           tensor_type_of(is_integer_tensor(b) ? b : a));
    }
    return result;
  }

  constexpr Typed comparison_by_value(Op op, const Typed& tensor, const Typed& term) {
    const Clamped clamped = clamp(term, tensor.type);
    const bool is_mirrored = op == Op::greater || op == Op::greater_equal;
    const Typed inside = is_mirrored ? apply(primitive_of[op].mirror, clamped.term, tensor)
                                     : apply(op, tensor, clamped.term);
    // The result is wrong only if the tensor equals the end of its type that the term has passed.
    const Typed passed = op == Op::less || op == Op::greater_equal ? clamped.is_above
                         : op == Op::less_equal || op == Op::greater
                             ? clamped.is_below
                             : apply(Op::bit_or, clamped.is_below, clamped.is_above);
    return op == Op::less || op == Op::greater || op == Op::not_equal
               ? apply(Op::bit_or, inside, passed)
               : apply(Op::bit_and, inside, apply(Op::bit_not, passed, passed));
  }

  constexpr Typed extreme_by_value(Op op, const Typed& tensor, const Typed& term) {
    const Interval own = interval_of(tensor.type);
    const bool is_maximum = op == Op::maximum;
    if (is_maximum ? term.interval.low > own.high : term.interval.high < own.low) {
      return {term.id, term.type, Weight::exact, term.interval, {}};
    }
    // The result may leave the tensor's type. It gets 32 bits, and saturates beyond those.
    const bool may_leave = is_maximum ? term.interval.high > own.high : term.interval.low < own.low;
    const Type type = may_leave && tensor.type.bytes < 4 ? int32 : tensor.type;
    return apply(op, convert(tensor, type), clamp(term, type).term);
  }

  /// An operand as a definition gets it. A literal stays one, so that the definition can see it.
  /// Any other operand shows its type if that has a say in integer arithmetic.
  constexpr Value parameter(Draft& definition, const Typed& operand, int index, bool as_float) {
    const Node& node = graph_.nodes[operand.id];
    const Type shown = operand.weight == Weight::literal || !is_integer(operand.type) ? Type{}
                       : operand.weight == Weight::exact                              ? int64
                                                         : operand.type;
    return Access::value_of(
        expression_in(definition, !is_literal(node) || operand.weight != Weight::literal
                                      ? make_leaf(Op::input, shown, index)
                                  : as_float ? converted_literal(node, float32)
                                             : make_leaf(Op::integer, node.type, node.integer)));
  }

  constexpr Typed expand(const Function& function, const Typed& a, const Typed& b, bool as_float) {
    if (as_float && float_terms_ == FloatTerms::as_written) {
      const Id first = convert(a, float32).id;
      Node call = make_node(Op::function, float32, first, convert(b, float32).id);
      call.function = &function;
      return make(call, heavier(a, b));
    }
    const Spare<Node> before = definitions_;
    Draft definition({}, before.first, before.count);
    const Value x = parameter(definition, a, 0, as_float);
    const Value y = parameter(definition, b, 1, as_float);
    const Value result = as_float ? function.body(x, y, y) : function.integer_body(x, y);
    definition.results[definition.outputs++] = node_in(definition, Access::expression_of(result));
    if (!definition.ok()) {
      graph_.refuse(definition.refusal.code, a.type);
    }
    const Typed given[] = {as_float ? convert(a, float32) : a, as_float ? convert(b, float32) : b};
    Typed typed{};
    definitions_ = before.after(definition.count);
    type_all(definition, given, &typed);
    definitions_ = before;
    // A definition may take the bits of an attribute, and that must not make a tensor of it.
    typed.weight = is_float(typed.type) ? heavier(a, b) : typed.weight;
    return typed;
  }

  Draft& graph_;
  const OwnTypes& own_;  ///< Of the written formula. No definition has a node that needs them.
  const LastDigits& last_digits_;
  Spare<Typed> terms_;
  /// It has more room than `terms_`, so a definition that is reached has room for a node.
  Spare<Node> definitions_;
  FloatTerms float_terms_;
};

/// `types` has a type for each output.
template <int Room = max_nodes>
constexpr GraphOf<Room> type_pass(const Written& written, const ElementTypes& types,
                                  FloatTerms float_terms = FloatTerms::as_computed) {
  GraphOf<Room> typed;
  Draft graph(written, typed.nodes, Room);
  Typed terms[Room]{};
  Node definitions[Room]{};
  const OwnTypes own(written, types);
  const LastDigits last_digits(written, types, own);
  Typer typer(graph, own, last_digits, {terms, Room}, {definitions, Room}, float_terms);
  Typed inputs[max_inputs]{};
  for (int i = 0; i < written.inputs; ++i) {
    const Op source = (written.scalar_inputs >> i & 1) != 0 ? Op::scalar : Op::input;
    inputs[i] = typer.make(make_leaf(source, types.inputs[i], i), Weight::tensor);
  }
  Typed results[max_outputs]{};
  typer.type_all(written, inputs, results);
  graph.origin = 0;
  for (int i = 0; i < written.outputs && graph.ok(); ++i) {
    const Type type = float_terms == FloatTerms::as_written ? results[i].type : types.outputs[i];
    graph.results[i] = typer.convert_result(results[i], type).id;
  }
  typed.finish(graph);
  return typed;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
