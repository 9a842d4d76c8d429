// A kernel that has its own queues, and takes only the plan from brctile: y = 2x.

#include <brctile/brctile.hpp>
#include <brctile/sim/device.hpp>
#include <cstdio>
#include <vector>

// A kernel includes kernel_operator.h first, as sim/device.hpp has done here.
#include <brctile/device/cursor.hpp>

namespace {

struct DoubleTiling {
  brctile::device::TileWalk<1> walk;
  std::uint32_t buffer_bytes;
};

__global__ __aicore__ void double_kernel(GM_ADDR x, GM_ADDR y, const DoubleTiling& tiling) {
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> in;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 2, tiling.buffer_bytes);
  pipe.InitBuffer(out, 2, tiling.buffer_bytes);
  AscendC::GlobalTensor<float> source;
  AscendC::GlobalTensor<float> target;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  brctile::device::TileCursor<1> tile(tiling.walk, AscendC::GetBlockIdx());
  for (; !tile.done(); tile.next()) {
    const auto count = static_cast<std::uint32_t>(tile.elems());
    const AscendC::DataCopyExtParams whole{1, count * 4, 0, 0, 0};
    auto loaded = in.AllocTensor<float>();
    AscendC::DataCopyPad(loaded, source[tile.input_offset(0)], whole, {});
    in.EnQue(loaded);
    loaded = in.DeQue<float>();
    auto result = out.AllocTensor<float>();
    AscendC::Muls(result, loaded, 2.0F, count);
    in.FreeTensor(loaded);
    out.EnQue(result);
    result = out.DeQue<float>();
    AscendC::DataCopyPad(target[tile.output_offset()], result, whole);
    out.FreeTensor(result);
  }
}

}  // namespace

int main() try {
  constexpr std::int64_t elems = 500000;
  const brctile::SocSpec soc = brctile::soc::ascend910b2;
  brctile::Options options;
  options.policy = brctile::Policy::balanced;
  options.buffer_num = 4;  // Two queues, with two buffers each.
  const auto plan = brctile::make_plan({{{{elems}, brctile::DType::float32}}}, soc, options);
  if (!plan.ok()) {
    std::puts(brctile::ErrorText(plan.error()).c_str());
    return 1;
  }
  const DoubleTiling tiling{*brctile::make_tile_walk<1>(*plan),
                            static_cast<std::uint32_t>(plan->max_elem_num * 4)};

  const std::vector<float> x(elems, 21);
  std::vector<float> y(elems);
  brctile::sim::Device device(soc.arch, soc.ub_bytes);
  GM_ADDR x_address = device.input(x.data(), elems);
  GM_ADDR y_address = device.output(y.data(), elems);
  const brctile::sim::Report report =
      device.launch(plan->block_num, [&] { double_kernel(x_address, y_address, tiling); });
  std::printf("%g on %d cores %s\n", y.back(), static_cast<int>(plan->block_num),
              report.message.c_str());
  return report.ok() ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
