#pragma once

#include <cstdint>

#include "load/table.hpp"

// Where the kernel's buffers lie in UB. Nothing else knows.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The largest physical UB. The kernel relies on it to keep strides within their fields.
inline constexpr std::int64_t max_kernel_ub_bytes = 262144;
/// UB's banks repeat with this period. Two sources that lie a multiple of it apart collide on every
/// access, and the vendor advises putting them half a period out of step.
inline constexpr std::uint64_t bank_period_bytes = 512;

/// The UB that the kernel's buffers may take.
constexpr std::int64_t kernel_budget(const Task& task) {
  return smaller(task.soc.ub_bytes - task.reserved_bytes, max_kernel_ub_bytes);
}

/// No larger tile can fit, because each stream has two buffers. It is a bound, not a guess.
constexpr std::int64_t max_tile_elems(const Task& task) {
  std::uint32_t bytes = 2 * task.streams.bytes_per_elem;
  for (const DType dtype : task.signature.temporaries) {
    bytes += size_of(dtype);
  }
  return kernel_budget(task) / larger(bytes, task.widest_bytes);
}

/// The inputs that are loaded once for each core, and so need no second buffer.
constexpr InputSet resident_inputs(const Task& task, const TileShape& tile) {
  InputSet resident = task.strategy.keeps_tiles ? ~InputSet{0} : 0;
  for (const int axis : below(tile.ub_split_axis)) {
    resident &= task.shape.pattern.broadcast_on[axis];
  }
  return tile.ub_outer == 1 ? resident
                            : resident & task.shape.pattern.broadcast_on[tile.ub_split_axis];
}

/// The bytes of the operator's own buffers.
constexpr Count output_bytes(const Task& task, const TileShape& tile, DType dtype) {
  return 2 *
         whole_units(static_cast<Count>(tile.elems) * size_of(dtype), task.strategy.buffer_granule);
}
constexpr Count temporary_bytes(const TileShape& tile, DType dtype) {
  return whole_units(static_cast<Count>(tile.elems) * size_of(dtype), repeat_bytes);
}

/// Where one input's own buffers lie.
struct InputPlace {
  Count start = 0;
  Count result_bytes = 0;
  /// A gap at `start`. It puts this input's tile out of step with the last one.
  Count stagger = 0;
  std::uint8_t slots = 2;
};

/// Places buffers back to back: the outputs, the temporaries, each input's own buffers, and then
/// the scratch that the inputs share.
class Placer {
 public:
  constexpr Placer(const Task& task, const TileShape& tile)
      : task_(task), elems_(tile.elems), resident_(resident_inputs(task, tile)) {
    for (const DType dtype : task.signature.outputs) {
      end_ += output_bytes(task, tile, dtype);
    }
    for (const DType dtype : task.signature.temporaries) {
      end_ += temporary_bytes(tile, dtype);
    }
  }

  /// `start` leaves out the gaps of this input and of the earlier ones.
  [[nodiscard]] constexpr InputPlace place(int input, const LoadPlan& plan) {
    InputPlace place{end_, 0, 0, static_cast<std::uint8_t>(contains(resident_, input) ? 1 : 2)};
    if (plan.load == Load::scalar) {
      return place;
    }
    const Count tile_bytes = elems_ * size_of(task_.signature.in_tile[input]);
    const Count* bytes = plan.bytes;
    place.result_bytes =
        whole_units(bytes[plan.result] > tile_bytes ? bytes[plan.result] : tile_bytes,
                    task_.strategy.buffer_granule);
    // The areas lie in the order of their indices, and only the stage has several slots.
    const Count stage =
        (plan.result == Area::stage ? place.result_bytes : bytes[Area::stage]) * place.slots;
    const Count prepared =
        plan.result == Area::prepared ? place.result_bytes : bytes[Area::prepared];
    const Count expanded = plan.result == Area::tile ? place.result_bytes : bytes[Area::tile];
    const Count result_start = end_ + (plan.result > Area::stage ? stage : 0) +
                               (plan.result > Area::prepared ? prepared : 0);
    if (last_tile_ != 0 && tile_bytes > repeat_bytes) {
      place.stagger =
          (last_tile_ + bank_period_bytes / 2 - result_start - gaps_) % bank_period_bytes;
      gaps_ += place.stagger;
    }
    last_tile_ = result_start + gaps_;
    end_ += stage + prepared + expanded + bytes[Area::table];
    const Count scratch = bytes[Area::wide_source] + bytes[Area::blocks] + bytes[Area::padded] +
                          bytes[Area::wide_tile];
    scratch_ = scratch > scratch_ ? scratch : scratch_;
    spare_ = plan.spare_bytes > spare_ ? plan.spare_bytes : spare_;
    return place;
  }

  // These are for after the last input.

  /// A tile cannot shrink under a given `buffer_num`, so there the gaps are left only if there is
  /// room.
  [[nodiscard]] constexpr bool may_stagger() const {
    return task_.strategy.fits_layout ? !task_.strategy.saves_ub
                                      : bytes_needed(true) <= kernel_budget(task_);
  }
  [[nodiscard]] constexpr Count scratch_start(bool staggers) const {
    return end_ + (staggers ? gaps_ : 0);
  }
  [[nodiscard]] constexpr Count scratch_end(bool staggers) const {
    return scratch_start(staggers) + scratch_;
  }
  [[nodiscard]] constexpr std::int64_t bytes_needed(bool staggers) const {
    return static_cast<std::int64_t>(scratch_end(staggers) + spare_);
  }

 private:
  const Task& task_;
  Count elems_;
  InputSet resident_;
  Count end_ = 0;
  Count gaps_ = 0;
  Count last_tile_ = 0;  ///< An output comes first, so no tile starts at 0.
  Count scratch_ = 0;
  Count spare_ = 0;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
