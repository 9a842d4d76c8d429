#include "launch_program.hpp"

#include <brctile/brctile.hpp>
#include <brctile/check/verify/probe.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <iterator>
#include <vector>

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
  } else if constexpr (Which == Op::odd_cast) {
    kernel::vector_step<Which, float, half, false, false>(*job.at, {});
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

/// What a vector function has when it runs one call.
struct RegisterJob {
  const RegisterStep& step;
  kernel::Words* words;
  kernel::reg::MaskReg* masks;
  kernel::reg::MaskReg& active;
  Number number;

  template <bool IsMask>
  [[nodiscard]] auto& at(int index) const {
    if constexpr (IsMask) {
      return masks[index];
    } else {
      return words[index];
    }
  }
};

template <Op Which, std::size_t Index>
void run_typed(const RegisterJob& job) {
  using T = Element<Index>;
  constexpr Type type = all_types[Index];
  constexpr bool is_mask = type == mask;
  [[maybe_unused]] constexpr bool is_shift = Which == Op::shift_left || Which == Op::shift_right;
  [[maybe_unused]] const std::uint8_t* from = job.step.operands;
  constexpr bool gives_mask = is_mask || kernel::is_comparison<Which>;
  [[maybe_unused]] auto& target = job.at<gives_mask>(job.step.target);
  if constexpr (type.bytes > 4 ||
                is_float8(type)) {  // NOLINT(bugprone-branch-clone): by the types.
    return;
  } else if constexpr (Which == Op::exact_cast || Which == Op::rounding_cast) {
    with_type(job.step.result, [&](auto to) {
      constexpr Type result = all_types[decltype(to)::value];
      if constexpr (target_3510.cast(all_types[Index], result) == Which && result.bytes <= 4 &&
                    !is_float8(result) && result != all_types[Index]) {
        kernel::register_call<Which, T, Element<decltype(to)::value>>(
            target, job.words[from[0]], job.words[from[1]], job.active);
      }
    });
  } else if constexpr (Which == Op::odd_cast) {
    kernel::register_call<Which, float, half>(job.words[job.step.target], job.words[from[0]],
                                              job.words[from[1]], job.active);
  } else if constexpr (!target_3510.has(Which, type) || *primitive_of[Which].call == '\0' ||
                       Which == Op::quotient || Which == Op::away_cast) {
    return;
  } else if (job.step.with_number) {
    if constexpr (is_mask && Which == Op::duplicate) {
      kernel::register_call<Which>(target, target, job.number.integer != 0 ? turn_elems : 0,
                                   job.active);
    } else if constexpr (has_scalar_form(Which, type)) {
      kernel::register_call<Which>(target, job.words[from[0]], kernel::as_element<T>(job.number),
                                   job.active);
    }
  } else if constexpr (!is_shift && Which != Op::duplicate) {
    kernel::register_call<Which, T, T>(target, job.at<is_mask>(from[0]), job.at<is_mask>(from[1]),
                                       Which == Op::where ? job.masks[from[2]] : job.active);
  }
}

template <Op Which, class AnyJob>
void run_op(const AnyJob& job) {
  if constexpr (!is_reduction(Which)) {
    if (job.step.op == Which) {
      with_type(job.step.type, [&](auto index) { run_typed<Which, decltype(index)::value>(job); });
    }
  }
}

template <class AnyJob, std::size_t... Row>
void run_any(const AnyJob& job, std::index_sequence<Row...> /*rows*/) {
  (run_op<primitives[Row].op>(job), ...);
}

constexpr auto all_rows = std::make_index_sequence<std::size(primitives)>{};

using kernel::Frame;

const kernel::Local<std::uint8_t>* buffer_of(const Frame& frame, Place place) {
  if (place.result != 0 && detail::contains(frame.hoisted, input_of_result(place.result))) {
    return frame.results + place.result;
  }
  const int index = place.index;
  switch (place.store) {
    case Store::input:
      return &frame.state.feeds[index].tile;
    case Store::output:
      return &frame.state.outlets[index].tile;
    case Store::temporary:
      return frame.temporaries + index;
    case Store::small:
      return frame.small_buffers + index;
    case Store::staged:
      return frame.staged;
    case Store::partial:
      return frame.rows().scratch;
    default:
      return nullptr;
  }
}

Number* number_of(const Frame& frame, Place place) {
  return frame.numbers + (place.store == Store::number ? place.index : 0);
}

/// Calls `visit` with a reduction as a constant.
template <class Visit>
void with_reduction(Op op, Visit visit) {
  if (op == Op::row_sum) {
    visit(std::integral_constant<Op, Op::row_sum>{});
  } else if (op == Op::row_max) {
    visit(std::integral_constant<Op, Op::row_max>{});
  } else if (op == Op::row_min) {
    visit(std::integral_constant<Op, Op::row_min>{});
  }
}

/// A turn of a loop over rows of `turns` turns.
struct Turn {
  std::uint32_t row;
  std::uint32_t turn;
  std::uint32_t turns;
};

template <class T>
T* address_of(const Frame& frame, Place place) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the vendor's way to an address.
  return reinterpret_cast<T*>(buffer_of(frame, place)->GetPhyAddr());
}

