// Offsets past 32 bits, and calls at the limits of their fields. The tensors are sparse or only
// partly touched, so these tests reserve address space but use little memory.

#include <brctile/device/kernel.hpp>
#include <brctile/verify.hpp>
#include <set>

#include "../support/catch.hpp"

using namespace brctile;
using test::problem_of;

namespace {

constexpr std::int64_t far = 4300000000;

std::set<Load> verify_large(const Problem& problem, std::int64_t cores) {
  std::set<Load> loads;
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    for (const Options& options : {Options{}, test::balanced}) {
      const Plan plan = test::planned(problem, test::with_cores(spec, cores), options);
      const Verification result = verify(problem, plan);
      CAPTURE(name_of(spec.arch), name_of(options.policy), result.message);
      REQUIRE(result.verdict == Verdict::pass);
      loads.insert(plan.loads[0]);
    }
  }
  return loads;
}

Problem view_with(const Shape& shape, const Shape& strides, const Shape& other,
                  DType dtype = DType::int8) {
  return Problem{{{shape, dtype, strides}, {other, dtype}}};
}

Problem widened(const Shape& shape, DType dtype, const Shape& output) {
  Problem problem = problem_of({shape}, dtype);
  problem.output_shape = output;
  problem.outputs = {DType::int8};
  return problem;
}

struct LargeAdd {
  void compute(const device::Tile& tile) const {
    device::add(tile.output<std::int8_t>(0), tile, 0, 1);
  }
};

}  // namespace

TEST_CASE("Both stores write to offsets past 32 bits", "[large_offsets]") {
  for (const std::int64_t columns : {64, 37}) {
    Problem problem = problem_of({{3, columns}}, DType::int8);
    problem.output_strides = {{far, 1}};
    CHECK(verify_large(problem, 1) == std::set<Load>{Load::copy});
  }
}

TEST_CASE("Every load reads from offsets past 32 bits", "[large_offsets]") {
  std::set<Load> loads;
  for (const Problem& problem :
       {view_with({2, 32}, {far, 1}, {32}), view_with({2, 40000}, {far, 2}, {40000}),
        view_with({2, 1}, {far, 1}, {2, 40000}), view_with({2, 1}, {far, 1}, {2, 300000}),
        view_with({2, 5}, {far, 3}, {5}), view_with({2, 1, 37}, {far, 1, 1}, {3, 1}),
        view_with({2, 3, 5}, {far, 8, 1}, {5}), view_with({2, 90000, 3}, {far, 4, 1}, {3}),
        view_with({2, 90000, 1}, {far, 1, 1}, {5}), view_with({2, 1, 5}, {far, 1, 1}, {90000, 1}),
        view_with({2, 3000, 1}, {far / 4, 1, 1}, {64}, DType::float32),
        view_with({2, 1, 64}, {far / 4, 1, 1}, {3000, 1}, DType::float32),
        view_with({2, 1, 2, 1, 2, 1, 2}, {far, 1, 4, 1, 2, 1, 1}, {2, 1, 2, 1, 2, 1})}) {
    for (const std::int64_t cores : {1, 48}) {
      loads.merge(verify_large(problem, cores));
    }
  }
  CHECK(loads.size() >= 9);
}

TEST_CASE("Calls are cut into batches at their fields' limits", "[large_offsets]") {
  verify_large(widened({2, 1}, DType::int64, {2, 9000}), 1);
  // One tile of a view has more rows than a DataCopyPad takes.
  const Problem many_rows{{{{4100, 2}, DType::float16, {400, 1}}}, {DType::int8}};
  const Plan one_tile =
      test::planned(many_rows, {Arch::dav_2201, 1, 262144}, test::buffers(8, Policy::balanced));
  CHECK(one_tile.fused_product == 1);
  CHECK(verify(many_rows, one_tile).verdict == Verdict::pass);
  // With the largest UB and few buffers, one row of the table has more lanes than a Gather takes.
  Problem long_view = widened({2, 3000, 1}, DType::float16, {2, 3000, 3});
  long_view.inputs[0].strides = {4000, 1, 1};
  const Plan gathered = test::planned(long_view, {Arch::dav_2201, 1, 262144}, test::buffers(7));
  CHECK(gathered.loads[0] == Load::gather);
  CHECK(verify(long_view, gathered).verdict == Verdict::pass);
  verify_large(widened({2, 1, 3}, DType::float16, {2, 3000, 3}), 2);
  for (const DType dtype : {DType::int8, DType::float16, DType::float32, DType::int64}) {
    CAPTURE(name_of(dtype));
    for (const std::int64_t columns : {2, 3, 16, 17}) {
      verify_large(widened({30000, 1}, dtype, {30000, columns}), 1);
      verify_large(widened({1, columns}, dtype, {30000, columns}), 1);
    }
    verify_large(widened({6000, 1, 2}, dtype, {6000, 3, 2}), 1);
    verify_large(widened({3, 1}, dtype, {3, 20000}), 1);
    verify_large(widened({3000, 7, 1}, dtype, {3000, 7, 7}), 1);
    verify_large(widened({3000, 1, 6}, dtype, {3000, 9, 6}), 1);
  }
}

