// The vendor's CPU debugger saturates when a scalar goes from float to half, and its compiler
// refuses a cast from double. So a kernel must convert both by their bits.

#include <brctile/device/kernel.hpp>
#include <cmath>

#include "../support/catch.hpp"

namespace {

/// A half that converts as the debugger's does.
struct SaturatingHalf {
  SaturatingHalf() = default;
  explicit SaturatingHalf(float real)
      : value(std::isnan(real) ? 0 : std::clamp(real, -65504.F, 65504.F)) {}
  explicit operator float() const { return SaturatingHalf(static_cast<float>(value)).value; }
  half value;
};

}  // namespace

TEST_CASE("Every half keeps its value on the way to a vector call", "[half_scalar]") {
  namespace kernel = brctile::detail::kernel;
  int changed = 0;
  for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
    const auto element = kernel::from_bits<SaturatingHalf>(bits);
    const float real = element.value;
    const auto number = kernel::as_number(element);
    const auto back = kernel::as_element<SaturatingHalf>(number);
    const bool survives =
        std::isnan(real) ? std::isnan(number.real) && std::isnan(static_cast<float>(back.value))
                         : std::equal_to<>()(number.real, real) &&
                               kernel::from_bits<std::uint16_t>(back) == bits;
    const auto negated = kernel::from_bits<std::uint16_t>(kernel::negated(element));
    changed += survives && negated == (bits ^ 0x8000) ? 0 : 1;
  }
  CHECK(changed == 0);
}

TEST_CASE("A double attribute becomes the float that a cast gives", "[half_scalar]") {
  namespace kernel = brctile::detail::kernel;
  int wrong = 0;
  // Each sign and exponent, with digits on a tie, just beside one, and with a carry, at each place.
  for (std::uint64_t top = 0; top < 0x1000; ++top) {
    for (int place = 0; place <= 52; ++place) {
      const std::uint64_t bit = std::uint64_t{1} << place;
      for (const std::uint64_t digits : {bit - 1, bit, bit + 1, 3 * bit, 0 - bit}) {
        const auto real = kernel::from_bits<double>(top << 52 | digits << 12 >> 12);
        const float given = kernel::as_number(real).real;
        const bool same_bits = kernel::from_bits<std::uint32_t>(given) ==
                               kernel::from_bits<std::uint32_t>(static_cast<float>(real));
        wrong += same_bits || (std::isnan(real) && std::isnan(given)) ? 0 : 1;
      }
    }
  }
  CHECK(wrong == 0);
}
