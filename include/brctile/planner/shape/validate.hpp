#pragma once

#include <cstdint>

#include "../../base/arithmetic.hpp"
#include "../../plan.hpp"

// The checks that need no shapes: the chip, the options and the operator's types.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The runtime's limit on a launch's block count.
inline constexpr std::int64_t max_cores = 65535;
/// Far above any chip, and low enough that no size inside UB can overflow.
inline constexpr std::int64_t max_ub_bytes = INT32_MAX;

constexpr Error check_soc(const SocSpec& spec) {
  if (!is_known_arch(static_cast<int>(spec.arch))) {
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
  if (spec.l2_bytes < 0) {
    return refuse(Errc::l2_size, spec.l2_bytes);
  }
  return {};
}

constexpr bool is_width_or_derived(std::int64_t bits) {
  return bits == 0 || bits == 32 || bits == 16 || bits == 8 || bits == 64;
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
  if (options.row_align != 0) {
    const std::int64_t bytes = options.row_align;
    if (bytes < 0 || bytes > Rates::line_bytes || (bytes & (bytes - 1)) != 0) {
      return refuse(Errc::row_align, bytes, Rates::line_bytes);
    }
    if (options.buffer_num == 0) {
      return refuse(Errc::row_align_without_buffers, bytes);
    }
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
  if (options.l2_bypass > L2Bypass::on) {
    return refuse(Errc::unknown_option, static_cast<int>(options.l2_bypass));
  }
  return {};
}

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

constexpr Error check_input_types(const Input& input, int index) {
  if (size_of(input.dtype) == 0) {
    return Error{Errc::input_dtype, index, -1, static_cast<int>(input.dtype)};
  }
  if (input.intermediate != DType::none && (input.scalar || size_of(input.intermediate) == 0)) {
    return Error{input.scalar ? Errc::scalar_intermediate : Errc::temporary_dtype, index, -1,
                 static_cast<int>(input.intermediate)};
  }
  return {};
}

constexpr Error check_own_types(const Problem& problem) {
  for (const DType dtype : problem.outputs) {
    if (size_of(dtype) == 0) {
      return refuse(Errc::output_dtype, static_cast<int>(dtype));
    }
  }
  for (const DType dtype : problem.temporaries) {
    if (size_of(dtype) == 0) {
      return refuse(Errc::temporary_dtype, static_cast<int>(dtype));
    }
  }
  return {};
}

/// Checks the operator's types, and records all but their `widths` in a signature that is empty.
constexpr Error record_types(Signature& signature, const Problem& problem) {
  if (const Error error = check_counts(problem); !error.ok()) {
    return error;
  }
  for (const int i : below(problem.inputs.size())) {
    const Input& input = problem.inputs[i];
    if (const Error error = check_input_types(input, i); !error.ok()) {
      return error;
    }
    signature.inputs[i] = signature.in_tile[i] = input.dtype;
    if (input.intermediate != DType::none) {
      signature.in_tile[i] = input.intermediate;
      signature.prepared |= only(i);
    }
    if (input.scalar) {
      signature.declared_scalars |= only(i);
    }
  }
  signature.with_one_element = signature.declared_scalars;
  signature.outputs = problem.outputs;
  if (problem.outputs.empty()) {
    signature.outputs.push_back(signature.inputs[0]);
  }
  signature.temporaries = problem.temporaries;
  signature.expand_scalars = problem.expand_scalars;
  signature.any_order = problem.any_order;
  signature.roles.whole_rows = problem.whole_rows;
  return check_own_types(problem);
}

constexpr Widths widths_of(const Signature& signature, int inputs) {
  Widths widths;
  for (const int i : Members(first_bits(inputs) & ~signature.work.unread_indices)) {
    widths.bits |= size_of(signature.inputs[i]) | size_of(signature.in_tile[i]);
  }
  for (const DType dtype : signature.outputs) {
    widths.bits |= size_of(dtype);
  }
  for (const DType dtype : signature.temporaries) {
    widths.bits |= size_of(dtype);
  }
  return widths;
}

/// A formula has these numbers of inputs and outputs. A problem may leave its outputs out.
constexpr Error check_counts(const Problem& problem, int inputs, int outputs) {
  if (problem.inputs.size() != inputs) {
    return refuse(Errc::formula_inputs, problem.inputs.size(), inputs);
  }
  if (!problem.outputs.empty() && problem.outputs.size() != outputs) {
    return refuse(Errc::formula_outputs, problem.outputs.size(), outputs);
  }
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
