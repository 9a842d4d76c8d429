#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "arithmetic.hpp"
#include "cast.hpp"
#include "registers.hpp"
#include "select.hpp"
#include "summation.hpp"

// The register-level calls that compute. Each has the function of the call by count, so both give
// the same bits.

BRCTILE_SIM_BEGIN_ASCENDC
namespace Reg {

/// One lane of a result.
template <class T>
struct Lane {
  T value;
  bool is_defined;
};

template <class T>
Lane<T> lane_of(model::Register& source, std::int64_t lane) {
  return {source.bytes().get<T>(lane), source.bytes().is_defined<T>(lane)};
}

/// The call that makes a result.
struct Origin {
  const char* call;
  std::int64_t unit_cycles;
  std::uint64_t loads;  ///< Those that its operands depend on.
};

template <class Operand>
std::uint64_t loads_behind([[maybe_unused]] Operand operand) {
  if constexpr (std::is_pointer_v<Operand>) {
    return operand->loads;
  } else {
    return 0;
  }
}

/// dst[k] = compute(k) where the mask has the bit `k * Pitch + first_bit`. Each result takes
/// `Pitch` bytes, and lies at `first_byte` in them.
template <class T, std::int64_t Pitch, MaskMergeMode Mode, class Compute>
void map_register(const Origin& origin, model::Register& dst, MaskReg& mask, Compute compute,
                  std::int64_t first_bit = 0, std::int64_t first_byte = 0) {
  model::VectorFunction::around(origin.call).count_arithmetic(origin.unit_cycles);
  dst.loads = origin.loads | mask.loads | (Mode == MaskMergeMode::MERGING ? dst.loads : 0);
  const std::uint8_t zeros[Pitch]{};
  for (std::int64_t lane = 0; lane < model::repeat / Pitch; ++lane) {
    const model::Bytes target = dst.bytes() + lane * Pitch;
    const Lane<std::uint8_t> active = lane_of<std::uint8_t>(mask, lane * Pitch + first_bit);
    if (active.value != 0) {
      const Lane<T> result = compute(lane);
      target.set(zeros, Pitch);
      (target + first_byte).put(0, result.value, result.is_defined && active.is_defined);
    } else if (Mode != MaskMergeMode::MERGING) {
      target.set(zeros, Pitch);
    }
  }
}

/// How long a call keeps an arithmetic unit busy.
enum class Speed : std::uint8_t { fast, slow_on_integers, slow };

template <class T>
constexpr std::int64_t unit_cycles_at(Speed speed) {
  return speed == Speed::slow                                        ? (sizeof(T) == 2 ? 8 : 4)
         : speed == Speed::slow_on_integers && std::is_integral_v<T> ? 2
                                                                     : 1;
}

template <class T, class Number>
Lane<T> operand_at(Number number, std::int64_t /*lane*/) {
  return {static_cast<T>(number), true};
}
template <class T>
Lane<T> operand_at(RegTensor<T>* source, std::int64_t lane) {
  return lane_of<T>(*source, lane);
}

/// Each operand is the address of a register, or a number.
template <class Row, model::TypeSet Types, Speed At, MaskMergeMode Mode, class T, class... Operands>
void run_on_registers(RegTensor<T>& dst, MaskReg& mask, Operands... operands) {
  static_assert((Types & model::set_of<T>) != 0, "this call does not take this element type");
  static_assert(Mode == MaskMergeMode::ZEROING || std::is_same_v<Row, model::rows::AddRow> ||
                    std::is_same_v<Row, model::rows::MaxRow> ||
                    std::is_same_v<Row, model::rows::MinRow>,
                "this call takes MaskMergeMode::ZEROING only");
  const auto apply = [](auto... lanes) {
    return Lane<T>{model::RowFunction<Row, T>{}(lanes.value...), (lanes.is_defined && ...)};
  };
  map_register<T, sizeof(T), Mode>(
      {Row::rule.name, unit_cycles_at<T>(At), (loads_behind(operands) | ...)}, dst, mask,
      [&](std::int64_t lane) { return apply(operand_at<T>(operands, lane)...); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists.
#define BRCTILE_DETAIL_REGISTER_CALL(Name, Row, types, speed, heads, parameters, ...) \
  template <class Given = DefaultType, BRCTILE_DETAIL_EXPAND heads class T>           \
  void Name(RegTensor<T>& dst, BRCTILE_DETAIL_EXPAND parameters, MaskReg& mask) {     \
    using namespace model;                                                            \
    run_on_registers<rows::Row, (types), Speed::speed, Mode>(dst, mask, __VA_ARGS__); \
  }
#define BRCTILE_DETAIL_MERGE_MODE MaskMergeMode Mode = MaskMergeMode::ZEROING,
#define BRCTILE_DETAIL_REGISTER_UNARY(Name, types, speed)                                  \
  BRCTILE_DETAIL_REGISTER_CALL(Name, Name##Row, types, speed, (BRCTILE_DETAIL_MERGE_MODE), \
                               (RegTensor<T> & a), &a)
#define BRCTILE_DETAIL_REGISTER_BINARY(Name, types, speed)                                 \
  BRCTILE_DETAIL_REGISTER_CALL(Name, Name##Row, types, speed, (BRCTILE_DETAIL_MERGE_MODE), \
                               (RegTensor<T> & a, RegTensor<T> & b), &a, &b)
#define BRCTILE_DETAIL_REGISTER_SCALAR(Name, Row, types, speed)           \
  BRCTILE_DETAIL_REGISTER_CALL(Name, Row##ScalarRow, types, speed,        \
                               (class Number, BRCTILE_DETAIL_MERGE_MODE), \
                               (RegTensor<T> & a, Number b), &a, b)
// NOLINTEND(bugprone-macro-parentheses)

BRCTILE_DETAIL_REGISTER_BINARY(Add, numbers, slow_on_integers)
BRCTILE_DETAIL_REGISTER_BINARY(Sub, numbers, slow_on_integers)
BRCTILE_DETAIL_REGISTER_BINARY(Mul, numbers & ~byte_integers, slow_on_integers)
BRCTILE_DETAIL_REGISTER_BINARY(Div, floats | (integers & ~byte_integers), slow)
BRCTILE_DETAIL_REGISTER_BINARY(Max, numbers, fast)
BRCTILE_DETAIL_REGISTER_BINARY(Min, numbers, fast)
BRCTILE_DETAIL_REGISTER_SCALAR(Adds, Adds, numbers, slow_on_integers)
BRCTILE_DETAIL_REGISTER_SCALAR(Muls, Muls, floats | (integers & ~byte_integers), slow_on_integers)
BRCTILE_DETAIL_REGISTER_SCALAR(Maxs, Maxs, numbers, fast)
BRCTILE_DETAIL_REGISTER_SCALAR(Mins, Mins, numbers, fast)
BRCTILE_DETAIL_REGISTER_SCALAR(ShiftLefts, ShiftLeft, integers, fast)
BRCTILE_DETAIL_REGISTER_SCALAR(ShiftRights, ShiftRight, integers, fast)
BRCTILE_DETAIL_REGISTER_UNARY(Abs, floats | signed_integers, fast)
BRCTILE_DETAIL_REGISTER_UNARY(Neg, floats | signed_integers, fast)
BRCTILE_DETAIL_REGISTER_UNARY(Exp, floats, slow)
BRCTILE_DETAIL_REGISTER_UNARY(Ln, floats, slow)
BRCTILE_DETAIL_REGISTER_UNARY(Sqrt, floats, slow)

using AscendC::ReduceType;

/// One result for each `group_bytes` of src, in the first lanes of dst. The others become 0.
template <ReduceType Type, MaskMergeMode Mode, class Result, class T>
void reduce_register(const char* call, RegTensor<Result>& dst, RegTensor<T>& src, MaskReg& mask,
                     std::int64_t group_bytes) {
  using namespace model;
  static_assert(((floats | (integers & ~byte_integers)) & set_of<T>) != 0,
                "this call does not take this element type");
  static_assert(std::is_same_v<Result, std::conditional_t<Type == ReduceType::SUM, SumOf<T>, T>>,
                "dst has the type of src, but a sum of 16-bit integers has 32 bits");
  static_assert(Mode == MaskMergeMode::ZEROING, "this call takes MaskMergeMode::ZEROING only");
  constexpr std::int64_t width = sizeof(T);
  // Only one of the two units can reduce, which counts as much as keeping both busy.
  VectorFunction::around(call).count_arithmetic(2);
  std::vector<Partial<Result>> lanes(repeat / width, left_out<Result>(Type));
  for (std::int64_t i = 0; i < repeat / width; ++i) {
    const Lane<std::uint8_t> active = lane_of<std::uint8_t>(mask, i * width);
    if (active.value != 0) {
      const Lane<T> lane = lane_of<T>(src, i);
      lanes[i] = {static_cast<Result>(lane.value), i, true, lane.is_defined && active.is_defined};
    }
  }
  const std::uint8_t zeros[repeat]{};
  dst.loads = src.loads | mask.loads;
  dst.bytes().set(zeros, repeat);
  std::int64_t lane = 0;
  for (const Partial<Result>& result : in_groups(Type, lanes, group_bytes / width)) {
    dst.bytes().put(lane++, result.value, result.is_defined);
    if (Type != ReduceType::SUM && group_bytes == repeat) {
      put_index(dst.bytes() + width, width, result.index, result.is_defined);
    }
  }
}

/// The result lands in lane 0, and the index of a maximum or a minimum in lane 1.
template <ReduceType Type = ReduceType::SUM, class GivenResult = DefaultType,
          class Given = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class Result,
          class T>
void Reduce(RegTensor<Result>& dst, RegTensor<T> src, MaskReg mask) {
  reduce_register<Type, Mode>("Reduce", dst, src, mask, model::repeat);
}

template <ReduceType Type = ReduceType::SUM, class Given = DefaultType,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class Result, class T>
void ReduceDataBlock(RegTensor<Result>& dst, RegTensor<T> src, MaskReg mask) {
  static_assert(sizeof(T) < 8, "this call does not take this element type");
  reduce_register<Type, Mode>("ReduceDataBlock", dst, src, mask, model::block);
}

// The older spellings.
template <class GivenResult = DefaultType, class Given = DefaultType,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class Result, class T>
void ReduceSum(RegTensor<Result>& dst, RegTensor<T> src, MaskReg mask) {
  reduce_register<ReduceType::SUM, Mode>("ReduceSum", dst, src, mask, model::repeat);
}
#define BRCTILE_DETAIL_OLD_REGISTER_REDUCTION(Name, type, group)                             \
  template <class Given = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class T> \
  void Name(RegTensor<T>& dst, RegTensor<T> src, MaskReg mask) {                             \
    reduce_register<ReduceType::type, Mode>(#Name, dst, src, mask, model::group);            \
  }
BRCTILE_DETAIL_OLD_REGISTER_REDUCTION(ReduceMax, MAX, repeat)
BRCTILE_DETAIL_OLD_REGISTER_REDUCTION(ReduceMin, MIN, repeat)
BRCTILE_DETAIL_OLD_REGISTER_REDUCTION(ReduceSumWithDataBlock, SUM, block)
BRCTILE_DETAIL_OLD_REGISTER_REDUCTION(ReduceMaxWithDataBlock, MAX, block)
BRCTILE_DETAIL_OLD_REGISTER_REDUCTION(ReduceMinWithDataBlock, MIN, block)

template <class T>
inline constexpr std::int64_t lane_bytes = 1;
template <class T>
inline constexpr std::int64_t lane_bytes<RegTensor<T>> = sizeof(T);

/// Works byte by byte, so an undefined byte of a lane does not spoil the others.
template <class AnyRegister, class Function>
void on_bytes(const char* name, AnyRegister& dst, AnyRegister& a, AnyRegister& b, MaskReg& mask,
              Function function) {
  constexpr std::uint8_t all = std::is_same_v<AnyRegister, MaskReg> ? 1 : 0xFF;
  MaskReg whole_lanes = mask;
  for (std::int64_t lane = 0; lane < model::repeat; lane += lane_bytes<AnyRegister>) {
    (whole_lanes.bytes() + lane).repeat_start(1, lane_bytes<AnyRegister>);
  }
  map_register<std::uint8_t, 1, MaskMergeMode::ZEROING>(
      {name, 1, a.loads | b.loads}, dst, whole_lanes, [&](std::int64_t at) {
        const auto first = lane_of<std::uint8_t>(a, at);
        const auto second = lane_of<std::uint8_t>(b, at);
        return Lane<std::uint8_t>{
            static_cast<std::uint8_t>(function(first.value, second.value) & all),
            first.is_defined && second.is_defined};
      });
}

template <class Given = DefaultType, class AnyRegister>
void And(AnyRegister& dst, AnyRegister& a, AnyRegister& b, MaskReg& mask) {
  on_bytes("And", dst, a, b, mask, std::bit_and<>());
}
template <class Given = DefaultType, class AnyRegister>
void Or(AnyRegister& dst, AnyRegister& a, AnyRegister& b, MaskReg& mask) {
  on_bytes("Or", dst, a, b, mask, std::bit_or<>());
}
template <class Given = DefaultType, class AnyRegister>
void Xor(AnyRegister& dst, AnyRegister& a, AnyRegister& b, MaskReg& mask) {
  on_bytes("Xor", dst, a, b, mask, std::bit_xor<>());
}
template <class Given = DefaultType, class AnyRegister>
void Not(AnyRegister& dst, AnyRegister& a, MaskReg& mask) {
  on_bytes("Not", dst, a, a, mask, [](int bits, int /*same*/) { return ~bits; });
}

template <class Given = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class Number,
          class T>
void Duplicate(RegTensor<T>& dst, Number value, MaskReg& mask) {
  map_register<T, sizeof(T), Mode>({"Duplicate", 1, 0}, dst, mask,
                                   [&](std::int64_t lane) { return operand_at<T>(value, lane); });
}
template <class Given = DefaultType, class Number, class T>
void Duplicate(RegTensor<T>& dst, Number value) {
  MaskReg all = CreateMask<T>();
  Duplicate(dst, value, all);
}

enum class HighLowPart : std::uint8_t { LOWEST, HIGHEST };

/// Spreads the first or the last lane of `src`, such as the result of Reduce.
template <class Given = DefaultType, HighLowPart Part = HighLowPart::LOWEST,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class T>
void Duplicate(RegTensor<T>& dst, RegTensor<T>& src, MaskReg& mask) {
  const Lane<T> chosen =
      lane_of<T>(src, Part == HighLowPart::LOWEST ? 0 : model::repeat / sizeof(T) - 1);
  map_register<T, sizeof(T), Mode>({"Duplicate", 1, src.loads}, dst, mask,
                                   [&](std::int64_t /*lane*/) { return chosen; });
}

template <CMPMODE Mode, class T, class Second>
void compare_registers(const char* name, MaskReg& dst, RegTensor<T>& a, Second b, MaskReg& mask) {
  static_assert((model::numbers & model::set_of<T>) != 0, "this call does not take this type");
  map_register<bool, sizeof(T), MaskMergeMode::ZEROING>(
      {name, 1, a.loads | loads_behind(b)}, dst, mask, [&](std::int64_t lane) {
        const Lane<T> left = lane_of<T>(a, lane);
        const Lane<T> right = operand_at<T>(b, lane);
        return Lane<bool>{model::holds<model::Computed<T>>(Mode, left.value, right.value, true),
                          left.is_defined && right.is_defined};
      });
}

template <class Given = DefaultType, CMPMODE Mode = CMPMODE::EQ, class T>
void Compare(MaskReg& dst, RegTensor<T>& a, RegTensor<T>& b, MaskReg& mask) {
  compare_registers<Mode>("Compare", dst, a, &b, mask);
}
template <class Given = DefaultType, CMPMODE Mode = CMPMODE::EQ, class T, class Number>
void Compares(MaskReg& dst, RegTensor<T>& a, Number b, MaskReg& mask) {
  compare_registers<Mode>("Compares", dst, a, b, mask);
}
/// The older spelling.
template <class Given = DefaultType, CMPMODE Mode = CMPMODE::EQ, class T, class Number>
void CompareScalar(MaskReg& dst, RegTensor<T>& a, Number b, MaskReg& mask) {
  Compares<Given, Mode>(dst, a, b, mask);
}

/// It writes every lane.
template <class Given = DefaultType, class T>
void Select(RegTensor<T>& dst, RegTensor<T>& if_set, RegTensor<T>& if_clear, MaskReg& which) {
  MaskReg all = CreateMask<T>();
  map_register<T, sizeof(T), MaskMergeMode::ZEROING>(
      {"Select", 1, if_set.loads | if_clear.loads | which.loads}, dst, all, [&](std::int64_t lane) {
        const auto bit = lane_of<std::uint8_t>(which, lane * std::int64_t{sizeof(T)});
        const Lane<T> chosen = lane_of<T>(bit.value != 0 ? if_set : if_clear, lane);
        return Lane<T>{chosen.value, chosen.is_defined && bit.is_defined};
      });
}

template <class Given = DefaultType, RoundMode Rounding = RoundMode::CAST_NONE,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class T>
void Truncate(RegTensor<T>& dst, RegTensor<T>& a, MaskReg& mask) {
  static_assert(((model::floats | model::brain) & model::set_of<T>) != 0 &&
                    Rounding <= RoundMode::CAST_TRUNC && Mode == MaskMergeMode::ZEROING,
                "Truncate does not take this type or this mode");
  map_register<T, sizeof(T), Mode>({"Truncate", 2, a.loads}, dst, mask, [&](std::int64_t lane) {
    const Lane<T> from = lane_of<T>(a, lane);
    return Lane<T>{model::whole<T>(from.value, Rounding), from.is_defined};
  });
}

enum class RegLayout : std::int8_t { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode : std::int8_t { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

/// It converts as many lanes as the wider type has. The layout says which of the narrow lanes in a
/// wide one takes part. The result saturates as that of the Cast by count does, because a control
/// register overrules `satMode` until a kernel changes it.
template <class GivenTo = DefaultType, class GivenFrom = DefaultType, const CastTrait& Trait,
          class To, class From>
void Cast(RegTensor<To>& dst, RegTensor<From>& src, MaskReg& mask) {
  using model::set_of;
  constexpr std::int64_t wide = sizeof(To) > sizeof(From) ? sizeof(To) : sizeof(From);
  constexpr std::int64_t ratio = wide / (sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  constexpr std::int64_t layout = ratio == 1 ? 0 : static_cast<int>(Trait.layoutMode);
  constexpr unsigned modes = model::cast_modes(set_of<From>, set_of<To>, ::brctile::Arch::dav_3510);
  constexpr bool rounds = modes != model::mode_none;
  static_assert(modes != 0 && !std::is_same_v<To, From>, "Cast does not take this pair of types");
  static_assert(layout >= 0 && layout < ratio, "layoutMode does not suit this pair of types");
  static_assert(
      !rounds || (Trait.roundMode != RoundMode::UNKNOWN &&
                  ((modes & ~model::mode_none) >> static_cast<int>(Trait.roundMode) & 1) != 0),
      "roundMode does not suit this pair of types");
  static_assert(Trait.satMode != SatMode::UNKNOWN || !model::may_saturate(set_of<From>, set_of<To>),
                "this pair of types needs a satMode");
  static_assert(Trait.mrgMode == MaskMergeMode::ZEROING, "mrgMode has to be ZEROING");
  constexpr bool widens = sizeof(To) > sizeof(From);
  map_register<To, wide, MaskMergeMode::ZEROING>(
      {"Cast", std::is_integral_v<To> || std::is_integral_v<From> ? 2 : 1, src.loads}, dst, mask,
      [&](std::int64_t lane) {
        const Lane<From> from = lane_of<From>(src, widens ? lane * ratio + layout : lane);
        return Lane<To>{
            model::convert<To>(from.value, rounds ? Trait.roundMode : RoundMode::CAST_NONE),
            from.is_defined};
      },
      widens ? layout * std::int64_t{sizeof(From)} : 0,
      widens ? 0 : layout * std::int64_t{sizeof(To)});
}

}  // namespace Reg
BRCTILE_SIM_END_ASCENDC
