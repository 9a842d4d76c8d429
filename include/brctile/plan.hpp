#pragma once

#include <cstdint>

#include "options.hpp"
#include "problem.hpp"
#include "soc.hpp"

BRCTILE_BEGIN_NAMESPACE

enum class Branch : std::uint8_t { one_dim, ub_broadcast, nddma };

/// The rule that chose the branch, in the order in which the rules are tried.
enum class Reason : std::uint8_t {
  empty_output,
  one_axis,
  no_nddma,
  intermediate,
  forced,
  long_last_axis,
  narrow_aligned,
  otherwise,
};

using Dims = FixedList<std::int64_t, max_collapsed_rank>;

namespace detail {

/// Bit i stands for input i.
using InputSet = std::uint32_t;

constexpr bool contains(InputSet set, int input) { return (set >> input & 1U) != 0; }

struct StrideTable {
  std::int64_t of[max_inputs][max_collapsed_rank];
};

/// Only views need their strides stored, and the union spares other plans from clearing the table.
/// A compiler clears all of an object that starts as a constant, so this and the structs around it
/// are constructed from run-time values.
union ViewStrides {
  constexpr explicit ViewStrides(int any_value) : unused(any_value) {}
  constexpr explicit ViewStrides(const StrideTable& initial_table) : table(initial_table) {}

  int unused;
  StrideTable table;
};

/// Where each input is broadcast, from which a dense input's strides follow.
struct Pattern {
  InputSet broadcast_on[max_collapsed_rank]{};
  InputSet stretched = 0;  ///< Broadcast on some axis.
  InputSet views = 0;
};

}  // namespace detail

/// The fewest axes that address the same elements as the original shapes.
struct Collapsed {
  constexpr Collapsed() = default;
  constexpr Collapsed(detail::InPlace /*tag*/, int inputs)
      : input_count(inputs), view_strides(inputs) {}

  Shape output{};  ///< Before collapse.
  std::int64_t elems = 0;
  int input_count = 0;
  Dims dims{};

  /// An input's stride on each of `dims`, in elements; 0 where it is broadcast.
  [[nodiscard]] constexpr Dims strides(int input) const {
    Dims result = dims;
    std::int64_t dense = 1;
    for (int axis = dims.size() - 1; axis >= 0; --axis) {
      const bool varies = !detail::contains(pattern.broadcast_on[axis], input);
      result[axis] = detail::contains(pattern.views, input) ? view_strides.table.of[input][axis]
                                                            : (varies ? dense : 0);
      dense *= varies ? dims[axis] : 1;
    }
    return result;
  }

  // Not part of the public interface.
  detail::Pattern pattern{};
  detail::ViewStrides view_strides{0};
};

/// A tile is `ub_former` indices of one axis, by the whole of every later axis.
struct UbSplit {
  int ub_split_axis = 0;
  std::int64_t ub_former = 0;      ///< It may exceed the axis when everything fits one tile.
  std::int64_t ub_outer = 0;       ///< Tiles along that axis.
  std::int64_t ub_tail = 0;        ///< Indices in the last of them.
  std::int64_t fused_product = 0;  ///< Tiles in all.
};

/// Cores take equal runs of tiles; only the last may get fewer.
struct CoreSplit {
  std::int64_t block_former = 0;  ///< Tiles per core.
  std::int64_t block_num = 1;     ///< Cores to launch.
  std::int64_t block_tail = 0;    ///< Tiles on the last core.
};

namespace detail {

/// What the later stages need of the problem, so that a plan stands alone.
struct Signature {
  DType inputs[max_inputs]{};
  DType intermediates[max_inputs]{};
  FixedList<DType, max_outputs> outputs{};
  FixedList<DType, max_temporaries> temporaries{};
  InputSet prepared = 0;  ///< Those with an intermediate result.
  InputSet scalars = 0;   ///< Those kept as one value.
  bool expand_scalars = false;
  /// Axes 0 to ub_split_axis, fastest first, if `reordered`; else the innermost is fastest.
  std::uint8_t loop_order[max_collapsed_rank]{};
  bool reordered = false;
};

}  // namespace detail

struct Plan : Collapsed, UbSplit, CoreSplit {
  constexpr Plan() = default;
  constexpr Plan(detail::InPlace tag, int inputs) : Collapsed(tag, inputs) {}

  Branch branch = Branch::one_dim;
  Reason reason = Reason::empty_output;
  /// CANN's schedule number: 201 or 202 OneDim, 1 or 2 NDDMA, 101 to 104 or 109 UB Broadcast.
  int sch_mode = 0;
  FixedList<Load, max_inputs> loads{};
  /// The elements that one buffer holds; no tile has more.
  std::int64_t max_elem_num = 0;

  /// The values that were used: the caller's, or else derived.
  std::int64_t buffer_num = 0;
  std::int64_t extra_size = 0;
  std::int64_t max_dtype_bits = 0;
  std::int64_t min_dtype_bits = 0;

  /// As the caller gave them.
  SocSpec soc{};
  Options options{};

  /// Not part of the public interface.
  detail::Signature internal{};
};

namespace detail {

/// False for a default plan, and for what a refused call leaves behind.
constexpr bool is_complete(const Plan& plan) { return plan.sch_mode != 0; }

inline constexpr const char* branch_names[] = {"onedim", "ub", "nddma"};
inline constexpr const char* reason_names[] = {"empty_output",   "one_axis", "no_nddma",
                                               "intermediate",   "forced",   "long_last_axis",
                                               "narrow_aligned", "otherwise"};
inline constexpr const char* load_names[] = {
    "copy",      "scalar",    "nddma",    "nddma_loop", "ub_dynamic", "broadcast_api",
    "fill_copy", "duplicate", "row_copy", "block_copy", "gather"};

template <class Enum, int Count>
constexpr const char* name_in(const char* const (&names)[Count], Enum value) {
  return static_cast<int>(value) < Count ? names[static_cast<int>(value)] : "unknown";
}

}  // namespace detail

constexpr const char* name_of(Branch branch) {
  return detail::name_in(detail::branch_names, branch);
}
constexpr const char* name_of(Reason reason) {
  return detail::name_in(detail::reason_names, reason);
}
constexpr const char* name_of(Load load) { return detail::name_in(detail::load_names, load); }

BRCTILE_END_NAMESPACE
