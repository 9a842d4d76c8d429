// The tables of CANN's operator test kit, ttk_*.csv, whose cells are Python tuples.

#include <fmt/format.h>

#include <algorithm>

#include "../text.hpp"
#include "../values.hpp"
#include "tool_table.hpp"

namespace cli {
namespace {

/// The outermost items of a tuple or a list, without their quotes. A bare word is one item.
std::vector<std::string> items_of(const std::string& cell) {
  const std::string text = plain(cell);
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : text) {
    const bool opens = c == '(' || c == '[';
    const bool closes = c == ')' || c == ']';
    depth -= closes ? 1 : 0;
    if (depth < 0 || (depth == 0 && c == ',')) {
      throw BadInput(quote(cell) + " is not one tuple");
    }
    if (c == ',' && depth == 1) {
      items.emplace_back();
    } else if (c != '\'' && c != '"' && (depth > 0 || (!opens && !closes))) {
      items.back() += c;
    }
    depth += opens ? 1 : 0;
  }
  if (depth != 0) {
    throw BadInput(quote(cell) + " lacks a closing bracket");
  }
  for (std::string& item : items) {
    item = std::string(trim(item));
  }
  items.resize(items.size() - (items.back().empty() ? 1 : 0));
  return items;
}

/// The shapes in a cell. A tuple of numbers is one shape.
std::vector<std::string> shapes_in(const std::string& cell) {
  std::vector<std::string> items = items_of(cell);
  const bool bare = !items.empty() && items[0].find_first_of("-0123456789") == 0;
  return bare ? std::vector<std::string>{plain(cell)} : items;
}

Labels labels(const Cells& cells) {
  return {cells("testcase_name"), std::string(trim(cells("op_name")))};
}

Launch launch(const Cells& cells) {
  const std::vector<std::string> shapes = shapes_in(cells("input_shapes"));
  const std::vector<std::string> dtypes = items_of(cells("input_dtypes"));
  if (dtypes.size() != 1 && dtypes.size() != shapes.size()) {
    throw BadInput(fmt::format("{} input shapes, but {} types", shapes.size(), dtypes.size()));
  }
  Launch read;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i] != "none") {
      read.inputs.push_back(parse_shape(shapes[i]));
      read.in_dtypes.push_back(parse_dtype(dtypes[dtypes.size() == 1 ? 0 : i]));
    }
  }
  for (const std::string& dtype : items_of(cells("output_dtypes"))) {
    if (dtype != "none") {
      read.out_dtypes.push_back(parse_dtype(dtype));
    }
  }
  std::vector<std::string> outputs = shapes_in(cells("output_shapes"));
  outputs.erase(std::remove(outputs.begin(), outputs.end(), "none"), outputs.end());
  if (!outputs.empty() && outputs[0] != "elewise") {
    read.output = parse_shape(outputs[0]);
  }
  if (read.out_dtypes.size() == 1 && outputs.size() > 1) {
    read.out_dtypes.resize(outputs.size(), read.out_dtypes[0]);
  }
  return read;
}

}  // namespace

const ToolFormat& operator_test_format() {
  static const ToolFormat format{{"input_shapes", "input_dtypes"}, false, labels, launch};
  return format;
}

}  // namespace cli
