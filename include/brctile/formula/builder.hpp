#pragma once

#include <cstdint>

#include "../detail/ranges.hpp"
#include "../error.hpp"
#include "calls.hpp"
#include "graph.hpp"

// Collects a formula's steps for one chip. It shares equal steps, keeps numbers on the scalar unit,
// and uses a call's scalar form where the chip has one.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

struct Program {
  Step steps[max_steps]{};  ///< As they were made; some may be unused.
  Number literals[max_literals]{};
  std::uint8_t order[max_steps]{};  ///< The steps that run.
  int length = 0;
  int registers = 0;  ///< Numbered from 1.
  int temporaries = 0;
  std::uint8_t temporary_bytes[max_temporaries]{};  ///< For each element.
  Type outputs[max_outputs]{};
  std::int32_t reserved_bytes = 0;
  Error error{};
};

/// A computed value. It has no buffer yet: `place` names the step that makes it, or an input.
struct Term {
  Place place{};
  Type held{};  ///< What its bits are.
  /// A type that holds its value exactly. It is narrower than `held` for a widened integer.
  Type range{};

  [[nodiscard]] constexpr bool is_number() const { return place.store == Store::number; }
};

/// The same bits as another type of the same size.
constexpr Term viewed(Term term, Type type) { return Term{term.place, type, type}; }

class Builder {
 public:
  constexpr Builder(Program& program, Arch arch)
      : program_(program), arch_(arch), like_3510_(chip_of(arch).has_3510_calls) {}

  [[nodiscard]] constexpr bool like_3510() const { return like_3510_; }
  [[nodiscard]] constexpr bool has(Call call, Type type) const {
    return (forms_of(call).tensors & set_of(type)) != 0;
  }
  [[nodiscard]] constexpr bool has_with_number(Call call, Type type) const {
    return (forms_of(call).with_number & set_of(type)) != 0;
  }

  /// Says what later errors are about.
  constexpr void start(Op op, Type type) {
    op_ = op;
    type_ = type;
  }

  /// Keeps the first error. Lowering goes on, and its result is not used.
  constexpr Term fail(Errc code) {
    if (program_.error.ok()) {
      program_.error = refuse(code, static_cast<int>(dtype_for(type_)), static_cast<int>(arch_));
      program_.error.operation = op_name(op_);
    }
    return Term{Place{Store::input, 0}, float32, float32};
  }

  constexpr void fail_for_size(const char* what, int limit) {
    if (program_.error.ok()) {
      program_.error = refuse(Errc::formula_too_large, limit + 1, limit);
      program_.error.operation = what;
    }
  }

  constexpr Term literal(Number number, Type type) {
    int index = 0;
    while (index < literal_count_ && !same_number(program_.literals[index], number)) {
      ++index;
    }
    if (index == max_literals) {
      fail_for_size("literals", max_literals);
      return number_from(Call::literal, 0, type);
    }
    program_.literals[index] = number;
    literal_count_ += index == literal_count_ ? 1 : 0;
    return viewed(number_from(Call::literal, index, int64), type);
  }

  constexpr Term constant(double value, Type type) {
    return literal(is_float(type) ? Number{static_cast<float>(value), 0}
                                  : Number{0, static_cast<std::int64_t>(value)},
                   type);
  }

  /// Null if the term is not a literal.
  [[nodiscard]] constexpr const Number* literal_of(const Term& term) const {
    const Step& step = program_.steps[term.place.index];
    return term.is_number() && step.call == Call::literal ? &program_.literals[step.mode] : nullptr;
  }

  constexpr Term number_from(Call source, int index, Type type) {
    return add(Step{source, static_cast<std::uint8_t>(index), type, type}, Store::number);
  }

  /// A number becomes a tile that is filled with it.
  constexpr Term as_vector(Term term) {
    return term.is_number() ? Term{emit(Call::duplicate, 0, term.held, Store::unplaced, term).place,
                                   term.held, term.range}
                            : term;
  }

  /// One call on operands of one type. `result` is the type that it gives.
  constexpr Term apply(Call call, int mode, Type result, Term a, Term b = {}, Term selector = {}) {
    const bool all_numbers =
        a.is_number() && is_number_or_absent(b) && is_number_or_absent(selector);
    if (all_numbers && runs_on_scalar_unit(call, a.held)) {
      return emit(call, mode, result, Store::number, a, b, selector);
    }
    if (call == Call::sub && b.is_number()) {  // x - c is x + (-c), exactly.
      return apply(Call::add, 0, result, a, apply(Call::mul, 0, b.held, b, constant(-1, b.held)));
    }
    if (a.is_number() && commutes(call)) {
      return apply(call, call == Call::compare ? mirrored(mode) : mode, result, b, a);
    }
    // DAV_2201 compares int32 for equality only, which the table cannot say.
    if (!has(call, a.held) && !(call == Call::compare && mode == equal && a.held == int32)) {
      return fail(Errc::formula_unsupported);
    }
    const Term first = as_vector(a);
    const Term second = has_with_number(call, a.held) ? b : as_vector(b);
    return emit(call, mode, result, Store::unplaced, first, second, as_vector(selector));
  }

