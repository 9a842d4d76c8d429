#pragma once

#include <cstdint>

#include "block_copy.hpp"
#include "duplicate.hpp"

// For rows that repeat a unit of a block or less. Each unit fills a block. Copy places those blocks
// if an outer axis is broadcast too. GatherMask then reads each block as often as its row needs,
// and a bit pattern keeps only whole units.

#if BRCTILE_DETAIL_HAS_2201

BRCTILE_DETAIL_BEGIN_KERNEL

/// Turns each staged byte into a 16-bit lane that holds it twice. The tile serves as scratch.
BRCTILE_DEVICE void double_bytes(const Job& job, Area::Index target) {
  const std::uint32_t count = job.axes.staged_elems;
  const Local<std::int16_t> lanes = job.area<std::int16_t>(Area::wide_source);
  const Local<half> halves = job.area<half>(Area::tile);
  const Local<std::int16_t> shifted = job.area<std::int16_t>(Area::tile);
  AscendC::Cast(halves, job.staged<std::uint8_t>(), AscendC::RoundMode::CAST_NONE, count);
  finish_vector_calls();
  AscendC::Cast(lanes, halves, AscendC::RoundMode::CAST_RINT, count);
  finish_vector_calls();
  AscendC::ShiftLeft(shifted.ReinterpretCast<std::uint16_t>(),
                     lanes.ReinterpretCast<std::uint16_t>(), std::uint16_t{8},
                     static_cast<std::int32_t>(count));
  finish_vector_calls();
  AscendC::Or(job.area<std::int16_t>(target), lanes, shifted, static_cast<std::int32_t>(count));
  finish_vector_calls();
}

struct WeaveLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) { return load == Load::weave; }

  /// The pattern is the same for every block.
  static BRCTILE_DEVICE void set_up(const Job& job) {
    const Weave weave = weave_of(job.axes, job.lanes());
    if (weave.is_ready) {
      return;
    }
    std::uint32_t of_block = (1U << weave.kept_lanes) - 1;
    if (weave.rows_per_block == 2) {  // The block alternates between two elements: a b a b...
      const std::uint32_t of_row = 0x55 >> (8 - weave.kept_lanes);
      of_block = of_row | of_row << (weave.kept_lanes - 1);
    }
    const Span table = job.load.areas[Area::table];
    fill(job.area<std::uint8_t>(Area::table), of_block, job.lanes().per_block() / 8,
         table.blocks * std::uint32_t{block_bytes});
  }

  static BRCTILE_DEVICE Span expand(const Job& job) {
    if (doubles_bytes(job.axes)) {
      const bool is_ready = weave_of(job.axes, job.lanes()).is_ready;
      double_bytes(job, is_ready ? Area::tile : Area::wide_source);
      if (is_ready) {
        return job.load.areas[Area::tile];
      }
      run<std::uint16_t>(job, job.load.areas[Area::tile], job.load.areas[Area::wide_source]);
    } else {
      expand_by_lanes<WeaveLoader>(job);
    }
    return job.load.areas[Area::tile];
  }

  template <class Lane>
  static BRCTILE_DEVICE void run(const Job& job, Span tile, Span stage) {
    const Weave weave = weave_of(job.axes, job.lanes());
    if (weave.rows_per_block == 2) {
      lanes_to_blocks(job.area<std::uint32_t>(Area::blocks),
                      tensor_at<std::uint32_t>(*job.ub, stage), weave.source_blocks);
    } else {
      units_to_blocks(job, tensor_at<Lane>(*job.ub, stage), weave.source_blocks, weave.unit_lanes,
                      Area::padded);
    }
    const Local<Lane> blocks = job.area<Lane>(weave.places_blocks ? Area::padded : Area::blocks);
    if (weave.places_blocks) {
      Nest nest = outer_loops(job.axes, weave);
      place_blocks(blocks, job.area<Lane>(Area::blocks), nest);
    }
    const AscendC::GatherMaskParams params{
        static_cast<std::uint8_t>(weave.packs_eight ? 1 : 0),
        static_cast<std::uint16_t>(weave.pack_repeats),
        static_cast<std::uint16_t>(weave.packs_eight ? repeat_blocks : 1), 0};
    std::uint64_t kept = 0;
    AscendC::GatherMask(tensor_at<Lane>(*job.ub, tile), blocks, job.area<Lane>(Area::table), true,
                        weave.pattern_lanes, params, kept);
    finish_vector_calls();
  }

  /// The axes outside a row, counted in blocks.
  static BRCTILE_DEVICE Nest outer_loops(const Axes& axes, const Weave& weave) {
    Nest nest;
    std::uint32_t source_step = 1;
    std::uint32_t target_step = 1;
    for (std::uint32_t axis = weave.rows.axes; axis < axes.rank; ++axis) {
      const std::uint32_t count =
          axes.extents[axis] / (axis == weave.rows.axes ? weave.rows_per_block : 1);
      nest.add(count, axes.strides[axis] == 0 ? 0 : source_step, target_step);
      source_step *= axes.strides[axis] == 0 ? 1 : count;
      target_step *= count;
    }
    return nest;
  }
};

BRCTILE_DETAIL_END_KERNEL

#endif
