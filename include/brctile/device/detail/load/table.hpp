#pragma once

#include "block_copy.hpp"
#include "broadcast_calls.hpp"
#include "duplicate.hpp"
#include "gather.hpp"
#include "nddma.hpp"
#include "transpose.hpp"
#include "weave.hpp"

// Runs the loader that the plan names.

BRCTILE_DETAIL_BEGIN_KERNEL

template <class... Loaders>
struct LoaderTable {
  static BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void set_up(const Job& job) {
    const bool found =
        ((Loaders::handles(job.load.load) ? (Loaders::set_up(job), true) : false) || ...);
    BRCTILE_DETAIL_REQUIRE(found, "the plan names a load that this build does not have");
  }

  static BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void fetch(const Job& job) {
    static_cast<void>(
        ((Loaders::handles(job.load.load) ? (Loaders::fetch(job), true) : false) || ...));
  }

  static BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE Span expand(const Job& job) {
    Span tile{};
    static_cast<void>(
        ((Loaders::handles(job.load.load) ? (tile = Loaders::expand(job), true) : false) || ...));
    return tile;
  }
};

using AllLoaders = LoaderTable<
#if BRCTILE_DETAIL_HAS_2201
    BlockCopyLoader, StaticBroadcastLoader, WeaveLoader,
#endif
#if BRCTILE_DETAIL_HAS_3510
    DynamicBroadcastLoader, NddmaLoader,
#endif
    CopyLoader, DuplicateLoader, GatherLoader, TransposeLoader>;

BRCTILE_DETAIL_END_KERNEL
