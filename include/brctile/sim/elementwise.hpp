#pragma once

#include <cstdint>

#include "kernel_operator.h"

// For adding an element-wise call that the simulator lacks.

BRCTILE_BEGIN_NAMESPACE

namespace sim {

/// A set of element types, such as `types<half, float>`.
template <class... Types>
inline constexpr std::uint32_t types = detail::set_of<Types...>;

/// A call's name, and the types of its dst on each architecture.
struct CallTypes {
  const char* name = "";
  std::uint32_t on_2201 = 0;
  std::uint32_t on_3510 = 0;
};

/// One vector call that sets `dst[i] = function(sources[i]...)` for `count` elements. It checks
/// types, alignment, bounds, overlap, synchronisation and undefined data, as the built-in calls do.
template <class T, class Function, class... Sources>
void elementwise(const CallTypes& call_types, Function function, std::int64_t count,
                 const AscendC::LocalTensor<T>& dst,
                 const AscendC::LocalTensor<Sources>&... sources) {
  detail::Call call(call_types.name, detail::vector_pipe);
  call.types<T>({call_types.on_2201, call_types.on_3510});
  detail::map_lanes<T, Sources...>(
      call, detail::by_count(call, count), {dst},
      [&](Sources... lanes) { return static_cast<T>(function(lanes...)); }, {sources}...);
}

}  // namespace sim

BRCTILE_END_NAMESPACE
