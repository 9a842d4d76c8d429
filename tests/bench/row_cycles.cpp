// brctile_row_cycles: the simulator's vector cycles for 64 elements of formulas with rows, beside
// the cycles that memory needs. It prints a tab-separated table.

#include "../support/row_cycles.hpp"

#include <brctile/format.hpp>
#include <cstdio>

int main() try {
  using namespace test::row_cycles;
  fmt::print("Formula\tRow\tChip\tMemory\tfloat16\tbfloat16\n");
  for (const Case& row : cases()) {
    const Counted in_half = count(row, DType::float16);
    fmt::print("{}\t{}\t{}\t{:.1f}\t{:.2f}\t{:.2f}\n", row.name, row.length, name_of(row.arch),
               in_half.memory, in_half.vector_unit, count(row, DType::bfloat16).vector_unit);
  }
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_row_cycles: %s\n", bad.what());
  return 1;
}
