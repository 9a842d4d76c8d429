#pragma once

// A stand-in for aclnnAdd. It checks its arguments, and computes nothing.

#include "../acl/acl.h"

using aclnnStatus = std::int32_t;
struct aclScalar {};
struct aclOpExecutor {};
struct aclTensor {
  aclError error;
};

inline aclTensor* aclCreateTensor(const std::int64_t* extents, std::uint64_t rank, aclDataType type,
                                  const std::int64_t* strides, std::int64_t offset,
                                  aclFormat /*format*/, const std::int64_t* /*storage_extents*/,
                                  std::uint64_t /*storage_rank*/, void* memory) {
  std::int64_t reach = offset + 1;
  for (std::uint64_t axis = 0; axis < rank; ++axis) {
    reach += (extents[axis] - 1) * strides[axis];
  }
  return new aclTensor{stand_in::require_memory(memory, reach * (type == ACL_FLOAT ? 4 : 2))};
}
inline aclScalar* aclCreateScalar(void* /*value*/, aclDataType /*type*/) { return new aclScalar; }
inline aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  delete tensor;
  return ACL_SUCCESS;
}
inline aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  delete scalar;
  return ACL_SUCCESS;
}

inline aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* x, const aclTensor* y,
                                            const aclScalar* /*alpha*/, aclTensor* z,
                                            std::uint64_t* bytes, aclOpExecutor** call) {
  *bytes = 512;
  *call = new aclOpExecutor;
  return std::max({x->error, y->error, z->error});
}

/// As in CANN, an executor serves one call.
inline aclnnStatus aclnnAdd(void* workspace, std::uint64_t bytes, aclOpExecutor* call,
                            aclrtStream /*stream*/) {
  delete call;
  return stand_in::require_memory(workspace, bytes);
}
