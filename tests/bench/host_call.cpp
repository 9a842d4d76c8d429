// brctile_host_call FILE SOC plain|formula: the whole host call under `balanced`, from a context to
// tiling bytes, for each row of a table that has two inputs. It is built as CANN builds a host
// file.

#include <fmt/format.h>

#include <brctile/cann.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/check_operator.hpp>
#include <fstream>

#include "register/op_def_registry.h"
#include "table.hpp"
#include "values.hpp"

namespace {

using Platform = platform_ascendc::PlatformAscendC;

struct Tiling {
  brctile::device::TilingData<2> broadcast;
};

constexpr brctile::Value add(brctile::Value x, brctile::Value y) { return x + y; }

// Out of line, so that callgrind can count them by name.

[[gnu::noinline]] bool counted_plain(gert::TilingContext& context) {
  return brctile::cann::tile<Platform>(context, &Tiling::broadcast, {brctile::Policy::balanced})
      .ok();
}

[[gnu::noinline]] bool counted_formula(gert::TilingContext& context) {
  return brctile::cann::tile<Platform, add>(context, &Tiling::broadcast).ok();
}

/// A context always names its outputs.
gert::TilingContext context_with_output(brctile::Problem problem) {
  if (problem.outputs.empty()) {
    problem.outputs.push_back(problem.inputs[0].dtype);
  }
  return brctile::detail::context_for({}, brctile::detail::by_elements(problem, {}));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) {
    throw std::invalid_argument("usage: brctile_host_call FILE SOC plain|formula");
  }
  const brctile::SocSpec soc = cli::parse_soc(argv[2]);
  fe::PlatFormInfos platform{static_cast<NpuArch>(soc.arch), static_cast<std::uint32_t>(soc.cores),
                             static_cast<std::uint64_t>(soc.ub_bytes),
                             static_cast<std::uint64_t>(soc.l2_bytes)};
  const bool formula = cli::parse_choice(argv[3], {"plain", "formula"}) == 1;
  std::ifstream file(argv[1], std::ios::binary);
  int calls = 0;
  for (const cli::Request& request : cli::read_requests(file, {})) {
    gert::TilingContext context = context_with_output(request.problem);
    context.platform = &platform;
    // A refusal would flatter the mean.
    if (request.problem.inputs.size() == 2 &&
        (!formula || brctile::make_plan<add>(request.problem, soc).ok())) {
      calls += (formula ? counted_formula(context) : counted_plain(context)) ? 1 : 0;
    }
  }
  fmt::print("{} calls\n", calls);
  return 0;
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_host_call: %s\n", bad.what());
  return 2;
}
