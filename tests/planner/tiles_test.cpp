#include <brctile/device/cursor.hpp>
#include <cstring>
#include <type_traits>
#include <vector>

#include "../support/catch.hpp"
#include "../support/oracles.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;
using test::problem_of;

namespace {

/// Walks every core's tiles, and requires that they cover the output once, from the right inputs.
void require_exact_cover(const Problem& problem, const Plan& plan) {
  const auto walk = make_tile_walk<max_inputs>(plan);
  std::vector<std::pair<std::int64_t, std::int64_t>> tiles;
  std::int64_t busiest = 0;
  bool inputs_agree = true;
  for (std::int64_t core = 0; core < plan.block_num; ++core) {
    device::TileCursor<max_inputs> cursor(*walk, core);
    REQUIRE(cursor.remaining() ==
            (core + 1 < plan.block_num ? plan.block_former : plan.block_tail));
    std::int64_t elems = 0;
    for (; !cursor.done(); cursor.next()) {
      tiles.emplace_back(cursor.output_offset(), cursor.elems());
      elems += cursor.elems();
      for (int i = 0; i < plan.input_count; ++i) {
        inputs_agree = inputs_agree &&
                       cursor.input_offset(i) == test::naive_offset(problem.inputs[i], plan.output,
                                                                    cursor.output_offset());
      }
    }
    busiest = std::max(busiest, elems);
  }
  std::sort(tiles.begin(), tiles.end());
  std::int64_t covered = 0;
  for (const auto& tile : tiles) {
    covered = tile.first == covered && tile.second > 0 ? covered + tile.second : -1;
  }
  REQUIRE(covered == plan.elems);
  REQUIRE(inputs_agree);
  REQUIRE(busiest == measure(plan).busiest_core_elems);
  REQUIRE(device::TileCursor<max_inputs>(*walk, plan.block_num).done());
}

}  // namespace

TEST_CASE("Tiles cover the output once, fit UB, and leave no launched core idle", "[tiles]") {
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_case(random, 500000);
    made.options.buffer_num = random.one_in(3) ? random.between(1, 20) : 0;
    const auto plan = make_plan(made.problem, made.soc, made.options);
    if (!plan) {
      REQUIRE(plan.error().code == Errc::ub_too_small);
      ++refused;
      continue;
    }
    REQUIRE(plan->block_tail >= 1);
    REQUIRE(plan->block_num <= made.soc.cores);
    REQUIRE(test::tile_elems(*plan) <= plan->max_elem_num);
    REQUIRE(plan->extra_size >= made.options.extra_size);
    REQUIRE(plan->max_elem_num * plan->max_dtype_bits / 8 * plan->buffer_num + plan->extra_size <=
            made.soc.ub_bytes);
    if (made.options.buffer_num == 0) {
      REQUIRE(measure(*plan).ub_bytes + made.options.extra_size <= made.soc.ub_bytes);
    }
    require_exact_cover(made.problem, *plan);
  }
  CHECK(refused < 150);
}

TEST_CASE("Offsets go past 32 bits", "[tiles]") {
  for (const Options& options : {Options{}, test::balanced}) {
    const Plan plan =
        test::planned(problem_of({{65536, 1}, {1, 65537}}, DType::int8), soc::dav_2201, options);
    const auto walk = make_tile_walk<2>(plan);
    std::int64_t last = 0;
    for (device::TileCursor<2> cursor(*walk, plan.block_num - 1); !cursor.done(); cursor.next()) {
      last = cursor.output_offset() + cursor.elems() - 1;
    }
    CHECK(last == 4295032831);
  }
}

TEST_CASE("Tiling data is plain and without padding", "[tiles]") {
  using Binary = device::TilingData<2>;
  STATIC_REQUIRE(sizeof(device::ViewTilingData<2, 1>) == 152 + 56 + 3 * 152);
  STATIC_REQUIRE(sizeof(Binary) == 152 + 56 + 6 * 152);
  STATIC_REQUIRE(std::is_standard_layout_v<device::TileWalk<2>>);
  STATIC_REQUIRE(std::is_trivial_v<Binary>);
  STATIC_REQUIRE(std::is_standard_layout_v<Binary>);
  STATIC_REQUIRE(__has_unique_object_representations(device::TilingData<1>));
  STATIC_REQUIRE(__has_unique_object_representations(Binary));
  STATIC_REQUIRE(__has_unique_object_representations(device::TilingData<max_inputs>));
  constexpr auto data =
      make_tiling_data<2>(*make_plan(problem_of({{13, 1}, {13, 37}}), soc::dav_2201));
  STATIC_REQUIRE(data->walk.format == 3);
}

TEST_CASE("Tiling data is refused if the struct or UB is too small", "[tiles]") {
  const Problem problem = problem_of({{1 << 20}, {1 << 20}});
  CHECK(test::text_of(make_tiling_data<1>(test::planned(problem, soc::dav_2201)).error()) ==
        "the plan has 2 inputs; the tiling struct holds 1, so raise its count of inputs");
  // Three buffers of 16352 floats, where the kernel wants six.
  const Plan single_buffered = test::planned(problem, soc::dav_2201, test::buffers(3));
  CHECK(test::text_of(make_tiling_data<2>(single_buffered).error()) ==
        "the kernel's buffers need 392448 bytes of UB and 196352 are usable; raise buffer_num or "
        "derive it");
  CHECK(make_tile_walk<2>(single_buffered));
}
