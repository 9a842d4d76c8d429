// A worked value for each call that computes, and the types that each chip takes.

#include <cmath>
#include <limits>

#include "../support/sim_lanes.hpp"

using namespace AscendC;
using brctile::Arch;
using brctile::sim::Fault;

namespace {

using F = const test::Lanes<float>&;
using I = const test::Lanes<std::int16_t>&;

template <class T>
struct Worked {
  T a;
  T b;
  T expected;
  void (*call)(const test::Lanes<T>&);
  Arch from = Arch::dav_2201;  ///< With DAV_3510 here, DAV_2201 has to refuse.
};

template <class T>
void check(const std::vector<Worked<T>>& rows) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
      const auto run = test::run_lanes<T, T>(arch, {rows[row].a}, {rows[row].b}, rows[row].call);
      CAPTURE(row, name_of(arch), run.report.message);
      if (arch == Arch::dav_2201 && rows[row].from == Arch::dav_3510) {
        CHECK(run.report.fault == Fault::unsupported);
        continue;
      }
      REQUIRE(run.report.ok());
      CAPTURE(run.z[0]);
      CHECK((std::isnan(rows[row].expected) ? std::isnan(run.z[0])
                                            : std::fabs(run.z[0] - rows[row].expected) < 1e-5));
    }
  }
}

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr Arch newer = Arch::dav_3510;
constexpr DivConfig exact_division{DivAlgo::PRECISION_0ULP_FTZ_FALSE};

std::string names_in(std::uint32_t set) {
  const char* names[] = {"i8",  "u8",  "i16", "u16", "f16", "bf16", "i32",
                         "u32", "f32", "i64", "u64", "f64", "bool"};
  std::string text;
  for (int i = 0; i < 13; ++i) {
    text += (set >> i & 1) != 0 ? (text.empty() ? "" : " ") + std::string(names[i]) : "";
  }
  return text;
}

void check_types(std::initializer_list<model::Rule> rules, const std::string& on_2201,
                 const std::string& on_3510) {
  for (const model::Rule& rule : rules) {
    CAPTURE(rule.name);
    CHECK(names_in(rule.support.on_2201) == on_2201);
    CHECK(names_in(rule.support.on_3510) == on_3510);
  }
}

template <class... Rows>
void check_rows(const std::string& on_2201, const std::string& on_3510) {
  check_types({Rows::rule...}, on_2201, on_3510);
}

}  // namespace

TEST_CASE("Each basic call on floats gives its worked value", "[sim_arithmetic]") {
  check<float>({
      {6, 4, 10, [](F t) { Add(t.z, t.a, t.b, 1); }},
      {6, 4, 2, [](F t) { Sub(t.z, t.a, t.b, 1); }},
      {6, 4, 24, [](F t) { Mul(t.z, t.a, t.b, 1); }},
      {6, 4, 1.5F, [](F t) { Div(t.z, t.a, t.b, 1); }},
      {6, 4, 6, [](F t) { Max(t.z, t.a, t.b, 1); }},
      {6, 4, 4, [](F t) { Min(t.z, t.a, t.b, 1); }},
      {6, not_a_number, not_a_number, [](F t) { Max(t.z, t.a, t.b, 1); }},
      {not_a_number, 4, not_a_number, [](F t) { Min(t.z, t.a, t.b, 1); }},
      {6, 0, 9, [](F t) { Adds(t.z, t.a, 3.0F, 1); }},
      {6, 0, 18, [](F t) { Muls(t.z, t.a, 3.0F, 1); }},
      {6, 0, 7, [](F t) { Maxs(t.z, t.a, 7.0F, 1); }},
      {6, 0, 3, [](F t) { Mins(t.z, t.a, 3.0F, 1); }},
      {6, 0, 4, [](F t) { Subs(t.z, t.a, 2.0F, 1); }, newer},
      {6, 0, -4, [](F t) { Subs(t.z, 2.0F, t.a, 1); }, newer},
      {6, 0, 2, [](F t) { Divs(t.z, t.a, 3.0F, 1); }, newer},
      {6, 0, 0.5F, [](F t) { Divs(t.z, 3.0F, t.a, 1); }, newer},
      {-6, 0, -3, [](F t) { LeakyRelu(t.z, t.a, 0.5F, 1); }},
      {-6, 0, 6, [](F t) { Abs(t.z, t.a, 1); }},
      {6, 0, -6, [](F t) { Neg(t.z, t.a, 1); }, newer},
      {1, 0, 2.718282F, [](F t) { Exp(t.z, t.a, 1); }},
      {2, 0, 0.693147F, [](F t) { Ln(t.z, t.a, 1); }},
      {16, 0, 4, [](F t) { Sqrt(t.z, t.a, 1); }},
      {16, 0, 0.25F, [](F t) { Rsqrt(t.z, t.a, 1); }},
      {8, 0, 0.125F, [](F t) { Reciprocal(t.z, t.a, 1); }},
      {-6, 0, 0, [](F t) { Relu(t.z, t.a, 1); }},
      {not_a_number, 0, not_a_number, [](F t) { Relu(t.z, t.a, 1); }},
      {6, 4, 18, [](F t) { Axpy(t.z, t.b, 3.0F, 1); }},
      {6, 4, 22, [](F t) { MulAddDst(t.z, t.b, t.b, 1); }},
      {6, 4, 30, [](F t) { FusedMulAdd(t.z, t.b, t.a, 1); }},
      {-2.5F, 0, -3, [](F t) { Truncate<float, RoundMode::CAST_FLOOR>(t.z, t.a, 1); }, newer},
      {0, 0, 5, [](F t) { CreateVecIndex(t.z, 5.0F, 1); }},
  });
}

