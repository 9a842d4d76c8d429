#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

// Doubles of the bounds-checked C functions that host files use. As the real ones do, they fill or
// clear the target if it is too small.

using errno_t = int;
#define EOK 0

inline errno_t memset_s(void* target, std::size_t capacity, int value, std::size_t count) {
  if (target == nullptr || capacity == 0) {
    return target == nullptr ? EINVAL : ERANGE;
  }
  std::memset(target, value, count < capacity ? count : capacity);
  return count <= capacity ? EOK : ERANGE;
}

inline errno_t memcpy_s(void* target, std::size_t capacity, const void* source, std::size_t count) {
  if (target == nullptr || source == nullptr || count > capacity || capacity == 0) {
    memset_s(target, capacity, 0, capacity);
    return target == nullptr || source == nullptr ? EINVAL : ERANGE;
  }
  std::memcpy(target, source, count);
  return EOK;
}
