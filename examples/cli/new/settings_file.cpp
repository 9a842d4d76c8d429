#include "settings_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "../line_reader.hpp"
#include "../text.hpp"

namespace cli {
namespace {

/// The reader's own message would suggest --encoding, which `new` does not have.
bool next_line(LineReader& reader, std::string& line) {
  try {
    return reader.next(line);
  } catch (const BadInput&) {
    throw BadInput("it is not plain text; save it as UTF-8");
  }
}

}  // namespace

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

GivenOptions read_settings(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw BadInput("cannot read it, so this is no project that this release has written");
  }
  const std::vector<std::string> names{"layout", "package", "soc"};
  GivenOptions options;
  const auto has = [&](const std::string& name) {
    return std::any_of(options.begin(), options.end(),
                       [&](const auto& each) { return each.first == name; });
  };
  LineReader reader(file, nullptr);
  for (std::string line; next_line(reader, line);) {
    const std::string_view text = trim(line);
    if (text.empty() || text[0] == '#') {
      continue;
    }
    const std::string name(text.substr(0, text.find_first_of(" \t")));
    if (std::count(names.begin(), names.end(), name) == 0) {
      throw BadInput(
          fmt::format("line {}: {} is not layout, package or soc", reader.number(), quote(name)));
    }
    if (name != "soc" && has(name)) {
      throw BadInput(fmt::format("line {}: a project has only one {}", reader.number(), name));
    }
    options.emplace_back(name, trim(text.substr(name.size())));
  }
  for (const std::string& name : names) {
    if (!has(name)) {
      throw BadInput("it has no line for the " + name);
    }
  }
  return options;
}

}  // namespace cli
