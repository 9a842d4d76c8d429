// The profiler's kernel_details.csv and op_summary*.csv.

#include <fmt/format.h>

#include <algorithm>
#include <brctile/brctile.hpp>
#include <cmath>
#include <cstdlib>

#include "../text.hpp"
#include "../values.hpp"
#include "tool_table.hpp"

namespace cli {
namespace {

/// The first of these cells that has a value. Versions of the profiler name the columns
/// differently.
std::string first_of(const Cells& cells, std::initializer_list<std::string_view> headings) {
  for (const std::string_view heading : headings) {
    const std::string cell = cells(heading);
    if (!plain(cell).empty() && plain(cell) != "n/a") {
      return std::string(trim(cell));
    }
  }
  return "";
}

/// The profiler puts a second pair of quotes around shapes.
std::vector<std::string> entries_of(const Cells& cells, const char* heading) {
  std::string list = plain(cells(heading));
  list.erase(std::remove(list.begin(), list.end(), '"'), list.end());
  if (list == "n/a") {
    return {};
  }
  const std::vector<std::string_view> entries = split(list, ';');
  return {entries.begin(), entries.end()};
}

/// Commas always part axes here, so the brackets tell `parse_shape` that 1,512 is not one number.
brctile::Shape shape_of(const std::string& entry) { return parse_shape("[" + entry + "]"); }

bool is_absent(const std::string& dtype) { return dtype == "dt_undefined" || dtype == "undefined"; }

/// -1 for a shape that the planner will refuse.
std::int64_t elems_of(const brctile::Shape& shape) {
  const auto collapsed = brctile::collapse(brctile::Problem{{{shape}}});
  return collapsed.ok() ? collapsed->elems : -1;
}

/// The profiler may record some tensors of a dense operator flat, and others with their axes.
void restore_axes(std::vector<brctile::Shape>& inputs, brctile::Shape& output) {
  const auto is_flat_form = [](const brctile::Shape& flat, const brctile::Shape& shape) {
    return flat.size() == 1 && flat[0] > 0 && flat[0] == elems_of(shape);
  };
  for (const brctile::Shape& input : inputs) {
    if (input.size() > 1 && is_flat_form(output, input)) {
      output = input;
    }
  }
  for (brctile::Shape& input : inputs) {
    if (is_flat_form(input, output)) {
      input = output;
    }
  }
}

Labels labels(const Cells& cells) {
  return {first_of(cells, {"name", "op_name"}), first_of(cells, {"type", "op_type"}),
          first_of(cells, {"block_dim", "block_num"}),
          first_of(cells, {"duration(us)", "task_duration(us)"})};
}

Launch launch(const Cells& cells) {
  const std::vector<std::string> shapes = entries_of(cells, "input_shapes");
  const std::vector<std::string> dtypes = entries_of(cells, "input_data_types");
  if (shapes.empty() || dtypes.empty() || dtypes[0].empty()) {
    throw BadInput(
        fmt::format("the profiler recorded no input shapes or types; {}", how_to_record_shapes));
  }
  if (shapes.size() != dtypes.size()) {
    throw BadInput(fmt::format("{} input shapes, but {} types", shapes.size(), dtypes.size()));
  }
  Launch read;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (!is_absent(dtypes[i])) {
      read.inputs.push_back(shape_of(shapes[i]));
      read.in_dtypes.push_back(parse_dtype(dtypes[i]));
    }
  }
  for (const std::string& dtype : entries_of(cells, "output_data_types")) {
    if (!dtype.empty() && !is_absent(dtype)) {
      read.out_dtypes.push_back(parse_dtype(dtype));
    }
  }
  // An empty entry is a scalar or is unknown, and either way the inputs decide.
  const std::vector<std::string> outputs = entries_of(cells, "output_shapes");
  if (!outputs.empty() && !outputs[0].empty()) {
    read.output = shape_of(outputs[0]);
    restore_axes(read.inputs, *read.output);
  }
  const std::vector<std::string> formats = entries_of(cells, "input_formats");
  read.format = formats.empty() ? "" : formats[0];
  return read;
}

}  // namespace

double Labels::microseconds() const {
  const std::string text = plain(measured_us);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0' && std::isfinite(value) ? value : -1;
}

const ToolFormat& profiler_format() {
  static const ToolFormat format{{"input_shapes", "input_data_types"}, true, labels, launch};
  return format;
}

}  // namespace cli
