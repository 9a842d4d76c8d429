#include "outcome.hpp"

#include <brctile/format.hpp>
#include <vector>

#include "text.hpp"

namespace cli {
namespace {

using brctile::Plan;
using brctile::Verdict;
using brctile::sim::Counters;

/// One value, spelled for each format.
struct Field {
  const char* name;
  std::string cell;
  std::string json;
};

Field text(const char* name, std::string_view value) {
  return {name, table_cell(value), json_string(value)};
}

Field number(const char* name, std::int64_t value) {
  return {name, std::to_string(value), std::to_string(value)};
}

template <class Extents>
Field shape(const char* name, const Extents& extents) {
  return {name, fmt::format("{}", extents),
          fmt::format("[{}]", fmt::join(extents.begin(), extents.end(), ", "))};
}

template <class Make>
Field per_input(const char* name, const Plan& plan, Make make) {
  Field list{name, "", ""};
  for (int i = 0; i < plan.input_count; ++i) {
    const Field entry = make(i);
    list.cell += (i == 0 ? "" : ";") + entry.cell;
    list.json += (i == 0 ? "" : ", ") + entry.json;
  }
  list.json = "[" + list.json + "]";
  return list;
}

std::vector<Field> plan_fields(const Plan& plan) {
  return {shape("output", plan.output),
          shape("dims", plan.dims),
          per_input("strides", plan, [&](int i) { return shape("", plan.strides(i)); }),
          text("branch", name_of(plan.branch)),
          text("reason", name_of(plan.reason)),
          per_input("loads", plan, [&](int i) { return text("", name_of(plan.loads[i])); }),
          number("sch_mode", plan.sch_mode),
          number("buffer_num", plan.buffer_num),
          number("extra_size", plan.extra_size),
          number("max_elem_num", plan.max_elem_num),
          number("ub_split_axis", plan.ub_split_axis),
          number("ub_former", plan.ub_former),
          number("ub_outer", plan.ub_outer),
          number("ub_tail", plan.ub_tail),
          number("fused_product", plan.fused_product),
          number("block_former", plan.block_former),
          number("block_num", plan.block_num),
          number("block_tail", plan.block_tail)};
}

/// These columns come last, so that the older ones keep their places.
std::vector<Field> layout_fields(const Plan& plan) {
  const auto axes = plan.axis_order();
  const std::string order = fmt::format("{}", fmt::join(axes.begin(), axes.end(), ", "));
  return {{"axis_order", fmt::format("{}", fmt::join(axes.begin(), axes.end(), ";")),
           "[" + order + "]"},
          shape("tile_dims", plan.tile_dims()),
          number("row_pitch", plan.row_pitch)};
}

std::vector<Field> counter_fields(const Counters& counters) {
  return {number("gm_read_bytes", counters.gm_read_bytes),
          number("gm_write_bytes", counters.gm_write_bytes),
          number("gm_bursts", counters.gm_bursts),
          number("calls", counters.calls),
          number("expand_cycles", counters.expand_cycles),
          number("scalar_reads", counters.scalar_reads),
          number("ub_peak_bytes", counters.ub_peak_bytes),
          number("busiest_core_elems", counters.busiest_core_elems),
          number("l2_bypass_bytes", counters.l2_bypass_bytes),
          number("bank_conflicts", counters.bank_conflicts),
          number("off_line_transfers", counters.off_line_transfers)};
}

/// A counter too, but its column comes late, so that the older columns keep their places.
Field cycles_field(const Counters& counters) {
  return number("vector_cycles", counters.vector_cycles);
}

/// What the profiler measured, for the kernel that ran then.
std::vector<Field> measured_fields(const Outcome& outcome) {
  const Labels& labels = outcome.labels;
  const double microseconds = labels.microseconds();
  const bool has_rate = outcome.plan && microseconds > 0;
  return {text("measured_cores", labels.measured_cores), text("measured_us", labels.measured_us),
          text("measured_gb_per_s",
               has_rate ? fmt::format("{:.1f}", outcome.tensor_bytes / microseconds / 1000) : "")};
}

/// A field without a value keeps its column, with an empty cell and no JSON.
std::vector<Field> all_fields(const Outcome& outcome, const Columns& columns) {
  std::vector<Field> fields = {text("id", outcome.id),
                               text("status", outcome.plan ? "ok" : "error"),
                               text("error", outcome.error)};
  const auto append = [&fields](std::vector<Field> more, bool known) {
    for (Field& field : more) {
      fields.push_back(known ? std::move(field) : Field{field.name, "", ""});
    }
  };
  append(outcome.plan ? plan_fields(*outcome.plan) : plan_fields(Plan{}), outcome.plan.has_value());
  const Checked checked = outcome.checked.value_or(Checked{});
  const bool has_counters = checked.verdict == Verdict::pass;
  if (columns.counters) {
    append({text("verified", name_of(checked.verdict))}, outcome.checked.has_value());
    append(counter_fields(checked.counters), has_counters);
  }
  if (columns.tool != nullptr) {
    append({text("op", outcome.labels.op)}, true);
  }
  if (columns.tool != nullptr && columns.tool->has_measurements) {
    append(measured_fields(outcome), true);
  }
  if (columns.counters) {
    append({cycles_field(checked.counters)}, has_counters);
  }
  append(layout_fields(outcome.plan.value_or(Plan{})), outcome.plan.has_value());
  return fields;
}

template <class Member>
std::string tab_separated(const std::vector<Field>& fields, Member member) {
  std::string line;
  for (const Field& field : fields) {
    line += field.*member;
    line += &field == &fields.back() ? '\n' : '\t';
  }
  return line;
}

}  // namespace

std::string table_header(const Columns& columns) {
  return tab_separated(all_fields(Outcome{}, columns), &Field::name);
}

std::string table_row(const Outcome& outcome, const Columns& columns) {
  return tab_separated(all_fields(outcome, columns), &Field::cell);
}

std::string json_object(const Outcome& outcome) {
  std::vector<std::string> members;
  for (const Field& field : all_fields(outcome, {outcome.checked.has_value()})) {
    if (!field.cell.empty()) {
      members.push_back(fmt::format("  \"{}\": {}", field.name, field.json));
    }
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

std::string verification_text(const Checked& checked) {
  std::string report = fmt::format("Verified on the simulator: {}\n", name_of(checked.verdict));
  if (checked.verdict != Verdict::pass) {
    return report + "  " + checked.message + "\n";
  }
  std::vector<Field> fields = counter_fields(checked.counters);
  fields.push_back(cycles_field(checked.counters));
  for (const Field& field : fields) {
    report += fmt::format("  {:<18} = {}\n", field.name, field.cell);
  }
  return report;
}

}  // namespace cli
