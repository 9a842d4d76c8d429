// The manual's table of functions: each one's range, its largest error in float32 against the C
// library, and its vector calls on both chips.

#include <algorithm>
#include <brctile/check/function_question.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <set>
#include <vector>

#include "../support/random_cases.hpp"
#include "typed_formula.hpp"

namespace accuracy {
namespace {

using namespace test;
using Floats = std::vector<float>;

constexpr float endless = std::numeric_limits<float>::infinity();

struct Range {
  float low = 0;
  float high = 0;
};

constexpr Range everything{-endless, endless};

struct Row {
  const char* call;
  Value (*formula)(Value x, Value y);
  Exact (*exact)(Exact x, Exact y);
  double ulps;
  Range x = everything;
  Range y = everything;
  /// The error is counted in the ULP of this size, if the result is smaller.
  double least_size = 0x1p-126;
};

/// By bisection, because the C library has no such function.
Exact inverse_of_erf(Exact x) {
  const Exact size = std::fabs(x);
  if (!(size < 1) || size < 1e-10) {
    return size < 1 ? x * std::sqrt(std::acos(Exact{-1})) / 2 : size > 1 ? NAN : x * endless;
  }
  double low = 0;
  double high = 6;
  for (int step = 0; step < 70; ++step) {
    const double middle = (low + high) / 2;
    (std::erf(middle) < size ? low : high) = middle;
  }
  return std::copysign(low, x);
}

Exact floored_rest(Exact x, Exact y) {
  const Exact rest = std::fmod(x, y);
  return (rest < 0 && y > 0) || (rest > 0 && y < 0) ? rest + y : rest;
}

/// The steps that PyTorch takes in float32.
Exact floored_quotient(Exact dividend, Exact divisor) {
  const auto x = static_cast<float>(dividend);
  const auto y = static_cast<float>(divisor);
  const float rest = std::fmod(x, y);
  const float quotient = (x - rest) / y - ((rest < 0 && y > 0) || (rest > 0 && y < 0) ? 1.F : 0.F);
  const float whole = std::floor(quotient) + (quotient - std::floor(quotient) > 0.5F ? 1.F : 0.F);
  return std::fpclassify(y) == FP_ZERO ? x / y : std::copysign(whole, x / y);
}

Exact log_of_sum(Exact x, Exact y) {
  return std::isnan(x) || std::isnan(y)
             ? x + y
             : std::max(x, y) +
                   std::log1p(std::equal_to<>()(x, y) ? 1 : std::exp(-std::fabs(x - y)));
}

Exact tanh_gelu(Exact x) {
  return x / (1 + std::exp(-2 * std::sqrt(2 / std::acos(Exact{-1})) * (x + 0.044715L * x * x * x)));
}

constexpr Range small{-100, 100};
constexpr Range rotary{-0x1p22F, 0x1p22F};
constexpr Range normal{0x1p-126F, endless};
constexpr double tails = 1e-30;

#define ROW(call, exact, ...)                                                                    \
  Row {                                                                                          \
#call, [](Value x,                                                                           \
              [[maybe_unused]] Value y) { return call; },                                        \
                                                       [](Exact x, [[maybe_unused]] Exact y)     \
                                                            -> Exact { return exact; },          \
                                                                                     __VA_ARGS__ \
  }

constexpr Row rows[] = {
    ROW(abs(x), std::fabs(x), 0),
    ROW(floor(x), std::floor(x), 0),
    ROW(ceil(x), std::ceil(x), 0),
    ROW(trunc(x), std::trunc(x), 0),
    ROW(round(x), std::nearbyint(x), 0),
    ROW(sign(x), (x > 0) - (x < 0), 0),
    ROW(copysign(x, y), std::copysign(x, y), 0),
    ROW(clamp(x, -1, 6), std::clamp<Exact>(x, -1, 6), 0),
    ROW(isnan(x), std::isnan(x), 0),
    ROW(isinf(x), std::isinf(x), 0),
    ROW(isfinite(x), std::isfinite(x), 0),
    ROW(fmod(x, y), std::fmod(x, y), 0),
    ROW(fast_fmod(x, y), std::fmod(x, y), 0, Range{-1e3F, 1e3F}, Range{0x1p-12F, endless}),
    ROW(remainder(x, y), floored_rest(x, y), 0.5),
    ROW(floor_divide(x, y), floored_quotient(x, y), 0),
    ROW(trunc_divide(x, y), std::trunc(static_cast<float>(x) / static_cast<float>(y)), 0),
    ROW(sqrt(x), std::sqrt(x), 1, normal),
    ROW(rsqrt(x), 1 / std::sqrt(x), 4),
    ROW(hypot(x, y), std::hypot(x, y), 4),
    ROW(pow(x, y), std::pow(x, y), 8, everything, everything, tails),
    ROW(exp(x), std::exp(x), 1, everything, everything, tails),
    ROW(exp2(x), std::exp2(x), 2),
    ROW(expm1(x), std::expm1(x), 5),
    ROW(log(x), std::log(x), 1),
    ROW(log2(x), std::log2(x), 3),
    ROW(log10(x), std::log10(x), 3),
    ROW(log1p(x), std::log1p(x), 4),
    ROW(logaddexp(x, y), log_of_sum(x, y), 40, Range{0, endless}, everything, tails),
    ROW(logaddexp(x, y), log_of_sum(x, y), 4, Range{-endless, -2}, Range{-endless, -2}),
    ROW(logaddexp(x, y), log_of_sum(x, y), 2, Range{-2, 0}, Range{-endless, 0}, 1),
    ROW(sin(x), std::sin(x), 4, small),
    ROW(sin(x), std::sin(x), 4, rotary, everything, 1),
    ROW(cos(x), std::cos(x), 4, small),
    ROW(cos(x), std::cos(x), 4, rotary, everything, 1),
    ROW(tan(x), std::tan(x), 6, small),
    ROW(asin(x), std::asin(x), 6),
    ROW(acos(x), std::acos(x), 6),
    ROW(atan(x), std::atan(x), 5),
    ROW(atan2(y, x), std::atan2(y, x), 5),
    ROW(sinh(x), std::sinh(x), 7),
    ROW(cosh(x), std::cosh(x), 5),
    ROW(tanh(x), std::tanh(x), 7),
    ROW(asinh(x), std::asinh(x), 5),
    ROW(acosh(x), std::acosh(x), 5),
    ROW(atanh(x), std::atanh(x), 5),
    ROW(erf(x), std::erf(x), 8, everything, everything, tails),
    ROW(erfc(x), std::erfc(x), 100, everything, everything, tails),
    ROW(erfinv(x), inverse_of_erf(x), 8),
    ROW(sigmoid(x), 1 / (1 + std::exp(-x)), 4, everything, everything, tails),
    ROW(silu(x), x / (1 + std::exp(-x)), 4, everything, everything, tails),
    ROW(gelu(x), x* std::erfc(-x / std::sqrt(Exact{2})) / 2, 100, everything, everything, tails),
    ROW(gelu_tanh(x), tanh_gelu(x), 250, everything, everything, tails),
    ROW(softplus(x), log_of_sum(x, 0), 6, everything, everything, tails),
};

#undef ROW

template <std::size_t Index>
constexpr Value formula_of(Value x, Value y) {
  return rows[Index].formula(x, y);
}

/// A row's formula, after the C++ compiler has run the passes as it does for a kernel.
struct Built : Row {
  const compiler::Written* written;
  const compiler::Program* programs[2];
};

template <std::size_t Index>
using Passes = compiler::Compiled<formula_of<Index>, compiler::AllInputs<DType::float32>>;

template <std::size_t... Index>
std::vector<Built> built(std::index_sequence<Index...> /*rows*/) {
  return {Built{rows[Index],
                &Passes<Index>::written,
                {&Passes<Index>::template For<Arch::dav_2201>::program,
                 &Passes<Index>::template For<Arch::dav_3510>::program}}...};
}

const std::vector<Built> built_rows = built(std::make_index_sequence<std::size(rows)>{});

/// The floats in order, as integers.
std::int64_t rank_of(float number) {
  std::int32_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits < 0 ? std::int64_t{std::numeric_limits<std::int32_t>::min()} - bits : bits;
}

float at_rank(std::int64_t rank) {
  const auto bits = static_cast<std::uint32_t>(std::abs(rank));
  float number = 0;
  std::memcpy(&number, &bits, sizeof number);
  return rank < 0 ? -number : number;
}

/// The range's ends and its special values come first, `repeat` times each. The others are spread
/// over all exponents, or over the sizes that are common, or are whole, or lie next to a number at
/// which some function is hard.
Floats samples_of(Range range, std::size_t repeat, std::size_t count, Random& random) {
  const float special[] = {range.low, range.high, 0.0F, -0.0F, 1,  -1,           0.5,
                           -0.5,      2,          -2,   3,     -3, std::nanf("")};
  Floats samples;
  while (samples.size() < count) {
    const std::size_t at = samples.size();
    const float side = random.pick({1.F, -1.F});
    const float common = at_rank(random.between(rank_of(0x1p-4F), rank_of(128))) * side;
    const float any = at_rank(random.between(rank_of(range.low), rank_of(range.high)));
    const auto hard = static_cast<float>(
        random.pick({1.0, std::acos(0.0) * static_cast<double>(random.between(1, 63))}));
    const float near =
        at_rank(rank_of(hard) + random.between(-3, 3) * (1 << random.between(0, 18))) * side;
    const float sample = at < std::size(special) * std::size(special)
                             ? special[at / repeat % std::size(special)]
                             : random.pick({any, any, common, common, std::round(common), near});
    samples.push_back(sample < range.low || sample > range.high ? any : sample);
  }
  return samples;
}

/// A zero, an infinity and a NaN have to be the C library's.
double ulps_between(Exact result, Exact exact, double least_size) {
  const auto rounded = static_cast<float>(exact);
  if (std::fpclassify(exact) == FP_ZERO || !std::isfinite(rounded)) {
    const bool is_same = brctile::detail::same_exact(result, rounded) &&
                         (std::isnan(exact) || std::signbit(result) == std::signbit(exact));
    return is_same ? 0 : endless;
  }
  const bool is_measured = std::fabs(exact) >= least_size || least_size >= 1;
  const Exact unit =
      is_measured
          ? std::ldexp(Exact{1}, std::ilogb(std::max<Exact>(std::fabs(exact), least_size)) - 23)
          : least_size;
  return std::isnan(result) ? endless : static_cast<double>(std::fabs(result - exact) / unit);
}

std::vector<Bits> results_of(const Built& row, const Way& way, const Floats& x, const Floats& y) {
  std::vector<Arguments> elements(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    elements[i].inputs[0] = brctile::detail::bits_for(x[i], compiler::float32);
    elements[i].inputs[1] = brctile::detail::bits_for(y[i], compiler::float32);
  }
  compiler::ElementTypes types = compiler::all_inputs(DType::float32);
  types.outputs[0] = compiler::float32;
  const Simulated simulated = run_program(*row.written, types, way, elements);
  CAPTURE(simulated.fault);
  REQUIRE(simulated.fault.empty());
  return simulated.outputs[0];
}

bool is_everything(Range range) { return std::isinf(range.low) && std::isinf(range.high); }

std::string range_text(const char* name, Range range) {
  return is_everything(range) ? "" : fmt::format("{} from {} to {}", name, range.low, range.high);
}

std::string line_of(const Built& row) {
  const std::string range =
      is_everything(row.x) ? "All" : range_text("x", row.x) + range_text(", y", row.y);
  const std::string error =
      row.least_size >= 1 ? fmt::format("Absolute: 2^{}", std::log2(row.ulps) - 23)
                          : fmt::format("{}{}", row.ulps, row.least_size >= tails ? " \\*" : "");
  std::string line = fmt::format("| `{}` | {} | {} |", row.call, range, error);
  for (const compiler::Program* program : row.programs) {
    line +=
        fmt::format(" {} |", std::count_if(program->steps, program->steps + program->length,
                                           [](const compiler::Step& step) {
                                             return step.target.store != compiler::Store::number;
                                           }));
  }
  return line;
}

}  // namespace

