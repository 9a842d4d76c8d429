#pragma once

#include <cstdint>

#include "typing/interval.hpp"
#include "value.hpp"

// What a row of the list in functions.hpp says about a function.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

using Real = long double;

inline constexpr Interval all_floats{-__builtin_inf(), __builtin_inf()};

/// The largest error in float32, while the operands lie in these ranges.
struct Accuracy {
  double ulps;
  Interval x = all_floats;
  Interval y = all_floats;
};

/// Facts about a function, as bits.
enum FunctionTrait : std::uint8_t {
  /// A formula records the primitives of its body, for operands of any type. Any other function is
  /// recorded as one node, which the `type` pass replaces with the body.
  in_place = 1,
  /// It has a body for integers. Without one, integers are converted to float32.
  takes_integers = 2,
  /// The least change of its first operand can change the result by a whole step.
  has_steps = 4,
  /// Its operands are a dividend and a divisor.
  divides = 8,
  /// Its operands are a base and an exponent.
  is_power = 16,
  /// It reads the sign bit of its second operand, also that of a NaN.
  reads_sign = 32,
  /// Its `accuracy` holds only for results of 1e-30 or more.
  loses_tiny_results = 64,
  /// It gives one value for each row. Its `meaning` is that for a row of one element.
  along_rows = 128,
};

/// A function ignores the operands that it does not have.
struct Function {
  const char* name;
  int operands;
  /// What it means on floats. The checks compare that with the reference, and no kernel calls it.
  Real (*meaning)(Real x, Real y, Real z);
  /// Unless the function is recorded `in_place`, this gets operands of type float32.
  Value (*body)(const Value& x, const Value& y, const Value& z);
  Accuracy accuracy;
  unsigned traits = 0;
  Value (*integer_body)(const Value& x, const Value& y) = nullptr;
  /// Beyond this size of its first operand, a result has no correct digits.
  double range = __builtin_inf();
};

/// Whether a node is a function that has the trait.
constexpr bool calls(const Node& node, FunctionTrait trait) {
  return node.op == Op::function && (node.function->traits & trait) != 0;
}

/// Records a call.
constexpr Value called(const Function& function, const Value& x, const Value& y = {},
                       const Value& z = {}) {
  if ((function.traits & in_place) != 0) {
    return function.body(x, y, z);
  }
  Node node = make_node(Op::function, {});
  node.function = &function;
  return function.operands == 1 ? applied(node, x) : applied(node, x, y);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
