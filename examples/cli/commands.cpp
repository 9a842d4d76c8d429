#include "commands.hpp"

#include <brctile/format.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>
#include <numeric>

#include "arguments.hpp"
#include "check.hpp"
#include "html.hpp"
#include "new/files.hpp"
#include "new/names.hpp"
#include "table.hpp"
#include "text.hpp"
#include "tools/operators.hpp"

namespace cli {
namespace {

constexpr int all_well = 0;
constexpr int plan_failed = 1;
constexpr int wrong_call = 2;

double tensor_bytes(const brctile::Problem& problem, const brctile::Plan& plan) {
  const auto bytes_of = [](const brctile::Shape& shape, brctile::DType dtype) {
    return std::accumulate(shape.begin(), shape.end(), static_cast<double>(size_of(dtype)),
                           std::multiplies<>());
  };
  double bytes = problem.outputs.empty() ? bytes_of(plan.output, problem.inputs[0].dtype) : 0;
  for (const brctile::DType dtype : problem.outputs) {
    bytes += bytes_of(plan.output, dtype);
  }
  for (const brctile::Input& input : problem.inputs) {
    bytes += bytes_of(input.shape, input.dtype);
  }
  return bytes;
}

Outcome carry_out(const Request& request, const std::string& label, const Arguments& arguments,
                  const Console& console) {
  Outcome outcome;
  const auto plan = request.with_formula != nullptr
                        ? request.with_formula(request.problem, request.soc, request.options)
                        : brctile::make_plan(request.problem, request.soc, request.options);
  if (!plan.ok()) {
    outcome.error = brctile::ErrorText(plan.error()).c_str();
    return outcome;
  }
  outcome.plan = *plan;
  outcome.tensor_bytes = tensor_bytes(request.problem, *plan);
  if (arguments.verify) {
    outcome.checked = check(request.problem, *plan, arguments.verify_limit, label,
                            console.errors_on_terminal ? &console.errors : nullptr);
    outcome.error = outcome.failed() ? outcome.checked->message : "";
  }
  return outcome;
}

/// Whoever passed `--verify` takes status 0 to mean that a plan was verified.
int refuse_unverified(const std::string& cause, const Console& console) {
  console.errors << "brctile: nothing was verified: " << cause << '\n';
  return plan_failed;
}

int plan_one(const Arguments& arguments, const Console& console) {
  const Request request = arguments.settings.request();
  const std::string typed = fmt::format("{}", fmt::join(arguments.operands, " "));
  const Outcome outcome = carry_out(request, typed, arguments, console);
  const std::string verification = outcome.checked ? verification_text(*outcome.checked) : "";
  if (arguments.format == Format::json) {
    console.out << json_object(outcome);
  } else if (outcome.plan && arguments.format == Format::html) {
    console.out << html_page(typed, request.problem, *outcome.plan, verification);
  } else if (outcome.plan) {
    console.out << brctile::explain(request.problem, *outcome.plan) << verification;
  }
  if (outcome.failed()) {
    console.errors << "brctile: " << outcome.error << '\n';
  }
  if (outcome.skipped()) {
    return refuse_unverified(outcome.checked->message, console);
  }
  return outcome.failed() ? plan_failed : all_well;
}

Outcome plan_row(const Table& table, const Row& row, const Arguments& arguments,
                 const Console& console) {
  Outcome outcome;
  try {
    outcome = carry_out(table.request(row, arguments.settings), row.id, arguments, console);
  } catch (const BadInput& bad) {
    outcome.error = fmt::format("line {}: {}", row.line, bad.what());
  }
  outcome.id = row.id;
  outcome.labels = row.labels;
  return outcome;
}

/// What `--verify` did with the rows of a table.
struct Tally {
  std::int64_t verified = 0;
  std::int64_t skipped = 0;
  std::string first_skip;

  void add(const Outcome& outcome, const Row& row) {
    if (outcome.skipped() && skipped++ == 0) {
      first_skip = fmt::format("line {}, where {}", row.line, outcome.checked->message);
    } else if (outcome.checked && !outcome.skipped()) {
      ++verified;
    }
  }

