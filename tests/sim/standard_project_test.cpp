// What `Rules::standard_project` allows, and what it still refuses.

#include "../support/sim_faults.hpp"

namespace standard_project {
namespace {

using namespace test::faults;
using brctile::sim::Rules;

Fault fault_of(std::size_t output_bytes, const Kernel& kernel, Arch arch = Arch::dav_2201,
               std::int64_t cores = 1) {
  CHECK(!test::run_on(arch, output_bytes, kernel, {}, cores).report.ok());
  return test::run_on(arch, output_bytes, kernel, Rules::standard_project(), cores).report.fault;
}

/// Copies bytes from the input's byte `from` on to the start of the output.
Kernel copy_of(std::int64_t bytes, std::int64_t from = 0) {
  return [=](Bench& b) {
    DataCopy(b.ub<std::uint8_t>(0), Bench::global<std::uint8_t>(b.input)[from], bytes);
    Bench::settle();
    DataCopy(Bench::global<std::uint8_t>(b.output), b.ub<std::uint8_t>(0), bytes);
  };
}

}  // namespace

TEST_CASE("In a standard project, a load may pass a tensor's end", "[rules]") {
  const auto load_64_and_store = [](std::int64_t bytes) {
    return [=](Bench& b) {
      // The input has 4096 bytes.
      DataCopy(b.ub<std::uint8_t>(0), Bench::global<std::uint8_t>(b.input)[4056], 64);
      Bench::settle();
      b.store(0, bytes);
    };
  };
  CHECK(fault_of(40, load_64_and_store(40)) == Fault::none);
  CHECK(fault_of(41, load_64_and_store(41)) == Fault::undefined_data);
}

TEST_CASE("Even in a standard project, a store may not pass an output's end", "[rules]") {
  for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
    const auto report = test::run_on(arch, 63, copy_of(64), Rules::standard_project()).report;
    CAPTURE(report.message);
    CHECK(report.fault == Fault::out_of_bounds);
    for (const char* words : {"byte 64 of a 63-byte tensor", "in a slice", "with DataCopyPad"}) {
      CHECK(test::contains(report.message, words));
    }
  }
  const Kernel one_value_behind = [](Bench& b) {
    copy_of(64)(b);
    Bench::global<std::uint8_t>(b.output).SetValue(64, 1);
  };
  CHECK(fault_of(64, one_value_behind) == Fault::out_of_bounds);
}

TEST_CASE("In a standard project, counts are rounded down as on a device", "[rules]") {
  CHECK(fault_of(32, copy_of(40)) == Fault::none);
  CHECK(fault_of(40, copy_of(40)) == Fault::never_written);
  const auto compare_72 = [](std::int64_t stored_bytes) {
    return [=](Bench& b) {
      Duplicate(b.ub(0), 1.0F, 128);
      Compares(b.ub<std::uint8_t>(1), b.ub(0), 2.0F, CMPMODE::LT, 72);
      Bench::settle();
      b.store(1, stored_bytes);
    };
  };
  CHECK(fault_of(8, compare_72(8)) == Fault::none);
  CHECK(fault_of(9, compare_72(9)) == Fault::undefined_data);
  CHECK(fault_of(9, compare_72(9), Arch::dav_3510) == Fault::none);
}

TEST_CASE("In a standard project, only the end of UB bounds a buffer", "[rules]") {
  const auto fill_fourth = [](std::int64_t elems) {
    return [=](Bench& b) {
      TBuf<> too_large;
      b.pipe.InitBuffer(too_large, 8192);  // 4096 B are left.
      Duplicate(too_large.Get<float>(), 0.0F, elems);
    };
  };
  CHECK(fault_of(0, fill_fourth(1024)) == Fault::none);
  CHECK(fault_of(0, fill_fourth(1025)) == Fault::out_of_bounds);
  CHECK(fault_of(0, [](Bench& b) {
          Duplicate(b.ub(0), 7.0F, 1025);
          CHECK(b.ub<std::uint32_t>(1).GetValue(0) == 0x40E00000);
        }) == Fault::none);
}

TEST_CASE("A fault names the earlier call that reached beyond its tensor", "[rules]") {
  const auto report_of = [](std::int64_t filled, std::int64_t copied) {
    const Kernel kernel = [=](Bench& b) {
      Duplicate(b.ub(0), 1.0F, filled);
      Duplicate(b.ub(1), 2.0F, 8);
      Abs(b.ub(2), b.ub(0)[1016], 9);
      // Only the first element of this source is defined.
      Adds(b.ub(0)[1016], b.ub(2)[8], 0.0F, copied);
      Bench::settle();
      b.store(1, 32);
    };
    return test::run_on(Arch::dav_2201, 32, kernel, Rules::standard_project()).report;
  };
  const std::string start = "The cause may be a call that reached beyond its tensor in UB: ";
  const std::string read = "Abs on core 0 read src0 up to byte 36 of 32";

  const brctile::sim::Report harmless = report_of(1024, 8);
  CHECK_THAT(harmless.message, test::is_empty());
  CHECK(harmless.warning == start + read);
  CHECK(report_of(1025, 8).warning ==
        start + "Duplicate on core 0 wrote dst up to byte 4100 of 4096");

  // The harmless read does not hide the write that spoils the next buffer.
  const brctile::sim::Report spoilt = report_of(1024, 16);
  CHECK(spoilt.warning == start + read + "; Adds on core 0 wrote dst up to byte 64 of 32");
  CHECK(spoilt.message ==
        "core 0, DataCopyPad (UB to GM): undefined data reaches byte 0 of output 0. " +
            spoilt.warning);

  const auto clean = test::run_on(Arch::dav_2201, 64, copy_of(64), Rules::standard_project());
  CHECK_THAT(clean.report.warning, test::is_empty());
}

