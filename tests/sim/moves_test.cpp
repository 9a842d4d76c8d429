// The moves, queues and surroundings that hand-written kernels use.

#include "../support/sim_faults.hpp"

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Example,
                      ASCENDC_TPL_UINT_DECL(mode, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 10, 20,
                                            30),
                      ASCENDC_TPL_BOOL_DECL(flag, 0, 1))

using namespace test::faults;
using Bytes = std::vector<std::uint8_t>;

namespace {

Bytes output_of(std::size_t bytes, const Kernel& kernel) {
  const test::BenchRun run = test::run_on(Arch::dav_2201, bytes, kernel);
  REQUIRE(run.report.message.empty());
  return run.output;
}

}  // namespace

TEST_CASE("DataCopy moves whole blocks in three directions", "[sim_moves]") {
  const Bytes by_count = output_of(64, [](Bench& b) {
    DataCopy(b.ub(0), Bench::global(b.input)[8], 16);
    Bench::settle();
    DataCopy(b.ub(1), b.ub(0), 16);
    Bench::settle();
    DataCopy(Bench::global(b.output), b.ub(1), 16);
  });
  CHECK(by_count.front() == 32);
  CHECK(by_count.back() == 95);
  const Bytes by_blocks = output_of(64, [](Bench& b) {
    DataCopy(b.ub(0), Bench::global(b.input), DataCopyParams{2, 1, 2, 1});
    Bench::settle();
    DataCopy(b.ub(1), b.ub(0), DataCopyParams{2, 1, 1, 3});
    Bench::settle();
    DataCopy(Bench::global(b.output), b.ub(1), DataCopyParams{2, 1, 3, 0});
  });
  CHECK(by_blocks[31] == 31);
  CHECK(by_blocks[32] == 96);
  trips(Fault::misaligned, "DataCopy",
        [](Bench& b) { DataCopy(b.ub(0), Bench::global(b.input), 9); });
}

TEST_CASE("DataCopyPad takes the older structs, and a bound queue goes from input to output",
          "[sim_moves]") {
  CHECK(output_of(3, [](Bench& b) {
          TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
          b.pipe.InitBuffer(queue, 1, 32);
          auto tensor = queue.AllocTensor<std::uint8_t>();
          DataCopyPad(tensor, Bench::global<std::uint8_t>(b.input)[5], DataCopyParams{1, 3, 0, 0},
                      DataCopyPadParams{false, 0, 0, 0});
          queue.EnQue(tensor);
          tensor = queue.DeQue<std::uint8_t>();
          DataCopyPad(Bench::global<std::uint8_t>(b.output), tensor, DataCopyParams{1, 3, 0, 0});
          queue.FreeTensor(tensor);
        }) == Bytes{5, 6, 7});
}

TEST_CASE("DataCopyPad may fill a VECCALC buffer, and BroadCast needs no scratch argument",
          "[sim_moves]") {
  CHECK(output_of(6, [](Bench& b) {
          TBuf<TPosition::VECCALC> buffer;
          b.pipe.InitBuffer(buffer, 64);
          DataCopyPad(buffer.Get<std::uint8_t>(32), Bench::global<std::uint8_t>(b.input)[8],
                      {1, 2, 0, 0, 0}, {});
          Bench::settle();
          const std::uint32_t from[] = {2, 1};
          const std::uint32_t to[] = {2, 3};
          BroadCast<std::uint8_t, 2, 1>(b.ub<std::uint8_t>(0), buffer.Get<std::uint8_t>(), to,
                                        from);
          Bench::settle();
          b.store(0, 6);
        }) == Bytes{8, 8, 8, 9, 9, 9});
}

TEST_CASE("A kernel can reach its pipe and write one value to global memory", "[sim_moves]") {
  static_assert(IsSameType<float32_t, float>::value);
  CHECK(output_of(1, [](Bench& b) {
          CHECK(GetTPipePtr() == &b.pipe);
          const event_t event = EVENT_ID0;
          SetFlag<HardEvent::V_S>(event);
          WaitFlag<HardEvent::V_S>(event);
          Bench::global<std::uint8_t>(b.output).SetValue(0, 9);
        }) == Bytes{9});
}

TEST_CASE("auto_sync assumes vector barriers, but no wait for a transfer", "[sim_moves]") {
  const auto fault = [](bool auto_sync, bool after_load) {
    const std::vector<float> x(8);
    brctile::sim::Device chip(Arch::dav_2201, 16384, {auto_sync});
    GM_ADDR input = chip.input(x.data(), 8);
    return chip
        .launch(1,
                [&] {
                  Bench b;
                  b.input = input;
                  b.pipe.InitBuffer(b.buffers[0], 32);
                  after_load ? b.load(0, 32) : Duplicate(b.ub(0), 1.0F, 8);
                  Adds(b.ub(0), b.ub(0), 1.0F, 8);
                })
        .fault;
  };
  CHECK(fault(false, false) == Fault::missing_sync);
  CHECK(fault(true, false) == Fault::none);
  CHECK(fault(true, true) == Fault::missing_sync);
}

TEST_CASE("An operand that is too short is out of bounds, even beside dst", "[sim_moves]") {
  trips(Fault::out_of_bounds, "src0", [](Bench& b) { Add(b.ub(1), b.ub(0)[1016], b.ub(2), 64); });
}

TEST_CASE("A template key packs the index of each value, the first in the lowest bits",
          "[sim_moves]") {
  CHECK(GET_TPL_TILING_KEY(30, 1) == 2 + 4);
  CHECK(GET_TPL_TILING_KEY(15, 0) == UINT64_MAX);
}

TEST_CASE("Compare writes one bit for each lane, and Select takes src0 where it is set",
          "[sim_moves]") {
  const Bytes chosen = test::run_on(Arch::dav_3510, 12, [](Bench& b) {
                         b.load(1, 256);
                         Duplicate(b.ub(2), 0.0F, 64);
                         Bench::settle();
                         CreateVecIndex(b.ub(0), -1.0F, 64);
                         Bench::settle();
                         Compare(b.ub<std::uint8_t>(1)[1024], b.ub(0), b.ub(2), CMPMODE::EQ, 64);
                         Bench::settle();
                         Select(b.ub(0), b.ub<std::uint8_t>(1)[1024], b.ub(1), b.ub(2),
                                SELMODE::VSEL_TENSOR_TENSOR_MODE, 3);
                         Bench::settle();
                         b.store(0, 12);
                       }).output;
  CHECK(chosen == Bytes{0, 0, 0, 0, 4, 5, 6, 7, 0, 0, 0, 0});
}
