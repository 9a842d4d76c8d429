#include "fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <brctile/sim/detail/host/types.hpp>
#include <cctype>
#include <set>

#include "names.hpp"

namespace cli {
namespace {

using brctile::DType;
using List = std::vector<Fields>;

/// In the order of `Tensor::Kind`.
constexpr const char* parameter_types[] = {"Value", "Halves", "Pairs", "Scalar"};

/// Each case of the test has a shape for the first input, and two that the others take in turn.
/// Together they give tails, many cores, and broadcasts along each axis.
const std::vector<std::int64_t> test_shapes[][3] = {{{3, 5, 37}, {3, 5, 37}, {3, 5, 37}},
                                                    {{6, 40, 200}, {200}, {6, 40, 1}},
                                                    {{1, 5, 1}, {3, 1, 37}, {1}},
                                                    {{1, 1, 1}, {1}, {1}}};

/// One more case for a formula with a reduction. Its row does not fit UB.
const std::vector<std::int64_t> long_row_shapes[3] = {{1, 33001}, {33001}, {1}};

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
           {"ge_type", std::string("ge::") + cann_type_of(dtype).enumerator}}};
}

List tensor_fields(const std::vector<Tensor>& tensors, const Project& project) {
  List list;
  for (const Tensor& tensor : tensors) {
    const bool has_own_type = tensor.own_type != DType::none;
    Fields fields = has_own_type
                        ? type_fields(tensor.own_type)
                        : Fields{{{"dtype", "dtype"}, {"type", "T"}, {"ge_type", "dtype"}}};
    std::string capitals = tensor.name;
    std::transform(capitals.begin(), capitals.end(), capitals.begin(),
                   [](char letter) { return std::toupper(letter); });
    fields.texts.insert(
        {{"name", tensor.name}, {"NAME", capitals}, {"position", std::to_string(list.size())}});
    for (const DType build : project.dtypes) {
      fields.lists["its_types"].push_back(type_fields(tensor.type_in(build)));
    }
    list.push_back(fields);
  }
  return list;
}

/// `kind` is CANN's word, `type` that of the kernel's argument, and `tested` the value that the
/// test takes if there is no default.
Fields attribute_type_fields(const Attribute& attribute) {
  if (attribute.is_bool) {
    return {{{"kind", "Bool"}, {"type", "int64_t"}, {"host_type", "bool"}, {"tested", "true"}}};
  }
  if (attribute.is_integer) {
    return {{{"kind", "Int"}, {"type", "int64_t"}, {"host_type", "int64_t"}, {"tested", "2"}}};
  }
  // Many attributes are rates or probabilities, and those lie between 0 and 1.
  return {{{"kind", "Float"}, {"type", "float"}, {"host_type", "float"}, {"tested", "0.375F"}}};
}

List attribute_fields(const Project& project) {
  List list;
  for (const Attribute& attribute : project.attributes) {
    const bool is_required = attribute.default_value.empty();
    Fields fields = attribute_type_fields(attribute);
    fields.texts.insert({{"name", attribute.name},
                         {"position", std::to_string(list.size())},
                         {"need", is_required ? "REQUIRED" : "OPTIONAL"},
                         {"default", attribute.default_value}});
    if (!is_required) {
      fields.texts["tested"] = attribute.default_value;
    }
    list.push_back(fields);
  }
  return list;
}

/// An unused parameter has its name in a comment, so that no compiler warns.
void add_parameters(Fields& fields, const Project& project, const FormulaSource& source) {
  const auto add = [&](const std::string& type, const std::string& name,
                       const std::vector<std::string>& parts, const char* in_double) {
    bool is_used = false;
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
    add(parameter_types[input.kind], input.name, parts, operand);
  }
  for (const Index& index : project.indices) {
    add(fmt::format("Index<{}>", index.axis), index.name, {index.name}, operand);
  }
  for (const Attribute& attribute : project.attributes) {
    add(attribute.is_integer ? "IntegerAttribute" : "Attribute", attribute.name, {attribute.name},
        "double");
  }
}

