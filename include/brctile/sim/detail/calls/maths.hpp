#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "forms.hpp"

// The high-level element-wise calls. On DAV_2201 each needs scratch: a tensor that the caller
// passes, or else the UB that is left unallocated. Results are the C library's, so they are more
// exact than a chip's.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The least scratch on DAV_2201, in repeats of 256 B, from the vendor's tiling functions.
struct ScratchRepeats {
  std::int64_t for_half = 0;
  std::int64_t for_float = 0;
  std::int64_t for_integer = 0;
};

/// What the vendor's code for DAV_2201 does with its scratch: it works in the largest pieces that
/// fit. So less scratch than `ScratchRepeats` makes a call slow, but not wrong.
struct ScratchUse {
  std::int64_t per_half = 0;  ///< Bytes for each element of a piece.
  std::int64_t per_word = 0;
  std::int64_t fixed_bytes = 0;
  std::int64_t granule_elems = 32;  ///< A piece is a multiple of this.
};

/// The scratch of one call.
struct ScratchNeed {
  std::int64_t documented_bytes;
  std::int64_t per_elem;
  std::int64_t fixed_bytes;
  std::int64_t granule_elems;

  [[nodiscard]] std::int64_t least_bytes() const {
    return round_up(fixed_bytes + granule_elems * per_elem, block);
  }
};

/// Power keeps a scalar operand as one more tensor. Sin and Cos use the source as one, if they may.
template <class Row, class T, bool ReusesSource>
ScratchNeed scratch_need(bool with_scalar) {
  constexpr ScratchRepeats asked = Row::scratch;
  constexpr ScratchUse used = Row::scratch_use;
  if (sizeof(T) == 2) {
    return {repeat * asked.for_half, used.per_half, used.fixed_bytes, used.granule_elems};
  }
  const std::string_view name = Row::rule.name;
  const bool saves_tensor = ReusesSource && (name == "Sin" || name == "Cos");
  const std::int64_t more_tensors = (with_scalar ? 1 : 0) - (saves_tensor ? 1 : 0);
  const std::int64_t repeats = std::is_integral_v<T> ? asked.for_integer : asked.for_float;
  return {repeat * (repeats + more_tensors), used.per_word + 4 * more_tensors, used.fixed_bytes,
          used.granule_elems};
}

/// Whether dst may be src. The vendor forbids that for some calls whose code does no harm with it.
enum InPlace : std::uint8_t { not_in_place, in_place_on_device, in_place };

/// What follows the operands: a scratch tensor, a count, both or neither.
struct MathsTail {
  MathsTail() = default;
  explicit MathsTail(std::int64_t elems) : count(elems), has_count(true) {}
  explicit MathsTail(Region buffer) : scratch(buffer), has_scratch(true) {}
  MathsTail(Region buffer, std::int64_t elems)
      : scratch(buffer), has_scratch(true), count(elems), has_count(true) {}

  Region scratch{};
  bool has_scratch = false;
  std::int64_t count = 0;
  bool has_count = false;
};

inline bool share_bytes(Region a, Region b) {
  return a.address < b.address + b.bytes && b.address < a.address + a.bytes;
}

/// `operands` are dst and then the source tensors, each cut to the call's elements.
inline void check_maths_buffers(const Call& call, std::initializer_list<Region> operands,
                                const MathsTail& tail, InPlace rule) {
  const bool may_overlap =
      rule == in_place || (rule == in_place_on_device && call.state().rules.as_on_device);
  for (const Region& operand : operands) {
    if (!may_overlap && &operand != operands.begin() && share_bytes(operand, *operands.begin())) {
      call.fail(Fault::overlap, "a source overlaps dst, which this call does not allow");
    }
    if (tail.has_scratch && share_bytes(operand, tail.scratch)) {
      call.fail(Fault::overlap, "sharedTmpBuffer overlaps an operand");
    }
  }
}

