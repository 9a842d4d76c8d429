#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "../check/operator_check.hpp"
#include "check_subject.hpp"

// Opt-in: link brctile::sim_cann. Tests an operator's tiling function and its kernel together.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

template <std::size_t>
using AddressArgument = std::uint8_t*;

template <class Kernel, std::size_t... Index>
constexpr bool takes_addresses(std::index_sequence<Index...> /*indices*/) {
  return std::is_invocable_v<const Kernel&, AddressArgument<Index>..., std::uint8_t*,
                             std::uint8_t*>;
}

template <std::size_t Tensors, class Kernel, std::size_t... Index>
auto with_address_list(Kernel kernel, std::index_sequence<Index...> /*indices*/) {
  return [kernel](std::uint8_t* const* addresses, gert::TilingContext& context) {
    std::uint8_t* workspace = addresses[Tensors];
    kernel(addresses[Index]..., workspace, context.raw.bytes.data());
  };
}

/// A kernel that takes no address for its outputs updates its inputs.
template <class... Inputs, class... Outputs, class Tiling, class Kernel>
OperatorUnderTest operator_of(const Subject& subject, In<Inputs...> /*inputs*/,
                              Out<Outputs...> /*outputs*/, Tiling tiling, Kernel kernel) {
  using InputsAlone = std::index_sequence_for<Inputs...>;
  using All = std::index_sequence_for<Inputs..., Outputs...>;
  constexpr bool declares_outputs =
      takes_addresses<Kernel>(All{}) || !takes_addresses<Kernel>(InputsAlone{});
  using Passed = std::conditional_t<declares_outputs, All, InputsAlone>;
  return {{subject, declares_outputs}, tiling, with_address_list<All::size()>(kernel, Passed{})};
}

/// The same for an `AtRow`. Its table follows the inputs, and once more if it is declared as an
/// output too.
template <std::size_t... Input, class Tiling, class Kernel>
OperatorUnderTest table_writer_of(const Subject& subject, std::index_sequence<Input...> /*inputs*/,
                                  Tiling tiling, Kernel kernel) {
  constexpr std::size_t table = sizeof...(Input);
  using Once = std::index_sequence<Input..., table>;
  using Twice = std::index_sequence<Input..., table, table>;
  constexpr bool declares_outputs = !takes_addresses<Kernel>(Once{});
  using Passed = std::conditional_t<declares_outputs, Twice, Once>;
  return {{subject, declares_outputs}, tiling, with_address_list<table + 1>(kernel, Passed{})};
}

}  // namespace detail

namespace sim {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs `tiling` for inputs of these shapes, launches `kernel` with the block count and the key
/// that it set, and compares each output element with `reference`. The kernel takes its inputs, its
/// outputs, a workspace and the tiling data, as in CANN. If it takes no outputs,
/// the operator declares none, and `Outputs` describes the inputs that it updates.
///
/// The reference is like that of `check`, or it is wrapped in `whole_rows` or `whole_tensors`.
template <class Inputs, class Outputs, class Tiling, class Kernel, class Reference>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       Reference reference, const OperatorOptions& options = {}) {
  namespace check = ::brctile::detail;
  const check::Subject subject = check::subject_of(Inputs{}, Outputs{}, reference);
  return check::check_operator(check::operator_of(subject, Inputs{}, Outputs{}, tiling, kernel),
                               shapes, options, check::chips_for(detail::built_for, options.chips));
}

/// The same for an operator that computes `Formula`, with these values for its attributes. The
/// reference, the data and the questions are then those of `check`. For an `AtRow`, `shapes` ends
/// with the shape of its table.
template <auto Formula, class Inputs, class Outputs, class Tiling, class Kernel, class Reference,
          class... Attributes>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       Reference reference, const OperatorOptions& options = {},
                       Attributes... attributes) {
  namespace check = ::brctile::detail;
  const check::Subject subject =
      check::subject_of<Formula, Inputs, Outputs>(reference, attributes...);
  check::OperatorUnderTest tested;
  if constexpr (constexpr check::Outline outline = check::StepOf<Formula>::outline;
                outline.writes_table()) {
    tested = check::table_writer_of(subject, std::make_index_sequence<outline.input_tensors()>{},
                                    tiling, kernel);
  } else {
    tested = check::operator_of(subject, Inputs{}, Outputs{}, tiling, kernel);
  }
  return check::check_operator(tested, shapes, options,
                               check::chips_for(detail::built_for, options.chips));
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim

BRCTILE_END_NAMESPACE
