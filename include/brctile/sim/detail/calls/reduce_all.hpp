#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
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

/// DAV_3510 starts a maximum from the lowest finite number, and a minimum from the highest.
template <class T>
Partial<T> with_start_of_3510(ReduceType type, Partial<T> result) {
  if constexpr (!std::is_integral_v<T>) {
    const float highest = sizeof(T) == 2 ? 65504.0F : std::numeric_limits<float>::max();
    const bool is_max = type == ReduceType::MAX;
    result.value = static_cast<T>(
        extreme(static_cast<float>(result.value), is_max ? -highest : highest, is_max));
  }
  return result;
}

/// The scratch may be dst, or start where src does. The passes write it while they still read src.
inline void use_scratch_of_passes(const Call& call, Region scratch, std::int64_t needed,
                                  const WholeForm& form, const Operand& src) {
  for (const Run& run : form.lanes.runs) {
    const std::int64_t start = src.region.address + run.offset_in(src);
    if (scratch.address != src.region.address && start < scratch.address + needed &&
        scratch.address < start + run.count * src.width && needed != 0) {
      call.fail(Fault::overlap, "sharedTmpBuffer overlaps src without starting where it does");
    }
  }
  scratch.bytes = std::min(scratch.bytes, needed);
  use_scratch(call, &scratch, needed);
}

/// The waits between pipes that the vendor's code has, on which a kernel may rely.
inline void wait_after(const Call& call, ReduceType type, const WholeForm& form,
                       std::int64_t repeats, std::int64_t width, bool is_float) {
  Pipes& pipes = call.state().pipes;
  if (call.on_3510()) {
    if (type == ReduceType::SUM && form.by_count && is_float) {
      pipes.order(vector_pipe, scalar_pipe);
    }
    return;
  }
  const bool ends_on_scalar_pipe = type == ReduceType::SUM
                                       ? form.by_count || repeats <= repeat / width
                                       : !form.with_index || repeats > 1;
  if (ends_on_scalar_pipe) {
    pipes.order(vector_pipe, scalar_pipe);
    pipes.order(scalar_pipe, vector_pipe);
    pipes.order(scalar_pipe, store_pipe);
  }
}

/// DAV_2201 has one register for the sum. DAV_3510 has a variable for each type.
template <class T>
void keep_sum(const Call& call, const Partial<T>& sum) {
  if constexpr (!std::is_integral_v<T>) {
    Core& state = call.state();
    if (!call.on_3510()) {
      state.sum_of_halves.reset();
      state.sum_of_floats.reset();
    }
    std::optional<float>& kept = sizeof(T) == 2 ? state.sum_of_halves : state.sum_of_floats;
    kept = static_cast<float>(sum.value);
    if (!sum.is_defined) {
      kept.reset();
    }
  }
}

