#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "../../../version.hpp"

// The 8-bit floats of DAV_3510. A format says what the seven bits below the sign mean.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A number with an exponent field, and `Fraction` bits after the point.
template <int Fraction, int Bias>
float plain_float8(int bits) {
  const int exponent = bits >> Fraction;
  const int digits = bits % (1 << Fraction) + (exponent != 0 ? 1 << Fraction : 0);
  return std::ldexp(static_cast<float>(digits), std::max(exponent, 1) - Bias - Fraction);
}

struct E4m3Format {
  static constexpr int overflow_bits = 0x7F;  ///< It has no infinity, so this is a NaN.
  static constexpr int nan_bits = 0x7F;
  static constexpr bool ties_to_even = true;
  static float size_of(int bits) { return bits == nan_bits ? NAN : plain_float8<3, 7>(bits); }
  static int last_place(int exponent) { return std::max(exponent, -6) - 3; }
};

struct E5m2Format {
  static constexpr int overflow_bits = 0x7C;
  static constexpr int nan_bits = 0x7F;
  static constexpr bool ties_to_even = true;
  static float size_of(int bits) {
    return bits > overflow_bits    ? NAN
           : bits == overflow_bits ? HUGE_VALF
                                   : plain_float8<2, 15>(bits);
  }
  static int last_place(int exponent) { return std::max(exponent, -14) - 2; }
};

/// A prefix says how many bits the exponent has, so the numbers near 1 have the most digits. There
/// is no -0: those bits are the NaN.
struct HifloatFormat {
  static constexpr int overflow_bits = 0x6F;
  static constexpr int nan_bits = 0x80;
  static constexpr bool ties_to_even = false;

  static float size_of(int bits) {
    if (bits < 8 || bits == overflow_bits) {
      return bits == 0 ? 0 : bits < 8 ? std::ldexp(1.0F, bits - 23) : HUGE_VALF;
    }
    const int width = bits >= 32 ? (bits >> 5) + 1 : bits >> 4;
    const int fraction = std::min(3, 5 - width);
    // The field's first bit is the exponent's sign, in the place of its leading 1.
    const int leading = (1 << width) / 2;
    const int field = (bits >> fraction) % (1 << width);
    const int exponent = field < leading ? field + leading : -field;
    return std::ldexp(static_cast<float>(bits % (1 << fraction) + (1 << fraction)),
                      exponent - fraction);
  }

  static int last_place(int exponent) {
    const int distance = std::abs(exponent);
    return exponent < -15 ? std::max(exponent, -22)
                          : exponent - (distance < 4   ? 3
                                        : distance < 8 ? 2
                                                       : 1);
  }
};

/// It converts as Cast does while the saturation mode is off.
template <class Format>
class Float8 {
 public:
  Float8() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Float8(Number plain_number) : bits_(encode(static_cast<float>(plain_number))) {}

  operator float() const {
    return bits_ == Format::nan_bits ? NAN
           : bits_ >= 0x80           ? -sizes()[bits_ - 0x80]
                                     : sizes()[bits_];
  }

  /// The exponent of the last digit of a number that has this exponent.
  static int last_place(int exponent) { return Format::last_place(exponent); }

 private:
  static const std::array<float, 128>& sizes() {
    static const std::array<float, 128> all = [] {
      std::array<float, 128> made{};
      for (int bits = 0; bits < 128; ++bits) {
        made[bits] = Format::size_of(bits);
      }
      return made;
    }();
    return all;
  }

  static std::uint8_t encode(float value) {
    if (std::isnan(value)) {
      return Format::nan_bits;
    }
    const int place = last_place(std::clamp(std::ilogb(value), -30, 30));
    const float units = std::ldexp(std::fabs(value), -place);
    const float size =
        std::ldexp(Format::ties_to_even ? std::nearbyint(units) : std::round(units), place);
    const auto found =
        static_cast<int>(std::find(sizes().begin(), sizes().end(), size) - sizes().begin());
    const int bits = found == 128 ? Format::overflow_bits : found;
    return static_cast<std::uint8_t>(
        std::signbit(value) && bits + 0x80 != Format::nan_bits ? bits + 0x80 : bits);
  }

  std::uint8_t bits_;
};

using E4m3 = Float8<E4m3Format>;
using E5m2 = Float8<E5m2Format>;
using Hifloat8 = Float8<HifloatFormat>;

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
