#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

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
void copy_elements(std::uint8_t* target, const std::uint8_t* source, const CopyAxis* axes,
                   int rank) {
  const CopyAxis outer = axes[rank - 1];
  constexpr std::int64_t width = Width;
  if (rank > 1) {
    for (std::int64_t i = 0; i < outer.extent; ++i) {
      copy_elements<Width>(target + i * outer.target_stride * width,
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

/// The same for elements of 1, 2, 4 or 8 bytes, so that a caller is compiled once for all types.
inline void strided_copy(std::int64_t width, std::uint8_t* target, const std::uint8_t* source,
                         const std::vector<CopyAxis>& axes) {
  const auto copy = width == 1   ? copy_elements<1>
                    : width == 2 ? copy_elements<2>
                    : width == 4 ? copy_elements<4>
                                 : copy_elements<8>;
  copy(target, source, axes.data(), static_cast<int>(axes.size()));
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
