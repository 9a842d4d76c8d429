#pragma once

#include <cstdint>

#include "../plan.hpp"
#include "arithmetic.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The runtime's limit on a launch's block count.
inline constexpr std::int64_t max_cores = 65535;
/// Far above any chip, and low enough that no size inside UB can overflow.
inline constexpr std::int64_t max_ub_bytes = INT32_MAX;

constexpr Error check_soc(const SocSpec& spec) {
  if (spec.arch != Arch::dav_2201 && spec.arch != Arch::dav_3510) {
    return refuse(Errc::unknown_arch, static_cast<int>(spec.arch));
  }
  if (spec.cores < 1 || spec.cores > max_cores) {
    return refuse(Errc::core_count, spec.cores, max_cores);
  }
  if (spec.ub_bytes < 1 || spec.ub_bytes > max_ub_bytes) {
    return refuse(Errc::ub_size, spec.ub_bytes, max_ub_bytes);
  }
  if (spec.nddma_cache_bytes < 0) {
    return refuse(Errc::nddma_cache, spec.nddma_cache_bytes);
  }
  return {};
}

constexpr bool is_width_or_derived(std::int64_t bits) {
  return bits == 32 || bits == 16 || bits == 0 || bits == 8 || bits == 64;
}

constexpr Error check_options(const Options& options, std::int64_t ub_bytes) {
  if (options.buffer_num < 0) {
    return refuse(Errc::buffer_num, options.buffer_num);
  }
  if (options.extra_size < 0 || options.extra_size > ub_bytes) {
    return refuse(Errc::extra_size, options.extra_size, ub_bytes);
  }
  if (!is_width_or_derived(options.max_dtype_bits)) {
    return refuse(Errc::dtype_bits, options.max_dtype_bits);
  }
  if (!is_width_or_derived(options.min_dtype_bits)) {
    return refuse(Errc::dtype_bits, options.min_dtype_bits);
  }
  if (options.max_dtype_bits != 0 && options.min_dtype_bits > options.max_dtype_bits) {
    return refuse(Errc::dtype_bits_order, options.min_dtype_bits, options.max_dtype_bits);
  }
  if (options.one_dim_align != 128 && options.one_dim_align != 512) {
    return refuse(Errc::one_dim_align, options.one_dim_align);
  }
  if (options.tile_cost_bytes < 0 || options.tile_cost_bytes > max_ub_bytes) {
    return refuse(Errc::tile_cost, options.tile_cost_bytes, max_ub_bytes);
  }
  if (options.policy > Policy::balanced) {
    return refuse(Errc::unknown_option, static_cast<int>(options.policy));
  }
  if (options.force > Force::nddma) {
    return refuse(Errc::unknown_option, static_cast<int>(options.force));
  }
  return {};
}

/// The element sizes in use. Each is a power of two, so one bit stands for it.
struct Widths {
  int bits = 0;

  /// False if the type cannot be planned.
  constexpr bool add(DType dtype) {
    const int bytes = size_of(dtype);
    bits |= bytes;
    return bytes != 0;
  }
  [[nodiscard]] constexpr int narrowest() const { return bits & -bits; }
  [[nodiscard]] constexpr int widest() const {
    return bits >= 4 ? (bits >= 8 ? 8 : 4) : (bits >= 2 ? 2 : 1);
  }
};

constexpr Error check_counts(const Problem& problem) {
  if (problem.inputs.empty() || problem.inputs.requested_size() > max_inputs) {
    return refuse(Errc::input_count, problem.inputs.requested_size(), max_inputs);
  }
  if (problem.outputs.requested_size() > max_outputs) {
    return refuse(Errc::output_count, problem.outputs.requested_size(), max_outputs);
  }
  if (problem.temporaries.requested_size() > max_temporaries) {
    return refuse(Errc::temporary_count, problem.temporaries.requested_size(), max_temporaries);
  }
  return {};
}

/// Checks the operator's types and records them.
constexpr Error read_signature(const Problem& problem, Signature& signature, Widths& widths) {
  if (const Error error = check_counts(problem)) {
    return error;
  }
  for (int i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    if (!widths.add(input.dtype)) {
      return Error{Errc::input_dtype, i, -1, static_cast<int>(input.dtype)};
    }
    signature.inputs[i] = input.dtype;
    if (input.intermediate != DType::none) {
      if (!widths.add(input.intermediate)) {
        return Error{Errc::temporary_dtype, i, -1, static_cast<int>(input.intermediate)};
      }
      signature.intermediates[i] = input.intermediate;
      signature.prepared |= 1U << i;
    }
  }
  for (const DType dtype : problem.outputs) {
    if (!widths.add(dtype)) {
      return refuse(Errc::output_dtype, static_cast<int>(dtype));
    }
    signature.outputs.push_back(dtype);
  }
  if (problem.outputs.empty()) {
    signature.outputs.push_back(signature.inputs[0]);
  }
  for (const DType dtype : problem.temporaries) {
    if (!widths.add(dtype)) {
      return refuse(Errc::temporary_dtype, static_cast<int>(dtype));
    }
    signature.temporaries.push_back(dtype);
  }
  signature.expand_scalars = problem.expand_scalars;
  return {};
}

/// DAV_2201 moves whole runs, so it would need a burst for each element of a strided last axis.
constexpr Error check_last_axes(const Problem& problem, InputSet views) {
  for (int i = 0; views >> i != 0; ++i) {
    const Input& input = problem.inputs[i];
    if (contains(views, i) && input.shape.back() > 1 && input.strides.back() > 1) {
      return Error{Errc::strided_last_axis, i, input.shape.size() - 1, input.strides.back(), 1};
    }
  }
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
