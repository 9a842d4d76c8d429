#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <vector>

#include "../formula/passes/type.hpp"
#include "interpreter.hpp"
#include "subject.hpp"

// A formula on the host: bit for bit as a kernel has to compute it, and with its floats in double.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A value of the formula in double.
struct Evaluated {
  Exact number = 0;
  bool is_constant = false;  ///< Whether it is one that may be a rounded form of another number.
  Exact rounding = 0;        ///< How far the last few roundings in float32 can have moved it.
  /// It rests on what the manual leaves open: the sign of a NaN, the larger of 0 and -0, or an
  /// angle out of range.
  bool is_open = false;
  bool has_overflowed = false;  ///< It comes from a number that is too large for float32.
  /// It comes from a reduction whose result is so small that float32 has lost its digits.
  bool has_vanished = false;
};

/// A number that is within its rounding of a step, as of `floor` or `<`, may fall on either side.
/// Each field is -1, 0 or 1, and says to which side an evaluation leans.
struct Lean {
  int at_steps = 0;
  int of_constants = 0;  ///< In arithmetic, by the last digit that float32 has of a constant.
  int node = 0;          ///< If not 0, only this node's step leans.

  Lean operator-() const { return {-at_steps, -of_constants, node}; }
};

class FormulaModel {
 public:
  /// By node, the value of each literal and attribute.
  using Constants = std::vector<Exact>;

  /// `types` has the type of each operand, and a formula takes them all.
  FormulaModel(const formula::Written& written, const Specification& types,
               const std::vector<Exact>& attributes) {
    const auto type_of = [](const ElementType& type) { return formula::type_for(type.dtype); };
    std::transform(types.inputs.begin(), types.inputs.end(), types_.inputs, type_of);
    std::transform(types.outputs.begin(), types.outputs.end(), types_.outputs, type_of);
    computed_ = std::make_shared<formula::Graph>(type_pass(written, types_));
    written_ = std::make_shared<formula::Graph>(
        type_pass(written, types_, formula::FloatTerms::as_written));
    std::copy(attributes.begin(), attributes.end(), attributes_.attributes);
    for (int id = 1; id < written_->count; ++id) {
      const formula::Node& node = written_->nodes[id];
      const bool is_rounded = written_->results[0] == id && !is_float(types_.outputs[0]);
      if (is_rounded || node.type == formula::boolean ||
          has_trait(node.op, formula::keeps_integers)) {
        steps_.push_back(id);
      }
    }
    for (const auto of_attribute : {as_float32, as_given, as_decimal}) {
      for (const auto of_literal : {as_given, as_float32, as_decimal}) {
        add_reading(of_attribute, of_literal);
      }
    }
  }

  [[nodiscard]] const formula::Graph& graph() const { return *written_; }
  [[nodiscard]] const formula::ElementTypes& types() const { return types_; }
  [[nodiscard]] bool is_floating(std::size_t output) const {
    return is_float(written_->nodes[written_->results[output]].type);
  }

  /// A reference may have 0.1 where the formula has 0.1F, or the other way round. These are the
  /// ways to read the constants that differ.
  [[nodiscard]] const std::vector<Constants>& readings() const { return readings_; }

  /// The constants, and what the formula computes from those alone.
  [[nodiscard]] std::vector<Exact> bounds(const Constants& constants) const {
    const Exact zeros[max_inputs] = {};
    const std::vector<Evaluated> terms = terms_for({zeros}, constants)[0];
    std::vector<bool> varies(terms.size());
    std::vector<Exact> numbers;
    for (int id = 1; id < written_->count; ++id) {
      const formula::Node& node = written_->nodes[id];
      varies[id] = formula::is_input_source(node.op) || node.op == formula::Op::row_length ||
                   varies[node.operands[0]] || varies[node.operands[1]] || varies[node.operands[2]];
      if (!varies[id]) {
        numbers.push_back(terms[id].number);
      }
      if (node.op == formula::Op::round) {  // Only at a tie do the ways of rounding differ.
        numbers.insert(numbers.end(), {0.5, 1.5, 2.5});
      }
    }
    return numbers;
  }

  /// For each element of the row, what a kernel has to write to each output.
  [[nodiscard]] std::vector<std::array<Bits, max_outputs>> bits(RowArguments row) const {
    std::vector<Arguments> given(row.length, attributes_);
    const Exact* number = row.numbers;
    for (Arguments& element : given) {
      for (const int i : below(computed_->inputs)) {
        element.inputs[i] = bits_for(*number++, types_.inputs[i]);
      }
    }
    std::vector<std::array<Bits, max_outputs>> outputs;
    for (const std::vector<Bits>& values : interpret_row(*computed_, given)) {
      std::array<Bits, max_outputs>& of_element = outputs.emplace_back();
      for (const int i : below(computed_->outputs)) {
        of_element[i] = values[computed_->results[i]];
      }
    }
    return outputs;
  }

