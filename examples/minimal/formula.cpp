#include <brctile/formula.hpp>
#include <brctile/sim/check.hpp>
#include <cstdio>

using brctile::In, brctile::Out, brctile::Scalar, brctile::Value;

constexpr Value addcmul(Value x, Value a, Value b, Scalar scale) { return x + scale * a * b; }

int main() try {
  const auto checked = brctile::sim::check<addcmul, In<half, half, half, half>, Out<half>>(
      [](double x, double a, double b, double scale) { return x + scale * a * b; });
  std::printf("%s %s\n", name_of(checked.verdict), checked.message.c_str());
  return checked.ok() ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
