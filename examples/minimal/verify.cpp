#include <brctile/format.hpp>
#include <brctile/verify.hpp>

int main() try {
  using brctile::DType;
  brctile::Problem problem;
  problem.inputs.push_back({{13, 1}, DType::float16});
  problem.inputs.push_back({{13, 37}, DType::float16, {64, 1}});  // Rows cut from wider ones.
  problem.temporaries = {DType::float32, DType::float32};

  const auto plan = brctile::make_plan(problem, brctile::soc::dav_2201);
  if (!plan.ok()) {
    fmt::print("{}\n", plan.error());
    return 1;
  }
  const brctile::Verification result = brctile::verify(problem, *plan);
  fmt::print("{}{} {}\n", explain(*plan), name_of(result.verdict), result.message);
  return result.verdict == brctile::Verdict::pass ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
