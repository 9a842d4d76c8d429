#include <brctile/format.hpp>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

using namespace brctile;
using test::contains;
using test::problem_of;

TEST_CASE("Values format as the command line spells them", "[format]") {
  CHECK(fmt::format("{} {} {:>6}", Shape{4, 1, 8}, Shape{}, Dims{2, 3}) == "4x1x8 scalar    2x3");
  CHECK(fmt::format("{} {} {} {}", DType::boolean, Arch::dav_3510, Policy::balanced,
                    Load::fill_copy) == "bool DAV_3510 balanced fill_copy");
  CHECK(fmt::format("{} {}", Branch::ub_broadcast, Reason::no_nddma) == "ub no_nddma");
  CHECK(fmt::format("{}", Error{Errc::shape_mismatch, 1, 1, 5, 3}) ==
        "input 1, axis 1: extent 5 must be 1 or 3");
  CHECK(fmt::format("{}", test::planned(problem_of({{128, 768}, {768}}), soc::dav_2201)) ==
        "ub on dims 128x768: axis 0 by 10, 13 tiles on 13 cores");
}

TEST_CASE("explain fills in each formula", "[format]") {
  const std::string text =
      explain(test::planned(problem_of({{100000}, Shape{}}), soc::dav_2201, test::buffers(6)));
  CHECK(contains(text, "(196352 - 0) / (6 * 4), down to a multiple of 32 = 8160"));
  CHECK(contains(text,
                 "max(2 * 100000 / 48 * 4 B, up to 128; 8192 / 6 B, down to 128; 128) / 4 = 4192"));
  CHECK(contains(text, "ub_tail       = 100000 - 23 * 4192 = 3584"));
  CHECK(contains(text, "input 1: scalar"));
  CHECK(contains(text, "24 of 48 cores, imbalance 2.01"));
}

TEST_CASE("explain recommends balanced only when it is clearly better", "[format]") {
  const auto recommends = [](const Problem& problem, const Options& options) {
    return contains(explain(test::planned(problem, soc::dav_2201, options)), "would do better");
  };
  CHECK(recommends(problem_of({{128, 768}, {768}}), {}));
  CHECK(!recommends(problem_of({{128, 768}, {768}}), test::balanced));
  CHECK(!recommends(problem_of({{48000, 768}, {768}}), {}));
}

TEST_CASE("explain covers every plan, and the lack of one", "[format]") {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    CAPTURE(seed);
    test::Random random(seed);
    const test::Case made = test::random_case(random, 1000000);
    const auto plan = make_plan(made.problem, made.soc, made.options);
    REQUIRE(
        contains(explain(made.problem, *plan), plan ? "UB: brctile's kernel needs" : "No plan"));
  }
  CHECK(contains(explain(test::planned(problem_of({{0}}), soc::dav_2201)), "the output is empty"));
}
