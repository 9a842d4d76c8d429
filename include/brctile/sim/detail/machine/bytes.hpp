#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "../../../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The UB behind a LocalTensor.
struct Region {
  std::int64_t address = 0;
  std::int64_t bytes = 0;
  bool read_only = false;
};

/// UB contents, with the mark of what is undefined in them.
struct Bytes {
  std::uint8_t* data = nullptr;
  std::uint8_t* undefined = nullptr;

  Bytes operator+(std::int64_t offset) const { return Bytes{data + offset, undefined + offset}; }

  void copy_from(Bytes source, std::int64_t bytes) const {
    std::memcpy(data, source.data, static_cast<std::size_t>(bytes));
    std::memcpy(undefined, source.undefined, static_cast<std::size_t>(bytes));
  }
  void set(const void* source, std::int64_t bytes) const {
    std::memcpy(data, source, static_cast<std::size_t>(bytes));
    std::memset(undefined, 0, static_cast<std::size_t>(bytes));
  }
  void spoil(std::int64_t bytes) const {
    std::memset(data, 0xCD, static_cast<std::size_t>(bytes));
    std::memset(undefined, 0xFF, static_cast<std::size_t>(bytes));
  }
  /// Repeats the first `period` bytes until there are `bytes`.
  void repeat_start(std::int64_t period, std::int64_t bytes) const {
    for (std::int64_t done = period; done < bytes; done *= 2) {
      (*this + done).copy_from(*this, std::min(done, bytes - done));
    }
  }

  /// The first byte with an undefined bit, or -1.
  [[nodiscard]] std::int64_t first_undefined(std::int64_t bytes) const {
    const auto size = static_cast<std::size_t>(bytes);
    if (bytes == 0 || (undefined[0] == 0 && std::memcmp(undefined, undefined + 1, size - 1) == 0)) {
      return -1;
    }
    return std::find_if(undefined, undefined + bytes, [](int bits) { return bits != 0; }) -
           undefined;
  }

  template <class T>
  [[nodiscard]] T get(std::int64_t index) const {
    T value;
    std::memcpy(&value, data + index * sizeof(T), sizeof(T));
    return value;
  }
  template <class T>
  [[nodiscard]] bool is_defined(std::int64_t index) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, undefined + index * sizeof(T), sizeof(T));
    return bits == 0;
  }
  [[nodiscard]] bool bit(std::int64_t index) const {
    return (data[index / 8] >> (index % 8) & 1) != 0;
  }
  [[nodiscard]] bool bit_is_defined(std::int64_t index) const {
    return (undefined[index / 8] >> (index % 8) & 1) == 0;
  }

  void put_bit(std::int64_t index, bool value, bool defined) const {
    const auto place = static_cast<std::uint8_t>(1U << (index % 8));
    data[index / 8] = static_cast<std::uint8_t>((data[index / 8] & ~place) | (value ? place : 0));
    undefined[index / 8] =
        static_cast<std::uint8_t>((undefined[index / 8] & ~place) | (defined ? 0 : place));
  }

  /// Leaves the marks alone.
  template <class T>
  void put_data(std::int64_t index, T value) const {
    std::memcpy(data + index * sizeof(T), &value, sizeof(T));
  }
  template <class T>
  void put(std::int64_t index, T value, bool defined) const {
    put_data(index, value);
    std::memset(undefined + index * sizeof(T), defined ? 0 : 0xFF, sizeof(T));
  }
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
