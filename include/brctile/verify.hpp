#pragma once

#include <cstdint>
#include <functional>
#include <new>
#include <string>

#include "brctile.hpp"
#include "check/verify/trial.hpp"
#include "verdict.hpp"

// Opt-in: link brctile::sim.

BRCTILE_BEGIN_NAMESPACE

struct VerifyOptions {
  /// A larger output is skipped.
  std::int64_t limit_elems = std::int64_t{1} << 26;
  /// If set, called after each tile with the share of the work that is done, from 0 to 1.
  std::function<void(double)> progress{};
  sim::Rules rules{};
};

struct [[nodiscard]] Verification {
  Verdict verdict = Verdict::pass;
  /// The first wrong element, the simulator's fault, or the reason for skipping.
  std::string message{};
  sim::Counters counters{};  ///< Of one launch.
};

namespace detail {
inline namespace BRCTILE_DETAIL_BUILD {

template <class Tiling>
Verification verify_tiling(const Problem& problem, const Plan& plan, const Tiling& tiling,
                           const VerifyOptions& options) {
  Verification result;
  try {
    Trial trial(problem, plan);
    const double work = static_cast<double>(plan.elems) * trial.passes() * plan.passes;
    std::int64_t done = 0;
    const auto on_tile = [&](std::int64_t elems) {
      done += elems;
      if (options.progress) {
        options.progress(static_cast<double>(done) / work);
      }
    };
    SocSpec usable = plan.soc;
    usable.ub_bytes -= plan.options.extra_size;
    for (int pass = 0; pass < trial.passes(); ++pass) {
      const sim::Report report =
          trial.run(pass, tiling, usable, options.rules, plan.used_cores(), on_tile);
      if (!report.ok()) {
        return Verification{Verdict::fail, report.message};
      }
      result.counters = report.counters;
    }
  } catch (const Mismatch& mismatch) {
    return Verification{Verdict::fail, mismatch.message};
  } catch (const std::bad_alloc&) {
    return Verification{Verdict::skipped, "the tensors do not fit this machine's memory"};
  }
  return result;
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace detail

inline namespace BRCTILE_DETAIL_BUILD {

/// Runs brctile's kernel on the simulator, with data that reveals every input index, and compares
/// each tile with naive broadcasting. The gaps of a strided output must stay as they were. `plan`
/// was made from `problem`. With whole rows, it also checks the rows of each tile, and goes through
/// each pass over a long row.
inline Verification verify(const Problem& problem, const Plan& plan,
                           const VerifyOptions& options = {}) {
  if (plan.elems > options.limit_elems) {
    return Verification{Verdict::skipped, "the output has " + std::to_string(plan.elems) +
                                              " elements; the limit is " +
                                              std::to_string(options.limit_elems)};
  }
  const auto tiling = make_view_tiling_data<max_inputs, max_outputs>(plan);
  if (!tiling.ok()) {
    return Verification{plan.options.buffer_num != 0 ? Verdict::skipped : Verdict::fail,
                        ErrorText(tiling.error()).c_str()};
  }
  return detail::verify_tiling(problem, plan, *tiling, options);
}

}  // namespace BRCTILE_DETAIL_BUILD
BRCTILE_END_NAMESPACE
