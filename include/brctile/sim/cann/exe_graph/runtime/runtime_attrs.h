#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// A test double of an operator's attributes.

namespace gert {

template <class T>
struct TypedContinuousVector {
  std::vector<T> items{};

  [[nodiscard]] std::size_t GetSize() const { return items.size(); }
  [[nodiscard]] const T* GetData() const { return items.data(); }
};

/// Each getter gives null for a wrong index. It also gives null for an attribute of another type,
/// whose bytes CANN would misread.
class RuntimeAttrs {
 public:
  /// Adds the next attribute: a bool, a number, a string, or a vector of `std::int64_t` or `float`.
  template <class T>
  void add(const T& value) {
    Attribute& added = attributes_.emplace_back();
    if constexpr (std::is_same_v<T, bool>) {
      added.set(Kind::boolean, added.boolean, value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      added.set(Kind::integer, added.integer, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      added.set(Kind::real, added.real, static_cast<float>(value));
    } else if constexpr (std::is_same_v<T, std::vector<std::int64_t>>) {
      added.set(Kind::integers, added.integers.items, value);
    } else if constexpr (std::is_same_v<T, std::vector<float>>) {
      added.set(Kind::reals, added.reals.items, value);
    } else {
      added.set(Kind::text, added.text, std::string(value));
    }
  }

  [[nodiscard]] std::size_t GetAttrNum() const { return attributes_.size(); }
  [[nodiscard]] const bool* GetBool(std::size_t i) const {
    return find(i, Kind::boolean, &Attribute::boolean);
  }
  [[nodiscard]] const std::int64_t* GetInt(std::size_t i) const {
    return find(i, Kind::integer, &Attribute::integer);
  }
  [[nodiscard]] const float* GetFloat(std::size_t i) const {
    return find(i, Kind::real, &Attribute::real);
  }
  [[nodiscard]] const TypedContinuousVector<std::int64_t>* GetListInt(std::size_t i) const {
    return find(i, Kind::integers, &Attribute::integers);
  }
  [[nodiscard]] const TypedContinuousVector<float>* GetListFloat(std::size_t i) const {
    return find(i, Kind::reals, &Attribute::reals);
  }
  [[nodiscard]] const char* GetStr(std::size_t i) const {
    const std::string* text = find(i, Kind::text, &Attribute::text);
    return text == nullptr ? nullptr : text->c_str();
  }

  template <class T>
  [[nodiscard]] const T* GetAttrPointer(std::size_t i) const {
    if constexpr (std::is_same_v<T, bool>) {
      return GetBool(i);
    } else if constexpr (std::is_same_v<T, char>) {
      return GetStr(i);
    } else if constexpr (std::is_same_v<T, float>) {
      return GetFloat(i);
    } else if constexpr (std::is_integral_v<T>) {
      return reinterpret_cast<const T*>(GetInt(i));
    } else if constexpr (std::is_same_v<T, TypedContinuousVector<float>>) {
      return GetListFloat(i);
    } else {
      return GetListInt(i);
    }
  }

 private:
  enum class Kind { boolean, integer, real, text, integers, reals };

  struct Attribute {
    Kind kind = Kind::integer;
    bool boolean = false;
    std::int64_t integer = 0;
    float real = 0;
    std::string text{};
    TypedContinuousVector<std::int64_t> integers{};
    TypedContinuousVector<float> reals{};

    template <class T>
    void set(Kind new_kind, T& member, T value) {
      kind = new_kind;
      member = std::move(value);
    }
  };

  template <class T>
  [[nodiscard]] const T* find(std::size_t index, Kind kind, T Attribute::*member) const {
    return index < attributes_.size() && attributes_[index].kind == kind
               ? &(attributes_[index].*member)
               : nullptr;
  }

  std::vector<Attribute> attributes_;
};

}  // namespace gert
