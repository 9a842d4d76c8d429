#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <vector>

#include "naive.hpp"

// The numbers that a check or a verification gives to a `RowIndex`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// What the lookups of one call allow the numbers of one input to be.
class IndexRange {
 public:
  IndexRange(const NaiveCall& call, int tensor) : tensor_(call.input_tensors[tensor]) {
    for (const std::vector<NaiveOperand>* operands : {&call.inputs, &call.outputs}) {
      for (const NaiveOperand& operand : *operands) {
        if (operand.lookup && operand.lookup->tensor == tensor) {
          entries_ = std::min(entries_, operand.lookup->entries);
          is_written_ = is_written_ || operands == &call.outputs;
        }
      }
    }
  }

  /// Valid indices, with the last entry, the first and -1 among them. A tensor of fewer than three
  /// elements takes those by turns.
  [[nodiscard]] std::vector<std::int64_t> draw(std::mt19937_64& random, std::uint64_t turn) const {
    const std::int64_t ends[] = {entries_ - 1, std::min<std::int64_t>(0, entries_ - 1), -1};
    const std::int64_t gap = std::max<std::int64_t>(elems_in(tensor_.shape) / 3, 1);
    std::vector<std::int64_t> numbers(reach_of(tensor_), -1);
    std::set<std::int64_t> taken(std::begin(ends), std::end(ends));
    for_each_element_of(tensor_, [&](std::int64_t position, std::int64_t offset) {
      std::int64_t& number = numbers[offset];
      if (position % gap == 0 && position / gap < 3) {
        number = ends[(position / gap + turn) % 3];
      } else if (entries_ != 0 && random() % 16 != 0) {
        // A write looks for a free entry, and gives up if there seems to be none.
        int tries = 0;
        do {
          number = static_cast<std::int64_t>(random() % entries_);
        } while (is_written_ && !taken.insert(number).second && ++tries < 16);
        number = tries < 16 ? number : -1;
      }
    });
    return without_repeats(numbers);
  }

  /// An entry that is written twice may get either result, so a write has -1 for each repeat.
  [[nodiscard]] std::vector<std::int64_t> without_repeats(std::vector<std::int64_t> numbers) const {
    std::set<std::int64_t> taken;
    for_each_element_of(tensor_, [&](std::int64_t /*position*/, std::int64_t offset) {
      if (is_written_ && !taken.insert(numbers[offset]).second) {
        numbers[offset] = -1;
      }
    });
    return numbers;
  }

 private:
  Input tensor_;
  std::int64_t entries_ = INT32_MAX;
  bool is_written_ = false;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
