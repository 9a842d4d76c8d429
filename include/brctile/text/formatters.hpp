#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <string>
#include <type_traits>

#include "../error_text.hpp"
#include "../plan.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

template <class Value>
std::string to_text(const Value& value) {
  return name_of(value);
}

inline std::string to_text(const Error& error) { return ErrorText(error).c_str(); }

template <int Capacity>
std::string to_text(const FixedList<std::int64_t, Capacity>& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape.begin(), shape.end(), "x"));
}

/// Takes the width and alignment of a string.
template <class Value>
struct TextFormatter : fmt::formatter<fmt::string_view> {
  template <class Context>
  auto format(const Value& value, Context& context) const -> decltype(context.out()) {
    return fmt::formatter<fmt::string_view>::format(to_text(value), context);
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE

namespace fmt {

// A shape is a range too; without this, fmt would have two formatters for it.
template <int Capacity>
struct is_range<brctile::FixedList<std::int64_t, Capacity>, char> : std::false_type {};
template <int Capacity>
struct formatter<brctile::FixedList<std::int64_t, Capacity>>
    : brctile::detail::TextFormatter<brctile::FixedList<std::int64_t, Capacity>> {};

template <>
struct formatter<brctile::Error> : brctile::detail::TextFormatter<brctile::Error> {};
template <>
struct formatter<brctile::DType> : brctile::detail::TextFormatter<brctile::DType> {};
template <>
struct formatter<brctile::Arch> : brctile::detail::TextFormatter<brctile::Arch> {};
template <>
struct formatter<brctile::Policy> : brctile::detail::TextFormatter<brctile::Policy> {};
template <>
struct formatter<brctile::Branch> : brctile::detail::TextFormatter<brctile::Branch> {};
template <>
struct formatter<brctile::Reason> : brctile::detail::TextFormatter<brctile::Reason> {};
template <>
struct formatter<brctile::Load> : brctile::detail::TextFormatter<brctile::Load> {};

}  // namespace fmt