TEST_CASE("Each basic call on integers gives its worked value", "[sim_arithmetic]") {
  using T = std::int16_t;
  check<T>({
      {32767, 1, -32768, [](I t) { Add(t.z, t.a, t.b, 1); }},
      {300, 300, 24464, [](I t) { Mul(t.z, t.a, t.b, 1); }},
      {-7, 2, -3, [](I t) { Div(t.z, t.a, t.b, 1); }, newer},
      {12, 10, 8, [](I t) { And(t.z, t.a, t.b, 1); }},
      {12, 10, 14, [](I t) { Or(t.z, t.a, t.b, 1); }},
      {12, 10, 6, [](I t) { Xor(t.z, t.a, t.b, t.scratch, 1); }},
      {12, 0, -13, [](I t) { Not(t.z, t.a, 1); }},
      {12, 0, 8, [](I t) { Ands(t.z, t.a, T{10}, 1); }, newer},
      {12, 0, 14, [](I t) { Ors(t.z, t.a, T{10}, 1); }, newer},
      {3, 0, 12, [](I t) { ShiftLeft(t.z, t.a, T{2}, 1); }},
      {-9, 0, -3, [](I t) { ShiftRight(t.z, t.a, T{2}, 1); }},
      {3, 2, 12, [](I t) { ShiftLeft(t.z, t.a, t.b, 1); }, newer},
      {-9, 40, -1, [](I t) { ShiftRight(t.z, t.a, t.b, 1); }, newer},
      {-9, 0, 9, [](I t) { Abs(t.z, t.a, 1); }, newer},
  });
}

