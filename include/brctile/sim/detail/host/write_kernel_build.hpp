#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "combinations.hpp"
#include "definition_rules.hpp"
#include "template_parameters.hpp"
#include "tiling_structs.hpp"

// The program that brctile_add_operator links with an operator's host files. Like CANN's build, it
// reads the operator's definition, and writes the source that compiles the kernel for some types.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

struct KernelFile {
  std::string path;
  std::string entry;
  int arch = 0;
};

/// The macros of the kernel's key header fill this. It stays empty unless the entry is a template.
#define BRCTILE_DETAIL_WRITES_KERNEL_BUILD
struct EntryTemplate {
  TemplateParameters parameters;
  std::vector<TemplateParameters> selections;
};
inline EntryTemplate declared_entry;

inline std::string in_capitals(std::string name) {
  for (char& letter : name) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return name;
}

/// The only operator of the host files, or else the one that the entry is named after.
inline std::string operator_for(const KernelFile& kernel) {
  const auto letters = [](std::string name) {
    name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
    return in_capitals(name);
  };
  std::vector<std::string> defined;
  for (const auto& registered : registered_operators()) {
    const std::string& type = registered.first.first;
    if (registered.second.definition != nullptr) {
      if (letters(type) == letters(kernel.entry)) {
        return type;
      }
      defined.push_back(type);
    }
  }
  if (defined.size() != 1) {
    throw std::runtime_error("the host files have " + std::to_string(defined.size()) +
                             " definitions with OP_ADD, and none is named like the entry " +
                             kernel.entry);
  }
  return defined[0];
}

/// Of the combinations that start with `wanted`, the one that has the first type most often.
inline Combination chosen_types(const std::vector<ops::OpParamDef>& tensors,
                                const std::string& wanted) {
  const auto sameness = [](const Combination& types) {
    return types.empty() ? 0 : std::count(types.begin(), types.end(), types[0]);
  };
  Combination best;
  std::string allowed;
  for (const Combination& types : combinations_of(tensors)) {
    const bool matches = (text_of(types) + ",").rfind(wanted + ",", 0) == 0;
    if (matches && sameness(types) > sameness(best)) {
      best = types;
    }
    allowed += " " + text_of(types);
  }
  if (best.empty()) {
    throw std::runtime_error("TYPES has " + wanted + ", but the definition allows only" + allowed);
  }
  return best;
}

inline std::string kernel_type_of(int code) {
  if (cann_type(code).kernel_type == nullptr) {
    throw std::runtime_error(std::string("the simulator does not have ") + cann_type(code).name);
  }
  return cann_type(code).kernel_type;
}

inline std::string type_macros(const std::vector<ops::OpParamDef>& tensors,
                               const Combination& types) {
  std::map<std::string, std::string> macros{{"FORMAT_ND", "2"}};
  for (const CannType& type : cann_types) {
    macros[type.enumerator] = std::to_string(type.code);
  }
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i].option == ops::DYNAMIC) {
      throw std::runtime_error(tensors[i].name +
                               " is DYNAMIC, and the simulator has no lists of tensors");
    }
    const std::string name = in_capitals(tensors[i].name);
    macros.emplace("DTYPE_" + name, kernel_type_of(types[i]));
    macros.emplace("ORIG_DTYPE_" + name, cann_type(types[i]).enumerator);
    macros.emplace("FORMAT_" + name, "FORMAT_ND");
  }
  std::string text;
  for (const auto& macro : macros) {
    text += "#define " + macro.first + " " + macro.second + "\n";
  }
  return text;
}

/// The values of a parameter in one selection. If a tensor has that type, only its type is left.
inline std::vector<std::uint64_t> selected_values(const TemplateParameter& parameter,
                                                  const TemplateParameters& selection,
                                                  const Combination& types, std::size_t inputs) {
  int bound_to = -1;
  for (const std::uint64_t mark : parameter.values) {
    if (parameter.kind != TemplateParameter::listed && mark >= first_input_mark) {
      bound_to = types.at(mark >= first_output_mark ? mark - first_output_mark + inputs
                                                    : mark - first_input_mark);
    }
  }
  std::vector<std::uint64_t> values;
  for (const TemplateParameter& selected : selection) {
    for (const std::uint64_t value : selected.values) {
      const auto code = static_cast<int>(value);
      const bool is_usable =
          parameter.kind != TemplateParameter::type ||
          (cann_type(code).kernel_type != nullptr && (bound_to < 0 || code == bound_to));
      if (selected.name == parameter.name && is_usable) {
        values.push_back(value);
      }
    }
  }
  return values;
}

