#pragma once

#include <brctile/problem.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "acl/acl.h"

// A tensor on the host, with plain indexing. It shares no code with brctile's planner.

namespace on_device {

using brctile::DType, brctile::Shape;

/// A kernel must leave every byte alone that is not an element: the gaps of a view, and these.
inline constexpr std::int64_t guard_bytes = 64;
inline constexpr std::uint8_t unwritten = 0xA5;

/// The entries of each table. It is a prime, so steps of 37 meet no entry twice.
inline constexpr std::int64_t table_entries = 211;

struct HostTensor {
  Shape shape;
  DType dtype;
  Shape strides;
  std::vector<std::uint8_t> bytes{};

  /// Empty strides mean dense.
  HostTensor(const Shape& extents, DType type, const Shape& view)
      : shape(extents), dtype(type), strides(extents) {
    std::int64_t dense = 1;
    std::int64_t reach = 1;
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      strides[axis] = view.empty() ? dense : view[axis];
      dense *= shape[axis];
      reach += (shape[axis] - 1) * strides[axis];
    }
    bytes.assign(reach * size_of(dtype) + guard_bytes, unwritten);
  }

  /// The position may have more axes than the tensor, which is then broadcast.
  [[nodiscard]] std::int64_t byte_of(const Shape& position) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis < shape.size(); ++axis) {
      offset +=
          shape[axis] == 1 ? 0 : position[position.size() - shape.size() + axis] * strides[axis];
    }
    return offset * size_of(dtype);
  }

  [[nodiscard]] double at(const Shape& position) const {
    const std::uint8_t* element = &bytes[byte_of(position)];
    if (size_of(dtype) == 1) {
      return static_cast<std::int8_t>(*element);
    }
    if (dtype == DType::float16) {
      aclFloat16 bits = 0;
      std::memcpy(&bits, element, sizeof bits);
      return aclFloat16ToFloat(bits);
    }
    float number = 0;  // A bfloat16 is the upper half of a float.
    std::memcpy(reinterpret_cast<char*>(&number) + sizeof number - size_of(dtype), element,
                size_of(dtype));
    return number;
  }

  /// Every type holds its numbers exactly: a float gets multiples of 1/16 from -4 to 4.
  void fill(std::uint32_t seed) {
    for (std::size_t at = 0; at < bytes.size(); at += size_of(dtype)) {
      seed = seed * 1664525 + 1013904223;
      const int whole = static_cast<int>(seed >> 25) - 64;
      const float number = static_cast<float>(whole) / 16;
      if (size_of(dtype) == 1) {
        bytes[at] = static_cast<std::uint8_t>(dtype == DType::boolean ? whole < 0 : whole);
      } else if (dtype == DType::float16) {
        const aclFloat16 bits = aclFloatToFloat16(number);
        std::memcpy(&bytes[at], &bits, sizeof bits);
      } else {
        std::memcpy(&bytes[at],
                    reinterpret_cast<const char*>(&number) + sizeof number - size_of(dtype),
                    size_of(dtype));
      }
    }
  }

  /// For a dense tensor of indices. The first three name the last entry, none and the first entry.
  void fill_with_indices() {
    for (std::int64_t i = 0; (i + 1) * size_of(dtype) <= static_cast<std::int64_t>(bytes.size());
         ++i) {
      const std::int64_t entry = index_number(i);
      std::memcpy(&bytes[i * size_of(dtype)], &entry, size_of(dtype));
    }
  }

  static std::int64_t index_number(std::int64_t position) {
    const std::int64_t entry = (position - 2) * 37 % table_entries;
    return position == 0                                 ? table_entries - 1
           : position == 1 || entry == table_entries - 1 ? -1
                                                         : entry;
  }

  /// An integer is the nearest to `expected`. Close to a tie, it may be either neighbour.
  [[nodiscard]] double tolerance(double expected) const {
    const double rate = dtype == DType::bfloat16  ? 0x1p-7
                        : dtype == DType::float16 ? 0x1p-10
                                                  : 0x1p-13;
    return size_of(dtype) == 1 ? 0.501 : rate * (std::fabs(expected) + 0x1p-4);
  }
};

/// Steps through a shape in row-major order. False after the last position.
inline bool advance(Shape& position, const Shape& shape) {
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (++position[axis] < shape[axis]) {
      return true;
    }
    position[axis] = 0;
  }
  return false;
}

}  // namespace on_device