  /// Gives the status of a run that had `status` so far.
  [[nodiscard]] int report(int status, const Console& console) const {
    const std::string skips = fmt::format("skipped rows: {}, the first on {}", skipped, first_skip);
    if (verified == 0) {
      return refuse_unverified(skipped == 0 ? "no row gave a plan" : skips, console);
    }
    if (skipped != 0) {
      console.errors << "brctile: " << skips << '\n';
    }
    return status;
  }
};

int plan_rows(std::istream& stream, const Arguments& arguments, const Console& console) {
  Table table(stream, arguments.encoding);
  std::optional<Row> row = table.next();
  if (table.tool() == nullptr && !arguments.operators.empty()) {
    throw BadInput("--op needs a profiler's or an operator test table, which names the operators");
  }
  const Columns columns{arguments.verify, table.tool()};
  console.out << table_header(columns);
  int status = all_well;
  std::int64_t left_out = 0;
  Tally tally;
  for (; row && console.out; row = table.next()) {
    // A row whose operator cannot be read stays, and gets an error.
    const std::string& op = row->labels.op;
    if (table.tool() != nullptr && is_utf8(op) && !is_wanted(op, arguments.operators)) {
      ++left_out;
      continue;
    }
    if (!row->labels.measured_us.empty() && row->labels.microseconds() < 0) {
      console.errors << fmt::format(
          "brctile: warning: line {}: the duration {} is not a number like 1234.5, so the row gets "
          "no rate\n",
          row->line, quote(row->labels.measured_us));
    }
    const Outcome outcome = plan_row(table, *row, arguments, console);
    console.out << table_row(outcome, columns);
    // The next row may be long in coming, from a pipe or from the simulator.
    if (arguments.verify || stream.rdbuf()->in_avail() <= 0) {
      console.out.flush();
    }
    if (outcome.failed()) {
      status = plan_failed;
    }
    tally.add(outcome, *row);
  }
  if (left_out != 0) {
    console.errors << fmt::format("brctile: {} rows of other operators are left out; see --op\n",
                                  left_out);
  }
  return arguments.verify ? tally.report(status, console) : status;
}

int plan_file(const Arguments& arguments, const Console& console) {
  const std::string& path = arguments.operands[0];
  const std::string name = path == "-" ? "standard input" : printable(path);
  std::ifstream file;
  if (path != "-") {
    file.open(path, std::ios::binary);
    file.peek();
    if (!file.is_open() || file.bad()) {
      throw BadInput(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
    }
  }
  try {
    return plan_rows(path == "-" ? console.in : file, arguments, console);
  } catch (const std::runtime_error& bad) {
    throw BadInput(fmt::format("{}: {}", name, bad.what()));
  }
}

int list_socs(std::ostream& out) {
  out << "soc\tarch\tcore_num\tub_size\tl2_size\n";
  for (const brctile::NamedSoc& preset : brctile::soc::presets) {
    out << fmt::format("{}\t{}\t{}\t{}\t{}\n", preset.name, preset.spec.arch, preset.spec.cores,
                       preset.spec.ub_bytes, preset.spec.l2_bytes);
  }
  return all_well;
}

int write_project(const Arguments& arguments, std::ostream& out) {
  const Project project = describe_project(arguments.operands[0], arguments.project_options);
  write_files(project.folder, project_files(project), project.exists);
  out << fmt::format(
      "Wrote {} into {}. In that folder, this checks the formula alone:\n"
      "  cmake -S test -B b{} && cmake --build b --target check-{}\n"
      "This then tests each whole operator on the simulator:\n"
      "  cmake --build b -j2 && ctest --test-dir b\n",
      project.name, printable(project.folder),
      project.layout == "torch" ? " -DPython_EXECUTABLE=$(command -v python)" : "",
      snake_case(project.name));
  return all_well;
}

int dispatch(const Arguments& arguments, const Console& console) {
  switch (arguments.command) {
    case Command::plan:
      return plan_one(arguments, console);
    case Command::batch:
      return plan_file(arguments, console);
    case Command::socs:
      return list_socs(console.out);
    case Command::new_project:
      return write_project(arguments, console.out);
    case Command::version:
      console.out << fmt::format("brctile {}.{}.{}\n", BRCTILE_VERSION_MAJOR, BRCTILE_VERSION_MINOR,
                                 BRCTILE_VERSION_PATCH);
      return all_well;
    default:
      console.out << usage();
      return all_well;
  }
}

}  // namespace

int run(const std::vector<std::string>& words, const Console& console) {
  try {
    const int status = dispatch(parse_arguments(words), console);
    if (!console.out.flush()) {
      throw BadInput("cannot write the output");
    }
    return status;
  } catch (const BadInput& bad) {
    console.out.flush();
    console.errors << "brctile: " << bad.what() << '\n';
    return wrong_call;
  }
}

}  // namespace cli
