// The 8-bit floats. The bits are from the vendor's tables, or worked out by hand from its formats.

#include <brctile/sim/device.hpp>

#include "../../examples/formulas/quantizers.hpp"
#include "../support/operator_checks.hpp"

namespace float8 {
namespace {

using namespace test;
using namespace brctile;

constexpr Value passed_on(Value x) { return x; }
constexpr Value scaled(Value x, Scalar scale) { return x * scale; }

template <class T>
int bits_of(T element) {
  return sim::detail::same_bits<std::uint8_t>(element);
}

/// What a formula's kernel writes to an output of the type `T`.
template <class T>
std::vector<int> output_bits(DType dtype, const std::vector<float>& x) {
  const auto count = static_cast<std::int64_t>(x.size());
  Problem problem{{{{count}, DType::float32}}};
  problem.outputs = {dtype};
  const auto tiling = *make_tiling_data<1>(*make_plan<passed_on>(problem, soc::dav_3510));
  std::vector<std::uint8_t> y(x.size());
  sim::Device chip(Arch::dav_3510, soc::dav_3510.ub_bytes);
  GM_ADDR input = chip.input(x.data(), count);
  GM_ADDR output = chip.output(y.data(), count);
  const sim::Report report = chip.launch(1, [&] {
    AscendC::TPipe pipe;
    device::run<passed_on, In<float>, Out<T>>(pipe, tiling, {input}, {output});
  });
  REQUIRE(report.ok());
  return {y.begin(), y.end()};
}

template <class T>
int count_round_trips() {
  int same_again = 0;
  for (int bits = 0; bits < 256; ++bits) {
    const float value = sim::detail::same_bits<T>(static_cast<std::uint8_t>(bits));
    same_again += bits_of(T(value)) == bits ? 1 : 0;
  }
  return same_again;
}

}  // namespace

TEST_CASE("An 8-bit output is rounded as the vendor rounds, and saturates", "[float8]") {
  // Ties go to even: 17 lies between 16 and 18, and 19 between 18 and 20.
  CHECK(output_bits<fp8_e4m3fn_t>(DType::float8_e4m3fn, {1, 17, 19, 0x1p-9F, 0x1p-10F, -0.0F, 448,
                                                         1e9F, -HUGE_VALF, NAN}) ==
        std::vector<int>{0x38, 0x58, 0x5A, 0x01, 0x00, 0x80, 0x7E, 0x7E, 0xFE, 0x7F});
  CHECK(
      output_bits<fp8_e5m2_t>(DType::float8_e5m2, {1, 9, 11, 0x1p-16F, 57344, HUGE_VALF, -1e9F}) ==
      std::vector<int>{0x3C, 0x48, 0x4A, 0x01, 0x7B, 0x7B, 0xFB});
  // Ties go away from zero: 1.0625 lies between 1 and 1.125.
  CHECK(output_bits<hifloat8_t>(DType::hifloat8, {1, 1.0625F, 14, 0.5F, 16, 256, 0x1p-15F, 0x1p-22F,
                                                  -0.0F, 1e9F, -HUGE_VALF, NAN}) ==
        std::vector<int>{0x08, 0x09, 0x2E, 0x18, 0x40, 0x60, 0x7E, 0x01, 0x00, 0x6E, 0xEE, 0x80});
}

TEST_CASE("Each 8-bit number has one code, and Cast alone does not saturate", "[float8]") {
  // Only the codes of other NaNs are lost.
  CHECK(count_round_trips<fp8_e4m3fn_t>() == 255);
  CHECK(count_round_trips<fp8_e5m2_t>() == 251);
  CHECK(count_round_trips<hifloat8_t>() == 256);
  CHECK(bits_of(fp8_e4m3fn_t(464)) == 0x7E);
  CHECK(bits_of(fp8_e4m3fn_t(465)) == 0x7F);
  CHECK(bits_of(fp8_e5m2_t(-1e9)) == 0xFC);
  CHECK(bits_of(hifloat8_t(40959)) == 0x6E);
  CHECK(bits_of(hifloat8_t(40960)) == 0x6F);
}

TEST_CASE("The quantisers pass, and DAV_2201 refuses the 8-bit floats by name", "[float8]") {
  check_all<formulas::quantize, int8_t>(
      "quantize", Each<float, half>{}, [](double x, double scale, double zero) {
        return std::nearbyint(static_cast<float>(x) / static_cast<float>(scale)) + zero;
      });
  const auto quotient = [](double x, double scale) { return x / scale; };
  for (const sim::Checked& checked :
       {check_in<formulas::quantize_to_float8, bfloat16_t, fp8_e4m3fn_t>(quotient),
        check_in<formulas::quantize_to_float8, float, hifloat8_t>(quotient),
        check_in<scaled, fp8_e5m2_t>(std::multiplies<>())}) {
    CAPTURE(checked.message);
    CHECK(checked.on_3510 == Verdict::pass);
    CHECK(checked.on_2201 == Verdict::refused);
    CHECK(contains(checked.message, "float8"));
  }
  // An error of a few percent is less than one ULP here, and still has to show.
  CHECK(check_in<formulas::quantize_to_float8, float, hifloat8_t>([](double x, double scale) {
          return 1.02 * x / scale;
        }).on_3510 == Verdict::fail);
}

}  // namespace float8
