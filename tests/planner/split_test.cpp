#include "../support/catch.hpp"
#include "../support/oracles.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;
using test::buffers;
using test::problem_of;

TEST_CASE("100 tiles on 48 cores leave 14 cores idle", "[split]") {
  // Two each would cover only 96, so runs are 3 long: 100 = 33 * 3 + 1.
  constexpr auto split = split_cores(100, 48);
  STATIC_REQUIRE(split->block_former == 3);
  STATIC_REQUIRE(split->block_num == 34);
  STATIC_REQUIRE(split->block_tail == 1);
  STATIC_REQUIRE(split_cores(0, 48)->block_num == 1);
}

TEST_CASE("The UB split cuts the first axis that does not fit", "[split]") {
  // 30 fits 100 and 10 * 30 does not: 3 rows a tile, 10 = 3 * 3 + 1, for each of 5 outer indices.
  constexpr auto split = split_ub({5, 10, 30}, 100);
  STATIC_REQUIRE(split->ub_split_axis == 1);
  STATIC_REQUIRE(split->ub_former == 3);
  STATIC_REQUIRE(split->ub_outer == 4);
  STATIC_REQUIRE(split->ub_tail == 1);
  STATIC_REQUIRE(split->fused_product == 20);
  // When everything fits, ub_former may exceed the axis.
  STATIC_REQUIRE(split_ub({2, 30}, 100)->ub_former == 3);
}

TEST_CASE("A bias add fills UB and uses 5 of 64 cores", "[split]") {
  // 253952 / (6 * 2) = 21162, down to 128 is 21120; / 768 = 27 rows; 128 = 4 * 27 + 20.
  constexpr auto plan = make_plan(problem_of({{128, 768}, {768}}, DType::float16), soc::dav_3510);
  STATIC_REQUIRE(plan->buffer_num == 6);
  STATIC_REQUIRE(plan->max_elem_num == 21120);
  STATIC_REQUIRE(plan->ub_former == 27);
  STATIC_REQUIRE(plan->ub_tail == 20);
  STATIC_REQUIRE(plan->block_num == 5);
}

TEST_CASE("With row_align, a row of 77 halves takes the room of 80", "[split]") {
  // 196352 / (6 * 2) = 16362, down to 128 is 16256. That holds 211 rows of 77, and 203 of 80.
  const Problem problem = problem_of({{8192, 77}, {8192, 1}}, DType::float16);
  Options options = buffers(6);
  const Plan packed = test::planned(problem, soc::dav_2201, options);
  CHECK(packed.row_pitch == 77);
  CHECK(packed.ub_former == 211);
  options.row_align = 32;
  const Plan padded = test::planned(problem, soc::dav_2201, options);
  CHECK(padded.row_pitch == 80);
  CHECK(padded.ub_former == 203);
  CHECK(padded.max_elem_num == 16256);
  // The narrowest type decides: 32 B are 32 bytes, and 77 goes up to 96.
  options.min_dtype_bits = 8;
  CHECK(test::planned(problem, soc::dav_2201, options).row_pitch == 96);
  CHECK(test::planned(problem_of({{77}}), soc::dav_2201, options).row_pitch == 77);
}

TEST_CASE("Padded rows fit their buffers under both policies", "[split]") {
  int changed = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_dense_case(random, 2000000);
    made.options.policy = random.pick({Policy::reference, Policy::balanced});
    made.options.prefer_multi_core = random.one_in(2);
    made.options.buffer_num = random.between(1, 16);
    const Plan packed = test::planned(made.problem, made.soc, made.options);
    made.options.row_align = random.pick({32, 32, 64, 512});
    const Plan plan = test::planned(made.problem, made.soc, made.options);
    changed += plan.ub_former != packed.ub_former ? 1 : 0;
    const int last = plan.dims.size() - 1;
    if (last == 0) {
      REQUIRE(plan.ub_former == packed.ub_former);
      continue;
    }
    const std::int64_t unit = made.options.row_align * 8 / plan.min_dtype_bits;
    const auto padded = [&](std::int64_t elems) { return (elems + unit - 1) / unit * unit; };
    REQUIRE(plan.row_pitch == padded(plan.dims[last]));
    std::int64_t elems = 1;
    for (int axis = plan.ub_split_axis; axis <= last; ++axis) {
      const std::int64_t extent =
          axis == plan.ub_split_axis ? std::min(plan.ub_former, plan.dims[axis]) : plan.dims[axis];
      elems *= axis == last ? padded(extent) : extent;
    }
    REQUIRE(elems <= plan.max_elem_num);
    REQUIRE(plan.max_elem_num * plan.buffer_num * plan.max_dtype_bits / 8 <= made.soc.ub_bytes);
  }
  CHECK(changed > 500);
}

