#pragma once

#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

#include "in_double.hpp"

// The operators and the functions of a formula, for whole rows of doubles.

namespace in_double {

/// A number converts to a row of one element, and such a row is broadcast.
struct Row : std::vector<double> {
  Row(double number) : std::vector<double>(1, number) {}
  template <class T>
  Row(const std::vector<T>& elements) : std::vector<double>(elements.begin(), elements.end()) {}
};

/// Calls `function` for each column of the rows.
template <class Function, class... Rows>
Row each_column(Function function, const Rows&... rows) {
  std::size_t length = 1;
  ((length = rows.size() == 1 ? length : rows.size()), ...);
  std::vector<double> results(length);
  for (std::size_t i = 0; i < length; ++i) {
    results[i] = function(rows[rows.size() == 1 ? 0 : i]...);
  }
  return results;
}

inline Row repeated_along(const Row& row, double number) {
  return std::vector<double>(row.size(), number);
}

template <class Integer>
Row wrapped(const Row& x) {
  return each_column([](double whole) { return wrapped<Integer>(whole); }, x);
}

// Each element of a reduction's row has the result. These take the place of the templates below.

inline Row row_sum(const Row& x) {
  return repeated_along(x, static_cast<double>(std::accumulate(x.begin(), x.end(), 0.0L)));
}
inline Row row_mean(const Row& x) {
  return repeated_along(x, row_sum(x).front() / static_cast<double>(x.size()));
}
inline Row row_max(const Row& x) {
  const auto larger = [](double a, double b) { return maximum(a, b); };
  return repeated_along(x, std::accumulate(x.begin(), x.end(), x.front(), larger));
}
inline Row row_min(const Row& x) {
  const auto smaller = [](double a, double b) { return minimum(a, b); };
  return repeated_along(x, std::accumulate(x.begin(), x.end(), x.front(), smaller));
}

#define IN_ROWS(name, operands, ...)                                     \
  template <class = void>                                                \
  Row name(BRCTILE_DETAIL_OPERANDS_##operands(const Row&)) {             \
    return each_column([](auto... numbers) { return name(numbers...); }, \
                       BRCTILE_DETAIL_OPERANDS_##operands());            \
  }
BRCTILE_DETAIL_FUNCTIONS(IN_ROWS)
IN_ROWS(bit_and, 2, )
IN_ROWS(bit_or, 2, )
IN_ROWS(bit_xor, 2, )
IN_ROWS(bit_not, 1, )
IN_ROWS(shift_left, 2, )
IN_ROWS(shift_right, 2, )
#undef IN_ROWS

// A comparison gives 0 or 1 for each element.
#define IN_ROWS(sign, Function)                          \
  inline Row operator sign(const Row& x, const Row& y) { \
    return each_column(std::Function<>(), x, y);         \
  }
IN_ROWS(+, plus)
IN_ROWS(-, minus)
IN_ROWS(*, multiplies)
IN_ROWS(/, divides)
IN_ROWS(<, less)
IN_ROWS(<=, less_equal)
IN_ROWS(>, greater)
IN_ROWS(>=, greater_equal)
IN_ROWS(==, equal_to)
IN_ROWS(!=, not_equal_to)
IN_ROWS(&&, logical_and)
IN_ROWS(||, logical_or)
#undef IN_ROWS

inline Row operator-(const Row& x) { return each_column(std::negate<>(), x); }
inline Row operator!(const Row& x) { return each_column(std::logical_not<>(), x); }

}  // namespace in_double
