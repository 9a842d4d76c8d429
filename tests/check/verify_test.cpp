#include <array>
#include <brctile/formula.hpp>
#include <brctile/verify.hpp>
#include <cstdlib>
#include <set>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;
using test::problem_of;
using test::with_cores;

namespace {

sim::Counters verified(const Problem& problem, const SocSpec& spec, const Options& options = {}) {
  const Verification result = verify(problem, test::planned(problem, spec, options));
  CAPTURE(result.message);
  REQUIRE(result.verdict == Verdict::pass);
  return result.counters;
}

void verify_everywhere(const Problem& problem, std::int64_t cores) {
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    for (const Options& options : {Options{}, test::balanced}) {
      CAPTURE(name_of(spec.arch), name_of(options.policy));
      verified(problem, with_cores(spec, cores), options);
    }
  }
}

/// The message of a verification whose tiling data was tampered with.
template <class Tamper>
std::string failure(const Problem& problem, const SocSpec& spec, Tamper tamper) {
  const Plan plan = test::planned(problem, spec);
  auto tiling = *make_tiling_data<max_inputs>(plan);
  REQUIRE(detail::verify_tiling(problem, plan, tiling, {}).verdict == Verdict::pass);
  tamper(tiling);
  const Verification result = detail::verify_tiling(problem, plan, tiling, {});
  REQUIRE(result.verdict == Verdict::fail);
  return result.message;
}

/// Only its first pass needs the even elements, and their load brings the odd ones too.
constexpr Values<2> odd_by_even_sum(Pairs x) {
  return {(x[1] - row_max(x[1])) * row_sum(x[0]), row_sum(x[0])};
}

constexpr AtRow<Value> stored_at(Value x, RowIndex slot) { return {slot, x}; }

std::uint64_t case_count() {
  const char* count = std::getenv("BRCTILE_PROPERTY_CASES");
  return count != nullptr ? std::strtoull(count, nullptr, 10) : 3000;
}

}  // namespace

TEST_CASE("Random operators run right, through every load and every width", "[property]") {
  std::set<Load> loads[2];
  std::set<std::array<int, 3>> views;
  std::set<std::pair<int, bool>> routes;
  std::uint64_t ran = 0;
  for (std::uint64_t seed = 0; ran < case_count(); ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    test::Case made = test::random_case(random, seed % 100 == 0 ? 300000 : 12000);
    for (int i = seed % 8 == 1 ? std::max(made.problem.outputs.size(), 1) : 0; i > 0; --i) {
      made.problem.output_strides.push_back(
          i == 2 ? Shape{} : test::random_output_strides(random, *made.problem.output_shape));
    }
    if (seed % 4 == 1) {
      test::permute(random, made);
    }
    const auto plan = make_plan(made.problem, made.soc, made.options);
    if (!plan) {
      REQUIRE(plan.error().code == Errc::ub_too_small);
      continue;
    }
    const sim::Counters counters = verified(made.problem, made.soc, made.options);
    REQUIRE(counters.busiest_core_elems == measure(*plan).busiest_core_elems);
    const int operands = plan->input_count + made.problem.output_strides.size();
    REQUIRE(counters.scalar_reads <= operands * (4 * plan->fused_product + 8 * plan->block_num));
    for (const detail::Route& route : plan->internal.layout.routes) {
      routes.insert({route.turns, route.fold_size != 0});
    }
    const int policy = static_cast<int>(made.options.policy);
    for (int i = 0; i < plan->input_count; ++i) {
      loads[policy].insert(plan->loads[i]);
      if (detail::contains(plan->pattern.views, i)) {
        views.insert(
            {static_cast<int>(made.soc.arch), policy, size_of(made.problem.inputs[i].dtype)});
      }
    }
    ++ran;
  }
  CHECK(loads[0].size() == detail::load_count - 3);  // Not paired, transpose or indices.
  // Not paired, indices, broadcast_api, fill_copy or row_copy.
  CHECK(loads[1].size() == detail::load_count - 5);
  CHECK(views.size() == 2 * 2 * 4);
  CHECK(routes.size() == 6);  // 0 to 3 turns, and a fold with 1 or 2.
}

