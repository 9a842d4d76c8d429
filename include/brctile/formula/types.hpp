#pragma once

#include <cstdint>

#include "../dtype.hpp"
#include "../shared/program.hpp"

// A formula's element types.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

inline constexpr Type int8{Kind::signed_integer, 1};
inline constexpr Type int16{Kind::signed_integer, 2};
inline constexpr Type int32{Kind::signed_integer, 4};
inline constexpr Type int64{Kind::signed_integer, 8};
inline constexpr Type uint8{Kind::unsigned_integer, 1};
inline constexpr Type uint16{Kind::unsigned_integer, 2};
inline constexpr Type uint32{Kind::unsigned_integer, 4};
inline constexpr Type uint64{Kind::unsigned_integer, 8};
inline constexpr Type float16{Kind::ieee_float, 2};
inline constexpr Type bfloat16{Kind::brain_float, 2};
inline constexpr Type float32{Kind::ieee_float, 4};
inline constexpr Type float8_e4m3{Kind::e4m3, 1};
inline constexpr Type float8_e5m2{Kind::e5m2, 1};
inline constexpr Type hifloat8{Kind::hifloat, 1};
inline constexpr Type boolean{Kind::boolean, 1};
inline constexpr Type mask{Kind::mask, 1};

constexpr bool operator==(Type a, Type b) {
  // GCC 7.3 evaluates the two comparisons wrongly at compile time if they are in one expression.
  const bool same_kind = a.kind == b.kind;
  return same_kind && a.bytes == b.bytes;
}
constexpr bool operator!=(Type a, Type b) { return !(a == b); }

constexpr bool is_float8(Type type) { return type.kind >= Kind::e4m3; }
constexpr bool is_float(Type type) {
  return type.kind == Kind::ieee_float || type.kind == Kind::brain_float || is_float8(type);
}
constexpr bool is_signed(Type type) { return type.kind == Kind::signed_integer; }
constexpr bool is_unsigned(Type type) { return type.kind == Kind::unsigned_integer; }
constexpr bool is_integer(Type type) { return is_signed(type) || is_unsigned(type); }
constexpr bool is_truth(Type type) { return type.kind == Kind::boolean || type.kind == Kind::mask; }
constexpr Type signed_like(Type type) { return Type{Kind::signed_integer, type.bytes}; }
constexpr Type unsigned_like(Type type) { return Type{Kind::unsigned_integer, type.bytes}; }

/// Whether `wide` holds every value of the integer type `narrow` exactly.
constexpr bool holds(Type wide, Type narrow) {
  if (is_float(wide) || wide.kind != narrow.kind) {
    return wide.bytes > narrow.bytes && !is_unsigned(wide);
  }
  return wide.bytes >= narrow.bytes;
}

using TypeSet = std::uint64_t;

template <class... Types>
constexpr TypeSet set_of(Types... types) {
  return (TypeSet{0} | ... | (TypeSet{types.bytes} << 4 * static_cast<unsigned>(types.kind)));
}

/// The types of one call of a formula.
struct ElementTypes {
  Type inputs[max_inputs]{};
  Type outputs[max_outputs]{};  ///< Of kind `other` where the formula's own type is wanted.
};

struct NamedType {
  DType dtype;
  Type type;
};

inline constexpr NamedType named_types[] = {{DType::float32, float32},
                                            {DType::float16, float16},
                                            {DType::bfloat16, bfloat16},
                                            {DType::int32, int32},
                                            {DType::int64, int64},
                                            {DType::boolean, boolean},
                                            {DType::boolean, mask},
                                            {DType::int8, int8},
                                            {DType::uint8, uint8},
                                            {DType::int16, int16},
                                            {DType::uint16, uint16},
                                            {DType::uint32, uint32},
                                            {DType::uint64, uint64},
                                            {DType::float8_e4m3fn, float8_e4m3},
                                            {DType::float8_e5m2, float8_e5m2},
                                            {DType::hifloat8, hifloat8}};

/// Of kind `other` if a formula cannot take it.
constexpr Type type_for(DType dtype) {
  for (const NamedType& named : named_types) {
    if (named.dtype == dtype) {
      return named.type;
    }
  }
  return {};
}

constexpr DType dtype_for(Type type) {
  for (const NamedType& named : named_types) {
    if (named.type == type) {
      return named.dtype;
    }
  }
  return DType::none;
}

/// Whether every value of `from` is a value of `to`.
constexpr bool is_lossless(Type from, Type to) {
  if (is_truth(from) || is_truth(to)) {
    return is_truth(from);
  }
  return is_float(from) ? to == from || to == float32 : holds(to, from);
}

/// The largest finite number of an 8-bit float.
constexpr double highest_of(Type float8) {
  return float8 == float8_e4m3 ? 448 : float8 == float8_e5m2 ? 57344 : 32768;
}

/// These three are for float16, bfloat16 and float32.
constexpr int digits_in(Type type) { return type == float16 ? 11 : type == bfloat16 ? 8 : 24; }
constexpr double least_normal_in(Type type) { return type == float16 ? 0x1p-14 : 0x1p-126; }
constexpr double highest_in(Type type) {
  return type == float16 ? 65504 : type == bfloat16 ? 0x1.fep127 : 0x1.fffffep127;
}

constexpr bool is_normal_in(Type type, double real) {
  const double size = __builtin_isnan(real) ? 0 : __builtin_fabs(real);
  return size >= least_normal_in(type) && size <= highest_in(type);
}

/// To the nearest number with so many binary digits, with ties to even. `real` is a normal float32.
constexpr double rounded_to_digits(double real, int digits) {
  const double size = __builtin_fabs(real);
  double unit = 1;
  while (unit <= size) {
    unit *= 2;
  }
  while (unit > size) {
    unit /= 2;
  }
  // The sum has no room for a digit beyond those that are wanted.
  const double shift = unit * static_cast<double>(std::int64_t{1} << (53 - digits));
  return __builtin_copysign((size + shift) - shift, real);
}

/// What a tensor of `type` is compared with, for a literal or an attribute.
constexpr double as_compared_with(Type type, double real) {
  return is_normal_in(type, real) ? rounded_to_digits(real, digits_in(type)) : real;
}

/// The low bytes of an integer, extended as `type` extends them.
constexpr std::int64_t wrapped_to(Type type, std::uint64_t bits) {
  const std::uint64_t top = std::uint64_t{1} << (8 * type.bytes - 1);
  const std::uint64_t low = bits & (top | (top - 1));
  return static_cast<std::int64_t>(is_signed(type) ? (low ^ top) - top : low);
}

/// The nearest float. A plain cast of a larger number is no constant expression.
template <class Real>
constexpr float to_float(Real real) {
  if (__builtin_isnan(real)) {
    return __builtin_nanf("");
  }
  return real >= 0x1.ffffffp127    ? __builtin_inff()
         : real <= -0x1.ffffffp127 ? -__builtin_inff()
                                   : static_cast<float>(real);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
