#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <brctile/formula/value.hpp>

// The operators and the functions that the text of a formula may have.

namespace cli {

struct Operation {
  std::string_view name;
  std::size_t operands;
  brctile::Value (*apply)(const brctile::Value* operands);
  /// For an operator of two operands, how tightly C++ binds it. Else 0.
  int precedence = 0;
  /// For an operator that C++ does not have for a double, the reference's function.
  const char* in_double = nullptr;
};

const std::vector<Operation>& operations();

/// Whether a formula's text or its reference gives this name a meaning.
bool is_formula_word(const std::string& name);

}  // namespace cli
