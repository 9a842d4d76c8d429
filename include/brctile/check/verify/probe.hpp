#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "../../device/tile_loop.hpp"
#include "../../plan.hpp"
#include "../../sim/device.hpp"
#include "naive.hpp"

// The data of a verification, and the operator that inspects it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Zeroed pages cost nothing until they are touched, which lets a sparse view reach far.
class Memory {
 public:
  explicit Memory(std::int64_t bytes)
      : data_(std::calloc(std::max<std::int64_t>(bytes, 1), 1), std::free) {
    if (!data_) {
      throw std::bad_alloc();
    }
  }
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_.get());
  }

 private:
  std::shared_ptr<void> data_;
};

inline namespace BRCTILE_DETAIL_BUILD {

/// Calls `visit` with a value of the unsigned type of `bytes` bytes.
template <class Visit>
void with_unsigned(int bytes, Visit visit) {
  if (bytes == 1) {
    visit(std::uint8_t{});
  } else if (bytes == 2) {
    visit(std::uint16_t{});
  } else if (bytes == 4) {
    visit(std::uint32_t{});
  } else {
    visit(std::uint64_t{});
  }
}

/// Each element holds its own offset. If that takes more bits than it has, each pass shows the next
/// digit. The odd factor spreads a digit over all of the element's bytes and loses nothing.
struct Marks {
  int shift = 0;
  std::uint64_t salt = 0;  ///< Tells the tensors apart.
  std::uint64_t factor = 0x9E3779B97F4A7C15;

  std::uint64_t operator()(std::int64_t offset) const {
    return ((static_cast<std::uint64_t>(offset) >> shift) + salt) * factor;
  }
};

/// The memory of one input or output.
struct Tensor {
  int bytes;
  int digit_bits;  ///< Those of an element that reach every tile.
  std::int64_t reach;
  Memory memory;
  Marks marks;

  Tensor(const Input& input, const NaiveCall& call)
      : bytes(size_of(input.dtype)),
        digit_bits(8 * bytes),
        reach(call.is_empty() ? 0 : reach_of(input)),
        memory(reach * bytes) {}

  [[nodiscard]] int passes() const {
    int count = 1;
    while (count * digit_bits < 63 && reach > std::int64_t{1} << (count * digit_bits)) {
      ++count;
    }
    return count;
  }
};

/// What the compute step gets of one input.
struct TileForm {
  int bytes;
  std::uint32_t results;  ///< Those that are computed before the broadcast. 0 for the input itself.
  BitSet idle_passes;     ///< The passes over a long row that do not read it.
};

/// What the compute step gets, besides its outputs.
struct StepForm {
  std::vector<TileForm> inputs;
  int temporaries;
  Dims dims;
  Dims tile_dims;
  int row_axes;  ///< As in `StackData`. It is 0 if a tile is one stretch of the output.
  Roles roles;
  BitSet unread;        ///< The inputs that get no tile.
  IndexData indices{};  ///< They stand in place of the marks of their tensors.
};

/// Elements that follow each other both in a tile and in the order in which they are counted.
struct Stretch {
  std::int64_t in_tile;
  std::int64_t first;
  std::int64_t count;
};

/// A tile on two axes has its rows in their order, at equal distances.
inline std::vector<Stretch> stretches_of(const device::Tile& tile, const StepForm& form) {
  if (form.row_axes == 0) {
    return {{0, tile.offset(), tile.count()}};
  }
  std::vector<Stretch> rows = {{0, tile.offset(), 1}};
  std::int64_t step = 1;
  for (int axis = form.dims.size() - 1; axis >= 0; step *= form.dims[axis--]) {
    const std::int64_t left = form.dims[axis] - tile.offset() / step % form.dims[axis];
    const std::int64_t extent = std::min(form.tile_dims[axis], left);
    if (axis >= form.dims.size() - form.row_axes) {
      rows[0].count *= extent;
      continue;
    }
    const std::vector<Stretch> inner = rows;
    for (std::int64_t index = 1; index < extent; ++index) {
      for (const Stretch& row : inner) {
        rows.push_back({0, row.first + index * step, row.count});
      }
    }
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].in_tile = static_cast<std::int64_t>(tile.count() / rows.size() * row);
  }
  return rows;
}

/// Thrown through the launch at the first wrong element.
struct Mismatch {
  std::string message;
};

/// A compute step of host code: it compares each input tile with the oracle, and writes each
/// output's marks. It goes through a vector call, so that its order is checked like any other.
class Probe : public kernel::ProgramStep {
 public:
  Probe(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs,
        const NaiveCall& call, const StepForm& form,
        const std::function<void(std::int64_t)>& on_tile)
      : inputs_(inputs), outputs_(outputs), call_(call), form_(form), on_tile_(on_tile) {
    for (std::size_t i = 0; i < form.inputs.size(); ++i) {
      idle_passes_[i] = form.inputs[i].idle_passes;
    }
  }

