#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "registers.hpp"

// The register loads and stores whose address need not be on a block. Each goes through a small
// register that carries part of a block from one call to the next.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

inline std::int64_t ub_address(const void* pointer) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(pointer) - core().ub_start());
}

/// The vendor has one type for loads and for stores.
class UnalignedRegister {
 public:
  void prepare_load(const void* source) {
    VectorFunction::around("LoadUnAlignPre").count_transfer();
    loaded_block_ = ub_address(source) / block;
  }

  /// The next load may start `step` bytes further on.
  void load(Register& target, const void* source, std::int64_t width, std::int64_t step) {
    constexpr const char* call = "LoadUnAlign";
    VectorFunction& running = VectorFunction::around(call);
    if (loaded_block_ != ub_address(source) / block) {
      stop(Fault::undefined_data, call, "ureg does not hold the block of UB byte ",
           ub_address(source), "; expected LoadUnAlignPre with that address first");
    }
    running.load(call, source, repeat, width, target);
    loaded_block_ = (ub_address(source) + step) / block;
  }

  /// The bytes behind the last block boundary stay here, and are undefined in UB until the next
  /// call stores them.
  void store(void* target, Register& source, std::int64_t width, std::int64_t count) {
    constexpr const char* call = "StoreUnAlign";
    VectorFunction& running = VectorFunction::around(call);
    if (count < 0 || count > repeat / width) {
      stop(Fault::field_range, call, "postUpdateStride is ", count, "; expected 0 to ",
           repeat / width);
    }
    if (count == 0) {
      return running.count_transfer();
    }
    const std::int64_t bytes = count * width;
    const std::int64_t pending = held_bytes_ + bytes;
    release(call, target);
    const Bytes written = running.store(call, target, bytes, width, source);
    written.copy_from(source.bytes(), bytes);
    held_bytes_ = std::min(pending, (ub_address(target) + bytes) % block);
    held_end_ = static_cast<const std::uint8_t*>(target) + bytes;
    const Bytes tail = written + (bytes - held_bytes_);
    held_.bytes().copy_from(tail, held_bytes_);
    tail.spoil(held_bytes_);
  }

  void finish_store(const void* target) {
    VectorFunction::around("StoreUnAlignPost").count_transfer();
    release("StoreUnAlignPost", target);
  }

 private:
  /// The chip puts the bytes that it holds just before `target`, wherever that is.
  void release(const char* call, const void* target) {
    if (held_bytes_ == 0) {
      return;
    }
    if (target != held_end_) {
      stop(Fault::undefined_data, call, "dst is UB byte ", ub_address(target),
           ", but ureg holds the bytes before ", ub_address(held_end_),
           "; expected StoreUnAlignPost with that address first");
    }
    VectorFunction::around(call)
        .complete_store(call, held_end_ - held_bytes_, held_bytes_)
        .copy_from(held_.bytes(), held_bytes_);
    held_bytes_ = 0;
  }

  std::optional<std::int64_t> loaded_block_;
  Register held_;
  std::int64_t held_bytes_ = 0;
  const std::uint8_t* held_end_ = nullptr;
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC
namespace Reg {

struct UnalignReg : model::UnalignedRegister {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the names of functions.
#define BRCTILE_DETAIL_UNALIGNED(LoadPre, Load, Store, StorePost)                             \
  template <class T>                                                                          \
  void LoadPre(UnalignReg& carried, T* src) {                                                 \
    carried.prepare_load(src);                                                                \
  }                                                                                           \
  template <class T = DefaultType, class U>                                                   \
  void Load(RegTensor<U>& dst, UnalignReg& carried, T* src) {                                 \
    carried.load(dst, src, sizeof(T), model::repeat);                                         \
  }                                                                                           \
  template <class T = DefaultType, PostLiteral Mode = PostLiteral::POST_MODE_UPDATE, class U> \
  void Load(RegTensor<U>& dst, UnalignReg& carried, T*& src, std::int64_t step) {             \
    carried.load(dst, src, sizeof(T), step* std::int64_t{sizeof(T)});                         \
    move_on<Mode>(src, step);                                                                 \
  }                                                                                           \
  template <class T = DefaultType, PostLiteral Mode = PostLiteral::POST_MODE_UPDATE, class U> \
  void Store(T*& dst, RegTensor<U>& src, UnalignReg& carried, std::int64_t count) {           \
    carried.store(dst, src, sizeof(T), count);                                                \
    move_on<Mode>(dst, count);                                                                \
  }                                                                                           \
  template <class T, PostLiteral Mode = PostLiteral::POST_MODE_UPDATE>                        \
  void StorePost(T*& dst, UnalignReg& carried, std::int64_t step) {                           \
    carried.finish_store(dst);                                                                \
    move_on<Mode>(dst, step);                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

BRCTILE_DETAIL_UNALIGNED(LoadUnAlignPre, LoadUnAlign, StoreUnAlign, StoreUnAlignPost)
// The older spellings.
BRCTILE_DETAIL_UNALIGNED(DataCopyUnAlignPre, DataCopyUnAlign, DataCopyUnAlign, DataCopyUnAlignPost)

}  // namespace Reg
BRCTILE_SIM_END_ASCENDC
