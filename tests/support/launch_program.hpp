#pragma once

#include <brctile/check/interpreter.hpp>
#include <brctile/plan.hpp>
#include <brctile/sim/device.hpp>
#include <cstdint>

// Runs a formula's plan on the simulator with the kernel's own tile loop and calls, but takes the
// program's steps at run time. So thousands of formulas can be tried without compiling a kernel for
// each.

namespace test {

struct ProgramLaunch {
  std::int64_t cores = 1;  ///< How many of the plan's cores run. The others are left out.
  bool with_loops = false;
  std::uint8_t* inputs[brctile::max_inputs]{};
  std::uint8_t* outputs[brctile::max_outputs]{};
  brctile::detail::Exact attributes[brctile::detail::formula::max_attributes]{};
};

brctile::sim::Report launch_program(brctile::sim::Device& chip, const brctile::Plan& plan,
                                    const ProgramLaunch& launch);

}  // namespace test
