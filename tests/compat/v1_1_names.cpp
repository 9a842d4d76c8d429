// The public names that release 1.1 added, and tiling bytes that it stored.

#include <brctile/cann.hpp>
#include <brctile/format.hpp>
#include <brctile/formula.hpp>
#include <brctile/inspect.hpp>
#include <brctile/replan.hpp>
#include <brctile/sim/check.hpp>
#include <brctile/sim/check_operator.hpp>
#include <brctile/stored.hpp>
#include <brctile/verify.hpp>
#include <cstdio>
#include <fstream>
#include <vector>

#include "register/op_def_registry.h"

using namespace brctile;

namespace {

using Platform = platform_ascendc::PlatformAscendC;

constexpr Value difference(Value x, Value y) { return x - y; }

constexpr Values<2> everything(Value x, Scalar y, Attribute rate, IntegerAttribute steps) {
  const Value positive = abs(x) + 1;
  return {
      where(x < y && !(x == 0), minimum(x, y), maximum(x, -y)) * rate + steps,
      sqrt(positive) + exp(x) + log(positive) + floor(x) + ceil(x) + trunc(x) + pow(positive, 2)};
}

[[maybe_unused]] constexpr Value others(Value x, Value y) {
  return fmod(x, y) + floor_divide(x, y) + trunc_divide(x, y) + erf(x) + tanh(x) + sigmoid(x / y) +
         ((x & y) | (x ^ ~y)) + (x <= y || x >= y) + (x != y) + (x > y);
}

struct Tiling {
  device::OneAxisTilingData<2> data;
};

ge::graphStatus tiling_function(gert::TilingContext* context) {
  const auto plan = cann::plan<Platform, difference>(*context, cann::Declared::auto_contiguous);
  return plan.ok() && is_one_axis(*plan) &&
                 cann::tile<Platform, difference>(*context, &Tiling::data,
                                                  cann::Declared::ignore_contiguous)
                     .ok()
             ? ge::GRAPH_SUCCESS
             : ge::GRAPH_FAILED;
}

void kernel(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, read, tiling);
  AscendC::TPipe pipe;
  device::run<difference, In<float, float>, Out<float>>(pipe, read.data, {x, y}, {z});
}

bool planner_works() {
  const std::vector<std::int64_t> sizes = {3, 16, 5};
  Problem problem{{{Shape(sizes)}, {Shape(sizes.data() + 1, 1)}, {Shape{}}}};
  problem.inputs[1].first_axis = 1;
  problem.inputs[2].scalar = true;
  SocSpec spec = soc::dav_2201;
  spec.l2_bytes = 0;
  Options options;
  options.l2_bypass = L2Bypass::on;
  const Result<Plan> plan = make_plan(problem, spec, options);
  const Cost cost = measure(*plan).cost;
  VerifyOptions rules;
  rules.rules = sim::Rules{false, true};
  const sim::Counters counters = verify(problem, *plan, rules).counters;
  return plan.error().ok() && plan->bypasses_l2 && measure(*plan).tile_elems == 240 &&
         cost.transfers + cost.rereads + cost.calls + cost.vector_cycles + cost.tiles <
             2 * cost.total() &&
         core_of_tile(*plan, 0) == 0 && work_of_core(*plan, 0) > 0 && ub_buffers(*plan).ok() &&
         !explain_branch(*plan).empty() && dtype_count > 12 && counters.l2_bypass_bytes > 0 &&
         counters.bank_conflicts + counters.off_line_transfers >= 0 &&
         make_one_axis_data<3>(*plan).error().code == Errc::not_one_axis;
}

bool checks_work() {
  sim::OperatorOptions options;
  options.chips = {soc::dav_3510};
  options.prepare_context = [](gert::TilingContext& context) { context.attribute(1); };
  const sim::Checked checked = sim::check_operator<In<float, float>, Out<float>>(
      tiling_function, kernel, {{70}, Shape{}}, std::minus<>(), options);
  return checked.on_3510 == Verdict::pass && checked.on_2201 == Verdict::skipped &&
         make_plan<everything>(Problem{{{{8}}, {Shape{}}}}, soc::dav_2201).ok() &&
         sim::check<difference, In<float, float>, Out<float>>(std::minus<>(),
                                                              sim::CheckOptions{-1, 1, false, 7})
             .ok();
}

/// Runs stored bytes for `difference` on x[i] = i and y = 1, and gives the sum of the output.
template <class Data, class T = float>
std::int64_t sum_from(const std::string& hex, Arch arch, std::int64_t cores, std::int64_t elems) {
  std::vector<unsigned char> bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<unsigned char>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  const auto opened = read_tiling<Data>(bytes.data(), bytes.size());
  if (!opened.ok()) {
    return -1;
  }
  Data data = *opened;
  std::vector<T> x(20000);
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<T>(i);
  }
  const std::vector<T> y(20000, 1);
  std::vector<T> z(elems);
  sim::Device chip(arch, 196352);
  GM_ADDR left = chip.input(x.data(), 20000);
  GM_ADDR right = chip.input(y.data(), 20000);
  GM_ADDR out = chip.output(z.data(), elems);
  const auto launch = [&] {
    AscendC::TPipe pipe;
    device::run<difference, In<T, T>, Out<T>>(pipe, data, {left, right}, {out});
  };
  sim::Report report = chip.launch(cores, launch);
  if (report.message.find("replan") != std::string::npos) {
    const Plan plan = *replan<difference, In<T, T>, Out<T>>(data, {arch, cores, 196352});
    if constexpr (std::is_same_v<Data, device::TilingData<2>>) {
      data = *make_tiling_data<2>(plan);
    } else {
      data = *make_one_axis_data<2>(plan);
    }
    report = chip.launch(plan.used_cores(), launch);
  }
  std::int64_t sum = 0;
  for (const T value : z) {
    sum += static_cast<std::int64_t>(value);
  }
  return report.ok() ? sum : -1;
}

bool stored_bytes_run() {
  std::ifstream file("v1_1_tiling.txt");
  std::string name;
  std::string hex;
  int arch = 0;
  std::int64_t cores = 0;
  std::int64_t elems = 0;
  std::int64_t sum = 0;
  int right = 0;
  while (file >> name >> arch >> cores >> elems >> sum >> hex) {
    using Run = std::int64_t (*)(const std::string&, Arch, std::int64_t, std::int64_t);
    const Run run = name == "one_axis"        ? Run{sum_from<device::OneAxisTilingData<2>>}
                    : name == "doubled_bytes" ? Run{sum_from<device::TilingData<2>, std::uint8_t>}
                                              : Run{sum_from<device::TilingData<2>>};
    right += run(hex, static_cast<Arch>(arch), cores, elems) == sum ? 1 : 0;
  }
  return right == 7;
}

}  // namespace

int main() try {
  const bool planner = planner_works();
  const bool checks = checks_work();
  const bool stored = stored_bytes_run();
  std::printf("planner %d, checks %d, stored bytes %d\n", planner, checks, stored);
  return planner && checks && stored ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
