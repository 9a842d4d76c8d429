#pragma once

#include <cstdint>
#include <string_view>

#include "base/chip.hpp"
#include "error.hpp"

BRCTILE_BEGIN_NAMESPACE

/// What the planner needs to know of a chip. Production code reads it from the platform, because
/// a stream's resource limit can lower the core count.
struct SocSpec {
  Arch arch = Arch::dav_2201;
  std::int64_t cores = 48;         ///< Vector cores, as `GetCoreNumAiv` gives them.
  std::int64_t ub_bytes = 196352;  ///< As `GetCoreMemSize` gives it.
  /// The size that CANN's tiler plans with. DAV_2201 has no NDDMA and ignores it.
  std::int64_t nddma_cache_bytes = 8192;
  std::int64_t l2_bytes = 0;  ///< 0 if it is unknown.
};

struct NamedSoc {
  const char* name = "";
  SocSpec spec{};
};

namespace detail {

constexpr SocSpec variant(SocSpec spec, std::int64_t cores, std::int64_t l2_mib) {
  spec.cores = cores;
  spec.l2_bytes = l2_mib << 20;
  return spec;
}

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// `Ascend910B4-1` is spelled with an underscore in C++, so the two marks are one.
constexpr bool same_name(std::string_view a, const char* b) {
  for (const char c : a) {
    if (*b == '\0' || to_lower(c == '-' ? '_' : c) != to_lower(*b == '-' ? '_' : *b)) {
      return false;
    }
    ++b;
  }
  return *b == '\0';
}

}  // namespace detail

