#pragma once

#include <istream>
#include <ostream>
#include <string>
#include <vector>

namespace cli {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& errors;
  bool errors_on_terminal = false;
};

/// The whole command. Returns its exit status.
int run(const std::vector<std::string>& words, const Console& console);

}  // namespace cli
