#pragma once

#include <cstdint>

#include "parts.hpp"

// Tensors whose first axis is looked up. Until the axes are collapsed, each is planned as one of
// its entries. shared/lookup.hpp says what becomes of it then.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Shape without_first(const Shape& shape) {
  return shape.empty() ? shape
                       : Shape(shape.begin() + 1, static_cast<std::size_t>(shape.size() - 1));
}

/// The first operand of each tensor that is looked up.
constexpr BitSet table_tensors(const Roles& roles) { return roles.tables & ~roles.seconds(); }

/// An entry needs an axis of its own if it has parts, or one element for each row.
constexpr Error check_table_rank(const Shape& table, const Outline& outline, int operand) {
  const int least = contains(outline.parts() | outline.per_row, operand) ? 2 : 1;
  if (table.size() >= least) {
    return {};
  }
  const Error error{Errc::table_rank, outline.tensor_of(operand), -1, table.size(), least};
  return operand < max_inputs ? error : in_output(error, 0);
}

/// `table` has an axis, and `input` is for the error. An empty table has no element whose place
/// could be wrong.
constexpr Result<Entries> entries_of(const Input& table, int input) {
  const Shape& shape = table.shape;
  if (Error error = check_declared(shape); !error.ok()) {
    error.input = input;
    return error;
  }
  const Result<std::int64_t> elems = count_elems(shape, size_of(table.dtype), input);
  if (!elems.ok()) {
    return elems.error();
  }
  const bool is_dense = table.strides.empty();
  const Result<bool> view =
      is_dense ? false : is_view(shape, table.strides, table.dtype, *elems == 0, input);
  if (!view.ok()) {
    return view.error();
  }
  const std::int64_t stride = *elems == 0 || shape[0] == 1 ? 0
                              : is_dense                   ? *elems / shape[0]
                                                           : table.strides[0];
  if (shape[0] >= max_view_bytes || (!*view && *elems >= max_view_bytes / size_of(table.dtype))) {
    return Error{Errc::view_too_wide, input, 0, stride, max_view_bytes};
  }
  return Entries{shape[0], stride};
}

/// The tensors, with one entry in place of each input that is a table, and without the shape of an
/// output that is one. It reads only shapes, so it also serves shape inference.
constexpr Problem with_one_entry(Problem tensors, const Outline& outline) {
  for (const int operand : Members(table_tensors(outline) & ~all_outputs)) {
    Input& table = tensors.inputs[outline.tensor_of(operand)];
    table.shape = without_first(table.shape);
    table.strides = without_first(table.strides);
    table.first_axis = -1;
  }
  if (outline.writes_table()) {
    tensors.output_shape = {};
    tensors.output_strides = {};
  }
  return tensors;
}

/// An error about an entry, in terms of its table.
constexpr Error for_tables(Error error, const Outline& outline) {
  for (const int operand : Members(table_tensors(outline) & ~all_outputs)) {
    if (error.input == outline.tensor_of(operand) && error.axis >= 0) {
      ++error.axis;
    }
    if (error.hint.kind == Hint::Kind::first_axis &&
        error.hint.input == outline.tensor_of(operand)) {
      error.hint = {};
    }
  }
  return error;
}

/// The output of a write as a tensor. Its type may not be known yet, so the widest stands for it.
constexpr Result<Input> written_table(const Problem& tensors) {
  if (!tensors.output_shape) {
    return in_output(Error{Errc::table_shape}, 0);
  }
  if (tensors.output_strides.requested_size() > 1) {
    return refuse(Errc::output_stride_lists, tensors.output_strides.requested_size(), 1);
  }
  return Input{*tensors.output_shape, tensors.outputs.empty() ? DType::uint64 : tensors.outputs[0],
               tensors.output_strides.empty() ? Shape{} : tensors.output_strides[0]};
}

