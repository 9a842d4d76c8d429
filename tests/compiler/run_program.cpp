#include "run_program.hpp"

#include <brctile/brctile.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/sim/device.hpp>
#include <cstring>
#include <tuple>

namespace test {
namespace {

using namespace brctile;
using namespace detail::formula;
namespace kernel = detail::kernel;

constexpr Type all_types[] = {int8,    int16,  int32,       int64,       uint8,
                              uint16,  uint32, uint64,      float16,     bfloat16,
                              float32, mask,   float8_e4m3, float8_e5m2, hifloat8};

template <std::size_t Index>
using Element = typename kernel::ElementOf<all_types[Index].kind, all_types[Index].bytes>::type;

/// Calls `visit` with the index of `type` as a constant.
template <std::size_t Index = 0, class Visit>
void with_type(Type type, Visit visit) {
  if (type == all_types[Index]) {
    visit(std::integral_constant<std::size_t, Index>{});
  } else if constexpr (Index + 1 < std::size(all_types)) {
    with_type<Index + 1>(type, visit);
  }
}

/// What the kernel has when it runs one step.
struct Job {
  const Step& step;
  const kernel::Operands* at;  ///< Null for a step on the scalar unit.
  const Number* numbers[3];
  Number* target;
};

template <Op Which, std::size_t From>
void run_conversion(const Job& job) {
  using T = Element<From>;
  with_type(job.step.result, [&](auto to) {
    using Result = Element<decltype(to)::value>;
    if constexpr (target_3510.cast(all_types[From], all_types[decltype(to)::value]) == Which) {
      kernel::vector_step<Which, T, Result, false, false>(*job.at, {});
    } else if constexpr (Which == Op::convert && std::is_integral_v<T> &&
                         std::is_arithmetic_v<Result>) {
      *job.target = kernel::number_step<Which, T, Result>(*job.numbers[0], {}, {});
    }
  });
}

/// DAV_3510 has every call that DAV_2201 has. A step that neither has does nothing, and the
/// simulator then stops at the bytes that were never written.
template <Op Which, std::size_t Index>
void run_typed(const Job& job) {
  using T = Element<Index>;
  constexpr Type type = all_types[Index];
  [[maybe_unused]] constexpr bool is_mask = type == mask;
  if constexpr (Which == Op::exact_cast || Which == Op::rounding_cast || Which == Op::away_cast ||
                Which == Op::convert) {
    run_conversion<Which, Index>(job);
  } else if constexpr (Which == Op::low_half || Which == Op::high_half) {
    kernel::vector_step<Which, std::int64_t, std::int32_t, false, false>(*job.at, {});
  } else if (job.at == nullptr) {
    using Scalar = std::conditional_t<std::is_integral_v<T>, T, float>;
    constexpr bool is_bitwise = primitive_of[Which].typing == Typing::bitwise;
    constexpr bool is_mirrored = Which == Op::greater || Which == Op::greater_equal;
    if constexpr (has_trait(Which, on_scalar_unit) && !(is_bitwise && is_float(type)) &&
                  !is_mirrored) {
      *job.target = kernel::number_step<Which, Scalar, Scalar>(*job.numbers[0], *job.numbers[1],
                                                               *job.numbers[2]);
    }
  } else if (job.step.operands[1].store == Store::number) {
    if constexpr (target_3510.has_with_number(Which, type)) {
      kernel::vector_step<Which, T, T, is_mask, true>(*job.at, *job.numbers[1]);
    }
  } else if constexpr (target_3510.has(Which, type) && *primitive_of[Which].call != '\0' &&
                       !(is_float8(type) && Which == Op::duplicate)) {
    kernel::vector_step<Which, T, T, is_mask, false>(*job.at, *job.numbers[0]);
  }
}

template <Op Which>
void run_op(const Job& job) {
  if (job.step.op == Which) {
    with_type(job.step.type, [&](auto index) { run_typed<Which, decltype(index)::value>(job); });
  }
}

template <std::size_t... Row>
void run_any(const Job& job, std::index_sequence<Row...> /*rows*/) {
  (run_op<primitives[Row].op>(job), ...);
}

class ProgramStep {
 public:
  ProgramStep(const Program& program, const Arguments& arguments)
      : program_(program), arguments_(arguments), numbers_(program.registers + 1) {}

  void compute(const device::Tile& tile) {
    temporaries_.clear();
    for (int i = 0; i < program_.temporaries; ++i) {
      temporaries_.push_back(tile.temporary<std::uint8_t>(i));
    }
    for (int position = 0; position < program_.length; ++position) {
      run(program_.steps[position], tile.internal());
    }
  }

