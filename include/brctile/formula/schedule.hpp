#pragma once

#include <cstdint>

#include "builder.hpp"

// Puts a formula's steps in order, gives each result a buffer by its lifetime, and places barriers.
// Compilers evaluate operands in different orders, and the host's compiler is not the kernel's. So
// nothing here may depend on the order in which the steps were made.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

constexpr bool is_step(Place place) {
  return place.store == Store::number || place.store == Store::unplaced;
}

class Scheduler {
 public:
  constexpr explicit Scheduler(Program& program) : program_(program) {}

  /// Schedules all that an output needs. `result` is a vector step.
  constexpr void add_output(Place result, int index) {
    visit(result.index);
    places_[result.index] = Place{Store::output, static_cast<std::uint8_t>(index)};
  }

  [[nodiscard]] constexpr bool is_output(Place place) const {
    return places_[place.index].store == Store::output;
  }

  /// False if the temporaries do not suffice.
  constexpr bool place_all(bool needs_barriers) {
    for (const int position : below(program_.length)) {
      const int index = program_.order[position];
      Step& step = program_.steps[index];
      if (step.target.store == Store::number) {
        places_[index] = Place{Store::number, static_cast<std::uint8_t>(++program_.registers)};
      } else if (places_[index].store == Store::none) {
        places_[index] = temporary_for(step, position);
        if (places_[index].index == max_temporaries) {
          return false;
        }
        busy_until_[places_[index].index] = last_use_[index];
      }
      step.target = places_[index];
      for (Place& operand : step.operands) {
        operand = is_step(operand) ? places_[operand.index] : operand;
      }
      step.waits = needs_barriers && depends_on_running_calls(step);
    }
    return true;
  }

 private:
  /// The longest chain of vector steps that ends in this one.
  constexpr std::uint8_t depth_of(Place place) {
    if (place.store != Store::unplaced) {
      return 0;
    }
    if (depths_[place.index] == 0) {
      std::uint8_t deepest = 0;
      for (const Place operand : program_.steps[place.index].operands) {
        const std::uint8_t depth = depth_of(operand);
        deepest = depth > deepest ? depth : deepest;
      }
      depths_[place.index] = static_cast<std::uint8_t>(deepest + 1U);
    }
    return depths_[place.index];
  }

  /// Deeper operands go first, so that fewer results wait in buffers.
  constexpr void visit(int index) {
    if (visited_[index]) {
      return;
    }
    visited_[index] = true;
    const Step& step = program_.steps[index];
    for (;;) {
      Place next{};
      for (const Place operand : step.operands) {
        if (is_step(operand) && !visited_[operand.index] &&
            (!is_step(next) || depth_of(operand) > depth_of(next))) {
          next = operand;
        }
      }
      if (!is_step(next)) {
        break;
      }
      visit(next.index);
    }
    for (const Place operand : step.operands) {
      if (is_step(operand)) {
        last_use_[operand.index] = static_cast<std::uint8_t>(program_.length);
      }
    }
    program_.order[program_.length++] = static_cast<std::uint8_t>(index);
  }

  /// An operand that this step is the last to read may be overwritten, element for element.
  [[nodiscard]] constexpr bool may_overwrite(const Step& step, int temporary) const {
    const Place selector = step.operands[2];
    const bool is_selector = selector.store == Store::unplaced &&
                             places_[selector.index].store == Store::temporary &&
                             places_[selector.index].index == temporary;
    return step.call != Call::compare && step.type.bytes == step.result.bytes && !is_selector;
  }

  /// The narrowest free temporary that is wide enough. Else a free one is widened, or one is added.
  constexpr Place temporary_for(const Step& step, int position) {
    std::uint8_t* bytes = program_.temporary_bytes;
    const int needed = step.result.bytes;
    const auto waste = [&](int temporary) {
      return bytes[temporary] >= needed ? bytes[temporary] - needed : 8 + needed - bytes[temporary];
    };
    int best = program_.temporaries;
    for (const int i : below(program_.temporaries)) {
      const bool is_free =
          busy_until_[i] < position || (busy_until_[i] == position && may_overwrite(step, i));
      best = is_free && (best == program_.temporaries || waste(i) < waste(best)) ? i : best;
    }
    if (best < max_temporaries) {
      program_.temporaries += best == program_.temporaries ? 1 : 0;
      bytes[best] = bytes[best] > needed ? bytes[best] : step.result.bytes;
    }
    return Place{Store::temporary, static_cast<std::uint8_t>(best)};
  }

  /// Inputs are never written, so they need no bit.
  static constexpr std::uint32_t bit_of(Place place) {
    return place.store == Store::temporary ? 1U << place.index
           : place.store == Store::output  ? 1U << max_temporaries << place.index
                                           : 0;
  }

  constexpr bool depends_on_running_calls(const Step& step) {
    const std::uint32_t reads =
        bit_of(step.operands[0]) | bit_of(step.operands[1]) | bit_of(step.operands[2]);
    const std::uint32_t writes = bit_of(step.target);
    const bool depends = (reads & written_) != 0 || (writes & (written_ | read_)) != 0;
    read_ = reads | (depends ? 0 : read_);
    written_ = writes | (depends ? 0 : written_);
    return depends;
  }

  Program& program_;
  bool visited_[max_steps]{};
  std::uint8_t depths_[max_steps]{};
  std::uint8_t last_use_[max_steps]{};  ///< A position in the order.
  Place places_[max_steps]{};
  std::uint8_t busy_until_[max_temporaries]{};
  // The buffers that calls have touched since the last barrier.
  std::uint32_t read_ = 0;
  std::uint32_t written_ = 0;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
