#include "../support/catch.hpp"

using namespace brctile;

TEST_CASE("Presets are found by their whole name, in any letter case", "[soc]") {
  STATIC_REQUIRE(find_soc("DAV_2201")->ub_bytes == 196352);
  STATIC_REQUIRE(find_soc("ascend910b4-1")->cores == 40);
  STATIC_REQUIRE(find_soc("ASCEND950DT_95a2")->cores == 72);
  STATIC_REQUIRE(find_soc("Ascend350_354f")->arch == Arch::dav_3510);
  STATIC_REQUIRE(!find_soc("Ascend910B"));
  STATIC_REQUIRE(!find_soc("Ascend910B22"));
  STATIC_REQUIRE(!find_soc(""));
}

TEST_CASE("Every preset has a name of its own, and plans", "[soc]") {
  for (const NamedSoc& preset : soc::presets) {
    CAPTURE(preset.name);
    CHECK(find_soc(preset.name)->cores == preset.spec.cores);
    CHECK(test::planned(test::problem_of({{preset.spec.cores, 4096}, {4096}}), preset.spec,
                        test::balanced)
              .block_num == preset.spec.cores);
  }
}
