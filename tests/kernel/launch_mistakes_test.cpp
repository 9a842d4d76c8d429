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

}  // namespace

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

}  // namespace launch_mistakes
