#pragma once

#include "formula/functions.hpp"
#include "formula/host.hpp"
#include "formula/kernel.hpp"
#include "formula/math/types.hpp"
#include "formula/value.hpp"
#include "shared/format/general.hpp"
#include "shared/format/one_axis.hpp"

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
/// So that a function such as `sigmoid` is a formula too.
template <>
inline constexpr Op source_of<AnyValue> = Op::input;
template <Op Source>
inline constexpr Op source_of<Parameter<Source>> = Source;

/// The two parts of one tensor.
template <Role Cut>
struct Parts {
  Value items[2];

  constexpr Parts(const Value& first, const Value& second) : items{first, second} {}
  constexpr const Value& operator[](int part) const { return items[part]; }
};

template <Role Cut>
inline constexpr Op source_of<Parts<Cut>> = Op::input;
template <Role Cut>
inline constexpr Role role_of<Parts<Cut>> = Cut;

/// Whether an entry of a table may have this type.
template <class T>
inline constexpr bool is_entry = std::is_same_v<T, Value> || part_count<T> == 2;

template <int Axis>
class Position : public Value {
  static_assert(Axis >= -25 && Axis < 25, "brctile: an Index takes an axis from -25 to 24");

 public:
  using Value::Value;
  constexpr Position(const Value& value) : Value(value) {}
};

template <int Axis>
inline constexpr Op source_of<Position<Axis>> = Op::input;
template <int Axis>
inline constexpr Role role_of<Position<Axis>> = Role::index;
template <int Axis>
inline constexpr int axis_of<Position<Axis>> = Axis;

}  // namespace detail::formula

/// An input that must have one element. It is read once for each core, and takes no tile.
using Scalar = detail::formula::Parameter<detail::formula::Op::scalar>;
/// A number that the kernel passes to `run`. It counts as a floating literal.
using Attribute = detail::formula::Parameter<detail::formula::Op::attribute>;
/// The same, as an integer literal.
using IntegerAttribute = detail::formula::Parameter<detail::formula::Op::integer_attribute>;

/// A tensor whose last axis is cut in two: `x[0]` is the first half, and `x[1]` the second. As a
/// formula's result, it is one output.
using Halves = detail::formula::Parts<detail::formula::Role::halves>;
/// The same, with the even elements of the last axis in `x[0]`, and the odd ones in `x[1]`.
using Pairs = detail::formula::Parts<detail::formula::Role::pairs>;
/// The element's position on an axis of the broadcast shape, as an int32. A negative axis counts
/// from the end. It is no tensor, and reads no memory.
template <int Axis>
using Index = detail::formula::Position<Axis>;

/// An input of int32 or int64, which names entries of a table. It broadcasts like any input. A
/// negative index reads zeros and writes nothing, and one past the last entry traps.
class RowIndex : public Value {
 public:
  /// Not public: only a formula's parameter can look an entry up.
  constexpr explicit RowIndex(const Value& parameter) : Value(parameter) {}
};

/// An input whose first axis is looked up. Its other axes are those of an entry, and broadcast.
/// `T` is `Value`, `Halves` or `Pairs`.
template <class T>
class RowTable {
  static_assert(detail::formula::is_entry<T>, "brctile: a RowTable has Value, Halves or Pairs");

 public:
  using Entry = T;

  /// Not public.
  constexpr RowTable(const T& entry, detail::BitSet operands)
      : entry_(entry), operands_(operands) {}

  constexpr T operator[](const RowIndex& index) const {
    detail::formula::look_up(operands_, index);
    return entry_;
  }

 private:
  T entry_;
  detail::BitSet operands_;
};

/// A result that is written to the entries of its output that `index` names. The others keep their
/// bytes. `T` is `Value`, `Halves` or `Pairs`.
template <class T>
struct AtRow {
  static_assert(detail::formula::is_entry<T>, "brctile: an AtRow has Value, Halves or Pairs");

  RowIndex index;
  T value;
};

namespace detail::formula {

template <>
inline constexpr Op source_of<RowIndex> = Op::input;
template <>
inline constexpr bool is_row_index<RowIndex> = true;

template <class T>
inline constexpr Op source_of<RowTable<T>> = Op::input;
template <class T>
inline constexpr Role role_of<RowTable<T>> = role_of<T>;
template <class T>
inline constexpr bool is_table<RowTable<T>> = true;
template <class T>
inline constexpr int outputs_of<RowTable<T>> = 0;

template <class T>
inline constexpr int outputs_of<AtRow<T>> = part_count<T>;
template <class T>
inline constexpr Role role_of<AtRow<T>> = role_of<T>;
template <class T>
inline constexpr bool is_table<AtRow<T>> = true;

}  // namespace detail::formula

/// The outputs of a formula that has several.
template <int Count>
struct Values {
  Value items[Count];

  constexpr const Value& operator[](int index) const { return items[index]; }
};

BRCTILE_END_NAMESPACE
