#include "project_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "../text.hpp"
#include "names.hpp"

namespace cli {
namespace {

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
      if (tensor.updates >= 0) {
        claim("updated " + tensor.name, owner);
        continue;
      }
      claim(tensor.name, owner);
      if (tensors == &project.inputs && tensor.parts() == 2) {
        claim(tensor.part_name(0), "a part of " + owner);
        claim(tensor.part_name(1), "a part of " + owner);
      }
      const std::string in_aclnn = project.outputs.size() == 1 ? "out" : tensor.name + "out";
      if (tensors == &project.outputs && in_aclnn != tensor.name && !tensor.is_table) {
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
    throw BadInput(project.exists ? "--into is empty" : "--out is empty");
  }
  for (const Tensor& output : project.outputs) {
    if ((output.parts() == 2 || output.is_table) && project.outputs.size() > 1) {
      throw BadInput(quote(output.name) + (output.is_table ? " is a table" : " has parts") +
                     ", so it must be the only output");
    }
  }
}

void require_sound_output(const Project& project, const Tensor& output) {
  if (const int index = project.input_named(output.index);
      output.is_table && (index < 0 || !project.inputs[index].is_index)) {
    throw BadInput(fmt::format("--outputs: {} is no index; declare it in --inputs, as {}:index",
                               quote(output.index), output.index));
  }
  if (output.updates < 0) {
    return;
  }
  const Tensor& input = project.inputs[output.updates];
  if (output.is_table) {
    throw BadInput(fmt::format(
        "--outputs: the formula cannot read a table that it writes; leave {} out of --inputs",
        quote(output.name)));
  }
  if (input.is_table || input.is_index || input.kind == Tensor::scalar || input.first_axis >= 0) {
    throw BadInput(fmt::format(
        "--outputs: {} is a table, an index or a scalar, or it has a first axis, so it cannot be "
        "updated in place",
        quote(output.name)));
  }
  if (input.kind != output.kind || input.own_type != output.own_type) {
    throw BadInput(fmt::format(
        "--outputs: {} is updated in place, so it keeps the type and the parts of the input",
        quote(output.name)));
  }
}

void require_fit_for_pytorch(const Project& project) {
  std::vector<Tensor> tensors = project.inputs;
  tensors.insert(tensors.end(), project.outputs.begin(), project.outputs.end());
  for (const Tensor& tensor : tensors) {
    for (const brctile::DType build : project.dtypes) {
      if (tensor.type_in(build) == brctile::DType::hifloat8) {
        throw BadInput("PyTorch has no type hifloat8");
      }
    }
  }
  const auto has_default = [](const Attribute& each) { return !each.default_value.empty(); };
  const auto required = std::find_if_not(
      std::find_if(project.attributes.begin(), project.attributes.end(), has_default),
      project.attributes.end(), has_default);
  if (required != project.attributes.end()) {
    throw BadInput(fmt::format(
        "--attributes: {} has no default, so PyTorch needs it before those that have one",
        quote(required->name)));
  }
}

}  // namespace

void require_consistent(const Project& project) {
  require_complete(project);
  for (const Tensor& output : project.outputs) {
    require_sound_output(project, output);
  }
  require_distinct_names(project);
  require_package_name(project.package, project.layout == "torch");
  if (project.layout == "torch") {
    require_fit_for_pytorch(project);
  }
}

}  // namespace cli
