#pragma once

#include <brctile/plan.hpp>
#include <string>

namespace cli {

/// One self-contained page without scripts. Its size does not grow with the tiles or the cores.
std::string html_page(const std::string& title, const brctile::Problem& problem,
                      const brctile::Plan& plan, const std::string& verification);

}  // namespace cli
