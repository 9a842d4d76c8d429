#include <brctile/sim/check_operator.hpp>
#include <cstdio>

ge::graphStatus add_custom_tiling(gert::TilingContext* context);
extern "C" void add_half(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);
extern "C" void add_float(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);

template <class T, class Kernel>
bool passes(Kernel kernel) {
  const auto checked = brctile::sim::check_operator<brctile::In<T, T>, brctile::Out<T>>(
      add_custom_tiling, kernel, {{4, 1, 37}, {9, 37}}, [](double x, double y) { return x + y; });
  std::printf("%s %s\n", name_of(checked.verdict), checked.message.c_str());
  return checked.ok();
}

int main() { return passes<half>(add_half) && passes<float>(add_float) ? 0 : 1; }
