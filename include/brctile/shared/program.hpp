#pragma once

#include <cstdint>
#include <type_traits>

#include "../base/annotation.hpp"
#include "../base/limits.hpp"
#include "../base/ranges.hpp"
#include "type_lists.hpp"

// A formula after lowering: a list of stages, whose steps the kernel unrolls. formula/ makes
// programs, and this file is all that device/ knows of them.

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
  // The floats of 8 bits.
  e4m3,
  e5m2,
  hifloat,
};

// The compiler keeps thousands of the structs in this file. They have no default values, so that an
// array of them costs nothing in a constant expression until it is filled.

struct Type {
  Kind kind;
  std::uint8_t bytes;
};

/// The kernel's headers add the vendor's floats of 16 and 8 bits.
template <class T>
inline constexpr Type type_of{std::is_same_v<T, bool>    ? Kind::boolean
                              : std::is_same_v<T, float> ? Kind::ieee_float
                              : !std::is_integral_v<T>   ? Kind::other
                              : std::is_signed_v<T>      ? Kind::signed_integer
                                                         : Kind::unsigned_integer,
                              sizeof(T)};

/// The types in an `In` or an `Out`.
template <class Types>
struct TypesOf;
template <template <class...> class List, class... Elements>
struct TypesOf<List<Elements...>> {
  static constexpr int count = sizeof...(Elements);
  static constexpr Type types[count + 1] = {type_of<Elements>..., {}};
};

/// formula/primitives.hpp has a row for each. Their order means nothing.
enum class Op : std::uint8_t {
  none,
  input,
  scalar,
  attribute,
  integer_attribute,
  real,
  integer,
  function,
  add,
  subtract,
  multiply,
  divide,
  exact_divide,
  negate,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  logical_not,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  shift_left,
  shift_right,
  where,
  if_floating,
  if_floating_output,
  minimum,
  maximum,
  abs,
  sqrt,
  exp,
  log,
  floor,
  ceil,
  trunc,
  round,
  quotient,
  floored_quotient,
  remainder,
  bit_cast,
  convert,
  exact_cast,
  rounding_cast,
  away_cast,
  low_half,
  high_half,
  duplicate,
  copy,
  first_lane,
  odd_cast,
  row_sum,
  row_max,
  row_min,
  row_length,
  spread,
};

BRCTILE_DETAIL_SHARED bool is_reduction(Op op) {
  return op == Op::row_sum || op == Op::row_max || op == Op::row_min;
}

/// Whether the call is a Cast. One from float32 to float32 rounds to a whole number.
BRCTILE_DETAIL_SHARED bool is_cast(Op op) {
  return op == Op::exact_cast || op == Op::rounding_cast || op == Op::away_cast ||
         op == Op::odd_cast || op == Op::round || op == Op::floor || op == Op::ceil ||
         op == Op::trunc;
}

enum class Store : std::uint8_t {
  none,
  number,  ///< One value for the whole launch, in a scalar register.
  input,
  output,
  temporary,
  /// One repeat, for a vector call that works out a number. In a formula with rows, it is large
  /// enough for one value of each row.
  small,
  staged,   ///< An input before its broadcast.
  partial,  ///< Where a register loop leaves a reduction's result for each turn.
};

/// The calls on small buffers work on this many elements, which is a whole byte of a mask.
inline constexpr std::uint32_t small_elems = 8;

/// The most values that an input's stage hands on.
inline constexpr int max_results = 4;

struct Place {
  Store store;
  /// Not 0 for a result of an input's stage. If that input is hoisted, the value lies in a buffer
  /// of the input's load instead.
  std::uint8_t result;
  std::uint16_t index;
};

constexpr Place place_in(Store store, int index) {
  return {store, 0, static_cast<std::uint16_t>(index)};
}

/// It compares one number, because GCC 7.3 merges comparisons of neighbouring bytes wrongly.
constexpr bool is_same_place(Place a, Place b) {
  return ((static_cast<int>(a.store) ^ static_cast<int>(b.store)) | (a.result ^ b.result) |
          (a.index ^ b.index)) == 0;
}