  void start(const kernel::TileState& state) const {
    if (state.rows != nullptr) {
      state.rows->idle_passes = idle_passes_;
    }
  }

  std::uint32_t run_input_stage(const kernel::Job& job, const LoadData& load,
                                std::uint32_t input) const {
    const TileForm form = form_.inputs[input];
    for (std::uint32_t result = 0; result < form.results; ++result) {
      const Span piece = piece_of(load.areas[Area::prepared], result, form.results);
      with_unsigned(source_bytes(static_cast<int>(input)), [&](auto from) {
        with_unsigned(form.bytes, [&](auto to) {
          using To = decltype(to);
          sim::elementwise(
              {"the verifier's prepare step", sim::types<To>, sim::types<To>},
              [=](std::uint64_t lane) { return lane ^ flipped_in(result); }, job.axes.staged_elems,
              kernel::tensor_at<To>(*job.ub, piece), job.staged<decltype(from)>());
        });
      });
    }
    return form.results;
  }

  void compute(const device::Tile& tile) const {
    const sim::detail::Call call("the verifier's compute step", sim::detail::vector_pipe);
    // Temporaries and outputs are written first, so that one which lies on an input shows.
    for (int i = 0; i < form_.temporaries; ++i) {
      const sim::detail::Region region = tile.temporary<std::uint8_t>(i);
      call.write("a temporary", region, 0, region.bytes).spoil(region.bytes);
    }
    const std::vector<Stretch> stretches = stretches_of(tile, form_);
    if (form_.roles.whole_rows) {
      check_rows(tile, stretches);
    }
    for (int i = 0; i < static_cast<int>(call_.outputs.size()); ++i) {
      with_unsigned(outputs_[call_.outputs[i].tensor].bytes,
                    [&](auto lane) { write_output(call, tile, stretches, i, lane); });
    }
    const kernel::TilePlace* place = tile.internal().rows;
    for (int i = 0; i < static_cast<int>(call_.inputs.size()); ++i) {
      if (!contains(form_.unread, i) && (place == nullptr || !place->is_in(idle_passes_[i]))) {
        with_unsigned(form_.inputs[i].bytes,
                      [&](auto lane) { check_input(call, tile, stretches, i, lane); });
      }
    }
    on_tile_(static_cast<std::int64_t>(stretches.size()) * stretches[0].count);
  }

 private:
  /// Each intermediate result flips other bits of its input, so that a skipped step shows.
  static std::uint64_t flipped_in(std::uint32_t result) { return ~std::uint64_t{result}; }

  [[nodiscard]] int source_bytes(int operand) const {
    const int tensor = call_.inputs[operand].tensor;
    return tensor < 0 ? 4 : inputs_[tensor].bytes;
  }

  /// Each stretch is a whole row, or the piece of one that the kernel takes it for.
  void check_rows(const device::Tile& tile, const std::vector<Stretch>& stretches) const {
    const kernel::TilePlace* place = tile.internal().rows;
    const std::int64_t length = call_.row_length();
    for (std::size_t row = 0; row < stretches.size(); ++row) {
      const Stretch& stretch = stretches[row];
      const std::int64_t column = stretch.first % length;
      const bool is_as_told =
          place != nullptr && static_cast<std::size_t>(tile.rows()) == stretches.size() &&
          tile.row_length() == stretch.count &&
          tile.row_pitch() * static_cast<std::int64_t>(row) == stretch.in_tile &&
          column == place->piece * form_.tile_dims.back() &&
          (column + stretch.count == length) == (place->piece + 1 == place->pieces);
      if (!is_as_told) {
        throw Mismatch{call_.name_of_element(stretch.first) +
                       ": the tile does not have the rows that the compute step is told of"};
      }
    }
  }

  /// Whether a formula would have an output's values by now. `place` is null without whole rows.
  static bool is_due(const kernel::TilePlace* place, bool is_per_row) {
    return place == nullptr ||
           (place->pass + 1 == place->passes && (!is_per_row || place->piece + 1 == place->pieces));
  }

