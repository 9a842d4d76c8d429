#include "names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "../text.hpp"

namespace cli {
namespace {

constexpr std::size_t longest_name = 64;

constexpr std::string_view cpp_keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq ";
/// Of the C library and of GCC.
constexpr std::string_view macros =
    " L_ctermid L_cuserid L_tmpnam P_tmpdir assert errno i386 linux math_errhandling unix ";
/// The macros and the built-in variable of the vendor's compiler, in one release or another.
constexpr std::string_view compiler_words =
    " bfloat16_t block block_idx block_num half l2_in_main l2_vaddr_base ";
/// The aclnn functions that CANN generates have parameters of these names, beside the operator's.
constexpr std::string_view cann_parameters = " executor stream workspace workspace_size ";
/// CANN's build makes Python names of a kernel and of its attributes. It refuses these.
constexpr std::string_view python_names =
    " False None True"
    " arg as ascendc_src_dir ascendc_src_dir_ex ascendc_src_file attr bisheng bisheng_path"
    " code_channel compile_op custom_all_compile_options custom_all_compile_options_soc"
    " custom_compile_options custom_compile_options_soc def del elif except finally from"
    " get_code_channel get_current_build_config get_dtype_fmt_options get_kernel_source global"
    " impl_mode import in is isinstance kernel_name lambda nonlocal op_info op_type options"
    " origin_func_name os pass raise result shutil soc_short soc_version src tikcpp_path with"
    " yield ";
/// Python's keywords that C++ does not have, and the module that a reference in PyTorch uses.
constexpr std::string_view python_words =
    " False None True as async await def del elif except finally from global import in is lambda"
    " nonlocal pass raise torch with yield ";
/// PyTorch has these as namespaces of operators, or imports them.
constexpr std::string_view pytorch_packages =
    " aten c10d numpy prim prims quantized test torch_npu ";
/// A kernel cannot have the name of a namespace, of a type, or of a parameter of CANN's wrapper.
constexpr std::string_view global_names =
    " brctile fe ge gert main ops optiling platform_ascendc std tiling uint ulong ushort "
    "workspace ";
/// Nor that of a type or of an enumerator that the vendor's compiler declares in every file.
constexpr std::string_view compiler_globals =
    " addr_cal_mode_t atomic_op_t atomic_type_t b16 b32 b8 bm_t cache_line_t csize_t dcci_dst_t dec"
    " dim3 e0 e2 e4 e6 event_t f16 f32 float4_e1m2_t float4_e2m1_t float8_e4m3_t float8_e5m2_t fmix"
    " hifloat4x2_t hifloat8_t inc mem_dsb_t mem_t pad_t pipe_t s32 s8 ub_addr8_t unit_flag_t"
    " vpart_t vtype_t w_size_t ";
/// The operator's class stands among these, or derives from a class that has them.
constexpr std::string_view definition_names =
    " AICore Attr Input OpDef Option Output SetInferDataType SetInferShape ";

bool is_in(std::string_view list, const std::string& name) {
  return list.find(" " + name + " ") != list.npos;
}

/// No name of a project can be one of these.
bool is_reserved(const std::string& name) {
  return is_in(cpp_keywords, name) || is_in(macros, name) || is_in(compiler_words, name);
}

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_letter(char letter) { return is_capital(letter) || is_small(letter); }
bool is_alphanumeric(char letter) { return is_letter(letter) || (letter >= '0' && letter <= '9'); }

bool has_form(const std::string& name, bool (*may_start)(char), std::string_view also_allowed) {
  bool fits = !name.empty() && name.size() <= longest_name && may_start(name[0]);
  for (const char letter : name) {
    fits = fits && (is_alphanumeric(letter) || also_allowed.find(letter) != also_allowed.npos);
  }
  return fits;
}

/// A name in capitals alone may be a macro, as NULL and EOF are.
bool has_a_small_letter(const std::string& name) {
  return std::any_of(name.begin(), name.end(), is_small);
}

}  // namespace

std::string snake_case(const std::string& name) {
  std::string snake;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word =
        i > 0 && is_capital(name[i]) && (!is_capital(name[i - 1]) || is_small(name[i + 1]));
    snake += starts_word ? "_" : "";
    snake += name[i];
  }
  return plain(snake);
}

void require_operator_name(const std::string& name) {
  if (!has_form(name, is_capital, "") || !has_a_small_letter(name)) {
    throw BadInput(fmt::format(
        "{} is not a name for an operator; write one like GatedMix, with a capital first, at least "
        "one small letter, and up to {} letters and digits",
        quote(name), longest_name));
  }
  const std::string kernel = snake_case(name);
  if (is_reserved(kernel) || is_in(global_names, kernel) || is_in(compiler_globals, kernel) ||
      is_in(python_names, kernel) || is_in(definition_names, name)) {
    throw BadInput(fmt::format("C++ or CANN already uses the name {}; try {}Custom",
                               quote(is_in(definition_names, name) ? name : kernel), name));
  }
}

void require_attribute_name(const std::string& name) {
  if (is_in(python_names, name)) {
    throw BadInput("CANN does not allow an attribute named " + quote(name));
  }
}

void require_parameter_name(const std::string& name) {
  if (!has_form(name, is_letter, "_") || name.back() == '_' || name.find("__") != name.npos ||
      (name.size() > 1 && !has_a_small_letter(name))) {
    throw BadInput(fmt::format(
        "{} is not a name; write one like gate_2 or A_log, with a letter first, up to {} letters "
        "and digits, and single underscores between them. A name in capitals has only one letter",
        quote(name), longest_name));
  }
  if (is_reserved(name) || is_in(cann_parameters, name)) {
    throw BadInput("C++ or CANN already uses the name " + quote(name));
  }
  if (name == "inf") {
    throw BadInput(quote(name) + " already has a meaning in a formula");
  }
}

void require_package_name(const std::string& name, bool is_for_pytorch) {
  if (!has_form(name, is_letter, "_")) {
    throw BadInput(
        fmt::format("--package: {} is not a name; write one like my_ops, with a letter first, and "
                    "up to {} letters, digits and underscores",
                    quote(name), longest_name));
  }
  if (is_for_pytorch &&
      (is_reserved(name) || is_in(python_words, name) || is_in(pytorch_packages, name))) {
    throw BadInput(fmt::format(
        "Python or PyTorch already uses the name {}; choose another with --package", quote(name)));
  }
}

std::set<std::string> called_in(const std::string& code) {
  std::set<std::string> names;
  for (std::size_t open = code.find('('); open != code.npos; open = code.find('(', open + 1)) {
    const bool is_template = open > 0 && code[open - 1] == '>';
    const std::size_t end = is_template ? code.rfind('<', open) : open;
    std::size_t start = end;
    while (start > 0 && (is_alphanumeric(code[start - 1]) || code[start - 1] == '_')) {
      --start;
    }
    if (start != end && (start == 0 || code[start - 1] != '.')) {
      names.insert(code.substr(start, end - start));
    }
  }
  return names;
}

void require_free_names(const std::set<std::string>& names, const std::string& code,
                        bool is_python) {
  const std::set<std::string> called = called_in(code);
  for (const std::string& name : names) {
    if (called.count(name) != 0) {
      throw BadInput(quote(name) +
                     " is also a function that the formula's reference calls; choose another name");
    }
    if (is_python && is_in(python_words, name)) {
      throw BadInput("Python or PyTorch already uses the name " + quote(name));
    }
  }
}

}  // namespace cli
