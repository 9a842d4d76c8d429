#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "../formula/host.hpp"
#include "formatters.hpp"

// A formula's vector calls and buffers.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline std::string place_text(const formula::Program& program, formula::Place place) {
  if (place.store != formula::Store::number) {
    return fmt::format("{}{}",
                       place.store == formula::Store::input    ? "in"
                       : place.store == formula::Store::output ? "out"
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

inline std::string program_text(const formula::Program& program) {
  std::string text;
  for (const int position : below(program.length)) {
    const formula::Step& step = program.steps[position];
    text += step.target.store == formula::Store::number
                ? ""
                : (step.waits ? "  PipeBarrier\n" : "") + step_text(program, step);
  }
  for (const int i : below(program.temporaries)) {
    text += fmt::format("  tmp{} has {} B for each element\n", i, program.temporary_bytes[i]);
  }
  return text + (program.temporaries == 0 ? "  It needs no temporary\n" : "") +
         (program.reserved_bytes != 0
              ? fmt::format("  {} B of UB are left free for Select\n", program.reserved_bytes)
              : "");
}

inline std::string explain_formula(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  if (signature.formula == nullptr) {
    return "";
  }
  const formula::ElementTypes types = formula::types_in(*signature.formula, signature, false);
  return "Formula: the vector calls for each tile\n" +
         program_text(formula::lower(*signature.formula, types, plan.soc.arch).program);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
