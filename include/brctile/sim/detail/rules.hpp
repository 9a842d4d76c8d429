#pragma once

#include <cstdint>

#include "machine/support.hpp"

// The element types of the calls that move data, and of Cast. A call that computes has its types
// beside its function, in calls/arithmetic.hpp or calls/maths.hpp. The planner has a table of its
// own; the simulator checks the planner, so the two share nothing.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

struct Rule {
  const char* name;
  Support support;
};

inline constexpr TypeSet floats = set_of<Half, float>;
inline constexpr TypeSet brain = set_of<BFloat16>;
inline constexpr TypeSet byte_integers = set_of<std::int8_t, std::uint8_t>;
inline constexpr TypeSet short_integers = set_of<std::int16_t, std::uint16_t>;
inline constexpr TypeSet word_integers = set_of<std::int32_t, std::uint32_t>;
inline constexpr TypeSet long_integers = set_of<std::int64_t, std::uint64_t>;
inline constexpr TypeSet signed_integers =
    set_of<std::int8_t, std::int16_t, std::int32_t, std::int64_t>;
inline constexpr TypeSet integers = byte_integers | short_integers | word_integers | long_integers;
inline constexpr TypeSet numbers = floats | brain | integers;
/// What DAV_2201 can add and multiply.
inline constexpr TypeSet arithmetic_types = floats | set_of<std::int16_t, std::int32_t>;
/// What most scalar forms take on DAV_3510.
inline constexpr TypeSet scalar_types = arithmetic_types | brain | long_integers;
/// The types of 2 and 4 bytes.
inline constexpr TypeSet vector_types = floats | brain | short_integers | word_integers;
inline constexpr TypeSet dma_types = numbers | set_of<double>;
inline constexpr TypeSet byte_floats = set_of<E4m3, E5m2, Hifloat8>;
inline constexpr TypeSet any_type = dma_types | byte_floats | set_of<bool>;

namespace rules {

inline constexpr Rule Brcb{"Brcb", {vector_types, numbers}};
inline constexpr Rule Broadcast{"Broadcast",
                                {floats | byte_integers, vector_types | byte_integers}};
inline constexpr Rule Compare{"Compare", {floats | set_of<std::int32_t>, dma_types}};
inline constexpr Rule Compares{"Compares", Compare.support};
inline constexpr Rule Copy{"Copy", {vector_types, vector_types}};
inline constexpr Rule CopyByCount{"Copy", {0, numbers}};
inline constexpr Rule CreateVecIndex{"CreateVecIndex",
                                     {arithmetic_types, floats | signed_integers}};
inline constexpr Rule DataCopyPad{"DataCopyPad", {dma_types, any_type}};
inline constexpr Rule Duplicate{"Duplicate", {vector_types, numbers | set_of<bool>}};
inline constexpr Rule DynamicBroadcast{"Broadcast (dynamic)", {0, any_type}};
inline constexpr Rule Gather{"Gather", {vector_types, vector_types | byte_integers}};
inline constexpr Rule GatherMask{"GatherMask", Gather.support};
inline constexpr Rule NdDma{"DataCopy (NDDMA)", {0, any_type}};
inline constexpr Rule Select{"Select", {floats, numbers}};
inline constexpr Rule TransDataTo5HD{
    "TransDataTo5HD", {(vector_types & ~brain) | byte_integers, vector_types | byte_integers}};
inline constexpr Rule Truncate{"Truncate", {0, floats | brain}};

inline constexpr Rule ReduceRepeat{"ReduceRepeat",
                                   {floats, floats | short_integers | word_integers}};
inline constexpr Rule WholeReduceSum{"WholeReduceSum", ReduceRepeat.support};
inline constexpr Rule WholeReduceMax{"WholeReduceMax", ReduceRepeat.support};
inline constexpr Rule WholeReduceMin{"WholeReduceMin", ReduceRepeat.support};
inline constexpr Rule RepeatReduceSum{"RepeatReduceSum", ReduceRepeat.support};
inline constexpr Rule ReduceDataBlock{"ReduceDataBlock", {floats, floats}};
inline constexpr Rule BlockReduceSum{"BlockReduceSum", ReduceDataBlock.support};
inline constexpr Rule BlockReduceMax{"BlockReduceMax", ReduceDataBlock.support};
inline constexpr Rule BlockReduceMin{"BlockReduceMin", ReduceDataBlock.support};
inline constexpr Rule ReducePairElem{"ReducePairElem", {floats, floats}};
inline constexpr Rule PairReduceSum{"PairReduceSum", ReducePairElem.support};
inline constexpr Rule ReduceSum{"ReduceSum", {floats, floats | word_integers | long_integers}};
inline constexpr Rule ReduceMax{"ReduceMax", {floats, floats | (integers & ~byte_integers)}};
inline constexpr Rule ReduceMin{"ReduceMin", ReduceMax.support};
inline constexpr Rule ReduceSumOfAxis{
    "ReduceSum", {set_of<float>, set_of<float> | word_integers | long_integers}};
inline constexpr Rule ReduceMaxOfAxis{"ReduceMax", {floats, numbers}};
inline constexpr Rule ReduceMinOfAxis{"ReduceMin", ReduceMaxOfAxis.support};

}  // namespace rules

