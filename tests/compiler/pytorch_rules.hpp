#pragma once

#include <algorithm>
#include <brctile/dtype.hpp>
#include <cmath>
#include <cstdint>
#include <functional>

// One element with PyTorch's rules for types and values, written from its documentation in plain
// C++. It shares no code with the compiler. docs/formulas.md names the places where a formula
// differs, and they are marked here.

namespace test::torch {

__extension__ using Whole = __int128;

/// Holds the numbers from `low` to `high`.
struct Range {
  Whole low;
  Whole high;

  [[nodiscard]] bool has(Whole number) const { return low <= number && number <= high; }
  [[nodiscard]] bool has(Range other) const { return has(other.low) && has(other.high); }
  [[nodiscard]] Whole wrapped(Whole number) const { return low + ((number - low) & (high - low)); }
};

constexpr Range range_of(int bits, bool is_signed) {
  const Whole count = Whole{1} << bits;
  return is_signed ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

inline constexpr Range long_range = range_of(64, true);

struct Element {
  enum Category { boolean, integer, floating };
  enum Origin {
    tensor,
    made,   ///< A tensor that comes from bools and Python numbers alone. It is an int64.
    python  ///< A number that is no tensor.
  };
  Category category = integer;
  Origin origin = tensor;
  Range type = long_range;
  Whole whole = 0;
  float real = 0;
  /// Of an input of 16-bit floats: how a Python number is converted to its type. Else null.
  float (*in_own_type)(float) = nullptr;
  /// False where PyTorch raises an error or does not promise the value.
  bool is_known = true;
  /// A formula's integers wrap in a tensor of 32 bits or in a uint64, even where PyTorch takes an
  /// int64. Values are compared only while they stay in this range.
  Range agrees_in{-(Whole{1} << 64), Whole{1} << 64};

  [[nodiscard]] float as_float() const {
    return category == floating ? real : static_cast<float>(whole);
  }
  [[nodiscard]] bool is_true() const { return !std::equal_to<>()(as_float(), 0); }
  [[nodiscard]] bool is_integer_tensor() const { return category == integer && origin == tensor; }
};

/// torch.promote_types
inline Range promoted(Range a, Range b) {
  for (int bits = 8; bits <= 64; bits *= 2) {
    for (const bool is_signed : {false, true}) {
      if (range_of(bits, is_signed).has(a) && range_of(bits, is_signed).has(b)) {
        return range_of(bits, is_signed);
      }
    }
  }
  return range_of(64, false);
}

/// torch.result_type, as an element without a value.
inline Element common(const Element& a, const Element& b) {
  Element result;
  result.category = std::max(a.category, b.category);
  result.origin =
      a.origin == Element::python && b.origin == Element::python ? Element::python : Element::made;
  result.is_known = a.is_known && b.is_known;
  if (result.category != Element::integer) {
    return result;
  }
  const auto has_say = [](const Element& x) {
    return x.category == Element::integer && x.origin != Element::python;
  };
  if (has_say(a) || has_say(b)) {
    result.type = promoted((has_say(a) ? a : b).type, (has_say(b) ? b : a).type);
  }
  const bool is_made =
      (has_say(a) && a.origin == Element::made) || (has_say(b) && b.origin == Element::made);
  result.origin = is_made || !(has_say(a) || has_say(b)) ? result.origin : Element::tensor;
  for (const Element& x : {a, b}) {
    const bool limits =
        result.origin != Element::tensor && x.origin != Element::made && x.type.high >= INT32_MAX;
    for (const Range range : {x.agrees_in, limits ? x.type : x.agrees_in}) {
      result.agrees_in = {std::max(result.agrees_in.low, range.low),
                          std::min(result.agrees_in.high, range.high)};
    }
  }
  result.is_known =
      result.is_known && result.agrees_in.has(a.whole) && result.agrees_in.has(b.whole);
  return result;
}

inline Element with_whole(Element result, Whole number) {
  result.whole = result.category == Element::boolean ? number : result.type.wrapped(number);
  result.is_known =
      result.is_known && (result.origin == Element::tensor || result.agrees_in.has(number));
  return result;
}

inline Element with_real(Element result, float number) {
  result.category = Element::floating;
  result.real = number;
  result.in_own_type = nullptr;
  return result;
}

inline Element truth(const Element& a, const Element& b, bool holds) {
  Element result;
  result.category = Element::boolean;
  result.origin = common(a, b).origin == Element::python ? Element::python : Element::made;
  result.whole = holds ? 1 : 0;
  result.is_known = a.is_known && b.is_known;
  return result;
}

/// In a formula, bools count as 0 and 1 unless `keeps_bools`. PyTorch adds them with "or".
template <class OnFloats, class OnIntegers>
Element arithmetic(const Element& a, const Element& b, bool keeps_bools, OnFloats on_floats,
                   OnIntegers on_integers) {
  Element result = common(a, b);
  if (result.category == Element::floating) {
    return with_real(result, on_floats(a.as_float(), b.as_float()));
  }
  // PyTorch raises an error for a Python number beyond int64.
  result.is_known = result.is_known && (result.origin == Element::tensor ||
                                        (long_range.has(a.whole) && long_range.has(b.whole)));
  result.category = keeps_bools ? result.category : Element::integer;
  return with_whole(result,
                    on_integers(result.type.wrapped(a.whole), result.type.wrapped(b.whole)));
}

template <class Operator>
Element arithmetic(const Element& a, const Element& b, bool keeps_bools, Operator op) {
  return arithmetic(a, b, keeps_bools, op, op);
}

template <class Operator>
Element compared(const Element& a, const Element& b, Operator op) {
  const auto beside = [](const Element& other, const Element& x) {
    const bool is_converted = x.origin == Element::python && other.in_own_type != nullptr;
    return is_converted ? other.in_own_type(x.as_float()) : x.as_float();
  };
  return truth(a, b,
               common(a, b).category == Element::floating ? op(beside(b, a), beside(a, b))
                                                          : op(a.whole, b.whole));
}

template <class Operator>
Element bitwise(const Element& a, const Element& b, Operator op) {
  return arithmetic(
      a, b, true, [](float, float) { return 0.0F; }, op);
}

/// For the functions whose float32 result depends on the method.
inline Element approximate(const Element& a, const Element& b) {
  Element result = with_real(common(a, b), 0);
  result.is_known = false;
  return result;
}

template <class OnIntegers>
Element divided(const Element& a, const Element& b, OnIntegers on_integers) {
  Element result = arithmetic(a, b, false, std::plus<>(),
                              [&](Whole x, Whole y) { return y == 0 ? 0 : on_integers(x, y); });
  result.is_known = result.is_known && result.category != Element::floating;
  return result;
}

inline Element extreme(const Element& a, const Element& b, bool is_maximum) {
  Element result = common(a, b);
  if (result.category == Element::floating) {
    const float x = a.as_float();
    const float y = b.as_float();
    return with_real(result, std::isnan(x) || std::isnan(y) ? x + y
                             : is_maximum                   ? std::max(x, y)
                                                            : std::min(x, y));
  }
  const Whole number = is_maximum ? std::max(a.whole, b.whole) : std::min(a.whole, b.whole);
  result.is_known = result.is_known && result.type.has(number);
  return with_whole(result, number);
}

template <class OnFloats>
Element rounded(const Element& a, OnFloats on_floats) {
  return a.category == Element::floating ? with_real(a, on_floats(a.real)) : a;
}

template <class OnDoubles>
Element real_function(const Element& a, OnDoubles function) {
  return with_real(a, static_cast<float>(function(static_cast<double>(a.as_float()))));
}

inline Element operator+(const Element& a, const Element& b) {
  return arithmetic(a, b, false, std::plus<>());
}
inline Element operator-(const Element& a, const Element& b) {
  return arithmetic(a, b, false, std::minus<>());
}
inline Element operator*(const Element& a, const Element& b) {
  return arithmetic(a, b, true, std::multiplies<>(), [](Whole x, Whole y) {
    // A product that is too large for `Whole` keeps its low 64 bits, and stays too large for those.
    const bool is_huge = std::fabs(static_cast<double>(x) * static_cast<double>(y)) > 0x1p100;
    return is_huge
               ? (Whole{1} << 100) + static_cast<std::uint64_t>(x) * static_cast<std::uint64_t>(y)
               : x * y;
  });
}
inline Element operator/(const Element& a, const Element& b) {
  return with_real(truth(a, b, false), a.as_float() / b.as_float());
}
inline Element operator-(const Element& a) {
  return arithmetic(a, a, false, [](auto x, auto) { return -x; });
}
inline Element operator<(const Element& a, const Element& b) {
  return compared(a, b, std::less<>());
}
inline Element operator<=(const Element& a, const Element& b) {
  return compared(a, b, std::less_equal<>());
}
inline Element operator>(const Element& a, const Element& b) {
  return compared(a, b, std::greater<>());
}
inline Element operator>=(const Element& a, const Element& b) {
  return compared(a, b, std::greater_equal<>());
}
inline Element operator==(const Element& a, const Element& b) {
  return compared(a, b, std::equal_to<>());
}
inline Element operator!=(const Element& a, const Element& b) {
  return compared(a, b, std::not_equal_to<>());
}
inline Element operator&&(const Element& a, const Element& b) {
  return truth(a, b, a.is_true() && b.is_true());
}
inline Element operator||(const Element& a, const Element& b) {
  return truth(a, b, a.is_true() || b.is_true());
}
inline Element operator!(const Element& a) { return truth(a, a, !a.is_true()); }
inline Element operator&(const Element& a, const Element& b) {
  return bitwise(a, b, std::bit_and<>());
}
inline Element operator|(const Element& a, const Element& b) {
  return bitwise(a, b, std::bit_or<>());
}
inline Element operator^(const Element& a, const Element& b) {
  return bitwise(a, b, std::bit_xor<>());
}
inline Element operator~(const Element& a) {
  return a.category == Element::boolean ? !a : bitwise(a, a, [](Whole x, Whole) { return ~x; });
}

inline Element where(const Element& condition, const Element& a, const Element& b) {
  Element result =
      arithmetic(a, b, true, [&](auto x, auto y) { return condition.is_true() ? x : y; });
  result.is_known = result.is_known && condition.is_known;
  const bool is_made = result.origin == Element::python && condition.origin != Element::python;
  result.origin = is_made ? Element::made : result.origin;
  return result;
}

inline Element minimum(const Element& a, const Element& b) { return extreme(a, b, false); }
inline Element maximum(const Element& a, const Element& b) { return extreme(a, b, true); }
inline Element abs(const Element& a) {
  return arithmetic(
      a, a, true, [](float x, float) { return std::fabs(x); },
      [](Whole x, Whole) { return x < 0 ? -x : x; });
}
inline Element floor(const Element& a) {
  return rounded(a, [](float x) { return std::floor(x); });
}
inline Element ceil(const Element& a) {
  return rounded(a, [](float x) { return std::ceil(x); });
}
inline Element trunc(const Element& a) {
  return rounded(a, [](float x) { return std::trunc(x); });
}
inline Element sqrt(const Element& a) {
  return real_function(a, [](double x) { return std::sqrt(x); });
}
inline Element exp(const Element& a) {
  return real_function(a, [](double x) { return std::exp(x); });
}
inline Element log(const Element& a) {
  return real_function(a, [](double x) { return std::log(x); });
}
inline Element erf(const Element& a) { return approximate(a, a); }
inline Element tanh(const Element& a) { return approximate(a, a); }
inline Element sigmoid(const Element& a) { return approximate(a, a); }
inline Element fmod(const Element& a, const Element& b) { return divided(a, b, std::modulus<>()); }
inline Element trunc_divide(const Element& a, const Element& b) {
  return divided(a, b, std::divides<>());
}
inline Element floor_divide(const Element& a, const Element& b) {
  return divided(
      a, b, [](Whole x, Whole y) { return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0); });
}

inline Element remainder(const Element& a, const Element& b) {
  return divided(a, b, [](Whole x, Whole y) { return (x % y + y) % y; });
}

/// A count outside the type's width shifts all bits out. A Python number counts by its value.
inline Whole places(const Element& count, Whole wrapped) {
  const Whole given = count.origin == Element::python ? count.whole : wrapped;
  return given < 0 || given > 63 ? 64 : given;
}
inline Element operator<<(const Element& a, const Element& b) {
  return arithmetic(a, b, false, std::plus<>(), [&](Whole x, Whole y) {
    return places(b, y) == 64 ? 0 : x * (Whole{1} << places(b, y));
  });
}
inline Element operator>>(const Element& a, const Element& b) {
  return arithmetic(a, b, false, std::plus<>(),
                    [&](Whole x, Whole y) { return x >> places(b, y); });
}

inline Element round(const Element& a) {
  return rounded(a, [](float x) { return std::nearbyint(x); });
}
inline Element sign(const Element& a) {
  return arithmetic(a, a, false, [](auto x, auto) -> decltype(x) {
    return x > 0 ? 1 : x < 0 ? -1 : 0;
  });
}

inline Element pow(const Element& a, const Element& b) {
  Element result = arithmetic(a, b, false, std::plus<>(), [&](Whole x, Whole y) -> Whole {
    std::uint64_t power = 1;
    for (int place = 63; place >= 0; --place) {
      power *= power * ((y >> place & 1) != 0 ? static_cast<std::uint64_t>(x) : 1);
    }
    return b.whole < 0 && x != 1 && x != -1 ? 0 : power;
  });
  // PyTorch raises an error for an exponent that the tensor's type does not hold.
  result.is_known = result.is_known && result.category != Element::floating &&
                    result.origin == Element::tensor && result.type.has(b.whole);
  return result;
}

inline Element if_floating(const Element& x, const Element& a, const Element& b) {
  return x.category == Element::floating ? a : b;
}

/// To an integer type. A float saturates here, where PyTorch promises nothing.
inline Element cast(const Element& a, brctile::DType dtype) {
  Element result;
  result.type = range_of(8 * size_of(dtype), name_of(dtype)[0] == 'i');
  result.is_known = a.is_known;
  const float finite = std::isnan(a.real) ? 0 : std::clamp(a.real, -1e30F, 1e30F);
  return with_whole(result,
                    a.category == Element::floating
                        ? std::clamp(static_cast<Whole>(finite), result.type.low, result.type.high)
                        : a.whole);
}

/// Between integer types of one size.
inline Element bit_cast(const Element& a, brctile::DType dtype) { return cast(a, dtype); }

}  // namespace test::torch
