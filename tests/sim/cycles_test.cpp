// The counter `vector_cycles`, against what others measured on real chips.

#include <brctile/sim/device.hpp>
#include <cmath>

#include "../support/tables.hpp"

namespace cycles {
namespace {

using namespace AscendC;
using brctile::Arch;
using test::Record;

/// `calls` gets all of UB.
double cycles_of(Arch arch, const std::function<void(const LocalTensor<std::uint8_t>&)>& calls) {
  const brctile::sim::Report report = brctile::sim::Device(arch, 196352, {true}).launch(1, [&] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> all;
    pipe.InitBuffer(all, 196352);
    calls(all.Get<std::uint8_t>());
  });
  REQUIRE_THAT(report.message, test::is_empty());
  return static_cast<double>(report.counters.vector_cycles);
}

template <class T>
double cycles_of_add(Arch arch, std::int64_t count, std::int64_t src0, std::int64_t src1,
                     std::int64_t dst) {
  return cycles_of(arch, [&](const LocalTensor<std::uint8_t>& ub) {
    Add(ub[dst].ReinterpretCast<T>(), ub[src0].ReinterpretCast<T>(), ub[src1].ReinterpretCast<T>(),
        count);
  });
}

/// The calls work on floats, in buffers that nobody has staggered.
double cycles_of_calls(Arch arch, const std::string& names, std::int64_t count) {
  return cycles_of(arch, [&](const LocalTensor<std::uint8_t>& ub) {
    const auto a = ub.ReinterpretCast<float>();
    const auto b = ub[65536].ReinterpretCast<float>();
    const auto z = ub[131072].ReinterpretCast<float>();
    const std::map<std::string, std::function<void()>> calls = {
        {"Add", [&] { Add(z, a, b, count); }},
        {"Sub", [&] { Sub(z, a, b, count); }},
        {"Mul", [&] { Mul(z, a, b, count); }},
        {"Div", [&] { Div(z, a, b, count); }},
        {"Adds", [&] { Adds(z, a, 1.0F, count); }},
        {"Muls", [&] { Muls(z, a, 2.0F, count); }},
        {"Maxs", [&] { Maxs(z, a, 0.0F, count); }},
        {"Exp", [&] { Exp(z, a, count); }},
        {"Sqrt", [&] { Sqrt(z, a, count); }},
        {"Duplicate", [&] { Duplicate(z, 1.0F, count); }},
        {"Cast", [&] { Cast(z, a.ReinterpretCast<bfloat16_t>(), RoundMode::CAST_NONE, count); }}};
    for (const std::string& name : test::split(names, ' ')) {
      calls.at(name)();
    }
  });
}

void gelu_in_one_loop(float* z, float* x, std::uint32_t count) {
  Reg::RegTensor<float> input;
  Reg::RegTensor<float> value;
  for (std::uint32_t first = 0; count != 0; first += 64) {
    Reg::MaskReg active = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(input, x + first);
    Reg::Mul(value, input, input, active);
    Reg::Mul(value, value, input, active);
    Reg::Muls(value, value, 0.044715F, active);
    Reg::Add(value, value, input, active);
    Reg::Muls(value, value, -1.5957691F, active);
    Reg::Exp(value, value, active);
    Reg::Adds(value, value, 1.0F, active);
    Reg::Div(value, input, value, active);
    Reg::StoreAlign(z + first, value, active);
  }
}

double cycles_of_gelu_loop(std::uint32_t count) {
  return cycles_of(Arch::dav_3510, [&](const LocalTensor<std::uint8_t>& ub) {
    auto* x = reinterpret_cast<float*>(ub.GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
    asc_vf_call<gelu_in_one_loop>(x + count, x, count);
  });
}

/// The cycles that one tile took, by a row's vector time.
double measured_for_tile(const Record& row, double megahertz) {
  return std::stod(row.at("vec_us")) * megahertz * std::stod(row.at("cores")) *
         std::stod(row.at("tile")) / std::stod(row.at("elems"));
}

void check_near(double counted, double measured, double share) {
  CAPTURE(counted, measured);
  CHECK(std::fabs(counted / measured - 1) <= share);
}

}  // namespace

TEST_CASE("An Add of 4096 floats takes the cycles that the vendor measured", "[cycles]") {
  check_near(cycles_of_add<float>(Arch::dav_2201, 4096, 0, 0x10100, 0x20000), 88, 0.02);
  check_near(cycles_of_add<float>(Arch::dav_2201, 4096, 0, 0x4000, 0x10000), 154, 0.02);
}

TEST_CASE("A register loop takes 35 cycles, and for each turn those of its busiest part",
          "[cycles]") {
  // Exp and Div keep a unit busy for 4 cycles each, and the six other calls for 1. There are 2
  // units.
  CHECK(std::lround(cycles_of_gelu_loop(640)) == 35 + 10 * 14 / 2);
}

TEST_CASE("A high-level call takes the cycles of the calls that it makes", "[cycles]") {
  // Sin makes 27 plain calls. For half, it also casts twice, and 4096 elements are still 64
  // repeats.
  const auto sin = [](Arch arch, auto element, std::uint32_t scratch_bytes) {
    using T = decltype(element);
    return std::lround(cycles_of(arch, [&](const LocalTensor<std::uint8_t>& ub) {
      LocalTensor<std::uint8_t> scratch = ub[65536];
      scratch.SetSize(scratch_bytes);
      Sin(ub.ReinterpretCast<T>(), ub[32768].ReinterpretCast<T>(), scratch, 4096);
    }));
  };
  CHECK(sin(Arch::dav_2201, 0.0F, 65536) == 27 * (24 + 64));
  CHECK(sin(Arch::dav_2201, half(0), 65536) == 29 * (24 + 64));
  // It keeps three tensors of floats in its scratch, so these bytes hold 256 elements.
  CHECK(sin(Arch::dav_2201, 0.0F, 3072) == 16 * 27 * (24 + 4));
  CHECK(sin(Arch::dav_3510, 0.0F, 3072) == 35 + 64 * 27 * 10 / 12);
}

TEST_CASE("Counted high-level calls agree with the published fits", "[cycles]") {
  namespace model = brctile::sim::detail;
  const auto counted = [](std::string_view name) {
    const auto* row =
        std::find_if(std::begin(model::high_level_calls), std::end(model::high_level_calls),
                     [&](const auto& each) { return each.call == name; });
    return model::high_level_cycles(*row, {64}, false);
  };
  check_near(counted("Sigmoid"), 116 + 64 * 8, 0.1);
  check_near(counted("Tanh"), 154 + 64 * 10, 0.1);
  check_near(counted("Erf"), 458 + 64 * 38.6, 0.26);
}

TEST_CASE("Cycles agree with the measured bank conflicts", "[cycles]") {
  for (const Record& row : test::records_of(test::data_table("measured_bank_conflicts.tsv"))) {
    const auto number = [&](const char* column) { return std::stoll(row.at(column), nullptr, 0); };
    const double counted =
        cycles_of_add<float>(Arch::dav_2201, 4096, number("src0"), number("src1"), number("dst"));
    const double measured = static_cast<double>(number("ticks")) * 1850 / 50 / 1000;
    // The counter does not know the conflicts of a result that starts inside a repeat, nor those of
    // a source whose repeats overlap. Our plans have neither in a formula's calls.
    const bool is_known = number("dst") % 256 == 0 && number("src0_repeat_stride") == 8;
    check_near(counted, measured, is_known ? 0.02 : 0.4);
  }
}

TEST_CASE("Cycles agree with the vector times of real profiles", "[cycles]") {
  for (const Record& row : test::records_of(test::data_table("measured_910b_pipes.tsv"))) {
    CAPTURE(row.at("op"), row.at("inputs"));
    check_near(cycles_of_calls(Arch::dav_2201, row.at("calls"), std::stoll(row.at("tile"))),
               measured_for_tile(row, std::stod(row.at("mhz"))),
               row.at("calls_known") == "1" ? 0.1 : 0.2);
  }
}

TEST_CASE("Cycles agree with the vendor's measured examples", "[cycles]") {
  for (const Record& row : test::records_of(test::data_table("measured_vendor_examples.tsv"))) {
    const std::string& example = row.at("example");
    const std::string& variant = row.at("case");
    const Arch arch = row.at("arch") == "2201" ? Arch::dav_2201 : Arch::dav_3510;
    CAPTURE(example, variant, row.at("arch"));
    const auto measured = [&] {
      return measured_for_tile(row, arch == Arch::dav_2201 ? 1850 : 1650);
    };
    if (example == "add_high_performance") {
      const std::int64_t second = test::contains(variant, "staggered") ? 0x10100 : 0x10000;
      check_near(cycles_of_add<half>(arch, std::stoll(row.at("tile")), 0, second, 0x20200),
                 measured(), 0.06);
    } else if (example == "gelu_high_performance" && test::contains(variant, "count-form")) {
      check_near(cycles_of_calls(arch, variant.substr(variant.find(": ") + 2), 8192), measured(),
                 0.06);
    } else if (example == "gelu_high_performance") {
      check_near(cycles_of_gelu_loop(8192), measured(), 0.15);
    }
  }
}

}  // namespace cycles
