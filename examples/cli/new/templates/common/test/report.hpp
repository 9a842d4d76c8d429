#pragma once

#include <cstdio>
#include <string>

#include "brctile/sim/checked.hpp"

/// Prints one line, and tells whether the check has passed.
inline bool report(const std::string& what, const brctile::sim::Checked& checked) {
  std::printf("%s: DAV_2201 %s, DAV_3510 %s. %s\n", what.c_str(), name_of(checked.on_2201),
              name_of(checked.on_3510), checked.message.c_str());
  return checked.ok();
}