/// Checks each table, and sets the entries of each operand that is looked up.
constexpr Error describe_tables(Starts& starts, const Problem& tensors, const Outline& outline) {
  for (const int operand : Members(outline.tables)) {
    const int tensor = outline.tensor_of(operand);
    const bool is_input = operand < max_inputs;
    const Result<Input> table = is_input ? tensors.inputs[tensor] : written_table(tensors);
    if (!table.ok()) {
      return table.error();
    }
    if (const Error error = check_table_rank(table->shape, outline, operand); !error.ok()) {
      return error;
    }
    if (table->first_axis != -1) {
      return Error{Errc::table_first_axis, tensor, -1, table->first_axis, -1};
    }
    const Result<Entries> entries = entries_of(*table, tensor);
    Error error = entries.error();
    if (error.ok() && !is_input && !table->strides.empty() &&
        *count_elems(table->shape, 1, -1) != 0) {
      error = check_no_overlap(table->shape, table->strides);
    }
    if (!error.ok()) {
      return is_input ? error : in_output(error, 0);
    }
    starts.entries[operand] = *entries;
  }
  return {};
}

/// The extent of an input on an axis of the broadcast shape, which has `rank` axes. A view that
/// repeats one element counts as broadcast.
constexpr std::int64_t extent_on(const Input& input, int axis, int rank) {
  const int own = axis - start_axis(input.first_axis, input.shape.size(), rank);
  if (own < 0 || own >= input.shape.size()) {
    return 1;
  }
  const bool repeats = own < input.strides.size() && input.strides[own] == 0;
  return repeats && input.shape[own] != 0 ? 1 : input.shape[own];
}

/// An index is the same all over an entry. For a write it differs everywhere else, or several
/// results would always go to one place. The entry has `entry_rank` axes.
constexpr Error check_index(const Problem& tensors, const Outline& outline, int operand,
                            int entry_rank, const Shape& broadcast) {
  const int tensor = outline.tensor_of(outline.index_of(operand));
  const Input& index = tensors.inputs[tensor];
  const int rank = broadcast.size();
  for (const int axis : below(rank)) {
    const std::int64_t extent = extent_on(index, axis, rank);
    const int own_axis = axis - start_axis(index.first_axis, index.shape.size(), rank);
    if (axis >= rank - entry_rank && extent != 1) {
      return Error{Errc::index_varies_in_entry, tensor, own_axis, extent, 1};
    }
    if (operand >= max_inputs && axis < rank - entry_rank && extent == 1 && broadcast[axis] > 1) {
      return Error{Errc::index_misses_axis, tensor, -1, axis, broadcast[axis]};
    }
  }
  return {};
}

/// Gives a write the broadcast shape as its output, so the entry's extents take the place of the
/// last ones. The strides of the other axes are 0 so far.
constexpr Error add_written_entry(Problem& entries, const Problem& tensors, const Outline& outline,
                                  Shape broadcast) {
  const Input table = *written_table(tensors);
  const int entry_rank = table.shape.size() - 1;
  const bool is_per_row = outline.per_row != 0;
  if (is_per_row && table.shape.back() != 1) {
    return in_output(Error{Errc::per_row_shape, -1, entry_rank, table.shape.back(), 1}, 0);
  }
  const bool has_parts = contains(outline.parts(), output_operand(0));
  if (has_parts && table.shape.back() % 2 != 0) {
    return halved(table.shape, outline, output_operand(0)).error();
  }
  broadcast = whole_output(broadcast, outline);
  Shape shape;
  Shape strides;
  for (int axis = -static_cast<int>(larger(broadcast.size(), entry_rank)); axis < 0; ++axis) {
    const std::int64_t computed =
        -axis <= broadcast.size() ? broadcast[broadcast.size() + axis] : 1;
    const int own = table.shape.size() + axis;
    const bool is_given = own > 0 && !(is_per_row && axis == -1);
    const bool may_widen = computed == (has_parts && axis == -1 ? 2 : 1);
    if (is_given && table.shape[own] != computed && !may_widen) {
      return in_output(Error{Errc::entry_mismatch, -1, own, table.shape[own], computed}, 0);
    }
    shape.push_back(is_given ? table.shape[own] : computed);
    strides.push_back(own > 0 && !table.strides.empty() ? table.strides[own] : 0);
  }
  entries.output_shape = shape;
  entries.output_strides = {table.strides.empty() ? Shape{} : strides};
  return {};
}

