#pragma once

#include <cstdint>
#include <type_traits>

#include "tensors.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

enum class MaskMode : std::uint8_t { NORMAL, COUNTER };
inline constexpr std::uint64_t MASK_PLACEHOLDER = 0;

inline void SetMaskCount() { model::core().counter_mode = true; }
inline void SetMaskNorm() { model::core().counter_mode = false; }
inline void ResetMask() { model::core().mask[0] = model::core().mask[1] = ~std::uint64_t{0}; }

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Sets the mask to the first `lanes` of a repeat, or in counter mode to that count.
inline void set_mask(const char* call, std::int64_t lanes, std::int64_t width) {
  Core& state = core();
  const std::int64_t limit = state.counter_mode ? below_power_of_two(32) : repeat / width;
  if (lanes < 1 || lanes > limit) {
    stop(Fault::field_range, call, "mask is ", lanes, "; expected 1 to ", limit);
  }
  const auto low_bits = [](std::int64_t count) {
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << (count < 0 ? 0 : count)) - 1;
  };
  state.mask[0] = state.counter_mode ? static_cast<std::uint64_t>(lanes) : low_bits(lanes);
  state.mask[1] = state.counter_mode ? 0 : low_bits(lanes - 64);
}

inline void set_mask(const char* call, const std::uint64_t* bits, std::int64_t width) {
  if (core().counter_mode) {
    stop(Fault::mask_mode, call, "a bit mask in counter mode; expected SetMaskNorm first");
  }
  if ((bits[0] | bits[1]) == 0 || (width == 4 && bits[1] != 0)) {
    stop(Fault::field_range, call, "mask selects no lane, or one past the repeat");
  }
  core().mask[0] = bits[0];
  core().mask[1] = bits[1];
}

/// A mask argument: a number of lanes, or two words with a bit for each lane.
class Mask {
 public:
  template <class Count,
            class = std::enable_if_t<std::is_integral_v<Count> || std::is_enum_v<Count>>>
  Mask(Count lane_count) : lanes_(static_cast<std::int64_t>(lane_count)) {}
  Mask(const std::uint64_t* lane_bits) : bits_(lane_bits) {}

  [[nodiscard]] bool is_empty() const {
    return bits_ != nullptr ? (bits_[0] | bits_[1]) == 0 : lanes_ == 0;
  }

  /// In counter mode the first word is the count. DAV_2201 turns a number into that many bits even
  /// then, and so would work on another count.
  void set(const char* call, std::int64_t width) const {
    const Core& state = core();
    if (bits_ != nullptr && state.counter_mode) {
      set_mask(call, static_cast<std::int64_t>(bits_[0]), width);
    } else if (bits_ != nullptr) {
      set_mask(call, bits_, width);
    } else if (state.counter_mode && !follows_3510(state.arch)) {
      stop(Fault::mask_mode, call, "in counter mode, DAV_2201 does not take the mask ", lanes_,
           " as a count; pass the array {", lanes_, ", 0}, or call SetVectorMask");
    } else {
      set_mask(call, lanes_, width);
    }
  }

 private:
  std::int64_t lanes_ = 0;
  const std::uint64_t* bits_ = nullptr;
};

inline void require_normal_mask(const Call& call) {
  if (call.state().counter_mode) {
    call.fail(Fault::mask_mode, "counter mode; expected SetMaskNorm first");
  }
}

/// Count-form arithmetic and Broadcast leave the mask like this.
inline void restore_mask() {
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
}

/// The lanes of one repeat that the mask selects.
class ActiveLanes {
 public:
  explicit ActiveLanes(std::int64_t width) : state_(core()) {
    if (state_.counter_mode) {
      end_ = static_cast<std::int64_t>(state_.mask[0]);
      return;
    }
    for (std::int64_t lane = 0; lane < repeat / width; ++lane) {
      if (has(lane)) {
        has_gaps_ = has_gaps_ || lane != end_;
        end_ = lane + 1;
      }
    }
  }

  [[nodiscard]] bool has(std::int64_t lane) const {
    return state_.counter_mode || (state_.mask[lane / 64] >> (lane % 64) & 1) != 0;
  }
  /// One past the last.
  [[nodiscard]] std::int64_t end() const { return end_; }
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }

 private:
  const Core& state_;
  std::int64_t end_ = 0;
  bool has_gaps_ = false;
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(std::int64_t lanes) {
  if (model::core().counter_mode != (Mode == MaskMode::COUNTER)) {
    model::stop(model::Fault::mask_mode, "SetVectorMask", "its mode is not the core's");
  }
  model::set_mask("SetVectorMask", lanes, sizeof(T));
}

template <class T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(std::uint64_t high, std::uint64_t low) {
  if constexpr (Mode == MaskMode::COUNTER) {
    SetVectorMask<T, Mode>(static_cast<std::int64_t>(low));
  } else {
    const std::uint64_t bits[] = {low, high};
    model::set_mask("SetVectorMask", bits, sizeof(T));
  }
}

/// The vendor's own helpers, which its operators call too.
struct AscendCUtils {
  template <class T, bool SetsMask = true>
  static void SetMask(std::uint64_t high, std::uint64_t low) {
    const std::uint64_t bits[] = {low, high};
    if (SetsMask) {
      model::Mask(bits).set("SetMask", sizeof(T));
    }
  }

  /// It sets a bit for each lane, also in counter mode. From 128 lanes on, it sets all bits.
  template <class T, bool SetsMask = true>
  static void SetMask(std::int64_t lanes) {
    if (!SetsMask) {
      return;
    }
    if (model::core().counter_mode) {
      model::stop(model::Fault::mask_mode, "SetMask", "counter mode; expected SetMaskNorm first");
    }
    if (lanes >= 128) {
      return ResetMask();
    }
    model::set_mask("SetMask", lanes, sizeof(T));
  }
};

BRCTILE_SIM_END_ASCENDC
