#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

#include "masks.hpp"

// The engine of every element-wise call: which lanes the call works on, where each operand has
// them, and the checks on overlap. A call supplies only its function.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Both are pitches, in blocks.
struct Strides {
  std::int64_t of_block = 1;
  std::int64_t of_repeat = 8;

  [[nodiscard]] std::int64_t offset(std::int64_t repeat_index, std::int64_t byte) const {
    return block * (repeat_index * of_repeat + byte / block * of_block) + byte % block;
  }
};

/// A destination's block stride of 0 is undefined.
inline Strides checked_strides(const Call& call, const std::string& operand, std::int64_t of_block,
                               std::int64_t of_repeat, std::int64_t max_of_block) {
  call.range((operand + "BlkStride").c_str(), of_block, operand == "dst" ? 1 : 0, max_of_block);
  call.range((operand + "RepStride").c_str(), of_repeat, 0, 255);
  return Strides{of_block, of_repeat};
}

struct Operand {
  Region region;
  Strides strides{};
  std::int64_t width = 0;
};

/// Neighbouring lanes of one repeat, which are neighbours in every operand too.
struct Run {
  std::int64_t repeat_index = 0;
  std::int64_t lane = 0;
  std::int64_t count = 0;

  [[nodiscard]] std::int64_t offset_in(const Operand& operand) const {
    return operand.strides.offset(repeat_index, lane * operand.width);
  }
};

/// The lanes that one call works on. A count form is one long run.
struct Lanes {
  std::vector<Run> runs;
  std::int64_t per_repeat = 0;  ///< 0 for a count form.

  /// The place of a run's first lane among all lanes, as Compare and Select number their bits.
  [[nodiscard]] std::int64_t position(const Run& run) const {
    return run.repeat_index * per_repeat + run.lane;
  }
  /// The place after the last lane.
  [[nodiscard]] std::int64_t end() const {
    return runs.empty() ? 0 : position(runs.back()) + runs.back().count;
  }
};

inline Lanes by_count(const Call& call, std::int64_t count) {
  call.size("count", count, below_power_of_two(31));
  restore_mask();
  return Lanes{{Run{0, 0, count}}, 0};
}

/// `width` is that of the widest operand. In counter mode the mask is the total, and `repeats` is
/// ignored.
inline Lanes by_repeats(const Call& call, bool sets_mask, Mask mask, std::int64_t repeats,
                        std::int64_t width, std::int64_t most_repeats = 255) {
  if (width == 1 || width == 8) {
    call.fail(Fault::not_modelled,
              "a mask and repeats are modelled for lanes of 2 and 4 bytes only; pass a count");
  }
  if (sets_mask) {
    mask.set(call.name(), width);
  }
  const ActiveLanes active(width);
  Lanes lanes{{}, repeat / width};
  std::int64_t total = active.end();
  if (call.state().counter_mode) {
    call.range("the counter mask", total, 1, call.state().ub_bytes);
  } else {
    call.size("repeatTime", repeats, most_repeats);
    total = repeats * lanes.per_repeat;
  }
  for (std::int64_t at = 0; at < total; ++at) {
    const std::int64_t lane = at % lanes.per_repeat;
    if (active.has(lane) && lane % (block / width) != 0 && active.has(lane - 1)) {
      ++lanes.runs.back().count;
    } else if (active.has(lane)) {
      lanes.runs.push_back(Run{at / lanes.per_repeat, lane, 1});
    }
  }
  return lanes;
}

/// A source may be the destination, lane for lane, and a narrower result may start where its source
/// does. With `accumulates`, a repeat may also read what an earlier repeat wrote.
inline void require_no_overlap(const Call& call, const Lanes& lanes, const Operand& dst,
                               const char* name, const Operand& source, bool accumulates) {
  // The first and the last byte that a run has in an operand.
  const auto start = [](const Run& run, const Operand& in) {
    return in.region.address + run.offset_in(in);
  };
  const auto end = [&](const Run& run, const Operand& in) {
    return start(run, in) + run.count * in.width;
  };
  const Region to = dst.region;
  const Region from = source.region;
  if (to.address + to.bytes <= from.address || from.address + from.bytes <= to.address) {
    return;
  }
  for (const Run& read : lanes.runs) {
    for (auto written = lanes.runs.begin();
         written != lanes.runs.end() && written->repeat_index <= read.repeat_index; ++written) {
      const bool apart =
          end(*written, dst) <= start(read, source) || end(read, source) <= start(*written, dst);
      const bool in_place = start(*written, dst) <= start(read, source) &&
                            dst.width < source.width && to.address == from.address;
      const bool same_lanes = &*written == &read && start(read, dst) == start(read, source) &&
                              dst.width == source.width;
      if (!apart && !in_place && !same_lanes &&
          !(accumulates && written->repeat_index < read.repeat_index)) {
        call.fail(Fault::overlap, name, " overlaps dst without being the same elements");
      }
    }
  }
}

inline constexpr const char* source_names[] = {"src0", "src1", "src2"};

