// The operators of language models. Where a reference sees whole tensors, it follows the published
// definition and knows nothing of parts.

#include "../../examples/formulas/language_models.hpp"

#include <brctile/cann.hpp>
#include <brctile/sim/check_operator.hpp>
#include <brctile/verify.hpp>
#include <complex>

#include "../support/operator_checks.hpp"

namespace view_examples {
namespace {

using namespace brctile;
using namespace formulas;
using test::logistic;
using test::pass_or_why;
using Floats = sim::Tensor<double>;

template <auto Formula>
struct Tiling {
  device::TilingFor<Formula> plan;

  static ge::graphStatus make(gert::TilingContext* context) {
    return cann::tile<platform_ascendc::PlatformAscendC, Formula>(*context, &Tiling::plan,
                                                                  cann::Declared::ignore_contiguous)
                   .ok()
               ? ge::GRAPH_SUCCESS
               : ge::GRAPH_FAILED;
  }

  static device::TilingFor<Formula> at(GM_ADDR bytes) {
    return reinterpret_cast<Tiling*>(bytes)->plan;
  }
};

template <auto Formula>
void rotate(GM_ADDR x, GM_ADDR c, GM_ADDR s, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  AscendC::TPipe pipe;
  device::run<Formula, In<half, half, half>, Out<half>>(pipe, Tiling<Formula>::at(tiling),
                                                        {x, c, s}, {y});
}

/// The element of a table of angles for one of `x`. The table has one angle for two channels, and
/// either all heads or one for all.
double angle_for(const Floats& table, const Floats& x, std::int64_t index, std::int64_t angle) {
  const std::int64_t row = index / x.shape.back();
  const std::int64_t rows = static_cast<std::int64_t>(x.values.size()) / x.shape.back();
  const std::int64_t table_rows =
      static_cast<std::int64_t>(table.values.size()) / table.shape.back();
  return table.values[row / (rows / table_rows) * table.shape.back() + angle];
}

/// x * cos + rotate_half(x) * sin, where rotate_half(x) is cat(-x2, x1) and the tables are doubled.
std::vector<double> rotate_half(const Floats& x, const Floats& c, const Floats& s) {
  const std::int64_t channels = x.shape.back();
  std::vector<double> y;
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(x.values.size()); ++i) {
    const std::int64_t angle = i % (channels / 2);
    const double rotated =
        i % channels < channels / 2 ? -x.values[i + channels / 2] : x.values[i - channels / 2];
    y.push_back(x.values[i] * angle_for(c, x, i, angle) + rotated * angle_for(s, x, i, angle));
  }
  return y;
}

/// Neighbours are one complex number, which is multiplied by cos + i sin.
std::vector<double> rotate_complex(const Floats& x, const Floats& c, const Floats& s) {
  std::vector<double> y;
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(x.values.size()); i += 2) {
    const std::int64_t angle = i % x.shape.back() / 2;
    const std::complex<double> turned =
        std::complex<double>(x.values[i], x.values[i + 1]) *
        std::complex<double>(angle_for(c, x, i, angle), angle_for(s, x, i, angle));
    y.insert(y.end(), {turned.real(), turned.imag()});
  }
  return y;
}

/// As `gate, up = x.chunk(2, -1)` in PyTorch, or with `in_pairs` as `x[..., ::2], x[..., 1::2]`.
template <class Gate>
auto gated_by(Gate gated, bool in_pairs = false) {
  return sim::whole_tensors([=](const Floats& x) {
    const auto width = static_cast<std::size_t>(x.shape.back());
    std::vector<double> y;
    for (std::size_t row = 0; row < x.values.size(); row += width) {
      const double* first = &x.values[row];
      for (std::size_t j = 0; j < width / 2; ++j) {
        y.push_back(in_pairs ? gated(first[2 * j], first[2 * j + 1])
                             : gated(first[j], first[width / 2 + j]));
      }
    }
    return y;
  });
}

