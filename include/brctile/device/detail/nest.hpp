#pragma once

#include <cstdint>

#include "ascendc.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// One loop of a copy: how often, and how far each side moves.
struct Loop {
  std::uint32_t count;
  std::int64_t source_step;
  std::uint32_t target_step;
};

/// The loops around a copy call. A call repeats along one of them by itself.
class Nest {
 public:
  BRCTILE_DEVICE Nest() {}  // NOLINT(modernize-use-equals-default): it needs the annotation.

  /// Adds an outer loop, merging it with the last one if both sides continue.
  BRCTILE_DEVICE void add(std::uint32_t count, std::int64_t source_step,
                          std::uint32_t target_step) {
    if (depth_ > 0) {
      Loop& inner = loops_[depth_ - 1];
      if (source_step == inner.source_step * inner.count &&
          target_step == inner.target_step * inner.count) {
        inner.count *= count;
        return;
      }
    }
    if (count > 1) {
      indices_[depth_] = 0;
      loops_[depth_++] = Loop{count, source_step, target_step};
    }
  }

  /// Removes the longest loop, for the call to do.
  BRCTILE_DEVICE Loop take_longest() {
    if (depth_ == 0) {
      return Loop{1, 0, 0};
    }
    int longest = 0;
    for (int i = 1; i < depth_; ++i) {
      longest = loops_[i].count > loops_[longest].count ? i : longest;
    }
    const Loop taken = loops_[longest];
    loops_[longest] = loops_[--depth_];
    return taken;
  }

  [[nodiscard]] BRCTILE_DEVICE std::int64_t source() const { return source_; }
  [[nodiscard]] BRCTILE_DEVICE std::uint32_t target() const { return target_; }

  /// False after the last position.
  BRCTILE_DEVICE bool advance() {
    for (int i = 0; i < depth_; ++i) {
      const Loop& loop = loops_[i];
      if (indices_[i] + 1 < loop.count) {
        ++indices_[i];
        source_ += loop.source_step;
        target_ += loop.target_step;
        return true;
      }
      source_ -= indices_[i] * loop.source_step;
      target_ -= indices_[i] * loop.target_step;
      indices_[i] = 0;
    }
    return false;
  }

 private:
  // `add` sets the first `depth_` of these.
  Loop loops_[max_box_rank];
  std::uint32_t indices_[max_box_rank];
  int depth_ = 0;
  std::int64_t source_ = 0;
  std::uint32_t target_ = 0;
};

BRCTILE_DETAIL_END_KERNEL
