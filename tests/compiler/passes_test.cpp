// Each pass keeps the meaning of random formulas. The first is compared with PyTorch's rules, each
// later one with the first, and so is the program that the simulator runs.

#include <cstdlib>

#include "../support/catch.hpp"
#include "random_formula.hpp"
#include "run_program.hpp"

namespace passes {
namespace {

using namespace test;
using namespace compiler;
using brctile::Arch;
using brctile::detail::interpret;
using brctile::detail::number_in;

/// Tells 0 from -0, but not one NaN from another.
std::string element_text(Bits bits, Type type) {
  const Exact number = number_in(bits, type);
  return std::isnan(number) ? "nan" : brctile::detail::number_text(number, 20);
}

/// What Tensor.to gives, but that a float is rounded to an integer and saturates.
Bits converted(const torch::Element& element, Type type) {
  const bool is_real = element.category == torch::Element::floating;
  if (is_float(type) || is_truth(type)) {
    const float limit = is_float8(type) ? static_cast<float>(highest_of(type)) : HUGE_VALF;
    return is_truth(type)
               ? (element.is_true() ? 1 : 0)
               : brctile::detail::bits_for(std::clamp(element.as_float(), -limit, limit), type);
  }
  const torch::Range range = torch::range_of(8 * type.bytes, is_signed(type));
  const float finite = std::isnan(element.real) ? 0 : std::clamp(element.real, -1e30F, 1e30F);
  const torch::Whole whole =
      is_real ? std::clamp(static_cast<torch::Whole>(std::nearbyint(finite)), range.low, range.high)
              : element.whole;
  return static_cast<Bits>(torch::range_of(8 * type.bytes, false).wrapped(whole));
}

/// False if `minimum` or `maximum` gets 0 and -0.
bool is_specified(const Graph& graph, const std::vector<Bits>& values) {
  for (int id = 1; id < graph.count; ++id) {
    const Node& node = graph.nodes[id];
    const Bits a = values[node.operands[0]];
    const Bits b = values[node.operands[1]];
    const bool meets_zeros = node.type == float32 && (a | b) == 0x80000000 && a != b;
    if (primitive_of[node.op].typing == Typing::extreme && meets_zeros) {
      return false;
    }
  }
  return true;
}

struct Tally {
  int formulas = 0;
  int on_chips = 0;
  int known_elements = 0;
  int too_wide = 0;  ///< Those that need more temporaries than a plan can have.
};

class Trial {
 public:
  Trial(std::uint64_t seed, Tally& tally) : formula_(seed), tally_(tally) {}

  /// Empty if every stage agrees.
  std::string first_difference() {
    const Graph typed = type_pass(formula_.written, formula_.types);
    if (!typed.ok()) {
      return "";
    }
    ++tally_.formulas;
    for (const Arguments& element : formula_.random_elements(40)) {
      if (const std::vector<Bits> values = interpret(typed, element); is_specified(typed, values)) {
        elements_.push_back(element);
        outputs_.push_back({values[typed.results[0]], values[typed.results[1]]});
        compare_with_pytorch(typed);
      }
    }
    const Graph simplified = simplify(typed);
    compare("simplify", simplified);
    for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
      const Graph split = split_int64(simplified, target_of(arch));
      if (split.ok()) {
        compare("split_int64", split);
      }
      compare_on(arch, legalize(split, target_of(arch)));
    }
    return difference_;
  }

 private:
  void compare(const std::string& stage, std::size_t element, int output, Bits bits) {
    const Type type = formula_.types.outputs[output];
    if (bits == outputs_[element][output] || !difference_.empty() ||
        element_text(bits, type) == element_text(outputs_[element][output], type)) {
      return;
    }
    difference_ = formula_.text + "inputs";
    for (int i = 0; i < formula_.written.inputs; ++i) {
      difference_ += " " + element_text(elements_[element].inputs[i], formula_.types.inputs[i]);
    }
    difference_ +=
        ", attribute " + brctile::detail::number_text(elements_[element].attributes[0], 20) +
        ", output " + std::to_string(output) + ": " + stage + " gives " + element_text(bits, type) +
        ", and the type pass " + element_text(outputs_[element][output], type);
  }

