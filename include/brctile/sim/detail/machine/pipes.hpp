#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "fault.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

enum Pipe : std::uint8_t { scalar_pipe, vector_pipe, load_pipe, store_pipe, pipe_count };
inline constexpr const char* pipe_names[] = {"S", "V", "MTE2", "MTE3"};
inline constexpr int event_ids = 8;

/// For each pipe, a number of calls.
using Clock = std::array<std::uint32_t, pipe_count>;

/// Calls run here in program order, but on the device pipes run apart. Vector clocks record which
/// calls each pipe is certain to come after.
class Pipes {
 public:
  /// Numbers a new call on `pipe`. An `in_order` pipe has finished its earlier calls.
  std::uint32_t issue(Pipe pipe, bool in_order) {
    if (in_order) {
      barrier(pipe);
    }
    return ++issued_[pipe];
  }

  [[nodiscard]] const Clock& finished_for(Pipe pipe) const { return finished_[pipe]; }

  void barrier(Pipe pipe) { finished_[pipe][pipe] = issued_[pipe]; }
  void barrier_all() { finished_.fill(issued_); }

  /// Everything issued on `from` so far comes before everything issued on `to` from now on.
  void order(Pipe from, Pipe to) { learn(to, snapshot(from)); }

  /// What the compiler's automatic synchronisation adds before a call on `next`.
  void assume_scalar_waits(Pipe next) {
    if (next == scalar_pipe) {
      learn(next, issued_);
    } else {
      finished_[next][scalar_pipe] = issued_[scalar_pipe];
    }
  }

  void set_flag(Pipe from, Pipe to, std::int64_t id) {
    std::optional<Clock>& state = flag("SetFlag", from, to, id);
    if (state) {
      stop(Fault::unpaired_flag, "SetFlag", pipe_names[from], '_', pipe_names[to], " id ", id,
           " is set twice without a wait");
    }
    state = snapshot(from);
  }

  void wait_flag(Pipe from, Pipe to, std::int64_t id) {
    std::optional<Clock>& state = flag("WaitFlag", from, to, id);
    if (!state) {
      stop(Fault::unpaired_flag, "WaitFlag", pipe_names[from], '_', pipe_names[to], " id ", id,
           " was never set; the device would hang");
    }
    learn(to, *state);
    state.reset();
  }

  void require_no_flag_set() const {
    for (int index = 0; index < pipe_count * pipe_count * event_ids; ++index) {
      if (flags_[index]) {
        stop(Fault::unpaired_flag, "SetFlag", pipe_names[index / event_ids / pipe_count], '_',
             pipe_names[index / event_ids % pipe_count], " id ", index % event_ids,
             " is still set when the kernel ends");
      }
    }
  }

  [[nodiscard]] Clock snapshot(Pipe pipe) const {
    Clock clock = finished_[pipe];
    clock[pipe] = issued_[pipe];
    return clock;
  }

  void learn(Pipe pipe, const Clock& clock) {
    for (int other = 0; other < pipe_count; ++other) {
      finished_[pipe][other] = std::max(finished_[pipe][other], clock[other]);
    }
  }

 private:
  std::optional<Clock>& flag(const char* call, Pipe from, Pipe to, std::int64_t id) {
    if (id < 0 || id >= event_ids) {
      stop(Fault::field_range, call, "eventID is ", id, "; expected 0 to ", event_ids - 1);
    }
    return flags_[(from * pipe_count + to) * event_ids + id];
  }

  Clock issued_{};
  std::array<Clock, pipe_count> finished_{};
  std::optional<Clock> flags_[pipe_count * pipe_count * event_ids]{};
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
