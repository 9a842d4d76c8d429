#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_permuted.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "../base/roles.hpp"
#include "../problem.hpp"

// The types, the shapes and the layouts of a call's tensors. Extents are symbolic here, so the same
// code serves a real call and torch.compile.

BRCTILE_BEGIN_NAMESPACE

namespace pytorch {

/// A tensor that the caller passes.
struct Argument {
  const char* name;
  const at::Tensor& tensor;
  DType dtype = DType::none;  ///< None if it has the type of each build.
  int first_axis = -1;        ///< As in `Input`.
};

struct Output {
  DType dtype = DType::none;  ///< None if it has the type of each build.
  int updates = -1;           ///< The argument that it updates in place. With -1 it is allocated.
};

}  // namespace pytorch

namespace detail::for_pytorch {

using Arguments = c10::ArrayRef<pytorch::Argument>;
using Sizes = c10::SymDimVector;

inline constexpr std::pair<DType, at::ScalarType> scalar_types[] = {
    {DType::float16, at::kHalf},
    {DType::bfloat16, at::kBFloat16},
    {DType::float32, at::kFloat},
    {DType::boolean, at::kBool},
    {DType::int8, at::kChar},
    {DType::uint8, at::kByte},
    {DType::int16, at::kShort},
    {DType::uint16, at::kUInt16},
    {DType::int32, at::kInt},
    {DType::uint32, at::kUInt32},
    {DType::int64, at::kLong},
    {DType::uint64, at::kUInt64},
    {DType::float64, at::kDouble},
    {DType::float8_e5m2, at::kFloat8_e5m2},
    {DType::float8_e4m3fn, at::kFloat8_e4m3fn}};

inline DType dtype_of(const at::Tensor& tensor) {
  for (const auto& types : scalar_types) {
    if (types.second == tensor.scalar_type()) {
      return types.first;
    }
  }
  return DType::none;
}

inline const char* type_name(const at::Tensor& tensor) {
  const DType dtype = dtype_of(tensor);
  return dtype == DType::none ? c10::toString(tensor.scalar_type()) : name_of(dtype);
}

inline at::ScalarType scalar_type_of(DType dtype) {
  for (const auto& types : scalar_types) {
    if (types.first == dtype) {
      return types.second;
    }
  }
  TORCH_CHECK(false, "PyTorch has no type ", name_of(dtype));
}

/// Checks the devices and the types, and gives the type of the build that takes these tensors.
inline DType choose_build(const char* name, c10::ArrayRef<DType> builds, Arguments arguments) {
  const pytorch::Argument* leader =
      std::find_if(arguments.begin(), arguments.end(),
                   [](const pytorch::Argument& each) { return each.dtype == DType::none; });
  TORCH_CHECK(leader != arguments.end(), name, ": no argument has the type of the build");
  const DType build = dtype_of(leader->tensor);
  if (std::count(builds.begin(), builds.end(), build) == 0) {
    std::string built;
    for (const DType dtype : builds) {
      built += (built.empty() ? "" : ", ") + std::string(name_of(dtype));
    }
    TORCH_CHECK(false, name, ": ", leader->name, " has the type ", type_name(leader->tensor),
                "; the operator is built for ", built);
  }
  for (const pytorch::Argument& each : arguments) {
    const DType expected = each.dtype == DType::none ? build : each.dtype;
    TORCH_CHECK(dtype_of(each.tensor) == expected, name, ": ", each.name, " has the type ",
                type_name(each.tensor), "; expected ", name_of(expected));
    TORCH_CHECK(each.tensor.device() == leader->tensor.device(), name, ": ", each.name,
                " is on the device ", each.tensor.device(), ", but ", leader->name, " is on ",
                leader->tensor.device());
  }
  return build;
}

/// Under torch.compile, an extent may depend on data, as the count of an expert's tokens does. As
/// in PyTorch's own operators, such an extent is taken not to be 1.
inline bool is_known(const c10::SymBool& fact) {
  return fact.has_hint() && fact.guard_bool(__FILE__, __LINE__);
}

inline bool is_one(const c10::SymInt& extent) { return is_known(extent.sym_eq(1)); }

/// The extents with which an operand broadcasts: those of one entry of a table, and of one part.
inline Sizes operand_sizes(const char* name, const pytorch::Argument& argument, const Roles& roles,
                           int operand) {
  const c10::SymIntArrayRef all = argument.tensor.sym_sizes();
  const bool is_table = contains(roles.tables, operand);
  TORCH_CHECK(!is_table || !all.empty(), name, ": ", argument.name,
              " is a table, so it needs at least one axis");
  Sizes sizes(all.begin() + (is_table ? 1 : 0), all.end());
  if (contains(roles.parts(), operand)) {
    TORCH_CHECK(!sizes.empty() && sizes.back() % 2 == 0, name, ": ", argument.name,
                " has the shape ", all, "; ", roles.type_name(operand),
                " needs a last axis with an even extent");
    sizes.back() = sizes.back() / 2;
  }
  return sizes;
}

/// The operands that stand for a whole input tensor each.
constexpr BitSet tensor_operands(const Outline& outline) {
  return first_bits(outline.inputs) & ~outline.seconds() & ~outline.indices;
}

inline Sizes broadcast_sizes(const char* name, const Outline& outline, Arguments arguments) {
  std::vector<Sizes> operands;
  std::size_t rank = 0;
  for (const int operand : Members(tensor_operands(outline))) {
    const pytorch::Argument& argument = arguments[operands.size()];
    operands.push_back(operand_sizes(name, argument, outline, operand));
    rank = std::max(rank, std::max(argument.first_axis, 0) + operands.back().size());
  }
  Sizes broadcast(rank, 1);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const pytorch::Argument& argument = arguments[i];
    std::size_t axis = argument.first_axis < 0 ? rank - operands[i].size() : argument.first_axis;
    for (const c10::SymInt& extent : operands[i]) {
      if (is_one(broadcast[axis])) {
        broadcast[axis] = extent;
      }
      const bool fits =
          is_one(extent) || extent.sym_eq(broadcast[axis]).expect_true(__FILE__, __LINE__);
      TORCH_CHECK(fits, name, ": ", argument.name, " has the shape ", argument.tensor.sym_sizes(),
                  ", which does not broadcast. It gives axis ", axis, " the extent ", extent,
                  ", and an earlier input gives it ", broadcast[axis]);
      ++axis;
    }
  }
  return broadcast;
}

