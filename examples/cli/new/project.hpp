#pragma once

#include <brctile/base/arch.hpp>
#include <brctile/dtype.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

// What `brctile new` is asked to write.

namespace cli {

/// An input or an output.
struct Tensor {
  enum Kind { whole, halves, pairs, scalar };

  std::string name;
  Kind kind = whole;
  brctile::DType own_type = brctile::DType::none;  ///< None if it has the type of each build.

  [[nodiscard]] int parts() const { return kind == halves || kind == pairs ? 2 : 1; }
  [[nodiscard]] brctile::DType type_in(brctile::DType build) const {
    return own_type == brctile::DType::none ? build : own_type;
  }
  /// What the reference calls one part.
  [[nodiscard]] std::string part_name(int part) const {
    return parts() == 1 ? name : name + "_" + std::to_string(part);
  }
};

struct Index {
  std::string name;
  int axis = 0;
};

struct Attribute {
  std::string name;
  bool is_integer = false;
  std::string default_value;  ///< A C++ literal, or empty if the attribute is required.
  bool is_bool = false;       ///< The formula gets it as an integer, which is 0 or 1.
};

/// The formula's parameters are the inputs, the indices and the attributes, in that order.
struct Project {
  std::string name;
  std::string layout = "operator";
  std::string folder;
  std::string formula;
  std::vector<Tensor> inputs;
  std::vector<Index> indices;
  std::vector<Attribute> attributes;
  std::vector<Tensor> outputs;
  std::vector<brctile::DType> dtypes;
  std::set<brctile::Arch> archs;
};

struct ProjectOption {
  const char* name;
  const char* help;
  void (*apply)(Project& project, const std::string& value);
};

const std::vector<ProjectOption>& project_options();

/// `options` has the name and the value of each flag. Throws `BadInput`.
Project describe_project(const std::string& name,
                         const std::vector<std::pair<std::string, std::string>>& options);

}  // namespace cli
