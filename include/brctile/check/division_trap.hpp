#pragma once

#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <functional>
#include <mutex>

#include "../version.hpp"

// Inputs include zeros, so a user's reference may divide an integer by zero. On x86 that raises a
// signal, which must not end the user's test program.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

#if defined(__unix__) || defined(__APPLE__)
/// While it lives, the signal jumps to `escape()`.
class DivisionTrap {
 public:
  DivisionTrap() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { siglongjmp(escape(), 1); };
    sigaction(SIGFPE, &action, &previous_);
  }
  ~DivisionTrap() { sigaction(SIGFPE, &previous_, nullptr); }

  static sigjmp_buf& escape() {
    static thread_local sigjmp_buf buffer;
    return buffer;
  }

 private:
  /// All threads share a signal's handler.
  static inline std::mutex handler_mutex;
  std::lock_guard<std::mutex> lock_{handler_mutex};
  struct sigaction previous_ {};
};
#endif

/// Calls `step` with each index below `count`. A call that divides by zero is abandoned.
inline void for_each_surviving_division(std::int64_t count,
                                        const std::function<void(std::int64_t)>& step) {
  volatile std::int64_t index = 0;
#if defined(__unix__) || defined(__APPLE__)
  const DivisionTrap trap;
  if (sigsetjmp(DivisionTrap::escape(), 1) != 0) {
    index = index + 1;
  }
#endif
  for (; index < count; index = index + 1) {
    step(index);
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
