#pragma once

#include <functional>
#include <string>

// The part of torch_npu's header that brctile uses.

namespace at_npu::native {

struct OpCommand {
  static void RunOpApi(const std::string& op_name, std::function<int()> func, bool sync = false);
};

}  // namespace at_npu::native
