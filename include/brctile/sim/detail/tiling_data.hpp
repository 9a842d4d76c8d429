#pragma once

#include <cstdint>
#include <functional>

#include "../../shared/format/rules.hpp"
#include "machine/call.hpp"

// What the tile loop and the cursor ask of the simulator.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Tiling data that contradicts itself stops the kernel with the cause, before any of it is used.
inline void report(const ::brctile::detail::Damage& damage, std::uint16_t format,
                   std::uint16_t expected_format) {
  if (format != expected_format) {
    stop(Fault::trap, "Trap", "the tiling data has format ", format,
         ", and this struct has format ", expected_format,
         "; open the bytes of an earlier release with brctile::read_tiling");
  }
  if (damage.low == damage.high) {
    stop(Fault::trap, "Trap", "the tiling data is damaged: ", damage.field, " is ", damage.found,
         "; the other fields make it ", damage.low);
  }
  stop(Fault::trap, "Trap", "the tiling data is damaged: ", damage.field, " is ", damage.found,
       "; expected ", damage.low, " to ", damage.high);
}

template <class Tiling>
BRCTILE_DETAIL_OUT_OF_LINE void check_tiling(const Tiling& tiling, std::uint16_t format,
                                             std::uint16_t expected_format) {
  if (::brctile::detail::TilingRules rules; !rules.accept(tiling)) {
    report(rules.damage(), format, expected_format);
  }
}

/// For `TileCursor`, which also runs outside a launch.
struct CheckWalk {
  template <int Inputs>
  static void check(const device::TileWalk<Inputs>& walk) {
    if (running_core != nullptr) {
      check_tiling(walk, walk.format, device::tiling_format);
    }
  }
};

/// A tensor that is planned larger than its buffer may reach one that the heap has put nearby. The
/// kernel does not trap for that, so that the report names the access and is the same in every run.
inline bool in_separate_buffers(std::uint64_t a, std::uint64_t b) {
  const auto buffer_at = [](std::uint64_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the number was made from a pointer.
    return locate(*core().buffers, reinterpret_cast<const void*>(address)).buffer;
  };
  const Buffer* of_a = buffer_at(a);
  const Buffer* of_b = buffer_at(b);
  const std::less<> before;
  return of_a == nullptr || of_b == nullptr || !before(of_a->data, of_b->data + of_b->bytes) ||
         !before(of_b->data, of_a->data + of_a->bytes);
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
