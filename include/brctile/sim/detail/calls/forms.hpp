#pragma once

#include <cstdint>
#include <type_traits>

#include "lanes.hpp"
#include "least_exact.hpp"
#include "numbers.hpp"

// The overloads that a kind of element-wise call has. Each macro turns one row of the table in
// arithmetic.hpp into them: a form by count, and a form by mask and repeats.

BRCTILE_SIM_BEGIN_ASCENDC

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(std::int64_t dst_block, std::int64_t src_block, std::int64_t dst_repeat,
                    std::int64_t src_repeat)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}
  std::int64_t dstBlkStride = 1;
  std::int64_t srcBlkStride = 1;
  std::int64_t dstRepStride = 8;
  std::int64_t srcRepStride = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(std::int64_t dst_block, std::int64_t src0_block, std::int64_t src1_block,
                     std::int64_t dst_repeat, std::int64_t src0_repeat, std::int64_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}
  std::int64_t dstBlkStride = 1;
  std::int64_t src0BlkStride = 1;
  std::int64_t src1BlkStride = 1;
  std::int64_t dstRepStride = 8;
  std::int64_t src0RepStride = 8;
  std::int64_t src1RepStride = 8;
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A call's lanes, and the strides of its operands.
struct Walk {
  Lanes lanes;
  Strides dst{};
  Strides src0{};
  Strides src1{};
};

struct ByCount {
  std::int64_t count;

  [[nodiscard]] Walk walk(const Call& call, std::int64_t /*width*/) const {
    return Walk{by_count(call, count)};
  }
};

struct ByRepeats {
  ByRepeats(bool sets, Mask lane_mask, std::int64_t repeat_count,
            const AscendC::BinaryRepeatParams& params)
      : sets_mask(sets),
        mask(lane_mask),
        repeats(repeat_count),
        strides{{params.dstBlkStride, params.dstRepStride},
                {params.src0BlkStride, params.src0RepStride},
                {params.src1BlkStride, params.src1RepStride}},
        max_block_stride(255) {}
  ByRepeats(bool sets, Mask lane_mask, std::int64_t repeat_count,
            const AscendC::UnaryRepeatParams& params)
      : sets_mask(sets),
        mask(lane_mask),
        repeats(repeat_count),
        strides{{params.dstBlkStride, params.dstRepStride},
                {params.srcBlkStride, params.srcRepStride},
                {}},
        max_block_stride(65535) {}

  [[nodiscard]] Walk walk(const Call& call, std::int64_t width) const {
    const auto checked = [&](const char* operand, Strides given) {
      return checked_strides(call, operand, given.of_block, given.of_repeat, max_block_stride);
    };
    return Walk{by_repeats(call, sets_mask, mask, repeats, width), checked("dst", strides[0]),
                checked("src0", strides[1]), checked("src1", strides[2])};
  }

  bool sets_mask;
  Mask mask;
  std::int64_t repeats;
  Strides strides[3];
  std::int64_t max_block_stride;
};

// The traits that a row may have.

struct plain {
  static constexpr bool bitwise = false;
  static constexpr bool shifts = false;
  static constexpr bool is_inexact = false;
  template <class T>
  using Second = T;
};

/// A chip need not round it correctly.
struct inexact : plain {
  static constexpr bool is_inexact = true;
};

struct on_bits : plain {
  static constexpr bool bitwise = true;
};

/// A tensor of shift amounts is signed.
struct shifting : plain {
  static constexpr bool shifts = true;
  template <class T>
  using Second = std::make_signed_t<T>;
};

/// A row's function on lanes of `T`.
template <class Row, class T>
struct RowFunction : std::conditional_t<Row::bitwise, Bitwise, std::false_type> {
  template <class... Operands>
  T operator()(Operands... operands) const {
    if constexpr (Row::bitwise && !std::is_integral_v<T>) {  // Not, on the bits of a float.
      using Bits = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;
      return same_bits<T>(static_cast<Bits>(Row::apply(same_bits<Bits>(operands)...)));
    } else {
      if constexpr (Row::is_inexact && !std::is_integral_v<T>) {
        if (core().rules.least_exact) {
          return either_neighbour<T>(Row::apply(flushed(operands)...));
        }
      }
      return static_cast<T>(Row::apply(static_cast<Computed<Operands>>(operands)...));
    }
  }
};

