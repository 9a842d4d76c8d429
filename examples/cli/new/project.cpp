#include "project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <brctile/formula/types.hpp>
#include <brctile/problem.hpp>
#include <cerrno>
#include <cmath>
#include <cstdlib>

#include "../text.hpp"
#include "../values.hpp"
#include "names.hpp"
#include "project_rules.hpp"
#include "settings_file.hpp"

namespace cli {
namespace {

/// One item of a list, written as `name[index]:word:word=value`.
struct Declaration {
  std::string name;
  std::string index;
  std::vector<std::string> words;
  bool has_value = false;
  std::string value;
};

std::vector<Declaration> declarations_in(const std::string& list, bool takes_index = false) {
  std::vector<Declaration> all;
  for (const std::string_view item : split(list, ',')) {
    const std::size_t equals = item.find('=');
    const std::vector<std::string_view> words = split(item.substr(0, equals), ':');
    Declaration& declared = all.emplace_back();
    declared.name = trim(words[0]);
    if (const std::size_t open = declared.name.find('[');
        takes_index && open != declared.name.npos && declared.name.back() == ']') {
      declared.index = declared.name.substr(open + 1, declared.name.size() - open - 2);
      declared.name.erase(open);
      require_parameter_name(declared.index);
    }
    require_parameter_name(declared.name);
    std::transform(words.begin() + 1, words.end(), std::back_inserter(declared.words), plain);
    declared.has_value = equals != item.npos;
    declared.value = declared.has_value ? plain(item.substr(equals + 1)) : "";
  }
  return all;
}

brctile::DType parse_formula_dtype(const std::string& text) {
  namespace formula = brctile::detail::formula;
  const brctile::DType dtype = parse_dtype(text);
  if (formula::type_for(dtype).kind == formula::Kind::other) {
    throw BadInput(fmt::format("a formula cannot take {}", name_of(dtype)));
  }
  return dtype;
}

void apply_word(Tensor& tensor, const std::string& word, bool is_output) {
  const bool cuts = word == "halves" || word == "pairs";
  const bool has_role = word == "table" || word == "index";
  const bool is_taken = cuts       ? tensor.kind != Tensor::whole || tensor.is_index
                        : has_role ? tensor.kind == Tensor::scalar || tensor.is_table ||
                                         tensor.is_index || (word == "index" && tensor.parts() == 2)
                                   : tensor.own_type != brctile::DType::none;
  if (has_role && is_output) {
    throw BadInput(
        fmt::format("write an output that is a table with its index, as in {}[slot]", tensor.name));
  }
  if (is_taken) {
    throw BadInput(fmt::format("{} cannot also be {}", quote(tensor.name), quote(word)));
  }
  if (cuts) {
    tensor.kind = word == "halves" ? Tensor::halves : Tensor::pairs;
  } else if (has_role) {
    (word == "table" ? tensor.is_table : tensor.is_index) = true;
  } else if (const std::string meant = closest(word, {"halves", "pairs", "table", "index"});
             !meant.empty() && word != "half" && !starts_with(word, "int")) {
    throw BadInput(fmt::format("unknown word {}; did you mean {}?", quote(word), meant));
  } else {
    tensor.own_type = parse_formula_dtype(word);
  }
}

void add_tensors(std::vector<Tensor>& tensors, const std::string& list, Tensor::Kind plain_kind,
                 bool are_outputs = false) {
  for (const Declaration& declared : declarations_in(list, are_outputs)) {
    if (declared.has_value) {
      throw BadInput(quote(declared.name) + " is a tensor, so it takes no value");
    }
    Tensor tensor{declared.name, plain_kind};
    tensor.index = declared.index;
    tensor.is_table = !declared.index.empty();
    for (const std::string& word : declared.words) {
      apply_word(tensor, word, are_outputs);
    }
    if (tensor.is_index && tensor.own_type != brctile::DType::int32) {
      if (tensor.own_type != brctile::DType::none && tensor.own_type != brctile::DType::int64) {
        throw BadInput(fmt::format("the index {} has the type {}; expected int32 or int64",
                                   quote(tensor.name), name_of(tensor.own_type)));
      }
      tensor.own_type = brctile::DType::int64;
    }
    tensors.push_back(tensor);
  }
}

void add_indices(Project& project, const std::string& list) {
  for (const Declaration& declared : declarations_in(list)) {
    if (!declared.has_value || !declared.words.empty()) {
      throw BadInput(fmt::format("write an index with its axis, as in {}=-1", declared.name));
    }
    const std::int64_t axis = parse_integer(declared.value);
    if (axis < -brctile::max_rank || axis >= brctile::max_rank) {
      throw BadInput(fmt::format("{} has the axis {}; expected {} to {}", quote(declared.name),
                                 axis, -brctile::max_rank, brctile::max_rank - 1));
    }
    project.indices.push_back({declared.name, static_cast<int>(axis)});
  }
}

std::string float_literal(const std::string& text) {
  char* end = nullptr;
  errno = 0;
  const float number = std::strtof(text.c_str(), &end);
  if (text.empty() || end != text.data() + text.size() || !std::isfinite(number)) {
    throw BadInput(quote(text) + " is not a finite float");
  }
  if (errno == ERANGE && std::fpclassify(number) == FP_ZERO) {
    throw BadInput(quote(text) + " is too small for a float, which would make it 0");
  }
  const std::string digits = fmt::format("{}", number);
  return digits + (digits.find_first_of(".e") == digits.npos ? ".0F" : "F");
}

std::string literal_of(const std::string& type, const std::string& text) {
  if (type == "bool") {
    return parse_switch(text) ? "true" : "false";
  }
  return type == "int" ? std::to_string(parse_integer(text)) : float_literal(text);
}

void add_attributes(Project& project, const std::string& list) {
  for (const Declaration& declared : declarations_in(list)) {
    require_attribute_name(declared.name);
    if (declared.words.size() > 1) {
      throw BadInput(quote(declared.name) + " has more than one type");
    }
    const std::string type = declared.words.empty() ? "float" : declared.words[0];
    parse_choice(type, {"float", "int", "bool"});
    const std::string literal = declared.has_value ? literal_of(type, declared.value) : "";
    project.attributes.push_back({declared.name, type != "float", literal, type == "bool"});
  }
}

void add_dtypes(Project& project, const std::string& list) {
  for (const std::string_view word : split(list, ',')) {
    const brctile::DType dtype = parse_formula_dtype(plain(word));
    if (std::count(project.dtypes.begin(), project.dtypes.end(), dtype) == 0) {
      project.dtypes.push_back(dtype);
    }
  }
}

void place_inputs(Project& project, const std::string& list) {
  for (const Declaration& declared : declarations_in(list)) {
    const int input = project.input_named(declared.name);
    if (!declared.has_value || !declared.words.empty() || input < 0) {
      throw BadInput("write the name of an input and its axis, as in bias=1");
    }
    Tensor& tensor = project.inputs[input];
    const std::int64_t axis = parse_integer(declared.value);
    if (tensor.is_table || tensor.kind == Tensor::scalar) {
      throw BadInput(quote(tensor.name) + " is a table or a scalar, so it has no first axis");
    }
    // The generated test needs an axis behind it.
    if (axis < 0 || axis > brctile::max_rank - 2) {
      throw BadInput(fmt::format("{} has the axis {}; expected 0 to {}", quote(tensor.name), axis,
                                 brctile::max_rank - 2));
    }
    tensor.first_axis = static_cast<int>(axis);
  }
}

/// An output that has the name of an input updates it, and takes its type and its parts.
void add_outputs(Project& project, const std::string& list) {
  const std::size_t first = project.outputs.size();
  add_tensors(project.outputs, list, Tensor::whole, true);
  for (std::size_t i = first; i < project.outputs.size(); ++i) {
    Tensor& output = project.outputs[i];
    output.updates = project.input_named(output.name);
    if (output.updates >= 0) {
      const Tensor& input = project.inputs[output.updates];
      if (output.kind == Tensor::whole && input.kind != Tensor::scalar) {
        output.kind = input.kind;
      }
      if (output.own_type == brctile::DType::none) {
        output.own_type = input.own_type;
      }
    }
  }
}

void add_expressions(Project& project, const std::string& text) {
  const std::string_view before = trim(project.formula);
  const bool goes_on = before.empty() || before.back() == ';';
  project.formula += (goes_on ? " " : ", ") + text;
}

/// Applies them in the table's order, so that the scalars follow the other inputs however the flags
/// stand.
void apply_options(Project& project, const GivenOptions& options) {
  for (const ProjectOption& option : project_options()) {
    for (const auto& given : options) {
      try {
        if (given.first == option.name) {
          option.apply(project, given.second);
        }
      } catch (const BadInput& bad) {
        throw BadInput(fmt::format("{}: {}", as_flag(option.name), bad.what()));
      }
    }
  }
}

/// Takes what all operators of a project share from the project in `folder`.
void join_existing(Project& project, const GivenOptions& options) {
  Project existing;
  const std::string path = project.folder + "/" + settings_file;
  try {
    apply_options(existing, read_settings(path));
    require_package_name(existing.package, existing.layout == "torch");
  } catch (const BadInput& bad) {
    throw BadInput(fmt::format("--into: {}: {}", printable(path), bad.what()));
  }
  for (const auto& given : options) {
    const bool differs = (given.first == "layout" && project.layout != existing.layout) ||
                         (given.first == "package" && project.package != existing.package);
    if (differs || given.first == "out") {
      throw BadInput(
          fmt::format("leave out --{}, because the project of --into has its own", given.first));
    }
  }
  project.layout = existing.layout;
  project.package = existing.package;
  if (project.archs.empty()) {
    project.archs = existing.archs;
  }
  // Only CANN's framework builds each operator for chips of its own.
  const bool is_narrower =
      project.layout == "operator" && std::includes(existing.archs.begin(), existing.archs.end(),
                                                    project.archs.begin(), project.archs.end());
  if (project.archs != existing.archs && !is_narrower) {
    throw BadInput("--soc: the project of --into is built for other chips");
  }
}

}  // namespace

const std::vector<ProjectOption>& project_options() {
  using Text = const std::string&;
  static const std::vector<ProjectOption> options = {
      {"inputs", "as in x,gate or mask:bool or x:halves or x:pairs or cache:table,position:index",
       [](Project& project, Text list) { add_tensors(project.inputs, list, Tensor::whole); }},
      {"scalars", "inputs of one element, as in scale or scale:float32",
       [](Project& project, Text list) { add_tensors(project.inputs, list, Tensor::scalar); }},
      {"first_axes", "the output axis on which an input starts, as in bias=1", place_inputs},
      {"indices", "positions on an axis, as in row=-2,column=-1", add_indices},
      {"attributes", "numbers, with or without a default, as in alpha=1.5,diagonal:int,causal:bool",
       add_attributes},
      {"outputs",
       "like the inputs; an input's name updates it, and cache[slot] is a table; default: out",
       add_outputs},
      {"formula", "an expression for each output or part, as in: s = x + y; s * s, s",
       add_expressions},
      {"dtypes", "the types to build; default: float16,float32", add_dtypes},
      {"soc", "dav_2201 or dav_3510, to build for only one; default: both",
       [](Project& project, Text text) { project.archs.insert(parse_soc(plain(text)).arch); }},
      {"layout",
       "operator (default) for CANN's framework, torch for PyTorch, or direct for a launch with "
       "<<<",
       [](Project& project, Text text) {
         project.layout = plain(text);
         parse_choice(project.layout, {"operator", "torch", "direct"});
       }},
      {"package", "the name of the project's package; default: NAME in snake case",
       [](Project& project, Text text) { project.package = text; }},
      {"out", "a new or empty folder; default: NAME",
       [](Project& project, Text text) { project.folder = text; }},
      {"into", "a project that new has written, to add the operator to",
       [](Project& project, Text text) {
         project.folder = text;
         project.exists = true;
       }}};
  return options;
}

Project describe_project(const std::string& name, const GivenOptions& options) {
  require_operator_name(name);
  Project project;
  project.name = project.folder = name;
  project.package = snake_case(name);
  apply_options(project, options);
  if (project.exists && !project.folder.empty()) {
    join_existing(project, options);
  }
  if (project.outputs.empty()) {
    project.outputs.push_back({"out"});
  }
  if (project.dtypes.empty()) {
    project.dtypes = {brctile::DType::float16, brctile::DType::float32};
  }
  if (project.archs.empty()) {
    project.archs = {brctile::Arch::dav_2201, brctile::Arch::dav_3510};
  }
  require_consistent(project);
  return project;
}

}  // namespace cli
