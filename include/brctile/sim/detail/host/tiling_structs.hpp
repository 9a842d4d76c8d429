#pragma once

#include <map>
#include <string>
#include <vector>

#include "../../../version.hpp"

// The structs that host files have defined with BEGIN_TILING_DATA_DEF, as text for a kernel.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

class TilingStructs {
 public:
  /// The fields of one struct arrive in their order, and a struct after those that it contains.
  bool add_field(const std::string& name, const std::string& declaration) {
    if (fields_.count(name) == 0) {
      names_.push_back(name);
    }
    fields_[name] += "  " + declaration + ";\n";
    return true;
  }

  bool add_use(const std::string& type, const std::string& name) {
    return struct_of_.emplace(type, name).second;
  }

  /// Empty if the operator has registered no such struct.
  [[nodiscard]] std::string source_for(const std::string& type) const {
    if (struct_of_.count(type) == 0) {
      return "";
    }
    std::string text;
    for (const std::string& name : names_) {
      text += "struct " + name + " {\n" + fields_.at(name) + "};\n";
    }
    return text + "using BrctileSimTiling = " + struct_of_.at(type) + ";\n";
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::string> fields_;
  std::map<std::string, std::string> struct_of_;
};

inline TilingStructs& tiling_structs() {
  static TilingStructs structs;
  return structs;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
