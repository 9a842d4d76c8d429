// The rules for literals, bools and attributes. The values are worked out by hand.

#include <limits>

#include "typed_formula.hpp"

using namespace test;

namespace {

constexpr DType b8 = DType::boolean;
constexpr DType i8 = DType::int8;
constexpr DType u8 = DType::uint8;
constexpr DType i16 = DType::int16;
constexpr DType i32 = DType::int32;
constexpr DType u32 = DType::uint32;
constexpr DType i64 = DType::int64;
constexpr DType u64 = DType::uint64;
constexpr DType f16 = DType::float16;
constexpr DType f32 = DType::float32;

struct Worked {
  const char* text;
  TypedFormula formula;
  std::vector<Exact> arguments;
  const char* value;
};

using Types = std::vector<DType>;

// A formula of the tensors c and x, or of x and the attribute n.
#define OF_C_X(expression, c_type, x_type, output)                                        \
#expression, TypedFormula([](Value c, [[maybe_unused]] Value x) { return expression; }, \
                            Types({c_type, x_type}), Types({output}))
#define OF_X(expression, x_type, output)                                                    \
#expression,                                                                              \
      TypedFormula([](Value x, [[maybe_unused]] IntegerAttribute n) { return expression; }, \
                   Types({x_type}), Types({output}))

void check_on_both_chips(const std::vector<Worked>& cases) {
  for (const Worked& worked : cases) {
    CAPTURE(worked.text, worked.arguments);
    CHECK(worked.formula.value_on(Arch::dav_2201, worked.arguments) == worked.value);
    CHECK(worked.formula.value_on(Arch::dav_3510, worked.arguments) == worked.value);
  }
}

}  // namespace

TEST_CASE("A term of bools and literals does not wrap to a narrow tensor", "[typing]") {
  check_on_both_chips({
      {OF_C_X(where(c, 1000, 0) + x, b8, u8, i32), {1, 1}, "1001"},
      {OF_C_X(where(c, -1, 1) * x, b8, u8, i32), {1, 5}, "-5"},
      {OF_C_X(where(c, -1, 1) * x, b8, u8, f32), {1, 200}, "-200"},
      {OF_C_X(c * 256 > x, b8, u8, b8), {1, 5}, "1"},
      {OF_C_X(c * 40000 + x, b8, i16, i32), {1, 30000}, "70000"},
      {OF_C_X(c + x, b8, b8, i8), {1, 1}, "2"},
      {OF_C_X(c - x, b8, b8, i32), {0, 1}, "-1"},
      {OF_C_X((c + c) * 100 + x, b8, i8, i32), {1, 100}, "300"},
      // Only the low bits reach the output, so 32 bits are enough: 4e9 - 2^32.
      {OF_C_X(c * 2000000000 + x * 2000000000, b8, b8, i32), {1, 1}, "-294967296"},
      {OF_C_X(c * 2000000000 + x * 2000000000, b8, b8, f32), {1, 1}, "4000000000"},
      {OF_C_X(c << 40, b8, b8, i64), {1, 1}, "1099511627776"},
  });
}

TEST_CASE("A tensor keeps its type with a literal or a bool, and wraps in it", "[typing]") {
  check_on_both_chips({
      {OF_X(x + 1, u8, i32), {255}, "0"},
      {OF_X(x * 2, i8, i32), {100}, "-56"},
      {OF_X(x + n, u8, i32), {200, 100}, "44"},
      {OF_X(-x, i16, i32), {-32768}, "-32768"},
      {OF_C_X(c + x, b8, u8, i32), {1, 255}, "0"},
      {OF_C_X(c + x, i8, u8, i32), {127, 255}, "382"},
  });
}

TEST_CASE("Bitwise operations on bools and bool literals give bools", "[typing]") {
  check_on_both_chips({
      {OF_C_X(~where(c, x, false), b8, b8, i32), {1, 1}, "0"},
      {OF_C_X(~where(c, x, false), b8, b8, i32), {0, 1}, "1"},
      {OF_C_X(~(c & true), b8, b8, i32), {1, 0}, "0"},
      {OF_C_X(~(c ^ true), b8, b8, i32), {1, 0}, "1"},
      {OF_C_X(~(c & 1), b8, b8, i32), {1, 0}, "-2"},
  });
  CHECK(TypedFormula([](Value a) { return a & true; }, {b8}).output_type() == b8);
  CHECK(
      TypedFormula([](Value a, Value b) { return ~where(a, b, false); }, {b8, b8}).output_type() ==
      b8);
}