TEST_CASE("Each high-level call gives its worked value", "[sim_arithmetic]") {
  check<float>({
      {-2.5F, 0, -3, [](F t) { Floor(t.z, t.a, 1); }},
      {-2.5F, 0, -2, [](F t) { Ceil(t.z, t.a, t.scratch, 1); }},
      {-2.75F, 0, -2, [](F t) { Trunc(t.z, t.a, 1); }},
      {2.5F, 0, 2, [](F t) { Round(t.z, t.a, 1); }},
      {-2.75F, 0, -0.75F, [](F t) { Frac(t.z, t.a, 1); }},
      {-2.75F, 0, -1, [](F t) { Sign(t.z, t.a, 1); }},
      {2, 0, 0.693147F, [](F t) { Log(t.z, t.a, 1); }},
      {0.5F, 0, 0.462117F, [](F t) { Tanh(t.z, t.a, t.scratch, 1); }},
      {0.5F, 0, 0.622459F, [](F t) { Sigmoid(t.z, t.a, 1); }},
      {0.5F, 0, 0.520500F, [](F t) { Erf(t.z, t.a, 1); }},
      {0.5F, 0, 0.479500F, [](F t) { Erfc(t.z, t.a, 1); }},
      {0.5F, 0, 0.479426F, [](F t) { Sin(t.z, t.a, 1); }},
      {0.5F, 0, 0.877583F, [](F t) { Cos(t.z, t.a, 1); }},
      {0.5F, 0, 0.546302F, [](F t) { Tan(t.z, t.a, 1); }},
      {0.5F, 0, 0.523599F, [](F t) { Asin(t.z, t.a, 1); }},
      {0.5F, 0, 1.047198F, [](F t) { Acos(t.z, t.a, 1); }},
      {0.5F, 0, 0.463648F, [](F t) { Atan(t.z, t.a, 1); }},
      {0.5F, 0, 0.521095F, [](F t) { Sinh(t.z, t.a, 1); }},
      {0.5F, 0, 1.127626F, [](F t) { Cosh(t.z, t.a, 1); }},
      {0.5F, 0, 0.481212F, [](F t) { Asinh(t.z, t.a, 1); }},
      {2, 0, 1.316958F, [](F t) { Acosh(t.z, t.a, 1); }},
      {0.5F, 0, 0.549306F, [](F t) { Atanh(t.z, t.a, 1); }},
      {-7, 4, -3, [](F t) { Fmod(t.z, t.a, t.b, 1); }},
      {2, 3, 8, [](F t) { Power(t.z, t.a, t.b, t.scratch, 1); }},
      {3, 0, 9, [](F t) { Power(t.z, t.a, 2.0F, 1); }},
      {3, 0, 8, [](F t) { Power(t.z, 2.0F, t.a, 1); }},
  });
}

TEST_CASE("A scalar is converted to the element type that the caller names", "[sim_arithmetic]") {
  const auto run = test::run_lanes<half, half>(Arch::dav_2201, {1, 4}, {}, [](const auto& t) {
    Duplicate<half>(t.b, 0.0F, 128);
    Adds<half>(t.b, t.a, 1.0F, 2);
    Compares<half>(t.scratch, t.b, 3, CMPMODE::LT, 128);
    Select<half>(t.z, t.scratch, t.b, 7.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 2);
    Axpy<half, half>(t.z, t.a, 2.0, 2);
  });
  REQUIRE_THAT(run.report.message, test::is_empty());
  CHECK(static_cast<int>(run.z[0]) == 2 + 2);
  CHECK(static_cast<int>(run.z[1]) == 7 + 8);
}

TEST_CASE("A high-level call checks its scratch and its operands", "[sim_arithmetic]") {
  const auto fault = [](void (*call)(F)) {
    return test::run_lanes<float, float>(Arch::dav_2201, {1}, {}, call).report.fault;
  };
  CHECK(fault([](F t) { Erf(t.z, t.a, t.scratch[32768 - 768], 1); }) == Fault::none);
  CHECK(fault([](F t) { Erf(t.z, t.a, t.scratch[32768 - 736], 1); }) != Fault::none);
  CHECK(fault([](F t) { Erf(t.z, t.a, t.a.ReinterpretCast<std::uint8_t>(), 1); }) ==
        Fault::overlap);
  CHECK(fault([](F t) { Erf(t.z, t.z, 1); }) == Fault::overlap);
}

TEST_CASE("A mask and repeats choose lanes and blocks", "[sim_arithmetic]") {
  const std::vector<float> ones(24, 1);
  const auto sums = [&](void (*call)(F)) {
    const auto run = test::run_lanes<float, float>(Arch::dav_2201, ones, {}, call);
    std::string text = run.report.message;
    for (const float lane : run.z) {
      text += std::to_string(static_cast<int>(lane));
    }
    return text;
  };
  CHECK(sums([](F t) {
          Add(t.z, t.a, t.b, 3, 2, {1, 1, 1, 2, 1, 1});
        }) == "222111111111111122211111");
  CHECK(sums([](F t) {
          std::uint64_t bits[2] = {0x105, 0};
          Adds(t.z, t.a, 4.0F, bits, 1, {2, 1, 8, 8});
        }) == "515111111111111151111111");
}

