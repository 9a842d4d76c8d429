// Tiling bytes that release 1.1 stored for formulas with temporaries. Each runs unchanged, or traps
// and runs after `replan`.

#include <brctile/device/kernel.hpp>
#include <brctile/replan.hpp>
#include <brctile/sim/device.hpp>
#include <brctile/stored.hpp>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

using namespace brctile;

namespace {

constexpr Value gated(Value x, Value y) { return where(x < y, x * 2, y); }
constexpr Value smooth(Value x, Value y) { return erf(x / 8) * tanh(y / 8) + sigmoid(x - y); }
constexpr Value rest(Value x, Value y) { return fmod(x + 20, y + 1) + pow(y + 1, x / 8); }
constexpr Value bonus(Value x, Value y) { return where(x < 4, 1000, 0) + y; }

struct Stored {
  std::string name;
  std::string form;
  int arch = 0;
  std::int64_t cores = 0;
  std::string hex;
};

/// x is 300x70. In the form "rows", y is a row of 70, and else it is 300x70 too.
template <auto Formula, class T, class Output, class Data>
class Launch {
 public:
  Launch(const Stored& stored, double (*expected)(double, double))
      : stored_(stored), expected_(expected) {}

  bool is_right() {
    std::vector<unsigned char> bytes;
    for (std::size_t i = 0; i < stored_.hex.size(); i += 2) {
      bytes.push_back(static_cast<unsigned char>(std::stoi(stored_.hex.substr(i, 2), nullptr, 16)));
    }
    const auto opened = read_tiling<Data>(bytes.data(), bytes.size());
    if (!opened.ok()) {
      return false;
    }
    const Data& data = *opened;
    const SocSpec spec = stored_.arch == 2201 ? soc::dav_2201 : soc::dav_3510;
    std::string fault = run(data, stored_.cores, spec);
    const bool needs_replan = fault.find("replan") != std::string::npos;
    if (needs_replan) {
      const Result<Plan> plan = replan<Formula, In<T, T>, Out<Output>>(data, spec);
      fault = run(same_form(*plan, data), plan->used_cores(), spec);
    }
    std::printf("%s %s %d: %s%s\n", stored_.name.c_str(), stored_.form.c_str(), stored_.arch,
                needs_replan ? "planned again, " : "", fault.empty() ? "right" : fault.c_str());
    return fault.empty();
  }

 private:
  static Data same_form(const Plan& plan, const Data& /*like*/) {
    if constexpr (std::is_same_v<Data, device::TilingData<2>>) {
      return *make_tiling_data<2>(plan);
    } else {
      return *make_one_axis_data<2>(plan);
    }
  }

  std::string run(const Data& data, std::int64_t cores, const SocSpec& spec) {
    constexpr int elems = 300 * 70;
    const int y_elems = stored_.form == "rows" ? 70 : elems;
    std::vector<T> x;
    std::vector<T> y;
    for (int i = 0; i < elems; ++i) {
      x.push_back(static_cast<T>(static_cast<float>(i % 11)));
      y.push_back(static_cast<T>(static_cast<float>(i % y_elems % 13)));
    }
    std::vector<Output> z(elems);
    sim::Device chip(spec.arch, spec.ub_bytes);
    GM_ADDR inputs[] = {chip.input(x.data(), elems), chip.input(y.data(), y_elems)};
    GM_ADDR outputs[] = {chip.output(z.data(), elems)};
    const sim::Report report = chip.launch(cores, [&] {
      AscendC::TPipe pipe;
      device::run<Formula, In<T, T>, Out<Output>>(pipe, data, inputs, outputs);
    });
    for (int i = 0; report.ok() && i < elems; ++i) {
      const double wanted = expected_(i % 11, i % y_elems % 13);
      if (!(std::fabs(static_cast<float>(z[i]) - wanted) <= 2e-3 * std::fabs(wanted))) {
        return "element " + std::to_string(i) + " is wrong";
      }
    }
    return report.message;
  }

  const Stored& stored_;
  double (*expected_)(double, double);
};

bool is_right(const Stored& stored) {
  using Rows = device::TilingData<2>;
  using Flat = device::OneAxisTilingData<2>;
  if (stored.name == "gated") {
    const auto expected = [](double x, double y) { return x < y ? x * 2 : y; };
    return stored.form == "rows" ? Launch<gated, float, float, Rows>(stored, expected).is_right()
                                 : Launch<gated, float, float, Flat>(stored, expected).is_right();
  }
  if (stored.name == "smooth") {
    const auto expected = [](double x, double y) {
      return std::erf(x / 8) * std::tanh(y / 8) + 1 / (1 + std::exp(y - x));
    };
    return Launch<smooth, half, float, Rows>(stored, expected).is_right();
  }
  if (stored.name == "rest") {
    const auto expected = [](double x, double y) {
      return std::fmod(x + 20, y + 1) + std::pow(y + 1, x / 8);
    };
    return Launch<rest, float, float, Flat>(stored, expected).is_right();
  }
  // Release 1.1 computed this one in 8 bits, and gave wrong values.
  const auto expected = [](double x, double y) { return (x < 4 ? 1000 : 0) + y; };
  return Launch<bonus, std::uint8_t, std::int32_t, Rows>(stored, expected).is_right();
}

}  // namespace

int main() try {
  std::ifstream file("v1_1_temporaries.txt");
  Stored stored;
  int right = 0;
  while (file >> stored.name >> stored.form >> stored.arch >> stored.cores >> stored.hex) {
    right += is_right(stored) ? 1 : 0;
  }
  return right == 10 ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
