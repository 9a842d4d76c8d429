#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "../formula/math/angles.hpp"
#include "../formula/math/division.hpp"
#include "../formula/passes/own_type.hpp"
#include "../planner/ranges.hpp"
#include "interpreter.hpp"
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

  FormulaModel(const formula::Written& graph, const Specification& types,
               const std::vector<Exact>& attributes)
      : graph_(graph),
        own_(graph, formula_types(types)),
        live_(graph, own_),
        inputs_(types.inputs),
        constants_(graph.count) {
    using formula::Op;
    for (int i = 0; i < graph.count; ++i) {
      const formula::Node& node = graph.nodes[i];
      const std::int64_t integer = node.integer;
      if (node.op == Op::real || node.op == Op::attribute) {
        constants_[i] = {as_meant(node.op == Op::real ? node.real : attributes[integer]),
                         Reading::floating};
      } else if (node.op == Op::integer || node.op == Op::integer_attribute) {
        constants_[i] = {node.op == Op::integer ? integer : attributes[integer]};
      }
      Sources& sources = sources_.emplace_back();
      sources.inputs = formula::is_input_source(node.op) ? only(static_cast<int>(integer)) : 0;
      for (formula::Id operand : node.operands) {
        operand = own_.chosen(node) != 0 ? own_.chosen(node) : operand;
        sources.inputs |= sources_[operand].inputs;
        sources.divisors |= sources_[operand].divisors;
      }
      sources.divisors |= is_division(node) ? sources_[node.operands[1]].inputs : 0;
    }
  }

  /// The literals and the attributes, and what the formula computes from those alone.
  [[nodiscard]] std::vector<Exact> constants() const {
    const Exact zeros[max_inputs] = {};
    const std::vector<Reading> readings = evaluate(zeros, 0);
    std::vector<Exact> numbers;
    for (int i = 1; i < graph_.count; ++i) {
      if (live_[i] && sources_[i].inputs == 0) {
        numbers.push_back(readings[i].number);
      }
    }
    // Only at a tie do the ways of rounding differ.
    if (any_node([](const formula::Node& node) { return node.op == formula::Op::round; })) {
      numbers.insert(numbers.end(), {0.5, 1.5, 2.5});
    }
    return numbers;
  }

  /// Each node's value.
  [[nodiscard]] std::vector<Reading> evaluate(const Exact* arguments, Rounding rounding) const {
    std::vector<Reading> readings(constants_);
    RandomBits random(rounding);
    for (int i = 1; i < graph_.count; ++i) {
      const formula::Node& node = graph_.nodes[i];
      Reading& reading = readings[i];
      if (formula::is_input_source(node.op)) {
        const ElementType& type = inputs_[node.integer];
        reading = {arguments[node.integer], type.is_floating()             ? Reading::floating
                                            : type.dtype == DType::boolean ? Reading::boolean
                                                                           : Reading::integer};
      } else if (own_.chosen(node) != 0) {
        reading = readings[own_.chosen(node)];
      } else if (formula::primitive_of[node.op].typing == formula::Typing::stated) {
        reading = cast(node, readings[node.operands[0]]);
      } else if (node.operands[0] != 0) {
        reading = apply(node, readings);
      }
      if (reading.kind == Reading::floating) {
        const int error =
            rounding > 1 && node.operands[0] != 0 ? static_cast<int>(random.next() % 9) - 4 : 0;
        reading.number = rounded(reading.number, rounding,
                                 node.op == formula::Op::function ? 16 * error : error);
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

  /// Whether sin, cos or tan gets an angle for which the manual promises no digits.
  [[nodiscard]] bool has_too_large_angle(const Exact* arguments) const {
    const std::vector<Reading> readings = evaluate(arguments, 0);
    return any_node([&](const formula::Node& node) {
      const Exact angle = std::fabs(readings[node.operands[0]].number);
      return (node.function == &formula::sin_function || node.function == &formula::cos_function ||
              node.function == &formula::tan_function) &&
             angle > 0x1p20L && std::isfinite(angle);
    });
  }

  [[nodiscard]] bool has_division(std::size_t output) const {
    return sources_[graph_.results[output]].divisors != 0;
  }

  /// Whether a `where` avoids a division, or replaces its divisor, by a test of the dividend alone.
  /// That is nearly always a guard that was meant for the divisor.
  [[nodiscard]] bool guards_a_dividend() const {
    return any_node([&](const formula::Node& node) {
      const formula::Node& choice = is_division(node) ? graph_.nodes[node.operands[1]] : node;
      if (choice.op != formula::Op::where) {
        return false;
      }
      const InputSet tested = sources_[choice.operands[0]].inputs;
      const Sources& a = sources_[choice.operands[1]];
      const Sources& b = sources_[choice.operands[2]];
      if (is_division(node)) {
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

  static formula::ElementTypes formula_types(const Specification& types) {
    const auto type_of = [](const ElementType& type) { return formula::type_for(type.dtype); };
    formula::ElementTypes result;
    std::transform(types.inputs.begin(), types.inputs.end(), result.inputs, type_of);
    std::transform(types.outputs.begin(), types.outputs.end(), result.outputs, type_of);
    return result;
  }

  [[nodiscard]] Reading cast(const formula::Node& node, const Reading& operand) const {
    const formula::Type to = node.type;
    const formula::Type own = own_[node.operands[0]].type;
    const bool is_floating = operand.kind == Reading::floating;
    const formula::Type from =
        !is_floating ? (operand.number < 0 ? formula::int64 : formula::uint64)
        : node.op == formula::Op::bit_cast && own.bytes == to.bytes ? own
                                                                    : formula::float32;
    if (to.kind == formula::Kind::other) {  // It is refused, or `if_floating` leaves it out.
      return operand;
    }
    const Bits bits = interpret_operation(node.op, from, to, bits_for(operand.number, from), 0, 0);
    return {number_in(bits, to),
            is_float(to)   ? Reading::floating
            : is_truth(to) ? Reading::boolean
                           : Reading::integer,
            operand.is_unspecified};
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

  static bool is_division(const formula::Node& node) {
    return node.function == &formula::fmod_function ||
           node.function == &formula::fast_fmod_function ||
           node.function == &formula::remainder_function ||
           node.function == &formula::floor_divide_function ||
           node.function == &formula::trunc_divide_function;
  }

  static bool gives_float(const formula::Node& node) {
    return formula::primitive_of[node.op].typing == formula::Typing::real ||
           (node.function != nullptr && !node.function->takes_integers);
  }

  static bool is_integer_division(const formula::Node& node, const std::vector<Reading>& readings) {
    return is_division(node) && readings[node.operands[0]].kind != Reading::floating &&
           readings[node.operands[1]].kind != Reading::floating;
  }

  /// `kind` is the wider of the operands' kinds.
  static Reading compute(const formula::Node& node, Exact a, Exact b, Reading::Kind kind) {
    const formula::Primitive& primitive = formula::primitive_of[node.op];
    const bool gives_truth = primitive.typing == formula::Typing::comparison ||
                             primitive.typing == formula::Typing::logical;
    if (node.op == formula::Op::bit_not && kind == Reading::boolean) {
      return {1 - a, kind};
    }
    return {node.function != nullptr ? node.function->meaning(a, b) : meaning_of(node.op, a, b),
            gives_truth         ? Reading::boolean
            : gives_float(node) ? Reading::floating
                                : kind};
  }

  static Reading apply(const formula::Node& node, const std::vector<Reading>& readings) {
    const bool chooses = node.op == formula::Op::where;
    Reading a = readings[node.operands[chooses ? 1 : 0]];
    Reading b = readings[node.operands[chooses ? 2 : node.operands[1] != 0 ? 1 : 0]];
    const Reading::Kind kind = std::max(a.kind, b.kind);
    // An integer that loses digits on its way into float32 is a fault of the formula, and not a
    // rounding error. So it loses them in every evaluation.
    for (Reading* operand : {&a, &b}) {
      if (operand->kind != Reading::floating && (kind == Reading::floating || gives_float(node))) {
        operand->number = static_cast<float>(operand->number);
      }
    }
    if (chooses) {
      const Reading& condition = readings[node.operands[0]];
      const Reading& chosen = same_exact(condition.number, 0) ? b : a;
      return {chosen.number, kind, condition.is_unspecified || chosen.is_unspecified};
    }
    Reading reading = compute(node, a.number, b.number, kind);
    reading.is_unspecified = a.is_unspecified || b.is_unspecified ||
                             (is_integer_division(node, readings) && same_exact(b.number, 0));
    return reading;
  }

  template <class Test>
  [[nodiscard]] bool any_node(Test test) const {
    for (int i = 1; i < graph_.count; ++i) {
      if (live_[i] && test(graph_.nodes[i])) {
        return true;
      }
    }
    return false;
  }

  const formula::Written& graph_;
  formula::OwnTypes own_;
  formula::Live live_;
  std::vector<ElementType> inputs_;
  // By node.
  std::vector<Reading> constants_;
  std::vector<Sources> sources_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
