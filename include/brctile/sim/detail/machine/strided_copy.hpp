#pragma once

#include <cstdint>
#include <cstring>

#include "../../../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// One axis of a copy; strides are in elements.
struct CopyAxis {
  std::int64_t extent = 1;
  std::int64_t source_stride = 0;
  std::int64_t target_stride = 0;

  /// How many different elements it reads.
  [[nodiscard]] std::int64_t source_extent() const { return source_stride == 0 ? 1 : extent; }
};

/// Copies elements of `Width` bytes along `rank` axes, innermost first.
template <std::size_t Width>
void strided_copy(std::uint8_t* target, const std::uint8_t* source, const CopyAxis* axes,
                  int rank) {
  const CopyAxis outer = axes[rank - 1];
  constexpr std::int64_t width = Width;
  if (rank > 1) {
    for (std::int64_t i = 0; i < outer.extent; ++i) {
      strided_copy<Width>(target + i * outer.target_stride * width,
                          source + i * outer.source_stride * width, axes, rank - 1);
    }
  } else if (outer.source_stride == 1 && outer.target_stride == 1) {
    std::memcpy(target, source, static_cast<std::size_t>(outer.extent * width));
  } else {
    for (std::int64_t i = 0; i < outer.extent; ++i) {
      std::memcpy(target + i * outer.target_stride * width,
                  source + i * outer.source_stride * width, Width);
    }
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