  constexpr Term apply(Call call, Term a, Term b = {}) { return apply(call, 0, a.held, a, b); }

  /// Adds a step as it is.
  constexpr Term emit(Call call, int mode, Type result, Store store, Term a, Term b = {},
                      Term selector = {}) {
    return add(Step{call,
                    static_cast<std::uint8_t>(mode),
                    a.held,
                    result,
                    {},
                    {a.place, b.place, selector.place}},
               store);
  }

 private:
  [[nodiscard]] constexpr Forms forms_of(Call call) const {
    return like_3510_ ? row_of(call).on_3510 : row_of(call).on_2201;
  }

  static constexpr bool is_number_or_absent(const Term& term) {
    return term.is_number() || term.place.store == Store::none;
  }
  static constexpr bool runs_on_scalar_unit(Call call, Type type) {
    return call < Call::cast && (call != Call::div || is_float(type));
  }
  static constexpr bool commutes(Call call) {
    return call == Call::add || call == Call::mul || call == Call::max || call == Call::min ||
           call == Call::compare;
  }

  static constexpr int mirrored(int comparison) {
    constexpr int mirrors[] = {greater, less, equal, greater_equal, less_equal, not_equal};
    return mirrors[comparison];
  }

  static constexpr bool same_step(const Step& a, const Step& b) {
    bool same = a.call == b.call;  // One field at a time, as in `same_node`.
    same = same && a.mode == b.mode;
    same = same && a.type == b.type && a.result == b.result;
    for (unsigned i = 0; same && i < 3; ++i) {
      same = a.operands[i].store == b.operands[i].store;
      same = same && a.operands[i].index == b.operands[i].index;
    }
    return same;
  }

  constexpr Term add(Step step, Store store) {
    unsigned index = 0;
    while (index < count_ &&
           (program_.steps[index].call != step.call || !same_step(program_.steps[index], step))) {
      ++index;
    }
    if (index == max_steps) {
      fail_for_size("steps", max_steps);
      index = 0;
    } else if (index == count_) {
      step.target = Place{store, static_cast<std::uint8_t>(index)};
      program_.steps[count_++] = step;
    }
    return Term{Place{store, static_cast<std::uint8_t>(index)}, step.result, step.result};
  }

  Program& program_;
  Arch arch_;
  bool like_3510_;
  unsigned count_ = 0;
  int literal_count_ = 0;
  Op op_ = Op::none;
  Type type_{};
};

/// A term with its builder, so that a recipe reads as arithmetic. Both operands have one type,
/// which the chip has the call for.
struct Lane {
  Builder* builder;
  Term term;

  [[nodiscard]] constexpr Lane with(Term other) const { return Lane{builder, other}; }
  [[nodiscard]] constexpr Lane constant(double value) const {
    return with(builder->constant(value, term.held));
  }
  [[nodiscard]] constexpr Lane call(Call which) const { return with(builder->apply(which, term)); }
  [[nodiscard]] constexpr Lane call(Call which, Lane other) const {
    return with(builder->apply(which, term, other.term));
  }
  /// A float's bits are reached in UB only.
  [[nodiscard]] constexpr Lane view(Type type) const {
    return with(
        viewed(is_float(type) != is_float(term.held) ? builder->as_vector(term) : term, type));
  }
  [[nodiscard]] constexpr Lane cast(Type type, Rounding mode) const {
    return with(builder->apply(Call::cast, mode, type, term));
  }
};

constexpr Lane operator+(Lane a, Lane b) { return a.call(Call::add, b); }
constexpr Lane operator-(Lane a, Lane b) { return a.call(Call::sub, b); }
constexpr Lane operator*(Lane a, Lane b) { return a.call(Call::mul, b); }
constexpr Lane operator/(Lane a, Lane b) { return a.call(Call::div, b); }
constexpr Lane operator&(Lane a, Lane b) { return a.call(Call::bit_and, b); }
constexpr Lane operator|(Lane a, Lane b) { return a.call(Call::bit_or, b); }
constexpr Lane operator~(Lane a) { return a.call(Call::bit_not); }
constexpr Lane operator^(Lane a, Lane b) { return (a | b) & ~(a & b); }
constexpr Lane operator+(Lane a, double b) { return a + a.constant(b); }
constexpr Lane operator*(Lane a, double b) { return a * a.constant(b); }
constexpr Lane operator>>(Lane a, int places) {
  return a.call(Call::shift_right, a.constant(places));
}

/// A signed ShiftLeft would keep the sign bit, so this one is unsigned.
constexpr Lane operator<<(Lane a, int places) {
  const Lane bits = a.view(unsigned_like(a.term.held));
  return bits.call(Call::shift_left, bits.constant(places)).view(a.term.held);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