constexpr Value bounded(Value x, Attribute rate) { return where(x <= 64000, x * rate, 1); }

/// A product of complex numbers has rules of its own for infinities.
sim::OperatorOptions finite() {
  sim::OperatorOptions options;
  options.special_values = false;
  return options;
}

template <auto Formula>
void require_lean_traffic(const Problem& problem, std::int64_t least_bytes) {
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    const Verification result = verify(problem, *make_plan<Formula>(problem, spec));
    CAPTURE(name_of(spec.arch), result.message);
    REQUIRE(result.verdict == Verdict::pass);
    const std::int64_t moved = result.counters.gm_read_bytes + result.counters.gm_write_bytes;
    CHECK(10 * moved <= 11 * least_bytes);
    CHECK(moved >= 128 * result.counters.gm_bursts);
  }
}

}  // namespace

TEST_CASE("The gated activations", "[language_models]") {
  const auto checked = sim::check<swiglu, In<half>, Out<half>>(
      [](double gate, double up) { return gate / (1 + std::exp(-gate)) * up; });
  CHECK(pass_or_why(checked) == "pass");
  const auto swish = [](double gate, double up) { return gate * logistic(gate) * up; };
  CHECK(pass_or_why(sim::check<swiglu, In<half>, Out<half>>(gated_by(swish))) == "pass");
  CHECK(test::fails(sim::check<swiglu, In<half>, Out<half>>(gated_by(swish, true))));
  CHECK(pass_or_why(
            sim::check<geglu, In<bfloat16_t>, Out<bfloat16_t>>(gated_by([](double gate, double up) {
              return gate * std::erfc(-gate / std::sqrt(2.0)) / 2 * up;
            }))) == "pass");
  const auto clamped = [](double gate, double up) {
    gate = std::min(gate, 7.0);
    return gate * logistic(1.702 * gate) * (std::clamp(up, -7.0, 7.0) + 1);
  };
  CHECK(pass_or_why(sim::check<clamped_swiglu, In<float>, Out<float>>(gated_by(clamped, true),
                                                                      1.702F, 7.0F)) == "pass");
}

TEST_CASE("The gradient of SwiGLU", "[language_models]") {
  const auto reference = [](const Floats& dy, const Floats& x) {
    const auto silu_of = [](double gate) { return gate * logistic(gate); };
    const auto half_width = static_cast<std::size_t>(dy.shape.back());
    std::vector<double> dx(x.values.size());
    for (std::size_t i = 0; i < dy.values.size(); ++i) {
      const std::size_t at = i + i / half_width * half_width;
      const double slope = (silu_of(x.values[at] + 1e-5) - silu_of(x.values[at] - 1e-5)) / 2e-5;
      dx[at] = dy.values[i] * x.values[at + half_width] * slope;
      dx[at + half_width] = dy.values[i] * silu_of(x.values[at]);
    }
    return dx;
  };
  // The slope is taken numerically, which does not work at an infinity.
  CHECK(pass_or_why(sim::check<swiglu_grad, In<half, half>, Out<half>>(
            sim::whole_tensors(reference), test::between(-9, 9))) == "pass");
}

TEST_CASE("A check that is given an operator's formula knows its literals", "[language_models]") {
  const auto kernel = [](GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    AscendC::TPipe pipe;
    device::run<bounded, In<float>, Out<float>>(pipe, Tiling<bounded>::at(tiling), {x}, {y}, 0.25F);
  };
  const auto right = [](double x) { return x <= 64000 ? x / 4 : 1; };
  const auto wrong_at_bound = [](double x, double rate) { return x < 64000 ? x * rate : 1; };
  const auto check = [&](auto reference) {
    return sim::check_operator<bounded, In<float>, Out<float>>(Tiling<bounded>::make, kernel,
                                                               {{2000}}, reference, {}, 0.25F);
  };
  CHECK(pass_or_why(check(right)) == "pass");
  CHECK(test::contains(check(wrong_at_bound).message, "for input 0 = 64000"));
  const auto without_attribute = [&](double x) { return wrong_at_bound(x, 0.25); };
  CHECK(sim::check_operator<In<float>, Out<float>>(Tiling<bounded>::make, kernel, {{2000}},
                                                   without_attribute)
            .ok());
}

