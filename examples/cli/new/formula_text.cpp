#include "formula_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <brctile/check/formula_model.hpp>
#include <brctile/formula/record.hpp>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "../text.hpp"
#include "formula_functions.hpp"

namespace cli {
namespace {

constexpr int deepest_nesting = 100;

/// What people write from habit, and what to write in its place.
constexpr std::pair<std::string_view, const char*> habits[] = {
    {"?", "write where(condition, a, b)"},
    {"if", "write where(condition, a, b)"},
    {"%", "write remainder(a, b) or fmod(a, b)"},
    {"**", "write pow(a, b)"},
    {"//", "write floor_divide(a, b)"},
    {"=", "write only the right side, and name the result with --outputs"},
    {".", "write a function's name alone, without a prefix"},
    {":", "write a function's name alone, without a prefix"},
    {"max", "write maximum(a, b), or row_max(x) for the largest of a row"},
    {"min", "write minimum(a, b), or row_min(x) for the smallest of a row"},
    {"sum", "write row_sum(x), which sums along the last axis"},
    {"mean", "write row_mean(x), which is the mean along the last axis"},
    {"relu", "write maximum(x, 0)"},
    {"cast",
     "give the output its type, as in --outputs y:int8. An output rounds to the nearest, so write "
     "trunc(x) to round as cast does"},
    {"bit_cast", "it has no meaning for a double, so edit the formula's file later"},
    {"if_floating", "it has no meaning for a double, so edit the formula's file later"},
    {"if_floating_output", "it has no meaning for a double, so edit the formula's file later"}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}
bool starts_number(std::string_view text) {
  return !text.empty() &&
         (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])));
}

/// The length of the token that starts `text`. A run of letters outside ASCII is one token.
std::size_t token_length(std::string_view text) {
  const auto run_of = [&](auto goes_on) {
    std::size_t end = 1;
    while (end < text.size() && goes_on(text[end], text[end - 1])) {
      ++end;
    }
    return end;
  };
  if (starts_number(text)) {
    return run_of([&](char letter, char before) {
      const bool signs_exponent = (letter == '+' || letter == '-') && (before | 0x20) == 'e';
      return is_word_letter(letter) || letter == '.' || signs_exponent;
    });
  }
  if (is_word_letter(text[0]) || !is_ascii(text.substr(0, 1))) {
    return run_of([](char letter, char) { return is_word_letter(letter) || (letter & 0x80) != 0; });
  }
  for (const char* pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "**", "//"}) {
    if (text.substr(0, 2) == pair) {
      return 2;
    }
  }
  return 1;
}

template <class Number>
Term number_term(Number number, const std::string& text) {
  return {number, text, text, true, std::is_same_v<Number, double>, true};
}

/// Says why a token that starts with a digit is no number. `rest` is what could not be read.
[[noreturn]] void refuse_number(const std::string& token, std::string_view rest) {
  const char* remedy = "write * between a number and a name";
  if (rest[0] == '_') {
    remedy = "write its digits without separators";
  } else if (token[0] == '0' && rest.size() + 1 == token.size() &&
             rest.find_first_of("bBoO") == 0) {
    remedy = "write it in decimal, or in hexadecimal with 0x";
  } else if (rest.find_first_not_of("fFlLuU") == rest.npos) {
    remedy = "write it without a suffix, and with a point if it is a float";
  } else if (rest.find_first_of(".eExX") == 0) {
    remedy = "write one like 12, 0x1F, 0.5 or 1e-3";
  }
  throw BadInput(fmt::format("{} is not a number; {}", quote(token), remedy));
}

/// Without a suffix, and in a form that has the same value in C++.
Term read_number(const std::string& token, bool is_negative = false) {
  const auto require_number = [&](const char* rest, bool fits) {
    if (*rest != '\0') {
      refuse_number(token, rest);
    }
    if (!fits) {
      throw BadInput(quote(token) + " is not a number that fits an int64 or a float32");
    }
  };
  const std::string sign = is_negative ? "-" : "";
  const bool is_hex = token.size() > 1 && (token[1] | 0x20) == 'x';
  char* rest = nullptr;
  errno = 0;
  if (is_hex || token.find_first_of(".eE") == token.npos) {
    const std::int64_t whole = std::strtoll(token.c_str(), &rest, is_hex ? 16 : 10);
    require_number(rest, errno == 0);
    const bool keeps_hex = is_hex && whole <= std::numeric_limits<int>::max();
    return number_term(is_negative ? -whole : whole,
                       sign + (keeps_hex ? token : std::to_string(whole)));
  }
  const std::string digits =
      (token.back() | 0x20) == 'f' ? token.substr(0, token.size() - 1) : token;
  const double real = std::strtod(digits.c_str(), &rest);
  require_number(rest, errno == 0 && !std::isinf(brctile::detail::formula::to_float(real)));
  return number_term(is_negative ? -real : real, sign + digits);
}

