#pragma once

#include <cstdint>
#include <map>

#include "call.hpp"

// DAV_3510's registers, and the vector function that they live in.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Every kind of register has this layout, so a kernel may view one as another type. A mask has a
/// byte for each of its bits.
class Register {
 public:
  Register() { bytes().spoil(repeat); }
  [[nodiscard]] Bytes bytes() { return Bytes{data_, undefined_}; }

  /// The loads that its value depends on. Each load takes the next of these bits.
  std::uint64_t loads = 0;

 private:
  std::uint8_t data_[repeat];
  std::uint8_t undefined_[repeat];
};

/// While one lives, the core runs a vector function. To the pipes and the counters, that is one
/// vector call.
class VectorFunction {
 public:
  VectorFunction() : call_("asc_vf_call", vector_pipe) {
    if (!call_.on_3510()) {
      call_.fail(Fault::unsupported, chip_name(core().arch), " does not have vector functions");
    }
    if (core().vector_function != nullptr) {
      call_.fail(Fault::unsupported, "a vector function starts another one");
    }
    core().vector_function = this;
  }
  ~VectorFunction() {
    call_.state().vector_cycles += work_.cycles();
    call_.state().vector_function = nullptr;
  }
  VectorFunction(const VectorFunction&) = delete;
  VectorFunction& operator=(const VectorFunction&) = delete;

  static VectorFunction& around(const char* call) {
    if (core().vector_function == nullptr) {
      stop(Fault::unsupported, call, "a register-level call stands outside a vector function");
    }
    return *core().vector_function;
  }

  void count_arithmetic(std::int64_t unit_cycles) {
    ++work_.arithmetic;
    work_.unit_cycles += unit_cycles;
  }

  void count_transfer() { ++work_.transfers; }

  /// A load has no mask, so it may run past its tensor. What it gets from there is undefined.
  void load(const char* name, const void* source, std::int64_t bytes, std::int64_t alignment,
            Register& target) {
    const Call call(name, vector_pipe);
    const Place place = locate(call, source, alignment);
    const std::int64_t address = place.tensor.address + place.offset;
    if (address + bytes > call.state().ub_bytes) {
      call.fail(Fault::out_of_bounds, "src reaches byte ", address + bytes, " of a UB of ",
                call.state().ub_bytes, " bytes");
    }
    const std::int64_t inside = std::min(bytes, place.tensor.bytes - place.offset);
    target.loads = std::uint64_t{1} << work_.transfers % 64;
    target.bytes().spoil(repeat);
    target.bytes().copy_from(call.read("src", place.tensor, place.offset, inside), inside);
    for (std::int64_t index = address / block; index < units(address + inside, block); ++index) {
      const BlockBytes touched = part_of_block(index, address, inside);
      require_order(call, stored_before_loads_[index] & touched, index, "VEC_STORE, VEC_LOAD");
      loaded_[index][touched] |= target.loads;
    }
    ++work_.transfers;
  }

  /// Where a store of `source` may write `bytes` bytes.
  Bytes store(const char* name, const void* target, std::int64_t bytes, std::int64_t alignment,
              const Register& source) {
    const Call call(name, vector_pipe);
    const Place place = locate(call, target, alignment);
    const std::int64_t address = place.tensor.address + place.offset;
    for (std::int64_t index = address / block; index < units(address + bytes, block); ++index) {
      const BlockBytes touched = part_of_block(index, address, bytes);
      require_order(call, stored_before_stores_[index] & touched, index, "VEC_STORE, VEC_STORE");
      for (const auto& [read, loads] : loaded_[index]) {
        // A store stays behind the loads that its value depends on.
        if ((loads & ~source.loads) != 0) {
          require_order(call, read & touched, index, "VEC_LOAD, VEC_STORE");
        }
      }
    }
    ++work_.transfers;
    return write(call, place, bytes);
  }

  /// For bytes that `store` has checked, and that reach UB only now.
  Bytes complete_store(const char* name, const void* target, std::int64_t bytes) {
    const Call call(name, vector_pipe);
    return write(call, locate(call, target, 1), bytes);
  }

  /// Orders the loads or stores so far before the loads or stores that follow.
  void fence(bool earlier_store, bool later_store) {
    if (!earlier_store) {
      loaded_.clear();
    } else if (later_store) {
      stored_before_stores_.clear();
    } else {
      stored_before_loads_.clear();
    }
  }

 private:
  struct Place {
    Region tensor;
    std::int64_t offset;
  };

  /// A bit for each byte of a block. Accesses to different bytes of one block need no barrier: the
  /// vendor's kernels store neighbouring elements one by one.
  using BlockBytes = std::uint32_t;

  static BlockBytes part_of_block(std::int64_t index, std::int64_t address, std::int64_t bytes) {
    const std::int64_t first = std::max<std::int64_t>(address - index * block, 0);
    const std::int64_t end = std::min(address + bytes - index * block, block);
    return static_cast<BlockBytes>((std::uint64_t{1} << end) - (std::uint64_t{1} << first));
  }

  static Place locate(const Call& call, const void* pointer, std::int64_t alignment) {
    const auto [tensor, offset] = call.pointee(reinterpret_cast<std::uintptr_t>(pointer));
    if ((tensor.address + offset) % alignment != 0) {
      call.fail(Fault::misaligned, "the address is UB byte ", tensor.address + offset,
                "; expected a multiple of ", alignment);
    }
    const std::int64_t before = tensor.address % block;
    return {{tensor.address - before, tensor.bytes + before, tensor.read_only}, offset + before};
  }

  Bytes write(const Call& call, const Place& place, std::int64_t bytes) {
    const std::int64_t address = place.tensor.address + place.offset;
    for (std::int64_t index = address / block; index < units(address + bytes, block); ++index) {
      stored_before_loads_[index] |= part_of_block(index, address, bytes);
      stored_before_stores_[index] |= part_of_block(index, address, bytes);
    }
    return call.write("dst", place.tensor, place.offset, bytes);
  }

  static void require_order(const Call& call, BlockBytes shared, std::int64_t index,
                            const char* barrier) {
    for (std::int64_t at = index * block; shared != 0; ++at, shared >>= 1) {
      if ((shared & 1) != 0) {
        call.fail(Fault::missing_sync, "an earlier load or store touches UB byte ", at,
                  " too; expected LocalMemBar<", barrier, "> between them");
      }
    }
  }

  Call call_;
  ComputeStep parts_are_not_calls_;
  RegisterWork work_;
  // For each block, the accesses that no barrier has yet ordered before later ones.
  std::map<std::int64_t, BlockBytes> stored_before_loads_;
  std::map<std::int64_t, BlockBytes> stored_before_stores_;
  /// The bytes that were read, each with its loads as in `Register`.
  std::map<std::int64_t, std::map<BlockBytes, std::uint64_t>> loaded_;
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
