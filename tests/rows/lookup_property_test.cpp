// Random launches of formulas with lookups. The expected values come from plain indexing. Each
// tensor is a buffer of its exact size, so the simulator stops at any access outside a table.

#include <algorithm>
#include <brctile/stored.hpp>
#include <cstdlib>
#include <set>

#include "../support/random_cases.hpp"
#include "row_launch.hpp"

namespace row_tests::lookup_property {
namespace {

using Numbers = std::vector<double>;
using Position = std::vector<int64_t>;

enum class Cut { whole, halves, pairs };
enum class Kind { plain, index, table };

struct Parameter {
  Kind kind = Kind::plain;
  Cut cut = Cut::whole;
  int index = -1;  ///< For a table, the parameter that looks it up.
};

/// The elements of one row, for each part of each input.
using Operands = std::vector<Numbers>;

struct Subject {
  const Written* graph;
  std::vector<Parameter> inputs;
  Parameter output;
  double (*expected)(const Operands& in, std::size_t column, int part);
  bool has_rows = false;
  bool is_per_row = false;
};

constexpr Value added(Value x, RowTable<Value> table, RowIndex i) { return x + table[i]; }
constexpr Halves parted(RowTable<Pairs> table, RowIndex i, Value x) {
  return {table[i][0] + x, table[i][1]};
}
constexpr Value two_indices(RowIndex i, RowTable<Value> a, RowTable<Halves> b, RowIndex j) {
  return where(i < 0, 7, a[i]) - b[j][1] * b[j][1];
}
constexpr AtRow<Value> stored(Value x, RowIndex slot) { return {slot, x + 1}; }
constexpr AtRow<Halves> moved(Pairs x, RowTable<Value> table, RowIndex i, RowIndex slot) {
  return {slot, {x[0] + table[i], x[1]}};
}
constexpr AtRow<Pairs> stored_pairs(Halves x, RowIndex slot) { return {slot, {x[1], x[0]}}; }
constexpr Value with_rows(Value x, RowTable<Pairs> table, RowIndex i) {
  return table[i][1] - row_max(table[i][0] + x);
}
constexpr AtRow<Value> stored_rows(Value x, RowIndex slot) { return {slot, x - row_min(x)}; }
constexpr AtRow<Value> stored_per_row(Value x, RowIndex slot) { return {slot, row_max(x)}; }

std::vector<Subject> subjects() {
  const Parameter plain;
  const Parameter index{Kind::index};
  const auto table = [](int by, Cut cut = Cut::whole) { return Parameter{Kind::table, cut, by}; };
  using In = const Operands&;
  using std::size_t;
  // The last operand has what `reductions_of` gives.
  return {
      {&graph_of<added>,
       {plain, table(2), index},
       plain,
       [](In in, size_t c, int) { return in[0][c] + in[1][c]; }},
      {&graph_of<parted>,
       {table(1, Cut::pairs), index, plain},
       {Kind::plain, Cut::halves},
       [](In in, size_t c, int part) { return part == 0 ? in[0][c] + in[3][c] : in[1][c]; }},
      {&graph_of<two_indices>,
       {index, table(0), table(3, Cut::halves), index},
       plain,
       [](In in, size_t c, int) { return (in[0][c] < 0 ? 7 : in[1][c]) - in[3][c] * in[3][c]; }},
      {&graph_of<stored>,
       {plain, index},
       table(1),
       [](In in, size_t c, int) { return in[0][c] + 1; }},
      {&graph_of<moved>,
       {{Kind::plain, Cut::pairs}, table(2), index, index},
       table(3, Cut::halves),
       [](In in, size_t c, int part) { return part == 0 ? in[0][c] + in[2][c] : in[1][c]; }},
      {&graph_of<stored_pairs>,
       {{Kind::plain, Cut::halves}, index},
       table(1, Cut::pairs),
       [](In in, size_t c, int part) { return in[1 - part][c]; }},
      {&graph_of<with_rows>,
       {plain, table(2, Cut::pairs), index},
       plain,
       [](In in, size_t c, int) { return in[2][c] - in.back()[0]; },
       true},
      {&graph_of<stored_rows>,
       {plain, index},
       table(1),
       [](In in, size_t c, int) { return in[0][c] - in.back()[1]; },
       true},
      {&graph_of<stored_per_row>,
       {plain, index},
       table(1),
       [](In in, size_t, int) { return in.back()[2]; },
       true,
       true}};
}

/// The values of the three reductions above.
Numbers reductions_of(const Operands& in) {
  double highest_sum = -1e9;
  for (std::size_t column = 0; column < in[0].size(); ++column) {
    highest_sum = std::max(highest_sum, in[0][column] + in[1][column]);
  }
  const auto ends = std::minmax_element(in[0].begin(), in[0].end());
  return {highest_sum, *ends.first, *ends.second};
}

class Case {
 public:
  Case(std::uint64_t seed, const Subject& subject)
      : random_(seed), subject_(subject), call_{subject.graph, {}, {}} {
    shape_ = test::random_shape(random_, seed % 50 == 0 ? 40000 : 2500);
    shape_.resize(std::min(shape_.size(), 6));
    call_.soc = random_.pick({soc::dav_2201, soc::dav_3510});
    call_.soc.cores = random_.pick({int64_t{1}, random_.between(2, 48)});
    call_.soc.ub_bytes = random_.pick({call_.soc.ub_bytes, random_.between(28000, 50000)});
    call_.with_loops = call_.soc.arch == Arch::dav_3510 && random_.one_in(2);
    call_.policy = random_.one_in(4) ? Policy::reference : Policy::balanced;
    dtype_ = subject.has_rows
                 ? random_.pick({DType::float16, DType::float32})
                 : random_.pick({DType::int8, DType::float16, DType::float32, DType::int64});
    has_views_ = random_.one_in(2);
    entries_ = random_.pick({int64_t{1}, random_.between(2, 9)});
    const bool has_parts = subject.graph->outline.parts() != 0;
    entry_rank_ =
        static_cast<int>(random_.between(has_parts || subject.is_per_row ? 1 : 0, shape_.size()));
    add_output();
    for (const Parameter& parameter : subject.inputs) {
      add_input(parameter);
    }
  }

