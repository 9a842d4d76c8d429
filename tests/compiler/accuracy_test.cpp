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

using Range = compiler::Interval;

/// The reference shares no code with the function's `meaning`.
struct Row {
  const compiler::Function* function;
  const char* call;
  Value (*formula)(Value x, Value y);
  Exact (*exact)(Exact x, Exact y);
  compiler::Accuracy accuracy;
  /// The error is counted in the ULP of this size, if the result is smaller.
  double least_size;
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

constexpr Range rotary{-0x1p22, 0x1p22};
constexpr double least_normal = 0x1p-126;
constexpr double tails = 1e-30;

constexpr double least_size_for(const compiler::Function& function) {
  return (function.traits & compiler::loses_tiny_results) != 0 ? tails : least_normal;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` has its own.
// clang-format off
#define FUNCTION(name) compiler::bodies::name##_function
#define OTHER_RANGE(name, arguments, exact, ...)                               \
  Row{&FUNCTION(name), #name #arguments,                                       \
      [](Value x, [[maybe_unused]] Value y) { return name arguments; },        \
      [](Exact x, [[maybe_unused]] Exact y) -> Exact { return exact; }, __VA_ARGS__}
/// With the range and the error that the list of functions states.
#define ROW(name, arguments, exact) \
  OTHER_RANGE(name, arguments, exact, FUNCTION(name).accuracy, least_size_for(FUNCTION(name)))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

constexpr Row rows[] = {
    ROW(abs, (x), std::fabs(x)),
    ROW(floor, (x), std::floor(x)),
    ROW(ceil, (x), std::ceil(x)),
    ROW(trunc, (x), std::trunc(x)),
    ROW(round, (x), std::nearbyint(x)),
    ROW(sign, (x), (x > 0) - (x < 0)),
    ROW(copysign, (x, y), std::copysign(x, y)),
    ROW(clamp, (x, -1, 6), std::clamp<Exact>(x, -1, 6)),
    ROW(isnan, (x), std::isnan(x)),
    ROW(isinf, (x), std::isinf(x)),
    ROW(isfinite, (x), std::isfinite(x)),
    ROW(fmod, (x, y), std::fmod(x, y)),
    ROW(fast_fmod, (x, y), std::fmod(x, y)),
    ROW(remainder, (x, y), floored_rest(x, y)),
    ROW(floor_divide, (x, y), floored_quotient(x, y)),
    ROW(trunc_divide, (x, y), std::trunc(static_cast<float>(x) / static_cast<float>(y))),
    ROW(sqrt, (x), std::sqrt(x)),
    ROW(rsqrt, (x), 1 / std::sqrt(x)),
    ROW(hypot, (x, y), std::hypot(x, y)),
    ROW(pow, (x, y), std::pow(x, y)),
    ROW(exp, (x), std::exp(x)),
    ROW(exp2, (x), std::exp2(x)),
    ROW(expm1, (x), std::expm1(x)),
    ROW(log, (x), std::log(x)),
    ROW(log2, (x), std::log2(x)),
    ROW(log10, (x), std::log10(x)),
    ROW(log1p, (x), std::log1p(x)),
    ROW(logaddexp, (x, y), log_of_sum(x, y)),
    OTHER_RANGE(logaddexp, (x, y), log_of_sum(x, y), {4, {-endless, -2}, {-endless, -2}},
                least_normal),
    OTHER_RANGE(logaddexp, (x, y), log_of_sum(x, y), {2, {-2, 0}, {-endless, 0}}, 1),
    ROW(sin, (x), std::sin(x)),
    OTHER_RANGE(sin, (x), std::sin(x), {4, rotary}, 1),
    ROW(cos, (x), std::cos(x)),
    OTHER_RANGE(cos, (x), std::cos(x), {4, rotary}, 1),
    ROW(tan, (x), std::tan(x)),
    ROW(asin, (x), std::asin(x)),
    ROW(acos, (x), std::acos(x)),
    ROW(atan, (x), std::atan(x)),
    ROW(atan2, (y, x), std::atan2(y, x)),
    ROW(sinh, (x), std::sinh(x)),
    ROW(cosh, (x), std::cosh(x)),
    ROW(tanh, (x), std::tanh(x)),
    ROW(asinh, (x), std::asinh(x)),
    ROW(acosh, (x), std::acosh(x)),
    ROW(atanh, (x), std::atanh(x)),
    ROW(erf, (x), std::erf(x)),
    ROW(erfc, (x), std::erfc(x)),
    ROW(erfinv, (x), inverse_of_erf(x)),
    ROW(sigmoid, (x), 1 / (1 + std::exp(-x))),
    ROW(silu, (x), x / (1 + std::exp(-x))),
    ROW(gelu, (x), x* std::erfc(-x / std::sqrt(Exact{2})) / 2),
    ROW(gelu_tanh, (x), tanh_gelu(x)),
    ROW(softplus, (x), log_of_sum(x, 0)),
};

#undef FUNCTION
#undef OTHER_RANGE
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
  const auto low = static_cast<float>(range.low);
  const auto high = static_cast<float>(range.high);
  const float special[] = {low, high, 0.0F, -0.0F, 1, -1, 0.5, -0.5, 2, -2, 3, -3, std::nanf("")};
  Floats samples;
  while (samples.size() < count) {
    const std::size_t at = samples.size();
    const float side = random.pick({1.F, -1.F});
    const float common = at_rank(random.between(rank_of(0x1p-4F), rank_of(128))) * side;
    const float any = at_rank(random.between(rank_of(low), rank_of(high)));
    const auto hard = static_cast<float>(
        random.pick({1.0, std::acos(0.0) * static_cast<double>(random.between(1, 63))}));
    const float near =
        at_rank(rank_of(hard) + random.between(-3, 3) * (1 << random.between(0, 18))) * side;
    const float sample = at < std::size(special) * std::size(special)
                             ? special[at / repeat % std::size(special)]
                             : random.pick({any, any, common, common, std::round(common), near});
    samples.push_back(sample < low || sample > high ? any : sample);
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
  return is_everything(range) ? ""
                              : fmt::format("{} from {} to {}", name, static_cast<float>(range.low),
                                            static_cast<float>(range.high));
}

std::string line_of(const Built& row) {
  const std::string range = is_everything(row.accuracy.x) ? "All"
                                                          : range_text("x", row.accuracy.x) +
                                                                range_text(", y", row.accuracy.y);
  const std::string error =
      row.least_size >= 1
          ? fmt::format("Absolute: 2^{}", std::log2(row.accuracy.ulps) - 23)
          : fmt::format("{}{}", row.accuracy.ulps, row.least_size >= tails ? " \\*" : "");
  std::string line = fmt::format("| `{}` | {} | {} |", row.call, range, error);
  for (const compiler::Program* program : row.programs) {
    line += fmt::format(
        " {} |", std::count_if(program->steps,
                               program->steps + stage_of(*program, compiler::Level::element).end,
                               [](const compiler::Step& step) {
                                 // An input is copied only if it is hoisted.
                                 return step.target.store != compiler::Store::number &&
                                        step.target.store != compiler::Store::input;
                               }));
  }
  return line;
}

/// Empty if a check takes a formula of floats for the function `reference`.
template <class Reference>
std::string difference(const compiler::Written& written, Reference reference) {
  using namespace brctile::detail;
  const std::vector<ElementType> inputs(written.inputs, element_type<float>());
  Subject subject{{inputs, {element_type<float>()}}, {}, written.outline, &written};
  subject.reference.of_elements = [&](const Exact* arguments, Expected* result) {
    *result = Expected(reference(arguments));
  };
  const Inquiry inquiry(subject, {});
  return FunctionQuestion(inquiry, {}).fault();
}

}  // namespace

TEST_CASE("Each function stays within its error, over its range", "[accuracy]") {
  const char* wanted = std::getenv("BRCTILE_ACCURACY_SAMPLES");
  const std::size_t count = wanted != nullptr ? std::stoul(wanted) : fewer_types ? 1000 : 20000;
  for (const Built& row : built_rows) {
    Random random(1);
    const Floats x = samples_of(row.accuracy.x, 1, count, random);
    const Floats y = samples_of(row.accuracy.y, 13, count, random);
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
      CHECK(errors[worst] <= row.accuracy.ulps);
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
  for (const Built& row : built_rows) {
    CAPTURE(row.call);
    CHECK_THAT(difference(*row.written, [&](const Exact* a) { return row.exact(a[0], a[1]); }),
               test::is_empty());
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
    CHECK(test::program_text(*row.programs[0]) ==
          test::program_text(lower(*row.written, types, Arch::dav_2201).program));
  }
}

// The error of a reduction depends on the length of its row. tests/rows has the tests for that.
TEST_CASE("Each function of the list has a row here, unless it chooses or reduces", "[accuracy]") {
  std::set<std::string> without_row;
  for (const compiler::Function* function : compiler::bodies::all_functions) {
    if ((function->traits & compiler::along_rows) == 0) {
      without_row.insert(function->name);
    }
  }
  for (const Row& row : rows) {
    without_row.erase(row.function->name);
  }
  CHECK(without_row == std::set<std::string>{"maximum", "minimum", "where"});
}

// A check sees only the primitives of such a function. A generated reference takes its meaning.
TEST_CASE("A function that is recorded in place has the meaning of its primitives", "[accuracy]") {
  for (const compiler::Function* function : compiler::bodies::all_functions) {
    if ((function->traits & compiler::in_place) == 0) {
      continue;
    }
    std::vector<compiler::Node> nodes(compiler::max_nodes);
    compiler::Draft draft({}, nodes.data(), compiler::max_nodes);
    const Value x = placeholder(draft, compiler::Op::input);
    const Value y = placeholder(draft, compiler::Op::input);
    add_result(draft, called(*function, x, y, placeholder(draft, compiler::Op::input)));
    compiler::Written written{draft, nodes.data()};
    written.outline.inputs = 3;
    written.outline.outputs = 1;
    CAPTURE(function->name);
    CHECK_THAT(
        difference(written, [&](const Exact* a) { return function->meaning(a[0], a[1], a[2]); }),
        test::is_empty());
  }
}

TEST_CASE("Formulas that differ in a function or in a literal have different hashes",
          "[accuracy]") {
  std::set<std::string> calls;
  std::set<std::uint64_t> hashes;
  for (const Built& row : built_rows) {
    calls.insert(row.call);
    hashes.insert(row.written->hash);
  }
  CHECK(hashes.size() == calls.size());
  const float literals[] = {0,  0x1p-149F,     0x1p-148F,       0.1F,    0.2F,     1,
                            -1, 0x1.000002p0F, 0x1.fffffep127F, endless, -endless, NAN};
  hashes.clear();
  for (const float literal : literals) {
    hashes.insert(compiler::hash_of(compiler::make_real(compiler::float32, literal)));
  }
  CHECK(hashes.size() == std::size(literals));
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
