// DAV_3510's register-level calls. The expected values follow the vendor's pages, by hand.

#include <array>

#include "../support/sim_faults.hpp"

namespace registers {
namespace {

using namespace test::faults;
using namespace AscendC::Reg;
using Bytes = std::vector<std::uint8_t>;

template <class T = std::uint8_t>
T* address_of(Bench& b, int buffer) {
  return reinterpret_cast<T*>(b.ub(buffer).GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
}

/// Runs `body` as a vector function. The first 256 bytes of buffer 0 count up.
Kernel in_function(const Kernel& body, std::int64_t stored_bytes) {
  return [=](Bench& b) {
    b.load(0, 256);
    Bench::settle();
    __VEC_SCOPE__ { body(b); }
    Bench::settle();
    b.store(1, stored_bytes);
  };
}

/// What `body` leaves at the start of buffer 1.
Bytes result_of(std::int64_t bytes, const Kernel& body) {
  const test::BenchRun run = test::run_on(Arch::dav_3510, bytes, in_function(body, bytes));
  REQUIRE_THAT(run.report.message, test::is_empty());
  return run.output;
}

template <class T>
void store_all(Bench& b, RegTensor<T>& lanes) {
  MaskReg all = CreateMask<T>();
  StoreAlign(address_of<T>(b, 1), lanes, all);
}

template <LoadDist Dist>
Bytes loaded(std::int64_t from, std::int64_t bytes) {
  return result_of(bytes, [=](Bench& b) {
    RegTensor<std::uint8_t> lanes;
    LoadAlign<std::uint8_t, Dist>(lanes, address_of(b, 0) + from);
    store_all(b, lanes);
  });
}

template <StoreDist Dist>
Bytes stored(std::int64_t bytes) {
  return result_of(bytes, [=](Bench& b) {
    RegTensor<std::uint8_t> lanes;
    MaskReg all = CreateMask<std::uint8_t>();
    LoadAlign(lanes, address_of(b, 0));
    StoreAlign<std::uint8_t, Dist>(address_of(b, 1), lanes, all);
  });
}

constexpr CastTrait odd_lanes{RegLayout::ONE, SatMode::SAT, MaskMergeMode::ZEROING,
                              RoundMode::UNKNOWN};
constexpr CastTrait round_to_odd{RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                                 RoundMode::CAST_ODD};

/// Copies one float, through every lane of a register, under a mask with no active lane.
void copy_one(float* target, float* source) {
  RegTensor<float> lanes;
  MaskReg none = CreateMask<float, MaskPattern::ALLF>();
  LoadAlign<float, LoadDist::DIST_BRC_B32>(lanes, source);
  StoreAlign<float, StoreDist::DIST_FIRST_ELEMENT_B32>(target, lanes, none);
}

}  // namespace

TEST_CASE("A register's loads spread elements, and its stores pack them", "[registers]") {
  CHECK(loaded<LoadDist::DIST_NORM>(32, 4) == Bytes{32, 33, 34, 35});
  CHECK(loaded<LoadDist::DIST_UNPACK_B8>(32, 4) == Bytes{32, 0, 33, 0});
  CHECK(loaded<LoadDist::DIST_UNPACK_B16>(32, 6) == Bytes{32, 33, 0, 0, 34, 35});
  CHECK(loaded<LoadDist::DIST_UNPACK4_B8>(32, 5) == Bytes{32, 0, 0, 0, 33});
  CHECK(loaded<LoadDist::DIST_BRC_B16>(6, 4) == Bytes{6, 7, 6, 7});
  CHECK(loaded<LoadDist::DIST_BRC_B32>(12, 8) == Bytes{12, 13, 14, 15, 12, 13, 14, 15});
  CHECK(loaded<LoadDist::DIST_BRC_B32>(12, 256)[255] == 15);
  CHECK(loaded<LoadDist::DIST_BLK>(32, 34)[33] == 33);
  CHECK(loaded<LoadDist::DIST_E2B_B16>(16, 36)[34] == 18);
  CHECK(stored<StoreDist::DIST_PACK_B16>(3) == Bytes{0, 2, 4});
  CHECK(stored<StoreDist::DIST_PACK_B32>(4) == Bytes{0, 1, 4, 5});
  CHECK(stored<StoreDist::DIST_PACK4_B32>(3) == Bytes{0, 4, 8});
}

TEST_CASE("A store of the first element writes that alone, at any element's address",
          "[registers]") {
  CHECK(result_of(8, [](Bench& b) {
          RegTensor<std::uint8_t> lanes;
          MaskReg all = CreateMask<std::uint8_t>();
          std::uint8_t* target = address_of(b, 1);
          LoadAlign(lanes, address_of(b, 0) + 32);
          StoreAlign<std::uint8_t, StoreDist::DIST_FIRST_ELEMENT_B32>(target + 4, lanes, all);
          StoreAlign<std::uint8_t, StoreDist::DIST_FIRST_ELEMENT_B16>(target + 2, lanes, all);
          StoreAlign<std::uint8_t, StoreDist::DIST_FIRST_ELEMENT_B8>(target + 1, lanes, all);
          StoreAlign<std::uint8_t, StoreDist::DIST_FIRST_ELEMENT_B8>(target, lanes, all);
        }) == Bytes{32, 32, 32, 33, 32, 33, 34, 35});
  const Kernel between_floats = [](Bench& b) {
    copy_one(reinterpret_cast<float*>(address_of(b, 1) + 2), address_of<float>(b, 0));
  };
  trips_on_3510(Fault::misaligned, "UB byte 4098; expected a multiple of 4",
                in_function(between_floats, 64));
}

TEST_CASE("Different elements of one block need no barrier, but the same element does",
          "[registers]") {
  // Each step names the buffer and the element of its target, and then those of its source.
  const auto copies = [](const std::vector<std::array<int, 4>>& steps) -> Kernel {
    return [=](Bench& b) {
      for (const auto& step : steps) {
        copy_one(address_of<float>(b, step[0]) + step[1], address_of<float>(b, step[2]) + step[3]);
      }
    };
  };
  CHECK(result_of(8, copies({{1, 0, 0, 3}, {1, 1, 0, 2}, {0, 0, 0, 0}, {0, 1, 0, 1}})) ==
        Bytes{12, 13, 14, 15, 8, 9, 10, 11});
  trips_on_3510(Fault::missing_sync, "byte 4100 too; expected LocalMemBar<VEC_STORE, VEC_STORE>",
                in_function(copies({{1, 1, 0, 0}, {1, 1, 0, 1}}), 64));
  trips_on_3510(Fault::missing_sync, "byte 4100 too; expected LocalMemBar<VEC_STORE, VEC_LOAD>",
                in_function(copies({{1, 1, 0, 0}, {2, 0, 1, 1}}), 64));
  trips_on_3510(Fault::missing_sync, "byte 8 too; expected LocalMemBar<VEC_LOAD, VEC_STORE>",
                in_function(copies({{1, 0, 0, 2}, {0, 2, 0, 3}}), 64));
}

TEST_CASE("A register's Cast to half can round to odd", "[registers]") {
  const auto cast = [](float value) {
    return result_of(2, [=](Bench& b) {
      RegTensor<float> wide;
      RegTensor<half> narrow;
      MaskReg all = CreateMask<float>();
      Duplicate(wide, value);
      Cast<half, float, round_to_odd>(narrow, wide, all);
      store_all(b, narrow);
    });
  };
  // From 2048 (0x6800) on, halves are 2 apart.
  CHECK(cast(2048.0F) == Bytes{0, 0x68});
  CHECK(cast(2048.25F) == Bytes{1, 0x68});
  CHECK(cast(2051.75F) == Bytes{1, 0x68});
  CHECK(cast(-2052.25F) == Bytes{3, 0xE8});
}

TEST_CASE("A mask has a bit for each byte, and inactive lanes become 0", "[registers]") {
  std::uint32_t left = 66;
  CHECK(result_of(8, [&](Bench& b) {
          RegTensor<std::uint16_t> lanes;
          UpdateMask<float>(left);
          MaskReg two_floats = UpdateMask<float>(left);
          LoadAlign(lanes, address_of<std::uint16_t>(b, 0));
          Adds(lanes, lanes, 0x1010, two_floats);
          store_all(b, lanes);
        }) == Bytes{16, 17, 0, 0, 20, 21, 0, 0});
  CHECK(left == 0);
  CHECK(result_of(6, [](Bench& b) {
          RegTensor<std::uint8_t> lanes;
          RegTensor<std::uint8_t> nines;
          MaskReg first_four = CreateMask<std::uint8_t, MaskPattern::VL4>();
          MaskReg small;
          LoadAlign(lanes, address_of(b, 0));
          Duplicate(nines, 9);
          Compares<std::uint8_t, CMPMODE::LT>(small, lanes, 2, first_four);
          Not(small, small, first_four);
          Select(lanes, lanes, nines, small);
          store_all(b, lanes);
        }) == Bytes{9, 9, 2, 3, 9, 9});
}

TEST_CASE("A register's Cast pairs each wide lane with one narrow lane", "[registers]") {
  const auto cast = [](bool narrows_again) {
    return result_of(4, [=](Bench& b) {
      RegTensor<std::uint8_t> narrow;
      RegTensor<std::uint16_t> wide;
      MaskReg all = CreateMask<std::uint8_t>();
      LoadAlign(narrow, address_of(b, 0));
      Cast<std::uint16_t, std::uint8_t, odd_lanes>(wide, narrow, all);
      Muls(wide, wide, 100, all);
      Cast<std::uint8_t, std::uint16_t, odd_lanes>(narrow, wide, all);
      narrows_again ? store_all(b, narrow) : store_all(b, wide);
    });
  };
  CHECK(cast(false) == Bytes{100, 0, 44, 1});
  CHECK(cast(true) == Bytes{0, 100, 0, 255});
}

TEST_CASE("Loads and stores of one address need a barrier inside a vector function",
          "[registers]") {
  const auto store_then_load = [](bool has_barrier) {
    return [=](Bench& b) {
      RegTensor<float> lanes;
      Duplicate(lanes, 1.0F);
      store_all(b, lanes);
      if (has_barrier) {
        LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
      }
      LoadAlign(lanes, address_of<float>(b, 1));
    };
  };
  CHECK(result_of(4, store_then_load(true)) == Bytes{0, 0, 0x80, 0x3F});
  trips_on_3510(Fault::missing_sync, "LocalMemBar<VEC_STORE, VEC_LOAD>",
                in_function(store_then_load(false), 64));
  const auto load_then_store = [](bool uses_load) {
    return [=](Bench& b) {
      RegTensor<float> lanes;
      RegTensor<float> twos;
      MaskReg all = CreateMask<float>();
      LoadAlign(lanes, address_of<float>(b, 1));
      Duplicate(twos, 2.0F);
      Select(lanes, twos, uses_load ? lanes : twos, all);
      store_all(b, lanes);
    };
  };
  CHECK(result_of(4, load_then_store(true)) == Bytes{0, 0, 0, 0x40});
  trips_on_3510(Fault::missing_sync, "LocalMemBar<VEC_LOAD, VEC_STORE>",
                in_function(load_then_store(false), 64));
}

TEST_CASE("A vector function has the checks of other calls", "[registers]") {
  const auto copy = [](std::int64_t from, std::int64_t to) {
    return in_function(
        [=](Bench& b) {
          RegTensor<std::uint8_t> lanes;
          MaskReg all = CreateMask<std::uint8_t>();
          LoadAlign(lanes, address_of(b, 0) + from);
          StoreAlign(address_of(b, 1) + to, lanes, all);
        },
        64);
  };
  trips(Fault::unsupported, "DAV_2201 does not have vector functions", copy(0, 0));
  trips_on_3510(Fault::misaligned, "UB byte 4; expected a multiple of 32", copy(4, 0));
  trips_on_3510(Fault::out_of_bounds, "dst reaches byte 4128 of a 4096-byte tensor", copy(0, 3872));
  trips_on_3510(Fault::undefined_data, "undefined data reaches byte 32", copy(224, 0));
  trips_on_3510(Fault::unsupported, "outside a vector function",
                [](Bench& /*b*/) { CreateMask<float>(); });
  trips_on_3510(Fault::missing_sync, "MTE2_V", [](Bench& b) {
    b.load(0, 256);
    __VEC_SCOPE__ {
      RegTensor<float> lanes;
      LoadAlign(lanes, address_of<float>(b, 0));
    }
  });
}

TEST_CASE("A register is reduced as a whole or by blocks, and Duplicate spreads a result",
          "[registers]") {
  // The lanes are 0x0100, 0x0302 and so on, and a block has 16 of them.
  using Lanes = RegTensor<std::uint16_t>;
  const auto after = [](std::int64_t bytes, const std::function<void(Lanes&, MaskReg&)>& call) {
    return result_of(bytes, [&](Bench& b) {
      Lanes lanes;
      std::uint32_t count = 18;
      MaskReg mask = UpdateMask<std::uint16_t>(count);
      LoadAlign(lanes, address_of<std::uint16_t>(b, 0));
      call(lanes, mask);
      store_all(b, lanes);
    });
  };
  CHECK(after(4, [](Lanes& x, MaskReg& mask) { ReduceMax(x, x, mask); }) == Bytes{34, 35, 17, 0});
  CHECK(after(4, [](Lanes& x, MaskReg& mask) { ReduceMin(x, x, mask); }) == Bytes{0, 1, 0, 0});
  CHECK(after(6, [](Lanes& x, MaskReg& mask) { ReduceDataBlock<ReduceType::MAX>(x, x, mask); }) ==
        Bytes{30, 31, 34, 35, 0, 0});
  CHECK(after(6, [](Lanes& x, MaskReg& mask) { ReduceMinWithDataBlock(x, x, mask); }) ==
        Bytes{0, 1, 32, 33, 255, 255});
  CHECK(after(4, [](Lanes& x, MaskReg& mask) { Duplicate(x, x, mask); }) == Bytes{0, 1, 0, 1});
  CHECK(after(2, [](Lanes& x, MaskReg& mask) {
          Duplicate<std::uint16_t, HighLowPart::HIGHEST>(x, x, mask);
        }) == Bytes{254, 255});
  CHECK(result_of(4, [](Bench& b) {
          RegTensor<std::int32_t> lanes;
          MaskReg all = CreateMask<std::int32_t>();
          Duplicate(lanes, 3);
          ReduceSum(lanes, lanes, all);
          store_all(b, lanes);
        }) == Bytes{192, 0, 0, 0});
}

TEST_CASE("A load or a store can move its address on", "[registers]") {
  const Bytes copied = result_of(64, [](Bench& b) {
    RegTensor<std::uint16_t> lanes;
    MaskReg one_block = CreateMask<std::uint16_t, MaskPattern::VL16>();
    auto* source = address_of<std::uint16_t>(b, 0);
    auto* target = address_of<std::uint16_t>(b, 1);
    for (int turn = 0; turn < 2; ++turn) {
      LoadAlign<std::uint16_t, PostLiteral::POST_MODE_UPDATE>(lanes, source, 48);
      StoreAlign<std::uint16_t, PostLiteral::POST_MODE_UPDATE>(target, lanes, 16, one_block);
    }
  });
  CHECK(Bytes(copied.begin() + 30, copied.begin() + 34) == Bytes{30, 31, 96, 97});
}

TEST_CASE("Unaligned loads and stores carry part of a block from call to call", "[registers]") {
  // Copies 3 runs of 14 bytes, which start at bytes 5, 45 and 85.
  const auto pack = [](bool prepares, std::int64_t gap, bool finishes) -> Kernel {
    return [=](Bench& b) {
      RegTensor<std::uint8_t> lanes;
      UnalignRegForLoad loaded_part;
      UnalignRegForStore stored_part;
      std::uint8_t* source = address_of(b, 0) + 5;
      std::uint8_t* target = address_of(b, 1);
      LoadUnAlignPre(loaded_part, prepares ? source : source + 32);
      for (int run = 0; run < 3; ++run) {
        LoadUnAlign(lanes, loaded_part, source, 40);
        StoreUnAlign(target, lanes, stored_part, 14);
        target += gap;
      }
      if (finishes) {
        DataCopyUnAlignPost(target, stored_part, 0);
      }
    };
  };
  const Bytes packed = result_of(42, pack(true, 0, true));
  for (int i = 0; i < 42; ++i) {
    CHECK(packed[i] == 5 + i / 14 * 40 + i % 14);
  }
  trips(Fault::undefined_data, "undefined data reaches byte 32",
        in_function(pack(true, 0, false), 42), Arch::dav_3510, 42);
  trips_on_3510(Fault::undefined_data, "ureg does not hold the block of UB byte 5",
                in_function(pack(false, 0, true), 64));
  trips_on_3510(Fault::undefined_data, "dst is UB byte 4112, but ureg holds the bytes before 4110",
                in_function(pack(true, 2, true), 64));
}

TEST_CASE("A barrier has to follow the call that finishes an unaligned store", "[registers]") {
  const Kernel too_early = [](Bench& b) {
    RegTensor<float> lanes;
    UnalignReg part;
    auto* target = address_of<float>(b, 1);
    Duplicate(lanes, 1.0F);
    StoreUnAlign(target, lanes, part, 9);
    LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    StoreUnAlignPost(target, part, 0);
    LoadAlign(lanes, address_of<float>(b, 1));
  };
  trips_on_3510(Fault::missing_sync, "byte 4128 too; expected LocalMemBar<VEC_STORE, VEC_LOAD>",
                in_function(too_early, 64));
}

}  // namespace registers
