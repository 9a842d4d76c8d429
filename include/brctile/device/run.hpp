#pragma once

#include <cstdint>
#include <type_traits>

#include "detail/steps.hpp"
#include "tile_loop.hpp"

// Runs a formula. The formula itself, and all that lowers it, comes from formula.hpp.

BRCTILE_DETAIL_BEGIN_KERNEL

/// Null for an operand that is not in UB.
template <formula::Store Store>
BRCTILE_DEVICE const Local<std::uint8_t>* buffer_of(
    [[maybe_unused]] const TileState& state,
    [[maybe_unused]] const Local<std::uint8_t>* temporaries, [[maybe_unused]] int index) {
  if constexpr (Store == formula::Store::input) {
    return &state.feeds[index].tile;
  } else if constexpr (Store == formula::Store::output) {
    return &state.outlets[index].tile;
  } else if constexpr (Store == formula::Store::temporary) {
    return temporaries + index;
  } else {
    return nullptr;
  }
}

/// Unrolls the steps of `Steps::group` from `Position` on. Numbers are worked out in a core's first
/// tile only.
template <class Steps, int Position>
BRCTILE_DEVICE void run_steps([[maybe_unused]] const TileState& state,
                              [[maybe_unused]] const Local<std::uint8_t>* temporaries,
                              [[maybe_unused]] formula::Number* numbers,
                              [[maybe_unused]] const formula::Number* attributes) {
  if constexpr (Position < Steps::group.length) {
    using formula::Store;
    constexpr formula::Step step = Steps::group.steps[Position];
    using T = typename ElementOf<step.type.kind, step.type.bytes>::type;
    using Result = typename ElementOf<step.result.kind, step.result.bytes>::type;
    // Register 0 stands for an operand that is not a number.
    [[maybe_unused]] constexpr int first =
        step.operands[0].store == Store::number ? step.operands[0].index : 0;
    [[maybe_unused]] constexpr int second =
        step.operands[1].store == Store::number ? step.operands[1].index : 0;
    if constexpr (step.target.store != Store::number) {
      if constexpr (step.waits) {
        finish_vector_calls();
      }
      const Operands at{
          state.count,
          *buffer_of<step.target.store>(state, temporaries, step.target.index),
          {buffer_of<step.operands[0].store>(state, temporaries, step.operands[0].index),
           buffer_of<step.operands[1].store>(state, temporaries, step.operands[1].index),
           buffer_of<step.operands[2].store>(state, temporaries, step.operands[2].index)}};
      vector_step<step.op, T, Result, step.type.kind == formula::Kind::mask, second != 0>(
          at, numbers[first + second]);
    } else if (state.is_first) {
      formula::Number& target = numbers[step.target.index];
      if constexpr (step.op == Op::real || step.op == Op::integer) {
        target = formula::Number{step.number.real, step.number.integer};
      } else if constexpr (step.op == Op::scalar) {
        target = as_number(from_bits<T>(state.feeds[step.number.integer].value));
      } else if constexpr (step.op == Op::attribute || step.op == Op::integer_attribute) {
        target = attributes[step.number.integer];
      } else {
        target = number_step<step.op, std::conditional_t<std::is_integral_v<T>, T, float>, Result>(
            numbers[first], numbers[second], numbers[step.operands[2].index]);
      }
    }
    run_steps<Steps, Position + 1>(state, temporaries, numbers, attributes);
  }
}

template <class Lowered, int First = 0>
BRCTILE_DEVICE void run_program(const TileState& state, const Local<std::uint8_t>* temporaries,
                                formula::Number* numbers, const formula::Number* attributes) {
  using Steps = formula::GroupOf<Lowered, First>;
  run_steps<Steps, 0>(state, temporaries, numbers, attributes);
  if constexpr (!Steps::group.is_last) {
    run_program<Lowered, First + formula::StepGroup::room>(state, temporaries, numbers, attributes);
  }
}

/// Whether the plan has temporaries from `Index` on that are large enough for the program.
template <class Lowered, int Index = 0>
BRCTILE_DEVICE bool has_temporaries([[maybe_unused]] const LayoutData& layout,
                                    [[maybe_unused]] std::uint32_t tile_elems) {
  if constexpr (Index == Lowered::program.temporaries) {
    return true;
  } else {
    constexpr std::uint32_t width = Lowered::program.temporary_bytes[Index];
    return Index < layout.temporaries &&
           temporary_span(layout, Index).blocks * std::uint32_t{block_bytes} >=
               round_up(tile_elems * width, repeat_bytes) &&
           has_temporaries<Lowered, Index + 1>(layout, tile_elems);
  }
}

/// Another release may have planned the formula for other calls. Its plan runs only if it has the
/// buffers and the free UB that this program needs for a tile of `tile_elems`.
template <class Lowered>
BRCTILE_DEVICE bool has_room(const LayoutData& layout, std::uint32_t tile_elems) {
  constexpr std::int64_t reserved = Lowered::program.reserved_bytes;
  return has_temporaries<Lowered>(layout, tile_elems) &&
         (reserved == 0 || layout.total_blocks * block_bytes + reserved <= BRCTILE_DETAIL_UB_BYTES);
}

