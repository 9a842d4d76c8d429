#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "forms.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

enum class RoundMode : std::uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  UNKNOWN = 0xFF  ///< For a register-level Cast that does not round.
};

inline constexpr const char* round_mode_names[] = {
    "CAST_NONE", "CAST_RINT", "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};

/// Rounds to a whole number. Where it can lose precision, CAST_NONE is CAST_RINT.
template <class Real>
Real round_by(RoundMode mode, Real value) {
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return std::floor(value);
    case RoundMode::CAST_CEIL:
      return std::ceil(value);
    case RoundMode::CAST_ROUND:
      return std::round(value);
    case RoundMode::CAST_TRUNC:
      return std::trunc(value);
    case RoundMode::CAST_ODD:
      return equal(std::trunc(value), value) ? value : 2 * std::floor(value / 2) + 1;
    default:
      return std::rint(value);
  }
}

struct FloatFormat {
  int digits;
  int min_exponent;  ///< Of the last place of a subnormal number.
  int max_exponent;  ///< Every finite number is below 2 to this power.
};

/// The standard library knows the formats of float and double.
template <class T>
inline constexpr FloatFormat format_of{
    std::numeric_limits<T>::digits,
    std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits,
    std::numeric_limits<T>::max_exponent};
template <>
inline constexpr FloatFormat format_of<Half>{11, -24, 16};
template <>
inline constexpr FloatFormat format_of<BFloat16>{8, -133, 128};

/// The number of that format that `mode` picks. A long double holds every source exactly.
inline long double round_to(FloatFormat format, long double value, RoundMode mode) {
  if (!std::isfinite(value) || equal(value, 0.0L)) {
    return value;
  }
  const int last_place = std::max(std::ilogb(value) + 1 - format.digits, format.min_exponent);
  const long double rounded =
      std::ldexp(round_by(mode, std::ldexp(value, -last_place)), last_place);
  const long double limit = std::ldexp(1.0L, format.max_exponent);
  if (std::fabs(rounded) < limit) {
    return rounded;
  }
  const bool towards_zero = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                            mode == (value > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
  return std::copysign(towards_zero ? limit - std::ldexp(limit, -format.digits) : HUGE_VALL, value);
}

/// Integers saturate, and NaN gives 0.
template <class To, class From>
To to_integer(From value, [[maybe_unused]] RoundMode mode) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_integral_v<From>) {
    return static_cast<To>(std::clamp<std::int64_t>(value, Limits::min(), Limits::max()));
  } else {
    const double plain = value;
    if (std::isnan(plain) || plain <= static_cast<double>(Limits::min()) ||
        plain >= static_cast<double>(Limits::max())) {
      return std::isnan(plain) ? To{0} : plain > 0 ? Limits::max() : Limits::min();
    }
    // A whole number, which is what the loaders cast, needs no rounding.
    const auto whole = static_cast<To>(plain);
    return equal(static_cast<double>(whole), plain) ? whole
                                                    : static_cast<To>(round_by(mode, plain));
  }
}

template <class To, class From>
To convert(From lane, RoundMode mode) {
  const auto value = static_cast<Computed<From>>(lane);
  if constexpr (std::is_integral_v<To>) {
    return to_integer<To>(value, mode);
  } else if constexpr (sizeof(To) == 1) {  // An 8-bit float has one mode.
    return To(value);
  } else if constexpr (std::is_same_v<To, From>) {  // Rounds to a whole number.
    return static_cast<To>(round_by(mode, value));
  } else {
    // C++ rounds to nearest, but a double would be rounded twice on its way to 16 bits.
    if (mode <= RoundMode::CAST_RINT && (sizeof(To) >= 4 || sizeof(From) <= 4)) {
      return static_cast<To>(value);
    }
    return static_cast<To>(round_to(format_of<To>, value, mode));
  }
}

inline void require_cast(const Call& call, int from, int to, RoundMode mode) {
  call.range("roundMode", static_cast<int>(mode), 0, static_cast<int>(RoundMode::CAST_ODD));
  const unsigned modes = cast_modes(1U << from, 1U << to, call.state().arch);
  if ((modes >> static_cast<int>(mode) & 1U) == 0) {
    call.fail(Fault::unsupported, chip_name(call.state().arch), " does not cast ", type_names[from],
              " to ", type_names[to], modes == 0 ? "" : " with ",
              modes == 0 ? "" : round_mode_names[static_cast<int>(mode)]);
  }
}

/// On both chips, rounding to a whole number of the same type turns -0 into 0.
template <class To, class From>
To whole(From lane, RoundMode mode) {
  return static_cast<To>(convert<To>(lane, mode) + 0);
}

/// The vendor checks the pair of types at run time, so a wrong pair compiles in any build.
template <class To, class From, class Form>
void cast([[maybe_unused]] Region dst, [[maybe_unused]] Region src, [[maybe_unused]] RoundMode mode,
          [[maybe_unused]] const Form& form) {
  Call call("Cast", vector_pipe);
  constexpr bool scaled = std::is_same_v<From, std::int32_t> && std::is_same_v<To, Half>;
  if constexpr (!scaled) {
    require_cast(call, type_index<From>, type_index<To>, mode);
  }
  if constexpr (scaled) {  // This pair ignores the mode, and multiplies by a factor in a register.
    if (!call.state().deq_scale) {
      call.fail(Fault::undefined_data,
                "int32_t to half uses the factor of SetDeqScale, which is not set");
    }
    const double scale = *call.state().deq_scale;
    const Walk walk = form.walk(call, sizeof(From));
    map_lanes<To, From>(call, walk.lanes, {dst, walk.dst},
                        [=](From lane) { return convert<To>(lane * scale, RoundMode::CAST_RINT); },
                        {src, walk.src0});
  } else if constexpr (cast_modes(set_of<From>, set_of<To>, Arch::dav_3510) != 0) {
    const Walk walk = form.walk(call, std::max(sizeof(To), sizeof(From)));
    map_lanes<To, From>(call, walk.lanes, {dst, walk.dst},
                        [=](From lane) {
                          return std::is_same_v<To, From> ? whole<To>(lane, mode)
                                                          : convert<To>(lane, mode);
                        },
                        {src, walk.src0});
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

using RoundMode = model::RoundMode;

inline void SetDeqScale(half scale) { model::core().deq_scale = scale; }

/// Rounds to a whole number of the same type.
template <class T, RoundMode Mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int64_t count) {
  static_assert(Mode != RoundMode::CAST_NONE && Mode != RoundMode::CAST_ODD,
                "Truncate does not take this mode");
  model::Call call = model::start_vector_call<model::rules::Truncate, T>();
  model::map_lanes<T, T>(call, model::by_count(call, count), {dst},
                         [](T lane) { return model::whole<T>(lane, Mode); }, {src});
}

BRCTILE_SIM_END_ASCENDC

BRCTILE_DETAIL_FORMS(Cast, (class T, class U),
                     (const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode),
                     UnaryRepeatParams, model::cast<T, U>(dst, src, mode, form))
