#pragma once

#include <cstdint>

#include "../base/step_work.hpp"
#include "targets.hpp"

// The cycles of a step, by the rates in base/rates.hpp.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

constexpr bool is_slow(Op op) {
  return op == Op::exp || op == Op::log || op == Op::sqrt || op == Op::divide || op == Op::quotient;
}

constexpr bool is_vector(Place place) {
  return place.store != Store::none && place.store != Store::number;
}

/// A turn takes as long as the slowest of its issue, its arithmetic and its transfers.
constexpr Cycles loop_cycles(std::uint32_t calls, std::uint32_t busy, std::uint32_t transfers) {
  const std::uint32_t issue = calls * unit_slope * 10 / Rates::loop_calls_in_10_cycles;
  const std::uint32_t halved =
      (busy > transfers ? busy : transfers) * unit_slope / Rates::loop_units;
  return {Rates::loop_cycles, issue > halved ? issue : halved};
}

/// As a call on buffers in UB, whose sources do not collide.
constexpr Cycles cycles_of_call(const Step& step, const Rates& rates) {
  if (step.op == Op::exact_divide) {  // One of its calls is a Div, and it moves three tensors.
    return loop_cycles(Rates::exact_divide_calls,
                       Rates::exact_divide_calls + Rates::slow_unit_cycles - 1, 3);
  }
  const std::uint32_t widest =
      step.type.bytes > step.result.bytes ? step.type.bytes : step.result.bytes;
  const std::uint32_t fixed = step.op == Op::where ? rates.select_cycles : rates.call_cycles;
  if (is_slow(step.op) || step.op == Op::low_half || step.op == Op::high_half) {
    return {fixed, Rates::slow_slope * (widest > 4 ? 2 : 1)};
  }
  if (step.type == mask) {
    return {fixed, Rates::mask_slope};
  }
  const bool has_two_sources = is_vector(step.operands[1]) || step.op == Op::copy;
  return {fixed, (has_two_sources ? rates.two_source_slope : unit_slope) * widest / 4};
}

/// A row has at least 64 elements with its padding, so a call for the rows counts only by its
/// start.
constexpr Cycles cycles_of(const Step& step, const Rates& rates) {
  if (is_reduction(step.op)) {
    const std::uint32_t start = step.op == Op::row_sum ? rates.sum_cycles : rates.call_cycles;
    return {Rates::reduction_calls * start, Rates::reduction_slope};
  }
  if (step.op == Op::spread) {
    return {rates.call_cycles, Rates::spread_slope};
  }
  const Cycles cycles = cycles_of_call(step, rates);
  return {cycles.fixed, step.is_per_row ? 0 : cycles.slope};
}

/// The cycles for which a register-level call keeps one of the two arithmetic units busy.
constexpr std::uint32_t unit_cycles(Op op, Type type, Type result) {
  if (is_reduction(op)) {  // Only one of the units has it.
    return Rates::loop_units;
  }
  if (is_slow(op)) {
    return type.bytes == 2 ? Rates::slow_half_unit_cycles : Rates::slow_unit_cycles;
  }
  const bool is_cast = op == Op::exact_cast || op == Op::rounding_cast;
  const bool is_sum_or_product = op == Op::add || op == Op::subtract || op == Op::multiply;
  const bool has_integer = is_integer(type) || is_integer(result);
  return has_trait(op, keeps_integers) || ((is_cast || is_sum_or_product) && has_integer)
             ? Rates::integer_unit_cycles
             : 1;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
