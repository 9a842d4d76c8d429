// The formula that docs/architecture.md shows, and a function that is added as it describes.

#include "typed_formula.hpp"

namespace walk {
namespace {

using namespace test;

constexpr Value gate(Value x, Value y) { return x * sigmoid(y) + (Value(1) + 2); }

/// What a row of the list of functions stands for.
constexpr compiler::Function softsign_function{
    "softsign",
    1,
    [](Exact x, Exact, Exact) { return x / (1 + __builtin_fabsl(x)); },
    [](const Value& x, const Value&, const Value&) { return x / (abs(x) + 1); },
    {2}};

constexpr Value softsign(const Value& x) { return called(softsign_function, x); }

/// The live nodes in a form that does not depend on their order.
std::string term_text(const compiler::Node* nodes, compiler::Id id) {
  using compiler::Op;
  const compiler::Node& node = nodes[id];
  if (node.operands[0] == 0) {
    return node.op == Op::input  ? (node.integer == 0 ? "x" : "y")
           : node.op == Op::real ? fmt::format("{:.1f}", node.real)
                                 : fmt::format("{}", node.integer);
  }
  const std::string name = node.op == Op::function  ? node.function->name
                           : node.op == Op::convert ? name_of(dtype_for(node.type))
                                                    : compiler::primitive_of[node.op].name;
  const std::string first = term_text(nodes, node.operands[0]);
  return node.operands[1] == 0
             ? fmt::format("{}({})", name, first)
             : fmt::format("({} {} {})", first, name, term_text(nodes, node.operands[1]));
}

}  // namespace

TEST_CASE("The manual shows what each pass makes of one formula", "[walk]") {
  const compiler::Written& written = compiler::Recorded<gate>::graph;
  const auto types = with_own_outputs(written, compiler::all_inputs(DType::float16));
  const compiler::Graph typed = type_pass(written, types);
  const compiler::Graph simplified = simplify(typed);
  const std::string page = read_file(BRCTILE_SOURCE_DIR "/docs/architecture.md");
  for (const std::string& shown :
       {term_text(written.nodes, written.results[0]), term_text(typed.nodes, typed.results[0]),
        term_text(simplified.nodes, simplified.results[0]),
        test::program_text(lower(written, types, Arch::dav_2201).program)}) {
    CAPTURE(shown);
    CHECK(contains(page, shown));
  }
}

TEST_CASE("One definition is enough for a new function, in every type", "[walk]") {
  for (const DType dtype : {DType::int8, DType::bfloat16, DType::float32}) {
    const TypedFormula formula([](Value x) { return softsign(x); }, {dtype});
    CHECK(formula.value_on(Arch::dav_2201, {-3}) == "-0.75");
    CHECK(formula.value_on(Arch::dav_3510, {-3}) == "-0.75");
  }
}

}  // namespace walk
