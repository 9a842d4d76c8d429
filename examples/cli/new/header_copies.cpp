#include "header_copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <brctile/version.hpp>
#include <cctype>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <string_view>

#include "../text.hpp"

namespace cli {
namespace {

/// The text of each header, by its path inside `brctile/`.
using Headers = std::map<std::string, std::string>;

constexpr std::string_view include_start = "\n#include \"";

bool is_only_for_tests(std::string_view path) {
  const auto starts = {"sim/",       "check/",     "text/",
                       "format.hpp", "verify.hpp", "pytorch/on_simulator.hpp"};
  return std::any_of(starts.begin(), starts.end(),
                     [&](const char* start) { return starts_with(path, start); });
}

std::string resolved(const std::string& from, std::string_view relative) {
  std::string folder = "/" + from;
  folder.erase(folder.rfind('/'));
  while (!folder.empty() && remove_prefix(relative, "../")) {
    folder.erase(folder.rfind('/'));
  }
  return (folder + "/" + std::string(relative)).substr(1);
}

/// Gives the header's text, with each include of one of `headers` replaced by `change(its path,
/// the include as it is written)`.
template <class Change>
std::string with_includes(const Headers& headers, const std::string& path, Change change) {
  std::string text = headers.at(path);
  for (std::size_t at = text.find(include_start); at != text.npos;
       at = text.find(include_start, at)) {
    at += include_start.size();
    const std::string written = text.substr(at, text.find('"', at) - at);
    if (const std::string target = resolved(path, written); headers.count(target) != 0) {
      text.replace(at, written.size(), change(target, written));
    }
  }
  return text;
}

void add_reached(const Headers& headers, const std::string& path, std::set<std::string>& reached) {
  if (reached.insert(path).second) {
    with_includes(headers, path, [&](const std::string& target, const std::string& written) {
      add_reached(headers, target, reached);
      return written;
    });
  }
}

std::string release_name() {
  return fmt::format("{}_{}_{}", BRCTILE_VERSION_MAJOR, BRCTILE_VERSION_MINOR,
                     BRCTILE_VERSION_PATCH);
}

/// `#pragma once` does not know that the copies in two projects are one header, but a macro does.
std::string with_guard(const std::string& path, const std::string& text) {
  std::string_view body = text;
  if (!remove_prefix(body, "#pragma once\n")) {
    return text;
  }
  std::string name = path;
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 ? std::toupper(letter) : '_';
  });
  return fmt::format(
      "#ifndef BRCTILE_DETAIL_{0}_{1}\n#define BRCTILE_DETAIL_{0}_{1}\n{2}\n#endif\n",
      release_name(), name, body);
}

}  // namespace

std::vector<File> header_copies(const HeaderHomes& homes) {
  Headers headers;
  std::vector<File> files;
  for (const File& file : embedded_files()) {
    std::string_view path = file.path;
    if (path == "LICENSE") {
      for (const std::string& home : std::set<std::string>{homes.kernel, homes.host, homes.test}) {
        files.push_back({home + "brctile/LICENSE", file.text});
      }
    } else if (remove_prefix(path, "include/brctile/") &&
               (homes.has_pytorch || !starts_with(path, "pytorch"))) {
      headers.emplace(path, file.text);
    }
  }
  std::set<std::string> for_kernel;
  for (const auto& header : headers) {
    if (starts_with(header.first, "device/") || header.first == "formula.hpp") {
      add_reached(headers, header.first, for_kernel);
    }
  }
  const auto place_of = [&](const std::string& path) {
    const std::string& home = is_only_for_tests(path)       ? homes.test
                              : for_kernel.count(path) != 0 ? homes.kernel
                                                            : homes.host;
    return home + "brctile/" + path;
  };
  for (const auto& header : headers) {
    const std::string place = place_of(header.first);
    // An include of a header in another folder goes by way of the project's top.
    const auto redirected = [&](const std::string& target, const std::string& written) {
      std::string to_top;
      for (auto depth = std::count(place.begin(), place.end(), '/'); depth > 0; --depth) {
        to_top += "../";
      }
      return resolved(place, written) == place_of(target) ? written : to_top + place_of(target);
    };
    files.push_back(
        {place, with_guard(header.first, with_includes(headers, header.first, redirected))});
  }
  return files;
}

void require_this_release(const std::string& folder, const HeaderHomes& homes) {
  const std::string path = folder + "/" + homes.kernel + "brctile/version.hpp";
  std::ifstream file(path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.find("BRCTILE_DETAIL_" + release_name() + "_VERSION_HPP") == text.npos) {
    throw BadInput(fmt::format(
        "--into: {} is missing, or is from another release. Write a new project with this release, "
        "and replace each folder named brctile with the new one",
        printable(path)));
  }
}

}  // namespace cli
