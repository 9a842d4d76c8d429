#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "../../../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The calls of one launch that reached beyond their tensors in UB. A chip carries them out, so the
/// harm shows only later, if at all.
class Overruns {
 public:
  struct Access {
    std::int64_t core;
    const char* call;
    const char* argument;
    bool writes;
    std::int64_t end;
    std::int64_t tensor_bytes;
  };

  /// Keeps the first access. That one may be harmless, so it also keeps each call's first write.
  void add(const Access& access) {
    const bool is_new_writer =
        access.writes && std::find(writers_.begin(), writers_.end(), access.call) == writers_.end();
    if (is_new_writer) {
      writers_.emplace_back(access.call);
    } else if (!text_.empty()) {
      return;
    }
    text_ += (text_.empty() ? "" : "; ") + std::string(access.call) + " on core " +
             std::to_string(access.core) + (access.writes ? " wrote " : " read ") +
             access.argument + " up to byte " + std::to_string(access.end) + " of " +
             std::to_string(access.tensor_bytes);
  }

  [[nodiscard]] std::string warning() const {
    return text_.empty() ? ""
                         : "The cause may be a call that reached beyond its tensor in UB: " + text_;
  }

 private:
  std::string text_;
  std::vector<std::string> writers_;
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
