#pragma once

#include "formula/host.hpp"
#include "formula/kernel.hpp"
#include "formula/math/angles.hpp"
#include "formula/math/division.hpp"
#include "formula/math/exact.hpp"
#include "formula/math/hyperbolic.hpp"
#include "formula/math/logarithms.hpp"
#include "formula/math/networks.hpp"
#include "formula/math/power.hpp"
#include "formula/math/saturating.hpp"
#include "formula/math/types.hpp"
#include "formula/value.hpp"

// Opt-in: an operator as one constexpr function, which host and kernel both include. Calling the
// function on placeholders records a graph, from which the library derives the rest.

BRCTILE_BEGIN_NAMESPACE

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

BRCTILE_END_NAMESPACE
