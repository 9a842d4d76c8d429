// The shipped kernel with one kind of synchronisation left out at a time: each has to fail.
// It is a program of its own, because the macros change inline functions.

#include <brctile/sim/kernel_operator.h>

#include <cstdio>

namespace {

constexpr int nothing = -1;
constexpr int vector_barriers = -2;
int left_out = nothing;

}  // namespace

namespace AscendC {

template <HardEvent Event>
void MaybeSetFlag(std::int32_t id) {
  if (left_out != static_cast<int>(Event)) {
    SetFlag<Event>(id);
  }
}

template <HardEvent Event>
void MaybeWaitFlag(std::int32_t id) {
  if (left_out != static_cast<int>(Event)) {
    WaitFlag<Event>(id);
  }
}

template <pipe_t Which>
void MaybePipeBarrier() {
  if (left_out != vector_barriers) {
    PipeBarrier<Which>();
  }
}

}  // namespace AscendC

#define SetFlag MaybeSetFlag
#define WaitFlag MaybeWaitFlag
#define PipeBarrier MaybePipeBarrier
#include <brctile/verify.hpp>

int main() try {
  using AscendC::HardEvent;
  const brctile::Problem problem{{{{1000, 37}}, {{1000, 1}}}};
  const auto plan = brctile::make_plan(problem, {brctile::Arch::dav_2201, 1});
  const std::pair<int, const char*> trials[] = {
      {nothing, ""},
      {static_cast<int>(HardEvent::MTE2_V), "MTE2_V flag"},
      {static_cast<int>(HardEvent::V_MTE2), "MTE2"},
      {static_cast<int>(HardEvent::V_MTE3), "V_MTE3 flag"},
      {static_cast<int>(HardEvent::MTE3_V), "MTE3_V flag"},
      {vector_barriers, "PipeBarrier<PIPE_V>"}};
  int surprises = 0;
  for (const auto& trial : trials) {
    left_out = trial.first;
    const brctile::Verification result = brctile::verify(problem, *plan);
    std::printf("%s %s\n", name_of(result.verdict), result.message.c_str());
    const bool expected = (result.verdict == brctile::Verdict::pass) == (left_out == nothing) &&
                          result.message.find(trial.second) != std::string::npos;
    surprises += expected ? 0 : 1;
  }
  return surprises;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
