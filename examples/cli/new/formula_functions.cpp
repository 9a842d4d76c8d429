#include "formula_functions.hpp"

#include <algorithm>
#include <brctile/formula.hpp>

namespace cli {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and operators.
#define OPERATION(name, operands, result, ...)                                   \
  Operation {                                                                    \
#name, operands, [](const brctile::Value* a) { return result; }, __VA_ARGS__ \
  }
#define PREFIX(sign, in_double) OPERATION(sign, 1, sign a[0], 0, in_double)
#define INFIX(sign, ...) OPERATION(sign, 2, a[0] sign a[1], __VA_ARGS__)
#define OF_ONE(name) OPERATION(name, 1, name(a[0]), 0)
#define OF_TWO(name) OPERATION(name, 2, name(a[0], a[1]), 0)
#define OF_THREE(name) OPERATION(name, 3, name(a[0], a[1], a[2]), 0)
// NOLINTEND(bugprone-macro-parentheses)

const std::vector<Operation>& operations() {
  // clang-format off
  static const std::vector<Operation> all = {
      PREFIX(-, nullptr), PREFIX(!, nullptr), PREFIX(~, "bit_not"),
      INFIX(*, 10), INFIX(/, 10), INFIX(+, 9), INFIX(-, 9),
      INFIX(<<, 8, "shift_left"), INFIX(>>, 8, "shift_right"),
      INFIX(<, 7), INFIX(<=, 7), INFIX(>, 7), INFIX(>=, 7), INFIX(==, 6), INFIX(!=, 6),
      INFIX(&, 5, "bit_and"), INFIX(^, 4, "bit_xor"), INFIX(|, 3, "bit_or"),
      INFIX(&&, 2), INFIX(||, 1),
      OF_ONE(abs), OF_ONE(floor), OF_ONE(ceil), OF_ONE(trunc), OF_ONE(round), OF_ONE(sign),
      OF_ONE(isnan), OF_ONE(isinf), OF_ONE(isfinite), OF_ONE(sqrt), OF_ONE(rsqrt), OF_ONE(exp),
      OF_ONE(exp2), OF_ONE(expm1), OF_ONE(log), OF_ONE(log2), OF_ONE(log10), OF_ONE(log1p),
      OF_ONE(sin), OF_ONE(cos), OF_ONE(tan), OF_ONE(asin), OF_ONE(acos), OF_ONE(atan), OF_ONE(sinh),
      OF_ONE(cosh), OF_ONE(tanh), OF_ONE(asinh), OF_ONE(acosh), OF_ONE(atanh), OF_ONE(erf),
      OF_ONE(erfc), OF_ONE(erfinv), OF_ONE(sigmoid), OF_ONE(silu), OF_ONE(gelu), OF_ONE(gelu_tanh),
      OF_ONE(softplus), OF_TWO(minimum), OF_TWO(maximum), OF_TWO(copysign), OF_TWO(fmod),
      OF_TWO(fast_fmod), OF_TWO(remainder), OF_TWO(floor_divide), OF_TWO(trunc_divide),
      OF_TWO(hypot), OF_TWO(pow), OF_TWO(logaddexp), OF_TWO(atan2), OF_THREE(where),
      OF_THREE(clamp)};
  // clang-format on
  return all;
}

bool is_formula_word(const std::string& name) {
  return name == "inf" ||
         std::any_of(operations().begin(), operations().end(), [&](const Operation& operation) {
           return operation.name == name ||
                  (operation.in_double != nullptr && operation.in_double == name);
         });
}

}  // namespace cli
