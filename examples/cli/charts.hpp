#pragma once

#include <brctile/plan.hpp>
#include <string>

// The pictures of the HTML page, for a plan whose output is not empty.

namespace cli {

std::string tile_map(const brctile::Plan& plan);
std::string core_work(const brctile::Plan& plan);
std::string ub_layout(const brctile::Plan& plan);

}  // namespace cli
