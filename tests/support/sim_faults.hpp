#pragma once

#include "sim_bench.hpp"

// Small kernels, and the check that one of them is stopped for the right reason.

namespace test::faults {

using namespace AscendC;
using brctile::Arch;
using brctile::sim::Fault;
using test::Bench;

using Kernel = std::function<void(Bench&)>;

inline void trips(Fault fault, const std::string& words, const Kernel& kernel,
                  Arch arch = Arch::dav_2201, std::size_t output_bytes = 64) {
  const brctile::sim::Report report = test::run_on(arch, output_bytes, kernel).report;
  CAPTURE(words, report.message);
  CHECK(report.fault == fault);
  CHECK(test::contains(report.message, words));
}

inline void trips_on_3510(Fault fault, const std::string& words, const Kernel& kernel) {
  trips(fault, words, kernel, Arch::dav_3510);
}

inline void nddma(Bench& b, std::uint32_t rows, std::uint32_t row_pitch) {
  DataCopy<float, 2>(b.ub(0), Bench::global(b.input), {{{1, 0}, {1, row_pitch}, {4, rows}}, 0});
}

template <class T, int Axis>
void broadcast(Bench& b, std::vector<std::uint32_t> source, std::vector<std::uint32_t> target,
               std::int64_t scratch_bytes = 4096) {
  auto scratch = b.buffers[2].GetWithOffset<std::uint8_t>(scratch_bytes, 0);
  Broadcast<T, 2, Axis>(b.ub<T>(0), b.ub<T>(1), target.data(), source.data(), scratch);
}

inline void broadcast_dynamic(Bench& b, std::uint32_t from, std::uint32_t to) {
  BroadcastTiling tiling;
  GetBroadcastTilingInfo<std::uint8_t>(1, &to, &from, false, tiling);
  Broadcast(b.ub<std::uint8_t>(0), b.ub<std::uint8_t>(1), &to, &from, &tiling);
}

inline void gather_at(Bench& b, std::uint32_t offset, std::int64_t count = 8) {
  Duplicate(b.ub<std::uint32_t>(2), offset, 8);
  Bench::settle();
  Gather(b.ub(0), b.ub(1), b.ub<std::uint32_t>(2), 0, count);
}

}  // namespace test::faults
