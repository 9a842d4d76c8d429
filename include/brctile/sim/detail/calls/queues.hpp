#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sync.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The buffers of one queue. EnQue to DeQue orders the pipe that fills a buffer before the pipe
/// that uses it, and FreeTensor to AllocTensor orders them the other way.
class QueueBuffers {
 public:
  void add(Region region) {
    all_.push_back(region);
    free_.push_back(Entry{region, Clock{}});
  }

  Region allocate(Pipe producer) {
    if (free_.empty()) {
      stop(Fault::resources, "AllocTensor", "every buffer of the queue is in use");
    }
    const Region region = take(free_, producer);
    ++core().tensors_in_use;
    const auto at = [](std::int64_t address) {
      return core().undefined.begin() + std::min(address, core().allocated());
    };
    std::fill(at(region.address), at(region.address + region.bytes), 0xFF);
    return region;
  }

  void enqueue(Region tensor, Pipe producer, std::int64_t depth) {
    if (queued() == depth && depth != 0) {
      stop(Fault::resources, "EnQue", "the queue already holds its depth of ", depth);
    }
    queued_.push_back(Entry{whole("EnQue", tensor), core().pipes.snapshot(producer)});
  }

  Region dequeue(Pipe consumer) {
    if (queued_.empty()) {
      stop(Fault::resources, "DeQue", "the queue is empty");
    }
    return take(queued_, consumer);
  }

  void release(Region tensor, Pipe consumer) {
    const Region region = whole("FreeTensor", tensor);
    for (const Entry& entry : free_) {
      if (entry.region.address == region.address) {
        stop(Fault::resources, "FreeTensor", "the tensor is already free");
      }
    }
    --core().tensors_in_use;
    free_.push_back(Entry{region, core().pipes.snapshot(consumer)});
  }

  [[nodiscard]] std::int64_t queued() const { return static_cast<std::int64_t>(queued_.size()); }

 private:
  struct Entry {
    Region region;
    Clock released;
  };

  static Region take(std::vector<Entry>& entries, Pipe taker) {
    const Entry entry = entries.front();
    entries.erase(entries.begin());
    core().pipes.learn(taker, entry.released);
    return entry.region;
  }

  [[nodiscard]] Region whole(const char* call, Region tensor) const {
    for (const Region& region : all_) {
      if (tensor.address >= region.address && tensor.address < region.address + region.bytes) {
        return region;
      }
    }
    stop(Fault::resources, call, "the tensor is not from this queue");
  }

  std::vector<Region> all_;
  std::vector<Entry> free_;
  std::vector<Entry> queued_;
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

constexpr model::Pipe producer_at(TPosition from) {
  return from == TPosition::GM || from == TPosition::VECIN ? model::load_pipe : model::vector_pipe;
}

constexpr model::Pipe consumer_at(TPosition to) {
  return to == TPosition::GM || to == TPosition::VECOUT ? model::store_pipe : model::vector_pipe;
}

/// A queue whose buffers go from position `From` to position `To`. A depth of 0 is for the calls
/// that fill a tensor in place.
template <TPosition From, TPosition To, std::int32_t Depth, auto Config = 0>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor() {
    return LocalTensor<T>(buffers_.allocate(producer), position);
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    buffers_.enqueue(tensor, producer, Depth);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue() {
    return LocalTensor<T>(buffers_.dequeue(consumer), position);
  }

  template <class T>
  void AllocTensor(LocalTensor<T>& tensor) {
    tensor = AllocTensor<T>();
  }

  template <class T>
  void DeQue(LocalTensor<T>& tensor) {
    tensor = DeQue<T>();
  }

  /// For a kernel that still holds the tensor. The vendor's returns a handle, which is not
  /// modelled.
  void DeQue() { buffers_.dequeue(consumer); }

  // With these two, one buffer passes through the queue twice: to the vector pipe, and from it.
  template <TPosition StepFrom, TPosition StepTo, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    buffers_.enqueue(tensor, producer_at(StepFrom), Depth);
    return true;
  }

  template <TPosition StepFrom, TPosition StepTo, class T>
  LocalTensor<T> DeQue() {
    return LocalTensor<T>(buffers_.dequeue(consumer_at(StepTo)), position);
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor) {
    buffers_.release(tensor, consumer);
  }

  [[nodiscard]] bool HasTensorInQue() const { return buffers_.queued() != 0; }

 private:
  friend class TPipe;
  static constexpr model::Pipe producer = producer_at(From);
  static constexpr model::Pipe consumer = consumer_at(To);
  static constexpr TPosition ends[2] = {From, To};
  static constexpr TPosition position = ends[From == TPosition::GM ? 1 : 0];

  model::QueueBuffers buffers_;
};

template <TPosition Position, std::int32_t Depth, auto Config = 0>
class TQue : public TQueBind<Position, Position, Depth, Config> {};

BRCTILE_SIM_END_ASCENDC
