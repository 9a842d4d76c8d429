#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../../../version.hpp"
#include "at_start.hpp"

// The kernels that brctile_add_operator has built into this program.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// One operator's kernel file, compiled for one architecture and one combination of types.
struct KernelBuild {
  std::string type;
  int arch;
  std::vector<int> tensor_types;  ///< CANN's codes, for the inputs and then the outputs.
  /// Takes the tensors, the workspace and the tiling data. False if no entry has this key.
  bool (*launch)(std::uint64_t key, std::uint8_t* const* addresses);
};

/// Exported, because each build lies in a shared library of its own.
[[gnu::visibility("default")]] inline std::vector<KernelBuild>& kernel_builds() {
  static std::vector<KernelBuild> builds;
  return builds;
}

inline bool add_kernel_build(const KernelBuild& build) {
  kernel_builds().push_back(build);
  return true;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
