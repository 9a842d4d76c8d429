#pragma once

#include <cstdint>

#include "limits.hpp"
#include "ranges.hpp"

// An operand is what a compute step reads or writes as one tile: a whole tensor, one part of a
// tensor, or an index. The planner numbers them all in one range, with the outputs after the
// inputs.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline constexpr int max_operands = max_inputs + max_outputs;
inline constexpr BitSet all_outputs = first_bits(max_outputs) << max_inputs;

constexpr int output_operand(int output) { return static_cast<int>(unsigned{max_inputs} + output); }

/// The operands that are not whole tensors of the broadcast shape. A second part follows its first
/// part directly.
struct Roles {
  BitSet second_halves = 0;
  BitSet odd_elements = 0;
  BitSet indices = 0;
  std::int8_t axes[max_inputs]{};  ///< For each index, as the user wrote it.
  /// The compute step needs the last axis of the broadcast shape in one piece, as a reduction does.
  bool whole_rows = false;
  BitSet per_row = 0;  ///< The outputs that have one element for each row.
  BitSet row_indices = 0;
  BitSet tables = 0;  ///< The inputs and outputs whose entries are looked up.
  std::uint8_t lookup_indices[max_operands]{};

  [[nodiscard]] constexpr BitSet seconds() const { return second_halves | odd_elements; }
  [[nodiscard]] constexpr BitSet parts() const { return seconds() | seconds() >> 1; }
  [[nodiscard]] constexpr bool any() const {
    return (seconds() | indices | row_indices | tables) != 0;
  }
  [[nodiscard]] constexpr bool writes_table() const { return (tables & all_outputs) != 0; }
  /// The outputs that have the broadcast shape with a last extent of 1. A table has its own shape.
  [[nodiscard]] constexpr BitSet per_row_tensors() const { return per_row & ~tables; }
  /// The input that names the entries of one of `tables`.
  [[nodiscard]] constexpr int index_of(int table) const { return lookup_indices[table]; }
  [[nodiscard]] constexpr bool is_in_pairs(int operand) const {
    return contains(odd_elements | odd_elements >> 1, operand);
  }

  /// The type that the user wrote, for an operand that is not a whole tensor.
  [[nodiscard]] constexpr const char* type_name(int operand) const {
    return contains(row_indices, operand) ? "RowIndex"
           : contains(indices, operand)   ? "Index"
           : is_in_pairs(operand)         ? "Pairs"
                                          : "Halves";
  }

  /// The position of an operand's tensor among the input tensors, or among the output tensors. For
  /// an index, it is that of the last tensor before it, or -1.
  [[nodiscard]] constexpr int tensor_of(int operand) const {
    int tensor = -1;
    for (const int i : starting_at(operand < max_inputs ? 0 : max_inputs, operand + 1)) {
      tensor += contains(seconds() | indices, i) ? 0 : 1;
    }
    return tensor;
  }
};

/// All the operands of a formula.
struct Outline : Roles {
  int inputs = 0;
  int outputs = 0;

  [[nodiscard]] constexpr BitSet operands() const {
    return first_bits(inputs) | first_bits(outputs) << max_inputs;
  }
  [[nodiscard]] constexpr int input_tensors() const { return tensor_of(inputs - 1) + 1; }
  [[nodiscard]] constexpr int output_tensors() const {
    return outputs == 0 ? 0 : tensor_of(output_operand(outputs - 1)) + 1;
  }
};

/// formula.hpp defines it. It has a formula's `outline`, and the `identity` and `needs(CallTypes)`
/// of step_needs.hpp.
template <auto Formula>
struct StepOf;

}  // namespace detail
BRCTILE_END_NAMESPACE
