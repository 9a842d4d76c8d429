#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "../../formula/graph.hpp"
#include "../ranges.hpp"
#include "reference.hpp"
#include "samples.hpp"

// A formula's graph, evaluated on the host. It never says what a result should be: only the user's
// reference does. It tells a check where a result is unspecified, and what rounding can do to one.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The value of one node for one element. Integers do not wrap here.
struct Reading {
  enum Kind : std::uint8_t { boolean, integer, floating };
  Exact number = 0;
  Kind kind = integer;
  bool is_unspecified = false;  ///< It depends on an integer division by zero.
};

class FormulaModel {
 public:
  /// How floating operations round: 0 is to double, 1 is to float32, and a higher number stands
  /// for float32 calls that are each off by a few ULP.
  using Rounding = std::uint64_t;

  FormulaModel(const formula::Graph& graph, std::vector<ElementType> inputs,
               const std::vector<Exact>& attributes)
      : graph_(graph), inputs_(std::move(inputs)), constants_(graph.nodes.count) {
    using formula::Op;
    for (int i = 0; i < graph.nodes.count; ++i) {
      const formula::Node& node = graph.nodes.items[i];
      const std::int64_t integer = node.number.integer;
      if (node.op == Op::real || node.op == Op::attribute) {
        constants_[i] = {as_meant(node.op == Op::real ? node.written : attributes[integer]),
                         Reading::floating};
      } else if (node.op == Op::integer || node.op == Op::integer_attribute) {
        constants_[i] = {node.op == Op::integer ? integer : attributes[integer]};
      }
      Sources& sources = sources_.emplace_back();
      sources.inputs = is_input(i) ? only(static_cast<int>(integer)) : 0;
      for (int k = 0; k < node.arity; ++k) {
        sources.inputs |= sources_[node.operands[k]].inputs;
        sources.divisors |= sources_[node.operands[k]].divisors;
      }
      sources.divisors |= is_division(node.op) ? sources_[node.operands[1]].inputs : 0;
    }
  }

  /// The literals and the attributes, and what the formula computes from those alone.
  [[nodiscard]] std::vector<Exact> constants() const {
    const Exact zeros[max_inputs] = {};
    const std::vector<Reading> readings = evaluate(zeros, 0);
    std::vector<Exact> numbers;
    for (int i = 0; i < graph_.nodes.count; ++i) {
      if (graph_.used[i] && sources_[i].inputs == 0) {
        numbers.push_back(readings[i].number);
      }
    }
    return numbers;
  }

  /// Each node's value.
  [[nodiscard]] std::vector<Reading> evaluate(const Exact* arguments, Rounding rounding) const {
    std::vector<Reading> readings(constants_);
    RandomBits random(rounding);
    for (int i = 0; i < graph_.nodes.count; ++i) {
      const formula::Node& node = graph_.nodes.items[i];
      Reading& reading = readings[i];
      if (is_input(i)) {
        const ElementType& type = inputs_[node.number.integer];
        reading = {arguments[node.number.integer], type.is_floating() ? Reading::floating
                                                   : type.dtype == DType::boolean
                                                       ? Reading::boolean
                                                       : Reading::integer};
      } else if (node.arity != 0) {
        reading = apply(node, readings);
      }
      if (reading.kind == Reading::floating) {
        const int error =
            rounding > 1 && node.arity != 0 ? static_cast<int>(random.next() % 9) - 4 : 0;
        reading.number =
            rounded(reading.number, rounding, is_approximated(node.op) ? 16 * error : error);
      }
    }
    return readings;
  }

  [[nodiscard]] Reading result(const std::vector<Reading>& readings, std::size_t output) const {
    return readings[graph_.results[output]];
  }

  [[nodiscard]] bool is_floating(std::size_t output) const {
    const Exact zeros[max_inputs] = {};
    return result(evaluate(zeros, 0), output).kind == Reading::floating;
  }

  [[nodiscard]] bool divides_integers() const {
    const Exact zeros[max_inputs] = {};
    const std::vector<Reading> readings = evaluate(zeros, 0);
    return any_node([&](const formula::Node& node) { return is_integer_division(node, readings); });
  }

