#pragma once

#include <cstdint>
#include <type_traits>

#include "../../shared/program.hpp"
#include "../tile.hpp"
#include "handoff.hpp"

// What each step of a formula's program calls.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <>
inline constexpr Type type_of<half>{Kind::ieee_float, 2};
template <>
inline constexpr Type type_of<bfloat16_t>{Kind::brain_float, 2};

// For DAV_2201, the vendor's headers make these names mean uint8_t.
#if BRCTILE_DETAIL_HAS_FLOAT8
template <>
inline constexpr Type type_of<fp8_e4m3fn_t>{Kind::e4m3, 1};
template <>
inline constexpr Type type_of<fp8_e5m2_t>{Kind::e5m2, 1};
template <>
inline constexpr Type type_of<hifloat8_t>{Kind::hifloat, 1};
#endif

}  // namespace detail::formula
BRCTILE_END_NAMESPACE

BRCTILE_DETAIL_BEGIN_KERNEL

using formula::Op;

template <formula::Kind Kind, int Bytes>
struct ElementOf {
  using Signed = std::conditional_t<
      Bytes == 1, std::int8_t,
      std::conditional_t<Bytes == 2, std::int16_t,
                         std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
  using Floating = std::conditional_t<Kind == formula::Kind::brain_float, bfloat16_t,
                                      std::conditional_t<Bytes == 2, half, float>>;
  using Integer = std::conditional_t<Kind == formula::Kind::signed_integer, Signed,
                                     std::make_unsigned_t<Signed>>;
  using type =
      std::conditional_t<Kind == formula::Kind::ieee_float || Kind == formula::Kind::brain_float,
                         Floating, Integer>;
};

#if BRCTILE_DETAIL_HAS_FLOAT8
template <>
struct ElementOf<formula::Kind::e4m3, 1> {
  using type = fp8_e4m3fn_t;
};
template <>
struct ElementOf<formula::Kind::e5m2, 1> {
  using type = fp8_e5m2_t;
};
template <>
struct ElementOf<formula::Kind::hifloat, 1> {
  using type = hifloat8_t;
};
#endif

// A 16-bit float goes to and from a float by its bits. A chip has no scalar conversion for
// bfloat16, and the vendor's CPU debugger turns an infinite half into 65504.

/// `real` is a number that a half holds exactly.
BRCTILE_DEVICE std::uint32_t half_bits_of(float real) {
  const auto bits = from_bits<std::uint32_t>(real);
  const std::uint32_t size = bits & 0x7FFFFFFF;
  const std::uint32_t sign = bits >> 16 & 0x8000;
  if (size >= 0x7F800000) {
    return sign | (size > 0x7F800000 ? 0x7E00 : 0x7C00);
  }
  // The exponent's bias is 127 in a float and 15 in a half. A subnormal half counts in 2^-24.
  return sign | (size >= 113U << 23 ? (size - (112U << 23)) >> 13
                                    : static_cast<std::int32_t>(from_bits<float>(size) * 0x1p24F));
}

BRCTILE_DEVICE float float_of_half(std::uint32_t bits) {
  const std::uint32_t size = bits & 0x7FFF;
  const std::uint32_t real =
      size >= 0x400 ? (size << 13) + ((size >= 0x7C00 ? 224U : 112U) << 23)
                    : from_bits<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(size)) *
                                               0x1p-24F);
  return from_bits<float>((bits & 0x8000) << 16 | real);
}

