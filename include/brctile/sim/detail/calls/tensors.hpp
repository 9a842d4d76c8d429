#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../machine/call.hpp"
#include "../rules.hpp"

// The names are the vendor's. A versioned inline namespace keeps releases apart here too.
#define BRCTILE_SIM_BEGIN_ASCENDC           \
  namespace AscendC {                       \
  inline namespace BRCTILE_DETAIL_RELEASE { \
  inline namespace BRCTILE_DETAIL_BUILD {
#define BRCTILE_SIM_END_ASCENDC \
  }                             \
  }                             \
  }

using half = brctile::sim::detail::Half;
using bfloat16_t = brctile::sim::detail::BFloat16;
using fp8_e4m3fn_t = brctile::sim::detail::E4m3;
using fp8_e5m2_t = brctile::sim::detail::E5m2;
using hifloat8_t = brctile::sim::detail::Hifloat8;

BRCTILE_SIM_BEGIN_ASCENDC

namespace model = ::brctile::sim::detail;

enum class TPosition : std::uint8_t { GM, VECIN, VECOUT, VECCALC };
using QuePosition = TPosition;
enum class CacheMode : std::uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(model::Region ub_region, TPosition ub_position)
      : region_(ub_region), position_(ub_position) {}

  LocalTensor operator[](std::int64_t offset) const {
    if (offset < 0 || (offset > GetSize() && !model::core().rules.as_on_device)) {
      model::stop(model::Fault::out_of_bounds, "LocalTensor[]", "offset is ", offset,
                  " in a tensor of ", GetSize(), " elements");
    }
    const std::int64_t bytes = offset * std::int64_t{sizeof(T)};
    return LocalTensor(
        model::Region{region_.address + bytes, region_.bytes - bytes, region_.read_only},
        position_);
  }

  template <class U>
  [[nodiscard]] LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(region_, position_);
  }

  [[nodiscard]] std::uint32_t GetSize() const {
    return static_cast<std::uint32_t>(region_.bytes / std::int64_t{sizeof(T)});
  }

  /// For TransDataTo5HD, and for the loads and stores of a vector function.
  [[nodiscard]] std::uint64_t GetPhyAddr(std::uint32_t offset = 0) const {
    std::vector<model::Region>& addressed = model::core().addressed;
    const auto is_same = [&](const model::Region& old) { return old.address == region_.address; };
    addressed.erase(std::remove_if(addressed.begin(), addressed.end(), is_same), addressed.end());
    addressed.push_back(region_);
    return model::core().ub_start() + region_.address + offset * sizeof(T);
  }

  void SetSize(std::uint32_t count) { region_.bytes = count * std::int64_t{sizeof(T)}; }

  [[nodiscard]] T GetValue(std::uint32_t index) const {
    const model::Call call("GetValue", model::scalar_pipe);
    const model::Bytes bytes =
        call.read("index", region_, index * std::int64_t{sizeof(T)}, sizeof(T));
    if (!bytes.is_defined<T>(0)) {
      call.fail(model::Fault::undefined_data, "element ", index, " is undefined");
    }
    return bytes.get<T>(0);
  }

  template <class Number>
  void SetValue(std::uint32_t index, Number value) const {
    const model::Call call("SetValue", model::scalar_pipe);
    call.write("index", region_, index * std::int64_t{sizeof(T)}, sizeof(T))
        .put(0, static_cast<T>(value), true);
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
  void SetGlobalBuffer(T* buffer, std::uint64_t size = 0) {
    place_ = model::locate(*model::core().buffers, buffer);
    size_ = size;
  }

  [[nodiscard]] std::uint64_t GetSize() const { return size_; }

  void SetL2CacheHint(CacheMode mode) {
    place_.bypasses_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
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
    call.count_transfer(place_, sizeof(T), 1);
    return value;
  }

  void SetValue(std::uint64_t offset, T value) const {
    const model::Call call("SetValue", model::scalar_pipe);
    std::uint8_t data[sizeof(T)];
    std::uint8_t undefined[sizeof(T)];
    const model::Bytes source{data, undefined};
    source.put(0, value, true);
    call.write_global((*this)[offset], 0, source, sizeof(T));
    call.count_transfer(place_, 0, 1);
  }

  // For the simulator only.
  operator model::GlobalPlace() const { return place_; }

 private:
  model::GlobalPlace place_{};
  std::uint64_t size_ = 0;
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {
inline namespace BRCTILE_DETAIL_BUILD {

using AscendC::LocalTensor;

/// The architecture that this file is built for, or 0 if each launch chooses.
#ifdef __NPU_ARCH__
inline constexpr int built_for = __NPU_ARCH__;
#else
inline constexpr int built_for = 0;
#endif
static_assert(built_for == 0 || is_chip(static_cast<Arch>(built_for)),
              "the simulator does not have this __NPU_ARCH__");

inline void require_built_architecture(const char* call) {
  const Arch launched = core().arch;
  if (built_for != 0 && built_for != static_cast<int>(launched)) {
    stop(Fault::unsupported, call, "the kernel was built with __NPU_ARCH__ ", built_for,
         ", and this launch is on ", chip_name(launched));
  }
}

/// Starts a vector call of the table in rules.hpp. A build for one architecture refuses a wrong
/// type as the vendor's compiler does.
template <const Rule& Row, class T>
Call start_vector_call() {
  static_assert(built_for == 0 || (Row.support.on(static_cast<Arch>(built_for)) & set_of<T>) != 0,
                "this architecture does not have this call for this element type");
  const Call call(Row.name, vector_pipe);
  call.types<T>(Row.support);
  return call;
}

/// The same tensor, with any write to it reported.
template <class T>
LocalTensor<T> as_read_only(const LocalTensor<T>& tensor) {
  Region region = tensor;
  region.read_only = true;
  return LocalTensor<T>(region, tensor.position());
}

}  // namespace BRCTILE_DETAIL_BUILD

inline void require_3510(const char* call) {
  if (!follows_3510(core().arch)) {
    stop(Fault::unsupported, call, "DAV_2201 does not have this call");
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
