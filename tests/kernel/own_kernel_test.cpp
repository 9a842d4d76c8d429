// The example of a hand-written kernel, from its tiling function to its results.

#include <brctile/sim/device.hpp>
#include <cstring>
#include <random>
#include <set>
#include <vector>

#include "../../examples/own_kernel/op_kernel/own_add_tiling.h"
#include "../support/catch.hpp"
#include "../support/oracles.hpp"
#include "register/op_def_registry.h"

ge::graphStatus own_add_tiling(gert::TilingContext* context);

// As CANN does, this builds the kernel once for each type.
#pragma push_macro("DTYPE_X")
#undef DTYPE_X
namespace in_half {
#define DTYPE_X half
#define own_add own_add_half
#include "../../examples/own_kernel/op_kernel/own_add.cpp"  // NOLINT(bugprone-suspicious-include)
#undef own_add
#undef DTYPE_X
}  // namespace in_half
namespace in_float {
#define DTYPE_X float
#define own_add own_add_float
#include "../../examples/own_kernel/op_kernel/own_add.cpp"  // NOLINT(bugprone-suspicious-include)
#undef own_add
#undef DTYPE_X
}  // namespace in_float
#pragma pop_macro("DTYPE_X")

namespace {

struct AddShapes {
  brctile::Shape x;
  brctile::Shape y;
  brctile::Shape z;
};

constexpr fe::PlatFormInfos own_add_chips[] = {{NpuArch::DAV_2201, 48, 196352},
                                               {NpuArch::DAV_3510, 64, 253952},
                                               // Here each core gets many full tiles.
                                               {NpuArch::DAV_2201, 2, 196352},
                                               {NpuArch::DAV_3510, 2, 253952}};

template <class T>
gert::TilingContext add_context(const AddShapes& shapes, fe::PlatFormInfos& chip) {
  const auto type = static_cast<ge::DataType>(sizeof(T) == 2 ? 1 : 0);  // DT_FLOAT16 or DT_FLOAT.
  gert::TilingContext context;
  context.platform = &chip;
  context.input({shapes.x.begin(), shapes.x.end()}, type);
  context.input({shapes.y.begin(), shapes.y.end()}, type);
  context.output({shapes.z.begin(), shapes.z.end()}, type);
  return context;
}

/// Random integers, small enough that a sum of two is exact in float16.
template <class T>
std::vector<T> small_integers(const brctile::Shape& shape, std::mt19937& random) {
  std::size_t count = 1;
  for (const std::int64_t extent : shape) {
    count *= static_cast<std::size_t>(extent);
  }
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(static_cast<float>(random() % 1024));
  }
  return values;
}

/// The branch, and where the plan cuts the output.
std::string path_of(const gert::TilingContext& context) {
  OwnAddTiling tiling{};
  std::memcpy(&tiling, context.raw.bytes.data(), sizeof tiling);
  const auto& walk = tiling.walk;
  const bool has_tail = walk.ub_outer * walk.ub_former > walk.dims[walk.ub_split_axis];
  const bool is_padded = walk.ub_split_axis < walk.rank - 1 && tiling.row_pitch > walk.dims[1];
  return name_of(static_cast<brctile::Branch>(context.tiling_key)) +
         (" on axis " + std::to_string(walk.ub_split_axis)) + (is_padded ? ", padded" : "") +
         (has_tail ? ", tail" : "");
}

