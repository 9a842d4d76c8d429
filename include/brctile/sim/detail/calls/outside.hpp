#pragma once

#include "tensors.hpp"

// Calls that the simulator lacks. They are declared only so that the compiler's error says why a
// kernel that uses one cannot be simulated.

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a function's name.
#define BRCTILE_DETAIL_REFUSED(Name, kind, ...)                                         \
  template <__VA_ARGS__, class... Arguments>                                            \
  void Name(const Arguments&... /*arguments*/) {                                        \
    static_assert(model::never<T, Arguments...>,                                        \
                  "this kernel calls " #Name ", but brctile's simulator has no " kind); \
  }
#define BRCTILE_DETAIL_OUTSIDE(Name, kind)                           \
  BRCTILE_DETAIL_REFUSED(Name, kind, class T = void, auto... Values) \
  BRCTILE_DETAIL_REFUSED(Name, kind, class T, class U, auto... Values)
// NOLINTEND(bugprone-macro-parentheses)

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {
template <class...>
inline constexpr bool never = false;
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

// A test program that has `using namespace AscendC` may use these names for its own things.
#ifdef BRCTILE_DETAIL_OPERATOR_BUILD
BRCTILE_SIM_BEGIN_ASCENDC

BRCTILE_DETAIL_OUTSIDE(ReduceMean, "such reduction")
BRCTILE_DETAIL_OUTSIDE(ReduceProd, "such reduction")
BRCTILE_DETAIL_OUTSIDE(ReduceAny, "such reduction")
BRCTILE_DETAIL_OUTSIDE(ReduceAll, "such reduction")
BRCTILE_DETAIL_OUTSIDE(CumSum, "scans")
BRCTILE_DETAIL_OUTSIDE(SoftMax, "such reduction")
BRCTILE_DETAIL_OUTSIDE(Sort, "sorting")
BRCTILE_DETAIL_OUTSIDE(Sort32, "sorting")
BRCTILE_DETAIL_OUTSIDE(MrgSort, "sorting")
BRCTILE_DETAIL_OUTSIDE(TopK, "sorting")
BRCTILE_DETAIL_OUTSIDE(Mmad, "cube work")
BRCTILE_DETAIL_OUTSIDE(LoadData, "cube work")
BRCTILE_DETAIL_OUTSIDE(Fixpipe, "cube work")
BRCTILE_DETAIL_OUTSIDE(SetAtomicAdd, "atomic stores")
BRCTILE_DETAIL_OUTSIDE(SetAtomicMax, "atomic stores")
BRCTILE_DETAIL_OUTSIDE(SetAtomicMin, "atomic stores")

BRCTILE_SIM_END_ASCENDC
#endif
