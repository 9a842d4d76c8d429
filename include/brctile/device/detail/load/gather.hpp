#pragma once

#include <cstdint>

#include "rows.hpp"

// Expansion lane by lane, through a table of offsets into the stage.

BRCTILE_DETAIL_BEGIN_KERNEL

/// DAV_2201 keeps Gather's repeat count in 8 bits, and drops the rest without a word.
inline constexpr std::uint32_t max_gather_lanes = 8192;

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

/// From one lane to the next the offset grows by one lane. Where an axis starts its next index, the
/// offset jumps by that axis's stride, less what the inner axes had covered. Summing those jumps
/// turns lane numbers into offsets.
BRCTILE_DEVICE void build_table_piece(const Job& job, std::uint32_t first, std::uint32_t count) {
  const Axes& axes = job.axes;
  const Local<std::int32_t> offsets = job.area<std::int32_t>(Area::table)[first];
  const Local<float> centres = job.area<float>(Area::blocks);
  const Local<float> work = job.area<float>(Area::padded);
  const auto width = static_cast<std::int32_t>(job.lanes().elem_bytes);
  const auto lane = static_cast<std::int32_t>(job.lanes().bytes);
  const auto lanes = static_cast<std::int32_t>(count);
  AscendC::Cast(centres, offsets, AscendC::RoundMode::CAST_RINT, count);
  finish_vector_calls();
  AscendC::Adds(centres, centres, 0.5F, lanes);
  // If an element is one lane, the first axis steps with every lane and needs no division.
  const std::int32_t first_step = static_cast<std::int32_t>(axes.stage_strides[0]) * width;
  AscendC::Muls(offsets, offsets, lane == width ? first_step : lane, lanes);
  finish_vector_calls();
  std::int32_t covered = lane == width ? first_step : width;
  std::uint32_t elems = 1;
  for (std::uint32_t axis = 0; axis < axes.rank; ++axis) {
    const std::int32_t step = static_cast<std::int32_t>(axes.stage_strides[axis]) * width;
    if (step != covered) {
      add_quotients(offsets, centres, work, lanes, static_cast<std::int32_t>(job.lanes().in(elems)),
                    step - covered);
    }
    covered = step * static_cast<std::int32_t>(axes.extents[axis]);
    elems *= axes.extents[axis];
  }
}

/// The offsets of the tile's first `lanes` lanes. A tail uses the start of the same table.
BRCTILE_DEVICE void build_table(const Job& job, std::uint32_t lanes) {
  const std::uint32_t piece = job.load.areas[Area::blocks].blocks * per_block<float>;
  // DAV_2201 starts this from the scalar pipe, so it goes where no vector call has been.
  AscendC::CreateVecIndex(job.area<std::int32_t>(Area::table), std::int32_t{0}, lanes);
  finish_vector_calls();
  for (std::uint32_t first = 0; first < lanes; first += piece) {
    build_table_piece(job, first, at_most(lanes - first, piece));
  }
}

/// Gathers `lanes` lanes through the table, from `base_bytes` into the stage.
template <class Lane>
BRCTILE_DEVICE void gather_lanes(const Job& job, const Local<Lane>& target, Span stage,
                                 std::uint32_t base_bytes, std::uint32_t lanes) {
  // The CPU debugger wants a source that grows with the result. The buffers after the stage make
  // room for that, and the table never points into them.
  const auto wanted = static_cast<std::uint16_t>(units_for(lanes * sizeof(Lane), block_bytes));
  stage.blocks = BRCTILE_DETAIL_IN_CPU_DEBUGGER && stage.blocks < wanted ? wanted : stage.blocks;
  const Local<Lane> source = tensor_at<Lane>(*job.ub, stage);
  const Local<std::uint32_t> table = job.area<std::uint32_t>(Area::table);
  for (std::uint32_t done = 0; done < lanes; done += max_gather_lanes) {
    AscendC::Gather(target[done], source, table[done], base_bytes,
                    at_most(lanes - done, max_gather_lanes));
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

/// The table covers `table_rows` indices of the outermost axis, and is reused along that axis.
struct GatherLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) {
    return load == Load::gather || load == Load::span_gather;
  }

  static BRCTILE_DEVICE std::uint32_t row_lanes_of(const Job& job) {
    return job.lanes().in(elems_inside(job.axes, job.axes.outermost()));
  }

  static BRCTILE_DEVICE void set_up(const Job& job) {
    build_table(job, job.load.table_rows * row_lanes_of(job));
  }

  static BRCTILE_DEVICE Span expand(const Job& job) {
    expand_by_lanes<GatherLoader>(job);
    return job.load.areas[Area::tile];
  }

  template <class Lane>
  static BRCTILE_DEVICE void run(const Job& job, Span tile_span, Span stage) {
    const Local<Lane> tile = tensor_at<Lane>(*job.ub, tile_span);
    const std::uint32_t table_rows = job.load.table_rows;
    const std::uint32_t rows = job.axes.extents[job.axes.outermost()];
    const std::uint32_t row_lanes = row_lanes_of(job);
    const std::uint32_t row_step =
        job.axes.stage_strides[job.axes.outermost()] * job.lanes().elem_bytes;
    const std::uint32_t gathered = row_step == 0 ? at_most(rows, table_rows) : rows;
    for (std::uint32_t row = 0; row < gathered; row += table_rows) {
      gather_lanes(job, tile[row * row_lanes], stage, row * row_step,
                   at_most(rows - row, table_rows) * row_lanes);
    }
    finish_vector_calls();
    if (gathered < rows) {
      repeat_start(tile, gathered * row_lanes, rows * row_lanes);
    }
  }
};

BRCTILE_DETAIL_END_KERNEL
