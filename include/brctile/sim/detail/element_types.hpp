#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "../../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

template <class T>
T read_struct(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class To, class From>
To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  return read_struct<To>(&from);
}

/// `bits` without its low `count` bits, rounded to nearest and ties to even.
constexpr std::uint32_t round_off(std::uint32_t bits, int count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

struct HalfFormat {
  static std::uint16_t encode(float value) {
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

  static float decode(std::uint16_t bits) {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const std::uint32_t bias = magnitude >= 0x7C00 ? 224U << 23 : 112U << 23;
    const float value = magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24F
                                          : same_bits<float>((magnitude << 13) + bias);
    return (bits & 0x8000) != 0 ? -value : value;
  }
};

struct BrainFormat {
  static std::uint16_t encode(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
    const bool nan = (bits & 0x7FFFFFFF) > 0x7F800000;
    return static_cast<std::uint16_t>(nan ? bits >> 16 | 0x40 : round_off(bits, 16));
  }
  static float decode(std::uint16_t bits) { return same_bits<float>(std::uint32_t{bits} << 16); }
};

/// A 16-bit float that computes as a float and rounds to nearest.
template <class Format>
class Float16 {
 public:
  Float16() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Float16(Number plain_number) : bits_(Format::encode(static_cast<float>(plain_number))) {}
  operator float() const { return Format::decode(bits_); }

 private:
  std::uint16_t bits_;
};

using Half = Float16<HalfFormat>;
using BFloat16 = Float16<BrainFormat>;

/// One bit for each element type, in the order of `type_names`.
using TypeSet = std::uint32_t;
inline constexpr const char* type_names[] = {
    "int8_t",   "uint8_t", "int16_t", "uint16_t", "half",   "bfloat16_t", "int32_t",
    "uint32_t", "float",   "int64_t", "uint64_t", "double", "bool",       "an unknown type"};

template <class T, class... Types>
constexpr int index_among() {
  int index = 0;
  static_cast<void>(((std::is_same_v<T, Types> || (++index, false)) || ...));
  return index;
}

template <class T>
inline constexpr int type_index =
    index_among<T, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, Half, BFloat16,
                std::int32_t, std::uint32_t, float, std::int64_t, std::uint64_t, double, bool>();

template <class... Types>
inline constexpr TypeSet set_of = (0U | ... | (1U << type_index<Types>));

inline constexpr TypeSet floats = set_of<Half, float>;
inline constexpr TypeSet arithmetic_types = floats | set_of<std::int16_t, std::int32_t>;
inline constexpr TypeSet vector_types =
    arithmetic_types | set_of<std::uint16_t, BFloat16, std::uint32_t>;
inline constexpr TypeSet byte_integers = set_of<std::int8_t, std::uint8_t>;
inline constexpr TypeSet long_integers = set_of<std::int64_t, std::uint64_t>;
inline constexpr TypeSet all_integer_widths = vector_types | byte_integers | long_integers;
inline constexpr TypeSet dma_types = all_integer_widths | set_of<double>;

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
