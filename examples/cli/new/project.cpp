#include "project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <brctile/formula/types.hpp>
#include <brctile/problem.hpp>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <map>

#include "../text.hpp"
#include "../values.hpp"
#include "names.hpp"

namespace cli {
namespace {

/// One item of a list, written as `name:word:word=value`.
struct Declaration {
  std::string name;
  std::vector<std::string> words;
  bool has_value = false;
  std::string value;
};

std::vector<Declaration> declarations_in(const std::string& list) {
  std::vector<Declaration> all;
  for (const std::string_view item : split(list, ',')) {
    const std::size_t equals = item.find('=');
    const std::vector<std::string_view> words = split(item.substr(0, equals), ':');
    Declaration& declared = all.emplace_back();
    declared.name = trim(words[0]);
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

void add_tensors(std::vector<Tensor>& tensors, const std::string& list, Tensor::Kind plain_kind) {
  for (const Declaration& declared : declarations_in(list)) {
    if (declared.has_value) {
      throw BadInput(quote(declared.name) + " is a tensor, so it takes no value");
    }
    Tensor tensor{declared.name, plain_kind};
    for (const std::string& word : declared.words) {
      const bool cuts = word == "halves" || word == "pairs";
      if (cuts ? tensor.kind != Tensor::whole : tensor.own_type != brctile::DType::none) {
        throw BadInput(fmt::format("{} cannot also be {}", quote(declared.name), quote(word)));
      }
      if (cuts) {
        tensor.kind = word == "halves" ? Tensor::halves : Tensor::pairs;
      } else if (const std::string cut = closest(word, {"halves", "pairs"});
                 !cut.empty() && word != "half") {
        throw BadInput(fmt::format("unknown word {}; did you mean {}?", quote(word), cut));
      } else {
        tensor.own_type = parse_formula_dtype(word);
      }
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

/// CANN writes names in capitals for macros, and without underscores for an aclnn function. There
/// it also calls a single output `out`, and adds `Out` to the name of each of several.
void require_distinct_names(const Project& project) {
  std::map<std::string, std::string> owners;
  const auto claim = [&](std::string name, const std::string& owner) {
    name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
    if (const auto claimed = owners.emplace(plain(name), owner); !claimed.second) {
      throw BadInput(fmt::format("{} and {} would get the same name in the generated code",
                                 claimed.first->second, owner));
    }
  };
  for (const std::vector<Tensor>* tensors : {&project.inputs, &project.outputs}) {
    for (const Tensor& tensor : *tensors) {
      const std::string owner =
          (tensors == &project.inputs ? "the input " : "the output ") + quote(tensor.name);
      claim(tensor.name, owner);
      if (tensors == &project.inputs && tensor.parts() == 2) {
        claim(tensor.part_name(0), "a part of " + owner);
        claim(tensor.part_name(1), "a part of " + owner);
      }
      const std::string in_aclnn = project.outputs.size() == 1 ? "out" : tensor.name + "out";
      if (tensors == &project.outputs && in_aclnn != tensor.name) {
        claim(in_aclnn, "CANN's parameter for " + owner);
      }
    }
  }
  for (const Index& index : project.indices) {
    claim(index.name, "the index " + quote(index.name));
  }
  for (const Attribute& attribute : project.attributes) {
    claim(attribute.name, "the attribute " + quote(attribute.name));
  }
}

void require_complete(const Project& project) {
  const auto any_input = [&](auto test) {
    return std::any_of(project.inputs.begin(), project.inputs.end(), test);
  };
  if (!any_input([](const Tensor& input) { return input.kind != Tensor::scalar; })) {
    throw BadInput("new needs --inputs, as in: --inputs x,bias");
  }
  if (!any_input([](const Tensor& input) { return input.own_type == brctile::DType::none; })) {
    throw BadInput("every input has a type of its own; let one take its type from --dtypes");
  }
  if (trim(project.formula).empty()) {
    throw BadInput("new needs --formula, as in: --formula 'x + bias'");
  }
  if (project.folder.empty()) {
    throw BadInput("--out is empty");
  }
  for (const Tensor& output : project.outputs) {
    if (output.parts() == 2 && project.outputs.size() > 1) {
      throw BadInput(quote(output.name) + " has parts, so it must be the only output");
    }
  }
}

}  // namespace

const std::vector<ProjectOption>& project_options() {
  using Text = const std::string&;
  static const std::vector<ProjectOption> options = {
      {"inputs", "the tensors, as in x,gate or mask:bool or x:halves or x:pairs",
       [](Project& project, Text list) { add_tensors(project.inputs, list, Tensor::whole); }},
      {"scalars", "inputs of one element, as in scale or scale:float32",
       [](Project& project, Text list) { add_tensors(project.inputs, list, Tensor::scalar); }},
      {"indices", "positions on an axis, as in row=-2,column=-1", add_indices},
      {"attributes", "numbers, with or without a default, as in alpha=1.5,diagonal:int,causal:bool",
       add_attributes},
      {"outputs", "written like the inputs; default: out",
       [](Project& project, Text list) { add_tensors(project.outputs, list, Tensor::whole); }},
      {"formula", "an expression for each output or part, separated by commas",
       [](Project& project, Text text) {
         project.formula += (project.formula.empty() ? "" : ", ") + text;
       }},
      {"dtypes", "the types to build; default: float16,float32", add_dtypes},
      {"soc", "dav_2201 or dav_3510, to build for only one; default: both",
       [](Project& project, Text text) { project.archs.insert(parse_soc(plain(text)).arch); }},
      {"layout", "operator (default) for CANN's framework, or direct for a launch with <<<",
       [](Project& project, Text text) {
         project.layout = plain(text);
         parse_choice(project.layout, {"operator", "direct"});
       }},
      {"out", "a new or empty folder; default: NAME",
       [](Project& project, Text text) { project.folder = text; }}};
  return options;
}

Project describe_project(const std::string& name,
                         const std::vector<std::pair<std::string, std::string>>& options) {
  require_operator_name(name);
  Project project;
  project.name = project.folder = name;
  // In the table's order, so that the scalars follow the other inputs however the flags stand.
  for (const ProjectOption& option : project_options()) {
    for (const auto& given : options) {
      try {
        if (given.first == option.name) {
          option.apply(project, given.second);
        }
      } catch (const BadInput& bad) {
        throw BadInput(fmt::format("--{}: {}", option.name, bad.what()));
      }
    }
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
  require_complete(project);
  require_distinct_names(project);
  return project;
}

}  // namespace cli
