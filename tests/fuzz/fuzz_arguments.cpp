// Any lines as the arguments of `brctile plan`, which reaches explain, the JSON and the page.

#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "commands.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream lines(std::string(data, data + size));
  std::vector<std::string> words = {"plan"};
  for (std::string word; std::getline(lines, word);) {
    words.push_back(word);
  }
  words.emplace_back("--verify=0");  // fuzz_plan verifies, within a bound on memory.
  std::ostringstream out;
  std::ostringstream errors;
  const int status = cli::run(words, {lines, out, errors});
  if ((status != 0) == errors.str().empty() || out.str().size() > 200000) {
    std::abort();
  }
  return 0;
}
