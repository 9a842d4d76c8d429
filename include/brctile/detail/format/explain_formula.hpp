#pragma once

#include <string>

#include "../../formula/host.hpp"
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
  for (const int position : below(program.length)) {
    const formula::Step& step = program.steps[program.order[position]];
    if (step.target.store == place.store && step.target.index == place.index &&
        step.call >= formula::Call::literal) {
      const formula::Number& literal =
          program.literals[step.call == formula::Call::literal ? step.mode : 0];
      return step.call == formula::Call::scalar_input ? fmt::format("in{}", step.mode)
             : step.call == formula::Call::attribute  ? fmt::format("attribute{}", step.mode)
             : literal.integer != 0                   ? fmt::format("{}", literal.integer)
                                                      : fmt::format("{}", literal.real);
    }
  }
  return fmt::format("number{}", place.index);
}

inline std::string step_text(const formula::Program& program, const formula::Step& step) {
  constexpr const char* comparisons[] = {"LT", "GT", "EQ", "LE", "GE", "NE"};
  constexpr const char* roundings[] = {"CAST_NONE", "CAST_RINT",  "CAST_FLOOR",
                                       "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC"};
  const auto type_text = [](formula::Type type) {
    return type == formula::mask ? "mask" : name_of(formula::dtype_for(type));
  };
  const formula::CallRow row = formula::row_of(step.call);
  std::string text = fmt::format(
      "  {} = {}(", place_text(program, step.target),
      step.operands[1].store == formula::Store::number ? row.name_with_number : row.name);
  for (const formula::Place& operand : step.operands) {
    text += operand.store == formula::Store::none
                ? ""
                : (&operand == step.operands ? "" : ", ") + place_text(program, operand);
  }
  if (step.call == formula::Call::cast) {
    return text + fmt::format(", {}), {} to {}\n", roundings[step.mode], type_text(step.type),
                              type_text(step.result));
  }
  return text +
         (step.call == formula::Call::compare ? fmt::format(", {}", comparisons[step.mode]) : "") +
         fmt::format("), {}\n", type_text(step.type));
}

inline std::string explain_formula(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  if (signature.formula == nullptr) {
    return "";
  }
  const formula::Program program = formula::lower(
      *signature.formula, formula::types_in(*signature.formula, signature, false), plan.soc.arch);
  std::string text = "Formula: the vector calls for each tile\n";
  for (const int position : below(program.length)) {
    const formula::Step& step = program.steps[program.order[position]];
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

}  // namespace detail
BRCTILE_END_NAMESPACE
