// Random launches of formulas with reductions. The expected values come from loops in double.

#include <algorithm>
#include <brctile/stored.hpp>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <set>

#include "../../examples/formulas/rows.hpp"
#include "../support/random_cases.hpp"
#include "row_launch.hpp"

namespace row_tests::property {
namespace {

using Row = std::vector<double>;
using Rows = std::vector<Row>;

double sum_of(const Row& row) { return std::accumulate(row.begin(), row.end(), 0.0); }
double mean_of(const Row& row) { return sum_of(row) / static_cast<double>(row.size()); }
double max_of(const Row& row) { return *std::max_element(row.begin(), row.end()); }
double min_of(const Row& row) { return *std::min_element(row.begin(), row.end()); }

/// `value(i)` for each column of a row that is as long as `like`.
template <class Function>
Row each(const Row& like, Function value) {
  Row row(like.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = value(i);
  }
  return row;
}

Rows layer_norm(const Rows& in, int64_t /*query*/) {
  const Row& x = in[0];
  const double mean = mean_of(x);
  const double variance = mean_of(each(x, [&](auto i) { return (x[i] - mean) * (x[i] - mean); }));
  return {each(
      x, [&](auto i) { return (x[i] - mean) / std::sqrt(variance + 0.5) * in[1][i] + in[2][i]; })};
}

Rows add_rms_norm(const Rows& in, int64_t /*query*/) {
  const Row sum = each(in[0], [&](auto i) { return in[0][i] + in[1][i]; });
  const double root = std::sqrt(mean_of(each(sum, [&](auto i) { return sum[i] * sum[i]; })) + 0.5);
  return {each(sum, [&](auto i) { return sum[i] / root * in[2][i]; }), sum};
}

Rows causal_softmax(const Rows& in, int64_t query) {
  const Row weight = each(in[0], [&](auto i) {
    return static_cast<int64_t>(i) <= query ? std::exp(in[0][i] * 0.5) : 0;
  });
  const double total = sum_of(weight);
  return {each(weight, [&](auto i) { return weight[i] / total; })};
}

constexpr Values<4> statistics(Value x, Value y) {
  return {row_sum(x * y), row_min(x), row_max(y) > 2.5, cast(floor(row_max(x)), DType::int64) * 3};
}

Rows statistics_of(const Rows& in, int64_t /*query*/) {
  return {{sum_of(each(in[0], [&](auto i) { return in[0][i] * in[1][i]; }))},
          {min_of(in[0])},
          {max_of(in[1]) > 2.5 ? 1.0 : 0.0},
          {std::floor(max_of(in[0])) * 3}};
}

/// Its rows' values go into a comparison, a choice, a first operand and a mask.
constexpr Values<2> choices(Value x, Value y) {
  return {where(x == row_max(x) || row_min(y) > 0, row_mean(y), row_min(x) - y), row_max(x)};
}

Rows choices_of(const Rows& in, int64_t /*query*/) {
  const double highest = max_of(in[0]);
  const double lowest = min_of(in[0]);
  const double mean = mean_of(in[1]);
  const bool is_positive = min_of(in[1]) > 0;
  return {
      each(in[0],
           [&](auto i) { return in[0][i] >= highest || is_positive ? mean : lowest - in[1][i]; }),
      {highest}};
}

/// The second part depends on the row alone, and is still stored for each element.
constexpr Pairs parts(Pairs x, Halves y) { return {x[0] * row_mean(x[1] + y[0]), row_max(y[1])}; }

Rows parts_of(const Rows& in, int64_t /*query*/) {
  const double mean = mean_of(in[1]) + mean_of(in[2]);
  const double highest = max_of(in[3]);
  return {each(in[0], [&](auto i) { return in[0][i] * mean; }),
          each(in[0], [&](auto) { return highest; })};
}

struct Subject {
  const Written* graph;
  Rows (*expected)(const Rows& operands, int64_t query);
  std::vector<DType> outputs;  ///< `none` stands for a random float.
};

DType random_float(test::Random& random) {
  return random.pick({DType::float16, DType::bfloat16, DType::float32});
}

/// Mixes short rows, rows around a power of two, and long ones.
Shape random_rows(test::Random& random, std::uint64_t seed) {
  const int64_t near_power = (int64_t{1} << random.between(3, 13)) + random.between(-1, 1);
  int64_t length = random.pick({random.between(1, 3), random.between(1, 70), near_power,
                                random.between(1, 700), random.between(1, 9000)});
  if (seed % 32 == 0) {
    length = seed == 0 ? 160000 : random.between(9000, 160000);
  }
  Shape shape = test::random_shape(random, std::clamp<int64_t>(12000 / length, 2, 150));
  shape.resize(std::min(shape.size(), 4));
  shape.push_back(length);
  return shape;
}

Shape with_last(Shape shape, int64_t extent) {
  if (shape.empty()) {
    return extent == 1 ? shape : Shape{extent};
  }
  shape[shape.size() - 1] = extent;
  return shape;
}

SocSpec random_chip(test::Random& random, Arch arch) {
  SocSpec chip = arch == Arch::dav_2201 ? soc::dav_2201 : soc::dav_3510;
  chip.cores = random.pick({int64_t{1}, random.between(2, 5), random.between(1, 48)});
  chip.ub_bytes = random.pick({chip.ub_bytes, random.between(36000, 65536), int64_t{36000}});
  return chip;
}

class Case {
 public:
  Case(std::uint64_t seed, const Subject& subject)
      : random_(seed),
        subject_(subject),
        outline_(subject.graph->outline),
        shape_(random_rows(random_, seed)),
        parts_(outline_.parts() != 0 ? 2 : 1),
        call_{subject.graph, {}, {}} {
    call_.soc = random_chip(random_, random_.pick({Arch::dav_2201, Arch::dav_3510}));
    call_.with_loops = call_.soc.arch == Arch::dav_3510 && random_.one_in(2);
    call_.attribute = 0.5;
    call_.output_shape = with_last(shape_, parts_ * shape_.back());
    has_views_ = random_.one_in(3);
    for (const DType dtype : subject.outputs) {
      add_output(dtype == DType::none ? random_float(random_) : dtype);
    }
    call_.in_place = !is_per_row(0) && random_.one_in(4);
    while (static_cast<int>(call_.inputs.size()) < outline_.input_tensors()) {
      add_input();
    }
  }

