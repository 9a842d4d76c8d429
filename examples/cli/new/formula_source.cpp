#include "formula_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <brctile/error_text.hpp>
#include <brctile/formula.hpp>

#include "../text.hpp"
#include "formula_text.hpp"
#include "names.hpp"
#include "torch_reference.hpp"

namespace cli {
namespace {

namespace formula = brctile::detail::formula;

/// The type of each part of each tensor.
std::vector<formula::Type> part_types(const std::vector<Tensor>& tensors, brctile::DType build) {
  std::vector<formula::Type> types;
  for (const Tensor& tensor : tensors) {
    types.insert(types.end(), tensor.parts(), formula::type_for(tensor.type_in(build)));
  }
  return types;
}

formula::ElementTypes operand_types(const Project& project, brctile::DType build) {
  std::vector<formula::Type> inputs = part_types(project.inputs, build);
  inputs.insert(inputs.end(), project.indices.size(), formula::int32);
  const std::vector<formula::Type> outputs = part_types(project.outputs, build);
  formula::ElementTypes types;
  std::copy(inputs.begin(), inputs.end(), types.inputs);
  std::copy(outputs.begin(), outputs.end(), types.outputs);
  return types;
}

void require_at_most(std::size_t count, int limit, const char* what) {
  if (count > static_cast<std::size_t>(limit)) {
    throw BadInput(fmt::format("{} {}; a formula has at most {}", count, what, limit));
  }
}

Parameters declare_parameters(const Project& project, formula::Draft& graph, bool has_rows) {
  Parameters parameters;
  const auto add = [&](const std::string& name, formula::Op source) -> Term& {
    Term& term = parameters[name].parts.emplace_back(
        Term{formula::placeholder(graph, source), name, name, name});
    term.is_whole = formula::is_input_source(source);
    term.is_row = has_rows && term.is_whole;
    return term;
  };
  for (const Tensor& input : project.inputs) {
    for (int part = 0; part < input.parts(); ++part) {
      Term& term =
          add(input.name, input.kind == Tensor::scalar ? formula::Op::scalar : formula::Op::input);
      term.text += input.parts() == 2 ? fmt::format("[{}]", part) : "";
      term.in_double = term.in_torch = input.part_name(part);
    }
    parameters[input.name].is_table = input.is_table;
    parameters[input.name].is_index = input.is_index;
  }
  for (const Index& index : project.indices) {
    add(index.name, formula::Op::input);
  }
  for (const Attribute& attribute : project.attributes) {
    add(attribute.name,
        attribute.is_integer ? formula::Op::integer_attribute : formula::Op::attribute);
  }
  return parameters;
}

void require_buildable(const Project& project, brctile::DType build,
                       const formula::Written& graph) {
  const auto error_on = [&](brctile::Arch arch) {
    return formula::needs_on<formula::max_nodes>(arch, graph, operand_types(project, build))
        .error();
  };
  for (const brctile::Arch arch : project.archs) {
    if (const brctile::Error error = error_on(arch); !error.ok()) {
      throw BadInput(fmt::format(
          "with {}, {}{}{}", name_of(build), brctile::ErrorText(error).c_str(),
          error.code == brctile::Errc::formula_reduction
              ? ". To do that in --formula, multiply it by 1.0"
              : "",
          error_on(brctile::Arch::dav_3510).ok() ? ". It works with --soc dav_3510" : ""));
    }
  }
}

brctile::DType own_type(formula::Draft& graph, const formula::ElementTypes& types,
                        const brctile::Value& value) {
  const formula::Id id = node_in(graph, formula::Access::expression_of(value));
  const formula::OwnType own = formula::OwnTypes({graph, graph.nodes}, types)[id];
  const bool is_of_tensor = own.priority == formula::Priority::tensor;
  return is_of_tensor || own.type == formula::boolean ? formula::dtype_for(own.type)
                                                      : brctile::DType::none;
}

/// The C++ type in which the reference returns one result. A double would round a large integer.
std::string returned_type(const Term& term, bool is_per_row, brctile::DType dtype) {
  if (term.is_row) {
    return is_per_row ? "double" : "std::vector<double>";
  }
  const bool has_64_bits = dtype == brctile::DType::int64 || dtype == brctile::DType::uint64;
  return term.is_large && has_64_bits ? fmt::format("std::{}_t", name_of(dtype)) : "double";
}

/// What the reference returns for one result.
std::string returned_in_double(const Term& term, bool is_per_row, const std::string& type) {
  if (is_per_row) {
    return "(" + term.in_double + ").front()";
  }
  const bool has_type = term.is_row || (term.is_double && !term.is_large);
  return has_type ? term.in_double : type + "(" + term.in_double + ")";
}

std::string reference_result(const std::vector<std::string>& types, bool has_rows) {
  if (types.size() == 1) {
    return types[0];
  }
  const bool are_doubles = std::all_of(types.begin(), types.end(),
                                       [](const std::string& type) { return type == "double"; });
  return are_doubles && !has_rows ? fmt::format("std::array<double, {}>", types.size())
                                  : fmt::format("std::tuple<{}>", fmt::join(types, ", "));
}

/// The statements of a C++ function. `declared` is the type of its local names.
std::string body_of(const FormulaText& text, const char* declared, std::string Term::*language,
                    const std::string& returned) {
  std::string body;
  for (const Local& local : text.locals) {
    body += fmt::format("const {} {} = {};\n  ", declared, local.name, local.term.*language);
  }
  return body + "return " + returned + ";";
}

std::string listed(const std::vector<std::string>& each) {
  return each.size() == 1 ? each[0] : fmt::format("{{{}}}", fmt::join(each, ",\n          "));
}

void require_each_table_used(const Project& project, const FormulaText& text) {
  for (const Tensor& input : project.inputs) {
    if (input.is_table && text.lookups.count(input.name) == 0) {
      throw BadInput(fmt::format("it never looks up the table {}", quote(input.name)));
    }
    const auto is_it = [&](const auto& lookup) { return lookup.second == input.name; };
    if (input.is_index && input.name != project.outputs[0].index &&
        std::none_of(text.lookups.begin(), text.lookups.end(), is_it)) {
      throw BadInput(fmt::format("it looks nothing up by the index {}", quote(input.name)));
    }
  }
}

void require_names_not_hidden(const Project& project, const Parameters& parameters,
                              const FormulaText& text, const FormulaSource& source) {
  std::set<std::string> names;
  for (const auto& parameter : parameters) {
    names.insert(parameter.first);
  }
  for (const Local& local : text.locals) {
    names.insert(local.name);
  }
  require_free_names(names, source.references[0], false);
  if (project.outputs[0].is_table && !names.insert(project.outputs[0].name).second) {
    throw BadInput(quote(project.outputs[0].name) +
                   " is already declared; give the local name another");
  }
  if (project.layout == "torch") {
    require_free_names(names, source.in_torch, true);
  }
}

/// The source has the reference for one `build`. `has_rows` says how to write that reference, and
/// the source then says if that was right.
FormulaSource compile(const Project& project, brctile::DType build, bool has_rows) {
  std::vector<formula::Node> nodes(formula::max_nodes);
  formula::Draft graph({}, nodes.data(), formula::max_nodes);
  const Parameters parameters = declare_parameters(project, graph, has_rows);
  const formula::ElementTypes types = operand_types(project, build);
  FormulaText text = read_formula(project.formula, parameters, [&](const brctile::Value& value) {
    return own_type(graph, types, value);
  });
  if (const std::size_t wanted = part_types(project.outputs, build).size();
      text.results.size() != wanted) {
    throw BadInput(fmt::format(
        "the number of expressions is {}, but --outputs needs {}: one for each output or part",
        text.results.size(), wanted));
  }
  require_each_table_used(project, text);
  for (const Term& term : text.results) {
    formula::add_result(graph, term.value);
  }
  if (!graph.ok()) {
    throw BadInput(fmt::format("it may have {} terms, and {} in an expression of numbers alone",
                               formula::max_nodes - 1, formula::max_loose_nodes));
  }
  const Tensor& output = project.outputs[0];
  graph.results_are_parts = output.parts() == 2;
  formula::find_rows(graph);
  require_buildable(project, build, {graph, nodes.data()});

  FormulaSource source;
  source.has_rows = graph.has_rows();
  std::vector<std::string> texts;
  std::vector<std::string> doubles;
  std::vector<std::string> returned_types;
  for (Term& term : text.results) {
    const bool is_per_row =
        brctile::detail::contains(graph.per_row_outputs, static_cast<int>(texts.size()));
    source.is_per_row.push_back(is_per_row);
    texts.push_back(term.text);
    const Term whole = as_row(term, parameters, text.used);
    returned_types.push_back(returned_type(whole, is_per_row, own_type(graph, types, term.value)));
    doubles.push_back(returned_in_double(whole, is_per_row, returned_types.back()));
    term.in_torch = !is_per_row     ? whole.in_torch
                    : term.is_whole ? "(" + term.in_torch + ")[..., :1]"
                                    : term.in_torch;
  }
  source.formula = body_of(
      text, "brctile::Value", &Term::text,
      output.is_table ? fmt::format("{{{}, {}}}", output.index, listed(texts)) : listed(texts));
  source.references = {body_of(text, "auto", &Term::in_double, listed(doubles))};
  source.reference_results = {reference_result(returned_types, source.has_rows)};
  source.in_torch = torch_reference(project, text);
  if (build == project.dtypes[0]) {
    source.test_data = test_data(project, {graph, nodes.data()}, types);
  }
  source.used = text.used;
  source.lookups = text.lookups;
  require_names_not_hidden(project, parameters, text, source);
  return source;
}

}  // namespace

FormulaSource formula_source(const Project& project) {
  const std::size_t results = part_types(project.outputs, project.dtypes[0]).size();
  require_at_most(part_types(project.inputs, project.dtypes[0]).size() + project.indices.size(),
                  brctile::max_inputs, "inputs, parts and indices");
  require_at_most(project.attributes.size(), formula::max_attributes, "attributes");
  require_at_most(results, brctile::max_outputs, "outputs");
  try {
    // Only the whole text shows whether it has a reduction.
    const bool has_rows = compile(project, project.dtypes[0], false).has_rows;
    FormulaSource source = compile(project, project.dtypes[0], has_rows);
    for (std::size_t i = 1; i < project.dtypes.size(); ++i) {
      const FormulaSource other = compile(project, project.dtypes[i], has_rows);
      source.references.push_back(other.references[0]);
      source.reference_results.push_back(other.reference_results[0]);
      // The reference in Python serves all types. Only a build for bools can need more in it.
      if (other.in_torch.size() > source.in_torch.size()) {
        source.in_torch = other.in_torch;
      }
    }
    return source;
  } catch (const BadInput& bad) {
    throw BadInput(fmt::format("--formula: {}", bad.what()));
  }
}

}  // namespace cli
