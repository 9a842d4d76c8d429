#include <brctile/cann.hpp>

#include "../support/catch.hpp"
#include "register/op_def_registry.h"

using namespace brctile;
using platform_ascendc::PlatformAscendC;
using test::text_of;

namespace {

// By number, as the build may define CANN's names as macros.
constexpr auto float16_code = static_cast<ge::DataType>(1);
constexpr auto bfloat16_code = static_cast<ge::DataType>(27);
constexpr auto int4_code = static_cast<ge::DataType>(29);

/// As before CANN 8.5, and as a user's own double may be: no GetCurNpuArch, and no word of L2.
struct OldPlatform {
  enum class Memory { UB = 5 };
  explicit OldPlatform(fe::PlatFormInfos* info) : present(info) {}
  [[nodiscard]] auto GetSocVersion() const { return present.GetSocVersion(); }
  [[nodiscard]] std::uint32_t GetCoreNumAiv() const { return present.GetCoreNumAiv(); }
  void GetCoreMemSize(const Memory& /*memory*/, std::uint64_t& size) const {
    present.GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
  }
  PlatformAscendC present;
};

/// Has padding on both sides of the nested struct.
struct OwnTiling {
  std::uint8_t flag;
  device::TilingData<2> broadcast;
  float alpha;
};

struct BiasAdd {
  fe::PlatFormInfos platform;
  gert::TilingContext context{{{{{128, 768}}, float16_code}, {{{768}}, float16_code}},
                              {{{{128, 768}}, float16_code}},
                              &platform};

  std::string tile() {
    return text_of(cann::tile<PlatformAscendC>(context, &OwnTiling::broadcast,
                                               cann::Declared::ignore_contiguous)
                       .error());
  }
};

std::vector<std::int64_t> inferred(std::vector<gert::Shape> inputs) {
  gert::InferShapeContext context{std::move(inputs), {{{9, 9, 9, 9}}}};
  REQUIRE(text_of(cann::infer_shape(context)) == "no error");
  return context.outputs[0].dims;
}

}  // namespace

TEST_CASE_METHOD(BiasAdd, "One call writes the tiling data and the block count", "[cann]") {
  REQUIRE(tile() == "no error");
  CHECK(context.block_dim == 7);
  CHECK(context.raw.size == sizeof(OwnTiling));
  CHECK(context.GetTilingData<OwnTiling>()->broadcast.walk.ub_former == 21);
  CHECK(context.workspace_sizes.empty());
}

TEST_CASE_METHOD(BiasAdd, "The bytes do not depend on what the buffer held", "[cann]") {
  context.raw.bytes.assign(sizeof(OwnTiling), 0xAA);
  REQUIRE(tile() == "no error");
  const std::vector<std::uint8_t> first = context.raw.bytes;
  context.raw.bytes.assign(sizeof(OwnTiling), 0x55);
  REQUIRE(tile() == "no error");
  CHECK(context.raw.bytes == first);
  context.raw.bytes.pop_back();
  CHECK(tile() ==
        "the tiling buffer holds 1135 bytes; expected at least 1136, so register this struct in "
        "the kernel");
}

TEST_CASE_METHOD(BiasAdd, "An empty output launches one block", "[cann]") {
  context.inputs[0].storage = context.outputs[0].storage = {{0, 768}};
  REQUIRE(tile() == "no error");
  CHECK(context.block_dim == 1);
}

TEST_CASE_METHOD(BiasAdd, "A scalar output admits inputs that were rewritten to {1}", "[cann]") {
  context.inputs[0].storage = {{1}};
  context.inputs[1].storage = context.outputs[0].storage = {};
  CHECK(tile() == "no error");
}

TEST_CASE_METHOD(BiasAdd, "A view is read by its logical shape and its strides", "[cann]") {
  context.inputs[0] = {{{128, 1024}}, bfloat16_code, true, {{128, 768}}, {{1024, 1}}};
  context.inputs[1] = {{{4096}}, bfloat16_code, true, {{768}}, {}};  // Rank-0 strides: contiguous.
  const auto problem = cann::read_problem(context, cann::Declared::ignore_contiguous);
  CHECK((problem->inputs[0].shape == Shape{128, 768}));
  CHECK((problem->inputs[0].strides == Shape{1024, 1}));
  CHECK(problem->inputs[0].dtype == DType::bfloat16);
  CHECK((problem->inputs[1].shape == Shape{768}));
  CHECK(problem->inputs[1].strides.empty());
  context.outputs[0] = context.inputs[0];
  REQUIRE(tile() == "no error");
  CHECK(context.GetTilingData<OwnTiling>()->broadcast.operands[2].has_store == 1);
}

