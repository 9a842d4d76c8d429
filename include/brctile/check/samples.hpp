#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "../base/arithmetic.hpp"
#include "../sim/checked.hpp"
#include "arrangement.hpp"
#include "elements.hpp"

// Input data for a check, after the vendor's acceptance standard.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Its raw numbers are the same with every standard library, unlike those of a distribution.
using RandomBits = std::mt19937_64;

enum class Data : std::uint8_t {
  ordinary,  ///< Only numbers that the user asked for.
  special,   ///< Also zeros, ones, infinities, NaNs and the ends of an integer type.
  bounds,    ///< Also the formula's constants and their neighbours.
  large,     ///< One input is large, and the others are ordinary and away from 0.
};

/// The data of one experiment.
struct Draw {
  Data data = Data::ordinary;
  int input = -1;         ///< If not -1, this input goes through its `values_for(data)` in order.
  std::int64_t turn = 0;  ///< Each turn takes the next part of a list that a tensor cannot hold.
  /// The kind of data also decides how strictly results are judged. If this is set, it decides
  /// that, and `data` only chooses the numbers.
  std::optional<Data> judged_as{};
};

/// Where the numbers of one input come from.
class InputSampler {
 public:
  InputSampler(const ElementType& type, const sim::CheckOptions& options, int input) : type_(type) {
    const SampleChoice& own = options.inputs[input].internal;
    if (own.data != nullptr) {
      take_data(own.copy(own.data));
      return;
    }
    if (own.has_range) {
      take_range(own.low, own.high, true);
    } else if (type.dtype == DType::boolean) {
      take_range(0, 1, false);
    } else {
      const auto ends = std::minmax(options.low, options.high);
      take_range(ends.first, ends.second, false);
    }
    if (!mistake_.empty()) {
      return;
    }
    has_special_values_ = options.special_values;
    leaves_range_ = options.special_values && !own.has_range;
    // Inputs must sometimes be equal, or x < y could not be told from x <= y.
    keep(specials_, {low_ + (high_ - low_) * 0.3125L, low_ + (high_ - low_) * 0.6875L});
    if (own.has_range) {
      keep(specials_, {low_, high_});
    }
    if (options.special_values) {
      keep(specials_, special_values());
    }
    // A tolerance that the user has set is meant for the user's range.
    if (leaves_range_ && options.tolerance.internal.kind == ToleranceChoice::automatic &&
        type.dtype != DType::boolean) {
      keep(large_, {1e4, -1e4, 100, -100, 20, -20});
    }
  }

  /// For an index where no kernel runs, so that no shape limits it. Only one index is large at a
  /// time, as in a real tensor.
  static InputSampler for_index() {
    sim::CheckOptions options;
    options.inputs[0] = sim::Samples::between(0, INT32_MAX);
    InputSampler sampler(element_type<std::int32_t>(), options, 0);
    sampler.is_index_ = true;
    sampler.ordinary_high_ = 255;
    sampler.specials_ = {0, 0, 1, 2};
    sampler.large_ = {729, 2187, 6561, 19683, 59049, 177147};
    return sampler;
  }

  /// The numbers beside each constant. With `in_double`, a float32 input also gets the constant as
  /// it is, and a number between that and its float32. Only there can `x < 0.1` be told from both
  /// `x <= 0.1` and `x <= 0.1F`.
  void set_bounds(const std::vector<Exact>& constants, bool in_double) {
    bounds_.clear();
    if (!data_.empty() || !mistake_.empty()) {
      return;
    }
    for (const Exact constant : constants) {
      for (const Exact bound : {constant, -constant}) {
        // No index comes near a mask's fill value. At its type's end, `row + 1` would wrap around.
        if (is_index_ && bound > high_) {
          continue;
        }
        const std::size_t before = bounds_.size();
        keep(bounds_, around(bound));
        const Exact element = type_.nearest(bound);
        if (in_double && type_.dtype == DType::float32 && bounds_.size() > before &&
            std::isnormal(element) && !same_exact(element, bound)) {
          bounds_.insert(bounds_.end(), {bound, static_cast<double>((bound + element) / 2)});
        }
      }
    }
  }

  /// Empty, or what is wrong with the options for this input.
  [[nodiscard]] const std::string& mistake() const { return mistake_; }
  [[nodiscard]] const std::vector<Exact>& data() const { return data_; }

  [[nodiscard]] bool has_special_values() const { return has_special_values_; }

  /// The element that stands for a number, if the input may take it.
  [[nodiscard]] std::optional<Exact> element_for(Exact number) const {
    const Exact element =
        std::isinf(number) && type_.is_floating() ? type_.converted(number) : type_.nearest(number);
    if (leaves_range_ || (low_ <= element && element <= high_)) {
      return element;
    }
    return std::nullopt;
  }

  /// What this input must take in some experiment, even if it has only one element.
  [[nodiscard]] const std::vector<Exact>& values_for(Data data) const {
    return data == Data::large ? large_ : data_.empty() ? bounds_ : data_;
  }

