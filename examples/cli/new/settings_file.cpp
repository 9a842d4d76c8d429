#include "settings_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "../line_reader.hpp"
#include "../text.hpp"

namespace cli {

std::string settings_text(const Project& project) {
  std::string text = fmt::format(
      "# `brctile new --into` gives these options to each operator that it adds.\n"
      "layout {}\npackage {}\n",
      project.layout, project.package);
  for (const brctile::Arch arch : project.archs) {
    text += fmt::format("soc dav_{}\n", static_cast<int>(arch));
  }
  return text;
}

GivenOptions read_settings(const std::string& folder) {
  const std::string path = folder + "/" + settings_file;
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw BadInput(fmt::format(
        "cannot read {}, so this is no project that this release has written", printable(path)));
  }
  const std::vector<std::string> names{"layout", "package", "soc"};
  GivenOptions options;
  LineReader reader(file, nullptr);
  for (std::string line; reader.next(line);) {
    const std::string_view text = trim(line);
    if (text.empty() || text[0] == '#') {
      continue;
    }
    const std::string name(text.substr(0, text.find_first_of(" \t")));
    if (std::count(names.begin(), names.end(), name) == 0) {
      throw BadInput(fmt::format("{}, line {}: {} is not layout, package or soc", printable(path),
                                 reader.number(), quote(name)));
    }
    options.emplace_back(name, trim(text.substr(name.size())));
  }
  for (const std::string& name : names) {
    if (std::none_of(options.begin(), options.end(),
                     [&](const auto& each) { return each.first == name; })) {
      throw BadInput(fmt::format("{} has no line for the {}", printable(path), name));
    }
  }
  return options;
}

}  // namespace cli
