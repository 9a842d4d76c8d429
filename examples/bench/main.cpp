// brctile_bench FILE POLICY PASSES: the time of make_plan over a table's rows.

#include <fmt/format.h>

#include <brctile/brctile.hpp>
#include <chrono>
#include <fstream>
#include <vector>

#include "table.hpp"
#include "text.hpp"
#include "values.hpp"

namespace {

/// Out of line, so that callgrind can count it by name.
[[gnu::noinline]] std::int64_t plan_all(const std::vector<cli::Request>& requests,
                                        std::int64_t passes) {
  std::int64_t refused = 0;
  for (std::int64_t pass = 0; pass < passes; ++pass) {
    for (const cli::Request& request : requests) {
      const auto plan = brctile::make_plan(request.problem, request.soc, request.options);
      asm volatile("" : : "r"(&plan) : "memory");  // The whole result escapes the optimiser.
      refused += plan ? 0 : 1;
    }
  }
  return refused;
}

std::vector<cli::Request> read_requests(const char* path, const char* policy) {
  cli::Settings defaults;
  defaults.soc = brctile::soc::dav_3510;
  cli::find_setting("policy")->apply(defaults, policy);
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw cli::BadInput(fmt::format("cannot read {}", path));
  }
  std::vector<cli::Request> requests = cli::read_requests(file, defaults);
  for (cli::Request& request : requests) {
    request.options.policy = defaults.options.policy;
  }
  return requests;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) {
    throw cli::BadInput("usage: brctile_bench FILE reference|balanced PASSES");
  }
  const std::vector<cli::Request> requests = read_requests(argv[1], argv[2]);
  const std::int64_t passes = cli::parse_integer(argv[3]);
  if (passes < 0) {
    throw cli::BadInput("PASSES is negative");
  }
  const auto start = std::chrono::steady_clock::now();
  const std::int64_t refused = plan_all(requests, passes);
  const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  const double plans = static_cast<double>(passes) * static_cast<double>(requests.size());
  fmt::print("{} rows, {} refused, {} passes: {:.1f} ns per plan\n", requests.size(),
             passes == 0 ? 0 : refused / passes, passes, plans > 0 ? elapsed.count() / plans : 0.0);
  return 0;
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_bench: %s\n", bad.what());
  return 2;
}
