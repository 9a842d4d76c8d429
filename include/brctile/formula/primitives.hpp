#pragma once

#include <cstdint>

#include "../shared/program.hpp"

// The operations that a graph is made of. Every other function is written with these, in math/.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// How the `type` pass finds the type of an operation.
enum class Typing : std::uint8_t {
  leaf,
  function,    ///< It is replaced by its body.
  arithmetic,  ///< The operands' common type.
  bitwise,     ///< The same, but not for floats.
  extreme,     ///< The same, but an integer literal counts by its value.
  comparison,  ///< A bool. An integer literal counts by its value.
  choice,      ///< The common type of the last two operands. The first is a condition.
  logical,     ///< A bool, from operands that are converted to bool.
  real,        ///< A float32, from operands that are converted to float32.
  stated,      ///< The node says it.
  by_type,     ///< It is replaced by one of its operands, which the types decide.
};

/// Facts about an operation, as bits.
enum Trait : std::uint8_t {
  /// The low bits of an integer result depend only on the low bits of the operands.
  modular = 1,
  /// A chip's scalar unit can do it.
  on_scalar_unit = 2,
  /// It never rounds a float, so it gives the same bits in 16 bits as in 32.
  never_rounds = 4,
  /// It gives an integer or a bool back as it is.
  keeps_integers = 8,
  /// It takes integers only, and a divisor of 0 gives 0.
  divides_integers = 16,
};

struct Primitive {
  Op op;
  const char* name;  ///< As a user knows it.
  std::uint8_t operands;
  Typing typing;
  unsigned traits;
  /// The operation that gives the same result with its two operands swapped, if there is one.
  Op mirror;
  /// The operation that it is on bools. `copy` gives the operand, and `none` counts with 0 and 1.
  Op on_bools;
  const char* call;  ///< The AscendC call, if a chip has one.
  const char* call_with_number;
  const char* mode;  ///< The argument that selects it, if a call serves several operations.
};

