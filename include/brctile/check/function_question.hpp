#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "inquiry.hpp"

// The second question: is the formula the function that was meant? It needs no kernel.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

class FunctionQuestion {
 public:
  /// The reference has been asked about each of `launched`.
  FunctionQuestion(const Inquiry& inquiry, const std::vector<const Experiment*>& launched)
      : inquiry_(inquiry), model_(*inquiry.model), launched_(launched), sampler_(inquiry.sampler) {
    const Outline& outline = inquiry.subject.outline;
    if (is_free()) {
      sampler_.inputs.clear();
      for (const int i : below(outline.inputs)) {
        sampler_.inputs.push_back(contains(outline.indices, i)
                                      ? InputSampler::for_index()
                                      : inquiry.sampler.inputs[outline.tensor_of(i)]);
      }
    }
  }

  /// Empty if the formula is the reference's function, in some reading of its constants.
  std::string fault() {
    std::string first;
    for (const FormulaModel::Constants& constants : model_.readings()) {
      constants_ = &constants;
      const std::string fault = fault_in_this_reading();
      if (fault.empty()) {
        return "";
      }
      first = first_mistake({first, fault});
    }
    return first +
           "Question 2 failed: in double, the formula is another function than the reference. "
           "Compare the two for these inputs. If the formula is an approximation, set a tolerance";
  }

 private:
  /// Ordinary data comes first, because a mistake that it shows is the easiest to understand.
  std::string fault_in_this_reading() {
    sampler_.set_bounds(model_.bounds(*constants_), true);
    const Arrangement few = is_free() ? free_operands(512) : *launched_[0]->tensors;
    const Experiment ordinary = asked(few, {Data::ordinary});
    std::vector<const Experiment*> known = launched_;
    known.insert(known.begin(), &ordinary);
    sizes_.clear();
    while (sizes_.size() < few.results.size()) {
      sizes_.push_back(typical_size(known, sizes_.size()));
    }
    for (const Experiment* experiment : known) {
      // With data of its own, the question needs only a part of each launch.
      if (std::string fault = fault_in(*experiment, is_free() ? 512 : INT64_MAX); !fault.empty()) {
        return fault;
      }
    }
    if (!is_free()) {
      return first_mistake({fault_in(asked(few, {Data::bounds})), fault_in_later_rows(few)});
    }
    // With so many elements, each bound meets each special value of another input several times.
    const std::int64_t listed = sampler_.longest_list();
    const Arrangement many =
        free_operands(std::max(listed, std::clamp<std::int64_t>(256 * listed, 4096, 32768)));
    const Experiment at_bounds = asked(many, {Data::bounds});
    std::string fault = first_mistake({fault_in(at_bounds), fault_near_steps(at_bounds, 256)});
    for (const Draw& draw : sampler_.each_singled_out(Data::large, few.problem)) {
      const Experiment large = asked(few, draw);
      fault = first_mistake({fault, fault_in(large), fault_near_steps(large, 32)});
    }
    return fault;
  }

  /// Whether each operand can be a tensor of its own, so that a `Scalar` and an `Index` vary
  /// freely.
  [[nodiscard]] bool is_free() const { return inquiry_.subject.reference.of_elements != nullptr; }

  [[nodiscard]] Arrangement free_operands(std::int64_t elems) const {
    Problem problem;
    for (const ElementType& type : inquiry_.operands.inputs) {
      problem.inputs.push_back({{elems}, type.dtype});
    }
    problem.outputs.resize(static_cast<int>(inquiry_.operands.outputs.size()));
    return by_elements(problem, {});
  }

  [[nodiscard]] Experiment asked(const Arrangement& tensors, Draw draw) const {
    // No index is so large that it overflows, and a mask's fill value may be infinite.
    const Outline& outline = inquiry_.subject.outline;
    if (draw.data == Data::large && contains(outline.indices | outline.row_indices, draw.input)) {
      draw.judged_as = Data::bounds;
    }
    Experiment experiment("in double", tensors, sampler_, draw, 1001 + draw.input);
    inquiry_.expect(experiment);
    return experiment;
  }

  /// A reference that takes rows gets the indices, so the rows may stand for those of a larger
  /// tensor. An index along the row stays as it is, because the reference may count for itself.
  [[nodiscard]] std::string fault_in_later_rows(const Arrangement& tensors) const {
    const Outline& outline = inquiry_.subject.outline;
    if (!inquiry_.subject.reference.of_rows || outline.indices == 0) {
      return "";
    }
    InputSampler sampler = InputSampler::for_index();
    sampler.set_bounds(model_.bounds(*constants_), true);
    std::vector<Exact> starts = sampler.values_for(Data::bounds);
    starts.push_back(sampler.values_for(Data::large).back());
    const auto last_axis = static_cast<int>(tensors.results[0].shape.size()) - 1;
    for (const int index : Members(outline.indices)) {
      for (const Exact start : starts) {
        if (outline.axes[index] == -1 || outline.axes[index] == last_axis) {
          break;
        }
        Arrangement later = tensors;
        later.elems = std::min(later.elems, 4 * later.row_length);
        later.arguments[index].start = static_cast<std::int64_t>(std::min(start, 0x1p30L));
        if (std::string fault = fault_in(asked(later, {Data::ordinary})); !fault.empty()) {
          return fault;
        }
      }
    }
    return "";
  }