TEST_CASE("Rotary embeddings in both forms", "[language_models]") {
  const std::vector<Shape> shapes = {{37, 5, 24}, {37, 1, 12}, {37, 1, 12}};
  using Inputs = In<half, half, half>;
  CHECK(pass_or_why(sim::check<rope_halves, Inputs, Out<half>>(sim::whole_tensors(rotate_half))) ==
        "pass");
  CHECK(pass_or_why(sim::check<rope, Inputs, Out<half>>(sim::whole_tensors(rotate_complex),
                                                        finite())) == "pass");
  CHECK(test::fails(sim::check<rope, Inputs, Out<half>>(sim::whole_tensors(rotate_half))));
  CHECK(pass_or_why(sim::check_operator<rope_halves, Inputs, Out<half>>(
            Tiling<rope_halves>::make, rotate<rope_halves>, shapes,
            sim::whole_tensors(rotate_half))) == "pass");
  CHECK(pass_or_why(sim::check_operator<rope, Inputs, Out<half>>(
            Tiling<rope>::make, rotate<rope>, shapes, sim::whole_tensors(rotate_complex),
            finite())) == "pass");
  CHECK(test::fails(sim::check_operator<rope, Inputs, Out<half>>(
      Tiling<rope>::make, rotate<rope>, shapes, sim::whole_tensors(rotate_half))));
}

TEST_CASE("A rotary embedding in place, on the first 64 of 128 channels", "[language_models]") {
  const auto in_place = [](GM_ADDR x, GM_ADDR c, GM_ADDR s, GM_ADDR workspace, GM_ADDR tiling) {
    rotate<rope_halves>(x, c, s, x, workspace, tiling);
  };
  sim::OperatorOptions options;
  options.input_strides = {{8 * 128, 128, 1}, {}, {}};
  const auto check = [&](auto kernel) {
    return sim::check_operator<rope_halves, In<half, half, half>, Out<half>>(
        Tiling<rope_halves>::make, kernel, {{50, 8, 64}, {50, 1, 32}, {50, 1, 32}},
        sim::whole_tensors(rotate_half), options);
  };
  CHECK(pass_or_why(check(in_place)) == "pass");

  // The same kernel as an operator that declares its output, with strides that hit the gaps.
  options.in_place = {0};
  CHECK(pass_or_why(check(rotate<rope_halves>)) == "pass");
  options.prepare_context = [](gert::TilingContext& context) {
    context.outputs[0].strides = context.inputs[0].strides = {{8 * 128, 64, 1}};
  };
  CHECK(test::contains(check(rotate<rope_halves>).message,
                       "of output 0 was changed, but lies between its elements"));
}

