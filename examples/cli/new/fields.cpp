#include "fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <brctile/sim/detail/host/types.hpp>
#include <cctype>
#include <iterator>
#include <set>

#include "names.hpp"
#include "test_cases.hpp"

namespace cli {
namespace {

using brctile::DType;
using List = std::vector<Fields>;

/// In the order of `Tensor::Kind`.
constexpr const char* parameter_types[] = {"Value", "Halves", "Pairs", "Scalar"};

/// A list of one item or none, for text that only some projects get.
List only_if(bool condition) { return List(condition ? 1 : 0); }

brctile::sim::detail::CannType cann_type_of(DType dtype) {
  return brctile::sim::detail::cann_type(brctile::detail::facts_of(dtype).cann_code);
}

std::string dtype_enumerator(DType dtype) {
  return std::string("brctile::DType::") + (dtype == DType::boolean ? "boolean" : name_of(dtype));
}

Fields type_fields(DType dtype) {
  return {{{"dtype", dtype_enumerator(dtype)},
           {"type", cann_type_of(dtype).kernel_type},
           {"type_name", name_of(dtype)},
           {"in_binding", dtype_enumerator(dtype)},
           {"torch_type", std::string("torch.") + name_of(dtype)},
           {"ge_type", std::string("ge::") + cann_type_of(dtype).enumerator}}};
}

/// The type of a parameter of the formula, or of its one result.
std::string formula_type(const Tensor& tensor, const char* as_table) {
  const std::string type = std::string("brctile::") + parameter_types[tensor.kind];
  return tensor.is_table   ? fmt::format("brctile::{}<{}>", as_table, type)
         : tensor.is_index ? "brctile::RowIndex"
                           : type;
}

List tensor_fields(const std::vector<Tensor>& tensors, const Project& project) {
  List list;
  for (const Tensor& tensor : tensors) {
    Fields fields = tensor.own_type != DType::none ? type_fields(tensor.own_type)
                                                   : Fields{{{"dtype", "dtype"},
                                                             {"type", "T"},
                                                             {"ge_type", "dtype"},
                                                             {"in_binding", "brctile::DType::none"},
                                                             {"torch_type", "None"}}};
    std::string capitals = tensor.name;
    std::transform(capitals.begin(), capitals.end(), capitals.begin(),
                   [](char letter) { return std::toupper(letter); });
    const bool is_updated =
        std::any_of(project.outputs.begin(), project.outputs.end(), [&](const Tensor& output) {
          return output.name == tensor.name && project.updated_by(output) >= 0;
        });
    const std::string position = std::to_string(list.size());
    fields.texts.insert(
        {{"name", tensor.name},
         {"NAME", capitals},
         {"position", position},
         {"first_axis", std::to_string(tensor.first_axis)},
         {"updates", std::to_string(project.updated_by(tensor))},
         {"address", is_updated ? "/*" + tensor.name + " again*/" : tensor.name + "_gm"},
         {"contiguous", is_updated ? "IgnoreContiguous" : "AutoContiguous"},
         {"declared", is_updated ? "ignore_contiguous" : "auto_contiguous"},
         {"schema_type", is_updated ? "Tensor(a" + position + "!)" : "Tensor"}});
    fields.lists = {
        {"if_updated", only_if(is_updated)},
        {"if_new", only_if(!is_updated)},
        {"if_placed", only_if(tensor.first_axis >= 0)},
        {"if_described", only_if(tensor.first_axis >= 0 || tensor.own_type != DType::none)}};
    for (const DType build : project.dtypes) {
      fields.lists["its_types"].push_back(type_fields(tensor.type_in(build)));
    }
    list.push_back(fields);
  }
  return list;
}

List those_with(const List& all, const char* condition) {
  List kept;
  std::copy_if(all.begin(), all.end(), std::back_inserter(kept),
               [&](const Fields& each) { return !each.lists.at(condition).empty(); });
  return kept;
}

void add_tensors(Fields& fields, const Project& project) {
  const List inputs = tensor_fields(project.inputs, project);
  const List outputs = tensor_fields(project.outputs, project);
  const List arguments = tensor_fields(project.arguments(), project);
  const List made = those_with(outputs, "if_new");
  // A kernel with a direct launch gets each tensor once.
  List addresses = arguments;
  addresses.insert(addresses.end(), made.begin(), made.end());
  for (Fields& each : addresses) {
    const bool is_input = project.input_named(each.texts["name"]) >= 0;
    each.texts["in_launch"] =
        is_input ? "inputs[" + each.texts["position"] + "]"
                 : "outputs[" + (project.outputs[0].is_table ? "0" : each.texts["position"]) + "]";
  }
  fields.lists.insert({{"inputs", inputs},
                       {"outputs", outputs},
                       {"arguments", arguments},
                       {"new_outputs", made},
                       {"addresses", addresses},
                       {"if_in_place", only_if(made.size() != outputs.size())},
                       {"if_not_in_place", only_if(made.size() == outputs.size())},
                       {"if_first_axes", only_if(!those_with(inputs, "if_placed").empty())},
                       {"if_table", only_if(project.outputs[0].is_table)},
                       {"if_updates_inputs",
                        only_if(made.size() != outputs.size() && !project.outputs[0].is_table)},
                       {"if_returns", only_if(!made.empty())}});
  const std::vector<const char*> in_cpp(made.size(), "at::Tensor");
  const std::vector<const char*> in_schema(made.size(), "Tensor");
  fields.texts["binding_result"] = made.empty() ? "void"
                                   : made.size() == 1
                                       ? in_cpp[0]
                                       : fmt::format("std::tuple<{}>", fmt::join(in_cpp, ", "));
  fields.texts["schema_result"] =
      made.size() == 1 ? in_schema[0] : fmt::format("({})", fmt::join(in_schema, ", "));
}

/// `kind` is CANN's word, and `type` that of the kernel's argument.
Fields attribute_type_fields(const Attribute& attribute) {
  const char* const names[] = {"kind", "type", "host_type", "binding_type", "schema_type"};
  const char* const rows[][5] = {{"Float", "float", "float", "double", "float"},
                                 {"Int", "int64_t", "int64_t", "int64_t", "int"},
                                 {"Bool", "int64_t", "bool", "bool", "bool"}};
  const auto& row = rows[attribute.is_bool ? 2 : attribute.is_integer ? 1 : 0];
  Fields fields;
  for (std::size_t i = 0; i < std::size(names); ++i) {
    fields.texts[names[i]] = row[i];
  }
  return fields;
}

std::string python_literal(const std::string& literal) {
  return literal == "true"    ? "True"
         : literal == "false" ? "False"
                              : literal.substr(0, literal.find('F'));
}

std::string tested_literal(const Attribute& attribute, double value) {
  if (!attribute.default_value.empty()) {
    return attribute.default_value;
  }
  return attribute.is_bool ? "true" : fmt::format("{}{}", value, attribute.is_integer ? "" : "F");
}

List attribute_fields(const Project& project, const TestData& data) {
  List list;
  for (const Attribute& attribute : project.attributes) {
    const bool is_required = attribute.default_value.empty();
    Fields fields = attribute_type_fields(attribute);
    fields.texts.insert({{"name", attribute.name},
                         {"position", std::to_string(list.size())},
                         {"need", is_required ? "REQUIRED" : "OPTIONAL"},
                         {"default", attribute.default_value},
                         {"tested", tested_literal(attribute, data.attributes[list.size()])}});
    fields.texts["in_python"] = python_literal(fields.texts["tested"]);
    fields.lists["if_default"] = only_if(!is_required);
    list.push_back(fields);
  }
  return list;
}

/// An unused parameter has its name in a comment, so that no compiler warns.
void add_parameters(Fields& fields, const Project& project, const FormulaSource& source) {
  const auto add = [&](const std::string& type, const std::string& name,
                       const std::vector<std::string>& parts, const char* in_double,
                       bool is_used = false) {
    for (const std::string& part : parts) {
      const bool uses_part = source.used.count(part) != 0;
      fields.lists["reference_parameters"].push_back(
          {{{"type", in_double}, {"name", uses_part ? part : "/*" + part + "*/"}}});
      is_used = is_used || uses_part;
    }
    fields.lists["parameters"].push_back(
        {{{"type", type}, {"name", is_used ? name : "/*" + name + "*/"}}});
  };
  const char* operand = source.has_rows ? "const in_double::Row&" : "double";
  for (const Tensor& input : project.inputs) {
    std::vector<std::string> parts{input.part_name(0), input.part_name(1)};
    parts.resize(input.parts());
    add(formula_type(input, "RowTable"), input.name, parts, operand, input.is_index);
  }
  for (const Index& index : project.indices) {
    add(fmt::format("brctile::Index<{}>", index.axis), index.name, {index.name}, operand);
  }
  for (const Attribute& attribute : project.attributes) {
    add(attribute.is_integer ? "brctile::IntegerAttribute" : "brctile::Attribute", attribute.name,
        {attribute.name}, "double");
  }
}

List case_fields(const Project& project, const FormulaSource& source) {
  List cases;
  for (const TestCase& shapes : test_cases(project, source)) {
    List& list = cases.emplace_back().lists["shapes"];
    for (const Extents& shape : shapes) {
      list.push_back({{{"extents", fmt::format("{}", fmt::join(shape, ", "))}}});
    }
  }
  return cases;
}

void add_rows(Fields& fields, const Project& project, const FormulaSource& source) {
  fields.texts["in_double"] = source.has_rows ? "rows_in_double" : "in_double";
  fields.lists["if_rows"] = only_if(source.has_rows);
  List& per_row = fields.lists["per_row_outputs"];
  for (std::size_t i = 0; i < project.outputs.size(); ++i) {
    if (source.is_per_row[i] && project.updated_by(project.outputs[i]) < 0) {
      per_row.push_back({{{"name", project.outputs[i].name}}});
    }
  }
}

/// Builds whose references have one text share one function. `leader` is the first input that has
/// the type of each build.
void add_builds(Fields& fields, const Project& project, const FormulaSource& source,
                std::size_t leader) {
  const std::vector<std::string>& texts = source.references;
  const bool are_alike = std::equal(texts.begin() + 1, texts.end(), texts.begin());
  List& builds = fields.lists["builds"];
  for (const DType build : project.dtypes) {
    std::string leading_types;
    for (std::size_t i = 0; i <= leader; ++i) {
      leading_types += std::string(i == 0 ? "" : ",") + name_of(project.inputs[i].type_in(build));
    }
    const std::size_t own = builds.size();
    const std::size_t first = std::find(texts.begin(), texts.end(), texts[own]) - texts.begin();
    const std::string name =
        are_alike ? "reference" : fmt::format("reference_{}", name_of(project.dtypes[first]));
    if (first == own) {
      fields.lists["references"].push_back({{{"reference_name", name},
                                             {"reference_result", source.reference_results[own]},
                                             {"reference", texts[own]}}});
    }
    builds.push_back(type_fields(build));
    builds.back().texts.insert(
        {{"leading_types", leading_types},
         {"tested_reference", source.has_rows ? "brctile::sim::whole_rows(in_double::" + name + ")"
                                              : "in_double::" + name}});
  }
  fields.lists["first_build"] = {builds[0]};
}

void add_torch_reference(Fields& fields, const Project& project, const FormulaSource& source) {
  fields.texts["in_torch"] = source.in_torch;
  const std::set<std::string> called = called_in(source.in_torch);
  fields.texts["imported"] = fmt::format("{}", fmt::join(called, ", "));
  fields.lists["if_imports"] = only_if(!called.empty());
  // All tables of a test case have the same number of entries, so any table stands for them.
  const std::vector<Tensor> arguments = project.arguments();
  const auto table = std::find_if(arguments.begin(), arguments.end(),
                                  [](const Tensor& each) { return each.is_table; });
  List& row_indices = fields.lists["row_indices"];
  for (const Tensor& input : project.inputs) {
    if (input.is_index) {
      row_indices.push_back({{{"name", input.name}, {"table", table->name}}});
    }
  }
}

void add_chips(Fields& fields, const Project& project) {
  for (const brctile::Arch arch : project.archs) {
    using Names = std::vector<const char*>;
    fields.lists["archs"].push_back({{{"arch", std::to_string(static_cast<int>(arch))}}});
    for (const char* soc : arch == brctile::Arch::dav_2201 ? Names{"ascend910b", "ascend910_93"}
                                                           : Names{"ascend950"}) {
      fields.lists["socs"].push_back({{{"soc", soc}}});
    }
  }
  fields.texts["first_arch"] = std::to_string(static_cast<int>(*project.archs.begin()));
  fields.lists["if_one_arch"] = only_if(project.archs.size() == 1);
}

bool has_integer_inputs(const Project& project) {
  const std::set<DType> integers{DType::int8,  DType::uint8,  DType::int16, DType::uint16,
                                 DType::int32, DType::uint32, DType::int64, DType::uint64};
  for (const Tensor& input : project.inputs) {
    for (const DType build : project.dtypes) {
      if (!input.is_index && integers.count(input.type_in(build)) != 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Fields fields_of(const Project& project, const FormulaSource& source) {
  const std::size_t leader =
      std::find_if(project.inputs.begin(), project.inputs.end(),
                   [](const Tensor& input) { return input.own_type == DType::none; }) -
      project.inputs.begin();
  Fields fields;
  fields.texts = {{"Operator", project.name},
                  {"operator", snake_case(project.name)},
                  {"package", project.package},
                  {"formula", source.formula},
                  {"result", project.outputs.size() > 1
                                 ? fmt::format("brctile::Values<{}>", project.outputs.size())
                                 : formula_type(project.outputs[0], "AtRow")},
                  {"low", std::to_string(source.test_data.low)},
                  {"high", std::to_string(source.test_data.high)},
                  {"ranges", fmt::format("{}", test_ranges)},
                  {"leader", std::to_string(leader)}};
  fields.lists = {{"attributes", attribute_fields(project, source.test_data)},
                  {"cases", case_fields(project, source)},
                  {"if_operator_layout", only_if(project.layout == "operator")},
                  {"if_torch_layout", only_if(project.layout == "torch")},
                  {"if_not_torch_layout", only_if(project.layout != "torch")},
                  {"if_integers", only_if(has_integer_inputs(project))}};
  add_tensors(fields, project);
  add_builds(fields, project, source, leader);
  add_torch_reference(fields, project, source);
  add_parameters(fields, project, source);
  add_chips(fields, project);
  add_rows(fields, project, source);
  return fields;
}

}  // namespace cli
