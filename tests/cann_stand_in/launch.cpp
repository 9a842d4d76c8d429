#include "launch.hpp"

#include "acl/acl.h"
#include "device.hpp"

namespace stand_in {

// ACL does not say which memory is an output, so a kernel may write any, and may leave any alone.
void launch(std::int64_t cores, void* stream, const std::function<void()>& kernel) {
  brctile::sim::Device device(static_cast<brctile::Arch>(chip.arch),
                              static_cast<std::int64_t>(chip.ub_bytes));
  for (auto& allocation : allocations) {
    device.partial_output(allocation.second.data(),
                          static_cast<std::int64_t>(allocation.second.size()));
  }
  std::string& fault = static_cast<Stream*>(stream)->fault;
  fault = fault.empty() ? device.launch(cores, kernel).message : fault;
}

}  // namespace stand_in