  /// The values in double.
  [[nodiscard]] RowTerms<Evaluated> terms_for(RowArguments row, const Constants& constants,
                                              Lean lean = {}) const {
    const auto lean_at = [&](int id) { return lean.node == 0 || lean.node == id ? lean : Lean{}; };
    const auto compute = [&](int id, std::int64_t element,
                             const std::vector<Evaluated>& terms) -> Evaluated {
      const formula::Node& node = written_->nodes[id];
      if (formula::is_input_source(node.op)) {
        return {row.numbers[element * written_->inputs + node.integer]};
      }
      if (node.op == formula::Op::row_length) {
        return {static_cast<Exact>(row.length)};
      }
      if (node.operands[0] == 0) {
        return {constants[id], node.type == formula::float32 && !is_short(constants[id])};
      }
      return operation(node, terms, lean_at(id));
    };
    const auto reduce = [&](int id, const std::vector<Evaluated>& operands) {
      return reduction(written_->nodes[id].op, operands, lean_at(id));
    };
    return walk_row<Evaluated>(*written_, row.length, compute, reduce);
  }

  /// Each of these, and its opposite, gives a result that is as right as the plain one.
  [[nodiscard]] std::vector<Lean> leans() const {
    std::vector<Lean> all{{0, 1}, {1}};
    for (const int id : steps_) {
      all.push_back({1, 0, id});
    }
    return all;
  }

  /// The whole number that each of `steps_` gives.
  [[nodiscard]] std::vector<Exact> outcomes(const Exact* arguments,
                                            const Constants& constants) const {
    const RowTerms<Evaluated> row = terms_for({arguments}, constants);
    const std::vector<Evaluated>& terms = row[0];
    std::vector<Exact> values;
    for (const int id : steps_) {
      values.push_back(std::isnan(terms[id].number) ? 0 : std::nearbyint(terms[id].number));
    }
    return values;
  }

  /// One output, before it is converted to its type. For an integer type, that is a step too.
  [[nodiscard]] Evaluated result(const std::vector<Evaluated>& terms, std::size_t output,
                                 Lean lean = {}) const {
    Evaluated term = terms[written_->results[output]];
    if (!is_float(types_.outputs[output]) || is_float8(types_.outputs[output])) {
      term.number += lean.at_steps * term.rounding;
    }
    return term;
  }

  /// For a row of one element.
  [[nodiscard]] Evaluated result(const Exact* arguments, std::size_t output,
                                 const Constants& constants) const {
    return result(terms_for({arguments}, constants)[0], output);
  }

 private:
  static Exact as_given(Exact number) { return number; }
  static Exact as_float32(Exact number) { return formula::to_float(number); }
  static Exact as_decimal(Exact number) {
    const double decimal = std::strtod(number_text(number, 6).c_str(), nullptr);
    return same_exact(formula::to_float(decimal), number) ? decimal : number;
  }

  static bool is_float32(Exact number) { return same_exact(as_float32(number), number); }
  static Exact mantissa_of(Exact number) {
    int exponent = 0;
    return std::fabs(std::frexp(static_cast<double>(number), &exponent));
  }

  /// Whether a constant has so few digits that it is no rounded form of another number.
  static bool is_short(Exact number) {
    const Exact digits = mantissa_of(number) * 0x1p16L;
    return same_exact(digits, std::trunc(digits)) || same_exact(number, std::trunc(number));
  }

  void add_reading(Exact (*of_attribute)(Exact), Exact (*of_literal)(Exact)) {
    Constants constants(written_->count);
    for (int id = 1; id < written_->count; ++id) {
      const formula::Node& node = written_->nodes[id];
      if (node.op == formula::Op::real) {
        constants[id] = of_literal(node.real);
      } else if (node.op == formula::Op::attribute) {
        constants[id] = of_attribute(attributes_.attributes[node.integer]);
      } else if (node.op == formula::Op::integer || node.op == formula::Op::integer_attribute) {
        constants[id] = number_in(interpret_leaf(node, attributes_), node.type);
      }
    }
    const auto is_same = [&](const Constants& other) {
      return std::equal(other.begin(), other.end(), constants.begin(), same_exact);
    };
    if (std::none_of(readings_.begin(), readings_.end(), is_same)) {
      readings_.push_back(constants);
    }
  }

  [[nodiscard]] Evaluated operation(const formula::Node& node, const std::vector<Evaluated>& terms,
                                    Lean lean) const {
    using formula::Op;
    const Evaluated& a = terms[node.operands[0]];
    const Evaluated& b = terms[node.operands[node.operands[1] != 0 ? 1 : 0]];
    const formula::Type from = written_->nodes[node.operands[0]].type;
    Evaluated term;
    if (node.op == Op::where) {
      term = same_exact(a.number, 0) ? terms[node.operands[2]] : b;
    } else if (from == formula::float32) {
      term = floating_operation(node, a, b, lean);
    } else {
      term.number = typed_operation(node, from, a.number, b.number);
    }
    const bool needs_b = node.op != Op::where;
    term.has_vanished |= a.has_vanished || (needs_b && b.has_vanished);
    term.has_overflowed |= a.has_overflowed || (needs_b && b.has_overflowed) ||
                           (std::fabs(term.number) > 0x1p128L && !term.has_vanished);
    term.is_open |= a.is_open || (needs_b && b.is_open);
    return term;
  }

