#pragma once

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "aclnnop/aclnn_add.h"
#include "formulas.hpp"
#include "host_tensor.hpp"
#include "runtime.hpp"

namespace on_device {

inline constexpr int warm_up_launches = 3;
inline constexpr int timed_launches = 20;

/// The mean microseconds of launches that follow each other on one stream, or "-" if the runtime
/// has no clock.
inline std::string time_of(const std::function<void(int number)>& launch, void* stream) {
  const Handle start = new_event();
  const Handle end = new_event();
  for (int number = 0; number < warm_up_launches + timed_launches; ++number) {
    if (number == warm_up_launches) {
      require(aclrtRecordEvent(start.get(), stream), "aclrtRecordEvent");
    }
    launch(number);
  }
  require(aclrtRecordEvent(end.get(), stream), "aclrtRecordEvent");
  require(aclrtSynchronizeStream(stream), "aclrtSynchronizeStream");
  float milliseconds = 0;
  char text[32] = "-";
  if (aclrtEventElapsedTime(&milliseconds, start.get(), end.get()) == ACL_SUCCESS) {
    std::snprintf(text, sizeof text, "%.1f", milliseconds * 1000 / timed_launches);
  }
  return text;
}

using AclTensor = std::unique_ptr<aclTensor, aclnnStatus (*)(const aclTensor*)>;

inline AclTensor half_tensor(const HostTensor& tensor, void* memory) {
  const std::int64_t* extents = tensor.shape.begin();
  return {aclCreateTensor(extents, tensor.shape.size(), ACL_FLOAT16, tensor.strides.begin(), 0,
                          ACL_FORMAT_ND, extents, tensor.shape.size(), memory),
          aclDestroyTensor};
}

/// Each call is prepared before the clock starts, as our plan is.
inline std::string time_of_aclnn_add(const std::vector<HostTensor>& inputs,
                                     const HostTensor& output, const Tensors& memory,
                                     void* stream) {
  const AclTensor x = half_tensor(inputs[0], memory.inputs[0]);
  const AclTensor y = half_tensor(inputs[1], memory.inputs[1]);
  const AclTensor z = half_tensor(output, memory.outputs[0]);
  float one = 1;
  const std::unique_ptr<aclScalar, aclnnStatus (*)(const aclScalar*)> alpha(
      aclCreateScalar(&one, ACL_FLOAT), aclDestroyScalar);
  std::vector<aclOpExecutor*> calls(warm_up_launches + timed_launches);
  std::uint64_t bytes = 0;
  for (aclOpExecutor*& call : calls) {
    require(aclnnAddGetWorkspaceSize(x.get(), y.get(), alpha.get(), z.get(), &bytes, &call),
            "aclnnAddGetWorkspaceSize");
  }
  const Handle workspace = allocate(std::max<std::uint64_t>(bytes, 1));
  return time_of(
      [&](int number) {
        require(aclnnAdd(workspace.get(), bytes, calls[number], stream), "aclnnAdd");
      },
      stream);
}

}  // namespace on_device
