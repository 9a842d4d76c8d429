#include "request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "text.hpp"
#include "values.hpp"

namespace cli {
namespace {

using brctile::DType;
using brctile::Shape;
using Text = std::string_view;

/// Far above any limit of the planner, which words the error better; this one bounds memory.
constexpr std::size_t longest_list = 256;

template <class Parse>
auto parse_list(Text text, Parse parse) {
  const std::vector<Text> parts = split(text, ';');
  if (parts.size() > longest_list) {
    throw BadInput(
        fmt::format("{} entries; expected at most {}", parts.size(), brctile::max_inputs));
  }
  std::vector<decltype(parse(text))> values;
  values.reserve(parts.size());
  for (const Text part : parts) {
    values.push_back(parse(part));
  }
  return values;
}

/// A type has no comma in it, so commas may separate types too.
std::vector<DType> parse_dtypes(Text text, bool dash_is_none = false) {
  std::string list(text);
  std::replace(list.begin(), list.end(), ',', ';');
  return parse_list(list, [=](Text part) {
    return dash_is_none && part == "-" ? DType::none : parse_dtype(part);
  });
}

Shape parse_strides(Text text) { return text == "-" ? Shape{} : parse_shape(text); }

int parse_axis(Text text) {
  const std::int64_t axis = text == "-" ? -1 : parse_integer(text);
  if (text != "-" && (axis < 0 || axis > brctile::max_rank)) {
    throw BadInput(fmt::format("{} is not an axis; expected 0 to {}, or - to align the last axes",
                               axis, brctile::max_rank));
  }
  return static_cast<int>(axis);
}

/// The library reads 0 as "derive", which a table says with an empty cell.
std::int64_t parse_positive(Text text) {
  const std::int64_t value = parse_integer(text);
  if (value < 1) {
    throw BadInput(fmt::format("{} is not positive; leave it out to have it derived", value));
  }
  return value;
}

template <class T>
const T& entry_for(const std::vector<T>& list, std::size_t input, std::size_t inputs,
                   const char* name) {
  if (list.size() != 1 && list.size() != inputs) {
    throw BadInput(fmt::format("{}: {} entries for {} inputs; expected one for all, or one each",
                               name, list.size(), inputs));
  }
  return list[list.size() == 1 ? 0 : input];
}

/// Empty if all tensors are dense. `side` is "in" or "out".
std::vector<Shape> strides_for(const std::vector<Shape>& list, std::size_t tensors,
                               const char* side) {
  if (list.empty() || (list.size() == 1 && list[0].empty())) {
    return {};
  }
  if (list.size() != tensors) {
    throw BadInput(fmt::format("{0}_strides: {1} entries for {2} {0}puts; write - for a dense one",
                               side, list.size(), tensors));
  }
  return list;
}

}  // namespace

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> settings = {
      {"inputs", nullptr, [](Settings& s, Text t) { s.inputs = parse_list(t, parse_shape); }},
      {"in_dtypes", "one type for all inputs or one each (also --dtype); default float32",
       [](Settings& s, Text t) { s.in_dtypes = parse_dtypes(t); }},
      {"in_strides", "element strides of each input, - for a dense one, as in '16x1;-'",
       [](Settings& s, Text t) { s.in_strides = parse_list(t, parse_strides); }},
      {"output", "the output's shape; default: inferred",
       [](Settings& s, Text t) { s.output = parse_shape(t); }},
      {"out_dtype", "the type of each output; default: one, of the first input's type",
       [](Settings& s, Text t) { s.out_dtypes = parse_dtypes(t); }},
      {"out_strides", "element strides of each output, - for a dense one",
       [](Settings& s, Text t) { s.out_strides = parse_list(t, parse_strides); }},
      {"temporaries", "the type of each tile-sized temporary",
       [](Settings& s, Text t) { s.temporaries = parse_dtypes(t); }},
      {"intermediates", "for each input, the type computed from it before broadcast, or -",
       [](Settings& s, Text t) { s.intermediates = parse_dtypes(t, true); }},
      {"first_axes", "for each input, the output axis on which it starts, or -",
       [](Settings& s, Text t) { s.first_axes = parse_list(t, parse_axis); }},
      {"whole_rows", "0 (default), or 1 for tiles of whole rows, as a reduction needs",
       [](Settings& s, Text t) { s.whole_rows = parse_switch(t); }},
      {"soc", "dav_2201 (default), dav_3510, or a chip from 'brctile socs'",
       [](Settings& s, Text t) { s.soc = parse_soc(t); }},
      {"ub_size", "UB bytes, instead of the preset's",
       [](Settings& s, Text t) { s.ub_size = parse_integer(t); }},
      {"core_num", "vector cores, instead of the preset's",
       [](Settings& s, Text t) { s.core_num = parse_integer(t); }},
      {"l2_size", "L2 bytes, instead of the preset's; 0 if unknown",
       [](Settings& s, Text t) { s.l2_size = parse_integer(t); }},
      {"l2_bypass", "auto (default), off or on",
       [](Settings& s, Text t) {
         s.options.l2_bypass =
             static_cast<brctile::L2Bypass>(parse_choice(t, {"auto", "off", "on"}));
       }},
      {"policy", "reference (default) or balanced",
       [](Settings& s, Text t) {
         s.options.policy =
             static_cast<brctile::Policy>(parse_choice(t, {"reference", "balanced"}));
       }},
      {"force", "auto (default), ub or nddma",
       [](Settings& s, Text t) {
         s.options.force = static_cast<brctile::Force>(parse_choice(t, {"auto", "ub", "nddma"}));
       }},
      {"buffer_num", "live tile buffers; default: derived",
       [](Settings& s, Text t) { s.options.buffer_num = parse_positive(t); }},
      {"extra_size", "UB bytes to leave alone; default 0",
       [](Settings& s, Text t) { s.options.extra_size = parse_integer(t); }},
      {"max_dtype_bits", "the widest type in the computation; default: derived",
       [](Settings& s, Text t) { s.options.max_dtype_bits = parse_positive(t); }},
      {"min_dtype_bits", "the narrowest; default: derived",
       [](Settings& s, Text t) { s.options.min_dtype_bits = parse_positive(t); }},
      {"prefer_multi_core", "0 (default) or 1",
       [](Settings& s, Text t) { s.options.prefer_multi_core = parse_switch(t); }},
      {"one_dim_align", "128 (default) or 512",
       [](Settings& s, Text t) { s.options.one_dim_align = parse_integer(t); }},
      {"row_align", "bytes that your kernel pads each row to; needs buffer_num; default 0",
       [](Settings& s, Text t) { s.options.row_align = parse_integer(t); }},
      {"tile_cost_bytes", "a tile's fixed cost in a core's work; default 1536",
       [](Settings& s, Text t) { s.options.tile_cost_bytes = parse_integer(t); }},
  };
  return settings;
}

