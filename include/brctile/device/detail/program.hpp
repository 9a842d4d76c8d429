#pragma once

#include <cstdint>

#include "../tiling_data.hpp"
#include "../type_lists.hpp"

// A formula after lowering: the steps that the kernel unrolls. formula/ makes programs, and this
// file is all that the kernel side knows of it.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

enum class Kind : std::uint8_t {
  other,  ///< No type yet, or one that formulas do not take.
  signed_integer,
  unsigned_integer,
  ieee_float,
  brain_float,
  boolean,  ///< A byte in memory.
  mask,     ///< A bit for each element, as Compare writes it.
};

struct Type {
  Kind kind = Kind::other;
  std::uint8_t bytes = 0;
};

enum class Call : std::uint8_t {
  // These run on the scalar unit if all their operands are numbers.
  add,
  sub,
  mul,
  div,
  max,
  min,
  bit_and,
  bit_or,
  bit_not,
  compare,
  select,
  cast,
  // These always run on the vector unit.
  abs,
  sqrt,
  exp,
  ln,
  shift_left,
  shift_right,
  duplicate,
  copy,
  // These start a number; `Step::mode` says which.
  literal,
  scalar_input,
  attribute,
};

/// The values of AscendC's CMPMODE and RoundMode.
enum Comparison : std::uint8_t { less, greater, equal, less_equal, greater_equal, not_equal };
enum Rounding : std::uint8_t { exact, to_nearest, downwards, upwards, towards_zero = 5 };

enum class Store : std::uint8_t {
  none,
  number,  ///< One value for the whole launch, in a scalar register.
  input,
  output,
  temporary,
  unplaced,  ///< A vector that has no buffer yet.
};

struct Place {
  Store store = Store::none;
  std::uint8_t index = 0;
};

struct Step {
  Call call{};
  std::uint8_t mode = 0;
  Type type{};  ///< Of the operands.
  Type result{};
  Place target{};
  Place operands[3]{};  ///< Select has its mask last.
  bool waits = false;   ///< It depends on a call since the last barrier.
};

/// Every floating number is held as a float, and every other as 64 bits.
struct Number {
  float real;
  std::int64_t integer;
};

inline constexpr int max_steps = 250;
inline constexpr int max_literals = 64;
inline constexpr int max_attributes = 8;

template <auto Formula, class Inputs, class Outputs>
struct Kernel;

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
