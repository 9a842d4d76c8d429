#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "terms.hpp"

// Reads the text of a formula. No character of it reaches a generated file unread: the files get
// what this reader writes for each token.

namespace cli {

/// What a name stands for.
struct Parameter {
  std::vector<Term> parts;  ///< One term, or two parts.
  bool is_table = false;
  bool is_index = false;
};

using Parameters = std::map<std::string, Parameter>;

/// A statement such as `s = a + bias;`.
struct Local {
  std::string name;
  Term term;
};

struct FormulaText {
  std::vector<Local> locals;
  std::vector<Term> results;
  std::set<std::string> used;                  ///< The parameters and parts, by their `in_double`.
  std::map<std::string, std::string> lookups;  ///< For each table, the name of its index.
};

/// Makes a term as long as a row in both references, if it is shorter. It takes the length from a
/// parameter, which it adds to `used`.
Term as_row(Term term, const Parameters& parameters, std::set<std::string>& used);

/// Throws `BadInput`.
FormulaText read_formula(const std::string& text, const Parameters& parameters,
                         const TypeOf& type_of);

}  // namespace cli
