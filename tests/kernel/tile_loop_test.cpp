// Kernels written as an operator author would, with real arithmetic.

#include <brctile/device/kernel.hpp>
#include <brctile/sim/device.hpp>
#include <vector>

#include "../support/catch.hpp"
#include "../support/oracles.hpp"

using namespace brctile;
using test::problem_of;

namespace {

template <class Function>
struct Step {
  Function function;
  void compute(const device::Tile& tile) const { function(tile); }
};

template <class T>
std::vector<T> small_numbers(const Shape& shape, int salt) {
  std::vector<T> values;
  for (std::int64_t i = 0; i < collapse(problem_of({shape}))->elems; ++i) {
    values.push_back(static_cast<T>(static_cast<int>((i * 7 + salt) % 11)));
  }
  return values;
}

/// Runs `compute` on two inputs of small numbers, and requires `expected` of each pair.
template <class T, class Compute, class Expected>
sim::Report run_binary(const Problem& problem, const SocSpec& spec, bool in_place, Compute compute,
                       Expected expected) {
  const Plan plan = test::planned(problem, test::with_cores(spec, 2), test::balanced);
  const auto tiling = make_tiling_data<2>(plan);
  const std::vector<T> x = small_numbers<T>(problem.inputs[0].shape, 3);
  const std::vector<T> y = small_numbers<T>(problem.inputs[1].shape, 5);
  std::vector<T> z = in_place ? x : std::vector<T>(plan.elems);
  sim::Device chip(spec.arch, spec.ub_bytes);
  std::uint8_t* out = chip.output(z.data(), plan.elems);
  std::uint8_t* left = in_place ? out : chip.input(x.data(), static_cast<std::int64_t>(x.size()));
  std::uint8_t* right = chip.input(y.data(), static_cast<std::int64_t>(y.size()));
  sim::Report report = chip.launch(plan.block_num, [&] {
    AscendC::TPipe pipe;
    device::for_each_tile(pipe, *tiling, {left, right}, {out}, Step<Compute>{compute});
  });
  std::int64_t wrong = 0;
  for (std::int64_t i = 0; report && i < plan.elems; ++i) {
    const auto a = static_cast<float>(x[test::naive_offset(problem.inputs[0], plan.output, i)]);
    const auto b = static_cast<float>(y[test::naive_offset(problem.inputs[1], plan.output, i)]);
    wrong += std::equal_to<>()(z[i], static_cast<T>(static_cast<int>(expected(a, b)))) ? 0 : 1;
  }
  REQUIRE(wrong == 0);
  return report;
}

template <class T>
void check_arithmetic(DType dtype, const SocSpec& spec) {
  CAPTURE(name_of(dtype), name_of(spec.arch));
  Problem two_scalars = problem_of({Shape{}, Shape{}}, dtype);
  two_scalars.output_shape = {70};
  for (const Problem& problem :
       {problem_of({{5, 37}, {37}}, dtype), problem_of({{70}, Shape{}}, dtype),
        problem_of({Shape{}, {70}}, dtype), two_scalars}) {
    const auto add = [](const device::Tile& tile) { device::add(tile.output<T>(0), tile, 0, 1); };
    const auto sub = [](const device::Tile& tile) { device::sub(tile.output<T>(0), tile, 0, 1); };
    const auto mul = [](const device::Tile& tile) { device::mul(tile.output<T>(0), tile, 0, 1); };
    CHECK(run_binary<T>(problem, spec, false, add, std::plus<>()).message.empty());
    CHECK(run_binary<T>(problem, spec, false, sub, std::minus<>()).message.empty());
    CHECK(static_cast<bool>(run_binary<T>(problem, spec, false, mul, std::multiplies<>())) ==
          (sizeof(T) > 1));
  }
}

template <class Compute>
std::string fault_of(const Problem& problem, Compute compute) {
  return run_binary<float>(problem, soc::dav_2201, false, compute, std::plus<>()).message;
}

}  // namespace

TEST_CASE("Add, Sub and Mul take a scalar on either side, or both", "[tile_loop]") {
  check_arithmetic<half>(DType::float16, soc::dav_2201);
  check_arithmetic<float>(DType::float32, soc::dav_2201);
  check_arithmetic<std::uint16_t>(DType::uint16, soc::dav_2201);
  check_arithmetic<half>(DType::float16, soc::dav_3510);
  check_arithmetic<bfloat16_t>(DType::bfloat16, soc::dav_3510);
  check_arithmetic<std::int8_t>(DType::int8, soc::dav_3510);
  check_arithmetic<std::int64_t>(DType::int64, soc::dav_3510);
}

TEST_CASE("An output may be a full-size input", "[tile_loop]") {
  const auto add = [](const device::Tile& tile) { device::add(tile.output<float>(0), tile, 0, 1); };
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    for (const Problem& problem :
         {problem_of({{30, 70, 37}, {70, 1}}), problem_of({{3, 50001}, {50001}}),
          problem_of({{40000, 3}, {3}}), problem_of({{100001}, Shape{}}),
          problem_of({Shape{}, Shape{}})}) {
      CHECK(run_binary<float>(problem, spec, true, add, std::plus<>()).message.empty());
    }
  }
}

