#pragma once

#include <vector>

#include "cases.hpp"

// What brctile assumes of a chip, and nobody has seen a chip do. The values are those of IEEE 754
// and of PyTorch, except where the vendor's documents allow others.

namespace on_device {

/// A kernel, and what its plan needs.
struct Probe {
  Kernel kernel;
  brctile::Result<brctile::Plan> (*make_plan)(const brctile::Problem&, const brctile::SocSpec&);
  std::vector<DType> inputs;
  std::vector<DType> outputs;
  std::vector<const char*> expressions;  ///< Of the outputs.
};

template <auto Formula>
brctile::Result<brctile::Plan> plan_of(const brctile::Problem& problem,
                                       const brctile::SocSpec& chip) {
  return brctile::make_plan<Formula>(problem, chip);
}

inline constexpr DType truth = DType::boolean;

inline const std::vector<Probe> probes = {
    {Kernel::add_half, plan_of<add>, {f16, f16}, {f16}, {"x + y"}},
    {Kernel::rounded_float,
     plan_of<rounded>,
     {f32},
     {f32, f32, f32, f32},
     {"floor(x)", "ceil(x)", "trunc(x)", "round(x)"}},
    {Kernel::arithmetic_float,
     plan_of<arithmetic>,
     {f32, f32},
     {f32, f32, f32, f32},
     {"x + y", "x * y", "minimum(x, y)", "maximum(x, y)"}},
    {Kernel::arithmetic_int64,
     plan_of<arithmetic>,
     {i64, i64},
     {i64, i64, i64, i64},
     {"x + y", "x * y", "minimum(x, y)", "maximum(x, y)"}},
    {Kernel::compared_float,
     plan_of<compared>,
     {f32, f32},
     {truth, truth, truth, f16},
     {"x == y", "x != y", "x < y", "x as float16"}},
    {Kernel::divided_float,
     plan_of<divided>,
     {f32, f32},
     {f32, f32, i8, DType::uint8},
     {"x / y", "x / y - 1", "x as int8", "x as uint8"}},
    {Kernel::functions_float,
     plan_of<functions>,
     {f32, f32},
     {f32, f32, f32, f32},
     {"sqrt(x)", "exp(x)", "log(x)", "x * exp(Scalar y)"}},
    {Kernel::quotients_int32,
     plan_of<quotients>,
     {i32, i32},
     {i32, i32, i32, i32},
     {"trunc_divide(x, y)", "floor_divide(x, y)", "fmod(x, y)", "remainder(x, y)"}},
    {Kernel::quotients_int64,
     plan_of<quotients>,
     {i64, i64},
     {i64, i64, i64, i64},
     {"trunc_divide(x, y)", "floor_divide(x, y)", "fmod(x, y)", "remainder(x, y)"}},
    {Kernel::reduced_float,
     plan_of<reduced>,
     {f32},
     {f32, f32, f32, f32},
     {"row_max(x)", "row_min(x)", "row_sum(x)", "row_mean(x)"}},
    {Kernel::narrowed_float,
     plan_of<narrowed>,
     {f32, DType::float8_e4m3fn},
     {DType::float8_e4m3fn, DType::float8_e5m2, DType::hifloat8, f32},
     {"x as float8_e4m3fn", "x as float8_e5m2", "x as hifloat8", "float8_e4m3fn y as float32"}}};

enum class Chips { both, only_2201, only_3510 };

/// A float is written with `%.9g`, and an 8-bit float as its bits.
struct Question {
  DType type;  ///< Of `x`.
  const char* expression;
  std::vector<const char*> inputs;  ///< `x`, and `y` if the expression has it.
  /// The values that we allow, with " or " between them. One that starts with ~ may be off by 1
  /// ULP.
  const char* assumed;
  Chips chips = Chips::both;
};

struct Topic {
  const char* name;
  const char* if_wrong;  ///< What a difference means for a user.
  std::vector<Question> questions;
};

// 2^-140, and twice that.
inline constexpr const char* tiny = "7.17464814e-43";
inline constexpr const char* twice_tiny = "1.43492963e-42";

// clang-format off
inline const std::vector<Topic> topics = {
    {"-0", "copysign, atan2 and 1 / x may give the wrong sign after such an operation", {
        {f32, "floor(x)", {"-0"}, "-0"},
        {f32, "ceil(x)", {"-0"}, "-0"},
        {f32, "ceil(x)", {"-0.5"}, "-0"},
        {f32, "trunc(x)", {"-0.75"}, "-0"},
        {f32, "round(x)", {"-0.5"}, "-0"},
        {f32, "x + y", {"-0", "-0"}, "-0"},
        {f32, "x * y", {"-1", "0"}, "-0"},
        {f32, "x == y", {"-0", "0"}, "1"},
        {f32, "x / y", {"1", "-0"}, "-inf"},
        {f32, "minimum(x, y)", {"0", "-0"}, "-0 or 0"},
        {f32, "x as float16", {"-0"}, "-0"}}},
    {"NaN", "isnan and the special values of the functions may be wrong", {
        {f32, "x == y", {"nan", "nan"}, "0"},
        {f32, "x != y", {"nan", "nan"}, "1"},
        {f32, "x < y", {"nan", "1"}, "0"},
        {f32, "minimum(x, y)", {"nan", "1"}, "nan"},
        {f32, "minimum(x, y)", {"1", "nan"}, "nan"},
        {f32, "maximum(x, y)", {"nan", "1"}, "nan"},
        {f32, "maximum(x, y)", {"1", "nan"}, "nan"},
        {f32, "x * y", {"inf", "0"}, "nan"},
        {f32, "x / y", {"0", "0"}, "nan"},
        {f32, "sqrt(x)", {"-1"}, "nan"},
        {f32, "floor(x)", {"nan"}, "nan"},
        {f32, "x as float16", {"nan"}, "nan"}}},
    {"Subnormal numbers", "the functions may be wrong for numbers below 1.2e-38, or 6.1e-5 in float16", {
        {f32, "x + y", {tiny, tiny}, twice_tiny},
        {f32, "x * y", {tiny, "2"}, twice_tiny},
        {f32, "x < y", {"0", tiny}, "1"},
        {f32, "ceil(x)", {tiny}, "1"},
        {f32, "x / y", {twice_tiny, "2"}, "~7.17464814e-43 or 0", Chips::only_2201},
        {f32, "x / y", {twice_tiny, "2"}, tiny, Chips::only_3510},
        {f32, "sqrt(x)", {tiny}, "~8.47032947e-22 or 0"},
        {f32, "exp(x)", {"-100"}, "~3.78350585e-44 or 0"},
        {f32, "log(x)", {tiny}, "~-97.0406036"},
        {f32, "x as float16", {"5.96046448e-08"}, "5.96046448e-08"},
        {f16, "x + y", {"9.15527344e-05", "-6.10351562e-05"}, "3.05175781e-05"}}},
    {"x / x", "a quotient that is rounded or compared may be off by a whole unit", {
        {f32, "x / y", {"6", "6"}, "1"},
        {f32, "x / y", {"41", "41"}, "1"},
        {f32, "x / y", {"1.99999988", "1.99999988"}, "1"},
        {f32, "x / y", {"1", "3"}, "~0.333333343", Chips::only_2201},
        {f32, "x / y", {"1", "3"}, "0.333333343", Chips::only_3510},
        {f32, "x / y - 1", {"41", "41"}, "0 or -5.96046448e-08 or 1.1920929e-07"}}},
    {"A half that overflows", "the chip saturates where the simulator gives an infinity", {
        {f16, "x + y", {"65504", "65504"}, "inf"},
        {f32, "x as float16", {"65519"}, "65504"},
        {f32, "x as float16", {"65520"}, "inf"},
        {f32, "x as float16", {"-inf"}, "-inf"}}},
    {"A float as a byte", "an int8 or uint8 output may be off by 1, or may not saturate", {
        {f32, "x as int8", {"2.5"}, "2"},
        {f32, "x as int8", {"2.50000024"}, "3"},
        {f32, "x as int8", {"-3.49999976"}, "-3"},
        {f32, "x as int8", {"1e6"}, "127"},
        {f32, "x as int8", {"-inf"}, "-128"},
        {f32, "x as uint8", {"254.500015"}, "255"},
        {f32, "x as uint8", {"-1"}, "0"}}},
    {"exp of a Scalar", "a function of a Scalar or of an attribute may be wrong", {
        {f32, "x * exp(Scalar y)", {"1", "1"}, "~2.71828175"},
        {f32, "x * exp(Scalar y)", {"1", "-2"}, "~0.135335281"},
        {f32, "x * exp(Scalar y)", {"1", "100"}, "inf"}}},
    {"int64", "formulas with 64-bit integers may be wrong", {
        {i64, "x + y", {"4294967295", "1"}, "4294967296"},
        {i64, "x + y", {"9223372036854775807", "1"}, "-9223372036854775808"},
        {i64, "x * y", {"3037000499", "-3037000499"}, "-9223372030926249001"},
        {i64, "minimum(x, y)", {"-4294967296", "1"}, "-4294967296"},
        {i64, "maximum(x, y)", {"2147483648", "2147483647"}, "2147483648"}}},
    {"Integer division", "the four division functions may be wrong for integers", {
        {i32, "trunc_divide(x, y)", {"-7", "2"}, "-3"},
        {i32, "floor_divide(x, y)", {"-7", "2"}, "-4"},
        {i32, "fmod(x, y)", {"-7", "2"}, "-1"},
        {i32, "remainder(x, y)", {"-7", "2"}, "1"},
        {i32, "trunc_divide(x, y)", {"2147483647", "3"}, "715827882"},
        {i32, "trunc_divide(x, y)", {"2147483646", "2147483647"}, "0"},
        {i32, "remainder(x, y)", {"-2147483648", "7"}, "5"},
        {i32, "floor_divide(x, y)", {"7", "0"}, "0"},
        {i32, "remainder(x, y)", {"7", "0"}, "0"},
        {i64, "trunc_divide(x, y)", {"7", "0"}, "0", Chips::only_3510},
        {i64, "floor_divide(x, y)", {"-9223372036854775807", "10"}, "-922337203685477581", Chips::only_3510},
        {i64, "fmod(x, y)", {"9007199254740993", "4294967296"}, "1", Chips::only_3510}}},
    {"A row of 70", "a reduction may see the padding behind its row, or lose a NaN", {
        {f32, "row_max(x)", {"-inf"}, "-inf"},
        {f32, "row_max(x)", {"-5"}, "-5"},
        {f32, "row_max(x)", {"nan"}, "nan"},
        {f32, "row_min(x)", {"inf"}, "inf"},
        {f32, "row_min(x)", {"nan"}, "nan"},
        {f32, "row_sum(x)", {"3"}, "210"},
        {f32, "row_mean(x)", {"-inf"}, "-inf"}}},
    {"float8", "8-bit floats may be rounded or saturated in another way", {
        {f32, "x as float8_e4m3fn", {"1.0625"}, "0x38", Chips::only_3510},
        {f32, "x as float8_e4m3fn", {"0.001953125"}, "0x01", Chips::only_3510},
        {f32, "x as float8_e4m3fn", {"1000"}, "0x7E", Chips::only_3510},
        {f32, "x as float8_e4m3fn", {"nan"}, "0x7F or 0xFF", Chips::only_3510},
        {f32, "x as float8_e5m2", {"-inf"}, "0xFB", Chips::only_3510},
        {f32, "x as hifloat8", {"1.0625"}, "0x09", Chips::only_3510},
        {f32, "x as hifloat8", {"nan"}, "0x80", Chips::only_3510},
        {f32, "float8_e4m3fn y as float32", {"0", "0x01"}, "0.001953125", Chips::only_3510},
        {f32, "float8_e4m3fn y as float32", {"0", "0x7F"}, "nan", Chips::only_3510}}}};
// clang-format on

}  // namespace on_device
