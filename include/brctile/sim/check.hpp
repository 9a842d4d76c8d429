#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "../check/formula_check.hpp"
#include "../device/kernel.hpp"
#include "check_subject.hpp"

// Opt-in: link brctile::sim. Tests a formula in one line.

BRCTILE_BEGIN_NAMESPACE

namespace sim {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs a formula's real kernel on both architectures and under both policies, over many shapes,
/// and asks the three questions of docs/testing.md.
///
/// The reference gets one element of each input: floats as double, and integers and bools as they
/// are. It may take the attributes too, after the inputs. For several outputs it returns a tuple.
/// `Halves` and `Pairs` are two arguments or two results, and an `Index` is an int32.
/// For a `RowTable` it gets the element that was looked up.
/// A reference that is wrapped in `whole_tensors` gets tensors that need no broadcasting. A
/// formula with a reduction needs such a reference, or one that is wrapped in `whole_rows`.
template <auto Formula, class Inputs, class Outputs, class Reference, class... Attributes>
Checked check(Reference reference, const CheckOptions& options, Attributes... attributes) {
  namespace inner = ::brctile::detail;
  static_assert(sizeof...(Attributes) == inner::formula::Recorded<Formula>::graph.attributes,
                "brctile: after the options, pass the value of each of the formula's attributes");
  const auto kernel = [=](const Plan& plan, std::uint8_t* const* addresses) {
    GM_ADDR inputs[inner::formula::TypesOf<Inputs>::count];
    GM_ADDR outputs[inner::formula::TypesOf<Outputs>::count];
    std::copy_n(addresses, std::size(inputs), inputs);
    std::copy_n(addresses + std::size(inputs), std::size(outputs), outputs);
    const device::TilingFor<Formula> tiling = *make_tiling_for<Formula>(plan);
    AscendC::TPipe pipe;
    device::run<Formula, Inputs, Outputs>(pipe, tiling, inputs, outputs, attributes...);
  };
  return inner::check_formula(inner::subject_of<Formula, Inputs, Outputs>(reference, attributes...),
                              kernel, options, detail::built_for);
}

/// The same, with the default options.
template <auto Formula, class Inputs, class Outputs, class Reference, class... Attributes,
          class = std::enable_if_t<(!std::is_base_of_v<CheckOptions, Attributes> && ...)>>
Checked check(Reference reference, Attributes... attributes) {
  return check<Formula, Inputs, Outputs>(reference, CheckOptions{}, attributes...);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim

BRCTILE_END_NAMESPACE