TEST_CASE("OneDim shrinks its tiles to use half the cores", "[split]") {
  // 196352 / 6 down to 128 is 32640 B, 8160 floats: 13 tiles. 2 * 100000 / 48 * 4 B up to 128 is
  // 16768 B, 4192 floats: 100000 = 23 * 4192 + 3584.
  constexpr auto plan = make_plan(problem_of({{100000}, {100000}}), soc::dav_2201, buffers(6));
  STATIC_REQUIRE(plan->max_elem_num == 8160);
  STATIC_REQUIRE(plan->ub_former == 4192);
  STATIC_REQUIRE(plan->ub_tail == 3584);
  STATIC_REQUIRE(plan->fused_product == 24);
  // The floor: 8192 / 6 down to 128 is 1280 B.
  STATIC_REQUIRE(make_plan(problem_of({{100}}), soc::dav_2201, buffers(6))->ub_former == 320);
  // With 100 buffers that floor would be 0.
  STATIC_REQUIRE(make_plan(problem_of({{3}}), soc::dav_2201, buffers(100))->ub_former == 32);
}

TEST_CASE("The 512 B OneDim gives each core two tiles", "[split]") {
  Options options = buffers(6);
  options.one_dim_align = 512;
  // 100000 / 64 down to 128 floats is 1536: 66 tiles, two a core.
  const Plan plan = test::planned(problem_of({{100000}}), soc::dav_3510, options);
  CHECK(plan.sch_mode == 202);
  CHECK(plan.ub_former == 1536);
  CHECK(plan.block_num == 33);
  // A line of bytes is 512 elements, but six buffers of int64 hold only 64 of them here.
  options.min_dtype_bits = 8;
  CHECK(test::planned(problem_of({{9}}, DType::int64), {Arch::dav_3510, 64, 3072}, options)
            .ub_former == 64);
}

TEST_CASE("prefer_multi_core ends where stepping by 128 ends, and within UB", "[split]") {
  int shrunk = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_dense_case(random, 2000000);
    made.soc.ub_bytes = random.pick({made.soc.ub_bytes, random.between(32768, 65536)});
    made.options.buffer_num = random.between(1, 16);
    const Plan before = test::planned(made.problem, made.soc, made.options);
    made.options.prefer_multi_core = true;
    const Plan after = test::planned(made.problem, made.soc, made.options);
    std::int64_t expected = before.max_elem_num;
    if (before.dims.size() > 1 && before.block_num < made.soc.cores) {
      do {
        expected -= 128;
      } while (expected > 512 && split_ub(before.dims, expected)->fused_product <
                                     before.block_former * made.soc.cores);
      expected = (expected + 128 + 127) / 128 * 128;
    }
    const bool fits = expected * before.buffer_num * before.max_dtype_bits / 8 <= made.soc.ub_bytes;
    REQUIRE(after.max_elem_num == (fits ? expected : before.max_elem_num));
    shrunk += after.max_elem_num < before.max_elem_num ? 1 : 0;
  }
  CHECK(shrunk > 500);
}

TEST_CASE("Buffers are derived from the signature", "[split]") {
  Problem problem = problem_of({{64, 64}, {64}}, DType::float16);
  problem.outputs = {DType::float16, DType::boolean};
  problem.temporaries = {DType::float32, DType::float32, DType::uint8};
  const Plan plan = test::planned(problem, soc::dav_3510);
  CHECK(plan.buffer_num == 2 * 4 + 3);  // The temporaries' 9 B need three buffers of 4 B.
  CHECK(plan.max_dtype_bits == 32);
  CHECK(plan.min_dtype_bits == 8);

  Problem with_scalar = problem_of({{4096}, Shape{}});
  CHECK(test::planned(with_scalar, soc::dav_3510).buffer_num == 4);
  with_scalar.expand_scalars = true;
  CHECK(test::planned(with_scalar, soc::dav_3510).buffer_num == 6);
}

TEST_CASE("The reported buffer_num and extra_size give a derived reference plan again", "[split]") {
  int with_scratch = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_case(random, 4000000);
    made.options.policy = Policy::reference;
    if (const auto derived = make_plan(made.problem, made.soc, made.options)) {
      with_scratch += derived->extra_size > made.options.extra_size ? 1 : 0;
      made.options.buffer_num = derived->buffer_num;
      made.options.extra_size = derived->extra_size;
      const Plan given = test::planned(made.problem, made.soc, made.options);
      REQUIRE(given.max_elem_num == derived->max_elem_num);
      REQUIRE(given.ub_former == derived->ub_former);
      REQUIRE(given.block_num == derived->block_num);
    }
  }
  CHECK(with_scratch > 20);
}