 private:
  const kernel::Local<std::uint8_t>* buffer(const kernel::TileState& state, Place place) const {
    return place.store == Store::input       ? &state.feeds[place.index].tile
           : place.store == Store::output    ? &state.outlets[place.index].tile
           : place.store == Store::temporary ? &temporaries_[place.index]
                                             : nullptr;
  }

  Number* number(Place place) { return &numbers_[place.store == Store::number ? place.index : 0]; }

  void run(const Step& step, const kernel::TileState& state) {
    const Place* from = step.operands;
    Job job{
        step, nullptr, {number(from[0]), number(from[1]), number(from[2])}, number(step.target)};
    if (step.op == Op::real || step.op == Op::integer) {
      *job.target = step.number;
    } else if (step.op == Op::scalar) {
      with_type(step.type, [&](auto index) {
        using T = Element<decltype(index)::value>;
        *job.target =
            kernel::as_number(kernel::from_bits<T>(state.feeds[step.number.integer].value));
      });
    } else if (step.op == Op::attribute || step.op == Op::integer_attribute) {
      const detail::Exact given = arguments_.attributes[step.number.integer];
      *job.target = {static_cast<float>(given),
                     static_cast<std::int64_t>(detail::low_bits_of(given))};
    } else if (step.target.store == Store::number) {
      run_any(job, std::make_index_sequence<std::size(primitives)>{});
    } else {
      if (step.waits) {
        kernel::finish_vector_calls();
      }
      const kernel::Operands at{
          state.count,
          *buffer(state, step.target),
          {buffer(state, from[0]), buffer(state, from[1]), buffer(state, from[2])}};
      job.at = &at;
      run_any(job, std::make_index_sequence<std::size(primitives)>{});
    }
  }

  const Program& program_;
  const Arguments& arguments_;
  std::vector<Number> numbers_;
  std::vector<kernel::Local<std::uint8_t>> temporaries_;
};

}  // namespace

Simulated run_program(const Written& formula, const ElementTypes& types, Arch arch,
                      const std::vector<Arguments>& elements) {
  const auto count = static_cast<std::int64_t>(elements.size());
  Problem problem;
  problem.output_shape = Shape{count};
  for (int i = 0; i < formula.inputs; ++i) {
    const bool is_scalar = detail::contains(formula.scalar_inputs, i);
    problem.inputs.push_back({Shape{is_scalar ? 1 : count}, dtype_for(types.inputs[i])});
  }
  for (int i = 0; i < formula.outputs; ++i) {
    problem.outputs.push_back(dtype_for(types.outputs[i]));
  }
  const SocSpec spec = arch == Arch::dav_2201 ? soc::dav_2201 : soc::dav_3510;
  const Result<Plan> plan = detail::run_stages(
      problem, with_formula(detail::signature_of(problem), formula, problem, arch), spec,
      FormulaOptions{});
  if (!plan.ok()) {
    return {ErrorText(plan.error()).c_str(), {}};
  }

  sim::Device chip(arch, spec.ub_bytes);
  std::vector<std::uint8_t> memory[max_inputs + max_outputs];
  GM_ADDR inputs[max_inputs] = {};
  GM_ADDR outputs[max_outputs] = {};
  for (int i = 0; i < formula.inputs; ++i) {
    for (std::int64_t k = 0; k < problem.inputs[i].shape[0]; ++k) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(&elements[k].inputs[i]);
      memory[i].insert(memory[i].end(), bytes, bytes + types.inputs[i].bytes);
    }
    inputs[i] = chip.input(memory[i].data(), static_cast<std::int64_t>(memory[i].size()));
  }
  for (int i = 0; i < formula.outputs; ++i) {
    memory[max_inputs + i].resize(count * types.outputs[i].bytes);
    outputs[i] = chip.output(memory[max_inputs + i].data(), count * types.outputs[i].bytes);
  }

  const Lowered lowered = lower(formula, types, arch);
  const auto tiling = *make_tiling_data<max_inputs>(*plan);
  Simulated simulated;
  simulated.fault = chip.launch(plan->used_cores(),
                                [&] {
                                  AscendC::TPipe pipe;
                                  device::for_each_tile(pipe, tiling, inputs, outputs,
                                                        ProgramStep(lowered.program, elements[0]));
                                })
                        .message;
  for (int i = 0; i < formula.outputs; ++i) {
    std::vector<Bits>& output = simulated.outputs.emplace_back(elements.size());
    for (std::int64_t k = 0; k < count; ++k) {
      std::memcpy(&output[k], outputs[i] + k * types.outputs[i].bytes, types.outputs[i].bytes);
    }
  }
  return simulated;
}

}  // namespace test
