// 64-bit integers on both chips, against C++'s own arithmetic, around 2^31, 2^32 and the ends.

#include "typed_formula.hpp"

namespace long_integers {
namespace {

using namespace test;

std::vector<Bits> edge_values() {
  std::vector<Bits> all = {
      3, 31, 32, 33, 63, 64, 0x123456789ABCDEF, 0xFEDCBA9876543210, 0x8000008000000001};
  for (const int place : {16, 24, 31, 32, 40, 63, 64}) {
    const Bits power = place < 64 ? Bits{1} << place : 0;
    all.insert(all.end(), {power - 1, power, power + 1, 0 - power - 1, 0 - power, 1 - power});
  }
  return all;
}

/// `expected` gets two `T`, and its result wraps to the output's type.
template <class T, class Lambda, class Expected>
void check_pairs(const char* text, Lambda lambda, DType output, Expected expected,
                 bool divides = false) {
  const DType dtype = std::is_signed_v<T> ? DType::int64 : DType::uint64;
  std::vector<Arguments> pairs;
  for (const Bits a : edge_values()) {
    for (const Bits b : edge_values()) {
      const bool is_undefined = divides && (b == 0 || (std::is_signed_v<T> && b == ~Bits{0}));
      pairs.push_back({{a, is_undefined ? 1 : b}, {}});
    }
  }
  const TypedFormula formula(lambda, {dtype, dtype}, {output});
  for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
    const Simulated simulated = formula.run_on({arch}, pairs);
    CAPTURE(text, brctile::name_of(dtype), brctile::name_of(arch), simulated.fault);
    if (divides && arch == Arch::dav_2201) {
      CHECK(contains(simulated.fault, brctile::name_of(dtype)));
      continue;
    }
    REQUIRE(simulated.fault.empty());
    int wrong = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Exact wanted =
          expected(static_cast<T>(pairs[i].inputs[0]), static_cast<T>(pairs[i].inputs[1]));
      wrong +=
          simulated.outputs[0][i] != brctile::detail::bits_for(wanted, compiler::type_for(output))
              ? 1
              : 0;
    }
    CHECK(wrong == 0);
  }
}

#define CHECK_PAIRS(formula, output, ...)                                          \
  check_pairs<T>(                                                                  \
      #formula, [](Value a, [[maybe_unused]] Value b) { return formula; }, output, \
      [](T a, [[maybe_unused]] T b) { return __VA_ARGS__; }, is_division)

template <class T>
void check_type(DType same) {
  bool is_division = false;
  CHECK_PAIRS(a + b, same, Bits(a) + Bits(b));
  CHECK_PAIRS(a - b, same, Bits(a) - Bits(b));
  CHECK_PAIRS(a * b, same, Bits(a) * Bits(b));
  CHECK_PAIRS(-a * 1000003 + 0x100000001, same, 0x100000001 - Bits(a) * 1000003);
  CHECK_PAIRS(abs(a), same, a > 0 ? Bits(a) : 0 - Bits(a));
  CHECK_PAIRS((a + 1) ^ ~b, same, (Bits(a) + 1) ^ ~Bits(b));
  CHECK_PAIRS(a << b, same, Bits(b) < 64 ? Bits(a) << b : 0);
  CHECK_PAIRS(a >> b, same, Bits(b) < 64 ? a >> b : a >> 63 >> 1);
  CHECK_PAIRS((a << 7) | (b >> 40), same, (Bits(a) << 7) | Bits(b >> 40));
  CHECK_PAIRS(minimum(a, b), same, std::min(a, b));
  CHECK_PAIRS(maximum(a, b), same, std::max(a, b));
  CHECK_PAIRS(where(a < b, a, ~b), same, a < b ? a : ~b);
  CHECK_PAIRS(a <= b, DType::boolean, a <= b);
  CHECK_PAIRS(a == b, DType::boolean, a == b);
  CHECK_PAIRS(a != b && a, DType::boolean, a != b && a != 0);
  CHECK_PAIRS(a, DType::int16, a);
  CHECK_PAIRS(a, DType::float32, static_cast<float>(a));
  CHECK_PAIRS(cast(a, DType::uint32) + b, same, (Bits(a) & 0xFFFFFFFF) + Bits(b));
  is_division = true;
  CHECK_PAIRS(trunc_divide(a, b), same, a / b);
  CHECK_PAIRS(fmod(a, b), same, a % b);
}

#undef CHECK_PAIRS

}  // namespace

TEST_CASE("Operations on int64 are exact", "[int64]") { check_type<std::int64_t>(DType::int64); }
TEST_CASE("Operations on uint64 are exact", "[int64]") { check_type<std::uint64_t>(DType::uint64); }

}  // namespace long_integers
