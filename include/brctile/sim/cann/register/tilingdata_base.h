#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// The older way to define tiling data. The struct that it makes here serves the kernel too.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define BEGIN_TILING_DATA_DEF(Name)                                                 \
  struct Name {                                                                     \
    [[nodiscard]] std::size_t GetDataSize() const { return sizeof *this; }          \
    void SaveToBuffer(void* buffer, std::size_t capacity) const {                   \
      std::memcpy(buffer, this, capacity < sizeof *this ? capacity : sizeof *this); \
    }
#define TILING_DATA_FIELD_DEF(Type, name)                \
  void set_##name(Type new_value) { name = new_value; }  \
  [[nodiscard]] Type get_##name() const { return name; } \
  Type name{};
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                      \
  void set_##name(const Type* new_values) { std::memcpy(name, new_values, sizeof name); } \
  Type* get_##name() { return name; }                                                     \
  Type name[count]{};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name{};
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(Operator, Name)
// NOLINTEND(bugprone-macro-parentheses)
