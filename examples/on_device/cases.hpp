#pragma once

#include <cmath>
#include <vector>

#include "formulas.hpp"
#include "host_tensor.hpp"

namespace on_device {

/// Null in a build without register loops.
inline Launch launch_with_loops() {
#ifdef ON_DEVICE_HAS_LOOPS
  return register_loops::launch;
#else
  return nullptr;
#endif
}

/// One element of the output, as a reference sees it.
struct Element {
  const std::vector<HostTensor>& inputs;
  Shape position;
  double of_row = 0;  ///< What `Operator::reduced` gives for its row.

  [[nodiscard]] std::int64_t column() const { return position.back(); }
  [[nodiscard]] double of(int input) const { return inputs[input].at(position); }
  [[nodiscard]] double of(int input, std::int64_t other_column) const {
    Shape moved = position;
    moved[moved.size() - 1] = other_column;
    return inputs[input].at(moved);
  }
};

struct Operator {
  Kernel kernel;
  const char* name;
  brctile::Result<brctile::Plan> (*make_plan)(const brctile::Problem&, const brctile::SocSpec&,
                                              const brctile::Options&);
  DType inputs[3];
  DType output;
  double (*reference)(const Element&);
  /// For a formula with a reduction: a number that depends on a whole row.
  double (*reduced)(const Element&) = nullptr;
  /// The reference of a second output, which is float32 and has one element for each row.
  double (*per_row)(const Element&) = nullptr;
  /// The output is a table, and the first axis of the inputs is that of the indices.
  bool writes_table = false;
};

inline double sum(const Element& at) { return at.of(0) + at.of(1); }
inline double chosen(const Element& at) { return at.of(at.of(0) > 0 ? 1 : 2); }
inline double normed(const Element& at) {
  const double x = at.of(0) / std::sqrt(at.of(1) * at.of(1) + std::fabs(at.of(2)) + 1);
  return x / 2 * std::erfc(-x / std::sqrt(2.0));
}
inline double gated(const Element& at) {
  const double gate = at.of(0, at.column());
  return gate / (1 + std::exp(-gate)) * at.of(0, at.column() + at.inputs[0].shape.back() / 2);
}
inline double rotated(const Element& at) {
  const double partner = at.of(0, at.column() ^ 1) * (at.column() % 2 == 0 ? -1 : 1);
  return at.of(0) * at.of(1, at.column() / 2) + partner * at.of(2, at.column() / 2);
}
inline double rotated_at(const Element& at) {
  const std::int64_t entry = HostTensor::index_number(at.position[0]);
  const std::int64_t width = at.inputs[0].shape.back() / 2;
  const std::int64_t column = at.column() % width;
  const double partner = at.column() < width ? -at.of(0, column + width) : at.of(0, column);
  const HostTensor& cache = at.inputs[1];
  return entry < 0
             ? 0
             : at.of(0) * cache.at({entry, column}) + partner * cache.at({entry, column + width});
}
inline double product(const Element& at) { return at.of(0) * at.of(1); }
inline double masked(const Element& at) {
  return at.column() <= at.position[at.position.size() - 2] ? at.of(0) : -100;
}
inline double largest_product(const Element& at) {
  double largest = 0;
  for (std::int64_t column = 0; column < at.inputs[0].shape.back(); ++column) {
    largest = std::fmax(largest, std::fabs(at.of(0, column) * at.of(1, column)));
  }
  return largest;
}
/// The norm is a factor of the scale too, so it cancels here.
inline double quantized(const Element& at) { return 127 * at.of(0) * at.of(1) / at.of_row; }
inline double scale_of_row(const Element& at) {
  const std::int64_t length = at.inputs[0].shape.back();
  double squares = 0;
  for (std::int64_t column = 0; column < length; ++column) {
    squares += at.of(0, column) * at.of(0, column);
  }
  return at.of_row / std::sqrt(squares / static_cast<double>(length) + 1) / 127;
}

inline constexpr DType f16 = DType::float16, bf16 = DType::bfloat16, f32 = DType::float32,
                       i8 = DType::int8, i32 = DType::int32, i64 = DType::int64;

inline const Operator add_half{Kernel::add_half, "Add float16", brctile::make_plan<add>,
                               {f16, f16},       f16,           sum};
inline const Operator add_int8{Kernel::add_int8, "Add int8", brctile::make_plan<add>,
                               {i8, i8},         i8,         sum};
inline const Operator choose_float{Kernel::choose_float,
                                   "Where float32",
                                   brctile::make_plan<choose>,
                                   {DType::boolean, f32, f32},
                                   f32,
                                   chosen};
inline const Operator norm_bfloat{Kernel::norm_bfloat,
                                  "Norm and GELU bfloat16",
                                  brctile::make_plan<norm>,
                                  {bf16, f32, f32},
                                  bf16,
                                  normed};
inline const Operator swiglu_half{
    Kernel::swiglu_half, "SwiGLU float16", brctile::make_plan<swiglu>, {f16}, f16, gated};
inline const Operator rope_half{
    Kernel::rope_half, "Rotary float16", brctile::make_plan<rope>, {f16, f16, f16}, f16, rotated};
inline const Operator causal_float{
    Kernel::causal_float, "Causal mask float32", brctile::make_plan<causal>, {f32}, f32, masked};
inline const Operator quantize_half{Kernel::quantize_half,
                                    "RMSNorm from float16 to int8",
                                    brctile::make_plan<quantize>,
                                    {f16, f16},
                                    i8,
                                    quantized,
                                    largest_product,
                                    scale_of_row};
inline const Operator rope_at_half{Kernel::rope_at_half,
                                   "Rotary by positions float16",
                                   brctile::make_plan<rope_at>,
                                   {f16, f16, i64},
                                   f16,
                                   rotated_at};
inline const Operator store_kv_half{Kernel::store_kv_half,
                                    "Write to a KV cache float16",
                                    brctile::make_plan<store_kv>,
                                    {f16, f16, i32},
                                    f16,
                                    product,
                                    nullptr,
                                    nullptr,
                                    true};

enum class Setting {
  usual,
  /// Two cores, so that each has several tiles although the tensors are small.
  two_cores,
  /// The `reference` policy, whose tiles are as large as UB allows, and so reach the loads for many
  /// axes.
  large_tiles,
  /// The same, and never NDDMA.
  large_tiles_in_ub,
  timed,
  timed_and_large,
};

struct Case {
  const Operator* tested;
  Setting setting;
  std::vector<Shape> shapes;
  Shape first_strides{};  ///< Of the first input.
  Shape output_strides{};
};

inline std::vector<Case> cases() {
  using S = Setting;
  return {
      {&add_half, S::usual, {{1}, {1}}},
      {&add_half, S::two_cores, {{70001}, {70001}}},
      {&add_half, S::large_tiles_in_ub, {{32, 16}, {32, 1}}},
      {&add_half, S::large_tiles_in_ub, {{13, 37}, {13, 1}}},
      {&add_half, S::large_tiles_in_ub, {{13, 37}, {37}}},
      {&add_half, S::large_tiles, {{3, 20001}, {3, 1}}},
      {&add_half, S::large_tiles_in_ub, {{4, 5, 100}, {4, 1, 100}}},
      {&add_half, S::large_tiles, {{400, 5, 3}, {400, 1, 3}}},
      {&add_half, S::large_tiles, {{2, 1, 3, 1, 2, 1, 3}, {1, 3, 1, 2, 1, 3, 1}}},
      {&add_half, S::large_tiles, {{300, 3, 2}, {3, 1}}},
      {&add_half, S::large_tiles, {{300, 3}, {300, 3}}, {5, 1}},
      {&add_half, S::usual, {{37, 50}, {50}}, {1, 37}},
      {&add_half, S::two_cores, {{301, 203}, {301, 203}}, {1, 301}},
      {&add_half, S::two_cores, {{3, 9001}, {3, 1}}, {1, 3}},
      {&add_int8, S::two_cores, {{301, 203}, {203}}, {1, 301}},
      {&causal_float, S::two_cores, {{70, 90, 3}}, {}, {3, 210, 1}},
      {&add_int8, S::two_cores, {{300, 301}, {300, 1}}},
      {&add_int8, S::usual, {{2000, 7}, {7}}, {}, {9, 1}},
      {&choose_float, S::two_cores, {{9, 1, 130}, {9, 21, 130}, {21, 1}}},
      {&choose_float, S::usual, {{5, 40, 24}, {1}, {40, 24}}, {}, {2000, 32, 1}},
      {&norm_bfloat, S::two_cores, {{90, 333}, {333}, {1}}},
      {&norm_bfloat, S::usual, {{90, 333}, {90, 1}, {1}}},
      {&swiglu_half, S::two_cores, {{90, 602}}},
      {&swiglu_half, S::usual, {{50, 128}}, {200, 1}, {70, 1}},
      {&rope_half, S::two_cores, {{50, 8, 128}, {50, 1, 64}, {50, 1, 64}}},
      {&rope_half, S::usual, {{37, 5, 22}, {37, 1, 11}, {37, 1, 11}}},
      {&causal_float, S::two_cores, {{3, 70, 90}}},
      {&quantize_half, S::two_cores, {{700, 37}, {37}}},
      {&quantize_half, S::usual, {{50, 7}, {7}}, {9, 1}, {11, 1}},
      {&quantize_half, S::two_cores, {{5, 4100}, {4100}}},
      {&quantize_half, S::two_cores, {{3, 30001}, {30001}}},
      {&rope_at_half, S::two_cores, {{70, 8, 128}, {table_entries, 128}, {70, 1, 1}}},
      {&rope_at_half, S::usual, {{37, 5, 22}, {table_entries, 22}, {37, 1, 1}}, {200, 22, 1}},
      {&store_kv_half, S::two_cores, {{150, 8, 128}, {1}, {150, 1, 1}}},
      {&store_kv_half, S::usual, {{37, 3, 7}, {1}, {37, 1, 1}}},
      {&add_half, S::timed, {{16, 768}, {768}}},
      {&add_half, S::timed_and_large, {{8192, 4096}, {8192, 4096}}},
      {&add_half, S::timed_and_large, {{8192, 4096}, {8192, 4096}}, {1, 8192}},
      {&add_half, S::timed_and_large, {{8192, 4096}, {4096}}},
      {&add_half, S::timed_and_large, {{8192, 4096}, {8192, 1}}},
      {&add_half, S::timed_and_large, {{64, 32, 56, 56}, {32, 1, 1}}},
      {&add_half, S::timed_and_large, {{1000000, 3}, {1000000, 1}}},
  };
}

}  // namespace on_device
