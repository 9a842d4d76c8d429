// Every example formula, changed by rule in one place at a time. The default check has to tell each
// such mutant from the original, unless it is the same function.

#include <algorithm>
#include <brctile/sim/check.hpp>
#include <map>
#include <memory>

#include "../support/catch.hpp"
#include "example_formulas.hpp"

namespace mutants {
namespace {

using namespace brctile::detail;
using namespace brctile::detail::formula;
using brctile::DType;

/// It makes the node that stands for `node` in the mutant, or gives 0 if it does not apply.
struct Rule {
  const char* name;
  Id (*apply)(Draft& graph, Node node, int operand);
  int least_mutants = 21;  ///< In all examples together. With fewer, the rule is broken.
};

/// Operations such as + give the same result either way round, so they are left out.
Id swap_operands(Draft& graph, Node node, int operand) {
  Id* pair = node.operands + operand;
  const bool is_choice = primitive_of[node.op].operands == 3;
  if (operand != (is_choice ? 1 : 0) || pair[1] == 0 || primitive_of[node.op].mirror == node.op) {
    return 0;
  }
  std::swap(pair[0], pair[1]);
  return graph.add(node);
}

/// Keeps one side of an operation that joins two terms.
Id drop_term(Draft& /*graph*/, Node node, int operand) {
  const Primitive& primitive = primitive_of[node.op];
  const bool joins = primitive.operands == 2 && primitive.typing != Typing::comparison &&
                     primitive.typing != Typing::by_type;
  return joins ? node.operands[1 - operand] : 0;
}

Id change_literal(Draft& graph, Node node, int operand) {
  const Node& literal = graph.nodes[node.operands[operand]];
  const double number =
      literal.op == Op::real ? literal.real : static_cast<double>(literal.integer);
  if (!is_literal(literal) || !std::isnormal(number)) {
    return 0;
  }
  node.operands[operand] = graph.add(make_real({}, number * (1 + 1e-4)));
  return graph.add(node);
}

Id change_strictness(Draft& graph, Node node, int operand) {
  if (operand != 0 || (node.op != Op::less && node.op != Op::less_equal)) {
    return 0;
  }
  node.op = node.op == Op::less ? Op::less_equal : Op::less;
  return graph.add(node);
}

Id change_reduction(Draft& graph, Node node, int /*operand*/) {
  if (!is_reduction(node.op)) {
    return 0;
  }
  node.op = node.op == Op::row_max ? Op::row_min : Op::row_max;
  return graph.add(node);
}

constexpr Rule mutations[] = {{"swap", swap_operands},
                              {"drop", drop_term},
                              {"literal", change_literal},
                              {"bound", change_strictness},
                              {"reduction", change_reduction, 10}};

/// Null if the rule does not apply at this operand of this node.
std::unique_ptr<Graph> mutated(const Written& original, const Rule& rule, int target, int operand) {
  auto mutant = std::make_unique<Graph>();
  Draft graph(original, mutant->nodes, max_nodes);
  std::vector<Id> moved(original.count);
  for (int id = 1; id < original.count; ++id) {
    Node node = original.nodes[id];
    for (Id& each : node.operands) {
      each = moved[each];
    }
    moved[id] = id == target ? rule.apply(graph, node, operand) : graph.add(node);
    if (moved[id] == 0) {
      return nullptr;
    }
  }
  for (int i = 0; i < original.outputs; ++i) {
    graph.results[i] = moved[original.results[i]];
  }
  mutant->finish(graph);
  return mutant;
}

/// An example in one type. Its reference is the example itself in double. The tests of the examples
/// compare that with references that share no code with it.
class Original {
 public:
  Original(const Written& graph, DType dtype, int integer_attribute) {
    const ElementType& type = *element_type_for(dtype);
    subject_.types.inputs.assign(graph.outline.input_tensors(), type);
    subject_.types.outputs.assign(graph.outline.output_tensors(), type);
    for (const int index : Members(graph.row_indices)) {
      subject_.types.inputs[graph.outline.tensor_of(index)] = element_type<std::int32_t>();
    }
    subject_.outline = graph.outline;
    for (int i = 0; i < graph.attributes; ++i) {
      subject_.attributes.push_back(contains(graph.integer_attributes, i) ? integer_attribute
                                                                          : 0.3F + 0.15F * i);
    }
    model_ = std::make_unique<FormulaModel>(graph, operand_types(subject_.types, graph.outline),
                                            subject_.attributes);
    if (graph.has_rows()) {
      subject_.reference.of_rows = [this](const auto& operands) { return of_row(operands); };
      subject_.reference.single_results = graph.per_row_outputs;
    } else {
      subject_.reference.of_elements = [this](const Exact* arguments, Expected* results) {
        const auto terms = model_->terms_for({arguments}, model_->readings()[0]);
        for (int i = 0; i < model_->graph().outputs; ++i) {
          results[i] = expected_from(terms[0], i);
        }
      };
    }
  }
  Original(const Original&) = delete;

  [[nodiscard]] bool has_this_type() const { return model_->graph().ok(); }

