// Where the tile loop meets CANN: null addresses, kept tiles, masks, scratch and the CPU debugger.

#include <brctile/device/kernel.hpp>
#include <brctile/verify.hpp>
#include <vector>

#include "../support/random_cases.hpp"
#include "../support/sim_faults.hpp"

using namespace brctile;
using test::problem_of;

namespace {

using TileRef = const device::Tile&;

template <class Function>
struct StepOf {
  Function function;
  void compute(TileRef tile) const { function(tile); }
};

/// Launches `compute` on two float32 inputs that are all 1 and all 2. The kernel's address list has
/// an omitted input between them, and an empty tensor has a null address.
template <class Compute>
sim::Report run_step(const Problem& problem, const Options& options, Compute compute,
                     std::vector<float>* result = nullptr) {
  const SocSpec spec = test::with_cores(soc::dav_2201, 2);
  const Plan plan = test::planned(problem, spec, options);
  const auto tiling = make_tiling_data<3>(plan);
  const std::vector<float> ones(plan.elems, 1);
  const std::vector<float> twos(plan.elems, 2);
  std::vector<float> z(plan.elems);
  sim::Device chip(spec.arch, spec.ub_bytes);
  GM_ADDR first = chip.input(ones.data(), plan.elems);
  GM_ADDR third = chip.input(twos.data(), plan.elems);
  GM_ADDR out = chip.output(z.data(), plan.elems);
  sim::Report report = chip.launch(plan.block_num, [&] {
    AscendC::TPipe pipe;
    GM_ADDR omitted = nullptr;
    device::for_each_tile(pipe, *tiling, {first, omitted, third}, {out}, StepOf<Compute>{compute});
  });
  if (result != nullptr) {
    *result = z;
  }
  return report;
}

constexpr auto subtract = [](TileRef tile) { device::sub(tile.output<float>(0), tile, 0, 1); };

void require_debugger_passes(const Problem& problem, const Plan& plan) {
  VerifyOptions options;
  options.rules.cpu_debugger = true;
  const Verification result = verify(problem, plan, options);
  CAPTURE(result.message);
  REQUIRE(result.verdict == Verdict::pass);
}

}  // namespace

TEST_CASE("The null address of an omitted input is skipped", "[edges]") {
  for (const Shape& second : {Shape{5, 37}, Shape{37}, Shape{}}) {
    std::vector<float> z;
    CHECK(run_step(problem_of({{5, 37}, second}), {}, subtract, &z).message.empty());
    CHECK(std::vector<int>(z.begin(), z.end()) == std::vector<int>(185, -1));
  }
  CHECK(run_step(problem_of({{0, 37}, {37}}), {}, subtract).message.empty());
}

TEST_CASE("A write to an input tile is reported, whether the tile is kept or not", "[edges]") {
  for (const Problem& problem :
       {problem_of({{2048, 768}, {768}}), problem_of({{64}, {64}}), problem_of({{9, 3}, {9, 1}})}) {
    const sim::Report report = run_step(problem, test::balanced, [](TileRef tile) {
      AscendC::Adds(tile.input<float>(1), tile.input<float>(1), 1.0F, tile.count());
    });
    CHECK(report.fault == sim::Fault::read_only);
  }
}

TEST_CASE("Gather leaves a partial mask on DAV_2201, and a compute step gets a full one",
          "[edges]") {
  const auto fill_a_repeat = [](const AscendC::LocalTensor<float>& tensor) {
    AscendC::Duplicate<float, false>(tensor, 1.0F, AscendC::MASK_PLACEHOLDER, 1, 1, 8);
  };
  test::faults::trips(sim::Fault::undefined_data, "undefined", [&](test::Bench& b) {
    b.load(1, 256);
    test::faults::gather_at(b, 0);
    test::Bench::settle();
    fill_a_repeat(b.ub(0));
    test::Bench::settle();
    b.store(0, 64);
  });
  for (const Problem& problem : {problem_of({{9, 7}, {9, 1}}), problem_of({{21, 3}, {3}})}) {
    for (const Options& options : {Options{}, test::balanced}) {
      Problem with_room = problem;
      with_room.temporaries = {DType::float32};
      CHECK(run_step(with_room, options, [&](TileRef tile) {
              fill_a_repeat(tile.temporary<float>(0));
              AscendC::PipeBarrier<PIPE_V>();
              AscendC::Adds(tile.output<float>(0), tile.temporary<float>(0), 0.0F, tile.count());
            }).message.empty());
    }
  }
}

TEST_CASE("extra_size leaves UB for a call that takes no scratch argument", "[edges]") {
  const auto erfc = [](TileRef tile) {
    AscendC::Erfc(tile.output<float>(0), tile.input<float>(0), tile.count());
  };
  // This plan leaves 256 B of UB free, and Erfc needs 1792 B.
  Problem problem = problem_of({{1308800}, {1308800}});
  problem.temporaries = {DType::float32, DType::float16};
  Options options = test::balanced;
  CHECK(run_step(problem, options, erfc).fault == sim::Fault::resources);
  options.extra_size = 8192;
  CHECK(run_step(problem, options, erfc).message.empty());
}

TEST_CASE("The loaders keep the stricter rules of the vendor's CPU debugger", "[edges]") {
  const Problem gathered = problem_of({{1, 3}, {304, 3}});
  require_debugger_passes(gathered, test::planned(gathered, soc::dav_2201, test::balanced));
  const Problem copied = problem_of({{3, 1}, {3, 300}});
  require_debugger_passes(copied, test::planned(copied, soc::dav_2201));
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    const test::Case made = test::random_case(random, 12000);
    const auto plan = make_plan(made.problem, made.soc, made.options);
    if (plan.ok()) {
      require_debugger_passes(made.problem, *plan);
    }
  }
}

TEST_CASE("The CPU debugger's mode stops a Gather from a source shorter than its count",
          "[edges]") {
  for (const bool debugger : {false, true}) {
    sim::Device chip(Arch::dav_2201, 16384, {false, debugger});
    const sim::Report report = chip.launch(1, [] {
      test::Bench b;
      b.pipe.InitBuffer(b.buffers[0], 4096);
      b.pipe.InitBuffer(b.buffers[1], 32);
      b.pipe.InitBuffer(b.buffers[2], 4096);
      AscendC::Duplicate(b.ub<std::uint32_t>(2), std::uint32_t{0}, 256);
      test::Bench::settle();
      AscendC::Gather(b.ub(0), b.ub(1), b.ub<std::uint32_t>(2), 0, 256);
    });
    CHECK(report.ok() != debugger);
  }
}
