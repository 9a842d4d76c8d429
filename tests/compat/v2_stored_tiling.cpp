// Tiling bytes that release 2.0 stored in format 3. Each runs unchanged. That of a formula may
// instead trap, and then runs after `replan`.

#include <algorithm>
#include <brctile/device/kernel.hpp>
#include <brctile/replan.hpp>
#include <brctile/sim/device.hpp>
#include <brctile/stored.hpp>
#include <cstdio>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

using namespace brctile;

namespace {

constexpr Value centred(Value x, Value y) { return x * y - row_sum(x); }
constexpr Value gathered(Value x, RowTable<Value> y, RowIndex index) { return x + y[index]; }
constexpr AtRow<Value> scattered(Value x, Value y, RowIndex index) { return {index, x + y}; }
constexpr Value difference(Value x, Value y) { return x - y; }

struct AddStep {
  __aicore__ inline void compute(const device::Tile& tile) const {
    device::add(tile.output<float>(0), tile, 0, 1);
  }
};

/// One line of the file. The output and x have this shape, and index r is `rows - 1 - r`.
struct Stored {
  SocSpec spec;
  std::int64_t cores = 0;
  int rows = 0;
  int columns = 0;
  std::vector<unsigned char> bytes;

  template <class Tiling>
  [[nodiscard]] Tiling opened() const {
    const Result<Tiling> tiling = read_tiling<Tiling>(bytes.data(), bytes.size());
    if (!tiling.ok()) {
      throw std::runtime_error(ErrorText(tiling.error()).c_str());
    }
    return *tiling;
  }

