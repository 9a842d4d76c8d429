#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "../../../base/arch.hpp"
#include "../../host_notes.hpp"
#include "bytes.hpp"
#include "global_memory.hpp"
#include "overruns.hpp"
#include "pipes.hpp"
#include "tiling_key.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim {
namespace detail {

/// The last calls that touched one block of UB.
struct BlockHistory {
  Clock read{};
  std::uint32_t written = 0;
  Pipe writer = scalar_pipe;
};

/// DAV_2201's platform reports 256 B less UB than a core has. The vendor's library keeps the last
/// 128 B for its messages.
inline constexpr std::int64_t reported_ub_of_2201 = 196352;
inline constexpr std::int64_t physical_ub_of_2201 = 196608;
inline constexpr std::int64_t stack_end_of_2201 = physical_ub_of_2201 - 128;

class VectorFunction;

/// One vector core while it runs a kernel.
struct Core {
  Arch arch = Arch::dav_2201;
  std::int64_t ub_bytes = 0;
  std::int64_t stack_end = 0;  ///< Calls take scratch from the unallocated UB before this byte.
  std::int64_t index = 0;
  std::int64_t launched = 0;
  std::vector<Buffer>* buffers = nullptr;
  Counters* counters = nullptr;
  Overruns* overruns = nullptr;
  Rules rules{};
  TilingKey* tiling_key = nullptr;
  HostNotes notes{};

  /// These three cover the allocated part of UB. A set bit in `undefined` marks a bit of `ub`
  /// whose value the device does not define.
  std::vector<std::uint8_t> ub;
  std::vector<std::uint8_t> undefined;
  std::vector<BlockHistory> history;
  /// The tensors that GetPhyAddr was called on, the latest last.
  std::vector<Region> addressed;

  Pipes pipes;
  bool nddma_cache_fresh = false;
  void* tpipe = nullptr;
  VectorFunction* vector_function = nullptr;
  int buffer_count = 0;
  std::int64_t next_buffer = 0;  ///< Where InitBuffer goes on. On a device, that may be beyond UB.
  int queue_buffers[4] = {};     ///< For each TPosition.
  int tensors_in_use = 0;
  /// The most unallocated UB that some call has relied on.
  std::int64_t spare_bytes_needed = 0;
  /// Where the buffers would end if brctile's tile loop took all that its plan allows. 0 if
  /// unknown.
  std::int64_t fullest_end = 0;

  bool counter_mode = false;
  std::uint64_t mask[2] = {~std::uint64_t{0}, ~std::uint64_t{0}};

  std::optional<float> deq_scale;
  /// What ReduceSum by count has left for GetAccVal, if that is defined.
  std::optional<float> sum_of_halves;
  std::optional<float> sum_of_floats;
  int compute_depth = 0;
  bool may_rewrite = false;
  std::int64_t output_elems = 0;
  double vector_cycles = 0;

  [[nodiscard]] std::int64_t allocated() const { return static_cast<std::int64_t>(ub.size()); }
  [[nodiscard]] std::uintptr_t ub_start() const {
    return reinterpret_cast<std::uintptr_t>(ub.data());
  }
};

/// Exported, so that a kernel in a shared library sees the launch that the test program started.
/// GCC 7.3 would not share it if it were a static variable of a function.
[[gnu::visibility("default")]] inline thread_local Core* running_core = nullptr;

inline Core& core() {
  if (running_core == nullptr) {
    throw std::logic_error("an AscendC call outside brctile::sim::Device::launch");
  }
  return *running_core;
}

/// Small shapes leave most of UB free, and a kernel must not pass just because of that. `call`
/// needs `bytes` between the buffers and byte `end`.
inline void require_room_beside_plan(const char* call, std::int64_t bytes, std::int64_t end) {
  const Core& state = core();
  if (bytes > 0 && state.fullest_end != 0 && state.fullest_end + bytes > end) {
    stop(Fault::resources, call, "needs ", bytes,
         " bytes of UB left unallocated, but with larger shapes the plan leaves only ",
         std::max<std::int64_t>(end - state.fullest_end, 0), "; add these ", bytes,
         " bytes to Options::extra_size");
  }
}

/// brctile's tile loop has just allocated `bytes`, behind any buffers of the kernel's own.
inline void note_loop_buffer(std::int64_t bytes) {
  Core& state = core();
  if (state.notes.plan_ub_bytes) {
    const std::int64_t own_bytes = state.next_buffer - bytes;
    state.fullest_end = own_bytes + *state.notes.plan_ub_bytes;
    if (own_bytes > 0 && state.fullest_end > state.ub_bytes) {
      stop(Fault::resources, "InitBuffer", "the kernel's own buffers take ", own_bytes,
           " bytes of UB that the plan fills for larger shapes; add them to Options::extra_size");
    }
  }
}

/// While one lives, a store may hit bytes that the launch has already written. The tile loop needs
/// that for two equal indices, where either result will do.
class Rewrites {
 public:
  Rewrites() : core_(core()) { core_.may_rewrite = true; }
  ~Rewrites() { core_.may_rewrite = false; }
  Rewrites(const Rewrites&) = delete;
  Rewrites& operator=(const Rewrites&) = delete;

 private:
  Core& core_;
};

}  // namespace detail

/// While one lives, calls belong to the operator's own compute step and are not counted.
class ComputeStep {
 public:
  ComputeStep() : core_(detail::core()) { ++core_.compute_depth; }
  ~ComputeStep() { --core_.compute_depth; }
  ComputeStep(const ComputeStep&) = delete;
  ComputeStep& operator=(const ComputeStep&) = delete;

 private:
  detail::Core& core_;
};

}  // namespace sim
BRCTILE_END_NAMESPACE