TEST_CASE("In a standard project, Log works in place, but Sin does not", "[rules]") {
  CHECK(fault_of(0, [](Bench& b) { Log(b.ub(0), b.ub(0), 64); }) == Fault::none);
  CHECK(fault_of(0, [](Bench& b) { Log(b.ub(0)[8], b.ub(0), 64); }) == Fault::overlap);
  CHECK(fault_of(0, [](Bench& b) { Sin(b.ub(0), b.ub(0), 64); }) == Fault::overlap);
}

TEST_CASE("In a standard project, two cores may write one byte if they agree", "[rules]") {
  CHECK(fault_of(64, copy_of(64), Arch::dav_2201, 2) == Fault::none);
  const Kernel disagree = [](Bench& b) { copy_of(64, GetBlockIdx())(b); };
  CHECK(fault_of(64, disagree, Arch::dav_2201, 2) == Fault::written_twice);
}

TEST_CASE("In a standard project, Select overwrites 128 B at 184 KiB", "[rules]") {
  const auto fault_at = [](std::uint32_t element) {
    return brctile::sim::Device(Arch::dav_2201, 196352, Rules::standard_project())
        .launch(1,
                [=] {
                  const auto all = LocalMemAllocator<>().Alloc<float>(196352 / 4);
                  Duplicate(all, 0.0F, all.GetSize());
                  Select(all, all[64].ReinterpretCast<std::uint8_t>(), all, 1.0F,
                         SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
                  static_cast<void>(all.GetValue(element));
                })
        .fault;
  };
  CHECK(fault_at(184 * 256 + 31) == Fault::undefined_data);
  CHECK(fault_at(184 * 256 + 32) == Fault::none);
}

TEST_CASE("One buffer can pass through a queue to the vector pipe, and then to a store",
          "[calls]") {
  const auto negate_in_place = [](bool names_steps) {
    return [=](Bench& b) {
      TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
      b.pipe.InitBuffer(queue, 1, 32);
      LocalTensor<std::int16_t> tile;
      queue.AllocTensor(tile);
      DataCopy<std::int16_t>(tile, Bench::global<std::int16_t>(b.input), 16);
      queue.EnQue<TPosition::GM, TPosition::VECIN>(tile);
      tile = names_steps ? queue.DeQue<TPosition::GM, TPosition::VECIN, std::int16_t>()
                         : queue.DeQue<std::int16_t>();
      Not(tile, tile, 16);
      queue.EnQue<TPosition::VECOUT, TPosition::GM>(tile);
      queue.DeQue(tile);
      DataCopyPad(Bench::global<std::int16_t>(b.output), tile, {1, 2, 0, 0, 0});
      TQueSync<PIPE_V, PIPE_S>().SetFlag(0);
      TQueSync<PIPE_V, PIPE_S>().WaitFlag(0);
      CHECK(tile.GetValue(1) == ~0x0302);
      queue.FreeTensor(tile);
    };
  };
  const test::BenchRun run = test::run_on(Arch::dav_2201, 2, negate_in_place(true));
  CHECK_THAT(run.report.message, test::is_empty());
  CHECK(run.output == std::vector<std::uint8_t>{255, 254});
  trips(Fault::missing_sync, "MTE2_V", negate_in_place(false));
}

TEST_CASE("Arange counts from its first value in steps", "[calls]") {
  const test::BenchRun run = test::run_on(Arch::dav_2201, 6, [](Bench& b) {
    ArithProgression<std::int16_t>(b.ub<std::int16_t>(0), 5, 3, 40);
    Bench::settle();
    b.store(0, 6);
  });
  CHECK_THAT(run.report.message, test::is_empty());
  CHECK(run.output == std::vector<std::uint8_t>{5, 0, 8, 0, 11, 0});
}

TEST_CASE("A kernel's messages take the formats of printf, and 16-bit floats", "[calls]") {
  CHECK(AscendC::printf("%.2f\n", half(1.5F)) == 5);
  trips(Fault::trap, "the assertion 1 > 2 failed: 1.5 and 7",
        [](Bench& /*bench*/) { ascendc_assert(1 > 2, "%.1f and %d\n", half(1.5F), 7); });
}

}  // namespace standard_project
