#pragma once

#include <cstdint>

#include "../base/step_needs.hpp"
#include "loops.hpp"
#include "lower.hpp"

// Lists a program's vector calls and buffers, for `explain`.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

class Listing {
 public:
  Listing(const Program& program, BitSet hoisted, const TextSink& sink)
      : program_(program), hoisted_(hoisted), sink_(sink) {}

  void run() {
    for (const int i : below(program_.stage_count)) {
      const Stage& stage = program_.stages[i];
      if (stage.level != Level::input || contains(hoisted_, stage.input)) {
        list_stage(stage);
      }
    }
    for (const int i : below(program_.temporaries)) {
      *this << "  tmp" << i << " has " << program_.temporary_bytes[i] << " B for each element\n";
    }
    if (program_.temporaries == 0) {
      *this << "  It needs no temporary\n";
    }
    if (program_.reserved_bytes != 0) {
      *this << "  " << program_.reserved_bytes << " B of UB are left free for Select\n";
    }
  }

 private:
  /// Steps on the scalar unit are not listed.
  void list_stage(const Stage& stage) {
    bool is_first = true;
    bool waits = false;
    for (int first = stage.first; first < stage.end;) {
      const StepGroup group = program_.group_from(stage, first, stage.end);
      for (const int i : below(group.length)) {
        const Step& step = group.steps[i];
        waits = waits || step.waits;
        if ((is_vector(step.target) || step.op == Op::first_lane) &&
            !is_spared(step.spared_by, hoisted_)) {
          if (is_first) {
            list_heading(stage);
          } else if (waits) {
            *this << "  PipeBarrier\n";
          }
          list_step(step);
          is_first = waits = false;
        }
      }
      first = group.end;
    }
  }

  /// The calls for each tile come last. They need no heading if there are no others.
  void list_heading(const Stage& stage) {
    if (stage.level == Level::launch) {
      *this << " Once for each core\n";
    } else if (stage.level == Level::input) {
      *this << " Before in" << stage.input << " is broadcast\n";
    } else if (has_heading_) {
      *this << " For each tile\n";
    }
    has_heading_ = true;
  }

  void list_step(const Step& step) {
    *this << "  " << step.target;
    if (step.op == Op::first_lane) {
      *this << " = the first element of " << step.operands[0];
    } else if (step.type == mask && step.operands[1].store == Store::number) {
      const char* truth = step.op == Op::bit_or ? "true" : "false";
      *this << " is filled with " << truth << " if " << step.operands[1] << " is " << truth;
      if (!is_same_place(step.target, step.operands[0])) {
        *this << ", and else copied from " << step.operands[0];
      }
    } else {
      list_call(step);
    }
    *this << "\n";
  }

  void list_call(const Step& step) {
    const Primitive& primitive = primitive_of[step.op];
    const bool has_number = step.operands[1].store == Store::number;
    *this << " = " << (has_number ? primitive.call_with_number : primitive.call);
    const char* separator = "(";
    for (const Place operand : step.operands) {
      if (operand.store != Store::none) {
        *this << separator << operand;
        separator = ", ";
      }
    }
    if (*primitive.mode != '\0') {
      *this << ", " << primitive.mode;
    }
    *this << "), " << step.type;
    if (is_cast(step.op)) {
      *this << " to " << step.result;
    }
    if (step.is_per_row) {
      *this << ", for each row";
    }
  }

  Listing& operator<<(const char* words) {
    sink_.add_words(sink_.text, words);
    return *this;
  }

  Listing& operator<<(std::int64_t integer) {
    sink_.add_integer(sink_.text, integer);
    return *this;
  }

  Listing& operator<<(Type type) {
    return *this << (type == mask ? "mask" : name_of(dtype_for(type)));
  }

  Listing& operator<<(Place place) {
    if (const int input = input_of_result(place.result);
        place.result != 0 && contains(hoisted_, input)) {
      return *this << "in" << input << ".result" << place.result - result_number(input, 0);
    }
    if (place.store != Store::number) {
      const char* name = place.store == Store::output      ? "out"
                         : place.store == Store::small     ? "small"
                         : place.store == Store::temporary ? "tmp"
                                                           : "in";
      return *this << name << place.index;
    }
    const Step maker = program_.maker_of(place);
    switch (maker.op) {
      case Op::real:
        sink_.add_real(sink_.text, maker.number.real);
        return *this;
      case Op::integer:
        return *this << maker.number.integer;
      case Op::scalar:
        return *this << "in" << maker.number.integer;
      case Op::attribute:
      case Op::integer_attribute:
        return *this << "attribute" << maker.number.integer;
      case Op::row_length:
        return *this << "the row's length";
      default:
        return *this << "number" << place.index;
    }
  }

  const Program& program_;
  BitSet hoisted_;
  const TextSink& sink_;
  bool has_heading_ = false;
};

/// `explain` calls this through a `ListFormula` pointer. A plan keeps no steps, so this lowers the
/// formula again. It is a template, so that a kernel does not compile it.
template <int Capacity = max_nodes>
Cycles list_formula(const void* formula, const CallTypes& call, BitSet hoisted,
                    const TextSink& sink) {
  const Written& graph = *static_cast<const Written*>(formula);
  const auto lowered = lower<Capacity>(graph, element_types(graph, call), call.arch);
  Listing(lowered.program, hoisted, sink).run();
  if (!chip_of(call.arch).has_3510_calls) {
    return {};
  }
  return cycles_with_loops(lowered.program, hoisted);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