  void compare_with_pytorch(const Graph& typed) {
    const std::vector<torch::Element> expected = formula_.expected(elements_.back());
    for (int i = 0; i < formula_.written.outputs; ++i) {
      // An 8-bit input that is only passed on is not converted, so its infinity does not saturate.
      const Node& result = typed.nodes[typed.results[i]];
      if (expected[i].is_known && !(is_float8(result.type) && result.operands[0] == 0)) {
        ++tally_.known_elements;
        compare("PyTorch", elements_.size() - 1, i,
                converted(expected[i], formula_.types.outputs[i]));
      }
    }
  }

  void compare(const std::string& pass, const Graph& graph) {
    for (std::size_t k = 0; k < elements_.size(); ++k) {
      const std::vector<Bits> values = interpret(graph, elements_[k]);
      for (int i = 0; i < graph.outputs; ++i) {
        compare(pass, k, i, values[graph.results[i]]);
      }
    }
  }

  void compare_on(Arch arch, const Graph& legal) {
    const std::string chip(brctile::name_of(arch));
    if (!legal.ok() || elements_.empty()) {
      // Only DAV_2201 lacks something: the 8-bit floats, and the division of uint32 and of 64 bits.
      // A power of 64-bit tensors is too long for it.
      const bool is_division = calls(formula_.written.nodes[legal.refusal.origin], divides);
      const bool may_refuse =
          arch == Arch::dav_2201 &&
          (legal.refusal.code == brctile::Errc::formula_float8 ||
           legal.refusal.code == brctile::Errc::formula_too_large ||
           (is_division && (legal.refusal.type.bytes == 8 || legal.refusal.type == uint32)));
      difference_ += legal.ok() || may_refuse ? "" : formula_.text + chip + " refuses it";
      return;
    }
    ++tally_.on_chips;
    compare("legalize for " + chip, legal);
    compare("read back for " + chip, read_back(legal, target_of(arch)));
    const Simulated simulated = run_program(formula_.written, formula_.types, {arch}, elements_);
    const bool is_long_power = arch == Arch::dav_2201 && simulated.fault.rfind("pow on ", 0) == 0;
    if (contains(simulated.fault, "temporaries") || is_long_power) {
      ++tally_.too_wide;
      return;
    }
    if (!simulated.fault.empty()) {
      difference_ += formula_.text + chip + ": " + simulated.fault;
      return;
    }
    for (int i = 0; i < legal.outputs; ++i) {
      for (std::size_t k = 0; k < elements_.size(); ++k) {
        compare("the program for " + chip, k, i, simulated.outputs[i][k]);
      }
    }
  }

  RandomFormula formula_;
  Tally& tally_;
  std::vector<Arguments> elements_;
  std::vector<std::vector<Bits>> outputs_;  ///< Of the type pass, by element.
  std::string difference_;
};

}  // namespace

TEST_CASE("Every pass keeps the meaning of random formulas", "[passes]") {
  const char* wanted = std::getenv("BRCTILE_RANDOM_FORMULAS");
  const int count = wanted != nullptr ? std::atoi(wanted) : fewer_types ? 600 : 3000;
  Tally tally;
  for (int seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    const std::string difference = Trial(seed, tally).first_difference();
    CAPTURE(difference);
    CHECK(difference.empty());
  }
  // Most formulas are accepted, and PyTorch's value is known for most elements.
  CHECK(tally.formulas > count * 3 / 4);
  CHECK(tally.on_chips > count * 5 / 4);
  CHECK(tally.too_wide <= count / 200);
  CHECK(tally.known_elements > count * 25);
}

}  // namespace passes
