#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "../machine/vector_function.hpp"
#include "tensors.hpp"

// DAV_3510's vector functions: their registers and masks, and their loads and stores.

BRCTILE_SIM_BEGIN_ASCENDC

constexpr std::uint32_t GetVecLen() { return model::repeat; }

namespace Reg {

struct DefaultType {};

template <class T>
struct RegTensor : model::Register {
  using ActualT = T;
};

/// Lane `k` of a type of `s` bytes is active if bit `k * s` is set.
struct MaskReg : model::Register {};

enum class MaskMergeMode : std::uint8_t { UNKNOWN, MERGING, ZEROING };
// clang-format off
enum class MaskPattern : std::uint8_t {
  ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF
};
enum class LoadDist : std::uint8_t {
  DIST_NORM, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_UNPACK_B32, DIST_UNPACK4_B8, DIST_BRC_B8,
  DIST_BRC_B16, DIST_BRC_B32, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32
};
enum class StoreDist : std::uint8_t {
  DIST_NORM, DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_PACK_B16, DIST_PACK_B32,
  DIST_PACK_B64, DIST_PACK4_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32
};
// clang-format on
enum class PostLiteral : std::uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MemType : std::uint8_t { VEC_STORE, VEC_LOAD, VEC_ALL };

/// The first `count` lanes of every `step`.
inline MaskReg mask_of(const char* call, std::int64_t width, std::int64_t count,
                       std::int64_t step = 1) {
  model::VectorFunction::around(call);
  MaskReg mask;
  for (std::int64_t bit = 0; bit < model::repeat; ++bit) {
    mask.bytes().put<bool>(bit, bit % (width * step) == 0 && bit / width < count, true);
  }
  return mask;
}

template <class T, MaskPattern Pattern = MaskPattern::ALL>
MaskReg CreateMask() {
  constexpr std::int64_t all = model::repeat / sizeof(T);
  constexpr std::int64_t counts[] = {all, 1,   2,   3,   4,       8,       16, 32,
                                     64,  128, all, all, all / 2, all / 4, 0};
  return mask_of("CreateMask", sizeof(T), counts[static_cast<int>(Pattern)],
                 Pattern == MaskPattern::M3   ? 3
                 : Pattern == MaskPattern::M4 ? 4
                                              : 1);
}

/// Takes the lanes that it activates off `left`.
template <class T>
MaskReg UpdateMask(std::uint32_t& left) {
  const std::uint32_t count = std::min<std::uint32_t>(left, model::repeat / sizeof(T));
  left -= count;
  return mask_of("UpdateMask", sizeof(T), count);
}

/// How a load spreads what it reads over a register.
struct Spread {
  std::int64_t piece;  ///< The bytes that stay together.
  std::int64_t pitch;  ///< The bytes of the register that each piece gets.
  bool repeats;        ///< Else the rest of those bytes is 0.
};

/// In the order of `LoadDist`.
inline constexpr Spread spreads[] = {{256, 256, false}, {1, 2, false},  {2, 4, false},
                                     {4, 8, false},     {1, 4, false},  {1, 256, true},
                                     {2, 256, true},    {4, 256, true}, {32, 256, true},
                                     {2, 32, true},     {4, 32, true}};

inline void load_spread(model::Register& dst, const void* src, const Spread& spread) {
  const std::int64_t pieces = model::repeat / spread.pitch;
  const std::int64_t bytes = pieces * spread.piece;
  model::VectorFunction::around("LoadAlign")
      .load("LoadAlign", src, bytes, std::min(bytes, model::block), dst);
  model::Register read = dst;
  const std::uint8_t zeros[model::repeat]{};
  dst.bytes().set(zeros, model::repeat);
  for (std::int64_t i = 0; i < pieces; ++i) {
    const model::Bytes target = dst.bytes() + i * spread.pitch;
    target.copy_from(read.bytes() + i * spread.piece, spread.piece);
    target.repeat_start(spread.piece, spread.repeats ? spread.pitch : 0);
  }
}

template <class T = DefaultType, LoadDist Dist = LoadDist::DIST_NORM, class U>
void LoadAlign(RegTensor<U>& dst, T* src) {
  static_assert(sizeof(T) < 8 || Dist == LoadDist::DIST_NORM, "64-bit elements load as they are");
  load_spread(dst, src, spreads[static_cast<int>(Dist)]);
}

/// Writes the low `kept` bytes of each active lane of `width` bytes.
inline void store_packed(void* dst, model::Register& src, MaskReg& mask, std::int64_t width,
                         std::int64_t kept) {
  const model::Bytes bits = mask.bytes();
  std::int64_t lanes = model::repeat / width;
  while (lanes > 0 && bits.data[(lanes - 1) * width] == 0) {
    --lanes;
  }
  const model::Bytes target = model::VectorFunction::around("StoreAlign")
                                  .store("StoreAlign", dst, lanes * kept, model::block, src);
  for (std::int64_t lane = 0; lane < lanes; ++lane) {
    if (!bits.is_defined<bool>(lane * width)) {
      (target + lane * kept).spoil(kept);
    } else if (bits.data[lane * width] != 0) {
      (target + lane * kept).copy_from(src.bytes() + lane * width, kept);
    }
  }
}

/// The address need only be a multiple of `width`.
inline void store_first(void* dst, model::Register& src, std::int64_t width) {
  model::VectorFunction::around("StoreAlign")
      .store("StoreAlign", dst, width, width, src)
      .copy_from(src.bytes(), width);
}

template <class T = DefaultType, StoreDist Dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dst, RegTensor<U>& src, MaskReg& mask) {
  constexpr std::int64_t widths[] = {sizeof(T), 1, 2, 4, 2, 4, 8, 4, 1, 2, 4};
  constexpr std::int64_t kept[] = {sizeof(T), 1, 2, 4, 1, 2, 4, 1, 1, 2, 4};
  constexpr int form = static_cast<int>(Dist);
  if (Dist >= StoreDist::DIST_FIRST_ELEMENT_B8) {  // These forms ignore the mask.
    store_first(dst, src, widths[form]);
  } else {
    store_packed(dst, src, mask, widths[form], kept[form]);
  }
}

