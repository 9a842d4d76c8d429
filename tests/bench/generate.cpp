// brctile_generate derived|given ROWS FIRST_SEED: prints a table of random large problems.

#include <cstdio>
#include <stdexcept>

#include "../support/generated_tables.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) {
    throw std::invalid_argument("usage: brctile_generate derived|given ROWS FIRST_SEED");
  }
  fmt::print("{}", test::large_problems_table(std::stoi(argv[2]), std::stoull(argv[3]),
                                              std::string(argv[1]) == "given"));
  return 0;
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_generate: %s\n", bad.what());
  return 2;
}
