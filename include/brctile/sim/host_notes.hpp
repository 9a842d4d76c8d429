#pragma once

#include <cstdint>
#include <optional>

#include "../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim {

/// What a tiling function knew, but its tiling data does not say. The double of CANN's context
/// collects it, and a launch needs it to find some mistakes.
struct HostNotes {
  /// The UB that brctile's tile loop may fill for other shapes: all but `Options::extra_size`.
  std::optional<std::int64_t> plan_ub_bytes{};
  /// Whether the key stands for the arguments of a templated entry, and not for `TILING_KEY_IS`.
  bool key_is_templated = false;
};

namespace detail {

/// From `GET_TPL_TILING_KEY`, which has no context, to the next `SetTilingKey`.
[[gnu::visibility("default")]] inline thread_local std::optional<std::uint64_t> made_template_key;

}  // namespace detail
}  // namespace sim
BRCTILE_END_NAMESPACE
