#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/step_needs.hpp"
#include "options.hpp"
#include "problem.hpp"
#include "shared/format/tiles.hpp"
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
  whole_rows,  ///< It is tried before all others but `empty_output`.
};

using Dims = FixedList<std::int64_t, max_collapsed_rank>;

namespace detail {

/// Where each input is broadcast, on the collapsed axes.
struct Pattern {
  BitSet broadcast_on[max_collapsed_rank]{};
  BitSet stretched = 0;  ///< Broadcast on some axis.
  BitSet views = 0;      ///< The operands whose strides are not dense.
  BitSet tables = 0;     ///< Those of them that are looked up.
};

/// The output's axes in the order in which they are collapsed.
struct AxisOrder {
  bool is_changed = false;        ///< False for the caller's order.
  std::uint8_t axes[max_rank]{};  ///< Read them only if the order is changed.

  [[nodiscard]] constexpr int at(int position) const {
    return is_changed ? axes[position] : position;
  }
};

/// Each operand's stride on each collapsed axis, in elements; 0 where it is broadcast.
struct Strides {
  std::int64_t of[max_operands][max_collapsed_rank]{};
};

}  // namespace detail

/// The fewest axes that address the same elements as the original shapes.
struct Collapsed {
  Shape output{};          ///< Before collapse. For an output with parts, that of the whole tensor.
  std::int64_t elems = 0;  ///< Of the output, or of one of its parts.
  int input_count = 0;     ///< Each part of a tensor, and each index, counts as an input here.
  Dims dims{};

  /// An input's stride on each of `dims`, in elements; 0 where it is broadcast. For a table, they
  /// are those inside one entry.
  [[nodiscard]] constexpr Dims strides(int input) const {
    Dims own{all_strides.of[input], static_cast<std::size_t>(dims.size())};
    if (detail::contains(pattern.tables, input)) {
      for (const int axis : detail::below(own.size())) {
        own[axis] %= std::int64_t{1} << entry_shift;
      }
    }
    return own;
  }

  /// The axes of `output`, outermost first, in the order in which they were collapsed to `dims`.
  [[nodiscard]] constexpr FixedList<int, max_rank> axis_order() const {
    FixedList<int, max_rank> axes;
    for (const int position : detail::below(output.size())) {
      axes.push_back(sorted.at(position));
    }
    return axes;
  }

  // Not part of the public interface.
  detail::AxisOrder sorted{};
  detail::Pattern pattern{};
  detail::Strides all_strides{};
  std::uint8_t entry_shift = 0;  ///< As in `WalkData`.
};

/// A tile is `ub_former` indices of one axis, by the whole of every later axis. A tile on two axes
/// also has several indices of earlier axes; see `Plan::tile_dims`.
struct UbSplit {
  int ub_split_axis = 0;
  std::int64_t ub_former = 0;      ///< It may exceed the axis when everything fits one tile.
  std::int64_t ub_outer = 0;       ///< Tiles along that axis.
  std::int64_t ub_tail = 0;        ///< Indices in the last of them.
  std::int64_t fused_product = 0;  ///< Tiles in all.
};

// The vendor's compiler defines `block_num` as a macro, in host code too. So brctile's headers use
// that name nowhere but here.
#pragma push_macro("block_num")
#undef block_num

/// Cores take equal runs of tiles; only the last may get fewer.
struct CoreSplit {
  std::int64_t block_former = 0;  ///< Tiles per core.
  std::int64_t block_num = 1;     ///< Cores to launch.
  std::int64_t block_tail = 0;    ///< Tiles on the last core.

  /// `block_num`, by a name that a file for the vendor's compiler can write.
  [[nodiscard]] constexpr std::int64_t used_cores() const { return block_num; }
};

#pragma pop_macro("block_num")

namespace detail {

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

/// The operator's types, and what else the later stages need of the problem.
struct Signature : StepNeeds {
  DType inputs[max_inputs]{};
  DType in_tile[max_inputs]{};  ///< That of the intermediate result, if there is one.
  Widths widths{};              ///< Of all the types.
  BitSet prepared = 0;          ///< The inputs with an intermediate result.
  BitSet with_one_element = 0;  ///< The inputs that must have one element.
  Roles roles{};
  bool any_order = false;     ///< As in `Problem`. It is always set for a formula.
  BitSet adjacent_pairs = 0;  ///< The even parts whose odd parts lie right beside them.

