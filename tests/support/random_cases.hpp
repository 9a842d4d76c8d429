#pragma once

#include <brctile/brctile.hpp>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

namespace test {

/// The same numbers on every standard library, which the standard distributions do not give.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(std::int64_t count) { return between(1, count) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<std::int64_t>(choices.size()) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

struct Case {
  brctile::Problem problem;
  brctile::SocSpec soc;
  brctile::Options options;
};

inline brctile::DType random_dtype(Random& random) {
  using brctile::DType;
  return random.pick({DType::boolean, DType::int8, DType::float16, DType::bfloat16, DType::float32,
                      DType::int32, DType::int64, DType::float64});
}

/// Mixes tiny, block-aligned and long axes.
inline brctile::Shape random_shape(Random& random, std::int64_t max_elems) {
  const std::int64_t rank = random.one_in(5) ? random.between(5, 9) : random.between(1, 4);
  std::int64_t extents[brctile::max_rank] = {};
  std::int64_t left = max_elems;
  for (std::int64_t i = rank - 1; i >= 0; --i) {
    const std::int64_t extent =
        rank > 4 ? random.between(2, 4)
                 : random.pick({random.between(1, 5), random.between(2, 70),
                                8 * random.between(1, 16), random.between(1, left)});
    extents[i] = extent <= left ? extent : left;
    left /= extents[i];
  }
  brctile::Shape shape;
  for (std::int64_t i = 0; i < rank; ++i) {
    shape.push_back(extents[i]);
  }
  return shape;
}

/// The strides of a tensor that has no gaps, and whose axes lie in any order.
inline brctile::Shape random_permutation(Random& random, const brctile::Shape& shape) {
  int order[brctile::max_rank] = {};
  for (int i = 0; i < shape.size(); ++i) {
    order[i] = i;
    std::swap(order[i], order[random.between(0, i)]);
  }
  brctile::Shape strides = shape;
  std::int64_t stride = 1;
  for (int i = 0; i < shape.size(); ++i) {
    strides[order[i]] = stride;
    stride *= shape[order[i]];
  }
  return strides;
}

/// Slices, expands, overlaps and transposes.
inline brctile::Shape random_strides(Random& random, const brctile::Shape& shape) {
  const bool strided_last = random.one_in(2);
  brctile::Shape strides = shape;
  int order[brctile::max_rank] = {};
  for (int i = 0; i < shape.size(); ++i) {
    order[i] = shape.size() - 1 - i;
    const int first_movable = strided_last ? 0 : 1;
    if (i > first_movable && random.one_in(3)) {
      std::swap(order[i], order[random.between(first_movable, i)]);
    }
  }
  std::int64_t stride = 1;
  for (int i = 0; i < shape.size(); ++i) {
    if ((i > 0 || strided_last) && random.one_in(3)) {
      stride = random.pick({stride + random.between(1, 9), 2 * stride, (stride + 1) / 2});
    }
    const bool expanded = random.one_in(8);
    strides[order[i]] = expanded ? 0 : stride;
    stride *= expanded ? 1 : shape[order[i]];
  }
  return strides;
}

/// Slices and transposes, in which no two elements overlap.
inline brctile::Shape random_output_strides(Random& random, const brctile::Shape& shape) {
  const bool strided_last = random.one_in(3);
  brctile::Shape order;
  for (int i = 0; i < shape.size(); ++i) {
    order.push_back(shape.size() - 1 - i);
    if (random.one_in(5)) {
      std::swap(order[i],
                order[static_cast<int>(random.between(strided_last || i == 0 ? 0 : 1, i))]);
    }
  }
  brctile::Shape strides = shape;
  std::int64_t stride = 1;
  for (const std::int64_t axis : order) {
    if ((axis != order[0] || strided_last) && random.one_in(2)) {
      stride = random.pick({stride + 1, stride + random.between(1, 40), 2 * stride});
    }
    strides[static_cast<int>(axis)] = stride;
    stride *= shape[static_cast<int>(axis)];
  }
  return strides;
}

/// An input that broadcasts to `output`.
inline brctile::Input random_input(Random& random, const brctile::Shape& output) {
  brctile::Input input;
  input.dtype = random_dtype(random);
  const std::int64_t style = random.between(0, 7);
  const auto dropped = static_cast<int>(random.one_in(4) ? random.between(0, output.size()) : 0);
  for (int axis = dropped; axis < output.size(); ++axis) {
    const bool stretched = style == 0  ? false
                           : style < 3 ? axis % 2 == style % 2
                                       : random.one_in(2);
    input.shape.push_back(stretched ? 1 : output[axis]);
  }
  return input;
}

/// Dense inputs, default options.
inline Case random_dense_case(Random& random, std::int64_t max_elems) {
  Case made;
  made.soc = random.one_in(2) ? brctile::soc::dav_2201 : brctile::soc::dav_3510;
  const brctile::Shape output = random_shape(random, max_elems);
  const std::int64_t inputs = random.one_in(40) ? random.between(4, 16) : random.between(1, 3);
  for (std::int64_t i = 0; i < inputs; ++i) {
    made.problem.inputs.push_back(random_input(random, output));
  }
  made.problem.output_shape = output;
  return made;
}

/// Everything that a caller can ask for, with derived buffers.
inline Case random_case(Random& random, std::int64_t max_elems) {
  Case made = random_dense_case(random, max_elems);
  const bool on_3510 = made.soc.arch == brctile::Arch::dav_3510;
  for (brctile::Input& input : made.problem.inputs) {
    if (random.one_in(4)) {
      input.strides = random_strides(random, input.shape);
    }
    if (random.one_in(8)) {
      input.intermediate = random_dtype(random);
    }
  }
  for (std::int64_t i = random.one_in(4) ? random.between(1, 4) : 0; i > 0; --i) {
    made.problem.outputs.push_back(random_dtype(random));
  }
  for (std::int64_t i = random.one_in(4) ? random.between(1, 3) : 0; i > 0; --i) {
    made.problem.temporaries.push_back(random_dtype(random));
  }
  made.problem.expand_scalars = random.one_in(4);
  made.soc.cores = random.pick({std::int64_t{1}, random.between(2, 5), random.between(1, 72)});
  made.soc.ub_bytes = random.one_in(2) ? made.soc.ub_bytes : random.between(8192, 65536);
  made.options.policy = random.pick({brctile::Policy::reference, brctile::Policy::balanced});
  made.options.extra_size = random.one_in(6) ? random.between(0, 2048) : 0;
  made.options.prefer_multi_core = random.one_in(4);
  made.options.one_dim_align = random.pick({128, 512});
  if (on_3510 && random.one_in(3)) {
    made.options.force = random.pick({brctile::Force::ub, brctile::Force::nddma});
  }
  return made;
}

/// Permutes about half of the dense tensors, and lets the planner follow them.
inline void permute(Random& random, Case& made) {
  brctile::Problem& problem = made.problem;
  for (brctile::Input& input : problem.inputs) {
    if (input.strides.empty() && random.one_in(2)) {
      input.strides = random_permutation(random, input.shape);
    }
  }
  problem.output_strides.resize(problem.outputs.empty() ? 1 : problem.outputs.size());
  for (brctile::Shape& strides : problem.output_strides) {
    if (strides.empty() && random.one_in(2)) {
      strides = random_permutation(random, *problem.output_shape);
    }
  }
  problem.any_order = true;
  made.options.policy = brctile::Policy::balanced;
  made.options.force = brctile::Force::automatic;
}

}  // namespace test
