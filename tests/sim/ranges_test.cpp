// The simulator's checks of each call's fields.

#include "../support/sim_faults.hpp"

using namespace test::faults;

TEST_CASE("A field out of range is reported before it could wrap", "[sim]") {
  const Fault fault = Fault::field_range;
  const auto load_with = [](DataCopyExtParams params) {
    return [=](Bench& b) { DataCopyPad(b.ub(0), Bench::global(b.input), params, {}); };
  };
  trips(fault, "blockCount is 4096; expected 0 to 4095", load_with({4096, 4, 0, 0, 0}));
  trips(fault, "blockLen is 2097152", load_with({1, 2097152, 0, 0, 0}));
  trips(fault, "srcStride is -4", load_with({2, 4, -4, 0, 0}));
  trips_on_3510(fault, "dstStride is 65536", load_with({2, 4, 0, 65536, 0}));
  trips(fault, "Copy: repeatTime is 256", [](Bench& b) {
    Copy(b.ub(0), b.ub(1), 8, 256, {1, 1, 1, 1});
  });
  trips(fault, "dstRepeatSize is 4096", [](Bench& b) {
    Copy(b.ub(0), b.ub(1), 8, 1, {1, 1, 4096, 1});
  });
  trips(fault, "dstStride is 0", [](Bench& b) { Copy(b.ub(0), b.ub(1), 8, 1, {0, 1, 1, 1}); });
  trips(fault, "mask is 65", [](Bench& b) { Copy(b.ub(0), b.ub(1), 65, 1, {1, 1, 8, 8}); });
  trips(fault, "Brcb: repeatTime is 256", [](Bench& b) { Brcb(b.ub(0), b.ub(1), 256, {1, 8}); });
  trips(fault, "Gather: count is 16384", [](Bench& b) { gather_at(b, 0, 16384); });
  trips(fault, "eventID is 8", [](Bench&) { SetFlag<HardEvent::MTE2_V>(8); });
  trips(fault, "srcShape[axis] is 8", [](Bench& b) { broadcast<float, 1>(b, {1, 8}, {3, 8}); });
  trips_on_3510(fault, "Add: count is 0", [](Bench& b) { Add(b.ub(0), b.ub(1), b.ub(2), 0); });
  trips_on_3510(fault, "srcShape[0] is 2", [](Bench& b) { broadcast_dynamic(b, 2, 4); });
  trips_on_3510(fault, "is 65536; expected 1 to 65535",
                [](Bench& b) { broadcast_dynamic(b, 1, 65536); });
  trips_on_3510(fault, "loopSize is 0", [](Bench& b) {
    NdDmaDci();
    nddma(b, 0, 4);
  });
  CHECK(brctile::sim::Device(Arch::dav_2201, 1024).launch(0, [] {}).fault == fault);
}

TEST_CASE("The fields of the transfers have their ranges too", "[sim]") {
  const Fault fault = Fault::field_range;
  const auto padded = [](auto pad) {
    using T = decltype(pad.paddingValue);
    return [=](Bench& b) {
      DataCopyPad(b.ub<T>(0), Bench::global<T>(b.input), {1, 8, 0, 0, 0}, pad);
    };
  };
  trips(fault, "leftPadding is 9", padded(DataCopyPadExtParams<float>{true, 9, 0, 0}));
  trips(fault, "rightPadding is 9", padded(DataCopyPadExtParams<float>{true, 0, 9, 0}));
  trips(fault, "paddingValue is 1", padded(DataCopyPadExtParams<std::int64_t>{true, 0, 1, 1}));
  const auto store_with = [](DataCopyExtParams params) {
    return [=](Bench& b) { DataCopyPad(Bench::global(b.output), b.ub(0), params); };
  };
  trips_on_3510(fault, "(UB to GM): srcStride is 65536", store_with({2, 4, 65536, 0, 0}));
  trips(fault, "(UB to GM): dstStride is -4", store_with({2, 4, 0, -4, 0}));
  const auto nddma_with = [](NdDmaLoopInfo<1> loops) {
    return [=](Bench& b) {
      NdDmaDci();
      DataCopy<float, 1>(b.ub(0), Bench::global(b.input), {loops, 0});
    };
  };
  trips_on_3510(fault, "loopSrcStride is 1099511627776", nddma_with({{1ULL << 40}, {1}, {1}}));
  trips_on_3510(fault, "loopDstStride is 1048576", nddma_with({{1}, {1 << 20}, {1}}));
  trips_on_3510(fault, "the source's span", nddma_with({{1ULL << 39}, {1}, {2}}));
  trips_on_3510(Fault::not_modelled, "loopLpSize", nddma_with({{1}, {1}, {1}, {1}}));
}

TEST_CASE("The fields of the other vector calls have their ranges too", "[sim]") {
  const Fault fault = Fault::field_range;
  const auto pack = [](int pattern, std::int64_t mask, GatherMaskParams params) {
    return [=](Bench& b) {
      std::uint64_t kept = 0;
      GatherMask(b.ub(0), b.ub(1), pattern, true, mask, params, kept);
    };
  };
  trips(fault, "src1Pattern is 8", pack(8, 4, {1, 1, 1, 0}));
  trips(fault, "GatherMask: mask is 0", pack(7, 0, {1, 1, 1, 0}));
  trips(fault, "src0BlockStride is 256", pack(7, 4, {256, 1, 1, 0}));
  trips(fault, "repeatTimes is 65536", pack(7, 4, {1, 65536, 1, 0}));
  trips(fault, "src0RepeatStride is 65536", pack(7, 4, {1, 1, 65536, 0}));
  trips(fault, "srcRepeatSize is 4096", [](Bench& b) {
    Copy(b.ub(0), b.ub(1), 8, 1, {1, 1, 1, 4096});
  });
  trips(fault, "dstBlkStride is 0", [](Bench& b) { Brcb(b.ub(0), b.ub(1), 1, {0, 8}); });
  trips(fault, "dstRepStride is 256", [](Bench& b) { Duplicate(b.ub(0), 0.0F, 8, 1, 1, 256); });
  trips(fault, "past the repeat", [](Bench& b) {
    const std::uint64_t bits[2] = {1, 1};
    Copy(b.ub(0), b.ub(1), bits, 1, {1, 1, 8, 8});
  });
  trips(fault, "selMode is 1", [](Bench& b) {
    Select(b.ub(0), b.ub<std::uint8_t>(1), b.ub(2), b.ub(2), SELMODE::VSEL_TENSOR_SCALAR_MODE, 8);
  });
  trips_on_3510(fault, "srcOffset is 131072", [](Bench& b) {
    Duplicate(b.ub<std::uint32_t>(2), std::uint32_t{1} << 17, 8);
    Gather(b.ub<half>(0), b.ub<half>(1), b.ub<std::uint32_t>(2), 0, 8);
  });
  const std::uint32_t ones[10] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  BroadcastTiling unmade;
  trips_on_3510(fault, "rank is 10",
                [&](Bench&) { GetBroadcastTilingInfo<float>(10, ones, ones, false, unmade); });
  trips_on_3510(fault, "not made for these shapes",
                [&](Bench& b) { Broadcast(b.ub(0), b.ub(1), ones, ones, &unmade); });
}
