#pragma once

#include "floats.hpp"
#include "integers.hpp"
#include "record.hpp"

// What each operation of a formula means, for operands of any types.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// A node after lowering.
struct Operand {
  Nominal nominal{};
  Term term{};
};

/// Whether a term is known to be a number of the 16-bit float `type`.
constexpr bool is_exact_in(const Builder& builder, const Term& term, Type type) {
  if (const Number* literal = builder.literal_of(term)) {
    const float real = is_float(term.held) ? literal->real : static_cast<float>(literal->integer);
    const float size = real < 0 ? -real : real;
    const std::uint64_t lost_digits = digits_of(real) & (type == float16 ? 0x1FFF : 0xFFFF);
    return size <= 0 || (lost_digits == 0 && size >= 0x1p-14F && size <= 65504);
  }
  return term.held == type || term.range.bytes == 1;
}

/// A 16-bit float that holds both terms and has the call, or else float32. For calls that never
/// round, the narrow one gives the same bits.
constexpr Type float_type_for(const Builder& builder, Call call, const Term& a, const Term& b) {
  const Type narrow[] = {float16, bfloat16};
  for (const Type type : narrow) {
    if ((a.held == type || b.held == type) && (call == Call::select || builder.has(call, type)) &&
        is_exact_in(builder, a, type) && is_exact_in(builder, b, type)) {
      return type;
    }
  }
  return float32;
}

constexpr Call arithmetic_call(Op op) {
  return op == Op::add ? Call::add : op == Op::subtract ? Call::sub : Call::mul;
}

/// Lowers one operation. An operation with one operand gets it twice.
class Operation {
 public:
  constexpr Operation(Builder& builder, Op op, const Operand& a, const Operand& b)
      : builder_(builder),
        op_(op),
        a_{&builder, a.term},
        b_{&builder, b.term},
        both_(promote(a.nominal, b.nominal)) {
    builder.start(op, both_.type.kind == Kind::other ? uint64 : both_.type);
  }

  /// `condition` is for `where`.
  constexpr Operand lower(const Operand& condition) {
    if (op_ >= Op::logical_and && op_ <= Op::logical_not) {
      return truth(on_bits(convert(a_, mask), convert(b_, mask)));
    }
    if (op_ == Op::divide || (op_ >= Op::sqrt && op_ <= Op::log) ||
        (op_ >= Op::erf && op_ <= Op::sigmoid)) {
      return Operand{is_float(both_.type) ? both_ : Nominal{float32, both_.weight},
                     floating().term};
    }
    if (both_.type.kind == Kind::other) {
      return Operand{{float32}, builder_.fail(Errc::formula_mixed_signs)};
    }
    if (op_ >= Op::less && op_ <= Op::not_equal) {
      return truth(comparison());
    }
    if (op_ == Op::where) {
      const Type type = common_type(Call::select);
      return Operand{both_, select(convert(a_.with(condition.term), mask), convert(a_, type),
                                   convert(b_, type))
                                .term};
    }
    if (is_truth(both_.type)) {
      return on_truths();
    }
    return Operand{both_, (is_float(both_.type) ? floating() : integral(both_.type)).term};
  }

 private:
  static constexpr Operand truth(Lane value) { return Operand{{boolean}, value.term}; }

  [[nodiscard]] constexpr Type common_type(Call call) const {
    return is_float(both_.type)   ? float_type_for(builder_, call, a_.term, b_.term)
           : is_truth(both_.type) ? mask
                                  : both_.type;
  }

  [[nodiscard]] constexpr Lane on_bits(Lane a, Lane b) const {
    switch (op_) {
      case Op::logical_and:
      case Op::bit_and:
      case Op::minimum:
        return a & b;
      case Op::logical_or:
      case Op::bit_or:
      case Op::maximum:
        return a | b;
      case Op::bit_xor:
        return a ^ b;
      default:
        return ~a;
    }
  }

  [[nodiscard]] constexpr Lane comparison() const {
    const Comparison mode = op_ == Op::less         ? less
                            : op_ == Op::less_equal ? less_equal
                            : op_ == Op::equal      ? equal
                                                    : not_equal;
    const Type type = common_type(Call::compare);
    if (type == mask) {
      return mode == less         ? ~a_ & b_
             : mode == less_equal ? ~a_ | b_
             : mode == equal      ? ~(a_ ^ b_)
                                  : a_ ^ b_;
    }
    const Type work = type.bytes == 1 ? working_type(builder_, Call::compare, type, true) : type;
    return is_float(type) ? compare(mode, convert(a_, type), convert(b_, type))
                          : compare(mode, integer_as(a_, type, work), integer_as(b_, type, work));
  }

