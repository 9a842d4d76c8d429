#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "fault.hpp"

// CANN builds a kernel for each key that its text names in TILING_KEY_IS, or for key 0 if it names
// none. A launch with any other key finds no kernel.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

using Keys = std::set<std::uint64_t>;

/// The key of one launch, and what is known about the keys of its kernel.
struct TilingKey {
  std::uint64_t value = 0;
  bool is_built = false;
  Keys tested{};

  bool is(std::uint64_t key) {
    tested.insert(key);
    return key == value;
  }

  void require_among(const Keys& named) {
    is_built = named.empty() ? value == 0 : named.count(value) != 0;
    if (is_built) {
      return;
    }
    std::string list;
    for (const std::uint64_t key : named) {
      list += (list.empty() ? "" : ", ") + std::to_string(key);
    }
    stop(Fault::unsupported, "launch", "the host has set the tiling key ", value,
         ", but CANN builds this kernel only for ",
         named.empty() ? "key 0, because it has no TILING_KEY_IS"
                       : "the keys in its TILING_KEY_IS: " + list,
         "; pass such a key to SetTilingKey, or add a branch for TILING_KEY_IS(", value, ")");
  }
};

/// The keys that one build of `brctile_add_operator` names. Each build has its own, because this is
/// not exported.
inline Keys& keys_of_build() {
  static Keys keys;
  return keys;
}

/// Naming this variable adds the key when the program starts, even if that code never runs.
template <std::uint64_t Key>
inline const std::uint64_t key_of_build = *keys_of_build().insert(Key).first;

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
