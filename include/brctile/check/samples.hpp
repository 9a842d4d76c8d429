#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "../sim/checked.hpp"
#include "elements.hpp"

// Input data for a check, after the vendor's acceptance standard.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Seeded numbers that are the same with every standard library: SplitMix64.
class RandomBits {
 public:
  explicit RandomBits(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
  }

  Exact fraction() { return static_cast<Exact>(next()) * 0x1p-64L; }
  Exact one_of(const std::vector<Exact>& numbers) { return numbers[next() % numbers.size()]; }

 private:
  std::uint64_t state_;
};

/// Where the numbers of one input come from.
class InputSampler {
 public:
  /// `constants` are the literals and attributes of the formula.
  InputSampler(const ElementType& type, const sim::CheckOptions& options, int input,
               const std::vector<Exact>& constants)
      : type_(type) {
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
    leaves_range_ = options.special_values && !own.has_range;
    // Inputs must sometimes be equal, or x < y could not be told from x <= y.
    keep(specials_, {low_ + (high_ - low_) * 0.3125L, low_ + (high_ - low_) * 0.6875L});
    if (own.has_range) {
      keep(specials_, {low_, high_});
    }
    if (options.special_values) {
      keep(specials_, special_values());
    }
    for (const Exact constant : constants) {
      keep(landmarks_, around(constant));
      keep(landmarks_, around(-constant));
    }
  }

  /// Empty, or what is wrong with the options for this input.
  [[nodiscard]] const std::string& mistake() const { return mistake_; }
  [[nodiscard]] const std::vector<Exact>& data() const { return data_; }

  /// What this input must take in some launch, even if it has only one element.
  [[nodiscard]] const std::vector<Exact>& values_to_meet() const {
    return data_.empty() ? landmarks_ : data_;
  }

  /// With `at_edges`, half of the numbers are special values or landmarks, so that every pair of
  /// them meets. `position` counts in the user's data.
  Exact draw(RandomBits& random, bool at_edges, std::uint64_t position) const {
    if (!data_.empty()) {
      return data_[position % data_.size()];
    }
    const std::uint64_t choice = at_edges ? random.next() % 12 : 12;
    if (choice == 0 && leaves_range_ && !type_.is_floating()) {
      return uniform_integer(random, type_.lowest, type_.highest);
    }
    if (choice < 4) {
      return random.one_of(specials_);
    }
    return choice < 6 && !landmarks_.empty() ? random.one_of(landmarks_) : ordinary(random);
  }

 private:
  static Exact uniform_integer(RandomBits& random, Exact low, Exact high) {
    return std::min(low + std::floor((high - low + 1) * random.fraction()), high);
  }

  Exact ordinary(RandomBits& random) const {
    if (!type_.is_floating()) {
      return uniform_integer(random, low_, high_);
    }
    // Half of the numbers are uniform, and half lie in a bell around the middle.
    const int terms = random.next() % 2 == 0 ? 1 : 3;
    Exact sum = 0;
    for (int i = 0; i < terms; ++i) {
      sum += random.fraction();
    }
    return low_ + (high_ - low_) * sum / terms;
  }

  void take_data(const std::vector<Exact>& data) {
    data_ = data;
    const auto misfit = std::find_if(data.begin(), data.end(), [&](Exact number) {
      return !type_.is_floating() && !same_exact(type_.nearest(number), number);
    });
    if (data.empty()) {
      mistake_ = "its data is empty";
    } else if (misfit != data.end()) {
      mistake_ = "its data has " + number_text(*misfit, 20) + ", which is no " + type_name();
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
      mistake_ = range + " holds no " + type_name();
    }
  }

  [[nodiscard]] std::string type_name() const { return name_of(type_.dtype); }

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
      const Exact element = std::isinf(number) && type_.is_floating() ? type_.converted(number)
                                                                      : type_.nearest(number);
      const bool is_new = std::none_of(kept.begin(), kept.end(), [&](Exact other) {
        return same_exact(other, element) && std::signbit(other) == std::signbit(element);
      });
      if (is_new && (leaves_range_ || (low_ <= element && element <= high_))) {
        kept.push_back(element);
      }
    }
  }

  ElementType type_;
  Exact low_ = 0;
  Exact high_ = 0;
  bool leaves_range_ = false;
  std::vector<Exact> specials_;
  std::vector<Exact> landmarks_;  ///< The formula's constants and their neighbours.
  std::vector<Exact> data_;
  std::string mistake_;
};

/// The data of one launch.
struct Draw {
  std::uint64_t launch = 0;  ///< Launches with different numbers get different data.
  bool at_edges = false;
  int pinned_input = -1;  ///< If not -1, every element of this input is `pinned`.
  Exact pinned = 0;

  /// Whether all numbers are those that the user asked for, without edge cases among them.
  [[nodiscard]] bool is_ordinary() const { return !at_edges && pinned_input < 0; }
};

class Sampler {
 public:
  Sampler(const std::vector<ElementType>& types, const sim::CheckOptions& options,
          const std::vector<Exact>& constants)
      : seed_(options.seed) {
    for (int i = 0; i < max_inputs && mistake_.empty(); ++i) {
      const SampleChoice& own = options.inputs[i].internal;
      std::string mistake;
      if (i < static_cast<int>(types.size())) {
        mistake = inputs_.emplace_back(types[i], options, i, constants).mistake();
      } else if (own.has_range || own.data != nullptr) {
        mistake = "it has samples, but there are only " + std::to_string(types.size()) + " inputs";
      }
      mistake_ = mistake.empty() ? "" : "input " + std::to_string(i) + ": " + mistake;
    }
  }

  /// Empty, or what is wrong with the options.
  [[nodiscard]] const std::string& mistake() const { return mistake_; }
  [[nodiscard]] const InputSampler& input(int index) const { return inputs_[index]; }

  [[nodiscard]] std::int64_t longest_data() const {
    std::size_t longest = 0;
    for (const InputSampler& each : inputs_) {
      longest = std::max(longest, each.data().size());
    }
    return static_cast<std::int64_t>(longest);
  }

  /// The bytes of a tensor with `count` elements.
  [[nodiscard]] std::vector<std::uint8_t> tensor(int index, const ElementType& type,
                                                 std::int64_t count, const Draw& draw) const {
    RandomBits random(RandomBits(seed_).next() + ((draw.launch * max_inputs + index) << 32));
    const InputSampler& source = inputs_[index];
    // A tensor that cannot hold all of the user's data gets another part of it in each launch.
    const bool holds_all = count >= static_cast<std::int64_t>(source.data().size());
    const std::uint64_t first = holds_all ? 0 : draw.launch * count;
    std::vector<std::uint8_t> bytes(count * type.bytes());
    for (std::int64_t i = 0; i < count; ++i) {
      type.write(&bytes[i * type.bytes()], index == draw.pinned_input
                                               ? draw.pinned
                                               : source.draw(random, draw.at_edges, first + i));
    }
    return bytes;
  }

 private:
  std::uint64_t seed_;
  std::vector<InputSampler> inputs_;
  std::string mistake_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