TEST_CASE("A comparison, minimum and maximum take an integer by its value", "[typing]") {
  check_on_both_chips({
      {OF_X(x < 300, u8, b8), {200}, "1"},
      {OF_X(x < 256, u8, b8), {255}, "1"},
      {OF_X(x == 300, u8, b8), {44}, "0"},
      {OF_X(x == 300, u8, b8), {255}, "0"},
      {OF_X(x != -1, u8, b8), {0}, "1"},
      {OF_X(x > -1, u32, b8), {0}, "1"},
      {OF_X(x <= -3000000000, i32, b8), {-2147483648}, "0"},
      {OF_X(x < n, u8, b8), {255, 300}, "1"},
      {OF_X(x >= n, i8, b8), {-128, -129}, "1"},
      {OF_X(x == n, i32, b8), {-1, 0x1p64L - 1}, "0"},
      {OF_X(minimum(x, 200), i8, i32), {100}, "100"},
      {OF_X(maximum(x, 200), i8, i32), {100}, "200"},
      {OF_X(maximum(x, -1), u8, i32), {7}, "7"},
      {OF_X(minimum(x, n), i8, i32), {100, 200}, "100"},
      {OF_X(minimum(x, n), u8, i32), {100, -5}, "-5"},
      {OF_X(minimum(x, 18446744073709551615ULL), f32, f32), {5}, "5"},
      {OF_X(minimum(x, n), f32, f32), {5, 0x1p64L - 1}, "5"},
  });
}

TEST_CASE("A float goes to an integer output rounded to even, and saturates", "[typing]") {
  check_on_both_chips({
      {OF_X(x * 1.0, f32, u32), {3e9}, "3000000000"},
      {OF_X(x * 1.0, f32, u32), {1e10}, "4294967295"},
      {OF_X(x * 1.0, f32, u32), {-7}, "0"},
      {OF_X(x * 1.0, f32, u64), {0x1.8p63}, "13835058055282163712"},
      {OF_X(x * 1.0, f32, u64), {1e30}, "18446744073709551615"},
      {OF_X(x * 1.0, f32, u64), {std::nanl("")}, "0"},
      {OF_X(x * 0.5, f16, u32), {5}, "2"},
      {OF_X(x * 0.5, f16, u8), {7}, "4"},
      {OF_X(x * 1.0, i32, i8), {300}, "127"},
      {OF_X(x + 0, i32, i8), {300}, "44"},
  });
}

TEST_CASE("An output without a type has the type that PyTorch would give it", "[typing]") {
  const auto sum = [](Value a, Value b) { return a + b; };
  CHECK(TypedFormula(sum, {i8, u8}).output_type() == i16);
  CHECK(TypedFormula(sum, {i32, f16}).output_type() == f16);
  CHECK(TypedFormula(sum, {f16, DType::bfloat16}).output_type() == f32);
  CHECK(TypedFormula(sum, {b8, b8}).output_type() == b8);
  CHECK(TypedFormula([](Value a) { return a * 0.5; }, {f16}).output_type() == f16);
  CHECK(TypedFormula([](Value a) { return a * 0.5; }, {i8}).output_type() == f32);
  CHECK(TypedFormula([](Value a) { return a / 2; }, {i32}).output_type() == f32);
  CHECK(TypedFormula([](Value a) { return tanh(a); }, {i32}).output_type() == f32);
  CHECK(TypedFormula([](Value a) { return fmod(a, 3); }, {i8}).output_type() == i8);
  CHECK(TypedFormula([](Value a) { return where(a, 1, 2); }, {b8}).output_type() == i64);
}

TEST_CASE("A refusal names the operation and the types that the user wrote", "[typing]") {
  CHECK(TypedFormula([](Value c) { return fmod(c * 2000000000 + c * 2000000000, 7); }, {b8}, {f32})
            .listing_on(Arch::dav_2201) ==
        "fmod on bool cannot be done exactly on DAV_2201, because its values may need more than 32 "
        "bits; cast its operands to int32 if their values fit");
  CHECK(TypedFormula([](Value a, Value b) { return floor_divide(a, b); }, {i32, u32})
            .listing_on(Arch::dav_2201) ==
        "floor_divide on int32 and uint32 cannot be done exactly on DAV_2201, because its values "
        "may need more than 32 bits; cast its operands to int32 if their values fit");
  CHECK(TypedFormula([](Value a) { return bit_cast(a, i32); }, {f16}).listing_on(Arch::dav_3510) ==
        "bit_cast cannot turn float16 into int32");
  CHECK(TypedFormula([](Value a) { return cast(a, DType::float64) * 2; }, {i8}, {f32})
            .listing_on(Arch::dav_3510) == "cast cannot turn int8 into float64");
  CHECK(TypedFormula([](Value a) { return a; }, {f32}, {DType::hifloat8})
            .listing_on(Arch::dav_2201) ==
        "a formula on DAV_2201 cannot take or give hifloat8; only DAV_3510 has casts for it");
  CHECK(TypedFormula([](Value a, Value b) { return fmod(a, b); }, {u32, u32})
            .listing_on(Arch::dav_2201) ==
        "fmod on uint32 cannot be done exactly on DAV_2201; cast its operands to int32 if their "
        "values fit");
  CHECK(TypedFormula([](Value a, Value b) { return pow(a, b) + 1; }, {i64, i64})
            .listing_on(Arch::dav_2201) ==
        "pow on int64 cannot be done exactly on DAV_2201; cast its operands to int32 if their "
        "values fit");
  CHECK(TypedFormula([](Value a, Value b) { return (a + b) & 1; }, {f16, i8})
            .listing_on(Arch::dav_3510) ==
        "& is not defined for floats, and gets one from int8 and float16");
  CHECK(
      TypedFormula([](Value a, Value b) { return a - b; }, {u64, i8}).listing_on(Arch::dav_3510) ==
      "- on int8 and uint64 mixes uint64 with a signed integer, and no type holds both; cast one "
      "of them");
}

