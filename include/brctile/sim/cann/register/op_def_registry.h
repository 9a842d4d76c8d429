#pragma once

#include <initializer_list>

#include "../exe_graph/runtime/tiling_context.h"

// Lets an operator's definition compile beside its tiling function. The definition is not used: a
// test calls the tiling function itself.

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a function's name.
#define BRCTILE_DETAIL_IGNORED(Name)               \
  template <class... Arguments>                    \
  OpDef& Name(const Arguments&... /*arguments*/) { \
    return *this;                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Also stands for the parts of a definition, so that calls chain as they do in CANN.
class OpDef {
 public:
  explicit OpDef(const char* /*name*/) {}

  OpDef& DataType(std::initializer_list<ge::DataType> /*types*/) { return *this; }
  OpDef& Format(std::initializer_list<ge::Format> /*formats*/) { return *this; }
  OpDef& UnknownShapeFormat(std::initializer_list<ge::Format> /*formats*/) { return *this; }
  BRCTILE_DETAIL_IGNORED(Input)
  BRCTILE_DETAIL_IGNORED(Output)
  BRCTILE_DETAIL_IGNORED(ParamType)
  BRCTILE_DETAIL_IGNORED(AutoContiguous)
  BRCTILE_DETAIL_IGNORED(IgnoreContiguous)
  BRCTILE_DETAIL_IGNORED(Attr)
  BRCTILE_DETAIL_IGNORED(AttrType)
  BRCTILE_DETAIL_IGNORED(Bool)
  BRCTILE_DETAIL_IGNORED(Int)
  BRCTILE_DETAIL_IGNORED(Float)
  BRCTILE_DETAIL_IGNORED(String)
  BRCTILE_DETAIL_IGNORED(SetInferShape)
  BRCTILE_DETAIL_IGNORED(SetInferDataType)
  BRCTILE_DETAIL_IGNORED(AICore)
  BRCTILE_DETAIL_IGNORED(SetTiling)
  BRCTILE_DETAIL_IGNORED(AddConfig)
};

}  // namespace ops

#undef OP_ADD
#define OP_ADD(Definition) static_assert(sizeof(Definition) > 0)
