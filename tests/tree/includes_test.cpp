// Which header may include which.

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "../support/source_tree.hpp"

namespace {

using test::contains;
using test::files_under;
using test::resolve;
using test::source;
using test::starts_with;

/// The paths of each layer under include/brctile. A layer may include only itself and earlier ones.
const std::regex layers[] = {
    std::regex(R"(base/.*|(version|fixed_list|dtype|error|error_text|verdict)\.hpp)"),
    std::regex("shared/.*"),
    std::regex(
        R"(planner/.*|(problem|options|soc|plan|cost|measures|make_plan|make_tiling_data|broadcast_api|brctile|inspect|stored)\.hpp)"),
    std::regex(R"(formula/.*|(formula|replan)\.hpp)"),
    std::regex("device/.*"),
    std::regex("sim/(?!check).*"),
    std::regex(R"(text/.*|format\.hpp)"),
    std::regex(R"(cann/.*|cann\.hpp)"),
    std::regex(R"(check/.*|sim/check.*|verify\.hpp)"),
    std::regex(R"(pytorch/.*|pytorch\.hpp)")};

int layer_of(const std::string& header) {
  const std::string path = header.substr(std::string("include/brctile/").size());
  const auto* layer =
      std::find_if(std::begin(layers), std::end(layers),
                   [&](const std::regex& paths) { return std::regex_match(path, paths); });
  CAPTURE(header);
  REQUIRE(layer != std::end(layers));
  return static_cast<int>(layer - std::begin(layers));
}

/// Adds all that a header includes, directly or not. A header that is not ours keeps its brackets.
void add_includes(const std::string& header, std::set<std::string>& reached) {
  const std::vector<std::string> lines = test::split(source(header), '\n');
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (starts_with(lines[i], "#include ")) {
      const std::string name = lines[i].substr(10, lines[i].find_first_of("\">", 10) - 10);
      const bool is_from_cann = name == "kernel_operator.h" || starts_with(name, "tiling/");
      if (lines[i][9] == '<' || (is_from_cann && !contains(header, "/sim/"))) {
        reached.insert("<" + name + ">");
      } else if (reached.insert(resolve(header, name)).second) {
        add_includes(resolve(header, name), reached);
      }
    }
  }
}

std::set<std::string> reached_from(const std::string& header) {
  std::set<std::string> reached;
  add_includes(header, reached);
  return reached;
}

}  // namespace

TEST_CASE("Includes are relative, and reach no later layer", "[tree]") {
  const std::vector<std::string> headers = files_under("include/");
  std::map<std::string, int> layer;
  for (const std::string& header : headers) {
    layer[header] = layer_of(header);
  }
  for (const std::string& header : headers) {
    for (const std::string& reached : reached_from(header)) {
      CAPTURE(header, reached);
      CHECK((reached[0] == '<' || (layer.count(reached) == 1 && layer[reached] <= layer[header])));
    }
  }
}

TEST_CASE("Each part depends on no more than it promises", "[tree]") {
  const std::string freestanding = " <cstdint> <type_traits> /version.hpp /base/";
  const std::string small =
      freestanding + " <cstddef> <cstring> <initializer_list> <string_view> <utility>";
  const std::string top = " /brctile/[a-z_]+\\.hpp";
  const std::pair<std::string, std::string> promises[] = {
      {"shared/", freestanding + " /shared/"},
      {"device/", freestanding + " /shared/ /device/ <kernel_operator.h>"},
      {"brctile.hpp", small + top + " /shared/ /planner/"},
      {"cann.hpp", small + top + " <atomic> <new> /shared/ /planner/ /brctile/cann/"},
      // A kernel includes this one, so it has no planner.
      {"formula.hpp", small + " /(dtype|error|fixed_list)\\.hpp /shared/ /formula/"},
      {"format.hpp", " < /base/ /shared/ /planner/ /text/" + top},
      // The simulator knows nothing of plans, and only format.hpp needs fmt.
      {"sim/kernel_operator.h", " <[a-z_.]+> /version.hpp /base/ /shared/ /sim/"},
      {"sim/", " <[a-z_.]+> /brctile/"},
      {"verify.hpp", " <[a-z_.]+> /brctile/"}};
  for (const auto& promise : promises) {
    std::string pattern = promise.second.substr(1);
    std::replace(pattern.begin(), pattern.end(), ' ', '|');
    const std::regex allowed(pattern);
    for (const std::string& header : files_under("include/brctile/" + promise.first)) {
      for (const std::string& reached : reached_from(header)) {
        CAPTURE(header, reached);
        CHECK(std::regex_search(reached, allowed));
      }
    }
  }
}