TEST_CASE("NE with a NaN differs between the chips", "[sim_arithmetic]") {
  const auto chosen = [](Arch arch, CMPMODE mode) {
    std::vector<float> a(64, 1);
    a[0] = not_a_number;
    const auto run = test::run_lanes<float, float>(arch, a, std::vector<float>(64, 7), [=](F t) {
      CompareScalar(t.scratch, t.a, 0.0F, mode, 64);
      Select(t.z, t.scratch, t.b, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    });
    return std::vector<int>(run.z.begin(), run.z.begin() + 2);
  };
  CHECK(chosen(Arch::dav_2201, CMPMODE::NE) == std::vector<int>{0, 7});
  CHECK(chosen(Arch::dav_3510, CMPMODE::NE) == std::vector<int>{7, 7});
  CHECK(chosen(Arch::dav_3510, CMPMODE::GT) == std::vector<int>{0, 7});
  CHECK(chosen(Arch::dav_3510, CMPMODE::LE) == std::vector<int>{0, 0});
}

TEST_CASE("Rounding to a whole float loses the sign of a zero", "[sim_arithmetic]") {
  const auto is_negative = [](Arch arch, void (*call)(F)) {
    return std::signbit(test::run_lanes<float, float>(arch, {-0.5F}, {}, call).z.at(0));
  };
  for (const Arch arch : {Arch::dav_2201, newer}) {
    CHECK_FALSE(is_negative(arch, [](F t) { Cast(t.z, t.a, RoundMode::CAST_CEIL, 1); }));
    CHECK_FALSE(is_negative(arch, [](F t) { Ceil(t.z, t.a, 1); }));
  }
  CHECK_FALSE(is_negative(newer, [](F t) { Truncate<float, RoundMode::CAST_TRUNC>(t.z, t.a, 1); }));
}

TEST_CASE("The least exact chip gives either neighbour, and flushes subnormal numbers",
          "[sim_arithmetic]") {
  brctile::sim::Rules rules{true};
  rules.least_exact = true;
  const auto results = [&](const std::vector<float>& a, const std::vector<float>& b,
                           void (*call)(F)) {
    return test::run_lanes<float, float>(newer, a, b, call, rules).z;
  };
  const auto plain = [](F t) { Div(t.z, t.a, t.b, t.count); };
  const auto exact = [](F t) { Div<float, exact_division>(t.z, t.a, t.b, t.count); };
  std::vector<float> dividends;
  std::vector<float> nearest;
  for (int i = 1; i < 300; i += 3) {
    dividends.push_back(static_cast<float>(i));
    nearest.push_back(dividends.back() / 3);
  }
  const std::vector<float> threes(dividends.size(), 3);
  CHECK(results(dividends, threes, exact) == nearest);
  const std::vector<float> quotients = results(dividends, threes, plain);
  int above = 0;
  for (std::size_t i = 0; i < dividends.size(); ++i) {
    const double error = quotients.at(i) - dividends[i] / 3.0;
    CHECK(std::fabs(error) < std::ldexp(1.0, std::ilogb(nearest[i]) - 23));
    above += error > 0 ? 1 : 0;
  }
  CHECK(quotients != nearest);
  CHECK((above > 25 && above < 75));

  CHECK(results({6, 0x1p-130F, 0x1p-120F}, {3, 0x1p-20F, 1024}, plain) ==
        std::vector<float>{2, 0, 0});
  CHECK(results({0x1p-120F}, {1024}, exact) == std::vector<float>{0x1p-130F});
  CHECK(results({49, 0x1p-130F}, {}, [](F t) { Sqrt(t.z, t.a, 2); }) == std::vector<float>{7, 0});
  CHECK(results({0, -100}, {}, [](F t) { Exp(t.z, t.a, 2); }) == std::vector<float>{1, 0});
  CHECK(results({1, 0x1p-130F}, {}, [](F t) { Ln(t.z, t.a, 2); }) ==
        std::vector<float>{0, -HUGE_VALF});
}

TEST_CASE("DAV_2201 compares int32 for equality only", "[sim_arithmetic]") {
  const auto fault = [](Arch arch, CMPMODE mode) {
    return test::run_lanes<std::int32_t, std::int32_t>(
               arch, std::vector<std::int32_t>(64), {},
               [=](const auto& t) { Compare(t.scratch, t.a, t.b, mode, 64); })
        .report.fault;
  };
  CHECK(fault(Arch::dav_2201, CMPMODE::EQ) == Fault::none);
  CHECK(fault(Arch::dav_2201, CMPMODE::LT) == Fault::unsupported);
  CHECK(fault(Arch::dav_3510, CMPMODE::LT) == Fault::none);
}

TEST_CASE("A user's own call gets the checks of the built-in ones", "[sim_arithmetic]") {
  static constexpr auto cube = [](F t, std::int64_t count) {
    namespace sim = brctile::sim;
    sim::elementwise(
        {"ThirdPower", 0, sim::types<half, float>}, [](float x) { return x * x * x; }, count, t.z,
        t.a);
  };
  check<float>({{3, 0, 27, [](F t) { cube(t, 1); }, newer}});
  CHECK(test::run_lanes<float, float>(newer, {1}, {}, [](F t) { cube(t, 9000); }).report.fault ==
        Fault::out_of_bounds);
}

TEST_CASE("Each call takes the vendor's types on each chip", "[sim_arithmetic]") {
  using namespace model::rows;
  namespace rules = model::rules;
  const std::string both_floats = "f16 f32";
  const std::string four = "i16 f16 i32 f32";
  const std::string all_integers = "i8 u8 i16 u16 i32 u32 i64 u64";
  const std::string all_numbers = "i8 u8 i16 u16 f16 bf16 i32 u32 f32 i64 u64";
  const std::string wide = "i16 u16 f16 bf16 i32 u32 f32";
  const std::string scalars = "i16 f16 bf16 i32 f32 i64 u64";
  check_rows<AddRow, SubRow, MaxRow, MinRow>(four, all_numbers);
  check_rows<MulRow>(four, wide + " i64 u64");
  check_rows<DivRow>(both_floats, "i16 u16 f16 i32 u32 f32 i64 u64");
  check_rows<AndRow, OrRow, ShiftLeftScalarRow, ShiftRightScalarRow>("i16 u16 i32 u32",
                                                                     all_integers);
  check_rows<ShiftLeftRow, ShiftRightRow>("", all_integers);
  check_rows<AddsScalarRow, MaxsScalarRow, MinsScalarRow>(four, "i8 u8 " + scalars);
  check_rows<MulsScalarRow>(four, scalars);
  check_rows<SubsScalarRow>("", scalars);
  check_rows<DivsScalarRow>("", both_floats + " i64 u64");
  check_rows<AndsScalarRow, OrsScalarRow>("", "i16 u16 i64 u64");
  check_rows<AbsRow>(both_floats, "i8 i16 f16 i32 f32 i64");
  check_rows<NegRow>("", "i8 i16 f16 i32 f32 i64");
  check_rows<ReciprocalRow, MulAddDstRow>(both_floats, both_floats + " i64 u64");
  check_rows<ReluRow>("f16 i32 f32", "f16 i32 f32 i64");
  check_rows<NotRow>("i16 u16", "i8 u8 i16 u16 f16 i32 u32 f32 i64 u64");
  check_rows<AxpyRow, FusedMulAddRow>(both_floats, "f16 bf16 f32 i64 u64");
  check_rows<LeakyReluScalarRow, ExpRow, LnRow, SqrtRow, RsqrtRow, FloorRow, CeilRow, TruncRow,
             RoundRow, FracRow, SignRow, LogRow, TanhRow, SigmoidRow, ErfRow, ErfcRow, SinRow,
             CosRow, TanRow, AsinRow, AcosRow, AtanRow, SinhRow, CoshRow, AsinhRow, AcoshRow,
             AtanhRow, FmodRow>(both_floats, both_floats);
  check_rows<XorRow>("i16 u16", "i16 u16");
  check_rows<PowerRow>("f16 i32 f32", "i8 u8 " + wide);
  check_types({rules::Compare, rules::Compares}, "f16 i32 f32", all_numbers + " f64");
  check_types({rules::Select}, both_floats, all_numbers);
  check_types({rules::Truncate}, "", "f16 bf16 f32");
  check_types({rules::CreateVecIndex}, four, "i8 i16 f16 i32 f32 i64");
  check_types({rules::Brcb}, wide, all_numbers);
  check_types({rules::Duplicate}, wide, all_numbers + " bool");
  check_types({rules::Copy}, wide, wide);
  check_types({rules::CopyByCount}, "", all_numbers);
  check_types({rules::Gather, rules::GatherMask}, wide, "i8 u8 " + wide);
  check_types({rules::Broadcast}, "i8 u8 f16 f32", "i8 u8 " + wide);
  check_types({rules::DataCopyPad}, all_numbers + " f64", all_numbers + " f64 bool");
  check_types({rules::NdDma, rules::DynamicBroadcast}, "", all_numbers + " f64 bool");
}
