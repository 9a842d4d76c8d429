#pragma once

#include <brctile/sim/device.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "catch.hpp"

namespace test {

/// What a kernel under test starts with: three UB buffers of 4 KiB, all undefined, an input whose
/// bytes count up, and an output.
struct Bench {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECIN> buffers[3];
  std::uint8_t* input = nullptr;
  std::uint8_t* output = nullptr;

  template <class T = float>
  AscendC::LocalTensor<T> ub(int index) {
    return buffers[index].Get<T>();
  }

  template <class T = float>
  static AscendC::GlobalTensor<T> global(std::uint8_t* address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
    return tensor;
  }

  /// Loads the input into a buffer, without synchronising.
  void load(int index, std::int64_t bytes) {
    AscendC::DataCopyPad(ub<std::uint8_t>(index), global<std::uint8_t>(input), {1, bytes, 0, 0, 0},
                         {});
  }
  void store(int index, std::int64_t bytes) {
    AscendC::DataCopyPad(global<std::uint8_t>(output), ub<std::uint8_t>(index),
                         {1, bytes, 0, 0, 0});
  }
  static void settle() { AscendC::PipeBarrier<PIPE_ALL>(); }
};

struct BenchRun {
  brctile::sim::Report report;
  std::vector<std::uint8_t> output;
};

/// Runs `kernel` on cores that have 16 KiB of UB.
inline BenchRun run_on(brctile::Arch arch, std::size_t output_bytes,
                       const std::function<void(Bench&)>& kernel, brctile::sim::Rules rules = {},
                       std::int64_t cores = 1) {
  std::vector<std::uint8_t> input(4096);
  for (std::size_t i = 0; i < input.size(); ++i) {
    input[i] = static_cast<std::uint8_t>(i);
  }
  BenchRun run{{}, std::vector<std::uint8_t>(output_bytes)};
  brctile::sim::Device device(arch, 16384, rules);
  std::uint8_t* source = device.input(input.data(), 4096);
  std::uint8_t* target = device.output(run.output.data(), static_cast<std::int64_t>(output_bytes));
  run.report = device.launch(cores, [&] {
    Bench bench;
    for (auto& buffer : bench.buffers) {
      bench.pipe.InitBuffer(buffer, 4096);
    }
    bench.input = source;
    bench.output = target;
    kernel(bench);
  });
  return run;
}

}  // namespace test
