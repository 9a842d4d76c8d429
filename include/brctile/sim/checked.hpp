#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../problem.hpp"
#include "../verdict.hpp"
#include "report.hpp"

// What `check` and `check_operator` take and give.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

struct SampleChoice {
  bool has_range = false;
  double low = 0;
  double high = 0;
  const void* data = nullptr;  ///< The user's vector, which `copy` can read.
  std::vector<long double> (*copy)(const void* data) = nullptr;
};

struct ToleranceChoice {
  enum Kind : std::uint8_t { automatic, stated, vendor };
  Kind kind = automatic;
  double relative = 0;
  double absolute = 0;
  double ulps = 0;
};

template <class Reference>
struct WholeTensors {
  Reference reference;
};

template <class Reference>
struct WholeRows {
  Reference reference;
};

}  // namespace detail

namespace sim {

/// The numbers that one input gets in a check. By default, they follow the other options.
struct Samples {
  /// Numbers from `low` to `high`, with both ends. No special value or literal lies outside.
  static constexpr Samples between(double low, double high) { return {{true, low, high}}; }

  /// These numbers and no others, in this order, repeated as often as a tensor needs. They are not
  /// copied, so the vector must live until the check has ended.
  template <class T>
  static Samples of(const std::vector<T>& data) {
    return {{false, 0, 0, &data, [](const void* vector) {
               std::vector<long double> numbers;
               for (const T number : *static_cast<const std::vector<T>*>(vector)) {
                 numbers.push_back(
                     static_cast<std::conditional_t<std::is_arithmetic_v<T>, T, float>>(number));
               }
               return numbers;
             }}};
  }
  template <class T>
  static Samples of(const std::vector<T>&& data) = delete;

  ::brctile::detail::SampleChoice internal{};  ///< Not part of the public interface.
};

/// How far an output may lie from the reference. docs/testing.md has the default.
struct Tolerance {
  /// Every element is within `relative * abs(expected) + absolute`.
  static constexpr Tolerance within(double relative, double absolute) {
    return {{::brctile::detail::ToleranceChoice::stated, relative, absolute}};
  }
  /// Every element is within `count` units in the last place of the output's type.
  static constexpr Tolerance ulps(double count) {
    return {{::brctile::detail::ToleranceChoice::stated, 0, 0, count}};
  }
  /// The vendor's acceptance standard, which is made for results with a size of about 1.
  static constexpr Tolerance vendor_standard() {
    return {{::brctile::detail::ToleranceChoice::vendor}};
  }

  ::brctile::detail::ToleranceChoice internal{};  ///< Not part of the public interface.
};

struct CheckOptions {
  /// Ordinary inputs lie between these. The defaults are those of the vendor's standard.
  double low = -5;
  double high = 5;
  /// Whether some inputs are zeros, ones, infinities, NaNs, large numbers, the ends of an integer
  /// type, or literals of the formula that lie outside the range.
  bool special_values = true;
  std::uint64_t seed = 0;
  Rules rules{};
  // With braces in place of these parentheses, GCC 7.3 would not let the options be a constant.
  Tolerance tolerance = Tolerance();
  /// For each input, a range or data of its own.
  std::array<Samples, max_inputs> inputs = std::array<Samples, max_inputs>();
};

/// An input, as a reference that sees whole tensors gets it. `T` is double for a floating input.
template <class T>
struct Tensor {
  Shape shape;
  std::vector<T> values;  ///< In row-major order.
};

/// Marks a reference that takes a `Tensor` for each input, and returns a vector with the output's
/// elements in row-major order. For several outputs, it returns a tuple of vectors.
template <class Reference>
::brctile::detail::WholeTensors<Reference> whole_tensors(Reference reference) {
  return {std::move(reference)};
}

/// Marks a reference that takes one row of each operand as a `std::vector`, broadcast to the row's
/// length. For each result it returns a vector of that length, or one number if the output has one
/// element for each row. For several results, it returns a tuple or a pair.
template <class Reference>
::brctile::detail::WholeRows<Reference> whole_rows(Reference reference) {
  return {std::move(reference)};
}

/// The largest distance between an output element and the reference, in three measures. Each may
/// come from another element.
struct WorstError {
  double absolute = 0;
  double relative = 0;  ///< Among the elements whose expected value is not 0.
  double ulps = 0;      ///< In units in the last place of the output's type.
};

struct [[nodiscard]] Checked {
  /// The worse of the two architectures: `fail`, then `refused`, then `pass`.
  Verdict verdict = Verdict::pass;
  /// The first wrong element with its inputs and the question that it fails, the simulator's fault,
  /// or the reason for a refusal.
  std::string message{};
  /// `skipped` for an architecture that was not run.
  Verdict on_2201 = Verdict::skipped;
  Verdict on_3510 = Verdict::skipped;
  /// The output elements that were compared with the reference, in all launches.
  std::int64_t compared = 0;
  WorstError worst_error{};
  /// These two are of an operator's first launch. They let you compare two versions of it.
  Counters counters{};
  std::int64_t cores = 0;

  [[nodiscard]] bool ok() const { return verdict == Verdict::pass; }
  explicit operator bool() const { return ok(); }
};

}  // namespace sim

BRCTILE_END_NAMESPACE
