#pragma once

#include <cstdint>

#include "../../plan.hpp"
#include "../arithmetic.hpp"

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

template <class Types>
constexpr Error check_dtypes(const Types& dtypes, Errc code) {
  for (const DType dtype : dtypes) {
    if (size_of(dtype) == 0) {
      return refuse(code, static_cast<int>(dtype));
    }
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

/// Checks the operator's types and records them.
constexpr Result<Signature> signature_of(const Problem& problem) {
  Result<Signature> result = check_counts(problem);
  Signature& signature = *result;
  for (const int i : below(problem.inputs.size())) {
    const Input& input = problem.inputs[i];
    const bool prepared = input.intermediate != DType::none;
    signature.inputs[i] = input.dtype;
    signature.in_tile[i] = prepared ? input.intermediate : input.dtype;
    signature.prepared |= prepared ? only(i) : 0;
    signature.declared_scalars |= input.scalar ? only(i) : 0;
    result.error() = result.ok() ? check_input_types(input, i) : result.error();
  }
  signature.outputs = problem.outputs;
  if (problem.outputs.empty()) {
    signature.outputs.push_back(signature.inputs[0]);
  }
  signature.temporaries = problem.temporaries;
  signature.expand_scalars = problem.expand_scalars;
  if (result.ok()) {
    result.error() = check_dtypes(signature.outputs, Errc::output_dtype);
  }
  if (result.ok()) {
    result.error() = check_dtypes(signature.temporaries, Errc::temporary_dtype);
  }
  return result;
}

/// The element sizes in use. Each is a power of two, so one bit stands for it.
struct Widths {
  int bits = 0;

  [[nodiscard]] constexpr int narrowest() const {
    return (bits & 1) != 0 ? 1 : (bits & 2) != 0 ? 2 : (bits & 4) != 0 ? 4 : 8;
  }
  [[nodiscard]] constexpr int widest() const {
    return bits >= 8 ? 8 : bits >= 4 ? 4 : bits >= 2 ? 2 : 1;
  }
};

constexpr Widths widths_of(const Signature& signature, int inputs) {
  Widths widths;
  for (const int i : below(inputs)) {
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

}  // namespace detail
BRCTILE_END_NAMESPACE
