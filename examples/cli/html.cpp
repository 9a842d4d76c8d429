#include "html.hpp"

#include <algorithm>
#include <brctile/format.hpp>

#include "charts.hpp"
#include "text.hpp"

namespace cli {
namespace {

using brctile::Plan;

constexpr const char* style = R"(
body{font:14px/1.45 system-ui,sans-serif;color:#1d2939;background:#f6f7f9;margin:0 auto;padding:16px;max-width:1080px}
h1{font-size:20px;margin:0;overflow-wrap:anywhere}h2{font-size:15px;margin:0 0 6px}p{margin:6px 0}
main{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr));gap:12px;margin:12px 0}
section,details{background:#fff;border:1px solid #dde1e7;border-radius:8px;padding:12px;overflow-x:auto}
table{border-collapse:collapse;width:100%}th,td{text-align:left;padding:3px 10px 3px 0;border-top:1px solid #eef1f5}
th{white-space:nowrap}svg{width:100%;display:block}rect{stroke:#fff;stroke-width:.6}
text{font-size:8px;text-anchor:middle;fill:#101828;pointer-events:none}
ol{margin:0;padding-left:22px}ul{list-style:none;margin:8px 0 0;padding:0;columns:2}
.taken{font-weight:600;color:#175cd3}.unreached{color:#98a2b3}
i{display:inline-block;width:10px;height:10px;margin-right:6px}pre{margin:8px 0 0}
)";

std::string section(const char* heading, const std::string& body) {
  return fmt::format("<section><h2>{}</h2>{}</section>\n", heading, body);
}

std::string shape_table(const brctile::Problem& problem, const Plan& plan) {
  std::string rows = "<tr><th><th>As given<th>Type<th>Collapsed<th>Strides<th>Load or store";
  int position = 0;
  for (const brctile::OperandText& operand : brctile::explain_operands(plan)) {
    brctile::Dims collapsed = plan.dims;
    for (int axis = 0; axis < collapsed.size(); ++axis) {
      if (operand.strides[axis] == 0) {
        collapsed[axis] = 1;
      }
    }
    const bool is_output = position++ >= plan.input_count;
    const std::string given =
        operand.tensor < 0
            ? ""
            : fmt::format("{}", is_output ? plan.output : problem.inputs[operand.tensor].shape);
    rows += fmt::format("<tr><th>{}<td>{}<td>{}<td>{}<td>{}<td>{}", html_text(operand.name), given,
                        operand.dtype, collapsed, operand.strides, operand.moves);
  }
  const auto axes = plan.axis_order();
  const std::string order =
      std::is_sorted(axes.begin(), axes.end())
          ? ""
          : fmt::format(
                "<p>The axes are taken in the order {}, in which output 0 lies in memory.</p>",
                fmt::join(axes.begin(), axes.end(), ", "));
  return order + "<table>" + rows + "</table>";
}

struct Question {
  brctile::Reason yes;
  const char* text;
};

/// In the order in which the planner asks them.
constexpr Question questions[] = {
    {brctile::Reason::empty_output, "Is the output empty?"},
    {brctile::Reason::whole_rows, "Does the compute step need whole rows?"},
    {brctile::Reason::one_axis, "Is one axis left?"},
    {brctile::Reason::no_nddma, "Is the chip DAV_2201?"},
    {brctile::Reason::intermediate, "Is an intermediate result or an index broadcast in UB?"},
    {brctile::Reason::forced, "Did the caller force a branch?"},
    {brctile::Reason::long_last_axis, "Does a broadcast input have long dense rows?"},
    {brctile::Reason::narrow_aligned, "Is the type narrow and the last axis aligned?"}};

std::string decision_path(const Plan& plan) {
  const std::string outcome =
      fmt::format("&rarr; {}: {}.", plan.branch, html_text(brctile::explain_branch(plan)));
  std::string items;
  bool is_decided = false;
  for (const Question& question : questions) {
    if (question.yes == plan.reason) {
      items += fmt::format(R"(<li class="taken">{} Yes {})", question.text, outcome);
      is_decided = true;
    } else if (is_decided) {
      items += fmt::format(R"(<li class="unreached">{})", question.text);
    } else {
      items += fmt::format("<li>{} No.", question.text);
    }
  }
  return "<ol>" + items + (is_decided ? "" : R"(<li class="taken">No rule applies )" + outcome) +
         "</ol>";
}

std::string preformatted(const std::string& text) {
  std::string html;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos;
       start = end + 1) {
    html += html_text(text.substr(start, end - start)) + '\n';
  }
  return "<pre>" + html + "</pre>";
}

}  // namespace

std::string html_page(const std::string& title, const brctile::Problem& problem, const Plan& plan,
                      const std::string& verification) {
  std::string sections =
      section("Shapes", shape_table(problem, plan)) + section("Branch", decision_path(plan));
  if (plan.elems != 0) {
    sections += section("Tiles, coloured by core", tile_map(plan)) +
                section("Work of each core", core_work(plan)) +
                section("UB layout", ub_layout(plan)) +
                section("Cycles", "<p>" + html_text(brctile::explain_bound(plan)) + ".</p>");
  }
  if (!verification.empty()) {
    sections += section("Verification", preformatted(verification));
  }
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>brctile plan {0}</title><style>{1}</style></head><body>
<h1>brctile plan {0}</h1><p>{2}, {3} cores, {4} policy. All figures are counts, not device times.</p>
<main>
{5}</main>
<details><summary>Each step with its numbers</summary>{6}</details>
</body></html>
)",
                     html_text(title), style, plan.soc.arch, plan.soc.cores, plan.options.policy,
                     sections, preformatted(brctile::explain(problem, plan)));
}

}  // namespace cli
