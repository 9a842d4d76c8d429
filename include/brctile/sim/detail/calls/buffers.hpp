#pragma once

#include <algorithm>
#include <cstdint>

#include "queues.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The whole blocks that hold these bytes, which from now on count as allocated. A device does not
/// check a buffer's size, so there only a call that reaches beyond UB is a fault.
inline Region take_ub(const char* call, std::int64_t address, std::int64_t bytes) {
  Core& state = core();
  const std::int64_t left = state.ub_bytes - state.spare_bytes_needed - address;
  const bool fits = bytes >= 1 && bytes <= left / block * block;
  if (!fits && (!state.rules.as_on_device || bytes < 0 || bytes > UINT32_MAX)) {
    stop(bytes < 1 ? Fault::field_range : Fault::resources, call, "len is ", bytes, "; ", left,
         " bytes of UB are left");
  }
  const Region region{address, round_up(bytes, block)};
  const auto end = static_cast<std::size_t>(
      std::clamp(address + region.bytes, state.allocated(), state.ub_bytes / block * block));
  state.ub.resize(end, 0xCD);
  state.undefined.resize(end, 0xFF);
  state.history.resize(end / block);
  return region;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

enum class Hardware : std::uint8_t { GM, UB };

/// For a kernel without a TPipe. Each allocator starts at the beginning of UB.
template <Hardware Memory = Hardware::UB>
class LocalMemAllocator {
 public:
  template <TPosition Position, class T>
  LocalTensor<T> Alloc(std::uint32_t count) {
    const model::Region region = model::take_ub("Alloc", next_, count * std::int64_t{sizeof(T)});
    next_ += region.bytes;
    return LocalTensor<T>(region, Position);
  }
  template <TPosition Position, class T, std::uint32_t Count>
  LocalTensor<T> Alloc() {
    return Alloc<Position, T>(Count);
  }
  template <class T>
  LocalTensor<T> Alloc(std::uint32_t count) {
    return Alloc<TPosition::VECCALC, T>(count);
  }
  template <class T, std::uint32_t Count>
  LocalTensor<T> Alloc() {
    return Alloc<T>(Count);
  }
  [[nodiscard]] std::uint32_t GetCurAddr() const { return static_cast<std::uint32_t>(next_); }

 private:
  std::int64_t next_ = 0;
};

template <TPosition Position = TPosition::VECCALC>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(region_, Position);
  }

  template <class T>
  LocalTensor<T> Get(std::int64_t count) {
    return GetWithOffset<T>(count, 0);
  }

  template <class T>
  LocalTensor<T> GetWithOffset(std::int64_t size, std::int64_t offset_bytes) {
    const std::int64_t bytes = size * std::int64_t{sizeof(T)};
    if (offset_bytes % model::block != 0) {
      model::stop(model::Fault::misaligned, "GetWithOffset", "bufOffset is ", offset_bytes,
                  "; expected a multiple of 32");
    }
    if (size <= 0 || offset_bytes < 0 || offset_bytes + bytes > region_.bytes) {
      model::stop(model::Fault::out_of_bounds, "GetWithOffset", "asks for bytes ", offset_bytes,
                  " to ", offset_bytes + bytes, " of a ", region_.bytes, "-byte buffer");
    }
    return LocalTensor<T>(model::Region{region_.address + offset_bytes, bytes}, Position);
  }

  // A TBuf takes a queue's calls too, but they synchronise nothing.
  template <class T>
  LocalTensor<T> AllocTensor() {
    return Get<T>();
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) {}

 private:
  friend class TPipe;
  model::Region region_{};
};

class TPipe {
 public:
  TPipe() {
    model::require_built_architecture("TPipe");
    if (model::core().tpipe != nullptr) {
      model::stop(model::Fault::resources, "TPipe", "a kernel has only one");
    }
    model::core().tpipe = this;
  }

  template <TPosition Position>
  bool InitBuffer(TBuf<Position>& buffer, std::int64_t bytes) {
    buffer.region_ = allocate(bytes);
    return true;
  }

  template <TPosition From, TPosition To, std::int32_t Depth, auto Config>
  bool InitBuffer(TQueBind<From, To, Depth, Config>& queue, std::int64_t count,
                  std::int64_t bytes) {
    int& in_position =
        model::core().queue_buffers[static_cast<int>(TQueBind<From, To, Depth, Config>::position)];
    if (count < 1 || in_position + count > max_queue_buffers) {
      model::stop(model::Fault::resources, "InitBuffer", "num is ", count, " after ", in_position,
                  " queue buffers in this position; expected 1 to ", max_queue_buffers, " in all");
    }
    for (std::int64_t i = 0; i < count; ++i, ++in_position) {
      queue.buffers_.add(allocate(bytes));
    }
    return true;
  }

  template <HardEvent Event>
  TEventID AllocEventID() {
    const TEventID id = FetchEventID(Event);
    taken_ids_[static_cast<int>(Event)] |= 1U << id;
    return id;
  }

  template <HardEvent Event>
  void ReleaseEventID(TEventID id) {
    taken_ids_[static_cast<int>(Event)] &= ~(1U << id);
  }

  template <HardEvent Event>
  [[nodiscard]] TEventID FetchEventID() const {
    return FetchEventID(Event);
  }

  [[nodiscard]] TEventID FetchEventID(HardEvent event) const {
    for (TEventID id = 0; id < model::event_ids; ++id) {
      if ((taken_ids_[static_cast<int>(event)] >> id & 1U) == 0) {
        return id;
      }
    }
    model::stop(model::Fault::resources, "AllocEventID", "all ", model::event_ids,
                " ids are taken");
  }

 private:
  static constexpr int max_queue_buffers = 8;
  static constexpr int max_buffers = 64;

  static model::Region allocate(std::int64_t bytes) {
    model::Core& core = model::core();
    const int limit = model::follows_3510(core.arch) ? max_buffers - 1 : max_buffers;
    if (++core.buffer_count > limit) {
      model::stop(model::Fault::resources, "InitBuffer", "more than ", limit, " buffers");
    }
    const model::Region region = model::take_ub("InitBuffer", core.next_buffer, bytes);
    core.next_buffer += region.bytes;
    return region;
  }

  unsigned taken_ids_[model::pipe_count * model::pipe_count]{};
};

inline TPipe* GetTPipePtr() {
  if (model::core().tpipe == nullptr) {
    model::stop(model::Fault::resources, "GetTPipePtr", "the kernel has no TPipe yet");
  }
  return static_cast<TPipe*>(model::core().tpipe);
}

BRCTILE_SIM_END_ASCENDC

using AscendC::GetTPipePtr;  // NOLINT(misc-unused-using-decls): the vendor's is global.
