#pragma once

#include <cstdint>

#include "load_buffers.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The largest physical UB. The kernel relies on it to keep strides within their fields.
inline constexpr std::int64_t max_kernel_ub_bytes = 262144;
/// The dynamic Broadcast builds an index table in whatever UB is left unallocated.
inline constexpr std::int64_t dynamic_broadcast_spare_bytes = 512;

/// The UB that the kernel's buffers may take.
constexpr std::int64_t kernel_budget(const Plan& plan) {
  return smaller(plan.soc.ub_bytes - plan.options.extra_size, max_kernel_ub_bytes);
}

/// Compare and its like work on whole repeats, so derived buffers hold whole repeats. A caller's
/// own `buffer_num` leaves no room for that.
constexpr std::int64_t buffer_granule(const Plan& plan) {
  return plan.options.buffer_num == 0 ? repeat_bytes : block_bytes;
}

/// The inputs that are loaded once per core, and so need no second buffer.
constexpr InputSet resident_inputs(const Plan& plan) {
  InputSet resident = plan.options.policy == Policy::balanced ? ~InputSet{0} : 0;
  for (int axis = plan.ub_split_axis - (plan.ub_outer == 1 ? 1 : 0); axis >= 0; --axis) {
    resident &= plan.pattern.broadcast_on[axis];
  }
  return resident;
}

/// Takes the places that `lay_out` gives, for a caller that wants only the total.
struct IgnorePlaces {
  constexpr void output(int /*index*/, std::int64_t /*start*/, std::int64_t /*end*/) const {}
  constexpr void temporary(int /*index*/, std::int64_t /*start*/, std::int64_t /*end*/) const {}
  constexpr void input(int /*index*/, const TileInput& /*tile*/, const LoadBuffers& /*buffers*/,
                       int /*slots*/, std::int64_t /*start*/) const {}
  constexpr void scratch(std::int64_t /*start*/, std::int64_t /*end*/) const {}
};

/// Places every buffer of the kernel, back to back, and returns the UB that the tile takes.
/// The split, the tiling data and the final check all use this one function.
template <class Places>
constexpr std::int64_t lay_out(const Plan& plan, Places& places) {
  const Signature& signature = plan.internal;
  const std::int64_t elems = tile_elems(plan);
  const std::int64_t granule = buffer_granule(plan);
  std::int64_t end = 0;
  for (int i = 0; i < signature.outputs.size(); ++i) {
    const std::int64_t start = end;
    end += 2 * align_up(elems * size_of(signature.outputs[i]), granule);
    places.output(i, start, end);
  }
  for (int i = 0; i < signature.temporaries.size(); ++i) {
    const std::int64_t start = end;
    end += align_up(elems * size_of(signature.temporaries[i]), repeat_bytes);
    places.temporary(i, start, end);
  }
  const InputSet resident = resident_inputs(plan);
  std::int64_t scratch = 0;
  std::int64_t spare = 0;
  for (int i = 0; i < plan.input_count; ++i) {
    const TileInput tile = tile_input(plan, i);
    const LoadBuffers buffers = load_buffers(tile, plan.loads[i], granule);
    const std::int64_t* bytes = buffers.bytes;
    const int slots = contains(resident, i) ? 1 : 2;
    places.input(i, tile, buffers, slots, end);
    end +=
        slots * bytes[Area::stage] + bytes[Area::prepared] + bytes[Area::tile] + bytes[Area::table];
    scratch = larger(scratch, bytes[Area::wide_source] + bytes[Area::blocks] + bytes[Area::padded] +
                                  bytes[Area::wide_tile]);
    spare = plan.loads[i] == Load::ub_dynamic ? dynamic_broadcast_spare_bytes : spare;
  }
  places.scratch(end, end + scratch);
  return end + scratch + spare;
}

constexpr std::int64_t footprint(const Plan& plan) {
  IgnorePlaces places{};
  return lay_out(plan, places);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
