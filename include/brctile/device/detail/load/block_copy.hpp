#pragma once

#include <cstdint>

#include "rows.hpp"

// Expansion by whole blocks. fill_copy and row_copy are its two-axis cases.

#if BRCTILE_DETAIL_HAS_2201

BRCTILE_DETAIL_BEGIN_KERNEL

/// Fills a block with each of `count` units of `unit_lanes` lanes, as often as the unit fits whole.
/// A longer unit first gets a block for each lane, in `lane_blocks`, and masked copies weave those.
template <class Lane>
BRCTILE_DEVICE void units_to_blocks(const Job& job, const Local<Lane>& source, std::uint32_t count,
                                    std::uint32_t unit_lanes, Area::Index lane_blocks) {
  const Local<Lane> blocks = job.area<Lane>(Area::blocks);
  if (unit_lanes == 1) {
    lanes_to_blocks(blocks, source, count);
    return;
  }
  const Local<Lane> woven = job.area<Lane>(lane_blocks);
  lanes_to_blocks(woven, source, unit_lanes * count);
  std::uint64_t unit_starts = 0;
  for (std::uint32_t lane = 0; lane + unit_lanes <= per_block<Lane>; lane += unit_lanes) {
    unit_starts |= std::uint64_t{1} << lane;
  }
  constexpr std::uint32_t repeat_lanes = repeat_bytes / sizeof(Lane);
  const std::uint32_t repeats = units_for(count, repeat_blocks);
  const AscendC::CopyRepeatParams one_block_a_unit(
      1, static_cast<std::uint16_t>(unit_lanes), repeat_blocks,
      static_cast<std::uint16_t>(unit_lanes * repeat_blocks));
  for (std::uint32_t lane = 0; lane < unit_lanes; ++lane) {
    const std::uint64_t bits = in_every_block<Lane>(unit_starts << lane);
    const std::uint64_t mask[2] = {bits, sizeof(Lane) == 2 ? bits : 0};
    for (std::uint32_t done = 0; done < repeats; done += max_repeats) {
      AscendC::Copy(blocks[done * repeat_lanes],
                    woven[unit_lanes * done * repeat_lanes + lane * per_block<Lane>], mask,
                    static_cast<std::uint8_t>(at_most(repeats - done, max_repeats)),
                    one_block_a_unit);
    }
    finish_vector_calls();
  }
}

struct BlockCopyLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) {
    return load == Load::block_copy || load == Load::fill_copy || load == Load::row_copy;
  }

  static BRCTILE_DEVICE void set_up(const Job& job) {
    if (job.load.areas[Area::table].blocks != 0) {
      write_row_pattern(job.area<std::uint16_t>(Area::table),
                        rows_of(job.axes, job.load.load).elems * job.lanes().elem_bytes);
    }
  }

  static BRCTILE_DEVICE void fetch(const Job& job) {
    if (job.load.load != Load::fill_copy) {
      CopyLoader::fetch(job);
    } else {
      job.load.source_bytes == 2 ? copy_runs<std::uint16_t>(job) : copy_runs<std::uint32_t>(job);
    }
  }

  static BRCTILE_DEVICE Span expand(const Job& job) {
    expand_by_lanes<BlockCopyLoader>(job);
    return job.load.areas[Area::tile];
  }

  template <class Lane>
  static BRCTILE_DEVICE void run(const Job& job, Span tile_span, Span stage_span) {
    const Axes& axes = job.axes;
    const Lanes lanes = job.lanes();
    const Rows shape = rows_of(axes, job.load.load);
    const Local<Lane> tile = tensor_at<Lane>(*job.ub, tile_span);
    Local<Lane> source = tensor_at<Lane>(*job.ub, stage_span);
    if (shape.unit_elems != 0) {
      units_to_blocks(job, source, axes.staged_elems / shape.unit_elems, lanes.in(shape.unit_elems),
                      Area::wide_source);
      source = job.area<Lane>(Area::blocks);
    }
    const std::uint32_t row_lanes = lanes.in(shape.elems);
    const std::uint32_t row_blocks = units_for(row_lanes, per_block<Lane>);
    std::uint32_t rows = 1;
    const bool uniform = axes.strides[shape.axes - 1] == 0;
    const bool by_blocks = copies_by_blocks(job.load.load, row_blocks);
    Nest nest;
    if (by_blocks) {
      nest.add(row_blocks, uniform ? 0 : 1, 1);
    }
    for (std::uint32_t axis = shape.axes; axis < axes.rank; ++axis) {
      const std::uint32_t stride = axes.stage_strides[axis];
      nest.add(axes.extents[axis],
               shape.unit_elems != 0 ? stride / shape.unit_elems
                                     : stride * lanes.elem_bytes / block_bytes,
               rows * row_blocks);
      rows *= axes.extents[axis];
    }
    if (!axes.is_broadcast) {  // A view whose rows only need packing.
      pack_rows(tile, source, rows, row_lanes,
                job.load.pitch_elems * lanes.elem_bytes / block_bytes);
      return;
    }
    const bool packs = leaves_gaps(axes, shape, lanes);
    const Local<Lane> placed = packs ? job.area<Lane>(Area::padded) : tile;
    by_blocks ? place_blocks(placed, source, nest)
              : copy_rows(placed, source, nest, row_lanes, uniform);
    if (packs && job.load.areas[Area::table].blocks != 0) {
      pack_by_pattern(tile, placed, job.area<std::uint16_t>(Area::table), rows, row_blocks);
    } else if (packs) {
      pack_rows(tile, placed, rows, row_lanes, row_blocks);
    }
  }
};

BRCTILE_DETAIL_END_KERNEL

#endif
