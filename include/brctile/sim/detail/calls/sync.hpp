#pragma once

#include <cstdint>

#include "tensors.hpp"

enum pipe_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };
enum event_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

BRCTILE_SIM_BEGIN_ASCENDC

/// The value is four times the first pipe plus the second.
enum class HardEvent : std::uint8_t {
  S_V = 1,
  S_MTE2 = 2,
  S_MTE3 = 3,
  V_S = 4,
  V_V = 5,
  V_MTE2 = 6,
  V_MTE3 = 7,
  MTE2_S = 8,
  MTE2_V = 9,
  MTE2_MTE2 = 10,
  MTE2_MTE3 = 11,
  MTE3_S = 12,
  MTE3_V = 13,
  MTE3_MTE2 = 14,
  MTE3_MTE3 = 15,
};
using TEventID = std::int8_t;

template <HardEvent Event>
void SetFlag(std::int32_t id) {
  constexpr int pipes = static_cast<int>(Event);
  model::core().pipes.set_flag(static_cast<model::Pipe>(pipes / model::pipe_count),
                               static_cast<model::Pipe>(pipes % model::pipe_count), id);
}

template <HardEvent Event>
void WaitFlag(std::int32_t id) {
  constexpr int pipes = static_cast<int>(Event);
  model::core().pipes.wait_flag(static_cast<model::Pipe>(pipes / model::pipe_count),
                                static_cast<model::Pipe>(pipes % model::pipe_count), id);
}

template <pipe_t From, pipe_t To>
struct TQueSync {
  static constexpr auto event = static_cast<HardEvent>(int{From} * model::pipe_count + To);
  void SetFlag(std::int32_t id) { AscendC::SetFlag<event>(id); }
  void WaitFlag(std::int32_t id) { AscendC::WaitFlag<event>(id); }
};

template <pipe_t Which>
void PipeBarrier() {
  static_assert(Which != PIPE_S, "PipeBarrier does not take PIPE_S");
  if constexpr (Which == PIPE_ALL) {
    model::core().pipes.barrier_all();
  } else {
    model::core().pipes.barrier(static_cast<model::Pipe>(Which));
  }
}

inline std::int64_t GetBlockIdx() {
  model::require_built_architecture("GetBlockIdx");
  return model::core().index;
}
inline std::int64_t GetBlockNum() { return model::core().launched; }
[[noreturn]] inline void Trap() { model::trap("the kernel stopped itself"); }

BRCTILE_SIM_END_ASCENDC
