#include "test_cases.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace cli {
namespace {

struct Pattern {
  Extents first;      ///< For the first input.
  Extents others[2];  ///< The other inputs take them in turn.
  int entry_rank;     ///< An entry of a table spans so many of the last axes.
};

const Pattern patterns[] = {{{3, 5, 37}, {{3, 5, 37}, {3, 5, 37}}, 1},
                            {{6, 40, 200}, {{200}, {6, 40, 1}}, 2},
                            {{1, 5, 1}, {{3, 1, 37}, {1}}, 1},
                            {{1, 1, 1}, {{1}, {1}}, 1},
                            {{0, 5, 37}, {{37}, {5, 1}}, 1}};

/// One more for a formula with a reduction. Its row does not fit UB.
const Pattern long_row{{1, 33001}, {{33001}, {1}}, 1};

Extents last_axes(const Extents& shape, std::size_t count) {
  return {shape.end() - static_cast<std::ptrdiff_t>(std::min(count, shape.size())), shape.end()};
}

class CaseMaker {
 public:
  CaseMaker(const Project& project, const FormulaSource& source, const Pattern& pattern)
      : project_(project), source_(source), pattern_(pattern), whole_(pattern.first) {
    for (const Extents& other : pattern.others) {
      std::transform(
          other.rbegin(), other.rend(), whole_.rbegin(), whole_.rbegin(),
          [](std::int64_t own, std::int64_t so_far) { return so_far == 1 ? own : so_far; });
    }
    add_named_axes();
  }

  TestCase shapes() {
    TestCase shapes;
    for (const Tensor& tensor : project_.arguments()) {
      shapes.push_back(tensor.kind == Tensor::scalar ? Extents{1} : shape_of(tensor));
      shapes.back().back() *= tensor.parts();
    }
    return shapes;
  }

 private:
  /// Each axis that an index counts along has several positions, so that no index is always 0.
  void add_named_axes() {
    std::size_t rank = whole_.size();
    for (const Index& index : project_.indices) {
      rank = std::max<std::size_t>(rank, index.axis < 0 ? -index.axis : index.axis + 1);
    }
    for (const Tensor& input : project_.inputs) {
      rank = std::max<std::size_t>(rank, input.first_axis + 2);
      needs_whole_ = needs_whole_ || input.first_axis >= 0 || input.is_index;
    }
    whole_.insert(whole_.begin(), rank - whole_.size(), 1);
    for (const Index& index : project_.indices) {
      std::int64_t& extent = whole_[index.axis < 0 ? rank + index.axis : index.axis];
      extent = extent == 1 ? 3 : extent;
      needs_whole_ = true;
    }
    for (const Tensor& input : project_.inputs) {
      if (input.is_index && input.first_axis >= 0) {
        entry_rank_ = std::min(entry_rank_, rank - 1 - input.first_axis);
      }
      if (input.name == project_.outputs[0].index && input.first_axis > 0) {
        // The index of a write has all axes that are longer than 1.
        std::fill_n(whole_.begin(), input.first_axis, 1);
      }
    }
  }

  [[nodiscard]] Extents index_shape() const {
    Extents shape = whole_;
    std::fill_n(shape.rbegin(), entry_rank_, 1);
    return shape;
  }

  [[nodiscard]] Extents shape_of(const Tensor& tensor) {
    Extents shape = tensor.is_index ? index_shape() : whole_;
    if (tensor.is_table) {
      const Extents indices = index_shape();
      shape = last_axes(whole_, entry_rank_);
      shape.insert(shape.begin(), std::accumulate(indices.begin(), indices.end(), std::int64_t{1},
                                                  std::multiplies<>()) +
                                      3);
    } else if (tensor.first_axis >= 0) {
      const std::size_t end = tensor.is_index ? whole_.size() - entry_rank_ : tensor.first_axis + 1;
      shape = Extents(whole_.begin() + tensor.first_axis,
                      whole_.begin() + static_cast<std::ptrdiff_t>(end));
      // Without a tensor that has all axes, the index would end on the axes of an entry.
      shape.resize(shape.size() + (tensor.is_index && !has_plain_input() ? entry_rank_ : 0), 1);
    } else if (!tensor.is_index && output_named(tensor.name) < 0) {
      const bool is_first = plain_inputs_++ == 0;
      shape = !is_first      ? pattern_.others[plain_inputs_ % 2]
              : needs_whole_ ? whole_
                             : pattern_.first;
      if (!is_first && needs_whole_) {  // `whole_` may have lost an extent to a write's index.
        std::transform(shape.rbegin(), shape.rend(), whole_.rbegin(), shape.rbegin(),
                       [](std::int64_t own, std::int64_t all) { return own == 1 ? 1 : all; });
      }
      // An input that is broadcast along the row has a variance of 0. A right formula, such as
      // LayerNorm, then loses digits and fails its test. So each input gets a whole row.
      shape.back() = source_.has_rows ? whole_.back() : shape.back();
    }
    if (const int output = output_named(tensor.name); output >= 0 && source_.is_per_row[output]) {
      shape.back() = 1;
    }
    return shape;
  }

  [[nodiscard]] bool has_plain_input() const {
    return std::any_of(project_.inputs.begin(), project_.inputs.end(), [](const Tensor& input) {
      return !input.is_table && input.first_axis < 0 && input.kind != Tensor::scalar;
    });
  }

  [[nodiscard]] int output_named(const std::string& name) const {
    const std::vector<Tensor>& outputs = project_.outputs;
    const auto found = std::find_if(outputs.begin(), outputs.end(),
                                    [&](const Tensor& each) { return each.name == name; });
    return found == outputs.end() ? -1 : static_cast<int>(found - outputs.begin());
  }

  const Project& project_;
  const FormulaSource& source_;
  const Pattern& pattern_;
  Extents whole_;  ///< The broadcast shape.
  std::size_t entry_rank_ = pattern_.entry_rank;
  bool needs_whole_ = false;  ///< Whether the first input has to have the broadcast shape.
  int plain_inputs_ = 0;      ///< Those that have got their shape from the pattern so far.
};

}  // namespace

std::vector<TestCase> test_cases(const Project& project, const FormulaSource& source) {
  std::vector<TestCase> cases;
  for (const Pattern& pattern : patterns) {
    cases.push_back(CaseMaker(project, source, pattern).shapes());
  }
  if (source.has_rows) {
    cases.push_back(CaseMaker(project, source, long_row).shapes());
  }
  return cases;
}

}  // namespace cli
