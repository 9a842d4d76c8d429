#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Zeroed pages cost nothing until they are touched, which lets a sparse view reach far.
class Memory {
 public:
  explicit Memory(std::int64_t bytes)
      : data_(std::calloc(static_cast<std::size_t>(std::max<std::int64_t>(bytes, 1)), 1)) {
    if (!data_) {
      throw std::bad_alloc();
    }
  }
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_.get());
  }

 private:
  struct Free {
    void operator()(void* data) const { std::free(data); }
  };
  std::unique_ptr<void, Free> data_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
