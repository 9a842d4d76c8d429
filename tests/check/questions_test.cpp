// The three questions of a check: which mistakes each one finds, and what its message says.

#include <set>

#include "../../examples/formulas/heavy.hpp"
#include "../support/operator_checks.hpp"

namespace questions {
namespace {

using namespace test;
using brctile::Attribute, brctile::Index, brctile::Value;
using brctile::sim::Checked;
using Doubles = brctile::sim::Tensor<double>;

constexpr Value scaled(Value x, Attribute factor) { return x * factor; }
constexpr Value scaled_by_root(Value x, Attribute factor) { return x * sqrt(1 - factor); }
constexpr brctile::Values<2> sum_and_gap(Value x, Value y) { return {x + y, x - y}; }
constexpr brctile::Values<2> sum_and_ratio(Value x, Value y) {
  return {x + y, exp(x) / (exp(x) + 1)};
}
constexpr Value rest_of(Value x, Attribute beta) { return x * (1 - beta); }
constexpr Value is_near(Value x, Value y, Attribute most) { return abs(x - y) < most; }
constexpr Value capped_softplus(Value x) { return minimum(log(1 + exp(x)), 1000); }
constexpr Value wave(Value x) { return cos(x * (2 * 3.14159265F)); }
constexpr Value steps_apart(Value x, Value y, Attribute step) {
  return floor(x / step) - floor(y / step);
}
constexpr Value rest(Value x, Value y) { return fmod(x, y); }
constexpr Value power_of_two(Value x) { return exp(x * 0.6931472); }
constexpr Value normalised(Value x, Value y, Attribute epsilon) {
  return x / (y * y + 1 + epsilon);
}
constexpr Value plain_softplus(Value x) { return log(1 + exp(x)); }
constexpr Value stable_softplus(Value x) { return softplus(x); }
constexpr Value clamped_log(Value p) { return log(1 - minimum(abs(p), 1 - 1e-9)); }
constexpr Value absorbed(Value x) { return x + 1e4 - 1e4; }
constexpr Value causal(Value x, Index<-2> row, Index<-1> column) {
  return where(column <= row, x, -1e4);
}
// `row + 1` would wrap around if the infinity became a bound for an index.
constexpr Value windowed(Value x, Index<-2> row, Index<-1> column) {
  return where(column < row + 1 && row - column <= 4096, x, -__builtin_inf());
}
constexpr Value rounded_steps(Value x, Attribute step) { return round(x / step); }
constexpr Value floored_steps(Value x, Attribute step) { return floor(x / step); }
constexpr Value fake_quantised(Value x, Attribute step) { return floor(x / step) * step; }

void fails_at(int question, const Checked& checked, const std::string& words = "") {
  CAPTURE(checked.message);
  CHECK(fails(checked));
  CHECK(contains(checked.message, "Question " + std::to_string(question) + " failed"));
  CHECK(contains(checked.message, words));
}

/// Loshchilov and Hutter's algorithm 2, with the decay times `sign`.
auto adamw_with(double sign) {
  return [=](double weight, double m, double v, double gradient, double step, double rate,
             double beta1, double beta2, double epsilon, double decay) {
    m = beta1 * m + (1 - beta1) * gradient;
    v = beta2 * v + (1 - beta2) * gradient * gradient;
    const double update =
        m / (1 - std::pow(beta1, step)) / (std::sqrt(v / (1 - std::pow(beta2, step))) + epsilon);
    return std::tuple((1 - sign * rate * decay) * weight - rate * update, m, v);
  };
}

/// Keeps the elements for which `keeps(row - column)` holds.
template <class Keeps>
auto masking(Keeps keeps, double fill) {
  return brctile::sim::whole_tensors([=](const Doubles& x) {
    const int64_t columns = x.shape.back();
    const int64_t rows = x.shape[x.shape.size() - 2];
    std::vector<double> y = x.values;
    for (int64_t i = 0; i < static_cast<int64_t>(y.size()); ++i) {
      y[i] = keeps(i / columns % rows - i % columns) ? y[i] : fill;
    }
    return y;
  });
}

}  // namespace

TEST_CASE("The first question sees each element of each output, in each launch", "[questions]") {
  using namespace brctile::detail;
  using Both = In<float, float>;
  const auto subject = subject_of<sum_and_gap, Both, Out<float, float>>(
      [](double x, double y) { return std::pair(x + y, x - y); });
  std::set<brctile::Load> loads;
  // It flips the lowest bit of the last gap, if the plan has the rank `spoiled`.
  const auto with_spoiled_rank = [&](int spoiled) {
    const auto kernel = [&](const brctile::Plan& plan, uint8_t* const* at) {
      AscendC::TPipe pipe;
      brctile::device::run<sum_and_gap, Both, Out<float, float>>(
          pipe, *brctile::make_tiling_for<sum_and_gap>(plan), {at[0], at[1]}, {at[2], at[3]});
      loads.insert(plan.loads[1]);
      if (plan.dims.size() == spoiled && AscendC::GetBlockIdx() + 1 == AscendC::GetBlockNum()) {
        at[3][4 * plan.elems - 4] ^= 1;
      }
    };
    return check_formula(subject, kernel, test::between(-5, 5), 0);
  };
  CHECK(pass_or_why(with_spoiled_rank(-1)) == "pass");
  CHECK(loads.size() >= 10);
  fails_at(1, with_spoiled_rank(4), "of output 1");
}

TEST_CASE("The last two questions see the last output too", "[questions]") {
  fails_at(2, check_in<sum_and_gap, half>([](double x, double y) {
             return std::pair(x + y, x - y + 1e-5);
           }),
           "of output 1");
  fails_at(
      3,
      check_in<sum_and_ratio, float>(
          [](double x, double y) { return std::pair(x + y, logistic(x)); }, between(-100, 100)),
      "of output 1");
}

TEST_CASE("The seed chooses the data", "[questions]") {
  const auto sum_with = [](uint64_t seed) {
    double sum = 0;
    CHECK(check_in<scaled, half>(
              [&](double x) {
                sum += x;
                return x;
              },
              CheckOptions{-5, 5, false, seed}, 1)
              .ok());
    return sum;
  };
  CHECK(same(sum_with(1), sum_with(1)));
  CHECK(!same(sum_with(1), sum_with(2)));
}

TEST_CASE("Beside a large input, the others keep away from 0", "[questions]") {
  std::set<double> large;
  double least_beside = 5;
  const auto reference = [&](double x, double y) {
    if (std::fabs(x) > 5 && std::isfinite(x)) {
      large.insert(x);
      least_beside = std::min(least_beside, std::fabs(y));
    }
    return std::pair(x + y, x - y);
  };
  CHECK(check_in<sum_and_gap, half>(reference).ok());
  CHECK(large == std::set<double>{-1e4, -100, -20, 20, 100, 1e4});
  CHECK(least_beside >= 0.5);
}

TEST_CASE("A weight decay of one part in 100,000 has to be right, in 16 bits too", "[questions]") {
  const auto against = [](double sign) {
    return check_in<formulas::adamw, bfloat16_t>(adamw_with(sign), 1e-3F, 0.9F, 0.999F, 1e-8F,
                                                 1e-2F);
  };
  CHECK(pass_or_why(against(1)) == "pass");
  CHECK(pass_or_why(check_in<formulas::adamw, float>(adamw_with(1), 0.1F, 0.9F, 0.999F, 1e-8F,
                                                     0.1F)) == "pass");
  fails_at(2, against(0), "of output 0");
  fails_at(2, against(-1), "of output 0");
}

TEST_CASE("A constant has to be right in all the digits that float32 has", "[questions]") {
  const auto times_ln_2 = [](double x) { return x * std::log(2.0); };
  CHECK(pass_or_why(check_in<scaled, half>(times_ln_2, 0.6931472)) == "pass");
  fails_at(2, check_in<scaled, half>(times_ln_2, 0.6932), ", for input 0 = ");
  // The two give the same float16, and the second question does not depend on that.
  fails_at(2, check_in<scaled, half>([](double x) { return x / 2; }, 0.500002));
  // At 100, the constant's last digit moves the result by 2 parts in a million.
  CHECK(pass_or_why(check_in<power_of_two, float>([](double x) { return std::exp2(x); })) ==
        "pass");
  const auto with_epsilon = [](double x, double y) { return x / (y * y + 1.000001); };
  CHECK(pass_or_why(check_in<normalised, half>(with_epsilon, 1e-6)) == "pass");
  fails_at(2, check_in<normalised, half>(with_epsilon, 1e-4));
}

TEST_CASE("If nothing can be compared, the message has the attributes too", "[questions]") {
  const auto root = [](double x, double factor) { return x * std::sqrt(1 - factor); };
  CHECK(contains(check_in<scaled_by_root, half>(root, 1.5).message,
                 "nothing was compared: for inputs in the given range and the attributes 1.5,"));
}

TEST_CASE("The reference gets the value of an attribute that the kernel gets", "[questions]") {
  double given = 0;
  CHECK(check_in<scaled, half>([&](double x, double factor) { return x * (given = factor); }, 0.1)
            .ok());
  CHECK(same<double>(given, 0.1F));
}

TEST_CASE("A reference may round its result as the output does", "[questions]") {
  const auto as_half = [](double x, double factor) { return half(x * factor); };
  CHECK(pass_or_why(check_in<scaled, half>(as_half, 0.3)) == "pass");
  fails_at(2, check_in<scaled, half>([](double x) { return half(x * std::log(2.0)); }, 0.6932));
  const auto saturated = [](double x, double factor) {
    return std::clamp(x * factor, -128.0, 127.0);
  };
  CHECK(pass_or_why(check_in<scaled, half, int8_t>(saturated, 40.3)) == "pass");
}

TEST_CASE("A formula that overflows on large inputs fails", "[questions]") {
  const auto stable = [](double x) {
    return std::max(x, 0.0) + std::log1p(std::exp(-std::fabs(x)));
  };
  // This one overflows even in double, at 10,000.
  const auto plain = [](double x) { return std::log1p(std::exp(x)); };
  fails_at(3, check_in<plain_softplus, float>(stable), "is inf; expected 100");
  fails_at(3, check_in<plain_softplus, float>(plain), "is inf; expected 100 ");
  fails_at(3, check_in<plain_softplus, float, int8_t>(plain), "is 127; expected 100,");
  fails_at(3,
           check_in<capped_softplus, float>([=](double x) { return smallest(stable(x), 1000.0); }),
           "is 1000; expected 100 ");
  CHECK(pass_or_why(check_in<stable_softplus, float>(plain)) == "pass");
  CHECK(pass_or_why(check_in<plain_softplus, float>(stable, between(-5, 5))) == "pass");
}

TEST_CASE("A guard that float32 cannot hold fails at a special value", "[questions]") {
  CheckOptions options;
  options.inputs[0] = brctile::sim::Samples::between(0, 1);
  const auto guarded = [](double p) { return std::log(1 - std::min(std::fabs(p), 1 - 1e-9)); };
  fails_at(3, check_in<clamped_log, float>(guarded, options), "is -inf; expected -20.7");
}

TEST_CASE("An attribute whose rounding ruins the results fails the third question", "[questions]") {
  // The float32 that is nearest to 0.99999 is 0.99998999, which is 0.1% further from 1.
  fails_at(3, check_in<rest_of, float>([](double x) { return x * 1e-5; }, 0.99999));
}

TEST_CASE("One ordinary element in a hundred may lose digits", "[questions]") {
  // A float32 near 10,000 is off by up to 2^-11. That is within the tolerance for an x of 4.
  const auto with_misses = [](int one_in) {
    std::vector<float> data(one_in, 4.0003F);
    data.back() = 0.0003F;
    CheckOptions options;
    options.inputs[0] = brctile::sim::Samples::of(data);
    return check_in<absorbed, float>([](double x) { return x; }, options);
  };
  CHECK(pass_or_why(with_misses(125)) == "pass");
  fails_at(3, with_misses(70), "which is over 1%");
}

TEST_CASE("An index takes values that no launched shape has", "[questions]") {
  using brctile::sim::check;
  for (const int window : {128, 32768}) {
    fails_at(2, check<causal, In<half>, Out<half>>([=](double x, int row, int column) {
               return column <= row && row - column < window ? x : -1e4;
             }),
             ", Index<-2> = ");
  }
  for (const int most : {4095, 4096, 4097}) {
    CHECK(check<windowed, In<half>, Out<half>>([=](double x, int row, int column) {
            return column <= row && row - column <= most ? x : -HUGE_VAL;
          }).ok() == (most == 4096));
  }
}

TEST_CASE("A reference that sees whole tensors finds a wrong axis and a wrong window",
          "[questions]") {
  using brctile::sim::check;
  const auto below = [](int64_t least, int64_t most) {
    return [=](int64_t distance) { return distance >= least && distance <= most; };
  };
  CHECK(pass_or_why(check<causal, In<half>, Out<half>>(masking(below(0, 1 << 30), -1e4))) ==
        "pass");
  fails_at(2, check<causal, In<half>, Out<half>>(masking(below(-(1 << 30), 0), -1e4)));
  fails_at(2, check<causal, In<half>, Out<half>>(masking(below(0, 32767), -1e4)));
  CHECK(pass_or_why(check<windowed, In<half>, Out<half>>(masking(below(0, 4096), -HUGE_VAL))) ==
        "pass");
  // One element of one launch shows this mistake.
  brctile::sim::CheckOptions options;
  for (options.seed = 0; options.seed < 4; ++options.seed) {
    fails_at(2, check<windowed, In<half>, Out<half>>(masking(below(0, 4095), -HUGE_VAL), options));
  }
}

TEST_CASE("A quotient that lies on a step may fall on either side", "[questions]") {
  const auto rounded = [](double x, double step) { return std::nearbyint(x / step); };
  const auto floored = [](double x, double step) { return std::floor(x / step); };
  for (const float step : {0.1F, 0.3F, 0.02F}) {
    CAPTURE(step);
    CHECK(pass_or_why(check_in<rounded_steps, bfloat16_t, int8_t>(rounded, step)) == "pass");
    CHECK(pass_or_why(check_in<floored_steps, bfloat16_t>(floored, step)) == "pass");
    // Every whole number lies on a step of 0.1.
    CHECK(pass_or_why(check_in<floored_steps, int8_t, float>(floored, step)) == "pass");
    CHECK(pass_or_why(check_in<fake_quantised, bfloat16_t>(
              [](double x, double size) { return std::floor(x * (1 / size)) * size; }, step)) ==
          "pass");
    fails_at(2, check_in<rounded_steps, bfloat16_t, int8_t>(floored, step));
    fails_at(2, check_in<floored_steps, bfloat16_t>([=](double x) { return floored(x, step); },
                                                    step * 1.0001F));
  }
  CHECK(pass_or_why(check_in<floored_steps, bfloat16_t>([](double x) { return std::floor(x * 10); },
                                                        0.1F)) == "pass");
}

TEST_CASE("A bound on a difference is told from its neighbour, whichever way it rounds",
          "[questions]") {
  for (const float most : {0.7F, 0.1F}) {
    const auto below = [](double x, double y, double t) { return std::fabs(x - y) < t; };
    const auto up_to = [](double x, double y, double t) { return std::fabs(x - y) <= t; };
    CHECK(pass_or_why(check_in<is_near, float, bool>(below, most)) == "pass");
    fails_at(2, check_in<is_near, float, bool>(up_to, most));
  }
}

TEST_CASE("A wrong scale shows although few inputs lie between its steps and the right ones",
          "[questions]") {
  fails_at(2,
           check_in<floored_steps, bfloat16_t>([](double x) { return std::floor(x / 60); }, 60.06));
  fails_at(2,
           check_in<scaled, half, int8_t>([](double x) { return std::nearbyint(x / 30); }, 0.0333));
}

TEST_CASE("Each step may fall on a side of its own, and a peak stays one", "[questions]") {
  const auto apart = [](double x, double y, double step) {
    return std::floor(x / step) - std::floor(y / step);
  };
  CHECK(pass_or_why(check_in<steps_apart, int8_t, float>(apart, 0.1F)) == "pass");
  CHECK(pass_or_why(check_in<wave, float>(
            [](double x) { return std::cos(2 * std::acos(-1.0) * x); })) == "pass");
}

TEST_CASE("A reference of whole tensors that divides by zero does not end the program",
          "[questions]") {
  using Integers = brctile::sim::Tensor<int32_t>;
  const auto guarded_if = [](bool guards) {
    return brctile::sim::whole_tensors([=](const Integers& x, const Integers& y) {
      std::vector<int32_t> rests = x.values;
      for (std::size_t i = 0; i < rests.size(); ++i) {
        rests[i] = guards && y.values[i] == 0 ? 0 : std::div(rests[i], y.values[i]).rem;
      }
      return rests;
    });
  };
  CHECK(pass_or_why(check_in<rest, int32_t>(guarded_if(true), between(-5, 5))) == "pass");
  // Only x86 traps. The abandoned call leaks its vectors, which the build with sanitizers would
  // report.
#if defined(__x86_64__) && !defined(BRCTILE_TEST_FEWER_TYPES)
  CHECK(contains(check_in<rest, int32_t>(guarded_if(false), between(-5, 5)).message,
                 "guard the divisor"));
#endif
}

TEST_CASE("A tolerance that the user sets stands for the last two questions", "[questions]") {
  const auto times_ln_2 = [](double x) { return x * std::log(2.0); };
  CheckOptions options;
  options.tolerance = brctile::sim::Tolerance::within(1e-4, 0);
  CHECK(pass_or_why(check_in<scaled, float>(times_ln_2, options, 0.6932)) == "pass");
  CHECK(contains(pass_or_why(check_in<scaled, float>(times_ln_2, options, 0.6933)),
                 "the tolerance that you have set"));
  options.tolerance = brctile::sim::Tolerance::within(0, 1);
  CHECK(pass_or_why(check_in<scaled, half, int8_t>([](double x) { return x * 20.1; }, options,
                                                   20)) == "pass");
  CHECK(fails(check_in<scaled, half, int8_t>([](double x) { return x * 20.5; }, options, 20)));
  // It still holds at the edge cases.
  CHECK(fails(check_in<scaled, float>([](double x) { return std::isinf(x) ? 0 : x; }, options, 1)));
}

}  // namespace questions
