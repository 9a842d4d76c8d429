// The tiling struct is declared by the build, from the host's BEGIN_TILING_DATA_DEF.

#include "kernel_operator.h"

#if ORIG_DTYPE_WEIGHT != DT_FLOAT
#error "the build has to give each tensor's type code"
#endif

extern "C" __global__ __aicore__ void decay(GM_ADDR weight, GM_ADDR bias, GM_ADDR /*rate*/,
                                            GM_ADDR updated, GM_ADDR workspace, GM_ADDR tiling) {
  using namespace AscendC;
  InitSocState();
  GET_TILING_DATA(data, tiling);
  const uint32_t count = data.split.core_elems;
  assert(GetBlockNum() == data.split.cores, "the split is for %d cores\n", data.split.cores);
  assert(weight == updated);
  assert((bias != nullptr) == (data.has_bias != 0));
  const auto at = [](GM_ADDR address, int64_t offset) {
    GlobalTensor<DTYPE_WEIGHT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_WEIGHT*>(address) + offset);
    return tensor;
  };
  const int64_t first = GetBlockIdx() * count;
  LocalMemAllocator<Hardware::UB> ub;
  const LocalTensor<DTYPE_WEIGHT> values = ub.Alloc<DTYPE_WEIGHT>(count);
  const LocalTensor<DTYPE_BIAS> addends = ub.Alloc<DTYPE_BIAS, 2000>();
  DataCopy(values, at(weight, first), count);
  if (TILING_KEY_IS(2)) {
    DataCopy(addends, at(bias, first), count);
  } else if (TILING_KEY_IS(1)) {
    Duplicate(addends, 0.0F, count);
  }
  PipeBarrier<PIPE_ALL>();
  Muls(values, values, data.factors[0], count);
  Add(values, values, addends, count);
  Muls(values, values, data.factors[1], count);
  Muls(values, values, 1, count);  // For DAV_3510, a scalar need not have the elements' type.
  PipeBarrier<PIPE_ALL>();
  const int64_t left = data.split.stored_elems - first;
  const auto stored = static_cast<uint32_t>(left < count ? left : count);
  DataCopyPad(at(updated, first), values, {1, stored * 4, 0, 0, 0});
  DataCopy(at(GetUserWorkspace(workspace), 0), values, 8);
}
