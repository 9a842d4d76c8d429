#pragma once

#include "basic.hpp"

// Casts, and formulas that depend on their types.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

constexpr Value stated(Op op, const Value& x, DType dtype) {
  Node node = make_node(op, type_for(dtype));
  node.integer = static_cast<int>(dtype);
  return applied(node, x);
}

}  // namespace detail::formula

namespace math {

/// To an integer type, a float is rounded towards zero and saturates, and a NaN gives 0. An integer
/// wraps around.
template <class = void>
constexpr Value cast(const AnyValue& x, DType dtype) {
  using namespace detail::formula;
  return stated(Op::convert, is_integer(type_for(dtype)) ? bodies::whole(Op::trunc, x) : Value(x),
                dtype);
}

/// The same bits as another type of the same size.
template <class = void>
constexpr Value bit_cast(const AnyValue& x, DType dtype) {
  return stated(detail::formula::Op::bit_cast, x, dtype);
}

/// `for_floats` if `x` has a floating type, and else `otherwise`. Only that one is computed.
template <class = void>
constexpr Value if_floating(const AnyValue& x, const AnyValue& for_floats,
                            const AnyValue& otherwise) {
  return applied(detail::formula::Op::if_floating, x, for_floats, otherwise);
}

/// The same, by the type of the first output. It is `for_floats` if the problem names no outputs.
template <class = void>
constexpr Value if_floating_output(const AnyValue& for_floats, const AnyValue& otherwise) {
  return applied(detail::formula::Op::if_floating_output, for_floats, otherwise);
}

}  // namespace math

BRCTILE_END_NAMESPACE
