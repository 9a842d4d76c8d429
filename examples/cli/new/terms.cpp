#include "terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <brctile/check/formula_model.hpp>
#include <brctile/formula/record.hpp>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

namespace cli {
namespace {

using brctile::DType;

bool is_function(std::string_view name) {
  return std::isalpha(static_cast<unsigned char>(name[0])) != 0;
}

bool all_have(const std::vector<Term>& terms, bool Term::*fact, bool wanted) {
  return std::all_of(terms.begin(), terms.end(),
                     [&](const Term& term) { return term.*fact == wanted; });
}

std::vector<std::string> texts_of(const std::vector<Term>& terms, std::string Term::*language) {
  std::vector<std::string> texts;
  texts.reserve(terms.size());
  for (const Term& term : terms) {
    texts.push_back(term.*language);
  }
  return texts;
}

std::string written(std::string_view name, const std::vector<std::string>& operands) {
  if (is_function(name)) {
    return fmt::format("{}({})", name, fmt::join(operands, ", "));
  }
  return operands.size() == 2
             ? fmt::format("{} {} {}", operands[0], name, operands[1])
             : fmt::format("{}{}{}", name, operands[0][0] == '-' ? " " : "", operands[0]);
}

/// A formula would compute a term such as 1 - 0.9999 in float32, and lose most of its digits. So a
/// floating term of constants becomes one number, which is worked out in double.
Term folded(const Term& term) {
  namespace detail = brctile::detail;
  std::vector<detail::formula::Node> nodes(detail::formula::max_nodes);
  detail::formula::Draft graph({}, nodes.data(), detail::formula::max_nodes);
  add_result(graph, term.value);
  if (!graph.ok()) {
    return term;
  }
  const detail::FormulaModel model({graph, nodes.data()}, {{}, {detail::element_type<float>()}},
                                   {});
  const double number =
      model.graph().ok() && model.is_floating(0)
          ? static_cast<double>(model.result(nullptr, 0, model.readings()[0]).number)
          : NAN;
  if (!std::isfinite(number)) {
    return term;
  }
  Term result = number_term(number, fmt::format("{:#} /* {} */", number, term.in_double),
                            fmt::format("{:#}", number));
  result.in_double = term.in_double;
  result.is_large = term.is_large;
  return result;
}

/// Makes `in_double` wrap around as the term's type does, if that can happen in the test. The
/// test's integers are small, so a wide signed one wraps only after a product, a power or a shift.
void wrap_around(Term& term, std::string_view name, const std::vector<Term>& operands,
                 DType dtype) {
  const std::set<DType> narrow{DType::int8, DType::uint8, DType::int16, DType::uint16};
  const bool grows = name == "*" || name == "<<" || name == "pow";
  const bool is_large =
      dtype == DType::uint32 || dtype == DType::uint64 ||
      ((dtype == DType::int32 || dtype == DType::int64) && (grows || term.is_large));
  if (!is_large && narrow.count(dtype) == 0) {
    return;
  }
  // The exact result of these may have more digits than any floating type.
  const std::map<std::string_view, const char*> functions{{"+", "wrapped_sum"},
                                                          {"-", "wrapped_difference"},
                                                          {"*", "wrapped_product"},
                                                          {"pow", "wrapped_power"}};
  if (is_large && !term.is_row && operands.size() == 2 && functions.count(name) != 0) {
    term.in_double = fmt::format("{}<std::{}_t>({}, {})", functions.at(name), name_of(dtype),
                                 operands[0].in_double, operands[1].in_double);
  } else {
    term.in_double = fmt::format("wrapped<std::{}_t>({})", name_of(dtype), term.in_double);
  }
  term.is_large = term.is_large || is_large;
  term.is_double = true;
}

/// Sets `in_double` and `is_double`. The term has its value.
void write_in_double(Term& term, const Operation& operation, const std::vector<Term>& operands,
                     const TypeOf& type_of) {
  const bool negates_bool = operation.name == "~" && type_of(operands[0].value) == DType::boolean;
  const std::string_view name = negates_bool                     ? "!"
                                : operation.in_double != nullptr ? operation.in_double
                                                                 : operation.name;
  std::vector<std::string> doubles = texts_of(operands, &Term::in_double);
  term.is_double = term.is_row || !(negates_bool || operation.gives_cpp_bool);
  if (all_have(operands, &Term::is_double, false) && term.is_double && !is_function(name)) {
    if (operands.size() == 2) {
      doubles[0] = "double(" + doubles[0] + ")";
    } else {
      term.is_double = false;  // The negation of an integer 0 is not -0.
    }
  }
  term.in_double = written(name, doubles);
  const std::set<std::string_view> may_wrap{"+", "-", "*", "<<", "~", "abs", "pow"};
  if (!term.is_constant && may_wrap.count(operation.name) != 0) {
    wrap_around(term, operation.name, operands, type_of(term.value));
  }
}

std::string written_in_torch(const Operation& operation, const std::vector<Term>& operands,
                             const TypeOf& type_of) {
  const std::string_view name = operation.name == "&&"   ? "logical_and"
                                : operation.name == "||" ? "logical_or"
                                : operation.name == "!"  ? "logical_not"
                                                         : operation.name;
  std::vector<std::string> texts = texts_of(operands, &Term::in_torch);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (operands[i].is_comparison && !is_function(name)) {
      texts[i] = "(" + texts[i] + ")";
    }
    // PyTorch has no difference of bools, and their sum is an "or". A formula counts them.
    const bool counts =
        name == "-" || (name == "+" && i == 0 && type_of(operands[1].value) == DType::boolean);
    if (counts && !operands[i].is_constant && type_of(operands[i].value) == DType::boolean) {
      texts[i] = "counted(" + texts[i] + ")";
    }
  }
  return written(name, texts);
}

}  // namespace

Term in_parentheses(Term term) {
  for (std::string* text : {&term.text, &term.in_double, &term.in_torch}) {
    *text = "(" + *text + ")";
  }
  term.is_comparison = false;
  return term;
}

Term applied(const Operation& operation, const std::vector<Term>& operands, const TypeOf& type_of) {
  brctile::Value values[3];
  std::transform(operands.begin(), operands.end(), values,
                 [](const Term& each) { return each.value; });
  Term term;
  term.value = operation.apply(values);
  term.is_row = !all_have(operands, &Term::is_row, false);
  term.is_large = !all_have(operands, &Term::is_large, false);
  term.is_whole = !all_have(operands, &Term::is_whole, false) && !operation.is_reduction;
  term.is_constant = all_have(operands, &Term::is_constant, true) && !operation.is_reduction;
  term.is_comparison = operation.gives_cpp_bool && operation.precedence > 2;

  std::vector<std::string> texts = texts_of(operands, &Term::text);
  // C++ would compute with plain numbers by its own rules, in which 1 / 2 is 0.
  if (all_have(operands, &Term::is_number, true)) {
    texts[0] = "brctile::Value(" + texts[0] + ")";
  }
  term.text = written(operation.name, texts);
  write_in_double(term, operation, operands, type_of);
  term.in_torch = written_in_torch(operation, operands, type_of);
  return term.is_constant ? folded(term) : term;
}

}  // namespace cli
