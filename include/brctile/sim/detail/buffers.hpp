#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <vector>

#include "sync.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

template <TPosition Position = TPosition::VECCALC>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(region_, Position);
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

 private:
  friend class TPipe;
  model::Region region_{};
};

/// EnQue to DeQue orders the producing pipe before the consuming one, and Free to Alloc the
/// reverse.
template <TPosition Position, std::int32_t Depth>
class TQue {
  static_assert(Position == TPosition::VECIN || Position == TPosition::VECOUT);

 public:
  template <class T>
  LocalTensor<T> AllocTensor() {
    if (free_.empty()) {
      model::stop(model::Fault::resources, "AllocTensor", "every buffer of the queue is in use");
    }
    const Entry entry = take(free_, producer);
    ++model::core().tensors_in_use;
    std::fill_n(model::core().undefined.begin() + entry.region.address, entry.region.bytes, 0xFF);
    return LocalTensor<T>(entry.region, Position);
  }

  template <class T>
  void EnQue(const LocalTensor<T>& tensor) {
    if (queued_.size() == Depth) {
      model::stop(model::Fault::resources, "EnQue", "the queue already holds its depth of ", Depth);
    }
    queued_.push_back(Entry{tensor, model::core().pipes.snapshot(producer)});
  }

  template <class T>
  LocalTensor<T> DeQue() {
    if (queued_.empty()) {
      model::stop(model::Fault::resources, "DeQue", "the queue is empty");
    }
    return LocalTensor<T>(take(queued_, consumer).region, Position);
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor) {
    const model::Region region = tensor;
    for (const Entry& entry : free_) {
      if (entry.region.address == region.address) {
        model::stop(model::Fault::resources, "FreeTensor", "the tensor is already free");
      }
    }
    --model::core().tensors_in_use;
    free_.push_back(Entry{region, model::core().pipes.snapshot(consumer)});
  }

 private:
  friend class TPipe;
  struct Entry {
    model::Region region;
    model::Clock released;
  };
  static constexpr bool inbound = Position == TPosition::VECIN;
  static constexpr model::Pipe producer = inbound ? model::load_pipe : model::vector_pipe;
  static constexpr model::Pipe consumer = inbound ? model::vector_pipe : model::store_pipe;

  static Entry take(std::deque<Entry>& entries, model::Pipe taker) {
    const Entry entry = entries.front();
    entries.pop_front();
    model::core().pipes.learn(taker, entry.released);
    return entry;
  }

  std::deque<Entry> free_;
  std::deque<Entry> queued_;
};

class TPipe {
 public:
  TPipe() {
    if (model::core().has_tpipe) {
      model::stop(model::Fault::resources, "TPipe", "a kernel has only one");
    }
    model::core().has_tpipe = true;
  }

  template <TPosition Position>
  bool InitBuffer(TBuf<Position>& buffer, std::int64_t bytes) {
    buffer.region_ = allocate(bytes);
    return true;
  }

  template <TPosition Position, std::int32_t Depth>
  bool InitBuffer(TQue<Position, Depth>& queue, std::int64_t count, std::int64_t bytes) {
    int& in_position = model::core().queue_buffers[Position == TPosition::VECIN ? 0 : 1];
    if (count < 1 || in_position + count > max_queue_buffers) {
      model::stop(model::Fault::resources, "InitBuffer", "num is ", count, " after ", in_position,
                  " queue buffers in this position; expected 1 to ", max_queue_buffers, " in all");
    }
    for (std::int64_t i = 0; i < count; ++i, ++in_position) {
      queue.free_.push_back({allocate(bytes), model::Clock{}});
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
    const int limit = core.arch == ::brctile::Arch::dav_3510 ? max_buffers - 1 : max_buffers;
    if (++core.buffer_count > limit) {
      model::stop(model::Fault::resources, "InitBuffer", "more than ", limit, " buffers");
    }
    const std::int64_t left = core.ub_bytes - core.spare_bytes_needed - core.allocated();
    if (bytes < 1 || bytes > left / model::block * model::block) {
      model::stop(bytes < 1 ? model::Fault::field_range : model::Fault::resources, "InitBuffer",
                  "len is ", bytes, "; ", left, " bytes of UB are left");
    }
    const model::Region region{core.allocated(), model::round_up(bytes, model::block)};
    const auto end = static_cast<std::size_t>(region.address + region.bytes);
    core.ub.resize(end, 0xCD);
    core.undefined.resize(end, 0xFF);
    core.history.resize(end / model::block);
    return region;
  }

  unsigned taken_ids_[model::pipe_count * model::pipe_count]{};
};

BRCTILE_SIM_END_ASCENDC
