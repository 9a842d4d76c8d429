#pragma once

#include <cstdint>

#include "detail/feed.hpp"

// What an operator's compute step sees.

BRCTILE_BEGIN_NAMESPACE

namespace device {

/// One tile: every operand as `count()` dense elements in UB. A wrong index stops the kernel, and
/// so does an input or an output whose type has another size than the plan's.
class Tile {
 public:
  BRCTILE_DEVICE explicit Tile(const detail::kernel::TileState& state) : state_(state) {}

  [[nodiscard]] BRCTILE_DEVICE std::int32_t count() const {
    return static_cast<std::int32_t>(state_.count);
  }
  /// The position of the tile's first element among the output's elements, in row-major order.
  /// For a dense output, that is also its offset in memory. It has no meaning for a step that has
  /// set `Problem::any_order`.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t offset() const { return state_.offset; }

  // With `Problem::whole_rows`, a tile is `rows()` rows of `row_length()` elements. Each row starts
  // on a block, `row_pitch()` elements after the one before it. So `count()` includes padding.

  [[nodiscard]] BRCTILE_DEVICE std::int32_t rows() const {
    return static_cast<std::int32_t>(stack().rows());
  }
  [[nodiscard]] BRCTILE_DEVICE std::int32_t row_length() const {
    return static_cast<std::int32_t>(stack().extents[stack().rank - 1]);
  }
  [[nodiscard]] BRCTILE_DEVICE std::int32_t row_pitch() const {
    return static_cast<std::int32_t>(stack().pitch());
  }

  /// Whether the input is kept as one value. An input with `Input::scalar` always is.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_scalar(int index) const {
    BRCTILE_DETAIL_REQUIRE(static_cast<std::uint32_t>(index) < state_.inputs,
                           "the plan has no such input");
    return state_.feeds[index].supply == detail::kernel::Supply::value;
  }

  template <class T>
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE T scalar(int index) const {
    BRCTILE_DETAIL_REQUIRE(is_scalar(index), "Tile::scalar on an input that is not a scalar");
    check_input_type(index, sizeof(T));
    return detail::kernel::from_bits<T>(state_.feeds[index].value);
  }

  /// Read-only: the next tile may use it again.
  template <class T>
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE AscendC::LocalTensor<T> input(
      int index) const {
    BRCTILE_DETAIL_REQUIRE(!is_scalar(index),
                           "Tile::input on a scalar: use Tile::scalar, or set "
                           "Problem::expand_scalars on the host");
    check_input_type(index, sizeof(T));
    return BRCTILE_DETAIL_READ_ONLY(state_.feeds[index].tile.template ReinterpretCast<T>());
  }

  template <class T>
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE AscendC::LocalTensor<T> output(
      int index) const {
    BRCTILE_DETAIL_REQUIRE(static_cast<std::uint32_t>(index) < state_.outputs,
                           "the plan has no such output");
    BRCTILE_DETAIL_REQUIRE(sizeof(T) == state_.outlets[index].width,
                           "the output was planned with elements of another size");
    return state_.outlets[index].tile.template ReinterpretCast<T>();
  }

  /// It holds `count()` elements of its planned type, rounded up to 256 B. `T` may be any type.
  template <class T>
  [[nodiscard]] BRCTILE_DEVICE AscendC::LocalTensor<T> temporary(int index) const {
    const detail::LayoutData& layout = *state_.layout;
    BRCTILE_DETAIL_REQUIRE(index >= 0 && index < layout.temporaries,
                           "the plan has no such temporary: list it in Problem::temporaries");
    return detail::kernel::tensor_at<T>(*state_.ub, detail::kernel::temporary_span(layout, index));
  }

  /// Not part of the public interface.
  [[nodiscard]] BRCTILE_DEVICE const detail::kernel::TileState& internal() const { return state_; }

 private:
  [[nodiscard]] BRCTILE_DEVICE const detail::Stack& stack() const {
    BRCTILE_DETAIL_REQUIRE(state_.rows != nullptr,
                           "the plan cuts rows: set Problem::whole_rows on the host");
    return state_.rows->stack;
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void check_input_type(int index,
                                                              std::uint64_t bytes) const {
    BRCTILE_DETAIL_REQUIRE(bytes == state_.feeds[index].width,
                           "the input was planned with elements of another size");
  }

  const detail::kernel::TileState& state_;
};

/// An input with `Input::intermediate`, before it is broadcast. The operator's `prepare` turns
/// `count()` elements of `source` into `result`, one for one. Some of them may be padding.
class Intermediate {
 public:
  BRCTILE_DEVICE Intermediate(detail::kernel::Ub& ub, const detail::LoadData& load,
                              detail::Span stage, int index, std::uint32_t elems)
      : ub_(ub), load_(load), stage_(stage), index_(index), elems_(elems) {}

  /// Which input this is.
  [[nodiscard]] BRCTILE_DEVICE int input() const { return index_; }
  [[nodiscard]] BRCTILE_DEVICE std::int32_t count() const {
    return static_cast<std::int32_t>(elems_);
  }

  template <class T>
  [[nodiscard]] BRCTILE_DEVICE AscendC::LocalTensor<T> source() const {
    BRCTILE_DETAIL_REQUIRE(sizeof(T) == load_.source_bytes,
                           "the input was planned with elements of another size");
    return detail::kernel::tensor_at<T>(ub_, stage_);
  }

  template <class T>
  [[nodiscard]] BRCTILE_DEVICE AscendC::LocalTensor<T> result() const {
    BRCTILE_DETAIL_REQUIRE(sizeof(T) == load_.tile_bytes,
                           "the intermediate was planned with elements of another size");
    return detail::kernel::tensor_at<T>(ub_, load_.areas[detail::Area::prepared]);
  }

 private:
  detail::kernel::Ub& ub_;
  const detail::LoadData& load_;
  detail::Span stage_;
  int index_;
  std::uint32_t elems_;
};

}  // namespace device
BRCTILE_END_NAMESPACE