  /// Adds what the case reached to `seen`.
  void run(std::set<std::string>& seen) {
    const Result<Plan> plan = call_.plan();
    REQUIRE(test::text_of(plan.error()) == "no error");
    const auto stored = *make_view_tiling_data<max_inputs, max_outputs>(*plan);
    REQUIRE(test::text_of(detail::check_stored(stored)) == "no error");
    call_.run(*plan);
    const int64_t rows = plan->elems / shape_.back();
    for (int64_t row = 0; row < rows; ++row) {
      compare(row);
    }
    // The causal mask depends on a row's position, and the first row has position 0 also alone.
    run_alone(outline_.indices != 0 ? 0 : random_.between(0, rows - 1));

    const std::string way = call_.with_loops ? "loops" : name_of(call_.soc.arch);
    const bool is_in_pieces = plan->ub_split_axis + 1 == plan->dims.size();
    const int64_t tile_rows = plan->max_elem_num / plan->row_pitch;
    seen.insert({way + (is_in_pieces     ? " pieces"
                        : tile_rows >= 8 ? " many rows"
                        : tile_rows > 1  ? " few rows"
                                         : " one row"),
                 way + (shape_.back() == 1 ? " length 1" : " longer"),
                 way + (has_views_ ? " views" : " dense")});
    if (is_in_pieces && plan->ub_outer > 64) {
      seen.insert("two levels of carries");
    }
  }

 private:
  [[nodiscard]] bool is_per_row(int output) const {
    return detail::contains(outline_.per_row, detail::output_operand(output));
  }

  void add_output(DType dtype) {
    const auto index = static_cast<int>(call_.outputs.size());
    Tensor output{with_last(*call_.output_shape, is_per_row(index) ? 1 : parts_ * shape_.back()),
                  dtype};
    if (has_views_) {
      output.strides = random_.pick({Shape{}, test::random_output_strides(random_, output.shape),
                                     test::random_permutation(random_, output.shape)});
    }
    call_.outputs.push_back(output);
  }

  void add_input() {
    const Shape own = random_.one_in(2) ? shape_ : test::random_input(random_, shape_).shape;
    Tensor input{with_last(own, parts_ * (own.empty() ? 1 : own.back())), random_float(random_)};
    if (has_views_ && random_.one_in(2)) {
      input.strides = test::random_strides(random_, input.shape);
    }
    if (call_.in_place && call_.inputs.empty()) {
      input = call_.outputs[0];
    }
    // Most are positive, so that the sum of a long row does not cancel.
    std::minstd_rand noise(static_cast<unsigned>(random_.between(1, 1 << 30)));
    call_.inputs.push_back(
        input.fill([&](int64_t) { return static_cast<double>(noise() % 4096) / 1024 - 1; }));
  }

