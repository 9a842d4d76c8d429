#pragma once

#include <cstdint>
#include <type_traits>

#include "../../shared/register_loop.hpp"
#include "steps.hpp"

// What each step of a register loop calls.

#if BRCTILE_DETAIL_HAS_3510 && (BRCTILE_DETAIL_WANTS_LOOPS || defined(BRCTILE_SIM))

BRCTILE_DETAIL_BEGIN_KERNEL

namespace reg = AscendC::Reg;

/// A register of 64 lanes. A narrower element lies in the low bytes of its lane.
using Words = reg::RegTensor<std::uint32_t>;

/// The vendor's code views a register as another type in the same way.
template <class T>
__simd_callee__ inline reg::RegTensor<T>& as(Words& words) {
  return reinterpret_cast<reg::RegTensor<T>&>(words);
}

template <class T>
__simd_callee__ inline void load_lanes(Words& target, __ubuf__ T* source) {
  constexpr reg::LoadDist spread = sizeof(T) == 1   ? reg::LoadDist::DIST_UNPACK4_B8
                                   : sizeof(T) == 2 ? reg::LoadDist::DIST_UNPACK_B16
                                                    : reg::LoadDist::DIST_NORM;
  reg::LoadAlign<T, spread>(as<T>(target), source);
}

template <class T>
__simd_callee__ inline void store_lanes(__ubuf__ T* target, Words& source, reg::MaskReg& active) {
  constexpr reg::StoreDist pack = sizeof(T) == 1   ? reg::StoreDist::DIST_PACK4_B32
                                  : sizeof(T) == 2 ? reg::StoreDist::DIST_PACK_B32
                                                   : reg::StoreDist::DIST_NORM;
  reg::StoreAlign<T, pack>(target, as<T>(source), active);
}

__simd_callee__ inline void load_spread(Words& target, __ubuf__ std::uint32_t* source) {
  reg::LoadAlign<std::uint32_t, reg::LoadDist::DIST_BRC_B32>(target, source);
}

/// The lanes are added in the same tree as by BlockReduceSum. `result` is overwritten.
template <Op Which>
__simd_callee__ inline void reduce_lanes(__ubuf__ std::uint32_t* target, Words& result,
                                         Words& source, reg::MaskReg& active) {
  constexpr reg::ReduceType type = Which == Op::row_sum   ? reg::ReduceType::SUM
                                   : Which == Op::row_max ? reg::ReduceType::MAX
                                                          : reg::ReduceType::MIN;
  reg::Reduce<type>(as<float>(result), as<float>(source), active);
  reg::StoreAlign<std::uint32_t, reg::StoreDist::DIST_FIRST_ELEMENT_B32>(target, result, active);
}

/// Where a field applies, it is what the Cast by count passes. So both give the same bits.
template <Op Which, class From, class To>
struct CastTraitOf {
  static constexpr bool may_overflow =
      sizeof(To) < sizeof(From) || (sizeof(To) == sizeof(From) && std::is_integral_v<To>) ||
      (std::is_same_v<From, bfloat16_t> && !std::is_same_v<To, float>);
  static constexpr reg::CastTrait trait{
      sizeof(To) == sizeof(From) ? reg::RegLayout::UNKNOWN : reg::RegLayout::ZERO,
      may_overflow ? reg::SatMode::SAT : reg::SatMode::UNKNOWN, reg::MaskMergeMode::ZEROING,
      Which == Op::exact_cast ? AscendC::RoundMode::UNKNOWN : round_mode<Which>};
};

/// A call whose last operand is a number.
template <Op Which, class T>
__simd_callee__ inline void register_call(Words& target, [[maybe_unused]] Words& a, T b,
                                          [[maybe_unused]] reg::MaskReg& active) {
  if constexpr (Which == Op::duplicate) {
    reg::Duplicate(as<T>(target), b);
  } else if constexpr (Which == Op::add) {
    reg::Adds(as<T>(target), as<T>(a), b, active);
  } else if constexpr (Which == Op::multiply) {
    reg::Muls(as<T>(target), as<T>(a), b, active);
  } else if constexpr (Which == Op::maximum) {
    reg::Maxs(as<T>(target), as<T>(a), b, active);
  } else if constexpr (Which == Op::minimum) {
    reg::Mins(as<T>(target), as<T>(a), b, active);
  } else if constexpr (Which == Op::shift_left) {
    reg::ShiftLefts(as<T>(target), as<T>(a), static_cast<std::int16_t>(b), active);
  } else {
    static_assert(Which == Op::shift_right);
    reg::ShiftRights(as<T>(target), as<T>(a), static_cast<std::int16_t>(b), active);
  }
}

