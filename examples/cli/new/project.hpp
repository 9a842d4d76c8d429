#pragma once

#include <algorithm>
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
  bool is_table = false;                           ///< Its first axis is looked up.
  bool is_index = false;                           ///< It names the entries of a table.
  int first_axis = -1;
  std::string index{};  ///< For an output that is a table: the input that names its entries.
  int updates = -1;     ///< For an output: the input that has its name, and that it updates.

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

/// One operator, and the project that it goes into. The formula's parameters are the inputs, the
/// indices and the attributes, in that order.
struct Project {
  std::string name;
  std::string layout = "operator";
  std::string package;
  std::string folder;
  bool exists = false;  ///< Whether the operator is added to the project in `folder`.
  std::string formula;
  std::vector<Tensor> inputs;
  std::vector<Index> indices;
  std::vector<Attribute> attributes;
  std::vector<Tensor> outputs;
  std::vector<brctile::DType> dtypes;
  std::set<brctile::Arch> archs;

  /// The position of an input, or -1.
  [[nodiscard]] int input_named(const std::string& wanted) const {
    const auto found = std::find_if(inputs.begin(), inputs.end(),
                                    [&](const Tensor& input) { return input.name == wanted; });
    return found == inputs.end() ? -1 : static_cast<int>(found - inputs.begin());
  }

  /// The tensors that a caller passes: the inputs, and then a table that is written.
  [[nodiscard]] std::vector<Tensor> arguments() const {
    std::vector<Tensor> all = inputs;
    if (outputs[0].is_table) {
      all.push_back(outputs[0]);
    }
    return all;
  }

  /// The position among `arguments()` of the tensor that an output updates, or -1.
  [[nodiscard]] int updated_by(const Tensor& output) const {
    return output.is_table ? static_cast<int>(inputs.size()) : output.updates;
  }
};

/// The name and the value of each flag.
using GivenOptions = std::vector<std::pair<std::string, std::string>>;

struct ProjectOption {
  const char* name;
  const char* help;
  void (*apply)(Project& project, const std::string& value);
};

const std::vector<ProjectOption>& project_options();

/// Throws `BadInput`.
Project describe_project(const std::string& name, const GivenOptions& options);

}  // namespace cli
