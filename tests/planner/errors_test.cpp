#include "../support/catch.hpp"

using namespace brctile;
using test::problem_of;
using test::text_of;

namespace {

std::string refusal(const Problem& problem, const SocSpec& spec = soc::dav_2201) {
  return text_of(make_plan(problem, spec).error());
}

template <class Value>
std::string refusal(Value Options::*option, Value value) {
  Options options;
  options.*option = value;
  return text_of(make_plan(problem_of({{4, 8}, {8}}), soc::dav_2201, options).error());
}

std::string view_refusal(const Shape& strides) {
  return refusal(Problem{{{{4, 8}, DType::float32, strides}}});
}

Shape ones(int rank) {
  Shape shape;
  while (shape.requested_size() < rank) {
    shape.push_back(1);
  }
  return shape;
}

}  // namespace

TEST_CASE("Shape errors name the input and its own axis", "[errors]") {
  CHECK(refusal(problem_of({{2, 4, 3}, {4, 5}})) == "input 1, axis 1: extent 5 must be 1 or 3");
  CHECK(refusal(problem_of({{1, 4}, {1, 4}, {1, 5}})) ==
        "input 2, axis 1: extent 5 must be 1 or 4");
  CHECK(refusal(problem_of({{0}, {3}})) == "input 1, axis 0: extent 3 must be 1 or 0");
  CHECK(refusal(problem_of({{4}, {INT64_MIN}})) ==
        "input 1, axis 0: extent -9223372036854775808 is negative; resolve unknown extents before "
        "tiling");
  CHECK(refusal(problem_of({{1}, ones(26)})) ==
        "input 1: rank 26; expected at most 25, so merge some axes first");
  CHECK(refusal(problem_of({{2, 1, 2, 1, 2, 1, 2, 1, 2, 1}, {2, 1, 2, 1, 2, 1, 2, 1, 2}})) ==
        "10 axes are left after collapse; expected at most 9, so expand one input beforehand");
}

TEST_CASE("A declared output is checked", "[errors]") {
  Problem problem = problem_of({{1, 8}, {4, 8}});
  problem.output_shape = {1, 8};
  CHECK(refusal(problem) ==
        "input 1, axis 0: extent 4 does not broadcast to the declared output's extent 1");
  problem.output_shape = Shape{};
  CHECK(refusal(problem) == "input 0: rank 2 is above the declared output's rank 0");
  problem.output_shape = {-1, 4, 8};
  CHECK(test::contains(refusal(problem), "output, axis 0: extent -1 is negative"));
  problem.output_shape = ones(30);
  CHECK(refusal(problem) == "rank 30; expected at most 25, so merge some axes first");
}

TEST_CASE("A size that wraps around is an error, and the largest that does not is a plan",
          "[errors]") {
  constexpr std::int64_t two_to_32 = std::int64_t{1} << 32;
  STATIC_REQUIRE(make_plan(problem_of({{two_to_32, 1}, {two_to_32}}), soc::dav_2201).error().code ==
                 Errc::size_overflow);
  CHECK(
      refusal(problem_of({{INT64_MAX / 4 + 1}})) ==
      "output, axis 0: extent 2305843009213693952 makes the size in bytes overflow int64; expected "
      "at most 2305843009213693951");
  CHECK(make_plan(problem_of({{two_to_32, two_to_32, 1}, {0}}), soc::dav_2201).error().input == 0);
  // A constant expression cannot overflow, so these prove that the arithmetic does not.
  STATIC_REQUIRE(make_plan(problem_of({{INT64_MAX}}, DType::int8), soc::dav_2201));
  STATIC_REQUIRE(make_plan(problem_of({{INT64_MAX}}, DType::int8), soc::dav_2201, test::balanced));
}

TEST_CASE("The signature's counts and types are checked", "[errors]") {
  CHECK(refusal(Problem{}) == "0 inputs; expected 1 to 16");
  Problem many;
  Problem many_temporaries = problem_of({{4}});
  for (int i = 0; i < 17; ++i) {
    many.inputs.push_back({{4}});
    many_temporaries.temporaries.push_back(DType::int8);
  }
  CHECK(refusal(many) == "17 inputs; expected 1 to 16");
  CHECK(refusal(many_temporaries) == "17 temporaries; expected at most 16, so reuse some");
  CHECK(refusal(problem_of({{4}}, DType::int4)) ==
        "input 0: dtype int4 is not supported; expected elements of 1, 2, 4 or 8 bytes");

  Problem problem = problem_of({{4}});
  problem.outputs = {DType::int8, DType::int8, DType::int8, DType::int8, DType::int8};
  CHECK(refusal(problem) == "5 outputs; expected 1 to 4");
  problem.outputs = {DType::int4};
  CHECK(refusal(problem) == "output dtype int4 is not supported; expected 1, 2, 4 or 8 bytes");
  problem.outputs = {DType::int8};
  problem.temporaries = {DType::none};
  CHECK(refusal(problem) == "temporary dtype none is not supported; expected 1, 2, 4 or 8 bytes");
}

