#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "samples.hpp"

// The edge cases of a check with rows. One NaN or infinity decides the results of its whole row, so
// these cannot be scattered over all rows. Each row gets one kind of edge case instead.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

enum class RowKind : std::uint8_t {
  finite,     ///< The finite edge cases are scattered over it.
  scattered,  ///< All edge cases are.
  zeros,
  minus_infinities,
  one_nan,
  one_infinity,
  masked_start,  ///< Its first half is -inf.
  negative,      ///< Padding with zeros changes its maximum.
  positive,
  small,  ///< An epsilon matters to it.
  equal,
  large_mean,
  one_large,
};

/// Rows take these in turn. A tensor with few rows may not get to the later ones.
inline constexpr RowKind special_rows[] = {
    RowKind::zeros,        RowKind::minus_infinities, RowKind::one_nan,
    RowKind::negative,     RowKind::finite,           RowKind::positive,
    RowKind::one_infinity, RowKind::masked_start,     RowKind::scattered};
/// Float32 may lose many digits on these, so only a formula gets them, among its bounds.
inline constexpr RowKind rows_at_bounds[] = {RowKind::small, RowKind::finite, RowKind::equal,
                                             RowKind::finite};

/// The data of one input in one experiment.
class RowSampler {
 public:
  RowSampler(const Sampler& sampler, const Problem& problem, int input, const Draw& draw,
             RandomBits& random)
      : own_(sampler.inputs[input]),
        problem_(problem),
        input_(input),
        draw_(draw),
        random_(random),
        has_own_rows_(sampler.has_own_rows(problem, input)) {}

  /// Takes what `Sampler::values` has drawn, as it lies in memory.
  std::vector<Exact> in_rows(std::vector<Exact> values) {
    const bool is_kept = draw_.data == Data::large
                             ? draw_.input != input_ || !has_own_rows_
                             : draw_.data == Data::ordinary || draw_.input == input_;
    if (is_kept || !own_.has_special_values() || values.empty()) {
      return values;
    }
    const Input& tensor = problem_.inputs[input_];
    const std::int64_t length = tensor.shape.empty() ? 1 : tensor.shape.back();
    const std::int64_t first_row = draw_.turn * rows_in(tensor.shape);
    Row row;
    for_each_element_of(tensor, [&](std::int64_t index, std::int64_t offset) {
      if (index % length == 0) {
        row = row_number(first_row + index / length, length);
      }
      const Exact wanted = number_in(row, index % length, values[offset]);
      values[offset] = own_.element_for(wanted).value_or(values[offset]);
    });
    return values;
  }

 private:
  struct Row {
    RowKind kind = RowKind::finite;
    std::int64_t length = 0;
    std::int64_t odd_one = 0;  ///< The position of the element that differs from the others.
    Exact number = 0;          ///< The large number, or the one that all elements have.
  };

  Row row_number(std::size_t number, std::int64_t length) {
    Row row{RowKind::finite, length, static_cast<std::int64_t>(random_() % length), ordinary()};
    if (draw_.data == Data::large) {
      const std::vector<Exact>& large = own_.values_for(Data::large);
      row.kind = number / large.size() % 2 == 0 ? RowKind::large_mean : RowKind::one_large;
      row.number = large[number % large.size()];
    } else if (has_own_rows_ && draw_.input < 0) {
      row.kind = draw_.data == Data::special ? in_turn(special_rows, number)
                                             : in_turn(rows_at_bounds, number);
    }
    return row;
  }

  /// All inputs go through the kinds together, because a sum of two inputs is zero only then. After
  /// that, each input goes through them alone.
  template <std::size_t Count>
  [[nodiscard]] RowKind in_turn(const RowKind (&kinds)[Count], std::size_t number) const {
    const auto round = static_cast<int>(number / Count % (problem_.inputs.size() + 1));
    return round == 0 || round == input_ + 1 ? kinds[number % Count] : RowKind::finite;
  }

  Exact number_in(const Row& row, std::int64_t position, Exact drawn) {
    const bool is_odd_one = position == row.odd_one;
    switch (row.kind) {
      case RowKind::scattered:
        return drawn;
      case RowKind::zeros:
        return 0;
      case RowKind::minus_infinities:
        return -HUGE_VALL;
      case RowKind::one_nan:
        return is_odd_one ? std::nanl("") : ordinary();
      case RowKind::one_infinity:
        return is_odd_one ? HUGE_VALL : ordinary();
      case RowKind::masked_start:
        return position < row.length / 2 ? -HUGE_VALL : ordinary();
      case RowKind::negative:
        return -std::fabs(ordinary());
      case RowKind::positive:
        return std::fabs(ordinary());
      case RowKind::small:
        return ordinary() * 0x1p-10L;
      case RowKind::equal:
        return row.number;
      case RowKind::large_mean:
        return row.number + ordinary();
      case RowKind::one_large:
        return is_odd_one ? row.number : ordinary();
      case RowKind::finite:
      default:
        return std::isfinite(drawn) ? drawn : ordinary();
    }
  }

  Exact ordinary() { return own_.draw(random_, Data::ordinary, false, 0); }

  const InputSampler& own_;
  const Problem& problem_;
  int input_;
  Draw draw_;
  RandomBits& random_;
  bool has_own_rows_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