/// Checks bounds before overlap, because an operand that is too short runs into its neighbour.
inline void check_operands(Call& call, const Lanes& lanes, const Operand& dst,
                           const std::vector<Operand>& sources) {
  for (const Run& run : lanes.runs) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      call.require_inside(source_names[i], sources[i].region, run.offset_in(sources[i]),
                          run.count * sources[i].width);
    }
    call.require_inside("dst", dst.region, run.offset_in(dst), run.count * dst.width);
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const bool accumulates =
        i >= 1 && (dst.strides.of_repeat == 0 || sources[i].strides.of_repeat == 0);
    require_no_overlap(call, lanes, dst, source_names[i], sources[i], accumulates);
  }
  call.allow_in_place();
}

inline void count_lanes(const Call& call, const Lanes& lanes, std::int64_t widest,
                        const std::vector<Operand>& sources) {
  const std::int64_t repeats = units(lanes.end() * widest, repeat);
  const std::int64_t distance =
      sources.size() < 2 ? 0 : sources[0].region.address - sources[1].region.address;
  const bool collides = distance != 0 && distance % line == 0;
  call.state().counters->bank_conflicts += collides ? repeats : 0;
  call.count_work({repeats, widest, sources.size(), collides});
}

/// A call's function over one run, with its types erased, so that the engine is compiled once.
struct LaneLoop {
  void* function;
  void (*run)(void* function, Bytes target, const Bytes* sources, std::int64_t count);
  /// Whether each bit of the result depends on that bit of the sources alone.
  bool bitwise;
};

/// A lane of the result is undefined if that lane of any source is.
inline void mark_undefined(Bytes target, std::int64_t width, const Bytes* from,
                           const std::vector<Operand>& sources, std::int64_t count, bool bitwise) {
  bool all_defined = true;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    all_defined = all_defined && from[i].first_undefined(count * sources[i].width) < 0;
  }
  if (all_defined) {
    std::fill_n(target.undefined, count * width, 0);
    return;
  }
  const std::int64_t unit = bitwise ? 1 : width;
  for (std::int64_t at = 0; at < count * width / unit; ++at) {
    std::uint8_t bits = 0;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const std::int64_t size = sources[i].width;
      if (bitwise) {
        bits |= from[i].undefined[at];
      } else if ((from[i] + at * size).first_undefined(size) >= 0) {
        bits = 0xFF;
      }
    }
    std::fill_n(target.undefined + at * unit, unit, bits);
  }
}

inline void run_lanes(Call& call, const Lanes& lanes, const Operand& dst,
                      const std::vector<Operand>& sources, LaneLoop loop) {
  check_operands(call, lanes, dst, sources);
  for (const Run& run : lanes.runs) {
    Bytes from[3];
    for (std::size_t i = 0; i < sources.size(); ++i) {
      from[i] = call.read(source_names[i], sources[i].region, run.offset_in(sources[i]),
                          run.count * sources[i].width);
    }
    const Bytes target = call.write("dst", dst.region, run.offset_in(dst), run.count * dst.width);
    loop.run(loop.function, target, from, run.count);
    mark_undefined(target, dst.width, from, sources, run.count, loop.bitwise);
  }
  count_lanes(call, lanes, std::max(dst.width, sources.empty() ? 0 : sources[0].width), sources);
}

/// An operand with elements of type `T`.
template <class T>
struct Typed {
  Region region;
  Strides strides{};

  operator Operand() const { return Operand{region, strides, sizeof(T)}; }
};

template <class T, class Function, class... Sources, std::size_t... Index>
void apply_to_run(Function& function, Bytes target, [[maybe_unused]] const Bytes* sources,
                  std::int64_t count, std::index_sequence<Index...> /*indices*/) {
  for (std::int64_t i = 0; i < count; ++i) {
    target.put_data<T>(i, function(sources[Index].template get<Sources>(i)...));
  }
}

/// Marks a function as one that works bit by bit.
struct Bitwise {};

/// dst[i] = function(sources[i]...), with every check.
template <class T, class... Sources, class Function>
void map_lanes(Call& call, const Lanes& lanes, Typed<T> dst, Function function,
               std::common_type_t<Typed<Sources>>... sources) {
  static_assert(sizeof...(Sources) <= 3, "a call has at most three sources");
  const auto run = [](void* erased, Bytes target, const Bytes* from, std::int64_t count) {
    apply_to_run<T, Function, Sources...>(*static_cast<Function*>(erased), target, from, count,
                                          std::index_sequence_for<Sources...>{});
  };
  run_lanes(call, lanes, dst, {sources...},
            LaneLoop{&function, run, std::is_base_of_v<Bitwise, Function>});
}

/// Takes a call's scratch, or the UB that is left if `scratch` is null. Returns its size.
inline std::int64_t use_scratch(const Call& call, const Region* scratch, std::int64_t needed) {
  if (scratch == nullptr) {
    return call.use_spare_ub(needed, call.state().stack_end);
  }
  if (scratch->bytes < needed) {
    call.fail(Fault::resources, "sharedTmpBuffer has ", scratch->bytes, " bytes; expected ",
              needed);
  }
  if (needed > 0) {
    call.write("sharedTmpBuffer", *scratch, 0, scratch->bytes).spoil(scratch->bytes);
  }
  return scratch->bytes;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
