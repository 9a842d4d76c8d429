#include <brctile/brctile.hpp>
#include <brctile/format.hpp>

namespace bt = brctile;

namespace {

constexpr bt::Problem make_problem() {
  bt::Problem problem;
  bt::Input view;
  view.shape = {100, 37};
  view.dtype = bt::DType::float16;
  view.strides = {64, 1};
  view.intermediate = bt::DType::none;
  problem.inputs.push_back(view);
  problem.inputs.push_back({{37}, bt::DType::bfloat16});
  problem.outputs = {bt::DType::float32, bt::DType::boolean};
  problem.temporaries = {bt::DType::float32};
  problem.output_shape = {2, 100, 37};
  problem.expand_scalars = false;
  return problem;
}

constexpr bt::Options make_options() {
  bt::Options options;
  options.policy = bt::Policy::reference;
  options.buffer_num = 16;
  options.extra_size = 256;
  options.max_dtype_bits = 32;
  options.min_dtype_bits = 8;
  options.force = bt::Force::automatic;
  options.prefer_multi_core = false;
  options.one_dim_align = 128;
  options.tile_cost_bytes = 1536;
  return options;
}

constexpr bt::SocSpec chip{bt::Arch::dav_3510, 3, 253952, 8192};
constexpr bt::Result<bt::Plan> plan = bt::make_plan(make_problem(), chip, make_options());

static_assert(plan->output == bt::Shape{2, 100, 37} && plan->elems == 7400);
static_assert(plan->input_count == 2 && plan->dims == bt::Dims{2, 100, 37});
static_assert(plan->strides(0) == bt::Dims{0, 64, 1});
static_assert(plan->branch == bt::Branch::nddma && plan->reason == bt::Reason::otherwise);
static_assert(plan->sch_mode == 1 && plan->loads[1] == bt::Load::nddma);
static_assert(plan->max_elem_num == 3840 && plan->ub_split_axis == 0 && plan->ub_former == 1);
static_assert(plan->ub_outer == 2 && plan->ub_tail == 1 && plan->fused_product == 2);
static_assert(plan->block_former == 1 && plan->block_num == 2 && plan->block_tail == 1);
static_assert(plan->buffer_num == 16 && plan->extra_size == 256);
static_assert(plan->max_dtype_bits == 32 && plan->min_dtype_bits == 8);
static_assert(plan->soc.arch == bt::Arch::dav_3510 && plan->soc.cores == 3);
static_assert(plan->soc.ub_bytes == 253952 && plan->soc.nddma_cache_bytes == 8192);
static_assert(plan->options.policy != bt::Policy::balanced);

constexpr bt::Measures measures = bt::measure(*plan);
static_assert(measures.load_bytes == 3700 * 4 + 1536 && measures.busiest_core_elems == 3700);
static_assert(measures.imbalance > 1 && measures.ub_bytes > 0);

constexpr bt::Collapsed collapsed = *bt::collapse(make_problem());
constexpr bt::UbSplit tiles = *bt::split_ub(collapsed.dims, 370);
constexpr bt::CoreSplit cores = *bt::split_cores(tiles.fused_product, 8);
static_assert(cores.block_num == 7);

constexpr bt::ScratchRange scratch =
    *bt::broadcast_api_scratch({13, 1}, {13, 37}, bt::DType::float32, bt::Arch::dav_2201);
static_assert(scratch.min_bytes == 1536 && scratch.max_bytes == 2592);

constexpr bt::Error error = bt::check_broadcast_api({2}, {3}, bt::DType::int8, bt::Arch::dav_2201);
static_assert(error && error.code == bt::Errc::shape_mismatch && error.input == 0);
static_assert(error.axis == 0 && error.found == 2 && error.expected == 3);
static_assert(bt::ErrorText(error).c_str()[0] != '\0');

static_assert(bt::find_soc("Ascend910B3")->cores == bt::soc::ascend910b3.cores);
constexpr bt::NamedSoc preset = bt::soc::presets[0];
static_assert(bt::find_soc(preset.name)->cores == preset.spec.cores);
static_assert(bt::size_of(bt::DType::float8_e4m3fn) == 1 && bt::name_of(bt::DType::int8)[0] == 'i');
static_assert(bt::max_inputs >= 16 && bt::max_outputs >= 4 && bt::max_temporaries >= 16);
static_assert(bt::max_rank >= 25 && bt::max_collapsed_rank >= 9 && BRCTILE_VERSION_MAJOR >= 1);

}  // namespace

int main() try {
  const std::string text =
      bt::explain(*plan) + bt::explain(make_problem(), *plan) + fmt::format("{} {}", *plan, error);
  const std::string names = fmt::format("{} {} {}", plan->dims, plan->branch, plan->loads[0]);
  return !text.empty() && names == "2x100x37 nddma nddma" ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
