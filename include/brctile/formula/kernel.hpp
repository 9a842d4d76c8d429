#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "../base/arithmetic.hpp"
#include "loops.hpp"
#include "lower.hpp"

// A formula's programs for the element types of one kernel, made at compile time.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <class Inputs, class Outputs>
constexpr bool has_known_types() {
  bool known = true;
  for (const int i : below(Inputs::count)) {
    known = known && Inputs::types[i].kind != Kind::other;
  }
  for (const int i : below(Outputs::count)) {
    known = known && Outputs::types[i].kind != Kind::other;
  }
  return known;
}

/// The type of each operand. The lists have one for each tensor.
template <auto Formula, class Inputs, class Outputs>
struct KernelTypes {
  static constexpr ElementTypes given = [] {
    const Outline outline = outline_of<Formula>();
    ElementTypes types;
    for (const int i : below(outline.inputs)) {
      types.inputs[i] = contains(outline.indices, i) ? int32 : Inputs::types[outline.tensor_of(i)];
    }
    for (const int i : below(outline.outputs)) {
      types.outputs[i] = Outputs::types[outline.tensor_of(output_operand(i))];
    }
    return types;
  }();
};

/// In place of `Compiled`, for a kernel that has a mistake of its own.
struct NotCompiled {
  static constexpr const Written written{};
  static constexpr ElementTypes types{};
  template <Arch Chip>
  struct For {
    static constexpr Program program{};
    static constexpr Error error{};
  };
};

template <class... Attributes>
constexpr bool integers_where_needed(std::uint32_t integer_attributes) {
  const bool is_integer[] = {std::is_integral_v<Attributes>..., true};
  bool suitable = true;
  for (const int i : below(sizeof...(Attributes))) {
    suitable = suitable && (is_integer[i] || !contains(integer_attributes, i));
  }
  return suitable;
}

/// The numbers that all of some integer types hold, as far as an int64 shows them.
struct CommonRange {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
};

constexpr CommonRange range_within(TypeSet types) {
  CommonRange range{(types & set_of(uint64)) != 0 ? 0 : INT64_MIN};
  for (const Type type : {int8, uint8, int16, uint16, int32, uint32}) {
    if ((types & set_of(type)) != 0) {
      range.low = larger(range.low, static_cast<std::int64_t>(interval_of(type).low));
      range.high = smaller(range.high, static_cast<std::int64_t>(interval_of(type).high));
    }
  }
  return range;
}

/// `Inputs` and `Outputs` have a `count` and `types`.
template <auto Formula, class Inputs, class Outputs>
struct Kernel {
  static constexpr int attributes = Recorded<Formula>::graph.attributes;
  static constexpr bool is_recorded = Recorded<Formula>::is_valid;
  static constexpr bool has_parts = Recorded<Formula>::outline.any();
  static constexpr bool has_lookups = Recorded<Formula>::outline.tables != 0;
  static constexpr bool has_rows = Recorded<Formula>::outline.whole_rows;
  static constexpr bool counts_agree = Inputs::count == outline_of<Formula>().input_tensors() &&
                                       Outputs::count == outline_of<Formula>().output_tensors();
  static constexpr bool types_are_known = has_known_types<Inputs, Outputs>();
  static constexpr bool can_lower = is_recorded && counts_agree && types_are_known;
  using Passes =
      std::conditional_t<can_lower, Compiled<Formula, KernelTypes<Formula, Inputs, Outputs>>,
                         NotCompiled>;
  static constexpr std::uint16_t hash = hash_of(Passes::written, Passes::types);

  template <Arch Chip>
  using For = typename Passes::template For<Chip>;

  template <int Attribute>
  struct RangeOf {
    static constexpr AttributeLimits limits = Passes::typed.attribute_limits[Attribute];
    static constexpr std::int64_t low = range_within(limits.not_below).low;
    static constexpr std::int64_t high = range_within(limits.not_above).high;
  };

  /// One call of `run`. `OnlyArch` is 0 in a build that does not know its chip. There, what one
  /// chip lacks is left for `make_plan` to refuse.
  template <int OnlyArch, class... Attributes>
  struct Call {
    using First = For<OnlyArch == 0 ? Arch::dav_3510 : static_cast<Arch>(OnlyArch)>;
    using Second = For<OnlyArch == 0 ? Arch::dav_2201 : static_cast<Arch>(OnlyArch)>;
    static constexpr int attributes = Kernel::attributes;
    static constexpr bool has_rows = Kernel::has_rows;
    static constexpr int registers = larger(First::program.registers, Second::program.registers);
    static constexpr int temporaries =
        larger(First::program.temporaries, Second::program.temporaries);
    static constexpr int small_buffers =
        larger(First::program.small_buffers, Second::program.small_buffers);
    static constexpr int last_result =
        larger(First::program.last_result, Second::program.last_result);
    static constexpr Errc error = First::error.code;
    static constexpr bool attributes_agree =
        sizeof...(Attributes) == attributes &&
        integers_where_needed<Attributes...>(Recorded<Formula>::graph.integer_attributes);
    static constexpr bool is_valid =
        can_lower && attributes_agree &&
        (error == Errc::none ||
         ((error == Errc::formula_unsupported || error == Errc::formula_float8) && OnlyArch == 0));

    /// As with `Mistakes`, nothing depends on this struct.
    struct Report : Mistakes<Formula> {
      static_assert(max_nodes == 2048 && max_temporaries == 16, "a message below states these");
      static_assert(!is_recorded || counts_agree,
                    "brctile: In and Out list one type for each input and each output of the "
                    "formula; Halves and Pairs are one tensor each, and an Index is none");
      static_assert(!is_recorded || !counts_agree || types_are_known,
                    "brctile: a formula takes bool, the integers, half, bfloat16_t, float and the "
                    "8-bit floats");
      static_assert(
          !can_lower || attributes_agree,
          "brctile: pass one value for each attribute, and an integer for an IntegerAttribute");
      static_assert(error != Errc::formula_operation,
                    "brctile: & | ^ ~ << and >> take integers and bools, not floats");
      static_assert(
          error != Errc::formula_cast,
          "brctile: cast needs a type that formulas take, and bit_cast one of the same size");
      static_assert(error != Errc::formula_float8 || OnlyArch == 0,
                    "brctile: only DAV_3510 has the 8-bit floats");
      static_assert(error != Errc::formula_mixed_signs,
                    "brctile: no type holds both uint64 and a signed integer");
      static_assert(error != Errc::formula_literal,
                    "brctile: a number would wrap around in an integer type; make_plan names it");
      static_assert(error != Errc::formula_exponent,
                    "brctile: for a negative power, make the base or the exponent a float");
      static_assert(error != Errc::formula_reduction,
                    "brctile: row_sum, row_mean, row_max and row_min take floats; cast an integer "
                    "or a bool first");
      static_assert(error != Errc::formula_quotient,
                    "brctile: for an integer output, divide integers with trunc_divide, "
                    "floor_divide or round(a / b)");
      static_assert(error != Errc::formula_too_large,
                    "brctile: the formula is too large; it needs more than 2047 steps or 16 "
                    "temporaries");
      static_assert(error != Errc::formula_unsupported || OnlyArch == 0,
                    "brctile: this architecture cannot do one of the formula's integer operations "
                    "exactly; make_plan names it");
    };
  };
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