  [[nodiscard]] int x(int row, int column) const { return (row * columns + column) % 11; }
  static int y(int position) { return position % 7; }
};

using Expected = int (*)(const Stored&, int row, int column);

template <class Kernel>
std::string run(const Stored& stored, std::int64_t cores, Expected expected, Kernel kernel) {
  const int elems = stored.rows * stored.columns;
  std::vector<float> x(elems);
  std::vector<float> y(elems);
  std::vector<std::int32_t> index(stored.rows);
  for (int i = 0; i < elems; ++i) {
    x[i] = static_cast<float>(stored.x(0, i));
    y[i] = static_cast<float>(Stored::y(i));
    index[i % stored.rows] = stored.rows - 1 - i % stored.rows;
  }
  std::vector<float> z(elems);
  sim::Device chip(stored.spec.arch, stored.spec.ub_bytes);
  GM_ADDR inputs[] = {chip.input(x.data(), elems), chip.input(y.data(), elems),
                      chip.input(index.data(), stored.rows)};
  GM_ADDR outputs[] = {chip.output(z.data(), elems)};
  const sim::Report report = chip.launch(cores, [&] {
    AscendC::TPipe pipe;
    kernel(pipe, inputs, outputs);
  });
  for (int i = 0; report.ok() && i < elems; ++i) {
    if (static_cast<int>(z[i]) != expected(stored, i / stored.columns, i % stored.columns)) {
      return "element " + std::to_string(i) + " is wrong";
    }
  }
  return report.message;
}

template <auto Formula, class Inputs, class Tiling>
std::string run_formula(const Stored& stored, const Tiling& tiling, std::int64_t cores,
                        Expected expected) {
  return run(stored, cores, expected, [&](auto& pipe, const auto& inputs, const auto& outputs) {
    device::run<device::Formula<Formula>, Inputs, Out<float>>(pipe, tiling, inputs, outputs);
  });
}

template <auto Formula, class Inputs, Expected expected, class Tiling = device::TilingFor<Formula>>
std::string fault_of_formula(const Stored& stored) {
  const auto tiling = stored.opened<Tiling>();
  std::string fault = run_formula<Formula, Inputs>(stored, tiling, stored.cores, expected);
  if (!fault.empty() && fault.find("replan") == std::string::npos) {
    return fault;
  }
  const Result<Plan> plan = replan<Formula, Inputs, Out<float>>(tiling, stored.spec);
  if (!plan.ok()) {
    return ErrorText(plan.error()).c_str();
  }
  return run_formula<Formula, Inputs>(stored, *make_tiling_for<Formula>(*plan), plan->used_cores(),
                                      expected);
}

/// y is one row.
int centred_at(const Stored& stored, int row, int column) {
  // The elements of x repeat 0 to 10, so this is the sum of the first `count`.
  const auto sum = [](int count) { return count / 11 * 55 + count % 11 * (count % 11 - 1) / 2; };
  return stored.x(row, column) * Stored::y(column) -
         (sum((row + 1) * stored.columns) - sum(row * stored.columns));
}

/// y has an entry for each row.
int gathered_at(const Stored& stored, int row, int column) {
  return stored.x(row, column) + Stored::y((stored.rows - 1 - row) * stored.columns + column);
}

/// y is one row.
int scattered_at(const Stored& stored, int row, int column) {
  return stored.x(stored.rows - 1 - row, column) + Stored::y(column);
}

int transposed_at(const Stored& stored, int row, int column) {
  return stored.x(row, column) - Stored::y(column * stored.rows + row);
}

int dense_at(const Stored& stored, int row, int column) {
  return stored.x(row, column) - Stored::y(row * stored.columns + column);
}

/// y is one column.
std::string fault_of_step(const Stored& stored) {
  const auto tiling = stored.opened<device::TilingData<2>>();
  return run(
      stored, stored.cores,
      [](const Stored& each, int row, int column) { return each.x(row, column) + Stored::y(row); },
      [&](auto& pipe, const auto& inputs, const auto& outputs) {
        device::for_each_tile(pipe, tiling, {inputs[0], inputs[1]}, outputs, AddStep{});
      });
}

/// y is one column, and each tile has whole rows.
std::string fault_of_walk(const Stored& stored) {
  const auto walk = stored.opened<device::TileWalk<2>>();
  std::int64_t next = 0;
  for (int core = 0; core < stored.cores; ++core) {
    for (device::TileCursor<2> cursor(walk, core); !cursor.done(); cursor.next()) {
      if (cursor.output_offset() != next || cursor.input_offset(0) != next ||
          cursor.input_offset(1) != next / stored.columns) {
        return "the tile at " + std::to_string(next) + " is wrong";
      }
      next += cursor.elems();
    }
  }
  return next == std::int64_t{stored.rows} * stored.columns ? "" : "tiles are missing";
}

using Two = In<float, float>;
using Three = In<float, float, std::int32_t>;

}  // namespace

int main() try {
  const std::map<std::string, std::string (*)(const Stored&)> fault_of = {
      {"rows", fault_of_formula<centred, Two, centred_at>},
      {"gathered", fault_of_formula<gathered, Three, gathered_at>},
      {"scattered", fault_of_formula<scattered, Three, scattered_at>},
      {"transposed", fault_of_formula<difference, Two, transposed_at>},
      {"one_axis", fault_of_formula<difference, Two, dense_at, device::OneAxisTilingData<2>>},
      {"step", fault_of_step},
      {"walk", fault_of_walk}};
  std::ifstream file("v2_tiling.txt");
  std::string name;
  int arch = 0;
  std::string hex;
  int right = 0;
  for (Stored stored;
       file >> name >> arch >> stored.cores >> stored.rows >> stored.columns >> hex;) {
    stored.spec = arch == 2201 ? soc::dav_2201 : soc::dav_3510;
    stored.bytes.clear();
    for (std::size_t i = 0; i < hex.size(); i += 2) {
      stored.bytes.push_back(static_cast<unsigned char>(std::stoi(hex.substr(i, 2), nullptr, 16)));
    }
    const std::string fault = fault_of.at(name)(stored);
    std::printf("%s %d: %s\n", name.c_str(), arch, fault.empty() ? "right" : fault.c_str());
    right += fault.empty() ? 1 : 0;
  }
  return right == 16 ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
