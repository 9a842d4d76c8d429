#pragma once

#include "../../../detail/host/template_parameters.hpp"
#include "../../../graph/c_types.h"

// The declarations of a kernel's template parameters. The host makes its tiling key from them, and
// brctile_add_operator instantiates the kernel's entry for each selection.

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_LIST ::brctile::sim::detail::listed_values
#define ASCENDC_TPL_UI_RANGE ::brctile::sim::detail::value_ranges
#define ASCENDC_TPL_UI_MIX ::brctile::sim::detail::ranges_and_values
#define ASCENDC_TPL_INPUT(index) (::brctile::sim::detail::first_input_mark + (index))
#define ASCENDC_TPL_OUTPUT(index) (::brctile::sim::detail::first_output_mark + (index))
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_MIX_AIV_1_0 4

#define BRCTILE_DETAIL_PARAMETER(name, kind, bits, ...)                          \
  ::brctile::sim::detail::TemplateParameter {                                    \
    name, ::brctile::sim::detail::TemplateParameter::kind, bits, { __VA_ARGS__ } \
  }
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  ::brctile::sim::detail::listed_parameter(#name, bits, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) BRCTILE_DETAIL_PARAMETER(#name, number, 1, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) BRCTILE_DETAIL_PARAMETER(#name, type, 8, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) BRCTILE_DETAIL_PARAMETER(#name, number, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL

#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_DTYPE_DECL
// These three select no template parameter.
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ::brctile::sim::detail::TemplateParameter()
#define ASCENDC_TPL_DETERMINISTIC_SEL ASCENDC_TPL_KERNEL_TYPE_SEL
#define ASCENDC_TPL_TILING_STRUCT_SEL ASCENDC_TPL_KERNEL_TYPE_SEL
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::brctile::sim::detail::TemplateParameters { __VA_ARGS__ }

// Host files name this namespace without including any other of its headers.
namespace AscendC {}

// A kernel compiles neither list, and a host file only the declarations.
#if defined(BRCTILE_DETAIL_WRITES_KERNEL_BUILD)
#define ASCENDC_TPL_ARGS_DECL(name, ...) \
  BRCTILE_DETAIL_AT_START = ::brctile::sim::detail::declared_entry.parameters = {__VA_ARGS__};
#define ASCENDC_TPL_SEL(...) \
  BRCTILE_DETAIL_AT_START = ::brctile::sim::detail::declared_entry.selections = {__VA_ARGS__};
#elif defined(__NPU_ARCH__)
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#else
#define ASCENDC_TPL_ARGS_DECL(name, ...)                             \
  [[maybe_unused]] static ::brctile::sim::detail::TemplateParameters \
  brctile_template_parameters() {                                    \
    return {__VA_ARGS__};                                            \
  }
#define ASCENDC_TPL_SEL(...)
#endif

#define GET_TPL_TILING_KEY(...) \
  ::brctile::sim::detail::template_key(brctile_template_parameters(), __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