inline void use_maths_scratch(Call& call, const MathsTail& tail, const ScratchNeed& need,
                              std::int64_t count) {
  if (call.on_3510() || need.per_elem == 0) {
    return;
  }
  const std::int64_t bytes =
      use_scratch(call, tail.has_scratch ? &tail.scratch : nullptr,
                  call.state().rules.as_on_device ? need.least_bytes() : need.documented_bytes);
  const std::int64_t granules = (bytes - need.fixed_bytes) / (need.granule_elems * need.per_elem);
  call.work_in_pieces(units(count, granules * need.granule_elems));
}

/// Both chips round to a whole float by a call that turns -0 into +0.
inline float whole_float(float rounded) { return rounded + 0.0F; }

inline namespace BRCTILE_DETAIL_BUILD {

template <class Row, bool ReusesSource, class T, class Function, class... Tensors>
void run_maths(const LocalTensor<T>& dst, const MathsTail& tail, bool with_scalar,
               Function function, const Tensors&... sources) {
  Call call = start_vector_call<Row::rule, T>();
  if constexpr (on_some_chip<T>(Row::rule.support)) {
    const std::int64_t count = tail.has_count ? tail.count : std::min({sources.GetSize()...});
    const auto used = [count](Region region) {
      return Region{region.address, std::min(region.bytes, count * std::int64_t{sizeof(T)})};
    };
    check_maths_buffers(call, {used(dst), used(sources)...}, tail, Row::overlap);
    use_maths_scratch(call, tail, scratch_need<Row, T, ReusesSource>(with_scalar), count);
    map_lanes<T, typename Tensors::PrimType...>(call, by_count(call, count), {dst}, function,
                                                {sources}...);
  }
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists.

#define BRCTILE_DETAIL_MATHS_ROW(Name, on_2201, on_3510, repeats, use, may_be_in_place,       \
                                 parameters, ...)                                             \
  BRCTILE_DETAIL_ROW(Name##Function, #Name, plain, on_2201, on_3510, parameters, __VA_ARGS__) \
  BRCTILE_BEGIN_NAMESPACE                                                                     \
  namespace sim::detail::rows {                                                               \
  struct Name##Row : Name##Function {                                                         \
    static constexpr ScratchRepeats scratch{BRCTILE_DETAIL_EXPAND repeats};                   \
    static constexpr ScratchUse scratch_use{BRCTILE_DETAIL_EXPAND use};                       \
    static constexpr InPlace overlap = may_be_in_place;                                       \
  };                                                                                          \
  }                                                                                           \
  BRCTILE_END_NAMESPACE

/// One overload of a call. What follows `operands` are the last arguments of `run_maths`.
#define BRCTILE_DETAIL_MATHS_CALL(Name, operands, ...)                                        \
  BRCTILE_SIM_BEGIN_ASCENDC                                                                   \
  template <class T, bool ReusesSource = false, class... Tail>                                \
  void Name(const LocalTensor<T>& dst, BRCTILE_DETAIL_EXPAND operands, const Tail&... tail) { \
    model::run_maths<model::rows::Name##Row, ReusesSource>(dst, model::MathsTail(tail...),    \
                                                           __VA_ARGS__);                      \
  }                                                                                           \
  BRCTILE_SIM_END_ASCENDC

