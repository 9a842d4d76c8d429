#pragma once

#include <brctile/formula/value.hpp>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

// Reads the text of a formula. No character of it reaches a generated file unread: the files get
// what this reader writes for each token.

namespace cli {

/// A parameter, or any part of an expression.
struct Term {
  brctile::Value value;
  std::string text;        ///< For the formula's file.
  std::string in_double;   ///< For the reference.
  bool is_number = false;  ///< Whether `text` is a plain C++ number, and not a `Value`.
  bool is_double = true;   ///< Whether `in_double` is a double, and not a bool or an integer.
  bool is_constant = false;
  bool is_row = false;  ///< Whether `in_double` is a whole `Row` of doubles.
};

/// By its name, each parameter's one term, or its two parts.
using Parameters = std::map<std::string, std::vector<Term>>;

/// Whether a value is a bool, with the types that the project has.
using IsBool = std::function<bool(const brctile::Value&)>;

/// Makes a term of numbers and attributes as long as a row, if the reference has rows. It takes the
/// length from a parameter, which it adds to `used`.
Term as_row(Term term, const Parameters& parameters, std::set<std::string>& used);

/// One term for each expression of the list. Adds each parameter or part that it meets to `used`,
/// by its `in_double`. Throws `BadInput`.
std::vector<Term> read_formula(const std::string& text, const Parameters& parameters,
                               const IsBool& is_bool, std::set<std::string>& used);

}  // namespace cli
