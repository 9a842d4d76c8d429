#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <vector>

#include "fault.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A set of byte offsets.
class ByteSet {
 public:
  /// The first member in the range, or -1.
  [[nodiscard]] std::int64_t first_in(std::int64_t start, std::int64_t end) const {
    const auto after = stretches_.upper_bound(start);
    if (after != stretches_.begin() && std::prev(after)->second > start) {
      return start;
    }
    return after != stretches_.end() && after->first < end ? after->first : -1;
  }

  [[nodiscard]] std::int64_t first_missing() const {
    return stretches_.empty() || stretches_.begin()->first != 0 ? 0 : stretches_.begin()->second;
  }

  void add(std::int64_t start, std::int64_t end) {
    auto next = stretches_.upper_bound(start);
    for (; next != stretches_.end() && next->first <= end; next = stretches_.erase(next)) {
      end = std::max(end, next->second);
    }
    if (next != stretches_.begin() && std::prev(next)->second >= start) {
      std::prev(next)->second = std::max(end, std::prev(next)->second);
    } else {
      stretches_.emplace_hint(next, start, end);
    }
  }

  void take(ByteSet& other) {
    for (const auto& stretch : other.stretches_) {
      add(stretch.first, stretch.second);
    }
    other.stretches_.clear();
  }

 private:
  std::map<std::int64_t, std::int64_t> stretches_;  ///< Start to end; no two touch.
};

struct CoreBytes {
  ByteSet by_this_core;
  ByteSet by_earlier_cores;
};

/// What one launch has done to an output.
struct OutputHistory {
  ByteSet written;
  CoreBytes read;
  CoreBytes stored;
  /// A scalar store writes back its whole cache line, so the line has to belong to one core.
  CoreBytes scalar_lines;
  /// By call number, this core's loads that no store has yet been ordered after.
  std::map<std::uint32_t, ByteSet> running_loads;

  void start_core() {
    for (CoreBytes* bytes : {&read, &stored, &scalar_lines}) {
      bytes->by_earlier_cores.take(bytes->by_this_core);
    }
    running_loads.clear();
  }
};

/// Host memory that stands for one tensor.
struct Buffer {
  std::uint8_t* data = nullptr;
  std::int64_t bytes = 0;
  int output_index = -1;
  std::int64_t element_bytes = 1;
  bool may_keep_bytes = false;  ///< For an output: a launch need not write all of it.
  bool is_workspace = false;
  OutputHistory history;
};

/// A place in a buffer.
struct GlobalPlace {
  Buffer* buffer = nullptr;
  std::int64_t offset = 0;
  bool bypasses_l2 = false;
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
