#pragma once

#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "../../report.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

using sim::Fault;

/// Unwinds the kernel; the launch turns it into a `Report`.
class [[gnu::visibility("default")]] Stop : public std::runtime_error {
 public:
  Stop(Fault kind, const std::string& message) : std::runtime_error(message), fault(kind) {}
  Fault fault;
};

template <class T>
void append(std::string& text, const void* part) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>) {
    text += std::to_string(*static_cast<const T*>(part));
  } else {
    text += *static_cast<const T*>(part);
  }
}

/// A piece of a message, of any type. Each check would otherwise compile its own code to join them.
struct Part {
  const void* value;
  void (*append_to)(std::string& text, const void* value);
};

[[noreturn]] inline void stop_with(Fault fault, const char* call,
                                   std::initializer_list<Part> parts) {
  std::string text = std::string(call) + ": ";
  for (const Part& part : parts) {
    part.append_to(text, part.value);
  }
  throw Stop(fault, text);
}

template <class... Parts>
[[noreturn]] void stop(Fault fault, const char* call, Parts... parts) {
  stop_with(fault, call, {Part{&parts, append<Parts>}...});
}

[[noreturn]] inline void trap(const char* reason) { stop(Fault::trap, "Trap", reason); }

inline constexpr std::int64_t block = 32;
inline constexpr std::int64_t repeat = 256;
inline constexpr std::int64_t line = 512;  ///< Of global memory, and the period of UB's banks.
inline constexpr std::int64_t scalar_line = 64;  ///< Of the scalar unit's data cache.

constexpr std::int64_t units(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit;
}
constexpr std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return units(count, unit) * unit;
}
constexpr std::int64_t below_power_of_two(int bits) { return (std::int64_t{1} << bits) - 1; }

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
