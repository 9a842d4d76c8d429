#pragma once

#include <cstdint>

#include "value.hpp"

// A function that is no primitive. A formula records one node for it, and the `type` pass replaces
// that node with the function's definition.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A function of one operand ignores the second.
using Definition = Value (*)(const Value& a, const Value& b);

using Real = long double;

struct Function {
  const char* name;
  /// As `Primitive::frozen`, and from the same series of numbers.
  std::uint8_t frozen;
  /// What it means on floats. The checks compare that with the reference, and no kernel calls it.
  Real (*meaning)(Real a, Real b);
  Definition on_floats;  ///< It gets operands of type float32.
  Definition on_integers;
  /// If not, integers are converted to float32. GCC 7.3 cannot always compare the address of a
  /// function with null in a constant expression.
  bool takes_integers;
  /// Whether the least change of its first operand can change the result by a whole step.
  bool has_steps = false;
  /// Beyond this size of its first operand, a result has no correct digits.
  double range = __builtin_inf();

  constexpr Function(const char* known_as, std::uint8_t number, Real (*exact)(Real, Real),
                     Definition for_floats)
      : Function(known_as, number, exact, for_floats, for_floats) {
    takes_integers = false;
  }
  constexpr Function(const char* known_as, std::uint8_t number, Real (*exact)(Real, Real),
                     Definition for_floats, Definition for_integers)
      : name(known_as),
        frozen(number),
        meaning(exact),
        on_floats(for_floats),
        on_integers(for_integers),
        takes_integers(true) {}
};

constexpr Function with_steps(Function function) {
  function.has_steps = true;
  return function;
}

constexpr Function with_range(double range, Function function) {
  function.range = range;
  return function;
}

template <class... Operands>
constexpr Value called(const Function& function, const Operands&... operands) {
  Node node = make_node(Op::function, {});
  node.function = &function;
  return formula::applied(node, operands...);
}

// What a definition may use beyond the public functions.

/// An operand of a definition. If it is a literal, the definition may look at its value.
constexpr Node node_of(const Value& value) {
  const Expression& expression = Access::expression_of(value);
  return expression.graph->nodes[expression.node];
}

/// The integer type of an operand of a definition. It is of kind `other` if the operand takes the
/// type of a tensor that it meets.
constexpr Type type_in(const Value& value) {
  return is_literal(node_of(value)) ? Type{} : node_of(value).type;
}

/// Unlike `cast`, it rounds a float to the nearest integer.
constexpr Value converted(const Value& x, Type type) {
  return applied(make_node(Op::convert, type), x);
}

constexpr Value bits_of(const Value& real, Type type = uint32) {
  return applied(make_node(Op::bit_cast, type), real);
}
constexpr Value real_of(const Value& bits) {
  return applied(make_node(Op::bit_cast, float32), bits);
}

/// A 16-bit input stays in 16 bits for as long as that is exact. A definition that needs it in
/// float32 anyway saves a cast by saying so first.
constexpr Value in_float32(const Value& real) { return real_of(real); }

/// The bits of a float with the lowest `count` set to 0.
constexpr Value bits_above(const Value& real, int count) { return bits_of(real) >> count << count; }

/// The top 12 of a float's 24 digits. The product of two such numbers is exact.
constexpr Value leading_digits(const Value& x) { return real_of(bits_above(x, 12)); }

/// A chip's Div may take a subnormal operand for 0, so small operands are raised first. `longer` is
/// the larger of their sizes.
constexpr Value lifted_quotient(const Value& a, const Value& b, const Value& longer) {
  const Value lift = where(longer < 0x1p60, 0x1p64, 1.0);
  return a * lift / (b * lift);
}

/// The chip's own Ln, which may take a subnormal number for 0.
constexpr Value log_of_normal(const Value& x) { return applied(Op::log, x); }

/// `x` with the sign bit of `sign` added to its own.
constexpr Value with_sign_of(const Value& x, const Value& sign) {
  return real_of(bits_of(x) | bits_above(sign, 31));
}

/// `Op::trunc` or `Op::round`, where the sign of a zero does not matter. That saves calls.
constexpr Value whole(Op rounding, const Value& x) {
  Node node = make_node(rounding, {});
  node.marks = any_zero;
  return applied(node, x);
}

/// 2 to the power of an int32 from -126 to 127.
constexpr Value two_to(const Value& exponent) { return real_of((exponent + 127) << 23); }

constexpr Value clamped(const Value& x, double limit) { return maximum(minimum(x, limit), -limit); }

/// Horner's rule, from the highest coefficient down.
template <int Count>
constexpr Value polynomial(const Value& x, const double (&coefficients)[Count]) {
  Value sum = x * coefficients[0] + coefficients[1];
  for (int i = 2; i < Count; ++i) {
    sum = sum * x + coefficients[i];
  }
  return sum;
}

inline constexpr double infinity = __builtin_inf();
inline constexpr double not_a_number = __builtin_nan("");

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
