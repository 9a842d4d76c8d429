#pragma once

#include <cstdint>
#include <type_traits>

#include "device/tiling_data.hpp"
#include "device/type_lists.hpp"
#include "formula/graph.hpp"
#include "formula/host.hpp"
#include "formula/kernel.hpp"

// Opt-in: an operator as one constexpr function, which host and kernel both include. Calling the
// function on placeholders records a graph, from which the library derives the rest.

BRCTILE_BEGIN_NAMESPACE

/// A tensor input of any shape that broadcasts, or anything that is computed from the inputs. A
/// number converts to one.
class Value {
  using Op = detail::formula::Op;

 public:
  constexpr Value() : Value(0) {}
  template <class Literal, class = std::enable_if_t<std::is_arithmetic_v<Literal>>>
  constexpr Value(Literal literal) : expression_(detail::formula::literal_expression(literal)) {}

  // Not part of the public interface.
  constexpr explicit Value(const detail::formula::Expression& recorded) : expression_(recorded) {}
  [[nodiscard]] constexpr const detail::formula::Expression& internal() const {
    return expression_;
  }
  template <class... Operands>
  static constexpr Value internal_apply(Op op, const Operands&... operands) {
    return Value(detail::formula::combine(op, operands.expression_...));
  }

  friend constexpr Value operator+(const Value& a, const Value& b) {
    return internal_apply(Op::add, a, b);
  }
  friend constexpr Value operator-(const Value& a, const Value& b) {
    return internal_apply(Op::subtract, a, b);
  }
  friend constexpr Value operator*(const Value& a, const Value& b) {
    return internal_apply(Op::multiply, a, b);
  }
  friend constexpr Value operator/(const Value& a, const Value& b) {
    return internal_apply(Op::divide, a, b);
  }
  friend constexpr Value operator<(const Value& a, const Value& b) {
    return internal_apply(Op::less, a, b);
  }
  friend constexpr Value operator<=(const Value& a, const Value& b) {
    return internal_apply(Op::less_equal, a, b);
  }
  friend constexpr Value operator>(const Value& a, const Value& b) {
    return internal_apply(Op::less, b, a);
  }
  friend constexpr Value operator>=(const Value& a, const Value& b) {
    return internal_apply(Op::less_equal, b, a);
  }
  friend constexpr Value operator==(const Value& a, const Value& b) {
    return internal_apply(Op::equal, a, b);
  }
  friend constexpr Value operator!=(const Value& a, const Value& b) {
    return internal_apply(Op::not_equal, a, b);
  }
  friend constexpr Value operator&&(const Value& a, const Value& b) {
    return internal_apply(Op::logical_and, a, b);
  }
  friend constexpr Value operator||(const Value& a, const Value& b) {
    return internal_apply(Op::logical_or, a, b);
  }
  friend constexpr Value operator&(const Value& a, const Value& b) {
    return internal_apply(Op::bit_and, a, b);
  }
  friend constexpr Value operator|(const Value& a, const Value& b) {
    return internal_apply(Op::bit_or, a, b);
  }
  friend constexpr Value operator^(const Value& a, const Value& b) {
    return internal_apply(Op::bit_xor, a, b);
  }
  friend constexpr Value operator-(const Value& a) { return internal_apply(Op::negate, a); }
  friend constexpr Value operator!(const Value& a) { return internal_apply(Op::logical_not, a); }
  friend constexpr Value operator~(const Value& a) { return internal_apply(Op::bit_not, a); }

  constexpr Value& operator+=(const Value& other) { return *this = *this + other; }
  constexpr Value& operator-=(const Value& other) { return *this = *this - other; }
  constexpr Value& operator*=(const Value& other) { return *this = *this * other; }
  constexpr Value& operator/=(const Value& other) { return *this = *this / other; }

 private:
  detail::formula::Expression expression_;
};

namespace detail::formula {

/// A `Value` that says, as a formula's parameter, where it comes from.
template <Op Source>
class Parameter : public Value {
 public:
  using Value::Value;
  constexpr Parameter(const Value& value) : Value(value) {}
};

template <>
inline constexpr Op source_of<Value> = Op::input;
template <Op Source>
inline constexpr Op source_of<Parameter<Source>> = Source;

}  // namespace detail::formula

/// An input that must have one element. It is read once for each core, and takes no tile.
using Scalar = detail::formula::Parameter<detail::formula::Op::scalar>;
/// A number that the kernel passes to `run`. It counts as a floating literal.
using Attribute = detail::formula::Parameter<detail::formula::Op::attribute>;
/// The same, as an integer literal.
using IntegerAttribute = detail::formula::Parameter<detail::formula::Op::integer_attribute>;

/// The outputs of a formula that has several.
template <int Count>
struct Values {
  Value items[Count];

  constexpr const Value& operator[](int index) const { return items[index]; }
};

constexpr Value abs(const Value& a) { return Value::internal_apply(detail::formula::Op::abs, a); }
constexpr Value sqrt(const Value& a) { return Value::internal_apply(detail::formula::Op::sqrt, a); }
constexpr Value exp(const Value& a) { return Value::internal_apply(detail::formula::Op::exp, a); }
constexpr Value log(const Value& a) { return Value::internal_apply(detail::formula::Op::log, a); }
constexpr Value floor(const Value& a) {
  return Value::internal_apply(detail::formula::Op::floor, a);
}
constexpr Value ceil(const Value& a) { return Value::internal_apply(detail::formula::Op::ceil, a); }
constexpr Value trunc(const Value& a) {
  return Value::internal_apply(detail::formula::Op::trunc, a);
}
constexpr Value erf(const Value& a) { return Value::internal_apply(detail::formula::Op::erf, a); }
constexpr Value tanh(const Value& a) { return Value::internal_apply(detail::formula::Op::tanh, a); }
constexpr Value sigmoid(const Value& a) {
  return Value::internal_apply(detail::formula::Op::sigmoid, a);
}

/// Passes `a` on where the condition holds, and else `b`, unchanged.
constexpr Value where(const Value& condition, const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::where, condition, a, b);
}

/// These two pass a NaN on.
constexpr Value minimum(const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::minimum, a, b);
}
constexpr Value maximum(const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::maximum, a, b);
}

/// The remainder, with the sign of `a`.
constexpr Value fmod(const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::fmod, a, b);
}

/// The quotient, rounded down. For integers it is exact.
constexpr Value floor_divide(const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::floor_divide, a, b);
}

/// The quotient, rounded towards zero. For integers it is exact.
constexpr Value trunc_divide(const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::trunc_divide, a, b);
}

/// On integers, the exponent has to be a literal that is not negative.
constexpr Value pow(const Value& a, const Value& b) {
  return Value::internal_apply(detail::formula::Op::pow, a, b);
}

BRCTILE_END_NAMESPACE