TEST_CASE_METHOD(BiasAdd, "A strided output is planned only for a kernel that can store it",
                 "[cann]") {
  constexpr auto declared = cann::Declared::auto_contiguous;
  context.outputs[0] = {{{128, 1024}}, float16_code, true, {{128, 768}}, {{1024, 1}}};
  const Problem problem = *cann::read_problem(context, declared);
  for (const Error& error :
       {cann::plan<PlatformAscendC>(context, declared).error(),
        cann::plan<PlatformAscendC>(context, declared, test::buffers(6)).error(),
        make_plan(problem, soc::dav_2201).error(), collapse(problem).error()}) {
    CHECK(test::contains(text_of(error), "output 0 is a strided view, which CANN's fields cannot"));
  }

  struct ViewTiling {
    device::ViewTilingData<2, 1> plan;
  };
  const auto tiling = cann::tile<PlatformAscendC>(context, &ViewTiling::plan, declared);
  REQUIRE(tiling.ok());
  CHECK((*tiling)->plan.operands[2].strides[0] == 1024);
  const auto stores_views = [](Problem& read) { read.dense_outputs_only = false; };
  CHECK(cann::plan<PlatformAscendC>(context, declared, {}, stores_views).ok());
  context.outputs[0].strides = {{768, 1}};
  CHECK(cann::plan<PlatformAscendC>(context, declared).ok());
}

TEST_CASE("A direct launch reads its chip from the platform object", "[cann]") {
  using platform_ascendc::PlatformAscendCManager;
  CHECK(cann::read_soc(PlatformAscendCManager::GetInstance()).error().code == Errc::no_platform);
  fe::PlatFormInfos chip{NpuArch::DAV_3510, 56, 253952, 1 << 20};
  const platform_ascendc::PlatformAscendC platform(&chip);
  for (const Result<SocSpec>& spec : {cann::read_soc(platform), cann::read_soc(&platform)}) {
    CHECK(spec->arch == Arch::dav_3510);
    CHECK(spec->cores == 56);
    CHECK(spec->ub_bytes == 253952);
    CHECK(spec->l2_bytes == 1 << 20);
  }
}

TEST_CASE_METHOD(BiasAdd, "What the context lacks or garbles is an error", "[cann]") {
  SECTION("no platform") {
    context.platform = nullptr;
    CHECK(tile() == "CANN has no platform info here; pass a SocSpec instead");
  }
  SECTION("another architecture") {
    platform.arch = NpuArch::DAV_2002;
    CHECK(tile() == "architecture 2002 is not supported; expected 2201 or 3510");
  }
  SECTION("a failed query") {
    platform.cores = 0;
    CHECK(tile() == "0 cores; expected 1 to 65535");
  }
  SECTION("a null shape") {
    struct Garbled : gert::TilingContext {
      [[nodiscard]] std::size_t GetComputeNodeInputNum() const { return inputs.size() + 1; }
    };
    CHECK(text_of(cann::read_problem(Garbled{context}).error()) ==
          "input 2: the tiling context has no shape or description for tensor 2; check the "
          "operator's definition");
  }
  SECTION("a sub-byte type") {
    context.inputs[1].dtype = int4_code;
    CHECK(tile() ==
          "input 1: ge::DataType 29 is not supported; expected elements of 1, 2, 4 or 8 bytes");
  }
  SECTION("unknown extents whose product is 1") {
    context.inputs[1].storage = {{-1, -1}};
    CHECK(test::contains(tile(), "input 1, axis 0: extent -1 is negative"));
  }
  SECTION("outputs of two shapes") {
    context.outputs.push_back(context.inputs[1]);
    CHECK(tile() == "output 1 has another shape than output 0; expected one shape");
  }
  SECTION("a refused block count") {
    struct Refusing : gert::TilingContext {
      static ge::graphStatus SetBlockDim(std::uint32_t /*count*/) { return ge::GRAPH_FAILED; }
    } refusing{context};
    CHECK(text_of(cann::tile<PlatformAscendC>(refusing, &OwnTiling::broadcast).error()) ==
          "the tiling context refused a block count of 7; check the platform's core count");
  }
}

