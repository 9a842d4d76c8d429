#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "planner/soundness.hpp"

// Opt-in: opens the tiling data that any release has stored. No other header knows the old formats.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// `TilingData` up to release 1.2. Its outputs are dense, and its operands are whole tensors.
template <int Inputs>
struct Format1 {
  device::TileWalk<Inputs> walk;
  LayoutData layout;
  LoadData loads[Inputs];
};

/// `ViewTilingData` of release 1.2. In the sets, bit i stands for input i or output i.
template <int Inputs, int Outputs>
struct Format2 {
  std::uint16_t format;
  std::uint16_t indices;
  std::uint16_t second_inputs;
  std::uint8_t second_outputs;
  std::uint8_t output_views;
  Format1<Inputs> tiles;
  std::int64_t input_starts[Inputs];
  struct {
    std::int64_t start;
    std::int64_t strides[max_collapsed_rank];
    LoadData steps;
  } stores[Outputs];
};

template <class Stored>
Result<Stored> from_bytes(const void* bytes, std::size_t size) {
  Result<Stored> stored;
  if (bytes == nullptr || size != sizeof(Stored)) {
    const auto found = static_cast<std::int64_t>(bytes == nullptr ? 0 : size);
    return error_for({"the size in bytes", found, sizeof(Stored), sizeof(Stored)});
  }
  std::memcpy(&*stored, bytes, size);
  return stored;
}

/// The same walk in today's format. Only its number has changed.
template <int Inputs>
device::TileWalk<Inputs> upgraded(device::TileWalk<Inputs> walk) {
  if (walk.format == 1) {
    walk.format = device::tiling_format;
  }
  return walk;
}

/// `old` may be damaged, so no loop here trusts its counts.
template <int Inputs, int Outputs>
device::ViewTilingData<Inputs, Outputs> upgraded(const Format2<Inputs, Outputs>& old) {
  const device::TileWalk<Inputs> walk = upgraded(old.tiles.walk);
  device::ViewTilingData<Inputs, Outputs> data{};
  static_assert(offsetof(WalkData, checksum) == offsetof(device::TileWalk<Inputs>, strides),
                "a WalkData starts with the fields of a TileWalk");
  std::memcpy(&data.walk, &walk, offsetof(device::TileWalk<Inputs>, strides));
  data.walk.has_parts = (old.indices | old.second_inputs | old.second_outputs) != 0 ? 1 : 0;
  data.walk.has_stores = old.output_views != 0 ? 1 : 0;
  data.layout = old.tiles.layout;
  OperandData* record = data.operands;
  for (int i = 0; i < walk.inputs && i < Inputs; ++i, ++record) {
    record->start = old.input_starts[i];
    std::memcpy(record->strides, walk.strides[i], sizeof record->strides);
    record->steps = old.tiles.loads[i];
    if (contains(old.indices, i)) {
      record->origin = Origin::index;
    } else if (contains(old.second_inputs, i)) {
      record->origin = Origin::same_tensor;
    }
  }
  for (int i = 0; i < data.layout.outputs && i < Outputs; ++i, ++record) {
    record->start = old.stores[i].start;
    std::memcpy(record->strides, old.stores[i].strides, sizeof record->strides);
    record->steps = old.stores[i].steps;
    record->steps.source_bytes = data.layout.output_bytes[i];
    record->origin = contains(old.second_outputs, i) ? Origin::same_tensor : Origin::next_tensor;
    record->has_store = contains(old.output_views, i) ? 1 : 0;
  }
  return data;
}

template <int Outputs, int Inputs>
Format2<Inputs, Outputs> with_dense_outputs(const Format1<Inputs>& old) {
  Format2<Inputs, Outputs> data{};
  data.tiles = old;
  for (auto& store : data.stores) {
    Count dense = 1;
    for (const int axis : down_from(static_cast<int>(smaller(old.walk.rank, max_collapsed_rank)))) {
      store.strides[axis] = static_cast<std::int64_t>(dense);
      dense *= static_cast<Count>(old.walk.dims[axis]);
    }
  }
  return data;
}

/// The old formats have no checksum, so this sets it after the other rules hold.
template <int Inputs, int Outputs>
Result<device::ViewTilingData<Inputs, Outputs>> migrated(const Format2<Inputs, Outputs>& old) {
  device::ViewTilingData<Inputs, Outputs> data = upgraded(old);
  if (old.tiles.walk.format != 1) {
    return error_for({"the format of the tiles", old.tiles.walk.format, 1, 1});
  }
  if (TilingRules rules; !rules.accept(data)) {
    return error_for(rules.damage());
  }
  data.walk.checksum = Checksum(view_of(data)).value();
  return data;
}

// One overload for each struct. Its last parameter only chooses the overload.

template <int Inputs, int Outputs>
Result<device::ViewTilingData<Inputs, Outputs>> open_bytes(
    const void* bytes, std::size_t size, const device::ViewTilingData<Inputs, Outputs>* /*kind*/) {
  std::uint16_t format = device::tiling_format;
  if (bytes != nullptr && size >= sizeof format) {
    std::memcpy(&format, bytes, sizeof format);
  }
  if (format == 1) {
    const auto old = from_bytes<Format1<Inputs>>(bytes, size);
    return old.ok() ? migrated(with_dense_outputs<Outputs>(*old)) : old.error();
  }
  if (format == 2) {
    const auto old = from_bytes<Format2<Inputs, Outputs>>(bytes, size);
    return old.ok() ? migrated(*old) : old.error();
  }
  if (format != device::tiling_format) {
    return error_for({"the format", format, 1, device::tiling_format});
  }
  return from_bytes<device::ViewTilingData<Inputs, Outputs>>(bytes, size);
}

template <int Inputs>
Result<device::TileWalk<Inputs>> open_bytes(const void* bytes, std::size_t size,
                                            const device::TileWalk<Inputs>* /*kind*/) {
  const auto walk = from_bytes<device::TileWalk<Inputs>>(bytes, size);
  return walk.ok() ? upgraded(*walk) : walk;
}

template <int Inputs>
Result<device::OneAxisTilingData<Inputs>> open_bytes(
    const void* bytes, std::size_t size, const device::OneAxisTilingData<Inputs>* /*kind*/) {
  return from_bytes<device::OneAxisTilingData<Inputs>>(bytes, size);
}

}  // namespace detail

/// Opens the bytes that any release stored for the struct `Tiling`, and refuses damaged ones. The
/// result runs on the number of cores that the bytes were made for.
template <class Tiling>
Result<Tiling> read_tiling(const void* bytes, std::size_t size) {
  Result<Tiling> tiling = detail::open_bytes(bytes, size, static_cast<const Tiling*>(nullptr));
  if (tiling.ok()) {
    tiling.error() = detail::check_stored(*tiling);
  }
  return tiling;
}

BRCTILE_END_NAMESPACE
