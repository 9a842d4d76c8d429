#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "../../../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

template <class T>
T read_struct(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Kernels declare constants of type half, so conversions are constexpr where the compiler can.
#if defined(__has_builtin)
#if __has_builtin(__builtin_bit_cast)
#define BRCTILE_DETAIL_BIT_CAST constexpr
#endif
#endif

#ifdef BRCTILE_DETAIL_BIT_CAST
template <class To, class From>
constexpr To same_bits(const From& from) {
  return __builtin_bit_cast(To, from);
}
#else
#define BRCTILE_DETAIL_BIT_CAST
template <class To, class From>
To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  return read_struct<To>(&from);
}
#endif

/// `bits` without its low `count` bits, rounded to nearest and ties to even.
constexpr std::uint32_t round_off(std::uint32_t bits, int count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

struct HalfFormat {
  static BRCTILE_DETAIL_BIT_CAST std::uint16_t encode(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
    const std::uint32_t magnitude = bits & 0x7FFFFFFF;
    std::uint32_t half_bits = 0;
    if (magnitude >= 0x47800000) {  // 2^16 and above, or NaN.
      half_bits = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
    } else if (magnitude >= 0x38800000) {  // Normal: move the exponent's bias from 127 to 15.
      half_bits = round_off(magnitude - (112U << 23), 13);
    } else {  // Subnormal: above 0.5, a float's last place is a half's 2^-24.
      half_bits = same_bits<std::uint32_t>(same_bits<float>(magnitude) + 0.5F) - 0x3F000000;
    }
    return static_cast<std::uint16_t>((bits >> 16 & 0x8000) | half_bits);
  }

  static BRCTILE_DETAIL_BIT_CAST float decode(std::uint16_t bits) {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const std::uint32_t bias = magnitude >= 0x7C00 ? 224U << 23 : 112U << 23;
    const float value = magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24F
                                          : same_bits<float>((magnitude << 13) + bias);
    return (bits & 0x8000) != 0 ? -value : value;
  }
};

struct BrainFormat {
  static BRCTILE_DETAIL_BIT_CAST std::uint16_t encode(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
    const bool nan = (bits & 0x7FFFFFFF) > 0x7F800000;
    return static_cast<std::uint16_t>(nan ? bits >> 16 | 0x40 : round_off(bits, 16));
  }
  static BRCTILE_DETAIL_BIT_CAST float decode(std::uint16_t bits) {
    return same_bits<float>(std::uint32_t{bits} << 16);
  }
};

/// A 16-bit float that computes as a float and rounds to nearest.
template <class Format>
class Float16 {
 public:
  Float16() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  constexpr Float16(Number plain_number)
      : bits_(Format::encode(static_cast<float>(plain_number))) {}
  template <class Other>
  constexpr explicit Float16(Float16<Other> other_float)
      : Float16(static_cast<float>(other_float)) {}
  constexpr operator float() const { return Format::decode(bits_); }
  constexpr Float16 operator-() const { return -static_cast<float>(*this); }

 private:
  std::uint16_t bits_;
};

using Half = Float16<HalfFormat>;
using BFloat16 = Float16<BrainFormat>;

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
