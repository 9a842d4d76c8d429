#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "masks.hpp"

// The count forms of the calls that compute lane by lane.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// A source may be the destination itself; any other overlap is refused.
template <class T, class U>
Bytes read_lanes(const Call& call, const char* argument, const AscendC::LocalTensor<T>& dst,
                 const AscendC::LocalTensor<U>& src, std::int64_t count) {
  const std::int64_t to = Region(dst).address;
  const std::int64_t from = Region(src).address;
  const std::int64_t bytes = count * std::int64_t{sizeof(U)};
  const bool apart = to + count * std::int64_t{sizeof(T)} <= from || from + bytes <= to;
  if (!apart && (to != from || sizeof(T) != sizeof(U)) && (to | from) % block == 0) {
    call.fail(Fault::overlap, argument, " overlaps dst without being the same elements");
  }
  return call.read(argument, src, 0, bytes);
}

/// dst[i] = function(left[i], right[i]). A lane is undefined if either source lane is.
template <class T, class U, class Function>
void map_lanes(Call& call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& left,
               const AscendC::LocalTensor<U>& right, std::int64_t count, Function function) {
  call.size("count", count, below_power_of_two(31));
  call.allow_in_place();
  const Bytes a = read_lanes(call, "src0", dst, left, count);
  const Bytes b = read_lanes(call, "src1", dst, right, count);
  const Bytes target = call.write("dst", dst, 0, count * std::int64_t{sizeof(T)});
  for (std::int64_t i = 0; i < count; ++i) {
    target.put_data<T>(i, function(a.get<U>(i), b.get<U>(i)));
  }
  const std::int64_t source_bytes = count * std::int64_t{sizeof(U)};
  if (a.first_undefined(source_bytes) < 0 && b.first_undefined(source_bytes) < 0) {
    std::fill_n(target.undefined, count * std::int64_t{sizeof(T)}, 0);
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      target.put(i, target.get<T>(i), a.is_defined<U>(i) && b.is_defined<U>(i));
    }
  }
  restore_mask();
  call.count_cycles(units(count * std::int64_t{std::max(sizeof(T), sizeof(U))}, repeat));
}

template <class T, class U, class Function>
void map_lanes(Call& call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
               std::int64_t count, Function function) {
  map_lanes(call, dst, src, src, count, [&](U value, U /*again*/) { return function(value); });
}

/// Integers wrap, and 16-bit floats compute as float.
template <class Operation, class T>
T calculate(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(
        Operation()(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right)));
  } else {
    return static_cast<T>(Operation()(static_cast<float>(left), static_cast<float>(right)));
  }
}

template <class Operation, class T>
void binary(const char* name, TypeSet of_3510, const AscendC::LocalTensor<T>& dst,
            const AscendC::LocalTensor<T>& left, const AscendC::LocalTensor<T>& right,
            std::int64_t count) {
  Call call(name, vector_pipe);
  call.types<T>(arithmetic_types, of_3510);
  map_lanes(call, dst, left, right, count, [](T a, T b) { return calculate<Operation>(a, b); });
}

inline constexpr TypeSet scalar_form_types = arithmetic_types | set_of<BFloat16> | long_integers;

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         std::int64_t count) {
  model::binary<std::plus<>>("Add", model::all_integer_widths, dst, src0, src1, count);
}

template <class T>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         std::int64_t count) {
  model::binary<std::minus<>>("Sub", model::all_integer_widths, dst, src0, src1, count);
}

template <class T>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         std::int64_t count) {
  model::binary<std::multiplies<>>("Mul", model::vector_types | model::long_integers, dst, src0,
                                   src1, count);
}

template <class T>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& value,
          std::int64_t count) {
  model::Call call("Adds", model::vector_pipe);
  call.types<T>(model::arithmetic_types, model::scalar_form_types | model::byte_integers);
  model::map_lanes(call, dst, src, count,
                   [value](T lane) { return model::calculate<std::plus<>>(lane, value); });
}

template <class T>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& value,
          std::int64_t count) {
  model::Call call("Muls", model::vector_pipe);
  call.types<T>(model::arithmetic_types, model::scalar_form_types);
  model::map_lanes(call, dst, src, count,
                   [value](T lane) { return model::calculate<std::multiplies<>>(lane, value); });
}

template <class T>
void Subs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& value,
          std::int64_t count) {
  model::Call call("Subs", model::vector_pipe);
  call.types<T>(0, model::scalar_form_types);
  model::map_lanes(call, dst, src, count,
                   [value](T lane) { return model::calculate<std::minus<>>(lane, value); });
}

template <class T>
void Subs(const LocalTensor<T>& dst, const T& value, const LocalTensor<T>& src,
          std::int64_t count) {
  model::Call call("Subs", model::vector_pipe);
  call.types<T>(0, model::scalar_form_types);
  model::map_lanes(call, dst, src, count,
                   [value](T lane) { return model::calculate<std::minus<>>(value, lane); });
}

/// Exact here; the device's is an approximation.
template <class T>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int64_t count) {
  model::Call call("Rsqrt", model::vector_pipe);
  call.types<T>(model::floats, model::floats);
  model::map_lanes(call, dst, src, count,
                   [](T lane) { return static_cast<T>(1 / std::sqrt(static_cast<float>(lane))); });
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& value, std::int64_t count) {
  constexpr std::int64_t width = sizeof(T);
  const model::Call call("Duplicate", model::vector_pipe);
  call.types<T>(model::vector_types, model::all_integer_widths | model::set_of<bool>);
  call.size("count", count, model::below_power_of_two(31));
  const model::Bytes target = call.write("dst", dst, 0, count * width);
  if (count > 0) {
    target.put(0, value, true);
    target.repeat_start(width, count * width);
  }
  model::restore_mask();
  call.count_cycles(model::units(count * width, model::repeat));
}

/// DAV_2201 writes the first block from the scalar pipe, without waiting for the vector pipe.
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& first, std::int64_t count) {
  constexpr std::int64_t width = sizeof(T);
  if (model::core().arch == ::brctile::Arch::dav_2201) {
    for (std::uint32_t i = 0; i < std::min(count, model::block / width); ++i) {
      dst.SetValue(i, first);
    }
    model::core().pipes.order(model::scalar_pipe, model::vector_pipe);
  }
  const model::Call call("CreateVecIndex", model::vector_pipe);
  call.types<T>(model::arithmetic_types,
                model::arithmetic_types | model::set_of<std::int8_t, std::int64_t>);
  call.size("count", count, model::below_power_of_two(31));
  const model::Bytes target = call.write("dst", dst, 0, count * width);
  for (std::int64_t i = 0; i < count; ++i) {
    target.put(i, model::calculate<std::plus<>>(first, static_cast<T>(i)), true);
  }
  model::restore_mask();
  call.count_cycles(model::units(count * width, model::repeat));
}

BRCTILE_SIM_END_ASCENDC