TEST_CASE("Each function stays within its error, over its range", "[accuracy]") {
  const char* wanted = std::getenv("BRCTILE_ACCURACY_SAMPLES");
  const std::size_t count = wanted != nullptr ? std::stoul(wanted) : fewer_types ? 1000 : 20000;
  for (const Built& row : built_rows) {
    Random random(1);
    const Floats x = samples_of(row.x, 1, count, random);
    const Floats y = samples_of(row.y, 13, count, random);
    for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
      Way way{arch};
      way.rules = least_exact();
      const std::vector<Bits> z = results_of(row, way, x, y);
      std::vector<double> errors;
      for (std::size_t i = 0; i < count; ++i) {
        errors.push_back(ulps_between(brctile::detail::number_in(z[i], compiler::float32),
                                      row.exact(x[i], y[i]), row.least_size));
      }
      const auto worst = std::max_element(errors.begin(), errors.end()) - errors.begin();
      const Exact result = brctile::detail::number_in(z[worst], compiler::float32);
      INFO(fmt::format("{} on {}: {} at x = {}, y = {}", row.call, arch, result, x[worst],
                       y[worst]));
      CHECK(errors[worst] <= row.ulps);
    }
  }
}

TEST_CASE("The tangent of a large angle is that of an angle within 2^-21 of it", "[accuracy]") {
  const Built& row = *std::find_if(built_rows.begin(), built_rows.end(), [](const Built& each) {
    return each.call == std::string("tan(x)");
  });
  Random random(1);
  const Floats x = samples_of({-0x1p20F, 0x1p20F}, 1, 20000, random);
  Way way{Arch::dav_2201};
  way.rules = least_exact();
  const std::vector<Bits> z = results_of(row, way, x, x);
  Exact worst = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Exact angle = std::atan(brctile::detail::number_in(z[i], compiler::float32));
    REQUIRE(std::isnan(angle) == std::isnan(x[i]));
    worst = std::fmax(worst, std::fabs(std::remainder(angle - x[i], std::acos(Exact{-1}))));
  }
  CHECK(worst <= 0x1p-21);
}