TEST_CASE("The worked examples run at every width", "[verify]") {
  for (const DType dtype : {DType::int8, DType::float16, DType::float32, DType::int64}) {
    CAPTURE(name_of(dtype));
    verify_everywhere(problem_of({{2, 1}, {2, 16}}, dtype), 48);
    verify_everywhere(problem_of({{16, 1}, {16, 16}}, dtype), 48);
    verify_everywhere(problem_of({{13, 1}, {13, 37}}, dtype), 48);
    verify_everywhere(problem_of({{1, 37}, {13, 37}}, dtype), 48);
    verify_everywhere(problem_of({{2, 1}, {2, 37}}, dtype), 48);
  }
}

TEST_CASE("Short rows run right at every length, with tails and with outer axes", "[verify]") {
  for (const DType dtype : {DType::uint8, DType::float16, DType::float32}) {
    for (const std::int64_t columns : {2, 4, 6, 9, 18, 20, 35, 66, 100, 135, 201}) {
      CAPTURE(name_of(dtype), columns);
      const std::int64_t rows = 30000 / columns + 1;
      for (const Problem& problem : {problem_of({{rows, 1}, {rows, columns}}, dtype),
                                     problem_of({{rows / 7, 1, columns}, {1, 7, 1}}, dtype)}) {
        verified(problem, SocSpec{Arch::dav_2201, 1, 65536}, test::balanced);
      }
    }
  }
}

TEST_CASE("A view's tail takes the steps of a full tile, even if it is one run", "[verify]") {
  // A tile has two of the three outer indices, so the tail has one.
  const Problem problem{
      {{{3, 1, 2, 1, 16}, DType::uint8, {64, 0, 16, 0, 1}}, {{3, 3, 2, 12, 16}, DType::uint8}}};
  const SocSpec spec{Arch::dav_2201, 1, 24576};
  const Plan plan = test::planned(problem, spec);
  REQUIRE(plan.loads[0] == Load::block_copy);
  REQUIRE(plan.ub_former == 2);
  REQUIRE(plan.ub_tail == 1);
  verified(problem, spec);
}

TEST_CASE("The last axis of an input may have any stride", "[verify]") {
  for (const DType dtype : {DType::int8, DType::float16, DType::float32, DType::int64}) {
    for (const std::int64_t stride : {2, 3, 16, 33, 1000}) {
      CAPTURE(name_of(dtype), stride);
      verify_everywhere(Problem{{{{5, 700}, dtype, {700 * stride + 1, stride}}}}, 2);
    }
    verify_everywhere(Problem{{{{300, 70}, dtype, {1, 300}}}}, 2);
  }
  // One channel of 1000 RGB pixels is one transfer, from the first pixel to the last.
  const sim::Counters red =
      verified(Problem{{{{1000}, DType::uint8, {3}}}}, with_cores(soc::dav_2201, 1));
  CHECK(red.gm_read_bytes == 999 * 3 + 1);
  CHECK(red.gm_bursts == 2);
}

TEST_CASE("On DAV_3510, a 16-bit Gather stays within 128 KiB of its source", "[verify]") {
  // Each of the 2062 elements is staged in a block of its own, and then widened to 64 B.
  const Problem problem{{{{1, 2, 1031}, DType::int8, {100000, 10000, 2}, DType::float16},
                         {{4096, 2, 1031}, DType::int8}}};
  verified(problem, with_cores(soc::dav_3510, 1), test::balanced);
}

