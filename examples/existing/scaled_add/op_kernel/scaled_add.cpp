#include "kernel_operator.h"
#include "scaled_add_tiling_data.h"
#include "scaled_add_tiling_key.h"

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> tensor_at(GM_ADDR address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <class T, uint32_t Buffers>
__global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                      GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ScaledAddTilingData);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> in;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, Buffers, 2 * data.tile_elems * sizeof(T));
  pipe.InitBuffer(out, Buffers, data.tile_elems * sizeof(T));

  const int64_t first = AscendC::GetBlockIdx() * data.core_elems;
  const int64_t end = first + data.core_elems < data.elems ? first + data.core_elems : data.elems;
  for (int64_t at = first; at < end; at += data.tile_elems) {
    const int64_t count = end - at < data.tile_elems ? end - at : data.tile_elems;
    const AscendC::DataCopyExtParams whole{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    AscendC::LocalTensor<T> both = in.AllocTensor<T>();
    AscendC::DataCopyPad(both, tensor_at<T>(x)[at], whole, {});
    AscendC::DataCopyPad(both[data.tile_elems], tensor_at<T>(y)[at], whole, {});
    in.EnQue(both);

    // A standard project's compiler adds the barrier between these two calls.
    both = in.DeQue<T>();
    const AscendC::LocalTensor<T> sum = out.AllocTensor<T>();
    AscendC::Muls(sum, both[data.tile_elems], static_cast<T>(data.alpha), count);
    AscendC::Add(sum, both, sum, count);
    in.FreeTensor(both);
    out.EnQue(sum);

    AscendC::DataCopyPad(tensor_at<T>(z)[at], out.DeQue<T>(), whole);
    out.FreeTensor(sum);
  }
}
