#include "../support/balance_checks.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;
using test::balanced;
using test::problem_of;

TEST_CASE("A bias add is spread over the cores that it can feed", "[balance]") {
  // 196608 B is worth 48 cores of 4 KiB; 128 rows over those is 3 a core, on 43.
  constexpr auto plan =
      make_plan(problem_of({{128, 768}, {768}}, DType::float16), soc::dav_3510, balanced);
  STATIC_REQUIRE(plan->ub_former == 3);
  STATIC_REQUIRE(plan->block_num == 43);
  STATIC_REQUIRE(measure(*plan).load_bytes == 3 * 768 * 2 + 1536);
}

TEST_CASE("A small problem gets at most one core for each 4 KiB", "[balance]") {
  for (const std::int64_t elems : {1, 1023, 2047, 2048, 10240, 40000}) {
    CAPTURE(elems);
    const Plan plan = test::planned(problem_of({{elems}}), soc::dav_2201, balanced);
    CHECK(plan.block_num <= std::max<std::int64_t>(1, elems / 1024));
    CHECK(plan.block_num >= elems / 1024 - 1);
  }
}

TEST_CASE("Among near ties, tiles start on 512 B lines", "[balance]") {
  // An even share is 7904 floats, 31616 B. The next line is at 7936, which costs 0.4% more.
  const Plan plan = test::planned(problem_of({{std::int64_t{48} * 7904}}), soc::dav_2201,
                                  test::buffers(6, Policy::balanced));
  CHECK(plan.ub_former == 7936);
}

TEST_CASE("Buffers sized for what they hold make larger tiles", "[balance]") {
  const Problem problem{{{{1 << 24}, DType::boolean}, {{1 << 24}, DType::float32}},
                        {DType::boolean}};
  // 2 * (1 + 4 + 1) B an element, against six buffers of 4 B.
  CHECK(test::planned(problem, soc::dav_2201, balanced).ub_former >
        test::planned(problem, soc::dav_2201).ub_former * 3 / 2);
}

TEST_CASE("The caller's tile cost steers the search", "[balance]") {
  const Problem problem = problem_of({{49, 4096}, {4096}});
  Options options = test::buffers(6, Policy::balanced);
  options.tile_cost_bytes = 0;
  CHECK(measure(test::planned(problem, soc::dav_2201, options)).imbalance < 1.02);
  options.tile_cost_bytes = 1000000;
  CHECK(test::planned(problem, soc::dav_2201, options).block_former == 2);
}

TEST_CASE("The search stays within a compiler's limit on constant expressions", "[balance]") {
  constexpr Shape odd{3, 1, 5, 1, 7, 1, 3, 1, 3};
  constexpr Shape even{1, 9, 1, 11, 1, 5, 1, 3, 1};
  constexpr Problem widest = problem_of(
      {odd, even, odd, even, odd, even, odd, even, odd, even, odd, even, odd, even, odd, even});
  STATIC_REQUIRE(make_plan(widest, soc::dav_2201, balanced));
}

TEST_CASE("With given buffers, the load is within 2% of the best and never above reference's",
          "[balance]") {
  int large = 0;
  for (std::uint64_t seed = 0; seed < 2500; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_dense_case(random, random.pick({300000, 5000000, 400000000}));
    made.soc.cores = random.pick({made.soc.cores, random.between(1, 72)});
    made.options.buffer_num = random.between(3, 40);
    made.options.prefer_multi_core = random.one_in(3);
    made.options.one_dim_align = random.pick({128, 512});
    large += test::require_near_best(made.problem, made.soc, made.options) > 0 ? 1 : 0;
  }
  CHECK(large > 800);
}
