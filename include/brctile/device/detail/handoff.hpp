#pragma once

#include <cstdint>

#include "ascendc.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// A flag from one pipe to another, for each half of a double buffer. Flags stand in for queues
/// because a position has room for only four double-buffered queues.
template <AscendC::HardEvent Event>
class Handoff {
 public:
  BRCTILE_DEVICE explicit Handoff(AscendC::TPipe& owning_pipe)
      : ids_{owning_pipe.AllocEventID<Event>(), owning_pipe.AllocEventID<Event>()} {}

  BRCTILE_DEVICE void signal(int slot) const { AscendC::SetFlag<Event>(ids_[slot]); }
  BRCTILE_DEVICE void wait(int slot) const { AscendC::WaitFlag<Event>(ids_[slot]); }

  BRCTILE_DEVICE void pass(int slot) const {
    signal(slot);
    wait(slot);
  }

  BRCTILE_DEVICE void release(AscendC::TPipe& pipe) const {
    pipe.ReleaseEventID<Event>(ids_[0]);
    pipe.ReleaseEventID<Event>(ids_[1]);
  }

 private:
  AscendC::TEventID ids_[2];
};

/// Lets one pipe wait for what another has been given so far.
template <AscendC::HardEvent Event>
BRCTILE_DEVICE void wait_for() {
  const AscendC::TEventID id = GetTPipePtr()->FetchEventID(Event);
  AscendC::SetFlag<Event>(id);
  AscendC::WaitFlag<Event>(id);
}

BRCTILE_DETAIL_END_KERNEL
