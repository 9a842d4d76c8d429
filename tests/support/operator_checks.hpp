#pragma once

#include <brctile/sim/check.hpp>
#include <cmath>
#include <tuple>

#include "catch.hpp"

// Runs an example operator in each of its types, against a reference that shares no code with it.

namespace test {

using brctile::In;
using brctile::Out;
using brctile::sim::CheckOptions;
using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t,
    std::uint64_t, std::uint8_t;

template <class... Types>
struct Each {};

using Floats = Each<half, bfloat16_t, float>;

template <class T, class Seen>
using Same = T;

template <template <class...> class List, class T, std::size_t... Index>
List<Same<T, std::integral_constant<std::size_t, Index>>...> repeated(
    std::index_sequence<Index...> /*indices*/);

template <template <class...> class List, class T, int Count>
using Repeated = decltype(repeated<List, T>(std::make_index_sequence<Count>{}));

inline void require_passes(const brctile::sim::Checked& checked, const char* name) {
  CAPTURE(name, checked.message);
  CHECK(checked.on_3510 == brctile::Verdict::pass);
  CHECK(checked.on_2201 == brctile::Verdict::pass);
}

/// `Form<T>` has the `Inputs` and `Outputs` for one type.
template <auto Formula, template <class> class Form, class First, class... Others, class Reference,
          class... Extras>
void check_forms(const char* name, Each<First, Others...> /*types*/, Reference reference,
                 Extras... extras) {
  require_passes(
      brctile::sim::check<Formula, typename Form<First>::Inputs, typename Form<First>::Outputs>(
          reference, extras...),
      name);
  if constexpr (!fewer_types && sizeof...(Others) != 0) {
    check_forms<Formula, Form>(name, Each<Others...>{}, reference, extras...);
  }
}

/// Every input and every output has the type `T`, unless the output's is `Result`.
template <auto Formula, class Result = void>
struct Uniform {
  static constexpr const auto& graph = brctile::detail::formula::Recorded<Formula>::graph;
  template <class T>
  struct Form {
    using Inputs = Repeated<In, T, graph.inputs>;
    using Outputs =
        Repeated<Out, std::conditional_t<std::is_void_v<Result>, T, Result>, graph.outputs>;
  };
};

template <auto Formula, class Result = void, class Types, class Reference, class... Extras>
void check_all(const char* name, Types types, Reference reference, Extras... extras) {
  check_forms<Formula, Uniform<Formula, Result>::template Form>(name, types, reference, extras...);
}

/// One check, with inputs of the type `T`.
template <auto Formula, class T, class Result = void, class Reference, class... Extras>
brctile::sim::Checked check_in(Reference reference, Extras... extras) {
  using Form = typename Uniform<Formula, Result>::template Form<T>;
  return brctile::sim::check<Formula, typename Form::Inputs, typename Form::Outputs>(reference,
                                                                                     extras...);
}

/// Whether both chips fail.
inline bool fails(const brctile::sim::Checked& checked) {
  return checked.on_2201 == brctile::Verdict::fail && checked.on_3510 == brctile::Verdict::fail;
}

/// "pass", or else the message, so that a failed test shows it.
inline std::string pass_or_why(const brctile::sim::Checked& checked) {
  return checked.ok() ? "pass" : checked.message;
}

/// Integers wrap, which C++ promises for unsigned ones only.
template <class T>
auto wide(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<uint64_t>(value);
  } else {
    return value;
  }
}

template <class T>
bool same(T a, T b) {
  return std::equal_to<>()(a, b);
}

template <class T>
T largest(T a, T b) {
  return !same(b, b) || a < b ? b : a;
}

template <class T>
T smallest(T a, T b) {
  return !same(b, b) || b < a ? b : a;
}

inline double logistic(double x) { return 1 / (1 + std::exp(-x)); }

/// Finite inputs in a range, for operators that are defined only there.
inline CheckOptions between(double low, double high) { return CheckOptions{low, high, false}; }

}  // namespace test
