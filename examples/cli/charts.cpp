#include "charts.hpp"

#include <algorithm>
#include <brctile/format.hpp>
#include <cstdint>
#include <vector>

namespace cli {
namespace {

using brctile::Plan;
namespace detail = brctile::detail;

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

/// `tile` counts in the output's memory order; cores take tiles in the loop's order.
std::int64_t core_of(const Plan& plan, std::int64_t tile) {
  std::int64_t indices[brctile::max_collapsed_rank] = {};
  for (int axis = plan.ub_split_axis; axis >= 0; --axis) {
    indices[axis] = tile % detail::loop_count(plan, axis);
    tile /= detail::loop_count(plan, axis);
  }
  std::int64_t turn = 0;
  for (int position = plan.ub_split_axis; position >= 0; --position) {
    const int axis = detail::loop_axis(plan, position);
    turn = turn * detail::loop_count(plan, axis) + indices[axis];
  }
  return turn / plan.block_former;
}

std::int64_t load_of_core(const Plan& plan, std::int64_t core) {
  if (core >= plan.block_num) {
    return 0;
  }
  const std::int64_t first = core * plan.block_former;
  const std::int64_t tiles = core + 1 < plan.block_num ? plan.block_former : plan.block_tail;
  return detail::load_of(
      plan, detail::elems_in_first(plan, first + tiles) - detail::elems_in_first(plan, first),
      tiles);
}

std::string load_bars(const Plan& plan, std::int64_t tallest, bool chosen) {
  constexpr double height = 56;
  const std::int64_t bars = std::min<std::int64_t>(plan.soc.cores, 96);
  const double width = chart_width / static_cast<double>(bars);
  std::string shapes = box(0, 0, chart_width, height, "#eef1f5", "idle");
  for (std::int64_t bar = 0; bar < bars; ++bar) {
    const std::int64_t core = sampled(bar, bars, plan.soc.cores);
    const std::int64_t load = load_of_core(plan, core);
    const double size = height * static_cast<double>(load) / static_cast<double>(tallest);
    shapes += box(width * static_cast<double>(bar), height - size, width, size,
                  chosen ? colour(core) : "#98a2b3", fmt::format("core {}: {} B", core, load));
  }
  return fmt::format("<p><b>{}</b>{}: {} of {} cores, busiest {} B, imbalance {:.2f}</p>{}",
                     plan.options.policy, chosen ? " (this plan)" : "", plan.block_num,
                     plan.soc.cores, load_of_core(plan, 0), measure(plan).imbalance,
                     svg(height, "The load of each core", shapes));
}

struct Stretch {
  std::string name;
  std::int64_t bytes;
};

/// Names the places that `lay_out` gives.
struct Stretches {
  std::vector<Stretch> list;

  void output(int index, std::int64_t start, std::int64_t end) {
    list.push_back({fmt::format("output {}, twice", index), end - start});
  }
  void temporary(int index, std::int64_t start, std::int64_t end) {
    list.push_back({fmt::format("temporary {}", index), end - start});
  }
  void input(int index, const detail::TileInput& /*tile*/, const detail::LoadBuffers& buffers,
             int slots, std::int64_t /*start*/) {
    const char* const names[] = {slots == 2 ? "loaded, twice" : "loaded", "intermediate",
                                 "expanded", "offset table"};
    for (int area = 0; area < detail::Area::first_scratch; ++area) {
      list.push_back({fmt::format("input {} {}", index, names[area]),
                      buffers.bytes[area] * (area == detail::Area::stage ? slots : 1)});
    }
  }
  void scratch(std::int64_t start, std::int64_t end) { list.push_back({"scratch", end - start}); }
};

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
  const std::int64_t rows = detail::ceil_div(cells, columns);
  const double width = chart_width / static_cast<double>(columns);
  const double height = std::clamp(160.0 / static_cast<double>(rows), 12.0, 36.0);
  std::string shapes;
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    const std::int64_t row = cell / columns;
    const std::int64_t column = cell % columns;
    const std::int64_t tile = wrapped ? sampled(cell, cells, plan.fused_product)
                                      : sampled(row, rows, all_rows) * plan.ub_outer +
                                            sampled(column, columns, plan.ub_outer);
    const std::int64_t core = core_of(plan, tile);
    const double x = width * static_cast<double>(column);
    const double y = height * static_cast<double>(row);
    shapes += box(x, y, width, height, colour(core), fmt::format("tile {}, core {}", tile, core));
    if (width >= 15 && plan.block_num <= 100) {
      shapes += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x + width / 2,
                            y + height / 2 + 3, core);
    }
  }
  return fmt::format(
      "<p>{} tiles of {} elements, {}.{}</p>{}", plan.fused_product, detail::tile_elems(plan),
      wrapped ? "in the output's order"
              : fmt::format("{} outer indices down by {} pieces across", all_rows, plan.ub_outer),
      cells < plan.fused_product ? fmt::format(" An even sample of {} is shown.", cells) : "",
      svg(height * static_cast<double>(rows), "Tiles coloured by core", shapes));
}

std::string core_loads(const Plan& plan) {
  std::vector<Plan> plans;
  std::int64_t tallest = 1;
  std::string html;
  for (const brctile::Policy policy : {brctile::Policy::reference, brctile::Policy::balanced}) {
    if (const brctile::Result<Plan> other = detail::replan(plan, policy)) {
      plans.push_back(*other);
      tallest = std::max(tallest, load_of_core(*other, 0));
    } else {
      html += fmt::format("<p><b>{}</b>: {}</p>", policy, other.error());
    }
  }
  for (const Plan& each : plans) {
    html += load_bars(each, tallest, each.options.policy == plan.options.policy);
  }
  return html;
}

std::string ub_layout(const Plan& plan) {
  Stretches stretches;
  const std::int64_t used = detail::lay_out(plan, stretches);
  stretches.list.push_back({"reserved by the caller", plan.options.extra_size});
  const std::int64_t total = std::max(plan.soc.ub_bytes, used + plan.options.extra_size);
  constexpr double height = 30;
  std::string shapes = box(0, 0, chart_width, height, "#eef1f5", "free");
  std::string legend;
  double x = 0;
  std::int64_t shown = 0;
  for (const Stretch& stretch : stretches.list) {
    if (stretch.bytes != 0) {
      const double width =
          chart_width * static_cast<double>(stretch.bytes) / static_cast<double>(total);
      const std::string fill = colour(shown++);
      shapes += box(x, 0, width, height, fill, stretch.name);
      legend += fmt::format(R"(<li><i style="background:{}"></i>{}: {}&nbsp;B</li>)", fill,
                            stretch.name, stretch.bytes);
      x += width;
    }
  }
  return fmt::format(
      "<p>brctile's kernel needs {} of {} B.{}</p>{}<ul>{}</ul>", used, plan.soc.ub_bytes,
      used > detail::kernel_budget(plan) ? " This buffer_num leaves it no room." : "",
      svg(height, "The buffers in UB", shapes), legend);
}

}  // namespace cli
