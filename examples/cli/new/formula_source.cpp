#include "formula_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <brctile/error_text.hpp>
#include <brctile/formula.hpp>

#include "../text.hpp"
#include "formula_text.hpp"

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
    Term& term =
        parameters[name].emplace_back(Term{formula::placeholder(graph, source), name, name});
    term.is_row = has_rows && formula::is_input_source(source);
    return term;
  };
  for (const Tensor& input : project.inputs) {
    for (int part = 0; part < input.parts(); ++part) {
      Term& term =
          add(input.name, input.kind == Tensor::scalar ? formula::Op::scalar : formula::Op::input);
      term.text += input.parts() == 2 ? fmt::format("[{}]", part) : "";
      term.in_double = input.part_name(part);
    }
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

void require_buildable(const Project& project, const formula::Written& graph) {
  for (const brctile::DType dtype : project.dtypes) {
    const auto error_on = [&](brctile::Arch arch) {
      return formula::needs_on<formula::max_nodes>(arch, graph, operand_types(project, dtype))
          .error();
    };
    for (const brctile::Arch arch : project.archs) {
      if (const brctile::Error error = error_on(arch); !error.ok()) {
        throw BadInput(fmt::format(
            "with {}, {}{}{}", name_of(dtype), brctile::ErrorText(error).c_str(),
            error.code == brctile::Errc::formula_reduction
                ? ". To do that in --formula, multiply it by 1.0"
                : "",
            error_on(brctile::Arch::dav_3510).ok() ? ". It works with --soc dav_3510" : ""));
      }
    }
  }
}

/// One reference serves all of a project's types. If only some are bool, it is that of the others.
bool is_bool(const Project& project, formula::Draft& graph, const brctile::Value& value) {
  const auto other = std::find_if(project.dtypes.begin(), project.dtypes.end(),
                                  [](auto dtype) { return dtype != brctile::DType::boolean; });
  const formula::ElementTypes types =
      operand_types(project, other != project.dtypes.end() ? *other : project.dtypes[0]);
  const formula::Id id = node_in(graph, formula::Access::expression_of(value));
  return formula::OwnTypes({graph, graph.nodes}, types)[id].type == formula::boolean;
}

/// What the reference returns for one result.
std::string returned_in_double(const Term& term, bool is_per_row) {
  if (is_per_row) {
    return "(" + term.in_double + ").front()";
  }
  return term.is_double ? term.in_double : "double(" + term.in_double + ")";
}

/// `has_rows` says how to write the reference. The source then says if that was right.
FormulaSource compile(const Project& project, std::size_t results, bool has_rows) {
  FormulaSource source;
  std::vector<formula::Node> nodes(formula::max_nodes);
  formula::Draft graph({}, nodes.data(), formula::max_nodes);
  const Parameters parameters = declare_parameters(project, graph, has_rows);
  const std::vector<Term> terms = read_formula(
      project.formula, parameters,
      [&](const brctile::Value& value) { return is_bool(project, graph, value); }, source.used);
  if (terms.size() != results) {
    throw BadInput(fmt::format(
        "the number of expressions is {}, but --outputs needs {}: one for each output or part",
        terms.size(), results));
  }
  for (const Term& term : terms) {
    formula::add_result(graph, term.value);
  }
  if (!graph.ok()) {
    throw BadInput(fmt::format("it may have {} terms, and {} in an expression of numbers alone",
                               formula::max_nodes - 1, formula::max_loose_nodes));
  }
  graph.results_are_parts = project.outputs[0].parts() == 2;
  formula::find_rows(graph);
  require_buildable(project, {graph, nodes.data()});
  source.has_rows = graph.has_rows();
  std::vector<std::string> texts;
  std::vector<std::string> doubles;
  for (const Term& term : terms) {
    const bool is_per_row =
        brctile::detail::contains(graph.per_row_outputs, static_cast<int>(texts.size()));
    source.is_per_row.push_back(is_per_row);
    texts.push_back(term.text);
    doubles.push_back(returned_in_double(as_row(term, parameters, source.used), is_per_row));
  }
  const auto returned = [&](const std::vector<std::string>& each) {
    return results == 1 ? each[0] : fmt::format("{{{}}}", fmt::join(each, ",\n          "));
  };
  source.formula = returned(texts);
  source.reference = returned(doubles);
  if (project.dtypes.size() > 1 && source.reference.find("bit_not(") != std::string::npos &&
      std::count(project.dtypes.begin(), project.dtypes.end(), brctile::DType::boolean) != 0) {
    throw BadInput(
        "~ means one thing for a bool and another for an integer, and one reference cannot have "
        "both; write ! for bools");
  }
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
    const FormulaSource source = compile(project, results, false);
    return source.has_rows ? compile(project, results, true) : source;
  } catch (const BadInput& bad) {
    throw BadInput(fmt::format("--formula: {}", bad.what()));
  }
}

}  // namespace cli
