#pragma once

#include <cstdint>

#include "tiles.hpp"

// The form of tiling data that has strided outputs, parts and indices. Users store these bytes too.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Where an output lies, and how its tiles get there.
struct StoreData {
  std::int64_t start;  ///< Elements from the tensor's address to this output's first.
  std::int64_t strides[max_collapsed_rank];
  /// A store is a load run backwards: DMA reads the stage. With `Load::copy` the compute step
  /// writes the stage itself. With `Load::gather` it writes the tile, and Gather fills the stage.
  LoadData steps;
};

namespace formula {
/// Has the formula's `inputs` and `outputs`. formula.hpp defines it.
template <auto Formula>
struct OperandsOf;
}  // namespace formula

}  // namespace detail

namespace device {

inline constexpr std::uint16_t view_format = 2;

/// Any plan. Each part of a tensor, and each index, counts as an input or an output of its own.
/// In the sets, bit i stands for input i or output i.
template <int Inputs, int Outputs>
struct ViewTilingData {
  static_assert(Outputs >= 1 && Outputs <= max_outputs, "an operator has 1 to 4 outputs");

  std::uint16_t format;
  std::uint16_t indices;        ///< The inputs that are a position, and have no address.
  std::uint16_t second_inputs;  ///< Those that lie in the same tensor as the one before them.
  std::uint8_t second_outputs;
  /// The outputs that have `StoreData::steps`, and no buffers in `LayoutData`.
  std::uint8_t output_views;
  TilingData<Inputs> tiles;
  std::int64_t input_starts[Inputs];  ///< As `StoreData::start`.
  detail::StoreData stores[Outputs];
};

/// The tiling data for any plan of a formula.
template <auto Formula>
using TilingFor = ViewTilingData<detail::formula::OperandsOf<Formula>::inputs,
                                 detail::formula::OperandsOf<Formula>::outputs>;

}  // namespace device

BRCTILE_END_NAMESPACE
