#pragma once

#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/device.hpp>
#include <stdexcept>
#include <vector>

#include "random_cases.hpp"

// Large tensors whose input and output lie in different orders, and what the simulator counts for
// them. A test and the benchmark share this.

namespace test {

constexpr brctile::Value copied(brctile::Value x) { return x; }
constexpr brctile::Value doubled(brctile::Value x) { return x + x; }

/// It has 2 to 5 axes, about half of which are short, and each tensor has 1 to 8 MiB.
inline brctile::Problem random_layout_change(Random& random, brctile::DType dtype) {
  for (;;) {
    brctile::Shape shape;
    std::int64_t bytes = size_of(dtype);
    for (std::int64_t rank = random.between(2, 5); rank > 0; --rank) {
      const auto short_extent = random.pick<std::int64_t>({3, 8, 28, random.between(2, 32)});
      const auto long_extent = random.pick<std::int64_t>(
          {random.between(33, 300), random.between(300, 3000), 64 * random.between(1, 16)});
      shape.push_back(random.one_in(2) ? short_extent : long_extent);
      bytes = std::min(bytes * shape.back(), std::int64_t{1} << 40);
    }
    brctile::Problem problem{{{shape, dtype, random_permutation(random, shape)}}};
    problem.output_strides = {random_permutation(random, shape)};
    if (bytes >= 1 << 20 && bytes <= 8 << 20 &&
        problem.inputs[0].strides != problem.output_strides[0]) {
      return problem;
    }
  }
}

struct LayoutCounts {
  double traffic;      ///< The bytes that are moved, over those of the two tensors.
  double burst_bytes;  ///< The mean.
  double vector_load;  ///< The vector unit's cycles, over those that memory needs.

  [[nodiscard]] bool is_efficient() const {
    return traffic <= 1.1 && burst_bytes >= 128 && vector_load <= 1;
  }
};

/// Launches a formula on the simulator. `T` is the type of the problem's elements.
template <auto Formula, class T>
LayoutCounts count_layout_change(const brctile::Problem& problem, const brctile::SocSpec& spec) {
  using namespace brctile;
  const Plan plan = *make_plan<Formula>(problem, spec);
  const device::TilingFor<Formula> tiling = *make_tiling_for<Formula>(plan);
  const std::vector<T> x(plan.elems);
  std::vector<T> y(plan.elems);
  sim::Device chip(spec.arch, spec.ub_bytes);
  GM_ADDR input = chip.input(x.data(), x.size());
  GM_ADDR output = chip.output(y.data(), y.size());
  const sim::Report report = chip.launch(plan.used_cores(), [&] {
    AscendC::TPipe pipe;
    device::run<Formula, In<T>, Out<T>>(pipe, tiling, {input}, {output});
  });
  if (!report.ok()) {
    throw std::runtime_error(report.message);
  }
  const sim::Counters& counted = report.counters;
  const auto least = static_cast<double>(2 * plan.elems * sizeof(T));
  const auto moved = static_cast<double>(counted.gm_read_bytes + counted.gm_write_bytes);
  // One core's share of the vendor's measured bandwidth.
  const double bytes_per_cycle = spec.arch == Arch::dav_2201 ? 17.7 : 15.5;
  return {moved / least, moved / static_cast<double>(counted.gm_bursts),
          static_cast<double>(counted.vector_cycles) / (least / bytes_per_cycle)};
}

}  // namespace test
