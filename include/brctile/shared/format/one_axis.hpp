#pragma once

#include <cstdint>

#include "tiles.hpp"

// The small form of tiling data. Users store these bytes too.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct OneAxisInput {
  Span buffer;         ///< The first of `slots` buffers.
  Load load;           ///< `copy`, `scalar` or `duplicate`.
  std::uint8_t bytes;  ///< Of one element; 0 if the plan has no such input.
  std::uint8_t slots;
  std::uint8_t room;
};

}  // namespace detail

namespace device {

inline constexpr std::uint16_t one_axis_format = 0x101;

/// A plan that has one axis after collapse. A kernel that takes only this form has no loaders.
template <int Inputs>
struct OneAxisTilingData {
  static_assert(Inputs >= 1 && Inputs <= max_inputs, "an operator has 1 to 16 inputs");

  std::uint16_t format;
  std::uint16_t formula;  ///< As `TileWalk::formula`.
  std::uint32_t tile_elems;
  std::int64_t elems;
  std::int64_t core_elems;  ///< On each core but the last.
  detail::LayoutData layout;
  detail::OneAxisInput inputs[Inputs];
};

}  // namespace device

BRCTILE_END_NAMESPACE
