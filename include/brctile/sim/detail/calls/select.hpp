#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "forms.hpp"

// Compare writes one bit for each lane, low bit first, and Select reads such bits.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

enum class CMPMODE : std::uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : std::uint8_t {
  VSEL_CMPMASK_SPR,
  VSEL_TENSOR_SCALAR_MODE,
  VSEL_TENSOR_TENSOR_MODE
};

/// A source that is a tensor, or one value for every lane.
template <class T>
class Source {
 public:
  Source(const AscendC::LocalTensor<T>& source_tensor)
      : operand_{source_tensor, {}, sizeof(T)}, is_tensor_(true) {}
  template <class Number, class = std::enable_if_t<std::is_constructible_v<T, Number>>>
  Source(Number source_value) : value_(static_cast<T>(source_value)) {}

  [[nodiscard]] bool is_tensor() const { return is_tensor_; }

  void start(Strides strides, std::vector<Operand>& tensors) {
    operand_.strides = strides;
    if (is_tensor_) {
      tensors.push_back(operand_);
    }
  }

  void read(const Call& call, const char* name, const Run& run) {
    lanes_ = is_tensor_ ? call.read(name, operand_.region, run.offset_in(operand_),
                                    run.count * operand_.width)
                        : Bytes{};
  }

  [[nodiscard]] T get(std::int64_t index) const {
    return is_tensor_ ? lanes_.get<T>(index) : value_;
  }
  [[nodiscard]] bool is_defined(std::int64_t index) const {
    return !is_tensor_ || lanes_.is_defined<T>(index);
  }

 private:
  Operand operand_{};
  bool is_tensor_ = false;
  T value_{};
  Bytes lanes_{};
};

/// A parameter that takes a tensor or a scalar, and leaves `T` to the other parameters.
template <class T>
using TensorOrScalar = std::common_type_t<Source<T>>;

/// On DAV_2201 a NaN is not "not equal" to anything.
template <class T>
bool holds(CMPMODE mode, T a, T b, bool on_3510) {
  const bool outcomes[] = {a < b,  b < a,  equal(a, b),
                           a <= b, b <= a, on_3510 ? !equal(a, b) : a < b || b < a};
  return outcomes[static_cast<int>(mode)];
}

template <class T, class Form>
void compare(const Call& call, Region dst, Source<T> left, Source<T> right, CMPMODE mode,
             const Form& form) {
  call.range("cmpMode", static_cast<int>(mode), 0, static_cast<int>(CMPMODE::NE));
  const bool equality_only =
      call.on_3510() ? std::is_same_v<T, double> && !right.is_tensor() : std::is_integral_v<T>;
  if (equality_only && mode != CMPMODE::EQ) {
    call.fail(Fault::unsupported, chip_name(call.state().arch), " compares ",
              type_names[type_index<T>], " with CMPMODE::EQ only");
  }
  Walk walk = form.walk(call, sizeof(T));
  const std::int64_t count = walk.lanes.per_repeat == 0 ? walk.lanes.runs[0].count : 0;
  if (const std::int64_t rest = count % (repeat / std::int64_t{sizeof(T)}); rest != 0) {
    if (!call.state().rules.as_on_device) {
      call.fail(Fault::misaligned, "count is ", count, "; expected a multiple of 256 bytes");
    }
    // DAV_2201 leaves out the lanes of the last repeat.
    walk.lanes.runs[0].count -= call.on_3510() ? 0 : rest;
  }
  std::vector<Operand> tensors;
  left.start(walk.src0, tensors);
  right.start(walk.src1, tensors);
  const std::int64_t bytes = units(walk.lanes.end(), 8);
  const Bytes bits = call.write("dst", dst, 0, bytes);
  bits.spoil(bytes);
  for (const Run& run : walk.lanes.runs) {
    left.read(call, "src0", run);
    right.read(call, "src1", run);
    for (std::int64_t i = 0; i < run.count; ++i) {
      bits.put_bit(walk.lanes.position(run) + i,
                   holds<Computed<T>>(mode, left.get(i), right.get(i), call.on_3510()),
                   left.is_defined(i) && right.is_defined(i));
    }
  }
  count_lanes(call, walk.lanes, sizeof(T), tensors);
}

/// On DAV_2201, Select keeps its mask at a fixed place in the top 8 KiB of UB.
inline constexpr std::int64_t select_reserve_on_2201 = 8192;
inline constexpr std::int64_t select_block_on_2201 = std::int64_t{184} * 1024;

