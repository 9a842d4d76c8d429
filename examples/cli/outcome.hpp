#pragma once

#include <brctile/plan.hpp>
#include <brctile/sim/report.hpp>
#include <cstdint>
#include <optional>
#include <string>

namespace cli {

/// What the simulator said of a plan.
struct Checked {
  std::string verdict;
  std::string message;
  brctile::sim::Counters counters;
};

/// One request's result: a plan, or an error.
struct Outcome {
  std::string id;
  std::string error;
  std::optional<brctile::Plan> plan;
  std::optional<Checked> checked;

  [[nodiscard]] bool failed() const { return !plan || (checked && checked->verdict == "fail"); }
};

// The same fields in the same order, as a table and as JSON. Users store these, so fields are only
// ever added.
std::string table_header(bool with_counters);
std::string table_row(const Outcome& outcome, bool with_counters);
std::string json_object(const Outcome& outcome);
/// The verdict and the counters, for people.
std::string verification_text(const Checked& checked);

}  // namespace cli
