// The reductions. The expected values follow the vendor's pages, by hand.

#include <cmath>
#include <cstring>
#include <numeric>

#include "../support/sim_faults.hpp"

namespace reductions {
namespace {

using namespace test::faults;
using Floats = std::vector<float>;
using Tensor = LocalTensor<float>;
using ByRow = Pattern::Reduce::AR;
using ByColumn = Pattern::Reduce::RA;
using Reduction = std::function<void(const Tensor& dst, const Tensor& src, const Tensor& scratch)>;

constexpr Arch both_chips[] = {Arch::dav_2201, Arch::dav_3510};
/// Adding 1 to this float changes nothing, and adding 2 does.
constexpr float big = 16777216;

/// Runs `reduction` on `values`, into floats that were -1.
template <class T = float>
test::BenchRun launch(Arch arch, const std::vector<T>& values, std::size_t results,
                      const Reduction& reduction) {
  return test::run_on(arch, 4 * results, [&](Bench& b) {
    Duplicate(b.ub(1), -1.0F, 1024);
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      b.ub<T>(0).SetValue(i, values[i]);
    }
    Bench::settle();
    reduction(b.ub(1), b.ub(0), b.ub(2));
    Bench::settle();
    b.store(1, static_cast<std::int64_t>(4 * results));
  });
}

template <class Result = float, class T = float>
std::vector<Result> reduced(Arch arch, const std::vector<T>& values, std::size_t words,
                            const Reduction& reduction) {
  const test::BenchRun run = launch(arch, values, words, reduction);
  REQUIRE_THAT(run.report.message, test::is_empty());
  std::vector<Result> results(4 * words / sizeof(Result));
  std::memcpy(results.data(), run.output.data(), run.output.size());
  return results;
}

LocalTensor<std::uint8_t> as_bytes(const Tensor& tensor) {
  return tensor.ReinterpretCast<std::uint8_t>();
}

Floats counting(std::size_t count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

/// Zeros, but for `big` in lane 0 and a 1 in two other lanes.
Floats big_and_ones(std::size_t count, std::size_t one, std::size_t other) {
  Floats values(count);
  values[0] = big;
  values[one] = values[other] = 1;
  return values;
}

void refused(Fault fault, const std::string& words, const Reduction& reduction) {
  const brctile::sim::Report report = launch(Arch::dav_2201, counting(1024), 1, reduction).report;
  CAPTURE(words, report.message);
  CHECK(report.fault == fault);
  CHECK(test::contains(report.message, words));
}

}  // namespace

TEST_CASE("A repeat, a block and a pair each give one sum", "[sim_reduce]") {
  for (const Arch arch : both_chips) {
    // Two rows of 3 that start 8 floats apart: 0 + 1 + 2, and 8 + 9 + 10.
    CHECK(reduced(arch, counting(16), 3, [](auto& dst, auto& src, auto&) {
            WholeReduceSum(dst, src, 3, 2, 2, 1, 1);
          }) == Floats{3, -1, 27});
    CHECK(reduced(arch, counting(16), 3, [](auto& dst, auto& src, auto&) {
            RepeatReduceSum(dst[1], src, 2, 3, 0, 1, 1, 1);
          }) == Floats{-1, 3, 27});
    // The old name takes the repeats before the mask, and the new one after it.
    CHECK(reduced(arch, counting(64), 2, [](auto& dst, auto& src, auto&) {
            BlockReduceSum(dst, src, 1, 64, 1, 1, 8);
          }) == Floats{28, 92});
    CHECK(reduced(arch, counting(64), 2, [](auto& dst, auto& src, auto&) {
            ReduceDataBlock<ReduceType::SUM>(dst, src, 64, 1, 1, 1, 8);
          }) == Floats{28, 92});
    CHECK(reduced(arch, counting(64), 3, [](auto& dst, auto& src, auto&) {
            PairReduceSum(dst, src, 1, 64, 1, 1, 8);
          }) == Floats{1, 5, 9});
  }
}

TEST_CASE("A block without an active lane is skipped on DAV_2201 only", "[sim_reduce]") {
  const auto largest = [](auto& dst, auto& src, auto&) {
    BlockReduceMax(dst, src, 1, 10, 1, 1, 8);
  };
  CHECK(reduced(Arch::dav_2201, counting(16), 3, largest) == Floats{7, 9, -1});
  CHECK(reduced(Arch::dav_3510, counting(16), 3, largest) == Floats{7, 9, -INFINITY});
}

TEST_CASE("Inside a repeat, neighbours are added first", "[sim_reduce]") {
  const auto sum = [](auto& dst, auto& src, auto&) { WholeReduceSum(dst, src, 64, 1, 1, 1, 8); };
  for (const Arch arch : both_chips) {
    CHECK(reduced(arch, big_and_ones(64, 2, 3), 1, sum) == Floats{big + 2});
    CHECK(reduced(arch, big_and_ones(64, 32, 63), 1, sum) == Floats{big + 2});
    CHECK(reduced(arch, big_and_ones(64, 1, 2), 1, sum) == Floats{big});
  }
}

TEST_CASE("ReduceSum adds its repeats in the order of each chip", "[sim_reduce]") {
  const auto by_count = [](Arch arch, const Floats& values) {
    return reduced(arch, values, 1, [&](auto& dst, auto& src, auto& scratch) {
      ReduceSum(dst, src, scratch, static_cast<std::int64_t>(values.size()));
    });
  };
  // The ones are in the third and the fourth of five repeats.
  const Floats five = big_and_ones(320, 128, 192);
  CHECK(by_count(Arch::dav_2201, five) == Floats{big});
  CHECK(by_count(Arch::dav_3510, five) == Floats{big + 2});
  CHECK(reduced(Arch::dav_2201, five, 1, [](auto& dst, auto& src, auto& scratch) {
          ReduceSum(dst, src, scratch, 64, 5, 8);
        }) == Floats{big + 2});
  // Here they are in lane 1 of both repeats, which only DAV_3510 adds first.
  CHECK(by_count(Arch::dav_2201, big_and_ones(100, 1, 65)) == Floats{big});
  CHECK(by_count(Arch::dav_3510, big_and_ones(100, 1, 65)) == Floats{big + 2});
}

TEST_CASE("A maximum comes with the index of its first lane", "[sim_reduce]") {
  Floats values(200, -5);
  values[70] = values[71] = values[150] = 2;
  using Words = std::vector<std::uint32_t>;
  constexpr std::uint32_t two = 0x40000000;
  constexpr std::uint32_t minus_one = 0xBF800000;
  const auto of_second_repeat = [&](ReduceOrder order) {
    return reduced<std::uint32_t>(Arch::dav_2201, values, 2, [&](auto& dst, auto& src, auto&) {
      WholeReduceMax(dst, src[64], 64, 1, 1, 1, 8, order);
    });
  };
  CHECK(of_second_repeat(ReduceOrder::ORDER_VALUE_INDEX) == Words{two, 6});
  CHECK(of_second_repeat(ReduceOrder::ORDER_INDEX_VALUE) == Words{6, two});
  CHECK(of_second_repeat(ReduceOrder::ORDER_ONLY_VALUE) == Words{two, minus_one});
  CHECK(of_second_repeat(ReduceOrder::ORDER_ONLY_INDEX) == Words{6, minus_one});
  for (const Arch arch : both_chips) {
    CHECK(reduced<std::uint32_t>(arch, values, 2, [](auto& dst, auto& src, auto& scratch) {
            ReduceMax(dst, src, scratch, 200, true);
          }) == Words{two, 70});
    CHECK(reduced(arch, values, 2, [](auto& dst, auto& src, auto& scratch) {
            ReduceMin(dst, src, scratch, 200);
          }) == Floats{-5, -1});
  }
}

TEST_CASE("An index counts the elements that the stride passes over", "[sim_reduce]") {
  Floats values(200);
  values[133] = 1;
  for (const Arch arch : both_chips) {
    CHECK(reduced<std::uint32_t>(arch, values, 2, [](auto& dst, auto& src, auto& scratch) {
            ReduceMax(dst, src, scratch, 64, 2, 16, true);
          })[1] == 133);
  }
}

TEST_CASE("On DAV_3510, ReduceMax is never below the lowest finite number", "[sim_reduce]") {
  const Floats masked(100, -INFINITY);
  const auto largest = [](auto& dst, auto& src, auto& scratch) {
    ReduceMax(dst, src, scratch, 100);
  };
  CHECK(reduced(Arch::dav_2201, masked, 1, largest) == Floats{-INFINITY});
  CHECK(reduced(Arch::dav_3510, masked, 1, largest) == Floats{-3.40282347e38F});
}

TEST_CASE("On DAV_2201, ReduceMax waits for its result, and leaves a partial mask",
          "[sim_reduce]") {
  CHECK(reduced(Arch::dav_2201, counting(300), 9, [](auto& dst, auto& src, auto& scratch) {
          // Four whole repeats and a tail need only one block of scratch.
          ReduceMax(dst, src, scratch[1016], 300);
          CHECK(dst.GetValue(0) > 298);
          Bench::settle();
          WholeReduceSum<float, false>(dst[8], src[8], MASK_PLACEHOLDER, 1, 1, 1, 8);
        })[8] < 64 * 8);
}

TEST_CASE("On DAV_2201, a reduction with an empty mask does nothing", "[sim_reduce]") {
  CHECK(reduced(Arch::dav_2201, counting(64), 1, [](auto& dst, auto& src, auto& scratch) {
          WholeReduceSum(dst, src, 0, 1, 1, 1, 8);
          ReduceMax(dst, src, scratch, 0, 1, 8);
        }) == Floats{-1});
}

TEST_CASE("In counter mode, a call takes its count from the first word of an array",
          "[sim_reduce]") {
  CHECK(reduced(Arch::dav_2201, counting(100), 3, [](auto& dst, auto& src, auto&) {
          const std::uint64_t count[] = {66, 0};
          SetMaskCount();
          WholeReduceSum(dst, src, count, 1, 1, 1, 8);
          SetMaskNorm();
        }) == Floats{63 * 32, 64 + 65, -1});
  refused(Fault::mask_mode, "does not take the mask 66 as a count",
          [](auto& dst, auto& src, auto&) {
            SetMaskCount();
            Adds(dst, src, 1.0F, 66, 1, {1, 1, 8, 8});
          });
}

TEST_CASE("A NaN in any lane gives a NaN", "[sim_reduce]") {
  Floats values = counting(100);
  values[77] = NAN;
  const Floats results =
      reduced(Arch::dav_2201, values, 17, [](auto& dst, auto& src, auto& scratch) {
        ReduceSum(dst, src, scratch, 100);
        ReduceMax(dst[8], src, scratch, 100);
        PipeBarrier<PIPE_V>();
        ReduceMin(dst[16], src, scratch, 100);
      });
  CHECK((std::isnan(results[0]) && std::isnan(results[8]) && std::isnan(results[16])));
}

TEST_CASE("A sum of halves is rounded at each step, and one of 16-bit integers is widened",
          "[sim_reduce]") {
  // 2048 + 1 is 2048 in float16, which has the bits 0x6800.
  const std::vector<half> halves = {half(2048.0F), half(1.0F), half(1.0F)};
  CHECK(reduced<std::uint16_t>(Arch::dav_2201, halves, 1, [](auto& dst, auto& src, auto&) {
          WholeReduceSum(dst.template ReinterpretCast<half>(), src.template ReinterpretCast<half>(),
                         3, 1, 1, 1, 8);
        })[0] == 0x6800);
  const std::vector<std::int16_t> shorts = {30000, 30000, -1};
  CHECK(reduced<std::int32_t>(Arch::dav_3510, shorts, 1, [](auto& dst, auto& src, auto&) {
          ReduceRepeat<ReduceType::SUM>(dst.template ReinterpretCast<std::int32_t>(),
                                        src.template ReinterpretCast<std::int16_t>(), 3, 1, 1, 1,
                                        8);
        })[0] == 59999);
}

TEST_CASE("A reduction may work in place, in counter mode", "[sim_reduce]") {
  // 0 + 1 + ... + 199.
  CHECK(reduced(Arch::dav_2201, counting(200), 1, [](auto& dst, auto& src, auto&) {
          SetMaskCount();
          SetVectorMask<float, MaskMode::COUNTER>(200);
          BlockReduceSum<float, false>(src, src, 1, MASK_PLACEHOLDER, 1, 1, 8);
          PipeBarrier<PIPE_V>();
          SetVectorMask<float, MaskMode::COUNTER>(25);
          ReduceSum<float, false>(dst, src, src, 1);
          SetMaskNorm();
          ResetMask();
        }) == Floats{19900});
}

TEST_CASE("Reg::Reduce leaves its result in the first lanes of a register", "[sim_reduce]") {
  const Floats values = {3, 9, 9, 4, 100};
  const auto in_register = [&](auto reduce) {
    return reduced<std::uint32_t>(Arch::dav_3510, values, 3, [&](auto& dst, auto& src, auto&) {
      // NOLINTBEGIN(performance-no-int-to-ptr)
      auto* from = reinterpret_cast<float*>(src.GetPhyAddr());
      auto* to = reinterpret_cast<float*>(dst.GetPhyAddr());
      // NOLINTEND(performance-no-int-to-ptr)
      __VEC_SCOPE__ {
        std::uint32_t count = 4;
        Reg::MaskReg mask = Reg::UpdateMask<float>(count);
        Reg::RegTensor<float> lanes;
        Reg::LoadAlign(lanes, from);
        reduce(lanes, mask);
        Reg::StoreAlign(to, lanes, mask);
      }
    });
  };
  using Words = std::vector<std::uint32_t>;
  // As floats, 25 is 0x41C80000 and 9 is 0x41100000.
  CHECK(in_register([](auto& x, auto& mask) { Reg::Reduce<ReduceType::SUM>(x, x, mask); }) ==
        Words{0x41C80000, 0, 0});
  CHECK(in_register([](auto& x, auto& mask) { Reg::Reduce<ReduceType::MAX>(x, x, mask); }) ==
        Words{0x41100000, 1, 0});
}

TEST_CASE("Reductions take their published cycles", "[sim_reduce]") {
  const auto cycles = [](Arch arch, const Reduction& reduction) {
    const auto of = [&](const Reduction& calls) {
      return launch(arch, counting(1024), 1, calls).report.counters.vector_cycles;
    };
    return of(reduction) - of([](auto&, auto&, auto&) {});
  };
  const auto whole = [](auto& dst, auto& src, auto&) { WholeReduceSum(dst, src, 64, 16, 1, 1, 8); };
  const auto blocks = [](auto& dst, auto& src, auto&) {
    BlockReduceSum(dst, src, 16, 64, 1, 1, 8);
  };
  CHECK(cycles(Arch::dav_2201, whole) == 32 + 16 * 7);
  CHECK(cycles(Arch::dav_2201, blocks) == 38 + 16);
  CHECK(cycles(Arch::dav_3510, whole) == 29 + 16);
}

TEST_CASE("Reductions keep the vendor's rules", "[sim_reduce]") {
  refused(Fault::misaligned, "src starts at UB byte 4",
          [](auto& dst, auto& src, auto&) { WholeReduceSum(dst, src[1], 3, 1, 1, 1, 8); });
  refused(Fault::misaligned, "expected a multiple of 8",
          [](auto& dst, auto& src, auto&) { WholeReduceMax(dst[1], src, 3, 1, 1, 1, 8); });
  refused(Fault::misaligned, "expected a multiple of 32",
          [](auto& dst, auto& src, auto&) { BlockReduceSum(dst[4], src, 1, 64, 1, 1, 8); });
  refused(Fault::field_range, "repeatTime is 256",
          [](auto& dst, auto& src, auto&) { WholeReduceSum(dst, src, 1, 256, 1, 1, 0); });
  refused(Fault::overlap, "repeat 0 writes dst where repeat 1 reads src",
          [](auto&, auto& src, auto&) { WholeReduceSum(src[64], src, 64, 2, 1, 1, 8); });
  // Sixteen maxima with their indices take 128 B.
  refused(Fault::resources, "sharedTmpBuffer has 96 bytes; expected 128",
          [](auto& dst, auto& src, auto& scratch) { ReduceMax(dst, src, scratch[1000], 1024); });
  refused(Fault::overlap, "sharedTmpBuffer overlaps src",
          [](auto& dst, auto& src, auto&) { ReduceMax(dst, src, src[64], 100); });
  refused(Fault::undefined_data, "undefined data",
          [](auto& dst, auto&, auto& unset) { WholeReduceSum(dst, unset, 3, 1, 1, 1, 8); });
  refused(Fault::unsupported, "int32_t", [](auto& dst, auto& src, auto&) {
    WholeReduceSum(dst.template ReinterpretCast<int>(), src.template ReinterpretCast<int>(), 3, 1,
                   1, 1, 8);
  });
}

TEST_CASE("GetAccVal gives the last sum by count, without another wait", "[sim_reduce]") {
  STATIC_REQUIRE(g_coreType == AIV);
  for (const Arch arch : both_chips) {
    CHECK(reduced(arch, counting(100), 2, [](auto& dst, auto& src, auto& scratch) {
            ReduceSum(dst, src, scratch, 100);
            dst.SetValue(1, GetAccVal<float>());
          }) == Floats{4950, 4950});
  }
  const Reduction as_bits = [](auto& dst, auto& src, auto& scratch) {
    ReduceSum(dst, src, scratch, 3);
    CHECK(GetAccVal() == 0x40400000);
  };
  CHECK(reduced(Arch::dav_2201, counting(3), 1, as_bits) == Floats{3});
  CHECK(launch(Arch::dav_3510, counting(3), 1, [](auto& dst, auto& src, auto& scratch) {
          ReduceSum(dst, src, scratch, 3);
          GetAccVal();
        }).report.fault == Fault::unsupported);
  refused(Fault::undefined_data, "sum of type float", [](auto& dst, auto& src, auto& scratch) {
    ReduceSum(dst, src, scratch, 64, 1, 8);
    GetAccVal<float>();
  });
  refused(Fault::undefined_data, "sum of type half", [](auto& dst, auto& src, auto& scratch) {
    ReduceSum(dst, src, scratch, 64);
    GetReduceRepeatSumSpr<half>();
  });
  refused(Fault::undefined_data, "sum of type float",
          [](auto& dst, auto& /*src*/, auto& unwritten) {
            ReduceSum(dst, unwritten, dst, 64);
            GetAccVal<float>();
          });
}

TEST_CASE("AscendCUtils::SetMask chooses the lanes of the next reduction", "[sim_reduce]") {
  const auto sum_under = [](const std::function<void()>& set_mask) -> Reduction {
    return [=](auto& dst, auto& src, auto& /*scratch*/) {
      set_mask();
      WholeReduceSum<float, false>(dst, src, MASK_PLACEHOLDER, 1, 1, 1, 8);
    };
  };
  const auto sum = [&](const std::function<void()>& set_mask) {
    return reduced(Arch::dav_2201, counting(64), 1, sum_under(set_mask));
  };
  CHECK(sum([] { AscendCUtils::SetMask<float>(5); }) == Floats{10});
  CHECK(sum([] { AscendCUtils::SetMask<float>(0, 0b101000); }) == Floats{8});
  CHECK(sum([] { AscendCUtils::SetMask<float>(200); }) == Floats{2016});
  CHECK(sum([] { AscendCUtils::SetMask<float, false>(5); }) == Floats{2016});
  refused(Fault::mask_mode, "SetMask", sum_under([] {
            SetMaskCount();
            AscendCUtils::SetMask<float>(5);
          }));
}

TEST_CASE("A pattern reduces each row or each column of a matrix", "[sim_reduce]") {
  static constexpr std::uint32_t three_by_8[] = {3, 8};
  static constexpr std::uint32_t two_by_3[] = {2, 3};
  for (const Arch arch : both_chips) {
    CHECK(reduced(arch, counting(24), 4, [](auto& dst, auto& src, auto& /*scratch*/) {
            ReduceSum<float, ByRow>(dst, src, three_by_8, true);
          }) == Floats{28, 92, 156, -1});
    CHECK(reduced(arch, counting(24), 2, [](auto& dst, auto& src, auto& scratch) {
            ReduceSum<float, ByColumn>(dst, src, as_bytes(scratch), three_by_8, true);
          }) == Floats{24, 27});
    CHECK(reduced(arch, counting(24), 2, [](auto& dst, auto& src, auto& /*scratch*/) {
            ReduceMin<float, ByColumn, true>(dst, src, three_by_8, true);
          }) == Floats{0, 1});
  }
  // The second row starts on the next block on DAV_2201, and at once on DAV_3510.
  const Reduction maxima = [](auto& dst, auto& src, auto& /*scratch*/) {
    ReduceMax<float, ByRow>(dst, src, two_by_3, true);
  };
  CHECK(reduced(Arch::dav_2201, counting(11), 2, maxima) == Floats{2, 10});
  CHECK(reduced(Arch::dav_3510, counting(11), 2, maxima) == Floats{2, 5});
}

TEST_CASE("A pattern's sum first folds the end of an axis onto its start", "[sim_reduce]") {
  const auto row_sum = [](Arch arch, std::size_t one, std::size_t other) {
    return reduced(arch, big_and_ones(200, one, other), 1,
                   [](auto& dst, auto& src, auto& /*scratch*/) {
                     const std::uint32_t shape[] = {1, 200};
                     ReduceSum<float, ByRow, true>(dst, src, shape, true);
                   });
  };
  // Lane 129 is added to lane 1. Only DAV_3510 folds again, and adds lane 65 to lane 1.
  CHECK(row_sum(Arch::dav_2201, 1, 129) == Floats{big + 2});
  CHECK(row_sum(Arch::dav_2201, 1, 65) == Floats{big});
  CHECK(row_sum(Arch::dav_3510, 1, 65) == Floats{big + 2});
  // Four rows are added as (0 + 2) + (1 + 3).
  const Reduction column_sum = [](auto& dst, auto& src, auto& /*scratch*/) {
    const std::uint32_t shape[] = {4, 8};
    ReduceSum<float, ByColumn, true>(dst, src, shape, true);
  };
  CHECK(reduced(Arch::dav_2201, big_and_ones(32, 8, 24), 1, column_sum) == Floats{big + 2});
  CHECK(reduced(Arch::dav_2201, big_and_ones(32, 16, 24), 1, column_sum) == Floats{big});
}

TEST_CASE("A pattern needs scratch, or else it spoils its source", "[sim_reduce]") {
  static constexpr std::uint32_t shape[] = {3, 200};
  // Each of the three rows is folded to 128 floats.
  refused(Fault::resources, "has 1024 bytes; expected 1536",
          [](auto& dst, auto& src, auto& scratch) {
            ReduceSum<float, ByRow>(dst, src, as_bytes(scratch[768]), shape, true);
          });
  refused(Fault::undefined_data, "undefined data", [](auto& dst, auto& src, auto& /*scratch*/) {
    ReduceSum<float, ByRow, true>(dst, src, shape, true);
    Adds(dst, src, 0.0F, 8);
  });
  refused(Fault::overlap, "a source overlaps dst", [](auto& /*dst*/, auto& src, auto& /*scratch*/) {
    ReduceSum<float, ByRow, true>(src, src, shape, true);
  });
  refused(Fault::unsupported, "srcInnerPad", [](auto& dst, auto& src, auto& /*scratch*/) {
    ReduceSum<float, ByRow, true>(dst, src, shape, false);
  });
}

}  // namespace reductions
