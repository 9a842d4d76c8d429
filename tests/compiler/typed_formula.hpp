#pragma once

#include <algorithm>
#include <brctile/format.hpp>
#include <memory>
#include <string>
#include <vector>

#include "../support/catch.hpp"
#include "run_program.hpp"

// A formula with its types, recorded at run time so that a test case costs no kernel.

namespace test {

using brctile::Arch;
using brctile::Attribute;
using brctile::DType;
using brctile::IntegerAttribute;
using brctile::Scalar;
using brctile::Values;

inline brctile::sim::Rules least_exact() {
  brctile::sim::Rules rules;
  rules.least_exact = true;
  return rules;
}

class TypedFormula {
 public:
  /// Without `outputs`, they have the formula's own types.
  template <class Lambda>
  TypedFormula(Lambda lambda, const std::vector<DType>& inputs,
               const std::vector<DType>& outputs = {})
      : graph_(std::make_shared<compiler::Graph>(
            compiler::Recorder<decltype(+lambda)>::record(lambda))),
        written_{*graph_, graph_->nodes, 0} {
    std::transform(inputs.begin(), inputs.end(), types_.inputs, compiler::type_for);
    std::transform(outputs.begin(), outputs.end(), types_.outputs, compiler::type_for);
    types_ = with_own_outputs(written_, types_);
  }

  [[nodiscard]] DType output_type() const { return dtype_for(types_.outputs[0]); }

  [[nodiscard]] Simulated run_on(const Way& way, const std::vector<Arguments>& elements) const {
    return run_program(written_, types_, way, elements);
  }

  /// The first output on the simulator, or why there is none. Attributes follow the inputs.
  [[nodiscard]] std::string value_on(Arch arch, const std::vector<Exact>& given,
                                     const brctile::sim::Rules& rules = {}) const {
    Arguments arguments;
    for (int i = 0; i < written_.inputs; ++i) {
      arguments.inputs[i] = brctile::detail::bits_for(given[i], types_.inputs[i]);
    }
    std::copy(given.begin() + written_.inputs, given.end(), arguments.attributes);
    Way way{arch};
    way.rules = rules;
    const Simulated simulated = run_on(way, {arguments});
    return simulated.fault.empty()
               ? brctile::detail::number_text(
                     brctile::detail::number_in(simulated.outputs[0][0], types_.outputs[0]), 20)
               : simulated.fault;
  }

  /// The calls and the buffers as `explain` lists them, or the refusal.
  [[nodiscard]] std::string listing_on(Arch arch) const {
    const auto lowered = lower(written_, types_, arch);
    return lowered.error.ok() ? "\n" + test::program_text(lowered.program) : text_of(lowered.error);
  }

 private:
  std::shared_ptr<compiler::Graph> graph_;
  compiler::Written written_;
  compiler::ElementTypes types_;
};

}  // namespace test
