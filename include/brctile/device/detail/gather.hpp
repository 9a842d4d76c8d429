#pragma once

#include <cstdint>

#include "block_copy.hpp"

// Expansion lane by lane, through a table of offsets into the stage.

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

/// DAV_2201 keeps Gather's repeat count in 8 bits, and drops the rest without a word.
inline constexpr std::uint32_t max_gather_lanes = 8192;

/// The size of an element while vector calls move it.
BRCTILE_DEVICE std::uint32_t moved_bytes(const LoadData& load) {
  return load.lane_bytes == 1 ? 2 : load.tile_bytes;
}

BRCTILE_DEVICE std::uint32_t lanes_in(const LoadData& load, std::uint32_t elems) {
  return load.lane_bytes == 1 ? elems : elems * load.tile_bytes / load.lane_bytes;
}

/// Lanes in one index of the outermost axis.
BRCTILE_DEVICE std::uint32_t lanes_per_row(const LoadData& load, const Axes& axes) {
  std::uint32_t elems = 1;
  for (int axis = 0; axis + 1 < axes.rank; ++axis) {
    elems *= axes.extents[axis];
  }
  return lanes_in(load, elems);
}

/// Adds `weight` * floor(lane / `period`) to each offset. There is no integer vector division;
/// a float one is exact, because `centres` holds lane + 0.5 and lanes stay far below 2^22.
BRCTILE_DEVICE void add_quotients(const Local<std::int32_t>& offsets, const Local<float>& centres,
                                  const Local<float>& work, std::int32_t count, std::int32_t period,
                                  std::int32_t weight) {
  const Local<std::int32_t> quotients = work.ReinterpretCast<std::int32_t>();
  AscendC::Muls(work, centres, 1.0F / static_cast<float>(period), count);
  finish_vector_calls();
  AscendC::Cast(quotients, work, AscendC::RoundMode::CAST_FLOOR, static_cast<std::uint32_t>(count));
  finish_vector_calls();
  AscendC::Muls(quotients, quotients, weight, count);
  finish_vector_calls();
  AscendC::Add(offsets, offsets, quotients, count);
  finish_vector_calls();
}

/// From one lane to the next the offset grows by one lane. Wherever an axis carries, it jumps by
/// that axis's stride less what the inner axes had covered. Summing those jumps turns lane
/// numbers into offsets.
BRCTILE_DEVICE void build_table_piece(Ub& ub, const LoadData& load, const Axes& axes,
                                      std::uint32_t first, std::uint32_t count) {
  const Local<std::int32_t> offsets = tensor_at<std::int32_t>(ub, load.areas[Area::table])[first];
  const Local<float> centres = tensor_at<float>(ub, load.areas[Area::blocks]);
  const Local<float> work = tensor_at<float>(ub, load.areas[Area::padded]);
  const auto width = static_cast<std::int32_t>(moved_bytes(load));
  const auto lanes = static_cast<std::int32_t>(count);
  AscendC::Cast(centres, offsets, AscendC::RoundMode::CAST_RINT, count);
  finish_vector_calls();
  AscendC::Adds(centres, centres, 0.5F, lanes);

  // If an element is one lane, the first axis steps with every lane and needs no division.
  const std::int32_t lane = load.lane_bytes == 4 ? 4 : 2;
  const std::int32_t first_step = static_cast<std::int32_t>(axes.stage_strides[0]) * width;
  AscendC::Muls(offsets, offsets, lane == width ? first_step : lane, lanes);
  finish_vector_calls();
  std::int32_t covered = lane == width ? first_step : width;
  std::uint32_t elems = 1;
  for (int axis = 0; axis < axes.rank; ++axis) {
    const std::int32_t step = static_cast<std::int32_t>(axes.stage_strides[axis]) * width;
    if (step != covered) {
      add_quotients(offsets, centres, work, lanes, static_cast<std::int32_t>(lanes_in(load, elems)),
                    step - covered);
    }
    covered = step * static_cast<std::int32_t>(axes.extents[axis]);
    elems *= axes.extents[axis];
  }
}

/// Once per core. A tail tile uses the start of the same table.
BRCTILE_DEVICE void build_table(Ub& ub, const LoadData& load, const Axes& axes) {
  const std::uint32_t lanes = load.table_rows * lanes_per_row(load, axes);
  const std::uint32_t piece = load.areas[Area::blocks].blocks * per_block<float>;
  // DAV_2201 starts this from the scalar pipe, so it goes where no vector call has been.
  AscendC::CreateVecIndex(tensor_at<std::int32_t>(ub, load.areas[Area::table]), std::int32_t{0},
                          lanes);
  finish_vector_calls();
  for (std::uint32_t first = 0; first < lanes; first += piece) {
    build_table_piece(ub, load, axes, first, at_most(lanes - first, piece));
  }
}

/// Repeats the first `period` lanes, which are whole blocks, until there are `lanes`.
template <class Lane>
BRCTILE_DEVICE void repeat_start(const Local<Lane>& tile, std::uint32_t period,
                                 std::uint32_t lanes) {
  const std::uint32_t whole = lanes / period;
  if (whole > 1) {
    Nest copies;
    copies.add(whole - 1, 0, period / per_block<Lane>);
    copy_rows(tile[period], tile, copies, period, false);
  }
  if (lanes > whole * period) {
    Nest once;
    copy_rows(tile[whole * period], tile, once, lanes - whole * period, false);
  }
}

template <class Lane>
BRCTILE_DEVICE void gather(Ub& ub, const LoadData& load, const Axes& axes, const Local<Lane>& tile,
                           const Local<Lane>& stage) {
  const Local<std::uint32_t> table = tensor_at<std::uint32_t>(ub, load.areas[Area::table]);
  const std::uint32_t rows = axes.extents[axes.rank - 1];
  const std::uint32_t row_lanes = lanes_per_row(load, axes);
  const std::uint32_t row_step = axes.stage_strides[axes.rank - 1] * moved_bytes(load);
  const std::uint32_t gathered = row_step == 0 ? at_most(rows, load.table_rows) : rows;
  for (std::uint32_t row = 0; row < gathered; row += load.table_rows) {
    const std::uint32_t lanes = at_most(rows - row, load.table_rows) * row_lanes;
    for (std::uint32_t done = 0; done < lanes; done += max_gather_lanes) {
      AscendC::Gather(tile[row * row_lanes + done], stage, table[done], row * row_step,
                      at_most(lanes - done, max_gather_lanes));
    }
  }
  finish_vector_calls();
  if (gathered < rows) {
    repeat_start(tile, gathered * row_lanes, rows * row_lanes);
  }
}

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