  /// `position` counts in a list that is taken in order.
  Exact draw(RandomBits& random, Data data, bool is_singled_out, std::int64_t position) const {
    if (is_singled_out || !data_.empty()) {
      const std::vector<Exact>& list = is_singled_out ? values_for(data) : data_;
      return list[position % list.size()];
    }
    if (data == Data::large) {
      return away_from_zero(random);
    }
    // So many numbers are edge cases that every pair of them meets.
    const std::uint64_t choice = data == Data::ordinary ? 12 : random() % 12;
    if (choice == 0 && leaves_range_ && !type_.is_floating()) {
      return uniform_integer(random, type_.lowest, type_.highest);
    }
    if (choice < 4) {
      return specials_[random() % specials_.size()];
    }
    if (choice < 8 && data == Data::bounds && !bounds_.empty()) {
      return bounds_[random() % bounds_.size()];
    }
    return ordinary(random);
  }

 private:
  static Exact fraction(RandomBits& random) { return static_cast<Exact>(random()) * 0x1p-64L; }

  static Exact uniform_integer(RandomBits& random, Exact low, Exact high) {
    return std::min(low + std::floor((high - low + 1) * fraction(random)), high);
  }

  Exact ordinary(RandomBits& random) const {
    if (!type_.is_floating()) {
      return uniform_integer(random, low_, std::min(high_, ordinary_high_));
    }
    // Half of the numbers are uniform, and half lie in a bell around the middle.
    const int terms = random() % 2 == 0 ? 1 : 3;
    Exact sum = 0;
    for (int i = 0; i < terms; ++i) {
      sum += fraction(random);
    }
    return type_.converted(low_ + (high_ - low_) * sum / terms);
  }

  Exact away_from_zero(RandomBits& random) const {
    const Exact least = type_.is_floating() ? std::max(-low_, high_) / 10 : 0;
    Exact number = ordinary(random);
    while (std::fabs(number) < least) {
      number = ordinary(random);
    }
    return number;
  }

  void take_data(const std::vector<Exact>& data) {
    for (const Exact number : data) {
      data_.push_back(type_.is_floating() ? type_.converted(number) : number);
    }
    const auto misfit = std::find_if(data.begin(), data.end(), [&](Exact number) {
      return !type_.is_floating() && !same_exact(type_.nearest(number), number);
    });
    if (data.empty()) {
      mistake_ = "its data is empty";
    } else if (misfit != data.end()) {
      mistake_ =
          "its data has " + number_text(*misfit, 20) + ", which is no " + name_of(type_.dtype);
    }
  }

  /// The range that all inputs share may hold no element of this one's type. The nearest elements
  /// then serve.
  void take_range(Exact low, Exact high, bool is_own) {
    const std::string range = "its range from " + number_text(low) + " to " + number_text(high);
    if (!(low <= high)) {
      mistake_ = range + " is empty";
      return;
    }
    low_ = type_.nearest(std::clamp(low, type_.lowest, type_.highest));
    high_ = type_.nearest(std::clamp(high, type_.lowest, type_.highest));
    const Exact first = low_ < low ? type_.neighbour(low_, 1) : low_;
    const Exact last = high_ > high ? type_.neighbour(high_, -1) : high_;
    if (first <= last) {
      low_ = first;
      high_ = last;
    } else if (is_own) {
      mistake_ = range + " holds no " + name_of(type_.dtype);
    }
  }

  /// Neighbours near the ends of an integer type show a comparison that went through a float.
  [[nodiscard]] std::vector<Exact> special_values() const {
    if (type_.is_floating()) {
      return {0.0L, -0.0L, 1, -1, HUGE_VALL, -HUGE_VALL, std::nanl("")};
    }
    const Exact low = type_.lowest;
    const Exact high = type_.highest;
    return {0, 1, -1, low, low + 1, low + 2, high, high - 1, high - 2};
  }

  [[nodiscard]] std::vector<Exact> around(Exact constant) const {
    const Exact element = type_.nearest(constant);
    if (!std::isfinite(element)) {
      return {element};
    }
    if (type_.is_floating() && same_exact(element, 0)) {
      // The true neighbours of 0 are subnormal, and a chip may take them for 0.
      const Exact tiny = std::max(-low_, high_) * 0x1p-20L;
      return {0, tiny, -tiny};
    }
    return {element, type_.neighbour(element, 1), type_.neighbour(element, -1)};
  }

  /// Adds those of the numbers that the input may take, each once.
  void keep(std::vector<Exact>& kept, const std::vector<Exact>& numbers) const {
    for (const Exact number : numbers) {
      const std::optional<Exact> element = element_for(number);
      const auto is_same = [&](Exact other) {
        return same_exact(other, *element) && std::signbit(other) == std::signbit(*element);
      };
      if (element && std::none_of(kept.begin(), kept.end(), is_same)) {
        kept.push_back(*element);
      }
    }
  }

