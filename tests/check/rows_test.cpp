// Checks with rows: their data and launches, and the mistakes that they have to find.

#include <algorithm>
#include <brctile/cann.hpp>
#include <brctile/sim/check_operator.hpp>
#include <cmath>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "../support/operator_checks.hpp"

namespace checked_rows {
namespace {

using namespace brctile;
using test::contains, test::pass_or_why;

constexpr Values<2> norm_and_factor(Value x, Value gain, Attribute epsilon) {
  const Value factor = rsqrt(row_mean(x * x) + epsilon);
  return {x * factor * gain, factor};
}

using Row = std::vector<double>;

std::pair<Row, double> normalised(const Row& x, const Row& gain, double epsilon) {
  double squares = 0;
  for (const double each : x) {
    squares += each * each;
  }
  const double factor = 1 / std::sqrt(squares / static_cast<double>(x.size()) + epsilon);
  Row y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    y[i] = x[i] * factor * gain[i];
  }
  return {y, factor};
}

std::pair<Row, double> with_epsilon(const Row& x, const Row& gain) {
  return normalised(x, gain, 1e-6);
}

using Inputs = In<float, float>;
using Outputs = Out<float, float>;

struct Tiling {
  device::TilingFor<norm_and_factor> data;
};

void kernel(GM_ADDR x, GM_ADDR gain, GM_ADDR y, GM_ADDR factor, GM_ADDR /*workspace*/,
            GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, read, tiling);
  AscendC::TPipe pipe;
  device::run<norm_and_factor, Inputs, Outputs>(pipe, read.data, {x, gain}, {y, factor}, 1e-6);
}

auto tiling_for(const std::vector<Shape>& shapes, const Shape& factor_strides = {}) {
  return [=](gert::TilingContext* context) {
    Problem problem = test::problem_of({shapes[0], shapes[1]});
    problem.output_strides = {Shape{}, factor_strides};
    const SocSpec chip = *cann::read_soc<platform_ascendc::PlatformAscendC>(*context);
    const Result<Plan> plan = make_plan<norm_and_factor>(problem, chip);
    return plan.ok() && cann::write_tiling(*context, *plan, &Tiling::data).ok() ? ge::GRAPH_SUCCESS
                                                                                : ge::GRAPH_FAILED;
  };
}

const std::vector<Shape> small_shapes{{12, 21}, {21}};

/// It launches less than `sim::check`, and asks the same questions.
template <class Reference>
sim::Checked with_formula(Reference reference, const sim::OperatorOptions& options = {}) {
  return sim::check_operator<norm_and_factor, Inputs, Outputs>(
      tiling_for(small_shapes), kernel, small_shapes, reference, options, 1e-6);
}

template <class Reference>
sim::Checked without_formula(Reference reference, const sim::OperatorOptions& options = {},
                             const std::vector<Shape>& shapes = small_shapes) {
  const Shape strides = options.output_strides.empty() ? Shape{} : options.output_strides[1];
  return sim::check_operator<Inputs, Outputs>(tiling_for(shapes, strides), kernel, shapes,
                                              sim::whole_rows(reference), options);
}

void fails_with(const sim::Checked& checked, const std::string& words) {
  CAPTURE(checked.message, words);
  CHECK(checked.verdict == Verdict::fail);
  CHECK(contains(checked.message, words));
}

/// The kinds of row that the first input gets.
std::set<std::string> kinds_of_row(const sim::OperatorOptions& options,
                                   const std::vector<Shape>& shapes = small_shapes) {
  std::set<std::string> kinds;
  const auto noting = [&](const Row& x, const Row& gain) {
    const auto all = [&](auto holds) { return std::all_of(x.begin(), x.end(), holds); };
    const auto note = [&](bool holds, const char* kind) {
      if (holds) {
        kinds.insert(kind);
      }
    };
    const auto nans = std::count_if(x.begin(), x.end(), [](double a) { return std::isnan(a); });
    note(nans == 1 && all([](double a) { return !std::isinf(a); }), "one NaN");
    note(all([](double a) { return test::same(a, 0.0); }), "zeros");
    note(all([](double a) { return test::same(a, -HUGE_VAL); }), "-inf");
    note(all([](double a) { return std::fabs(a - 1e4) <= 5; }), "large mean");
    return with_epsilon(x, gain);
  };
  CHECK(pass_or_why(without_formula(noting, options, shapes)) == "pass");
  return kinds;
}

}  // namespace

TEST_CASE("A reference may see whole rows", "[checked_rows]") {
  const auto checked = sim::check<norm_and_factor, In<float, float>, Out<float, float>>(
      sim::whole_rows(normalised), 1e-6);
  CHECK(pass_or_why(checked) == "pass");
}

TEST_CASE("The launches have rows of each kind, and the first question sees their results",
          "[checked_rows]") {
  const auto subject =
      detail::subject_of<norm_and_factor, Inputs, Outputs>(sim::whole_rows(normalised), 1e-6);
  std::set<std::int64_t> lengths;
  // It flips the lowest bit of the last factor, if the rows are in pieces.
  const auto spoiling = [&](const Plan& plan, std::uint8_t* const* at) {
    AscendC::TPipe pipe;
    device::run<norm_and_factor, Inputs, Outputs>(pipe, *make_tiling_for<norm_and_factor>(plan),
                                                  {at[0], at[1]}, {at[2], at[3]}, 1e-6);
    lengths.insert(plan.output.back());
    if (plan.passes > 1 && AscendC::GetBlockIdx() + 1 == AscendC::GetBlockNum()) {
      at[3][4 * (plan.elems / plan.output.back() - 1)] ^= 1;
    }
  };
  const sim::Checked checked = detail::check_formula(subject, spoiling, test::between(-5, 5), 0);
  CHECK(test::fails(checked));
  fails_with(checked, "element [0,2,0] of output 1");
  fails_with(checked, "Question 1 failed");
  CHECK(*lengths.begin() == 1);
}