/// The nearest float to the double with these bits, with ties to even. The vendor's compiler
/// refuses a cast from double.
BRCTILE_DEVICE float float_of_double(std::uint64_t bits) {
  const auto sign = static_cast<std::uint32_t>(bits >> 63 << 31);
  const std::uint64_t size = bits << 1 >> 1;
  // The exponent's bias is 1023 in a double and 127 in a float.
  const int exponent = static_cast<int>(size >> 52) - 896;
  if (exponent >= 255) {
    const bool is_nan = size > std::uint64_t{0x7FF} << 52;
    return from_bits<float>(sign | (is_nan ? 0x7FC00000 : 0x7F800000));
  }
  if (exponent < -23) {  // Less than half of the smallest subnormal float.
    return from_bits<float>(sign);
  }
  // A float has 29 digits fewer, and a subnormal one has fewer still.
  const int subnormal_places = exponent < 1 ? 1 - exponent : 0;
  const int dropped = 29 + subnormal_places;
  const std::uint64_t digits = (size << 12 >> 12) | std::uint64_t{1} << 52;
  const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
  const std::uint64_t rounded = (digits + below_half + (digits >> dropped & 1)) >> dropped;
  // The leading digit adds 1 to the exponent, and so does a carry.
  const auto scale = static_cast<std::uint32_t>(exponent + subnormal_places - 1) << 23;
  return from_bits<float>(sign | (scale + static_cast<std::uint32_t>(rounded)));
}

/// A number as an element. Lowering has made sure that a 16-bit float holds it exactly.
template <class T>
BRCTILE_DEVICE T as_element(const formula::Number& number) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(number.integer);
  } else if constexpr (std::is_same_v<T, bfloat16_t>) {
    return from_bits<T>(from_bits<std::uint32_t>(number.real) >> 16);
  } else if constexpr (sizeof(T) == 2) {
    return from_bits<T>(half_bits_of(number.real));
  } else {
    return number.real;
  }
}

template <class T>
BRCTILE_DEVICE formula::Number as_number(T element) {
  if constexpr (std::is_integral_v<T>) {
    return {0, static_cast<std::int64_t>(element)};
  } else if constexpr (std::is_same_v<T, bfloat16_t>) {
    return {from_bits<float>(std::uint32_t{from_bits<std::uint16_t>(element)} << 16), 0};
  } else if constexpr (sizeof(T) == 2) {
    return {float_of_half(from_bits<std::uint16_t>(element)), 0};
  } else if constexpr (std::is_same_v<T, double>) {
    return {float_of_double(from_bits<std::uint64_t>(element)), 0};
  } else {
    return {static_cast<float>(element), 0};
  }
}

template <Op Which>
inline constexpr bool is_comparison =
    Which == Op::less || Which == Op::less_equal || Which == Op::greater ||
    Which == Op::greater_equal || Which == Op::equal || Which == Op::not_equal;

template <Op Which, class T>
BRCTILE_DEVICE bool compared(T a, T b) {
  if constexpr (Which == Op::less) {
    return a < b;
  } else if constexpr (Which == Op::less_equal) {
    return a <= b;
  } else {
    static_assert(Which == Op::equal || Which == Op::not_equal);
    return (a <= b && b <= a) == (Which == Op::equal);
  }
}

/// `T` is float or an unsigned integer, which wraps.
template <Op Which, class T>
BRCTILE_DEVICE T calculated(T a, [[maybe_unused]] T b) {
  if constexpr (Which == Op::add) {
    return a + b;
  } else if constexpr (Which == Op::subtract) {
    return a - b;
  } else if constexpr (Which == Op::multiply) {
    return a * b;
  } else if constexpr (Which == Op::divide) {
    return a / b;
  } else if constexpr (Which == Op::bit_and) {
    return a & b;
  } else if constexpr (Which == Op::bit_or) {
    return a | b;
  } else {
    static_assert(Which == Op::bit_not);
    return ~a;
  }
}

