// The public names that release 2.0 added. v2_stored_tiling.cpp has those of lookups and of stored
// data, and a project of `brctile new` has those for PyTorch.

#include <algorithm>
#include <brctile/cann.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/inspect.hpp>
#include <brctile/sim/check.hpp>
#include <brctile/sim/check_registered.hpp>
#include <cstdio>
#include <vector>

#include "register/op_def_registry.h"

using namespace brctile;

namespace {

using Platform = platform_ascendc::PlatformAscendC;
using Row = std::vector<double>;

constexpr Value spread(Value x) { return row_max(x) - row_min(x); }

[[maybe_unused]] constexpr AtRow<Halves> other_names(Value x, RowTable<Pairs> table, RowIndex at) {
  return {at, {row_sum(x) + table[at][0], row_mean(x) + table[at][1]}};
}

[[maybe_unused]] std::int64_t padding_of(const device::Tile& tile) {
  return std::int64_t{tile.rows()} * (tile.row_pitch() - tile.row_length());
}

struct Tiling {
  device::TilingFor<spread> data;
};

using Spread = device::Formula<spread>;

ge::graphStatus tiling_function(gert::TilingContext* context) {
  return cann::tile<Platform, spread>(*context, &Tiling::data, {cann::Declared::auto_contiguous})
                 .ok()
             ? ge::GRAPH_SUCCESS
             : ge::GRAPH_FAILED;
}

void kernel(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, read, tiling);
  AscendC::TPipe pipe;
  device::run<Spread, In<float>, Out<float>>(pipe, read.data, {x}, {y});
}

bool planner_works() {
  Problem rows{{{{4, 10}}, {{10}}}};
  rows.whole_rows = true;
  rows.dense_outputs_only = true;
  const Result<Plan> of_rows = make_plan(rows, soc::dav_2201);

  Problem permuted{{{{300, 200}, DType::float32, {1, 300}}}};
  permuted.output_strides = {{1, 300}};
  permuted.any_order = true;
  const Result<Plan> sorted = make_plan(permuted, soc::dav_2201, {Policy::balanced});

  Options padded;
  padded.buffer_num = 6;
  padded.row_align = 32;
  const Result<Plan> own = make_plan({{{{4, 10}}, {{10}}}}, soc::dav_2201, padded);

  return of_rows.ok() && of_rows->passes == 1 && of_rows->tile_dims().back() == 10 && sorted.ok() &&
         sorted->axis_order()[0] == 1 && !is_on_two_axes(*sorted) && own.ok() &&
         own->row_pitch == 16 && cann::plan<spread>({{{{4, 10}}}}, soc::dav_3510).ok() &&
         cann::plan<spread>({{{{4, 0}}}}, soc::dav_3510).error().code == Errc::empty_row;
}

bool checks_work() {
  const auto expected = sim::whole_rows([](const Row& x) {
    return *std::max_element(x.begin(), x.end()) - *std::min_element(x.begin(), x.end());
  });
  sim::RegisteredOptions options;
  options.special_values = false;
  options.rules.least_exact = true;
  const sim::Checked checked = sim::check_operator<spread, In<float>, Out<float>>(
      tiling_function, kernel, {{4, 10}}, expected, options);
  std::puts(checked.message.c_str());
  options.typed_tensor = 0;
  return checked.ok() && sim::Report().warning.empty();
}

}  // namespace

int main() try {
  const bool works = planner_works() && checks_work();
  return works ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
