// What a launch can get wrong although its plan is right.

#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/device.hpp>
#include <functional>
#include <vector>

#include "../support/catch.hpp"

namespace launch_mistakes {
namespace {

using namespace brctile;
using test::contains;
using test::problem_of;

constexpr Value sum(Value x, Value y) { return x + y; }
constexpr Values<2> both(Value x) { return {x + 1, x - 1}; }
constexpr Halves exchanged(Pairs x, Index<-1> column) { return {x[1] + column, x[0]}; }
constexpr Pairs swapped(Pairs x, Index<-1> column) { return {x[1] + column, x[0]}; }

struct SumStep {
  void compute(const device::Tile& tile) const { device::add(tile.output<int>(0), tile, 0, 1); }
};

/// The tensors of a launch lie in one allocation. Each is given by the index of its first element.
struct Places {
  std::int64_t x;
  std::int64_t y;
  std::int64_t z;
};

constexpr std::int64_t whole = 128 * 768;

/// An allocation in which element i starts as i.
struct Memory {
  std::vector<int> values;

  explicit Memory(std::int64_t count) {
    for (int i = 0; i < count; ++i) {
      values.push_back(i);
    }
  }

  GM_ADDR at(std::int64_t index) { return reinterpret_cast<GM_ADDR>(values.data() + index); }

