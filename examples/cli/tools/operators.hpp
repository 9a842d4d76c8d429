#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../request.hpp"
#include "tool_table.hpp"

// What the tools' tables do not record about an operator.

namespace cli {

/// Whether `op` is among `chosen` or, if that is empty, is a known broadcast operator. Letter case
/// and underscores do not matter, and nor does an API's prefix, such as `aclnn`.
bool is_wanted(std::string_view op, const std::vector<std::string>& chosen);

/// Applies an operator's own rule of alignment, and gives `Input::first_axis` for each input.
std::vector<int> align_inputs(std::string_view op, Launch& launch);

/// Null unless the operator cuts its tensors into parts, which only a formula can say. Throws
/// `BadInput` for a cut that a formula does not have.
Planner planner_for(std::string_view op, const Launch& launch);

}  // namespace cli
