// The planner, the adapter and the cursor from one file, with no other header of brctile in reach.

#include <cstdint>
#include <cstdio>

#include "brctile_planner.hpp"

namespace {

/// What the adapter asks of CANN's PlatformAscendC.
struct Platform {
  enum class Memory { UB = 5 };
  [[nodiscard]] int GetCurNpuArch() const { return 2201; }
  [[nodiscard]] std::uint32_t GetCoreNumAiv() const { return 4; }
  void GetCoreMemSize(const Memory& /*memory*/, std::uint64_t& bytes) const { bytes = 24576; }
};

int failures = 0;

void expect(const char* name, std::int64_t value, std::int64_t expected) {
  if (value != expected) {
    std::printf("%s is %lld, not %lld\n", name, static_cast<long long>(value),
                static_cast<long long>(expected));
    ++failures;
  }
}

}  // namespace

int main() {
  using brctile::DType;
  const brctile::Problem problem{{{{100, 77}, DType::float32}, {{100, 1}, DType::float32}}};
  brctile::Options options;
  options.buffer_num = 6;
  const auto plan = brctile::make_plan(problem, *brctile::cann::read_soc(Platform{}), options);
  const auto walk = brctile::make_tile_walk<2>(*plan);
  if (!walk.ok()) {
    std::puts(brctile::ErrorText(plan.error()).c_str());
    return 1;
  }
  // A buffer holds 24576 / 6 / 4 = 1024 elements, which is 13 rows. 100 = 7 * 13 + 9.
  expect("ub_former", plan->ub_former, 13);
  expect("ub_tail", plan->ub_tail, 9);
  expect("block_former", plan->block_former, 2);

  // The last core has tiles 6 and 7, and tile 7 starts at row 91.
  brctile::device::TileCursor<2> tile(*walk, 3);
  tile.next();
  expect("rows", tile.rows(), 9);
  expect("output_offset", tile.output_offset(), 91 * 77);
  expect("input_offset", tile.input_offset(1), 91);
  return failures;
}
