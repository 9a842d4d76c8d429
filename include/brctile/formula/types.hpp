#pragma once

#include <cstdint>

#include "../device/detail/program.hpp"
#include "../dtype.hpp"

// A formula's element types, and the type that two of them combine to.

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
inline constexpr Type boolean{Kind::boolean, 1};
inline constexpr Type mask{Kind::mask, 1};

constexpr bool operator==(Type a, Type b) {
  const bool same_kind = a.kind == b.kind;  // Apart, for the reason that `same_node` gives.
  return same_kind && a.bytes == b.bytes;
}
constexpr bool operator!=(Type a, Type b) { return !(a == b); }

constexpr bool is_float(Type type) {
  return type.kind == Kind::ieee_float || type.kind == Kind::brain_float;
}
constexpr bool is_signed(Type type) { return type.kind == Kind::signed_integer; }
constexpr bool is_unsigned(Type type) { return type.kind == Kind::unsigned_integer; }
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

struct NamedType {
  DType dtype;
  Type type;
};

inline constexpr NamedType named_types[] = {
    {DType::float32, float32}, {DType::float16, float16}, {DType::bfloat16, bfloat16},
    {DType::int32, int32},     {DType::int64, int64},     {DType::boolean, boolean},
    {DType::boolean, mask},    {DType::int8, int8},       {DType::uint8, uint8},
    {DType::int16, int16},     {DType::uint16, uint16},   {DType::uint32, uint32},
    {DType::uint64, uint64}};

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

/// How much say a term has in the type of a result.
enum class Weight : std::uint8_t {
  tensor,
  count,    ///< A sum of bools. It takes the other operand's type, and by itself it is a bool.
  literal,  ///< It takes the other operand's type.
};

/// A term's own type, by PyTorch's rules. A floating term is computed in float32, whichever it has.
struct Nominal {
  Type type{};
  Weight weight = Weight::tensor;
};

/// Of kind `other` for uint64 with a signed type, which no type holds both of.
constexpr Nominal promote(Nominal a, Nominal b) {
  if (is_truth(a.type) || is_truth(b.type)) {
    return is_truth(a.type) ? b : a;
  }
  const Weight weight = a.weight < b.weight ? a.weight : b.weight;
  if (is_float(a.type) != is_float(b.type)) {
    return Nominal{is_float(a.type) ? a.type : b.type,
                   weight == Weight::count ? Weight::literal : weight};
  }
  if ((a.weight == Weight::tensor) != (b.weight == Weight::tensor)) {
    return a.weight == Weight::tensor ? a : b;
  }
  const Weight shared = a.weight > b.weight ? a.weight : b.weight;
  if (is_float(a.type)) {
    return Nominal{a.type == b.type ? a.type : float32, shared};
  }
  if (holds(a.type, b.type) || holds(b.type, a.type)) {
    return Nominal{holds(a.type, b.type) ? a.type : b.type, shared};
  }
  const int bytes = 2 * (is_unsigned(a.type) ? a.type.bytes : b.type.bytes);
  return bytes > 8 ? Nominal{}
                   : Nominal{Type{Kind::signed_integer, static_cast<std::uint8_t>(bytes)}, shared};
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
