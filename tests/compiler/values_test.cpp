// Inputs from PyTorch's operator tests and from public reports, at which it is easy to give a wrong
// value without a word. The right values are PyTorch's, or are worked out by hand.

#include <cmath>
#include <string>

#include "typed_formula.hpp"

namespace values {
namespace {

using namespace test;

constexpr Arch both_chips[] = {Arch::dav_2201, Arch::dav_3510};
constexpr DType f16 = DType::float16;
constexpr DType bf16 = DType::bfloat16;
constexpr DType f32 = DType::float32;
constexpr DType i32 = DType::int32;
constexpr DType u8 = DType::uint8;

/// The same on both chips, and also when a chip is as inexact as it may be.
void check_value(const TypedFormula& formula, const std::vector<Exact>& arguments, double right,
                 double ulps = 0) {
  for (const Arch arch : both_chips) {
    const std::string value = formula.value_on(arch, arguments, least_exact());
    CAPTURE(arch, arguments, value, right);
    if (std::isnan(right)) {
      CHECK(contains(value, "nan"));
    } else {
      const double unit = ulps > 0 ? std::ldexp(1.0, std::ilogb(right) - 23) : 0;
      CHECK(std::fabs(std::stod(value) - right) <= ulps * unit);
    }
  }
}

constexpr Value scaled(Value x, Scalar s) { return x * s; }
constexpr Value scaled_twice(Value x, Scalar s) { return x * (s * s + 1); }

}  // namespace

TEST_CASE("A power is exact where it can be, and else within 8 ULP", "[values]") {
  const TypedFormula power([](Value x, Value y) { return pow(x, y); }, {f32, f32});
  for (int exponent = -126; exponent <= 127; ++exponent) {
    check_value(power, {2, static_cast<Exact>(exponent)}, std::ldexp(1.0, exponent));
  }
  check_value(power, {0.25, -11}, 4194304);
  check_value(power, {7.7486258, 7.9560614}, 11877531, 8);
  check_value({[](Value x) { return pow(x, 0.5); }, {f32}}, {49}, 7);
  check_value({[](Value x) { return pow(x, -0.5); }, {f32}}, {16}, 0.25);
  check_value({[](Value x) { return pow(2, x); }, {f32}}, {23}, 8388608);
}

TEST_CASE("erfinv keeps its digits in the tail", "[values]") {
  check_value({[](Value x) { return erfinv(x); }, {f32}}, {-0.9971658}, -2.1108344, 8);
}

TEST_CASE("An angle that is too large gives a NaN, and not another number", "[values]") {
  const TypedFormula all[] = {{[](Value x) { return sin(x); }, {f32}},
                              {[](Value x) { return cos(x); }, {f32}},
                              {[](Value x) { return tan(x); }, {f32}}};
  for (const TypedFormula& function : all) {
    for (const Exact angle : {0x1p22L + 0.5, 1e8L, -1e8L, 3e38L}) {
      check_value(function, {angle}, NAN);
    }
  }
  check_value(all[2], {0x1p20 + 0.125}, NAN);
  check_value(all[1], {0x1p22}, std::cos(0x1p22), 8);
  check_value({[](Value x, Value y) { return fast_fmod(x, y); }, {f32, f32}}, {1e10, 3}, NAN);
}

TEST_CASE("A number is rounded to the type of the 16-bit input that it is compared with",
          "[values]") {
  check_value({[](Value x) { return x == -10000; }, {bf16}}, {-10000}, 1);
  check_value({[](Value x) { return x > 0.1; }, {bf16}}, {0.1}, 0);
  check_value({[](Value x) { return 0.1 <= x; }, {f16}}, {0.1}, 1);
  for (const DType dtype : {f16, bf16}) {
    check_value({[](Value x, Attribute a) { return x == a; }, {dtype}}, {0.1, 0.1}, 1);
    check_value({[](Value x, Attribute a) { return x != -a; }, {dtype}}, {-0.3, 0.3}, 0);
    check_value({[](Value x, Attribute a) { return x == log(a); }, {dtype}}, {std::log(3), 3}, 1);
    check_value({[](Value x, IntegerAttribute n) { return x == n; }, {dtype}}, {4097, 4097}, 1);
  }
  // Outside the normal range, a number keeps its value. A computed term is a float32.
  check_value({[](Value x) { return x < 1e-8; }, {f16}}, {0}, 1);
  check_value({[](Value x, Attribute a) { return x < a; }, {f16}}, {0, 1e-8}, 1);
  check_value({[](Value x, Attribute a) { return x > a; }, {f16}}, {HUGE_VALL, 1e6}, 1);
  check_value({[](Value x) { return x * 2 == 0.2; }, {f16}}, {0.1}, 0);
}

TEST_CASE("A quotient of integers is not rounded to an integer output unasked", "[values]") {
  const TypedFormula refused[] = {
      {[](Value x, Value y) { return x / y; }, {i32, i32}, {i32}},
      {[](Value x, Value y) { return (x + y) / 2 + 1; }, {u8, u8}, {u8}},
      {[](Value x, Value y) { return where(y != 0, x / y, 0.0); }, {i32, i32}, {i32}}};
  for (const TypedFormula& formula : refused) {
    CHECK(contains(formula.value_on(Arch::dav_3510, {7, 2}), "trunc_divide"));
  }
  check_value({[](Value x, Value y) { return x / y; }, {i32, i32}, {f32}}, {7, 2}, 3.5);
  check_value({[](Value x, Value y) { return round(x / y); }, {i32, i32}, {i32}}, {7, 2}, 4);
  check_value({[](Value x, Value y) { return x / y; }, {i32, f32}, {i32}}, {7, 2}, 4);
}

TEST_CASE("A literal does not wrap around in a choice or a division", "[values]") {
  const TypedFormula refused[] = {
      {[](Value x) { return where(x > 1, 300, x); }, {u8}},
      {[](Value x) { return where(x > 1, x, 300); }, {DType::int8}},
      {[](Value x) { return floor_divide(x, 300); }, {u8}},
      {[](Value x) { return remainder(300, x); }, {u8}},
      {[](Value x) { return pow(300, x); }, {u8}},
      {[](Value x) { return maximum(x, 300); }, {u8}},
      {[](Value x) { return clamp(x, 300, 400); }, {u8}},
      {[](Value x) { return where(x > 1, 300, 0); }, {u8}, {u8}},
      {[](Value x) { return where(x > 1, where(x > 2, 300, 0), x); }, {u8}},
      {[](Value x) { return where(x > 1, Value(150) << 1, x); }, {u8}}};
  for (const TypedFormula& formula : refused) {
    CHECK(contains(formula.value_on(Arch::dav_2201, {5}), "may be 300"));
  }
  const TypedFormula unknown([](Value x, IntegerAttribute n) { return floor_divide(x, 2 * n); },
                             {u8});
  CHECK(contains(unknown.value_on(Arch::dav_2201, {200, 129}), "uint8 cannot hold"));
  CHECK(contains(
      TypedFormula([](Value x) { return minimum(x, -1); }, {u8}).listing_on(Arch::dav_2201),
      "may be -1"));
  check_value({[](Value x) { return clamp(x, -300, 300); }, {u8}}, {5}, 5);
  check_value({[](Value x) { return maximum(x, 300); }, {u8}, {i32}}, {5}, 300);
  check_value({[](Value x) { return where(x > 1, 255, x); }, {u8}}, {5}, 255);
}

TEST_CASE("A negative literal power of an integer is refused", "[values]") {
  const TypedFormula scale([](Value x) { return x * pow(Value(10), -4); }, {f32});
  CHECK(contains(scale.listing_on(Arch::dav_2201), "negative exponent -4"));
  check_value({[](Value x) { return pow(x, -1.0); }, {i32}}, {2}, 0.5);
}

TEST_CASE("An integer division by zero gives 0 on both chips", "[values]") {
  for (const DType dtype : {DType::int8, DType::uint16, i32}) {
    const std::vector<DType> types{dtype, dtype};
    check_value({[](Value x, Value y) { return floor_divide(x, y); }, types}, {7, 0}, 0);
    check_value({[](Value x, Value y) { return trunc_divide(x, y); }, types}, {7, 0}, 0);
    check_value({[](Value x, Value y) { return fmod(x, y); }, types}, {7, 0}, 0);
    check_value({[](Value x, Value y) { return remainder(x, y); }, types}, {7, 0}, 0);
  }
}

TEST_CASE("A tensor of rank 0 does not widen the output", "[values]") {
  const auto output_of = [](auto plan) { return plan->internal.signature.outputs[0]; };
  const auto problem = [](DType x, const brctile::Shape& shape, DType s) {
    return brctile::Problem{{{{64}, x}, {shape, s}}};
  };
  using brctile::make_plan;
  using brctile::soc::dav_2201;
  CHECK(output_of(make_plan<scaled>(problem(f16, {}, f32), dav_2201)) == f16);
  CHECK(output_of(make_plan<scaled_twice>(problem(f16, {}, f32), dav_2201)) == f16);
  CHECK(output_of(make_plan<scaled>(problem(u8, {}, i32), dav_2201)) == u8);
  // It counts if it is of a higher kind, and a tensor with an axis always counts.
  CHECK(output_of(make_plan<scaled>(problem(i32, {}, f16), dav_2201)) == f16);
  CHECK(output_of(make_plan<scaled>(problem(f16, {1}, f32), dav_2201)) == f32);
}

TEST_CASE("DAV_3510 divides exactly where the last digit shows", "[values]") {
  const auto is_exact = [](auto lambda, DType output) {
    return contains(TypedFormula(lambda, {f32, f32}, {output}).listing_on(Arch::dav_3510), "0 ULP");
  };
  CHECK(is_exact([](Value x, Value y) { return x / y; }, f32));
  CHECK(is_exact([](Value x, Value y) { return clamp(x / y, -128, 127); }, DType::int8));
  CHECK(is_exact([](Value x, Value y) { return floor(x / y) * y; }, f16));
  CHECK(is_exact([](Value x, Value y) { return where(x / y < 1, x, y); }, f16));
  CHECK_FALSE(is_exact([](Value x, Value y) { return x / y; }, f16));
  CHECK_FALSE(is_exact([](Value x, Value y) { return x / y + 1; }, f32));
  CHECK_FALSE(is_exact([](Value x, Value y) { return (x + y) / 2; }, f32));

  const TypedFormula quotient([](Value x, Value y) { return x / y; }, {f32, f32});
  for (float y = 3; y < 100; y += 1) {
    CHECK(quotient.value_on(Arch::dav_3510, {1, y}, least_exact()) ==
          brctile::detail::number_text(1 / y, 20));
  }
}

TEST_CASE("floor and its kin keep the sign of a zero", "[values]") {
  for (const Arch arch : both_chips) {
    CHECK(TypedFormula([](Value x) { return floor(x); }, {f32}).value_on(arch, {-0.0L}) == "-0");
    CHECK(TypedFormula([](Value x) { return ceil(x); }, {f32}).value_on(arch, {-0.5}) == "-0");
    CHECK(TypedFormula([](Value x) { return trunc(x); }, {f16}).value_on(arch, {-0.5}) == "-0");
    CHECK(TypedFormula([](Value x) { return round(x); }, {bf16}).value_on(arch, {-0.25}) == "-0");
  }
}

}  // namespace values