TEST_CASE("Every type of input goes to every type of output, or is refused by name", "[typing]") {
  const Types all = {b8, i8, u8, i16, DType::uint16, i32, u32, i64, u64, f16, DType::bfloat16, f32};
  for (const DType first : all) {
    for (const DType second : all) {
      for (const DType output : all) {
        CAPTURE(name_of(first), name_of(second), name_of(output));
        const TypedFormula product([](Value a, Scalar b) { return a * b; }, {first, second},
                                   {output});
        for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
          const std::string value = product.value_on(arch, {1, 1});
          const bool is_named = contains(value, name_of(first)) && contains(value, name_of(second));
          CAPTURE(value);
          CHECK((value == "1" || is_named));
        }
      }
    }
  }
}

TEST_CASE("A shortcut is taken only where it keeps every bit", "[typing]") {
  constexpr Exact endless = std::numeric_limits<Exact>::infinity();
  check_on_both_chips({
      {OF_X(1 / (x + 0), f32, f32), {-0.0}, "inf"},
      {OF_X(x * 0 == 0, f32, b8), {endless}, "0"},
      // The attribute wraps to 8 bits on its way to the output.
      {OF_X(x * 0 + n, u8, i32), {1, 300}, "44"},
      // 2^31 + 129 lies just above the middle of two floats.
      {OF_X(x * 1.0, u32, f32), {2147483777}, "2147483904"},
      // The half that is nearest to 0.1 is 0.09998, and the largest half is 65504.
      {OF_X(x * 1 < 0.1, f16, b8), {0.1}, "1"},
      {OF_X(x < 65536, f16, b8), {endless}, "0"},
      {OF_X(maximum(x, 1.0009765625 + 0x1p-12), f16, f32), {0}, "1.001220703125"},
  });
  // The low 32 bits of a quotient depend on all bits of the dividend.
  const TypedFormula halved(
      [](Value c) { return trunc_divide(c * 2000000000 + c * 2000000000, 2); }, {b8}, {i32});
  CHECK(halved.value_on(Arch::dav_3510, {1}) == "2000000000");
}

TEST_CASE("The interval of an operation holds each of its results", "[typing]") {
  using compiler::Op;
  std::vector<compiler::Interval> intervals;
  for (const double low : {-9, -2, 0, 3}) {
    for (const double width : {0, 1, 6, 12}) {
      intervals.push_back({low, low + width});
    }
  }
  for (const Op op : {Op::add, Op::subtract, Op::multiply, Op::negate, Op::abs, Op::minimum,
                      Op::maximum, Op::quotient, Op::floored_quotient, Op::remainder, Op::bit_and,
                      Op::bit_or, Op::bit_xor, Op::bit_not}) {
    int outside = 0;
    for (const compiler::Interval a : intervals) {
      for (const compiler::Interval b : intervals) {
        const compiler::Interval bounds = interval_after(op, compiler::int32, a, b);
        for (auto x = static_cast<int>(a.low); x <= a.high; ++x) {
          for (auto y = static_cast<int>(b.low); y <= b.high; ++y) {
            const Exact result = brctile::detail::meaning_of(op, x, y);
            outside += result < bounds.low || result > bounds.high ? 1 : 0;
          }
        }
      }
    }
    CAPTURE(compiler::primitive_of[op].name);
    CHECK(outside == 0);
  }
}