/// `lanes_of()` reads the call's count, or its mask and its repeats.
template <class T, class LanesOf>
void reduce_whole(Call& call, ReduceType type, Region dst, Region src, Region scratch,
                  WholeForm form, LanesOf lanes_of) {
  constexpr std::int64_t width = sizeof(T);
  Core& state = call.state();
  if (type != ReduceType::SUM && !call.on_3510()) {
    require_normal_mask(call);
  }
  const bool was_counting = state.counter_mode;
  const std::uint64_t old_mask[] = {state.mask[0], state.mask[1]};
  form.lanes = lanes_of();
  const std::int64_t repeats = units(form.lanes.end() * width, repeat);
  if (repeats == 0) {
    return;
  }
  const Operand source{src, form.src, width};
  const Summation order = summation_for(call, type, form, repeats);
  const Partial<T> found =
      reduce_lanes(call, type, order, read_lanes<T, T>(call, type, form.lanes, source));
  const bool is_bounded = type != ReduceType::SUM && call.on_3510();
  const Partial<T> result = is_bounded ? with_start_of_3510(type, found) : found;
  call.allow_in_place();
  // Integers of 64 bits are added in registers.
  if (order == Summation::by_passes && width != 8) {
    // DAV_2201 takes the tail of a count apart from the whole repeats.
    const bool has_tail_apart = form.by_count && !call.on_3510() && repeats > 1;
    const std::int64_t in_scratch = has_tail_apart ? form.lanes.end() * width / repeat : repeats;
    use_scratch_of_passes(call, scratch,
                          scratch_of_passes(call, type, form.with_index, in_scratch, width), form,
                          source);
  }

  const ReduceOrder layout =
      form.with_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
  const std::int64_t bytes = result_bytes(layout, width);
  const Bytes target = write_result(call, dst, bytes, 0, bytes);
  // The index counts the elements of src, also those that the stride passes over.
  const std::int64_t index =
      form.src.offset(found.index * width / repeat, found.index * width % repeat) / width;
  put_result(target, layout, result, index);
  if (form.with_index) {
    call.range("the index, which has the size of an element", index, 0,
               width == 2 ? 65535 : INT32_MAX);
    // DAV_3510 looks for a lane that equals the result.
    if (is_bounded &&
        !equal(static_cast<Computed<T>>(found.value), static_cast<Computed<T>>(result.value))) {
      (target + width).spoil(width);
    }
  }

  if (type == ReduceType::SUM && form.by_count) {
    keep_sum(call, result);
  }
  wait_after(call, type, form, repeats, width, !std::is_integral_v<T>);
  // DAV_3510 does not use the mask register. DAV_2201 leaves the mask of its last pass, of which
  // only the first lane is certain.
  if (call.on_3510()) {
    state.counter_mode = was_counting;
    std::copy_n(old_mask, 2, state.mask);
  } else if (order == Summation::by_passes && (form.by_count || repeats > 1)) {
    state.mask[0] = 1;
    state.mask[1] = 0;
  }
}

inline namespace BRCTILE_DETAIL_BUILD {

template <const Rule& Row, class T>
void reduce_by_count(ReduceType type, Region dst, Region src, Region scratch, std::int64_t count,
                     bool with_index) {
  Call call = start_vector_call<Row, T>();
  reduce_whole<T>(call, type, dst, src, scratch, {{}, {}, true, with_index},
                  [&] { return by_count(call, count); });
}

/// Unlike other calls, it takes more than 255 repeats.
template <const Rule& Row, class T>
void reduce_by_repeats(ReduceType type, Region dst, Region src, Region scratch, Mask mask,
                       std::int64_t repeats, std::int64_t repeat_stride, bool with_index) {
  Call call = start_vector_call<Row, T>();
  call.range("srcRepStride", repeat_stride, 0, 65535);
  if (mask.is_empty() && !call.on_3510()) {
    return;
  }
  reduce_whole<T>(call, type, dst, src, scratch, {{}, {1, repeat_stride}, false, with_index}, [&] {
    return by_repeats(call, true, mask, repeats, sizeof(T), call.state().ub_bytes);
  });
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

/// The result of the last ReduceSum by count. That call has already waited for it.
template <class T>
T GetReduceRepeatSumSpr() {
  static_assert((model::floats & model::set_of<T>) != 0, "this call takes half or float");
  const model::Core& core = model::core();
  const std::optional<float>& sum = sizeof(T) == 2 ? core.sum_of_halves : core.sum_of_floats;
  if (!sum) {
    model::stop(model::Fault::undefined_data, "GetReduceRepeatSumSpr",
                "no ReduceSum by count has left a defined sum of type ",
                model::type_names[model::type_index<T>]);
  }
  return static_cast<T>(*sum);
}

/// The register itself, whose low bits are those of the sum.
inline std::int64_t GetReduceRepeatSumSpr() {
  if (model::follows_3510(model::core().arch)) {
    model::stop(model::Fault::unsupported, "GetReduceRepeatSumSpr",
                "DAV_3510 does not keep the sum in a register; name the sum's type");
  }
  const auto bits_of = [](auto sum) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &sum, sizeof sum);
    return bits;
  };
  return model::core().sum_of_halves ? bits_of(GetReduceRepeatSumSpr<half>())
                                     : bits_of(GetReduceRepeatSumSpr<float>());
}

// The older spellings.
template <class T>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}
inline std::int64_t GetAccVal() { return GetReduceRepeatSumSpr(); }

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