// `Place::result` counts the results of all inputs from 1.
BRCTILE_DETAIL_SHARED std::uint8_t result_number(int input, int result) {
  return static_cast<std::uint8_t>(1 + input * max_results + result);
}
BRCTILE_DETAIL_SHARED int input_of_result(int number) { return (number - 1) / max_results; }

/// Every floating number is held as a float, and every other as 64 bits.
struct Number {
  float real;
  std::int64_t integer;
};

struct Step {
  Op op;
  Type type;  ///< Of the operands.
  Type result;
  Place target;
  Place operands[3];       ///< Select has its mask last.
  bool waits;              ///< It depends on a call since the last barrier.
  std::uint16_t last_use;  ///< The last step that reads its result.
  BitSet inputs;           ///< Those whose stages run it.
  BitSet spared_by;        ///< The same if no other stage needs its result, and else empty.
  /// A literal's value, or in `integer` the index of a scalar input or of an attribute.
  Number number;
  BitSet idle_passes;  ///< Those that can do without it, if a row is in pieces.
  bool is_per_row;     ///< It gives one element for each row of the tile.
  std::int8_t spread;  ///< The operand that `Op::spread` has written, or -1.
};

/// Whether a step needs to know the rows of its tile.
BRCTILE_DETAIL_SHARED bool is_row_step(Op op, int spread) {
  return is_reduction(op) || op == Op::spread || spread >= 0;
}

/// Whether a tile leaves a step out, because all stages that need it ran before their broadcasts.
BRCTILE_DETAIL_SHARED bool is_spared(BitSet spared_by, BitSet hoisted) {
  return spared_by != 0 && (spared_by & ~hoisted) == 0;
}

/// The UB that a program needs, besides its inputs and outputs.
struct Buffers {
  int temporaries;
  std::uint8_t temporary_bytes[max_temporaries];  ///< For each element.
  int small_buffers;                              ///< They share one more temporary.
  std::int32_t reserved_bytes;                    ///< UB that has to stay free.
};

/// What a program asks of the tile loop, if a row is in pieces.
struct LongRows {
  int passes;
  int reductions;                  ///< Their results lie in the first small buffers.
  BitSet idle_passes[max_inputs];  ///< For each input, as in `Step`.
};

/// How often a value is computed.
enum class Level : std::uint8_t {
  launch,   ///< Once on each core.
  input,    ///< Once for each element of one input, if the plan hoists that input.
  row,      ///< Once for each row. These steps stand between those of the element stage.
  element,  ///< Once for each element of the outputs.
};

/// The steps that run together at one level. To *hoist* an input is to run its stage before its
/// broadcast, and the plan decides that after the kernel was compiled. So the element stage has the
/// steps of the inputs' stages too, and leaves out those of the hoisted inputs.
struct Stage {
  Level level;
  // For an input's stage, which runs only the steps that have this input in `Step::inputs`.
  std::uint8_t input;
  std::uint8_t results;
  std::uint8_t result_bytes;  ///< Of an element.
  // Its range of the program's steps.
  int first;
  int end;
};

/// In the order in which they run.
struct Stages {
  int stage_count;
  Stage stages[max_inputs + 2];
};

/// It has no steps and no results if the program has no such stage.
BRCTILE_DETAIL_SHARED Stage stage_of(const Stages& program, Level level, std::uint32_t input = 0) {
  for (int i = 0; i < program.stage_count; ++i) {
    if (program.stages[i].level == level) {  // Not with &&, which GCC 7.3 merges wrongly.
      if (program.stages[i].input == input) {
        return program.stages[i];
      }
    }
  }
  return {};
}

/// A kernel unrolls a stage in groups, because a compiler limits how deep templates nest. And
/// GCC 7.3 copies a whole constant for each use, so each group is a constant of its own.
struct StepGroup {
  static constexpr int capacity = 32;
  Step steps[capacity];
  int length;
  int end;  ///< Where the next group starts in the program.
};

/// Has the `group` of a stage that starts at step `First`. formula/program.hpp defines it.
template <class Lowered, int StageIndex, int First, int End>
struct GroupOf;

inline constexpr int max_attributes = 8;

template <auto Formula, class Inputs, class Outputs>
struct Kernel;

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