TEST_CASE("A scaled write into a slice of a KV cache", "[language_models]") {
  CHECK(pass_or_why(sim::check<scaled_kv, In<half, half>, Out<std::int8_t>>(std::divides<>())) ==
        "pass");
  constexpr std::int64_t heads = 4, capacity = 50, channels = 20, tokens = 3, used = 7;
  std::vector<half> keys;
  while (keys.size() < heads * tokens * channels) {
    keys.emplace_back(static_cast<float>(keys.size()) - 100);
  }
  const half scale = 0.75F;
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    std::vector<std::int8_t> cache(heads * capacity * channels, 9);
    Problem problem{{{{heads, tokens, channels}, DType::float16}, {{}, DType::float16}}};
    problem.outputs = {DType::int8};
    problem.output_strides = {{capacity * channels, channels, 1}};
    const Result<Plan> plan = make_plan<scaled_kv>(problem, spec);
    const Result<device::TilingFor<scaled_kv>> tiling = make_tiling_for<scaled_kv>(*plan);
    REQUIRE(test::text_of(tiling.error()) == "no error");

    sim::Device chip(spec.arch, spec.ub_bytes);
    GM_ADDR inputs[] = {chip.input(keys.data(), keys.size()), chip.input(&scale, 1)};
    GM_ADDR slice = chip.partial_output(cache.data(), cache.size()) + used * channels;
    REQUIRE(chip.launch(plan->used_cores(), [&] {
      AscendC::TPipe pipe;
      device::run<scaled_kv, In<half, half>, Out<std::int8_t>>(pipe, *tiling, inputs, {slice});
    }));
    std::vector<std::int8_t> expected(cache.size(), 9);
    for (std::int64_t i = 0; i < heads * tokens * channels; ++i) {
      const double quantised = std::nearbyint(static_cast<double>(i - 100) / 0.75);
      expected[(i / (tokens * channels) * capacity + used) * channels + i % (tokens * channels)] =
          static_cast<std::int8_t>(std::clamp(quantised, -128.0, 127.0));
    }
    CHECK(cache == expected);
  }
}

TEST_CASE("Triu, and a causal mask with ALiBi slopes", "[language_models]") {
  const auto upper = [](const sim::Tensor<double>& x, int diagonal) {
    const std::int64_t columns = x.shape.back();
    const std::int64_t rows = x.shape[x.shape.size() - 2];
    std::vector<double> y = x.values;
    for (std::int64_t i = 0; i < static_cast<std::int64_t>(y.size()); ++i) {
      y[i] = i % columns < i / columns % rows + diagonal ? 0 : y[i];
    }
    return y;
  };
  const auto checked = sim::check<triu, In<float>, Out<float>>(sim::whole_tensors(upper), -1);
  CHECK(pass_or_why(checked) == "pass");
  CHECK(test::fails(sim::check<triu, In<float>, Out<float>>(
      sim::whole_tensors([=](const Floats& x) { return upper(x, -1); }), 0)));

  const auto kernel = [](GM_ADDR score, GM_ADDR slope, GM_ADDR y, GM_ADDR /*workspace*/,
                         GM_ADDR tiling) {
    AscendC::TPipe pipe;
    device::run<causal_alibi, In<half, float>, Out<half>>(pipe, Tiling<causal_alibi>::at(tiling),
                                                          {score, slope}, {y});
  };
  const auto reference = [](const Floats& score, const Floats& slopes) {
    std::vector<double> y;
    for (const double slope : slopes.values) {
      for (int query = 0; query < score.shape[1]; ++query) {
        for (int key = 0; key < score.shape[2]; ++key) {
          y.push_back(key > query ? -1e4 : score.values[y.size()] - slope * (query - key));
        }
      }
    }
    return y;
  };
  CHECK(pass_or_why(sim::check_operator<causal_alibi, In<half, float>, Out<half>>(
            Tiling<causal_alibi>::make, kernel, {{4, 70, 90}, {4, 1, 1}},
            sim::whole_tensors(reference))) == "pass");
}

TEST_CASE("SwiGLU and rotary embeddings move little more than their tensors, in long transfers",
          "[traffic]") {
  const std::int64_t tokens = test::fewer_types ? 96 : 4096;
  const DType type = DType::float16;
  require_lean_traffic<swiglu>({{{{tokens, 22016}, type}}}, tokens * (22016 + 11008) * 2);
  const Problem rotary{
      {{{tokens, 32, 128}, type}, {{tokens, 1, 64}, type}, {{tokens, 1, 64}, type}}};
  require_lean_traffic<rope_halves>(rotary, tokens * 2 * (32 * 128 + 64) * 2);
  require_lean_traffic<rope>(rotary, tokens * 2 * (32 * 128 + 64) * 2);
}

}  // namespace view_examples