/// A step on the scalar unit. `T` is float or an integer. A mask is all ones or all zeros.
template <Op Which, class T, class Result>
BRCTILE_DEVICE formula::Number number_step(const formula::Number& first,
                                           const formula::Number& second,
                                           [[maybe_unused]] const formula::Number& mask) {
  [[maybe_unused]] const T a = as_element<T>(first);
  [[maybe_unused]] const T b = as_element<T>(second);
  if constexpr (is_comparison<Which>) {
    return {0, compared<Which>(a, b) ? -1 : 0};
  } else if constexpr (Which == Op::where) {
    return (mask.integer & 1) != 0 ? first : second;
  } else if constexpr (Which == Op::maximum || Which == Op::minimum) {
    const bool takes_second = (Which == Op::maximum ? a < b : b < a) || !compared<Op::equal>(b, b);
    return takes_second ? second : first;
  } else if constexpr (Which == Op::shift_left || Which == Op::shift_right) {
    // The count is 0 to the width, and C++ leaves the width itself undefined.
    const auto places = static_cast<std::uint32_t>(second.integer);
    return as_number(places == 8 * sizeof(T) ? T{0}
                     : Which == Op::shift_right
                         ? static_cast<T>(a >> places)
                         : static_cast<T>(static_cast<std::uint64_t>(a) << places));
  } else if constexpr (Which == Op::convert) {  // A chip converts only signed integers to float.
    return as_number(static_cast<Result>(static_cast<std::int64_t>(a)));
  } else {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    return as_number(
        static_cast<T>(calculated<Which>(static_cast<Wrapping>(a), static_cast<Wrapping>(b))));
  }
}

/// Waits for the vector calls so far, and reads the first element of a buffer.
template <class T, bool IsMask>
BRCTILE_DEVICE formula::Number first_lane(const Local<std::uint8_t>& buffer) {
  using AscendC::HardEvent;
  using Bits = typename ElementOf<formula::Kind::unsigned_integer, sizeof(T)>::type;
  wait_for<HardEvent::V_S>();
  const Bits bits = buffer.ReinterpretCast<Bits>().GetValue(0);
  wait_for<HardEvent::S_V>();
  return IsMask ? formula::Number{0, (bits & 1) != 0 ? -1 : 0} : as_number(from_bits<T>(bits));
}

/// The buffers of one vector step.
struct Operands {
  std::uint32_t count;
  const Local<std::uint8_t>& target;
  const Local<std::uint8_t>* sources[3];

  template <class T>
  [[nodiscard]] BRCTILE_DEVICE Local<T> result() const {
    return target.ReinterpretCast<T>();
  }
  template <class T>
  [[nodiscard]] BRCTILE_DEVICE Local<T> source(int index) const {
    return sources[index]->ReinterpretCast<T>();
  }
};

