#pragma once

#include <cstdint>

#include "../../../shared/load/pairs.hpp"
#include "job.hpp"

// The steps that an index and `Pairs` add to a load.

BRCTILE_DETAIL_BEGIN_KERNEL

/// An index is not fetched. Its stage starts by counting from 0.
BRCTILE_DEVICE void start_index(const Job& job) {
  // DAV_2201 starts this from the scalar pipe, so it goes where no vector call has been.
  AscendC::CreateVecIndex(job.area<std::int32_t>(Area::stage), std::int32_t{0},
                          job.axes.staged_elems);
  finish_vector_calls();
}

/// An index has stride 1 on its axis, so it moves as far as its offset does. `full` is the job of a
/// full tile.
BRCTILE_DEVICE void advance_index(const Job& full, std::int64_t steps) {
  const Local<std::int32_t> stage = full.area<std::int32_t>(Area::stage);
  AscendC::Adds(stage, stage, static_cast<std::int32_t>(steps),
                static_cast<std::int32_t>(full.axes.staged_elems));
  finish_vector_calls();
}

/// Writes GatherMask's pattern for each part. It has a bit for each 16-bit lane.
BRCTILE_DEVICE void start_pairs(Ub& ub, const LoadData& odd) {
  const std::uint32_t even_lanes = odd.tile_bytes == 8   ? 0x0F0F
                                   : odd.tile_bytes == 4 ? 0x3333
                                                         : 0x5555;
  for (std::uint32_t part = 0; part < 2; ++part) {
    AscendC::Duplicate(tensor_at<std::uint16_t>(ub, part_of(odd.areas[Area::table], part)),
                       static_cast<std::uint16_t>(part == 0 ? even_lanes : ~even_lanes),
                       static_cast<std::int32_t>(per_block<std::uint16_t>));
  }
  finish_vector_calls();
}

/// Parts a dense tile of `count` pairs into the two halves of the odd part's tile. Single bytes
/// travel as half.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void part_pairs(Ub& ub, const LoadData& odd, Span pairs,
                                                          std::uint32_t count) {
  const Span* areas = odd.areas;
  const bool as_half = odd.tile_bytes == 1;
  if (as_half) {
    AscendC::Cast(tensor_at<half>(ub, areas[Area::wide_source]), tensor_at<std::uint8_t>(ub, pairs),
                  AscendC::RoundMode::CAST_NONE, 2 * count);
    finish_vector_calls();
  }
  const std::uint32_t repeats = units_for(2 * count * (as_half ? 2 : odd.tile_bytes), repeat_bytes);
  const AscendC::GatherMaskParams params{1, static_cast<std::uint16_t>(repeats), repeat_blocks, 0};
  for (std::uint32_t part = 0; part < 2; ++part) {
    const Span tile = part_of(areas[Area::tile], part);
    std::uint64_t kept = 0;
    AscendC::GatherMask(tensor_at<std::uint16_t>(ub, as_half ? areas[Area::wide_tile] : tile),
                        tensor_at<std::uint16_t>(ub, as_half ? areas[Area::wide_source] : pairs),
                        tensor_at<std::uint16_t>(ub, part_of(areas[Area::table], part)), true,
                        std::uint32_t{repeat_bytes / 2}, params, kept);
    finish_vector_calls();
    if (as_half) {
      AscendC::Cast(tensor_at<std::uint8_t>(ub, tile), tensor_at<half>(ub, areas[Area::wide_tile]),
                    AscendC::RoundMode::CAST_RINT, count);
      finish_vector_calls();
    }
  }
}

BRCTILE_DETAIL_END_KERNEL
