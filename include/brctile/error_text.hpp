#pragma once

#include <cstdint>

#include "error.hpp"

BRCTILE_BEGIN_NAMESPACE

namespace detail {

struct Wording {
  Errc code;
  /// `$` is what was found, `#` what was expected, `@` the dtype found, `%` the operation, and `&`
  /// the types behind it. `^` gives the reason if the dtype found is wider than all of those. `~`
  /// is "input" or "output". `*` says so if the operation is one that cuts tensors into parts.
  const char* text;
};

inline constexpr Wording wordings[] = {
    {Errc::none, "no error"},
    {Errc::input_count, "$ inputs; expected 1 to #"},
    {Errc::output_count, "$ outputs; expected 1 to #"},
    {Errc::temporary_count, "$ temporaries; expected at most #"},
    {Errc::rank_too_high, "rank $; expected at most #"},
    {Errc::negative_extent, "extent $ is negative; resolve unknown extents before tiling"},
    {Errc::shape_mismatch, "extent $ must be 1 or #*"},
    {Errc::output_rank, "rank $ is above the declared output's rank #"},
    {Errc::output_mismatch, "extent $ does not broadcast to the declared output's extent #*"},
    {Errc::size_overflow, "extent $ makes the size in bytes overflow int64; expected at most #"},
    {Errc::collapsed_rank, "$ axes are left after collapse; expected at most #"},
    {Errc::input_dtype, "dtype @ is not supported; expected elements of 1, 2, 4 or 8 bytes"},
    {Errc::output_dtype, "output dtype @ is not supported; expected 1, 2, 4 or 8 bytes"},
    {Errc::temporary_dtype, "temporary dtype @ is not supported; expected 1, 2, 4 or 8 bytes"},
    {Errc::stride_count, "$ strides; expected one for each of its # axes"},
    {Errc::negative_stride, "stride $ is negative; make the ~ contiguous"},
    {Errc::view_too_wide, "stride $ spreads the view over # bytes or more; make the ~ contiguous"},
    {Errc::strided_last_axis, "stride $ on the last axis was refused by an earlier release"},
    {Errc::unknown_soc, "no SoC preset has this name; expected one of soc::presets"},
    {Errc::unknown_arch, "architecture $ is not supported; expected 2201 or 3510"},
    {Errc::core_count, "$ cores; expected 1 to #"},
    {Errc::ub_size, "UB size $; expected 1 to # bytes"},
    {Errc::nddma_cache, "NDDMA cache size $ is negative"},
    {Errc::buffer_num, "buffer_num $; expected a positive number"},
    {Errc::extra_size, "extra_size $; expected 0 to #, the UB size"},
    {Errc::dtype_bits, "dtype width of $ bits; expected 8, 16, 32 or 64"},
    {Errc::dtype_bits_order, "min_dtype_bits $ is above max_dtype_bits #"},
    {Errc::one_dim_align, "one_dim_align $; expected 128 or 512"},
    {Errc::tile_cost, "tile cost $; expected 0 to # bytes"},
    {Errc::unknown_option,
     "policy, force or l2_bypass has the value $, which is none of its enumerators"},
    {Errc::nddma_unavailable, "NDDMA was forced on DAV_$, which has none; it needs DAV_#"},
    {Errc::ub_too_small, "$ bytes of UB are usable; the smallest tile needs #"},
    {Errc::not_positive, "a count of $; expected at least 1"},
    {Errc::layout_too_large,
     "the kernel's buffers need $ bytes of UB and # are usable; raise buffer_num or derive it"},
    {Errc::tiling_inputs, "the plan has $ inputs; the tiling struct holds #"},
    {Errc::tiling_capacity, "the tiling buffer holds $ bytes; expected at least #"},
    {Errc::broadcast_rank, "rank $; Broadcast takes two shapes of one rank, from 1 to #"},
    {Errc::broadcast_dtype, "dtype @; the static Broadcast takes elements of 1, 2 or 4 bytes"},
    {Errc::broadcast_alignment, "a row of $ bytes; Broadcast on axis 0 needs a multiple of #"},
    {Errc::broadcast_too_large, "$ elements; Broadcast takes at most #"},
    {Errc::no_platform, "CANN has no platform info here; pass a SocSpec instead"},
    {Errc::missing_tensor, "the tiling context has no shape or description for tensor $"},
    {Errc::cann_dtype, "ge::DataType $ is not supported; expected elements of 1, 2, 4 or 8 bytes"},
    {Errc::outputs_differ, "output $ has another shape than output 0; expected one shape"},
    {Errc::output_view,
     "output $ is a strided view, which this struct cannot hold; use device::TilingData"},
    {Errc::block_dim_refused, "the tiling context refused a block count of $"},
    {Errc::not_a_plan, "the plan is not one that make_plan accepted"},
    {Errc::first_axis, "first_axis $; expected 0 to #, or -1 to align on the last axis"},
    {Errc::not_a_scalar, "$ elements; a scalar input has exactly #"},
    {Errc::scalar_intermediate, "a scalar input cannot have an intermediate result of dtype @"},
    {Errc::l2_size, "L2 size $ is negative; use 0 if it is unknown"},
    {Errc::not_one_axis,
     "the plan has $ axes, a strided view or an intermediate result; the one-axis form needs # "
     "dense axis"},
    {Errc::undeclared_view,
     "stride $ is not dense; pass the cann::Declared that matches the operator's definition"},
    {Errc::formula_inputs, "$ inputs; the formula takes #"},
    {Errc::formula_outputs, "$ outputs; the formula gives #"},
    {Errc::formula_dtype,
     "dtype @; a formula takes bool, integers, float16, bfloat16, float32, float8_e4m3fn, "
     "float8_e5m2 and hifloat8, and no intermediate result"},
    {Errc::formula_operation, "% is not defined for floats, and gets one from &"},
    {Errc::formula_mixed_signs,
     "% on & mixes uint64 with a signed integer, and no type holds both"},
    {Errc::formula_unsupported, "% on & cannot be done exactly on DAV_#^"},
    {Errc::formula_too_large, "the formula needs more than # %; split it into two operators"},
    {Errc::formula_cast, "% cannot turn & into @"},
    {Errc::formula_float8,
     "a formula on DAV_# cannot take or give @; only DAV_3510 has casts for it"},
    {Errc::stored_format,
     "the stored tiling data is damaged, or is of another struct: % is $; the nearest valid value "
     "is #"},
    {Errc::stored_formula,
     "the stored tiling data is for other operands: % is $; the formula has #"},
    {Errc::output_stride_lists, "output_strides has $ entries; expected none, or #"},
    {Errc::output_overlap, "stride $ makes two elements overlap; give each its own place"},
    {Errc::output_may_overlap,
     "stride $ interleaves axes so that an overlap cannot be ruled out; write to a dense tensor"},
    {Errc::tiling_outputs, "the plan has $ outputs; the tiling struct holds #"},
    {Errc::odd_extent, "the last extent is $; % needs an even one"},
    {Errc::index_axis, "Index<$> names an axis that the broadcast shape lacks; its rank is #"},
    {Errc::index_extent,
     "extent $ is too long for an Index, which is an int32; expected at most #"},
    {Errc::needs_view_format, "this struct cannot hold %; use device::TilingFor<F>"},
    {Errc::other_formula, "the plan was not made for this formula"},
    {Errc::output_may_be_copy,
     "it is a view with the strides of input $, so CANN may copy both; declare that input "
     "IgnoreContiguous, and pass a list with the cann::Declared of each input"},
    {Errc::in_place_parts,
     "it is updated in place, so it must be cut into the same parts as output $"},
    {Errc::formula_literal, "% gets a number that may be #, which @ cannot hold; use a wider type"},
    {Errc::formula_exponent,
     "% of integers has the negative exponent #; make one of the two a float"},
    {Errc::formula_quotient,
     "a quotient of integers would be rounded to the nearest @; write trunc_divide, floor_divide "
     "or round(a / b)"},
    {Errc::declared_count,
     "$ entries of cann::Declared; expected #, one for each input that is present"},
    {Errc::dense_outputs_only,
     "output $ is a strided view, which CANN's fields cannot describe; if the kernel has a "
     "TilingData, call cann::tile or clear Problem::dense_outputs_only"},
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
  static constexpr int capacity = 200;

  constexpr void fill_in(const char* pattern, const Error& error) {
    for (; *pattern != '\0'; ++pattern) {
      if (*pattern == '$' || *pattern == '#') {
        append_number(*pattern == '$' ? error.found : error.expected);
      } else if (*pattern == '@') {
        append(name_of(static_cast<DType>(error.found)));
      } else if (*pattern == '%') {
        append(error.operation);
      } else if (*pattern == '~') {
        append(error.output >= 0 ? "output" : "input");
      } else if (*pattern == '*') {
        fill_in(*error.operation == '\0' ? "" : ", after % has halved a last extent", error);
      } else if (*pattern == '&') {
        append_dtypes(error.dtypes);
      } else if (*pattern == '^') {
        const bool is_wider = (error.dtypes >> (error.found & 31) & 1) == 0 &&
                              size_of(static_cast<DType>(error.found)) == 8;
        append(is_wider ? ", because its values may need more than 32 bits" : "");
      } else {
        put(*pattern);
      }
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
