#pragma once

#include <cstdint>
#include <type_traits>

#include "../tile.hpp"
#include "program.hpp"

// What each step of a formula's program calls.

BRCTILE_DETAIL_BEGIN_KERNEL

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

template <class T>
inline constexpr formula::Type type_of{
    std::is_same_v<T, bool> ? formula::Kind::boolean
    : std::is_integral_v<T>
        ? (std::is_signed_v<T> ? formula::Kind::signed_integer : formula::Kind::unsigned_integer)
    : std::is_same_v<T, bfloat16_t>                       ? formula::Kind::brain_float
    : std::is_same_v<T, half> || std::is_same_v<T, float> ? formula::Kind::ieee_float
                                                          : formula::Kind::other,
    sizeof(T)};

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
  } else {
    return {static_cast<float>(element), 0};
  }
}

template <int Mode, class T>
BRCTILE_DEVICE bool compared(T a, T b) {
  const bool equal = a <= b && b <= a;
  const bool outcomes[] = {a < b, b < a, equal, a <= b, b <= a, !equal};
  return outcomes[Mode];
}

/// A step on the scalar unit. `T` is float or an integer. A mask is all ones or all zeros.
template <formula::Call Call, int Mode, class T, class Result>
BRCTILE_DEVICE formula::Number number_step(const formula::Number& first,
                                           const formula::Number& second,
                                           [[maybe_unused]] const formula::Number& mask) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  const T a = as_element<T>(first);
  [[maybe_unused]] const T b = as_element<T>(second);
  // NOLINTBEGIN(bugprone-signed-char-misuse): an int8 is a number here, and keeps its sign.
  [[maybe_unused]] const auto x = static_cast<Wrapping>(a);
  [[maybe_unused]] const auto y = static_cast<Wrapping>(b);
  // NOLINTEND(bugprone-signed-char-misuse)
  if constexpr (Call == formula::Call::compare) {
    return {0, compared<Mode>(a, b) ? -1 : 0};
  } else if constexpr (Call == formula::Call::select) {
    return (mask.integer & 1) != 0 ? first : second;
  } else if constexpr (Call == formula::Call::max || Call == formula::Call::min) {
    const bool takes_second =
        (Call == formula::Call::max ? a < b : b < a) || !compared<formula::equal>(b, b);
    return takes_second ? second : first;
  } else if constexpr (Call ==
                       formula::Call::cast) {  // A chip converts only signed integers to float.
    return as_number(static_cast<Result>(static_cast<std::int64_t>(a)));
  } else if constexpr (Call == formula::Call::bit_and || Call == formula::Call::bit_or ||
                       Call == formula::Call::bit_not) {
    return as_number(static_cast<T>(Call == formula::Call::bit_and  ? x & y
                                    : Call == formula::Call::bit_or ? x | y
                                                                    : ~x));
  } else if constexpr (Call == formula::Call::div) {
    return as_number(a / b);
  } else {
    return as_number(static_cast<T>(Call == formula::Call::add   ? x + y
                                    : Call == formula::Call::sub ? x - y
                                                                 : x * y));
  }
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

template <formula::Call Call, class T>
BRCTILE_DEVICE void with_tensors(const Operands& at) {
  const Local<T> result = at.result<T>();
  const Local<T> a = at.source<T>(0);
  const auto count = static_cast<std::int32_t>(at.count);
  if constexpr (Call == formula::Call::abs) {
    AscendC::Abs(result, a, count);
  } else if constexpr (Call == formula::Call::sqrt) {
    AscendC::Sqrt(result, a, count);
  } else if constexpr (Call == formula::Call::exp) {
    AscendC::Exp(result, a, count);
  } else if constexpr (Call == formula::Call::ln) {
    AscendC::Ln(result, a, count);
  } else if constexpr (Call == formula::Call::add) {
    AscendC::Add(result, a, at.source<T>(1), count);
  } else if constexpr (Call == formula::Call::sub) {
    AscendC::Sub(result, a, at.source<T>(1), count);
  } else if constexpr (Call == formula::Call::mul) {
    AscendC::Mul(result, a, at.source<T>(1), count);
  } else if constexpr (Call == formula::Call::div) {
    AscendC::Div(result, a, at.source<T>(1), count);
  } else if constexpr (Call == formula::Call::max) {
    AscendC::Max(result, a, at.source<T>(1), count);
  } else {
    static_assert(Call == formula::Call::min);
    AscendC::Min(result, a, at.source<T>(1), count);
  }
}

