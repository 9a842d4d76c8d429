#include <iostream>

#include "commands.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  constexpr int standard_error = 2;
  return cli::run({argv + 1, argv + argc},
                  {std::cin, std::cout, std::cerr, isatty(standard_error) != 0});
}