inline Sizes output_sizes(Sizes broadcast, const Roles& roles, int output) {
  if (contains(roles.parts(), output_operand(0))) {
    if (broadcast.empty()) {
      broadcast.push_back(1);
    }
    broadcast.back() = broadcast.back() * 2;
  } else if (contains(roles.per_row, output_operand(output)) && !broadcast.empty()) {
    broadcast.back() = 1;
  }
  return broadcast;
}

/// The first input that is broadcast along no axis, or null.
inline const at::Tensor* layout_source(const Outline& outline, Arguments arguments,
                                       const Sizes& broadcast) {
  for (const int operand : Members(tensor_operands(outline) & ~outline.tables)) {
    const at::Tensor& tensor = arguments[outline.tensor_of(operand)].tensor;
    bool is_whole = tensor.dim() == static_cast<std::int64_t>(broadcast.size());
    for (std::int64_t axis = 0; is_whole && axis < tensor.dim(); ++axis) {
      const bool repeats =
          is_one(tensor.sym_size(axis)) || is_known(tensor.sym_stride(axis).sym_eq(0));
      is_whole = is_one(broadcast[axis]) || !repeats;
    }
    if (is_whole) {
      return &tensor;
    }
  }
  return nullptr;
}

/// A dense tensor whose axes lie in memory in the order of those of `like`, if that is not null.
inline at::Tensor allocate(const Sizes& sizes, const at::Tensor* like,
                           const at::TensorOptions& options) {
  if (like == nullptr) {
    return at::empty_symint(sizes, options);
  }
  // The stride of an axis of extent 1 means nothing, so such an axis keeps its place.
  std::vector<std::int64_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  const auto is_long = [&](std::int64_t axis) { return !is_one(like->sym_size(axis)); };
  std::vector<std::int64_t> sorted;
  std::copy_if(order.begin(), order.end(), std::back_inserter(sorted), is_long);
  std::stable_sort(sorted.begin(), sorted.end(), [&](std::int64_t a, std::int64_t b) {
    return is_known(like->sym_stride(a).sym_gt(like->sym_stride(b)));
  });
  if (std::is_sorted(sorted.begin(), sorted.end())) {
    return at::empty_symint(sizes, options);
  }
  auto next = sorted.begin();
  for (std::int64_t& axis : order) {
    if (is_long(axis)) {
      axis = *next++;
    }
  }
  return at::empty_permuted_symint(sizes, order, options);
}

/// Allocates the new outputs, and checks the arguments that are updated in place.
inline std::vector<at::Tensor> make_outputs(const char* name, const Outline& outline, DType build,
                                            Arguments arguments,
                                            c10::ArrayRef<pytorch::Output> outputs) {
  const Sizes broadcast = broadcast_sizes(name, outline, arguments);
  const at::Tensor* like = layout_source(outline, arguments, broadcast);
  std::vector<at::Tensor> made;
  for (const pytorch::Output& output : outputs) {
    const Sizes sizes = output_sizes(broadcast, outline, static_cast<int>(made.size()));
    if (output.updates < 0) {
      const at::ScalarType type =
          scalar_type_of(output.dtype == DType::none ? build : output.dtype);
      made.push_back(allocate(sizes, like, arguments[0].tensor.options().dtype(type)));
      continue;
    }
    const pytorch::Argument& updated = arguments[output.updates];
    TORCH_CHECK(outline.writes_table() || updated.tensor.sym_sizes().equals(sizes), name, ": ",
                updated.name, " is updated in place, so it needs the shape ",
                c10::SymIntArrayRef(sizes), "; it has ", updated.tensor.sym_sizes());
    // Autograd does not learn what the updated tensor now depends on, so it could not object later.
    for (const pytorch::Argument& each : arguments) {
      TORCH_CHECK(!each.tensor.requires_grad() || !c10::GradMode::is_enabled(), name, ": ",
                  each.name,
                  " requires a gradient, and the operator has none; call it under torch.no_grad()");
    }
    made.push_back(updated.tensor);
  }
  return made;
}

}  // namespace detail::for_pytorch

BRCTILE_END_NAMESPACE