template <formula::Call Call, class T>
BRCTILE_DEVICE void with_number(const Operands& at, T b) {
  const Local<T> result = at.result<T>();
  const Local<T> a = at.source<T>(0);
  const auto count = static_cast<std::int32_t>(at.count);
  if constexpr (Call == formula::Call::add) {
    AscendC::Adds(result, a, b, count);
  } else if constexpr (Call == formula::Call::mul) {
    AscendC::Muls(result, a, b, count);
  } else if constexpr (Call == formula::Call::max) {
    AscendC::Maxs(result, a, b, count);
  } else if constexpr (Call == formula::Call::min) {
    AscendC::Mins(result, a, b, count);
  } else if constexpr (Call == formula::Call::shift_left) {
    AscendC::ShiftLeft(result, a, b, count);
  } else if constexpr (Call == formula::Call::shift_right) {
    AscendC::ShiftRight(result, a, b, count);
  } else {
    static_assert(Call == formula::Call::div);
#if BRCTILE_DETAIL_HAS_3510
    AscendC::Divs(result, a, b, count);
#endif
  }
}

/// Both chips have these calls for 16-bit lanes, which serve elements of any number of `bits`.
template <formula::Call Call>
BRCTILE_DEVICE void on_bits(const Operands& at, std::uint32_t bits) {
  const auto lanes = static_cast<std::int32_t>(units_for(at.count * bits, 16));
  if constexpr (Call == formula::Call::bit_not) {
    AscendC::Not(at.result<std::uint16_t>(), at.source<std::uint16_t>(0), lanes);
  } else if constexpr (Call == formula::Call::bit_and) {
    AscendC::And(at.result<std::uint16_t>(), at.source<std::uint16_t>(0),
                 at.source<std::uint16_t>(1), lanes);
  } else {  // A copy is x | x, because DAV_2201 has no Copy by count.
    AscendC::Or(at.result<std::uint16_t>(), at.source<std::uint16_t>(0),
                at.source<std::uint16_t>(Call == formula::Call::copy ? 0 : 1), lanes);
  }
}

/// Compare takes whole repeats, and a formula's buffers have room for them.
template <class T, bool WithNumber>
BRCTILE_DEVICE void compare(const Operands& at, int mode,
                            [[maybe_unused]] const formula::Number& b) {
  const std::uint32_t count = round_up(at.count, repeat_bytes / sizeof(T));
  if constexpr (WithNumber) {  // The older spelling of Compares, which every CANN release has.
    AscendC::CompareScalar(at.result<std::uint8_t>(), at.source<T>(0), as_element<T>(b),
                           static_cast<AscendC::CMPMODE>(mode), count);
  } else {
    AscendC::Compare(at.result<std::uint8_t>(), at.source<T>(0), at.source<T>(1),
                     static_cast<AscendC::CMPMODE>(mode), count);
  }
}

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

/// A step on the vector unit. `number` is its operand in a scalar register, if it has one.
template <formula::Call Call, class T, class Result, bool OnMasks, bool WithNumber>
BRCTILE_DEVICE void vector_step(const Operands& at, [[maybe_unused]] int mode,
                                [[maybe_unused]] const formula::Number& number) {
  [[maybe_unused]] constexpr std::uint32_t bits = OnMasks ? 1 : 8 * sizeof(T);
  if constexpr (Call == formula::Call::cast) {
    AscendC::Cast(at.result<Result>(), at.source<T>(0), static_cast<AscendC::RoundMode>(mode),
                  at.count);
  } else if constexpr (Call == formula::Call::compare) {
    compare<T, WithNumber>(at, mode, number);
  } else if constexpr (Call == formula::Call::select) {
    select<T, WithNumber>(at, number);
  } else if constexpr (Call == formula::Call::duplicate) {
    using Bits = typename ElementOf<formula::Kind::unsigned_integer, sizeof(T)>::type;
    fill(at.target, from_bits<Bits>(as_element<T>(number)), sizeof(T),
         units_for(at.count * bits, 8));
  } else if constexpr (Call == formula::Call::bit_and || Call == formula::Call::bit_or ||
                       Call == formula::Call::bit_not || Call == formula::Call::copy) {
    on_bits<Call>(at, bits);
  } else if constexpr (WithNumber) {
    with_number<Call>(at, as_element<T>(number));
  } else {
    with_tensors<Call, T>(at);
  }
}

BRCTILE_DETAIL_END_KERNEL