TEST_CASE("The usual mistakes in a norm fail the second question", "[checked_rows]") {
  CHECK(pass_or_why(with_formula(sim::whole_rows(normalised))) == "pass");
  const auto by_the_sum = [](const Row& x, const Row& gain) {
    auto results = with_epsilon(x, gain);
    results.second /= std::sqrt(x.size());
    return results;
  };
  fails_with(with_formula(sim::whole_rows(by_the_sum)), ", in a row of 21 with input 0 = [");
  const auto without_epsilon = [](const Row& x, const Row& gain) { return normalised(x, gain, 0); };
  fails_with(with_formula(sim::whole_rows(without_epsilon)), "Question 2 failed");
  const auto of_the_wrong_term = [](const Row& x, const Row& gain) {
    return with_epsilon(gain, x);
  };
  fails_with(with_formula(sim::whole_rows(of_the_wrong_term)), "Question 2 failed");
}

TEST_CASE("A message says where the row has a NaN", "[checked_rows]") {
  const auto ignoring_nans = [](Row x, const Row& gain) {
    std::replace_if(
        x.begin(), x.end(), [](double each) { return std::isnan(each); }, 0);
    return with_epsilon(x, gain);
  };
  fails_with(with_formula(sim::whole_rows(ignoring_nans)), "], where input 0 is nan at ");
}

TEST_CASE("A result of the wrong form is named", "[checked_rows]") {
  const auto two_rows = [](const Row& x, const Row&) { return std::pair(x, x); };
  fails_with(with_formula(sim::whole_rows(two_rows)),
             "result 1 of the formula has one element for each row, so the reference must return a "
             "number for it");
  const auto two_numbers = [](const Row& x, const Row&) { return std::pair(x[0], x[0]); };
  fails_with(with_formula(sim::whole_rows(two_numbers)), "result 0 of the formula has an element");
  const auto too_short = [](const Row&, const Row&) { return std::pair(Row(3), 0.0); };
  fails_with(with_formula(sim::whole_rows(too_short)),
             "result 0 of the reference has 3 elements, for a row of 21");
}

TEST_CASE("A reference for whole tensors lists one element for each row", "[checked_rows]") {
  const auto of_tensors = [](const sim::Tensor<double>& x, const sim::Tensor<double>& gain) {
    std::pair<Row, Row> results;
    for (auto row = x.values.begin(); row != x.values.end(); row += x.shape.back()) {
      const auto of_row = with_epsilon({row, row + x.shape.back()}, gain.values);
      results.first.insert(results.first.end(), of_row.first.begin(), of_row.first.end());
      results.second.push_back(of_row.second);
    }
    return results;
  };
  CHECK(pass_or_why(with_formula(sim::whole_tensors(of_tensors))) == "pass");
}

TEST_CASE("Without a formula, the reference says which outputs are per row", "[checked_rows]") {
  sim::OperatorOptions options;
  options.output_shapes = {{12, 21}, {12}};
  CHECK(pass_or_why(without_formula(with_epsilon, options)) == "pass");
  options.output_shapes = {{12, 21}, {12, 21}};
  fails_with(without_formula(with_epsilon, options),
             "output 1 has one element for each row, so its shape is 12x1, and not 12x21");
  options.output_shapes = {};
  options.output_strides = {Shape{}, {3, 1}};
  CHECK(pass_or_why(without_formula(with_epsilon, options)) == "pass");
  fails_with(without_formula([](const Row& x, const Row& gain) { return normalised(x, gain, 0); }),
             "The kernel does not agree with the reference");
}

TEST_CASE("The data has whole rows of edge cases, unless the options rule them out",
          "[checked_rows]") {
  using Kinds = std::set<std::string>;
  const Kinds all{"zeros", "-inf", "one NaN", "large mean"};
  CHECK(kinds_of_row({}) == all);
  CHECK(kinds_of_row({}, {{70}, {70}}) == all);
  CHECK(kinds_of_row({test::between(-5, 5)}).empty());
  sim::OperatorOptions options;
  options.inputs[0] = sim::Samples::between(-1, 1);
  CHECK(kinds_of_row(options) == Kinds{"zeros"});
  const std::vector<float> own = {1, 2, 3};
  options.inputs[0] = sim::Samples::of(own);
  CHECK(kinds_of_row(options).empty());
}

#ifndef BRCTILE_TEST_FEWER_TYPES
constexpr Value spread_by_squares(Value x) {
  return sqrt(row_mean(x * x) - row_mean(x) * row_mean(x) + 1e-3);
}

TEST_CASE("A variance from the mean of squares fails the third question", "[checked_rows]") {
  const auto spread = [](const Row& x) {
    const auto count = static_cast<double>(x.size());
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / count;
    double variance = 0;
    for (const double each : x) {
      variance += (each - mean) * (each - mean) / count;
    }
    return std::sqrt(variance + 1e-3);
  };
  fails_with(sim::check<spread_by_squares, In<float>, Out<float>>(sim::whole_rows(spread)),
             "Question 3 failed");
}
#endif

}  // namespace checked_rows