/// Figures from the platform configuration files of CANN 9.1.0. A variant has its vector cores, and
/// its L2 size in MiB.
namespace soc {

inline constexpr SocSpec dav_2201{Arch::dav_2201, 48,
                                  detail::chip_of(Arch::dav_2201).usual_ub_bytes, 8192, 192 << 20};
inline constexpr SocSpec dav_3510{Arch::dav_3510, 64,
                                  detail::chip_of(Arch::dav_3510).usual_ub_bytes, 8192, 128 << 20};

inline constexpr SocSpec ascend910b1 = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910b2 = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910b2c = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910_9381 = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910_9382 = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910_9391 = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910_9392 = detail::variant(dav_2201, 48, 192);
inline constexpr SocSpec ascend910b3 = detail::variant(dav_2201, 40, 192);
inline constexpr SocSpec ascend910b4 = detail::variant(dav_2201, 40, 96);
inline constexpr SocSpec ascend910b4_1 = detail::variant(dav_2201, 40, 168);
inline constexpr SocSpec ascend910_9362 = detail::variant(dav_2201, 40, 168);
inline constexpr SocSpec ascend910_9363 = detail::variant(dav_2201, 40, 168);
inline constexpr SocSpec ascend910_9372 = detail::variant(dav_2201, 40, 192);
inline constexpr SocSpec ascend950pr_9599 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950dt_9591 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950dt_9592 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950dt_9595 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950dt_9596 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950dt_95a1 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950dt_95a2 = detail::variant(dav_3510, 72, 128);
inline constexpr SocSpec ascend950pr_9589 = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950pr_958b = detail::variant(dav_3510, 64, 112);
inline constexpr SocSpec ascend950dt_9581 = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950dt_9581x = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950dt_9582 = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950dt_9582x = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950dt_9583 = detail::variant(dav_3510, 64, 112);
inline constexpr SocSpec ascend950dt_9584 = detail::variant(dav_3510, 64, 112);
inline constexpr SocSpec ascend950dt_9585 = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950dt_9586 = detail::variant(dav_3510, 64, 128);
inline constexpr SocSpec ascend950dt_9587 = detail::variant(dav_3510, 64, 112);
inline constexpr SocSpec ascend950dt_9588 = detail::variant(dav_3510, 64, 112);
inline constexpr SocSpec ascend950pr_9579 = detail::variant(dav_3510, 56, 128);
inline constexpr SocSpec ascend950pr_957b = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend950pr_957bx = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend950pr_957c = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend950pr_957d = detail::variant(dav_3510, 56, 96);
inline constexpr SocSpec ascend950dt_9571 = detail::variant(dav_3510, 56, 128);
inline constexpr SocSpec ascend950dt_9572 = detail::variant(dav_3510, 56, 128);
inline constexpr SocSpec ascend950dt_9573 = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend950dt_9574 = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend950dt_9575 = detail::variant(dav_3510, 56, 128);
inline constexpr SocSpec ascend950dt_9576 = detail::variant(dav_3510, 56, 128);
inline constexpr SocSpec ascend950dt_9577 = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend950dt_9578 = detail::variant(dav_3510, 56, 112);
inline constexpr SocSpec ascend350_355e = detail::variant(dav_3510, 32, 64);
inline constexpr SocSpec ascend350_354f = detail::variant(dav_3510, 28, 56);
inline constexpr SocSpec ascend950dt_950x = detail::variant(dav_3510, 16, 32);
inline constexpr SocSpec ascend950dt_950y = detail::variant(dav_3510, 16, 32);
inline constexpr SocSpec ascend950pr_950z = detail::variant(dav_3510, 8, 16);

inline constexpr NamedSoc presets[] = {
    {"dav_2201", dav_2201},
    {"dav_3510", dav_3510},
    {"Ascend910B1", ascend910b1},
    {"Ascend910B2", ascend910b2},
    {"Ascend910B2C", ascend910b2c},
    {"Ascend910_9381", ascend910_9381},
    {"Ascend910_9382", ascend910_9382},
    {"Ascend910_9391", ascend910_9391},
    {"Ascend910_9392", ascend910_9392},
    {"Ascend910B3", ascend910b3},
    {"Ascend910B4", ascend910b4},
    {"Ascend910B4-1", ascend910b4_1},
    {"Ascend910_9362", ascend910_9362},
    {"Ascend910_9363", ascend910_9363},
    {"Ascend910_9372", ascend910_9372},
    {"Ascend950PR_9599", ascend950pr_9599},
    {"Ascend950DT_9591", ascend950dt_9591},
    {"Ascend950DT_9592", ascend950dt_9592},
    {"Ascend950DT_9595", ascend950dt_9595},
    {"Ascend950DT_9596", ascend950dt_9596},
    {"Ascend950DT_95A1", ascend950dt_95a1},
    {"Ascend950DT_95A2", ascend950dt_95a2},
    {"Ascend950PR_9589", ascend950pr_9589},
    {"Ascend950PR_958b", ascend950pr_958b},
    {"Ascend950DT_9581", ascend950dt_9581},
    {"Ascend950DT_9581x", ascend950dt_9581x},
    {"Ascend950DT_9582", ascend950dt_9582},
    {"Ascend950DT_9582x", ascend950dt_9582x},
    {"Ascend950DT_9583", ascend950dt_9583},
    {"Ascend950DT_9584", ascend950dt_9584},
    {"Ascend950DT_9585", ascend950dt_9585},
    {"Ascend950DT_9586", ascend950dt_9586},
    {"Ascend950DT_9587", ascend950dt_9587},
    {"Ascend950DT_9588", ascend950dt_9588},
    {"Ascend950PR_9579", ascend950pr_9579},
    {"Ascend950PR_957b", ascend950pr_957b},
    {"Ascend950PR_957bx", ascend950pr_957bx},
    {"Ascend950PR_957c", ascend950pr_957c},
    {"Ascend950PR_957d", ascend950pr_957d},
    {"Ascend950DT_9571", ascend950dt_9571},
    {"Ascend950DT_9572", ascend950dt_9572},
    {"Ascend950DT_9573", ascend950dt_9573},
    {"Ascend950DT_9574", ascend950dt_9574},
    {"Ascend950DT_9575", ascend950dt_9575},
    {"Ascend950DT_9576", ascend950dt_9576},
    {"Ascend950DT_9577", ascend950dt_9577},
    {"Ascend950DT_9578", ascend950dt_9578},
    {"Ascend350_355e", ascend350_355e},
    {"Ascend350_354f", ascend350_354f},
    {"Ascend950DT_950x", ascend950dt_950x},
    {"Ascend950DT_950y", ascend950dt_950y},
    {"Ascend950PR_950z", ascend950pr_950z},
};

}  // namespace soc

/// The preset with this whole name, in any letter case. A prefix is no match: `Ascend910B` is a
/// different, older chip.
constexpr Result<SocSpec> find_soc(std::string_view name) {
  for (const NamedSoc& preset : soc::presets) {
    if (detail::same_name(name, preset.name)) {
      return preset.spec;
    }
  }
  return Error{Errc::unknown_soc};
}

constexpr const char* name_of(Arch arch) { return detail::chip_of(arch).name; }

BRCTILE_END_NAMESPACE
