#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// A test double of an operator's attributes.

namespace gert {

template <class T>
struct TypedContinuousVector {
  std::vector<T> items{};

  [[nodiscard]] std::size_t GetSize() const { return items.size(); }
  [[nodiscard]] const T* GetData() const { return items.data(); }
};

/// CANN's list of any type serves lists of integers here.
using ContinuousVector = TypedContinuousVector<std::int64_t>;

/// A bool, a number, a string, or a vector of `std::int64_t` or `float`. CANN has no such class.
struct AttributeValue {
  template <class T>
  AttributeValue(const T& given) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the branches differ in their types.
    if constexpr (std::is_same_v<T, bool>) {
      value.emplace<bool>(given);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value.emplace<std::int64_t>(static_cast<std::int64_t>(given));
    } else if constexpr (std::is_floating_point_v<T>) {
      value.emplace<float>(static_cast<float>(given));
    } else if constexpr (std::is_constructible_v<std::string, T>) {
      value.emplace<std::string>(given);
    } else {
      value = TypedContinuousVector<typename T::value_type>{given};
    }
  }

  /// The name of the call that declares an attribute of this type.
  [[nodiscard]] const char* kind() const {
    constexpr const char* kinds[] = {"Bool", "Int", "Float", "String", "ListInt", "ListFloat"};
    return kinds[value.index()];
  }

  std::variant<bool, std::int64_t, float, std::string, TypedContinuousVector<std::int64_t>,
               TypedContinuousVector<float>>
      value;
};

/// Each getter gives null for a wrong index. It also gives null for an attribute of another type,
/// whose bytes CANN would misread.
class RuntimeAttrs {
 public:
  void add(AttributeValue value) { attributes_.push_back(std::move(value)); }

  [[nodiscard]] std::size_t GetAttrNum() const { return attributes_.size(); }
  [[nodiscard]] const bool* GetBool(std::size_t i) const { return GetAttrPointer<bool>(i); }
  [[nodiscard]] const std::int64_t* GetInt(std::size_t i) const {
    return GetAttrPointer<std::int64_t>(i);
  }
  [[nodiscard]] const float* GetFloat(std::size_t i) const { return GetAttrPointer<float>(i); }
  [[nodiscard]] const char* GetStr(std::size_t i) const { return GetAttrPointer<char>(i); }
  [[nodiscard]] const TypedContinuousVector<std::int64_t>* GetListInt(std::size_t i) const {
    return GetAttrPointer<TypedContinuousVector<std::int64_t>>(i);
  }
  [[nodiscard]] const TypedContinuousVector<float>* GetListFloat(std::size_t i) const {
    return GetAttrPointer<TypedContinuousVector<float>>(i);
  }

  template <class T>
  [[nodiscard]] const T* GetAttrPointer(std::size_t i) const {
    if constexpr (std::is_same_v<T, char>) {
      const auto* text = find<std::string>(i);
      return text == nullptr ? nullptr : text->c_str();
    } else if constexpr (std::is_enum_v<T> || (std::is_integral_v<T> && !std::is_same_v<T, bool>)) {
      return reinterpret_cast<const T*>(find<std::int64_t>(i));
    } else {
      return find<T>(i);
    }
  }

 private:
  template <class T>
  [[nodiscard]] const T* find(std::size_t index) const {
    const T* found = nullptr;
    const auto take = [&](const auto& held) {
      if constexpr (std::is_same_v<decltype(&held), const T*>) {
        found = &held;
      }
    };
    if (index < attributes_.size()) {
      std::visit(take, attributes_[index].value);
    }
    return found;
  }

  std::vector<AttributeValue> attributes_;
};

}  // namespace gert