  /// In arithmetic, bools are the numbers 0 and 1.
  [[nodiscard]] constexpr Operand on_truths() const {
    if ((op_ >= Op::bit_and && op_ <= Op::bit_not) || op_ == Op::minimum || op_ == Op::maximum) {
      return truth(on_bits(a_, b_));
    }
    if (op_ == Op::multiply || (op_ >= Op::abs && op_ <= Op::trunc)) {
      return truth(op_ == Op::multiply ? a_ & b_ : a_);
    }
    return Operand{{int32, op_ == Op::add ? Weight::count : Weight::literal}, integral(int32).term};
  }

  [[nodiscard]] constexpr Lane integral(Type type) const {
    const Number* exponent = builder_.literal_of(b_.term);
    switch (op_) {
      case Op::add:
      case Op::subtract:
      case Op::multiply:
        return modular(arithmetic_call(op_), type, a_, b_);
      case Op::negate:
        return modular(Call::mul, type, a_, a_.with(builder_.constant(-1, int32)));
      case Op::minimum:
      case Op::maximum:
        return integer_extreme(op_ == Op::minimum ? Call::min : Call::max, type, a_, b_);
      case Op::abs:
        return integer_abs(type, a_);
      case Op::floor:
      case Op::ceil:
      case Op::trunc:
        return a_;
      case Op::fmod:
      case Op::floor_divide:
      case Op::trunc_divide:
        return integer_division(op_, type, a_, b_);
      case Op::pow:
        return exponent != nullptr && exponent->integer >= 0
                   ? integer_power(type, a_, exponent->integer)
                   : a_.with(builder_.fail(Errc::formula_unsupported));
      default:
        return on_bits(convert(a_, type), convert(b_, type));
    }
  }

  /// The operations that never round, which may stay in 16 bits.
  [[nodiscard]] constexpr Lane without_rounding(Call call) const {
    const Type type = float_type_for(builder_, call, a_.term, b_.term);
    const Lane a = convert(a_, type);
    return op_ == Op::negate ? a * -1
           : op_ == Op::abs  ? magnitude(a)
                             : a.call(call, convert(b_, type));
  }

  [[nodiscard]] constexpr Lane power(Lane a, Lane b) const {
    constexpr float most_squared = 16;
    const Number* exponent = builder_.literal_of(b.term);
    if (exponent != nullptr && exponent->real >= -most_squared && exponent->real <= most_squared) {
      const auto whole_part = static_cast<std::int64_t>(exponent->real);
      if (same_number(*exponent, Number{static_cast<float>(whole_part), 0})) {
        return whole_power_of(a, whole_part);
      }
    }
    return power_of(a, b);
  }

  [[nodiscard]] constexpr Lane floating() const {
    if (op_ == Op::negate || op_ == Op::abs || op_ == Op::minimum || op_ == Op::maximum) {
      return without_rounding(op_ == Op::negate    ? Call::mul
                              : op_ == Op::abs     ? Call::abs
                              : op_ == Op::minimum ? Call::min
                                                   : Call::max);
    }
    const Lane a = convert(a_, float32);
    const Lane b = convert(b_, float32);
    switch (op_) {
      case Op::add:
      case Op::subtract:
      case Op::multiply:
        return a.call(arithmetic_call(op_), b);
      case Op::divide:
        return a / b;
      case Op::sqrt:
        return a.call(Call::sqrt);
      case Op::exp:
        return a.call(Call::exp);
      case Op::log:
        return a.call(Call::ln);
      case Op::floor:
        return whole(a, downwards);
      case Op::ceil:
        return whole(a, upwards);
      case Op::trunc:
        return whole(a, towards_zero);
      case Op::trunc_divide:
        return whole(a / b, towards_zero);
      case Op::floor_divide:
        return floor_divide_of(a, b);
      case Op::fmod:
        return fmod_of(a, b);
      case Op::erf:
        return erf_of(a);
      case Op::tanh:
        return tanh_of(a);
      case Op::sigmoid:
        return sigmoid_of(a);
      case Op::pow:
        return power(a, b);
      default:
        return a.with(builder_.fail(Errc::formula_operation));
    }
  }

  Builder& builder_;
  Op op_;
  Lane a_;
  Lane b_;
  Nominal both_;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