  /// Whether the lowest int32 or int64 is divided by -1, which C++ leaves undefined.
  [[nodiscard]] bool overflows_division(const std::vector<Reading>& readings) const {
    return any_node([&](const formula::Node& node) {
      const Exact dividend = readings[node.operands[0]].number;
      return is_integer_division(node, readings) &&
             same_exact(readings[node.operands[1]].number, -1) &&
             (same_exact(dividend, -0x1p31L) || same_exact(dividend, -0x1p63L));
    });
  }

  [[nodiscard]] bool has_division(std::size_t output) const {
    return sources_[graph_.results[output]].divisors != 0;
  }

  /// Whether a `where` avoids a division, or replaces its divisor, by a test of the dividend alone.
  /// That is nearly always a guard that was meant for the divisor.
  [[nodiscard]] bool guards_a_dividend() const {
    return any_node([&](const formula::Node& node) {
      const formula::Node& choice =
          is_division(node.op) ? graph_.nodes.items[node.operands[1]] : node;
      if (choice.op != formula::Op::where) {
        return false;
      }
      const InputSet tested = sources_[choice.operands[0]].inputs;
      const Sources& a = sources_[choice.operands[1]];
      const Sources& b = sources_[choice.operands[2]];
      if (is_division(node.op)) {
        return (tested & sources_[node.operands[0]].inputs) != 0 &&
               (tested & (a.inputs | b.inputs)) == 0;
      }
      const Sources& dividing = a.divisors != 0 ? a : b;
      return (a.divisors != 0) != (b.divisors != 0) && (tested & dividing.inputs) != 0 &&
             (tested & dividing.divisors) == 0;
    });
  }

 private:
  /// The inputs that a node depends on, and those that it depends on through a divisor.
  struct Sources {
    InputSet inputs = 0;
    InputSet divisors = 0;
  };

  /// The functions that a kernel builds from many calls.
  static bool is_approximated(formula::Op op) {
    return op == formula::Op::erf || op == formula::Op::tanh || op == formula::Op::pow;
  }

  /// A float such as 0.1F stands for the decimal number that the user typed.
  static Exact as_meant(Exact written) {
    const double decimal = std::strtod(number_text(written, 6).c_str(), nullptr);
    return same_exact(static_cast<float>(decimal), written) ? decimal : written;
  }

  /// A result that float32 holds exactly gets no `error`, so an exact tie stays one.
  static Exact rounded(Exact number, Rounding rounding, int error) {
    if (rounding == 0) {
      return static_cast<double>(number);
    }
    const auto single = static_cast<float>(number);
    return same_exact(single, number) ? single : static_cast<float>(single * (1 + error * 0x1p-24));
  }

  static bool is_division(formula::Op op) {
    return op == formula::Op::fmod || op == formula::Op::floor_divide ||
           op == formula::Op::trunc_divide;
  }

  static bool is_integer_division(const formula::Node& node, const std::vector<Reading>& readings) {
    return is_division(node.op) && readings[node.operands[0]].kind != Reading::floating &&
           readings[node.operands[1]].kind != Reading::floating;
  }

  static std::uint64_t bits_of(Exact integer) {
    return std::isfinite(integer) ? static_cast<std::uint64_t>(
                                        std::fmod(std::fmod(integer, 0x1p64L) + 0x1p64L, 0x1p64L))
                                  : 0;
  }

