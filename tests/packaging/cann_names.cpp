// An operator's file: CANN's global names and using-directives come before brctile's headers.

#include <cstdint>

#include "../support/cann_macros.h"

std::int64_t block_idx = 0;
std::int64_t block_num = 0;

namespace gert {
struct Shape {};
struct Stride {};
struct Tensor {};
struct TilingData {};
struct Status {};
struct Layout {};
struct DataType {};
}  // namespace gert
using namespace gert;

#include <brctile/cann.hpp>
#include <brctile/verify.hpp>

using namespace AscendC;

int main() {
  const brctile::Problem problem{{{{4, 8}}, {{8}}}};
  const auto plan = brctile::make_plan(problem, brctile::soc::dav_2201);
  return plan && plan->block_num == 1 && brctile::make_tiling_data<2>(*plan) ? 0 : 1;
}
