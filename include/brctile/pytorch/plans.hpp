#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../error_text.hpp"
#include "../shared/footprint.hpp"
#include "tensors.hpp"

// From real tensors to a problem, and the errors that only their plan can show.

BRCTILE_BEGIN_NAMESPACE
namespace detail::for_pytorch {

/// The tensors of one call, after the outputs have been allocated.
struct Call {
  const char* name;
  Arguments arguments;
  c10::ArrayRef<pytorch::Output> outputs;
  const std::vector<at::Tensor>& results;  ///< For each of `outputs`.
};

inline Problem problem_of(const Call& call, const Outline& outline) {
  Problem problem;
  for (const pytorch::Argument& each : call.arguments.slice(0, outline.input_tensors())) {
    problem.inputs.push_back({Shape(each.tensor.sizes()), dtype_of(each.tensor),
                              Shape(each.tensor.strides()), DType::none, false, each.first_axis});
  }
  for (const at::Tensor& result : call.results) {
    problem.outputs.push_back(dtype_of(result));
    problem.output_strides.push_back(Shape(result.strides()));
  }
  if (outline.writes_table()) {
    problem.output_shape = Shape(call.results[0].sizes());
  }
  return problem;
}

/// Raises the error, with the name of the tensor that it is about.
inline void require_ok(const Call& call, const Error& error) {
  const int argument = error.output >= 0 ? call.outputs[error.output].updates : error.input;
  TORCH_CHECK(error.ok(), call.name, ": ", argument < 0 ? "" : call.arguments[argument].name,
              argument < 0 ? "" : ", which is ", ErrorText(error).c_str());
}

/// `operand` counts the records of the tiling data.
inline Footprint footprint_of(const at::Tensor& tensor, const TilingView& tiling, int operand) {
  const OperandData& record = tiling.operands[operand];
  const auto width = static_cast<std::uint32_t>(tensor.element_size());
  const std::uint64_t address =
      reinterpret_cast<std::uint64_t>(tensor.const_data_ptr()) + record.start * width;
  return record.looked_up_by != 0
             ? table_footprint(address, tiling, operand)
             : strided_footprint(address, width, {tiling.walk->dims, tiling.walk->rank},
                                 record.strides);
}

/// Raises an error where the kernel would trap. A new output can overlap nothing.
inline void require_no_overlap(const Call& call, const Outline& outline, const TilingView& tiling) {
  const PlanAxes extents{tiling.walk->dims, tiling.walk->rank};
  for (const int output : below(outline.outputs)) {
    const int updated = call.outputs[outline.tensor_of(output_operand(output))].updates;
    if (updated < 0) {
      continue;
    }
    const Footprint written =
        footprint_of(call.arguments[updated].tensor, tiling, outline.inputs + output);
    for (const int input : Members(first_bits(outline.inputs) & ~outline.indices)) {
      const int tensor = outline.tensor_of(input);
      const Footprint read = footprint_of(call.arguments[tensor].tensor, tiling, input);
      const bool is_written_too =
          tensor != updated &&
          std::any_of(call.outputs.begin(), call.outputs.end(),
                      [&](const auto& each) { return each.updates == tensor; });
      const bool is_harmless = is_in_place(written, read, extents) && !is_written_too;
      TORCH_CHECK(is_harmless || !overlap(written, read, extents), call.name, ": ",
                  call.arguments[updated].name, " is updated in place, and it overlaps ",
                  call.arguments[tensor].name,
                  is_written_too ? ", which is updated too; give each its own memory"
                                 : std::string("; pass a clone of ") + call.arguments[tensor].name);
    }
  }
}

}  // namespace detail::for_pytorch
BRCTILE_END_NAMESPACE