  /// In global memory.
  [[nodiscard]] constexpr int element_bytes(int operand) const {
    return size_of(operand < max_inputs ? inputs[operand] : outputs[operand % max_inputs]);
  }
};

/// Axes 0 to ub_split_axis, fastest first.
struct LoopOrder {
  std::uint8_t axes[max_collapsed_rank]{};
};

/// The first axis of a table.
struct Entries {
  std::int64_t count = 0;
  std::int64_t stride = 0;
};

/// What an operand's address depends on, besides its strides.
struct Starts {
  std::int64_t of[max_operands]{};  ///< The elements from its tensor's address to its own first.
  Entries entries[max_operands]{};
};

/// The planner may try a task in several ways.
enum class Attempt : std::uint8_t {
  plain,
  hoisting,   ///< A formula's work on one input runs before that input is broadcast.
  saving_ub,  ///< For when no tile fits with its cheapest loads.
  in_pieces,  ///< For when a formula's row does not fit UB.
};

/// Every buffer's place in UB, in the form in which tiling data stores it.
struct Layout {
  LayoutData own{};
  LoadData steps[max_operands]{};
  Route routes[max_operands]{};
  Span index_list{};
  BitSet with_stores = 0;  ///< The outputs that have steps.
  /// What the buffers take and what they may take. With a given `buffer_num` they may not fit.
  std::int64_t needed_bytes = 0;
  std::int64_t usable_bytes = 0;

  [[nodiscard]] constexpr bool fits() const { return needed_bytes <= usable_bytes; }
};

struct PlanDetails {
  Signature signature{};
  Starts starts{};
  LoopOrder order{};
  StackData stack{};
  Layout layout{};
  Attempt attempt = Attempt::plain;
  bool complete = false;  ///< False for a default plan, and for what a refused call leaves behind.
};

}  // namespace detail

struct Plan : Collapsed, UbSplit, CoreSplit {
  Branch branch = Branch::one_dim;
  Reason reason = Reason::empty_output;
  /// CANN's schedule number: 201 or 202 OneDim, 1 or 2 NDDMA, 101 to 104 or 109 UB Broadcast.
  int sch_mode = 0;
  FixedList<Load, max_inputs> loads{};
  /// The elements that one buffer holds; no tile has more.
  std::int64_t max_elem_num = 0;
  /// The last of `dims`, with the padding that `Options::row_align` or whole rows add to it. A plan
  /// with one axis has no rows to pad.
  std::int64_t row_pitch = 0;

  /// How often a row is read. It is more than 1 only if a formula's row is too long for UB.
  int passes = 1;
  /// The values that were used: the caller's, or else derived.
  std::int64_t buffer_num = 0;
  std::int64_t extra_size = 0;
  std::int64_t max_dtype_bits = 0;
  std::int64_t min_dtype_bits = 0;

  /// As the caller gave them.
  SocSpec soc{};
  Options options{};

  /// Whether brctile's kernel reads with the L2 cache off each input that is read only once.
  bool bypasses_l2 = false;

  /// The indices that a full tile has of each of `dims`.
  [[nodiscard]] constexpr Dims tile_dims() const {
    Dims extents = dims;
    for (const int axis : detail::below(ub_split_axis)) {
      extents[axis] = internal.stack.extent(axis);
    }
    extents[ub_split_axis] = detail::smaller(ub_former, dims[ub_split_axis]);
    return extents;
  }

  /// Not part of the public interface.
  detail::PlanDetails internal{};
};

namespace detail {

inline constexpr const char* branch_names[] = {"onedim", "ub", "nddma"};
inline constexpr const char* reason_names[] = {"empty_output",   "one_axis",  "no_nddma",
                                               "intermediate",   "forced",    "long_last_axis",
                                               "narrow_aligned", "otherwise", "whole_rows"};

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

BRCTILE_END_NAMESPACE
