// What the reductions give: the order and the error of a sum, and the special values.

#include <cmath>
#include <memory>
#include <random>

#include "../../examples/formulas/rows.hpp"
#include "row_launch.hpp"

namespace row_tests::values {
namespace {

constexpr double infinity = __builtin_inf();

constexpr Values<4> all_four(Value x) { return {row_sum(x), row_mean(x), row_max(x), row_min(x)}; }

struct Way {
  SocSpec soc;
  bool with_loops;
};

SocSpec with_ub(SocSpec chip, int64_t bytes) {
  chip.ub_bytes = bytes;
  return chip;
}

/// The last two take a row of some thousand elements in pieces.
std::vector<Way> ways() {
  return {{soc::dav_2201, false},
          {soc::dav_3510, false},
          {soc::dav_3510, true},
          {with_ub(soc::dav_2201, 12000), false},
          {with_ub(soc::dav_3510, 12000), true}};
}

/// The sum, the mean, the maximum and the minimum of one row.
std::vector<double> reduced(const std::vector<double>& row, const Way& way) {
  const Tensor one{{1}, DType::float32};
  Call call{&graph_of<all_four>,
            {tensor_of({static_cast<int64_t>(row.size())}, row)},
            {one, one, one, one},
            way.soc,
            way.with_loops};
  call.run();
  return {call.outputs[0].at(0), call.outputs[1].at(0), call.outputs[2].at(0),
          call.outputs[3].at(0)};
}

}  // namespace

TEST_CASE("A sum adds neighbours in pairs, and then neighbouring pairs", "[rows]") {
  // 2^24 + 1 rounds to 2^24. From the left, all three ones would be lost. In pairs, one is.
  std::vector<double> row(3000, 0.0);
  row[0] = 0x1p24;
  row[1] = row[2] = row[3] = 1;
  // These two meet each other before they meet the large term, though they lie far apart.
  row[2048] = row[2999] = 1;
  for (const Way& way : ways()) {
    CHECK(static_cast<int64_t>(reduced(row, way)[0]) == (1 << 24) + 4);
  }
}

TEST_CASE("The error of a sum is within 2^-24 of its terms' sizes for each level of the tree",
          "[rows]") {
  std::minstd_rand noise(1);
  for (const int levels : {3, 7, 12, 17}) {
    // Equal terms are the worst case for a sum from the left: it would be off by 1e-3 at 2^17.
    for (const bool are_equal : {true, false}) {
      std::vector<double> row((std::size_t{1} << levels) - 1);
      long double exact = 0;
      long double sizes = 0;
      for (double& term : row) {
        term = are_equal ? 0.1F : static_cast<float>(noise() % 20001) / 777 - 10;
        exact += term;
        sizes += std::fabs(term);
      }
      const double sum = reduced(row, {soc::dav_2201, false})[0];
      CAPTURE(levels, are_equal);
      CHECK(std::fabs(sum - exact) <= levels * 0x1p-24L * sizes);
    }
  }
}

TEST_CASE("A NaN is passed on, infinities follow IEEE 754, and a sum of zeros is +0", "[rows]") {
  for (const Way& way : ways()) {
    for (const std::size_t length : {1, 64, 77, 4096}) {
      CAPTURE(name_of(way.soc.arch), way.soc.ub_bytes, way.with_loops, length);
      std::vector<double> row(length, -infinity);
      CHECK(reduced(row, way) == std::vector<double>(4, -infinity));
      row.assign(length, infinity);
      CHECK(reduced(row, way) == std::vector<double>(4, infinity));
      row.assign(length, -0.0);
      CHECK_FALSE(std::signbit(reduced(row, way)[0]));
      row.back() = __builtin_nan("");
      for (const double result : reduced(row, way)) {
        CHECK(std::isnan(result));
      }
    }
  }
}

TEST_CASE("LayerNorm stays right for rows whose mean is 1000 times their spread", "[rows]") {
  // Half of the elements are 999 and half are 1001. So the mean is 1000, and the variance is 1.
  // A noise of less than 1% keeps the sums from being exact.
  for (const Way& way : ways()) {
    constexpr int64_t length = 5000;
    std::minstd_rand noise(2);
    Tensor x{{length}, DType::float32};
    x.fill([&](int64_t i) { return 999 + i % 2 * 2 + static_cast<double>(noise() % 999) / 1e5; });
    const std::vector<double> row = x.row(x.shape, 0, length);
    double mean = 0;
    double variance = 0;
    for (const double element : row) {
      mean += element / length;
    }
    for (const double element : row) {
      variance += (element - mean) * (element - mean) / length;
    }
    Call call{&graph_of<formulas::layer_norm>,
              {x, tensor_of({}, {1}), tensor_of({}, {0})},
              {{{length}, DType::float32}},
              with_ub(way.soc, std::max<int64_t>(way.soc.ub_bytes, 16000)),
              way.with_loops};
    call.run();
    double worst = 0;
    for (int64_t i = 0; i < length; ++i) {
      worst =
          std::max(worst, std::fabs(call.outputs[0].at(i) - (row[i] - mean) / std::sqrt(variance)));
    }
    // Floats near 1000 lie 6e-5 apart, and so the mean cannot be much nearer than that.
    CHECK(worst < 1.5e-4);
  }
}

TEST_CASE("A reduction of a number or of a broadcast input counts each column", "[rows]") {
  constexpr auto counts = [](Value x, Value y, Attribute step) -> Values<3> {
    return {row_sum(y), row_sum(exp(step)) + row_sum(row_max(x)), x / row_sum(Value(1.0))};
  };
  const auto graph = std::make_unique<detail::formula::Graph>(
      detail::formula::Recorder<decltype(+counts)>::record(counts));
  const Written written{*graph, graph->nodes, 0, with_rows({{}, 2, 3}, *graph)};
  for (const Way& way : ways()) {
    const Tensor per_row{{2, 1}, DType::float32};
    Call call{&written,
              {tensor_of({2, 2000}, {4000, 8}), tensor_of({2, 1}, {3, 5})},
              {per_row, per_row, {{2, 2000}, DType::float32}},
              with_ub(way.soc, std::max<int64_t>(way.soc.ub_bytes, 20000)),
              way.with_loops};
    call.run();
    CHECK(call.outputs[0].row({2, 1}, 0, 1) == std::vector<double>{6000});
    CHECK(call.outputs[0].row({2, 1}, 1, 1) == std::vector<double>{10000});
    CHECK(call.outputs[1].row({2, 1}, 1, 1) == std::vector<double>{2000 + 2000 * 4000});
    CHECK(call.outputs[2].row({2, 2000}, 1, 1) == std::vector<double>{2});
  }
}

}  // namespace row_tests::values