  /// `kind` is the wider of the operands' kinds.
  static Reading compute(formula::Op op, Exact a, Exact b, Reading::Kind kind) {
    using formula::Op;
    const auto truth = [](bool holds) { return Reading{holds ? 1.0L : 0.0L, Reading::boolean}; };
    const auto real = [](Exact number) { return Reading{number, Reading::floating}; };
    const auto same_kind = [=](Exact number) { return Reading{number, kind}; };
    const auto bits = [=](std::uint64_t pattern) {
      return same_kind(static_cast<std::int64_t>(pattern));
    };
    const auto is_true = [](Exact number) { return !same_exact(number, 0); };
    // clang-format off
    switch (op) {
      case Op::add: return same_kind(a + b);
      case Op::subtract: return same_kind(a - b);
      case Op::multiply: return same_kind(a * b);
      case Op::negate: return same_kind(-a);
      case Op::abs: return same_kind(std::fabs(a));
      case Op::floor: return same_kind(std::floor(a));
      case Op::ceil: return same_kind(std::ceil(a));
      case Op::trunc: return same_kind(std::trunc(a));
      case Op::minimum: return same_kind(b < a || std::isnan(b) ? b : a);
      case Op::maximum: return same_kind(a < b || std::isnan(b) ? b : a);
      case Op::pow: return same_kind(std::pow(a, b));
      case Op::fmod: return same_kind(std::fmod(a, b));
      case Op::floor_divide: return same_kind(std::floor(a / b));
      case Op::trunc_divide: return same_kind(std::trunc(a / b));
      case Op::less: return truth(a < b);
      case Op::less_equal: return truth(a <= b);
      case Op::equal: return truth(sim::detail::equal(a, b));
      case Op::not_equal: return truth(!sim::detail::equal(a, b));
      case Op::logical_and: return truth(is_true(a) && is_true(b));
      case Op::logical_or: return truth(is_true(a) || is_true(b));
      case Op::logical_not: return truth(!is_true(a));
      case Op::bit_and: return bits(bits_of(a) & bits_of(b));
      case Op::bit_or: return bits(bits_of(a) | bits_of(b));
      case Op::bit_xor: return bits(bits_of(a) ^ bits_of(b));
      case Op::bit_not: return kind == Reading::boolean ? truth(!is_true(a)) : bits(~bits_of(a));
      case Op::divide: return real(a / b);
      case Op::sqrt: return real(std::sqrt(a));
      case Op::exp: return real(std::exp(a));
      case Op::log: return real(std::log(a));
      case Op::erf: return real(std::erf(a));
      case Op::tanh: return real(std::tanh(a));
      case Op::sigmoid: return real(1 / (1 + std::exp(-a)));
      default: return real(std::nanl(""));  // An unknown operation excuses no result.
    }
    // clang-format on
  }

  static Reading apply(const formula::Node& node, const std::vector<Reading>& readings) {
    const bool chooses = node.op == formula::Op::where;
    Reading a = readings[node.operands[chooses ? 1 : 0]];
    Reading b = readings[node.operands[node.arity - 1]];
    const Reading::Kind kind = std::max(a.kind, b.kind);
    // An integer that loses digits on its way into float32 is a fault of the formula, and not a
    // rounding error. So it loses them in every evaluation.
    for (Reading* operand : {&a, &b}) {
      if (operand->kind != Reading::floating &&
          (kind == Reading::floating || node.op == formula::Op::divide)) {
        operand->number = static_cast<float>(operand->number);
      }
    }
    if (chooses) {
      const Reading& condition = readings[node.operands[0]];
      const Reading& chosen = same_exact(condition.number, 0) ? b : a;
      return {chosen.number, kind, condition.is_unspecified || chosen.is_unspecified};
    }
    Reading reading = compute(node.op, a.number, b.number, kind);
    reading.is_unspecified = a.is_unspecified || b.is_unspecified ||
                             (is_integer_division(node, readings) && same_exact(b.number, 0));
    return reading;
  }

  [[nodiscard]] bool is_input(int index) const {
    const formula::Op op = graph_.nodes.items[index].op;
    return op == formula::Op::input || op == formula::Op::scalar;
  }

  template <class Test>
  [[nodiscard]] bool any_node(Test test) const {
    for (int i = 0; i < graph_.nodes.count; ++i) {
      if (graph_.used[i] && test(graph_.nodes.items[i])) {
        return true;
      }
    }
    return false;
  }

  const formula::Graph& graph_;
  std::vector<ElementType> inputs_;
  // By node.
  std::vector<Reading> constants_;
  std::vector<Sources> sources_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
