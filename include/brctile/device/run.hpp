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

/// Unrolls the steps of `Lowered::program` from `Position` on. Numbers are worked out in a core's
/// first tile only.
template <class Lowered, int Position = 0>
BRCTILE_DEVICE void run_steps([[maybe_unused]] const TileState& state,
                              [[maybe_unused]] const Local<std::uint8_t>* temporaries,
                              [[maybe_unused]] formula::Number* numbers,
                              [[maybe_unused]] const formula::Number* attributes) {
  if constexpr (Position < Lowered::program.length) {
    using formula::Store;
    constexpr formula::Step step = Lowered::program.steps[Lowered::program.order[Position]];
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
      vector_step<step.call, T, Result, step.type.kind == formula::Kind::mask, second != 0>(
          at, step.mode, numbers[first + second]);
    } else if (state.is_first) {
      formula::Number& target = numbers[step.target.index];
      if constexpr (step.call == formula::Call::literal) {
        constexpr formula::Number literal = Lowered::program.literals[step.mode];
        target = formula::Number{literal.real, literal.integer};
      } else if constexpr (step.call == formula::Call::scalar_input) {
        target = as_number(from_bits<T>(state.feeds[step.mode].value));
      } else if constexpr (step.call == formula::Call::attribute) {
        target = attributes[step.mode];
      } else {
        target =
            number_step<step.call, step.mode, std::conditional_t<std::is_integral_v<T>, T, float>,
                        Result>(numbers[first], numbers[second], numbers[step.operands[2].index]);
      }
    }
    run_steps<Lowered, Position + 1>(state, temporaries, numbers, attributes);
  }
}

template <class Types>
struct TypesOf;
template <template <class...> class List, class... Elements>
struct TypesOf<List<Elements...>> {
  static constexpr int count = sizeof...(Elements);
  static constexpr formula::Type types[count + 1] = {type_of<Elements>..., {}};
};

/// The compute step of a formula. `Kernel` has a program for each architecture.
template <class Kernel, int Registers, int Temporaries>
class FormulaStep {
 public:
  template <class... Attributes>
  BRCTILE_DEVICE explicit FormulaStep(Attributes... attributes)
      : attributes_{both_ways(attributes)...} {}

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void compute(const device::Tile& tile) {
    const TileState& state = tile.internal();
    for (int i = 0; i < Temporaries && state.is_first && i < state.layout->temporaries; ++i) {
      temporaries_[i] = tensor_at<std::uint8_t>(*state.ub, temporary_span(*state.layout, i));
    }
#if BRCTILE_DETAIL_HAS_3510
    if (BRCTILE_DETAIL_USES_3510) {
      return run_steps<typename Kernel::template For<Arch::dav_3510>>(state, temporaries_, numbers_,
                                                                      attributes_);
    }
#endif
#if BRCTILE_DETAIL_HAS_2201
    run_steps<typename Kernel::template For<Arch::dav_2201>>(state, temporaries_, numbers_,
                                                             attributes_);
#endif
  }

 private:
  /// An `Attribute` may be given as an integer.
  template <class T>
  static BRCTILE_DEVICE formula::Number both_ways(T attribute) {
    formula::Number number = as_number(attribute);
    number.real = std::is_integral_v<T> ? static_cast<float>(number.integer) : number.real;
    return number;
  }

  formula::Number attributes_[Kernel::attributes + 1];
  formula::Number numbers_[Registers + 1]{};
  Local<std::uint8_t> temporaries_[Temporaries + 1];
};

template <int Inputs>
BRCTILE_DEVICE std::uint16_t formula_hash_in(const device::TilingData<Inputs>& tiling) {
  return tiling.walk.reserved;
}

template <int Inputs>
BRCTILE_DEVICE std::uint16_t formula_hash_in(const device::OneAxisTilingData<Inputs>& tiling) {
  return tiling.formula;
}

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
/// kernel's element types. Null addresses are skipped. The values of the formula's attributes
/// follow the outputs, in order.
template <auto Formula, class Inputs, class Outputs, class Tiling, int GivenInputs,
          int GivenOutputs, class... Attributes>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run(
    [[maybe_unused]] AscendC::TPipe& pipe, [[maybe_unused]] const Tiling& tiling,
    [[maybe_unused]] GM_ADDR const (&inputs)[GivenInputs],
    [[maybe_unused]] GM_ADDR const (&outputs)[GivenOutputs],
    [[maybe_unused]] Attributes... attributes) {
  namespace kernel = detail::kernel;
  using Kernel =
      detail::formula::Kernel<Formula, kernel::TypesOf<Inputs>, kernel::TypesOf<Outputs>>;
  using Call = typename Kernel::template Call<kernel::only_arch, Attributes...>;
  static_cast<void>(sizeof(typename Call::Report));
  if constexpr (Call::is_valid) {
    BRCTILE_DETAIL_CHECK_TILING(tiling);
    BRCTILE_DETAIL_REQUIRE(
        kernel::formula_hash_in(tiling) == Kernel::hash,
        "the host planned another formula, or other types, than this kernel runs");
    kernel::FormulaStep<Kernel, Call::registers, Call::temporaries> step(attributes...);
    kernel::run_plan(pipe, tiling, inputs, outputs, step);
  }
}

}  // namespace device

BRCTILE_END_NAMESPACE
