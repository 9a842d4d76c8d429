#pragma once

#include "../../tiling/platform/platform_ascendc.h"

namespace gert {

struct TilingParseContext {
  fe::PlatFormInfos* platform = nullptr;
  void* compile_info = nullptr;
  const char* node_type = "simulated";

  [[nodiscard]] const char* GetNodeName() const { return node_type; }
  [[nodiscard]] const char* GetNodeType() const { return node_type; }
  [[nodiscard]] const char* GetCompiledJson() const { return "{}"; }
  [[nodiscard]] fe::PlatFormInfos* GetPlatformInfo() const { return platform; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compile_info);
  }
};

}  // namespace gert