  /// The padding between the stretches becomes undefined, so that a store of it shows. So does an
  /// output that is not due. The elements of an output per row follow each other in its tile.
  template <class T>
  void write_output(const sim::detail::Call& call, const device::Tile& tile,
                    const std::vector<Stretch>& stretches, int index, T /*lane*/) const {
    constexpr std::int64_t width = sizeof(T);
    const bool is_per_row = contains(form_.roles.per_row, output_operand(index));
    const std::int64_t count = is_per_row ? tile.rows() : tile.count();
    const NaiveOperand& output = call_.outputs[index];
    const Marks marks = outputs_[output.tensor].marks;
    const sim::detail::Bytes all = call.write("an output", tile.output<T>(index), 0, count * width);
    if (form_.row_axes != 0) {
      all.spoil(count * width);
    }
    if (!is_due(tile.internal().rows, is_per_row)) {
      return;
    }
    for (std::size_t row = 0; row < stretches.size(); ++row) {
      const Stretch stretch = is_per_row
                                  ? Stretch{static_cast<std::int64_t>(row), stretches[row].first, 1}
                                  : stretches[row];
      const sim::detail::Bytes target = all + stretch.in_tile * width;
      output.for_each_run(
          stretch.first, stretch.count, form_.indices,
          [&](std::int64_t start, std::int64_t offset, std::int64_t stride, std::int64_t run) {
            for (std::int64_t i = 0; i < run; ++i) {
              target.put_data(start + i, static_cast<T>(marks(offset + i * stride)));
            }
          });
      std::fill_n(target.undefined, stretch.count * width, 0);
    }
  }

  template <class T>
  void check_input(const sim::detail::Call& call, const device::Tile& tile,
                   const std::vector<Stretch>& stretches, int index, T /*lane*/) const {
    if (tile.is_scalar(index)) {
      const T value = tile.scalar<T>(index);
      for (const Stretch& stretch : stretches) {
        compare<T>(stretch, index, 0, [value](std::int64_t /*position*/) { return value; });
      }
      return;
    }
    constexpr std::int64_t width = sizeof(T);
    const std::uint32_t results = form_.inputs[index].results;
    const sim::detail::Region all = tile.input<T>(index);
    for (std::uint32_t result = 0; result == 0 || result < results; ++result) {
      const std::int64_t start = result == 0 ? 0 : all.bytes / results * result;
      const sim::detail::Bytes loaded = call.read("an input", all, start, tile.count() * width);
      for (const Stretch& stretch : stretches) {
        const sim::detail::Bytes source = loaded + stretch.in_tile * width;
        if (const std::int64_t at = source.first_undefined(stretch.count * width); at >= 0) {
          throw Mismatch{call_.name_of_element(stretch.first + at / width) + ": " +
                         name_of_input(index) + " is undefined in UB"};
        }
        compare<T>(stretch, index, results == 0 ? 0 : flipped_in(result),
                   [source](std::int64_t at) { return source.get<T>(at); });
      }
    }
  }

  template <class T, class Loaded>
  void compare(const Stretch& stretch, int index, std::uint64_t flip, Loaded loaded) const {
    const NaiveOperand& operand = call_.inputs[index];
    const Marks marks = operand.tensor < 0 ? Marks{0, 0, 1} : inputs_[operand.tensor].marks;
    const std::uint64_t stored = ~std::uint64_t{0} >> (64 - 8 * source_bytes(index));
    const std::int64_t* numbers =
        contains(form_.roles.row_indices, index) ? form_.indices[operand.tensor].data() : nullptr;
    operand.for_each_run(
        stretch.first, stretch.count, form_.indices,
        [&](std::int64_t start, std::int64_t offset, std::int64_t stride, std::int64_t count) {
          const std::uint64_t kept = offset == NaiveOperand::nowhere ? 0 : stored;
          const auto expected = [&](std::int64_t i) {
            const std::int64_t at = offset + i * stride;
            const auto mark =
                numbers == nullptr ? marks(at) : static_cast<std::uint64_t>(numbers[at]);
            return static_cast<T>((mark & kept) ^ flip);
          };
          // Without an early exit, the compiler can use vector instructions.
          T difference = 0;
          if (stride == 0) {
            for (std::int64_t i = 0; i < count; ++i) {
              difference |= loaded(start + i) ^ expected(0);
            }
          } else {
            for (std::int64_t i = 0; i < count; ++i) {
              difference |= loaded(start + i) ^ expected(i);
            }
          }
          for (std::int64_t i = 0; difference != 0 && i < count; ++i) {
            if (loaded(start + i) != expected(i)) {
              wrong(stretch.first + start + i, index, offset + i * stride, loaded(start + i),
                    expected(i));
            }
          }
        });
  }

  [[nodiscard]] std::string name_of_input(int operand) const {
    const int tensor = call_.inputs[operand].tensor;
    return tensor < 0 ? "an index" : "input " + std::to_string(tensor);
  }

  [[noreturn]] void wrong(std::int64_t element, int input, std::int64_t offset, std::uint64_t found,
                          std::uint64_t expected) const {
    throw Mismatch{call_.name_of_element(element) + ": " + name_of_input(input) + " gave " +
                   std::to_string(found) + "; expected " + std::to_string(expected) +
                   ", from its offset " + std::to_string(offset)};
  }

  const std::vector<Tensor>& inputs_;
  const std::vector<Tensor>& outputs_;
  const NaiveCall& call_;
  const StepForm& form_;
  const std::function<void(std::int64_t)>& on_tile_;
  BitSet idle_passes_[max_inputs]{};
};

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace detail
BRCTILE_END_NAMESPACE