  static Evaluated reduction(formula::Op op, const std::vector<Evaluated>& operands, Lean lean) {
    const formula::Node join = formula::make_node(joining(op), formula::float32);
    Evaluated term = joined_in_pairs(operands, [&](const Evaluated& a, const Evaluated& b) {
      return floating_operation(join, a, b, lean);
    });
    const bool chooses_a_zero = op != formula::Op::row_sum && same_exact(term.number, 0);
    for (const Evaluated& each : operands) {
      const bool is_other_zero = chooses_a_zero && same_exact(each.number, 0) &&
                                 std::signbit(each.number) != std::signbit(term.number);
      term.is_open |= each.is_open || is_other_zero;
      term.has_overflowed |= each.has_overflowed;
      term.has_vanished |= each.has_vanished;
    }
    // The functions state their errors for results from this size on.
    term.has_vanished |= std::isnormal(term.number) && std::fabs(term.number) < 1e-30L;
    term.has_overflowed |= std::fabs(term.number) > 0x1p128L;
    return term;
  }

  static Exact typed_operation(const formula::Node& node, formula::Type from, Exact a, Exact b) {
    return number_in(
        interpret_operation(node.op, from, node.type, bits_for(a, from), bits_for(b, from), 0),
        node.type);
  }

  static Evaluated floating_operation(const formula::Node& node, const Evaluated& a,
                                      const Evaluated& b, Lean lean) {
    using formula::Op;
    const formula::Typing typing = formula::primitive_of[node.op].typing;
    if (typing == formula::Typing::comparison) {
      return {meaning_of(node.op, a.number + lean.at_steps * (a.rounding + b.rounding), b.number)};
    }
    if (node.op == Op::rounding_cast) {  // A reference may compare with the number as it is.
      const formula::Type type = formula::type_for(static_cast<DType>(node.integer));
      return lean.at_steps > 0 ? a : Evaluated{as_compared_with(type, formula::to_float(a.number))};
    }
    if (typing == formula::Typing::stated || has_trait(node.op, formula::keeps_integers)) {
      const Exact moved = lean.at_steps == 0 ? a.number : a.number + lean.at_steps * a.rounding;
      Evaluated term{typing == formula::Typing::stated
                         ? typed_operation(node, formula::float32, moved, 0)
                         : meaning_of(node.op, moved, 0)};
      term.is_open = node.op == Op::bit_cast && std::isnan(moved);
      return term;
    }
    if (has_trait(node.op, formula::never_rounds)) {
      const Exact number = meaning_of(node.op, a.number, b.number);
      Evaluated term = same_exact(std::fabs(number), std::fabs(a.number)) ? a : b;
      term.number = number;
      term.is_open = same_exact(a.number, b.number) && same_exact(number, 0) &&
                     std::signbit(a.number) != std::signbit(b.number);
      return term;
    }
    return arithmetic(node, a, b, lean);
  }

  static Evaluated arithmetic(const formula::Node& node, const Evaluated& a, const Evaluated& b,
                              Lean lean) {
    const auto leaning = [&](const Evaluated& term) {
      return term.is_constant ? term.number * (1 + lean.of_constants * 0x1p-23L) : term.number;
    };
    const auto is_exact = [](const Evaluated& term) {
      return !(term.rounding > 0) && (!term.is_constant || is_float32(term.number));
    };
    const formula::Function* function = node.function;
    const bool has_exact_operands = is_exact(a) && is_exact(b);
    Exact x = leaning(a);
    if (lean.at_steps != 0 && calls(node, formula::has_steps) &&
        (!has_exact_operands || b.is_constant)) {
      x += lean.at_steps * std::max(a.rounding, rounding_of(x));
    }
    Evaluated term{static_cast<double>(function != nullptr ? function->meaning(x, leaning(b), 0)
                                                           : meaning_of(node.op, x, leaning(b)))};
    // An input that lies between two floats stands for itself, also if it is only scaled by 2.
    const Exact digits = mantissa_of(term.number);
    const bool keeps_digits =
        same_exact(digits, mantissa_of(a.number)) || same_exact(digits, mantissa_of(b.number));
    term.rounding = has_exact_operands && (is_float32(term.number) || keeps_digits)
                        ? 0
                        : rounding_of(term.number);
    if (node.op == formula::Op::add || node.op == formula::Op::subtract) {
      term.rounding += a.rounding + b.rounding;
    }
    const bool is_out_of_range =
        function != nullptr && std::fabs(x) > function->range && std::isfinite(x);
    term.is_open = is_out_of_range || (calls(node, formula::reads_sign) && std::isnan(b.number));
    return term;
  }

  static Exact rounding_of(Exact number) {
    return std::isfinite(number) ? 0x1p-21L * std::fabs(number) : 0;
  }

  formula::ElementTypes types_;
  Arguments attributes_;
  std::shared_ptr<const formula::Graph> computed_;
  std::shared_ptr<const formula::Graph> written_;
  std::vector<Constants> readings_;
  std::vector<int> steps_;  ///< Comparisons, roundings, and a result that its output rounds.
};

}  // namespace detail
BRCTILE_END_NAMESPACE
