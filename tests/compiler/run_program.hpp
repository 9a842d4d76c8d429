#pragma once

#include <brctile/check/interpreter.hpp>
#include <brctile/formula.hpp>
#include <string>
#include <vector>

// Runs a formula's program on the simulator, step by step. The formula need not be known at compile
// time, so a test can try thousands without compiling a kernel for each.

namespace test {

namespace compiler = brctile::detail::formula;
using brctile::Value;
using brctile::detail::Arguments;
using brctile::detail::Bits;
using brctile::detail::Exact;

struct Simulated {
  std::string fault;  ///< The planner's refusal, or what the simulator stopped at.
  std::vector<std::vector<Bits>> outputs;  ///< By output, and then by element.
};

/// `types` has a type for each output. Scalars and attributes are those of the first element.
Simulated run_program(const brctile::detail::formula::Written& formula,
                      const brctile::detail::formula::ElementTypes& types, brctile::Arch arch,
                      const std::vector<Arguments>& elements);

}  // namespace test
