#include "formula_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <brctile/formula/record.hpp>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "../text.hpp"
#include "names.hpp"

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
    {"=", "write == to compare. A local name stands first, as in: s = x + y; s * s"},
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
    const std::string text = sign + (keeps_hex ? token : std::to_string(whole));
    return number_term(is_negative ? -whole : whole, text, text);
  }
  const std::string digits =
      (token.back() | 0x20) == 'f' ? token.substr(0, token.size() - 1) : token;
  const double real = std::strtod(digits.c_str(), &rest);
  require_number(rest, errno == 0 && !std::isinf(brctile::detail::formula::to_float(real)));
  return number_term(is_negative ? -real : real, sign + digits, sign + digits);
}

const Operation* find_operation(std::string_view name, std::size_t operands) {
  const auto found = std::find_if(operations().begin(), operations().end(), [&](const auto& each) {
    return each.name == name && (operands == 0 || each.operands == operands);
  });
  return found == operations().end() ? nullptr : &*found;
}

class FormulaReader {
 public:
  FormulaReader(std::string_view text, const Parameters& parameters, const TypeOf& type_of)
      : rest_(text), parameters_(parameters), type_of_(type_of) {
    take();
  }

  /// The results may stand in braces, as they do in C++.
  FormulaText whole_text() {
    while (!token_.empty() && is_word_letter(token_[0]) && token_after(1) == "=") {
      read_local();
    }
    read_.results = accept("{") ? list_up_to("}") : list_up_to("");
    expect("");
    for (const auto& local : locals_) {
      if (used_locals_.count(local.first) == 0) {
        throw BadInput("the local name " + quote(local.first) + " is never used");
      }
    }
    return read_;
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

  [[nodiscard]] std::string token_after(int count) const {
    FormulaReader ahead(rest_, parameters_, type_of_);
    while (--count > 0) {
      ahead.take();
    }
    return ahead.token_;
  }

  /// A constant, or the parts of a tensor, needs no statement. Its text takes the name's place.
  void read_local() {
    const std::string name = take();
    take();
    require_parameter_name(name);
    if (find(name) != nullptr || is_part_name(name)) {
      throw BadInput(quote(name) + " is already declared; give the local name another");
    }
    const Parameter* source = find(token_);
    const bool names_parts = source != nullptr && source->parts.size() == 2 &&
                             token_after(source->is_table ? 4 : 1) == ";";
    Parameter local{names_parts ? parts_of(take()) : std::vector<Term>{expression(1)}};
    if (token_.empty() || token_ == ",") {
      throw BadInput(
          "a local name needs a ';' and then the results. For a result, write only the right side, "
          "and name it with --outputs");
    }
    expect(";");
    if (Term& term = local.parts[0]; term.is_constant) {
      term = in_parentheses(term);
    } else if (!names_parts) {
      read_.locals.push_back({name, term});
      term.text = term.in_double = term.in_torch = name;
      term.is_comparison = false;
    }
    locals_.emplace(name, local);
  }

  [[nodiscard]] bool is_part_name(const std::string& name) const {
    return std::any_of(parameters_.begin(), parameters_.end(), [&](const auto& parameter) {
      const std::vector<Term>& parts = parameter.second.parts;
      return parts.front().in_double == name || parts.back().in_double == name;
    });
  }

  [[nodiscard]] const Parameter* find(const std::string& name) const {
    const Parameters& names = locals_.count(name) != 0 ? locals_ : parameters_;
    const auto found = names.find(name);
    return found == names.end() ? nullptr : &found->second;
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
      const Term inner = expression(1);
      expect(")");
      return in_parentheses(inner);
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
      return number_term(name == "true", name, name == "true" ? "True" : "False");
    }
    if (name == "inf") {
      return number_term(std::numeric_limits<double>::infinity(), "__builtin_inf()", "torch.inf");
    }
    if (find(name) == nullptr) {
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
    const std::vector<Term> parts = parts_of(name);
    const Term& term = parts[part_of(name, parts.size() == 2)];
    read_.used.insert(term.in_double);
    return term;
  }

  /// For a table, it also reads the index in brackets.
  std::vector<Term> parts_of(const std::string& name) {
    used_locals_.insert(name);
    Parameter parameter = *find(name);
    if (!parameter.is_table) {
      return parameter.parts;
    }
    const std::string index = accept("[") ? take() : "";
    if (find(index) == nullptr || !find(index)->is_index || !accept("]")) {
      throw BadInput(fmt::format(
          "{0} is a table; write {0}[position], and declare position:index in --inputs", name));
    }
    if (read_.lookups.emplace(name, index).first->second != index) {
      throw BadInput(fmt::format("{} has two indices; declare one table for each", name));
    }
    for (Term& part : parameter.parts) {
      part.text.insert(name.size(), "[" + index + "]");
    }
    return parameter.parts;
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
    if (find(name) != nullptr) {
      throw BadInput(
          fmt::format("{0} is declared as a parameter or a local name, so {0}(...) cannot call a "
                      "function; rename it",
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
      return applied(operation, {as_row(operands[0], parameters_, read_.used)}, type_of_);
    }
    return applied(operation, operands, type_of_);
  }

  std::string_view rest_;
  std::string token_;
  const Parameters& parameters_;
  const TypeOf& type_of_;
  Parameters locals_;
  std::set<std::string> used_locals_;
  FormulaText read_;
  int depth_ = 0;
  int operation_count_ = 0;
};

}  // namespace

Term as_row(Term term, const Parameters& parameters, std::set<std::string>& used) {
  for (const auto& parameter : parameters) {
    const Term& any = parameter.second.parts[0];
    if (any.is_row && !term.is_row) {
      used.insert(any.in_double);
      term.in_double = fmt::format("repeated_along({}, {})", any.in_double, term.in_double);
      term.is_row = term.is_double = true;
    }
    if (any.is_whole && !term.is_whole) {
      term.in_torch = fmt::format("expanded({}, {})", term.in_torch, any.in_torch);
      term.is_whole = true;
    }
  }
  return term;
}

FormulaText read_formula(const std::string& text, const Parameters& parameters,
                         const TypeOf& type_of) {
  return FormulaReader(text, parameters, type_of).whole_text();
}

}  // namespace cli