void run_register_step(const Frame& frame, const RegisterLoop& loop, RegisterJob job, Turn at) {
  const RegisterStep& step = job.step;
  const Place place = step.parameter < 0 ? Place{} : loop.parameters[step.parameter].place;
  if (step.action == Action::call) {
    job.number = step.parameter < 0 ? step.literal : *number_of(frame, place);
    return run_any(job, all_rows);
  }
  const std::uint32_t partial = at.row * detail::round_up(at.turns, 8) + at.turn;
  const std::uint32_t first = (at.row * at.turns + at.turn) * turn_elems;
  if (step.action == Action::load_spread) {
    return kernel::load_spread(job.words[step.target],
                               address_of<std::uint32_t>(frame, place) + at.row);
  }
  if (step.action == Action::reduce) {
    return with_reduction(step.op, [&](auto op) {
      kernel::reduce_lanes<decltype(op)::value>(address_of<std::uint32_t>(frame, place) + partial,
                                                job.words[step.target], job.words[step.operands[0]],
                                                job.active);
    });
  }
  detail::with_unsigned(step.type.bytes, [&](auto lane) {
    if constexpr (sizeof lane <= 4) {
      auto* address = address_of<decltype(lane)>(frame, place);
      step.action == Action::load
          ? kernel::load_lanes(job.words[step.target], address + first)
          : kernel::store_lanes(address + first, job.words[step.target], job.active);
    }
  });
}

void run_loop(const Frame& frame, const RegisterLoop& loop) {
  __VEC_SCOPE__ {
    kernel::Words words[RegisterLoop::max_registers];
    kernel::reg::MaskReg masks[RegisterLoop::max_masks];
    kernel::reg::MaskReg active;
    for (int i = 0; i < loop.set_up_count; ++i) {
      run_register_step(frame, loop, {loop.set_up[i], words, masks, active, {}}, {});
    }
    const kernel::LoopExtent extent = kernel::extent_of(frame, loop.is_per_row, loop.goes_by_rows);
    for (Turn at{0, 0, extent.turns}; at.row < extent.rows; ++at.row) {
      at.turn = 0;
      for (std::uint32_t left = extent.count; left != 0; ++at.turn) {
        active = kernel::reg::UpdateMask<float>(left);
        for (int i = 0; i < loop.turn_count; ++i) {
          run_register_step(frame, loop, {loop.turn[i], words, masks, active, {}}, at);
        }
      }
    }
  }
}

template <Op Which, Op... Others>
void run_row_step(const kernel::RowFrame& rows, const Step& step, const kernel::Operands& at) {
  if (step.op == Which) {
    (step.spread == 1 ? kernel::row_step<Which, 1> : kernel::row_step<Which, 0>)(rows, at,
                                                                                 step.target.index);
  } else if constexpr (sizeof...(Others) != 0) {
    run_row_step<Others...>(rows, step, at);
  }
}

/// The most that any program needs.
struct Sizes {
  static constexpr int attributes = 0;
  static constexpr bool has_rows = true;
  static constexpr int registers = max_nodes;
  static constexpr int temporaries = max_temporaries;
  static constexpr int small_buffers = max_temporaries;
  static constexpr int last_result = max_inputs * max_results;
};

/// Does at run time what the kernel's `ChipProgram` unrolls at compile time.
class Interpreter {
 public:
  void load(const Program& program, const ProgramLaunch& launch) {
    program_ = &program;
    launch_ = &launch;
  }

  [[nodiscard]] Buffers buffers() const { return *program_; }
  [[nodiscard]] LongRows long_rows() const { return *program_; }
  [[nodiscard]] Stage input_stage(std::uint32_t input) const {
    return stage_of(*program_, Level::input, input);
  }

