#pragma once

#include <fmt/format.h>

#include <brctile/format.hpp>
#include <cmath>
#include <string>

#include "random_cases.hpp"

// Seeded tables for `brctile batch`, which the tests and the benchmarks share.

namespace test {

/// Half of the extents are under 10. The rest go up to 20,000, and each number of digits is as
/// likely.
inline std::int64_t short_or_long_extent(Random& random) {
  const std::int64_t least = random.pick({10, 100, 1000, 2000});
  return random.one_in(2) ? random.between(2, 9) : random.between(least, 10 * least);
}

/// Two inputs of one type, with 2 to 5 axes, an output of 1 to 8 MiB, and several axes after
/// collapse.
inline brctile::Problem random_large_problem(Random& random) {
  using brctile::DType;
  const DType dtype = random.pick({DType::int8, DType::float16, DType::float32, DType::int64});
  for (;;) {
    brctile::Problem problem{{{{}, dtype}, {{}, dtype}}};
    double bytes = size_of(dtype);
    for (std::int64_t rank = random.between(2, 5); rank > 0; --rank) {
      const std::int64_t extent = short_or_long_extent(random);
      const std::int64_t broadcast_input = random.between(0, 2);  // 2 is neither.
      problem.inputs[0].shape.push_back(broadcast_input == 0 ? 1 : extent);
      problem.inputs[1].shape.push_back(broadcast_input == 1 ? 1 : extent);
      bytes *= static_cast<double>(extent);
    }
    if (bytes >= 1 << 20 && bytes <= 8 << 20 && brctile::collapse(problem)->dims.size() > 1) {
      return problem;
    }
  }
}

/// With `given_buffers`, each row has a `buffer_num` of 4 to 14.
inline std::string large_problems_table(int rows, std::uint64_t first_seed, bool given_buffers) {
  std::string table = "id\tinputs\tin_dtypes\tbuffer_num\n";
  for (std::uint64_t seed = first_seed; seed < first_seed + rows; ++seed) {
    Random random(seed);
    const brctile::Problem problem = random_large_problem(random);
    table += fmt::format("{}\t{};{}\t{}\t{}\n", seed, problem.inputs[0].shape,
                         problem.inputs[1].shape, problem.inputs[0].dtype,
                         given_buffers ? std::to_string(random.between(4, 14)) : "");
  }
  return table;
}

}  // namespace test