/// The first input has each axis that an index counts along, so that no index is always 0.
std::vector<std::int64_t> first_shape(const std::vector<std::int64_t> (&choices)[3],
                                      const std::vector<Index>& indices) {
  std::vector<std::int64_t> shape = choices[0];
  for (const Index& index : indices) {
    const int missing =
        (index.axis < 0 ? -index.axis : index.axis + 1) - static_cast<int>(shape.size());
    shape.insert(shape.begin(), std::max(missing, 0), 1);
  }
  for (const Index& index : indices) {
    const std::size_t from_end = index.axis < 0 ? -index.axis : shape.size() - index.axis;
    std::int64_t& extent = shape[shape.size() - from_end];
    for (const std::vector<std::int64_t>& other : choices) {
      extent = std::max(extent, from_end <= other.size() ? other[other.size() - from_end] : 1);
    }
    extent = std::max<std::int64_t>(extent, 3);
  }
  return shape;
}

Fields one_case(const Project& project, const std::vector<std::int64_t> (&choices)[3]) {
  Fields fields;
  List& shapes = fields.lists["shapes"];
  for (const Tensor& input : project.inputs) {
    std::vector<std::int64_t> shape =
        shapes.empty() ? first_shape(choices, project.indices) : choices[2 - shapes.size() % 2];
    shape.back() *= input.parts();
    shapes.push_back(
        {{{"extents",
           input.kind == Tensor::scalar ? "1" : fmt::format("{}", fmt::join(shape, ", "))}}});
  }
  return fields;
}

List case_fields(const Project& project, const FormulaSource& source) {
  List cases;
  for (const auto& choices : test_shapes) {
    cases.push_back(one_case(project, choices));
  }
  if (source.has_rows) {
    cases.push_back(one_case(project, long_row_shapes));
  }
  return cases;
}

std::string reference_result(const FormulaSource& source) {
  std::vector<const char*> types;
  for (const bool is_per_row : source.is_per_row) {
    types.push_back(source.has_rows && !is_per_row ? "std::vector<double>" : "double");
  }
  if (types.size() == 1) {
    return types[0];
  }
  return source.has_rows ? fmt::format("std::tuple<{}>", fmt::join(types, ", "))
                         : fmt::format("std::array<double, {}>", types.size());
}

void add_rows(Fields& fields, const Project& project, const FormulaSource& source) {
  fields.texts["in_double"] = source.has_rows ? "rows_in_double" : "in_double";
  fields.texts["tested_reference"] =
      source.has_rows ? "brctile::sim::whole_rows(in_double::reference)" : "in_double::reference";
  fields.lists["if_rows"] = only_if(source.has_rows);
  List& per_row = fields.lists["per_row_outputs"];
  for (std::size_t i = 0; i < project.outputs.size(); ++i) {
    if (source.is_per_row[i]) {
      per_row.push_back({{{"name", project.outputs[i].name}}});
    }
  }
}

/// `leader` is the first input that has the type of each build.
List build_fields(const Project& project, std::size_t leader) {
  List builds;
  for (const DType build : project.dtypes) {
    std::string leading_types;
    for (std::size_t i = 0; i <= leader; ++i) {
      leading_types += std::string(i == 0 ? "" : ",") + name_of(project.inputs[i].type_in(build));
    }
    builds.push_back(type_fields(build));
    builds.back().texts["leading_types"] = leading_types;
  }
  return builds;
}

void add_chips(Fields& fields, const Project& project) {
  for (const brctile::Arch arch : project.archs) {
    using Names = std::vector<const char*>;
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
      if (integers.count(input.type_in(build)) != 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Fields fields_of(const Project& project, const FormulaSource& source) {
  const Tensor& output = project.outputs[0];
  const std::size_t results = project.outputs.size() * output.parts();
  const std::size_t leader =
      std::find_if(project.inputs.begin(), project.inputs.end(),
                   [](const Tensor& input) { return input.own_type == DType::none; }) -
      project.inputs.begin();
  Fields fields;
  fields.texts = {{"Operator", project.name},
                  {"operator", snake_case(project.name)},
                  {"formula", source.formula},
                  {"reference", source.reference},
                  {"result", project.outputs.size() > 1 ? fmt::format("Values<{}>", results)
                                                        : parameter_types[output.kind]},
                  {"reference_result", reference_result(source)},
                  {"leader", std::to_string(leader)}};
  fields.lists = {{"inputs", tensor_fields(project.inputs, project)},
                  {"outputs", tensor_fields(project.outputs, project)},
                  {"attributes", attribute_fields(project)},
                  {"builds", build_fields(project, leader)},
                  {"cases", case_fields(project, source)},
                  {"if_integers", only_if(has_integer_inputs(project))}};
  add_parameters(fields, project, source);
  add_chips(fields, project);
  add_rows(fields, project, source);
  return fields;
}

}  // namespace cli