TEST_CASE("A store with a wrong stride is caught", "[verify]") {
  Problem problem = problem_of({{4, 24}});
  problem.output_strides = {{40, 1}};
  const Plan plan = test::planned(problem, soc::dav_2201);
  auto tiling = *make_view_tiling_data<1, 1>(plan);
  REQUIRE(detail::verify_tiling(problem, plan, tiling, {}).verdict == Verdict::pass);
  tiling.operands[1].strides[0] = 32;
  CHECK(detail::verify_tiling(problem, plan, tiling, {}).message ==
        "element [1,0]: output 0 holds what was computed for another element");
}

TEST_CASE("Short rows share their cycles", "[verify]") {
  const auto cycles = [](const Problem& problem) {
    return verified(problem, with_cores(soc::dav_2201, 1), test::balanced).expand_cycles;
  };
  // 256 rows of two blocks: Copy takes 8 blocks a cycle, and GatherMask 4. The pattern takes 2.
  CHECK(cycles(problem_of({{4, 1, 15}, {4, 64, 15}})) == 512 / 8 + 512 / 4 + 2);
  // 4096 bytes that are each repeated twice: four calls on 128 lanes a cycle.
  CHECK(cycles(problem_of({{4096, 1}, {4096, 2}}, DType::uint8)) == 4 * 4096 / 128);
}

TEST_CASE("Repeats, rows, strides and scratch stay within their fields as tiles grow", "[verify]") {
  for (const DType dtype : {DType::uint8, DType::float16, DType::float32, DType::float64}) {
    for (const std::int64_t columns : {2, 3, 4, 13, 64, 2048, 2501, 9001}) {
      CAPTURE(name_of(dtype), columns);
      const std::int64_t rows = 50000 / columns + 2;
      verify_everywhere(problem_of({{rows, 1}, {1, columns}}, dtype), 1);
      verify_everywhere(problem_of({{rows / 2, 1, columns}, {1, 3, 1}}, dtype), 1);
    }
  }
  // Rows of a view that fill a block each: more than one DataCopyPad can take.
  const Problem many_rows{{{{9000, 32}, DType::int8, {40, 1}}}, {DType::int8}};
  verify_everywhere(many_rows, 1);
  const Problem many_values{{{{30000, 1}, DType::float32, {3, 1}}}};
  verify_everywhere(many_values, 1);
}

TEST_CASE("A hand-written step gets whole rows, and is told of them", "[verify]") {
  Problem problem = problem_of({{3, 50, 37}, {50, 1}});
  problem.whole_rows = true;
  verify_everywhere(problem, 2);
  CHECK(test::contains(
      failure(problem, soc::dav_2201, [](auto& tiling) { tiling.walk.row_passes = 0; }), "rows"));
}

TEST_CASE("A formula's rows verify whole and in passes, with an output per row", "[verify]") {
  for (const std::int64_t length : {1, 37, 20001}) {
    Problem problem = problem_of({{3, 2 * length}});
    problem.output_strides = {{}, {5, 1}};
    const Plan plan = *make_plan<odd_by_even_sum>(problem, with_cores(soc::dav_2201, 2));
    const Verification result = verify(problem, plan);
    CAPTURE(length, result.message);
    CHECK(result.verdict == Verdict::pass);
    CHECK(plan.passes == (length == 20001 ? 2 : 1));
    CHECK(result.counters.gm_write_bytes == 4 * (3 * length + 3));
  }
}

TEST_CASE("An empty output touches no memory", "[verify]") {
  for (const Problem& problem : {problem_of({{4, 0, 8}, {8}}), problem_of({{1}, {0}})}) {
    const sim::Counters counters = verified(problem, soc::dav_2201);
    CHECK(counters.calls + counters.gm_read_bytes + counters.ub_peak_bytes == 0);
  }
}

TEST_CASE("More than 64 cores each get work", "[verify]") {
  const Problem problem = problem_of({{72, 8192}, {8192}}, DType::float16);
  CHECK(verified(problem, soc::ascend950pr_9599, test::balanced).busiest_core_elems == 8192);
}

