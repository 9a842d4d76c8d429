// Random launches that mix parts, indices, views, permutations, broadcasts, tails and in-place use.
// The expected values come from plain indexing, which shares nothing with the planner or with
// `verify`.

#include <algorithm>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/inspect.hpp>
#include <brctile/sim/device.hpp>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

namespace view_properties {
namespace {

using namespace brctile;
using std::int64_t, std::uint64_t;
using Position = std::vector<int64_t>;

enum class Cut { whole, halves, pairs };

/// The part of each input that an element is computed from, and the element's position.
struct Element {
  uint64_t x[2];
  uint64_t y[2];
  Position at;
};

// Each formula takes two tensors. Sums of integers wrap, so a reference can work in 64 bits.

constexpr Value whole(Value x, Value y) { return x + y; }
constexpr Halves halves(Halves x, Value y) { return {x[1] + y, x[0]}; }
constexpr Pairs pairs(Pairs x, Index<-1> column, Pairs y) {
  return {x[1] + y[0], x[0] + y[1] + column};
}
constexpr Value joined(Index<0> first, Pairs x, Halves y) { return x[0] - x[1] + y[1] + first; }
constexpr Pairs spread(Halves x, Value y, Index<-2> row) { return {x[0] + row, x[1] - y}; }

struct Subject {
  Cut x;
  Cut y;
  Cut result;
  int least_rank;
  uint64_t (*expected)(const Element& e, int part);
  Result<Plan> (*plan)(const Problem& problem, const SocSpec& spec, const Options& options);
  void (*kernel)(const Plan& plan, GM_ADDR x, GM_ADDR y, GM_ADDR z);
  DType dtype;
};

template <auto Formula, class T>
void run_kernel(const Plan& plan, GM_ADDR x, GM_ADDR y, GM_ADDR z) {
  const device::TilingFor<Formula> tiling = *make_tiling_for<Formula>(plan);
  AscendC::TPipe pipe;
  device::run<Formula, In<T, T>, Out<T>>(pipe, tiling, {x, y}, {z});
}

template <class T>
void add_subjects(std::vector<Subject>& subjects, DType dtype) {
  subjects.insert(subjects.end(),
                  {{Cut::whole, Cut::whole, Cut::whole, 1,
                    [](const Element& e, int) { return e.x[0] + e.y[0]; }, make_plan<whole>,
                    run_kernel<whole, T>, dtype},
                   {Cut::halves, Cut::whole, Cut::halves, 1,
                    [](const Element& e, int part) { return part == 0 ? e.x[1] + e.y[0] : e.x[0]; },
                    make_plan<halves>, run_kernel<halves, T>, dtype},
                   {Cut::pairs, Cut::pairs, Cut::pairs, 1,
                    [](const Element& e, int part) {
                      return part == 0 ? e.x[1] + e.y[0] : e.x[0] + e.y[1] + e.at.back();
                    },
                    make_plan<pairs>, run_kernel<pairs, T>, dtype},
                   {Cut::pairs, Cut::halves, Cut::whole, 1,
                    [](const Element& e, int) { return e.x[0] - e.x[1] + e.y[1] + e.at[0]; },
                    make_plan<joined>, run_kernel<joined, T>, dtype},
                   {Cut::halves, Cut::whole, Cut::pairs, 2,
                    [](const Element& e, int part) {
                      return part == 0 ? e.x[0] + e.at[e.at.size() - 2] : e.x[1] - e.y[0];
                    },
                    make_plan<spread>, run_kernel<spread, T>, dtype}});
}

/// A tensor in memory that is filled with random bytes, gaps included.
struct Tensor {
  Shape shape;
  Shape strides;  ///< Empty if it is dense.
  Cut cut;
  int width;
  std::vector<std::uint8_t> bytes{};

