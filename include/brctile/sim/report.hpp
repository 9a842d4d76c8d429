#pragma once

#include <cstdint>
#include <string>

#include "../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim {

/// Later releases add kinds at the end.
enum class Fault : std::uint8_t {
  none,
  misaligned,
  field_range,
  out_of_bounds,
  unsupported,  ///< A call or type that the architecture lacks.
  overlap,
  undefined_data,
  missing_sync,
  unpaired_flag,
  mask_mode,
  resources,  ///< UB, buffers, queues or event ids ran out or leaked.
  written_twice,
  never_written,
  read_after_write,  ///< Global memory that this launch wrote; cores are not ordered.
  trap,
  write_after_read,  ///< Global memory that another core reads.
  read_only,         ///< A compute step writes to an input tile.
  not_modelled,      ///< The chip may have this call or form, but the simulator does not.
};

/// Opt-in changes to the rules that a launch has to keep.
struct Rules {
  /// Assumes that the compiler adds vector barriers and the scalar pipe's waits, as it does in
  /// CANN's standard projects.
  bool auto_sync = false;
  /// Adds the two rules on tensor sizes in which the vendor's CPU debugger is stricter than a chip.
  bool cpu_debugger = false;
  /// Allows what the vendor's documents forbid but a chip does no harm with. docs/simulator.md has
  /// the list.
  bool as_on_device = false;
  /// Makes Div, Sqrt, Exp and Ln as inexact as the vendor's documents allow: either neighbour of an
  /// inexact result, and 0 for a subnormal operand or result.
  bool least_exact = false;

  /// As lenient as a standard CANN project on a device.
  static constexpr Rules standard_project() { return {true, false, true}; }
};

/// Over all cores of one launch. They are counts, not times.
struct Counters {
  std::int64_t gm_read_bytes = 0;  ///< An NDDMA call counts each source byte once.
  std::int64_t gm_write_bytes = 0;
  std::int64_t gm_bursts = 0;  ///< Runs that are contiguous in both global memory and UB.
  // These three leave out the compute step.
  std::int64_t calls = 0;
  std::int64_t expand_cycles = 0;  ///< DAV_2201 only, by the vendor's published rates.
  std::int64_t scalar_reads = 0;
  // The most on any core.
  std::int64_t ub_peak_bytes = 0;
  std::int64_t busiest_core_elems = 0;  ///< Of the first output.
  // Sums again, with the compute step included.
  std::int64_t l2_bypass_bytes = 0;  ///< Read with the L2 cache off.
  /// Repeats whose two sources lie a multiple of 512 B apart in UB.
  std::int64_t bank_conflicts = 0;
  /// DMA calls that do not start on a 512 B line of their tensor.
  std::int64_t off_line_transfers = 0;
  /// The cycles of all vector calls and register loops, by published figures.
  std::int64_t vector_cycles = 0;
};

/// A launch stops at its first fault.
struct [[nodiscard]] Report {
  Fault fault = Fault::none;
  std::string message{};  ///< Names the core, the call and the argument.
  Counters counters{};
  /// Empty, or a sentence about the calls that reached beyond their tensors in UB, which
  /// `Rules::as_on_device` allows. The message of a fault ends with it too.
  std::string warning{};

  /// True if the launch was clean.
  [[nodiscard]] bool ok() const { return fault == Fault::none; }
  explicit operator bool() const { return ok(); }
};

}  // namespace sim
BRCTILE_END_NAMESPACE
