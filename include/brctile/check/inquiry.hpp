#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "experiment.hpp"
#include "tolerance.hpp"

// What the three questions of a check have in common: the subject, the data, and the words for an
// element. docs/testing.md states the questions.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The type of each argument and each result of a formula.
inline Specification operand_types(const Specification& tensors, const Outline& outline) {
  Specification types;
  for (const int i : below(outline.inputs)) {
    types.inputs.push_back(contains(outline.indices, i) ? element_type<std::int32_t>()
                                                        : tensors.inputs[outline.tensor_of(i)]);
  }
  for (const int i : below(outline.outputs)) {
    types.outputs.push_back(tensors.outputs[outline.tensor_of(output_operand(i))]);
  }
  return types;
}

/// The upper quartile of the sizes of one result, in the ordinary experiments.
inline double typical_size(const std::vector<const Experiment*>& experiments, std::size_t result) {
  std::vector<Exact> sizes;
  for (const Experiment* experiment : experiments) {
    const std::vector<Expected>& expected = experiment->expected[result];
    for (std::size_t i = 0; i < std::min<std::size_t>(expected.size(), 256); ++i) {
      // A large prime, so that the samples do not follow the rows of a broadcast input.
      const Exact size = std::fabs(expected[i * 2654435761U % expected.size()].number);
      if (experiment->data == Data::ordinary && std::isfinite(size) && size > 0) {
        // Sizes that agree in 9 bits count once. So a mask's fill value, such as -1e9, does not
        // hide the errors in the other elements.
        sizes.push_back(size - std::fmod(size, std::ldexp(Exact{1}, std::ilogb(size) - 8)));
      }
    }
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes.empty() ? 0 : static_cast<double>(sizes[(sizes.size() - 1) * 3 / 4]);
}

/// One element of one result.
struct Place {
  const Experiment& experiment;
  std::size_t result;
  std::int64_t index;

  [[nodiscard]] RowArguments row() const {
    return experiment.row(index / experiment.elems_in_a_row(result));
  }
  /// Its position in the row. That is 0 for a result that is per row.
  [[nodiscard]] std::int64_t column() const { return index % experiment.elems_in_a_row(result); }
  [[nodiscard]] const Expected& expected() const { return experiment.expected[result][index]; }

  /// None if its index is negative, so that the kernel stores nothing for it.
  [[nodiscard]] const std::optional<Bits>& actual() const {
    return experiment.actual[result][index];
  }

  /// The first infinity or NaN among the row's arguments, or null.
  [[nodiscard]] const Exact* special_argument() const {
    const Exact* end = row().numbers + row().length * experiment.tensors->arguments.size();
    const Exact* found =
        std::find_if(row().numbers, end, [](Exact each) { return !std::isfinite(each); });
    return found == end ? nullptr : found;
  }
};

/// Calls `visit(place)` for the results of one row, until it returns a fault.
template <class Visit>
std::string fault_in_row(const Experiment& experiment, std::int64_t row, Visit visit) {
  for (std::size_t result = 0; result < experiment.tensors->results.size(); ++result) {
    const std::int64_t count = experiment.elems_in_a_row(result);
    for (std::int64_t index = row * count; index < (row + 1) * count; ++index) {
      if (std::string fault = visit(Place{experiment, result, index}); !fault.empty()) {
        return fault;
      }
    }
  }
  return "";
}

/// The formula in double. One element's result needs its whole row, so this keeps the results of
/// the last row. It must not outlive the experiments that it is asked about.
class InDouble {
 public:
  explicit InDouble(const FormulaModel& model) : model_(model) {}

  Evaluated at(const Place& place, const FormulaModel::Constants& constants, Lean lean = {}) {
    if (place.row().numbers != row_) {
      row_ = place.row().numbers;
      known_.clear();
    }
    const auto outputs = static_cast<std::size_t>(model_.graph().outputs);
    std::vector<Evaluated>& results =
        known_[Way(&constants, lean.at_steps, lean.of_constants, lean.node)];
    if (results.empty()) {
      for (const std::vector<Evaluated>& terms : model_.terms_for(place.row(), constants, lean)) {
        for (std::size_t output = 0; output < outputs; ++output) {
          results.push_back(model_.result(terms, output, lean));
        }
      }
    }
    return results[place.column() * outputs + place.result];
  }

 private:
  using Way = std::tuple<const FormulaModel::Constants*, int, int, int>;

  const FormulaModel& model_;
  const Exact* row_ = nullptr;
  std::map<Way, std::vector<Evaluated>> known_;
};

/// Empty, or which result of a reference that takes rows has another form than the formula's.
inline std::string row_form_mistake(const Subject& subject) {
  const BitSet per_row = subject.outline_with_rows().per_row >> max_inputs;
  const BitSet differing = per_row ^ subject.reference.single_results;
  if (!subject.reference.of_rows || differing == 0) {
    return "";
  }
  return "result " + std::to_string(lowest(differing)) + " of the formula " +
         (contains(per_row, lowest(differing))
              ? "has one element for each row, so the reference must return a number for it, and "
                "not a vector"
              : "has an element for each element of a row, so the reference must return a vector "
                "for it, and not a number");
}

struct Inquiry {
  const Subject& subject;
  ToleranceChoice tolerance;
  bool is_bit_exact;  ///< Whether the simulator rounds as the formula's model does.
  Specification operands;
  Sampler sampler;
  std::optional<FormulaModel> model{};
  std::optional<Divisions> divisions{};
  std::string mistake;  ///< Empty, or why nothing can be asked.

  Inquiry(const Subject& checked, const sim::CheckOptions& options)
      : subject(checked),
        tolerance(options.tolerance.internal),
        is_bit_exact(!options.rules.least_exact),
        operands(subject.graph == nullptr ? subject.types
                                          : operand_types(subject.types, subject.outline)),
        sampler(subject.types.inputs, options, subject.outline_with_rows()),
        mistake(
            first_mistake({sampler.mistake, mistake_in(tolerance), row_form_mistake(subject)})) {
    if (subject.graph != nullptr && mistake.empty()) {
      divisions.emplace(model.emplace(*subject.graph, operands, subject.attributes));
      sampler.set_bounds(model->bounds(model->readings()[0]), false);
    }
  }

  std::string expect(Experiment& experiment) const {
    return experiment.expect(subject.reference, divisions ? &*divisions : nullptr);
  }

  /// Whether a result comes from integer arithmetic.
  [[nodiscard]] bool wraps(std::size_t result) const {
    const auto is_floating = [](const ElementType& input) { return input.is_floating(); };
    return model ? !model->is_floating(result)
                 : std::none_of(operands.inputs.begin(), operands.inputs.end(), is_floating);
  }

  /// Whether the user's tolerance stands for the second and the third question. Integer arithmetic
  /// and bools stay exact, and the vendor's standard is for floats.
  [[nodiscard]] bool has_own_tolerance(std::size_t result) const {
    const ElementType& type = operands.outputs[result];
    return type.is_floating() ? tolerance.kind != ToleranceChoice::automatic
                              : tolerance.kind == ToleranceChoice::stated && !wraps(result) &&
                                    type.dtype != DType::boolean;
  }

  [[nodiscard]] OutputRule rule_for(std::size_t result, double size) const {
    const ElementType& type = operands.outputs[result];
    const ToleranceChoice choice = has_own_tolerance(result) ? tolerance : ToleranceChoice{};
    return {type, wraps(result), allowance_for(type, choice, model.has_value(), size)};
  }

  [[nodiscard]] std::string result_name(std::size_t result) const {
    const bool is_part = operands.outputs.size() != subject.types.outputs.size();
    return (is_part ? "part " + std::to_string(result) + " of output 0"
                    : "output " + std::to_string(result));
  }

  [[nodiscard]] std::string argument_name(int operand) const {
    const Outline& outline = subject.outline;
    if (contains(outline.indices, operand)) {
      return "Index<" + std::to_string(outline.axes[operand]) + ">";
    }
    const int tensor = outline.tensor_of(operand);
    const char* part = contains(outline.seconds(), operand) ? "[1]" : "[0]";
    return (subject.input_names.empty() ? "input " + std::to_string(tensor)
                                        : subject.input_names[tensor]) +
           (contains(outline.parts(), operand) ? part : "");
  }

  /// Such as "shapes 7: element [2] of output 0 is 1; expected 3 within 0.1, for x = 1, y = 2".
  [[nodiscard]] std::string describe(const Place& place, const std::string& actual,
                                     const std::string& expected, Exact allowed = 0) const {
    const Arrangement& tensors = *place.experiment.tensors;
    std::string text = place.experiment.name + ": element " +
                       position_text(tensors.results[place.result].shape, place.index) + " of " +
                       result_name(place.result) + " is " + actual + "; expected " + expected +
                       (std::isnormal(allowed) ? " within " + number_text(allowed, 2) : "");
    const auto count = static_cast<int>(tensors.arguments.size());
    if (!tensors.results[place.result].is_per_row) {
      const Exact* arguments = place.row().numbers + place.column() * count;
      for (const int i : below(count)) {
        text += (i == 0 ? ", for " : ", ") + argument_name(i) + " = " +
                operands.inputs[i].text(arguments[i]);
      }
    }
    if (sampler.has_rows && count != 0) {
      text += row_text(place, count);
    }
    const bool is_special = place.special_argument() != nullptr;
    return text + (is_special ? " (special_values = false leaves out such inputs). " : ". ");
  }

 private:
  /// Such as ", in a row of 9 with x = [1, 2, 3, 4, ...], where x is nan at 7".
  [[nodiscard]] std::string row_text(const Place& place, int count) const {
    constexpr std::int64_t most_shown = 4;
    const RowArguments row = place.row();
    std::string text = ", in a row of " + std::to_string(row.length);
    for (const int i : below(count)) {
      text += (i == 0 ? " with " : ", ") + argument_name(i) + " = [";
      for (std::int64_t column = 0; column < std::min(row.length, most_shown); ++column) {
        text +=
            (column == 0 ? "" : ", ") + operands.inputs[i].text(row.numbers[column * count + i]);
      }
      text += row.length > most_shown ? ", ...]" : "]";
    }
    if (const Exact* special = place.special_argument()) {
      const std::int64_t at = special - row.numbers;
      text += ", where " + argument_name(static_cast<int>(at % count)) + " is " +
              number_text(*special) + " at " + std::to_string(at / count);
    }
    return text;
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