TEST_CASE("Sixteen inputs and four outputs run", "[verify]") {
  Problem problem;
  for (int i = 0; i < max_inputs; ++i) {
    problem.inputs.push_back({{i % 2 == 0 ? 9 : 1, i % 3 == 0 ? 1 : 50, i % 5 == 0 ? 1 : 37},
                              i % 4 == 0 ? DType::int8 : DType::float32});
  }
  problem.outputs = {DType::boolean, DType::float16, DType::float32, DType::int64};
  verify_everywhere(problem, 2);
}

TEST_CASE("Fused NDDMA axes take their offsets from the fused strides", "[verify]") {
  const Problem problem =
      problem_of({{2, 2, 3, 2, 3, 2, 3, 2}, {2, 1, 3, 1, 3, 1, 3, 1}, {2, 2, 3, 1, 1, 2, 1, 2}});
  REQUIRE(test::planned(problem, with_cores(soc::dav_3510, 1)).fused_product == 1);
  verified(problem, with_cores(soc::dav_3510, 1));
  // The oracle that it passed against reads output 567 from these offsets.
  const auto offset_of = [&](int input) {
    std::int64_t found = -1;
    detail::NaiveInput(problem.inputs[input], detail::naive_output(problem))
        .for_each_run(567, 1, [&](auto, std::int64_t offset, auto, auto) { found = offset; });
    return found;
  };
  CHECK(offset_of(1) == 43);
  CHECK(offset_of(2) == 29);
}

TEST_CASE("NDDMA takes one pass for 8-byte elements, unless it needs five axes", "[verify]") {
  Options nddma;
  nddma.force = Force::nddma;
  const auto calls = [&](const Shape& input, const Shape& output, DType dtype) {
    Problem problem = problem_of({input}, dtype);
    problem.output_shape = output;
    return verified(problem, with_cores(soc::dav_3510, 1), nddma).calls;
  };
  // One call stores the output.
  CHECK(calls({3, 1, 3, 1}, {3, 2, 3, 2}, DType::int64) == 1 + 1);
  CHECK(calls({3, 1, 3, 1, 3}, {3, 2, 3, 2, 3}, DType::int64) == 2 + 1);
  CHECK(calls({3, 1, 3, 1, 3}, {3, 2, 3, 2, 3}, DType::int32) == 1 + 1);
}

TEST_CASE("A kept tile is loaded once for each group, even by a core that starts inside one",
          "[verify]") {
  // A row a tile: each core has 6 of the 12, so core 1 starts in the middle of the second group.
  const Problem problem = problem_of({{1}, {3, 1, 8192}, {3, 4, 8192}});
  const Options options = test::buffers(7, Policy::balanced);
  const SocSpec spec{Arch::dav_3510, 2, 7 * 32768};
  const Plan plan = test::planned(problem, spec, options);
  REQUIRE(plan.fused_product == 12);
  CHECK(verified(problem, spec, options).gm_read_bytes == (12 + 2 + 2) * 32768 + 2 * 4);
}

TEST_CASE("Under balanced, a mask is not read again for every head", "[verify]") {
  const Problem problem = problem_of({{8, 512, 384}, {512, 384}}, DType::float16);
  constexpr std::int64_t mask_bytes = std::int64_t{512} * 384 * 2;
  CHECK(verified(problem, with_cores(soc::dav_2201, 4)).gm_read_bytes == 16 * mask_bytes);
  CHECK(verified(problem, with_cores(soc::dav_2201, 4), test::balanced).gm_read_bytes <=
        9 * mask_bytes + mask_bytes / 4);
}

TEST_CASE("A broken stride shows the first wrong element", "[verify]") {
  const std::string message = failure(problem_of({{2, 3, 9000}, {3, 9000}}), soc::dav_2201,
                                      [](auto& tiling) { tiling.operands[1].strides[0] = 1; });
  CHECK(test::contains(message, "element [1,0,0]: input 1 gave"));
  CHECK(test::contains(message, "from its offset 0"));
}

