// Tiling bytes that release 1.2 stored in format 2. Each runs unchanged, or traps and runs after
// `replan`.

#include <brctile/device/kernel.hpp>
#include <brctile/replan.hpp>
#include <brctile/sim/device.hpp>
#include <brctile/stored.hpp>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

using namespace brctile;

namespace {

constexpr Pairs turned(Halves x, Index<-2> row) { return {x[0] + row, x[1] - x[0]}; }
constexpr Value hoisted(Pairs x, Value y) { return (x[0] - x[1]) * (abs(y - 5) + floor(y / 2)); }

// x is 300x70, and y is a row of 35. The output's rows start 75 elements apart.
constexpr int rows = 300;
constexpr int columns = 70;
constexpr int row_stride = 75;
constexpr int gap = -1000;

int x_at(int row, int column) { return (row * columns + column) % 11; }

int turned_at(int row, int column) {
  const int first = x_at(row, column / 2);
  return column >= columns ? gap
         : column % 2 == 0 ? first + row
                           : x_at(row, 35 + column / 2) - first;
}

int hoisted_at(int row, int column) {
  const int factor = std::abs(column - 5) + column / 2;
  return column >= 35 ? gap : (x_at(row, 2 * column) - x_at(row, 2 * column + 1)) * factor;
}

template <auto Formula, class Inputs>
std::string run(const device::TilingFor<Formula>& data, std::int64_t cores, const SocSpec& spec,
                int (*expected)(int, int)) {
  std::vector<float> x(rows * columns);
  std::vector<float> y(35);
  for (int i = 0; i < rows * columns; ++i) {
    x[i] = static_cast<float>(i % 11);
    y[i % 35] = static_cast<float>(i % 35);
  }
  std::vector<float> z(rows * row_stride, gap);
  sim::Device chip(spec.arch, spec.ub_bytes);
  GM_ADDR inputs[] = {chip.input(x.data(), rows * columns), chip.input(y.data(), 35)};
  GM_ADDR outputs[] = {chip.partial_output(z.data(), rows * row_stride)};
  const sim::Report report = chip.launch(cores, [&] {
    AscendC::TPipe pipe;
    device::run<Formula, Inputs, Out<float>>(pipe, data, inputs, outputs);
  });
  for (int i = 0; report.ok() && i < rows * row_stride; ++i) {
    if (static_cast<int>(z[i]) != expected(i / row_stride, i % row_stride)) {
      return "element " + std::to_string(i) + " is wrong";
    }
  }
  return report.message;
}

template <auto Formula, class Inputs>
std::string fault_of(const std::string& hex, std::int64_t cores, const SocSpec& spec,
                     int (*expected)(int, int)) {
  std::vector<unsigned char> bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<unsigned char>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  const auto opened = read_tiling<device::TilingFor<Formula>>(bytes.data(), bytes.size());
  if (!opened.ok()) {
    return ErrorText(opened.error()).c_str();
  }
  const device::TilingFor<Formula>& data = *opened;
  std::string fault = run<Formula, Inputs>(data, cores, spec, expected);
  if (fault.find("replan") != std::string::npos) {
    const Result<Plan> plan = replan<Formula, Inputs, Out<float>>(data, spec);
    fault =
        run<Formula, Inputs>(*make_tiling_for<Formula>(*plan), plan->used_cores(), spec, expected);
  }
  return fault;
}

}  // namespace

int main() try {
  std::ifstream file("v1_2_views.txt");
  std::string name;
  int arch = 0;
  std::int64_t cores = 0;
  std::string hex;
  int right = 0;
  while (file >> name >> arch >> cores >> hex) {
    const SocSpec spec = arch == 2201 ? soc::dav_2201 : soc::dav_3510;
    const std::string fault =
        name == "turned" ? fault_of<turned, In<float>>(hex, cores, spec, turned_at)
                         : fault_of<hoisted, In<float, float>>(hex, cores, spec, hoisted_at);
    std::printf("%s %d: %s\n", name.c_str(), arch, fault.empty() ? "right" : fault.c_str());
    right += fault.empty() ? 1 : 0;
  }
  return right == 8 ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