/// The operands of a formula's tensors.
constexpr Result<Operands> operands_in(const Problem& tensors, const Outline& outline) {
  Starts starts;
  if (outline.tables == 0) {
    return take_apart(tensors, outline, starts);
  }
  Signature types;
  Error error = record_types(types, tensors);
  error =
      error.ok() ? check_counts(tensors, outline.input_tensors(), outline.output_tensors()) : error;
  error = error.ok() ? describe_tables(starts, tensors, outline) : error;
  if (!error.ok()) {
    return error;
  }
  Problem entries = with_one_entry(tensors, outline);
  if (outline.writes_table()) {
    const Result<Problem> shapes = operand_shapes(entries, outline);
    const Result<Shape> computed =
        shapes.ok() ? broadcast_operands(*shapes, outline) : shapes.error();
    error = computed.ok() ? add_written_entry(entries, tensors, outline, *computed)
                          : for_tables(computed.error(), outline);
  }
  Result<Operands> operands = error.ok() ? take_apart(entries, outline, starts) : error;
  if (!operands.ok()) {
    return error.ok() ? for_tables(operands.error(), outline) : error;
  }
  for (const int operand : Members(table_tensors(outline))) {
    const Shape& table = operand < max_inputs ? tensors.inputs[outline.tensor_of(operand)].shape
                                              : *tensors.output_shape;
    error =
        check_index(tensors, outline, operand, table.size() - 1, *operands->problem.output_shape);
    if (!error.ok()) {
      return error;
    }
  }
  return operands;
}

/// `operands` has an input for each operand.
constexpr Error check_index_types(const Problem& operands, const Roles& roles) {
  for (const int i : Members(roles.row_indices)) {
    const DType dtype = operands.inputs[i].dtype;
    if (dtype != DType::int32 && dtype != DType::int64) {
      return Error{Errc::row_index_dtype, i, -1, static_cast<int>(dtype)};
    }
  }
  return {};
}

/// After collapse, gives each operand that is looked up its strides along its index.
constexpr Error number_entries(Collapsed& merged, const Roles& roles) {
  const int rank = merged.dims.size();
  Pattern& pattern = merged.pattern;
  Count reach = 1;
  for (const int operand : Members(roles.tables)) {
    Count own = 2;  // The odd element of a pair may follow the last.
    for (const int axis : below(rank)) {
      if (contains(pattern.broadcast_on[axis], roles.index_of(operand))) {
        own += static_cast<Count>((merged.dims[axis] - 1) * merged.all_strides.of[operand][axis]);
      }
    }
    reach = at_least(reach, own);
  }
  // No axis of an entry may seem to go on into the next entry.
  while (Count{1} << merged.entry_shift <= 2 * reach) {
    ++merged.entry_shift;
  }
  for (const int operand : Members(roles.tables)) {
    std::int64_t stride = std::int64_t{1} << merged.entry_shift;
    for (const int axis : down_from(rank)) {
      std::int64_t& own = merged.all_strides.of[operand][axis];
      if (merged.dims[axis] == 1) {  // Its stride is never used, but must not look like an index's.
        own = smaller(own, 1);
      } else if (!contains(pattern.broadcast_on[axis], roles.index_of(operand))) {
        if (product_overflows(saturating_mul(stride, 8), merged.dims[axis])) {
          return Error{Errc::size_overflow, roles.index_of(operand), -1, merged.dims[axis],
                       int64_max / 8 / stride};
        }
        own = stride;
        pattern.broadcast_on[axis] &= ~only(operand);
        stride *= merged.dims[axis];
      }
    }
  }
  pattern.views |= roles.tables;
  pattern.tables = roles.tables;
  pattern.stretched = 0;
  for (const int axis : below(rank)) {
    pattern.stretched |= merged.dims[axis] > 1 ? pattern.broadcast_on[axis] & ~all_outputs : 0;
  }
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
