#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "error.hpp"

BRCTILE_BEGIN_NAMESPACE

namespace detail {

struct Wording {
  Errc code;
  /// `ErrorText::fill_field` says what each name in braces stands for.
  const char* text;
};

inline constexpr Wording wordings[] = {
    {Errc::none, "no error"},
    {Errc::input_count, "{found} inputs; expected 1 to {expected}"},
    {Errc::output_count, "{found} outputs; expected 1 to {expected}"},
    {Errc::temporary_count, "{found} temporaries; expected at most {expected}, so reuse some"},
    {Errc::rank_too_high, "rank {found}; expected at most {expected}, so merge some axes first"},
    {Errc::negative_extent, "extent {found} is negative; resolve unknown extents before tiling"},
    {Errc::shape_mismatch, "extent {found} must be 1 or {expected}{if_halved}"},
    {Errc::output_rank, "rank {found} is above the declared output's rank {expected}"},
    {Errc::output_mismatch,
     "extent {found} does not broadcast to the declared output's extent {expected}{if_halved}"},
    {Errc::size_overflow,
     "extent {found} makes the size in bytes overflow int64; expected at most {expected}"},
    {Errc::collapsed_rank,
     "{found} axes are left after collapse; expected at most {expected}, so expand one input "
     "beforehand"},
    {Errc::input_dtype, "dtype {dtype} is not supported; expected elements of 1, 2, 4 or 8 bytes"},
    {Errc::output_dtype, "output dtype {dtype} is not supported; expected 1, 2, 4 or 8 bytes"},
    {Errc::temporary_dtype,
     "temporary dtype {dtype} is not supported; expected 1, 2, 4 or 8 bytes"},
    {Errc::stride_count, "{found} strides; expected one for each of its {expected} axes"},
    {Errc::negative_stride, "stride {found} is negative; make the {side} contiguous"},
    {Errc::view_too_wide,
     "stride {found} spreads the view over {expected} bytes or more; make the {side} contiguous"},
    {Errc::unknown_soc,
     "no SoC preset has this name; expected one of soc::presets, which `brctile socs` lists"},
    {Errc::unknown_arch, "architecture {found} is not supported; expected 2201 or 3510"},
    {Errc::core_count, "{found} cores; expected 1 to {expected}"},
    {Errc::ub_size, "UB size {found}; expected 1 to {expected} bytes"},
    {Errc::nddma_cache, "NDDMA cache size {found} is negative"},
    {Errc::buffer_num, "buffer_num {found}; expected a positive number, or 0 to have it derived"},
    {Errc::extra_size, "extra_size {found}; expected 0 to {expected}, the UB size"},
    {Errc::dtype_bits, "dtype width of {found} bits; expected 8, 16, 32 or 64"},
    {Errc::dtype_bits_order, "min_dtype_bits {found} is above max_dtype_bits {expected}"},
    {Errc::one_dim_align, "one_dim_align {found}; expected 128 or 512"},
    {Errc::tile_cost, "tile cost {found}; expected 0 to {expected} bytes"},
    {Errc::unknown_option,
     "policy, force or l2_bypass has the value {found}, which is none of its enumerators"},
    {Errc::nddma_unavailable,
     "NDDMA was forced on DAV_{found}, which has none; it needs DAV_{expected}"},
    {Errc::ub_too_small,
     "{found} bytes of UB are usable; the smallest tile needs {expected}, so use fewer buffers"},
    {Errc::not_positive, "a count of {found}; expected at least 1"},
    {Errc::layout_too_large,
     "the kernel's buffers need {found} bytes of UB and {expected} are usable; raise buffer_num or "
     "derive it"},
    {Errc::tiling_inputs,
     "the plan has {found} inputs; the tiling struct holds {expected}, so raise its count of "
     "inputs"},
    {Errc::tiling_capacity,
     "the tiling buffer holds {found} bytes; expected at least {expected}, so register this struct "
     "in the kernel"},
    {Errc::broadcast_rank,
     "rank {found}; Broadcast takes two shapes of one rank, from 1 to {expected}, so collapse them "
     "first"},
    {Errc::broadcast_dtype,
     "dtype {dtype}; the static Broadcast takes elements of 1, 2 or 4 bytes"},
    {Errc::broadcast_alignment,
     "a row of {found} bytes; Broadcast on axis 0 needs a multiple of {expected}, so pad the row"},
    {Errc::broadcast_too_large,
     "{found} elements; Broadcast takes at most {expected}, so use a smaller tile"},
    {Errc::no_platform, "CANN has no platform info here; pass a SocSpec instead"},
    {Errc::missing_tensor,
     "the tiling context has no shape or description for tensor {found}; check the operator's "
     "definition"},
    {Errc::cann_dtype,
     "ge::DataType {found} is not supported; expected elements of 1, 2, 4 or 8 bytes"},
    {Errc::outputs_differ,
     "output {found} has another shape than output {expected}; expected one shape"},
    {Errc::output_view,
     "output {found} is a strided view, which this struct cannot hold; use device::TilingData"},
    {Errc::block_dim_refused,
     "the tiling context refused a block count of {found}; check the platform's core count"},
    {Errc::not_a_plan, "the plan is not one that make_plan accepted; test ok() first"},
    {Errc::first_axis,
     "first_axis {found}; expected 0 to {expected}, or -1 to align on the last axis"},
    {Errc::not_a_scalar, "{found} elements; a scalar input has exactly {expected}"},
    {Errc::scalar_intermediate,
     "a scalar input cannot have an intermediate result of dtype {dtype}; compute that result in "
     "the compute step"},
    {Errc::l2_size, "L2 size {found} is negative; use 0 if it is unknown"},
    {Errc::not_one_axis,
     "the plan has {found} axes, a strided view or an intermediate result; the one-axis form needs "
     "{expected} dense axis, so test is_one_axis first"},
    {Errc::undeclared_view,
     "stride {found} is not dense; pass the cann::Declared that matches the operator's definition"},
    {Errc::formula_inputs, "{found} inputs; the formula takes {expected}"},
    {Errc::formula_outputs,
     "{found} outputs; the formula gives {expected}, so give a type for each, or none"},
    {Errc::formula_dtype,
     "dtype {dtype}; a formula takes bool, integers, float16, bfloat16, float32, float8_e4m3fn, "
     "float8_e5m2 and hifloat8, and no intermediate result"},
    {Errc::formula_operation, "{operation} is not defined for floats, and gets one from {dtypes}"},
    {Errc::formula_mixed_signs,
     "{operation} on {dtypes} mixes uint64 with a signed integer, and no type holds both; cast one "
     "of them"},
    {Errc::formula_unsupported,
     "{operation} on {dtypes} cannot be done exactly on DAV_{expected}{if_wider}; cast its "
     "operands to int32 if their values fit"},
    {Errc::formula_too_large,
     "the formula needs more than {expected} {operation}; split it into two operators"},
    {Errc::formula_cast, "{operation} cannot turn {dtypes} into {dtype}"},
    {Errc::formula_float8,
     "a formula on DAV_{expected} cannot take or give {dtype}; only DAV_3510 has casts for it"},
    {Errc::stored_format,
     "the stored tiling data is damaged, or is of another struct: {operation} is {found}; the "
     "nearest valid value is {expected}"},
    {Errc::stored_formula,
     "the stored tiling data is for other operands: {operation} is {found}; the formula has "
     "{expected}, so name the formula and the types that it was made for"},
    {Errc::output_stride_lists, "output_strides has {found} entries; expected none, or {expected}"},
    {Errc::output_overlap, "stride {found} makes two elements overlap; give each its own place"},
    {Errc::output_may_overlap,
     "stride {found} interleaves axes so that an overlap cannot be ruled out; write to a dense "
     "tensor"},
    {Errc::tiling_outputs,
     "the plan has {found} outputs; the tiling struct holds {expected}, so use a ViewTilingData "
     "with more"},
    {Errc::odd_extent, "the last extent is {found}; {operation} needs an even one"},
    {Errc::index_axis,
     "Index<{found}> names an axis that the broadcast shape lacks; its rank is {expected}"},
    {Errc::index_extent,
     "extent {found} is too long for an Index, which is an int32; expected at most {expected}, so "
     "split the axis in two"},
    {Errc::needs_view_format, "this struct cannot hold {operation}; use device::TilingFor<F>"},
    {Errc::other_formula,
     "the plan was not made for this formula; name the same formula in make_plan"},
    {Errc::output_may_be_copy,
     "it is a view with the strides of input {found}, so CANN may copy both; declare that input "
     "IgnoreContiguous, and pass a list with the cann::Declared of each input"},
    {Errc::in_place_parts,
     "it is updated in place, so it must be cut into the same parts as output {found}"},
    {Errc::formula_literal,
     "{operation} gets a number that may be {expected}, which {dtype} cannot hold; use a wider "
     "type"},
    {Errc::formula_exponent,
     "{operation} of integers has the negative exponent {expected}; make one of the two a float"},
    {Errc::formula_quotient,
     "a quotient of integers would be rounded to the nearest {dtype}; write trunc_divide, "
     "floor_divide or round(a / b)"},
    {Errc::declared_count,
     "{found} entries of cann::Declared; expected {expected}, one for each input that is present"},
    {Errc::dense_outputs_only,
     "output {found} is a strided view, which CANN's fields cannot describe; if the kernel has a "
     "TilingData, call cann::tile or clear Problem::dense_outputs_only"},
    {Errc::row_align, "row_align {found}; expected 0, or a power of two up to {expected} bytes"},
    {Errc::row_align_without_buffers,
     "row_align {found} is for a kernel that lays out UB by itself; give its buffer_num too"},
    {Errc::reordered_walk,
     "the plan has whole rows, or follows permuted tensors in their own order, which a TileWalk "
     "cannot describe; plan with a given buffer_num"},
    {Errc::empty_row, "a row has {found} elements; a reduction needs at least {expected}"},
    {Errc::row_too_long,
     "a row of {found} elements does not fit UB, which holds about {expected}; only a formula "
     "can take a row in several passes"},
    {Errc::rows_with_buffers,
     "buffer_num {found}; whole rows need brctile's own buffers, so leave it 0"},
    {Errc::formula_reduction,
     "{operation} takes floats, and gets {dtype}; cast its operand to float32"},
    {Errc::per_row_shape,
     "{extent_or_rank} {found}; expected {expected}, because this output has one element for each "
     "row, so it has the broadcast shape with a last extent of 1"},
    {Errc::row_index_dtype, "dtype {dtype}; a RowIndex is int32 or int64"},
    {Errc::index_varies_in_entry,
     "extent {found}; a RowIndex needs extent {expected} on each axis that its table's entries "
     "span, so add axes of extent 1 at its end"},
    {Errc::index_misses_axis,
     "this RowIndex is the same along axis {found} of the broadcast shape, so {expected} results "
     "would be written to one entry; give each its own index"},
    {Errc::table_rank,
     "rank {found}; this table needs at least rank {expected}, because its first axis is looked up "
     "and is not an axis of an entry"},
    {Errc::table_first_axis,
     "first_axis {found}; a table's entries are aligned on the last axis, so leave it {expected}"},
    {Errc::table_shape,
     "an AtRow result is written to a table; give its whole shape as Problem::output_shape"},
    {Errc::entry_mismatch,
     "extent {found} of an entry; the formula computes {expected} elements along that axis"},
    {Errc::formula_lookup,
     "each RowTable has to be looked up by one RowIndex, and both have to be parameters"},
    {Errc::table_argument,
     "{found} inputs; expected {expected}, because the output of an AtRow is passed after the "
     "formula's inputs, and is updated in place"},
    {Errc::table_differs,
     "an AtRow updates this tensor in place, so the operator's output needs its name, and with it "
     "the same shape, type and strides"},
};

}  // namespace detail

