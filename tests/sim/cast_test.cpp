// Cast, against a search through the target's values. The simulator scales and rounds instead.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "../support/random_cases.hpp"
#include "../support/sim_lanes.hpp"

using AscendC::RoundMode;
using brctile::Arch;
using Exact = long double;

namespace {

template <class T>
T from_bits(std::uint64_t bits) {
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class T>
Exact exact(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

/// The magnitudes of a type, numbered in rising order. For a float the number is its bits.
struct Ladder {
  Exact (*rung)(std::uint64_t);
  std::uint64_t top;  ///< For a float, that of infinity.
  bool is_float;
};

template <class T>
Ladder ladder_of([[maybe_unused]] bool negative) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    const auto top = static_cast<std::uint64_t>(Limits::max());
    return {[](std::uint64_t index) { return static_cast<Exact>(index); },
            negative ? (Limits::is_signed ? top + 1 : 0) : top, false};
  } else {
    const std::uint64_t infinity = std::is_same_v<T, half>         ? 0x7C00
                                   : std::is_same_v<T, bfloat16_t> ? 0x7F80
                                   : std::is_same_v<T, float>      ? 0x7F800000
                                                                   : std::uint64_t{0x7FF} << 52;
    return {[](std::uint64_t index) { return exact(from_bits<T>(index)); }, infinity, true};
  }
}

Exact searched(const Ladder& ladder, Exact value, RoundMode mode) {
  const Exact size = std::fabs(value);
  std::uint64_t below = 0;
  for (std::uint64_t step = std::uint64_t{1} << 63; step != 0; step /= 2) {
    below += step <= ladder.top - below && ladder.rung(below + step) <= size ? step : 0;
  }
  const Exact low = ladder.rung(below);
  if (below == ladder.top || low >= size) {
    return std::copysign(low, value);
  }
  // For rounding, infinity stands one more step above the largest finite number.
  const Exact high = ladder.is_float && below + 1 == ladder.top ? 2 * low - ladder.rung(below - 1)
                                                                : ladder.rung(below + 1);
  const bool past_half = size - low > high - size;
  const bool from_half = size - low >= high - size;
  const bool up = mode == RoundMode::CAST_FLOOR   ? value < 0
                  : mode == RoundMode::CAST_CEIL  ? value > 0
                  : mode == RoundMode::CAST_TRUNC ? false
                  : mode == RoundMode::CAST_ROUND ? from_half
                  : mode == RoundMode::CAST_ODD   ? below % 2 == 0
                                                  : past_half || (from_half && below % 2 == 1);
  return std::copysign(ladder.rung(below + (up ? 1 : 0)), value);
}

/// Every value of a type of up to 16 bits. For a wider one, random values of all sizes, half of
/// them with few bits set, so that ties occur.
template <class T>
std::vector<T> values_of() {
  std::vector<T> values;
  test::Random random(sizeof(T));
  for (std::uint64_t i = 0; i < (sizeof(T) == 1 ? 256 : sizeof(T) == 2 ? 65536 : 4096); ++i) {
    if constexpr (sizeof(T) <= 2) {
      values.push_back(from_bits<T>(i));
    } else {
      const std::int64_t limit = std::int64_t{1} << (i % 2 == 0 ? 12 : 30);
      const Exact scaled = std::ldexp(static_cast<Exact>(random.between(-limit, limit)),
                                      static_cast<int>(random.between(-40, 32)));
      values.push_back(static_cast<T>(std::is_integral_v<T> && sizeof(T) == 4
                                          ? std::fmod(std::fabs(scaled), 0x1p31L)
                                          : scaled));
    }
  }
  return values;
}

/// The modes are given by their initials: None, rInt, Floor, Ceil, Round, Trunc, Odd.
template <class From, class To>
void check_cast(const std::string& on_2201, const std::string& on_3510) {
  const std::vector<From> values = values_of<From>();
  for (int index = 0; index < 7; ++index) {
    const auto mode = static_cast<RoundMode>(index);
    const char initial = "NIFCRTO"[index];
    const auto cast = [&](Arch arch, const std::vector<From>& part) {
      return test::run_lanes<From, To>(
          arch, part, {}, [=](const auto& t) { AscendC::Cast(t.z, t.a, mode, t.count); });
    };
    CAPTURE(AscendC::model::type_names[AscendC::model::type_index<From>],
            AscendC::model::type_names[AscendC::model::type_index<To>], initial);
    const bool older_has_it = on_2201.find(initial) != std::string::npos;
    const bool newer_has_it = on_3510.find(initial) != std::string::npos;
    CHECK(cast(Arch::dav_2201, {values[1]}).report.ok() == older_has_it);
    CHECK(cast(Arch::dav_3510, {values[1]}).report.ok() == newer_has_it);
    std::int64_t wrong = 0;
    for (std::size_t at = 0; (older_has_it || newer_has_it) && at < values.size(); at += 256) {
      const auto run = cast(newer_has_it ? Arch::dav_3510 : Arch::dav_2201,
                            {values.begin() + at, values.begin() + at + 256});
      for (std::size_t i = 0; i < 256; ++i) {
        const Exact value = exact(values[at + i]);
        const Exact got = exact(run.z.at(i));
        const Exact expected =
            std::isnan(value) ? 0 : searched(ladder_of<To>(value < 0), value, mode);
        const bool right = std::isnan(value) && !std::is_integral_v<To>
                               ? std::isnan(got)
                               : std::equal_to<>()(got, expected);
        wrong += right ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  }
}

using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t,
    std::uint8_t;
constexpr const char* rounding = "IFCRT";

}  // namespace

TEST_CASE("Every value of 8 and 16 bits is cast right, in every mode", "[sim_cast]") {
  check_cast<int8_t, half>("N", "N");
  check_cast<int8_t, int16_t>("", "N");
  check_cast<int8_t, int32_t>("", "N");
  check_cast<uint8_t, half>("N", "N");
  check_cast<uint8_t, uint16_t>("", "N");
  check_cast<uint8_t, uint32_t>("", "N");
  check_cast<int8_t, float>("", "");
  check_cast<int16_t, half>("NIFCRT", rounding);
  check_cast<int16_t, float>("N", "N");
  check_cast<int16_t, uint8_t>("", "N");
  check_cast<int16_t, int32_t>("", "N");
  check_cast<int16_t, uint32_t>("", "N");
  check_cast<uint16_t, uint8_t>("", "N");
  check_cast<uint16_t, uint32_t>("", "N");
  check_cast<half, int8_t>("NIFCRT", rounding);
  check_cast<half, uint8_t>("NIFCRT", rounding);
  check_cast<half, int16_t>(rounding, rounding);
  check_cast<half, int32_t>(rounding, rounding);
  check_cast<half, float>("N", "N");
  check_cast<half, bfloat16_t>("", rounding);
  check_cast<bfloat16_t, int32_t>(rounding, rounding);
  check_cast<bfloat16_t, float>("N", "N");
  check_cast<bfloat16_t, half>("", rounding);
}

TEST_CASE("Wider values are cast right, in every mode", "[sim_cast]") {
  check_cast<int32_t, int16_t>("N", "N");
  check_cast<int32_t, int64_t>("N", "N");
  check_cast<int32_t, float>("NIFCRT", rounding);
  check_cast<int32_t, uint8_t>("", "N");
  check_cast<int32_t, uint16_t>("", "N");
  check_cast<uint32_t, uint8_t>("", "N");
  check_cast<uint32_t, int16_t>("", "N");
  check_cast<uint32_t, uint16_t>("", "N");
  check_cast<float, half>("NIFCRTO", "NIFCRTO");
  check_cast<float, bfloat16_t>(rounding, rounding);
  check_cast<float, int16_t>(rounding, rounding);
  check_cast<float, int32_t>(rounding, rounding);
  check_cast<float, int64_t>(rounding, rounding);
  check_cast<int64_t, int32_t>("N", "N");
  check_cast<int64_t, float>(rounding, rounding);
  check_cast<int64_t, double>("", rounding);
  check_cast<double, bfloat16_t>("", rounding);
  check_cast<double, float>("", rounding);
  check_cast<double, int32_t>("", "T");
  check_cast<double, int64_t>("", "T");
}

TEST_CASE("Cast rounds a float to a whole float, and scales int32 to half", "[sim_cast]") {
  const auto whole = [](Arch arch, float value) {
    return test::run_lanes<float, float>(
               arch, {value}, {},
               [](const auto& t) { AscendC::Cast(t.z, t.a, RoundMode::CAST_CEIL, 1); })
        .z.at(0);
  };
  CHECK(static_cast<int>(4 * whole(Arch::dav_2201, 2.25F)) == 12);
  CHECK(!std::signbit(whole(Arch::dav_2201, -0.0F)));
  CHECK(!std::signbit(whole(Arch::dav_3510, -0.0F)));
  const auto scaled = test::run_lanes<int32_t, half>(Arch::dav_2201, {12}, {}, [](const auto& t) {
    AscendC::SetDeqScale(half(0.25F));
    AscendC::Cast(t.z, t.a, RoundMode::CAST_NONE, 1);
  });
  CHECK(static_cast<int>(scaled.z.at(0)) == 3);
}
