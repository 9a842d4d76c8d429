#pragma once

#include <cstdint>

#include "dtype.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Why a call was refused. Later releases add codes at the end.
enum class Errc : std::uint8_t {
  none,
  input_count,
  output_count,
  temporary_count,
  rank_too_high,
  negative_extent,
  shape_mismatch,
  output_rank,
  output_mismatch,
  size_overflow,
  collapsed_rank,
  input_dtype,
  output_dtype,
  temporary_dtype,
  stride_count,
  negative_stride,
  view_too_wide,
  unknown_soc = 18,  // No code has the number 17.
  unknown_arch,
  core_count,
  ub_size,
  nddma_cache,
  buffer_num,
  extra_size,
  dtype_bits,
  dtype_bits_order,
  one_dim_align,
  tile_cost,
  unknown_option,
  nddma_unavailable,
  ub_too_small,
  not_positive,
  layout_too_large,
  tiling_inputs,
  tiling_capacity,
  broadcast_rank,
  broadcast_dtype,
  broadcast_alignment,
  broadcast_too_large,
  no_platform,
  missing_tensor,
  cann_dtype,
  outputs_differ,
  output_view,
  block_dim_refused,
  not_a_plan,
  first_axis,
  not_a_scalar,
  scalar_intermediate,
  l2_size,
  not_one_axis,
  undeclared_view,
  formula_inputs,
  formula_outputs,
  formula_dtype,
  formula_operation,
  formula_mixed_signs,
  formula_unsupported,
  formula_too_large,
  stored_format,
  stored_formula,
  formula_cast,
  formula_float8,
  output_stride_lists,
  output_overlap,
  output_may_overlap,
  tiling_outputs,
  odd_extent,
  index_axis,
  index_extent,
  needs_view_format,
  other_formula,
  output_may_be_copy,
  in_place_parts,
  formula_literal,
  formula_quotient,
  formula_exponent,
  declared_count,
  dense_outputs_only,
  row_align,
  row_align_without_buffers,
  reordered_walk,
  empty_row,
  row_too_long,
  rows_with_buffers,
  formula_reduction,
  per_row_shape,
  row_index_dtype,
  index_varies_in_entry,
  index_misses_axis,
  table_rank,
  table_first_axis,
  table_shape,
  entry_mismatch,
  formula_lookup,
  table_argument,
  table_differs,
};

/// A change that would make a refused call succeed.
struct Hint {
  enum class Kind : std::uint8_t {
    none,
    balanced_fits,    ///< Use `Policy::balanced`.
    first_axis,       ///< Set the `Input::first_axis` of `input` to `axis`.
    broadcast_shape,  ///< Give `Problem::output_shape` the length of a row as its last extent.
  };

  Kind kind = Kind::none;
  std::uint8_t input = 0;
  std::uint8_t axis = 0;
};

/// Locates a fault. `axis` counts from the outermost axis of the shape that is at fault.
struct [[nodiscard]] Error {
  Errc code = Errc::none;
  int input = -1;  ///< -1 if no input is at fault.
  int axis = -1;   ///< -1 if no axis is.
  std::int64_t found = 0;
  std::int64_t expected = 0;
  Hint hint{};
  /// For a formula: the operation at fault. It is never null.
  const char* operation = "";
  /// For a formula: the types of the tensors behind that operation. Bit i stands for `DType` i.
  std::uint32_t dtypes = 0;
  int output = -1;  ///< -1 if no single output is at fault.

  /// True if there is no fault.
  [[nodiscard]] constexpr bool ok() const { return code == Errc::none; }
  /// True if there is a fault, unlike a `Result`. `ok()` means the same in both.
  constexpr explicit operator bool() const { return !ok(); }
};

/// A value, or the reason why there is none. After an error the value means nothing.
template <class T>
class [[nodiscard]] Result {
 public:
  constexpr Result() = default;
  constexpr Result(const T& made_value) : value_(made_value) {}
  constexpr Result(const Error& found_error) : error_(found_error) {}

  /// True if there is a value.
  [[nodiscard]] constexpr bool ok() const { return error_.ok(); }
  constexpr explicit operator bool() const { return ok(); }
  constexpr T& operator*() { return value_; }
  constexpr const T& operator*() const { return value_; }
  constexpr T* operator->() { return &value_; }
  constexpr const T* operator->() const { return &value_; }
  [[nodiscard]] constexpr Error& error() { return error_; }
  [[nodiscard]] constexpr const Error& error() const { return error_; }

 private:
  T value_{};
  Error error_{};
};

namespace detail {

/// An error that belongs to no input or axis.
constexpr Error refuse(Errc code, std::int64_t found, std::int64_t expected = 0) {
  return Error{code, -1, -1, found, expected};
}

/// The same error, for an output.
constexpr Error in_output(Error error, int output) {
  error.input = -1;
  error.output = output;
  return error;
}

}  // namespace detail

BRCTILE_END_NAMESPACE
