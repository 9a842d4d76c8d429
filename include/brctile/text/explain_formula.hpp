#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "../formula/host.hpp"
#include "../formula/loops.hpp"
#include "explain.hpp"

// A formula's vector calls and buffers.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline std::string place_text(const formula::Program& program, formula::Place place) {
  using formula::Store;
  if (place.store != Store::number) {
    return fmt::format("{}{}",
                       place.store == Store::input      ? "in"
                       : place.store == Store::output   ? "out"
                       : place.store == Store::small    ? "small"
                       : place.store == Store::exported ? "hoisted"
                                                        : "tmp",
                       place.index);
  }
  using formula::Op;
  const formula::Step& step =
      *std::find_if(program.steps, program.steps + program.length, [&](const auto& each) {
        return each.target.store == place.store && each.target.index == place.index;
      });
  if (step.op == Op::real) {
    return fmt::format("{}", step.number.real);
  }
  if (step.op == Op::integer || step.op == Op::scalar || step.op == Op::attribute ||
      step.op == Op::integer_attribute) {
    return fmt::format("{}{}",
                       step.op == Op::integer  ? ""
                       : step.op == Op::scalar ? "in"
                                               : "attribute",
                       step.number.integer);
  }
  return fmt::format("number{}", place.index);
}

inline std::string step_text(const formula::Program& program, const formula::Step& step) {
  const auto type_text = [](formula::Type type) {
    return type == formula::mask ? "mask" : name_of(formula::dtype_for(type));
  };
  if (step.op == formula::Op::first_lane) {
    return fmt::format("  {} = the first element of {}\n", place_text(program, step.target),
                       place_text(program, step.operands[0]));
  }
  const formula::Primitive& primitive = formula::primitive_of[step.op];
  const bool has_number = step.operands[1].store == formula::Store::number;
  if (has_number && step.type == formula::mask) {
    const std::string target = place_text(program, step.target);
    const std::string source = place_text(program, step.operands[0]);
    return fmt::format("  {0} is filled with {1} if {2} is {1}{3}\n", target,
                       step.op == formula::Op::bit_or, place_text(program, step.operands[1]),
                       target == source ? "" : ", and else copied from " + source);
  }
  std::string text = fmt::format("  {} = {}(", place_text(program, step.target),
                                 has_number ? primitive.call_with_number : primitive.call);
  for (const formula::Place& operand : step.operands) {
    text += operand.store == formula::Store::none
                ? ""
                : (&operand == step.operands ? "" : ", ") + place_text(program, operand);
  }
  text += fmt::format("{}{}), {}", *primitive.mode != '\0' ? ", " : "", primitive.mode,
                      type_text(step.type));
  return text + (std::string_view(primitive.call) == "Cast"
                     ? fmt::format(" to {}\n", type_text(step.result))
                     : "\n");
}

/// A result of a section that is not hoisted lies in an ordinary buffer.
inline formula::Step with_real_places(formula::Step step, const formula::Exports& exports,
                                      BitSet hoisted) {
  for (const int input : Members(~hoisted & first_bits(max_inputs))) {
    const formula::Section section = exports.sections[input];
    for (formula::Place* place :
         {&step.target, step.operands, step.operands + 1, step.operands + 2}) {
      if (place->store == formula::Store::exported && place->index >= section.first_export &&
          place->index < section.first_export + section.results) {
        *place = exports.places[place->index];
      }
    }
  }
  return step;
}

/// The vector calls among the steps from `first` to before `end` that one of `sections` needs.
inline std::string calls_text(const formula::Program& program, int first, int end,
                              std::uint32_t sections, BitSet hoisted) {
  std::string text;
  bool waits = false;
  for (const int position : starting_at(first, end)) {
    const formula::Step step = with_real_places(program.steps[position], program.exports, hoisted);
    waits = waits || step.waits;
    if ((step.sections & sections) != 0 &&
        (formula::is_vector(step.target) || step.op == formula::Op::first_lane)) {
      text += (waits && !text.empty() ? "  PipeBarrier\n" : "") + step_text(program, step);
      waits = false;
    }
  }
  return text;
}

/// The calls for each tile come last. They need no heading if there are no others.
inline std::string program_text(const formula::Program& program, BitSet hoisted = 0) {
  const std::string once = calls_text(program, 0, program.tile_start, formula::main_section, 0);
  std::string text = once.empty() ? "" : " Once for each core\n" + once;
  for (const int input : Members(hoisted)) {
    text += fmt::format(" Before in{} is broadcast\n", input) +
            calls_text(program, program.tile_start, program.length, only(input), hoisted);
  }
  text += (text.empty() ? "" : " For each tile\n") +
          calls_text(program, program.tile_start, program.length, ~hoisted, hoisted);
  for (const int i : below(program.temporaries)) {
    text += fmt::format("  tmp{} has {} B for each element\n", i, program.temporary_bytes[i]);
  }
  return text + (program.temporaries == 0 ? "  It needs no temporary\n" : "") +
         (program.reserved_bytes != 0
              ? fmt::format("  {} B of UB are left free for Select\n", program.reserved_bytes)
              : "");
}

inline formula::Program program_of(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  const auto& graph = *static_cast<const formula::Written*>(signature.formula);
  return formula::lower(graph, formula::element_types(graph, types_of(plan)), plan.soc.arch)
      .program;
}

inline std::string explain_formula(const Plan& plan) {
  return plan.internal.signature.formula == nullptr
             ? ""
             : "Formula: its vector calls\n" +
                   program_text(program_of(plan), task_of(plan).hoisted);
}

/// `Measures::vector_cycles`, if the kernel is built with register loops.
inline double vector_cycles_with_loops(const Plan& plan) {
  Task task = task_of(plan);
  task.step_cycles = formula::cycles_with_loops(program_of(plan), task.hoisted);
  return measures_of(plan, task).vector_cycles;
}

inline std::string bound_text(double vector_cycles, double memory_cycles) {
  return vector_cycles > memory_cycles
             ? fmt::format("the vector unit is the limit, at {:.2f} times the cycles of memory",
                           vector_cycles / memory_cycles)
             : fmt::format("memory is the limit, and the vector unit is busy for {:.0f}% of it",
                           100 * vector_cycles / memory_cycles);
}

inline std::string explain_cycles(const Plan& plan) {
  const Measures measures = measure(plan);
  const double memory = measures.memory_cycles;
  const std::string start = fmt::format("For 64 elements, memory takes {:.1f} cycles", memory);
  if (plan.internal.signature.formula == nullptr) {
    return start + fmt::format(
                       ". The loads and stores take {:.1f} vector cycles, and the compute "
                       "step adds its own",
                       measures.vector_cycles);
  }
  std::string text = start + fmt::format(" and the vector unit {:.1f}: {}", measures.vector_cycles,
                                         bound_text(measures.vector_cycles, memory));
  if (const double looped = chip_of(plan.soc.arch).has_3510_calls ? vector_cycles_with_loops(plan)
                                                                  : measures.vector_cycles;
      looped < measures.vector_cycles) {
    text += fmt::format(". With register loops it takes {:.1f}: {}", looped,
                        bound_text(looped, memory));
  }
  return text;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
