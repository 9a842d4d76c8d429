// Any problem, chip and options: make_plan refuses them, or gives a plan that holds and runs.

#include <brctile/verify.hpp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

class Source {
 public:
  Source(const std::uint8_t* data, std::size_t size) : data_(data), left_(size) {}

  int byte() { return left_ == 0 ? 0 : data_[--left_]; }

  /// Mostly small, now and then of any size or sign.
  std::int64_t number() {
    const int kind = byte();
    std::uint64_t value = kind < 240 ? kind % 40 : 0;
    for (int bytes = kind < 240 ? 0 : kind % 8 + 1; bytes > 0; --bytes) {
      value = value << 8 | static_cast<std::uint64_t>(byte());
    }
    return static_cast<std::int64_t>(value);
  }

  std::int64_t number_or(std::int64_t usual) { return byte() < 128 ? usual : number(); }
  brctile::DType dtype() { return static_cast<brctile::DType>((byte() + 1) % 23); }

  brctile::Shape shape(int rank) {
    brctile::Shape extents;
    for (; rank > 0; --rank) {
      extents.push_back(number());
    }
    return extents;
  }

 private:
  const std::uint8_t* data_;
  std::size_t left_;
};

brctile::Problem read_problem(Source& source) {
  brctile::Problem problem;
  const brctile::Shape output = source.shape(source.byte() % 27);
  for (int i = source.byte() % 18; i > 0; --i) {
    brctile::Input input{output, source.dtype()};
    for (std::int64_t& extent : input.shape) {
      extent = source.byte() % 2 == 0 ? source.number_or(extent) : 1;
    }
    input.strides = source.shape(source.byte() < 192 ? 0 : output.size());
    input.intermediate = source.byte() < 192 ? brctile::DType::none : source.dtype();
    problem.inputs.push_back(input);
  }
  for (int i = source.byte() % 6; i > 0; --i) {
    problem.outputs.push_back(source.dtype());
  }
  for (int i = source.byte() % 18; i > 0; --i) {
    problem.temporaries.push_back(source.dtype());
  }
  problem.output_shape = source.byte() < 128 ? brctile::OptionalShape() : output;
  problem.expand_scalars = source.byte() % 2 == 1;
  for (int i = source.byte() < 160 ? 0 : source.byte() % 6; i > 0; --i) {
    problem.output_strides.push_back(source.shape(source.byte() < 64 ? 0 : output.size()));
  }
  return problem;
}

brctile::Options read_options(Source& source) {
  brctile::Options options;
  options.policy = static_cast<brctile::Policy>(source.byte() % 2);
  options.force = static_cast<brctile::Force>(source.byte() % 3);
  options.prefer_multi_core = source.byte() % 2 == 1;
  options.buffer_num = source.number_or(0);
  options.extra_size = source.number_or(0);
  options.max_dtype_bits = source.number_or(0);
  options.min_dtype_bits = source.number_or(0);
  options.one_dim_align = source.number_or(source.byte() % 2 == 0 ? 128 : 512);
  options.tile_cost_bytes = source.number_or(1536);
  options.row_align = source.number_or(0);
  return options;
}

void require(bool holds, const char* what) {
  if (!holds) {
    std::fprintf(stderr, "%s\n", what);
    std::abort();
  }
}

bool is_small(const brctile::Problem& problem, const brctile::Plan& plan) {
  bool small = plan.elems <= 20000;
  for (const brctile::Input& input : problem.inputs) {
    for (const std::int64_t stride : input.strides) {
      small = small && stride < 1000;
    }
  }
  for (const brctile::Shape& strides : problem.output_strides) {
    for (const std::int64_t stride : strides) {
      small = small && stride < 1000;
    }
  }
  return small;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Source source(data, size);
  brctile::SocSpec spec = source.byte() % 2 == 0 ? brctile::soc::dav_2201 : brctile::soc::dav_3510;
  spec.cores = source.number_or(spec.cores);
  spec.ub_bytes = source.number_or(spec.ub_bytes);
  const brctile::Options options = read_options(source);
  const brctile::Problem problem = read_problem(source);
  const auto plan = brctile::make_plan(problem, spec, options);
  if (!plan) {
    require(brctile::ErrorText(plan.error()).c_str()[0] != '\0', "an error without words");
    return 0;
  }
  require(plan->block_num >= 1 && plan->block_num <= spec.cores, "too many cores");
  require((plan->block_num - 1) * plan->block_former + plan->block_tail == plan->fused_product,
          "tiles are lost");
  require(plan->max_elem_num * (plan->max_dtype_bits / 8) * plan->buffer_num + plan->extra_size <=
              spec.ub_bytes,
          "the buffers exceed UB");
  require(brctile::measure(*plan).busiest_core_elems <= plan->elems, "a core has too much");
  require(options.buffer_num != 0 ||
              brctile::make_view_tiling_data<brctile::max_inputs, brctile::max_outputs>(*plan),
          "derived buffers do not fit");
  if (is_small(problem, *plan)) {
    const brctile::Verification result = brctile::verify(problem, *plan);
    require(result.verdict != brctile::Verdict::fail, result.message.c_str());
  }
  return 0;
}