TEST_CASE("What a check takes each function to mean is the C library's function", "[accuracy]") {
  using namespace brctile::detail;
  for (const Built& row : built_rows) {
    Subject subject{{{2, element_type<float>()}, {element_type<float>()}},
                    {},
                    row.written->outline,
                    row.written};
    subject.reference.of_elements = [&](const Exact* x, Expected* result) {
      *result = Expected(row.exact(x[0], x[1]));
    };
    const Inquiry inquiry(subject, {});
    CAPTURE(row.call);
    CHECK_THAT(FunctionQuestion(inquiry, {}).fault(), test::is_empty());
  }
}

TEST_CASE("The manual has each function's range, error and calls", "[accuracy]") {
  const std::string page = read_file(BRCTILE_SOURCE_DIR "/docs/functions.md");
  for (const Built& row : built_rows) {
    const std::string line = line_of(row);
    CAPTURE(line);
    CHECK(contains(page, "\n" + line + "\n"));
  }
}

TEST_CASE("The C++ compiler's programs are those that the host works out", "[accuracy]") {
  for (const Built& row : built_rows) {
    const auto types = with_own_outputs(*row.written, compiler::all_inputs(DType::float32));
    CAPTURE(row.call);
    CHECK(brctile::detail::program_text(*row.programs[0]) ==
          brctile::detail::program_text(lower(*row.written, types, Arch::dav_2201).program));
  }
}

