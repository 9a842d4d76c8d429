#pragma once

#include <ATen/core/Tensor.h>

#include "acl/acl.h"

// The part of torch_npu's header that brctile uses.

namespace at_npu::native {
std::int64_t get_npu_format(const at::Tensor& self);
}
