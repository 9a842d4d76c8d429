#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <brctile/formula/value.hpp>

// The operators and the functions that the text of a formula may have.

namespace cli {

struct Operation {
  std::string_view name;
  std::size_t operands;
  /// It gets three operands, and ignores those that it does not have.
  std::function<brctile::Value(const brctile::Value* operands)> apply;
  bool gives_cpp_bool = false;  ///< Whether C++ makes a bool of it in the reference.
  /// For an operator of two operands, how tightly C++ binds it. Else 0.
  int precedence = 0;
  /// For an operator that C++ does not have for a double, the reference's function.
  const char* in_double = nullptr;
  bool is_reduction = false;
};

const std::vector<Operation>& operations();

}  // namespace cli
