#include "charts.hpp"

#include <algorithm>
#include <brctile/format.hpp>
#include <brctile/inspect.hpp>
#include <cstdint>
#include <vector>

namespace cli {
namespace {

using brctile::Plan;

constexpr double chart_width = 480;

/// Steps of the golden angle keep neighbours apart.
std::string colour(std::int64_t index) {
  return fmt::format("hsl({},60%,{}%)", (210 + index * 137) % 360, index % 2 == 0 ? 66 : 56);
}

std::string box(double x, double y, double width, double height, const std::string& fill,
                const std::string& tip) {
  return fmt::format(
      R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"><title>{}</title></rect>)",
      x, y, width, height, fill, tip);
}

std::string svg(double height, const char* label, const std::string& shapes) {
  return fmt::format(R"(<svg viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">{}</svg>)",
                     chart_width, height, label, shapes);
}

/// The index of sample `sample` of `samples`, spread evenly over `count` things.
std::int64_t sampled(std::int64_t sample, std::int64_t samples, std::int64_t count) {
  return count / samples * sample + count % samples * sample / samples;
}

std::string work_bars(const Plan& plan, std::int64_t tallest, bool chosen) {
  constexpr double height = 56;
  const std::int64_t bars = std::min<std::int64_t>(plan.soc.cores, 96);
  const double width = chart_width / static_cast<double>(bars);
  std::string shapes = box(0, 0, chart_width, height, "#eef1f5", "idle");
  for (std::int64_t bar = 0; bar < bars; ++bar) {
    const std::int64_t core = sampled(bar, bars, plan.soc.cores);
    const std::int64_t work = work_of_core(plan, core);
    const double size = height * static_cast<double>(work) / static_cast<double>(tallest);
    shapes += box(width * static_cast<double>(bar), height - size, width, size,
                  chosen ? colour(core) : "#98a2b3", fmt::format("core {}: {} B", core, work));
  }
  return fmt::format("<p><b>{}</b>{}: {} of {} cores, busiest {} B, imbalance {:.2f}</p>{}",
                     plan.options.policy, chosen ? " (this plan)" : "", plan.block_num,
                     plan.soc.cores, work_of_core(plan, 0), measure(plan).imbalance,
                     svg(height, "The work of each core", shapes));
}

/// Empty for a tile that is one stretch of the output.
std::string tile_form(const Plan& plan) {
  if (brctile::is_on_two_axes(plan)) {
    return fmt::format(" Each is a tile on two axes, and has {} of the dims {}.", plan.tile_dims(),
                       plan.dims);
  }
  if (plan.reason == brctile::Reason::whole_rows) {
    return fmt::format(
        " Each has {} of the dims {}, and the count includes the padding of its rows.",
        plan.tile_dims(), plan.dims);
  }
  return "";
}

}  // namespace

std::string tile_map(const Plan& plan) {
  // Rows are the outer indices and columns the pieces of the split axis; a single row is wrapped.
  const bool wrapped = plan.fused_product == plan.ub_outer || plan.ub_outer == 1;
  const std::int64_t all_rows = plan.fused_product / plan.ub_outer;
  const std::int64_t columns =
      wrapped ? std::min<std::int64_t>(plan.fused_product, plan.fused_product > 128 ? 32 : 16)
              : std::min<std::int64_t>(plan.ub_outer, 32);
  const std::int64_t cells = wrapped ? std::min<std::int64_t>(plan.fused_product, 512)
                                     : columns * std::min<std::int64_t>(all_rows, 16);
  const std::int64_t rows = (cells + columns - 1) / columns;
  const double width = chart_width / static_cast<double>(columns);
  const double height = std::clamp(160.0 / static_cast<double>(rows), 12.0, 36.0);
  const bool on_two_axes = brctile::is_on_two_axes(plan);
  std::string shapes;
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    const std::int64_t row = cell / columns;
    const std::int64_t column = cell % columns;
    const std::int64_t tile = wrapped ? sampled(cell, cells, plan.fused_product)
                                      : sampled(row, rows, all_rows) * plan.ub_outer +
                                            sampled(column, columns, plan.ub_outer);
    const std::int64_t core = core_of_tile(plan, tile);
    const double x = width * static_cast<double>(column);
    const double y = height * static_cast<double>(row);
    shapes += box(x, y, width, height, colour(core), fmt::format("tile {}, core {}", tile, core));
    if (width >= 15 && plan.block_num <= 100) {
      shapes += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x + width / 2,
                            y + height / 2 + 3, core);
    }
  }
  return fmt::format(
      "<p>{} tiles of {} elements, {}.{}{}</p>{}", plan.fused_product, measure(plan).tile_elems,
      wrapped ? "in the output's order"
              : fmt::format("{} outer {} down by {} pieces across", all_rows,
                            on_two_axes ? "pieces" : "indices", plan.ub_outer),
      tile_form(plan),
      cells < plan.fused_product ? fmt::format(" An even sample of {} is shown.", cells) : "",
      svg(height * static_cast<double>(rows), "Tiles coloured by core", shapes));
}

std::string core_work(const Plan& plan) {
  std::vector<Plan> plans;
  std::int64_t tallest = 1;
  std::string html;
  for (const brctile::Policy policy : {brctile::Policy::reference, brctile::Policy::balanced}) {
    if (const auto other = brctile::with_policy(plan, policy); other.ok()) {
      plans.push_back(*other);
      tallest = std::max(tallest, work_of_core(*other, 0));
    } else {
      html += fmt::format("<p><b>{}</b>: {}</p>", policy, other.error());
    }
  }
  for (const Plan& each : plans) {
    html += work_bars(each, tallest, each.options.policy == plan.options.policy);
  }
  return html;
}

std::string ub_layout(const Plan& plan) {
  const std::string needs =
      fmt::format("brctile's kernel needs {} of {} B.", measure(plan).ub_bytes, plan.soc.ub_bytes);
  brctile::Result<brctile::UbBuffers> buffers = brctile::ub_buffers(plan);
  if (!buffers.ok()) {
    return "<p>" + needs + " This buffer_num leaves it no room.</p>";
  }
  if (const std::int64_t reserved = plan.options.extra_size; reserved != 0) {
    buffers->push_back({"reserved by the caller", -1, plan.soc.ub_bytes - reserved, reserved});
  }
  constexpr double height = 30;
  const double scale = chart_width / static_cast<double>(plan.soc.ub_bytes);
  std::string shapes = box(0, 0, chart_width, height, "#eef1f5", "free");
  std::string legend;
  std::int64_t shown = 0;
  for (const brctile::UbBuffer& buffer : *buffers) {
    const std::string name =
        buffer.index < 0 ? buffer.role : fmt::format("{} {}", buffer.role, buffer.index);
    const std::string fill = colour(shown++);
    shapes += box(scale * static_cast<double>(buffer.start), 0,
                  scale * static_cast<double>(buffer.bytes), height, fill, name);
    legend += fmt::format(R"(<li><i style="background:{}"></i>{}: {}&nbsp;B</li>)", fill, name,
                          buffer.bytes);
  }
  return fmt::format("<p>{}</p>{}<ul>{}</ul>", needs, svg(height, "The buffers in UB", shapes),
                     legend);
}

}  // namespace cli
