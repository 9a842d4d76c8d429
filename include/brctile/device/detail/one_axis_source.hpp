#pragma once

#include <cstdint>

#include "feed.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// One core's tiles under `OneAxisTilingData`.
template <int Inputs>
class OneAxisSource {
 public:
  static constexpr int max_feeds = Inputs;

  BRCTILE_DEVICE explicit OneAxisSource(const device::OneAxisTilingData<Inputs>& tiling_data)
      : tiling_(tiling_data) {
    BRCTILE_DETAIL_REQUIRE(tiling_.format == device::one_axis_format,
                           "the tiling data is not in the one-axis format");
    const std::int64_t core = AscendC::GetBlockIdx();
    if (tiling_.elems != 0 && core <= (tiling_.elems - 1) / tiling_.core_elems) {
      offset_ = core * tiling_.core_elems;
      left_ = tiling_.elems - offset_ < tiling_.core_elems ? tiling_.elems - offset_
                                                           : tiling_.core_elems;
    }
  }

  [[nodiscard]] BRCTILE_DEVICE int inputs() const {
    int count = 0;
    for (const OneAxisInput& input : tiling_.inputs) {
      count += input.bytes != 0 ? 1 : 0;
    }
    return count;
  }

  [[nodiscard]] BRCTILE_DEVICE bool done() const { return left_ <= 0; }
  [[nodiscard]] BRCTILE_DEVICE bool has_two_more() const {
    return left_ > 2 * std::int64_t{tiling_.tile_elems};
  }
  [[nodiscard]] BRCTILE_DEVICE std::int64_t offset() const { return offset_; }
  [[nodiscard]] BRCTILE_DEVICE std::uint32_t count() const {
    return left_ < tiling_.tile_elems ? static_cast<std::uint32_t>(left_) : tiling_.tile_elems;
  }

  BRCTILE_DEVICE void next() {
    offset_ += count();
    left_ -= tiling_.tile_elems;
  }

  BRCTILE_DEVICE void start(Feed& feed, int index, Ub& ub) const {
    const OneAxisInput& input = tiling_.inputs[index];
    feed.bypass_l2 = (tiling_.layout.reserved & bypass_l2_flag) != 0;
    start_feed(feed, ub,
               input.load == Load::copy     ? Supply::stream
               : input.load == Load::scalar ? Supply::value
                                            : Supply::constant,
               input.buffer, input.slots, input.bytes);
  }

  BRCTILE_DEVICE void fetch(Feed& feed, int /*index*/, Ub& ub) const {
    if (feed.supply == Supply::stream) {
      stream_in(feed, ub, offset_, count());
    }
  }

  template <class Operator>
  BRCTILE_DEVICE void expand(Feed* /*feeds*/, Ub& /*ub*/, Operator& /*op*/) const {}

 private:
  const device::OneAxisTilingData<Inputs>& tiling_;
  std::int64_t offset_ = 0;
  std::int64_t left_ = 0;
};

BRCTILE_DETAIL_END_KERNEL