  sim::Report launch(const Plan& plan, std::int64_t cores,
                     const std::function<void(AscendC::TPipe&)>& kernel) {
    sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
    chip.partial_output(values.data(), static_cast<std::int64_t>(values.size()));
    return chip.launch(cores, [&] {
      AscendC::TPipe pipe;
      kernel(pipe);
    });
  }
};

/// Runs z = x + y as a formula and as a step, with each struct that holds the plan. It launches
/// `more_cores` beyond the planned ones, and calls `check(report, values)` after each launch.
template <class Check>
void for_each_kernel(const Problem& problem, Places places, std::int64_t more_cores, Check check,
                     const SocSpec& spec = soc::dav_2201) {
  const Plan step = test::planned(problem, spec, test::balanced);
  const Plan formula = *make_plan<sum>(problem, spec);
  const auto with_struct = [&](auto make) {
    if (!make(step).ok()) {
      return;
    }
    for (const Plan* plan : {&step, &formula}) {
      const auto tiling = *make(*plan);
      Memory memory(3 * whole);
      GM_ADDR inputs[] = {memory.at(places.x), memory.at(places.y)};
      GM_ADDR outputs[] = {memory.at(places.z)};
      const sim::Report report =
          memory.launch(*plan, plan->used_cores() + more_cores, [&](AscendC::TPipe& pipe) {
            if (plan == &step) {
              device::for_each_tile(pipe, tiling, inputs, outputs, SumStep{});
            } else {
              device::run<sum, In<int, int>, Out<int>>(pipe, tiling, inputs, outputs);
            }
          });
      CAPTURE(sizeof tiling, plan == &step, places.x, places.y, places.z, report.message);
      check(report, memory.values);
    }
  };
  REQUIRE(make_view_tiling_data<2, 1>(step).ok());
  with_struct(make_one_axis_data<2>);
  with_struct(make_tiling_data<2>);
  with_struct(make_view_tiling_data<2, 1>);
}

Problem ints(std::initializer_list<Shape> shapes) { return problem_of(shapes, DType::int32); }

/// The inputs and the output all have `shape`.
Problem views(const Shape& shape, const Shape& x, const Shape& y, const Shape& z) {
  Problem problem{{{shape, DType::int32, x}, {shape, DType::int32, y}}};
  problem.output_strides = {z};
  return problem;
}

void check_overlap_trap(const sim::Report& report, const std::vector<int>& values) {
  CHECK(report.fault == sim::Fault::trap);
  CHECK(contains(report.message, "overlap"));
  CHECK((values == Memory(static_cast<std::int64_t>(values.size())).values));
}

void check_traps(const Problem& problem, Places places) {
  for_each_kernel(problem, places, 0, check_overlap_trap);
}

void check_sum(const Problem& problem, Places places, std::int64_t index, int expected) {
  for_each_kernel(problem, places, 0, [&](const sim::Report& report, const auto& values) {
    CHECK(report.ok());
    CHECK(values[index] == expected);
  });
}

/// Runs a formula whose one input starts at element 0.
template <auto Formula, class Outputs, class... Index>
sim::Report run_on(Memory& memory, const Problem& problem, Index... outputs) {
  const Plan plan = *make_plan<Formula>(problem, soc::dav_2201);
  return memory.launch(plan, plan.used_cores(), [&](AscendC::TPipe& pipe) {
    device::run<Formula, In<int>, Outputs>(pipe, *make_tiling_for<Formula>(plan), {memory.at(0)},
                                           {memory.at(outputs)...});
  });
}

}  // namespace

TEST_CASE("Views that share elements trap, although neither starts on one", "[launch_mistakes]") {
  // x[1:, :-1] += x[:-1, 1:] and x[1] += x[:, 5], in a matrix of 64x64.
  check_traps(views({63, 63}, {64, 1}, {64, 1}, {64, 1}), {64, 1, 64});
  check_traps(views({64}, {1}, {64}, {1}), {64, 5, 64});
  // x[:, 1:] += x[:, :1] and x[::2, ::2] += x[1::2, ::2] share none.
  check_sum(views({64, 63}, {64, 1}, {64, 0}, {64, 1}), {1, 0, 1}, 66, 66 + 64);
  check_sum(views({32, 32}, {128, 2}, {128, 2}, {128, 2}), {0, 64, 0}, 130, 130 + 194);
  // x[:, :-1:2] += x[:, 1::2], with rows of 65.
  check_sum(views({8, 32}, {65, 2}, {65, 2}, {65, 2}), {0, 1, 0}, 67, 67 + 68);
}

TEST_CASE("A launch on too few cores traps, and one on too many is right", "[launch_mistakes]") {
  for (const Shape& second : {Shape{128, 768}, Shape{768}}) {
    const Problem problem = ints({{128, 768}, second});
    const Places apart{0, whole, 2 * whole};
    for (const std::int64_t missing : {1, 3}) {
      for_each_kernel(problem, apart, -missing, [](const sim::Report& report, const auto&) {
        CHECK(report.fault == sim::Fault::trap);
        CHECK(contains(report.message, "fewer cores than the plan"));
      });
    }
    for (const std::int64_t spare : {0, 5}) {
      for_each_kernel(problem, apart, spare, [&](const sim::Report& report, const auto& values) {
        CHECK(report.ok());
        CHECK(values.back() == (whole - 1) + whole + (second.size() == 2 ? whole - 1 : 767));
      });
    }
  }
}

TEST_CASE("A dense output may not overlap another dense tensor", "[launch_mistakes]") {
  const Problem with_row = ints({{128, 768}, {768}});
  check_traps(with_row, {0, 0, 0});                    // x += x[0]
  check_traps(with_row, {0, 127 * 768, 0});            // x += x[127]
  check_traps(with_row, {whole, whole - 767, whole});  // One element in common.
  check_traps(ints({{128, 768}, {128, 1}}), {0, 5, 0});
  check_traps(ints({{whole}, {}}), {0, 0, 0});
  check_traps(ints({{whole}, {}}), {0, whole - 1, 0});
  check_traps(ints({{whole}, {whole}}), {0, 2 * whole, 1});  // x[1:] = x[:-1] + y
  check_traps(ints({{whole}, {whole}}), {whole - 1, 2 * whole, 0});
  for_each_kernel(with_row, {0, 0, 0}, 0, check_overlap_trap, soc::dav_3510);
}

TEST_CASE("A view may not start on an element of another tensor", "[launch_mistakes]") {
  check_traps(views({64, 64}, {}, {1, 64}, {}), {0, 0, 0});  // x += x.T
  check_traps(views({64, 64}, {}, {}, {1, 64}), {0, whole, 0});
  check_traps(views({64}, {}, {}, {2}), {0, whole, 0});
  const Shape rows{64, 1};
  check_traps(views({64, 63}, rows, rows, rows), {1, 0, 1});         // x[:, 1:] += x[:, :-1]
  check_traps(views({64, 32}, rows, {0, 1}, rows), {0, 3 * 64, 0});  // x[:, :32] += x[3, :32]
  check_traps(views({64, 64}, {}, {64, 0}, {}), {0, 7, 0});          // x += x[:, 7:8]
}

TEST_CASE("Tensors may be the same, touch, or lie between each other's elements",
          "[launch_mistakes]") {
  check_sum(ints({{whole}, {whole}}), {0, 0, 0}, whole - 1, 2 * (whole - 1));
  check_sum(ints({{whole}, {}}), {0, whole, 0}, 5, 5 + whole);
  check_sum(ints({{128, 768}, {768}}), {768, 0, 768}, 768 + 5, 768 + 5 + 5);
  check_sum(ints({{1}, {}}), {9, 9, 9}, 9, 18);
  check_sum(ints({{0, 768}, {768}}), {9, 9, 9}, 9, 9);
  check_sum(views({64, 64}, {1, 64}, {}, {1, 64}), {0, whole, 0}, 1, 1 + whole + 64);
  const Shape rows{64, 1};
  check_sum(views({64, 32}, rows, rows, rows), {0, 32, 0}, 65, 65 + 97);  // Left += right half.
  check_sum(views({64, 32}, rows, {0, 1}, rows), {0, 32, 0}, 65, 65 + 33);
  check_sum(views({999}, {2}, {2}, {2}), {1, 0, 1}, 7, 7 + 6);  // x[1::2] += x[::2]
}

TEST_CASE("An output at an input's address needs its parts and its element size",
          "[launch_mistakes]") {
  Problem problem = ints({{4, 16}});
  Memory memory(256);
  check_overlap_trap(run_on<exchanged, Out<int>>(memory, problem, 0), memory.values);
  problem.outputs = {DType::int16};
  check_overlap_trap(run_on<swapped, Out<std::int16_t>>(memory, problem, 0), memory.values);
  CHECK(run_on<swapped, Out<int>>(memory, ints({{4, 16}}), 0).ok());
  CHECK(memory.values[18] == 19 + 1);
  CHECK(memory.values[19] == 18);
}

TEST_CASE("Two outputs may not overlap", "[launch_mistakes]") {
  Memory memory(256);
  for (const std::int64_t second : {64, 127}) {
    check_overlap_trap(run_on<both, Out<int, int>>(memory, ints({{64}}), 64, second),
                       memory.values);
  }
  CHECK(run_on<both, Out<int, int>>(memory, ints({{64}}), 0, 64).ok());
  CHECK(memory.values[64 + 5] == 4);
}

TEST_CASE("A buffer that is too short is reported as that, whatever follows it",
          "[launch_mistakes]") {
  const Plan plan = test::planned(ints({{64}, {64}}), soc::dav_2201);
  Memory memory(256);
  sim::Device chip(plan.soc.arch, plan.soc.ub_bytes);
  GM_ADDR x = chip.input(&memory.values[0], 32);
  GM_ADDR z = chip.output(&memory.values[40], 64);
  const sim::Report report = chip.launch(1, [&] {
    AscendC::TPipe pipe;
    device::for_each_tile(pipe, *make_tiling_data<2>(plan), {x, x}, {z}, SumStep{});
  });
  CHECK_FALSE(report.ok());
  CHECK(report.fault != sim::Fault::trap);
}

}  // namespace launch_mistakes
