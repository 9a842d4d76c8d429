// Random formulas and types, against plain C++ arithmetic. A kernel is compiled for its formula, so
// the seeds are template arguments. `sim::check` supplies the shapes.

#include <brctile/formula.hpp>

#include "../support/operator_checks.hpp"

using namespace test;
using brctile::Value;

namespace {

constexpr std::uint64_t next_seed(std::uint64_t seed, std::uint64_t salt) {
  seed = (seed * 4 + salt + 1) * 0x9E3779B97F4A7C15;
  return (seed ^ seed >> 31) * 0xD6E8FEB86659FD93 >> 20;
}

/// The operations in plain C++, on `float` or on an integer type that wraps.
template <class T>
struct Plain {
  T value;
  Plain(T number) : value(number) {}
  template <class Wide>
  static Plain of(Wide number) {
    return static_cast<T>(number);
  }
  friend Plain operator+(Plain a, Plain b) { return of(wide(a.value) + wide(b.value)); }
  friend Plain operator-(Plain a, Plain b) { return of(wide(a.value) - wide(b.value)); }
  friend Plain operator*(Plain a, Plain b) { return of(wide(a.value) * wide(b.value)); }
  friend Plain operator&(Plain a, Plain b) { return of(a.value & b.value); }
  friend Plain operator^(Plain a, Plain b) { return of(a.value ^ b.value); }
  friend bool operator<(Plain a, Plain b) { return a.value < b.value; }
  friend bool operator!=(Plain a, Plain b) { return !same(a.value, b.value); }
  friend Plain minimum(Plain a, Plain b) { return smallest(a.value, b.value); }
  friend Plain maximum(Plain a, Plain b) { return largest(a.value, b.value); }
  friend Plain where(bool condition, Plain a, Plain b) { return condition ? a : b; }
};

/// The same random tree, for `Value` and for `Plain`. A literal is only ever a right operand.
template <bool Integers, class V>
constexpr V tree(std::uint64_t seed, int depth, const V& x, const V& y, const V& z) {
  if (depth == 0) {
    return seed % 3 == 0 ? x : seed % 3 == 1 ? y : z;
  }
  const V a = tree<Integers>(next_seed(seed, 0), depth - 1, x, y, z);
  const V b = seed % 5 == 0 ? V(static_cast<int>(seed % 7))
                            : tree<Integers>(next_seed(seed, 1), depth - 1, x, y, z);
  const std::uint64_t choice = next_seed(seed, 2) % (Integers ? 9 : 7);
  if constexpr (Integers) {
    if (choice >= 7) {
      return choice == 7 ? a & b : a ^ b;
    }
  }
  return choice == 0   ? a + b
         : choice == 1 ? a - b
         : choice == 2 ? a * b
         : choice == 3 ? minimum(a, b)
         : choice == 4 ? maximum(a, b)
         : choice == 5 ? where(a < b, z, a)
                       : where(a != b, b, x);
}

template <int Seed, bool Integers>
constexpr Value random_formula(Value x, Value y, Value z) {
  return tree<Integers>(next_seed(Seed, 3), 3, x, y, z);
}

template <int Seed>
void check_seed() {
  using Types = std::tuple<half, bfloat16_t, float, int8_t, uint8_t, int16_t, int32_t, int64_t>;
  using T = std::tuple_element_t<Seed % 8, Types>;
  constexpr bool integers = std::is_integral_v<T>;
  using Number = std::conditional_t<integers, T, float>;
  // Floats of different widths mix, as all are computed in float32.
  using Second = std::conditional_t<integers, T, std::tuple_element_t<Seed / 8 % 3, Types>>;
  CAPTURE(Seed);
  CheckOptions options;
  options.seed = Seed;
  require_passes(brctile::sim::check<random_formula<Seed, integers>, In<T, Second, T>, Out<T>>(
                     [](auto x, auto y, auto z) {
                       return tree<integers, Plain<Number>>(
                                  next_seed(Seed, 3), 3, static_cast<Number>(x),
                                  static_cast<Number>(y), static_cast<Number>(z))
                           .value;
                     },
                     options),
                 "random");
}

template <int... Seeds>
void check_seeds(std::integer_sequence<int, Seeds...> /*seeds*/) {
  (check_seed<Seeds>(), ...);
}

}  // namespace

TEST_CASE("Random formulas agree with plain C++", "[random_formula]") {
  check_seeds(std::make_integer_sequence < int, fewer_types ? 4 : 24 > {});
}
