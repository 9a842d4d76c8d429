#pragma once

// A desktop stand-in for AscendC's kernel_operator.h. It runs one core at a time, inside
// brctile::sim::Device::launch, and refuses whatever the vendor's documents leave undefined.

#include <cstdint>

#include "detail/block_moves.hpp"
#include "detail/broadcast.hpp"
#include "detail/buffers.hpp"
#include "detail/cast.hpp"
#include "detail/data_copy_pad.hpp"
#include "detail/elementwise.hpp"
#include "detail/gathers.hpp"
#include "detail/nddma.hpp"
#include "detail/select.hpp"

#define BRCTILE_SIM 1

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the vendor's spellings.
#ifndef __aicore__
#define __aicore__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __gm__
#define __gm__
#endif
#ifndef GM_ADDR
#define GM_ADDR __gm__ std::uint8_t*
#endif

#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(0)
#define REGISTER_TILING_DEFAULT(Type) using BrctileSimTiling = Type
#define GET_TILING_DATA(name, address) \
  const BrctileSimTiling name = ::brctile::sim::detail::read_struct<BrctileSimTiling>(address)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
