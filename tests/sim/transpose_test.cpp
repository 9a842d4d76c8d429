// TransDataTo5HD. The expected bytes follow the vendor's page and figures for that call.

#include "../support/sim_faults.hpp"

namespace transposes {
namespace {

using namespace test::faults;
using Bytes = std::vector<std::uint8_t>;

/// Turns the first blocks of the input, whose byte i is i % 256, into blocks that were 0.
template <class T>
void turn(Bench& b, const TransDataTo5HDParams& params, std::int64_t stored_bytes) {
  b.load(0, 4096);
  Duplicate(b.ub<std::uint16_t>(1), std::uint16_t{0}, 2048);
  Bench::settle();
  LocalTensor<T> targets[NCHW_CONV_ADDR_LIST_SIZE];
  LocalTensor<T> sources[NCHW_CONV_ADDR_LIST_SIZE];
  for (std::int64_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    targets[i] = b.ub<T>(1)[i * 32 / sizeof(T)];
    sources[i] = b.ub<T>(0)[i * 32 / sizeof(T)];
  }
  TransDataTo5HD(targets, sources, params);
  Bench::settle();
  b.store(1, stored_bytes);
}

template <class T>
Bytes turned(const TransDataTo5HDParams& params, std::int64_t first, std::int64_t count) {
  const test::BenchRun run = test::run_on(Arch::dav_2201, first + count,
                                          [&](Bench& b) { turn<T>(b, params, first + count); });
  REQUIRE(run.report.message.empty());
  return {run.output.begin() + first, run.output.end()};
}

}  // namespace

TEST_CASE("TransDataTo5HD makes a block of each column of halves", "[sim_transpose]") {
  // Result 1 has element 1 of each block: the bytes 2 and 3, 34 and 35, 66 and 67.
  CHECK(turned<std::uint16_t>({}, 32, 6) == Bytes{2, 3, 34, 35, 66, 67});
}

TEST_CASE("TransDataTo5HD makes two blocks of each column of words", "[sim_transpose]") {
  // Address 1 has element 0 of the blocks from 8 on, which start at the bytes 256 and 288.
  CHECK(turned<float>({}, 32, 5) == Bytes{0, 1, 2, 3, 32});
  // Address 2 has element 1 of the blocks from 0 on.
  CHECK(turned<float>({}, 64, 5) == Bytes{4, 5, 6, 7, 36});
}

TEST_CASE("TransDataTo5HD turns half blocks of single bytes", "[sim_transpose]") {
  // Result 1 has byte 17 of each block, in its high half. The low half stays as it was.
  CHECK(turned<std::uint8_t>({true, true, 1, 0, 0}, 46, 5) == Bytes{0, 0, 17, 49, 81});
  // Byte 1 of the blocks 14 and 15 is 449 - 256 and 481 - 256.
  CHECK(turned<std::uint8_t>({false, false, 1, 0, 0}, 46, 3) == Bytes{193, 225, 0});
}

TEST_CASE("A single repeat of TransDataTo5HD starts one stride after its addresses",
          "[sim_transpose]") {
  CHECK(turned<std::uint16_t>({false, false, 1, 16, 1}, 0, 4) == Bytes{0, 0, 0, 0});
  CHECK(turned<std::uint16_t>({false, false, 1, 16, 1}, 512, 4) == Bytes{32, 33, 64, 65});
  CHECK(turned<std::uint16_t>({false, false, 2, 16, 1}, 0, 4) == Bytes{0, 1, 32, 33});
  CHECK(turned<std::uint16_t>({false, false, 2, 16, 1}, 512, 4) == Bytes{32, 33, 64, 65});
}

TEST_CASE("TransDataTo5HD turns 256 bytes, 128 halves or 64 words in a cycle", "[sim_transpose]") {
  const auto added_by_four_repeats = [](auto lane) {
    const auto cycles = [](std::int64_t repeats) {
      return test::run_on(Arch::dav_2201, 32,
                          [&](Bench& b) {
                            turn<decltype(lane)>(b, {false, false, repeats, 16, 16}, 32);
                          })
          .report.counters.vector_cycles;
    };
    return cycles(6) - cycles(2);
  };
  CHECK(added_by_four_repeats(std::uint8_t{}) == 4 * 256 / 256);
  CHECK(added_by_four_repeats(std::uint16_t{}) == 4 * 256 / 128);
  CHECK(added_by_four_repeats(float{}) == 4 * 128 / 64);
}

TEST_CASE("TransDataTo5HD keeps the vendor's limits", "[sim_transpose]") {
  const auto with = [](TransDataTo5HDParams params) {
    return [=](Bench& b) { turn<std::uint16_t>(b, params, 32); };
  };
  trips(Fault::field_range, "repeatTimes", with({false, false, 256, 0, 0}));
  trips(Fault::field_range, "dstHighHalf", with({true, false, 1, 0, 0}));
  trips(Fault::out_of_bounds, "srcList", with({false, false, 2, 16, 120}));
  trips(Fault::overlap, "dstList", with({false, false, 2, 1, 16}));
  trips(Fault::unsupported, "bfloat16_t", [](Bench& b) { turn<bfloat16_t>(b, {}, 32); });
  trips(Fault::misaligned, "srcList", [](Bench& b) {
    std::uint64_t targets[NCHW_CONV_ADDR_LIST_SIZE];
    std::uint64_t sources[NCHW_CONV_ADDR_LIST_SIZE];
    for (std::uint64_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
      targets[i] = b.ub<half>(1).GetPhyAddr() + 32 * i;
      sources[i] = b.ub<half>(0).GetPhyAddr() + 34 * i;
    }
    TransDataTo5HD<half>(targets, sources, {});
  });
}

}  // namespace transposes
