#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "../problem.hpp"
#include "../soc.hpp"
#include "cann/exe_graph/runtime/tiling_context.h"
#include "checked.hpp"

// What `check_operator` takes, beyond what `check` does.

BRCTILE_BEGIN_NAMESPACE

namespace sim {

struct OperatorOptions : CheckOptions {
  /// By default both architectures, or the one that this file is built for.
  std::vector<SocSpec> chips{};
  /// If set, called before the tiling function: to add attributes, or to mark omitted inputs.
  std::function<void(gert::TilingContext&)> prepare_context{};
  /// Empty, or for each input its `Input::first_axis`.
  std::vector<int> first_axes{};
  /// Empty, or the shape of each output. By default, that is the shape that the inputs broadcast
  /// to.
  std::vector<Shape> output_shapes{};
  /// Empty, or the strides of each input. An empty `Shape` means dense. The kernel gets the view.
  std::vector<Shape> input_strides{};
  /// The same for the outputs. The bytes between an output's elements must stay as they were.
  std::vector<Shape> output_strides{};
  /// Empty, or for each output the input whose memory and strides it has, or -1.
  std::vector<int> in_place{};
};

/// For `check_registered`. The rules start as those of a standard CANN project.
struct RegisteredOptions : OperatorOptions {
  RegisteredOptions() { rules = Rules::standard_project(); }

  /// By name. The others get the default from the operator's definition.
  std::map<std::string, gert::AttributeValue> attributes{};
  /// The names of optional inputs that are absent. They get no shape and no parameter of the
  /// reference.
  std::vector<std::string> omitted_inputs{};
  /// If there are any, only the builds run whose tensor number `typed_tensor` has one of these
  /// types.
  std::vector<DType> types{};
  std::size_t typed_tensor = 0;  ///< It counts the declared inputs, and then the outputs.
};

}  // namespace sim

BRCTILE_END_NAMESPACE
