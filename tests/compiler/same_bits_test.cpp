// Neither the level at which a call runs nor a register loop changes a result's bits.

#include <cstdlib>

#include "../support/catch.hpp"
#include "random_formula.hpp"
#include "typed_formula.hpp"

namespace same_bits {
namespace {

using namespace test;
using brctile::Arch;
using brctile::detail::BitSet;

struct Tally {
  int runs = 0;
  int hoisted = 0;
  int looped = 0;
};

/// Empty if the two runs agree. A NaN may have any sign and payload, as it may on a chip.
std::string difference(const RandomFormula& formula, const Simulated& plain,
                       const Simulated& other) {
  if (!plain.fault.empty() || !other.fault.empty()) {
    return plain.fault + other.fault;
  }
  for (int i = 0; i < formula.written.outputs; ++i) {
    const auto number = [&](Bits bits) {
      return brctile::detail::number_in(bits, formula.types.outputs[i]);
    };
    for (std::size_t k = 0; k < plain.outputs[i].size(); ++k) {
      const Bits a = plain.outputs[i][k];
      const Bits b = other.outputs[i][k];
      if (a != b && !(std::isnan(number(a)) && std::isnan(number(b)))) {
        return "element " + std::to_string(k) + " of output " + std::to_string(i) +
               " has the bits " + std::to_string(b) + " and not " + std::to_string(a);
      }
    }
  }
  return "";
}

void compare_ways(RandomFormula& formula, Arch arch, Random& random, Tally& tally) {
  Way way{arch};
  way.rows = random.between(2, 7);
  way.one_row = static_cast<BitSet>(random.between(0, 7));
  way.one_column = static_cast<BitSet>(random.between(0, 7));
  way.ub_bytes = random.pick<std::int64_t>({0, 24576});
  const auto columns = random.pick<std::int64_t>({2, 3, 16, 37, 64, 150});
  const std::vector<Arguments> elements = formula.random_elements(way.rows * columns);

  // This saving makes a program that works out every number anew in each tile.
  const compiler::Written plainly = with_saving(formula.written, compiler::Saving::keeps_nothing);
  const Simulated plain = run_program(plainly, formula.types, way, elements);
  if (contains(plain.fault, "bytes of UB are usable") ||
      !lower(plainly, formula.types, arch).error.ok()) {
    return;
  }
  ++tally.runs;
  for (const bool hoists : {false, true}) {
    way.hoists = hoists;
    way.with_loops = false;
    const Simulated calls = run_program(formula.written, formula.types, way, elements);
    way.with_loops = arch == Arch::dav_3510;
    const Simulated loops =
        way.with_loops ? run_program(formula.written, formula.types, way, elements) : calls;
    CAPTURE(arch, hoists, way.rows, columns, way.one_row, way.one_column, way.ub_bytes);
    CHECK_THAT(difference(formula, plain, calls), test::is_empty());
    CHECK_THAT(difference(formula, plain, loops), test::is_empty());
    tally.hoisted += calls.has_hoisted ? 1 : 0;
    tally.looped += !hoists && loops.vector_cycles < calls.vector_cycles ? 1 : 0;
  }
}

}  // namespace

TEST_CASE("Random formulas give the same bits with hoisting and with register loops",
          "[same_bits]") {
  const char* wanted = std::getenv("BRCTILE_RANDOM_FORMULAS");
  const int count = wanted != nullptr ? std::atoi(wanted) : fewer_types ? 300 : 1500;
  Tally tally;
  for (int seed = 0; seed < count; ++seed) {
    RandomFormula formula(seed);
    Random random(seed);
    CAPTURE(seed, formula.text);
    compare_ways(formula, Arch::dav_2201, random, tally);
    compare_ways(formula, Arch::dav_3510, random, tally);
  }
  CAPTURE(tally.runs, tally.hoisted, tally.looped);
  CHECK(tally.runs > count);
  CHECK(tally.hoisted > count / 8);
  CHECK(tally.looped > count / 4);
}

TEST_CASE("A register loop stores no value that could overtake the load of its buffer",
          "[same_bits]") {
  // The shifts are calls. The square takes the first one's buffer, and does not depend on it.
  const TypedFormula formula(
      [](Value a, Value b, Value c) {
        return Values<2>{(a << b) * c + c, (c * c + 1) << b};
      },
      {DType::int32, DType::int32, DType::int32});
  Arguments element;
  element.inputs[0] = 3;
  element.inputs[1] = 2;
  element.inputs[2] = 5;
  const Simulated simulated = formula.run_on({Arch::dav_3510, true}, {element});
  CHECK_THAT(simulated.fault, test::is_empty());
  CHECK(simulated.outputs == std::vector<std::vector<Bits>>{{65}, {104}});
}

}  // namespace same_bits