/// An error in words, without fmt or the heap: `OP_LOGE(op, "%s", ErrorText(error).c_str())`.
class ErrorText {
 public:
  constexpr explicit ErrorText(const Error& error) {
    if (error.input >= 0 || error.output >= 0) {
      append(error.input >= 0 ? "input " : "output ");
      append_number(error.input >= 0 ? error.input : error.output);
      append(error.axis >= 0 ? ", " : ": ");
    } else if (error.axis >= 0) {
      append("output, ");
    }
    if (error.axis >= 0) {
      append("axis ");
      append_number(error.axis);
      append(": ");
    }
    for (const detail::Wording& wording : detail::wordings) {
      if (wording.code == error.code) {
        fill_in(wording.text, error);
      }
    }
    append_hint(error.hint);
  }

  [[nodiscard]] constexpr const char* c_str() const { return text_; }

 private:
  static constexpr int capacity = 240;

  constexpr void fill_in(std::string_view pattern, const Error& error) {
    std::size_t opened = 0;  // The place after the last '{', or 0 outside braces.
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '{') {
        opened = at + 1;
      } else if (pattern[at] == '}') {
        fill_field({pattern.data() + opened, at - opened}, error);
        opened = 0;
      } else if (opened == 0) {
        put(pattern[at]);
      }
    }
  }

  constexpr void fill_field(std::string_view name, const Error& error) {
    const auto found_dtype = static_cast<DType>(error.found);
    if (name == "found" || name == "expected") {
      append_number(name == "found" ? error.found : error.expected);
    } else if (name == "dtype") {
      append(name_of(found_dtype));
    } else if (name == "operation") {
      append(error.operation);
    } else if (name == "side") {
      append(error.output >= 0 ? "output" : "input");
    } else if (name == "extent_or_rank") {
      append(error.axis >= 0 ? "extent" : "rank");
    } else if (name == "dtypes") {
      append_dtypes(error.dtypes);
    } else if (name == "if_halved" && *error.operation != '\0') {
      append(", after ");
      append(error.operation);
      append(" has halved a last extent");
    } else if (name == "if_wider" && size_of(found_dtype) == 8 &&
               (error.dtypes >> (error.found & 31) & 1) == 0) {
      append(", because its values may need more than 32 bits");
    }
  }

  constexpr void append_dtypes(std::uint32_t dtypes) {
    append(dtypes == 0 ? "literals" : "");
    for (int index = 0; dtypes != 0; ++index, dtypes >>= 1) {
      append((dtypes & 1) != 0 ? name_of(static_cast<DType>(index)) : "");
      append((dtypes & 1) != 0 && dtypes > 1 ? " and " : "");
    }
  }

  constexpr void append_hint(const Hint& hint) {
    if (hint.kind == Hint::Kind::balanced_fits) {
      append("; the balanced policy would fit");
    } else if (hint.kind == Hint::Kind::broadcast_shape) {
      append(
          "; output_shape is the broadcast shape, also if an output has one element for each row");
    } else if (hint.kind == Hint::Kind::first_axis) {
      append("; the shapes would broadcast if input ");
      append_number(hint.input);
      append(" had first_axis ");
      append_number(hint.axis);
    }
  }

  constexpr void put(char c) {
    if (size_ < capacity) {
      text_[size_++] = c;
    }
  }

  constexpr void append(const char* text) {
    for (; *text != '\0'; ++text) {
      put(*text);
    }
  }

  constexpr void append_number(std::int64_t number) {
    auto magnitude = static_cast<std::uint64_t>(number);
    if (number < 0) {
      put('-');
      magnitude = 0 - magnitude;
    }
    std::uint64_t unit = 1;
    while (magnitude / unit >= 10) {
      unit *= 10;
    }
    for (; unit > 0; unit /= 10) {
      put(static_cast<char>('0' + magnitude / unit % 10));
    }
  }

  char text_[capacity + 1]{};
  int size_ = 0;
};

BRCTILE_END_NAMESPACE
