#pragma once

#include <cstdint>

#include "call.hpp"

// The names are the vendor's. A versioned inline namespace keeps releases apart here too.
#define BRCTILE_SIM_BEGIN_ASCENDC \
  namespace AscendC {             \
  inline namespace BRCTILE_DETAIL_RELEASE {
#define BRCTILE_SIM_END_ASCENDC \
  }                             \
  }

using half = brctile::sim::detail::Half;
using bfloat16_t = brctile::sim::detail::BFloat16;

BRCTILE_SIM_BEGIN_ASCENDC

namespace model = ::brctile::sim::detail;

enum class TPosition : std::uint8_t { GM, VECIN, VECOUT, VECCALC };
using QuePosition = TPosition;

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(model::Region ub_region, TPosition ub_position)
      : region_(ub_region), position_(ub_position) {}

  LocalTensor operator[](std::int64_t offset) const {
    if (offset < 0 || offset > GetSize()) {
      model::stop(model::Fault::out_of_bounds, "LocalTensor[]", "offset is ", offset,
                  " in a tensor of ", GetSize(), " elements");
    }
    const std::int64_t bytes = offset * std::int64_t{sizeof(T)};
    return LocalTensor(model::Region{region_.address + bytes, region_.bytes - bytes}, position_);
  }

  template <class U>
  [[nodiscard]] LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(region_, position_);
  }

  [[nodiscard]] std::uint32_t GetSize() const {
    return static_cast<std::uint32_t>(region_.bytes / std::int64_t{sizeof(T)});
  }

  [[nodiscard]] T GetValue(std::uint32_t index) const {
    const model::Call call("GetValue", model::scalar_pipe);
    const model::Bytes bytes =
        call.read("index", region_, index * std::int64_t{sizeof(T)}, sizeof(T));
    if (!bytes.is_defined<T>(0)) {
      call.fail(model::Fault::undefined_data, "element ", index, " is undefined");
    }
    return bytes.get<T>(0);
  }

  void SetValue(std::uint32_t index, T value) const {
    const model::Call call("SetValue", model::scalar_pipe);
    call.write("index", region_, index * std::int64_t{sizeof(T)}, sizeof(T)).put(0, value, true);
  }

  // For the simulator only.
  operator model::Region() const { return region_; }
  [[nodiscard]] TPosition position() const { return position_; }

 private:
  model::Region region_{};
  TPosition position_ = TPosition::VECCALC;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  /// Accesses are checked against the size that the Device was given.
  void SetGlobalBuffer(T* buffer, std::uint64_t /*size*/ = 0) {
    place_ = model::locate(*model::core().buffers, buffer);
  }

  GlobalTensor operator[](std::uint64_t offset) const {
    if (offset > std::uint64_t{1} << 56) {
      model::stop(model::Fault::out_of_bounds, "GlobalTensor[]", "offset is ",
                  static_cast<std::int64_t>(offset));
    }
    GlobalTensor moved = *this;
    moved.place_.offset += static_cast<std::int64_t>(offset * sizeof(T));
    return moved;
  }

  [[nodiscard]] T GetValue(std::uint64_t offset) const {
    const model::Call call("GetValue", model::scalar_pipe);
    T value;
    std::memcpy(&value, call.read_global((*this)[offset], 0, sizeof(T)), sizeof(T));
    call.state().counters->gm_read_bytes += sizeof(T);
    ++call.state().counters->gm_bursts;
    return value;
  }

  // For the simulator only.
  operator model::GlobalPlace() const { return place_; }

 private:
  model::GlobalPlace place_{};
};

BRCTILE_SIM_END_ASCENDC
