// The tests spend most of their time in the functions below, and in what those call. This file is
// optimised, and it comes first when a test program is linked. The linker keeps the first copy of
// an inline function, so the tests run quickly although their own files are compiled quickly.

#include <brctile/check/formula_check.hpp>
#include <brctile/check/interpreter.hpp>
#include <brctile/verify.hpp>

namespace test::optimised {

// The compiler emits an inline function if its address is taken.
auto* check_formula = &brctile::detail::check_formula;
auto* run_check = &brctile::detail::run_check;
auto* run = &brctile::detail::run;
auto* interpret = &brctile::detail::interpret;
auto* verify = &brctile::verify;

}  // namespace test::optimised
