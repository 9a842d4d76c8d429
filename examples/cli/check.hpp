#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "outcome.hpp"

namespace cli {

/// Verifies a plan on the simulator. A long run shows its progress on `terminal`, if there is one.
Checked check(const brctile::Problem& problem, const brctile::Plan& plan, std::int64_t limit_elems,
              const std::string& label, std::ostream* terminal);

}  // namespace cli
