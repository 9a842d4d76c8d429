// A launch needs a key that CANN would have built the kernel for.

#include <brctile/sim/device.hpp>

#include "../support/catch.hpp"
#include "ascendc/host_api/tiling/template_argument.h"
#include "exe_graph/runtime/tiling_context.h"

namespace tiling_key {
namespace {

using Kernel = void (*)(GM_ADDR z);

ASCENDC_TPL_ARGS_DECL(Tested, ASCENDC_TPL_BOOL_DECL(fast, 0, 1))

void without_keys(GM_ADDR z) {
  AscendC::GlobalTensor<std::uint8_t> output;
  output.SetGlobalBuffer(z);
  if (AscendC::GetBlockIdx() == 1) {
    output.SetValue(0, 7);
  }
}

/// The first core returns before it tests a key.
void with_keys(GM_ADDR z) {
  if (AscendC::GetBlockIdx() != 0 && (TILING_KEY_IS(1) || TILING_KEY_IS(20))) {
    without_keys(z);
  }
}

/// CANN does not build this kernel for the keys that would take its branch.
void with_default_branch(GM_ADDR z) {
  if (!TILING_KEY_IS(1)) {
    without_keys(z);
  }
}

std::string message_of(Kernel kernel, std::uint64_t key, std::int64_t output_bytes = 1,
                       const brctile::sim::HostNotes& notes = {}) {
  std::uint8_t z = 0;
  brctile::sim::Device chip(brctile::Arch::dav_2201, 16384);
  GM_ADDR address = chip.output(&z, output_bytes);
  return chip
      .launch(
          2, [&] { kernel(address); }, key, notes)
      .message;
}

}  // namespace

TEST_CASE("A kernel without TILING_KEY_IS is built for key 0 only", "[tiling_key]") {
  CHECK_THAT(message_of(without_keys, 0), test::is_empty());
  CHECK(message_of(without_keys, 3) ==
        "launch: the host has set the tiling key 3, but CANN builds this kernel only for key 0, "
        "because it has no TILING_KEY_IS; pass such a key to SetTilingKey, or add a branch for "
        "TILING_KEY_IS(3)");
}

TEST_CASE("A kernel with TILING_KEY_IS is built only for the keys that it names", "[tiling_key]") {
  CHECK_THAT(message_of(with_keys, 1), test::is_empty());
  CHECK_THAT(message_of(with_keys, 20), test::is_empty());
  CHECK(test::contains(message_of(with_keys, 2), "TILING_KEY_IS: 1, 20;"));
  CHECK(test::contains(message_of(with_default_branch, 0), "the tiling key 0, but"));
}

TEST_CASE("A kernel that returns before it tests its key is not blamed for the key",
          "[tiling_key]") {
  const Kernel returns = [](GM_ADDR /*z*/) {};
  CHECK_THAT(message_of(returns, 1, 0), test::is_empty());
  CHECK(test::contains(message_of(returns, 1), "is never written"));
  const Kernel tests_one = [](GM_ADDR /*z*/) { static_cast<void>(TILING_KEY_IS(1)); };
  CHECK_THAT(message_of(tests_one, 2, 0), test::is_empty());
}

TEST_CASE("The key of a templated entry needs no TILING_KEY_IS", "[tiling_key]") {
  gert::TilingContext context;
  ASCENDC_TPL_SEL_PARAM(&context, 1);
  REQUIRE(context.tiling_key == 1);
  CHECK_THAT(message_of(without_keys, 1, 1, context.notes), test::is_empty());
  context.SetTilingKey(1);
  CHECK(test::contains(message_of(without_keys, 1, 1, context.notes), "only for key 0"));
}

}  // namespace tiling_key