TEST_CASE("No two operations have the same number in a formula's hash", "[accuracy]") {
  std::set<const void*> operations;
  std::set<int> numbers;
  for (const compiler::Primitive& primitive : compiler::primitives) {
    operations.insert(primitive.frozen != 0 ? &primitive : nullptr);
    numbers.insert(primitive.frozen);
  }
  for (const Built& row : built_rows) {
    if (const compiler::Function* function = row.written->nodes[row.written->results[0]].function) {
      operations.insert(function);
      numbers.insert(function->frozen);
    }
  }
  CHECK(numbers.size() == operations.size());
}

TEST_CASE("Any two functions fit in one formula", "[accuracy]") {
  std::vector<compiler::Node> nodes(compiler::max_nodes);
  for (const Row& outer : rows) {
    for (const Row& inner : rows) {
      compiler::Draft draft({}, nodes.data(), compiler::max_nodes);
      const Value x = placeholder(draft, compiler::Op::input);
      const Value y = placeholder(draft, compiler::Op::input);
      const Value first = inner.formula(x, y);
      add_result(draft, outer.formula(first, y) + first * x);
      const compiler::Written written{draft, nodes.data(), 0};
      CAPTURE(outer.call, inner.call);
      CHECK(needs_on(Arch::dav_2201, written,
                     with_own_outputs(written, compiler::all_inputs(DType::bfloat16)))
                .ok());
    }
  }
}

TEST_CASE("Two functions of integers fit too, if need be by repeating work", "[accuracy]") {
  for (const DType dtype : {DType::int8, DType::uint16, DType::int32}) {
    const TypedFormula nested([](Value x, Value y) { return pow(pow(x, y), y); }, {dtype, dtype});
    const TypedFormula summed([](Value x, Value y) { return pow(x, y) + pow(y, x); },
                              {dtype, dtype});
    for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
      CHECK(nested.value_on(arch, {3, 2}) == "81");
      CHECK(summed.value_on(arch, {3, 2}) == "17");
    }
  }
}

}  // namespace accuracy