TEST_CASE_METHOD(BiasAdd, "The platform is read anew, with or without GetCurNpuArch", "[cann]") {
  platform = {NpuArch::DAV_3510, 20, 245760};
  for (const auto& spec :
       {cann::read_soc<PlatformAscendC>(context), cann::read_soc<OldPlatform>(context)}) {
    CHECK(spec->arch == Arch::dav_3510);
    CHECK(spec->cores == 20);
    CHECK(spec->ub_bytes == 245760);
  }
}

TEST_CASE("Shape inference knows unknown extents and ranks", "[cann]") {
  using Extents = std::vector<std::int64_t>;
  CHECK(inferred({{{4, 1}}, {{2, 1, 3}}}) == Extents{2, 4, 3});
  CHECK(inferred({{{-1, -1, 5, 1}}, {{1, 7, -1, 0}}}) == Extents{-1, 7, 5, 0});
  CHECK(inferred({{{-2}}, {{4, 3}}}) == Extents{-2});
  CHECK(inferred({{}, {}}).empty());
  gert::InferShapeContext mismatched{{{{3}}, {{4, 5}}}, {{}}};
  CHECK(text_of(cann::infer_shape(mismatched)) == "input 1, axis 1: extent 5 must be 1 or 3");
}

TEST_CASE_METHOD(BiasAdd, "A view's strides count only under IgnoreContiguous", "[cann]") {
  context = {};
  context.view({13, 37}, {64, 1}, float16_code).output({13, 37}, float16_code);
  const auto strides = [&](cann::Declared declared) {
    return cann::read_problem(context, declared)->inputs[0].strides;
  };
  CHECK(strides(cann::Declared::auto_contiguous).empty());
  CHECK((strides(cann::Declared::ignore_contiguous) == Shape{64, 1}));
}

TEST_CASE_METHOD(BiasAdd, "Every route refuses a view whose declaration is unknown", "[cann]") {
  context.inputs[1] = {{{1536}}, float16_code, true, {{768}}, {{2}}};
  constexpr auto unknown = cann::Declared::unknown;
  for (const Error& error :
       {cann::read_problem(context).error(), cann::plan<PlatformAscendC>(context, unknown).error(),
        cann::tile<PlatformAscendC>(context, &OwnTiling::broadcast).error(),
        cann::tile<PlatformAscendC>(context, &OwnTiling::broadcast, Options{}).error()}) {
    CHECK(text_of(error) ==
          "input 1, axis 0: stride 2 is not dense; pass the cann::Declared that matches the "
          "operator's definition");
  }
  context.inputs[1].strides = {{1}};
  CHECK(cann::tile<PlatformAscendC>(context, &OwnTiling::broadcast).ok());
}

TEST_CASE_METHOD(BiasAdd, "Each input that is present may have its own Declared", "[cann]") {
  constexpr auto viewed = cann::Declared::ignore_contiguous;
  constexpr auto copied = cann::Declared::auto_contiguous;
  context = {};
  context.view({13, 37}, {64, 1}, float16_code)
      .omitted_input()
      .view({13, 37}, {64, 1}, float16_code);
  // No output is declared, so the second input is not updated, although it looks like the first.
  const Result<Problem> problem = cann::read_problem(context, {viewed, copied});
  REQUIRE(text_of(problem.error()) == "no error");
  CHECK((problem->inputs[0].strides == Shape{64, 1}));
  CHECK(problem->inputs[1].strides.empty());
  CHECK(cann::read_problem(context, FixedList<cann::Declared, max_inputs>{viewed, copied}).ok());
  CHECK(cann::read_problem(context, {viewed, cann::Declared::unknown}).error().input == 1);
  CHECK(cann::read_problem(context, {copied, viewed}).error().code == Errc::output_may_be_copy);
  CHECK(cann::read_problem(context, {viewed}).error().code == Errc::declared_count);
  CHECK(text_of(cann::read_problem(context, {viewed, copied, copied}).error()) ==
        "3 entries of cann::Declared; expected 2, one for each input that is present");
}

TEST_CASE_METHOD(BiasAdd, "The size of L2 is read where the platform knows it", "[cann]") {
  platform.l2_bytes = 192 << 20;
  CHECK(cann::read_soc<PlatformAscendC>(context)->l2_bytes == 192 << 20);
  CHECK(cann::read_soc<OldPlatform>(context)->l2_bytes == 0);
}
