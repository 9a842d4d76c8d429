// brctile_host_call FILE SOC plain|formula|adamw: the whole host call under `balanced`, from a
// context to tiling bytes, for each row of a table that has two inputs. AdamW takes only the row's
// first shape, with a bfloat16 gradient and an int64 step. It is built as CANN builds a host file.

#include <fmt/format.h>

#include <brctile/cann.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/check_operator.hpp>
#include <fstream>

#include "../../examples/formulas/heavy.hpp"
#include "register/op_def_registry.h"
#include "table.hpp"
#include "values.hpp"

namespace {

using Platform = platform_ascendc::PlatformAscendC;

struct Tiling {
  brctile::device::TilingData<2> broadcast;
};

struct AdamWTiling {
  brctile::device::TilingFor<formulas::adamw> broadcast;
};

constexpr brctile::Value add(brctile::Value x, brctile::Value y) { return x + y; }

bool tile(gert::TilingContext& context, std::size_t form) {
  namespace cann = brctile::cann;
  if (form == 0) {
    return cann::tile<Platform>(context, &Tiling::broadcast, {brctile::Policy::balanced}).ok();
  }
  if (form == 1) {
    return cann::tile<Platform, add>(context, &Tiling::broadcast).ok();
  }
  return cann::tile<Platform, formulas::adamw>(context, &AdamWTiling::broadcast).ok();
}

/// Out of line, so that callgrind can count it by name.
[[gnu::noinline]] bool counted_tile(gert::TilingContext& context, std::size_t form) {
  return tile(context, form);
}

brctile::Problem adamw_problem(const brctile::Shape& shape) {
  using brctile::DType;
  return {{{shape}, {shape}, {shape}, {shape, DType::bfloat16}, {{1}, DType::int64}},
          {DType::float32, DType::float32, DType::float32}};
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
    throw std::invalid_argument("usage: brctile_host_call FILE SOC plain|formula|adamw");
  }
  const brctile::SocSpec soc = cli::parse_soc(argv[2]);
  fe::PlatFormInfos platform{static_cast<NpuArch>(soc.arch), static_cast<std::uint32_t>(soc.cores),
                             static_cast<std::uint64_t>(soc.ub_bytes),
                             static_cast<std::uint64_t>(soc.l2_bytes)};
  const std::size_t form = cli::parse_choice(argv[3], {"plain", "formula", "adamw"});
  std::ifstream file(argv[1], std::ios::binary);
  int calls = 0;
  for (const cli::Request& request : cli::read_requests(file, {})) {
    const brctile::Problem& row = request.problem;
    gert::TilingContext context =
        context_with_output(form == 2 ? adamw_problem(row.inputs[0].shape) : row);
    context.platform = &platform;
    // The first call lowers a formula for its types, and is not counted. A refusal would flatter
    // the mean.
    if (row.inputs.size() == 2 && tile(context, form)) {
      calls += counted_tile(context, form) ? 1 : 0;
    }
  }
  fmt::print("{} calls\n", calls);
  return 0;
} catch (const std::exception& bad) {
  std::fprintf(stderr, "brctile_host_call: %s\n", bad.what());
  return 2;
}
