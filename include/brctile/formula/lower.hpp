#pragma once

#include <cstdint>

#include "operations.hpp"
#include "schedule.hpp"

// From a formula's graph and its types to a program for one chip. The host runs this to size UB,
// and the kernel runs it at compile time.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

struct ElementTypes {
  Type inputs[max_inputs]{};
  Type outputs[max_outputs]{};  ///< Of kind `other` where the formula's own type is wanted.
};

constexpr Operand leaf(Builder& builder, const Node& node, const ElementTypes& types) {
  const auto index = static_cast<int>(node.number.integer);
  if (node.op == Op::real || node.op == Op::attribute) {
    return Operand{{float32, Weight::literal},
                   node.op == Op::real ? builder.literal(node.number, float32)
                                       : builder.number_from(Call::attribute, index, float32)};
  }
  if (node.op == Op::integer || node.op == Op::integer_attribute) {
    const Type type = node.op == Op::integer && node.number.integer == index ? int32 : int64;
    return Operand{{type, Weight::literal},
                   node.op == Op::integer ? builder.literal(node.number, type)
                                          : builder.number_from(Call::attribute, index, type)};
  }
  const Type type = types.inputs[index];
  const Type stored = type == boolean ? uint8 : type;
  const Term term =
      node.op == Op::scalar
          ? builder.number_from(Call::scalar_input, index, stored)
          : Term{Place{Store::input, static_cast<std::uint8_t>(index)}, stored, stored};
  return Operand{{type}, type == boolean ? convert(Lane{&builder, term}, mask).term : term};
}

constexpr Type own_type(Nominal nominal) {
  if (is_float(nominal.type) || nominal.weight == Weight::tensor) {
    return nominal.type;
  }
  return nominal.weight == Weight::count ? boolean : int64;
}

/// A node as an output of `type`, rounded once.
constexpr Term output_term(Builder& builder, const Graph& graph, const Operand* operands, int index,
                           Type type) {
  const Node& node = graph.nodes.items[index];
  const Lane value{&builder, operands[index].term};
  if (type == boolean) {
    return builder.as_vector(convert(convert(value, mask), uint8).term);
  }
  if (is_float(type) && is_float(operands[index].nominal.type) && node.op >= Op::add &&
      node.op <= Op::multiply && !value.term.is_number()) {
    // One sum or product of 16-bit floats has the same bits if it is computed in 16 bits.
    const Lane a = value.with(operands[node.operands[0]].term);
    const Lane b = value.with(operands[node.operands[1]].term);
    if (type != float32 &&
        float_type_for(builder, arithmetic_call(node.op), a.term, b.term) == type) {
      return convert(a, type).call(arithmetic_call(node.op), convert(b, type)).term;
    }
  }
  const bool rounds = is_float(type) && type != value.term.held && value.term.is_number();
  return builder.as_vector(
      convert(rounds ? value.with(builder.as_vector(convert(value, float32).term)) : value, type)
          .term);
}

constexpr bool selects_in_ub(const Program& program) {
  for (const int position : below(program.length)) {
    const Step& step = program.steps[program.order[position]];
    if (step.call == Call::select && step.target.store != Store::number) {
      return true;
    }
  }
  return false;
}

constexpr Program lower(const Graph& graph, const ElementTypes& types, Arch arch) {
  Program program;
  Builder builder(program, arch);
  Operand operands[max_nodes]{};
  for (const int i : below(graph.nodes.count)) {
    const Node& node = graph.nodes.items[i];
    if (graph.used[i] && node.arity == 0) {
      operands[i] = leaf(builder, node, types);
    } else if (graph.used[i] && program.error.ok()) {  // `where` has its condition first.
      const std::uint8_t* last = node.operands + node.arity - 1;
      operands[i] =
          Operation(builder, node.op, operands[node.arity == 1 ? *last : last[-1]], operands[*last])
              .lower(operands[node.operands[0]]);
    }
  }
  Scheduler scheduler(program);
  for (int i = 0; i < graph.outputs && program.error.ok(); ++i) {
    const Nominal nominal = operands[graph.results[i]].nominal;
    program.outputs[i] =
        types.outputs[i].kind != Kind::other ? types.outputs[i] : own_type(nominal);
    builder.start(Op::none, program.outputs[i]);
    Term result = output_term(builder, graph, operands, graph.results[i], program.outputs[i]);
    if (result.place.store == Store::input || scheduler.is_output(result.place)) {
      result = builder.emit(Call::copy, i, result.held, Store::unplaced, result);
    }
    scheduler.add_output(result.place, i);
  }
  // DAV_3510 orders dependent vector calls by itself.
  if (program.error.ok() && !scheduler.place_all(!builder.like_3510())) {
    builder.fail_for_size("temporaries", max_temporaries);
  }
  program.reserved_bytes =
      !builder.like_3510() && selects_in_ub(program) ? select_reserve_bytes : 0;
  program.length = program.error.ok() ? program.length : 0;
  return program;
}

/// What the tiling data carries, so that a kernel can tell that it was planned for. It is never 0.
constexpr std::uint16_t hash_of(const Graph& graph, const Type* inputs, const Type* outputs) {
  std::uint64_t hash = graph.hash;
  for (const int i : below(graph.inputs)) {
    hash = mixed(hash, set_of(inputs[i]));
  }
  for (const int i : below(graph.outputs)) {
    hash = mixed(hash, set_of(outputs[i]));
  }
  return static_cast<std::uint16_t>(hash % 0xFFFF + 1);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