inline namespace BRCTILE_DETAIL_BUILD {

/// This scalar is converted only if the caller names `T`.
template <class T>
using StrictScalar = T;

/// For DAV_3510, the vendor has overloads of most calls that convert a scalar of any type to `T`.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
template <class T>
using ConvertedScalar = std::common_type_t<T>;
#else
template <class T>
using ConvertedScalar = StrictScalar<T>;
#endif

/// Runs a row. `operate(call, walk, function)` passes the operands to `map_lanes`.
template <class Row, class T, class Form, class Operate>
void run_row(const Form& form, [[maybe_unused]] Operate operate) {
  [[maybe_unused]] Call call = start_vector_call<Row::rule, T>();
  if constexpr (on_some_chip<T>(Row::rule.support)) {
    operate(call, form.walk(call, sizeof(T)), RowFunction<Row, T>{});
  }
}

template <class Row, class T, class Form>
void run_unary(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Form& form) {
  run_row<Row, T>(form, [&](Call& call, const Walk& walk, auto function) {
    map_lanes<T, T>(call, walk.lanes, {dst, walk.dst}, function, {src, walk.src0});
  });
}

template <class Row, class T, class U, class Form>
void run_binary(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1,
                const Form& form) {
  if constexpr (Row::bitwise && sizeof(T) == 4) {
    // DAV_2201 takes these types but counts 16-bit lanes, so it skips half of the data.
    if (!follows_3510(core().arch)) {
      return run_binary<Row>(dst.template ReinterpretCast<std::uint16_t>(),
                             src0.template ReinterpretCast<std::uint16_t>(),
                             src1.template ReinterpretCast<std::uint16_t>(), form);
    }
  }
  run_row<Row, T>(form, [&](Call& call, const Walk& walk, auto function) {
    map_lanes<T, T, U>(call, walk.lanes, {dst, walk.dst}, function, {src0, walk.src0},
                       {src1, walk.src1});
  });
}

/// Only DAV_3510 takes the scalar on the left.
template <class Row, bool OnLeft, class T, class Form>
void run_with_scalar(const LocalTensor<T>& dst, const LocalTensor<T>& src, T value,
                     const Form& form) {
  run_row<Row, T>(form, [&](Call& call, const Walk& walk, auto function) {
    if (OnLeft && !call.on_3510()) {
      call.fail(Fault::unsupported, "DAV_2201 does not take the scalar on the left");
    }
    if constexpr (Row::shifts) {
      call.range("scalarValue", static_cast<std::int64_t>(value), 0,
                 call.on_3510() ? INT64_MAX : 8 * std::int64_t{sizeof(T)});
    }
    const auto bound = [&](T lane) {
      return OnLeft ? function(value, lane) : function(lane, value);
    };
    map_lanes<T, T>(call, walk.lanes, {dst, walk.dst}, bound, {src, walk.src0});
  });
}

/// For the calls that read dst too. `second` is a tensor or a scalar, and the sources may be half
/// where dst is float.
template <class Row, class T, class U, class Second, class Form>
void run_accumulating(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const Second& second,
                      const Form& form) {
  static_assert(std::is_same_v<T, U> || (std::is_same_v<T, float> && std::is_same_v<U, half>),
                "the sources have the type of dst, or are half where dst is float");
  run_row<Row, T>(form, [&](Call& call, const Walk& walk, auto function) {
    if constexpr (std::is_same_v<Second, U>) {
      const auto bound = [&](U lane, T old) { return function(lane, second, old); };
      map_lanes<T, U, T>(call, walk.lanes, {dst, walk.dst}, bound, {src0, walk.src0},
                         {dst, walk.dst});
    } else {
      map_lanes<T, U, U, T>(call, walk.lanes, {dst, walk.dst}, function, {src0, walk.src0},
                            {second, walk.src1}, {dst, walk.dst});
    }
  });
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists.

#define BRCTILE_DETAIL_EXPAND(...) __VA_ARGS__

/// The row itself. `traits` is `plain`, `inexact`, `on_bits` or `shifting`. Like the macros that
/// use it, it stands outside any namespace.
#define BRCTILE_DETAIL_ROW(Row, name, traits, on_2201, on_3510, parameters, ...) \
  BRCTILE_BEGIN_NAMESPACE                                                        \
  namespace sim::detail::rows {                                                  \
  struct Row : traits {                                                          \
    static constexpr Rule rule{name, {on_2201, on_3510}};                        \
    template <class A, class B = A, class C = A>                                 \
    static auto apply parameters {                                               \
      return __VA_ARGS__;                                                        \
    }                                                                            \
  };                                                                             \
  }                                                                              \
  BRCTILE_END_NAMESPACE

/// Both forms of a call. Its body follows `Params`, and finds either form in the variable `form`.
#define BRCTILE_DETAIL_FORMS(Name, types, operands, Params, ...)                    \
  BRCTILE_SIM_BEGIN_ASCENDC                                                         \
  template <BRCTILE_DETAIL_EXPAND types, bool SetsMask = true>                      \
  void Name(BRCTILE_DETAIL_EXPAND operands, std::int64_t count) {                   \
    const model::ByCount form{count};                                               \
    __VA_ARGS__;                                                                    \
  }                                                                                 \
  template <BRCTILE_DETAIL_EXPAND types, bool SetsMask = true>                      \
  void Name(BRCTILE_DETAIL_EXPAND operands, model::Mask mask, std::int64_t repeats, \
            const Params& params) {                                                 \
    const model::ByRepeats form(SetsMask, mask, repeats, params);                   \
    __VA_ARGS__;                                                                    \
  }                                                                                 \
  BRCTILE_SIM_END_ASCENDC

/// dst = f(a)
#define BRCTILE_DETAIL_UNARY(Name, traits, on_2201, on_3510, ...)                               \
  BRCTILE_DETAIL_ROW(Name##Row, #Name, traits, on_2201, on_3510, (A a), __VA_ARGS__)            \
  BRCTILE_DETAIL_FORMS(Name, (class T), (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                       UnaryRepeatParams,                                                       \
                       model::run_unary<model::rows::Name##Row>(dst, src, form))

/// dst = f(a, b), with two tensors
#define BRCTILE_DETAIL_BINARY(Name, traits, on_2201, on_3510, ...)                        \
  BRCTILE_DETAIL_ROW(Name##Row, #Name, traits, on_2201, on_3510, (A a, B b), __VA_ARGS__) \
  BRCTILE_DETAIL_FORMS(Name, (class T),                                                   \
                       (const LocalTensor<T>& dst, const LocalTensor<T>& src0,            \
                        const LocalTensor<model::traits::Second<T>>& src1),               \
                       BinaryRepeatParams,                                                \
                       model::run_binary<model::rows::Name##Row>(dst, src0, src1, form))

/// dst = f(a, b), where one of the two is a scalar of the type `Scalar<T>`
#define BRCTILE_DETAIL_SCALAR(Name, Scalar, traits, on_2201, on_3510, ...)                      \
  BRCTILE_DETAIL_ROW(Name##ScalarRow, #Name, traits, on_2201, on_3510, (A a, B b), __VA_ARGS__) \
  BRCTILE_DETAIL_FORMS(                                                                         \
      Name, (class T),                                                                          \
      (const LocalTensor<T>& dst, const LocalTensor<T>& src, const model::Scalar<T>& value),    \
      UnaryRepeatParams,                                                                        \
      model::run_with_scalar<model::rows::Name##ScalarRow, false>(dst, src, value, form))       \
  BRCTILE_DETAIL_FORMS(                                                                         \
      Name, (class T),                                                                          \
      (const LocalTensor<T>& dst, const model::Scalar<T>& value, const LocalTensor<T>& src),    \
      UnaryRepeatParams,                                                                        \
      model::run_with_scalar<model::rows::Name##ScalarRow, true>(dst, src, value, form))

/// dst = f(a, b, c), where c is the old dst, and b has the type `Second`
#define BRCTILE_DETAIL_ACCUMULATING(Name, Second, Params, on_2201, on_3510, ...)              \
  BRCTILE_DETAIL_ROW(Name##Row, #Name, plain, on_2201, on_3510, (A a, B b, C c), __VA_ARGS__) \
  BRCTILE_DETAIL_FORMS(                                                                       \
      Name, (class T, class U),                                                               \
      (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const Second& src1), Params,    \
      model::run_accumulating<model::rows::Name##Row>(dst, src0, src1, form))

// NOLINTEND(bugprone-macro-parentheses)
