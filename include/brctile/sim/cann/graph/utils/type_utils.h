#pragma once

#include <cstdint>
#include <string>

#include "../types.h"

namespace ge {

struct TypeUtils {
  /// Leaves `length` alone if the type has no size.
  static bool GetDataTypeLength(DataType type, std::uint32_t& length) {
    const int size = GetSizeByDataType(type);
    if (size > 0) {
      length = static_cast<std::uint32_t>(size);
    }
    return size > 0;
  }

  static std::string DataTypeToSerialString(DataType type) {
    const std::string enumerator = brctile::sim::detail::cann_type(type).enumerator;
    return enumerator == "DT_BF16" ? "DT_BFLOAT16" : enumerator;
  }

  static std::string FormatToSerialString(Format format) {
    constexpr const char* plain_formats[] = {"NCHW", "NHWC", "ND"};
    return format >= 0 && format < 3 ? plain_formats[format] : std::to_string(format);
  }
};

}  // namespace ge