  [[nodiscard]] int64_t offset_of(Position at) const {
    int64_t offset = 0;
    int64_t dense = 1;
    for (int axis = shape.size() - 1; axis >= 0; dense *= shape[axis--], at.pop_back()) {
      offset += (shape[axis] == 1 ? 0 : at.back()) * (strides.empty() ? dense : strides[axis]);
    }
    return offset * width;
  }

  /// `at` is a position in the shape that the parts broadcast to.
  [[nodiscard]] int64_t offset_of(Position at, int part) const {
    if (cut != Cut::whole) {
      const int64_t half_extent = shape.back() / 2;
      const int64_t column = half_extent == 1 ? 0 : at.back();
      at.back() = cut == Cut::pairs ? 2 * column + part : part * half_extent + column;
    }
    return offset_of(std::move(at));
  }

  [[nodiscard]] uint64_t read(const Position& at, int part) const {
    uint64_t value = 0;
    std::memcpy(&value, &bytes[offset_of(at, part)], width);
    return value;
  }

  void fill(test::Random& random) {
    Position last(shape.begin(), shape.end());
    std::for_each(last.begin(), last.end(), [](int64_t& extent) { --extent; });
    bytes.resize(offset_of(last) + width);
    std::minstd_rand noise(static_cast<unsigned>(random.between(1, 1 << 30)));
    std::generate(bytes.begin(), bytes.end(),
                  [&] { return static_cast<std::uint8_t>(noise() >> 8); });
  }
};

Shape with_parts(Shape shape, Cut cut) {
  if (cut != Cut::whole) {
    shape = shape.empty() ? Shape{1} : shape;
    shape[shape.size() - 1] *= 2;
  }
  return shape;
}

Tensor random_input(test::Random& random, const Shape& shape, Cut cut, int width, bool permutes) {
  Tensor tensor{with_parts(random.one_in(2) ? shape : test::random_input(random, shape).shape, cut),
                {},
                cut,
                width};
  tensor.strides = random.one_in(2) ? Shape{} : test::random_strides(random, tensor.shape);
  if (permutes && random.one_in(2)) {
    tensor.strides = test::random_permutation(random, tensor.shape);
  }
  tensor.fill(random);
  return tensor;
}

/// The output's memory as the launch should leave it.
std::vector<std::uint8_t> expected_bytes(const Subject& subject, const Shape& shape,
                                         const Tensor& x, const Tensor& y, const Tensor& z) {
  std::vector<std::uint8_t> bytes = z.bytes;
  Element e{{}, {}, Position(shape.size())};
  for (int axis = 0; axis >= 0;) {
    e = {{x.read(e.at, 0), x.read(e.at, 1)}, {y.read(e.at, 0), y.read(e.at, 1)}, std::move(e.at)};
    for (int part = 0; part < (z.cut == Cut::whole ? 1 : 2); ++part) {
      const uint64_t value = subject.expected(e, part);
      std::memcpy(&bytes[z.offset_of(e.at, part)], &value, z.width);
    }
    for (axis = shape.size() - 1; axis >= 0 && ++e.at[axis] == shape[axis]; --axis) {
      e.at[axis] = 0;
    }
  }
  return bytes;
}

/// Runs one case, and adds what it reached to `seen`. False if it does not fit UB.
bool run_case(uint64_t seed, const Subject& subject, std::set<std::string>& seen) {
  test::Random random(seed);
  test::Case made = test::random_case(random, seed % 100 == 0 ? 60000 : 3000);
  Shape shape = *made.problem.output_shape;
  while (shape.size() < subject.least_rank) {
    shape.push_back(random.between(1, 3));
  }
  const int width = size_of(subject.dtype);
  Tensor z{with_parts(shape, subject.result), {}, subject.result, width};
  z.strides = random.one_in(3) ? Shape{} : test::random_output_strides(random, z.shape);
  const bool permutes = random.one_in(2);
  if (permutes) {
    z.strides = random.one_in(2) ? z.strides : test::random_permutation(random, z.shape);
    made.options.policy = Policy::balanced;
    made.options.force = Force::automatic;
  }
  z.fill(random);
  const bool in_place = subject.x == subject.result && random.one_in(3);
  const Tensor x = in_place ? z : random_input(random, shape, subject.x, width, permutes);
  const Tensor y = random_input(random, shape, subject.y, width, permutes);
  Problem problem{{{x.shape, subject.dtype, x.strides}, {y.shape, subject.dtype, y.strides}},
                  {subject.dtype}};
  problem.output_shape = z.shape;
  problem.output_strides = {z.strides};
  const Result<Plan> plan = subject.plan(problem, made.soc, made.options);
  if (plan.error().code == Errc::ub_too_small) {
    return false;
  }
  REQUIRE(test::text_of(plan.error()) == "no error");
  REQUIRE(plan->output == z.shape);

  const std::vector<std::uint8_t> expected = expected_bytes(subject, shape, x, y, z);
  sim::Device chip(made.soc.arch, made.soc.ub_bytes - made.options.extra_size);
  GM_ADDR result = chip.partial_output(z.bytes.data(), z.bytes.size());
  GM_ADDR first = in_place ? result : chip.input(x.bytes.data(), x.bytes.size());
  GM_ADDR second = chip.input(y.bytes.data(), y.bytes.size());
  const sim::Report report =
      chip.launch(plan->used_cores(), [&] { subject.kernel(*plan, first, second, result); });
  CAPTURE(report.message);
  REQUIRE(report.ok());
  REQUIRE((z.bytes == expected));
  // Even writing a gap's own bytes back would be a race with whoever owns the gap.
  REQUIRE(report.counters.gm_write_bytes == plan->elems * width * (z.cut == Cut::whole ? 1 : 2));

  const std::string kind = name_of(made.soc.arch) + std::to_string(width);
  seen.insert({kind + (in_place ? "in place" : "apart"),
               kind + (plan->ub_outer > 1 && plan->ub_tail != plan->ub_former ? "tail" : "even"),
               kind + (plan->used_cores() > 1 && !z.strides.empty() ? "shared gaps" : "own gaps"),
               kind + (plan->loads[1] == Load::paired ? "pairs together" : "parts alone")});
  const Dims tile = plan->tile_dims();
  int tails = 0;
  for (int axis = 0; axis < tile.size(); ++axis) {
    tails += plan->dims[axis] % tile[axis] != 0 ? 1 : 0;
  }
  const auto axes = plan->axis_order();
  seen.insert({kind + (std::is_sorted(axes.begin(), axes.end()) ? "as given" : "sorted"),
               kind + (is_on_two_axes(*plan) ? "two axes" : "one axis")});
  if (tails == 2 && width > 1) {  // These cases are too small for two cuts of single bytes.
    seen.insert("tails on both axes");
  }
  if (is_on_two_axes(*plan) && plan->loads[1] == Load::paired) {
    seen.insert("pairs on two axes");
  }
  return true;
}

}  // namespace

TEST_CASE(
    "Parts, indices and permuted views give what plain indexing gives, and leave the gaps alone",
    "[property]") {
  std::vector<Subject> subjects;
  add_subjects<std::int8_t>(subjects, DType::int8);
  if constexpr (!test::fewer_types) {
    add_subjects<std::int16_t>(subjects, DType::int16);
    add_subjects<std::int32_t>(subjects, DType::int32);
    add_subjects<int64_t>(subjects, DType::int64);
  }
  const char* wanted = std::getenv("BRCTILE_PROPERTY_CASES");
  const uint64_t cases =
      wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 100 * subjects.size();
  std::set<std::string> seen;
  for (uint64_t seed = 0, ran = 0; ran < cases; ++seed) {
    CAPTURE(seed);
    ran += run_case(seed, subjects[(seed + seed / 100) % subjects.size()], seen) ? 1 : 0;
  }
  // Twelve kinds for each chip and each width, and the rare ones.
  CHECK(seen.size() == 12 * 2 * subjects.size() / 5 + (test::fewer_types ? 1 : 2));
}

}  // namespace view_properties
