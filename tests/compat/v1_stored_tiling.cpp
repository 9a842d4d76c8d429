// Runs tiling bytes that release 1.0 stored. A line of the file has a name, the architecture, the
// block count, the element size, the rank, two shapes of that rank, and TilingData<2> in hex.

#include <brctile/device/kernel.hpp>
#include <brctile/sim/device.hpp>
#include <brctile/stored.hpp>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Bytes = std::vector<std::uint8_t>;
using Extents = std::vector<std::int64_t>;

/// The output is input 0 plus input 1, as 16-bit words.
struct Step {
  std::int64_t width;

  template <class T>
  __aicore__ inline void add_words(const brctile::device::Tile& tile) const {
    const auto words = [](auto tensor) { return tensor.template ReinterpretCast<std::int16_t>(); };
    AscendC::Add(words(tile.output<T>(0)), words(tile.input<T>(0)), words(tile.input<T>(1)),
                 static_cast<std::int32_t>((tile.count() * width + 1) / 2));
  }

  __aicore__ inline void compute(const brctile::device::Tile& tile) const {
    if (width == 1) {
      add_words<std::int8_t>(tile);
    } else if (width == 2) {
      add_words<std::int16_t>(tile);
    } else if (width == 4) {
      brctile::device::add(tile.output<std::int32_t>(0), tile, 0, 1);
    } else {
      add_words<std::int64_t>(tile);
    }
  }
};

std::int64_t elems_of(const Extents& shape) {
  std::int64_t elems = 1;
  for (const std::int64_t extent : shape) {
    elems *= extent;
  }
  return elems;
}

/// Bytes below 127, so that no sum carries into its neighbour.
Bytes numbers(std::int64_t count, int factor) {
  Bytes bytes(count);
  for (std::int64_t i = 0; i < count; ++i) {
    bytes[i] = static_cast<std::uint8_t>((i + 1) * factor % 127);
  }
  return bytes;
}

std::int64_t offset_in(const Extents& shape, const Extents& output, std::int64_t index) {
  std::int64_t offset = 0;
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= output[axis]) {
    offset += index % output[axis] % shape[axis] * stride;
    stride *= shape[axis];
  }
  return offset;
}

bool runs_right(std::istream& line) {
  int arch = 0;
  std::int64_t cores = 0;
  std::int64_t width = 0;
  std::size_t rank = 0;
  line >> arch >> cores >> width >> rank;
  Extents shapes[2] = {Extents(rank), Extents(rank)};
  Extents output(rank, 1);
  for (Extents& shape : shapes) {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      line >> shape[axis];
      output[axis] = std::max(output[axis], shape[axis]);
    }
  }
  std::string hex;
  line >> hex;
  Bytes stored;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    stored.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  const auto opened =
      brctile::read_tiling<brctile::device::TilingData<2>>(stored.data(), stored.size());
  if (!opened.ok()) {
    return false;
  }
  const brctile::device::TilingData<2>& tiling = *opened;

  const Bytes x = numbers(elems_of(shapes[0]) * width, 5);
  const Bytes y = numbers(elems_of(shapes[1]) * width, 11);
  Bytes z(elems_of(output) * width);
  brctile::sim::Device device(static_cast<brctile::Arch>(arch), 16384);
  GM_ADDR inputs[] = {device.input(x.data(), elems_of(shapes[0]) * width),
                      device.input(y.data(), elems_of(shapes[1]) * width)};
  GM_ADDR outputs[] = {device.output(z.data(), elems_of(output) * width)};
  const brctile::sim::Report report = device.launch(cores, [&] {
    AscendC::TPipe pipe;
    brctile::device::for_each_tile(pipe, tiling, inputs, outputs, Step{width});
  });
  std::cout << report.message;
  bool right = static_cast<bool>(report);
  for (std::int64_t byte = 0; byte < elems_of(output) * width; ++byte) {
    right = right &&
            z[byte] == x[offset_in(shapes[0], output, byte / width) * width + byte % width] +
                           y[offset_in(shapes[1], output, byte / width) * width + byte % width];
  }
  return right;
}

}  // namespace

int main() try {
  std::ifstream file("v1_tiling.txt");
  int passed = 0;
  for (std::string name; file >> name;) {
    const bool right = runs_right(file);
    std::cout << name << (right ? " runs\n" : " FAILS\n");
    passed += right ? 1 : 0;
  }
  return passed == 15 ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
