// z = x + y in float16 or float32, for shapes that collapse to one or two axes.

#define BRCTILE_CURSOR_ONLY
#include "kernel_operator.h"
#include "own_add_tiling.h"

// Only DAV_3510 has NDDMA. brctile's simulator can build one kernel for both chips.
#if defined(__NPU_ARCH__) ? __NPU_ARCH__ == 3510 : defined(BRCTILE_SIM)
#define HAS_NDDMA
#endif

namespace own {

/// A matrix. In UB, its rows start `pitch` elements apart.
struct Extents {
  std::uint32_t rows;
  std::uint32_t columns;
  std::uint32_t pitch;
};

template <class T>
class Add {
 public:
  __aicore__ inline Add(AscendC::TPipe& pipe, const OwnAddTiling& tiling, GM_ADDR x, GM_ADDR y,
                        GM_ADDR z)
      : tiling_(tiling), cursor_(tiling.walk, AscendC::GetBlockIdx()) {
    if (cursor_.done()) {  // An empty output has no tiles, and its max_elem_num is 0.
      return;
    }
    inputs_[0].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    inputs_[1].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    output_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z));
    // These are the buffers that the host has counted in buffer_num.
    const std::uint32_t bytes = tiling.max_elem_num * sizeof(T);
    for (int i = 0; i < 2; ++i) {
      pipe.InitBuffer(input_queues_[i], 2, bytes);
      pipe.InitBuffer(broadcast_buffers_[i], bytes);
    }
    pipe.InitBuffer(output_queue_, 2, bytes);
  }

  /// One axis. If an input is a scalar, Adds takes it as a number.
  __aicore__ inline void one_dim() {
    const int second = is_broadcast(0, 0) ? 0 : 1;
    const int first = 1 - second;
    for (; !cursor_.done(); cursor_.next()) {
      const Extents tile = tile_extents();
      Local a = copy_in(first, tile);
      const Local z = output_queue_.template AllocTensor<T>();
      if (is_broadcast(second, 0)) {
        AscendC::Adds(z, a, inputs_[second].GetValue(0), tile.columns);
      } else {
        Local b = copy_in(second, tile);
        AscendC::Add(z, a, b, tile.columns);
        input_queues_[second].FreeTensor(b);
      }
      input_queues_[first].FreeTensor(a);
      copy_out(z, tile);
    }
  }

  /// Two axes. Each input is copied as it is, and then broadcast in UB.
  __aicore__ inline void ub_broadcast() {
    for (; !cursor_.done(); cursor_.next()) {
      const Extents tile = tile_extents();
      Local x = copy_in(0, source_extents(0, tile));
      Local y = copy_in(1, source_extents(1, tile));
      const Local whole_x = broadcast(0, x, tile);
      const Local whole_y = broadcast(1, y, tile);
      const Local z = output_queue_.template AllocTensor<T>();
      AscendC::Add(z, whole_x, whole_y, tile.rows * tile.pitch);
      AscendC::PipeBarrier<PIPE_V>();  // The next tile writes the broadcast buffers again.
      input_queues_[0].FreeTensor(x);
      input_queues_[1].FreeTensor(y);
      copy_out(z, tile);
    }
  }

#ifdef HAS_NDDMA
  /// Two axes. The copy itself broadcasts, wherever a stride is 0.
  __aicore__ inline void nddma() {
    AscendC::NdDmaDci();
    for (; !cursor_.done(); cursor_.next()) {
      const Extents tile = tile_extents();
      Local x = nddma_in(0, tile);
      Local y = nddma_in(1, tile);
      const Local z = output_queue_.template AllocTensor<T>();
      AscendC::Add(z, x, y, tile.rows * tile.pitch);
      input_queues_[0].FreeTensor(x);
      input_queues_[1].FreeTensor(y);
      copy_out(z, tile);
    }
  }
