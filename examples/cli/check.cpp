#include "check.hpp"

#include <brctile/verify.hpp>

#include "text.hpp"

namespace cli {

Checked check(const brctile::Problem& problem, const brctile::Plan& plan, std::int64_t limit_elems,
              const std::string& label, std::ostream* terminal) {
  constexpr std::int64_t long_run_elems = std::int64_t{1} << 22;
  brctile::VerifyOptions options;
  options.limit_elems = limit_elems;
  int shown_percent = -1;
  if (terminal != nullptr && plan.elems >= long_run_elems) {
    options.progress = [&](double share) {
      if (const auto percent = static_cast<int>(share * 100); percent != shown_percent) {
        shown_percent = percent;
        *terminal << "\rverifying " << quote(label) << ": " << percent << '%' << std::flush;
      }
    };
  }
  const brctile::Verification result = brctile::verify(problem, plan, options);
  if (terminal != nullptr && shown_percent >= 0) {
    *terminal << "\r\x1B[K" << std::flush;
  }
  return Checked{result.verdict, result.message, result.counters};
}

}  // namespace cli
