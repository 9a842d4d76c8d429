#pragma once

#include <cstdarg>
#include <cstdio>
#include <string>

#include "../../../version.hpp"

// The errors that an operator's host code has logged, for the message of a check.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Exported, so that a test program sees what a shared library has logged.
/// GCC 7.3 would not share it if it were a static variable of a function.
[[gnu::visibility("default")]] inline thread_local std::string logged_errors;

inline void log_text(const std::string& text) {
  logged_errors += (logged_errors.empty() ? "" : "; ") + text;
}

// NOLINTNEXTLINE(cert-dcl50-cpp): the vendor's macros take the formats of printf.
[[gnu::format(printf, 1, 2)]] inline void log_error(const char* format, ...) {
  char text[1024];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  log_text(text);
}

inline void log_invalid(const char* what, const std::string& parameter, const std::string& given,
                        const char* joint, const std::string& expected) {
  log_text(parameter + " has the invalid " + what + " " + given + joint + expected);
}

template <class... Arguments>
void ignore(const Arguments&... /*arguments*/) {}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
