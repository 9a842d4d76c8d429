#pragma once

#include <set>
#include <string>

// The names that a user may choose. They are written into C++, CMake, Python and shell text as they
// are, so each must be a plain name in all of those.

namespace cli {

/// Each throws `BadInput`.
void require_operator_name(const std::string& name);
void require_parameter_name(const std::string& name);
/// An attribute has to pass this too.
void require_attribute_name(const std::string& name);
void require_package_name(const std::string& name, bool is_for_pytorch);
/// A parameter may have the name of a function, such as `cos`, unless the code calls it.
void require_free_names(const std::set<std::string>& names, const std::string& code,
                        bool is_python);

/// The functions that C++ or Python code calls. It leaves out methods.
std::set<std::string> called_in(const std::string& code);

/// The name that CANN expects of an operator's kernel: `rms_norm` for `RMSNorm`.
std::string snake_case(const std::string& name);

}  // namespace cli
