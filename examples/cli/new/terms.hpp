#pragma once

#include <brctile/formula/value.hpp>
#include <cmath>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "formula_functions.hpp"

// The terms of a formula, each with its text in the formula's file and in the two references.

namespace cli {

/// A parameter, or any part of an expression.
struct Term {
  brctile::Value value;
  std::string text;        ///< For the formula's file.
  std::string in_double;   ///< For the reference in C++.
  std::string in_torch;    ///< For the reference in Python.
  bool is_number = false;  ///< Whether `text` is a plain C++ number, and not a `Value`.
  bool is_double = true;   ///< Whether `in_double` is a double, and not a bool or an integer.
  bool is_constant = false;
  bool is_large = false;       ///< Whether it may come from a large integer in the test.
  bool is_row = false;         ///< Whether `in_double` is a whole `Row` of doubles.
  bool is_whole = false;       ///< Whether `in_torch` is a tensor of the broadcast shape.
  bool is_comparison = false;  ///< Python binds a comparison otherwise than C++ does.
};

/// The type of a term's value in one build. It is `DType::none` for a number that is made from
/// bools, literals and attributes, because that never wraps around.
using TypeOf = std::function<brctile::DType(const brctile::Value&)>;

template <class Number>
Term number_term(Number number, const std::string& text, const std::string& in_torch) {
  const bool is_large = std::is_integral_v<Number> && std::fabs(number) >= 0x1p24;
  return {number, text, text, in_torch, true, std::is_same_v<Number, double>, true, is_large};
}

Term in_parentheses(Term term);
Term applied(const Operation& operation, const std::vector<Term>& operands, const TypeOf& type_of);

}  // namespace cli