  void run(std::set<std::string>& seen) {
    const Result<Plan> plan = call_.plan();
    if (plan.error().hint.kind == Hint::Kind::balanced_fits) {  // CANN's least tile is too large.
      return;
    }
    REQUIRE(test::text_of(plan.error()) == "no error");
    const auto tiling = *make_view_tiling_data<max_inputs, max_outputs>(*plan);
    REQUIRE(test::text_of(detail::check_stored(tiling)) == "no error");
    REQUIRE_THAT(call_.launch(*plan).message, test::is_empty());
    compare();

    const std::string chip = name_of(call_.soc.arch);
    seen.insert({chip + std::to_string(size_of(dtype_)),
                 chip + (entry_rank_ == 0 ? " numbers" : " rows"),
                 chip + (plan->block_former > 1 ? " several tiles" : " one tile")});

    // One index past the end stops the kernel, before it reaches outside the table.
    Tensor& index = *std::find_if(call_.inputs.rbegin(), call_.inputs.rend(), [&](const Tensor& t) {
      return subject_.inputs[&t - call_.inputs.data()].kind == Kind::index;
    });
    const Numbers indices =
        Tensor{{index.reach()}, index.dtype, {}, index.bytes}.row({1}, 0, index.reach());
    index.fill([&](int64_t i) { return i + 1 == index.reach() ? entries_ : indices[i]; });
    REQUIRE(test::contains(call_.launch(*plan).message, "a RowIndex is past the last entry"));
  }

 private:
  static Shape with_parts(Shape shape, Cut cut) {
    if (cut != Cut::whole) {
      shape = shape.empty() ? Shape{1} : shape;
      shape[shape.size() - 1] *= 2;
    }
    return shape;
  }

  [[nodiscard]] int first_entry_axis() const { return shape_.size() - entry_rank_; }

  Shape table_shape(bool may_broadcast) {
    Shape shape{entries_};
    for (int axis = first_entry_axis(); axis < shape_.size(); ++axis) {
      shape.push_back(may_broadcast && random_.one_in(4) ? 1 : shape_[axis]);
    }
    return shape;
  }

  void add_output() {
    Tensor output{with_parts(shape_, subject_.output.cut), dtype_};
    if (subject_.output.kind == Kind::table) {
      // Mostly there are enough entries for all indices to differ.
      entries_ += random_.one_in(4)
                      ? 0
                      : *detail::count_elems(Shape(shape_.begin(), first_entry_axis()), 1, -1);
      output.shape = with_parts(table_shape(false), subject_.output.cut);
    }
    if (subject_.is_per_row) {
      output.shape[output.shape.size() - 1] = 1;
    }
    if (has_views_ && random_.one_in(2)) {
      output.strides = test::random_output_strides(random_, output.shape);
    }
    call_.output_shape = output.shape;
    call_.outputs.push_back(output);
  }

