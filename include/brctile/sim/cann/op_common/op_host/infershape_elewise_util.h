#pragma once

#include "infershape_broadcast_util.h"

namespace Ops::Base {

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 1);
}

}  // namespace Ops::Base