TEST_CASE("cast and bit_cast give what PyTorch's to and view give", "[typing]") {
  check_on_both_chips({
      {OF_X(cast(x, i32), f32, f32), {-2.75}, "-2"},
      {OF_X(cast(x, i8), f16, i32), {300}, "127"},
      {OF_X(cast(x, u32), f32, i64), {-5}, "0"},
      {OF_X(cast(x, i64), f32, i64), {std::nanl("")}, "0"},
      {OF_X(cast(x, u8), i32, i32), {300}, "44"},
      {OF_X(cast(x, i32) * x, u8, i32), {200}, "40000"},
      {OF_X(cast(x, b8) + 1, f32, i32), {0.25}, "2"},
      {OF_X(cast(n, i64) + x, u8, i32), {200, 100}, "300"},
      {OF_X(cast(x, f16) - 2048, f32, f32), {2049}, "0"},
      {OF_X(x == brctile::math::cast(0.1, f16), f16, b8), {0.1}, "1"},
      {OF_X(x == 0.1, f16, b8), {0.1}, "1"},
      {OF_X(bit_cast(x, i32), f32, i32), {1}, "1065353216"},
      {OF_X(bit_cast(x * 2, DType::uint16), f16, i32), {0.5}, "15360"},
      {OF_X(bit_cast(x, DType::bfloat16), f16, f32), {1.875}, "1"},
      {OF_X(x * brctile::math::bit_cast(0xC0000000, f32), f32, f32), {3}, "-6"},
      {OF_X(bit_cast(x, u64), i64, u64), {-1}, "18446744073709551615"},
  });
}

TEST_CASE("Only the branch for a formula's types is compiled", "[typing]") {
  check_on_both_chips({
      {OF_X(if_floating(x, x / 2, x >> 1), f16, f32), {5}, "2.5"},
      {OF_X(if_floating(x, x / 2, x >> 1), i32, i32), {2000000001}, "1000000000"},
      {OF_X(if_floating_output(x / 2, trunc_divide(x, 2)), i32, f32), {7}, "3.5"},
      {OF_X(if_floating_output(x / 2, trunc_divide(x, 2)), i32, i32), {7}, "3"},
  });
  const auto halved = [](Value x) { return if_floating(x, x / 2, x >> 1); };
  CHECK(TypedFormula(halved, {i8}).output_type() == i8);
  CHECK(TypedFormula(halved, {f16}).output_type() == f16);
}

TEST_CASE("Remainders, quotients and powers are right where short cuts go wrong", "[typing]") {
  check_on_both_chips({
      {OF_C_X(fmod(c, x), f32, f32, f32), {1e10, 7}, "4"},
      {OF_C_X(remainder(c, x), f32, f32, f32), {-1e10, 3}, "2"},
      {OF_C_X(floor_divide(c, x), f32, f32, f32), {3e38, 0.5}, "inf"},
      {OF_C_X(pow(c, x), f32, f32, f32), {1.7F, 1}, "1.7000000476837158203"},
      {OF_C_X(pow(c, x), f32, f32, f32), {-4, -3}, "-0.015625"},
      {OF_C_X(pow(c, x), i32, i32, i32), {3, 19}, "1162261467"},
      {OF_C_X(pow(c, x), i8, i8, i8), {-1, -3}, "-1"},
      {OF_C_X(pow(c, x), i8, i8, i8), {2, -1}, "0"},
      {OF_X(pow(x, 18446744073709551615ULL), i32, i32), {-1}, "-1"},
      {OF_X(pow(x, n), u8, u8), {4, 256}, "0"},
      {OF_X(pow(x, n), i32, i32), {-1, 0x1p40L + 1}, "-1"},
      {OF_X(x << 256, u8, u8), {4}, "0"},
      {OF_X(x >> n, i8, i8), {-4, 256}, "-1"},
      {OF_X((true && x) || (x && 0) || false || (0.0 || x), f32, b8), {2}, "1"},
      {OF_X(exp2(x), f32, f32), {40}, "1099511627776"},
      {OF_X(log2(x), f32, f32), {0x1p-100}, "-100"},
      {OF_X(cos(x), f32, f32), {0}, "1"},
      {OF_X(erfc(x), f32, f32), {0}, "1"},
      {OF_X(abs(sin(x)) <= 1 && abs(cos(x)) <= 1, f32, b8), {4194303.5}, "1"},
  });
  // The order of an odd number divides 2^62, so this power is 3^39.
  CHECK(TypedFormula([](Value x, Value y) { return pow(x, y); }, {i64, i64})
            .value_on(Arch::dav_3510, {3, 0x1p62L + 39}) == "4052555153018976267");
  const TypedFormula power([](Value x, Value y) { return pow(x, y); }, {f32, f32});
  for (const int base : {2, 3, 5, 6, 7, 9, 13, 15, 39, 40, 255, 256, 65535}) {
    for (std::int64_t exponent = 1, whole = base; whole <= 65536; ++exponent, whole *= base) {
      CHECK(power.value_on(Arch::dav_2201,
                           {static_cast<Exact>(base), static_cast<Exact>(exponent)}) ==
            std::to_string(whole));
    }
  }
}
