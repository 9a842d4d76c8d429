// The checks, the verifier and the CANN adapter, for formulas that look rows up.

#include "../../examples/formulas/lookups.hpp"

#include <array>
#include <brctile/cann.hpp>
#include <brctile/format.hpp>
#include <brctile/sim/check.hpp>
#include <brctile/sim/check_operator.hpp>
#include <brctile/verify.hpp>
#include <set>

#include "../support/catch.hpp"
#include "tiling/platform/platform_ascendc.h"

namespace lookup_checks {
namespace {

using namespace brctile;
using formulas::rope_by_position;
using formulas::store_kv;
using std::int32_t;
using std::int64_t;
using test::text_of;
using Row = std::vector<double>;

void passes(const sim::Checked& checked) {
  CHECK_THAT(checked.message, test::is_empty());
  CHECK(checked.on_2201 == Verdict::pass);
  CHECK(checked.on_3510 == Verdict::pass);
}

std::array<double, 2> turned(double a, double b, double cosine, double sine, int64_t /*position*/) {
  return {a * cosine - b * sine, b * cosine + a * sine};
}

double scaled(double k, double scale, int32_t /*slot*/) { return k * scale; }

/// It writes one number for each token, to a table.
constexpr AtRow<Value> store_peak(Value x, RowIndex slot) { return {slot, row_max(x)}; }

// By their numbers, because a kernel build has macros of their names.
constexpr auto cann_half = static_cast<ge::DataType>(1);
constexpr auto cann_int32 = static_cast<ge::DataType>(3);

using KvInputs = In<half, half, int32_t>;
using KvFormula = device::Formula<store_kv>;

struct KvTiling {
  device::TilingFor<store_kv> plan;
};

Error kv_error(gert::TilingContext& context, cann::Declared declared) {
  return cann::tile<platform_ascendc::PlatformAscendC, store_kv>(context, &KvTiling::plan, declared)
      .error();
}

ge::graphStatus kv_tiling(gert::TilingContext* context) {
  return kv_error(*context, cann::Declared::ignore_contiguous).ok() ? ge::GRAPH_SUCCESS
                                                                    : ge::GRAPH_FAILED;
}

void kv_kernel(GM_ADDR k, GM_ADDR scale, GM_ADDR slot, GM_ADDR cache, GM_ADDR /*workspace*/,
               GM_ADDR tiling) {
  KvTiling data;
  std::memcpy(&data, tiling, sizeof data);
  AscendC::TPipe pipe;
  device::run<KvFormula, KvInputs, Out<half>>(pipe, data.plan, {k, scale, slot}, {cache});
}

template <auto Formula>
std::string inferred(const std::vector<gert::Shape>& inputs) {
  gert::InferShapeContext context{inputs, {{}}};
  const Error error = cann::infer_shape<Formula>(context);
  return error.ok() ? detail::shape_text(context.outputs[0].dims) : text_of(error);
}

}  // namespace

TEST_CASE("The examples of lookups agree with their references", "[lookups]") {
  passes(sim::check<rope_by_position, In<half, half, int64_t>, Out<half>>(turned));
  passes(sim::check<store_kv, KvInputs, Out<half>>(scaled));
  passes(sim::check<formulas::apply_temperature, In<float, float, int32_t>, Out<float>>(
      [](double logit, double temperature, int32_t /*request*/) { return logit / temperature; }));
  const auto norm_and_rope = [](Row a, Row b, const Row& a_gain, const Row& b_gain,
                                const Row& cosine, const Row& sine,
                                const std::vector<int64_t>& /*position*/, double epsilon) {
    double squares = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      squares += a[i] * a[i] + b[i] * b[i];
    }
    const double root = std::sqrt(squares / static_cast<double>(2 * a.size()) + epsilon);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const auto both =
          turned(a[i] / root * a_gain[i], b[i] / root * b_gain[i], cosine[i], sine[i], 0);
      a[i] = both[0];
      b[i] = both[1];
    }
    return std::pair(a, b);
  };
  passes(sim::check<formulas::norm_and_rope, In<half, half, half, int64_t>, Out<half>>(
      sim::whole_rows(norm_and_rope), 1e-6F));
}

TEST_CASE("A check finds a wrong formula with a lookup", "[lookups]") {
  const sim::Checked swapped = sim::check<rope_by_position, In<half, half, int64_t>, Out<half>>(
      [](double a, double b, double sine, double cosine, int64_t position) {
        return turned(a, b, cosine, sine, position);
      });
  CHECK(test::contains(swapped.message, "Question 2 failed"));
}