TEST_CASE("An offset that is wrong by 256 shows in a tensor of bytes", "[verify]") {
  const Problem problem{{{{4, 512}, DType::int8, {1024, 1}}}};
  CHECK(test::contains(
      failure(problem, soc::dav_2201, [](auto& tiling) { tiling.operands[0].strides[0] = 768; }),
      "element [1,0]"));
}

TEST_CASE("A broken tail, pitch or core split fails", "[verify]") {
  const Problem problem = problem_of({{1000, 37}, {37}});
  CHECK(test::contains(failure(problem, soc::dav_2201, [](auto& tiling) { --tiling.walk.dims[0]; }),
                       "is never written"));
  CHECK(test::contains(failure(problem, soc::dav_2201, [](auto& tiling) { ++tiling.walk.dims[0]; }),
                       "in global memory"));
  CHECK(test::contains(
      failure(problem, soc::dav_2201, [](auto& tiling) { --tiling.walk.fused_product; }),
      "fused_product is"));
  CHECK(test::contains(failure(problem, soc::dav_2201,
                               [](auto& tiling) {
                                 tiling.operands[1].steps.areas[detail::Area::padded].blocks = 0;
                               }),
                       "GetWithOffset"));
}

TEST_CASE("A double buffer that loses its second half fails on synchronisation", "[verify]") {
  CHECK(test::contains(failure(problem_of({{100000}, {100000}}), with_cores(soc::dav_2201, 1),
                               [](auto& tiling) { tiling.operands[0].steps.slots = 1; }),
                       "MTE2"));
}

TEST_CASE("Tiling data of another format or architecture stops the kernel", "[verify]") {
  const Problem problem = problem_of({{64}});
  CHECK(test::contains(
      failure(problem, soc::dav_2201, [](auto& tiling) { tiling.walk.format = 0; }), "format"));
  CHECK(test::contains(
      failure(problem, soc::dav_2201, [](auto& tiling) { tiling.layout.arch = Arch::dav_3510; }),
      "other architecture"));
}

TEST_CASE("A problem that is not the plan's fails, and the message says how", "[verify]") {
  const auto cause = [](const Problem& problem, const Plan& plan) {
    const Verification result = verify(problem, plan);
    CHECK(result.verdict == Verdict::fail);
    return result.message;
  };
  const std::string start = "the plan was not made from this problem: ";
  const Plan plan = test::planned(problem_of({{4, 8}, {8}}), soc::dav_2201);
  CHECK(cause(problem_of({{4, 8}}), plan) == start + "its number of inputs is 1; the plan has 2");
  CHECK(cause(problem_of({{2, 8}, {8}}), plan) ==
        start + "its number of elements is 16; the plan has 32");
  CHECK(cause(problem_of({{4, 8}, {-8}}), plan).find(start + "input 1") == 0);

  Problem write{{{{5, 8}}, {{5, 1}, DType::int32}}};
  write.output_shape = {9, 8};
  const Result<Plan> to_table = make_plan<stored_at>(write, soc::dav_2201);
  REQUIRE(to_table.ok());
  CHECK(verify(write, *to_table).verdict == Verdict::pass);
  CHECK(cause(Problem{write.inputs}, *to_table).find("give its whole shape") != std::string::npos);
}

TEST_CASE("Verification is skipped only for size, or for the caller's own buffer_num", "[verify]") {
  const Problem problem = problem_of({{100000}, {100000}});
  const SocSpec spec = with_cores(soc::dav_2201, 1);
  VerifyOptions options;
  options.limit_elems = 99999;
  CHECK(verify(problem, test::planned(problem, spec), options).verdict == Verdict::skipped);
  CHECK(verify(problem, test::planned(problem, spec, test::buffers(5))).verdict ==
        Verdict::skipped);
  double share = 0;
  options.limit_elems = 100000;
  options.progress = [&](double done) { share = done; };
  CHECK(verify(problem, test::planned(problem, spec, test::buffers(6)), options).verdict ==
        Verdict::pass);
  CHECK(share > 0.999);
}
