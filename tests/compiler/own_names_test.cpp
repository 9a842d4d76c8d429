// A user's own function wins over the one of the same name in `brctile::math`.

#include "typed_formula.hpp"

namespace own_names {
namespace {

using namespace brctile;

constexpr Value gelu(Value x) { return x + 100; }
constexpr Value sign(const Value& x) { return x + 200; }
constexpr Value clamp(Value x, double low, double high) { return x + low + high; }
constexpr Value hypot(const Value& x, const Value& y) { return x * y; }
constexpr Value sigmoid(Value x) { return x + 400; }
constexpr Value operator<<(Value x, int places) { return x + places; }

template <class Number>
constexpr Number round(Number x) {
  return x + 300;
}

template <class Lambda>
std::string at_two(Lambda lambda) {
  return test::TypedFormula(lambda, {DType::float32, DType::float32})
      .value_on(Arch::dav_2201, {2, 2});
}

}  // namespace

TEST_CASE("A user's own gelu, round and sign win over ours", "[own_names]") {
  CHECK(at_two([](Value x, Scalar s) { return gelu(x) + gelu(s); }) == "204");
  CHECK(at_two([](Value x, Scalar s) { return sign(x) + sign(s); }) == "404");
  CHECK(at_two([](Value x, Scalar s) { return round(x) + round(s); }) == "604");
  CHECK(at_two([](Value x, Scalar s) { return clamp(x, 5, 6) + hypot(s, 3) + (x << 1); }) == "22");
  CHECK(at_two([](Value x, Scalar s) { return sigmoid(x) + sigmoid(s); }) == "804");
  CHECK(at_two([](Value x, Scalar s) { return math::sign(x) + log2(s); }) == "2");
}

TEST_CASE("A function that is in brctile itself is in brctile::math too", "[own_names]") {
  CHECK(at_two([](Value x, Scalar) { return x + brctile::exp(0.0) + math::exp(0.0); }) == "4");
  CHECK(at_two([](Value x, Scalar s) { return brctile::pow(x, 3) + math::pow(s, 2); }) == "12");
}

}  // namespace own_names
