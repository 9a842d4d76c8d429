#pragma once

#include <type_traits>

#include "expression.hpp"

// `Value` and its operators.

BRCTILE_BEGIN_NAMESPACE

namespace detail::formula {
struct Access;
}  // namespace detail::formula

namespace math {
/// A base of `Value`, so that argument-dependent lookup finds the functions of this namespace.
struct Argument {};
}  // namespace math

/// A tensor input of any shape that broadcasts, or anything that is computed from the inputs. A
/// number converts to one.
class Value : public math::Argument {
  using Op = detail::formula::Op;

  // Clang can use this in a constant expression only if it stands before the operators.
  template <class... Operands>
  static constexpr Value apply(Op op, const Operands&... operands) {
    return Value(
        detail::formula::combine(detail::formula::make_node(op, {}), operands.expression_...));
  }

 public:
  constexpr Value() : Value(0) {}
  template <class Literal, class = std::enable_if_t<std::is_arithmetic_v<Literal>>>
  constexpr Value(Literal literal)
      : expression_(detail::formula::leaf_expression(detail::formula::literal_node(literal))) {}

  friend constexpr Value operator+(const Value& a, const Value& b) { return apply(Op::add, a, b); }
  friend constexpr Value operator-(const Value& a, const Value& b) {
    return apply(Op::subtract, a, b);
  }
  friend constexpr Value operator*(const Value& a, const Value& b) {
    return apply(Op::multiply, a, b);
  }
  friend constexpr Value operator/(const Value& a, const Value& b) {
    return apply(Op::divide, a, b);
  }
  friend constexpr Value operator<(const Value& a, const Value& b) { return apply(Op::less, a, b); }
  friend constexpr Value operator<=(const Value& a, const Value& b) {
    return apply(Op::less_equal, a, b);
  }
  friend constexpr Value operator>(const Value& a, const Value& b) { return apply(Op::less, b, a); }
  friend constexpr Value operator>=(const Value& a, const Value& b) {
    return apply(Op::less_equal, b, a);
  }
  friend constexpr Value operator==(const Value& a, const Value& b) {
    return apply(Op::equal, a, b);
  }
  friend constexpr Value operator!=(const Value& a, const Value& b) {
    return apply(Op::not_equal, a, b);
  }
  friend constexpr Value operator&&(const Value& a, const Value& b) {
    return apply(Op::logical_and, a, b);
  }
  friend constexpr Value operator||(const Value& a, const Value& b) {
    return apply(Op::logical_or, a, b);
  }
  // Without these four, the conversion to bool below would let C++'s own && and || compete.
  template <class Literal, class = std::enable_if_t<std::is_arithmetic_v<Literal>>>
  friend constexpr Value operator&&(const Value& a, Literal b) {
    return a && Value(b);
  }
  template <class Literal, class = std::enable_if_t<std::is_arithmetic_v<Literal>>>
  friend constexpr Value operator&&(Literal a, const Value& b) {
    return Value(a) && b;
  }
  template <class Literal, class = std::enable_if_t<std::is_arithmetic_v<Literal>>>
  friend constexpr Value operator||(const Value& a, Literal b) {
    return a || Value(b);
  }
  template <class Literal, class = std::enable_if_t<std::is_arithmetic_v<Literal>>>
  friend constexpr Value operator||(Literal a, const Value& b) {
    return Value(a) || b;
  }
  friend constexpr Value operator&(const Value& a, const Value& b) {
    return apply(Op::bit_and, a, b);
  }
  friend constexpr Value operator|(const Value& a, const Value& b) {
    return apply(Op::bit_or, a, b);
  }
  friend constexpr Value operator^(const Value& a, const Value& b) {
    return apply(Op::bit_xor, a, b);
  }
  friend constexpr Value operator-(const Value& a) { return apply(Op::negate, a); }
  friend constexpr Value operator!(const Value& a) { return apply(Op::logical_not, a); }
  friend constexpr Value operator~(const Value& a) { return apply(Op::bit_not, a); }

  /// Turns `condition ? a : b` and `if (condition)` into an error that says what to write.
  template <class Bool, class = std::enable_if_t<std::is_same_v<Bool, bool>>>
  constexpr explicit operator Bool() const {
    static_assert(!std::is_same_v<Bool, bool>,
                  "brctile: a Value cannot decide ?: or if, because each element has its own "
                  "condition; write where(condition, a, b)");
    return false;
  }

  constexpr Value& operator+=(const Value& other) { return *this = *this + other; }
  constexpr Value& operator-=(const Value& other) { return *this = *this - other; }
  constexpr Value& operator*=(const Value& other) { return *this = *this * other; }
  constexpr Value& operator/=(const Value& other) { return *this = *this / other; }

 private:
  friend struct detail::formula::Access;

  constexpr explicit Value(const detail::formula::Expression& recorded) : expression_(recorded) {}

  detail::formula::Expression expression_;
};

namespace detail::formula {

/// The compiler's way into a `Value`.
struct Access {
  static constexpr Value value_of(const Expression& expression) { return Value(expression); }
  static constexpr const Expression& expression_of(const Value& value) { return value.expression_; }
};

/// What the functions of `math` take. A `Value` has to be converted to it. So a user's own function
/// of the same name that takes a `Value` is the better match, even if it is a template.
struct AnyValue : Value {
  template <class T, class = std::enable_if_t<std::is_convertible_v<const T&, Value>>>
  constexpr AnyValue(const T& value) : Value(value) {}
};

/// Records an operation. `node` is complete except for its operands.
template <class... Operands>
constexpr Value applied(const Node& node, const Operands&... operands) {
  return Access::value_of(combine(node, Access::expression_of(operands)...));
}

template <class... Operands>
constexpr Value applied(Op op, const Operands&... operands) {
  return formula::applied(make_node(op, {}), operands...);
}

}  // namespace detail::formula

namespace math {
// Each function here is a template. C++ prefers a plain function to a template, so a user's own
// function is also called where both need a conversion, as for a literal.
using detail::formula::AnyValue;

/// A count that is negative, or not below the width of the type, shifts all bits out.
template <class = void>
constexpr Value operator<<(const AnyValue& x, const AnyValue& count) {
  return applied(detail::formula::Op::shift_left, x, count);
}
/// A signed integer keeps its sign.
template <class = void>
constexpr Value operator>>(const AnyValue& x, const AnyValue& count) {
  return applied(detail::formula::Op::shift_right, x, count);
}

}  // namespace math

BRCTILE_END_NAMESPACE