  /// The check's second question needs no kernel, and a check passes only if that question does.
  [[nodiscard]] bool is_told_from(const Graph& mutant) const {
    const Written written{mutant, mutant.nodes, 0, subject_.outline};
    Subject subject = subject_;
    subject.graph = &written;
    const Inquiry inquiry(subject, {});
    if (!inquiry.model->graph().ok()) {
      return true;
    }
    if (!mutant.has_rows()) {
      return !FunctionQuestion(inquiry, {}).fault().empty();
    }
    // With rows, the question takes the data of the launches. One small shape is enough for it.
    const brctile::Shape shape{3, 12, 6};
    const Arrangement tensors =
        by_elements(problem_for({shape, shape}, subject.types, written, false), subject.outline);
    Experiment special("", tensors, inquiry.sampler, {Data::special}, 0);
    inquiry.expect(special);
    return !FunctionQuestion(inquiry, {&special}).fault().empty();
  }

 private:
  [[nodiscard]] Expected expected_from(const std::vector<Evaluated>& terms, int output) const {
    Expected expected(model_->result(terms, output).number);
    expected.is_integer = !model_->is_floating(output);
    return expected;
  }

  [[nodiscard]] ExpectedLists of_row(const std::vector<std::vector<Exact>>& operands) const {
    std::vector<Exact> arguments;
    for (std::size_t element = 0; element < operands[0].size(); ++element) {
      for (const std::vector<Exact>& operand : operands) {
        arguments.push_back(operand[element]);
      }
    }
    const RowArguments row{arguments.data(), static_cast<std::int64_t>(operands[0].size())};
    ExpectedLists results(model_->graph().outputs);
    for (const std::vector<Evaluated>& terms : model_->terms_for(row, model_->readings()[0])) {
      for (int i = 0; i < model_->graph().outputs; ++i) {
        if (results[i].empty() || !contains(subject_.reference.single_results, i)) {
          results[i].push_back(expected_from(terms, i));
        }
      }
    }
    return results;
  }

  Subject subject_;
  std::unique_ptr<FormulaModel> model_;
};

struct Census {
  std::map<std::string, int> mutants;    ///< By rule.
  std::map<std::string, int> survivors;  ///< By example and rule.
};

void try_mutants(const std::string& name, const Written& graph, Census& census) {
  // The later ones reach the branches for integers, and an integer attribute that is a flag.
  const Original originals[] = {
      {graph, DType::float16, 3}, {graph, DType::int32, 3}, {graph, DType::float32, 0}};
  const auto survives = [&](const Graph& mutant) {
    return std::none_of(std::begin(originals), std::end(originals), [&](const Original& original) {
      return original.has_this_type() && original.is_told_from(mutant);
    });
  };
  const Rule unchanged{"",
                       [](Draft& draft, Node node, int /*operand*/) { return draft.add(node); }};
  CAPTURE(name);
  CHECK(survives(*mutated(graph, unchanged, 1, 0)));
  const Live live(graph);
  for (int id = 1; id < graph.count; ++id) {
    for (int operand = 0; live[id] && operand < 3 && graph.nodes[id].operands[operand] != 0;
         ++operand) {
      for (const Rule& rule : mutations) {
        if (const std::unique_ptr<Graph> mutant = mutated(graph, rule, id, operand)) {
          ++census.mutants[rule.name];
          if (survives(*mutant)) {
            ++census.survivors[name + ": " + rule.name];
          }
        }
      }
    }
  }
}

}  // namespace

TEST_CASE("A mutant of an example passes only if it is the same function", "[mutants]") {
  const std::map<std::string, int> same_functions = {
      // Only the type of the sum in `if_floating(x + y, ...)` counts, and both inputs have one
      // type.
      {"div: drop", 2},
      {"div_no_nan: drop", 2},
      {"floor_div: drop", 2},
      // The difference is squared, or its absolute value is taken.
      {"squared_difference: swap", 1},
      {"log_add_exp: swap", 1},
      {"is_close: swap", 1},
      // The two operands of `target / target` are the same.
      {"kl_div_target_grad: swap", 1},
      // Both branches give the same value at the bound.
      {"elu: bound", 1},
      // So they do at sigma. The sign is not used for equal inputs, which gives the other two.
      {"smooth_l1_loss_grad: bound", 3},
      // Each sum ends in + 0, which changes only the sign of a zero.
      {"rms_norm: drop", 1},
      {"add_rms_norm: drop", 1},
      {"norm_and_rope: drop", 1},
      {"layer_norm: drop", 2},
      {"causal_softmax: drop", 1},
      {"log_softmax: drop", 1}};
  Census census;
  for_each_example([&](const char* name, const Written& graph) {
    const auto has_survivor = [&](const Rule& rule) {
      return same_functions.count(std::string(name) + ": " + rule.name) != 0;
    };
    // The examples above are enough to try another compiler.
    if (!test::fewer_types ||
        std::any_of(std::begin(mutations), std::end(mutations), has_survivor)) {
      try_mutants(name, graph, census);
    }
  });
  for (const auto& survivor : census.survivors) {
    CAPTURE(survivor.first, survivor.second);
    CHECK(same_functions.count(survivor.first) == 1);
  }
  CHECK(census.survivors == same_functions);
  for (const Rule& rule : mutations) {
    CAPTURE(rule.name);
    CHECK(census.mutants[rule.name] >= (test::fewer_types ? 1 : rule.least_mutants));
  }
}

}  // namespace mutants
