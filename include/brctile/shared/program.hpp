#pragma once

#include <cstdint>
#include <type_traits>

#include "format/one_axis.hpp"
#include "type_lists.hpp"

// A formula after lowering: the steps that the kernel unrolls. formula/ makes programs, and this
// file is all that device/ knows of them.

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
};

enum class Store : std::uint8_t {
  none,
  number,  ///< One value for the whole launch, in a scalar register.
  input,
  output,
  temporary,
  small,     ///< One repeat, for a vector call that works out a number.
  exported,  ///< A result of a section: the broadcast tile if it was hoisted, and else its own
             ///< place.
};

/// The calls on small buffers work on this many elements, which is a whole byte of a mask.
inline constexpr std::uint32_t small_elems = 8;

// A section is the steps that depend on one input alone. If the plan hoists it, it runs before that
// input is broadcast. A set of sections has a bit for each input, and this one for all other steps.
inline constexpr std::uint32_t main_section = 1U << max_inputs;

struct Place {
  Store store;
  std::uint16_t index;
};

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
  std::uint32_t sections;  ///< Those that need its result.
  /// A literal's value, or in `integer` the index of a scalar input or of an attribute.
  Number number;
};

/// The UB that a program needs, besides its inputs and outputs.
struct Buffers {
  int temporaries;
  std::uint8_t temporary_bytes[max_temporaries];  ///< For each element.
  int small_buffers;                              ///< They share one more temporary.
  std::int32_t reserved_bytes;                    ///< UB that has to stay free.
};

struct Section {
  std::uint8_t results;  ///< 0 if the input has no section that could be hoisted.
  std::uint8_t bytes;    ///< Of an element of each result.
  std::uint8_t first_export;
  bool exports_input;  ///< The first result is the input itself.
};

inline constexpr int max_section_results = 4;

/// Where the sections' results lie if they are not hoisted.
struct Exports {
  int count;
  Section sections[max_inputs];
  Place places[max_inputs * max_section_results];
};

/// A kernel unrolls a program in groups, because a compiler limits how deep templates nest. And
/// GCC 7.3 copies a whole constant for each use, so each group is a constant of its own.
struct StepGroup {
  static constexpr int room = 32;
  Step steps[room];
  int length;
  bool is_last;
};

template <class Program>
constexpr StepGroup group_from(Program program, int first, int end) {
  StepGroup group{};
  group.is_last = end - first <= StepGroup::room;
  group.length = group.is_last ? end - first : StepGroup::room;
  for (int i = 0; i < group.length; ++i) {
    group.steps[i] = program.steps[first + i];
  }
  return group;
}

template <class Lowered, int First, int End>
struct GroupOf {
  static constexpr StepGroup group = group_from(Lowered::program, First, End);
};

inline constexpr int max_attributes = 8;

template <auto Formula, class Inputs, class Outputs>
struct Kernel;

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
