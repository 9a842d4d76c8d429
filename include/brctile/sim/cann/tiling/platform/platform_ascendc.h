#pragma once

#include <cstdint>
#include <cstdlib>

// A test double with the signatures, and the traps, of CANN's platform class.

enum class NpuArch : std::uint32_t {
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3510 = 3510,
  DAV_5102 = 5102
};

namespace fe {
struct PlatFormInfos {
  NpuArch arch = NpuArch::DAV_2201;
  std::uint32_t cores = 48;
  std::uint64_t ub_bytes = 196352;
  std::uint64_t l2_bytes = 0;
};
}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A = 0, L0_B = 1, L0_C = 2, L1 = 3, L2 = 4, UB = 5 };
enum class SocVersion {
  ASCEND910 = 0,
  ASCEND910B = 1,
  ASCEND310P = 2,
  ASCEND310B = 3,
  ASCEND950 = 4,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55 = 5,
  ASCEND910_93 = 12,
  RESERVED_VERSION = 99999
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* info) : info_(info) {}

  [[nodiscard]] NpuArch GetCurNpuArch() const { return facts().arch; }
  [[nodiscard]] std::uint32_t GetCoreNumAiv() const { return facts().cores; }
  [[nodiscard]] std::uint32_t GetCoreNumAic() const { return facts().cores / 2; }
  [[nodiscard]] std::uint32_t GetCoreNum() const { return facts().cores; }
  [[nodiscard]] std::uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
  [[nodiscard]] std::uint32_t GetVecRegLen() const { return 256; }

  void GetCoreMemSize(const CoreMemType& memory, std::uint64_t& size) const {
    if (memory == CoreMemType::UB) {
      size = facts().ub_bytes;
    } else if (memory == CoreMemType::L2) {
      size = facts().l2_bytes;
    }
  }

  [[nodiscard]] SocVersion GetSocVersion() const {
    return facts().arch == NpuArch::DAV_2201   ? SocVersion::ASCEND910B
           : facts().arch == NpuArch::DAV_3510 ? SocVersion::ASCEND950
                                               : SocVersion::ASCEND310P;
  }

 private:
  /// CANN aborts too.
  [[nodiscard]] const fe::PlatFormInfos& facts() const {
    if (info_ == nullptr) {
      std::abort();
    }
    return *info_;
  }

  fe::PlatFormInfos* info_;
};

/// How a direct launch finds its chip.
class PlatformAscendCManager {
 public:
  /// Null while the test has set no chip, as it is on a machine without one.
  static PlatformAscendC* GetInstance() {
    static PlatformAscendC instance(nullptr);
    instance = PlatformAscendC(chip);
    return chip == nullptr ? nullptr : &instance;
  }

  /// For the test to set.
  static inline fe::PlatFormInfos* chip = nullptr;
};

}  // namespace platform_ascendc
