#pragma once

#include <cstdint>
#include <cstdlib>

// A test double with the signatures, and the traps, of CANN's platform class.

enum class NpuArch : std::uint32_t { DAV_2002 = 2002, DAV_2201 = 2201, DAV_3510 = 3510 };

namespace fe {
struct PlatFormInfos {
  NpuArch arch = NpuArch::DAV_2201;
  std::uint32_t cores = 48;
  std::uint64_t ub_bytes = 196352;
};
}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L1 = 3, UB = 5 };
enum class SocVersion { ASCEND910B = 1, ASCEND310P = 2, ASCEND950 = 4 };

/// As in CANN 8.5.0, which has no GetCurNpuArch.
class OldPlatform {
 public:
  explicit OldPlatform(fe::PlatFormInfos* info) : info_(info) {}

  [[nodiscard]] std::uint32_t GetCoreNumAiv() const { return facts().cores; }
  void GetCoreMemSize(const CoreMemType& memory, std::uint64_t& size) const {
    size = memory == CoreMemType::UB ? facts().ub_bytes : size;
  }
  [[nodiscard]] SocVersion GetSocVersion() const {
    return facts().arch == NpuArch::DAV_2201   ? SocVersion::ASCEND910B
           : facts().arch == NpuArch::DAV_3510 ? SocVersion::ASCEND950
                                               : SocVersion::ASCEND310P;
  }

 protected:
  [[nodiscard]] const fe::PlatFormInfos& facts() const {
    if (info_ == nullptr) {
      std::abort();
    }
    return *info_;
  }

 private:
  fe::PlatFormInfos* info_;
};

class PlatformAscendC : public OldPlatform {
 public:
  using OldPlatform::OldPlatform;
  [[nodiscard]] NpuArch GetCurNpuArch() const { return facts().arch; }
};

}  // namespace platform_ascendc
