#include "formula_functions.hpp"

#include <algorithm>
#include <brctile/formula/functions.hpp>

namespace cli {
namespace {

namespace formula = brctile::detail::formula;

// NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression): `sign` is an operator.
// clang-format off
#define PREFIX(sign, in_double) \
  Operation{#sign, 1, [](const brctile::Value* a) { return sign a[0]; }, \
            std::is_same_v<decltype(sign 1), bool>, 0, in_double}
#define INFIX(sign, ...) \
  Operation{#sign, 2, [](const brctile::Value* a) { return a[0] sign a[1]; }, \
            std::is_same_v<decltype(1 sign 1), bool>, __VA_ARGS__}

std::vector<Operation> operators() {
  return {PREFIX(-, nullptr), PREFIX(!, nullptr), PREFIX(~, "bit_not"),
          INFIX(*, 10), INFIX(/, 10), INFIX(+, 9), INFIX(-, 9),
          INFIX(<<, 8, "shift_left"), INFIX(>>, 8, "shift_right"),
          INFIX(<, 7), INFIX(<=, 7), INFIX(>, 7), INFIX(>=, 7), INFIX(==, 6), INFIX(!=, 6),
          INFIX(&, 5, "bit_and"), INFIX(^, 4, "bit_xor"), INFIX(|, 3, "bit_or"),
          INFIX(&&, 2), INFIX(||, 1)};
}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression)

std::vector<Operation> operators_and_functions() {
  std::vector<Operation> all = operators();
  for (const formula::Function* function : formula::bodies::all_functions) {
    all.push_back(
        {function->name, static_cast<std::size_t>(function->operands),
         [function](const brctile::Value* a) { return called(*function, a[0], a[1], a[2]); }});
    all.back().is_reduction = (function->traits & formula::along_rows) != 0;
  }
  return all;
}

}  // namespace

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = operators_and_functions();
  return all;
}

}  // namespace cli
