#include "files.hpp"

#include <fmt/format.h>

#include <fstream>
#include <string_view>

#include "../text.hpp"
#include "fields.hpp"
#include "header_copies.hpp"
#include "settings_file.hpp"

namespace cli {
namespace {

/// CANN copies the kernel's folder before it compiles, so all that a kernel includes lies there.
HeaderHomes homes_for(const std::string& layout) {
  if (layout == "operator") {
    return {"op_kernel/", "op_host/", "test/"};
  }
  return layout == "torch" ? HeaderHomes{"csrc/", "csrc/", "test/", true}
                           : HeaderHomes{"", "", "test/"};
}

}  // namespace

std::vector<File> project_files(const Project& project) {
  const HeaderHomes homes = homes_for(project.layout);
  Fields fields = fields_of(project, formula_source(project));
  fields.texts["kernel_folder"] = homes.kernel;
  const std::string templates = "examples/cli/new/templates/";
  std::vector<File> files;
  for (const File& file : embedded_files()) {
    std::string_view path = file.path;
    const bool is_for_layout = remove_prefix(path, templates + "common/") ||
                               remove_prefix(path, templates + project.layout + "/");
    if (is_for_layout && (!project.exists || path.find("@operator@") != path.npos)) {
      const std::size_t ending = path.rfind(".in");
      const bool is_filled = ending + 3 == path.size();
      files.push_back({fill(path.substr(0, is_filled ? ending : path.npos), fields),
                       is_filled ? fill(file.text, fields) : file.text});
    }
  }
  if (!project.exists) {
    const std::vector<File> headers = header_copies(homes);
    files.insert(files.end(), headers.begin(), headers.end());
    files.push_back({settings_file, settings_text(project)});
    return files;
  }
  require_this_release(project.folder, homes);
  for (const File& file : files) {
    if (std::ifstream(project.folder + "/" + file.path)) {
      throw BadInput(fmt::format(
          "the project already has an operator of this name, with the file {}; nothing was written",
          file.path));
    }
  }
  return files;
}

}  // namespace cli
