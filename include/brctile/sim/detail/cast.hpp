#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

#include "elementwise.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

enum class RoundMode : std::uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The modes that the vendor lists for a pair of types, as a bit for each. Towards a float only
/// rounding to nearest is modelled.
template <class To, class From>
constexpr unsigned cast_modes(bool on_3510) {
  constexpr unsigned exact = 1;
  constexpr unsigned nearest = 2;
  constexpr unsigned any_rounding = 0x3E;
  constexpr TypeSet to = set_of<To>;
  constexpr TypeSet from = set_of<From>;
  const unsigned exact_on_2201 = on_3510 ? 0 : exact;
  if (to == set_of<float>) {
    return (from & set_of<Half, BFloat16, std::int16_t>) != 0 ? exact
           : from == set_of<std::int32_t>                     ? nearest | exact_on_2201
                                                              : 0;
  }
  if (to == set_of<Half>) {
    return (from & byte_integers) != 0 ? exact : from == set_of<float> ? exact | nearest : 0;
  }
  if (to == set_of<BFloat16>) {
    return from == set_of<float> ? nearest : 0;
  }
  if ((to & byte_integers) != 0) {
    return from == set_of<Half> ? any_rounding | exact_on_2201 : 0;
  }
  return (to & set_of<std::int16_t, std::int32_t>) != 0 && (from & floats) != 0 ? any_rounding : 0;
}

inline double round_by(AscendC::RoundMode mode, double value) {
  switch (mode) {
    case AscendC::RoundMode::CAST_FLOOR:
      return std::floor(value);
    case AscendC::RoundMode::CAST_CEIL:
      return std::ceil(value);
    case AscendC::RoundMode::CAST_ROUND:
      return std::round(value);
    case AscendC::RoundMode::CAST_TRUNC:
      return std::trunc(value);
    default:
      return std::rint(value);
  }
}

/// Integers saturate, and NaN gives 0.
template <class To, class From>
To convert(From value, [[maybe_unused]] AscendC::RoundMode mode) {
  if constexpr (std::is_integral_v<To> && sizeof(To) <= 4) {
    using Limits = std::numeric_limits<To>;
    const double plain = static_cast<float>(value);
    const double bounded =
        std::isnan(plain) ? 0 : std::clamp<double>(plain, Limits::min(), Limits::max());
    const auto whole = static_cast<To>(bounded);
    // A whole number, which is what the loaders cast, needs no rounding.
    return std::equal_to<>()(whole, bounded) ? whole : static_cast<To>(round_by(mode, bounded));
  } else {
    return static_cast<To>(static_cast<float>(value));
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
          std::int64_t count) {
  model::Call call("Cast", model::vector_pipe);
  if ((model::cast_modes<T, U>(call.on_3510()) >> static_cast<int>(mode) & 1U) == 0) {
    call.fail(model::Fault::unsupported, model::type_names[model::type_index<U>], " to ",
              model::type_names[model::type_index<T>], " in round mode ", static_cast<int>(mode),
              " is absent on this architecture, or not modelled");
  }
  model::map_lanes(call, dst, src, count, [mode](U lane) { return model::convert<T>(lane, mode); });
}

BRCTILE_SIM_END_ASCENDC