#if BRCTILE_DETAIL_HAS_3510
/// The form that the vendor's own Div operators use.
inline constexpr AscendC::DivConfig exact_division{AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
#endif

/// `extent` is a count, or a mask with repeats and their strides.
template <Op Which, class T, class... Extent>
BRCTILE_DEVICE void call_on_two(const Local<T>& result, const Local<T>& a, const Local<T>& b,
                                const Extent&... extent) {
  if constexpr (Which == Op::add) {
    AscendC::Add(result, a, b, extent...);
  } else if constexpr (Which == Op::subtract) {
    AscendC::Sub(result, a, b, extent...);
  } else if constexpr (Which == Op::multiply) {
    AscendC::Mul(result, a, b, extent...);
  } else if constexpr (Which == Op::divide || Which == Op::quotient) {
    AscendC::Div(result, a, b, extent...);
  } else if constexpr (Which == Op::maximum) {
    AscendC::Max(result, a, b, extent...);
  } else {
    static_assert(Which == Op::minimum);
    AscendC::Min(result, a, b, extent...);
  }
}

template <Op Which, class T>
BRCTILE_DEVICE void with_tensors(const Operands& at) {
  const Local<T> result = at.result<T>();
  const Local<T> a = at.source<T>(0);
  const auto count = static_cast<std::int32_t>(at.count);
  if constexpr (Which == Op::abs) {
    AscendC::Abs(result, a, count);
  } else if constexpr (Which == Op::sqrt) {
    AscendC::Sqrt(result, a, count);
  } else if constexpr (Which == Op::exp) {
    AscendC::Exp(result, a, count);
  } else if constexpr (Which == Op::log) {
    AscendC::Ln(result, a, count);
#if BRCTILE_DETAIL_HAS_3510
  } else if constexpr (Which == Op::exact_divide) {
    AscendC::Div<T, exact_division>(result, a, at.source<T>(1), count);
  } else if constexpr (Which == Op::shift_left) {
    AscendC::ShiftLeft(result, a, at.source<std::make_signed_t<T>>(1), count);
  } else if constexpr (Which == Op::shift_right) {
    AscendC::ShiftRight(result, a, at.source<std::make_signed_t<T>>(1), count);
#endif
  } else {
    call_on_two<Which>(result, a, at.source<T>(1), count);
  }
}

template <Op Which, class T>
BRCTILE_DEVICE void with_number(const Operands& at, T b) {
  const Local<T> result = at.result<T>();
  const Local<T> a = at.source<T>(0);
  const auto count = static_cast<std::int32_t>(at.count);
  if constexpr (Which == Op::add) {
    AscendC::Adds(result, a, b, count);
  } else if constexpr (Which == Op::multiply) {
    AscendC::Muls(result, a, b, count);
  } else if constexpr (Which == Op::maximum) {
    AscendC::Maxs(result, a, b, count);
  } else if constexpr (Which == Op::minimum) {
    AscendC::Mins(result, a, b, count);
  } else if constexpr (Which == Op::shift_left) {
    AscendC::ShiftLeft(result, a, b, count);
  } else if constexpr (Which == Op::shift_right) {
    AscendC::ShiftRight(result, a, b, count);
  } else {
    static_assert(Which == Op::divide);
#if BRCTILE_DETAIL_HAS_3510
    AscendC::Divs(result, a, b, count);
#endif
  }
}

/// Both chips have these calls for 16-bit lanes, which serve elements of any number of `bits`.
template <Op Which>
BRCTILE_DEVICE void on_bits(const Operands& at, std::uint32_t bits) {
  const auto lanes = static_cast<std::int32_t>(units_for(at.count * bits, 16));
  if constexpr (Which == Op::bit_not) {
    AscendC::Not(at.result<std::uint16_t>(), at.source<std::uint16_t>(0), lanes);
  } else if constexpr (Which == Op::bit_and) {
    AscendC::And(at.result<std::uint16_t>(), at.source<std::uint16_t>(0),
                 at.source<std::uint16_t>(1), lanes);
  } else {  // A copy is x | x, because DAV_2201 has no Copy by count.
    AscendC::Or(at.result<std::uint16_t>(), at.source<std::uint16_t>(0),
                at.source<std::uint16_t>(Which == Op::copy ? 0 : 1), lanes);
  }
}

/// And or Or of a mask with one truth value. That value either decides every bit or none.
template <Op Which>
BRCTILE_DEVICE void mask_with_number(const Operands& at, const formula::Number& truth) {
  if ((truth.integer != 0) == (Which == Op::bit_or)) {
    fill(at.target, static_cast<std::uint8_t>(truth.integer), 1, units_for(at.count, 8));
  } else if (&at.target != at.sources[0]) {
    on_bits<Op::copy>(at, 1);
  }
}

/// Compare takes whole repeats, and a formula's buffers have room for them.
template <class T, bool WithNumber>
BRCTILE_DEVICE void compare(const Operands& at, AscendC::CMPMODE mode,
                            [[maybe_unused]] const formula::Number& b) {
  const std::uint32_t count = round_up(at.count, repeat_bytes / sizeof(T));
  if constexpr (WithNumber) {  // The older spelling of Compares, which every CANN release has.
    AscendC::CompareScalar(at.result<std::uint8_t>(), at.source<T>(0), as_element<T>(b), mode,
                           count);
  } else {
    AscendC::Compare(at.result<std::uint8_t>(), at.source<T>(0), at.source<T>(1), mode, count);
  }
}

template <Op Which>
inline constexpr AscendC::CMPMODE compare_mode = Which == Op::less            ? AscendC::CMPMODE::LT
                                                 : Which == Op::less_equal    ? AscendC::CMPMODE::LE
                                                 : Which == Op::greater       ? AscendC::CMPMODE::GT
                                                 : Which == Op::greater_equal ? AscendC::CMPMODE::GE
                                                 : Which == Op::equal         ? AscendC::CMPMODE::EQ
                                                                      : AscendC::CMPMODE::NE;

template <Op Which>
inline constexpr AscendC::RoundMode round_mode =
    Which == Op::exact_cast  ? AscendC::RoundMode::CAST_NONE
    : Which == Op::away_cast ? AscendC::RoundMode::CAST_ROUND
    : Which == Op::odd_cast  ? AscendC::RoundMode::CAST_ODD
    : Which == Op::floor     ? AscendC::RoundMode::CAST_FLOOR
    : Which == Op::ceil      ? AscendC::RoundMode::CAST_CEIL
    : Which == Op::trunc     ? AscendC::RoundMode::CAST_TRUNC
                             : AscendC::RoundMode::CAST_RINT;

template <class T, bool WithNumber>
BRCTILE_DEVICE void select(const Operands& at, [[maybe_unused]] const formula::Number& b) {
  if constexpr (WithNumber) {
    AscendC::Select(at.result<T>(), at.source<std::uint8_t>(2), at.source<T>(0), as_element<T>(b),
                    AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, at.count);
  } else {
    AscendC::Select(at.result<T>(), at.source<std::uint8_t>(2), at.source<T>(0), at.source<T>(1),
                    AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, at.count);
  }
}

/// GatherMask's pattern 1 keeps the even words, and its pattern 2 the odd ones.
BRCTILE_DEVICE void keep_halves(const Operands& at, std::uint8_t pattern) {
  std::uint64_t kept = 0;
  AscendC::GatherMask(at.result<std::uint32_t>(), at.source<std::uint32_t>(0), pattern, true,
                      2 * at.count, AscendC::GatherMaskParams{1, 1, 0, 0}, kept);
}

/// A step on the vector unit. `number` is its operand in a scalar register, if it has one.
template <Op Which, class T, class Result, bool OnMasks, bool WithNumber>
BRCTILE_DEVICE void vector_step(const Operands& at,
                                [[maybe_unused]] const formula::Number& number) {
  [[maybe_unused]] constexpr std::uint32_t bits = OnMasks ? 1 : 8 * sizeof(T);
  if constexpr (formula::is_cast(Which)) {
    AscendC::Cast(at.result<Result>(), at.source<T>(0), round_mode<Which>, at.count);
  } else if constexpr (is_comparison<Which>) {
    compare<T, WithNumber>(at, compare_mode<Which>, number);
  } else if constexpr (Which == Op::where) {
    select<T, WithNumber>(at, number);
  } else if constexpr (Which == Op::low_half || Which == Op::high_half) {
    keep_halves(at, Which == Op::low_half ? 1 : 2);
  } else if constexpr (Which == Op::duplicate) {
    using Bits = typename ElementOf<formula::Kind::unsigned_integer, sizeof(T)>::type;
    fill(at.target, from_bits<Bits>(as_element<T>(number)), sizeof(T),
         units_for(at.count * bits, 8));
  } else if constexpr (OnMasks && WithNumber) {
    mask_with_number<Which>(at, number);
  } else if constexpr (Which == Op::bit_and || Which == Op::bit_or || Which == Op::bit_not ||
                       Which == Op::copy) {
    on_bits<Which>(at, bits);
  } else if constexpr (WithNumber) {
    with_number<Which>(at, as_element<T>(number));
  } else {
    with_tensors<Which, T>(at);
  }
}

BRCTILE_DETAIL_END_KERNEL
