#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "tiling_base.h"

// An operator may register several tiling classes. The first one that suits a call is taken.

namespace Ops::NN::Optiling {

class TilingRegistry {
 public:
  static TilingRegistry& GetInstance() {
    static TilingRegistry registry;
    return registry;
  }

  template <class Tiling>
  bool add(const std::string& type, std::int32_t priority) {
    const auto run = [](gert::TilingContext* context) { return Tiling(context).DoTiling(); };
    return by_type_[type].emplace(priority, run).second;
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context) {
    for (const auto& by_priority : by_type_[context->GetNodeType()]) {
      if (const auto status = by_priority.second(context); status != ge::GRAPH_PARAM_INVALID) {
        return status;
      }
    }
    brctile::sim::detail::log_text("no registered tiling class suits this call");
    return ge::GRAPH_FAILED;
  }

 private:
  std::map<std::string, std::map<std::int32_t, ge::graphStatus (*)(gert::TilingContext*)>> by_type_;
};

}  // namespace Ops::NN::Optiling

namespace Ops::Math::OpTiling {
using TilingRegistry = NN::Optiling::TilingRegistry;
}  // namespace Ops::Math::OpTiling

#define REGISTER_TILING_TEMPLATE(type, Tiling, priority) \
  BRCTILE_DETAIL_AT_START =                              \
      ::Ops::NN::Optiling::TilingRegistry::GetInstance().add<Tiling>(type, priority)
#define REGISTER_OPS_TILING_TEMPLATE(Type, Tiling, priority) \
  REGISTER_TILING_TEMPLATE(#Type, Tiling, priority)