  /// Chance seldom comes near a bound that the formula computes, as in `x * 2 < y`. So this halves
  /// the way between two values of one argument for which some step differs, again and again.
  [[nodiscard]] std::string fault_near_steps(const Experiment& starts, std::int64_t tries) const {
    const auto count = static_cast<std::int64_t>(inquiry_.operands.inputs.size());
    std::vector<Exact> points;
    for (std::int64_t start = 0; start < tries; ++start) {
      const std::int64_t moved = start % count;
      std::vector<Exact> point(starts.arguments_of(start), starts.arguments_of(start + 1));
      const std::vector<Exact> at_start = model_.outcomes(point.data(), *constants_);
      const auto has_crossed = [&] {
        return model_.outcomes(point.data(), *constants_) != at_start;
      };
      Exact near = point[moved];
      Exact far = point[moved] = starts.arguments_of(start + 256)[moved];
      if (!sampler_.inputs[moved].data().empty() || !std::isfinite(near - far) || !has_crossed()) {
        continue;
      }
      for (int step = 0; step < 32; ++step) {
        point[moved] = inquiry_.operands.inputs[moved].nearest((near + far) / 2);
        points.insert(points.end(), point.begin(), point.end());
        (has_crossed() ? far : near) = point[moved];
      }
    }
    const Arrangement tensors = free_operands(static_cast<std::int64_t>(points.size()) / count);
    Experiment experiment("in double", tensors, sampler_, {starts.data}, 0);
    experiment.arguments = points;
    inquiry_.expect(experiment);
    return fault_in(experiment);
  }

  [[nodiscard]] std::string fault_in(const Experiment& experiment,
                                     std::int64_t most_rows = INT64_MAX) const {
    InDouble in_double(model_);
    const auto fault_at = [&](const Place& place) -> std::string {
      const Evaluated term = in_double.at(place, *constants_);
      if (inquiry_.has_own_tolerance(place.result) || passes(place, term, in_double)) {
        return "";
      }
      const bool is_floating = model_.is_floating(place.result);
      const int digits = is_floating ? 9 : 20;
      return inquiry_.describe(place, number_text(term.number, digits),
                               number_text(place.expected().number, digits),
                               is_floating ? allowed(place, term) : 0);
    };
    for (std::int64_t row = 0; row < std::min(most_rows, experiment.rows()); ++row) {
      if (std::string fault = fault_in_row(experiment, row, fault_at); !fault.empty()) {
        return fault;
      }
    }
    return "";
  }

  [[nodiscard]] Exact allowed(const Place& place, const Evaluated& term) const {
    return std::max<Exact>({0x1p-20L * std::fabs(place.expected().number),
                            cancelled(sizes_[place.result]), term.rounding});
  }

  [[nodiscard]] bool passes(const Place& place, const Evaluated& term, InDouble& in_double) const {
    const Exact wanted = place.expected().number;
    const OutputRule rule = inquiry_.rule_for(place.result, sizes_[place.result]);
    if (!rule.can_judge(place.expected()) || term.is_open || agrees(place, term, rule)) {
      return true;
    }
    // Even double overflows on large data. The third question sees to the kernel's overflows.
    if (place.experiment.data == Data::large &&
        !(std::isfinite(term.number) && std::isfinite(wanted))) {
      return true;
    }
    for (const Lean lean : model_.leans()) {
      const Evaluated above = in_double.at(place, *constants_, lean);
      const Evaluated below = in_double.at(place, *constants_, -lean);
      // At a peak, both sides lie below the result.
      const Exact moved =
          std::max(std::fabs(above.number - term.number), std::fabs(below.number - term.number));
      const bool is_near =
          std::fabs(wanted - term.number) <= moved && moved <= 0x1p-10L * std::fabs(wanted);
      if (is_near || (above.number - wanted) * (below.number - wanted) < 0 ||
          (lean.at_steps != 0 && (agrees(place, above, rule) || agrees(place, below, rule)))) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool agrees(const Place& place, const Evaluated& term,
                            const OutputRule& rule) const {
    const Exact number = term.number;
    const Expected& expected = place.expected();
    const bool is_exact =
        (rule.wraps && !rule.type.is_floating()) || rule.type.dtype == DType::boolean;
    if (same_exact(number, expected.number) ||
        (!is_exact && std::isfinite(expected.number) &&
         std::fabs(number - expected.number) <= allowed(place, term))) {
      return true;
    }
    if (expected.is_rounded && rule.type.is_floating() && !rule.type.is_float8()) {
      const Exact slack = allowed(place, term);
      return rule.type.nearest(number - slack) <= expected.number &&
             expected.number <= rule.type.nearest(number + slack);
    }
    // The formula or the reference may leave the conversion to the output's type to the other.
    const auto is_converted = [&](Exact each) {
      const bool is_coarse = !rule.type.is_floating() || rule.type.is_float8();
      return (is_coarse && same_exact(rule.type.nearest(each), each)) ||
             !(std::fabs(each) <= rule.type.highest);
    };
    return (is_exact || is_converted(number) || is_converted(expected.number)) &&
           rule.accepts(rule.stored(Expected(number)), expected);
  }

  const Inquiry& inquiry_;
  const FormulaModel& model_;
  const std::vector<const Experiment*>& launched_;
  Sampler sampler_;
  const FormulaModel::Constants* constants_ = nullptr;  ///< Those of the reading that is tried.
  std::vector<double> sizes_;                           ///< The typical one of each result.
};

}  // namespace detail
BRCTILE_END_NAMESPACE
