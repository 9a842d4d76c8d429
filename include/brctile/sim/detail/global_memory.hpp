#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <vector>

#include "fault.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Host memory that stands for one tensor.
struct Buffer {
  std::uint8_t* data = nullptr;
  std::int64_t bytes = 0;
  int output_index = -1;
  std::int64_t element_bytes = 1;
  /// Start to end of each stretch that this launch has written.
  std::map<std::int64_t, std::int64_t> written;

  /// The first written byte in the range, or -1.
  [[nodiscard]] std::int64_t first_written(std::int64_t start, std::int64_t end) const {
    const auto after = written.upper_bound(start);
    if (after != written.begin() && std::prev(after)->second > start) {
      return start;
    }
    return after != written.end() && after->first < end ? after->first : -1;
  }

  void mark_written(std::int64_t start, std::int64_t end) {
    const auto next = written.find(end);
    if (next != written.end()) {
      end = next->second;
      written.erase(next);
    }
    const auto after = written.upper_bound(start);
    if (after != written.begin() && std::prev(after)->second == start) {
      std::prev(after)->second = end;
    } else {
      written.emplace(start, end);
    }
  }

  [[nodiscard]] std::int64_t first_unwritten() const {
    return written.empty() || written.begin()->first != 0 ? 0 : written.begin()->second;
  }
};

/// A place in a buffer.
struct GlobalPlace {
  Buffer* buffer = nullptr;
  std::int64_t offset = 0;
};

/// An output wins over an input at the same address, so that in-place use is checked.
inline GlobalPlace locate(std::vector<Buffer>& buffers, const void* pointer) {
  const auto* address = static_cast<const std::uint8_t*>(pointer);
  const std::less<> before;
  GlobalPlace place;
  for (Buffer& buffer : buffers) {
    const bool inside =
        !before(address, buffer.data) && before(address, buffer.data + buffer.bytes);
    if (inside && (place.buffer == nullptr || buffer.output_index >= 0)) {
      place = GlobalPlace{&buffer, address - buffer.data};
    }
  }
  return place;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
