#include <brctile/sim/check_registered.hpp>
#include <cstdio>

int main() {
  const auto checked = brctile::sim::check_registered("ScaledAdd", {{100, 333}, {100, 333}},
                                                      [](double x, double y) { return x + 2 * y; });
  std::printf("%s %s\n", name_of(checked.verdict), checked.message.c_str());
  return checked.ok() ? 0 : 1;
}
