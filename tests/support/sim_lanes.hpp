#pragma once

#pragma once

#include <brctile/sim/device.hpp>
#include <functional>
#include <vector>

#include "catch.hpp"

namespace test {

/// The tensors of one vector call. `z` starts as a copy of `a` where their types agree.
template <class In, class Out = In>
struct Lanes {
  AscendC::LocalTensor<Out> z;
  AscendC::LocalTensor<In> a;
  AscendC::LocalTensor<In> b;
  AscendC::LocalTensor<std::uint8_t> scratch;
  std::int64_t count = 0;
};

template <class Out>
struct LaneRun {
  brctile::sim::Report report;
  std::vector<Out> z;
};

/// Fills UB by scalar writes, runs `call`, and reads `z` back.
template <class In, class Out = In>
LaneRun<Out> run_lanes(brctile::Arch arch, const std::vector<In>& a, const std::vector<In>& b,
                       const std::function<void(const Lanes<In, Out>&)>& call,
                       const brctile::sim::Rules& rules = {true}) {
  LaneRun<Out> run;
  const auto count = static_cast<std::int64_t>(a.size());
  run.report = brctile::sim::Device(arch, 196352, rules).launch(1, [&] {
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffers[4];
    for (auto& buffer : buffers) {
      pipe.InitBuffer(buffer, 32768);
    }
    const Lanes<In, Out> lanes{buffers[0].Get<Out>(), buffers[1].Get<In>(), buffers[2].Get<In>(),
                               buffers[3].Get<std::uint8_t>(), count};
    for (std::int64_t i = 0; i < count; ++i) {
      lanes.a.SetValue(i, a[i]);
      lanes.b.SetValue(i, b.empty() ? a[i] : b[i]);
      if constexpr (std::is_same_v<In, Out>) {
        lanes.z.SetValue(i, a[i]);
      }
    }
    call(lanes);
    for (std::int64_t i = 0; i < count; ++i) {
      run.z.push_back(lanes.z.GetValue(i));
    }
  });
  return run;
}

}  // namespace test