#define BRCTILE_DETAIL_MATHS_1(Name, repeats, use, may_be_in_place, ...)               \
  BRCTILE_DETAIL_MATHS_ROW(Name, floats, floats, repeats, use, may_be_in_place, (A a), \
                           __VA_ARGS__)                                                \
  BRCTILE_DETAIL_MATHS_CALL(Name, (const LocalTensor<T>& src), false,                  \
                            model::RowFunction<model::rows::Name##Row, T>(), src)

#define BRCTILE_DETAIL_MATHS_2(Name, on_2201, on_3510, repeats, use, ...)                          \
  BRCTILE_DETAIL_MATHS_ROW(Name, on_2201, on_3510, repeats, use, not_in_place, (A a, B b),         \
                           __VA_ARGS__)                                                            \
  BRCTILE_DETAIL_MATHS_CALL(Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), false, \
                            model::RowFunction<model::rows::Name##Row, T>(), src0, src1)

// NOLINTEND(bugprone-macro-parentheses)

// The name, the `ScratchRepeats`, the `ScratchUse`, whether dst may be src, and the function.
BRCTILE_DETAIL_MATHS_1(Floor, (2, 0), (4, 0), in_place_on_device, whole_float(std::floor(a)))
BRCTILE_DETAIL_MATHS_1(Ceil, (2, 1), (4, 4), in_place_on_device, whole_float(std::ceil(a)))
BRCTILE_DETAIL_MATHS_1(Trunc, (2, 1), (4, 4), in_place, whole_float(std::trunc(a)))
BRCTILE_DETAIL_MATHS_1(Round, (1, 0), (4, 0), in_place, whole_float(std::nearbyint(a)))
BRCTILE_DETAIL_MATHS_1(Frac, (4, 0), (8, 0), not_in_place, a - std::trunc(a))
BRCTILE_DETAIL_MATHS_1(Sign, (3, 3), (6, 12), not_in_place, (a > 0) - (a < 0))
BRCTILE_DETAIL_MATHS_1(Log, (0, 0), (0, 0), in_place_on_device, std::log(a))
BRCTILE_DETAIL_MATHS_1(Tanh, (4, 1), (8, 4), not_in_place, std::tanh(a))
BRCTILE_DETAIL_MATHS_1(Sigmoid, (1, 1), (2, 4, 0, 8), not_in_place, 1 / (1 + std::exp(-a)))
BRCTILE_DETAIL_MATHS_1(Erf, (8, 3), (16, 12), not_in_place, std::erf(a))
BRCTILE_DETAIL_MATHS_1(Erfc, (16, 7), (24, 20), not_in_place, std::erfc(a))
BRCTILE_DETAIL_MATHS_1(Sin, (8, 3), (16, 12), not_in_place, std::sin(a))
BRCTILE_DETAIL_MATHS_1(Cos, (8, 3), (16, 12), not_in_place, std::cos(a))
BRCTILE_DETAIL_MATHS_1(Tan, (10, 4), (20, 16), not_in_place, std::tan(a))
BRCTILE_DETAIL_MATHS_1(Asin, (6, 2), (12, 16), not_in_place, std::asin(a))
BRCTILE_DETAIL_MATHS_1(Acos, (6, 2), (12, 16), not_in_place, std::acos(a))
BRCTILE_DETAIL_MATHS_1(Atan, (12, 5), (24, 20), not_in_place, std::atan(a))
BRCTILE_DETAIL_MATHS_1(Sinh, (4, 1), (8, 4), not_in_place, std::sinh(a))
BRCTILE_DETAIL_MATHS_1(Cosh, (6, 2), (12, 8), not_in_place, std::cosh(a))
BRCTILE_DETAIL_MATHS_1(Asinh, (3, 3), (12, 12), not_in_place, std::asinh(a))
BRCTILE_DETAIL_MATHS_1(Acosh, (2, 1), (8, 4), not_in_place, std::acosh(a))
BRCTILE_DETAIL_MATHS_1(Atanh, (4, 1), (8, 4), not_in_place, std::atanh(a))

// The name, the types on DAV_2201 and on DAV_3510, the same two lists, and the function.
BRCTILE_DETAIL_MATHS_2(Fmod, floats, floats, (8, 1), (16, 4), std::fmod(a, b))
BRCTILE_DETAIL_MATHS_2(Xor, short_integers, short_integers, (1), (2), a ^ b)
BRCTILE_DETAIL_MATHS_2(Power, floats | set_of<std::int32_t>, vector_types | byte_integers,
                       (14, 4, 6), (28, 16, 256), power(a, b))

BRCTILE_DETAIL_MATHS_CALL(
    Power, (const LocalTensor<T>& base, const T& exponent), true,
    [&](auto x) { return model::RowFunction<model::rows::PowerRow, T>()(x, exponent); }, base)
BRCTILE_DETAIL_MATHS_CALL(
    Power, (const T& base, const LocalTensor<T>& exponent), true,
    [&](auto x) { return model::RowFunction<model::rows::PowerRow, T>()(base, x); }, exponent)
