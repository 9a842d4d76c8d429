#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "maths.hpp"
#include "reduce.hpp"

// The high-level ReduceSum, ReduceMax and ReduceMin, which reduce one axis of a matrix.

BRCTILE_SIM_BEGIN_ASCENDC

/// R is the axis that is reduced, and A the one that stays.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

struct AxisForm {
  ReduceType type;
  bool along_rows;  ///< Each row gives one result. Otherwise each column does.
  bool reuses_source;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t width;

  [[nodiscard]] std::int64_t results() const { return along_rows ? rows : columns; }
  [[nodiscard]] std::int64_t length() const { return along_rows ? columns : rows; }
  [[nodiscard]] std::int64_t padded_row_bytes() const { return round_up(columns * width, block); }
};

/// What one fold leaves of `length` lanes: the largest power of two below it.
inline std::int64_t folded_length(std::int64_t length) {
  std::int64_t kept = 1;
  while (2 * kept < length) {
    kept *= 2;
  }
  return kept;
}

/// The length after each fold. A fold combines the lanes from that length on with the first ones.
/// The lanes that the last fold leaves are combined as a tree.
inline std::vector<std::int64_t> folds_of(const AxisForm& form, bool on_3510) {
  const std::int64_t most_left = form.along_rows ? repeat / form.width : 1;
  std::vector<std::int64_t> lengths;
  for (std::int64_t length = form.length(); length > most_left; length = lengths.back()) {
    lengths.push_back(folded_length(length));
    if (form.along_rows && !on_3510) {  // DAV_2201 folds a row only once.
      break;
    }
  }
  return lengths;
}

/// The bytes of intermediate results. They go to the scratch, or to src if the call may reuse it.
inline std::int64_t intermediate_bytes(const AxisForm& form, bool on_3510) {
  if (!form.along_rows) {
    return form.rows == 1 ? 0 : folded_length(form.rows) * form.padded_row_bytes();
  }
  const std::int64_t row_bytes = form.columns * form.width;
  if (form.type != ReduceType::SUM && !on_3510) {
    return row_bytes <= block ? 0 : form.rows * (row_bytes < repeat ? block : repeat);
  }
  return row_bytes <= repeat ? 0 : form.rows * folded_length(form.columns) * form.width;
}

/// An estimate: one call for each fold, and one for each pass of the trees.
inline void count_axis_reduction(const Call& call, const AxisForm& form) {
  std::int64_t length = form.length();
  for (const std::int64_t kept : folds_of(form, call.on_3510())) {
    VectorWork work{units((length - kept) * form.results() * form.width, repeat), form.width, 2};
    work.timed_as = "Add";
    call.count_work(work);
    length = kept;
  }
  if (!form.along_rows) {
    return;
  }
  const std::int64_t per_repeat = repeat / form.width;
  if (call.on_3510() || length == form.columns) {
    return count_reduction(call, form.type, Group::of_repeat, form.rows, form.width);
  }
  for (; length > per_repeat; length /= 2) {
    count_reduction(call, form.type, Group::of_pair, form.rows * length / per_repeat, form.width);
  }
  count_reduction(call, form.type, Group::of_block, form.rows, form.width);
  count_reduction(call, form.type, Group::of_block, units(form.rows * block, repeat), form.width);
}

/// Reduces the `form.length()` elements that lie `step` elements apart from `first` on.
template <class T>
Partial<T> reduce_line(const AxisForm& form, const std::vector<std::int64_t>& folds, Bytes first,
                       std::int64_t step) {
  std::vector<Partial<T>> lanes;
  for (std::int64_t i = 0; i < form.length(); ++i) {
    lanes.push_back({first.get<T>(i * step), i, true, first.is_defined<T>(i * step)});
  }
  for (const std::int64_t kept : folds) {
    for (auto i = static_cast<std::size_t>(kept); i < lanes.size(); ++i) {
      lanes[i - kept] = combined(form.type, lanes[i - kept], lanes[i]);
    }
    lanes.resize(kept);
  }
  return as_tree(form.type, lanes, 0, 2 * folded_length(static_cast<std::int64_t>(lanes.size())));
}