TEST_CASE("A reference with whole tensors does its own lookups", "[lookups]") {
  const auto peaks_at = [](int64_t shift) {
    return sim::whole_tensors(
        [shift](const sim::Tensor<double>& x, const sim::Tensor<int32_t>& slot) {
          // The check's table has three entries more than it has indices.
          Row table(slot.values.size() + 3);
          const auto length = static_cast<std::size_t>(x.shape.back());
          for (std::size_t token = 0; token < slot.values.size(); ++token) {
            double peak = x.values[token * length];
            for (std::size_t i = token * length; i < (token + 1) * length; ++i) {
              peak = x.values[i] > peak || std::isnan(x.values[i]) ? x.values[i] : peak;
            }
            if (slot.values[token] >= 0) {
              table[(slot.values[token] + shift) % table.size()] = peak;
            }
          }
          return table;
        });
  };
  passes(sim::check<store_peak, In<float, int32_t>, Out<float>>(peaks_at(0)));
  CHECK(sim::check<store_peak, In<float, int32_t>, Out<float>>(peaks_at(1)).verdict ==
        Verdict::fail);
}

TEST_CASE("A check's indices are valid, and have -1, the first entry and the last", "[lookups]") {
  for (const int64_t tokens : {1, 2, 50}) {
    std::set<int32_t> seen;
    const auto noting = [&](const sim::Tensor<double>& k, const sim::Tensor<double>& scale,
                            const sim::Tensor<int32_t>& slot) {
      Row cache(40 * 6);
      seen.insert(slot.values.begin(), slot.values.end());
      for (std::size_t i = 0; i < k.values.size(); ++i) {
        if (const int32_t entry = slot.values[i / 6]; entry >= 0) {
          cache.at(entry * 6 + i % 6) = k.values[i] * scale.values[0];
        }
      }
      return cache;
    };
    passes(sim::check_operator<store_kv, KvInputs, Out<half>>(
        kv_tiling, kv_kernel, {{tokens, 2, 3}, {1}, {tokens, 1, 1}, {40, 2, 3}},
        sim::whole_tensors(noting)));
    CHECK(*seen.begin() == -1);
    CHECK(seen.count(0) == 1);
    CHECK(*seen.rbegin() == 39);
  }
}

TEST_CASE("An operator's check takes the table of an AtRow as its last input", "[lookups]") {
  const std::vector<Shape> shapes{{9, 2, 24}, {1}, {9, 1, 1}, {30, 2, 24}};
  const auto check = [&](auto kernel, const sim::OperatorOptions& given) {
    return sim::check_operator<store_kv, KvInputs, Out<half>>(kv_tiling, kernel, shapes, scaled,
                                                              given);
  };
  sim::OperatorOptions options;
  options.input_strides = {{}, {}, {}, {100, 30, 1}};
  passes(check(kv_kernel, options));
  // This operator declares the cache as its output too.
  passes(check([](GM_ADDR k, GM_ADDR scale, GM_ADDR slot, GM_ADDR /*cache*/, GM_ADDR cache_out,
                  GM_ADDR workspace,
                  GM_ADDR tiling) { kv_kernel(k, scale, slot, cache_out, workspace, tiling); },
               options));

  const std::vector<int32_t> repeated{3, 3, -1, 29};
  options.inputs[2] = sim::Samples::of(repeated);
  passes(check(kv_kernel, options));
  const std::vector<int32_t> too_large{3, 30};
  options.inputs[2] = sim::Samples::of(too_large);
  CHECK(test::contains(check(kv_kernel, options).message, "past the last entry"));

  // Its tiling function takes the entries for shorter than they are.
  const auto misplaced = [](gert::TilingContext* context) {
    context->inputs[3] = {{{30, 2, 24}}, cann_half};
    return kv_tiling(context);
  };
  options.inputs[2] = {};
  CHECK(test::contains(sim::check_operator<store_kv, KvInputs, Out<half>>(misplaced, kv_kernel,
                                                                          shapes, scaled, options)
                           .message,
                       "lies in no entry that an index names"));
}

TEST_CASE("An operator's check needs the shape of a table, which may be empty", "[lookups]") {
  const auto check = [](const std::vector<Shape>& shapes, auto reference) {
    return sim::check_operator<store_kv, KvInputs, Out<half>>(kv_tiling, kv_kernel, shapes,
                                                              reference);
  };
  const std::vector<Shape> no_entries{{9, 24}, {1}, {9, 1}, {0, 24}};
  passes(check(no_entries, scaled));
  const auto added = [](double k, double scale, int32_t /*slot*/) { return k + scale; };
  CHECK(test::contains(check(no_entries, added).message, "Question 2 failed"));
  CHECK(check({{9, 24}, {1}, {9, 1}}, scaled).message ==
        "the output of an AtRow is a table; pass its shape after those of the inputs");
}