template <Op Which, class T>
__simd_callee__ inline void register_call(reg::MaskReg& target, Words& a, T b,
                                          reg::MaskReg& active) {
  reg::Compares<T, compare_mode<Which>>(target, as<T>(a), b, active);
}

/// For a mask, the number is that of the lanes which are true.
template <Op Which, class T>
__simd_callee__ inline void register_call(reg::MaskReg& target, reg::MaskReg& /*a*/, T lanes,
                                          reg::MaskReg& /*active*/) {
  static_assert(Which == Op::duplicate);
  target = reg::UpdateMask<float>(lanes);
}

/// And, Or and Not are the same for words and for masks.
template <Op Which, class Register>
__simd_callee__ inline void on_register_bits(Register& target, Register& a,
                                             [[maybe_unused]] Register& b, reg::MaskReg& active) {
  if constexpr (Which == Op::bit_not) {
    reg::Not(target, a, active);
  } else if constexpr (Which == Op::bit_and) {
    reg::And(target, a, b, active);
  } else {
    reg::Or(target, a, b, active);
  }
}

/// A call on registers alone. For Select, `active` is the mask that chooses.
template <Op Which, class T, class Result>
__simd_callee__ inline void register_call(Words& target, Words& a, [[maybe_unused]] Words& b,
                                          reg::MaskReg& active) {
  if constexpr (Which == Op::exact_cast || Which == Op::rounding_cast || Which == Op::odd_cast) {
    reg::Cast<Result, T, CastTraitOf<Which, T, Result>::trait>(as<Result>(target), as<T>(a),
                                                               active);
  } else if constexpr (formula::is_cast(Which)) {
    reg::Truncate<T, round_mode<Which>>(as<T>(target), as<T>(a), active);
  } else if constexpr (Which == Op::abs) {
    reg::Abs(as<T>(target), as<T>(a), active);
  } else if constexpr (Which == Op::sqrt) {
    reg::Sqrt(as<T>(target), as<T>(a), active);
  } else if constexpr (Which == Op::exp) {
    reg::Exp(as<T>(target), as<T>(a), active);
  } else if constexpr (Which == Op::log) {
    reg::Ln(as<T>(target), as<T>(a), active);
  } else if constexpr (Which == Op::add) {
    reg::Add(as<T>(target), as<T>(a), as<T>(b), active);
  } else if constexpr (Which == Op::subtract) {
    reg::Sub(as<T>(target), as<T>(a), as<T>(b), active);
  } else if constexpr (Which == Op::multiply) {
    reg::Mul(as<T>(target), as<T>(a), as<T>(b), active);
  } else if constexpr (Which == Op::divide) {
    reg::Div(as<T>(target), as<T>(a), as<T>(b), active);
  } else if constexpr (Which == Op::maximum) {
    reg::Max(as<T>(target), as<T>(a), as<T>(b), active);
  } else if constexpr (Which == Op::minimum) {
    reg::Min(as<T>(target), as<T>(a), as<T>(b), active);
  } else if constexpr (Which == Op::where) {
    reg::Select(as<T>(target), as<T>(a), as<T>(b), active);
  } else {
    on_register_bits<Which>(target, a, b, active);
  }
}

template <Op Which, class T, class Result>
__simd_callee__ inline void register_call(reg::MaskReg& target, Words& a, Words& b,
                                          reg::MaskReg& active) {
  reg::Compare<T, compare_mode<Which>>(target, as<T>(a), as<T>(b), active);
}

template <Op Which, class T, class Result>
__simd_callee__ inline void register_call(reg::MaskReg& target, reg::MaskReg& a, reg::MaskReg& b,
                                          reg::MaskReg& active) {
  on_register_bits<Which>(target, a, b, active);
}

BRCTILE_DETAIL_END_KERNEL

#endif
