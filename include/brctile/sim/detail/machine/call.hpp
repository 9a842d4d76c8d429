#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "bytes.hpp"
#include "core.hpp"
#include "support.hpp"
#include "timing.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A byte of a tensor in UB.
struct Pointee {
  Region tensor;
  std::int64_t offset;
};

/// One AscendC call. All UB and global memory is reached through it, so every call gets the same
/// checks: alignment, bounds, overlap and order between pipes.
class Call {
 public:
  Call(const char* name, Pipe pipe) : core_(core()), name_(name), pipe_(pipe), number_(issue()) {
    if (core_.compute_depth == 0) {
      ++(pipe == scalar_pipe ? core_.counters->scalar_reads : core_.counters->calls);
    }
  }

  [[nodiscard]] bool on_3510() const { return follows_3510(core_.arch); }
  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] Core& state() const { return core_; }

  template <class... Parts>
  [[noreturn]] void fail(Fault fault, Parts... parts) const {
    stop(fault, name_, parts...);
  }

  void range(const char* field, std::int64_t value, std::int64_t low, std::int64_t high) const {
    if (value < low || value > high) {
      fail(Fault::field_range, field, " is ", value, "; expected ", low, " to ", high);
    }
  }

  /// DAV_3510 does not promise that a vector call of size 0 does nothing.
  void size(const char* field, std::int64_t value, std::int64_t high) const {
    range(field, value, on_3510() ? 1 : 0, high);
  }

  template <class T>
  void types(const Support& support) const {
    const TypeSet allowed = support.on(core_.arch);
    if ((allowed & set_of<T>) == 0) {
      fail(Fault::unsupported, chip_name(core_.arch), " does not have this call",
           allowed == 0 ? "" : " for ", allowed == 0 ? "" : type_names[type_index<T>]);
    }
  }

  /// For a call that is about to reach `bytes` bytes into `tensor`.
  void require_inside(const char* argument, Region tensor, std::int64_t offset,
                      std::int64_t bytes) const {
    if (pipe_ != scalar_pipe && tensor.address % block != 0) {
      fail(Fault::misaligned, argument, " starts at UB byte ", tensor.address,
           "; expected a multiple of 32");
    }
    if (offset < 0 || (offset + bytes > tensor.bytes && !core_.rules.as_on_device)) {
      fail(Fault::out_of_bounds, argument, " reaches byte ", offset + bytes, " of a ", tensor.bytes,
           "-byte tensor");
    }
  }

  /// A pointer belongs to the last tensor that contains it and whose address the kernel has taken.
  [[nodiscard]] Pointee pointee(std::uintptr_t pointer) const {
    const auto address = static_cast<std::int64_t>(pointer - core_.ub_start());
    for (auto tensor = core_.addressed.rbegin(); tensor != core_.addressed.rend(); ++tensor) {
      if (address >= tensor->address && address < tensor->address + tensor->bytes) {
        return {*tensor, address - tensor->address};
      }
    }
    fail(Fault::out_of_bounds, "the address is in no tensor that GetPhyAddr was called on");
  }

  /// Counts one DMA call or scalar read that starts at `place`.
  void count_transfer(GlobalPlace place, std::int64_t bytes_read, std::int64_t bursts) const {
    Counters& counters = *core_.counters;
    counters.gm_read_bytes += bytes_read;
    counters.gm_bursts += bursts;
    counters.l2_bypass_bytes += place.bypasses_l2 ? bytes_read : 0;
    counters.off_line_transfers += pipe_ != scalar_pipe && place.offset % line != 0 ? 1 : 0;
  }

  /// Some calls work in whatever UB is left between the buffers and byte `end`. Returns its size.
  std::int64_t use_spare_ub(std::int64_t bytes, std::int64_t end) const {
    if (core_.compute_depth != 0) {  // The plan has counted what its own loads need.
      require_room_beside_plan(name_, bytes, end);
    }
    const std::int64_t spare = std::max<std::int64_t>(end - core_.allocated(), 0);
    if (spare < bytes) {
      fail(Fault::resources, "needs ", bytes, " bytes of UB left unallocated; ", spare, " are",
           core_.compute_depth != 0 ? ". With a plan of brctile, add them to Options::extra_size"
                                    : "");
    }
    if (bytes > 0) {
      core_.spare_bytes_needed = std::max(core_.spare_bytes_needed, core_.ub_bytes - end + bytes);
    }
    return spare;
  }

  /// Once for each vector call. `expand_cycles` has no fixed parts, and its own rounding.
  void count_work(VectorWork work, std::int64_t expand_cycles) const {
    work.pieces = pieces_;
    core_.vector_cycles +=
        cycles_of(work.timed_as.empty() ? name_ : work.timed_as, work, on_3510());
    core_.counters->expand_cycles += core_.compute_depth == 0 && !on_3510() ? expand_cycles : 0;
  }
  void count_work(const VectorWork& work) const { count_work(work, work.repeats); }

  void work_in_pieces(std::int64_t pieces) { pieces_ = pieces; }

  /// Lets the call write what it reads, element for element.
  void allow_in_place() { in_place_ = true; }

  [[nodiscard]] Bytes read(const char* argument, Region tensor, std::int64_t offset,
                           std::int64_t bytes) const {
    return touch<false>(argument, tensor, offset, bytes);
  }
  [[nodiscard]] Bytes write(const char* argument, Region tensor, std::int64_t offset,
                            std::int64_t bytes) const {
    return touch<true>(argument, tensor, offset, bytes);
  }

  /// For a call that reads only some of these bytes, and passes those to `read_global`.
  [[nodiscard]] const std::uint8_t* global_span(GlobalPlace place, std::int64_t bytes) const {
    const std::int64_t start = inside("src", place, 0, bytes);
    return place.buffer->data + start;
  }

  [[nodiscard]] const std::uint8_t* read_global(GlobalPlace place, std::int64_t offset,
                                                std::int64_t bytes) const {
    const std::int64_t start = inside("src", place, offset, bytes);
    if (place.buffer->output_index >= 0) {
      read_output(*place.buffer, start, start + bytes);
    }
    return place.buffer->data + start;
  }

  /// On a device, a load that passes the end of its tensor gets bytes that mean nothing.
  void load_global(Bytes target, GlobalPlace place, std::int64_t offset, std::int64_t bytes) const {
    const std::int64_t known = bytes - tolerated_excess(place, offset, bytes, core_.ub_bytes);
    (target + known).spoil(bytes - known);
    if (known > 0) {
      target.set(read_global(place, offset, known), known);
    }
  }

  void write_global(GlobalPlace place, std::int64_t offset, Bytes source,
                    std::int64_t bytes) const {
    bytes -= excess_of_store(place, offset, bytes);
    if (bytes == 0) {
      return;
    }
    const std::int64_t start = inside("dst", place, offset, bytes);
    Buffer& buffer = *place.buffer;
    if (buffer.is_workspace) {
      std::memcpy(buffer.data + start, source.data, static_cast<std::size_t>(bytes));
      return;
    }
    if (buffer.output_index < 0) {
      fail(Fault::out_of_bounds, "dst is an input");
    }
    if (const std::int64_t at = source.first_undefined(bytes); at >= 0) {
      fail(Fault::undefined_data, "undefined data reaches byte ", start + at, " of output ",
           buffer.output_index);
    }
    write_output(buffer, start, start + bytes, source.data);
    std::memcpy(buffer.data + start, source.data, static_cast<std::size_t>(bytes));
    core_.counters->gm_write_bytes += bytes;
    core_.output_elems += buffer.output_index == 0 ? bytes / buffer.element_bytes : 0;
  }

 private:
  std::uint32_t issue() {
    const bool automatic = core_.rules.auto_sync;
    if (automatic) {
      core_.pipes.assume_scalar_waits(pipe_);
    }
    return core_.pipes.issue(
        pipe_, pipe_ == scalar_pipe || (pipe_ == vector_pipe && (on_3510() || automatic)));
  }

  void claim_cache_line(Buffer& buffer, std::int64_t start, std::int64_t end) const {
    OutputHistory& history = buffer.history;
    std::int64_t shared = history.scalar_lines.by_earlier_cores.first_in(start, end);
    if (pipe_ == scalar_pipe) {
      const std::int64_t first = start / scalar_line * scalar_line;
      shared = history.stored.by_earlier_cores.first_in(first, first + scalar_line);
      history.scalar_lines.by_this_core.add(first, first + scalar_line);
    }
    if (shared >= 0) {
      fail(Fault::written_twice, "two cores write the 64 B line at byte ",
           shared / scalar_line * scalar_line, " of output ", buffer.output_index,
           ", and SetValue writes back all of a line");
    }
    history.stored.by_this_core.add(start, end);
  }

  /// How many of these bytes lie behind the tensor, if the rules allow that and they end within
  /// `most` bytes of it. Otherwise 0.
  [[nodiscard]] std::int64_t tolerated_excess(GlobalPlace place, std::int64_t offset,
                                              std::int64_t bytes, std::int64_t most) const {
    if (!core_.rules.as_on_device || place.buffer == nullptr) {
      return 0;
    }
    const std::int64_t excess = place.offset + offset + bytes - place.buffer->bytes;
    return excess > most ? 0 : std::clamp<std::int64_t>(excess, 0, bytes);
  }

  /// A device's allocator rounds up to whole blocks, and DAV_2201's adds one more block. Only a
  /// workspace is sure to have that padding, because an output may be a slice of a larger tensor.
  [[nodiscard]] std::int64_t excess_of_store(GlobalPlace place, std::int64_t offset,
                                             std::int64_t bytes) const {
    if (place.buffer == nullptr) {
      return 0;
    }
    const std::int64_t size = place.buffer->bytes;
    const std::int64_t end = place.offset + offset + bytes;
    if (place.buffer->output_index >= 0 && bytes > 0 && end > size) {
      fail(
          Fault::out_of_bounds, "dst reaches byte ", end, " of a ", size,
          "-byte tensor in global memory. The padding of aclrtMalloc may hide that, but in a slice "
          "of a larger tensor it overwrites other elements; store only the bytes that are left, "
          "with DataCopyPad");
    }
    const std::int64_t padding = round_up(size, block) - size + (on_3510() ? 0 : block);
    return place.buffer->is_workspace ? tolerated_excess(place, offset, bytes, padding) : 0;
  }

  /// The first byte that is written again, or -1. On a device, that does harm only if two cores
  /// write different values, because then it is open which one stays.
  [[nodiscard]] std::int64_t first_rewritten(const Buffer& buffer, std::int64_t start,
                                             std::int64_t end, const std::uint8_t* values) const {
    if (!core_.rules.as_on_device) {
      return buffer.history.written.first_in(start, end);
    }
    const ByteSet& by_others = buffer.history.stored.by_earlier_cores;
    std::int64_t at = by_others.first_in(start, end);
    while (at >= 0 && buffer.data[at] == values[at - start]) {
      at = at + 1 == end ? -1 : by_others.first_in(at + 1, end);
    }
    return at;
  }

  std::int64_t inside(const char* argument, GlobalPlace place, std::int64_t offset,
                      std::int64_t bytes) const {
    if (place.buffer == nullptr) {
      fail(Fault::out_of_bounds, argument, " is in no buffer that the Device was given");
    }
    const std::int64_t start = place.offset + offset;
    if (start < 0 || bytes > place.buffer->bytes - start) {
      fail(Fault::out_of_bounds, argument, " reaches byte ", start + bytes, " of a ",
           place.buffer->bytes, "-byte tensor in global memory");
    }
    return start;
  }

  void read_output(Buffer& buffer, std::int64_t start, std::int64_t end) const {
    OutputHistory& history = buffer.history;
    if (const std::int64_t at = history.written.first_in(start, end); at >= 0) {
      fail(Fault::read_after_write, "src reads byte ", at, " of output ", buffer.output_index,
           ", which this launch has written");
    }
    history.read.by_this_core.add(start, end);
    if (pipe_ == load_pipe) {
      history.running_loads[number_].add(start, end);
    }
  }

  /// Cores and pipes take turns here, which would hide that a store can overtake a read.
  void write_output(Buffer& buffer, std::int64_t start, std::int64_t end,
                    const std::uint8_t* values) const {
    OutputHistory& history = buffer.history;
    if (const std::int64_t at = first_rewritten(buffer, start, end, values);
        at >= 0 && !core_.may_rewrite) {
      fail(Fault::written_twice, "byte ", at, " of output ", buffer.output_index,
           " is written twice");
    }
    if (const std::int64_t at = history.read.by_earlier_cores.first_in(start, end); at >= 0) {
      fail(Fault::write_after_read, "dst writes byte ", at, " of output ", buffer.output_index,
           ", which another core reads");
    }
    auto& loads = history.running_loads;
    loads.erase(loads.begin(), loads.upper_bound(core_.pipes.finished_for(pipe_)[load_pipe]));
    for (const auto& load : loads) {
      if (const std::int64_t at = load.second.first_in(start, end); at >= 0) {
        fail(Fault::missing_sync, "dst writes byte ", at, " of output ", buffer.output_index,
             ", which pipe MTE2 read; expected a MTE2_MTE3 flag between them");
      }
    }
    claim_cache_line(buffer, start, end);
    history.written.add(start, end);
  }

  template <bool Writes>
  Bytes touch(const char* argument, Region tensor, std::int64_t offset, std::int64_t bytes) const {
    require_inside(argument, tensor, offset, bytes);
    if (bytes > 0 && offset + bytes > tensor.bytes) {
      core_.overruns->add({core_.index, name_, argument, Writes, offset + bytes, tensor.bytes});
    }
    if (Writes && tensor.read_only) {
      fail(Fault::read_only, argument, " is an input tile, which the next tile may use again; ",
           "write to an output or a temporary");
    }
    const std::int64_t address = tensor.address + offset;
    if (address + bytes > core_.allocated()) {
      fail(Fault::out_of_bounds, argument, " lies outside the UB that this core has allocated");
    }
    const Clock finished = core_.pipes.finished_for(pipe_);
    const std::int64_t end = bytes == 0 ? 0 : units(address + bytes, block);
    BlockHistory* history = core_.history.data();
    for (std::int64_t index = address / block; index < end; ++index) {
      BlockHistory& past = history[index];
      if (past.written > finished[past.writer]) {
        unordered(argument, index, past.writer, past.written, "wrote");
      }
      if constexpr (Writes) {
        for (int pipe = 0; pipe < pipe_count; ++pipe) {
          if (past.read[pipe] > finished[pipe]) {
            unordered(argument, index, static_cast<Pipe>(pipe), past.read[pipe], "read");
          }
        }
        past.written = number_;
        past.writer = pipe_;
      } else {
        past.read[pipe_] = number_;
      }
    }
    return Bytes{core_.ub.data() + address, core_.undefined.data() + address};
  }

  /// Call `number` on `other` touched the block, and nothing orders it before this one.
  void unordered(const char* argument, std::int64_t index, Pipe other, std::uint32_t number,
                 const char* verb) const {
    if (other != pipe_) {
      fail(Fault::missing_sync, argument, " touches UB byte ", index * block, ", which pipe ",
           pipe_names[other], ' ', verb, "; expected a ", pipe_names[other], '_', pipe_names[pipe_],
           " flag between them");
    }
    if (number != number_) {
      fail(Fault::missing_sync, argument, " touches UB byte ", index * block,
           ", which an earlier call ", verb, "; expected PipeBarrier<PIPE_", pipe_names[pipe_],
           "> between them");
    }
    if (!in_place_) {
      fail(Fault::overlap, argument, " touches UB byte ", index * block, ", which the same call ",
           verb);
    }
  }

  Core& core_;
  const char* name_;
  Pipe pipe_;
  std::uint32_t number_;
  std::int64_t pieces_ = 1;
  bool in_place_ = false;
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
