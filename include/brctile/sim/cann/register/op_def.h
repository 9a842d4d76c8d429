#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <iostream>  // Host files rely on it, because the vendor's header has it.
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "op_impl_registry.h"

// Doubles of an operator's definition. The members in lower case are for a test to read.

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : std::uint32_t { ALL, TILING };
enum class FollowType : std::uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption : std::uint32_t { DEFAULT, STRICT };

/// An input or an output.
struct OpParamDef {
  std::string name;
  Option option = REQUIRED;
  std::vector<ge::DataType> types{};
  /// Whether each of `types` goes with all types of the other tensors. Otherwise entry k of each
  /// tensor belongs to combination k.
  bool types_combine = false;
  std::string follows{};  ///< The input whose type it has.
  bool is_read_on_host = false;
  bool takes_views = false;
  bool copies_views = false;  ///< The kernel gets a dense copy of a view.

  /// What only the rules for a definition need. Not part of the public interface.
  struct {
    std::map<std::string, std::vector<int>> lists{};  ///< By the setter's name.
    std::string followed{};
    bool follows_format = false;
    bool is_scalar = false;
    bool converts_scalar = false;
  } internal{};

  OpParamDef& ParamType(Option given) {
    option = given;
    return *this;
  }
  OpParamDef& DataType(const std::vector<ge::DataType>& given) {
    types = given;
    return with_list("DataType", given);
  }
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& given) {
    types = given;
    types_combine = true;
    return with_list("DataTypeList", given);
  }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) {
      follows = input;
    }
    internal.followed = input;
    internal.follows_format = what == FollowType::ALL || what == FollowType::FORMAT;
    return *this;
  }
  OpParamDef& ValueDepend(Option /*need*/, DependScope /*scope*/ = DependScope::ALL) {
    is_read_on_host = true;
    return *this;
  }
  OpParamDef& AutoContiguous() {
    copies_views = true;
    return *this;
  }
  OpParamDef& IgnoreContiguous() {
    takes_views = true;
    return *this;
  }
  OpParamDef& Format(const std::vector<ge::Format>& given) { return with_list("Format", given); }
  OpParamDef& FormatList(const std::vector<ge::Format>& given) {
    return with_list("FormatList", given);
  }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& given) {
    return with_list("FormatForBinQuery", given);
  }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& given) {
    return with_list("DataTypeForBinQuery", given);
  }
  /// CANN does not compare the length of this list with that of any other.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*given*/) { return *this; }
  OpParamDef& Scalar() {
    internal.is_scalar = true;
    return *this;
  }
  OpParamDef& ScalarList() { return Scalar(); }
  template <class TypeOrInput>
  OpParamDef& To(const TypeOrInput& /*target*/) {
    internal.converts_scalar = true;
    return *this;
  }
  BRCTILE_DETAIL_IGNORED(Version)
  BRCTILE_DETAIL_IGNORED(Comment)

 private:
  template <class Item>
  OpParamDef& with_list(const char* setter, const std::vector<Item>& given) {
    internal.lists[setter].assign(given.begin(), given.end());
    return *this;
  }
};

struct OpAttrDef {
  std::string name;
  gert::AttributeValue value = false;  ///< The default. Without one, only its type counts.
  bool has_default = false;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a type.
#define BRCTILE_DETAIL_ATTRIBUTE(Name, Type) \
  OpAttrDef& Name() {                        \
    value = std::common_type_t<Type>();      \
    return *this;                            \
  }                                          \
  OpAttrDef& Name(const Type& given) {       \
    value = given;                           \
    has_default = true;                      \
    return *this;                            \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  BRCTILE_DETAIL_ATTRIBUTE(Bool, bool)
  BRCTILE_DETAIL_ATTRIBUTE(Int, std::int64_t)
  BRCTILE_DETAIL_ATTRIBUTE(Float, float)
  BRCTILE_DETAIL_ATTRIBUTE(String, std::string)
  BRCTILE_DETAIL_ATTRIBUTE(ListInt, std::vector<std::int64_t>)
  BRCTILE_DETAIL_ATTRIBUTE(ListFloat, std::vector<float>)
  BRCTILE_DETAIL_IGNORED(AttrType)
  BRCTILE_DETAIL_IGNORED(Version)
  BRCTILE_DETAIL_IGNORED(Comment)
};

/// Null if no item has this name.
template <class Items>
auto* find_named(Items& items, const std::string& name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

/// The item with this name, which is added if it is new. A deque keeps earlier references valid.
template <class Item>
Item& item_named(std::deque<Item>& items, const char* name) {
  Item* found = find_named(items, name);
  return found != nullptr ? *found : items.emplace_back(Item{name});
}

/// What holds for one chip. Its tensors replace those of the definition that have the same name.
struct OpAICoreConfig {
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  std::deque<OpParamDef> inputs{};
  std::deque<OpParamDef> outputs{};

  OpParamDef& Input(const char* name) { return item_named(inputs, name); }
  OpParamDef& Output(const char* name) { return item_named(outputs, name); }
  BRCTILE_DETAIL_IGNORED(DynamicCompileStaticFlag)
  BRCTILE_DETAIL_IGNORED(DynamicFormatFlag)
  BRCTILE_DETAIL_IGNORED(DynamicRankSupportFlag)
  BRCTILE_DETAIL_IGNORED(DynamicShapeSupportFlag)
  BRCTILE_DETAIL_IGNORED(NeedCheckSupportFlag)
  BRCTILE_DETAIL_IGNORED(PrecisionReduceFlag)
  BRCTILE_DETAIL_IGNORED(ExtendCfgInfo)
};

struct OpAICoreDef {
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  std::map<std::string, OpAICoreConfig> configs{};  ///< By a name such as "ascend910b".

  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    tiling = function;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {}) {
    configs[soc] = config;
    return *this;
  }
  BRCTILE_DETAIL_IGNORED(SetCheckSupport)
  BRCTILE_DETAIL_IGNORED(SetOpSelectFormat)
  BRCTILE_DETAIL_IGNORED(LaunchWithZeroEleOutputTensors)
};

class OpDef {
 public:
  explicit OpDef(const char* /*type*/) {}

  std::deque<OpParamDef> inputs{};
  std::deque<OpParamDef> outputs{};
  std::deque<OpAttrDef> attributes{};
  OpAICoreDef ai_core{};
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_data_type)(gert::InferDataTypeContext*) = nullptr;

  OpParamDef& Input(const char* name) { return item_named(inputs, name); }
  OpParamDef& Output(const char* name) { return item_named(outputs, name); }
  OpAttrDef& Attr(const char* name) { return item_named(attributes, name); }
  OpAICoreDef& AICore() { return ai_core; }
  OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    infer_shape = function;
    return *this;
  }
  OpDef& SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext*)) {
    infer_data_type = function;
    return *this;
  }
  BRCTILE_DETAIL_IGNORED(SetInferShapeRange)
  BRCTILE_DETAIL_IGNORED(FormatMatchMode)
  BRCTILE_DETAIL_IGNORED(EnableFallBack)
};

}  // namespace ops