/// By tiling key, the template arguments of each instantiation.
inline std::map<std::uint64_t, std::string> instantiations(const Combination& types,
                                                           std::size_t inputs) {
  std::map<std::uint64_t, std::string> by_key;
  for (const TemplateParameters& selection : declared_entry.selections) {
    std::map<std::vector<std::uint64_t>, std::string> choices{{{}, ""}};
    for (const TemplateParameter& parameter : declared_entry.parameters) {
      decltype(choices) longer;
      for (const std::uint64_t value : selected_values(parameter, selection, types, inputs)) {
        for (const auto& choice : choices) {
          std::vector<std::uint64_t> values = choice.first;
          values.push_back(value);
          longer[values] =
              choice.second + (choice.first.empty() ? "" : ", ") +
              (parameter.kind == TemplateParameter::type ? kernel_type_of(static_cast<int>(value))
                                                         : std::to_string(value));
        }
      }
      choices = longer;
    }
    for (const auto& choice : choices) {
      by_key[key_of(declared_entry.parameters, choice.first)] = choice.second;
    }
  }
  return by_key;
}

inline std::string launch_body(const KernelFile& kernel, const Combination& types,
                               std::size_t inputs) {
  std::string arguments;
  for (std::size_t i = 0; i < types.size() + 2; ++i) {
    arguments += (i == 0 ? "addresses[" : ", addresses[") + std::to_string(i) + "]";
  }
  const std::string call = "(" + arguments + "), true;\n";
  const std::string key = "  brctile::sim::detail::core().tiling_key->";
  if (declared_entry.parameters.empty()) {
    return key +
           "require_among(brctile::sim::detail::keys_of_build());\n  return ::" + kernel.entry +
           call;
  }
  std::string body = key + "is_built = true;\n";
  for (const auto& each : instantiations(types, inputs)) {
    body += "  if (key == " + std::to_string(each.first) + "U) return ::" + kernel.entry + "<" +
            each.second + ">" + call;
  }
  return body + "  return false;\n";
}

/// An entry with C linkage cannot have the name of a C function, such as `sqrt`. CANN renames it
/// with a macro. This macro goes by the number of arguments, so that `std::sqrt(x)` keeps its name.
inline std::string renaming_macro(const std::string& entry, std::size_t parameters) {
  if (!declared_entry.parameters.empty() || dlsym(RTLD_DEFAULT, entry.c_str()) == nullptr) {
    return "";
  }
  std::string skipped;
  std::string kept;
  for (std::size_t i = 0; i < parameters; ++i) {
    skipped += "a" + std::to_string(i) + ", ";
    kept += ", " + entry;
  }
  return "#define BRCTILE_DETAIL_PICK(" + skipped + "name, ...) name\n#define " + entry +
         "(...) BRCTILE_DETAIL_PICK(__VA_ARGS__, " + entry + "_entry" + kept + ")(__VA_ARGS__)\n";
}

inline std::string kernel_build_source(const KernelFile& kernel, const std::string& wanted_types) {
  const std::string type = operator_for(kernel);
  const ops::OpDef& definition = *find_operator(type, static_cast<Arch>(kernel.arch))->definition;
  if (const std::string mistake = definition_mistake(definition, kernel.arch); !mistake.empty()) {
    throw std::runtime_error("in the definition of " + type + ", " + mistake);
  }
  const std::vector<ops::OpParamDef> tensors = tensors_of(definition, kernel.arch);
  const Combination types = chosen_types(tensors, wanted_types);
  std::string codes;
  for (const int code : types) {
    codes += std::to_string(code) + ", ";
  }
  return "#include \"detail/host/kernel_builds.hpp\"\n#include \"kernel_operator.h\"\n" +
         type_macros(tensors, types) + tiling_structs().source_for(type) +
         renaming_macro(kernel.entry, types.size() + 2) + "#include \"" + kernel.path +
         "\"\nstatic bool brctile_launch([[maybe_unused]] uint64_t key, " +
         "[[maybe_unused]] uint8_t* const* addresses) {\n" +
         launch_body(kernel, types, definition.inputs.size()) +
         "}\nBRCTILE_DETAIL_AT_START = brctile::sim::detail::add_kernel_build({\"" + type + "\", " +
         std::to_string(kernel.arch) + ", {" + codes + "}, brctile_launch});\n";
}

/// The program's exit status. `arguments` has an entry of TYPES and the file to write.
inline int write_kernel_build(const KernelFile& kernel, const char* const* arguments) try {
  const std::string source = kernel_build_source(kernel, arguments[0]);
  std::ofstream file(arguments[1]);
  return file << source << std::flush ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: error: %s\n", kernel.path.c_str(), error.what());
  return 1;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