/// Sets of rounding modes, with a bit for each in the order of `RoundMode`.
inline constexpr unsigned mode_none = 1;
inline constexpr unsigned mode_rint = 2;
inline constexpr unsigned mode_round = 0x10;
inline constexpr unsigned rounding_modes = 0x3E;
inline constexpr unsigned mode_trunc = 0x20;
inline constexpr unsigned mode_odd = 0x40;

/// Casts from any type in `from` to any type in `to`, and their modes on each architecture.
struct CastRule {
  TypeSet from;
  TypeSet to;
  unsigned on_2201;
  unsigned on_3510;
};

inline constexpr CastRule cast_rules[] = {
    {byte_integers, set_of<Half>, mode_none, mode_none},
    {set_of<std::int8_t>, set_of<std::int16_t, std::int32_t>, 0, mode_none},
    {set_of<std::uint8_t>, set_of<std::uint16_t, std::uint32_t>, 0, mode_none},
    {set_of<std::int16_t>, set_of<Half>, rounding_modes | mode_none, rounding_modes},
    {set_of<std::int16_t, Half, BFloat16>, set_of<float>, mode_none, mode_none},
    {set_of<std::int16_t>, set_of<std::uint8_t, std::int32_t, std::uint32_t>, 0, mode_none},
    {set_of<std::uint16_t>, set_of<std::uint8_t, std::uint32_t>, 0, mode_none},
    {set_of<Half>, byte_integers, rounding_modes | mode_none, rounding_modes},
    {set_of<Half>, set_of<std::int16_t, std::int32_t>, rounding_modes, rounding_modes},
    {set_of<Half>, brain, 0, rounding_modes},
    {brain, set_of<std::int32_t>, rounding_modes, rounding_modes},
    {brain, set_of<Half>, 0, rounding_modes},
    {set_of<std::int32_t>, set_of<std::int16_t, std::int64_t>, mode_none, mode_none},
    {set_of<std::int32_t>, set_of<float>, rounding_modes | mode_none, rounding_modes},
    {set_of<std::int32_t>, set_of<std::uint8_t, std::uint16_t>, 0, mode_none},
    {set_of<std::uint32_t>, set_of<std::uint8_t, std::int16_t, std::uint16_t>, 0, mode_none},
    {set_of<float>, set_of<Half>, rounding_modes | mode_none | mode_odd,
     rounding_modes | mode_none | mode_odd},
    {set_of<float>, set_of<BFloat16, std::int16_t, std::int32_t, std::int64_t, float>,
     rounding_modes, rounding_modes},
    {set_of<std::int64_t>, set_of<std::int32_t>, mode_none, mode_none},
    {set_of<std::int64_t>, set_of<float>, rounding_modes, rounding_modes},
    {set_of<std::int64_t>, set_of<double>, 0, rounding_modes},
    {set_of<double>, set_of<BFloat16, float>, 0, rounding_modes},
    {set_of<double>, set_of<std::int32_t, std::int64_t>, 0, mode_trunc},
    {byte_floats, set_of<float>, 0, mode_none},
    {set_of<Hifloat8>, set_of<Half>, 0, mode_none},
    {set_of<float>, set_of<E4m3, E5m2>, 0, mode_rint},
    {floats, set_of<Hifloat8>, 0, mode_round},
};

/// The pairs for which a register-level Cast takes a `satMode`.
constexpr bool may_saturate(TypeSet from, TypeSet to) {
  constexpr TypeSet pairs[][2] = {{set_of<float>, set_of<Half> | brain | integers | byte_floats},
                                  {set_of<Half>, byte_integers | short_integers | byte_floats},
                                  {brain, set_of<Half, std::int32_t>},
                                  {short_integers | word_integers, byte_integers},
                                  {word_integers, short_integers},
                                  {long_integers, word_integers}};
  bool found = false;
  for (const auto& pair : pairs) {
    found = found || ((pair[0] & from) != 0 && (pair[1] & to) != 0);
  }
  return found;
}

constexpr unsigned cast_modes(TypeSet from, TypeSet to, Arch arch) {
  for (const CastRule& rule : cast_rules) {
    if ((rule.from & from) != 0 && (rule.to & to) != 0) {
      return follows_3510(arch) ? rule.on_3510 : rule.on_2201;
    }
  }
  return 0;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
