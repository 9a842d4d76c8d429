// Lookups: worked examples with their real kernels, the refusals, and what they cost.

#include <brctile/check/verify/probe.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/inspect.hpp>
#include <brctile/replan.hpp>
#include <brctile/stored.hpp>

#include "../../examples/formulas/lookups.hpp"
#include "row_launch.hpp"

namespace row_tests::lookups {
namespace {

using formulas::apply_temperature;
using formulas::rope_by_position;
using formulas::store_kv;
using test::text_of;

constexpr DType f16 = DType::float16;
constexpr DType f32 = DType::float32;

constexpr AtRow<Value> store_peak(Value x, RowIndex slot) { return {slot, row_max(x)}; }

constexpr Problem kv_write(int64_t tokens, int64_t slots) {
  Problem problem{
      {{{tokens, 8, 128}, DType::float16}, {{}, DType::float16}, {{tokens, 1, 1}, DType::int64}}};
  problem.output_shape = {slots, 8, 128};
  return problem;
}

sim::Report write_kv(sim::Device& chip, const Plan& plan, GM_ADDR k, GM_ADDR scale, GM_ADDR slot,
                     GM_ADDR cache) {
  const auto tiling = *make_tiling_for<store_kv>(plan);
  return chip.launch(plan.used_cores(), [&] {
    AscendC::TPipe pipe;
    device::run<store_kv, In<half, half, int64_t>, Out<half>>(pipe, tiling, {k, scale, slot},
                                                              {cache});
  });
}

template <auto Formula>
std::string refusal(const Problem& problem) {
  return text_of(detail::plan_tensors(problem, graph_of<Formula>.outline, soc::dav_2201, {},
                                      [](const detail::CallTypes& types) {
                                        return needs_for(graph_of<Formula>, types);
                                      })
                     .error());
}

/// Of the first core, in float16 with int64 indices.
struct Cost {
  double traffic;  ///< Over the least bytes.
  double busy;     ///< The vector unit's cycles, over those of memory.
};

Cost cost_of(const Written& graph, const Problem& problem, const SocSpec& soc,
             int64_t least_bytes_for_token) {
  const Plan plan = *detail::plan_tensors(
      problem, graph.outline, soc, FormulaOptions{},
      [&](const detail::CallTypes& types) { return needs_for(graph, types); });
  const int64_t bytes = int64_t{4096} * 32 * 128 * 2;
  const detail::Memory zeros(bytes);
  const detail::Memory output(bytes);
  sim::Device chip(soc.arch, soc.ub_bytes);
  test::ProgramLaunch launch;
  std::fill_n(launch.inputs, max_inputs, chip.input(zeros.as<std::uint8_t>(), bytes));
  launch.outputs[0] = chip.partial_output(output.as<std::uint8_t>(), bytes);
  const sim::Report report = test::launch_program(chip, plan, launch);
  REQUIRE_THAT(report.message, test::is_empty());
  const sim::Counters& counted = report.counters;
  const int64_t tokens = counted.gm_write_bytes / (2 * problem.inputs[0].shape[1] * 128);
  const auto least = static_cast<double>(tokens * least_bytes_for_token);
  const double bytes_per_cycle = soc.arch == Arch::dav_2201 ? 17.7 : 15.5;
  return {static_cast<double>(counted.gm_read_bytes + counted.gm_write_bytes) / least,
          static_cast<double>(counted.vector_cycles) * bytes_per_cycle / least};
}

}  // namespace

TEST_CASE("A rotary embedding turns the queries of a fused QKV tensor in place", "[lookups]") {
  // A token has two query heads, and then one key and one value, of two channels each.
  const std::vector<float> before{1, 2, 3, 4, 9, 9, 9, 9, 1, 2, 3, 4,
                                  9, 9, 9, 9, 1, 2, 3, 4, 9, 9, 9, 9};
  // The cosine and the sine of no turn, of a quarter and of a half.
  const std::vector<float> cache{1, 0, 0, 1, -1, 0};
  const std::vector<std::int32_t> positions{2, -1, 1};
  Problem problem{{{{3, 2, 2}, f32, {8, 2, 1}}, {{3, 2}, f32}, {{3, 1, 1}, DType::int32}}};
  problem.output_strides = {{8, 2, 1}};
  for (const SocSpec& soc : {soc::dav_2201, soc::dav_3510}) {
    const Plan plan = *make_plan<rope_by_position>(problem, soc);
    CHECK(plan.output == Shape{3, 2, 2});
    CHECK(plan.loads[4] == Load::indices);
    std::vector<float> qkv = before;
    sim::Device chip(soc.arch, soc.ub_bytes);
    GM_ADDR x = chip.partial_output(qkv.data(), 24);
    GM_ADDR table = chip.input(cache.data(), 6);
    GM_ADDR index = chip.input(positions.data(), 3);
    const auto tiling = *make_tiling_for<rope_by_position>(plan);
    const sim::Report report = chip.launch(plan.used_cores(), [&] {
      AscendC::TPipe pipe;
      device::run<rope_by_position, In<float, float, std::int32_t>, Out<float>>(
          pipe, tiling, {x, table, index}, {x});
    });
    CHECK_THAT(report.message, test::is_empty());
    CHECK(qkv == std::vector<float>{-1, -2, -3, -4, 9,  9, 9,  9, 0, 0, 0, 0,
                                    9,  9,  9,  9,  -2, 1, -4, 3, 9, 9, 9, 9});
  }
}

TEST_CASE("A write reaches the slots of a cache beyond 4 GB, and no others", "[lookups]") {
  constexpr int64_t slots = 2200000;
  constexpr int64_t entry = 8 * 128;
  const detail::Memory cache(2 * slots * entry);
  const std::vector<half> k(3 * entry, half(3));
  const half scale(0.5F);
  const int64_t slot[] = {slots - 1, -1, 0};
  const Plan plan = *make_plan<store_kv>(kv_write(3, slots), soc::dav_2201);
  sim::Device chip(Arch::dav_2201, plan.soc.ub_bytes);
  const sim::Report report =
      write_kv(chip, plan, chip.input(k.data(), 3 * entry), chip.input(&scale, 1),
               chip.input(slot, 3), chip.partial_output(cache.as<half>(), slots * entry));
  CHECK_THAT(report.message, test::is_empty());
  CHECK(report.counters.gm_write_bytes == 2 * 2 * entry);
  for (const int64_t at : {int64_t{0}, entry - 1, (slots - 1) * entry, slots * entry - 1}) {
    CHECK(static_cast<int>(2 * float{cache.as<half>()[at]}) == 3);
  }
}

TEST_CASE("A table without entries may have a null address", "[lookups]") {
  const std::vector<float> x{1, 2, 3, 4};
  const std::vector<std::int32_t> padding{-1, -1};
  const Problem rope{{{{2, 2}, f32}, {{0, 2}, f32}, {{2, 1}, DType::int32}}};
  const Plan plan = *make_plan<rope_by_position>(rope, soc::dav_2201);
  const auto tiling = *make_tiling_for<rope_by_position>(plan);
  for (const bool is_null : {true, false}) {
    std::vector<float> y(4, 9);
    sim::Device chip(Arch::dav_2201, plan.soc.ub_bytes);
    GM_ADDR values = chip.input(x.data(), 4);
    GM_ADDR omitted = nullptr;
    GM_ADDR index = chip.input(padding.data(), 2);
    GM_ADDR output = chip.output(y.data(), 4);
    const sim::Report report = chip.launch(plan.used_cores(), [&] {
      AscendC::TPipe pipe;
      // An omitted optional input stands before the table.
      device::run<rope_by_position, In<float, float, std::int32_t>, Out<float>>(
          pipe, tiling, {values, omitted, is_null ? omitted : values, index}, {output});
    });
    CHECK_THAT(report.message, test::is_empty());
    CHECK(y == std::vector<float>(4, 0));
  }

  const std::vector<half> k(8 * 128);
  const half scale(1);
  const auto write_at = [&](int64_t slot) {
    const Plan write = *make_plan<store_kv>(kv_write(1, 0), soc::dav_3510);
    sim::Device chip(Arch::dav_3510, write.soc.ub_bytes);
    return write_kv(chip, write, chip.input(k.data(), 8 * 128), chip.input(&scale, 1),
                    chip.input(&slot, 1), nullptr)
        .message;
  };
  CHECK_THAT(write_at(-1), test::is_empty());
  CHECK(test::contains(write_at(0), "a RowIndex is past the last entry"));
}

TEST_CASE("A table that shares memory with another tensor traps", "[lookups]") {
  // The keys have the cache's very shape, so without the lookup this would be in place.
  std::vector<half> cache(2 * 8 * 128);
  const half scale(1);
  const int64_t slot[] = {1, 0};
  const Plan plan = *make_plan<store_kv>(kv_write(2, 2), soc::dav_3510);
  sim::Device chip(Arch::dav_3510, plan.soc.ub_bytes);
  GM_ADDR both = chip.partial_output(cache.data(), 2 * 8 * 128);
  CHECK(test::contains(
      write_kv(chip, plan, both, chip.input(&scale, 1), chip.input(slot, 2), both).message,
      "an output overlaps an input"));
}

TEST_CASE("The other examples of lookups give what is worked out by hand", "[lookups]") {
  Call logits{&graph_of<apply_temperature>,
              {tensor_of({3, 2}, {6, 12}), tensor_of({2}, {2, 3}),
               tensor_of({3, 1}, {1, 0, 1}, DType::int32)},
              {{{3, 2}, f32}}};
  logits.run();
  CHECK(logits.outputs[0].bytes == tensor_of({3, 2}, {2, 4, 3, 6, 2, 4}).bytes);

  // The mean square of 1, 7, 1 and 7 is 25. The gain is 5 and 10, and the turn is a quarter.
  Call head{&graph_of<formulas::norm_and_rope>,
            {tensor_of({1, 4}, {1, 7, 1, 7}), tensor_of({4}, {5, 5, 10, 10}),
             tensor_of({2, 4}, {1, 1, 0, 0, 0, 0, 1, 1}), tensor_of({1, 1}, {1}, DType::int64)},
            {{{1, 4}, f16}}};
  head.run();
  CHECK(head.outputs[0].bytes == tensor_of({1, 4}, {-2, -14, 1, 7}, f16).bytes);
}

TEST_CASE("A wrong lookup gets an error that names the tensor", "[lookups]") {
  const Problem rope{{{{5, 4, 8}, f16}, {{100, 8}, f16}, {{5, 1, 1}, DType::int64}}};
  const auto with_input = [](Problem problem, int input, const Input& changed) {
    problem.inputs[input] = changed;
    return problem;
  };
  CHECK(refusal<rope_by_position>(rope) == "no error");
  CHECK(refusal<rope_by_position>(with_input(rope, 2, {{5, 1, 1}, f32})) ==
        "input 2: dtype float32; a RowIndex is int32 or int64");
  CHECK(refusal<rope_by_position>(with_input(rope, 2, {{5, 1, 4}, DType::int32})) ==
        "input 2, axis 2: extent 4; a RowIndex needs extent 1 on each axis that its table's "
        "entries span, so add axes of extent 1 at its end");
  CHECK(refusal<rope_by_position>(with_input(rope, 1, {{}, f16})) ==
        "input 1: rank 0; this table needs at least rank 2, because its first axis is looked up "
        "and is not an axis of an entry");
  CHECK(test::contains(refusal<rope_by_position>(with_input(rope, 1, {{100}, f16})),
                       "input 1: rank 1; this table needs at least rank 2"));
  CHECK(test::contains(refusal<apply_temperature>(with_input(rope, 1, {{}, f16})),
                       "input 1: rank 0; this table needs at least rank 1"));
  Problem peaks{{{{5, 8}, f16}, {{5, 1}, DType::int32}}};
  peaks.output_shape = {100};
  CHECK(test::contains(refusal<store_peak>(peaks),
                       "output 0: rank 1; this table needs at least rank 2"));
  CHECK(test::contains(refusal<rope_by_position>(with_input(rope, 1, {{100, 6}, f16})),
                       "input 1, axis 1: extent 3"));
  CHECK(test::contains(refusal<rope_by_position>(with_input(rope, 1, {{100, 8}, f16, {-8, 1}})),
                       "input 1, axis 0: stride -8"));
  Problem placed = rope;
  placed.inputs[1].first_axis = 0;
  CHECK(test::contains(refusal<rope_by_position>(placed), "input 1: first_axis 0;"));

  Problem write = kv_write(5, 100);
  CHECK(refusal<store_kv>(write) == "no error");
  CHECK(refusal<store_kv>(with_input(write, 2, {{1, 1, 1}, DType::int64})) ==
        "input 2: this RowIndex is the same along axis 0 of the broadcast shape, so 5 results "
        "would be written to one entry; give each its own index");
  write.output_strides = {{512, 128, 1}};
  CHECK(test::contains(refusal<store_kv>(write), "output 0, axis "));
  write.output_strides = {};
  write.output_shape = {100, 4, 128};
  CHECK(refusal<store_kv>(write) ==
        "output 0, axis 1: extent 4 of an entry; the formula computes 8 elements along that axis");
  write.output_shape = {};
  CHECK(refusal<store_kv>(write) ==
        "output 0: an AtRow result is written to a table; give its whole shape as "
        "Problem::output_shape");
  CHECK(refusal<store_kv>(kv_write(0, 100)) == "no error");
}

TEST_CASE("A stored lookup is opened, planned again, and refused if it is damaged", "[lookups]") {
  using Tiling = device::TilingFor<store_kv>;
  constexpr Plan plan = *make_plan<store_kv>(kv_write(300, 70000), soc::dav_2201);
  STATIC_REQUIRE(plan.output == Shape{300, 8, 128});
  const Tiling stored = *make_tiling_for<store_kv>(plan);
  CHECK(text_of(read_tiling<Tiling>(&stored, sizeof stored).error()) == "no error");
  const Result<Plan> again = replan<store_kv, In<half, half, int64_t>, Out<half>>(stored, plan.soc);
  REQUIRE(text_of(again.error()) == "no error");
  const Tiling remade = *make_tiling_for<store_kv>(*again);
  CHECK(std::memcmp(&remade, &stored, sizeof stored) == 0);

  Tiling damaged = stored;
  ++damaged.operands[3].entries.digits[0];
  CHECK(read_tiling<Tiling>(&damaged, sizeof damaged).error().code == Errc::stored_format);
  damaged = stored;
  damaged.operands[3].looked_up_by = 0;
  CHECK(read_tiling<Tiling>(&damaged, sizeof damaged).error().code == Errc::stored_format);
}

TEST_CASE("A rotary embedding and a KV write move few bytes, and memory limits them", "[lookups]") {
  const Problem rope{{{{4096, 32, 128}, f16}, {{8192, 128}, f16}, {{4096, 1, 1}, DType::int64}}};
  for (const SocSpec& soc : {soc::dav_2201, soc::dav_3510}) {
    // A token has its heads in and out, its index, and for the rotation one entry of 256 B.
    for (const Cost& cost :
         {cost_of(graph_of<rope_by_position>, rope, soc, 2 * 8192 + 8 + 256),
          cost_of(graph_of<store_kv>, kv_write(4096, 8192), soc, 2 * 2048 + 8)}) {
      CAPTURE(name_of(soc.arch), cost.traffic, cost.busy);
      CHECK(cost.traffic < 1.001);
      CHECK(cost.busy < 0.9);
    }
  }
}

}  // namespace row_tests::lookups