  /// One row of a tensor, or of each of its parts.
  void add_rows(Rows& rows, const Tensor& tensor, int64_t row, int operand, int64_t length) const {
    if (parts_ == 1) {
      rows.push_back(tensor.row(shape_, row, length));
      return;
    }
    const int64_t half = tensor.shape.back() / 2;
    const Row whole = tensor.row(shape_, row, 2 * half);
    for (const int64_t part : {0, 1}) {
      rows.push_back(each(Row(length), [&](auto i) {
        const int64_t column = half == 1 ? 0 : static_cast<int64_t>(i);
        return whole[outline_.is_in_pairs(operand) ? 2 * column + part : part * half + column];
      }));
    }
  }

  [[nodiscard]] Rows results_of(const Call& call, int64_t row) const {
    Rows results;
    for (const Tensor& output : call.outputs) {
      const auto index = static_cast<int>(results.size());
      add_rows(results, output, row, detail::output_operand(index),
               is_per_row(index) ? 1 : shape_.back());
    }
    return results;
  }

  void compare(int64_t row) const {
    Rows operands;
    for (const Tensor& input : call_.inputs) {
      add_rows(operands, input, row, static_cast<int>(operands.size()), shape_.back());
    }
    const Rows expected = subject_.expected(operands, row % shape_[shape_.size() - 2]);
    const Rows results = results_of(call_, row);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const DType dtype = call_.outputs[i / parts_].dtype;
      const double rounding = dtype == DType::float16    ? 0x1p-11
                              : dtype == DType::bfloat16 ? 0x1p-8
                                                         : 0;
      for (std::size_t column = 0; column < expected[i].size(); ++column) {
        const double wanted = expected[i][column];
        const double found = results[i][column];
        if (!(std::fabs(found - wanted) <= (rounding + 2e-6) * std::fabs(wanted) + 1e-5)) {
          FAIL("result " << i << ", row " << row << ", column " << column << " is " << found
                         << "; expected " << wanted);
        }
      }
    }
  }

  /// The same row as dense tensors of its own, with other cores and another UB.
  void run_alone(int64_t row) {
    Call alone = call_;
    alone.soc = random_chip(random_, call_.soc.arch);
    alone.with_loops = call_.soc.arch == Arch::dav_3510 && random_.one_in(2);
    alone.in_place = false;
    alone.output_shape = Shape{1, (*call_.output_shape).back()};
    for (Tensor& input : alone.inputs) {
      const int64_t length = input.shape.empty() ? 1 : input.shape.back();
      input = tensor_of({1, length}, input.row(shape_, row, length), input.dtype);
    }
    for (Tensor& output : alone.outputs) {
      output = {{1, output.shape.back()}, output.dtype};
    }
    alone.run();
    const Rows expected = results_of(call_, row);
    const Rows results = results_of(alone, 0);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CAPTURE(i);
      REQUIRE(std::memcmp(results[i].data(), expected[i].data(),
                          expected[i].size() * sizeof(double)) == 0);
    }
  }

  test::Random random_;
  const Subject& subject_;
  detail::Outline outline_;
  Shape shape_;  ///< What the operands broadcast to.
  int64_t parts_;
  Call call_;
  bool has_views_ = false;
};

}  // namespace

TEST_CASE("A row gets what loops in double give, and the same bits in any batch, core and UB",
          "[property]") {
  constexpr DType any = DType::none;
  const Subject subjects[] = {
      {&graph_of<formulas::layer_norm>, layer_norm, {any}},
      {&graph_of<formulas::add_rms_norm>, add_rms_norm, {any, any}},
      {&graph_of<formulas::causal_softmax>, causal_softmax, {any}},
      {&graph_of<statistics>, statistics_of, {DType::float32, any, DType::boolean, DType::int64}},
      {&graph_of<choices>, choices_of, {any, any}},
      {&graph_of<parts>, parts_of, {any}}};
  const char* wanted = std::getenv("BRCTILE_ROW_CASES");
  const std::uint64_t usual = test::fewer_types ? 48 : 240;
  const std::uint64_t cases = wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : usual;
  std::set<std::string> seen;
  for (std::uint64_t seed = test::fewer_types ? 1 : 0; seed < cases; ++seed) {
    CAPTURE(seed);
    Case(seed, subjects[(seed + seed / 96) % std::size(subjects)]).run(seen);
  }
  // Eight kinds for DAV_2201, for DAV_3510 and for its register loops, and one rare kind.
  CHECK(seen.size() >= (test::fewer_types ? 20 : 3 * 8 + 1));
}

}  // namespace row_tests::property
