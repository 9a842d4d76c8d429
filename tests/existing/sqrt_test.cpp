// An operator whose entry is called sqrt, and the mistakes that its tiling function can make.

#include <brctile/sim/check_registered.hpp>
#include <cmath>

#include "../support/catch.hpp"

namespace sqrt_operator {
namespace {

using namespace brctile;

sim::Checked check_sqrt(std::int64_t elems, const sim::RegisteredOptions& options = {}) {
  return sim::check_registered(
      "Sqrt", {{elems}}, [](double x) { return x > 0 ? std::sqrt(x) : 3; }, options);
}

}  // namespace

TEST_CASE("An entry may have the name of a C function that the kernel calls", "[registered]") {
  const sim::Checked checked = check_sqrt(640);
  CHECK_THAT(checked.message, test::is_empty());
  CHECK(checked.compared > 0);
}

TEST_CASE("A registered kernel has only the keys that its text names", "[registered]") {
  // With no elements, the kernel returns before it tests the key.
  CHECK_THAT(check_sqrt(0).message, test::is_empty());
  sim::RegisteredOptions options;
  options.attributes = {{"key", 2}};  // Another operator of this program has that key.
  const std::string message = check_sqrt(0, options).message;
  CAPTURE(message);
  CHECK(test::contains(message, "shapes 0: "));
  CHECK(test::contains(
      message, "key 2, but CANN builds this kernel only for the keys in its TILING_KEY_IS: 10;"));
}

TEST_CASE("A check finds a missing extra_size with a small shape", "[registered]") {
  for (const sim::Rules rules : {sim::Rules{}, sim::Rules::standard_project()}) {
    sim::RegisteredOptions options;
    options.rules = rules;
    CHECK_THAT(check_sqrt(640, options).message, test::is_empty());
    options.attributes = {{"extra_size", 0}};
    CHECK(test::contains(check_sqrt(640, options).message,
                         "add these 8192 bytes to Options::extra_size"));
  }
}

}  // namespace sqrt_operator