template <class T>
void reduce_matrix(Call call, const AxisForm& form, Region dst, Region src, const MathsTail& tail,
                   bool is_padded) {
  call.range("srcShape[0]", form.rows, 1, UINT32_MAX);
  call.range("srcShape[1]", form.columns, 1, UINT32_MAX);
  if (!is_padded && !call.on_3510()) {
    call.fail(Fault::unsupported, "DAV_2201 needs srcInnerPad to be true");
  }
  // DAV_3510 ignores srcInnerPad, and takes the rows to be dense.
  const std::int64_t pitch = call.on_3510() ? form.columns * form.width : form.padded_row_bytes();
  const std::int64_t src_bytes = (form.rows - 1) * pitch + form.columns * form.width;
  const std::int64_t dst_bytes = form.results() * form.width;
  const std::int64_t intermediate = intermediate_bytes(form, call.on_3510());
  const std::int64_t needed = form.reuses_source ? 0 : intermediate;
  MathsTail used = tail;
  used.scratch.bytes = std::min(tail.scratch.bytes, needed);
  used.has_scratch = tail.has_scratch && needed > 0;
  check_maths_buffers(call, {{dst.address, dst_bytes}, {src.address, src_bytes}}, used,
                      not_in_place);
  use_scratch(call, tail.has_scratch ? &used.scratch : nullptr, needed);

  const Bytes source = call.read("src", src, 0, src_bytes);
  const Bytes target = call.write("dst", dst, 0, dst_bytes);
  const std::vector<std::int64_t> folds = folds_of(form, call.on_3510());
  for (std::int64_t i = 0; i < form.results(); ++i) {
    const Partial<T> result =
        form.along_rows ? reduce_line<T>(form, folds, source + i * pitch, 1)
                        : reduce_line<T>(form, folds, source + i * form.width, pitch / form.width);
    target.put(i, result.value, result.is_defined);
  }
  if (form.reuses_source && intermediate > 0) {
    call.allow_in_place();
    call.write("src", src, 0, src_bytes).spoil(src_bytes);
  }
  count_axis_reduction(call, form);
  if (!call.on_3510()) {
    call.state().pipes.barrier(vector_pipe);
    restore_mask();
  }
}

inline namespace BRCTILE_DETAIL_BUILD {

template <const Rule& Row, class T, class Axes>
void reduce_axis(ReduceType type, bool reuses_source, Region dst, Region src, const MathsTail& tail,
                 const std::uint32_t* shape, bool is_padded) {
  constexpr bool along_rows = std::is_same_v<Axes, AscendC::Pattern::Reduce::AR>;
  static_assert(along_rows || std::is_same_v<Axes, AscendC::Pattern::Reduce::RA>,
                "the pattern has to be AR or RA");
  reduce_matrix<T>(start_vector_call<Row, T>(),
                   {type, along_rows, reuses_source, shape[0], shape[1], sizeof(T)}, dst, src, tail,
                   is_padded);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

#define BRCTILE_DETAIL_AXIS_REDUCTION(Name, type)                                                \
  template <class T, class Axes, bool ReusesSource = false>                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                \
            const LocalTensor<std::uint8_t>& scratch, const std::uint32_t* shape,                \
            bool is_padded) {                                                                    \
    model::reduce_axis<model::rules::Name##OfAxis, T, Axes>(                                     \
        ReduceType::type, ReusesSource, dst, src, model::MathsTail(scratch), shape, is_padded);  \
  }                                                                                              \
  template <class T, class Axes, bool ReusesSource = false>                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* shape,    \
            bool is_padded) {                                                                    \
    model::reduce_axis<model::rules::Name##OfAxis, T, Axes>(ReduceType::type, ReusesSource, dst, \
                                                            src, {}, shape, is_padded);          \
  }

BRCTILE_DETAIL_AXIS_REDUCTION(ReduceSum, SUM)
BRCTILE_DETAIL_AXIS_REDUCTION(ReduceMax, MAX)
BRCTILE_DETAIL_AXIS_REDUCTION(ReduceMin, MIN)

BRCTILE_SIM_END_ASCENDC
