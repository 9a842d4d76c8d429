#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <type_traits>
#include <vector>

#include "lanes.hpp"
#include "summation.hpp"

// The reductions that give one result for each pair, block or repeat, by their names before and
// after CANN 8.5.

BRCTILE_SIM_BEGIN_ASCENDC

enum class ReduceOrder : std::uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

using AscendC::ReduceOrder;

/// The lanes that give one result.
enum class Group : std::uint8_t { of_pair, of_block, of_repeat };

/// Each lane up to the last active one, as a `Result`. Its index is its position among them.
template <class Result, class T>
std::vector<Partial<Result>> read_lanes(const Call& call, ReduceType type, const Lanes& lanes,
                                        const Operand& src) {
  std::vector<Partial<Result>> all(lanes.end(), left_out<Result>(type));
  for (const Run& run : lanes.runs) {
    const Bytes from = call.read("src", src.region, run.offset_in(src), run.count * src.width);
    for (std::int64_t i = 0; i < run.count; ++i) {
      const std::int64_t position = lanes.position(run) + i;
      all[position] = {static_cast<Result>(from.get<T>(i)), position, true, from.is_defined<T>(i)};
    }
  }
  return all;
}

/// Where one result goes. Unlike other operands, a reduction's dst starts on a multiple of `unit`.
inline Bytes write_result(const Call& call, Region dst, std::int64_t unit, std::int64_t offset,
                          std::int64_t bytes) {
  if (dst.address % unit != 0) {
    call.fail(Fault::misaligned, "dst starts at UB byte ", dst.address, "; expected a multiple of ",
              unit);
  }
  const std::int64_t before = dst.address % block;
  return call.write("dst", {dst.address - before, dst.bytes + before, dst.read_only},
                    before + offset, bytes);
}

/// The bytes of one result. An index alone has four, also for 16-bit lanes.
inline std::int64_t result_bytes(ReduceOrder order, std::int64_t width) {
  if (order == ReduceOrder::ORDER_ONLY_INDEX) {
    return 4;
  }
  return order == ReduceOrder::ORDER_ONLY_VALUE ? width : 2 * width;
}

template <class T>
void put_result(Bytes target, ReduceOrder order, const Partial<T>& result, std::int64_t index) {
  constexpr std::int64_t width = sizeof(T);
  if (order == ReduceOrder::ORDER_ONLY_INDEX) {
    return put_index(target, 4, index, result.is_defined);
  }
  const bool index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
  target.put<T>(index_first ? 1 : 0, result.value, result.is_defined);
  if (order != ReduceOrder::ORDER_ONLY_VALUE) {
    put_index(target + (index_first ? 0 : width), width, index, result.is_defined);
  }
}

/// A reduction may work in place, as long as no repeat overwrites what a later one reads.
class LaterReads {
 public:
  LaterReads(const Lanes& lanes, const Operand& src) {
    for (const Run& run : lanes.runs) {
      last_reader_[(src.region.address + run.offset_in(src)) / block] = run.repeat_index;
    }
  }

  void require_none(const Call& call, std::int64_t address, std::int64_t repeat_index) const {
    const auto found = last_reader_.find(address / block);
    if (found != last_reader_.end() && found->second > repeat_index) {
      call.fail(Fault::overlap, "repeat ", repeat_index, " writes dst where repeat ", found->second,
                " reads src");
    }
  }

 private:
  std::map<std::int64_t, std::int64_t> last_reader_;  ///< For each block.
};

/// One pass of a reduction over `repeats` repeats.
inline void count_reduction(const Call& call, ReduceType type, Group group, std::int64_t repeats,
                            std::int64_t width) {
  constexpr const char* rows[][2] = {{"PairReduceSum", "PairReduceSum"},
                                     {"BlockReduceSum", "BlockReduceMax"},
                                     {"WholeReduceSum", "WholeReduceMax"}};
  VectorWork work{repeats, width};
  // DAV_3510 reduces a register in a cycle, so there it counts like any call with one source.
  work.timed_as =
      call.on_3510() ? "Abs" : rows[static_cast<int>(group)][type == ReduceType::SUM ? 0 : 1];
  call.count_work(work);
}

struct ReduceForm {
  bool sets_mask;
  Mask mask;
  std::int64_t repeats;
  std::int64_t dst_repeat_stride;  ///< In the results of one repeat.
  Strides src;
  ReduceOrder order;
};

