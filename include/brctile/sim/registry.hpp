#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "../version.hpp"
#include "cann/exe_graph/runtime/tiling_context.h"
#include "cann/exe_graph/runtime/tiling_parse_context.h"

// What CANN's registration macros have registered in this program.

namespace ops {
class OpDef;
}

BRCTILE_BEGIN_NAMESPACE

// Only declared, because a host file may take the rest of brctile from a copy in its kernel's
// folder.
enum class Arch : std::uint16_t;  // NOLINT(readability-redundant-declaration)

namespace sim {

/// A member is null if nothing has been registered for it.
struct RegisteredOperator {
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_data_type)(gert::InferDataTypeContext*) = nullptr;
  std::shared_ptr<const ops::OpDef> definition{};

  /// Not part of the public interface.
  struct {
    ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
    std::shared_ptr<void> (*make_compile_info)() = nullptr;
    std::set<std::size_t> value_inputs{};  ///< The host reads their elements.
  } internal{};
};

namespace detail {

/// By name and architecture, which is 0 for host files that serve both. Exported, so that a test
/// program sees what a shared library has registered.
[[gnu::visibility("default")]] inline auto& registered_operators() {
  static std::map<std::pair<std::string, int>, RegisteredOperator> operators;
  return operators;
}

}  // namespace detail

/// Null if no operator has this name. An operator's folder may have other host files for each chip.
inline const RegisteredOperator* find_operator(const std::string& name,
                                               Arch arch = static_cast<Arch>(2201)) {
  const auto& operators = detail::registered_operators();
  for (const int built_for : {static_cast<int>(arch), 0}) {
    if (const auto found = operators.find({name, built_for}); found != operators.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

}  // namespace sim
BRCTILE_END_NAMESPACE

// brctile_add_operator sets this for the host files of each architecture.
#ifndef BRCTILE_DETAIL_HOST_ARCH
#define BRCTILE_DETAIL_HOST_ARCH 0
#endif
#define BRCTILE_DETAIL_REGISTERED(name) \
  ::brctile::sim::detail::registered_operators()[{name, BRCTILE_DETAIL_HOST_ARCH}]