#endif

 private:
  using Local = AscendC::LocalTensor<T>;

  [[nodiscard]] __aicore__ inline bool is_broadcast(int input, int axis) const {
    return tiling_.walk.strides[input][axis] == 0;
  }

  /// The cursor gives ub_former indices of the split axis, or ub_tail in the last tile.
  [[nodiscard]] __aicore__ inline Extents tile_extents() const {
    const auto count = static_cast<std::uint32_t>(cursor_.rows());
    if (tiling_.walk.ub_split_axis == tiling_.walk.rank - 1) {  // A piece of one row.
      return {1, count, count};
    }
    return {count, static_cast<std::uint32_t>(tiling_.walk.dims[1]), tiling_.row_pitch};
  }

  /// What a tile reads of an input. A column is copied without padding, as if it were one row.
  [[nodiscard]] __aicore__ inline Extents source_extents(int input, Extents tile) const {
    const std::uint32_t rows = is_broadcast(input, 0) ? 1 : tile.rows;
    if (is_broadcast(input, 1)) {
      return {1, rows, rows};
    }
    return {rows, tile.columns, tile.pitch};
  }

  /// DataCopyPad pads each row to 32 B on the way in, and drops the padding on the way out.
  static __aicore__ inline AscendC::DataCopyExtParams rows_of(Extents extents) {
    const std::uint32_t row_bytes = extents.columns * sizeof(T);
    return {static_cast<std::uint16_t>(extents.rows), row_bytes, 0, 0, 0};
  }

  __aicore__ inline Local copy_in(int input, Extents source) {
    const Local local = input_queues_[input].template AllocTensor<T>();
    AscendC::DataCopyPad(local, inputs_[input][cursor_.input_offset(input)], rows_of(source),
                         AscendC::DataCopyPadExtParams<T>{});
    input_queues_[input].EnQue(local);
    return input_queues_[input].template DeQue<T>();
  }

  /// The static Broadcast wants rows that are multiples of 32 B, so it makes padded rows.
  __aicore__ inline Local broadcast(int input, const Local& source, Extents tile) {
    const std::uint32_t rows = is_broadcast(input, 0) ? 1 : tile.rows;
    if (rows == tile.rows && !is_broadcast(input, 1)) {
      return source;
    }
    const Local whole = broadcast_buffers_[input].template Get<T>();
    const std::uint32_t whole_shape[] = {tile.rows, tile.pitch};
    if (is_broadcast(input, 1)) {
      const std::uint32_t column_shape[] = {rows, 1};
      AscendC::Broadcast<T, 2, 1>(whole, source, whole_shape, column_shape);
    } else {
      const std::uint32_t row_shape[] = {1, tile.pitch};
      AscendC::Broadcast<T, 2, 0>(whole, source, whole_shape, row_shape);
    }
    AscendC::PipeBarrier<PIPE_V>();
    return whole;
  }

#ifdef HAS_NDDMA
  __aicore__ inline Local nddma_in(int input, Extents tile) {
    const std::int64_t* strides = tiling_.walk.strides[input];
    AscendC::NdDmaParams<T, 2> params{};  // Its axis 0 is the innermost.
    params.loopInfo.loopSize[0] = tile.columns;
    params.loopInfo.loopSrcStride[0] = strides[1];
    params.loopInfo.loopDstStride[0] = 1;
    params.loopInfo.loopSize[1] = tile.rows;
    params.loopInfo.loopSrcStride[1] = strides[0];
    params.loopInfo.loopDstStride[1] = tile.pitch;
    const Local local = input_queues_[input].template AllocTensor<T>();
    AscendC::DataCopy<T, 2>(local, inputs_[input][cursor_.input_offset(input)], params);
    input_queues_[input].EnQue(local);
    return input_queues_[input].template DeQue<T>();
  }
#endif

  __aicore__ inline void copy_out(const Local& z, Extents tile) {
    output_queue_.EnQue(z);
    Local ready = output_queue_.template DeQue<T>();
    AscendC::DataCopyPad(output_[cursor_.output_offset()], ready, rows_of(tile));
    output_queue_.FreeTensor(ready);
  }

  const OwnAddTiling& tiling_;
  brctile::device::TileCursor<2> cursor_;
  AscendC::GlobalTensor<T> inputs_[2];
  AscendC::GlobalTensor<T> output_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> input_queues_[2];
  AscendC::TBuf<AscendC::TPosition::VECCALC> broadcast_buffers_[2];
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> output_queue_;
};

}  // namespace own

extern "C" __global__ __aicore__ void own_add(GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                              GM_ADDR /*workspace*/, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(OwnAddTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  own::Add<DTYPE_X> add(pipe, data, x, y, z);
  if (TILING_KEY_IS(0)) {
    add.one_dim();
  } else if (TILING_KEY_IS(1)) {
    add.ub_broadcast();
#ifdef HAS_NDDMA
  } else if (TILING_KEY_IS(2)) {
    add.nddma();
#endif
  }
}