const Operation* find_operation(std::string_view name, std::size_t operands) {
  const auto found = std::find_if(operations().begin(), operations().end(), [&](const auto& each) {
    return each.name == name && (operands == 0 || each.operands == operands);
  });
  return found == operations().end() ? nullptr : &*found;
}

std::string written(std::string_view name, const std::vector<std::string>& operands) {
  if (is_word_letter(name[0])) {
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
  Term result = number_term(number, fmt::format("{:#} /* {} */", number, term.in_double));
  result.in_double = term.in_double;
  return result;
}

/// The reference has `in_reference` in place of `operation`.
Term applied(const Operation& operation, const Operation& in_reference,
             const std::vector<Term>& operands) {
  const auto all = [&](bool Term::*fact, bool wanted) {
    return std::all_of(operands.begin(), operands.end(),
                       [&](const Term& operand) { return operand.*fact == wanted; });
  };
  std::vector<brctile::Value> values;
  std::vector<std::string> texts;
  std::vector<std::string> doubles;
  for (const Term& operand : operands) {
    values.push_back(operand.value);
    texts.push_back(operand.text);
    doubles.push_back(operand.in_double);
  }
  values.resize(3);
  const std::string_view name =
      in_reference.in_double != nullptr ? in_reference.in_double : in_reference.name;
  Term term;
  term.is_row = !all(&Term::is_row, false);
  term.is_double = term.is_row || !in_reference.gives_cpp_bool;
  // C++ would compute with plain numbers by its own rules, in which 1 / 2 is 0.
  if (all(&Term::is_number, true)) {
    texts[0] = "brctile::Value(" + texts[0] + ")";
  }
  if (all(&Term::is_double, false) && term.is_double && !is_word_letter(name[0])) {
    if (operands.size() == 2) {
      doubles[0] = "double(" + doubles[0] + ")";
    } else {
      term.is_double = false;  // The negation of an integer 0 is not -0.
    }
  }
  term.value = operation.apply(values.data());
  term.text = written(operation.name, texts);
  term.in_double = written(name, doubles);
  term.is_constant = all(&Term::is_constant, true) && !operation.is_reduction;
  return term.is_constant ? folded(term) : term;
}

class FormulaReader {
 public:
  FormulaReader(std::string_view text, const Parameters& parameters, const IsBool& is_bool,
                std::set<std::string>& used)
      : rest_(text), parameters_(parameters), is_bool_(is_bool), used_(used) {
    take();
  }

  /// The list may stand in braces, as it does in C++.
  std::vector<Term> whole_text() {
    std::vector<Term> terms = accept("{") ? list_up_to("}") : list_up_to("");
    expect("");
    return terms;
  }

 private:
  /// The token is empty at the end of the text.
  std::string take() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    const std::size_t length = rest_.empty() ? 0 : token_length(rest_);
    std::string taken = std::exchange(token_, std::string(rest_.substr(0, length)));
    rest_.remove_prefix(length);
    return taken;
  }

  bool accept(std::string_view token) { return token_ == token && (take(), true); }

  void expect(std::string_view token) {
    if (!accept(token)) {
      refuse(token_, token.empty() ? "expected an operator" : "expected " + quote(token));
    }
  }

  [[noreturn]] static void refuse(const std::string& token, std::string remedy) {
    for (const auto& habit : habits) {
      if (habit.first == token) {
        remedy = habit.second;
      }
    }
    throw BadInput(token.empty() ? "the text ends too early; " + remedy
                                 : fmt::format("cannot use {} here; {}", quote(token), remedy));
  }

  std::vector<Term> list_up_to(std::string_view end) {
    std::vector<Term> terms{expression(1)};
    while (accept(",")) {
      terms.push_back(expression(1));
    }
    expect(end);
    return terms;
  }

  /// Takes each operator that binds at least as tightly as `precedence`.
  Term expression(int precedence) {
    Term left = operand();
    int previous = 0;
    for (const Operation* next = find_operation(token_, 2);
         next != nullptr && next->precedence >= precedence; next = find_operation(token_, 2)) {
      if (next->precedence == previous && previous == find_operation("<", 2)->precedence) {
        refuse(token_, "C++ does not chain comparisons, so write a < b && b < c");
      }
      previous = next->precedence;
      take();
      left = apply(*next, {left, expression(next->precedence + 1)});
    }
    return left;
  }

  Term operand() {
    if (++depth_ > deepest_nesting) {
      throw BadInput(fmt::format("it is nested more than {} deep", deepest_nesting));
    }
    const std::string token = take();
    Term term = starts_number(token)                         ? read_number(token)
                : !token.empty() && is_word_letter(token[0]) ? named(token)
                                                             : after_sign(token);
    --depth_;
    return term;
  }

  Term after_sign(const std::string& sign) {
    if (sign == "(") {
      Term inner = expression(1);
      expect(")");
      inner.text = "(" + inner.text + ")";
      inner.in_double = "(" + inner.in_double + ")";
      return inner;
    }
    if (sign == "-" && starts_number(token_)) {
      return read_number(take(), true);
    }
    const Operation* prefix = find_operation(sign, 1);
    if (prefix == nullptr) {
      refuse(sign, "expected a name, a number or '('");
    }
    return apply(*prefix, {operand()});
  }

  Term named(const std::string& name) {
    if (accept("(")) {
      return call(name);
    }
    if (name == "true" || name == "false") {
      return number_term(name == "true", name);
    }
    if (name == "inf") {
      return number_term(std::numeric_limits<double>::infinity(), "__builtin_inf()");
    }
    const auto found = parameters_.find(name);
    if (found == parameters_.end()) {
      if (token_ == "=" || token_ == "." || token_ == ":") {
        refuse(token_, "");
      }
      if (find_operation(name, 0) != nullptr) {
        refuse(name, "it is a function, so it needs its arguments");
      }
      std::vector<std::string> names;
      for (const auto& parameter : parameters_) {
        names.push_back(parameter.first);
      }
      throw BadInput(
          quote(name) + " is not declared" +
          suggest(name, names, "add it to --inputs, --scalars, --indices or --attributes"));
    }
    const Term& term = found->second[part_of(name, found->second.size() == 2)];
    used_.insert(term.in_double);
    return term;
  }

  std::size_t part_of(const std::string& name, bool has_parts) {
    if (accept("[") != has_parts || (has_parts && token_ != "0" && token_ != "1")) {
      throw BadInput(
          has_parts ? fmt::format("{0} has two parts; write {0}[0] or {0}[1]", name)
                    : fmt::format("{0} has no parts; declare it as {0}:halves or {0}:pairs", name));
    }
    const bool is_second = has_parts && take() == "1";
    if (has_parts) {
      expect("]");
    }
    return is_second ? 1 : 0;
  }

  Term call(const std::string& name) {
    if (parameters_.count(name) != 0) {
      throw BadInput(
          fmt::format("{0} is declared as a parameter, so {0}(...) cannot call a function; rename "
                      "the parameter",
                      name));
    }
    const Operation* function = find_operation(name, 0);
    if (function == nullptr) {
      std::vector<std::string> names;
      for (const Operation& operation : operations()) {
        names.emplace_back(operation.name);
      }
      refuse(name, "there is no such function" + suggest(name, names, "the manual lists them"));
    }
    const std::vector<Term> operands = list_up_to(")");
    if (operands.size() != function->operands) {
      throw BadInput(fmt::format("{} takes {} argument{}, but gets {}", name, function->operands,
                                 function->operands == 1 ? "" : "s", operands.size()));
    }
    return apply(*function, operands);
  }

  Term apply(const Operation& operation, const std::vector<Term>& operands) {
    // Each operation copies the text of its operands, so a far longer formula would take minutes.
    if (++operation_count_ >= brctile::detail::formula::max_nodes) {
      throw BadInput(fmt::format("it may have {} terms", operation_count_ - 1));
    }
    if (operation.is_reduction) {
      return applied(operation, operation, {as_row(operands[0], parameters_, used_)});
    }
    const bool negates_bool = operation.name == "~" && is_bool_(operands[0].value);
    return applied(operation, negates_bool ? *find_operation("!", 1) : operation, operands);
  }

  std::string_view rest_;
  std::string token_;
  const Parameters& parameters_;
  const IsBool& is_bool_;
  std::set<std::string>& used_;
  int depth_ = 0;
  int operation_count_ = 0;
};

}  // namespace

Term as_row(Term term, const Parameters& parameters, std::set<std::string>& used) {
  for (const auto& parameter : parameters) {
    if (const Term& any = parameter.second[0]; any.is_row && !term.is_row) {
      used.insert(any.in_double);
      term.in_double = fmt::format("repeated_along({}, {})", any.in_double, term.in_double);
      term.is_row = term.is_double = true;
    }
  }
  return term;
}

std::vector<Term> read_formula(const std::string& text, const Parameters& parameters,
                               const IsBool& is_bool, std::set<std::string>& used) {
  return FormulaReader(text, parameters, is_bool, used).whole_text();
}

}  // namespace cli
