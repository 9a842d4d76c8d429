#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../brctile.hpp"
#include "../formula.hpp"
#include "inquiry.hpp"

// The launches with which `sim::check` tries a formula.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Two shapes that broadcast. The inputs take them in turn.
struct CheckCase {
  Shape first;
  Shape second;
  Shape second_strides{};
  Force force = Force::automatic;
  bool has_whole_ub = false;  ///< If not, the chip is shrunk.
  int entry_rank =
      1;  ///< For lookups: an entry spans so many of the last axes, if there are so many.
};

/// Between them, on the two chips and under the two policies, these reach every load, tails, kept
/// tiles, inputs of one element and an empty output.
inline std::vector<CheckCase> check_cases() {
  return {{{333}, {}},
          {{1}, {70}},
          {{}, {}},
          {{4, 0}, {1}},
          {{23, 64}, {64}},
          {{13, 1}, {1, 37}},
          {{2, 1}, {2, 37}},
          {{3, 2, 1100}, {2, 1100}},
          {{4, 1, 130}, {3, 1}},
          {{40, 1, 3}, {7, 1}},
          {{100, 1}, {100, 3}},
          {{8, 1, 7, 1}, {9, 1, 3}},
          {{2, 1, 2, 1, 2, 1}, {2, 1, 3, 1, 2}, {}, Force::nddma},
          {{40, 4}, {40, 4}, {1, 1}},
          {{37, 21}, {37, 21}, {1, 37}}};
}

/// The shape that two shapes broadcast to, with axes of extent 1 in front if parts, indices or
/// lookups need them.
inline Shape shape_for(const CheckCase& shapes, const Roles& roles) {
  const Shape broadcast = brctile::collapse(Problem{{{shapes.first}, {shapes.second}}})->output;
  int rank = (roles.parts() | roles.tables) != 0 ? 1 : 0;
  for (const int index : Members(roles.indices)) {
    rank = std::max({rank, roles.axes[index] + 1, -roles.axes[index]});
  }
  Shape shape;
  while (shape.size() + broadcast.size() < rank) {
    shape.push_back(1);
  }
  for (const std::int64_t extent : broadcast) {
    shape.push_back(extent);
  }
  return shape;
}

/// A table whose entries are the last `entry_rank` axes of a tensor. A view gets gaps between them.
inline Input table_like(const Input& tensor, int entry_rank, std::int64_t entries) {
  Input table{{entries}, tensor.dtype, {0}};
  for (int axis = tensor.shape.size() - entry_rank; axis < tensor.shape.size(); ++axis) {
    table.shape.push_back(axis < 0 ? 1 : tensor.shape[axis]);
    table.strides.push_back(axis < 0 || tensor.strides.empty() ? 0 : tensor.strides[axis]);
  }
  table.strides[0] = reach_of(entry_of(table)) + 3;
  if (tensor.strides.empty()) {
    table.strides = {};
  }
  return table;
}

/// Turns the tensors that are looked up into tables, and gives the indices the other axes. With
/// `is_shared`, the rows of the last of those axes share an index, as the heads of a token do.
inline void add_lookups(Problem& problem, const Roles& roles, int wanted_rank, bool is_shared) {
  Shape output = *problem.output_shape;
  const bool needs_an_axis = (roles.tables & (roles.parts() | roles.per_row)) != 0;
  const int entry_rank = std::clamp(wanted_rank, needs_an_axis ? 1 : 0, output.size());
  Shape index = output;
  if (contains(roles.parts(), output_operand(0))) {
    index[index.size() - 1] /= 2;
  }
  const int spanned = entry_rank + (is_shared && !roles.writes_table() ? 1 : 0);
  std::fill(index.end() - std::min(spanned, index.size()), index.end(), 1);
  const std::int64_t entries = roles.writes_table() ? elems_in(index) + 3 : 11;
  for (const int operand : Members(roles.row_indices)) {
    Input& input = problem.inputs[roles.tensor_of(operand)];
    input = {index, input.dtype};
  }
  for (const int operand : Members(table_tensors(roles) & ~all_outputs)) {
    Input& input = problem.inputs[roles.tensor_of(operand)];
    input = table_like(input, entry_rank, entries);
  }
  if (roles.writes_table()) {
    const Shape written = roles.per_row != 0 ? one_for_each_row(output) : output;
    problem.output_shape = table_like({written}, entry_rank, entries).shape;
  }
}

/// `flipped` swaps the two shapes, so that each input is broadcast in some run. For a tensor with
/// parts, they are the shape of a part.
inline Problem problem_for(const CheckCase& shapes, const Specification& specification,
                           const formula::Written& graph, bool flipped) {
  const Roles& roles = graph.outline;
  Problem problem;
  bool second = flipped;
  for (const int i : Members(first_bits(graph.inputs) & ~roles.seconds() & ~roles.indices)) {
    const bool scalar = contains(graph.scalar_inputs, i);
    const Shape shape = scalar ? Shape{} : second ? shapes.second : shapes.first;
    problem.inputs.push_back({contains(roles.parts(), i) ? doubled(shape) : shape,
                              specification.inputs[roles.tensor_of(i)].dtype,
                              second && !scalar ? shapes.second_strides : Shape{}});
    if (!scalar && !contains(roles.row_indices, i)) {
      second = !second;
    }
  }
  for (const ElementType& type : specification.outputs) {
    problem.outputs.push_back(type.dtype);
  }
  problem.output_shape = whole_output(shape_for(shapes, roles), roles);
  if (roles.tables != 0) {
    add_lookups(problem, roles, shapes.entry_rank, flipped && shapes.first != shapes.second);
  }
  return problem;
}

