#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "../check/formula_check.hpp"
#include "../device/kernel.hpp"

// Opt-in: link brctile::sim. Tests a formula in one line.

BRCTILE_BEGIN_NAMESPACE

namespace sim {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs a formula's real kernel on both architectures and under both policies, over many shapes,
/// and compares each output element with `reference`.
///
/// The reference gets one element of each input: floats as double, and integers and bools as they
/// are. It may take the attributes too, after the inputs. For several outputs it returns a tuple.
template <auto Formula, class Inputs, class Outputs, class Reference, class... Attributes>
Checked check(Reference reference, const CheckOptions& options, Attributes... attributes) {
  namespace inner = ::brctile::detail;
  const auto with_attributes = [=](auto... elements) {
    if constexpr (std::is_invocable_v<const Reference&, decltype(elements)..., Attributes...>) {
      return reference(elements..., attributes...);
    } else {
      return reference(elements...);
    }
  };
  const auto kernel = [=](const device::TilingData<max_inputs>& tiling,
                          std::uint8_t* const* addresses) {
    GM_ADDR inputs[max_inputs] = {};
    GM_ADDR outputs[max_outputs] = {};
    std::copy_n(addresses, tiling.walk.inputs, inputs);
    std::copy_n(addresses + tiling.walk.inputs, tiling.layout.outputs, outputs);
    AscendC::TPipe pipe;
    device::run<Formula, Inputs, Outputs>(pipe, tiling, inputs, outputs, attributes...);
  };
  return inner::check_formula({inner::formula::Recorded<Formula>::graph,
                               inner::specify(Inputs{}, Outputs{}),
                               {inner::Expected(attributes).number...},
                               inner::erase_types(Inputs{}, Outputs{}, with_attributes),
                               kernel},
                              options, AscendC::built_for);
}

/// The same, with the default options.
template <auto Formula, class Inputs, class Outputs, class Reference, class... Attributes,
          class = std::enable_if_t<(!std::is_same_v<Attributes, CheckOptions> && ...)>>
Checked check(Reference reference, Attributes... attributes) {
  return check<Formula, Inputs, Outputs>(reference, CheckOptions{}, attributes...);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim

BRCTILE_END_NAMESPACE