TEST_CASE("A compute step that disagrees with the plan is stopped with the reason", "[tile_loop]") {
  using test::contains;
  using Tile = const device::Tile&;
  const Problem problem = problem_of({{64}, Shape{}});
  CHECK(contains(fault_of(problem, [](Tile t) { static_cast<void>(t.input<float>(1)); }),
                 "expand_scalars"));
  CHECK(contains(fault_of(problem, [](Tile t) { static_cast<void>(t.scalar<float>(0)); }),
                 "not a scalar"));
  CHECK(contains(fault_of(problem, [](Tile t) { static_cast<void>(t.input<half>(0)); }),
                 "another size"));
  CHECK(contains(fault_of(problem, [](Tile t) { static_cast<void>(t.input<float>(2)); }),
                 "no such input"));
  CHECK(contains(fault_of(problem, [](Tile t) { static_cast<void>(t.output<float>(1)); }),
                 "no such output"));
  CHECK(contains(fault_of(problem, [](Tile t) { static_cast<void>(t.temporary<float>(0)); }),
                 "no such temporary"));
  Problem prepared = problem;
  prepared.inputs[1].intermediate = DType::float32;
  CHECK(contains(fault_of(prepared, [](Tile) {}), "has no prepare"));
}

TEST_CASE("A compute step that lacks a barrier, or writes too little, fails", "[tile_loop]") {
  const Problem problem = problem_of({{64}, {64}});
  CHECK(test::contains(fault_of(problem,
                                [](const device::Tile& tile) {
                                  const auto z = tile.output<float>(0);
                                  AscendC::Adds(z, tile.input<float>(0), 0.0F, tile.count());
                                  AscendC::Add(z, z, tile.input<float>(1), tile.count());
                                }),
                       "PipeBarrier<PIPE_V>"));
  CHECK(test::contains(fault_of(problem,
                                [](const device::Tile& tile) {
                                  AscendC::Duplicate(tile.output<float>(0), 0.0F, tile.count() - 1);
                                }),
                       "undefined data reaches byte 252"));
}

TEST_CASE("The cursor alone drives a kernel that has its own queues", "[tile_loop]") {
  const Plan plan =
      test::planned(problem_of({{50000}}), test::with_cores(soc::dav_2201, 2), test::buffers(8));
  const auto walk = make_tile_walk<1>(plan);
  const std::vector<float> x = small_numbers<float>({50000}, 1);
  std::vector<float> z(x.size());
  sim::Device chip(Arch::dav_2201, 196352);
  chip.input(x.data(), 50000);
  chip.output(z.data(), 50000);
  const sim::Report report = chip.launch(plan.block_num, [&] {
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> in;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 2, plan.max_elem_num * 4);
    pipe.InitBuffer(out, 2, plan.max_elem_num * 4);
    AscendC::GlobalTensor<float> source;
    AscendC::GlobalTensor<float> target;
    source.SetGlobalBuffer(const_cast<float*>(x.data()));
    target.SetGlobalBuffer(z.data());
    for (device::TileCursor<1> tile(*walk, AscendC::GetBlockIdx()); !tile.done(); tile.next()) {
      const AscendC::DataCopyExtParams whole{1, tile.elems() * 4, 0, 0, 0};
      auto loaded = in.AllocTensor<float>();
      AscendC::DataCopyPad(loaded, source[tile.input_offset(0)], whole, {});
      in.EnQue(loaded);
      loaded = in.DeQue<float>();
      auto result = out.AllocTensor<float>();
      AscendC::Muls(result, loaded, 1.0F, tile.elems());
      in.FreeTensor(loaded);
      out.EnQue(result);
      result = out.DeQue<float>();
      AscendC::DataCopyPad(target[tile.output_offset()], result, whole);
      out.FreeTensor(result);
    }
  });
  CHECK(report.message.empty());
  CHECK((z == x));
}

TEST_CASE("A view is never read as dense", "[tile_loop]") {
  std::vector<float> offsets(64);
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    offsets[i] = static_cast<float>(i);
  }
  const auto element_2_3 = [&](const Shape& strides, const SocSpec& spec) {
    const Plan plan = test::planned(Problem{{{{4, 8}, DType::float32, strides}}}, spec);
    const auto tiling = make_tiling_data<1>(plan);
    std::vector<float> z(32);
    sim::Device chip(spec.arch, spec.ub_bytes);
    std::uint8_t* in = chip.input(offsets.data(), 64);
    std::uint8_t* out = chip.output(z.data(), 32);
    const auto copy = [](const device::Tile& tile) {
      AscendC::Adds(tile.output<float>(0), tile.input<float>(0), 0.0F, tile.count());
    };
    REQUIRE(chip.launch(plan.block_num, [&] {
      AscendC::TPipe pipe;
      device::for_each_tile(pipe, *tiling, {in}, {out}, Step<decltype(copy)>{copy});
    }));
    return static_cast<int>(z[2 * 8 + 3]);
  };
  for (const SocSpec& spec : {soc::dav_2201, soc::dav_3510}) {
    CHECK(element_2_3({0, 1}, spec) == 3);
    CHECK(element_2_3({4, 1}, spec) == 11);
    CHECK(element_2_3({16, 1}, spec) == 35);
  }
  CHECK(element_2_3({1, 4}, soc::dav_3510) == 14);
}
