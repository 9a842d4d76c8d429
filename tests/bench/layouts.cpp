// brctile_layouts: what the simulator counts for large random tensors whose input and output lie in
// different orders. It prints a row for each formula, type and chip. With any argument it only
// plans the problems, and prints their number.

#include "../support/layouts.hpp"

#include <brctile/format.hpp>
#include <cmath>

namespace {

using brctile::DType;

/// The planner was tuned on the seeds below 100.
constexpr std::uint64_t first_seed = 1000;
constexpr int problems = 200;

template <auto Formula>
double cost_of(const brctile::Problem& problem, const brctile::SocSpec& chip) {
  return measure(*brctile::make_plan<Formula>(problem, chip)).cost.total();
}

template <auto Formula, class T>
void print_rows(const char* formula, DType dtype) {
  for (const brctile::SocSpec& chip : {brctile::soc::dav_2201, brctile::soc::dav_3510}) {
    int efficient = 0;
    int short_bursts = 0;
    int vector_bound = 0;
    double worst_traffic = 0;
    double log_cost = 0;
    for (std::uint64_t seed = first_seed; seed < first_seed + problems; ++seed) {
      test::Random random(seed);
      const brctile::Problem problem = test::random_layout_change(random, dtype);
      const test::LayoutCounts counts = test::count_layout_change<Formula, T>(problem, chip);
      efficient += counts.is_efficient() ? 1 : 0;
      short_bursts += counts.burst_bytes < 128 ? 1 : 0;
      vector_bound += counts.vector_load > 1 ? 1 : 0;
      worst_traffic = std::max(worst_traffic, counts.traffic);
      const brctile::Problem dense{{{problem.inputs[0].shape, dtype}}};
      log_cost += std::log(cost_of<Formula>(problem, chip) / cost_of<Formula>(dense, chip));
    }
    fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.2f}\t{:.2f}\n", formula, dtype, chip.arch, problems,
               efficient, short_bursts, vector_bound, worst_traffic, std::exp(log_cost / problems));
  }
}

/// Out of line, so that callgrind can count it by name.
[[gnu::noinline]] bool counted_plan(const brctile::Problem& problem) {
  return brctile::make_plan<test::doubled>(problem, brctile::soc::dav_2201).ok();
}

int plan_all() {
  int planned = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + problems; ++seed) {
    test::Random random(seed);
    planned += counted_plan(test::random_layout_change(random, DType::float16)) ? 1 : 0;
  }
  return planned;
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  if (argc > 1) {
    fmt::print("{}\n", plan_all());
    return 0;
  }
  fmt::print(
      "Formula\tType\tSoC\tProblems\tEfficient\tShort bursts\tBound by the vector unit\t"
      "Worst traffic\tCost over dense\n");
  print_rows<test::doubled, half>("x + x", DType::float16);
  print_rows<test::doubled, float>("x + x", DType::float32);
  print_rows<test::doubled, std::int8_t>("x + x", DType::int8);
  print_rows<test::copied, std::int8_t>("x", DType::int8);
  print_rows<test::copied, std::int64_t>("x", DType::int64);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
