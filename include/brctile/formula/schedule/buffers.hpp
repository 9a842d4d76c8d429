#pragma once

#include <cstdint>

#include "../../base/ranges.hpp"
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
      placed_ |= buffer_bit({Store::output, static_cast<std::uint16_t>(i)});
    }
  }

  [[nodiscard]] constexpr bool is_second(Place place) const {
    return (second_ & buffer_bit(place)) != 0;
  }

  /// Those of the first `count` buffers of a kind that have the second phase.
  [[nodiscard]] constexpr std::uint32_t second_of(Store store, int count) const {
    return static_cast<std::uint32_t>(second_ >> buffer_number({store, 0})) & first_bits(count);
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
  Place places[4]{};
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
    // And or Or of a mask with one truth value often leaves the mask unchanged. If the result takes
    // the mask's own buffer, that case needs no call.
    const Place first = step.operands[0];
    const bool stays = step.type == mask && step.operands[1].store == Store::number &&
                       first.store == store_ && busy_until_[first.index] == position;
    const int needed = step.result.bytes;
    int best = stays ? first.index : count_;
    int least = stays ? 0 : 1000;
    for (const int i : below(count_)) {
      if (busy_until_[i] < position || (busy_until_[i] == position && may_overwrite(step, i))) {
        int penalty = 8 * (bytes_[i] >= needed ? bytes_[i] - needed : 8 + needed - bytes_[i]);
        for (const int k : below(partners.count)) {
          penalty += phases.collide(place_of(i), partners.places[k]) ? 1 : 0;
        }
        best = penalty < least ? i : best;
        least = penalty < least ? penalty : least;
      }
    }
    if (best == max_temporaries) {
      return {};
    }
    count_ += best == count_ ? 1 : 0;
    bytes_[best] = bytes_[best] > needed ? bytes_[best] : step.result.bytes;
    busy_until_[best] = step.last_use;
    return place_of(best);
  }

 private:
  [[nodiscard]] constexpr Place place_of(int index) const {
    return {store_, static_cast<std::uint16_t>(index)};
  }

  /// An operand that this step is the last to read may be overwritten, element for element.
  [[nodiscard]] constexpr bool may_overwrite(const Step& step, int index) const {
    const bool is_selector = buffer_bit(step.operands[2]) == buffer_bit(place_of(index));
    return primitive_of[step.op].typing != Typing::comparison &&
           step.type.bytes == step.result.bytes && !is_selector;
  }

  Store store_;
  int count_ = 0;
  std::uint8_t bytes_[max_temporaries]{};
  int busy_until_[max_temporaries]{};
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
