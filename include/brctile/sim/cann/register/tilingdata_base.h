#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../detail/host/at_start.hpp"
#include "../../detail/host/tiling_structs.hpp"

// The older way to define tiling data. The struct that it makes here can serve a kernel too. CANN
// writes a struct for the kernel instead, so the macros also record their text.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define BRCTILE_DETAIL_FIELD(name, declaration) \
  static inline const bool brctile_has_##name = \
      ::brctile::sim::detail::tiling_structs().add_field(brctile_name, declaration);

#define BEGIN_TILING_DATA_DEF(Name)                                                 \
  struct Name {                                                                     \
    static constexpr const char* brctile_name = #Name;                              \
    [[nodiscard]] std::size_t GetDataSize() const { return sizeof *this; }          \
    void SaveToBuffer(void* buffer, std::size_t capacity) const {                   \
      std::memcpy(buffer, this, capacity < sizeof *this ? capacity : sizeof *this); \
    }
#define TILING_DATA_FIELD_DEF(Type, name)                \
  BRCTILE_DETAIL_FIELD(name, #Type " " #name)            \
  void set_##name(Type new_value) { name = new_value; }  \
  [[nodiscard]] Type get_##name() const { return name; } \
  Type name{};
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                      \
  BRCTILE_DETAIL_FIELD(name, #Type " " #name "[" + std::to_string(count) + "]")           \
  void set_##name(const Type* new_values) { std::memcpy(name, new_values, sizeof name); } \
  Type* get_##name() { return name; }                                                     \
  Type name[count]{};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  BRCTILE_DETAIL_FIELD(name, #Type " " #name)    \
  Type name{};
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(Operator, Name) \
  BRCTILE_DETAIL_AT_START = ::brctile::sim::detail::tiling_structs().add_use(#Operator, #Name);
// NOLINTEND(bugprone-macro-parentheses)
