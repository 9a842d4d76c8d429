#pragma once

#include <cmath>

#include "forms.hpp"

// The basic element-wise calls. A row has the name, the types on DAV_2201, the types on DAV_3510
// and the function. Results are rounded as IEEE 754 has it, which for Div, Exp, Ln, Sqrt and their
// kin is more exact than a chip, unless the rules say `least_exact`.

BRCTILE_DETAIL_BINARY(Add, plain, arithmetic_types, numbers, wrapping(a) + wrapping(b))
BRCTILE_DETAIL_BINARY(Sub, plain, arithmetic_types, numbers, wrapping(a) - wrapping(b))
BRCTILE_DETAIL_BINARY(Mul, plain, arithmetic_types, numbers & ~byte_integers,
                      wrapping(a) * wrapping(b))
BRCTILE_DETAIL_BINARY(Div, inexact, floats, floats | (integers & ~byte_integers), quotient(a, b))
BRCTILE_DETAIL_BINARY(Max, plain, arithmetic_types, numbers, extreme(a, b, true))
BRCTILE_DETAIL_BINARY(Min, plain, arithmetic_types, numbers, extreme(a, b, false))
BRCTILE_DETAIL_BINARY(And, on_bits, short_integers | word_integers, integers, a& b)
BRCTILE_DETAIL_BINARY(Or, on_bits, short_integers | word_integers, integers, a | b)
BRCTILE_DETAIL_BINARY(ShiftLeft, shifting, 0, integers, shifted_left(a, wrapping(b)))
BRCTILE_DETAIL_BINARY(ShiftRight, shifting, 0, integers, shifted_right(a, wrapping(b)))
BRCTILE_DETAIL_SCALAR(Adds, ConvertedScalar, plain, arithmetic_types, scalar_types | byte_integers,
                      wrapping(a) + wrapping(b))
BRCTILE_DETAIL_SCALAR(Subs, ConvertedScalar, plain, 0, scalar_types, wrapping(a) - wrapping(b))
BRCTILE_DETAIL_SCALAR(Muls, ConvertedScalar, plain, arithmetic_types, scalar_types,
                      wrapping(a) * wrapping(b))
BRCTILE_DETAIL_SCALAR(Divs, ConvertedScalar, inexact, 0, floats | long_integers, quotient(a, b))
BRCTILE_DETAIL_SCALAR(Maxs, ConvertedScalar, plain, arithmetic_types, scalar_types | byte_integers,
                      extreme(a, b, true))
BRCTILE_DETAIL_SCALAR(Mins, ConvertedScalar, plain, arithmetic_types, scalar_types | byte_integers,
                      extreme(a, b, false))
BRCTILE_DETAIL_SCALAR(Ands, ConvertedScalar, plain, 0, short_integers | long_integers, a& b)
BRCTILE_DETAIL_SCALAR(Ors, ConvertedScalar, plain, 0, short_integers | long_integers, a | b)
BRCTILE_DETAIL_SCALAR(LeakyRelu, StrictScalar, plain, floats, floats, a < 0 ? a * b : a)
BRCTILE_DETAIL_SCALAR(ShiftLeft, StrictScalar, shifting, short_integers | word_integers, integers,
                      shifted_left(a, wrapping(b)))
BRCTILE_DETAIL_SCALAR(ShiftRight, StrictScalar, shifting, short_integers | word_integers, integers,
                      shifted_right(a, wrapping(b)))
BRCTILE_DETAIL_UNARY(Abs, plain, floats, floats | signed_integers, magnitude(a))
BRCTILE_DETAIL_UNARY(Neg, plain, 0, floats | signed_integers, -wrapping(a))
BRCTILE_DETAIL_UNARY(Exp, inexact, floats, floats, std::exp(static_cast<double>(a)))
BRCTILE_DETAIL_UNARY(Ln, inexact, floats, floats, std::log(static_cast<double>(a)))
BRCTILE_DETAIL_UNARY(Sqrt, inexact, floats, floats, std::sqrt(a))
BRCTILE_DETAIL_UNARY(Rsqrt, plain, floats, floats, 1 / std::sqrt(a))
BRCTILE_DETAIL_UNARY(Reciprocal, plain, floats, floats | long_integers, quotient(A{1}, a))
BRCTILE_DETAIL_UNARY(Relu, plain, floats | set_of<std::int32_t>,
                     floats | set_of<std::int32_t> | set_of<std::int64_t>, extreme(a, A{0}, true))
BRCTILE_DETAIL_UNARY(Not, on_bits, short_integers, integers | floats, ~wrapping(a))
BRCTILE_DETAIL_ACCUMULATING(Axpy, U, UnaryRepeatParams, floats, floats | brain | long_integers,
                            multiply_add(a, b, c))
BRCTILE_DETAIL_ACCUMULATING(MulAddDst, LocalTensor<U>, BinaryRepeatParams, floats,
                            floats | long_integers, multiply_add(a, b, c))
BRCTILE_DETAIL_ACCUMULATING(FusedMulAdd, LocalTensor<U>, BinaryRepeatParams, floats,
                            floats | brain | long_integers, multiply_add<C, C>(c, a, b))
BRCTILE_DETAIL_ROW(ExactDivRow, "Div with 0 ULP", plain, 0, set_of<float>, (A a, B b), a / b)

BRCTILE_SIM_BEGIN_ASCENDC

enum class DivAlgo : std::uint8_t { INTRINSIC, PRECISION_0ULP_FTZ_FALSE };
struct DivConfig {
  DivAlgo algo = DivAlgo::INTRINSIC;
};

template <class T, const DivConfig& Config>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         std::int64_t count) {
  using Row = std::conditional_t<Config.algo == DivAlgo::INTRINSIC, model::rows::DivRow,
                                 model::rows::ExactDivRow>;
  model::run_binary<Row>(dst, src0, src1, model::ByCount{count});
}

BRCTILE_SIM_END_ASCENDC