template <class Result, class T>
void reduce_groups(Call call, ReduceType type, Group group, Region dst, Region src,
                   const ReduceForm& form) {
  call.range("dstRepStride", form.dst_repeat_stride, 0, 65535);
  call.range("srcBlkStride", form.src.of_block, 0, 65535);
  call.range("srcRepStride", form.src.of_repeat, 0, 65535);
  if (form.sets_mask && form.mask.is_empty() && !call.on_3510()) {
    return;
  }
  constexpr std::int64_t width = sizeof(T);
  const Lanes lanes = by_repeats(call, form.sets_mask, form.mask, form.repeats, width);
  const Operand source{src, form.src, width};
  std::vector<Partial<Result>> all = read_lanes<Result, T>(call, type, lanes, source);
  const std::int64_t repeats = units(lanes.end(), lanes.per_repeat);
  all.resize(repeats * lanes.per_repeat, left_out<Result>(type));

  const bool has_index = group == Group::of_repeat && type != ReduceType::SUM;
  const ReduceOrder order = has_index ? form.order : ReduceOrder::ORDER_ONLY_VALUE;
  const std::int64_t bytes = result_bytes(order, sizeof(Result));
  const std::int64_t size =
      group == Group::of_pair ? 2 : (group == Group::of_block ? block : repeat) / width;
  const std::int64_t per_repeat = lanes.per_repeat / size;
  const LaterReads later(lanes, source);
  call.allow_in_place();
  std::int64_t number = 0;
  for (const Partial<Result>& result : in_groups(type, all, size)) {
    const std::int64_t repeat_index = number / per_repeat;
    const std::int64_t offset =
        (repeat_index * form.dst_repeat_stride * per_repeat + number++ % per_repeat) * bytes;
    // For a group without an active lane, DAV_2201 leaves dst as it is.
    if (result.is_active || call.on_3510()) {
      const Bytes target =
          write_result(call, dst, std::min(per_repeat * bytes, block), offset, bytes);
      later.require_none(call, dst.address + offset, repeat_index);
      put_result(target, order, result, result.index % lanes.per_repeat);
    }
  }
  count_reduction(call, type, group, repeats, width);
}

inline namespace BRCTILE_DETAIL_BUILD {

template <const Rule& Row, ReduceType Type, Group Each, class Result, class T>
void reduce(const AscendC::LocalTensor<Result>& dst, const AscendC::LocalTensor<T>& src,
            const ReduceForm& form) {
  static_assert(std::is_same_v<Result, std::conditional_t<Type == ReduceType::SUM, SumOf<T>, T>>,
                "dst has the type of src, but a sum of 16-bit integers has 32 bits");
  static_assert(Each != Group::of_pair || Type == ReduceType::SUM, "pairs can only be added");
  reduce_groups<Result, T>(start_vector_call<Row, T>(), Type, Each, dst, src, form);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists.
#define BRCTILE_DETAIL_MASK_FIRST model::Mask mask, std::int64_t repeats
#define BRCTILE_DETAIL_REPEATS_FIRST std::int64_t repeats, model::Mask mask
#define BRCTILE_DETAIL_REDUCTION(Name, type, group, counts)                                       \
  void Name(const LocalTensor<Result>& dst, const LocalTensor<T>& src, counts,                    \
            std::int64_t dst_repeat_stride, std::int64_t src_block_stride,                        \
            std::int64_t src_repeat_stride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
    model::reduce<model::rules::Name, type, model::Group::of_##group>(                            \
        dst, src,                                                                                 \
        {SetsMask,                                                                                \
         mask,                                                                                    \
         repeats,                                                                                 \
         dst_repeat_stride,                                                                       \
         {src_block_stride, src_repeat_stride},                                                   \
         order});                                                                                 \
  }
#define BRCTILE_DETAIL_NEW_REDUCTION(Name, group)                         \
  template <ReduceType Type, class Result, class T, bool SetsMask = true> \
  BRCTILE_DETAIL_REDUCTION(Name, Type, group, BRCTILE_DETAIL_MASK_FIRST)
#define BRCTILE_DETAIL_OLD_REDUCTION(Name, type, group, first) \
  template <class T, bool SetsMask = true, class Result = T>   \
  BRCTILE_DETAIL_REDUCTION(Name, ReduceType::type, group, BRCTILE_DETAIL_##first##_FIRST)
// NOLINTEND(bugprone-macro-parentheses)

BRCTILE_DETAIL_NEW_REDUCTION(ReduceRepeat, repeat)
BRCTILE_DETAIL_NEW_REDUCTION(ReduceDataBlock, block)
BRCTILE_DETAIL_NEW_REDUCTION(ReducePairElem, pair)
BRCTILE_DETAIL_OLD_REDUCTION(WholeReduceSum, SUM, repeat, MASK)
BRCTILE_DETAIL_OLD_REDUCTION(WholeReduceMax, MAX, repeat, MASK)
BRCTILE_DETAIL_OLD_REDUCTION(WholeReduceMin, MIN, repeat, MASK)
BRCTILE_DETAIL_OLD_REDUCTION(BlockReduceSum, SUM, block, REPEATS)
BRCTILE_DETAIL_OLD_REDUCTION(BlockReduceMax, MAX, block, REPEATS)
BRCTILE_DETAIL_OLD_REDUCTION(BlockReduceMin, MIN, block, REPEATS)
BRCTILE_DETAIL_OLD_REDUCTION(PairReduceSum, SUM, pair, REPEATS)

/// WholeReduceSum, with its arguments in another order. It ignores the first stride.
template <class T, bool SetsMask = true, class Result = T>
void RepeatReduceSum(const LocalTensor<Result>& dst, const LocalTensor<T>& src,
                     std::int64_t repeats, std::int64_t mask, std::int64_t /*dst_block_stride*/,
                     std::int64_t src_block_stride, std::int64_t dst_repeat_stride,
                     std::int64_t src_repeat_stride) {
  model::reduce<model::rules::RepeatReduceSum, ReduceType::SUM, model::Group::of_repeat>(
      dst, src,
      {SetsMask, mask, repeats, dst_repeat_stride, {src_block_stride, src_repeat_stride}, {}});
}

BRCTILE_SIM_END_ASCENDC