template <PostLiteral Mode, class T>
void move_on(T*& address, std::int64_t step) {
  static_assert(Mode == PostLiteral::POST_MODE_UPDATE, "this call takes POST_MODE_UPDATE only");
  address += step;
}

/// These two move the address on by `step` elements afterwards.
template <class T = DefaultType, PostLiteral Mode, LoadDist Dist = LoadDist::DIST_NORM, class U>
void LoadAlign(RegTensor<U>& dst, T*& src, std::int64_t step) {
  LoadAlign<T, Dist>(dst, src);
  move_on<Mode>(src, step);
}
template <class T = DefaultType, PostLiteral Mode, StoreDist Dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T*& dst, RegTensor<U>& src, std::int64_t step, MaskReg& mask) {
  StoreAlign<T, Dist>(dst, src, mask);
  move_on<Mode>(dst, step);
}

/// The older spellings.
template <class T = DefaultType, PostLiteral Mode, LoadDist Dist = LoadDist::DIST_NORM, class U>
void DataCopy(RegTensor<U>& dst, T*& src, std::int64_t step) {
  LoadAlign<T, Mode, Dist>(dst, src, step);
}
template <class T = DefaultType, PostLiteral Mode, StoreDist Dist = StoreDist::DIST_NORM, class U>
void DataCopy(T*& dst, RegTensor<U>& src, std::int64_t step, MaskReg& mask) {
  StoreAlign<T, Mode, Dist>(dst, src, step, mask);
}
template <class T = DefaultType, LoadDist Dist = LoadDist::DIST_NORM, class U>
void DataCopy(RegTensor<U>& dst, T* src) {
  LoadAlign<T, Dist>(dst, src);
}
template <class T = DefaultType, StoreDist Dist = StoreDist::DIST_NORM, class U>
void DataCopy(T* dst, RegTensor<U>& src, MaskReg& mask) {
  StoreAlign<T, Dist>(dst, src, mask);
}

template <MemType Earlier, MemType Later>
void LocalMemBar() {
  constexpr bool orders_all = Earlier == MemType::VEC_ALL && Later == MemType::VEC_ALL;
  static_assert(orders_all || (Earlier != MemType::VEC_ALL && Later != MemType::VEC_ALL &&
                               (Earlier == MemType::VEC_STORE || Later == MemType::VEC_STORE)),
                "LocalMemBar does not take this pair");
  model::VectorFunction& running = model::VectorFunction::around("LocalMemBar");
  running.fence(Earlier != MemType::VEC_LOAD, Later != MemType::VEC_LOAD);
  if (orders_all) {
    running.fence(true, false);
    running.fence(false, true);
  }
}

}  // namespace Reg

namespace MicroAPI = Reg;

BRCTILE_SIM_END_ASCENDC

template <auto Function, class... Arguments>
void asc_vf_call(Arguments&&... arguments) {
  namespace model = ::brctile::sim::detail;
  static_assert(((std::is_pointer_v<std::decay_t<Arguments>> ||
                  std::is_arithmetic_v<std::decay_t<Arguments>> ||
                  (model::set_of<std::decay_t<Arguments>> & model::any_type) != 0) &&
                 ...),
                "a vector function takes only numbers and addresses in UB");
  const model::VectorFunction running;
  Function(std::forward<Arguments>(arguments)...);
}
