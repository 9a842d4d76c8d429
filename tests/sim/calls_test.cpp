// What the simulator's calls do and count, against the vendor's formulas worked by hand.

#include <cmath>

#include "../support/sim_bench.hpp"

using namespace AscendC;
using brctile::Arch;
using test::Bench;
using Bytes = std::vector<std::uint8_t>;

namespace {

/// Loads 256 input bytes into buffer 1, runs `step`, and stores buffer 0.
test::BenchRun after(std::size_t bytes, const std::function<void(Bench&)>& step,
                     Arch arch = Arch::dav_2201) {
  test::BenchRun run = test::run_on(arch, bytes, [&](Bench& b) {
    b.load(1, 256);
    Bench::settle();
    step(b);
    Bench::settle();
    b.store(0, static_cast<std::int64_t>(bytes));
  });
  REQUIRE(run.report.message.empty());
  return run;
}

}  // namespace

TEST_CASE("DataCopyPad pads each row with its first element, and counts a burst for each",
          "[sim]") {
  const auto run = after(40, [](Bench& b) {
    DataCopyPad(b.ub<std::uint16_t>(0), Bench::global<std::uint16_t>(b.input), {2, 4, 6, 0, 0}, {});
  });
  CHECK(Bytes(run.output.begin(), run.output.begin() + 8) == Bytes{0, 1, 2, 3, 0, 1, 0, 1});
  CHECK(Bytes(run.output.begin() + 32, run.output.end()) == Bytes{10, 11, 12, 13, 10, 11, 10, 11});
  CHECK(run.report.counters.gm_read_bytes == 256 + 8);
  CHECK(run.report.counters.gm_write_bytes == 40);
  CHECK(run.report.counters.gm_bursts == 1 + 2 + 1);
  CHECK(run.report.counters.calls == 3);
  CHECK(run.report.counters.ub_peak_bytes == 3 * 4096);
}

TEST_CASE("NDDMA runs innermost first, and counts each source byte once", "[sim]") {
  const auto run = after(
      6,
      [](Bench& b) {
        NdDmaDci();
        DataCopy<std::uint8_t, 2>(b.ub<std::uint8_t>(0), Bench::global<std::uint8_t>(b.input),
                                  {{{0, 7}, {1, 3}, {3, 2}}, 0});
      },
      Arch::dav_3510);
  CHECK(run.output == Bytes{0, 0, 0, 7, 7, 7});
  CHECK(run.report.counters.gm_read_bytes == 256 + 2);
  CHECK(run.report.counters.gm_bursts == 1 + 2 + 1);
}

TEST_CASE("By default, NDDMA takes two passes for five axes of 8-byte elements", "[sim]") {
  const auto calls = [](auto params) {
    const auto copy = [&](Bench& b) {
      NdDmaDci();
      DataCopy(b.ub<std::int64_t>(0), Bench::global<std::int64_t>(b.input), params);
    };
    return after(8, copy, Arch::dav_3510).report.counters.calls;
  };
  CHECK(calls(NdDmaParams<std::int64_t, 5>{{{}, {}, {1, 1, 1, 1, 1}}, 0}) ==
        calls(NdDmaParams<std::int64_t, 4>{{{}, {}, {1, 1, 1, 1}}, 0}) + 1);
}

TEST_CASE("Brcb, Copy and GatherMask make a dense broadcast, at the published rates", "[sim]") {
  const auto run = after(72, [](Bench& b) {
    Brcb(b.ub<std::uint32_t>(2), b.ub<std::uint32_t>(1), 1, {1, 8});
    Bench::settle();
    SetMaskCount();
    SetVectorMask<std::uint32_t, MaskMode::COUNTER>(72);
    Copy<std::uint32_t, false>(b.ub<std::uint32_t>(1), b.ub<std::uint32_t>(2), MASK_PLACEHOLDER, 2,
                               {1, 0, 9, 1});
    Bench::settle();
    std::uint64_t kept = 0;
    GatherMask(b.ub<std::uint32_t>(0), b.ub<std::uint32_t>(1), 7, true, 9, {1, 2, 9, 0}, kept);
    CHECK(kept == 18);
  });
  CHECK(Bytes(run.output.begin() + 32, run.output.begin() + 40) == Bytes{0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(run.report.counters.expand_cycles == 1 + 2 * 2 + 2);  // 288 B a repeat is two cycles.
}

TEST_CASE("Gather makes five elements a cycle, and the compute step is not counted", "[sim]") {
  const auto run = after(4, [](Bench& b) {
    {
      const brctile::sim::ComputeStep uncounted;
      Duplicate(b.ub<std::uint32_t>(2), std::uint32_t{8}, 70);
    }
    Bench::settle();
    Gather(b.ub(0), b.ub(1), b.ub<std::uint32_t>(2), 4, 70);
    CHECK(Bench::global<std::uint8_t>(b.input).GetValue(5) == 5);
  });
  CHECK(run.output == Bytes{12, 13, 14, 15});
  CHECK(run.report.counters.expand_cycles == 13 + 2);  // Repeats of 64 and 6.
  CHECK(run.report.counters.calls == 3);
  CHECK(run.report.counters.scalar_reads == 1);
}

TEST_CASE("A cast to an integer rounds as told, and saturates", "[sim]") {
  const auto cast = [](float value, RoundMode mode) {
    return after(1,
                 [=](Bench& b) {
                   Duplicate(b.ub<half>(2), half(value), 1);
                   Bench::settle();
                   Cast(b.ub<std::uint8_t>(0), b.ub<half>(2), mode, 1);
                 })
        .output[0];
  };
  CHECK(cast(2.5F, RoundMode::CAST_RINT) == 2);
  CHECK(cast(2.5F, RoundMode::CAST_ROUND) == 3);
  CHECK(cast(2.75F, RoundMode::CAST_FLOOR) == 2);
  CHECK(cast(2.25F, RoundMode::CAST_CEIL) == 3);
  CHECK(cast(300, RoundMode::CAST_TRUNC) == 255);
  CHECK(cast(-4, RoundMode::CAST_RINT) == 0);
}

TEST_CASE("Sixteen-bit floats round to nearest, ties to even", "[sim]") {
  const auto bits = [](auto value) {
    return brctile::sim::detail::same_bits<std::uint16_t>(value);
  };
  CHECK(bits(half(1.0F)) == 0x3C00);
  CHECK(bits(half(2049)) == 0x6800);
  CHECK(bits(half(2051)) == 0x6802);
  CHECK(bits(half(-65520.0F)) == 0xFC00);
  CHECK(bits(half(0x1.8p-24F)) == 2);
  CHECK(bits(bfloat16_t(257)) == 0x4380);
  int changed = 0;
  for (int pattern = 0; pattern <= 0xFFFF; ++pattern) {
    const float value = brctile::sim::detail::same_bits<half>(static_cast<std::uint16_t>(pattern));
    changed += std::isnan(value) || bits(half(value)) == pattern ? 0 : 1;
  }
  CHECK(changed == 0);
}

namespace own_names {
constexpr int rows = 3;
constexpr int built_for = 4;
}  // namespace own_names

TEST_CASE("A kernel that uses the namespace AscendC may have a constant named rows", "[calls]") {
  using namespace AscendC;
  using namespace own_names;
  STATIC_REQUIRE(rows * built_for * int{ONE_BLK_SIZE} == 384);
}