  void add_input(const Parameter& parameter) {
    const auto position = static_cast<int>(call_.inputs.size());
    const bool is_written_index = subject_.output.index == position;
    Tensor input{shape_, dtype_};
    if (parameter.kind == Kind::index) {
      input.dtype = random_.pick({DType::int32, DType::int64});
      for (int axis = 0; axis < shape_.size(); ++axis) {
        if (axis >= first_entry_axis() || (!is_written_index && random_.one_in(3))) {
          input.shape[axis] = 1;
        }
      }
    } else if (parameter.kind == Kind::table) {
      input.shape = table_shape(true);
    } else if (!subject_.is_per_row && random_.one_in(3)) {
      input.shape = test::random_input(random_, shape_).shape;
    }
    input.shape = with_parts(input.shape, parameter.cut);
    if (has_views_ && random_.one_in(2)) {
      input.strides = is_written_index ? test::random_output_strides(random_, input.shape)
                                       : test::random_strides(random_, input.shape);
    }
    const int64_t step = random_.pick({1, 7});
    std::minstd_rand noise(static_cast<unsigned>(random_.between(1, 1 << 30)));
    call_.inputs.push_back(input.fill([&](int64_t i) -> int64_t {
      if (parameter.kind != Kind::index) {
        return static_cast<int64_t>(noise() % 19) - 9;
      }
      return noise() % 6 == 0 ? -1 - static_cast<int64_t>(noise() % 3)
                              : (entries_ - 1 + i * step) % entries_;
    }));
  }

  /// The place of an element, or -1 for a negative index. `at` is a position in `shape_`.
  [[nodiscard]] int64_t offset_of(const Tensor& tensor, const Parameter& parameter, Position at,
                                  int part) const {
    int64_t offset = 0;
    int first_axis = 0;
    if (parameter.kind == Kind::table) {
      const Tensor& indices = call_.inputs[parameter.index];
      const auto index = static_cast<int64_t>(indices.at(offset_of(indices, {}, at, 0)));
      if (index < 0) {
        return -1;
      }
      offset = index * tensor.stride(0);
      first_axis = 1;
    }
    if (parameter.cut != Cut::whole) {
      const int64_t half = tensor.shape.back() / 2;
      const int64_t column = half == 1 ? 0 : at.back();
      at.back() = parameter.cut == Cut::pairs ? 2 * column + part : part * half + column;
    }
    for (int axis = tensor.shape.size() - 1; axis >= first_axis; --axis, at.pop_back()) {
      offset += at.back() * tensor.stride(axis);
    }
    return offset;
  }

  [[nodiscard]] Operands operands_at(Position at) const {
    Operands operands;
    for (std::size_t i = 0; i < call_.inputs.size(); ++i) {
      const Parameter& parameter = subject_.inputs[i];
      for (int part = 0; part < (parameter.cut == Cut::whole ? 1 : 2); ++part) {
        Numbers& row = operands.emplace_back();
        for (at.back() = 0; at.back() < shape_.back(); ++at.back()) {
          const int64_t offset = offset_of(call_.inputs[i], parameter, at, part);
          row.push_back(offset < 0 ? 0 : call_.inputs[i].at(offset));
        }
      }
    }
    operands.push_back(reductions_of(operands));
    return operands;
  }

  /// Each element that is written has one of its results, and each other keeps its bytes.
  void compare() const {
    const Tensor& output = call_.outputs[0];
    std::vector<Numbers> allowed(output.reach());
    Position at(shape_.size());
    for (int axis = 0; axis >= 0;) {
      const Operands operands = operands_at(at);
      for (at.back() = 0; at.back() < shape_.back(); ++at.back()) {
        for (int part = 0; part < (subject_.output.cut == Cut::whole ? 1 : 2); ++part) {
          if (const int64_t offset = offset_of(output, subject_.output, at, part); offset >= 0) {
            allowed[offset].push_back(subject_.expected(operands, at.back(), part));
          }
        }
      }
      for (axis = shape_.size() - 2; axis >= 0 && ++at[axis] == shape_[axis]; --axis) {
        at[axis] = 0;
      }
    }
    const Tensor untouched{{}, dtype_, {}, std::vector<std::uint8_t>(8, 0x7B)};
    for (int64_t offset = 0; offset < output.reach(); ++offset) {
      const Numbers& values = allowed[offset].empty() ? Numbers{untouched.at(0)} : allowed[offset];
      if (std::find(values.begin(), values.end(), output.at(offset)) == values.end()) {
        FAIL("element " << offset << " is " << output.at(offset) << "; expected " << values[0]);
      }
    }
  }

  test::Random random_;
  const Subject& subject_;
  Call call_;
  Shape shape_;  ///< What the operands broadcast to.
  DType dtype_;
  bool has_views_;
  int64_t entries_;
  int entry_rank_;
};

}  // namespace

TEST_CASE("A lookup gives what plain indexing gives, and leaves the other entries alone",
          "[property]") {
  const std::vector<Subject> all = subjects();
  const char* wanted = std::getenv("BRCTILE_ROW_CASES");
  const std::uint64_t usual = test::fewer_types ? 72 : 360;
  const std::uint64_t cases = wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : usual;
  std::set<std::string> seen;
  for (std::uint64_t seed = 1; seed <= cases; ++seed) {
    CAPTURE(seed);
    Case(seed, all[seed % all.size()]).run(seen);
  }
  // On each chip: four sizes of elements, two kinds of entry, and one tile or more on a core.
  CHECK(seen.size() == 2 * 8);
}

}  // namespace row_tests::lookup_property