TEST_CASE("The adapter refuses a table that it cannot update in place", "[lookups]") {
  fe::PlatFormInfos platform{NpuArch::DAV_2201, 48, 196608, 0};
  gert::TilingContext context;
  context.platform = &platform;
  context.inputs = {{{{9, 24}}, cann_half}, {{{1}}, cann_half}, {{{9, 1}}, cann_int32}};
  const auto refusal = [&](cann::Declared declared) {
    return text_of(kv_error(context, declared));
  };
  CHECK(test::contains(refusal({}), "3 inputs; expected 4, because the output of an AtRow"));
  context.inputs.push_back({{{30, 24}}, cann_half});
  CHECK(refusal({}) == "no error");
  context.outputs = {{{{31, 24}}, cann_half}};
  CHECK(test::contains(refusal({}), "input 3: an AtRow updates this tensor in place"));
  context.outputs = {};
  context.inputs[3] = {{{30, 24}}, cann_half, true, {{30, 24}}, {{50, 1}}};
  CHECK(refusal(cann::Declared::ignore_contiguous) == "no error");
  CHECK(kv_error(context, cann::Declared::auto_contiguous).code == Errc::output_may_be_copy);
  CHECK(kv_error(context, cann::Declared::unknown).code == Errc::undeclared_view);
}

TEST_CASE("Shape inference leaves out a table's first axis", "[lookups]") {
  CHECK(inferred<rope_by_position>({{{-1, 32, 128}}, {{500, 128}}, {{7, 1, 1}}}) == "7x32x128");
  CHECK(inferred<rope_by_position>({{{7, 32, 128}}, {{-2}}, {{7, 1, 1}}}) == "-2");
  CHECK(test::contains(inferred<rope_by_position>({{{7, 32, 128}}, {{500, 6}}, {{7, 1, 1}}}),
                       "input 1, axis 1"));
  CHECK(inferred<store_kv>({{{7, 8, 128}}, {}, {{7, 1, 1}}, {{-1, 8, 128}}}) == "-1x8x128");
  CHECK(inferred<store_peak>({{{7, 128}}, {{7, 1}}, {{90, 1}}}) == "90x1");
  CHECK(inferred<store_peak>({{{7, 128}}, {{7, 1}}, {{-2}}}) == "-2");
  CHECK(test::contains(inferred<store_peak>({{{7, 128}}, {{7, 1}}, {{90}}}), "output 0: rank 1;"));
  CHECK(test::contains(inferred<formulas::apply_temperature>({{{7, 4}}, {}, {{7, 1}}}),
                       "input 1: rank 0;"));
  CHECK(
      test::contains(inferred<store_kv>({{{7, 8, 128}}, {}, {{7, 1, 1}}}), "3 inputs; expected 4"));
}

TEST_CASE("A plan with lookups is explained and verified", "[lookups]") {
  constexpr DType f16 = DType::float16;
  const Problem rope{{{{300, 4, 22}, f16}, {{70000, 22}, f16}, {{300, 1, 1}, DType::int64}}};
  Problem write{{{{300, 4, 22}, f16}, {{}, f16}, {{300, 1, 1}, DType::int32}}};
  write.output_shape = {300, 4, 22};
  Problem peaks{{{{5, 60000}, f16}, {{5, 1}, DType::int32}}};
  peaks.output_shape = {9, 1};
  for (SocSpec chip : {soc::dav_2201, soc::dav_3510}) {
    chip.cores = 3;
    const Plan read = *make_plan<rope_by_position>(rope, chip);
    const Plan written = *make_plan<store_kv>(write, chip);
    CHECK(verify(rope, read).verdict == Verdict::pass);
    CHECK(verify(write, written).verdict == Verdict::pass);
    CHECK(verify(peaks, *make_plan<store_peak>(peaks, chip)).verdict == Verdict::pass);
    Problem wider = rope;
    wider.inputs[1].strides = {24, 1};
    CHECK(test::contains(verify(wider, read).message, "input 1 gave"));

    CHECK(test::contains(explain(read),
                         "input 1, second half: strides 0x0x1, from element 11, in the entry that "
                         "input 2 names, of 70000 that are 22 elements apart"));
    CHECK(test::contains(explain(written), "one entry at a time"));
  }
}

}  // namespace lookup_checks
