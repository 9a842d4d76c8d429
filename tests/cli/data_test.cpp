// Tables that are not part of the project: plans from CANN's tiler, real workloads and edge cases.

#include <algorithm>
#include <cmath>
#include <iostream>

#include "../support/balance_checks.hpp"
#include "../support/command.hpp"
#include "table.hpp"

namespace {

using test::data_table;

/// Calls `check(row, result)` for each row of a table that is present.
template <class Check>
void for_each_result(const std::string& table, std::vector<std::string> options, Check check) {
  if (table.empty()) {
    return;
  }
  options.insert(options.begin(), {"batch", "-"});
  const std::vector<test::Record> rows = test::records_of(table);
  const std::vector<test::Record> results = test::records_of(test::command(options, table).out);
  REQUIRE(results.size() == rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CAPTURE(rows[i].at("id"), results[i].at("error"));
    check(rows[i], results[i]);
  }
}

std::vector<cli::Request> requests_in(const std::string& table, const brctile::SocSpec& soc) {
  std::istringstream stream(table);
  cli::Table rows(stream);
  cli::Settings settings;
  settings.soc = soc;
  std::vector<cli::Request> requests;
  while (const auto row = rows.next()) {
    requests.push_back(rows.request(*row, settings));
  }
  return requests;
}

/// The bytes of all inputs and outputs, each once.
double least_traffic(const brctile::Problem& problem, const brctile::Plan& plan) {
  std::int64_t bytes = plan.elems * size_of(problem.outputs[0]);
  for (const brctile::Input& input : problem.inputs) {
    bytes += brctile::collapse(brctile::Problem{{input}})->elems * size_of(input.dtype);
  }
  return static_cast<double>(bytes);
}

}  // namespace

TEST_CASE("The reference policy equals CANN's tiler in every value", "[cann_plans]") {
  for (const char* name : {"reference_plans.tsv", "cann_unit_tests.tsv"}) {
    for_each_result(data_table(name), {"--soc", "dav_3510"},
                    [](const auto& row, const auto& result) {
                      for (const auto& cell : row) {
                        if (result.count(cell.first) != 0 && cell.second != "-") {
                          CAPTURE(cell.first);
                          REQUIRE(result.at(cell.first) == cell.second);
                        }
                      }
                    });
  }
}

TEST_CASE("Every edge case is planned and verified, or refused, as its row says", "[edge_cases]") {
  const std::string table = data_table("edge_cases.tsv");
  for (const char* soc : {"dav_2201", "dav_3510"}) {
    for (const char* policy : {"reference", "balanced"}) {
      for_each_result(
          table, {"--soc", soc, "--policy", policy, "--verify"},
          [](const auto& row, const auto& result) {
            CHECK(result.at("status") == row.at("expect"));
            CHECK(result.at("output") == row.at("expect_output"));
            CHECK(result.at("verified") != "fail");
            CHECK((result.at("verified") != "skipped" || !row.at("buffer_num").empty()));
          });
    }
  }
}

TEST_CASE("On real workloads with given buffers, balanced is near the best", "[workloads]") {
  const std::string table = data_table("workloads.tsv");
  for (const brctile::SocSpec& soc : {brctile::soc::dav_2201, brctile::soc::dav_3510}) {
    for (const cli::Request& request :
         table.empty() ? std::vector<cli::Request>{} : requests_in(table, soc)) {
      for (const std::int64_t count : {4, 6, 9, 14}) {
        test::require_near_best(request.problem, soc, test::buffers(count));
      }
    }
  }
}

TEST_CASE("Real workloads verify, and balanced meets its targets on them", "[workloads_verified]") {
  const std::string table = data_table("workloads.tsv");
  if (table.empty()) {
    return;
  }
  for (const char* soc : {"dav_2201", "dav_3510"}) {
    CAPTURE(soc);
    const std::vector<cli::Request> requests = requests_in(table, *brctile::find_soc(soc));
    auto request = requests.begin();
    std::vector<double> imbalances;
    double log_traffic = 0;
    double efficient = 0;
    const auto measure_row = [&](const auto& /*row*/, const auto& result) {
      const brctile::Problem& problem = request->problem;
      const brctile::Plan plan = test::planned(problem, (request++)->soc);
      REQUIRE(result.at("verified") == (plan.elems <= 1 << 24 ? "pass" : "skipped"));
      if (plan.elems <= 1 << 24 && plan.dims.size() > 1 && test::is_large(plan)) {
        const auto count = [&](const char* name) { return std::stod(result.at(name)); };
        const double moved = count("gm_read_bytes") + count("gm_write_bytes");
        log_traffic += std::log(moved / least_traffic(problem, plan));
        imbalances.push_back(count("busiest_core_elems") * static_cast<double>(plan.soc.cores) /
                             static_cast<double>(plan.elems));
        efficient += moved >= std::max({512 * count("calls"), 128 * count("gm_bursts"),
                                        18 * count("expand_cycles")})
                         ? 1
                         : 0;
      }
    };
    for_each_result(
        table, {"--soc", soc, "--policy", "balanced", "--verify", "--verify-limit", "16777216"},
        measure_row);
    std::sort(imbalances.begin(), imbalances.end());
    const auto rows = static_cast<double>(imbalances.size());
    CHECK(std::exp(log_traffic / rows) <= 1.08);
    CHECK(imbalances.at(static_cast<std::size_t>(std::ceil(0.9 * rows)) - 1) <= 1.10);
    CHECK(efficient / rows >= 0.9);
  }
}

TEST_CASE("balanced picks the core counts that were measured on 910B chips", "[measured_cores]") {
  const std::string table = data_table("measured_910b.tsv");
  if (table.empty()) {
    return;
  }
  const auto rows = test::records_of(table);
  const auto plans =
      test::records_of(test::command({"batch", "-", "--policy", "balanced"}, table).out);
  int launches = 0;
  int same = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].at("kernel") == "built-in" && test::split(rows[i].at("inputs"), ';').size() == 2) {
      ++launches;
      same += plans.at(i).at("block_num") == rows[i].at("measured_cores") ? 1 : 0;
    }
  }
  CAPTURE(launches, same);
  CHECK(launches == 73);
  CHECK(same >= 66);
}
