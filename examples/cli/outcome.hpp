#pragma once

#include <brctile/plan.hpp>
#include <brctile/sim/report.hpp>
#include <brctile/verdict.hpp>
#include <cstdint>
#include <optional>
#include <string>

#include "tools/tool_table.hpp"

namespace cli {

/// What the simulator said of a plan.
struct Checked {
  brctile::Verdict verdict = brctile::Verdict::skipped;
  std::string message;
  brctile::sim::Counters counters;
};

/// One request's result: a plan, or an error.
struct Outcome {
  std::string id;
  std::string error;
  std::optional<brctile::Plan> plan;
  std::optional<Checked> checked;
  Labels labels;
  double tensor_bytes = 0;  ///< Of all inputs and outputs, each once.

  [[nodiscard]] bool failed() const {
    return !plan || (checked && checked->verdict == brctile::Verdict::fail);
  }
  [[nodiscard]] bool skipped() const {
    return checked && checked->verdict == brctile::Verdict::skipped;
  }
};

/// The groups of columns that not every table has.
struct Columns {
  bool counters = false;
  const ToolFormat* tool = nullptr;
};

// The same fields in the same order, as a table and as JSON. Users store these, so fields are only
// ever added.
std::string table_header(const Columns& columns);
std::string table_row(const Outcome& outcome, const Columns& columns);
std::string json_object(const Outcome& outcome);
/// The verdict and the counters, for people.
std::string verification_text(const Checked& checked);

}  // namespace cli