TEST_CASE("The last core of a 4.3 GB output reads and writes past 32 bits", "[large_offsets]") {
  const detail::Memory x(far);
  const std::int8_t one = 1;
  const std::vector<std::int8_t> row(1000, 1);
  for (const Shape& second : {Shape{}, Shape{1000}}) {
    for (const bool small_struct : {false, true}) {
      const Plan plan = test::planned(problem_of({{far / 1000, 1000}, second}, DType::int8),
                                      test::with_cores(soc::dav_3510, 4000));
      if (small_struct && !is_one_axis(plan)) {
        continue;
      }
      const detail::Memory z(far);
      x.as<std::int8_t>()[far - 1] = 41;
      sim::Device chip(Arch::dav_3510, plan.soc.ub_bytes);
      GM_ADDR left = chip.input(x.as<std::int8_t>(), far);
      GM_ADDR right = second.empty() ? chip.input(&one, 1) : chip.input(row.data(), 1000);
      GM_ADDR out = chip.output(z.as<std::int8_t>(), far);
      const sim::Report report = chip.launch(plan.block_num, [&] {
        if (AscendC::GetBlockIdx() != plan.block_num - 1) {
          return;
        }
        AscendC::TPipe pipe;
        small_struct ? device::for_each_tile(pipe, *make_one_axis_data<2>(plan), {left, right},
                                             {out}, LargeAdd{})
                     : device::for_each_tile(pipe, *make_tiling_data<2>(plan), {left, right}, {out},
                                             LargeAdd{});
      });
      CHECK(report.message == "launch: byte 0 of output 0 is never written");
      CHECK(z.as<std::int8_t>()[far - 2] == 1);
      CHECK(z.as<std::int8_t>()[far - 1] == 42);
    }
  }
}

TEST_CASE("A lack of host memory skips verification", "[large_offsets]") {
  const Problem problem = problem_of({{std::int64_t{1} << 58}}, DType::int8);
  VerifyOptions options;
  options.limit_elems = INT64_MAX;
  CHECK(verify(problem, test::planned(problem, soc::dav_2201), options).verdict ==
        Verdict::skipped);
}

TEST_CASE("Units of two lanes are woven in several batches", "[large_offsets]") {
  // No plan has room for this many units, so the step is called directly.
  namespace kernel = detail::kernel;
  constexpr std::uint32_t units = 2064;
  int wrong = 0;
  const sim::Report report = sim::Device(Arch::dav_2201, 262144, {true}).launch(1, [&] {
    AscendC::TPipe pipe;
    kernel::Ub ub;
    pipe.InitBuffer(ub, 262144);
    detail::LoadData load{};
    load.areas[detail::Area::blocks] = {0, units};
    load.areas[detail::Area::padded] = {units, 2 * units};
    const auto source = kernel::tensor_at<std::uint32_t>(ub, {3 * units, units / 4});
    for (std::uint32_t lane = 0; lane < 2 * units; ++lane) {
      source.SetValue(lane, lane);
    }
    const kernel::Axes axes{};
    const kernel::Job job{&ub, load, axes, {}, nullptr, 0, false, {}};
    kernel::units_to_blocks(job, source, units, 2, detail::Area::padded);
    const auto blocks = job.area<std::uint32_t>(detail::Area::blocks);
    for (std::uint32_t lane = 0; lane < 8 * units; ++lane) {
      wrong += blocks.GetValue(lane) == lane / 8 * 2 + lane % 2 ? 0 : 1;
    }
  });
  CHECK(report.message.empty());
  CHECK(wrong == 0);
}
