#pragma once

#include <cstdint>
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

template <class Part>
void append(std::string& text, Part part) {
  if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
    text += std::to_string(part);
  } else {
    text += part;
  }
}

template <class... Parts>
[[noreturn]] void stop(Fault fault, const char* call, Parts... parts) {
  std::string text = std::string(call) + ": ";
  (append(text, parts), ...);
  throw Stop(fault, text);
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
