#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "commands.hpp"
#include "tables.hpp"

namespace test {

struct Ran {
  int status = 0;
  std::string out;
  std::string errors;
};

/// Runs the brctile command, with `input` as its standard input.
inline Ran command(const std::vector<std::string>& words, const std::string& input = "",
                   bool terminal = false) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream errors;
  const int status = cli::run(words, {in, out, errors, terminal});
  return Ran{status, out.str(), errors.str()};
}

}  // namespace test