/// A real chip with few cores and just enough UB for tiles of about a thousand elements, so that
/// small tensors take several tiles on a core.
inline SocSpec shrunk(SocSpec chip, const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  chip.cores = 2;
  chip.ub_bytes = std::min(
      chip.ub_bytes, signature.reserved_bytes + 512 * plan.buffer_num * plan.max_dtype_bits / 8);
  return chip;
}

/// Launches of one problem, before it is planned.
struct CheckLaunches {
  CheckCase shapes;
  Policy policy;
  std::vector<Draw> draws;
};

/// These broadcast nothing and have several axes, so a reference that sees whole tensors is easy to
/// write for them.
inline std::vector<CheckLaunches> same_shape_launches(const Inquiry& inquiry) {
  const Subject& subject = inquiry.subject;
  // It has room for all of the user's data.
  const Shape long_shape{larger(5, ceil_div(inquiry.sampler.longest_list(), 13 * 39)), 13, 39};
  const CheckCase tiled{long_shape, long_shape};
  const CheckCase small{{2, 3, 4, 10}, {2, 3, 4, 10}};
  const Problem problem = problem_for(small, subject.types, *subject.graph, false);
  std::vector<CheckLaunches> all{
      {tiled, Policy::reference, {{Data::ordinary}, {Data::bounds}}},
      {tiled, Policy::balanced, {{Data::special}}},
      {small, Policy::reference, {{Data::ordinary}, {Data::special}}},
      {small, Policy::balanced, inquiry.sampler.each_singled_out(Data::large, problem)},
      {small, Policy::balanced, inquiry.sampler.each_singled_out(Data::bounds, problem)}};
  if (!subject.reference.of_tensors) {
    return all;
  }
  // An index gets past the usual sizes of a window. Each row is padded, so rows cost more.
  for (const int index : Members(subject.outline.indices)) {
    Shape shape = shape_for({{1, 1, 1}, {}}, subject.outline);
    shape[(shape.size() + subject.outline.axes[index]) % shape.size()] =
        inquiry.sampler.has_rows ? 4100 : 65540;
    // Each position occurs once, so its element must not be the fill value of a mask by chance.
    const Draw plain{Data::ordinary, -1, 0, Data::bounds};
    all.push_back({{shape, shape}, Policy::balanced, {plain}});
  }
  return all;
}

inline std::vector<CheckLaunches> broadcast_launches() {
  std::vector<CheckLaunches> all;
  for (CheckCase shapes : check_cases()) {
    const bool is_odd = all.size() % 4 != 0;
    shapes.entry_rank = static_cast<int>(all.size() / 2 % 3);
    all.push_back({shapes, Policy::reference, {{is_odd ? Data::bounds : Data::ordinary}}});
    all.push_back({shapes, Policy::balanced, {{is_odd ? Data::ordinary : Data::special}}});
  }
  return all;
}

/// More launches that broadcast nothing, for a check with rows.
inline std::vector<CheckLaunches> same_shape_row_launches() {
  const auto all_of = [](const Shape& shape, bool has_whole_ub = false) {
    return CheckCase{shape, shape, {}, Force::automatic, has_whole_ub};
  };
  const std::vector<Draw> each_kind{{Data::ordinary}, {Data::special}, {Data::bounds}};
  // The second turn of three rows starts with the negative one, which shows wrong padding.
  const Draw finite_rows{Data::special, -1, 1};
  return {{all_of({1, 70, 3}), Policy::balanced, each_kind},
          {all_of({2, 20, 1}), Policy::reference, each_kind},
          // These take several passes on the shrunk chip.
          {all_of({1, 3, 1100}), Policy::balanced, {{Data::special}, finite_rows}},
          {all_of({1, 1, 2100}), Policy::reference, {{Data::ordinary}}},
          // It is longer than one repeat of repeats.
          {all_of({1, 1, 4200}, true), Policy::balanced, {{Data::ordinary}}}};
}

/// In place of `broadcast_launches`, for a check with rows. The inputs are per column, per row,
/// single elements and views. No row is empty, but one call has no rows.
inline std::vector<CheckLaunches> broadcast_row_launches() {
  const CheckCase cases[] = {{{11, 64}, {64}},
                             {{5, 130}, {130}},
                             {{2, 1100}, {1100}},
                             {{13, 37}, {13, 1}},
                             {{9, 1}, {1, 21}},
                             {{2, 1}, {2, 1100}},
                             {{4, 1, 10}, {3, 1}},
                             {{70}, {}},
                             {{}, {}},
                             {{0, 4}, {4}},
                             {{10, 4}, {10, 4}, {1, 1}},
                             {{17, 21}, {17, 21}, {1, 17}},
                             {{9, 24}, {9, 24}, {50, 1}}};
  std::vector<CheckLaunches> all;
  for (CheckCase shapes : cases) {
    shapes.entry_rank = static_cast<int>(all.size() / 2 % 3);
    // An input that is the same along a row has no spread, and a right formula may divide by that.
    // So such a launch counts as an edge case, and its error in float32 is not judged.
    const auto is_level = [](const Shape& shape) { return shape.empty() || shape.back() == 1; };
    const bool has_level_rows = is_level(shapes.first) || is_level(shapes.second);
    const auto turn = static_cast<std::int64_t>(all.size());
    const Draw plain{has_level_rows ? Data::bounds : Data::ordinary, -1, turn + 1};
    const Draw special{Data::special, -1, turn};
    const bool is_odd = all.size() % 4 != 0;
    all.push_back({shapes, Policy::reference, {is_odd ? special : plain}});
    all.push_back({shapes, Policy::balanced, {is_odd ? plain : special}});
  }
  return all;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