/// Requires the sums that plain indexing gives. Returns the path that the launch took.
template <class T>
std::string require_sums(const AddShapes& shapes, fe::PlatFormInfos chip) {
  gert::TilingContext context = add_context<T>(shapes, chip);
  CAPTURE(shapes.x, shapes.y, sizeof(T), chip.arch, chip.cores);
  REQUIRE(own_add_tiling(&context) == ge::GRAPH_SUCCESS);

  std::mt19937 random(1);
  const std::vector<T> x = small_integers<T>(shapes.x, random);
  const std::vector<T> y = small_integers<T>(shapes.y, random);
  std::vector<T> z = small_integers<T>(shapes.z, random);
  brctile::sim::Device device(static_cast<brctile::Arch>(chip.arch), chip.ub_bytes);
  GM_ADDR x_gm = device.input(x.data(), x.size());
  GM_ADDR y_gm = device.input(y.data(), y.size());
  GM_ADDR z_gm = device.output(z.data(), z.size());
  const auto kernel = sizeof(T) == 2 ? in_half::own_add_half : in_float::own_add_float;
  const brctile::sim::Report report = device.launch(
      context.block_dim, [&] { kernel(x_gm, y_gm, z_gm, nullptr, context.raw.bytes.data()); },
      context.tiling_key);
  REQUIRE_THAT(report.message, test::is_empty());

  const brctile::Input first{shapes.x};
  const brctile::Input second{shapes.y};
  const auto integer = [](T value) { return static_cast<int>(static_cast<float>(value)); };
  std::int64_t wrong = 0;
  for (std::size_t i = 0; i < z.size(); ++i) {
    const int sum = integer(x[test::naive_offset(first, shapes.z, i)]) +
                    integer(y[test::naive_offset(second, shapes.z, i)]);
    wrong += integer(z[i]) == sum ? 0 : 1;
  }
  REQUIRE(wrong == 0);
  return path_of(context);
}

}  // namespace

TEST_CASE("The hand-written Add adds on every branch of both chips", "[own_kernel]") {
  const AddShapes cases[] = {
      // One axis: dense, with a scalar, with one element, and with none.
      {{40001}, {40001}, {40001}},
      {{7, 3001}, {}, {7, 3001}},
      {{}, {1}, {1}},
      {{4, 0}, {1}, {4, 0}},
      // A column, a row, and one of each. Rows of 77 and of 3 are padded, and rows of 64 are not.
      {{701, 77}, {701, 1}, {701, 77}},
      {{701, 77}, {77}, {701, 77}},
      {{701, 1}, {77}, {701, 77}},
      {{5003, 1}, {3}, {5003, 3}},
      {{601, 64}, {601, 1}, {601, 64}},
      {{601, 64}, {64}, {601, 64}},
      {{7, 5, 3, 11}, {3, 11}, {7, 5, 3, 11}},
      // Rows that are longer than a buffer.
      {{2, 20001}, {2, 1}, {2, 20001}},
      {{2, 20001}, {20001}, {2, 20001}},
      {{2, 1}, {20001}, {2, 20001}}};
  std::set<std::string> paths[2];
  for (const fe::PlatFormInfos& chip : own_add_chips) {
    std::set<std::string>& seen = paths[chip.arch == NpuArch::DAV_3510 ? 1 : 0];
    for (const AddShapes& shapes : cases) {
      for (const AddShapes& ordered : {shapes, AddShapes{shapes.y, shapes.x, shapes.z}}) {
        seen.insert(require_sums<half>(ordered, chip));
        if (!test::fewer_types) {
          seen.insert(require_sums<float>(ordered, chip));
        }
      }
    }
  }
  CAPTURE(paths[0], paths[1]);
  for (const char* path : {"onedim on axis 0, tail", "ub on axis 0, tail", "ub on axis 1, tail"}) {
    CHECK(paths[0].count(path) == 1);
    CHECK(paths[1].count(path) == 1);
  }
  CHECK(paths[0].count("ub on axis 0, padded, tail") == 1);
  CHECK(paths[1].count("nddma on axis 0, padded, tail") == 1);
  CHECK(paths[1].count("nddma on axis 1, tail") == 1);
}

TEST_CASE("The hand-written Add refuses what its kernel cannot do", "[own_kernel]") {
  const AddShapes three_axes{{4, 1, 37}, {9, 1}, {4, 9, 37}};
  const AddShapes no_broadcast{{4, 37}, {36}, {4, 37}};
  const AddShapes output_too_large{{1}, {1}, {1000}};
  for (const AddShapes& shapes : {three_axes, no_broadcast, output_too_large}) {
    fe::PlatFormInfos chip;
    gert::TilingContext context = add_context<float>(shapes, chip);
    CHECK(own_add_tiling(&context) == ge::GRAPH_FAILED);
    CHECK(context.block_dim == 0);
  }
}
