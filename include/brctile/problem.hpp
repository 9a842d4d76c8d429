#pragma once

#include <cstdint>
#include <initializer_list>

#include "base/limits.hpp"
#include "dtype.hpp"
#include "fixed_list.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Extents, outermost first. Rank 0 is a scalar.
using Shape = FixedList<std::int64_t, max_rank>;

/// A shape that may be absent, which is not the same as a scalar.
class OptionalShape {
 public:
  constexpr OptionalShape() = default;
  constexpr OptionalShape(const Shape& shape) : shape_(shape), given_(true) {}
  constexpr OptionalShape(std::initializer_list<std::int64_t> extents)
      : shape_(extents), given_(true) {}

  constexpr explicit operator bool() const { return given_; }
  constexpr const Shape& operator*() const { return shape_; }

 private:
  Shape shape_{};
  bool given_ = false;
};

struct Input {
  Shape shape{};
  DType dtype = DType::float32;
  /// For a view: the distance in elements between neighbours on each axis. Empty means dense.
  Shape strides{};
  /// Set if the kernel computes on this input before it is broadcast: the result's type.
  DType intermediate = DType::none;
  /// Keeps the input as one value, whatever the other shapes are. It must have one element. For a
  /// formula this only checks the shape: the parameter's type decides how the input is kept.
  bool scalar = false;
  /// The output axis on which the input's first axis lies. -1 aligns the last axes, as NumPy does.
  int first_axis = -1;
};

/// An operator's signature and the shapes of one call.
struct Problem {
  FixedList<Input, max_inputs> inputs{};
  /// Empty means one output, of the first input's type.
  FixedList<DType, max_outputs> outputs{};
  /// Tile-sized buffers for the compute step's own use.
  FixedList<DType, max_temporaries> temporaries{};
  /// Inferred by NumPy's rules if absent. It may be wider than every input.
  OptionalShape output_shape{};
  /// Gives scalar inputs a tile too, for a compute step that has no scalar form.
  bool expand_scalars = false;
  /// Empty, or for each output its strides in elements. An empty `Shape` means dense.
  FixedList<Shape, max_outputs> output_strides{};
  /// Refuses an output that is a view, except for a formula. The CANN adapter sets it, because the
  /// plan may go to a kernel that reads only CANN's fields, and those cannot describe such an
  /// output.
  bool dense_outputs_only = false;
  /// Says that the compute step treats each element alike, and does not use `Tile::offset()`. The
  /// planner may then follow the order in which permuted tensors lie in memory, and a tile may hold
  /// padding whose results are dropped. A formula needs no such promise.
  bool any_order = false;
  /// Gives the compute step tiles of whole rows, each of which starts on a block. A row is the last
  /// axis of the broadcast shape. A formula with a reduction gets this unasked.
  bool whole_rows = false;
};

BRCTILE_END_NAMESPACE
