#pragma once

#include <cstdint>

#include "../../base/ranges.hpp"
#include "../graph.hpp"
#include "../primitives.hpp"
#include "../types.hpp"

// Gives results their buffers by lifetime, and buffers their phases in UB's banks.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// One number for each buffer that a step can name, for sets of buffers.
constexpr unsigned buffer_number(Place place) {
  return unsigned{place.index} + (place.store == Store::temporary ? 0
                                  : place.store == Store::input   ? max_temporaries
                                  : place.store == Store::output
                                      ? max_temporaries + max_inputs
                                      : max_temporaries + max_inputs + max_outputs);
}
inline constexpr int buffer_count = 2 * max_temporaries + max_inputs + max_outputs;

constexpr std::uint64_t buffer_bit(Place place) {
  return place.store == Store::none || place.store == Store::number
             ? 0
             : std::uint64_t{1} << buffer_number(place);
}

/// Two sources of one call should have different phases. A buffer gets its phase when it first
/// meets another, and keeps it.
class BankPhases {
 public:
  /// Outputs have the first phase.
  constexpr BankPhases() {
    for (const int i : below(max_outputs)) {
      placed_ |= buffer_bit(place_in(Store::output, i));
    }
  }

  [[nodiscard]] constexpr bool is_second(Place place) const {
    return (second_ & buffer_bit(place)) != 0;
  }

  /// Those of the first `count` buffers of a kind that have the second phase.
  [[nodiscard]] constexpr std::uint32_t second_of(Store store, int count) const {
    return static_cast<std::uint32_t>(second_ >> buffer_number(place_in(store, 0))) &
           first_bits(count);
  }

  [[nodiscard]] constexpr bool collide(Place a, Place b) const {
    const std::uint64_t both = buffer_bit(a) | buffer_bit(b);
    return (placed_ & both) == both && is_second(a) == is_second(b);
  }

  constexpr void separate(Place a, Place b) {
    if ((placed_ & buffer_bit(b)) == 0) {
      second_ |= is_second(a) || buffer_bit(a) == buffer_bit(b) ? 0 : buffer_bit(b);
    } else if ((placed_ & buffer_bit(a)) == 0) {
      second_ |= is_second(b) ? 0 : buffer_bit(a);
    }
    placed_ |= buffer_bit(a) | buffer_bit(b);
  }

 private:
  std::uint64_t placed_ = 0;
  std::uint64_t second_ = 0;
};

/// The buffers that will be read together with a result, and that are known when it is made.
struct Partners {
  static constexpr int capacity = 4;
  Place places[capacity]{};
  int count = 0;
};

/// The temporaries, or the small buffers.
class Pool {
 public:
  constexpr explicit Pool(Store store) : store_(store) {}

  [[nodiscard]] constexpr int count() const { return count_; }
  /// For each element.
  [[nodiscard]] constexpr std::uint8_t bytes_of(int index) const { return bytes_[index]; }

  /// The narrowest free buffer that is wide enough, and among those one that collides least. Else a
  /// free one is widened, or one is added. It has `Store::none` if there is no room.
  constexpr Place take(const Step& step, int position, const Partners& partners,
                       const BankPhases& phases) {
    const int best = best_for(step, position, partners, phases);
    if (best == max_temporaries) {
      return {};
    }
    if (best == count_) {
      ++count_;
    }
    if (bytes_[best] < step.result.bytes) {
      bytes_[best] = step.result.bytes;
    }
    busy_until_[best] = step.last_use;
    return place_in(store_, best);
  }

  /// A buffer that no other result ever gets. Call it before any `take`.
  constexpr Place reserve() {
    if (count_ == max_temporaries) {
      return {};
    }
    busy_until_[count_] = max_nodes;
    return place_in(store_, count_++);
  }

 private:
  /// `count_` if no buffer is free.
  [[nodiscard]] constexpr int best_for(const Step& step, int position, const Partners& partners,
                                       const BankPhases& phases) const {
    // And or Or of a mask with one truth value often leaves the mask unchanged. If the result takes
    // the mask's own buffer, that case needs no call.
    const Place first = step.operands[0];
    if (step.type == mask && step.operands[1].store == Store::number && first.store == store_ &&
        busy_until_[first.index] == position) {
      return first.index;
    }
    int best = count_;
    int least = 0;
    for (const int i : below(count_)) {
      if (busy_until_[i] < position || (busy_until_[i] == position && may_overwrite(step, i))) {
        // One byte of misfit weighs more than a collision with every partner.
        int penalty = misfit(bytes_[i], step.result.bytes) * (Partners::capacity + 1);
        for (const int k : below(partners.count)) {
          penalty += phases.collide(place_in(store_, i), partners.places[k]) ? 1 : 0;
        }
        if (best == count_ || penalty < least) {
          best = i;
          least = penalty;
        }
      }
    }
    return best;
  }

  /// A buffer that has to be widened fits worse than any that is too wide.
  static constexpr int misfit(int bytes, int needed) {
    return bytes >= needed ? bytes - needed : int64.bytes + needed - bytes;
  }

  /// An operand that this step is the last to read may be overwritten, element for element.
  [[nodiscard]] constexpr bool may_overwrite(const Step& step, int index) const {
    const bool is_selector = buffer_bit(step.operands[2]) == buffer_bit(place_in(store_, index));
    const bool is_spread = step.spread >= 0 && buffer_bit(step.operands[step.spread]) ==
                                                   buffer_bit(place_in(store_, index));
    return primitive_of[step.op].typing != Typing::comparison &&
           step.type.bytes == step.result.bytes && !is_selector && !is_spread;
  }

  Store store_;
  int count_ = 0;
  std::uint8_t bytes_[max_temporaries]{};
  int busy_until_[max_temporaries]{};
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
