#include <brctile/brctile.hpp>
#include <cstdio>

using brctile::DType;
constexpr brctile::Problem bias_add{{{{128, 768}, DType::float16}, {{768}, DType::float16}}};
constexpr auto plan = brctile::make_plan(bias_add, brctile::soc::ascend910b2);  // Result<Plan>
static_assert(plan.ok() && plan->branch == brctile::Branch::ub_broadcast);

int main() {
  brctile::Options options;
  options.policy = brctile::Policy::balanced;
  const auto balanced = brctile::make_plan(bias_add, brctile::soc::ascend910b2, options);
  if (!balanced.ok()) {
    std::puts(brctile::ErrorText(balanced.error()).c_str());
    return 1;
  }
  std::printf("%d cores, not %d\n", static_cast<int>(balanced->block_num),
              static_cast<int>(plan->block_num));
  return 0;
}
