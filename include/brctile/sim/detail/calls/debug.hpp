#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <type_traits>

#include "tensors.hpp"

// A kernel's printf and assertions.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The vendor's printf takes a 16-bit float for %f.
template <class T>
auto printable(T value) {
  return static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(value);
}

template <class... Arguments>
std::string formatted(const char* format = "", Arguments... arguments) {
  // Through a pointer, so that no compiler warns of a format that it cannot see. The last argument
  // is for a format that has no others.
  const volatile auto print = std::snprintf;
  char text[1024];
  print(text, sizeof text, format, printable(arguments)..., 0);
  return text;
}

template <class... Message>
void require(const char* text, bool holds, Message... message) {
  if (!holds) {
    const std::string words = formatted(message...);
    trap((std::string("the assertion ") + text + " failed" + (words.empty() ? "" : ": ") +
          words.substr(0, words.find('\n')))
             .c_str());
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class... Arguments>
int printf(const char* format, Arguments... arguments) {
  return std::printf("%s", model::formatted(format, arguments...).c_str());
}

template <class... Arguments>
void PRINTF(const char* format, Arguments... arguments) {
  AscendC::printf(format, arguments...);
}

BRCTILE_SIM_END_ASCENDC

#define ENABLE_PRINTF() static_cast<void>(0)
#define BRCTILE_DETAIL_ASSERT(condition, ...) \
  ::brctile::sim::detail::require(#condition, static_cast<bool>(condition), __VA_ARGS__)
#undef ascendc_assert
#define ascendc_assert(...) BRCTILE_DETAIL_ASSERT(__VA_ARGS__, "")

// The vendor's assert takes a message too. Only an operator's kernel gets it, because a test
// program may want the standard one.
#ifdef BRCTILE_DETAIL_OPERATOR_BUILD
#include <cassert>
#undef assert
#define assert ascendc_assert
#endif
