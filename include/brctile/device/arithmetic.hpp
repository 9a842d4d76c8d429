#pragma once

#include <cstdint>
#include <type_traits>

#include "tile.hpp"

// Add, Sub and Mul on two inputs of a tile, either or both of which may be a scalar.

BRCTILE_DETAIL_BEGIN_KERNEL

enum class Operation { add, sub, mul };

/// Adds and Muls lack these unsigned types, and the signed ones give the same bits.
template <class T>
using Computed =
    std::conditional_t<std::is_same_v<T, std::uint16_t>, std::int16_t,
                       std::conditional_t<std::is_same_v<T, std::uint32_t>, std::int32_t, T>>;

template <class T>
BRCTILE_DEVICE T negated(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(value));
  } else if constexpr (sizeof(T) == 2) {
    // By its sign bit, because the vendor's CPU debugger turns an infinite half into 65504.
    return from_bits<T>(from_bits<std::uint16_t>(value) ^ 0x8000U);
  } else {
    return -value;
  }
}

template <Operation Op, class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void tensor_tensor(const Local<T>& result,
                                                         const Local<T>& left,
                                                         const Local<T>& right,
                                                         std::int32_t count) {
  if constexpr (Op == Operation::add) {
    AscendC::Add(result, left, right, count);
  } else if constexpr (Op == Operation::sub) {
    AscendC::Sub(result, left, right, count);
  } else {
    AscendC::Mul(result, left, right, count);
  }
}

/// Only DAV_3510 has Subs, and not for single bytes. Either side may be the scalar.
template <class T, class Left, class Right>
BRCTILE_DEVICE bool try_subs([[maybe_unused]] const Local<T>& result,
                             [[maybe_unused]] const Left& left, [[maybe_unused]] const Right& right,
                             [[maybe_unused]] std::int32_t count) {
#if BRCTILE_DETAIL_HAS_3510
  if constexpr (sizeof(T) > 1) {
    if (BRCTILE_DETAIL_USES_3510) {
      AscendC::Subs(result, left, right, count);
      return true;
    }
  }
#endif
  return false;
}

/// x - c is x + (-c), exactly, so the right side needs no Subs.
template <Operation Op, class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void tensor_scalar(const Local<T>& result,
                                                         const Local<T>& left, T right,
                                                         std::int32_t count) {
  if constexpr (Op == Operation::add) {
    AscendC::Adds(result, left, right, count);
  } else if constexpr (Op == Operation::mul) {
    AscendC::Muls(result, left, right, count);
  } else if (!try_subs(result, left, right, count)) {
    // A DAV_3510 build must not reach this with bfloat16, which has no scalar conversion.
    if constexpr (BRCTILE_DETAIL_HAS_2201 || sizeof(T) == 1) {
      AscendC::Adds(result, left, negated(right), count);
    }
  }
}

template <Operation Op, class T>
BRCTILE_DEVICE void scalar_tensor(const Local<T>& result, T left, const Local<T>& right,
                                  std::int32_t count) {
  if constexpr (Op != Operation::sub) {
    tensor_scalar<Op>(result, right, left, count);
  } else if (!try_subs(result, left, right, count)) {
    AscendC::Duplicate(result, left, count);
    finish_vector_calls();
    AscendC::Sub(result, result, right, count);
  }
}

template <Operation Op, class Element>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void apply(const Local<Element>& target,
                                                 const device::Tile& tile, int left, int right) {
  using T = Computed<Element>;
  const Local<T> result = target.template ReinterpretCast<T>();
  const std::int32_t count = tile.count();
  if (tile.is_scalar(left) && tile.is_scalar(right)) {
    AscendC::Duplicate(result, tile.scalar<T>(left), count);
    finish_vector_calls();
    tensor_scalar<Op>(result, result, tile.scalar<T>(right), count);
  } else if (tile.is_scalar(left)) {
    scalar_tensor<Op>(result, tile.scalar<T>(left), tile.input<T>(right), count);
  } else if (tile.is_scalar(right)) {
    tensor_scalar<Op>(result, tile.input<T>(left), tile.scalar<T>(right), count);
  } else {
    tensor_tensor<Op>(result, tile.input<T>(left), tile.input<T>(right), count);
  }
  finish_vector_calls();
}

BRCTILE_DETAIL_END_KERNEL

BRCTILE_BEGIN_NAMESPACE
namespace device {

// `result` is an output or a temporary; `left` and `right` are input indices. They take the types
// that the chip's own Add, Sub and Mul take, and uint16 and uint32.

template <class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void add(const AscendC::LocalTensor<T>& result,
                                               const Tile& tile, int left, int right) {
  detail::kernel::apply<detail::kernel::Operation::add>(result, tile, left, right);
}

template <class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void sub(const AscendC::LocalTensor<T>& result,
                                               const Tile& tile, int left, int right) {
  detail::kernel::apply<detail::kernel::Operation::sub>(result, tile, left, right);
}

template <class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void mul(const AscendC::LocalTensor<T>& result,
                                               const Tile& tile, int left, int right) {
  detail::kernel::apply<detail::kernel::Operation::mul>(result, tile, left, right);
}

}  // namespace device
BRCTILE_END_NAMESPACE