  template <Level Wanted>
  void run(const Frame& frame, std::uint32_t input) const {
    const Stage stage = stage_of(*program_, Wanted, input);
    if (!launch_->with_loops || stage.level != Level::element) {
      return run_calls(frame, stage, stage.first, stage.end);
    }
    for (int first = stage.first; first < stage.end;) {
      const Segment segment = segment_from(*program_, first, frame.hoisted != 0);
      if (!segment.is_loop) {
        run_calls(frame, stage, first, segment.end);
      } else if (!is_spared(segment.spared_by, frame.hoisted) &&
                 !frame.skips(segment.idle_passes)) {
        run_loop(frame, segment.loop);
        if (!frame.skips(segment.reduction.idle_passes)) {
          with_reduction(segment.reduction.op, [&](auto op) {
            kernel::finish_reduction<decltype(op)::value>(frame, segment.reduction.target.index);
          });
        }
      }
      first = segment.end;
    }
  }

 private:
  void run_calls(const Frame& frame, const Stage& stage, int first, int end) const {
    while (first < end) {
      const StepGroup group = program_->group_from(stage, first, end);
      for (int i = 0; i < group.length; ++i) {
        run_step(frame, group.steps[i]);
      }
      first = group.end;
    }
  }

  void run_step(const Frame& frame, const Step& step) const {
    const Place* from = step.operands;
    Job job{step,
            nullptr,
            {number_of(frame, from[0]), number_of(frame, from[1]), number_of(frame, from[2])},
            number_of(frame, step.target)};
    if (step.target.store == Store::number) {
      return work_out_number(frame, job);
    }
    if (step.waits) {
      kernel::finish_vector_calls();
    }
    if (!is_spared(step.spared_by, frame.hoisted) && !frame.skips(step.idle_passes)) {
      const kernel::Operands at{
          frame.count_for(step.target.store, step.is_per_row),
          *buffer_of(frame, step.target),
          {buffer_of(frame, from[0]), buffer_of(frame, from[1]), buffer_of(frame, from[2])}};
      job.at = &at;
      if (is_row_step(step.op, step.spread)) {
        run_row_step<Op::row_sum, Op::row_max, Op::row_min, Op::spread, Op::copy, Op::add,
                     Op::subtract, Op::multiply, Op::divide, Op::maximum, Op::minimum>(frame.rows(),
                                                                                       step, at);
      } else {
        run_any(job, all_rows);
      }
    }
  }

  void work_out_number(const Frame& frame, const Job& job) const {
    const Step& step = job.step;
    if (step.op == Op::real || step.op == Op::integer) {
      *job.target = step.number;
    } else if (step.op == Op::scalar || step.op == Op::first_lane) {
      with_type(step.type, [&](auto index) {
        using T = Element<decltype(index)::value>;
        constexpr bool is_mask = all_types[decltype(index)::value] == mask;
        *job.target = step.op == Op::scalar
                          ? kernel::as_number(
                                kernel::from_bits<T>(frame.state.feeds[step.number.integer].value))
                          : kernel::first_lane<T, is_mask>(*buffer_of(frame, step.operands[0]));
      });
    } else if (step.op == Op::row_length) {
      *job.target = frame.row_length();
    } else if (step.op == Op::attribute || step.op == Op::integer_attribute) {
      const detail::Exact given = launch_->attributes[step.number.integer];
      *job.target = {static_cast<float>(given),
                     static_cast<std::int64_t>(detail::low_bits_of(given))};
    } else {
      run_any(job, all_rows);
    }
  }

  const Program* program_ = nullptr;
  const ProgramLaunch* launch_ = nullptr;
};

}  // namespace

sim::Report launch_program(sim::Device& chip, const Plan& plan, const ProgramLaunch& launch) {
  const auto& graph = *static_cast<const Written*>(plan.internal.signature.formula);
  const auto lowered = lower(graph, element_types(graph, detail::types_of(plan)), plan.soc.arch);
  const auto tiling = *make_view_tiling_data<max_inputs, max_outputs>(plan);
  return chip.launch(plan.used_cores(), [&] {
    if (AscendC::GetBlockIdx() >= launch.cores) {
      return;
    }
    AscendC::TPipe pipe;
    kernel::StageRunner<Interpreter, Sizes> step;
    step.load(lowered.program, launch);
    device::for_each_tile(pipe, tiling, launch.inputs, launch.outputs, step);
  });
}

}  // namespace test
