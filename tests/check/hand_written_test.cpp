// Mistakes of an operator that is written by hand, in its kernel and in its tiling function.

#include <brctile/sim/check_operator.hpp>
#include <cstring>

#include "../support/catch.hpp"

namespace hand_written {
namespace {

using namespace brctile;

struct Tiling {
  std::uint32_t elems;
  std::uint32_t computed;
  std::uint32_t workspace_bytes;  ///< Those that the kernel uses.
  std::uint32_t temporary_bytes;
};

struct Plant {
  std::uint32_t uncomputed = 0;
  std::size_t data_size = sizeof(Tiling);
  std::size_t workspace_asked = 0;
  std::uint32_t workspace_used = 0;
  std::uint32_t temporary_bytes = 65536;
};

/// y = x + 0.25, in one tile. A temporary lies before the tile, and is filled after the load.
void add_quarter(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  using namespace AscendC;
  GET_TILING_DATA_WITH_STRUCT(Tiling, data, tiling);
  const auto at = [](GM_ADDR address) {
    GlobalTensor<half> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<half*>(address));
    return tensor;
  };
  LocalMemAllocator<Hardware::UB> ub;
  const LocalTensor<half> temporary = ub.Alloc<half>(data.temporary_bytes / 2);
  const LocalTensor<half> tile = ub.Alloc<half>(32768);
  const DataCopyExtParams all{1, data.elems * 2, 0, 0, 0};
  DataCopyPad(tile, at(x), all, {});
  PipeBarrier<PIPE_ALL>();
  Duplicate(temporary, half(0), data.elems);
  PipeBarrier<PIPE_ALL>();
  Adds(tile, tile, half(0.25F), data.computed);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(at(y), tile, all);
  if (data.workspace_bytes != 0) {
    DataCopy(at(workspace), tile, data.workspace_bytes / 2);
    DataCopy(at(GetUserWorkspace(workspace)), tile, data.workspace_bytes / 2);
  }
}

template <class Reference>
sim::Checked check_with(const Plant& plant, Reference reference,
                        sim::OperatorOptions options = {}) {
  const auto tiling = [&](gert::TilingContext* context) {
    const auto elems = static_cast<std::uint32_t>(context->GetInputShape(0)->GetShapeSize());
    const Tiling data{elems, elems - plant.uncomputed, plant.workspace_used, plant.temporary_bytes};
    gert::TilingData& raw = *context->GetRawTilingData();
    std::memset(raw.GetData(), 0, raw.GetCapacity());
    std::memcpy(raw.GetData(), &data, sizeof data);
    raw.SetDataSize(plant.data_size);
    context->GetWorkspaceSizes(1)[0] = plant.workspace_asked;
    return context->SetBlockDim(1);
  };
  options.rules = sim::Rules::standard_project();
  return sim::check_operator<In<half>, Out<half>>(tiling, add_quarter, {{20200}}, reference,
                                                  options);
}

std::string message_with(const Plant& plant, const sim::OperatorOptions& options = {}) {
  return check_with(
             plant, [](double x) { return x + 0.25; }, options)
      .message;
}

}  // namespace

TEST_CASE("Every element of a kernel without a formula has to be right", "[hand_written]") {
  CHECK_THAT(message_with({}), test::is_empty());
  CHECK(test::contains(message_with({104}), "element [20096] of output 0"));
  CHECK(test::contains(message_with({1}), "element [20199] of output 0"));
  // The vendor's standard lets 1% of the elements be off by 0.1, and so by less than a quarter.
  const auto with_misses = [](const sim::Tolerance& tolerance) {
    sim::OperatorOptions options;
    options.tolerance = tolerance;
    int calls = 0;
    return check_with(
               {}, [&](double x) { return x + (++calls % 200 == 0 ? 0.3 : 0.25); }, options)
        .ok();
  };
  CHECK(with_misses(sim::Tolerance::vendor_standard()));
  CHECK(!with_misses({}));
}

TEST_CASE("A kernel without a formula is compared at the special values too", "[hand_written]") {
  const auto checked = check_with({}, [](double x) { return std::isinf(x) ? -x : x + 0.25; });
  CHECK(test::contains(checked.message, "inf (special_values = false"));
}

TEST_CASE("The kernel gets only the bytes that SetDataSize names", "[hand_written]") {
  CHECK(test::contains(message_with({0, 0}), "the kernel gets only 0 bytes; call SetDataSize"));
  CHECK(test::contains(message_with({0, 12}), "has written byte 14 of the tiling data"));
  CHECK_THAT(message_with({0, 64}), test::is_empty());
}

TEST_CASE("The kernel's workspace starts after the system's 16 MiB", "[hand_written]") {
  constexpr std::size_t for_system = 16 << 20;
  CHECK_THAT(message_with({0, sizeof(Tiling), for_system + 1024, 1024}), test::is_empty());
  CHECK(test::contains(message_with({0, sizeof(Tiling), for_system + 512, 1024}),
                       "byte 1024 of a 512-byte"));
  CHECK(test::contains(message_with({0, sizeof(Tiling), 1024, 1024}),
                       "add GetLibApiWorkSpaceSize()"));
  CHECK(test::contains(message_with({0, sizeof(Tiling), std::size_t{1} << 50}), "up to 4 GiB"));
  // Many operators ask for a few bytes that they never use.
  CHECK_THAT(message_with({0, sizeof(Tiling), 32, 0}), test::is_empty());
}

TEST_CASE("A wrong value comes with the call that reached beyond its tensor", "[hand_written]") {
  const std::string message = message_with({0, sizeof(Tiling), 0, 0, 40000});
  CAPTURE(message);
  CHECK(test::contains(message, "element [0] of output 0 is 0.25;"));
  CHECK(test::contains(message, "Duplicate on core 0 wrote dst up to byte 40400 of 40000"));
}

}  // namespace hand_written
