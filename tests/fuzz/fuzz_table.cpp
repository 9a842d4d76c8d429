// Any bytes as a table: batch neither crashes nor writes a broken table.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "commands.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream in(std::string(data, data + size));
  std::stringstream out;
  std::ostringstream errors;
  cli::run({"batch", "-"}, {in, out, errors});
  for (std::string line; std::getline(out, line);) {
    if (std::count(line.begin(), line.end(), '\t') != 20 || line.find_first_of("=+-@\"") == 0 ||
        line.find('\r') != std::string::npos) {
      std::abort();
    }
  }
  return 0;
}