const Setting* find_setting(std::string_view name) {
  if (name == "dtype" || name == "data_type") {
    name = "in_dtypes";
  }
  for (const Setting& setting : all_settings()) {
    if (name == setting.name) {
      return &setting;
    }
  }
  return nullptr;
}

std::vector<std::string> setting_names() {
  std::vector<std::string> names = {"dtype", "data_type"};
  for (const Setting& setting : all_settings()) {
    names.emplace_back(setting.name);
  }
  return names;
}

std::string guessed_setting(const std::string& name) {
  static const std::pair<const char*, std::vector<std::string>> guesses[] = {
      {"core_num", {"cores", "num_cores"}},
      {"soc", {"chip", "soc_version"}},
      {"in_dtypes",
       {"input_dtype", "input_dtypes", "input_type", "input_types", "input_data_type",
        "input_data_types"}},
      {"out_dtype",
       {"output_dtype", "output_dtypes", "output_type", "output_types", "output_data_type",
        "output_data_types"}},
      {"in_strides", {"input_strides"}},
      {"out_strides", {"output_strides"}}};
  for (const auto& guess : guesses) {
    if (std::count(guess.second.begin(), guess.second.end(), name) != 0) {
      return guess.first;
    }
  }
  return name;
}

void Setting::apply(Settings& settings, std::string_view text) const {
  try {
    read(settings, plain(text));
  } catch (const BadInput& bad) {
    throw BadInput(fmt::format("{}: {}", name, bad.what()));
  }
}

Request Settings::request() const {
  if (inputs.empty()) {
    throw BadInput("inputs: no shape is given");
  }
  const std::vector<Shape> strides = strides_for(in_strides, inputs.size(), "in");
  Request made;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    made.problem.inputs.push_back({inputs[i], entry_for(in_dtypes, i, inputs.size(), "in_dtypes"),
                                   strides.empty() ? Shape{} : strides[i],
                                   entry_for(intermediates, i, inputs.size(), "intermediates"),
                                   false, entry_for(first_axes, i, inputs.size(), "first_axes")});
  }
  for (const DType dtype : out_dtypes) {
    made.problem.outputs.push_back(dtype);
  }
  for (const Shape& each :
       strides_for(out_strides, std::max<std::size_t>(out_dtypes.size(), 1), "out")) {
    made.problem.output_strides.push_back(each);
  }
  for (const DType dtype : temporaries) {
    made.problem.temporaries.push_back(dtype);
  }
  if (output) {
    made.problem.output_shape = *output;
  }
  made.problem.any_order = true;
  made.problem.whole_rows = whole_rows;
  made.soc = soc;
  made.soc.ub_bytes = ub_size.value_or(soc.ub_bytes);
  made.soc.cores = core_num.value_or(soc.cores);
  made.soc.l2_bytes = l2_size.value_or(soc.l2_bytes);
  made.options = options;
  made.with_formula = with_formula;
  return made;
}

}  // namespace cli
