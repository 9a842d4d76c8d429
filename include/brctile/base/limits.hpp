#pragma once

#include "../version.hpp"

// The limits of the library, and the sizes that the hardware fixes.

BRCTILE_BEGIN_NAMESPACE

inline constexpr int max_inputs = 16;
inline constexpr int max_outputs = 4;
inline constexpr int max_temporaries = 16;
inline constexpr int max_rank = 25;
inline constexpr int max_collapsed_rank = 9;

namespace detail {

/// Every UB operand starts on a block, and a vector call handles one repeat at a time.
inline constexpr int block_bytes = 32;
inline constexpr int repeat_bytes = 256;
/// The repeat count of a vector call is an 8-bit field.
inline constexpr int max_repeats = 255;
inline constexpr int nddma_rank = 5;
/// The largest physical UB. The kernel relies on it to keep strides within their fields.
inline constexpr int max_kernel_ub_bytes = 262144;

}  // namespace detail

BRCTILE_END_NAMESPACE