/// On a device, a kernel may allocate that place too. Select then overwrites up to 128 B of it.
inline void use_select_reserve(const Call& call) {
  Core& core = call.state();
  if (!core.rules.as_on_device) {
    call.use_spare_ub(select_reserve_on_2201, core.ub_bytes);
    return;
  }
  require_room_beside_plan(call.name(), select_reserve_on_2201, core.ub_bytes);
  if (const std::int64_t bytes = core.allocated() - select_block_on_2201; bytes > 0) {
    (Bytes{core.ub.data(), core.undefined.data()} + select_block_on_2201)
        .spoil(std::min(bytes, 4 * block));
  }
}

template <class T, class Form>
void select(Call call, Region dst, Region mask, Source<T> if_set, Source<T> if_clear, SELMODE mode,
            const Form& form) {
  call.range("selMode", static_cast<int>(mode), 0, 2);
  const bool with_scalar = !if_set.is_tensor() || !if_clear.is_tensor();
  if (with_scalar != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)) {
    call.fail(Fault::field_range, "selMode is ", static_cast<int>(mode), "; expected ",
              with_scalar ? "1 with a scalar" : "0 or 2 with two tensors");
  }
  if (!if_set.is_tensor() && !call.on_3510()) {
    call.fail(Fault::unsupported, "DAV_2201 does not take a scalar as src0");
  }
  // This mode uses the bits of the first repeat for every repeat.
  const bool one_repeat = mode == SELMODE::VSEL_CMPMASK_SPR;
  const std::int64_t period = one_repeat ? repeat / std::int64_t{sizeof(T)} : INT64_MAX;
  if (!call.on_3510() && !one_repeat) {
    use_select_reserve(call);
  }
  const Walk walk = form.walk(call, sizeof(T));
  const Operand target{dst, walk.dst, sizeof(T)};
  std::vector<Operand> tensors;
  if_set.start(walk.src0, tensors);
  if_clear.start(walk.src1, tensors);
  const std::int64_t mask_bytes = units(std::min(period, walk.lanes.end()), 8);
  const Bytes bits = call.read("selMask", mask, 0, mask_bytes);
  check_operands(call, walk.lanes, target, tensors);
  for (const Run& run : walk.lanes.runs) {
    const std::int64_t gap = mask.address - (dst.address + run.offset_in(target));
    if (gap < run.count * target.width && -gap < mask_bytes) {
      call.fail(Fault::overlap, "selMask overlaps dst");
    }
    if_set.read(call, "src0", run);
    if_clear.read(call, "src1", run);
    const Bytes result = call.write("dst", dst, run.offset_in(target), run.count * target.width);
    for (std::int64_t i = 0; i < run.count; ++i) {
      const std::int64_t at =
          one_repeat ? (walk.lanes.position(run) + i) % period : walk.lanes.position(run) + i;
      const Source<T>& chosen = bits.bit(at) ? if_set : if_clear;
      result.put(i, chosen.get(i), chosen.is_defined(i) && bits.bit_is_defined(at));
    }
  }
  count_lanes(call, walk.lanes, sizeof(T), tensors);
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

using CMPMODE = model::CMPMODE;
using SELMODE = model::SELMODE;

BRCTILE_SIM_END_ASCENDC

BRCTILE_DETAIL_FORMS(Compare, (class T, class U),
                     (const LocalTensor<U>& dst, const LocalTensor<T>& src0,
                      const LocalTensor<T>& src1, CMPMODE mode),
                     BinaryRepeatParams,
                     model::compare<T>(model::start_vector_call<model::rules::Compare, T>(), dst,
                                       src0, src1, mode, form))

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a function's name.
#define BRCTILE_DETAIL_COMPARES(Name)                                                           \
  BRCTILE_DETAIL_FORMS(Name, (class T, class U),                                                \
                       (const LocalTensor<U>& dst, const LocalTensor<T>& src,                   \
                        model::ConvertedScalar<T> value, CMPMODE mode),                         \
                       UnaryRepeatParams,                                                       \
                       model::compare<T>(model::start_vector_call<model::rules::Compares, T>(), \
                                         dst, src, value, mode, form))

BRCTILE_DETAIL_COMPARES(Compares)
BRCTILE_DETAIL_COMPARES(CompareScalar)  // The older spelling.

BRCTILE_DETAIL_FORMS(Select, (class T, class U),
                     (const LocalTensor<T>& dst, const LocalTensor<U>& bits,
                      const model::TensorOrScalar<T>& src0, const model::TensorOrScalar<T>& src1,
                      SELMODE mode),
                     BinaryRepeatParams,
                     model::select<T>(model::start_vector_call<model::rules::Select, T>(), dst,
                                      bits, src0, src1, mode, form))
