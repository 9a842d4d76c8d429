#include "files.hpp"

#include "fields.hpp"

namespace cli {
namespace {

/// Cuts `start` off the path, if the path begins with it.
bool lies_in(std::string& path, const std::string& start) {
  const bool found = path.compare(0, start.size(), start) == 0;
  path.erase(0, found ? start.size() : 0);
  return found;
}

}  // namespace

std::vector<File> project_files(const Project& project) {
  Fields fields = fields_of(project, formula_source(project));
  // CANN copies the kernel's folder before it compiles, so all that a kernel includes lies there.
  const std::string beside_kernel = project.layout == "operator" ? "op_kernel/" : "";
  fields.texts["kernel_folder"] = beside_kernel;
  const std::string templates = "examples/cli/new/templates/";
  std::vector<File> files;
  for (File& file : embedded_files()) {
    if (lies_in(file.path, "include/brctile/") || file.path == "LICENSE") {
      files.push_back({beside_kernel + "brctile/" + file.path, std::move(file.text)});
    } else if (lies_in(file.path, templates + "common/") ||
               lies_in(file.path, templates + project.layout + "/")) {
      files.push_back(
          {fill(file.path.substr(0, file.path.rfind(".in")), fields), fill(file.text, fields)});
    }
  }
  return files;
}

}  // namespace cli
