#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "elementwise.hpp"
#include "kernel_operator.h"
#include "report.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim {

/// A simulated chip. Global memory is the caller's own, and must outlive the launch.
class Device {
 public:
  Device(Arch arch, std::int64_t ub_bytes, Rules rules = {})
      : arch_(arch), ub_bytes_(ub_bytes), rules_(rules) {}

  /// Memory that the kernel may read. Returns the address to pass to it.
  template <class T>
  std::uint8_t* input(const T* data, std::int64_t count) {
    return add(const_cast<T*>(data), count, sizeof(T), -1);
  }

  /// Memory of which each launch must write every byte once. The core that writes a byte may read
  /// it first, so for an operator that works in place, pass this address as the input too.
  template <class T>
  std::uint8_t* output(T* data, std::int64_t count) {
    return add(data, count, sizeof(T), outputs_++);
  }

  /// The same, but a launch may leave bytes alone, such as the gaps of a strided output. Those keep
  /// what `data` held.
  template <class T>
  std::uint8_t* partial_output(T* data, std::int64_t count) {
    std::uint8_t* address = output(data, count);
    buffers_.back().may_keep_bytes = true;
    return address;
  }

  /// Memory that the kernel may write and read as it likes. Only its bounds are checked.
  std::uint8_t* workspace(std::uint8_t* data, std::int64_t bytes) {
    add(data, bytes, 1, -1);
    buffers_.back().is_workspace = true;
    return data;
  }

  /// Calls `kernel` once for each core, in turn. `tiling_key` is what `TILING_KEY_IS` tests, and
  /// `notes` are those of the context that the tiling function has filled.
  Report launch(std::int64_t cores, const std::function<void()>& kernel,
                std::uint64_t tiling_key = 0, const HostNotes& notes = {}) {
    Report report;
    std::string where;
    overruns_ = {};
    detail::TilingKey key{tiling_key, notes.key_is_templated};
    try {
      if (cores < 1 || cores > 65535) {
        detail::stop(Fault::field_range, "launch", cores, " cores; expected 1 to 65535");
      }
      for (detail::Buffer& buffer : buffers_) {
        buffer.history = {};
      }
      for (std::int64_t index = 0; index < cores; ++index) {
        where = "core " + std::to_string(index) + ", ";
        run_core(index, cores, kernel, key, notes, report.counters);
      }
      where.clear();
      require_kernel_for(key, report.counters);
      require_outputs_written();
    } catch (const detail::Stop& stopped) {
      report.fault = stopped.fault;
      report.message = where + stopped.what();
    }
    report.warning = overruns_.warning();
    if (!report.ok() && !report.warning.empty()) {
      report.message += ". " + report.warning;
    }
    return report;
  }

 private:
  struct Running {
    explicit Running(detail::Core& core) { detail::running_core = &core; }
    ~Running() { detail::running_core = nullptr; }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
  };

  std::uint8_t* add(void* data, std::int64_t count, std::int64_t width, int output_index) {
    buffers_.push_back(
        {static_cast<std::uint8_t*>(data), count * width, output_index, width, false, false, {}});
    return buffers_.back().data;
  }

  void run_core(std::int64_t index, std::int64_t cores, const std::function<void()>& kernel,
                detail::TilingKey& key, const HostNotes& notes, Counters& counters) {
    detail::Core core;
    core.arch = arch_;
    const bool is_real_2201 =
        !detail::follows_3510(arch_) &&
        (ub_bytes_ == detail::reported_ub_of_2201 || ub_bytes_ == detail::physical_ub_of_2201);
    core.ub_bytes = is_real_2201 ? detail::physical_ub_of_2201 : ub_bytes_;
    core.stack_end = is_real_2201 ? detail::stack_end_of_2201 : ub_bytes_;
    core.ub.reserve(static_cast<std::size_t>(core.ub_bytes));  // So that addresses stay valid.
    core.index = index;
    core.launched = cores;
    core.buffers = &buffers_;
    core.counters = &counters;
    core.overruns = &overruns_;
    core.rules = rules_;
    core.tiling_key = &key;
    core.notes = notes;
    for (detail::Buffer& buffer : buffers_) {
      buffer.history.start_core();
    }
    const Running running(core);
    kernel();
    core.pipes.require_no_flag_set();
    if (core.tensors_in_use != 0 && !rules_.as_on_device) {
      detail::stop(Fault::resources, "AllocTensor", core.tensors_in_use,
                   " tensors are never freed");
    }
    counters.vector_cycles += std::llround(core.vector_cycles);
    counters.ub_peak_bytes = std::max(counters.ub_peak_bytes, core.allocated());
    counters.busiest_core_elems = std::max(counters.busiest_core_elems, core.output_elems);
  }

  /// Unless its build has listed its keys, a kernel shows them only by testing them. It may return
  /// before that if it has nothing to do.
  void require_kernel_for(detail::TilingKey& key, const Counters& counters) const {
    const bool has_work = std::any_of(buffers_.begin(), buffers_.end(), [](const auto& buffer) {
      return buffer.output_index >= 0 && buffer.bytes > 0;
    });
    const bool has_shown_keys = key.tested.empty() ? counters.gm_write_bytes > 0 : has_work;
    if (!key.is_built && has_shown_keys) {
      key.require_among(key.tested);
    }
  }

  void require_outputs_written() const {
    for (const detail::Buffer& buffer : buffers_) {
      const std::int64_t missing = buffer.history.written.first_missing();
      if (buffer.output_index >= 0 && !buffer.may_keep_bytes && missing < buffer.bytes) {
        detail::stop(Fault::never_written, "launch", "byte ", missing, " of output ",
                     buffer.output_index, " is never written");
      }
    }
  }

  Arch arch_;
  std::int64_t ub_bytes_;
  Rules rules_;
  int outputs_ = 0;
  std::vector<detail::Buffer> buffers_;
  detail::Overruns overruns_;
};

}  // namespace sim
BRCTILE_END_NAMESPACE