// clang-format off
inline constexpr Primitive primitives[] = {
    {Op::input, "an input", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    {Op::scalar, "a scalar", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    {Op::attribute, "an attribute", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    {Op::integer_attribute, "an attribute", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    {Op::real, "a literal", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    {Op::integer, "a literal", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    // A function has its own name and count of operands.
    {Op::function, "a function", 0, Typing::function, 0, Op::none, Op::none, "", "", ""},

    {Op::add, "+", 2, Typing::arithmetic, modular | on_scalar_unit, Op::add, Op::none, "Add", "Adds", ""},
    {Op::subtract, "-", 2, Typing::arithmetic, modular | on_scalar_unit, Op::none, Op::none, "Sub", "", ""},
    {Op::multiply, "*", 2, Typing::arithmetic, modular | on_scalar_unit, Op::multiply, Op::bit_and, "Mul", "Muls", ""},
    {Op::divide, "/", 2, Typing::real, on_scalar_unit, Op::none, Op::none, "Div", "Divs", ""},
    // The same, and correctly rounded on every chip. A chip's plain Div may be off by 1 ULP, and may take a subnormal number for 0.
    {Op::exact_divide, "/", 2, Typing::real, 0, Op::none, Op::none, "Div<0 ULP>", "", ""},
    {Op::negate, "-", 1, Typing::arithmetic, modular | never_rounds, Op::none, Op::none, "", "", ""},
    {Op::minimum, "minimum", 2, Typing::extreme, on_scalar_unit | never_rounds, Op::minimum, Op::bit_and, "Min", "Mins", ""},
    {Op::maximum, "maximum", 2, Typing::extreme, on_scalar_unit | never_rounds, Op::maximum, Op::bit_or, "Max", "Maxs", ""},
    {Op::abs, "abs", 1, Typing::arithmetic, never_rounds, Op::none, Op::copy, "Abs", "", ""},
    {Op::sqrt, "sqrt", 1, Typing::real, 0, Op::none, Op::none, "Sqrt", "", ""},
    {Op::exp, "exp", 1, Typing::real, 0, Op::none, Op::none, "Exp", "", ""},
    {Op::log, "log", 1, Typing::real, 0, Op::none, Op::none, "Ln", "", ""},
    {Op::floor, "floor", 1, Typing::arithmetic, keeps_integers, Op::none, Op::copy, "Cast", "", "CAST_FLOOR"},
    {Op::ceil, "ceil", 1, Typing::arithmetic, keeps_integers, Op::none, Op::copy, "Cast", "", "CAST_CEIL"},
    {Op::trunc, "trunc", 1, Typing::arithmetic, keeps_integers, Op::none, Op::copy, "Cast", "", "CAST_TRUNC"},
    {Op::round, "round", 1, Typing::arithmetic, keeps_integers, Op::none, Op::copy, "Cast", "", "CAST_RINT"},

    {Op::quotient, "trunc_divide", 2, Typing::arithmetic, divides_integers, Op::none, Op::none, "Div", "", ""},
    {Op::floored_quotient, "floor_divide", 2, Typing::arithmetic, divides_integers, Op::none, Op::none, "", "", ""},
    {Op::remainder, "fmod", 2, Typing::arithmetic, divides_integers, Op::none, Op::none, "", "", ""},

    // A formula records `a > b` as `b < a`.
    {Op::less, "a comparison", 2, Typing::comparison, on_scalar_unit | never_rounds, Op::greater, Op::less, "Compare", "Compares", "LT"},
    {Op::less_equal, "a comparison", 2, Typing::comparison, on_scalar_unit | never_rounds, Op::greater_equal, Op::less_equal, "Compare", "Compares", "LE"},
    {Op::greater, "a comparison", 2, Typing::comparison, on_scalar_unit | never_rounds, Op::less, Op::greater, "Compare", "Compares", "GT"},
    {Op::greater_equal, "a comparison", 2, Typing::comparison, on_scalar_unit | never_rounds, Op::less_equal, Op::greater_equal, "Compare", "Compares", "GE"},
    {Op::equal, "==", 2, Typing::comparison, on_scalar_unit | never_rounds, Op::equal, Op::equal, "Compare", "Compares", "EQ"},
    {Op::not_equal, "!=", 2, Typing::comparison, on_scalar_unit | never_rounds, Op::not_equal, Op::bit_xor, "Compare", "Compares", "NE"},

    {Op::logical_and, "&&", 2, Typing::logical, 0, Op::logical_and, Op::bit_and, "", "", ""},
    {Op::logical_or, "||", 2, Typing::logical, 0, Op::logical_or, Op::bit_or, "", "", ""},
    {Op::logical_not, "!", 1, Typing::logical, 0, Op::none, Op::bit_not, "", "", ""},
    {Op::bit_and, "&", 2, Typing::bitwise, modular | on_scalar_unit, Op::bit_and, Op::bit_and, "And", "", ""},
    {Op::bit_or, "|", 2, Typing::bitwise, modular | on_scalar_unit, Op::bit_or, Op::bit_or, "Or", "", ""},
    {Op::bit_xor, "^", 2, Typing::bitwise, modular, Op::bit_xor, Op::bit_xor, "", "", ""},
    {Op::bit_not, "~", 1, Typing::bitwise, modular | on_scalar_unit, Op::none, Op::bit_not, "Not", "", ""},
    // A signed integer keeps its sign when it is shifted right. A count that is negative, or past the width, shifts all bits out.
    {Op::shift_left, "<<", 2, Typing::bitwise, on_scalar_unit, Op::none, Op::none, "ShiftLeft", "ShiftLeft", ""},
    {Op::shift_right, ">>", 2, Typing::bitwise, on_scalar_unit, Op::none, Op::none, "ShiftRight", "ShiftRight", ""},
    {Op::where, "where", 3, Typing::choice, modular | on_scalar_unit | never_rounds, Op::none, Op::where, "Select", "Select", ""},
    {Op::if_floating, "if_floating", 3, Typing::by_type, 0, Op::none, Op::none, "", "", ""},
    {Op::if_floating_output, "if_floating_output", 2, Typing::by_type, 0, Op::none, Op::none, "", "", ""},

    // The same bits as another type of the same size.
    {Op::bit_cast, "bit_cast", 1, Typing::stated, 0, Op::none, Op::none, "", "", ""},
    // The same value as another type. Integers wrap. A float is rounded to even, and saturates.
    {Op::convert, "cast", 1, Typing::stated, 0, Op::none, Op::none, "", "", ""},
    // A chip's own conversions, in which integers saturate too.
    {Op::exact_cast, "a cast", 1, Typing::stated, 0, Op::none, Op::none, "Cast", "", "CAST_NONE"},
    {Op::rounding_cast, "a cast", 1, Typing::stated, 0, Op::none, Op::none, "Cast", "", "CAST_RINT"},
    {Op::away_cast, "a cast", 1, Typing::stated, 0, Op::none, Op::none, "Cast", "", "CAST_ROUND"},
    // To float16, with the last digit set if digits are lost. A second rounding then is as exact as one alone.
    {Op::odd_cast, "a cast", 1, Typing::stated, 0, Op::none, Op::none, "Cast", "", "CAST_ODD"},
    // The two int32 that a 64-bit integer is made of.
    {Op::low_half, "a split", 1, Typing::stated, 0, Op::none, Op::none, "GatherMask", "", "1"},
    {Op::high_half, "a split", 1, Typing::stated, 0, Op::none, Op::none, "GatherMask", "", "2"},
    // Fills a tile with a number, and copies a tile.
    {Op::duplicate, "a fill", 1, Typing::stated, 0, Op::none, Op::none, "Duplicate", "", ""},
    {Op::copy, "a copy", 1, Typing::stated, 0, Op::none, Op::none, "Or", "", ""},
    // The first element of a buffer, as a number.
    {Op::first_lane, "a read", 1, Typing::stated, 0, Op::none, Op::none, "GetValue", "", ""},
    // One value for each row. A sum adds neighbours in pairs, then neighbouring pairs, and so on.
    {Op::row_sum, "row_sum or row_mean", 1, Typing::real, 0, Op::none, Op::none, "BlockReduceSum", "", ""},
    {Op::row_max, "row_max", 1, Typing::real, 0, Op::none, Op::none, "BlockReduceMax", "", ""},
    {Op::row_min, "row_min", 1, Typing::real, 0, Op::none, Op::none, "BlockReduceMin", "", ""},
    {Op::row_length, "a row's length", 0, Typing::leaf, 0, Op::none, Op::none, "", "", ""},
    // Gives each repeat of a tile a block that is filled with the value of its row.
    {Op::spread, "a row's value", 1, Typing::stated, 0, Op::none, Op::none, "Brcb", "", ""},
};
// clang-format on

/// Finds the row of a table by its `op`, without a search.
template <class Row>
class ByOp {
 public:
  template <int Count>
  constexpr explicit ByOp(const Row (&table)[Count]) {
    for (const Row& row : table) {
      rows_[static_cast<int>(row.op)] = row;
    }
  }

  /// A default row for an operation that has no row.
  constexpr const Row& operator[](Op op) const { return rows_[static_cast<int>(op)]; }

 private:
  Row rows_[1 + sizeof primitives / sizeof primitives[0]]{};
};

inline constexpr ByOp<Primitive> primitive_of{primitives};

constexpr bool has_trait(Op op, Trait trait) { return (primitive_of[op].traits & trait) != 0; }

constexpr bool is_input_source(Op source) { return source == Op::input || source == Op::scalar; }

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
