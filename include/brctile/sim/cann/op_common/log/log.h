#pragma once

// Host files rely on the standard headers that the vendor's headers bring along.
#include <cinttypes>
#include <sstream>
#include <string>

#include "../../../detail/host/log.hpp"
#include "../../exe_graph/runtime/shape.h"
#include "../../graph/utils/type_utils.h"

// Errors are kept for the message of a check. The other levels are dropped, and as in CANN with
// its default level, their arguments are not evaluated.

namespace Ops::Base {

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}

inline std::string ToString(ge::Format format) {
  return ge::TypeUtils::FormatToSerialString(format);
}

inline std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (const std::int64_t extent : shape.dims) {
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  }
  return "[" + text + "]";
}

}  // namespace Ops::Base

#undef OP_LOGD
#undef OP_LOGE
#undef OP_CHECK_IF
#define OP_LOGD(...) (true ? static_cast<void>(0) : ::brctile::sim::detail::ignore(__VA_ARGS__))
#define OP_LOGI OP_LOGD
#define OP_LOGW OP_LOGD
#define OP_LOGE(origin, ...) \
  (::brctile::sim::detail::ignore(origin), ::brctile::sim::detail::log_error(__VA_ARGS__))
#define OP_LOGE_WITHOUT_REPORT OP_LOGE

#define BRCTILE_DETAIL_INVALID(what, joint, origin, parameter, given, expected) \
  (::brctile::sim::detail::ignore(origin),                                      \
   ::brctile::sim::detail::log_invalid(what, parameter, given, joint, expected))
#define OP_LOGE_FOR_INVALID_SHAPE(...) BRCTILE_DETAIL_INVALID("shape", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) BRCTILE_DETAIL_INVALID("rank", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) BRCTILE_DETAIL_INVALID("size", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) BRCTILE_DETAIL_INVALID("format", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) BRCTILE_DETAIL_INVALID("type", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) BRCTILE_DETAIL_INVALID("value", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) \
  BRCTILE_DETAIL_INVALID("length", ", and not ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("shape", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("shapes", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("rank", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("ranks", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("size", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("sizes", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("format", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("formats", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) BRCTILE_DETAIL_INVALID("type", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("types", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("value", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) \
  BRCTILE_DETAIL_INVALID("values", ": ", __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): two of the arguments are statements.
#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

#ifndef likely
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#endif
