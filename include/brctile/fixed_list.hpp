#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "version.hpp"

BRCTILE_BEGIN_NAMESPACE

/// A list without a heap. Items past its capacity are dropped but counted, so that the planner
/// can refuse the list and say how long it was.
template <class T, int Capacity>
class FixedList {
 public:
  constexpr FixedList() = default;
  constexpr FixedList(std::initializer_list<T> initial_items) {
    for (const T& item : initial_items) {
      push_back(item);
    }
  }

  /// From `count` items at `first`, such as the extents of a framework's tensor.
  template <class Item>
  constexpr FixedList(const Item* first, std::size_t item_count) {
    for (std::size_t i = 0; i < item_count; ++i) {
      push_back(static_cast<T>(first[i]));
    }
  }

  /// From anything with `begin()` and `end()`, such as a vector or PyTorch's `sizes()`.
  template <class Range, class = std::enable_if_t<std::is_convertible_v<
                             decltype(*std::declval<const Range&>().begin()), T>>>
  constexpr explicit FixedList(const Range& item_range) {
    for (const auto& item : item_range) {
      push_back(static_cast<T>(item));
    }
  }

  constexpr void push_back(const T& item) {
    if (size() < Capacity) {
      items_[size_++] = item;
    } else {
      ++dropped_;
    }
  }

  /// Items that this adds are for the caller to set. `count` is not negative.
  constexpr void resize(int count) {
    size_ = static_cast<unsigned>(count < Capacity ? count : Capacity);
    dropped_ = static_cast<unsigned>(count) - size_;
  }

  [[nodiscard]] constexpr int size() const { return static_cast<int>(size_); }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  /// How many items were added, dropped ones included.
  [[nodiscard]] constexpr int requested_size() const { return static_cast<int>(size_ + dropped_); }

  constexpr T& operator[](int index) { return items_[index]; }
  constexpr const T& operator[](int index) const { return items_[index]; }
  [[nodiscard]] constexpr T& back() { return items_[size_ - 1]; }
  [[nodiscard]] constexpr const T& back() const { return items_[size_ - 1]; }
  [[nodiscard]] constexpr T* begin() { return items_; }
  [[nodiscard]] constexpr T* end() { return items_ + size_; }
  [[nodiscard]] constexpr const T* begin() const { return items_; }
  [[nodiscard]] constexpr const T* end() const { return items_ + size_; }

  friend constexpr bool operator==(const FixedList& a, const FixedList& b) {
    bool equal = a.requested_size() == b.requested_size();
    for (int i = 0; equal && i < a.size(); ++i) {
      equal = a.items_[i] == b.items_[i];
    }
    return equal;
  }
  friend constexpr bool operator!=(const FixedList& a, const FixedList& b) { return !(a == b); }

 private:
  T items_[Capacity]{};
  // Unsigned, so that counting costs nothing under -ftrapv.
  unsigned size_ = 0;
  unsigned dropped_ = 0;
};

BRCTILE_END_NAMESPACE
