#pragma once

#include <cstdint>

#include "value.hpp"

// A function that is no primitive. A formula records one node for it, and the `type` pass replaces
// that node with the function's definition.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A function of one operand ignores the second.
using Definition = Value (*)(const Value& a, const Value& b);

struct Function {
  const char* name;
  /// As `Primitive::frozen`, and from the same series of numbers.
  std::uint8_t frozen;
  /// What it means, for `sim::check` to tell rounding from a mistake. No kernel calls it.
  long double (*meaning)(long double a, long double b);
  Definition on_floats;  ///< It gets operands of type float32.
  /// Null if integers are converted to float32.
  Definition on_integers = nullptr;
};

template <class... Operands>
constexpr Value called(const Function& function, const Operands&... operands) {
  Node node = make_node(Op::function, {});
  node.function = &function;
  return formula::applied(node, operands...);
}

// What a definition may use beyond the public functions.

/// The literal that an operand of a definition is, or null.
constexpr const Node* literal_in(const Value& value) {
  const Expression& expression = Access::expression_of(value);
  const Node& node = expression.graph->nodes[expression.node];
  return is_literal(node) ? &node : nullptr;
}

/// For a case that a definition cannot compute. `make_plan` then refuses the function.
constexpr Value unsupported(const Value& operand) {
  Access::expression_of(operand).graph->refuse(Errc::formula_unsupported, {});
  return operand;
}

constexpr Value bits_of(const Value& real) {
  return applied(make_node(Op::bit_cast, uint32), real);
}
constexpr Value real_of(const Value& bits) {
  return applied(make_node(Op::bit_cast, float32), bits);
}

/// A 16-bit input stays in 16 bits for as long as that is exact. A definition that needs it in
/// float32 anyway saves a cast by saying so first.
constexpr Value in_float32(const Value& real) { return real_of(real); }

/// The bits of a float with the lowest `count` set to 0.
constexpr Value bits_above(const Value& real, int count) {
  return applied(Op::shift_left, applied(Op::shift_right, bits_of(real), Value(count)),
                 Value(count));
}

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

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