TEST_CASE("A view that cannot run says what to do", "[errors]") {
  CHECK(view_refusal({1}) == "input 0: 1 strides; expected one for each of its 2 axes");
  CHECK(view_refusal({-8, 1}) ==
        "input 0, axis 0: stride -8 is negative; make the input contiguous");
  CHECK(view_refusal({INT64_MAX, 1}) ==
        "input 0, axis 0: stride 9223372036854775807 spreads the view over 1099511627776 bytes or "
        "more; make the input contiguous");
}

TEST_CASE("The chip is checked", "[errors]") {
  const Problem problem = problem_of({{8}});
  CHECK(refusal(problem, {static_cast<Arch>(2002)}) ==
        "architecture 2002 is not supported; expected 2201 or 3510");
  CHECK(refusal(problem, {Arch::dav_2201, 0}) == "0 cores; expected 1 to 65535");
  CHECK(refusal(problem, {Arch::dav_2201, 48, 0}) == "UB size 0; expected 1 to 2147483647 bytes");
  CHECK(refusal(problem, {Arch::dav_2201, 48, 511}) ==
        "511 bytes of UB are usable; the smallest tile needs 512, so use fewer buffers");
  CHECK(refusal(problem, {Arch::dav_3510, 48, 1024, -1}) == "NDDMA cache size -1 is negative");
  CHECK(text_of(find_soc("Ascend910B").error()) ==
        "no SoC preset has this name; expected one of soc::presets, which `brctile socs` lists");
}

TEST_CASE("The options are checked", "[errors]") {
  using Number = std::int64_t;
  CHECK(refusal<Number>(&Options::buffer_num, -1) ==
        "buffer_num -1; expected a positive number, or 0 to have it derived");
  CHECK(refusal<Number>(&Options::buffer_num, INT64_MAX) ==
        "196352 bytes of UB are usable; the smallest tile needs 9223372036854775807, so use fewer "
        "buffers");
  CHECK(refusal<Number>(&Options::extra_size, -1) ==
        "extra_size -1; expected 0 to 196352, the UB size");
  CHECK(refusal<Number>(&Options::max_dtype_bits, 4) ==
        "dtype width of 4 bits; expected 8, 16, 32 or 64");
  CHECK(refusal<Number>(&Options::min_dtype_bits, 12) ==
        "dtype width of 12 bits; expected 8, 16, 32 or 64");
  CHECK(refusal<Number>(&Options::one_dim_align, 256) == "one_dim_align 256; expected 128 or 512");
  CHECK(refusal<Number>(&Options::row_align, 48) ==
        "row_align 48; expected 0, or a power of two up to 512 bytes");
  CHECK(refusal<Number>(&Options::row_align, INT64_MIN) ==
        "row_align -9223372036854775808; expected 0, or a power of two up to 512 bytes");
  CHECK(refusal<Number>(&Options::row_align, 32) ==
        "row_align 32 is for a kernel that lays out UB by itself; give its buffer_num too");
  CHECK(refusal<Number>(&Options::tile_cost_bytes, -1) ==
        "tile cost -1; expected 0 to 2147483647 bytes");
  CHECK(refusal(&Options::force, Force::nddma) ==
        "NDDMA was forced on DAV_2201, which has none; it needs DAV_3510");
  CHECK(refusal(&Options::policy, static_cast<Policy>(7)) ==
        "policy, force or l2_bypass has the value 7, which is none of its enumerators");
  Options crossed;
  crossed.max_dtype_bits = 16;
  crossed.min_dtype_bits = 32;
  CHECK(text_of(make_plan(problem_of({{8}}), soc::dav_2201, crossed).error()) ==
        "min_dtype_bits 32 is above max_dtype_bits 16");
}

TEST_CASE("The stages check their input when they are called alone", "[errors]") {
  CHECK(text_of(split_ub({4, 8}, 0).error()) == "a count of 0; expected at least 1");
  CHECK(split_ub({4, -8}, 64).error().code == Errc::negative_extent);
  CHECK(split_ub({INT64_MAX, 2}, 64).error().code == Errc::size_overflow);
  CHECK(split_ub({1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, 64).error().code == Errc::collapsed_rank);
  CHECK(split_cores(-1, 4).error().code == Errc::not_positive);
  CHECK(split_cores(4, 0).error().code == Errc::core_count);
  CHECK(collapse(Problem{}).error().code == Errc::input_count);
}

TEST_CASE("A plan that was refused gives no tiling data", "[errors]") {
  const auto refused = make_plan(problem_of({{4, 8}, {8}}), {Arch::dav_2201, 48, 100});
  REQUIRE(!refused);
  CHECK(text_of(make_tiling_data<2>(*refused).error()) ==
        "the plan is not one that make_plan accepted; test ok() first");
  CHECK(make_tile_walk<2>(Plan{}).error().code == Errc::not_a_plan);
  CHECK(measure(*refused).load_bytes == 0);
}

TEST_CASE("Every error code has words, and they fit", "[errors]") {
  for (int code = 0; code <= static_cast<int>(Errc::table_differs); ++code) {
    if (code == 17) {  // No code has this number.
      continue;
    }
    CAPTURE(code);
    const std::string text = text_of(Error{static_cast<Errc>(code), 15, 24, INT64_MIN, INT64_MIN});
    CHECK(text.size() > std::string("input 15, axis 24: ").size());
    CHECK(text.size() < 200);
  }
}
