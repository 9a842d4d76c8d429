#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../exe_graph/runtime/infer_shape_context.h"
#include "../log/log.h"
#include "util/shape_util.h"

namespace Ops::Base {

/// An unknown extent gives way to any other but 1. An unknown rank stays unknown.
inline bool BroadcastShape(const gert::Shape* first, const gert::Shape* second,
                           gert::Shape* result) {
  if (IsUnknownRank(*first) || IsUnknownRank(*second)) {
    SetUnknownRank(*result);
    return true;
  }
  const bool first_is_longer = first->GetDimNum() >= second->GetDimNum();
  std::vector<std::int64_t> extents = (first_is_longer ? first : second)->dims;
  const std::vector<std::int64_t>& shorter = (first_is_longer ? second : first)->dims;
  auto extent = extents.end() - static_cast<std::ptrdiff_t>(shorter.size());
  for (const std::int64_t other : shorter) {
    if (*extent == 1 || (*extent == ge::UNKNOWN_DIM && other != 1)) {
      *extent = other;
    } else if (other != *extent && other != 1 && other != ge::UNKNOWN_DIM) {
      brctile::sim::detail::log_text(ToString(*first) + " and " + ToString(*second) +
                                     " do not broadcast");
      return false;
    }
    ++extent;
  }
  *result = extents;
  return true;
}

inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  gert::Shape joined;
  for (const gert::Shape* shape : shapes) {
    if (shape == nullptr || !BroadcastShape(&joined, shape, &joined)) {
      return false;
    }
  }
  *result = joined;
  return !shapes.empty();
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, std::size_t inputs) {
  std::vector<const gert::Shape*> shapes;
  for (std::size_t i = 0; i < inputs; ++i) {
    shapes.push_back(context->GetInputShape(i));
  }
  gert::Shape* output = context->GetOutputShape(0);
  return output != nullptr && BroadcastShape(shapes, output) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

}  // namespace Ops::Base
