#include "files.hpp"

#include <algorithm>
#include <string_view>

#include "../text.hpp"
#include "fields.hpp"
#include "names.hpp"

namespace cli {
namespace {

/// Whether neither the kernel nor the host needs a header. The path starts inside `brctile/`.
bool is_only_for_tests(std::string_view path) {
  const auto starts = {"sim/", "check/", "text/", "format.hpp", "verify.hpp"};
  return std::any_of(starts.begin(), starts.end(),
                     [&](const char* start) { return starts_with(path, start); });
}

/// brctile's includes are relative, but a header in `test/brctile/` includes headers that lie in
/// the kernel's folder. This inserts `way`, the path to that folder, into each such include.
std::string with_includes_redirected(std::string_view path, std::string text,
                                     const std::string& way) {
  std::string from_top = "#include \"";
  for (auto depth = std::count(path.begin(), path.end(), '/'); depth > 0; --depth) {
    from_top += "../";
  }
  for (std::size_t at = text.find(from_top); at != text.npos; at = text.find(from_top, at)) {
    at += from_top.size();
    if (!is_only_for_tests(std::string_view(text).substr(at))) {
      text.insert(at, way);
    }
  }
  return text;
}

}  // namespace

std::vector<File> project_files(const Project& project) {
  const FormulaSource source = formula_source(project);
  require_no_hidden_function(project, source.reference);
  Fields fields = fields_of(project, source);
  // CANN copies the kernel's folder before it compiles, so all that a kernel includes lies there.
  const std::string beside_kernel = project.layout == "operator" ? "op_kernel/" : "";
  fields.texts["kernel_folder"] = beside_kernel;
  const std::string for_kernel = beside_kernel + "brctile/";
  const std::string for_test = "test/brctile/";
  const std::string templates = "examples/cli/new/templates/";
  std::vector<File> files;
  for (const File& file : embedded_files()) {
    std::string_view path = file.path;
    if (!source.has_rows && path == templates + "common/test/rows_in_double.hpp") {
      continue;
    }
    if (remove_prefix(path, templates + "common/") ||
        remove_prefix(path, templates + project.layout + "/")) {
      files.push_back(
          {fill(std::string(path.substr(0, path.rfind(".in"))), fields), fill(file.text, fields)});
    } else if (path == "LICENSE") {
      files.push_back({for_kernel + file.path, file.text});
      files.push_back({for_test + file.path, file.text});
    } else if (remove_prefix(path, "include/brctile/")) {
      if (is_only_for_tests(path)) {
        files.push_back({for_test + std::string(path),
                         with_includes_redirected(path, file.text, "../../" + for_kernel)});
      } else {
        files.push_back({for_kernel + std::string(path), file.text});
      }
    }
  }
  return files;
}

}  // namespace cli
