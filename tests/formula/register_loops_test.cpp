// Kernels with register loops. They are linked with kernels of the same formulas that have none.

#define BRCTILE_REGISTER_LOOPS  // NOLINT(clang-diagnostic-unused-macros)

#include "../support/heavy_checks.hpp"

namespace heavy {
namespace {

using brctile::Scalar;
using brctile::Value;

/// It has masks, a truth value from a scalar, bytes, and a division that no loop takes.
constexpr brctile::Values<2> mixed(Value x, Value y, Scalar limit) {
  const Value chosen = where((x < y && limit > 0) || x == limit, x * 3, y >> 1);
  return {trunc_divide(chosen, 7) + (x & y), chosen > 5};
}

}  // namespace

TEST_CASE("Heavy formulas take few cycles with register loops", "[register_loops]") {
  check_cycles(brctile::soc::dav_3510, {32, 14, 10, 8, 10.5});
}

TEST_CASE("Formulas with register loops agree with their references", "[register_loops]") {
  check_values();
  require_passes(
      brctile::sim::check<mixed, In<int32_t, int8_t, int16_t>, Out<int32_t, bool>>(
          [](int32_t x, int8_t y, int16_t limit) {
            const auto chosen =
                (x < y && limit > 0) || x == limit ? static_cast<int32_t>(wide(x) * 3) : y >> 1;
            return std::tuple(static_cast<int32_t>(wide(chosen / 7) + wide(x & y)), chosen > 5);
          }),
      "mixed");
}

}  // namespace heavy
