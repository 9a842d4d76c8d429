#pragma once

#include <string>

#include "project.hpp"

// The names that a user may choose. They are written into C++, CMake and shell text as they are, so
// each must be a plain name in all three.

namespace cli {

/// Each throws `BadInput`.
void require_operator_name(const std::string& name);
void require_parameter_name(const std::string& name);
/// An attribute has to pass this too.
void require_attribute_name(const std::string& name);
/// A parameter may have the name of a function, such as `cos`, unless the expression calls it.
void require_no_hidden_function(const Project& project, const std::string& expression);

/// The name that CANN expects of an operator's kernel: `rms_norm` for `RMSNorm`.
std::string snake_case(const std::string& name);

}  // namespace cli
