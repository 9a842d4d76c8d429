#pragma once

#include <cstdint>
#include <vector>

#include "reduce.hpp"

// ReduceSum, ReduceMax and ReduceMin, which give one result for all their lanes. The vendor builds
// them from several passes, and the two chips add in different orders.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// DAV_3510 first adds up to this many repeats lane by lane, if it is given a count.
inline constexpr std::int64_t most_folded_repeats = 4;

enum class Summation : std::uint8_t {
  by_passes,    ///< A tree in each repeat, and then trees over those results.
  in_sequence,  ///< A tree in each repeat, and one result after the other is added.
  folded,       ///< The repeats are added lane by lane, and then there is one tree.
};

struct WholeForm {
  Lanes lanes;
  Strides src;
  bool by_count;
  bool with_index;
};

inline Summation summation_for(const Call& call, ReduceType type, const WholeForm& form,
                               std::int64_t repeats) {
  if (type != ReduceType::SUM) {
    return Summation::by_passes;
  }
  if (!call.on_3510()) {
    return form.by_count ? Summation::in_sequence : Summation::by_passes;
  }
  const bool is_counted = form.by_count || call.state().counter_mode;
  return is_counted && repeats <= most_folded_repeats ? Summation::folded : Summation::by_passes;
}

/// The bytes of scratch that the passes use. On DAV_2201 a maximum has its index beside it, and
/// each pass keeps its results if the index has to be traced back.
inline std::int64_t scratch_of_passes(const Call& call, ReduceType type, bool with_index,
                                      std::int64_t repeats, std::int64_t width) {
  if (type == ReduceType::SUM) {
    return round_up(repeats * width, block);
  }
  if (call.on_3510()) {
    return 0;
  }
  const std::int64_t first = 2 * repeats * width;
  const std::int64_t second = 2 * units(first, repeat) * width;
  const std::int64_t third = second > 2 * width ? 2 * units(second, repeat) * width : 0;
  return round_up(first, block) +
         (with_index ? round_up(second, block) + round_up(third, block) : 0);
}

/// The repeats as (0 + 1) + (2 + 3), lane by lane. A lane that a repeat lacks adds nothing.
template <class T>
std::vector<Partial<T>> folded_repeats(std::vector<Partial<T>> lanes, std::size_t per_repeat) {
  const auto add_repeat = [&](std::size_t to, std::size_t from) {
    for (std::size_t lane = 0; lane < per_repeat && from * per_repeat + lane < lanes.size();
         ++lane) {
      Partial<T>& sum = lanes[to * per_repeat + lane];
      sum = combined(ReduceType::SUM, sum, lanes[from * per_repeat + lane]);
    }
  };
  add_repeat(0, 1);
  add_repeat(2, 3);
  add_repeat(0, 2);
  lanes.resize(std::min(lanes.size(), per_repeat));
  return lanes;
}

template <class T>
Partial<T> reduce_lanes(const Call& call, ReduceType type, Summation order,
                        std::vector<Partial<T>> lanes) {
  constexpr std::int64_t per_repeat = repeat / sizeof(T);
  if (order == Summation::folded) {
    lanes = folded_repeats(std::move(lanes), per_repeat);
  }
  do {
    lanes = in_groups(type, lanes, per_repeat);
    count_reduction(call, type, Group::of_repeat, static_cast<std::int64_t>(lanes.size()),
                    sizeof(T));
  } while (lanes.size() > 1 && order != Summation::in_sequence);
  Partial<T> result = lanes[0];
  for (std::size_t i = 1; i < lanes.size(); ++i) {
    result = combined(type, result, lanes[i]);
  }
  return result;
}

