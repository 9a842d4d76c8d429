// The tables of CANN's operator test kit, ttk_*.csv, whose cells are Python tuples.

#include <fmt/format.h>

#include <algorithm>
#include <brctile/brctile.hpp>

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
  if (items.back().empty()) {
    items.pop_back();
  }
  return items;
}

/// The shapes in a cell. A tuple of numbers is one shape.
std::vector<std::string> shapes_in(const std::string& cell) {
  std::vector<std::string> items = items_of(cell);
  const bool bare = !items.empty() && items[0].find_first_of("-0123456789") == 0;
  return bare ? std::vector<std::string>{plain(cell)} : items;
}

/// A list of one entry speaks for all tensors.
std::string entry_for(const std::vector<std::string>& entries, std::size_t tensor) {
  return entries.size() == 1 ? entries[0] : tensor < entries.size() ? entries[tensor] : "none";
}

std::vector<std::string> dtypes_for(const std::vector<std::string>& shapes,
                                    const std::string& cell) {
  std::vector<std::string> dtypes = items_of(cell);
  if (dtypes.size() != 1 && dtypes.size() != shapes.size()) {
    throw BadInput(fmt::format("{} input shapes, but {} types", shapes.size(), dtypes.size()));
  }
  return dtypes;
}

/// The first format in a tuple. Formats are only a hint, so a garbled cell is no error.
std::string first_format(const std::string& cell) {
  const std::string text = plain(cell);
  const std::size_t start = std::min(text.find_first_not_of("([ '\""), text.size());
  return text.substr(start, text.find_first_of(")], '\"", start) - start);
}

Labels kernel_labels(const Cells& cells) {
  return {cells("testcase_name"), std::string(trim(cells("op_name")))};
}

Launch kernel_launch(const Cells& cells) {
  const std::vector<std::string> shapes = shapes_in(cells("input_shapes"));
  const std::vector<std::string> dtypes = dtypes_for(shapes, cells("input_dtypes"));
  Launch read;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i] != "none") {
      read.inputs.push_back(parse_shape(shapes[i]));
      read.in_dtypes.push_back(parse_dtype(entry_for(dtypes, i)));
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
  read.format = first_format(cells("input_formats"));
  read.attributes = plain(cells("attributes"));
  return read;
}

/// An older table has the same cells under other headings. Its `stc` columns have the static shapes
/// of a run, and its `dyn` columns those that the kernel is compiled for.
Launch older_kernel_launch(const Cells& cells) {
  return kernel_launch([&](std::string_view heading) {
    if (heading == "attributes") {
      return cells("other_compilation_params") + cells("other_runtime_params");
    }
    if (heading == "input_shapes" || heading == "output_shapes") {
      return cells(heading == "input_shapes" ? "stc_inputs" : "stc_outputs");
    }
    const std::string name(heading);
    for (const char* prefix : {"stc_", "dyn_"}) {
      if (!plain(cells(prefix + name)).empty()) {
        return cells(prefix + name);
      }
    }
    return cells(name);
  });
}

Labels api_labels(const Cells& cells) {
  return {cells("testcase_name"), std::string(trim(cells("api_name")))};
}

/// Whether a tuple of indices names a tensor. A negative index counts from the last of `count`.
bool lists(const std::string& indices, std::size_t tensor, std::size_t count) {
  const std::vector<std::string> items = items_of(indices);
  return std::count(items.begin(), items.end(), std::to_string(tensor)) != 0 ||
         std::count(items.begin(), items.end(), "-" + std::to_string(count - tensor)) != 0;
}

/// A table for an aclnn or PyTorch call lists all tensors together, and says which are outputs.
Launch api_launch(const Cells& cells) {
  const std::vector<std::string> shapes = shapes_in(cells("tensor_view_shapes"));
  const std::vector<std::string> dtypes = dtypes_for(shapes, cells("tensor_dtypes"));
  const std::vector<std::string> views = shapes_in(cells("tensor_view_strides"));
  const bool first_is_in_place = starts_with(plain(cells("api_name")), "aclnninplace");
  Launch read;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i] == "none") {
      continue;
    }
    const brctile::Shape shape = parse_shape(shapes[i]);
    const brctile::DType dtype = parse_dtype(entry_for(dtypes, i));
    const brctile::Shape strides =
        i < views.size() && views[i] != "none" ? parse_shape(views[i]) : brctile::Shape{};
    const bool in_place =
        (i == 0 && first_is_in_place) || lists(cells("output_inplace_indexes"), i, shapes.size());
    const bool is_output = in_place || lists(cells("output_tensor_indexes"), i, shapes.size());
    if (is_output) {
      read.output = read.output.value_or(shape);
      read.out_dtypes.push_back(dtype);
      read.out_strides.push_back(strides);
    }
    if (in_place || !is_output) {
      read.inputs.push_back(shape);
      read.in_dtypes.push_back(dtype);
      read.in_strides.push_back(strides);
    }
  }
  read.format = first_format(cells("tensor_formats"));
  read.attributes = plain(cells("attributes"));
  return read;
}

}  // namespace

const ToolFormat& kernel_test_format() {
  static const ToolFormat format{
      {"input_shapes", "input_dtypes"}, false, kernel_labels, kernel_launch};
  return format;
}

const ToolFormat& older_kernel_test_format() {
  static const ToolFormat format{
      {"stc_inputs", "op_name"}, false, kernel_labels, older_kernel_launch};
  return format;
}

const ToolFormat& api_test_format() {
  static const ToolFormat format{
      {"tensor_view_shapes", "tensor_dtypes"}, false, api_labels, api_launch};
  return format;
}

}  // namespace cli
