#pragma once

#include <cstdint>

#include "../version.hpp"

// Ranges for loops over inputs and axes. They count in unsigned numbers, because CANN builds host
// code with -ftrapv, which turns every signed `++i` into a function call.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A set of small numbers, such as inputs or operands. Bit i stands for the number i.
using BitSet = std::uint32_t;

constexpr bool contains(BitSet set, int member) { return (set >> member & 1U) != 0; }
constexpr BitSet only(int member) { return BitSet{1} << member; }
constexpr BitSet first_bits(int count) { return only(count) - 1; }

/// The lowest member of a set that is not empty.
constexpr int lowest(BitSet set) {
#if defined(__GNUC__) || defined(__clang__)
  return __builtin_ctz(set);
#else
  return contains(set, 0) ? 0 : 1 + lowest(set >> 1);
#endif
}

/// The lowest member, or -1.
constexpr int first_of(BitSet set) { return set == 0 ? -1 : lowest(set); }

/// The members of a set, in rising order.
class Members {
 public:
  constexpr explicit Members(BitSet set) : rest_(set) {}

  [[nodiscard]] constexpr Members begin() const { return *this; }
  [[nodiscard]] static constexpr Members end() { return Members(0); }
  constexpr int operator*() const { return lowest(rest_); }
  constexpr bool operator!=(const Members& /*end*/) const { return rest_ != 0; }
  constexpr void operator++() { rest_ &= rest_ - 1; }

 private:
  BitSet rest_;
};

class Indices {
 public:
  constexpr Indices(unsigned from, unsigned stop, unsigned step)
      : at_(from), stop_(stop), step_(step) {}

  [[nodiscard]] constexpr Indices begin() const { return *this; }
  [[nodiscard]] constexpr Indices end() const { return *this; }
  constexpr int operator*() const { return static_cast<int>(at_); }
  constexpr bool operator!=(const Indices& /*end*/) const { return at_ != stop_; }
  constexpr void operator++() { at_ += step_; }

 private:
  unsigned at_;
  unsigned stop_;
  unsigned step_;
};

/// 0 to `count` - 1.
constexpr Indices below(int count) { return {0, static_cast<unsigned>(count), 1}; }
/// `first` to `count` - 1.
constexpr Indices starting_at(unsigned first, int count) {
  return {first, static_cast<unsigned>(count), 1};
}
/// `count` - 1 down to 0.
constexpr Indices down_from(int count) { return {static_cast<unsigned>(count) - 1, ~0U, ~0U}; }

}  // namespace detail
BRCTILE_END_NAMESPACE
