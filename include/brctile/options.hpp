#pragma once

#include <cstdint>

#include "version.hpp"

BRCTILE_BEGIN_NAMESPACE

enum class Policy : std::uint8_t {
  reference,  ///< CANN's formulas: fill UB, then count cores.
  balanced,   ///< Searches for a split with a low `Cost`. It may improve between releases.
};

enum class Force : std::uint8_t { automatic, ub, nddma };

/// Whether brctile's kernel reads with the L2 cache off the inputs that are read only once.
enum class L2Bypass : std::uint8_t {
  automatic,  ///< Under `balanced`, if the launch moves more bytes than L2 holds.
  off,
  on,
};

/// A zero `buffer_num`, `max_dtype_bits` or `min_dtype_bits` is derived from the problem.
struct Options {
  Policy policy = Policy::reference;
  /// Live tile buffers, each of the widest type. If given, the caller lays out UB.
  std::int64_t buffer_num = 0;
  /// UB bytes that the plan leaves alone.
  std::int64_t extra_size = 0;
  /// The widest and narrowest type in the computation, casts included: 8, 16, 32 or 64.
  std::int64_t max_dtype_bits = 0;
  std::int64_t min_dtype_bits = 0;
  Force force = Force::automatic;
  /// CANN's step that shrinks a multi-axis tile to use more cores.
  bool prefer_multi_core = false;
  /// Which of CANN's two OneDim variants to follow: 128 or 512.
  std::int64_t one_dim_align = 128;
  /// A tile's fixed cost, as bytes moved. The default is fitted to the vendor's Add timings.
  std::int64_t tile_cost_bytes = 1536;
  L2Bypass l2_bypass = L2Bypass::automatic;
  /// For a kernel of your own that pads each row in UB: the bytes that a row is rounded up to, in
  /// the narrowest type. It needs a given `buffer_num`. 0 means that rows are not padded.
  std::int64_t row_align = 0;
};

/// `Options` that start with the policy that a formula has by default. Use these to set a field for
/// a formula: plain `Options` would also change its policy to `reference`.
struct FormulaOptions : Options {
  constexpr FormulaOptions() : Options{Policy::balanced} {}
};

namespace detail {

/// The options of a call for a formula. `{}` gives a formula's defaults, and any other argument
/// gives what it would as `Options`.
struct GivenOptions : Options {
  constexpr GivenOptions() : Options(FormulaOptions{}) {}
  constexpr GivenOptions(const Options& given) : Options(given) {}
  template <class... Fields>
  constexpr GivenOptions(Policy first, Fields... rest) : Options{first, rest...} {}
};

}  // namespace detail

constexpr const char* name_of(Policy policy) {
  return policy == Policy::balanced ? "balanced" : "reference";
}

BRCTILE_END_NAMESPACE