/// The scratch may be src or dst itself.
template <class T>
void reduce_whole(Call& call, ReduceType type, Region dst, Region src, Region scratch,
                  const WholeForm& form) {
  constexpr std::int64_t width = sizeof(T);
  const std::int64_t repeats = units(form.lanes.end() * width, repeat);
  if (repeats == 0) {
    return;
  }
  if (form.with_index && width == 2) {
    call.range("the number of lanes, for an index of 16 bits", form.lanes.end(), 1, 65536);
  }
  const Summation order = summation_for(call, type, form, repeats);
  const Partial<T> result = reduce_lanes(
      call, type, order, read_lanes<T, T>(call, type, form.lanes, {src, form.src, width}));
  call.allow_in_place();
  // Integers of 64 bits are added in registers.
  if (order == Summation::by_passes && width != 8) {
    const std::int64_t needed = scratch_of_passes(call, type, form.with_index, repeats, width);
    scratch.bytes = std::min(scratch.bytes, needed);
    use_scratch(call, &scratch, needed);
  }
  const ReduceOrder layout =
      form.with_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
  const std::int64_t bytes = result_bytes(layout, width);
  put_result(write_result(call, dst, bytes, 0, bytes), layout, result, result.index);
  // A sum of floats by count makes the scalar pipe wait, and on DAV_2201 that pipe writes dst.
  Pipes& pipes = call.state().pipes;
  if (type == ReduceType::SUM && form.by_count && !std::is_integral_v<T>) {
    pipes.order(vector_pipe, scalar_pipe);
    if (!call.on_3510()) {
      pipes.order(scalar_pipe, vector_pipe);
      pipes.order(scalar_pipe, store_pipe);
    }
  }
}

inline namespace BRCTILE_DETAIL_BUILD {

template <const Rule& Row, class T>
void reduce_by_count(ReduceType type, Region dst, Region src, Region scratch, std::int64_t count,
                     bool with_index) {
  Call call = start_vector_call<Row, T>();
  reduce_whole<T>(call, type, dst, src, scratch, {by_count(call, count), {}, true, with_index});
}

/// Unlike other calls, it takes more than 255 repeats.
template <const Rule& Row, class T>
void reduce_by_repeats(ReduceType type, Region dst, Region src, Region scratch, Mask mask,
                       std::int64_t repeats, std::int64_t repeat_stride, bool with_index) {
  Call call = start_vector_call<Row, T>();
  call.range("srcRepStride", repeat_stride, 0, 65535);
  const Lanes lanes = by_repeats(call, true, mask, repeats, sizeof(T), call.state().ub_bytes);
  reduce_whole<T>(call, type, dst, src, scratch, {lanes, {1, repeat_stride}, false, with_index});
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T, bool SetsMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               std::int64_t count) {
  const model::Core& core = model::core();
  // Only DAV_2201 can take the count from the mask.
  if (!SetsMask && !model::follows_3510(core.arch)) {
    if (!core.counter_mode) {
      model::stop(model::Fault::not_modelled, "ReduceSum",
                  "without isSetMask, it is modelled for counter mode only");
    }
    const auto masked = static_cast<std::int64_t>(core.mask[0]);
    ReduceSum<T>(dst, src, scratch, masked);
    SetMaskCount();
    return SetVectorMask<T, MaskMode::COUNTER>(masked);
  }
  model::reduce_by_count<model::rules::ReduceSum, T>(ReduceType::SUM, dst, src, scratch, count,
                                                     false);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               model::Mask mask, std::int64_t repeats, std::int64_t repeat_stride) {
  model::reduce_by_repeats<model::rules::ReduceSum, T>(ReduceType::SUM, dst, src, scratch, mask,
                                                       repeats, repeat_stride, false);
}

#define BRCTILE_DETAIL_EXTREME(Name, type)                                                       \
  template <class T>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, \
            std::int64_t count, bool with_index = false) {                                       \
    model::reduce_by_count<model::rules::Name, T>(ReduceType::type, dst, src, scratch, count,    \
                                                  with_index);                                   \
  }                                                                                              \
  template <class T>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, \
            model::Mask mask, std::int64_t repeats, std::int64_t repeat_stride,                  \
            bool with_index = false) {                                                           \
    model::reduce_by_repeats<model::rules::Name, T>(ReduceType::type, dst, src, scratch, mask,   \
                                                    repeats, repeat_stride, with_index);         \
  }

BRCTILE_DETAIL_EXTREME(ReduceMax, MAX)
BRCTILE_DETAIL_EXTREME(ReduceMin, MIN)

BRCTILE_SIM_END_ASCENDC