/// The compute step of a formula. `Kernel` has a program for each architecture.
template <class Kernel, int Registers, int Temporaries>
class FormulaStep {
 public:
  template <class... Attributes>
  BRCTILE_DEVICE explicit FormulaStep(Attributes... attributes)
      : attributes_{both_ways(attributes)...} {}

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void compute(const device::Tile& tile) {
#if BRCTILE_DETAIL_HAS_3510
    if (BRCTILE_DETAIL_USES_3510) {
      return compute_with<typename Kernel::template For<Arch::dav_3510>>(tile.internal());
    }
#endif
#if BRCTILE_DETAIL_HAS_2201
    compute_with<typename Kernel::template For<Arch::dav_2201>>(tile.internal());
#endif
  }

 private:
  template <class Lowered>
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void compute_with(const TileState& state) {
    // A core's first tile may be a tail, and then a later one is larger.
    if (state.count > checked_elems_) {
      BRCTILE_DETAIL_REQUIRE(has_room<Lowered>(*state.layout, state.count),
                             "the plan lacks a temporary or free UB that this formula needs; if "
                             "another release made it, pass it to brctile::replan");
      checked_elems_ = state.count;
      constexpr int count = Lowered::program.temporaries;
      for (int i = 0; i < count; ++i) {
        temporaries_[i] = tensor_at<std::uint8_t>(*state.ub, temporary_span(*state.layout, i));
      }
    }
    run_program<Lowered>(state, temporaries_, numbers_, attributes_);
  }

  /// An integer as a float too. A chip converts only signed integers, so a large uint64 is halved
  /// first, with the bit that falls off kept for the rounding.
  template <class T>
  static BRCTILE_DEVICE formula::Number both_ways(T attribute) {
    formula::Number number = as_number(attribute);
    if constexpr (std::is_integral_v<T>) {
      const auto bits = static_cast<std::uint64_t>(number.integer);
      number.real = std::is_unsigned_v<T> && number.integer < 0
                        ? 2 * static_cast<float>(static_cast<std::int64_t>(bits >> 1 | (bits & 1)))
                        : static_cast<float>(number.integer);
    }
    return number;
  }

  formula::Number attributes_[Kernel::attributes + 1];
  formula::Number numbers_[Registers + 1]{};
  Local<std::uint8_t> temporaries_[Temporaries + 1];
  std::uint32_t checked_elems_ = 0;
};

template <class Tiling>
inline constexpr bool is_view_format = false;
template <int Inputs, int Outputs>
inline constexpr bool is_view_format<device::ViewTilingData<Inputs, Outputs>> = true;

// 0 where the chip is not known: on the simulator, and in the host half of a direct launch.
#if defined(__NPU_ARCH__) || (defined(__CCE_AICORE__) && !defined(BRCTILE_SIM))
inline constexpr int only_arch = static_cast<int>(BRCTILE_DETAIL_ARCH);
#else
inline constexpr int only_arch = 0;
#endif

BRCTILE_DETAIL_END_KERNEL

BRCTILE_BEGIN_NAMESPACE

namespace device {

/// Runs this core's share of a formula's plan. `Inputs` is an `In` and `Outputs` an `Out`, of the
/// element type of each tensor. Null addresses are skipped. The values of the formula's attributes
/// follow the outputs, in order.
template <auto Formula, class Inputs, class Outputs, class Tiling, int GivenInputs,
          int GivenOutputs, class... Attributes>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run(
    [[maybe_unused]] AscendC::TPipe& pipe, [[maybe_unused]] const Tiling& tiling,
    [[maybe_unused]] GM_ADDR const (&inputs)[GivenInputs],
    [[maybe_unused]] GM_ADDR const (&outputs)[GivenOutputs],
    [[maybe_unused]] Attributes... attributes) {
  namespace kernel = detail::kernel;
  using Kernel = detail::formula::Kernel<Formula, detail::formula::TypesOf<Inputs>,
                                         detail::formula::TypesOf<Outputs>>;
  using Call = typename Kernel::template Call<kernel::only_arch, Attributes...>;
  static_cast<void>(sizeof(typename Call::Report));
  static_assert(!Kernel::needs_view_format || kernel::is_view_format<Tiling>,
                "brctile: a formula with Halves, Pairs or an Index needs device::TilingFor<F>");
  if constexpr (Call::is_valid) {
    BRCTILE_DETAIL_CHECK_TILING(tiling);
    BRCTILE_DETAIL_REQUIRE(
        detail::formula_hash_in(tiling) == Kernel::hash,
        "the host planned another formula, or other types, than this kernel runs");
    kernel::FormulaStep<Kernel, Call::registers, Call::temporaries> step(attributes...);
    kernel::run_plan(pipe, tiling, inputs, outputs, step);
  }
}

}  // namespace device

BRCTILE_END_NAMESPACE
