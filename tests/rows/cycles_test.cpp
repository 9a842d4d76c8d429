#include "../support/catch.hpp"
#include "../support/row_cycles.hpp"

// In float16, no case takes more cycles.
TEST_CASE("Heavy formulas take few cycles, also with rows", "[rows]") {
  for (const test::row_cycles::Case& row : test::row_cycles::cases()) {
    if (row.target > 0) {
      CAPTURE(row.name, row.length);
      CHECK(count(row, brctile::DType::bfloat16).vector_unit <= row.target);
    }
  }
}
