#include "../../examples/formulas/selection.hpp"

#include "../support/operator_checks.hpp"

using namespace test;

namespace {

template <class T>
struct ConditionFirst {
  using Inputs = In<bool, T, T>;
  using Outputs = Out<T>;
};

template <class T>
struct ConditionSecond {
  using Inputs = In<T, bool, T>;
  using Outputs = Out<T>;
};

}  // namespace

TEST_CASE("The logical and the bitwise operators pass", "[formula_selection]") {
  using Integers = Each<int8_t, int16_t, uint8_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
  check_all<formulas::logical_and, bool>("logical_and", Each<bool>{}, std::logical_and<>());
  check_all<formulas::logical_or, bool>(
      "logical_or",
      Each<half, bool, int8_t, uint8_t, int16_t, int32_t, int64_t, bfloat16_t, float>{},
      [](double x, double y) { return !same(x, 0.0) || !same(y, 0.0); });
  check_all<formulas::bitwise_and>("bitwise_and", Each<int32_t, int16_t, uint16_t, int64_t>{},
                                   std::bit_and<>());
  check_all<formulas::bitwise_or>("bitwise_or", Integers{}, std::bit_or<>());
  check_all<formulas::bitwise_xor>("bitwise_xor", Integers{}, std::bit_xor<>());
  check_all<formulas::right_shift>("right_shift", Integers{}, [](auto x, auto count) {
    const auto places = count > 0 ? std::min<uint64_t>(count, 64) : 0;
    using Long = std::conditional_t<std::is_signed_v<decltype(x)>, int64_t, uint64_t>;
    return Long{x} >> (places / 2) >> (places - places / 2);
  });
}

TEST_CASE("Maximum, Minimum and the clips pass", "[formula_selection]") {
  using Types = Each<half, bfloat16_t, float, int32_t, int64_t, int8_t, uint8_t>;
  using Clipped = Each<bfloat16_t, half, float, int32_t, int64_t>;
  check_all<formulas::larger>("maximum", Types{}, [](auto x, auto y) { return largest(x, y); });
  check_all<formulas::smaller>("minimum", Types{}, [](auto x, auto y) { return smallest(x, y); });
  check_all<formulas::clip_by_value>("clip_by_value", Clipped{}, [](auto x, auto low, auto high) {
    return largest(smallest(x, high), low);
  });
  check_all<formulas::clip_by_value_v2>(
      "clip_by_value_v2", Clipped{},
      [](auto x, auto low, auto high) { return smallest(largest(x, low), high); });
}

TEST_CASE("Select and MaskedFill pass", "[formula_selection]") {
  using Types = Each<bfloat16_t, half, float, int32_t, int8_t, uint8_t, int64_t, bool>;
  check_forms<formulas::select, ConditionFirst>(
      "select", Types{}, [](bool condition, auto x, auto y) { return condition ? x : y; });
  check_forms<formulas::masked_fill, ConditionSecond>(
      "masked_fill", Types{}, [](auto x, bool mask, auto value) { return mask ? value : x; });
}