  ElementType type_;
  Exact low_ = 0;
  Exact high_ = 0;
  Exact ordinary_high_ = HUGE_VALL;
  bool has_special_values_ = false;
  bool leaves_range_ = false;
  bool is_index_ = false;
  std::vector<Exact> specials_;
  std::vector<Exact> bounds_;
  std::vector<Exact> large_;
  std::vector<Exact> data_;
  std::string mistake_;
};

struct Sampler {
  std::vector<InputSampler> inputs{};
  std::uint64_t seed = 0;
  bool has_rows;             ///< Whether an element's result depends on its whole row.
  BitSet tables = 0;         ///< This set and the next have input tensors, and not operands.
  BitSet drawn_indices = 0;  ///< Each `RowIndex` that has no samples from the user.
  std::string mistake{};     ///< Empty, or what is wrong with the options.

  Sampler(const std::vector<ElementType>& types, const sim::CheckOptions& options,
          const Roles& roles)
      : seed(options.seed), has_rows(roles.whole_rows) {
    for (int i = 0; i < max_inputs && mistake.empty(); ++i) {
      const SampleChoice& own = options.inputs[i].internal;
      if (i < static_cast<int>(types.size())) {
        mistake = inputs.emplace_back(types[i], options, i).mistake();
      } else if (own.has_range || own.data != nullptr) {
        mistake = "it has samples, but there are only " + std::to_string(types.size()) + " inputs";
      }
      mistake.insert(0, mistake.empty() ? "" : "input " + std::to_string(i) + ": ");
    }
    for (const int table : Members(roles.tables & ~all_outputs)) {
      tables |= only(roles.tensor_of(table));
    }
    for (const int index : Members(mistake.empty() ? roles.row_indices : 0)) {
      const int tensor = roles.tensor_of(index);
      if (const SampleChoice& own = options.inputs[tensor].internal;
          !own.has_range && own.data == nullptr) {
        drawn_indices |= only(tensor);
        inputs[tensor] = InputSampler::for_index();
      }
    }
  }

  /// The entries of a table are not counted, because only some of them are read.
  [[nodiscard]] std::int64_t most_rows_in(const Problem& problem) const {
    std::int64_t most = 0;
    for (const int i : Members(first_bits(problem.inputs.size()) & ~tables)) {
      most = std::max(most, rows_in(problem.inputs[i].shape));
    }
    return most;
  }

  /// False for an input whose rows serve several rows of another input, as a gain's one row does.
  [[nodiscard]] bool has_own_rows(const Problem& problem, int input) const {
    return rows_in(problem.inputs[input].shape) >= most_rows_in(problem);
  }

  void set_bounds(const std::vector<Exact>& constants, bool in_double) {
    for (InputSampler& input : inputs) {
      input.set_bounds(constants, in_double);
    }
  }

  /// The length of the longest list of bounds or of the user's data.
  [[nodiscard]] std::int64_t longest_list() const {
    std::size_t longest = 0;
    for (const InputSampler& input : inputs) {
      longest = std::max(longest, input.values_for(Data::bounds).size());
    }
    return static_cast<std::int64_t>(longest);
  }

  /// The draws in which each input takes all of its values for `data`, or those that `most_turns`
  /// turns have room for.
  [[nodiscard]] std::vector<Draw> each_singled_out(Data data, const Problem& problem,
                                                   std::int64_t most_turns = INT64_MAX) const {
    std::vector<Draw> draws;
    for (const int i : below(problem.inputs.size())) {
      const auto count = static_cast<std::int64_t>(inputs[i].values_for(data).size());
      const Shape& shape = problem.inputs[i].shape;
      const bool takes_one_in_a_row = has_rows && data == Data::large && has_own_rows(problem, i);
      const std::int64_t holds =
          std::max<std::int64_t>(takes_one_in_a_row ? rows_in(shape) : elems_in(shape), 1);
      // A tensor with much room meets its bounds by chance.
      const std::int64_t turns =
          data == Data::bounds && holds > 4 * count ? 0 : ceil_div(count, holds);
      for (std::int64_t turn = 0; turn < std::min(turns, most_turns); ++turn) {
        draws.push_back({data, i, turn});
      }
    }
    return draws;
  }

  /// Experiments with different numbers get different data.
  [[nodiscard]] RandomBits random_for(int input, std::uint64_t experiment) const {
    return RandomBits(seed * 0x9E3779B97F4A7C15 + experiment * max_inputs + input);
  }

  /// `count` elements of an input.
  [[nodiscard]] std::vector<Exact> values(int input, std::int64_t count, const Draw& draw,
                                          RandomBits& random) const {
    std::vector<Exact> numbers(count);
    for (std::int64_t i = 0; i < count; ++i) {
      numbers[i] =
          inputs[input].draw(random, draw.data, input == draw.input, draw.turn * count + i);
    }
    return numbers;
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
